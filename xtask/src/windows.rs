//! `cargo xtask windows`: type-checks the workspace for Windows, on any system.

use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};

use crate::{process, tools};

const TARGET: &str = "x86_64-pc-windows-msvc";

pub fn run(args: pico_args::Arguments) -> Result<ExitCode> {
    ensure!(crate::free_arguments(args)?.is_empty(), "windows takes no arguments");
    let rustc = process::capture(Command::new("rustc").arg("--version").current_dir(crate::root()))?.log;
    let version = rustc.split(' ').nth(1).context("rustc does not say its version")?;
    // Without conda, rustc looks for the standard library that `rustup target add` installs.
    let sysroot = tools::environment("windows", &[&format!("rust-std-{TARGET}=={version}")])?;

    let mut command = process::cargo();
    command.args(["check", "--workspace", "--locked", "--target", TARGET]);
    command.envs(sysroot.map(|path| ("CARGO_ENCODED_RUSTFLAGS", format!("--sysroot={}", path.display()))));
    process::run(&mut command)?;
    Ok(ExitCode::SUCCESS)
}
