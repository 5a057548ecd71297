//! How soon a session answers after an edit to the entry point of the job that takes longest.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use regex_lite::Regex;

use super::Bench;
use super::jobs::Job;
use super::measure::{self, beside_dxc};
use crate::process;

/// The start of a function's body.
struct Site {
    file: PathBuf,
    offset: usize,
}

pub fn run(bench: &Bench) -> Result<()> {
    let output = bench.scratch("out.spv");
    let timed = bench
        .jobs
        .iter()
        .filter(|job| !job.is_glslang)
        .filter_map(|job| Some((bench.ours.cost(job, &output)?.seconds, job)));
    let (whole, job) = timed.max_by(|a, b| a.0.total_cmp(&b.0)).context("no job compiles")?;
    let site = entry_body(bench, job)?;
    let task = ["edit", &site.file.to_string_lossy(), &site.offset.to_string()];
    let session = measure::in_process(&bench.stopwatch()?, &task, job)?;

    let dxc = bench.dxc.as_ref().and_then(|dxc| dxc.cost(job, &output)).map(|cost| cost.seconds);
    println!("{}, with a statement added to `{}` in {}", job.id, job.entry_point(), site.file.display());
    for (what, seconds) in [("a new process", whole), ("new SPIR-V", session[0]), ("diagnostics", session[1])] {
        println!("{what:<24}{}", beside_dxc(seconds, dxc));
    }
    Ok(())
}

/// Finds the entry point's last definition in the first of the job's files that has one.
fn entry_body(bench: &Bench, job: &Job) -> Result<Site> {
    let definition = Regex::new(&format!(r"\b{}\s*\([^;{{]*\{{", regex_lite::escape(job.entry_point())))?;
    let mut command = Command::new(bench.ours.path());
    let rule = process::capture(command.args(&job.args).args(["-M", &job.file]).current_dir(&job.dir))?.log;
    let site = |file: String| {
        let file = job.dir.join(file);
        let offset = definition.find_iter(&String::from_utf8_lossy(&fs::read(&file).ok()?)).last()?.end();
        Some(Site { file, offset })
    };
    shlex::Shlex::new(&rule).find_map(site).with_context(|| format!("cannot find the entry point of {}", job.id))
}
