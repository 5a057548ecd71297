//! The command lines of DXC, glslang and glslc, which all parse into the same [`Task`]s.

mod common;
mod dxc;
mod glslang;
mod glslc;
mod khronos;
mod table;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

pub use table::FlagInfo;

use self::common::Draft;
use self::table::Table;
use crate::compilation::Compilation;
use crate::files::{self, FileSystem};
use crate::options::Job;
use crate::product::Product;

/// The file name that stands for standard input.
pub const STDIN: &str = "<stdin>";

const NO_INPUT: &str = "no input file; --help lists the options";

/// How deep response files may name other response files.
const MAX_RESPONSE_FILE_DEPTH: usize = 16;

/// Whose command line a list of arguments follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    /// `dxc -spirv`.
    #[default]
    Dxc,
    /// `glslang -D`, also known as `glslangValidator`.
    Glslang,
    /// `glslc -x hlsl`.
    Glslc,
}

impl Dialect {
    /// The dialect of the program with this name.
    pub fn from_name(name: &str) -> Option<Dialect> {
        match name {
            "dxc" => Some(Dialect::Dxc),
            "glslang" | "glslangValidator" => Some(Dialect::Glslang),
            "glslc" => Some(Dialect::Glslc),
            _ => None,
        }
    }

    /// The flag that names the module's file.
    pub fn output_flag(self) -> &'static str {
        if self == Dialect::Dxc { "-Fo" } else { "-o" }
    }

    /// The text of `--help`.
    pub fn help(self) -> String {
        self.grammar().table.help(self.grammar().usage)
    }

    /// Every flag.
    pub fn flags(self) -> Vec<FlagInfo> {
        self.grammar().table.infos()
    }

    fn grammar(self) -> &'static Grammar {
        match self {
            Dialect::Dxc => &dxc::GRAMMAR,
            Dialect::Glslang => &glslang::GRAMMAR,
            Dialect::Glslc => &glslc::GRAMMAR,
        }
    }
}

/// Everything that is particular to one dialect.
struct Grammar {
    usage: &'static str,
    table: Table<Draft>,
    /// Whether a flag may start with `/`.
    slash_flags: bool,
    /// Checks the flags against each other and makes a task for each input.
    finish: fn(Draft) -> Result<Vec<Task>, ArgumentError>,
}

/// What a command line asks for.
#[derive(Debug)]
pub enum Command {
    /// `--help`.
    Help,
    /// `--version`.
    Version,
    /// Compile each input file.
    Compile {
        /// One task for each input file.
        tasks: Vec<Task>,
        /// `--timings`.
        timings: bool,
    },
}

/// A job, and where its results go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    /// What to compile.
    pub job: Job,
    /// What to write.
    pub outputs: Vec<Output>,
    /// `-Fe`: a file for the diagnostics.
    pub diagnostics_file: Option<PathBuf>,
    /// Files that were named before this one, in a dialect that compiles only the last.
    pub ignored_inputs: Vec<PathBuf>,
}

impl Task {
    /// The outputs to write. After an error, files stay as they were, but whatever was to be printed still is.
    pub fn outputs_after(&self, compilation: &Compilation) -> impl Iterator<Item = &Output> {
        let succeeded = compilation.succeeded();
        self.outputs.iter().filter(move |output| succeeded || output.path.is_none())
    }
}

/// One file to write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// Its contents.
    pub product: Product,
    /// Its path; `None` is standard output.
    pub path: Option<PathBuf>,
}

/// Why a command line was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArgumentError(String);

impl From<&str> for ArgumentError {
    fn from(message: &str) -> ArgumentError {
        ArgumentError(message.to_owned())
    }
}

impl fmt::Display for ArgumentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ArgumentError {}

/// Parses a whole command line, without the program's name.
pub fn parse(dialect: Dialect, args: &[impl AsRef<str>]) -> Result<Command, ArgumentError> {
    let mut draft = read_words(dialect, args)?;
    if let Some(command) = draft.instead.take() {
        return Ok(command);
    }
    if draft.inputs.is_empty() {
        return Err(NO_INPUT.into());
    }
    Ok(Command::Compile { timings: draft.timings, tasks: (dialect.grammar().finish)(draft)? })
}

/// Parses arguments that name no input, as if `file` followed them.
pub fn parse_task(dialect: Dialect, file: PathBuf, args: &[impl AsRef<str>]) -> Result<Task, ArgumentError> {
    let mut draft = read_words(dialect, args)?;
    if let Some(input) = draft.inputs.first() {
        return Err(ArgumentError(format!("unexpected argument '{}'", input.path.display())));
    }
    draft.khronos.assume_hlsl_to_spirv();
    draft.add_input(file);
    Ok((dialect.grammar().finish)(draft)?.remove(0))
}

fn read_words(dialect: Dialect, args: &[impl AsRef<str>]) -> Result<Draft, ArgumentError> {
    let grammar = dialect.grammar();
    let words: Vec<&str> = args.iter().map(AsRef::as_ref).collect();
    let mut rest = words.as_slice();
    let mut draft = Draft::default();
    let mut flags = Vec::with_capacity(words.len());
    while let Some(&word) = rest.split_off_first() {
        if let Some(flag) = as_flag(grammar, word) {
            let after_name = rest;
            grammar.table.apply(&mut draft, &flag, &mut rest)?;
            flags.push((flag, &after_name[..after_name.len() - rest.len()]));
        } else if !word.is_empty() {
            draft.add_input(if word == "-" { STDIN.into() } else { files::portable_path(word) });
        }
    }
    if draft.options.debug.tool || draft.options.debug.non_semantic {
        // Where a module is written must not change its bytes.
        flags.retain(|(flag, _)| !["Output", "hlslc"].iter().any(|title| grammar.table.is_in_group(flag, title)));
        let words = flags.iter().flat_map(|(flag, values)| [&**flag].into_iter().chain(values.iter().copied()));
        draft.options.recorded_arguments = words.collect::<Vec<_>>().join(" ");
    }
    Ok(draft)
}

/// The flag that a word spells, with `/Zi` as `-Zi`. A path such as `/Data/sky.hlsl` is none, although it starts as `/D`.
fn as_flag<'a>(grammar: &Grammar, word: &'a str) -> Option<Cow<'a, str>> {
    if word.len() > 1 && word.starts_with('-') {
        return Some(word.into());
    }
    let name = word.strip_prefix('/').filter(|_| grammar.slash_flags)?;
    let extension = Path::new(name).extension().and_then(|extension| extension.to_str());
    let is_source =
        matches!(extension, Some("hlsl" | "hlsli" | "fx" | "fxh")) || khronos::stage_of(name.as_ref()).is_some();
    let flag = format!("-{name}");
    (!is_source && grammar.table.find(&flag).is_some()).then(|| flag.into())
}

/// Replaces each `@FILE` by the arguments in that file, which are split and quoted as on Windows.
pub fn expand_response_files(args: Vec<String>, files: &dyn FileSystem) -> Result<Vec<String>, ArgumentError> {
    fn expand(args: Vec<String>, files: &dyn FileSystem, depth: usize) -> Result<Vec<String>, ArgumentError> {
        let mut expanded = Vec::with_capacity(args.len());
        for arg in args {
            let Some(path) = arg.strip_prefix('@') else {
                expanded.push(arg);
                continue;
            };
            if depth == MAX_RESPONSE_FILE_DEPTH {
                return Err(ArgumentError(format!("response file '{path}' is nested more than {depth} deep")));
            }
            let bytes = files.read(&files::portable_path(path));
            let bytes = bytes.map_err(|error| ArgumentError(format!("cannot read response file '{path}': {error}")))?;
            let text = files::decode(bytes);
            let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
            expanded.extend(expand(lines.flat_map(winsplit::split).collect(), files, depth + 1)?);
        }
        Ok(expanded)
    }
    expand(args, files, 0)
}
