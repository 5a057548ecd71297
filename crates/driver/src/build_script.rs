//! Compiling shaders from a Cargo build script.
//!
//! ```no_run
//! // In the `main` of build.rs:
//! hlslc::build_script::compile("shaders/sky.hlsl", &["-T", "ps_6_0"], "sky.spv");
//! ```
//!
//! The crate then has the module as `include_bytes!(concat!(env!("OUT_DIR"), "/sky.spv"))`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, io, panic, thread};

use crate::{Compilation, Disk, Job, Product, Severity};

/// Cargo does not optimise build scripts, which makes the compiler's frames many times larger, and on Windows their
/// main thread has 1 MB.
const STACK_BYTES: usize = 64 << 20;

/// Compiles `file` with DXC's arguments into `output`, which is relative to `OUT_DIR`.
///
/// Cargo runs the script again when the file or any of its includes changes. Warnings and errors appear in Cargo's
/// output with their HLSL line. An error fails the build once the script ends, so one run reports on every shader.
pub fn compile(file: impl Into<PathBuf>, args: &[&str], output: impl AsRef<Path>) {
    match Job::new(file, args) {
        Ok(job) => compile_job(&job, output),
        Err(error) => println!("cargo::error=hlslc: {error}"),
    }
}

/// Like [`compile`], for a job with any options.
pub fn compile_job(job: &Job, output: impl AsRef<Path>) {
    if let Err(error) = try_compile(job, output.as_ref()) {
        println!("cargo::error=cannot build '{}': {error}", output.as_ref().display());
    }
}

fn try_compile(job: &Job, output: &Path) -> io::Result<()> {
    let folder = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    let compilation = thread::scope(|scope| {
        let compile = || crate::compile(job, &Disk::default());
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, compile)?;
        io::Result::Ok(thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
    })?;
    print!("{}", instructions(&compilation));
    if let Some(module) = Product::Binary.render(&compilation) {
        crate::output::write_if_changed(&Path::new(&folder).join(output), &module?)?;
    }
    Ok(())
}

fn instructions(compilation: &Compilation) -> String {
    let mut text = String::new();
    for path in compilation.files() {
        _ = writeln!(text, "cargo::rerun-if-changed={}", path.display());
    }
    for diagnostic in compilation.diagnostics() {
        let kind = if diagnostic.severity == Severity::Error { "error" } else { "warning" };
        diagnostic.to_string().lines().for_each(|line| _ = writeln!(text, "cargo::{kind}={line}"));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cargo_hears_of_every_include_and_of_errors_at_their_line() {
        let files = |path: &Path| Some(if path == "a.hlsl" { "#include \"b.h\"" } else { "\n#error no" }.into());
        let compilation = crate::compile(&Job::new("a.hlsl", &["-T", "cs_6_0"]).unwrap(), &files);
        let text = instructions(&compilation);
        assert!(text.starts_with("cargo::rerun-if-changed=a.hlsl\ncargo::rerun-if-changed=b.h\n"), "{text}");
        assert!(text.contains("cargo::error=b.h:2:"), "{text}");
    }
}
