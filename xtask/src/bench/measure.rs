//! Timing processes, and summing up the results.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

use super::jobs::Job;
use crate::process;

const ROUNDS: usize = 5;
/// A run of this many seconds is not repeated.
const ENOUGH: f64 = 0.2;

/// A compiler and its path.
pub enum Compiler {
    Ours(PathBuf),
    Dxc(PathBuf),
    Glslang(PathBuf),
}

/// What a process took.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// Time on a core, which other work on the machine hardly changes.
    pub cpu_seconds: f64,
    /// Peak resident memory.
    pub megabytes: f64,
}

impl Compiler {
    pub fn name(&self) -> &'static str {
        match self {
            Compiler::Ours(_) => "hlslc",
            Compiler::Dxc(_) => "dxc",
            Compiler::Glslang(_) => "glslang",
        }
    }

    pub fn path(&self) -> &Path {
        let (Compiler::Ours(path) | Compiler::Dxc(path) | Compiler::Glslang(path)) = self;
        path
    }

    /// The command that does `job`, unless this compiler has no way to say it.
    pub fn command(&self, job: &Job, output: &Path) -> Option<Command> {
        let mut command = Command::new(self.path());
        match (self, job.is_glslang) {
            (Compiler::Dxc(_), true) => return None,
            (Compiler::Glslang(_), _) => command.args(job.glslang_args()?).arg("-o"),
            (Compiler::Ours(_), true) => command.arg("glslang").args(&job.args).arg("-o"),
            (_, false) => command.arg("-spirv").args(&job.args).arg("-Fo"),
        };
        command.arg(output).arg(&job.file).current_dir(&job.dir);
        Some(command)
    }

    /// The best of a few runs, if the compiler can do the job.
    pub fn cost(&self, job: &Job, output: &Path) -> Option<Cost> {
        best_of(&mut self.command(job, output)?, || _ = std::fs::remove_file(output))
    }
}

/// One run from start to exit, if it succeeds.
pub fn run_once(command: &mut Command) -> Option<Cost> {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    let used = command.spawn().ok()?.wait4().ok()?;
    let seconds = start.elapsed().as_secs_f64();
    let cpu_seconds = (used.rusage.utime + used.rusage.stime).as_secs_f64();
    used.status.success().then(|| Cost { seconds, cpu_seconds, megabytes: used.rusage.maxrss as f64 / 1e6 })
}

/// The time of the fastest of a few runs, each after `reset`, and the memory of one more.
pub fn best_of(command: &mut Command, reset: impl Fn()) -> Option<Cost> {
    reset();
    let mut best = run_once(command)?;
    for _ in 1..if best.seconds < ENOUGH { ROUNDS } else { 1 } {
        reset();
        let Cost { seconds, cpu_seconds, .. } = run_once(command)?;
        (best.seconds, best.cpu_seconds) = (best.seconds.min(seconds), best.cpu_seconds.min(cpu_seconds));
    }
    // A child that borrows our address space until it starts, which is the fast way, inherits our peak memory.
    // Any hook makes it a true fork. SAFETY: this one does nothing.
    #[cfg(unix)]
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || Ok(()));
    }
    reset();
    Some(Cost { megabytes: run_once(command)?.megabytes, ..best })
}

/// The seconds that the stopwatch prints for a task and a job.
pub fn in_process(stopwatch: &Path, task: &[&str], job: &Job) -> Result<Vec<f64>> {
    let mut command = Command::new(stopwatch);
    command.args(task).arg(if job.is_glslang { "glslang" } else { "dxc" }).arg(&job.file).args(&job.args);
    let done = process::capture(command.current_dir(&job.dir))?;
    ensure!(done.code == Some(0), "the library fails on {}:\n{}", job.id, done.log);
    done.log.split_whitespace().map(|word| Ok(word.parse()?)).collect()
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

/// Seconds, shown in milliseconds.
pub struct Time(pub f64);

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:.2} ms", self.0 * 1e3))
    }
}

/// `ours`, and how many times longer DXC takes if it was measured.
pub fn beside_dxc(ours: f64, dxc: Option<f64>) -> String {
    let comparison = dxc.map(|dxc| format!("   dxc {:>11} {:>7.2}x", Time(dxc), dxc / ours));
    format!("{:>11}{}", Time(ours), comparison.unwrap_or_default())
}
