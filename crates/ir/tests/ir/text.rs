//! The text form, the verifier and the builder.

use expect_test::expect;
use hlslc_ir::spirv::{Op as S, StorageClass};
use hlslc_ir::{Builder, Flags, Module, Type};

use crate::parse;

#[test]
fn every_construct_prints_as_it_was_parsed() {
    let text = r#"capability 5347
extension "SPV_KHR_physical_storage_buffer"
$0 = forward
$1 = struct "Node" !Block { $0 "next" !Offset(0), f16x2x3 "a \"b\"\n" !Offset(16) !RowMajor }
resolve $0 $1
@0 = Variable ptr<PushConstant, $1> "list" [READ_ONLY] !UserTypeGOOGLE(text("node"))
@1 = SpecConstant i32 i32(-3) "count" !SpecId(4294967295)
@2 = Variable ptr<UniformConstant, array<sampled<image<u32, DimCube, 2, 1, 0, 1, Unknown>>, 2>>
entry GLCompute "main" #0 @0 !LocalSizeId(@1 u32(1) u32(1))
fn #0 "main" void {
  %0 = Call f64 #1 f32(0x7f800000) opaque<4472 u32(type) 7>(undef)
  %1 = Switch @1 1 i32(5) 0 [FLATTEN] {
    ExtInst set("NonSemantic.DebugPrintf") 1 string("%f") %0
    Exit %1
  } {
    Exit %1
  }
  Return
}
fn #1 "leaf" f64 no_inline exported {
  %2 = Param f32 "x"
  %3 = Param opaque<4472 u32(type) 7>
  %4 = glsl.FAbs f64 f64(-1e-300) [PRECISE] [RELAXED]
  Return %4
}
"#;
    let module = parse(text);
    assert_eq!(module.verify(), Ok(()));
    assert_eq!(module.to_string(), text);
}

#[test]
fn a_syntax_error_names_its_line() {
    let error = "fn #0 \"f\" void {\n  Return %missing\n}".parse::<Module>().err().expect("an error");
    assert_eq!(error.to_string(), "line 2: expected a defined value");
}

#[test]
fn the_verifier_finds_each_kind_of_fault() {
    for (body, complaint) in [
        ("%x = FNegate f32 f32(1.0)", "must end at its only terminator"),
        ("Return u32(1)", "the wrong type is returned"),
        ("%b = Block { Exit %b u32(1) }\nReturn", "differ in number or type"),
        ("%b = Block { %x = Not u32 u32(1)\nExit %b }\n%y = Not u32 %x\nReturn", "not visible"),
        ("%b = Block { Exit %b }\nExit %b", "must name a construct around it"),
        ("%l = Loop { Continue %l } { Exit %l }\nReturn", "stay in a continuing region"),
        ("%v = Variable ptr<Function, u32>\nStore %v f32(1.0)\nReturn", "the wrong type is stored"),
    ] {
        let fault = parse(&format!("fn #0 \"f\" void {{ {body} }}")).verify().expect_err(body);
        assert!(fault.contains(complaint), "{body}: {fault}");
    }
}

#[test]
fn a_value_is_described_with_its_name_type_and_users() {
    let module = parse("fn #0 \"f\" u32 { %x = Param u32 \"x\"\n%y = Not u32 %x\n%z = IAdd u32 %x %y\nReturn %z }");
    let x = module.all_insts().next().expect("a param");
    expect![[r#"%0 = Param u32 "x" ; users: %2 IAdd %1 Not"#]].assert_eq(&module.describe(x).to_string());
}

#[test]
fn cases_that_fall_through_share_a_region() {
    let mut b = Builder::new(Module::default());
    let output = b.add_global(StorageClass::Output, Type::U32, None);
    let function = b.add_function("f", Type::VOID);
    b.enter_function(function);
    let selector = b.param(Type::U32);
    let mut switch = b.begin_switch(selector, Flags::empty());
    for (label, breaks) in [(Some(1), false), (None, false), (Some(2), true), (Some(3), true)] {
        b.begin_case(&mut switch, label);
        let marker = b.const_u32(label.unwrap_or(0) as u32);
        b.store(output, marker);
        if breaks {
            b.exit(switch.construct, &[]);
            b.emit(S::Kill, Type::VOID, &[]);
        }
    }
    b.end_switch(switch);
    b.ret(None);
    assert_eq!(b.verify(), Ok(()));
    expect![[r#"
        @0 = Variable ptr<Output, u32>
        fn #0 "f" void {
          %0 = Param u32
          %1 = IEqual bool %0 u32(1)
          %2 = IEqual bool %0 u32(2)
          %3 = LogicalOr bool %1 %2
          %4 = IEqual bool %0 u32(3)
          %5 = LogicalOr bool %3 %4
          %6 = LogicalNot bool %5
          %7 = Switch %0 0 u32(1) 0 u32(2) 0 u32(3) 1 {
            %8 = IEqual bool %0 u32(1)
            %9 = If %8 {
              Store @0 u32(1)
              Exit %9
            } {
              Exit %9
            }
            %10 = LogicalOr bool %8 %6
            %11 = If %10 {
              Store @0 u32(0)
              Exit %11
            } {
              Exit %11
            }
            Store @0 u32(2)
            Exit %7
          } {
            Store @0 u32(3)
            Exit %7
          }
          Return
        }
    "#]]
    .assert_eq(&b.to_string());
}
