//! Times the library for `cargo xtask bench`, and prints median seconds.
//!
//! ```text
//! stopwatch compile                 DIALECT FILE ARGS...   a compile with nothing cached
//! stopwatch edit EDITED_FILE OFFSET DIALECT FILE ARGS...   new SPIR-V, then diagnostics, after an edit
//! ```

use std::error::Error;
use std::time::{Duration, Instant};
use std::{env, fs};

use hlslc::command_line::Dialect;
use hlslc::{Disk, Job, Session};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FEWEST_ROUNDS: usize = 5;
const ENOUGH: Duration = Duration::from_millis(40);

fn main() -> Result<()> {
    let args: Vec<String> = env::args().skip(1).collect();
    match &args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["compile", job @ ..] => {
            let job = parse_job(job)?;
            println!("{}", median_seconds(|| Ok(hlslc::compile(&job, &Disk::default()).to_spirv().map(drop)?))?);
        }
        ["edit", file, offset, job @ ..] => edit(&parse_job(job)?, file, offset.parse()?)?,
        _ => return Err("run this through `cargo xtask bench`".into()),
    }
    Ok(())
}

fn parse_job(words: &[&str]) -> Result<Job> {
    let [dialect, file, args @ ..] = words else { return Err("a job is a dialect, a file and arguments".into()) };
    Ok(Job::with_dialect(if *dialect == "glslang" { Dialect::Glslang } else { Dialect::Dxc }, file, args)?)
}

/// Each round puts a statement that the session has never seen at `offset` in `file`.
fn edit(job: &Job, file: &str, offset: usize) -> Result<()> {
    let text = String::from_utf8_lossy_owned(fs::read(file)?);
    let (before, after) = text.split_at(offset);
    let session = Session::new();
    session.compile(job)?;
    let mut edits = 0;
    let mut edit = || {
        edits += 1;
        session.set_file(file, format!("{before} float edited = {edits};{after}"));
    };
    let spirv = median_seconds(|| {
        edit();
        Ok(session.compile(job)?.to_spirv().map(drop)?)
    })?;
    let diagnostics = median_seconds(|| {
        edit();
        Ok(session.analyze(job).map(drop)?)
    })?;
    println!("{spirv} {diagnostics}");
    Ok(())
}

fn median_seconds(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let (mut times, begun) = (Vec::new(), Instant::now());
    while times.len() < FEWEST_ROUNDS || begun.elapsed() < ENOUGH {
        let start = Instant::now();
        work()?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2].as_secs_f64())
}
