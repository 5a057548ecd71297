//! The debugger views. `cargo xtask test` provides gdb, ruff and mypy.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Command;

use expect_test::expect;

fn run(command: &mut Command) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("debugger");
    let output = command.current_dir(folder).output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{command:?}:\n{printed}{}", String::from_utf8_lossy(&output.stderr));
    printed
}

#[test]
fn gdb_shows_an_instruction() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().expect("the target folder");
    run(Command::new(env!("CARGO"))
        .args("rustc --quiet --example inspect --target-dir".split(' '))
        .arg(target)
        .args(["--", "-g", "-Cstrip=none"]));
    let script = [
        "source hlslc_gdb.py",
        "break inspect::pause",
        "run",
        "print product",
        "ir module, product",
        "ir module, output",
        "ir module, %2",
    ];
    let mut gdb = Command::new("gdb");
    gdb.args(["--batch", "--nx"]).args(script.iter().flat_map(|line| ["-ex", line]));
    let session = run(gdb.arg(target.join("debug/examples/inspect")));
    expect![[r#"
        $1 = %3
        id:          %3 "half_lit"
        opcode:      FMul
        type:        f32x2
        operands:    %1 "albedo", f32x2(f32(0.5) f32(2.0))
        decorations: PRECISE, FPFastMathMode(1)
        parent:      region 1 of %2 If
        users:       %4 Store
        id:          @0 "colour"
        opcode:      Variable
        type:        ptr<Output, f32x2>
        operands:
        decorations: Location(3)
        id:          %2 If
        opcode:      If
        type:        void
        operands:    %0 "lit"
        decorations:
        parent:      region 0 of a function
        users:       %6 Exit, %5 Exit
    "#]]
    .assert_eq(&session[session.find("$1").expect("gdb reaches the breakpoint")..]);
}

#[test]
fn the_printer_passes_ruff_and_mypy() {
    run(Command::new("ruff").args(["check", "--no-cache"]));
    run(Command::new("ruff").args(["format", "--check", "--no-cache"]));
    run(Command::new("mypy").args(["--cache-dir", env!("CARGO_TARGET_TMPDIR"), "hlslc_gdb.py"]));
}
