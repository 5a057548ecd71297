//! Tests, benchmarks and generated files of hlslc: `cargo xtask help`.
//!
//! The compiler is run as a process, as its users run it, so this crate links none of it.

mod bench;
mod corpus;
mod link_order;
mod mutate;
mod process;
mod random;
mod test;
mod tools;
mod vulkan;
mod windows;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};

const USAGE: &str = "\
cargo xtask test [FILTER]    Run the unit tests and test-corpus/, or those whose name contains FILTER.
    --corpus                 Leave out the unit tests.
    --compiler PATH          Test this binary instead of building one.
    --update                 Rewrite the snapshots that differ.

cargo xtask random           Run random programs at -O0 and -O3, and compare them with what they should give.
    --seed N --count N       The first seed, and how many: 0 and 1000 by default.
    --compiler PATH          Test this binary instead of building one.

cargo xtask mutate           Change valid shaders token by token; each must give a diagnostic or a valid module.
    --seed N --count N       The first seed, and how many: 0 and 10000 by default.
    --jobs LIST.jsonl        Start from these jobs instead of the corpus.
    --compiler PATH          Test this binary instead of building one.

cargo xtask bench [SECTION...]    Measure: processes, batch, edits, scaling, kernels; all by default.
    --jobs LIST.jsonl             Compile these jobs instead of the corpus.
    --filter REGEX                Take only the jobs, shapes and kernels whose name matches.
    --permute NAME=A,B            In `batch`, compile each job with each value of this macro.
    --dxc PATH, --glslang PATH    The peers, if they are not on the PATH.
    --alone                       Leave out the peers.
    --compiler PATH               Time this binary instead of building one.
    --profile NAME                Build with this cargo profile instead of `release`.

cargo xtask link-order    List the functions that the corpus runs, which release builds on Linux link side by side.
    --compiler PATH       Trace this release binary instead of building one.

cargo xtask windows    Type-check the workspace for Windows.

cargo xtask codegen    Rewrite the generated files. `cargo xtask test` fails while one is stale.
";

fn main() -> ExitCode {
    match run(pico_args::Arguments::from_env()) {
        Ok(status) => status,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(mut args: pico_args::Arguments) -> Result<ExitCode> {
    match args.subcommand()?.as_deref() {
        Some("test") => test::run(args),
        Some("random") => random::run(args),
        Some("mutate") => mutate::run(args),
        Some("bench") => bench::run(args),
        Some("link-order") => link_order::run(args),
        Some("windows") => windows::run(args),
        Some("codegen") => codegen(args),
        Some("help") | None => {
            print!("{USAGE}");
            Ok(ExitCode::SUCCESS)
        }
        Some(other) => bail!("no task is called `{other}`\n\n{USAGE}"),
    }
}

/// Each generated file is the snapshot of a test whose name starts with `generated_`, beside the data that it shows.
fn codegen(args: pico_args::Arguments) -> Result<ExitCode> {
    ensure!(free_arguments(args)?.is_empty(), "codegen takes no arguments");
    let test = ["test", "--workspace", "--tests", "--quiet", "generated_"];
    process::run(process::cargo().args(test).env("UPDATE_EXPECT", "1"))?;
    Ok(ExitCode::SUCCESS)
}

/// The workspace's root folder.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

/// The arguments that no flag consumed. An unknown flag among them is an error.
fn free_arguments(args: pico_args::Arguments) -> Result<Vec<String>> {
    let free: Vec<String> = args.finish().iter().map(|word| word.to_string_lossy().into_owned()).collect();
    match free.iter().find(|word| word.starts_with('-')) {
        Some(flag) => bail!("unknown flag `{flag}`\n\n{USAGE}"),
        None => Ok(free),
    }
}
