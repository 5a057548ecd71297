//! Shaders that grow in one direction each.

/// A compute shader of any size. In the repeated texts, `$i` counts from 1 and `$p` is one less; `$n` is the size.
pub struct Shape {
    pub name: &'static str,
    /// The smaller of the two sizes that are measured.
    pub size: usize,
    /// The text before the repeated declarations, the repeated one, and the text after them.
    declarations: [&'static str; 3],
    /// The same for the statements of the entry point, which turn `x` into the result.
    statements: [&'static str; 3],
}

const NONE: [&str; 3] = [""; 3];

pub const SHAPES: &[Shape] = &[
    Shape {
        name: "many-functions",
        size: 500,
        declarations: ["", "float f$i(float x) { float y = x * $i.5; return y > data[$i] ? sin(y) : y; }", ""],
        statements: ["", "x = f$i(x);", ""],
    },
    Shape {
        name: "long-function",
        size: 1000,
        declarations: NONE,
        statements: ["float v0 = x;", "float v$i = v$p * data[$i] + x; data[id + $i] = v$i;", "x = v$n;"],
    },
    Shape {
        name: "many-branches",
        size: 500,
        declarations: NONE,
        statements: ["", "float v$i = 0; if (x > $i) { v$i = data[$i]; x -= 1; } else { x *= 2; } x += v$i;", ""],
    },
    Shape {
        name: "many-loops",
        size: 300,
        declarations: NONE,
        statements: ["", "for (uint i = 0; i < id; i++) { if (x > $i) break; x += data[i]; }", ""],
    },
    Shape {
        name: "early-returns",
        size: 500,
        declarations: ["float f(float x) {", "if (x == $i) return data[$i];", "return x; }"],
        statements: ["x = f(x);", "", ""],
    },
    Shape {
        name: "large-switch",
        size: 500,
        declarations: NONE,
        statements: ["switch (id) {", "case $i: x += data[$i]; break;", "}"],
    },
    Shape {
        name: "many-overloads",
        size: 200,
        declarations: ["", "struct S$i { float v; }; float f(S$i s) { return s.v * $i; }", ""],
        statements: ["", "S$i s$i = { x }; x += f(s$i);", ""],
    },
    Shape {
        name: "deep-calls",
        size: 200,
        declarations: ["float f0(float x) { return x; }", "float f$i(float x) { return f$p(x + data[$i]) * x; }", ""],
        statements: ["x = f$n(x);", "", ""],
    },
    Shape {
        name: "constant-array",
        size: 3000,
        declarations: ["static const float2 table[] = {", "float2($i, $p.5),", "};"],
        statements: ["x = table[id][id & 1];", "", ""],
    },
    Shape {
        name: "large-struct",
        size: 500,
        declarations: ["struct S { float m0;", "float m$i;", "};"],
        statements: ["S s = (S)0; s.m0 = x;", "s.m$i = s.m$p * data[$i];", "S copy = s; x = copy.m$n;"],
    },
    Shape {
        name: "many-resources",
        size: 300,
        declarations: ["", "Texture2D<float> t$i; cbuffer C$i { float c$i; };", ""],
        statements: ["", "x += t$i.Load(id) * c$i;", ""],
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
    },
    Shape {
        name: "unrolled-branches",
        size: 200,
        declarations: NONE,
        statements: [
            "[unroll] for (int i = 0; i < $n; i++) { if (data[i] > x) x += i; else if (i % 3 == 0) data[i] = x; }",
            "",
            "",
        ],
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
