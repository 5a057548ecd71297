//! Legalisation of handles and buffer pointers.

use expect_test::Expect;
use expect_test::expect;

const IMAGE: &str = "image<f32, Dim2D, 2, 0, 0, 1, Unknown>";

const GLOBALS: &str = "
    @a = Variable ptr<UniformConstant, IMAGE>
    @b = Variable ptr<UniformConstant, IMAGE>
    @all = Variable ptr<UniformConstant, runtime_array<IMAGE>>
    @sampler = Variable ptr<UniformConstant, sampler>
";

/// Shows the optimised code, and checks that legalisation alone succeeds or fails as well.
fn check(functions: &str, expected: Expect) {
    let text = format!("{GLOBALS}{functions}").replace("IMAGE", IMAGE);
    let options = hlslc_ir::Options { level: hlslc_ir::Level::Legalize, ..crate::options() };
    let (legalized, optimized) = (crate::optimized(&text, &options), crate::optimized(&text, &crate::options()));
    assert_eq!(legalized.starts_with("error"), optimized.starts_with("error"), "{legalized}");
    expected.assert_eq(&optimized.replace(IMAGE, "IMAGE"));
}

#[test]
fn a_handle_is_loaded_and_combined_beside_its_use() {
    let text = r#"
        fn #0 "main" f32x4 exported {
          %c = Param bool
          %image = Load IMAGE @a
          %sampler = Load sampler @sampler
          %both = SampledImage sampled<IMAGE> %image %sampler
          %if = If %c {
            %texel = Call f32x4 #1 %both
            Exit %if %texel
          } { Exit %if f32x4(null) }
          %r = Result f32x4
          Return %r
        }
        fn #1 "read" f32x4 {
          %p = Param sampled<IMAGE>
          %t = ImageSampleImplicitLod f32x4 %p f32x2(null)
          Return %t
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" f32x4 exported {
          %0 = Param bool
          %1 = If %0 {
            %2 = Load IMAGE @0
            %3 = Load sampler @1
            %4 = SampledImage sampled<IMAGE> %2 %3
            %5 = ImageSampleImplicitLod f32x4 %4 f32x2(f32(0.0) f32(0.0))
            Exit %1 %5
          } {
            Exit %1 f32x4(f32(0.0) f32(0.0) f32(0.0) f32(0.0))
          }
          %6 = Result f32x4
          Return %6
        }
    "#]],
    );
}

#[test]
fn a_choice_within_one_array_is_a_choice_of_index() {
    let text = r#"
        fn #0 "main" f32x4 exported {
          %c = Param bool
          %i = Param u32
          %v = Variable ptr<Function, IMAGE>
          %marked = CopyObject u32 %i [NON_UNIFORM]
          %p = AccessChain ptr<UniformConstant, IMAGE> @all %marked
          %first = Load IMAGE %p
          Store %v %first
          %if = If %c {
            %q = AccessChain ptr<UniformConstant, IMAGE> @all i32(3)
            %second = Load IMAGE %q
            Store %v %second
            Exit %if
          } { Exit %if }
          %image = Load IMAGE %v
          %r = ImageFetch f32x4 %image i32x2(null)
          Return %r
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" f32x4 exported {
          %0 = Param bool
          %1 = Param u32
          %2 = CopyObject u32 %1 [NON_UNIFORM]
          %3 = Bitcast i32 %2
          %4 = Select i32 %0 i32(3) %3
          %5 = AccessChain ptr<UniformConstant, IMAGE> @0 %4 [NON_UNIFORM]
          %6 = Load IMAGE %5 [NON_UNIFORM]
          %7 = ImageFetch f32x4 %6 i32x2(i32(0) i32(0))
          Return %7
        }
    "#]],
    );
}

#[test]
fn a_choice_between_unrelated_resources_is_an_error() {
    let text = r#"
        fn #0 "main" f32x4 exported {
          %c = Param bool
          %first = Load IMAGE @a
          %second = Load IMAGE @b
          %image = Select IMAGE %c %first %second
          %r = ImageFetch f32x4 %image i32x2(null)
          Return %r
        }"#;
    check(
        text,
        expect![[r#"
        error: cannot tell at compile time which resource this is; choose among resources by indexing one global array of them
    "#]],
    );
}

#[test]
fn an_index_into_a_local_array_becomes_a_switch() {
    let text = r#"
        fn #0 "main" f32x4 exported {
          %i = Param u32
          %first = Load IMAGE @a
          %second = Load IMAGE @b
          %pair = CompositeConstruct array<IMAGE, 2> %first %second
          %v = Variable ptr<Function, array<IMAGE, 2>>
          Store %v %pair
          %p = AccessChain ptr<Function, IMAGE> %v %i
          %image = Load IMAGE %p
          %r = ImageFetch f32x4 %image i32x2(null)
          Return %r
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" f32x4 exported {
          %0 = Param u32
          %1 = Load IMAGE @0
          %2 = Load IMAGE @1
          %3 = Switch %0 2 u32(0) 0 u32(1) 1 {
            %4 = ImageFetch f32x4 %1 i32x2(i32(0) i32(0))
            Exit %3 %4
          } {
            %5 = ImageFetch f32x4 %2 i32x2(i32(0) i32(0))
            Exit %3 %5
          } {
            Exit %3 f32x4(f32(0.0) f32(0.0) f32(0.0) f32(0.0))
          }
          %6 = Result f32x4
          Return %6
        }
    "#]],
    );
}

#[test]
fn an_offset_that_passes_through_a_call_becomes_constant() {
    let text = r#"
        fn #0 "main" f32x4 exported {
          %r = Call f32x4 #1 i32x2(i32(1) i32(-1))
          Return %r
        }
        fn #1 "read" f32x4 {
          %offset = Param i32x2
          %image = Load IMAGE @a
          %t = ImageFetch f32x4 %image i32x2(null) 16 %offset
          Return %t
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" f32x4 exported {
          %0 = Load IMAGE @0
          %1 = ImageFetch f32x4 %0 i32x2(i32(0) i32(0)) 8 i32x2(i32(1) i32(-1))
          Return %1
        }
    "#]],
    );
}

#[test]
fn a_string_never_stays_in_a_variable() {
    let text = r#"
        @format = Variable ptr<Private, void>
        fn #0 "main" void exported {
          Store @format string("%u")
          %format = Load void @format
          ExtInst set("NonSemantic.DebugPrintf") 1 %format u32(7)
          Return
        }"#;
    crate::check_legalized(
        text,
        expect![[r#"
        fn #0 "main" void exported {
          ExtInst set("NonSemantic.DebugPrintf") 1 string("%u") u32(7)
          Return
        }
    "#]],
    );
}

#[test]
fn a_handle_that_a_loop_carries_unchanged_comes_back_beside_its_use() {
    let text = r#"
        $S = struct "S" { sampled<IMAGE> "texture", f32x4 "sum" }
        fn #0 "main" f32x4 exported {
          %s = Variable ptr<Function, $S>
          %image = Load IMAGE @a
          %sampler = Load sampler @sampler
          %both = SampledImage sampled<IMAGE> %image %sampler
          %first = CompositeConstruct $S %both f32x4(null)
          Store %s %first
          %sum = AccessChain ptr<Function, f32x4> %s i32(1)
          %loop = Loop {
            %now = Load $S %s
            %texture = CompositeExtract sampled<IMAGE> %now 0
            %at = CompositeExtract f32x4 %now 1
            %texel = ImageSampleExplicitLod f32x4 %texture %at 2 f32(0.0)
            Store %sum %texel
            %alpha = CompositeExtract f32 %texel 3
            %done = IsNan bool %alpha
            %if = If %done { Exit %loop } { Exit %if }
            Continue %loop
          } { Repeat %loop }
          %r = Load f32x4 %sum
          Return %r
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" f32x4 exported {
          %0 = Loop f32x4(f32(0.0) f32(0.0) f32(0.0) f32(0.0)) {
            %1 = Param f32x4
            %2 = Load IMAGE @0
            %3 = Load sampler @1
            %4 = SampledImage sampled<IMAGE> %2 %3
            %5 = ImageSampleExplicitLod f32x4 %4 %1 2 f32(0.0)
            %6 = CompositeExtract f32 %5 3
            %7 = IsNan bool %6
            %8 = If %7 {
              Exit %0 %5
            } {
              Exit %8
            }
            Continue %0 %5
          } {
            %9 = Param f32x4
            Repeat %0 %9
          }
          %10 = Result f32x4
          Return %10
        }
    "#]],
    );
}
