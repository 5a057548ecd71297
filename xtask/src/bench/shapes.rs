//! Shaders that grow in one direction each.

/// A compute shader of any size. In the repeated texts, `$i` counts from 1 and `$p` is one less; `$n` is the size.
pub struct Shape {
    pub name: &'static str,
    /// The smaller of the two sizes that are measured.
    pub size: usize,
    pub args: &'static str,
    /// The text before the repeated declarations, the repeated one, and the text after them.
    declarations: [&'static str; 3],
    /// The same for the statements of the entry point, which turn `x` into the result.
    statements: [&'static str; 3],
}

const EMPTY: Shape = Shape { name: "", size: 0, args: "-T cs_6_0", declarations: [""; 3], statements: [""; 3] };

pub const SHAPES: &[Shape] = &[
    Shape {
        name: "many-functions",
        size: 500,
        declarations: ["", "float f$i(float x) { float y = x * $i.5; return y > data[$i] ? sin(y) : y; }", ""],
        statements: ["", "x = f$i(x);", ""],
        ..EMPTY
    },
    Shape {
        name: "long-function",
        size: 1000,
        statements: ["float v0 = x;", "float v$i = v$p * data[$i] + x; data[id + $i] = v$i;", "x = v$n;"],
        ..EMPTY
    },
    Shape {
        name: "many-branches",
        size: 500,
        statements: ["", "float v$i = 0; if (x > $i) { v$i = data[$i]; x -= 1; } else { x *= 2; } x += v$i;", ""],
        ..EMPTY
    },
    Shape {
        name: "many-loops",
        size: 300,
        statements: ["", "for (uint i = 0; i < id; i++) { if (x > $i) break; x += data[i]; }", ""],
        ..EMPTY
    },
    Shape {
        name: "early-returns",
        size: 500,
        declarations: ["float f(float x) {", "if (x == $i) return data[$i];", "return x; }"],
        statements: ["x = f(x);", "", ""],
        ..EMPTY
    },
    Shape {
        name: "large-switch",
        size: 500,
        statements: ["switch (id) {", "case $i: x += data[$i]; break;", "}"],
        ..EMPTY
    },
    Shape {
        name: "many-overloads",
        size: 200,
        declarations: ["", "struct S$i { float v; }; float f(S$i s) { return s.v * $i; }", ""],
        statements: ["", "S$i s$i = { x }; x += f(s$i);", ""],
        ..EMPTY
    },
    Shape {
        name: "deep-calls",
        size: 200,
        declarations: ["float f0(float x) { return x; }", "float f$i(float x) { return f$p(x + data[$i]) * x; }", ""],
        statements: ["x = f$n(x);", "", ""],
        ..EMPTY
    },
    Shape {
        name: "constant-array",
        size: 3000,
        declarations: ["static const float2 table[] = {", "float2($i, $p.5),", "};"],
        statements: ["x = table[id][id & 1];", "", ""],
        ..EMPTY
    },
    Shape {
        name: "large-struct",
        size: 500,
        declarations: ["struct S { float m0;", "float m$i;", "};"],
        statements: ["S s = (S)0; s.m0 = x;", "s.m$i = s.m$p * data[$i];", "S copy = s; x = copy.m$n;"],
        ..EMPTY
    },
    Shape {
        name: "many-resources",
        size: 300,
        declarations: ["", "Texture2D<float> t$i; cbuffer C$i { float c$i; };", ""],
        statements: ["", "x += t$i.Load(id) * c$i;", ""],
        ..EMPTY
    },
    Shape {
        name: "heavy-macros",
        size: 500,
        declarations: [
            "#define JOIN(a, b) a##b\n#define TWICE(f, ...) f(f(__VA_ARGS__))",
            "#if $i > 0 && !defined(M$i)\n#define M$i(v) ((v) * data[$i] + JOIN($i, .0f))\n#endif",
            "",
        ],
        statements: ["", "x = TWICE(M$i, x);", ""],
        ..EMPTY
    },
    Shape {
        name: "template-instances",
        size: 300,
        declarations: [
            "template <int N> struct Scale { float by; float apply(float x) { return x * by + N; } };\n\
             template <int N, typename T> T f(T x) { Scale<N> s = { data[N] }; return s.apply(x); }",
            "",
            "",
        ],
        statements: ["", "x = f<$i, float>(x);", ""],
        ..EMPTY
    },
    Shape {
        name: "unrolled-branches",
        size: 200,
        statements: [
            "[unroll] for (int i = 0; i < $n; i++) { if (data[i] > x) x += i; else if (i % 3 == 0) data[i] = x; }",
            "",
            "",
        ],
        ..EMPTY
    },
    Shape { name: "falling-cases", size: 300, statements: ["switch (id) {", "case $i: x += data[$i];", "}"], ..EMPTY },
    Shape {
        name: "returns-in-loops",
        size: 200,
        declarations: [
            "float f(float x) {",
            "for (uint i = 0; i < x; i++) if (data[i] == $i) return i;",
            "return x; }",
        ],
        statements: ["x = f(x);", "", ""],
        ..EMPTY
    },
    Shape {
        name: "many-statics",
        size: 500,
        declarations: ["static float s0 = 1;", "static float s$i = s$p + data[$i]; void f$i() { s$i *= s$p; }", ""],
        statements: ["", "if (x > $i) f$i();", "x = s$n;"],
        ..EMPTY
    },
    Shape {
        name: "many-methods",
        size: 300,
        declarations: ["struct S { float v;", "void m$i() { v = v * data[$i] + 1; }", "};"],
        statements: ["S s = { x };", "s.m$i();", "x = s.v;"],
        ..EMPTY
    },
    Shape {
        name: "namespaces",
        size: 300,
        declarations: ["", "namespace n$i { enum E { A = $i }; float f(float x) { return x * A; } }", ""],
        statements: ["", "x = n$i::f(x) + data[n$i::A];", ""],
        ..EMPTY
    },
    Shape {
        name: "large-enum",
        size: 1000,
        declarations: ["enum E { e0,", "e$i = e$p + 2,", "};"],
        statements: ["", "x += data[e$i];", ""],
        ..EMPTY
    },
    Shape {
        name: "operators",
        size: 200,
        declarations: [
            "",
            "struct S$i { uint a : 4; uint b : 28; S$i operator+(uint n) { a += n; return this; } };",
            "",
        ],
        statements: ["", "S$i s$i = (S$i)0; x += (s$i + uint(x)).a;", ""],
        ..EMPTY
    },
    Shape {
        name: "large-cbuffer",
        size: 400,
        declarations: ["cbuffer C {", "float3 c$i;", "};"],
        statements: ["", "x += c$i.y;", ""],
        ..EMPTY
    },
    Shape {
        name: "entry-points",
        size: 200,
        args: "-T lib_6_3 -fspv-target-env=vulkan1.2",
        declarations: [
            "",
            "[shader(\"compute\"), numthreads(1, 1, 1)] void e$i(uint id : SV_GroupIndex) { data[id] += $i; }",
            "",
        ],
        ..EMPTY
    },
    Shape {
        name: "debug-information",
        size: 300,
        args: "-T cs_6_0 -O0 -fspv-debug=vulkan-with-source",
        declarations: ["", "float f$i(float x) { float y = x * data[$i]; return y + x; }", ""],
        statements: ["", "x = f$i(x);", ""],
    },
];

impl Shape {
    pub fn source(&self, size: usize) -> String {
        let expand = |[before, repeated, after]: [&str; 3]| {
            let line = |i: usize| repeated.replace("$i", &i.to_string()).replace("$p", &(i - 1).to_string()) + "\n";
            let lines: String = (1..=size).filter(|_| !repeated.is_empty()).map(line).collect();
            format!("{before}\n{lines}{after}\n").replace("$n", &size.to_string())
        };
        let (declarations, statements) = (expand(self.declarations), expand(self.statements));
        format!(
            "RWStructuredBuffer<float> data;\n{declarations}[numthreads(1, 1, 1)]\n\
             void main(uint id : SV_DispatchThreadID) {{\nfloat x = data[id];\n{statements}data[id] = x;\n}}\n"
        )
    }
}
