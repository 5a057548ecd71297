//! Running cargo and other programs.

use std::env;
use std::io::{Read, Seek};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use wait_timeout::ChildExt;

/// How long one compile or validation may take before it counts as a hang.
const PATIENCE: Duration = Duration::from_secs(120);

/// What a finished program left behind.
pub struct Finished {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    /// Standard output and standard error, interleaved.
    pub log: String,
}

/// Runs `command` to its end and collects what it prints.
pub fn capture(command: &mut Command) -> Result<Finished> {
    let mut log = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
    let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
    let Some(status) = child.wait_timeout(PATIENCE)? else {
        child.kill()?;
        child.wait()?;
        bail!("{command:?} did not finish in {PATIENCE:?}");
    };
    let mut bytes = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut bytes)?;
    Ok(Finished { code: status.code(), log: String::from_utf8_lossy(&bytes).replace("\r\n", "\n") })
}

/// Runs `command` with our own terminal; its failure is ours.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

/// The cargo that started us, in the workspace's root.
pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(crate::root());
    command
}

/// Builds a package with a cargo profile, and returns the path of its program.
pub fn build(package: &str, program: &str, profile: &str) -> Result<PathBuf> {
    let folder = if profile == "dev" { "debug" } else { profile };
    run(cargo().args(["build", "--package", package, "--profile", profile]))?;
    let target = crate::root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()));
    Ok(target.join(folder).join(program).with_extension(env::consts::EXE_EXTENSION))
}

/// The `hlslc` command that the user gave, or else a fresh build of it.
pub fn compiler(given: Option<PathBuf>, profile: &str) -> Result<PathBuf> {
    given.map_or_else(|| build("hlslc-cli", "hlslc", profile), |path| Ok(std::path::absolute(path)?))
}
