//! `cargo xtask bench`: hlslc's speed and memory beside those of the peers that are installed.

mod batch;
mod editor;
mod edits;
pub mod jobs;
mod kernels;
mod measure;
mod processes;
mod scaling;
mod shapes;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use regex_lite::Regex;
use tempfile::TempDir;

use crate::process;
use jobs::Job;
use measure::Compiler;

type Section = fn(&Bench) -> Result<()>;

/// Kernels come last: loading a Vulkan driver raises the least peak memory that a child process can report.
const SECTIONS: [(&str, Section); 5] = [
    ("processes", processes::run),
    ("batch", batch::run),
    ("edits", edits::run),
    ("scaling", scaling::run),
    ("kernels", kernels::run),
];

/// What to measure, and with which programs.
struct Bench {
    jobs: Vec<Job>,
    /// Chooses jobs, shapes and kernels by name.
    filter: Regex,
    /// Macros and their values, for batch builds.
    permutations: Vec<(String, Vec<String>)>,
    /// The cargo profile to build with.
    profile: String,
    ours: Compiler,
    dxc: Option<Compiler>,
    glslang: Option<Compiler>,
    scratch: TempDir,
}

pub fn run(mut args: pico_args::Arguments) -> Result<ExitCode> {
    let filter = Regex::new(&args.opt_value_from_str("--filter")?.unwrap_or(String::new()))?;
    let mut jobs = match args.opt_value_from_str::<_, PathBuf>("--jobs")? {
        Some(list) => jobs::read_list(&list)?,
        None => jobs::from_corpus()?,
    };
    jobs.retain(|job| filter.is_match(&job.id));
    let permutations = args.values_from_fn("--permute", parse_permutation)?;
    let profile = args.opt_value_from_str("--profile")?.unwrap_or(String::from("release"));
    let given: Option<PathBuf> = args.opt_value_from_str("--compiler")?;
    let alone = args.contains("--alone");
    let dxc = find_peer(args.opt_value_from_str("--dxc")?, &["dxc"])?.filter(|_| !alone).map(Compiler::Dxc);
    let glslang = find_peer(args.opt_value_from_str("--glslang")?, &["glslang", "glslangValidator"])?;
    let glslang = glslang.filter(|_| !alone).map(Compiler::Glslang);
    let chosen = crate::free_arguments(args)?;
    for name in &chosen {
        SECTIONS.iter().find(|(known, _)| known == name).with_context(|| format!("no section is called `{name}`"))?;
    }

    let ours = Compiler::Ours(process::compiler(given, &profile)?);
    // A folder in memory keeps the disk out of the figures.
    let scratch = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir())?;
    let bench = Bench { jobs, filter, permutations, profile, ours, dxc, glslang, scratch };
    if bench.dxc.is_none() && !alone {
        println!("dxc is not on the PATH; name it with --dxc to compare with it");
    }
    for (name, section) in SECTIONS.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|c| c == name)) {
        println!("\n== {name}");
        section(&bench)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn parse_permutation(text: &str) -> Result<(String, Vec<String>)> {
    let (name, values) = text.split_once('=').context("expected NAME=VALUE,VALUE")?;
    Ok((name.to_owned(), values.split(',').map(Into::into).collect()))
}

fn find_peer(given: Option<PathBuf>, names: &[&str]) -> Result<Option<PathBuf>> {
    Ok(given.map(std::path::absolute).transpose()?.or_else(|| names.iter().find_map(|name| which::which(name).ok())))
}

impl Bench {
    fn scratch(&self, name: impl AsRef<Path>) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// The program that times the library.
    fn stopwatch(&self) -> Result<PathBuf> {
        process::build("stopwatch", "stopwatch", &self.profile)
    }
}
