//! Runs the cases in test-corpus/, whose README describes their format.

pub mod case;
mod check;
mod reflection;
mod values;

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;

use crate::process;
use crate::test::Tally;
use crate::tools::Tools;
use crate::vulkan::Device;

/// What it takes to compile, validate and run a shader.
pub struct Harness {
    pub compiler: PathBuf,
    pub tools: Tools,
    pub device: Device,
    /// Rewrite snapshots instead of comparing them.
    pub update: bool,
}

impl Harness {
    /// Finds the tools and the driver, and builds the compiler unless one is given.
    pub fn new(compiler: Option<PathBuf>, update: bool) -> Result<Harness> {
        let tools = Tools::find_or_install()?;
        let device = Device::open(&tools)?;
        let compiler = process::compiler(compiler, "dev")?;
        Ok(Harness { compiler, tools, device, update })
    }
}

/// Every case's file, in order.
pub fn files() -> Result<Vec<PathBuf>> {
    let entries = walkdir::WalkDir::new(crate::root().join("test-corpus")).sort_by_file_name();
    let mut paths = entries.into_iter().map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "hlsl"));
    Ok(paths)
}

/// Checks the cases whose path contains `filter` and prints each failure.
pub fn run(harness: &Harness, filter: &str, tally: &mut Tally) -> Result<()> {
    let name = |path: &PathBuf| path.strip_prefix(crate::root()).unwrap_or(path).to_string_lossy().replace('\\', "/");
    let mut paths = files()?;
    paths.retain(|path| name(path).contains(filter));
    let results: Vec<_> = paths.par_iter().map(|path| check::check(harness, &case::Case::read(path)?)).collect();
    for (path, result) in paths.iter().zip(results) {
        match result {
            Ok(()) => tally.passed += 1,
            Err(error) => {
                println!("FAILED {}: {error:#}\n", name(path));
                tally.failed += 1;
            }
        }
    }
    Ok(())
}
