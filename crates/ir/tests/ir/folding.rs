//! Constants, identities and vector lanes.

use expect_test::expect;
use hlslc_ir::Options;

use crate::{check, optimized, options};

/// What is left of the instruction, in a function of `%x: f32`, `%n: u32` and `%c: bool`.
fn simplified(instruction: &str, options: &Options) -> String {
    let ty = instruction.split(' ').nth(1).expect("a type");
    let params = "%x = Param f32\n%n = Param u32\n%c = Param bool";
    let text = optimized(&format!("fn #0 \"f\" {ty} exported {{ {params}\n%r = {instruction}\nReturn %r }}"), options);
    let lines: Vec<&str> =
        text.lines().skip(4).map(str::trim).filter(|&line| line != "}" && line != "Return %3").collect();
    lines.join("; ").replace("Return ", "").replace("%3 = ", "")
}

#[test]
fn constants_fold() {
    for (instruction, expected) in [
        ("IAdd i32 i32(2147483647) i32(1)", "i32(-2147483648)"),
        ("SRem i32 i32(-100) i32(7)", "i32(-2)"),
        ("UDiv u32 u32(4294967295) u32(2)", "u32(2147483647)"),
        ("ShiftRightArithmetic i16 i16(-8) i16(1)", "i16(-4)"),
        ("SConvert i64 i16(-1)", "i64(-1)"),
        ("SLessThan bool u32(4294967295) u32(0)", "bool(1)"),
        ("ConvertFToS i32 f32(-1.9)", "i32(-1)"),
        ("FAdd f16 f16(2048.0) f16(1.0)", "f16(2048.0)"),
        ("Bitcast u32 f32(1.0)", "u32(1065353216)"),
        ("glsl.FindSMsb i32 i32(-1)", "i32(-1)"),
        ("glsl.RoundEven f32 f32(2.5)", "f32(2.0)"),
        ("glsl.Sqrt f32 f32(-1.0)", "f32(0x7fc00000)"),
        ("Dot f32 f32x2(f32(1.0) f32(2.0)) f32x2(f32(3.0) f32(4.0))", "f32(11.0)"),
    ] {
        assert_eq!(simplified(instruction, &options()), expected, "{instruction}");
    }
}

#[test]
fn what_is_undefined_is_left_to_the_driver() {
    for instruction in [
        "SDiv i32 i32(1) i32(0)",
        "ShiftLeftLogical u32 u32(1) u32(32)",
        "ConvertFToU u32 f32(-1.0)",
        "glsl.InverseSqrt f32 f32(-1.0)",
        "glsl.Pow f32 f32(-2.0) f32(2.0)",
    ] {
        assert_eq!(simplified(instruction, &options()), instruction);
    }
}

#[test]
fn identities_apply() {
    for (instruction, expected) in [
        ("IMul u32 u32(1) %n", "%1"),
        ("UMod u32 %n u32(8)", "BitwiseAnd u32 %1 u32(7)"),
        ("FDiv f32 %x f32(4.0)", "FMul f32 %0 f32(0.25)"),
        ("FDiv f32 %x f32(3e38)", "FDiv f32 %0 f32(3e38)"),
        ("Select bool %c bool(0) bool(1)", "LogicalNot bool %2"),
        ("FOrdEqual bool %x %x", "FOrdEqual bool %0 %0"),
    ] {
        assert_eq!(simplified(instruction, &options()), expected, "{instruction}");
    }
}

#[test]
fn precise_and_strict_code_is_not_relaxed() {
    assert_eq!(simplified("FMul f32 %x f32(0.0)", &options()), "f32(0.0)");
    assert_eq!(simplified("FMul f32 %x f32(0.0) [PRECISE]", &options()), "FMul f32 %0 f32(0.0) [PRECISE]");
    assert_eq!(simplified("FMul f32 %x f32(0.0)", &Options { ieee_strict: true, ..options() }), "FMul f32 %0 f32(0.0)");
}

#[test]
fn precise_reaches_back_through_variables_and_calls() {
    let text = r#"
        fn #0 "main" f32 exported {
          %x = Param f32
          %v = Variable ptr<Function, f32> [PRECISE]
          %a = Call f32 #1 %x
          Store %v %a
          %b = Load f32 %v
          %c = FAdd f32 %b f32(0.0)
          Return %c
        }
        fn #1 "add_zero" f32 {
          %y = Param f32
          %z = FAdd f32 %y f32(0.0)
          Return %z
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" f32 exported {
          %0 = Param f32
          %1 = FAdd f32 %0 f32(0.0) [PRECISE]
          Return %1
        }
    "#]],
    );
}

#[test]
fn lanes_are_traced_to_one_shuffle() {
    let text = r#"
        fn #0 "main" f32x4 exported {
          %v = Param f32x4
          %zy = VectorShuffle f32x2 %v %v 2 1
          %x = CompositeExtract f32 %v 0
          %a = CompositeConstruct f32x4 %zy %x f32(0.0)
          %b = CompositeInsert f32x4 f32(1.0) %a 3
          Return %b
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" f32x4 exported {
          %0 = Param f32x4
          %1 = VectorShuffle f32x4 %0 f32x4(f32(1.0) f32(1.0) f32(1.0) f32(1.0)) 2 1 0 4
          Return %1
        }
    "#]],
    );
}

#[test]
fn what_feeds_only_dead_lanes_goes() {
    let text = r#"
        fn #0 "main" f32 exported {
          %v = Param f32x2
          %x = Param f32
          %costly = glsl.Sin f32 %x
          %w = CompositeInsert f32x2 %costly %v 1
          %squares = FMul f32x2 %w %w
          %r = CompositeExtract f32 %squares 0
          Return %r
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" f32 exported {
          %0 = Param f32x2
          %1 = Param f32
          %2 = FMul f32x2 %0 %0
          %3 = CompositeExtract f32 %2 0
          Return %3
        }
    "#]],
    );
}

#[test]
fn a_bool_survives_a_trip_through_an_integer() {
    let text = r#"
        fn #0 "main" bool exported {
          %c = Param bool
          %word = Select u32 %c u32(1) u32(0)
          %r = INotEqual bool %word u32(0)
          Return %r
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" bool exported {
          %0 = Param bool
          Return %0
        }
    "#]],
    );
}

#[test]
fn the_high_half_is_unpacked_without_a_shift() {
    let text = r#"
        fn #0 "main" f32 exported {
          %word = Param u32
          %high = ShiftRightLogical u32 %word u32(16)
          %pair = glsl.UnpackHalf2x16 f32x2 %high
          %r = CompositeExtract f32 %pair 0
          Return %r
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" f32 exported {
          %0 = Param u32
          %1 = glsl.UnpackHalf2x16 f32x2 %0
          %2 = CompositeExtract f32 %1 1
          Return %2
        }
    "#]],
    );
}
