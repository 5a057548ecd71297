//! `cargo xtask test`: the unit tests, the corpus, and a few random programs and mutants.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};

use anyhow::Result;

use crate::corpus::{self, Harness};
use crate::process;
use crate::tools::Tools;

/// How many tests ended each way.
#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
}

impl Tally {
    /// Counts a seeded run as one test that passed, or as its failures.
    fn add(&mut self, failures: usize) {
        self.passed += usize::from(failures == 0);
        self.failed += failures;
    }
}

pub fn run(mut args: pico_args::Arguments) -> Result<ExitCode> {
    let corpus_only = args.contains("--corpus");
    let update = args.contains("--update");
    let compiler: Option<PathBuf> = args.opt_value_from_str("--compiler")?;
    let filter = crate::free_arguments(args)?.pop().unwrap_or_default();

    let harness = Harness::new(compiler, update)?;
    let mut tally = Tally::default();
    if !corpus_only {
        unit_tests(&harness.tools, &filter, update, &mut tally)?;
    }
    corpus::run(&harness, &filter, &mut tally)?;
    if !corpus_only && "random programs".contains(&filter) {
        tally.add(harness.random_programs(crate::random::SHORT_RUN)?);
    }
    if !corpus_only && "mutants".contains(&filter) {
        tally.add(harness.mutants(&crate::bench::jobs::from_corpus()?, crate::mutate::SHORT_RUN)?);
    }

    println!("{} passed, {} failed", tally.passed, tally.failed);
    Ok(if tally.failed == 0 && tally.passed > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Runs `cargo test` with the outside programs on its PATH and lavapipe as its Vulkan driver.
fn unit_tests(tools: &Tools, filter: &str, update: bool, tally: &mut Tally) -> Result<()> {
    let mut command = process::cargo();
    command.args(["test", "--workspace", "--no-fail-fast", "--", "--format=terse", filter]);
    command.env("PATH", tools.search_path()?).env("VK_DRIVER_FILES", tools.vulkan_driver()?);
    command.envs(tools.vulkan_loader().map(|loader| ("HLSLC_VULKAN_LOADER", loader)));
    command.envs(update.then_some(("UPDATE_EXPECT", "1")));
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    for line in BufReader::new(child.stdout.take().expect("stdout is piped")).lines() {
        let line = line?;
        println!("{line}");
        tally.passed += count_in_summary(&line, "passed;");
        tally.failed += count_in_summary(&line, "failed;");
    }
    // A build error or an aborted test binary prints no summary.
    if !child.wait()?.success() {
        tally.failed = tally.failed.max(1);
    }
    Ok(())
}

/// The number before `word` in a line such as `test result: ok. 3 passed; 0 failed; ...`.
fn count_in_summary(line: &str, word: &str) -> usize {
    let words: Vec<&str> = line.strip_prefix("test result:").unwrap_or("").split(' ').collect();
    words.windows(2).find(|pair| pair[1] == word).and_then(|pair| pair[0].parse().ok()).unwrap_or(0)
}
