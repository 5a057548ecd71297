use hlsl_syntax::limits::*;

use crate::{errors, preprocess_files};

/// Unoptimised code needs several times the stack.
const STACK: usize = if cfg!(debug_assertions) { 4 << 20 } else { 512 << 10 };

fn errors_on_small_stack(text: String) -> String {
    std::thread::Builder::new().stack_size(STACK).spawn(move || errors(&text)).unwrap().join().unwrap()
}

#[test]
fn deep_nesting_is_one_error() {
    for (before, repeated) in [
        ("int x = ", "("),
        ("int x = ", "{"),
        ("int x = ", "- "),
        ("int x = ", "(int)"),
        ("int x = ", "f("),
        ("int x = ", "a["),
        ("int x = ", "a = "),
        ("int x = ", "a ? b : "),
        ("int x = ", "a || b && c | d ^ a & b == c < d << a + b * ("),
        ("int x = ", "make<"),
        ("int x = a", ".x"),
        ("int x = a", " + a"),
        ("", "Box<"),
        ("", "struct S {"),
        ("", "namespace n {"),
        ("", "template <> "),
        ("void f() ", "{"),
        ("void f() {", "if (a) "),
        ("typedef int F(", "struct { typedef int F("),
        ("int x = ", "__decltype("),
    ] {
        let errors = errors_on_small_stack(format!("{before}{}", repeated.repeat(3000)));
        assert!(errors.lines().next().is_some_and(|first| first.contains("limit")), "{repeated}: {errors}");
    }
}

#[test]
fn long_chains_within_the_limit_parse() {
    assert_eq!(errors_on_small_stack(format!("int x = a{};", " + a * b".repeat(MAX_OPERATOR_CHAIN - 20))), "");
}

#[test]
fn else_if_is_not_nesting() {
    assert_eq!(errors_on_small_stack(format!("void f() {{ {}; }}", "[branch] if (a) ; else ".repeat(20_000))), "");
}

#[test]
fn the_preprocessor_stops_at_its_limits() {
    let deep_calls = format!("#define f(x) x\n{}{}", "f(".repeat(300), ")".repeat(300));
    assert!(errors_on_small_stack(deep_calls).contains("macro arguments nest deeper"));
    let deep_condition = format!("#if {}\n#endif", "(".repeat(3000));
    assert!(errors_on_small_stack(deep_condition).contains(&format!("nests deeper than {MAX_NESTING}")));
    let parameters: String = (0..MAX_MACRO_PARAMETERS).map(|index| format!(", p{index}")).collect();
    assert!(errors(&format!("#define f(p{parameters})")).contains(&format!("at most {MAX_MACRO_PARAMETERS}")));
    let doubling = format!("#define d(x) e(x)\n#define e(x) x##x\n{}a{}", "d(".repeat(40), ")".repeat(40));
    assert!(errors_on_small_stack(doubling).contains("token exceeds"));
}

#[test]
fn work_in_macros_has_a_larger_budget_than_their_result() {
    // Each use takes a little over a million steps, and gives nothing.
    let macros =
        format!("#define drop(x)\n#define ROW drop({})\n#define ALL {}\n", "1 ".repeat(500), "ROW ".repeat(1024));
    assert_eq!(errors(&format!("{macros}{}", "ALL ".repeat(12))), "");
    assert!(errors(&format!("{macros}#define MANY {}\nMANY", "ALL ".repeat(12))).contains("steps for one use"));
    assert!(errors(&format!("{macros}{}", "ALL ".repeat(35))).contains(&format!("{MAX_MACRO_STEPS} in all")));
}

#[test]
fn too_many_declarations_are_one_error() {
    assert_eq!(errors(&"a;".repeat(MAX_DECLARATIONS + 1)), "1:500001: more than the limit of 250000 declarations\n");
}

#[test]
fn an_include_cycle_is_shown() {
    let output = preprocess_files(&[("a", "#include \"b\""), ("b", "#include \"a\"")], &Default::default());
    assert_eq!(output.diagnostics().iter().map(|it| &it.message).collect::<Vec<_>>(), ["#include cycle: a -> b -> a"]);
}
