//! The IR of small functions, before any pass has seen it. What programs compute is tested in `test-corpus/lowering`.

use expect_test::{Expect, expect};
use hlsl_syntax::{IncludeRequest, SourceFile, Unit, preprocess};

use crate::{Options, Output, lower, options::Target};

fn lower_library(source: &str, options: &Options) -> Output {
    let mut no_includes = |_: IncludeRequest<'_>| Err("no such file".to_owned());
    let unit = Unit::new(preprocess(SourceFile::new("test.hlsl", source), &Default::default(), &mut no_includes));
    let program = hlsl_sema::check(&salsa::DatabaseImpl::new(), &unit, &Default::default());
    assert!(!program.has_errors(), "{:?}", program.diagnostics);
    lower(&program, &Options { target: Target::from_name("universal1.5").expect("a target"), ..options.clone() })
}

fn check_with(options: &Options, source: &str, expected: Expect) {
    let module = lower_library(source, options).module.expect("no errors");
    module.verify().expect("valid IR");
    expected.assert_eq(&module.to_string());
}

fn check(source: &str, expected: Expect) {
    check_with(&Options::default(), source, expected);
}

fn first_error(source: &str) -> String {
    lower_library(source, &Options::default()).diagnostics.remove(0).message
}

const SQUARE: &str = "export float square(float x) { float y = x * x; return y; }";

#[test]
fn locals_that_are_never_written_need_no_variable() {
    check(
        SQUARE,
        expect![[r#"
        fn #0 "square" f32 exported {
          %0 = Param f32
          %1 = FMul f32 %0 %0
          Return %1
        }
    "#]],
    );
}

#[test]
fn debugging_keeps_every_variable() {
    check_with(
        &Options { keep_variables: true, ..Options::default() },
        SQUARE,
        expect![[r#"
        fn #0 "square" f32 exported {
          %0 = Param f32 "x"
          %1 = Variable ptr<Function, f32> "x"
          Store %1 %0
          %2 = Load f32 %1
          %3 = Load f32 %1
          %4 = FMul f32 %2 %3
          %5 = Variable ptr<Function, f32> "y"
          Store %5 %4
          %6 = Load f32 %5
          Return %6
        }
    "#]],
    );
}

#[test]
fn a_path_of_fields_and_indices_is_one_access_chain() {
    check(
        "struct S { float2 v[3]; }; export void set(inout S s[2], int i) { s[i].v[1].y = 0; }",
        expect![[r#"
        $0 = struct "S" { array<f32x2, 3> "v" }
        fn #0 "set" void exported {
          %0 = Param ptr<Function, array<$0, 2>>
          %1 = Param i32
          %2 = AccessChain ptr<Function, f32> %0 %1 i32(0) i32(1) i32(1)
          Store %2 f32(0.0)
          Return
        }
    "#]],
    );
}

#[test]
fn a_local_is_lent_once_and_copied_the_second_time() {
    check(
        "void add(inout int a, inout int b) { a += b; } export void twice(inout int x) { add(x, x); }",
        expect![[r#"
        fn #0 "twice" void exported {
          %0 = Param ptr<Function, i32>
          %1 = Variable ptr<Function, i32>
          %2 = Load i32 %0
          Store %1 %2
          Call #1 %0 %1
          %3 = Load i32 %1
          Store %0 %3
          Return
        }
        fn #1 "add" void {
          %4 = Param ptr<Function, i32>
          %5 = Param ptr<Function, i32>
          %6 = Load i32 %5
          %7 = Load i32 %4
          %8 = IAdd i32 %7 %6
          Store %4 %8
          Return
        }
    "#]],
    );
}

#[test]
fn a_callee_works_on_shared_memory_in_place() {
    check(
        "groupshared int total; void reset(out int x) { x = 0; } export void run() { reset(total); }",
        expect![[r#"
        @0 = Variable ptr<Workgroup, i32> "total"
        fn #0 "run" void exported {
          %0 = Block {
            Store @0 i32(0)
            Exit %0
          }
          Return
        }
    "#]],
    );
}

#[test]
fn only_an_operand_that_may_have_effects_gets_a_branch() {
    check(
        "export bool both(bool a, bool b, inout int n) { return a && b && ++n; }",
        expect![[r#"
        fn #0 "both" bool exported {
          %0 = Param bool
          %1 = Param bool
          %2 = Param ptr<Function, i32>
          %3 = LogicalAnd bool %0 %1
          %4 = If %3 {
            %5 = Load i32 %2
            %6 = IAdd i32 %5 i32(1)
            Store %2 %6
            %7 = INotEqual bool %6 i32(0)
            Exit %4 %7
          } {
            Exit %4 bool(0)
          }
          %8 = Result bool
          Return %8
        }
    "#]],
    );
}

#[test]
fn a_constant_indexed_by_a_variable_becomes_one_table() {
    check(
        "static const int primes[] = {2, 3, 5}; export int f(int i) { return primes[i] + primes[2]; }",
        expect![[r#"
        @0 = Variable ptr<Private, array<i32, 3>> array<i32, 3>(i32(2) i32(3) i32(5)) [READ_ONLY]
        fn #0 "f" i32 exported {
          %0 = Param i32
          %1 = AccessChain ptr<Private, i32> @0 %0
          %2 = Load i32 %1
          %3 = IAdd i32 %2 i32(5)
          Return %3
        }
    "#]],
    );
}

#[test]
fn huge_aggregates_are_refused() {
    let error = first_error("export float f(float x, int i) { return ((float[100000000])x)[i]; }");
    assert!(error.contains("expand to more than"), "{error}");
}
