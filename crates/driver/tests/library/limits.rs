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
    check(200, 1000, "256", |n| [functions.into(), format!("x = f<{n}>();")]);
    let structs = "template <int N> struct T { static const int v = T<N - 1>::v + 1; };
                   template <> struct T<0> { static const int v = 0; };";
    check(60, 1000, "64", |n| [structs.into(), format!("x = T<{n}>::v;")]);
}

#[test]
fn unrolling() {
    let statements = |n| format!("[unroll] for (int i = 0; i < {n}; ++i) x = sin(x);");
    check(4096, 100_000_000, "65536", |n| [String::new(), statements(n)]);
}

#[test]
fn inlining() {
    let calls = |next, n| [chain("float f0(float x) { return sin(x); }", next, n), format!("x = f{n}(x);")];
    check(12, 40, "4000000", |n| calls("float f@(float x) { return f%(f%(x)); }", n));
    check(200, 2000, "500 deep", |n| calls("float f@(float x) { if (x > @) x = f%(x * x); return x; }", n));
}

#[test]
fn cycles_are_shown() {
    let recursion =
        compile("float b(float); float a(float x) { return b(x); } float b(float x) { return a(x); }", "x = a(x);");
    assert!(recursion.messages().contains("a -> b -> a"));
    assert!(compile("#include \"b.h\"", "").messages().contains("b.h -> b.h"));
}
