//! One process a job, and the same jobs through the library.

use anyhow::Result;

use super::Bench;
use super::measure::{self, Cost, Time, geometric_mean, median};

/// The costs of one job.
struct Row<'a> {
    id: &'a str,
    ours: Cost,
    library: f64,
    peers: Vec<Option<Cost>>,
}

pub fn run(bench: &Bench) -> Result<()> {
    let (stopwatch, output) = (bench.stopwatch()?, bench.scratch("out.spv"));
    let peers: Vec<_> = bench.dxc.iter().chain(&bench.glslang).collect();
    let mut rows = Vec::new();
    for job in &bench.jobs {
        let Some(ours) = bench.ours.cost(job, &output) else { continue };
        let peers = peers.iter().map(|peer| peer.cost(job, &output)).collect();
        rows.push(Row { id: &job.id, ours, library: measure::in_process(&stopwatch, &["compile"], job)?[0], peers });
    }
    println!("hlslc compiles {} of {} jobs", rows.len(), bench.jobs.len());
    print_medians("hlslc", &rows.iter().map(|row| row.ours).collect::<Vec<_>>());
    println!("{:<8} median {:>9}", "library", Time(median(rows.iter().map(|row| row.library))));
    for (index, peer) in peers.iter().enumerate() {
        compare(peer.name(), &rows.iter().filter_map(|row| Some((row, row.peers[index]?))).collect::<Vec<_>>());
    }
    Ok(())
}

fn print_medians(name: &str, costs: &[Cost]) {
    let (time, memory) = (costs.iter().map(|cost| cost.seconds), costs.iter().map(|cost| cost.megabytes));
    let (typical, most) = (median(memory.clone()), memory.fold(0.0, f64::max));
    println!("{name:<8} median {:>9}, peak memory {typical:.1} MB (at most {most:.1})", Time(median(time)));
}

/// Sums up the jobs that a peer compiles too.
fn compare(name: &str, both: &[(&Row, Cost)]) {
    let speed_up = |(row, peer): &(&Row, Cost)| peer.seconds / row.ours.seconds;
    let Some(worst) = both.iter().min_by(|a, b| speed_up(a).total_cmp(&speed_up(b))) else { return };
    print_medians(name, &both.iter().map(|&(_, peer)| peer).collect::<Vec<_>>());
    let mean = geometric_mean(both.iter().map(speed_up));
    println!(
        "    hlslc is {mean:.1}x as fast over {} jobs; worst {:.1}x ({})",
        both.len(),
        speed_up(worst),
        worst.0.id
    );
    println!(
        "    the library is {:.1}x as fast at the median",
        median(both.iter().map(|(row, peer)| peer.seconds / row.library))
    );
    let memory = geometric_mean(both.iter().map(|(row, peer)| row.ours.megabytes / peer.megabytes));
    println!("    hlslc takes {memory:.2}x the memory");
}
