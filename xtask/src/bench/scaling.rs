//! What ten times the input costs, in processor time and memory. The larger sources stay in target/shapes/.

use std::fs;

use anyhow::Result;

use super::Bench;
use super::jobs::Job;
use super::measure::{Time, beside_dxc};
use super::shapes::SHAPES;

const GROWTH: usize = 10;
/// More than this for [`GROWTH`] times the input is pointed out.
const NEARLY_LINEAR: f64 = 12.0;

pub fn run(bench: &Bench) -> Result<()> {
    let (folder, output) = (crate::root().join("target/shapes"), bench.scratch("out.spv"));
    fs::create_dir_all(&folder)?;
    println!(
        "{:<20}{:>7}{:>12}{:>8}{:>9}{:>8}{:>12}",
        "shape", "10n", "time", "growth", "memory", "growth", "time at n"
    );
    for shape in SHAPES.iter().filter(|shape| bench.filter.is_match(shape.name)) {
        let source = folder.join(shape.name).with_extension("hlsl");
        let job = Job::of_file(&source, &shape.args.split(' ').collect::<Vec<_>>());
        fs::write(&source, shape.source(shape.size))?;
        let small = bench.ours.cost(&job, &output);
        let dxc = bench.dxc.as_ref().and_then(|dxc| dxc.cost(&job, &output)).map(|cost| cost.cpu_seconds);
        fs::write(&source, shape.source(shape.size * GROWTH))?;
        print!("{:<20}{:>7}", shape.name, shape.size * GROWTH);
        let Some((small, large)) = small.zip(bench.ours.cost(&job, &output)) else {
            println!("   does not compile");
            continue;
        };
        let (time, memory) = (large.cpu_seconds / small.cpu_seconds, large.megabytes / small.megabytes);
        let remark = if time.max(memory) > NEARLY_LINEAR { "   super-linear" } else { "" };
        let (megabytes, at_n) = (large.megabytes, beside_dxc(small.cpu_seconds, dxc));
        println!("{:>12}{time:>7.1}x{megabytes:>6.0} MB{memory:>7.1}x {at_n}{remark}", Time(large.cpu_seconds));
    }
    Ok(())
}
