//! IR text in, SPIR-V text out.

use std::process::Command;

use expect_test::expect;
use hlslc_ir::Module;
use spirv_emit::{DebugOptions, NoSources, Options, Position, Sources, disassemble, emit, listing};

const SUM: &str = r#"
@0 = Variable ptr<Input, i32> "count" !Location(0) !Flat
@1 = Variable ptr<Output, f32> "sum" !Location(0)
entry Fragment "main" #0 !OriginUpperLeft
fn #0 "main" void {
  %0 = Load i32 @0
  %1 = Loop i32(0) f32(-0.5) {
    %2 = Param i32
    %3 = Param f32
    %4 = SLessThan bool %2 %0
    %5 = If %4 {
      Exit %5
    } {
      Exit %1 %3
    }
    %6 = FAdd f32 %3 %3
    Continue %1 %6
  } {
    %7 = Param f32
    %8 = IAdd i32 %2 i32(1)
    Repeat %1 %8 %7
  }
  %9 = Result f32
  %10 = Switch %0 1 i32(-1) 0 {
    Exit %10 f32(inf)
  } {
    Exit %10 %9
  }
  %11 = Result f32
  Store @1 %11
  Return
}
"#;

fn sum() -> Module {
    SUM.parse().unwrap()
}

fn words(module: &Module) -> Vec<u32> {
    emit(module, &Options::default(), &NoSources).unwrap()
}

#[test]
fn a_loop_takes_two_blocks_and_no_needless_phi() {
    expect![[""]].assert_eq(&disassemble(&words(&sum())).unwrap());
}

#[test]
fn the_listing_indents_what_is_nested() {
    expect![[""]].assert_eq(&listing(&words(&sum())).unwrap());
}

/// One file, too long for an instruction, with what the assembler's strings must escape.
struct LongFile(String);

impl Sources for LongFile {
    fn position(&self, _: u32) -> Option<Position> {
        Some(Position { file: 0, line: 1, column: 1 })
    }

    fn name(&self, _: u32) -> &str {
        "C:\\shaders\\long.hlsl"
    }

    fn text(&self, _: u32) -> &str {
        &self.0
    }
}

/// Needs spirv-as and spirv-val, which `cargo xtask test` provides.
#[test]
fn the_assembler_reads_the_disassembly_back() {
    let source = LongFile("\"größe\"\n".repeat(40_000));
    for non_semantic in [false, true] {
        let debug = DebugOptions { source: true, lines: true, non_semantic, ..DebugOptions::default() };
        let words = emit(&sum(), &Options { debug, ..Options::default() }, &source).unwrap();
        let text = disassemble(&words).unwrap();
        assert!(text.contains("SourceContinued"));

        let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("round-trip");
        std::fs::write(&path, text).unwrap();
        let mut assembler = Command::new("spirv-as");
        let status = assembler.args(["--target-env", "vulkan1.0", "-o"]).args([&path, &path]).status();
        assert!(status.expect("spirv-as is on the PATH").success());
        assert!(Command::new("spirv-val").arg(&path).status().unwrap().success());
        assert_eq!(std::fs::metadata(&path).unwrap().len(), 4 * words.len() as u64);
    }
}

#[test]
fn an_instruction_that_is_too_long_is_an_error() {
    let mut module = sum();
    let (ty, one) = (module.array_type(hlslc_ir::Type::U32, 70_000), module.const_u32(1));
    let table = module.const_composite(ty, &vec![one; 70_000]);
    module.add_global(spirv::StorageClass::Private, ty, Some(table));
    let errors = emit(&module, &Options::default(), &NoSources).unwrap_err();
    expect![[""]].assert_eq(&errors[0].message);
}
