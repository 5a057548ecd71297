//! How soon a session and the language server answer after an edit to the entry point of the job that takes longest.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use regex_lite::Regex;

use super::editor::Editor;
use super::jobs::Job;
use super::measure::{self, beside_dxc, median};
use super::{Bench, batch};
use crate::process;

const KEYSTROKES: usize = 25;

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
    let print = |what: &str, seconds| println!("{what:<28}{}", beside_dxc(seconds, dxc));
    print("a new process", whole);
    print("session: new SPIR-V", session[0]);
    print("session: diagnostics", session[1]);

    fs::write(bench.scratch("shaders.toml"), batch::manifest_text(std::slice::from_ref(job), &[])?)?;
    let mut editor = Editor::open(bench.ours.path(), bench.scratch.path(), &site.file, site.offset)?;
    let mut typically = |action: fn(&mut Editor) -> Result<f64>| {
        let times = (0..KEYSTROKES).map(|_| action(&mut editor)).collect::<Result<Vec<_>>>()?;
        anyhow::Ok(median(times.into_iter()))
    };
    print("editor: diagnostics", typically(Editor::diagnose)?);
    print("editor: completion", typically(Editor::complete)?);
    Ok(())
}

/// Finds the entry point's last definition in the first of the job's files that has one.
fn entry_body(bench: &Bench, job: &Job) -> Result<Site> {
    let definition = Regex::new(&format!(r"\b{}\s*\([^;{{]*\{{", regex_lite::escape(job.entry_point())))?;
    let mut command = Command::new(bench.ours.path());
    let rule = process::capture(command.args(&job.args).args(["-M", &job.file]).current_dir(&job.dir))?.log;
    let site = |file: String| {
        let file = fs::canonicalize(job.dir.join(file)).ok()?;
        let offset = definition.find_iter(&String::from_utf8_lossy(&fs::read(&file).ok()?)).last()?.end();
        Some(Site { file, offset })
    };
    shlex::Shlex::new(&rule).find_map(site).with_context(|| format!("cannot find the entry point of {}", job.id))
}
