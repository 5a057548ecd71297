//! `hlslc build` beside one DXC process a job, each on all cores.

use std::fmt::Write;
use std::fs;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_json::json;

use super::Bench;
use super::jobs::Job;
use super::measure::{self, Compiler, beside_dxc};

pub fn run(bench: &Bench) -> Result<()> {
    let succeeds = |compiler: &Compiler, (index, job): (usize, &Job)| {
        let command = compiler.command(job, &bench.scratch(format!("{index}.spv")));
        command.and_then(|mut command| measure::run_once(&mut command)).is_some()
    };
    let mut jobs = bench.jobs.clone();
    jobs.retain(|job| !job.is_glslang && succeeds(&bench.ours, (0, job)));

    let (manifest, outputs) = (bench.scratch("shaders.toml"), bench.scratch("out"));
    fs::write(&manifest, manifest_text(&jobs, &bench.permutations)?)?;
    let mut command = Command::new(bench.ours.path());
    let ours = measure::best_of(command.arg("build").arg(manifest), || _ = fs::remove_dir_all(&outputs));
    let ours = ours.context("`hlslc build` fails; some permutation may not compile")?;

    let count = jobs.len() * bench.permutations.iter().map(|(_, values)| values.len()).product::<usize>();
    let dxc = bench.dxc.as_ref().map(|dxc| {
        let (jobs, start) = (bench.permutations.iter().fold(jobs, permute), Instant::now());
        let failures = jobs.par_iter().enumerate().filter(|&job| !succeeds(dxc, job)).count();
        if failures > 0 {
            println!("dxc fails on {failures} jobs");
        }
        start.elapsed().as_secs_f64()
    });
    println!("{count} jobs on {} threads: {}", rayon::current_num_threads(), beside_dxc(ours.seconds, dxc));
    println!("peak memory {:.1} MB", ours.megabytes);
    Ok(())
}

fn permute(jobs: Vec<Job>, (name, values): &(String, Vec<String>)) -> Vec<Job> {
    let define =
        |job: &Job, value| Job { args: [&job.args[..], &[format!("-D{name}={value}")]].concat(), ..job.clone() };
    jobs.iter().flat_map(|job| values.iter().map(move |value| define(job, value))).collect()
}

/// JSON's strings and arrays are also TOML's.
pub fn manifest_text(jobs: &[Job], permutations: &[(String, Vec<String>)]) -> Result<String> {
    let suffix: String = permutations.iter().map(|(name, _)| format!("_{{{name}}}")).collect();
    let mut text = String::new();
    for (index, job) in jobs.iter().enumerate() {
        let (file, args) = (json!(job.dir.join(&job.file)), json!(absolute_args(job)));
        writeln!(text, "[[shader]]\nfile = {file}\nargs = {args}\noutput = \"out/{index}{suffix}.spv\"")?;
        for (name, values) in permutations {
            writeln!(text, "permute.{name} = {}", json!(values))?;
        }
    }
    Ok(text)
}

/// A job's arguments, with include folders that hold in any working folder.
fn absolute_args(job: &Job) -> Vec<String> {
    let absolute = |folder: &str| job.dir.join(folder).to_string_lossy().into_owned();
    let previous = std::iter::once("").chain(job.args.iter().map(String::as_str));
    let rewrite = |(previous, word): (&str, &String)| match word.strip_prefix("-I") {
        _ if previous == "-I" => absolute(word),
        Some(folder) if !folder.is_empty() => format!("-I{}", absolute(folder)),
        _ => word.clone(),
    };
    previous.zip(&job.args).map(rewrite).collect()
}
