//! Runs the `hlslc` binary as its users do.

mod build;
mod cmake;
mod compile;
mod intrinsics;
mod neovim;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

const HLSLC: &str = env!("CARGO_BIN_EXE_hlslc");
const SHADER: &str = "#include \"tint.h\"\nfloat4 main() : SV_Target { return TINT; }\n";

/// A temporary folder, in which commands run.
struct Project(tempfile::TempDir);

impl Project {
    /// Holds `sky.hlsl`, which includes `tint.h`.
    fn new() -> Project {
        let project = Project(tempfile::Builder::new().prefix("hlslc é ").tempdir().unwrap());
        project.write("sky.hlsl", SHADER);
        project.write("tint.h", "#define TINT 0.5\n");
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn modified(&self, name: &str) -> std::time::SystemTime {
        fs::metadata(self.path(name)).unwrap().modified().unwrap()
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>, line: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    /// Runs hlslc, expects success and returns standard output.
    fn run(&self, line: &str) -> String {
        succeed(&mut self.command(HLSLC, line))
    }

    /// Runs hlslc, expects exit status 1 and returns standard error.
    fn fail(&self, line: &str) -> String {
        let Output { status, stderr, .. } = self.command(HLSLC, line).output().unwrap();
        assert_eq!(status.code(), Some(1), "{line}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stderr).unwrap()
    }

    /// The module that the single command gives for a pixel shader.
    fn module(&self, line: &str) -> Vec<u8> {
        self.run(&format!("-T ps_6_0 -Fo single.spv {line}"));
        self.read("single.spv")
    }
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let [stdout, stderr] = [output.stdout, output.stderr].map(String::from_utf8_lossy_owned);
    assert!(output.status.success(), "{command:?}\n{stdout}{stderr}");
    stdout
}
