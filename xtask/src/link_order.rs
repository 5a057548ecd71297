//! `cargo xtask link-order`: lists the functions that a compile runs, for the linker to put side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{cmp::Reverse, fs};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use regex_lite::Regex;

use crate::bench::jobs::{self, Job};
use crate::process;
use crate::tools::Tools;

const LIST: &str = "crates/cli/link-order.txt";

pub fn run(mut args: pico_args::Arguments) -> Result<ExitCode> {
    let given = args.opt_value_from_str("--compiler")?;
    ensure!(crate::free_arguments(args)?.is_empty(), "link-order takes only --compiler");
    let (compiler, valgrind) = (process::compiler(given, "release")?, Tools::find_or_install()?.program("valgrind")?);
    let jobs = jobs::from_corpus()?;
    let runs = jobs.par_iter().map(|job| functions_run(&valgrind, &compiler, job)).collect::<Result<Vec<_>>>()?;

    let mut job_counts = BTreeMap::<&str, usize>::new();
    runs.iter().flatten().for_each(|name| *job_counts.entry(name).or_default() += 1);
    let mut names: Vec<_> = job_counts.into_iter().collect();
    // Coarse ranks keep the functions of one module together, and the list steady from run to run.
    names.sort_by_key(|&(_, count)| Reverse(count.ilog2()));
    fs::write(crate::root().join(LIST), names.iter().flat_map(|&(name, _)| [name, "\n"]).collect::<String>())?;
    println!("{LIST}: {} functions from {} jobs", names.len(), jobs.len());
    Ok(ExitCode::SUCCESS)
}

/// The symbols of the Rust functions that one job runs, with `*` for what differs between builds.
fn functions_run(valgrind: &Path, compiler: &Path, job: &Job) -> Result<BTreeSet<String>> {
    let scratch = tempfile::tempdir()?;
    let profile = scratch.path().join("profile");
    let mut command = Command::new(valgrind);
    command.args(["--tool=callgrind", "--demangle=no", "--compress-strings=no", "--separate-recs=1"]);
    command.arg(format!("--callgrind-out-file={}", profile.display()));
    command.arg(compiler).args(&job.args).arg(&job.file).arg("-Fo").arg(scratch.path().join("out.spv"));
    process::capture(command.current_dir(&job.dir))?;

    let profile = fs::read_to_string(profile)?;
    let symbols = profile.lines().filter_map(|line| line.strip_prefix("fn="));
    // In rustc's v0 mangling: a crate's hash, a back reference, which moves with the hashes' lengths, and LLVM's suffix.
    let varying = Regex::new(r"(Cs[[:alnum:]]{8,11}_|B[[:alnum:]]{0,3}_)+|\..*")?;
    let of_rust = symbols.filter(|symbol| symbol.starts_with("_R"));
    Ok(of_rust.map(|symbol| varying.replace_all(symbol, "*").trim_end_matches('*').to_owned()).collect())
}
