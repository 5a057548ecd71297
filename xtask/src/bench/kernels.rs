//! How fast the code of each compiler runs: the cases in test-corpus/kernels/, on the Vulkan driver of the tests.

use std::fs;

use anyhow::{Context, Result};

use super::Bench;
use super::jobs::Job;
use super::measure::{Compiler, beside_dxc};
use crate::corpus::{self, case::Case};
use crate::tools::Tools;
use crate::vulkan::Device;

const TURNS: usize = 5;
const RUNS_IN_A_TURN: usize = 8;

pub fn run(bench: &Bench) -> Result<()> {
    let device = Device::open(&Tools::find_or_install()?)?;
    let output = bench.scratch("out.spv");
    for path in corpus::files()?.iter().filter(|path| path.parent().is_some_and(|folder| folder.ends_with("kernels"))) {
        let variant = &Case::read(path)?.variants[0];
        let job = Job::of_file(path, &variant.args);
        if !bench.filter.is_match(&job.id) {
            continue;
        }
        let compile = |compiler: &Compiler| {
            compiler.cost(&job, &output).with_context(|| format!("{} fails on {}", compiler.name(), job.id))?;
            anyhow::Ok(fs::read(&output)?)
        };
        let modules = [&bench.ours].into_iter().chain(&bench.dxc).map(compile).collect::<Result<Vec<_>>>()?;
        // The compilers take turns, so that both meet the same load on the machine.
        let mut best = vec![f64::INFINITY; modules.len()];
        for _ in 0..TURNS {
            for (module, best) in modules.iter().zip(&mut best) {
                *best = best.min(variant.run(&device, module, RUNS_IN_A_TURN)?.as_secs_f64());
            }
        }
        println!("{:<24}{}", job.id, beside_dxc(best[0], best.get(1).copied()));
    }
    Ok(())
}
