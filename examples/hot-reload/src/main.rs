//! Keeps shaders up to date while they are edited, as an engine would.
//!
//! Run `cargo run --release -p hot-reload`, then edit the files in `examples/hot-reload/shaders`.

use std::path::Path;
use std::time::{Duration, Instant};

use hlslc::{Compilation, Disk, Job, Session};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders");
    let session = Session::with_file_system(Disk::at(&folder));
    let jobs = [
        Job::new("glow.hlsl", &["-T", "vs_6_0", "-E", "fullscreen"])?,
        Job::new("glow.hlsl", &["-T", "ps_6_0", "-E", "glow"])?.define("RINGS", 2),
        Job::new("glow.hlsl", &["-T", "ps_6_0", "-E", "glow"])?.define("RINGS", 8),
    ];
    for job in &jobs {
        install(job, &*session.compile(job)?);
    }

    println!("watching {}", folder.display());
    loop {
        // An engine would draw some frames here.
        std::thread::sleep(Duration::from_millis(100));
        if session.reload() {
            let start = Instant::now();
            let changes = session.recompile()?;
            println!("{} of {} results changed in {:.1?}", changes.len(), jobs.len(), start.elapsed());
            changes.iter().for_each(|change| install(&change.job, &change.compilation));
        }
    }
}

/// Where an engine would create a pipeline. After an error it keeps the one that it has.
fn install(job: &Job, compilation: &Compilation) {
    eprint!("{}", compilation.messages());
    if let Some(words) = compilation.spirv() {
        let entry_point = job.options.lowering.entry_point.as_deref().unwrap_or("main");
        println!("  {entry_point}: {} words", words.len());
    }
}
