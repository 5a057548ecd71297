//! `cargo xtask random`: compiles random, well-defined programs and compares what they give with what they should.
//!
//! Each piece of a program is generated together with its meaning, so running that needs no parser and shares nothing
//! with the compiler.

mod expr;
mod model;
mod operations;
mod program;
mod stmt;

use std::fs;
use std::ops::Range;
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use self::program::{INPUTS, OUTPUT_WORDS, Program, shader};
use crate::corpus::Harness;
use crate::process;
use crate::vulkan::{Buffer, BufferKind, Dispatch, Slot};

/// The programs in one shader. More share the cost of a process and a pipeline, but drivers are slow on long shaders.
const BATCH: u64 = 8;
const LEVELS: [&str; 3] = ["-O0", "-O3", "-O3 -fspv-debug=vulkan"];

/// The seeds that `cargo xtask test` tries.
pub const SHORT_RUN: Range<u64> = 0..64;

pub fn run(mut args: pico_args::Arguments) -> Result<ExitCode> {
    let first: u64 = args.opt_value_from_str("--seed")?.unwrap_or(0);
    let count: u64 = args.opt_value_from_str("--count")?.unwrap_or(1000);
    let harness = Harness::new(args.opt_value_from_str("--compiler")?, false)?;
    ensure!(crate::free_arguments(args)?.is_empty(), "this task takes only flags");
    let failures = harness.random_programs(first..first + count)?;
    println!("{count} programs, {failures} failed");
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Harness {
    /// Tests the programs with these seeds, and gives how many fail. Each of those is saved as a shader of its own.
    pub fn random_programs(&self, seeds: Range<u64>) -> Result<usize> {
        let starts: Vec<u64> = seeds.clone().step_by(BATCH as usize).collect();
        starts.par_iter().map(|&start| self.run_batch(start..seeds.end.min(start + BATCH))).sum()
    }

    fn run_batch(&self, seeds: Range<u64>) -> Result<usize> {
        let programs: Vec<Program> = seeds.map(Program::generate).collect();
        let Err(batch_fault) = self.check_programs(&programs) else { return Ok(0) };
        let alone = |single| Some((single, self.check_programs(single).err()?));
        let mut faults: Vec<_> = programs.chunks(1).filter_map(alone).collect();
        if faults.is_empty() {
            faults.push((&programs, batch_fault));
        }
        let folder = crate::root().join("target/random");
        fs::create_dir_all(&folder)?;
        for (programs, fault) in &faults {
            let path = folder.join(format!("{}.hlsl", programs[0].seed));
            fs::write(&path, shader(programs))?;
            println!("FAILED {}: {fault:#}", path.display());
        }
        Ok(faults.len())
    }

    fn check_programs(&self, programs: &[Program]) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let (source, module) = (folder.path().join("random.hlsl"), folder.path().join("random.spv"));
        fs::write(&source, shader(programs))?;
        let expected: Vec<u32> = programs.iter().map(|program| program.hash).collect();
        for level in LEVELS {
            let mut command = Command::new(&self.compiler);
            command
                .args(["-spirv", "-T", "cs_6_0", "-no-warnings", "--verify-each"])
                .args(level.split(' '))
                .arg("-Fo")
                .arg(&module)
                .arg(&source);
            let compiled = process::capture(&mut command)?;
            ensure!(compiled.code == Some(0), "{level} does not compile:\n{}", compiled.log);
            self.tools.validate(&module, &[]).map_err(|error| error.context(level))?;
            let hashes = self.execute(&fs::read(&module)?, programs.len())?;
            ensure!(hashes == expected, "{level} gives {hashes:x?} instead of {expected:x?}");
        }
        Ok(())
    }

    fn execute(&self, module: &[u8], programs: usize) -> Result<Vec<u32>> {
        let buffer = |binding, bytes| Buffer { slot: Slot { set: 0, binding }, kind: BufferKind::Storage, bytes };
        let inputs = INPUTS.iter().flat_map(|input| input.to_le_bytes()).collect();
        let mut buffers = [buffer(0, inputs), buffer(1, vec![0; programs * OUTPUT_WORDS * 4])];
        self.device.run(&Dispatch { module, push_constants: &[], groups: [1; 3] }, &mut buffers)?;
        Ok(buffers[1].bytes.as_chunks().0.iter().step_by(OUTPUT_WORDS).map(|&word| u32::from_le_bytes(word)).collect())
    }
}
