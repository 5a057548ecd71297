//! `cargo xtask windows`: type-checks the workspace for Windows, on any system.

use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};

use crate::process;

const TARGET: &str = "x86_64-pc-windows-msvc";

pub fn run(args: pico_args::Arguments) -> Result<ExitCode> {
    ensure!(crate::free_arguments(args)?.is_empty(), "windows takes no arguments");
    let library = process::capture(Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]))?.log;
    if !Path::new(library.trim()).exists() {
        process::run(Command::new("rustup").args(["target", "add", TARGET]))?;
    }
    process::run(process::cargo().args(["check", "--workspace", "--locked", "--target", TARGET]))?;
    Ok(ExitCode::SUCCESS)
}
