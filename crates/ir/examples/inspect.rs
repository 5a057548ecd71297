//! Builds a small module and describes its values. Break in `pause` to try the debugger views on it.

use hlslc_ir::{Module, Value};

const TEXT: &str = r#"
@0 = Variable ptr<Output, f32x2> "colour" !Location(3)
fn #0 "shade" void {
  %0 = Param bool "lit"
  %1 = Param f32x2 "albedo"
  %2 = If %0 {
    %3 = FMul f32x2 %1 f32x2(f32(0.5) f32(2.0)) "half_lit" [PRECISE] !FPFastMathMode(1)
    Store @0 %3
    Exit %2
  } {
    Exit %2
  }
  Return
}
"#;

fn main() -> Result<(), hlslc_ir::ParseError> {
    let module: Module = TEXT.parse()?;
    let product = module.all_insts().find(|&inst| module.name(inst) == Some("half_lit")).expect("it is in the text");
    pause(&module, product, module.globals[0]);
    Ok(())
}

#[inline(never)]
fn pause(module: &Module, product: Value, output: Value) {
    println!("{}\n{}", module.describe(product), module.describe(output));
}
