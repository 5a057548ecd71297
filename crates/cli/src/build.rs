//! `hlslc build`: its arguments, and what it shows while it runs.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use hlslc::Diagnostic;
use hlslc_build::{Manifest, ManifestError, Observer, Settings, Summary, Target};
use lexopt::prelude::*;

use crate::{Outcome, print, report};

pub const FLAGS: &[&str] = &["--watch", "--jobs", "--shard", "--quiet", "--help"];

const HELP: &str = "\
Compiles every shader and permutation in a manifest.

Usage: hlslc build [options] [manifest]

The manifest is shaders.toml unless another is named.

Options:
  -w, --watch        Build again whenever a source file or the manifest changes
  -j, --jobs <n>     Run n compiles at once (default: one for each core)
      --shard <I/N>  Build only share I of N, counting from 1
  -q, --quiet        Show only warnings and errors
  -h, --help         Show this text
";

/// How many failed outputs the summary names.
const FAILURES_NAMED: usize = 5;

pub fn run(args: &[String]) -> Outcome {
    let (mut path, mut settings, mut watch, mut quiet) = (None, Settings::default(), false, false);
    let mut parser = lexopt::Parser::from_args(args);
    while let Some(arg) = parser.next()? {
        match arg {
            Short('w') | Long("watch") => watch = true,
            Short('j') | Long("jobs") => settings.threads = parser.value()?.parse()?,
            Long("shard") => settings.shard = parser.value()?.parse()?,
            Short('q') | Long("quiet") => quiet = true,
            Short('h') | Long("help") => return Ok(print(HELP.as_bytes()).map(|()| true)?),
            Value(value) if path.is_none() => path = Some(PathBuf::from(value)),
            _ => return Err(arg.unexpected().into()),
        }
    }
    let path = path.unwrap_or_else(|| "shaders.toml".into());
    let mut terminal = Terminal { quiet, shows_progress: !quiet && io::stderr().is_terminal(), progress_width: 0 };
    match Manifest::load(&path) {
        Ok(_) if watch => match hlslc_build::watch(&path, settings, &mut terminal)? {},
        Ok(manifest) => Ok(hlslc_build::build(&manifest, settings, &mut terminal).failed.is_empty()),
        Err(error) => {
            terminal.manifest_error(&error);
            Ok(false)
        }
    }
}

struct Terminal {
    quiet: bool,
    shows_progress: bool,
    /// The length of the progress line that is showing.
    progress_width: usize,
}

impl Terminal {
    /// Writes `text` in place of the progress line.
    fn show(&mut self, text: &str) {
        match std::mem::take(&mut self.progress_width) {
            0 => report(text),
            width => report(&format!("\r{:width$}\r{text}", "")),
        }
    }
}

impl Observer for Terminal {
    fn diagnostic(&mut self, target: &Target, diagnostic: &Diagnostic) {
        self.show(&format!("{diagnostic}\nnote: while building {}\n", target.output.display()));
    }

    fn progress(&mut self, target: &Target, done: usize, total: usize) {
        if self.shows_progress {
            // Short enough not to wrap, or the carriage return could not take it back.
            let line = format!("[{done}/{total}] {:.60}", target.output.to_string_lossy());
            self.show(&line);
            self.progress_width = line.len();
        }
    }

    fn finished(&mut self, Summary { written, unchanged, failed, time }: &Summary) {
        let mut line = format!("{written} written, {unchanged} unchanged, {} failed in {time:.0?}", failed.len());
        if !failed.is_empty() {
            let names: Vec<_> = failed.iter().take(FAILURES_NAMED).map(|path| path.to_string_lossy()).collect();
            line += &format!(": {}{}", names.join(", "), if failed.len() > FAILURES_NAMED { ", ..." } else { "" });
        }
        if !self.quiet || !failed.is_empty() {
            self.show(&format!("{line}\n"));
        }
    }

    fn manifest_error(&mut self, error: &ManifestError) {
        self.show(&format!("{error}\n"));
    }
}
