//! Compiling the files of one command line.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use hlslc::command_line::{self, Command, Dialect, STDIN, Task};
use hlslc::output::write_atomically;
use hlslc::{Disk, FileSystem};

use crate::{Outcome, print, report, timings};

pub fn run(dialect: Dialect, args: Vec<String>) -> Outcome {
    let files = DiskAndStdin::default();
    let args = command_line::expand_response_files(args, &files)?;
    match command_line::parse(dialect, &args)? {
        Command::Help => print(dialect.help().as_bytes())?,
        Command::Version => print(concat!("hlslc ", env!("CARGO_PKG_VERSION"), "\n").as_bytes())?,
        Command::Compile { tasks, timings: false } => return run_tasks(&tasks, &files),
        Command::Compile { tasks, timings: true } => {
            let (outcome, table) = timings::measure(|| run_tasks(&tasks, &files));
            report(&table);
            return outcome;
        }
    }
    Ok(true)
}

fn run_tasks(tasks: &[Task], files: &dyn FileSystem) -> Outcome {
    let _span = tracing::info_span!("total").entered();
    let mut all_succeeded = true;
    for (index, task) in tasks.iter().enumerate() {
        for ignored in &task.ignored_inputs {
            report(&format!("hlslc: warning: '{}' is ignored; only the last input file counts\n", ignored.display()));
        }
        let compile = if index + 1 == tasks.len() { hlslc::compile_before_exit } else { hlslc::compile };
        let compilation = compile(&task.job, files);

        let _span = tracing::info_span!("write").entered();
        let messages = compilation.messages();
        match &task.diagnostics_file {
            Some(path) => write(Some(path), Ok(messages.into_bytes()))?,
            None => report(&messages),
        }
        for output in task.outputs_after(&compilation) {
            if let Some(contents) = output.product.render(&compilation) {
                write(output.path.as_deref(), contents)?;
            }
        }
        all_succeeded &= compilation.succeeded();
    }
    Ok(all_succeeded)
}

fn write(path: Option<&Path>, contents: io::Result<Vec<u8>>) -> Result<(), String> {
    match path {
        Some(path) => contents
            .and_then(|bytes| write_atomically(path, &bytes))
            .map_err(|error| format!("cannot write '{}': {error}", path.display())),
        None => contents
            .and_then(|bytes| print(&bytes))
            .map_err(|error| format!("cannot write to standard output: {error}")),
    }
}

#[derive(Default)]
struct DiskAndStdin(Disk);

impl FileSystem for DiskAndStdin {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path != STDIN {
            return self.0.read(path);
        }
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        if path == STDIN { path.to_owned() } else { self.0.identity(path) }
    }

    fn find_ignoring_case(&self, path: &Path) -> Option<PathBuf> {
        self.0.find_ignoring_case(path)
    }
}
