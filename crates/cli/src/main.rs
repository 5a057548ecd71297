//! The `hlslc` command. It knows arguments, the terminal and exit codes; the `hlslc` library does the rest.

#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

#[cfg(target_os = "linux")]
mod allocator;
mod build;
mod compile;
mod completions;
mod timings;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use hlslc::command_line::Dialect;

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

const LSP_HELP: &str = "Serves an editor over standard input and output.\n\nUsage: hlslc lsp\n";

/// Whether the command succeeded, or an error that has not been reported yet.
type Outcome = Result<bool, Box<dyn std::error::Error>>;

/// Starts without Rust's runtime, whose stack guard reads `/proc/self/maps` and costs a twentieth of a small compile.
/// With glibc, `std::env::args` works all the same.
#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
#[unsafe(export_name = "main")]
extern "C" fn start() -> std::ffi::c_int {
    // SAFETY: no other thread runs yet. As under the runtime, a closed pipe is then an error and not a signal.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    let status = std::panic::catch_unwind(main).map_or(101, |status| (status != ExitCode::SUCCESS).into());
    // This flushes standard output.
    std::process::exit(status)
}

fn main() -> ExitCode {
    match run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            report(&format!("hlslc: error: {error}\n"));
            ExitCode::FAILURE
        }
    }
}

fn run() -> Outcome {
    let mut args = std::env::args_os();
    let program = args.next().unwrap_or_default();
    let args = args.map(|arg| arg.into_string().map_err(|arg| format!("argument {arg:?} is not valid Unicode")));
    let mut args = args.collect::<Result<Vec<_>, _>>()?;

    if let Some(dialect) = Path::new(&program).file_stem().and_then(|name| Dialect::from_name(name.to_str()?)) {
        return compile::run(dialect, args);
    }
    let subcommand = args.first().map_or("", String::as_str);
    match (subcommand, Dialect::from_name(subcommand)) {
        (_, Some(dialect)) => compile::run(dialect, args.split_off(1)),
        ("build", _) => build::run(&args[1..]),
        ("lsp", _) if args.iter().any(|arg| arg == "--help" || arg == "-h") => {
            Ok(print(LSP_HELP.as_bytes()).map(|()| true)?)
        }
        // Editors add arguments of their own, such as `--stdio`.
        ("lsp", _) => hlslc_lsp::serve_stdio().map(|()| true),
        ("completions", _) => completions::run(&args[1..]),
        _ => compile::run(Dialect::Dxc, args),
    }
}

/// Writes to standard output. A reader that has gone, as `head` does, is no error.
fn print(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// Writes to standard error in one piece, so that parallel builds do not interleave it.
fn report(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}
