//! Below each limit of docs/limits.md a shader compiles, and past it comes an error, on a small stack too.

use std::path::Path;

use hlslc::{Compilation, Job};

/// The promise is about optimised builds; the frames of others are many times larger.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 24 << 20 } else { 1 << 20 };

fn compile(declarations: &str, statements: &str) -> Compilation {
    let source = format!(
        "{declarations}\nRWStructuredBuffer<float> o;\n\
         [numthreads(1, 1, 1)] void main() {{ float x = o[0]; {statements} o[1] = x; }}"
    );
    let job = Job::new("a.hlsl", &["-T", "cs_6_0"]).unwrap();
    let compile = move || hlslc::compile(&job, &|_: &Path| Some(source.clone().into()));
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(compile).unwrap().join().unwrap()
}

/// `shader` gives declarations and statements of any size.
#[track_caller]
fn check(within: usize, beyond: usize, message: &str, shader: impl Fn(usize) -> [String; 2]) {
    let [small, large] =
        [within, beyond].map(&shader).map(|[declarations, statements]| compile(&declarations, &statements));
    assert!(small.spirv().is_some(), "{}", small.messages());
    assert!(large.spirv().is_none() && large.messages().contains(message), "{}", large.messages());
}

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), middle, &close.repeat(depth)].concat()
}

/// `first`, then a declaration for each number from 1, with `@` as that number and `%` as the one before.
fn chain(first: &str, next: &str, length: usize) -> String {
    let link =
        |index: usize| format!("\n{}", next.replace('@', &index.to_string()).replace('%', &(index - 1).to_string()));
    first.to_owned() + &(1..=length).map(link).collect::<String>()
}

#[test]
fn nesting() {
    for (open, close) in [("(", ")"), ("- ", ""), ("sin(", ")"), ("x > o[2] ? o[3] : ", ""), ("x = ", "")] {
        check(240, 10_000, "limit of 256", |n| [String::new(), format!("x = {};", nest(open, "x", close, n))]);
    }
    for open in ["{", "if (x > o[2]) { x *= x;", "while (x > o[2]) { x *= x;"] {
        check(120, 10_000, "limit of 256", |n| [String::new(), nest(open, "++x;", "}", n)]);
    }
}

#[test]
fn operator_chains() {
    check(2000, 10_000, "limit of 2048", |n| [String::new(), format!("x = x{};", " + o[2]".repeat(n))]);
}

#[test]
fn macros() {
    check(150, 1000, "limit of 200", |n| ["#define SAME(a) a".into(), nest("SAME(", "++x;", ")", n)]);
    let doubling = "#define JOIN(a) a##a\n#define TWICE(a) JOIN(a)";
    check(10, 40, "65535 bytes", |n| [doubling.into(), format!("int {};", nest("TWICE(", "a", ")", n))]);
}

#[test]
fn types() {
    let structs = |n| chain("struct S0 { float a; };", "struct S@ { S% a; };", n);
    check(120, 1000, "128 levels", |n| [structs(n), format!("x = (float)(S{n})x;")]);
    check(1 << 20, 1 << 30, "too large", |n| [String::new(), format!("float a[{n}]; a[x] = 1; x = a[2];")]);
}

#[test]
fn templates() {
    let functions = "template <int N> int f() { return f<N - 1>() + 1; } template <> int f<0>() { return 0; }";
    check(200, 1000, "512", |n| [functions.into(), format!("x = f<{n}>();")]);
    let structs = "template <int N> struct T { static const int v = T<N - 1>::v + 1; };
                   template <> struct T<0> { static const int v = 0; };";
    check(500, 1000, "512", |n| [structs.into(), format!("x = T<{n}>::v;")]);
    let users = |n| {
        chain(&format!("{structs} template <int N> int f() {{ return T<200>::v; }}"), "int g@() { return f<@>(); }", n)
    };
    check(20, 3000, "2000000 steps", |n| [users(n), "x = g1();".into()]);
}

#[test]
fn unrolling() {
    let statements = |n| format!("[unroll] for (int i = 0; i < {n}; ++i) x = sin(x);");
    check(4096, 100_000_000, "65536", |n| [String::new(), statements(n)]);
}

#[test]
fn inlining() {
    let calls = |next, n| [chain("float f0(float x) { return sin(x); }", next, n), format!("x = f{n}(x);")];
    check(12, 40, "2000000", |n| calls("float f@(float x) { return f%(f%(x)); }", n));
    check(200, 2000, "500 deep", |n| calls("float f@(float x) { if (x > @) x = f%(x * x); return x; }", n));
}

#[test]
fn includes() {
    // Each header includes the one whose name is a letter shorter, as often as its letter says.
    let includes = |letter: &'static str, length: usize| {
        let files = |path: &Path| {
            let shorter =
                path.to_str()?.get(1..).filter(|name| !name.is_empty()).map(|name| format!("#include \"{name}\"\n"));
            Some(shorter.unwrap_or_default().repeat(letter.parse().ok()?).into())
        };
        hlslc::compile(&Job::new(letter.repeat(length), &["-T", "cs_6_0", "-M"]).unwrap(), &files).messages()
    };
    assert_eq!([includes("1", 190), includes("2", 12)], ["", ""]);
    assert!(includes("1", 300).contains("limit of 200"));
    assert!(includes("2", 40).contains("limit of 100000"));
}

#[test]
fn growth_in_the_front_end() {
    check(5, 40, "8388608 steps", |n| [chain("#define M0 ++x;", "#define M@ M% M%", n), format!("M{n}")]);
    let nested = nest("(1 + ", "T<N - 1>::v", ")", 100);
    let structs = format!(
        "template <int N> struct T {{ static const int v = {nested}; }};
                           template <> struct T<0> {{ static const int v = 0; }};"
    );
    check(1, 1000, "512", |n| [structs.clone(), format!("x = T<{n}>::v;")]);
    let cast = "RWStructuredBuffer<A> a; RWStructuredBuffer<B> b;";
    let arrays = |n| format!("struct A {{ float v[{n}]; }}; struct B {{ int v[{n}]; }}; {cast}");
    check(100, 10_000_000, "2000000 operations", |n| [arrays(n), "b[0] = (B)a[0];".into()]);
    assert!(compile("", &"missing = 1;".repeat(200)).messages().ends_with("stopping after 100 errors\n"));
}

#[test]
fn the_module() {
    let bytes = |n| format!("struct A {{ float v[{n}]; }}; RWByteAddressBuffer b;");
    check(100, 100_000, "65536 scalars", |n| [bytes(n), "b.Store<A>(0, b.Load<A>(4));".into()]);
    check(100, 17_000, "16383 members", |n| [chain("cbuffer C {", "float m@;", n) + "};", "x = m1;".into()]);
    check(100, 17_000, "16383 cases", |n| [String::new(), chain("switch ((int)x) {", "case @:", n) + "x = o[2]; }"]);
    check(250, 300, "255 parameters", |n| {
        let function = chain("[noinline] float f(float p0", ", float p@", n) + ") { return p0";
        [chain(&function, "+ p@", n) + "; }", chain("x = f(x", ", o[@]", n) + ");"]
    });
}

#[test]
fn cycles_are_shown() {
    let recursion =
        compile("float b(float); float a(float x) { return b(x); } float b(float x) { return a(x); }", "x = a(x);");
    assert!(recursion.messages().contains("a -> b -> a"));
    assert!(compile("#include \"b.h\"", "").messages().contains("b.h -> b.h"));
}
