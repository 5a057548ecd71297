use expect_test::expect;
use hlsl_syntax::*;

use crate::{errors, preprocess_files, preprocess_text};

fn spaced(output: &Preprocessed) -> String {
    assert_eq!(output.diagnostics(), []);
    output.tokens().map(|token| token.1).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(spaced(&preprocess_text(text)), expected);
}

#[test]
fn a_macro_does_not_expand_inside_itself() {
    check("#define a a + b\n#define b a\na b", "a + a a + b");
    check("#define f(x) x f\nf(1)(2)", "1 f ( 2 )");
    check("#define id(x) x\n#define a id(a)\nid(a)", "a");
}

#[test]
fn a_call_may_be_completed_by_later_text() {
    check("#define f(x) [x]\n#define g f\ng\n(1) f + 2", "[ 1 ] f + 2");
    check("#define f(x) x * g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g");
    check("#define f(x, y) y x\nf((1, 2),\n#if 0\nno\n#else\nyes\n#endif\n)", "yes ( 1 , 2 )");
}

#[test]
fn pasting_uses_arguments_as_written() {
    let macros =
        "#define cat(x, y) x ## y\n#define late(x, y) cat(x, y)\n#define N 4\n#define three(x, y, z) [x##y##z]\n";
    check(&format!("{macros}cat(t, N) late(t, N) cat(+, =) cat(1 2, 3 4)"), "tN t4 += 1 23 4");
    check(&format!("{macros}three(,,) three(1,,3) three(,2,) three(,,3)"), "[ ] [ 13 ] [ 2 ] [ 3 ]");
    assert_eq!(errors(&format!("{macros}int x = cat(v., x);")), "5:14: pasting forms '.x', which is not a token\n");
    let legacy = PreprocessOptions { legacy_macro_expansion: true, ..Default::default() };
    assert_eq!(spaced(&preprocess_files(&[("main", &format!("{macros}cat(t, N) cat(v., x)"))], &legacy)), "t4 v . x");
}

#[test]
fn braces_hold_commas_only_on_request() {
    let text = "#define first(x, y...) x\nfirst({ 1, 2 }, 3)";
    check(text, "{ 1");
    let grouping = PreprocessOptions { braces_group_arguments: true, ..Default::default() };
    assert_eq!(spaced(&preprocess_files(&[("main", text)], &grouping)), "{ 1 , 2 }");
}

#[test]
fn stringizing_keeps_single_spaces_and_escapes_quotes() {
    check("#define s(x) #x\ns( a  +/**/b(\"\\n\") ) s()", r#""a + b(\"\\n\")" """#);
}

#[test]
fn variadic_macros() {
    check("#define f(x, ...) g(x, ## __VA_ARGS__)\nf(1) f(1, 2, 3)", "g ( 1 ) g ( 1 , 2 , 3 )");
    check("#define f(rest...) #rest\nf(1, 2)", "\"1, 2\"");
}

#[test]
fn optional_text_needs_variadic_tokens() {
    let macros = "#define NONE\n#define f(x, ...) g(x __VA_OPT__(, (__VA_ARGS__)))\n";
    check(&format!("{macros}f(1) f(1,) f(1, NONE) f(1, 2, 3)"), "g ( 1 ) g ( 1 ) g ( 1 ) g ( 1 , ( 2 , 3 ) )");
    check("#define f(x, ...) a ## __VA_OPT__(b x) ## c\nf(y) f(y, 1) f(, 1)", "ac ab yc ab c");
    check("#define f(...) a ## __VA_OPT__() b\n#define g(x) __VA_OPT__(x)\nf(1) g(1)", "a b __VA_OPT__ ( 1 )");
    for wrong in ["__VA_OPT__", "__VA_OPT__ x ()", "__VA_OPT__((x)", "__VA_OPT__(__VA_OPT__())", "__VA_OPT__(x ##)"] {
        assert!(errors(&format!("#define f(...) {wrong}")).contains("'__VA_OPT__'"), "{wrong}");
    }
}

#[test]
fn a_directive_among_arguments_defines_their_names() {
    check("#define f(x) x\nf(a\n#define a 1\n)", "1");
}

#[test]
fn conditions_follow_c_arithmetic() {
    for holds in [
        "1 + 2 * 3 == 7",
        "-1 < 0 && -1 > 0u",
        "-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4",
        "1 || 1 / 0",
        "0 ? 1 / 0 : 'a' == 97",
        "0x10 == 020 && ~0 == -1",
        "defined ONE && defined(ONE) && !defined TWO && HAS_ONE && !TWO",
        "true && !false",
        "!__has_include(\"other\") && __has_include(<main>)",
    ] {
        check(&format!("#define ONE 1\n#define HAS_ONE defined(ONE)\n#if {holds}\nyes\n#else\nno\n#endif"), "yes");
    }
}

#[test]
fn skipped_branches_may_hold_anything() {
    check("#if 0\n#if 1 /\ndon't\n#else\n#bad\n#endif\n#elif 1\nyes\n#elif 1 / 0\n#else\nno\n#endif", "yes");
}

#[test]
fn lines_are_spliced_even_inside_tokens() {
    check("#define LO\\\nNG(x) x +\\\r\n= 1 // a\\\nb\nLONG(v) __LINE__", "v += 1 5");
}

#[test]
fn a_number_ends_before_a_swizzle() {
    check("1.xxx 1.5f.rr 1..x 1e+3 0xe+3 1.#INF", "1 . xxx 1.5f . rr 1. . x 1e+3 0xe + 3 1.#INF");
}

#[test]
fn built_in_macros_follow_line_directives() {
    check("__COUNTER__ __COUNTER__\n#line 40 \"other\"\n\n__LINE__ __FILE__", "0 1 41 \"other\"");
}

#[test]
fn defines_apply_in_order() {
    let define = |name: &str, value: Option<&str>| (name.into(), value.map(Into::into));
    let defines = vec![define("A", Some("1")), define("F(x)", Some("x x")), define("B", Some("2")), define("A", None)];
    let options = PreprocessOptions { defines, ..Default::default() };
    assert_eq!(spaced(&preprocess_files(&[("main", "A F(B)")], &options)), "A 2 2");
}

#[test]
fn guarded_headers_are_read_once_and_listed_once() {
    let main = "#define NAME <once>\n#include NAME\n#include \"once\"\n#include \"guard\"\n#include \"guard\"\nc";
    let files = [("main", main), ("once", "#pragma once\na"), ("guard", "#ifndef G\n#define G\nb\n#endif")];
    let output = preprocess_files(&files, &PreprocessOptions::default());
    assert_eq!(spaced(&output), "a b c");
    assert_eq!(output.files().iter().map(|file| &*file.path).collect::<Vec<_>>(), ["main", "once", "guard"]);
}

#[test]
fn a_trace_has_the_macro_and_include_chains() {
    let files = [("main", "#define INNER x\n#define OUTER(p) INNER p\n#include \"header\""), ("header", "\n OUTER(y)")];
    let output = preprocess_files(&files, &PreprocessOptions::default());
    let show = |at: &Position| format!("{}:{}:{}", at.name, at.line, at.column);
    let trace = output.trace(0);
    assert_eq!(show(&trace.position), "header:2:2");
    let macros: Vec<_> = trace.macros.iter().map(|(name, at)| format!("{name} {}", show(at))).collect();
    assert_eq!(macros, ["OUTER main:2:18", "INNER main:1:15"]);
    assert_eq!(trace.includes.iter().map(show).collect::<Vec<_>>(), ["main:3:10"]);
    assert_eq!(show(&output.position(1)), "header:2:8", "an argument is where it is written");
}

#[test]
fn text_output_keeps_lines_and_tokens_apart() {
    let main = "#define NEG(x) -x\n#include \"header\"\n#pragma pack_matrix(row_major)\n  a = -NEG(-b);\n\nc;";
    expect![[r##"
        #line 1 "header"
        int h;
        #pragma pack_matrix(row_major)
        #line 4 "main"
          a = - - -b;

        c;
    "##]]
    .assert_eq(&preprocess_files(&[("main", main), ("header", "int h;")], &Default::default()).to_text());
}

#[test]
fn diagnostic_pragmas_nest() {
    let output = preprocess_text(
        "a\n#pragma dxc diagnostic push\n#pragma dxc diagnostic ignored \"-Wconversion\"\nb\n#pragma dxc diagnostic pop\nc",
    );
    let levels = [0, 1, 2].map(|token| output.warning_level(token, |name| name == "conversion"));
    assert_eq!(levels, [None, Some(WarningLevel::Ignored), None]);
    assert_eq!(output.warning_level(1, |name| name == "other"), None);
}

#[test]
fn an_editor_learns_of_skipped_text_and_macro_uses() {
    let text = "#define A 1\n#ifndef A\nskipped\n#endif\nA";
    let output =
        preprocess_files(&[("main", text)], &PreprocessOptions { record_for_editor: true, ..Default::default() });
    let info = output.editor_info().unwrap();
    let skipped = &info.inactive[0].1;
    assert_eq!(&text[skipped.start as usize..skipped.end as usize], "\nskipped\n");
    let uses: Vec<_> = info.uses.iter().map(|it| (it.name.line, info.definitions[it.definition].line)).collect();
    assert_eq!(uses, [(2, 1), (5, 1)]);
}

#[test]
fn faults_are_reported_and_reading_goes_on() {
    let text = "\
#error stop here
#frobnicate
#define F(a, a) a
#define G(a) #b
#define H(a) a
#define H(a) a a
H(1, 2)
#if 1 +
#else
#else
#endif
#endif
#if 1 / 0
#endif
#ifdef
/* open";
    expect![[r#"
        1:2: stop here
        2:2: invalid preprocessing directive '#frobnicate'
        3:14: duplicate macro parameter name
        4:14: '#' is not followed by a macro parameter
        6:9: 'H' macro redefined
        7:1: too many arguments to macro 'H', which takes 1
        8:7: expected a value in the preprocessor expression
        10:2: #else after #else
        12:2: #endif without #if
        13:7: division by zero in the preprocessor expression
        15:2: expected a macro name after #ifdef
        15:2: unterminated conditional directive
        16:1: unterminated /* comment
    "#]]
    .assert_eq(&errors(text));
}

#[test]
fn encodings_give_the_same_text() {
    let utf16 = |order: fn(u16) -> [u8; 2]| "\u{feff}a // é".encode_utf16().flat_map(order).collect::<Vec<_>>();
    for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), "\u{feff}a // é".into(), b"a // \xe9".into()] {
        assert_eq!(decode(bytes), "a // é");
    }
    assert_eq!(decode(b"a\rb".into()), "a\nb");
}
