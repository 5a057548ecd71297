//! What the three command lines share: the state that flags update, and hlslc's own flags.

use std::path::PathBuf;

use super::table::{Flag, Outcome, Values};
use super::{ArgumentError, Command, Output, Task, khronos};
use crate::files::portable_path;
use crate::options::{Dump, Job, Macro, Options, Phase, WarningLevel};
use crate::product::Product;

pub(super) type Row = Flag<Draft>;

/// A command line that is being read.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) options: Options,
    pub(super) inputs: Vec<Input>,
    /// `-Fo` or `-o`.
    pub(super) output: Option<PathBuf>,
    /// `--emit`: what replaces the main output.
    pub(super) emit: Option<Product>,
    /// Outputs beside the main one.
    pub(super) extra_outputs: Vec<Output>,
    /// The name of the array in a C header.
    pub(super) variable: Option<String>,
    pub(super) preprocess_only: bool,
    pub(super) dependencies: Dependencies,
    pub(super) diagnostics_file: Option<PathBuf>,
    pub(super) timings: bool,
    /// `--help` or `--version`.
    pub(super) instead: Option<Command>,
    pub(super) dxc: super::dxc::State,
    pub(super) khronos: khronos::State,
}

/// An input file, with the flags that glslc applies to the files that follow them.
pub(super) struct Input {
    pub(super) path: PathBuf,
    pub(super) settings: khronos::FileSettings,
}

/// The `-M` flags.
#[derive(Default)]
pub(super) struct Dependencies {
    /// `-M`: list them instead of compiling.
    pub(super) only: bool,
    /// `-MD`: list them in a file as well.
    pub(super) also: bool,
    pub(super) file: Option<PathBuf>,
    pub(super) target: Option<PathBuf>,
}

impl Draft {
    pub(super) fn add_input(&mut self, path: PathBuf) {
        self.inputs.push(Input { path, settings: self.khronos.next_file.clone() });
    }

    pub(super) fn add_output(&mut self, product: Product, path: Option<PathBuf>) {
        self.extra_outputs.retain(|output| output.product != product);
        self.extra_outputs.push(Output { product, path });
    }

    /// The depfile for `target`, if one was asked for. `-MD` writes `default_path` unless `-MF` names another.
    pub(super) fn depfile(&self, target: PathBuf, default_path: impl FnOnce() -> PathBuf) -> Option<Output> {
        let Dependencies { only, also, file, target: named_target } = &self.dependencies;
        let path = file.clone().or_else(|| also.then(default_path));
        let product = Product::Depfile { target: named_target.clone().unwrap_or(target) };
        (*only || path.is_some()).then_some(Output { product, path })
    }

    /// A task that runs as much of the pipeline as its outputs need.
    pub(super) fn task(&self, file: PathBuf, mut options: Options, mut outputs: Vec<Output>) -> Task {
        outputs.extend_from_slice(&self.extra_outputs);
        options.dumps.extend(outputs.iter().filter_map(|output| output.product.dump()));
        options.lowering.describe_interface = outputs.iter().any(|output| output.product.needs_interface());
        options.last_phase = outputs.iter().map(|output| output.product.phase()).max().unwrap_or(Phase::Generate);
        Task {
            job: Job { file, options },
            outputs,
            diagnostics_file: self.diagnostics_file.clone(),
            ignored_inputs: Vec::new(),
        }
    }
}

impl Values<'_> {
    pub(super) fn path(&mut self) -> Result<PathBuf, ArgumentError> {
        self.word().map(portable_path)
    }
}

/// Stores a flag's value.
pub(super) fn set<T>(field: &mut T, value: Result<T, ArgumentError>) -> Outcome {
    value.map(|value| *field = value)
}

/// Stores the value of a flag that may be left out.
pub(super) fn set_some<T>(field: &mut Option<T>, value: Result<T, ArgumentError>) -> Outcome {
    set(field, value.map(Some))
}

/// `NAME=VALUE`, or `NAME` for the dialect's default value.
pub(super) fn define(draft: &mut Draft, values: &mut Values<'_>, default: &str) -> Outcome {
    let word = values.word()?;
    if word.is_empty() {
        return Ok(());
    }
    let (name, value) = word.split_once('=').unwrap_or((word, default));
    draft.options.macros.push(Macro { name: name.to_owned(), value: Some(value.to_owned()) });
    Ok(())
}

pub(super) fn undefine(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    values.owned().map(|name| draft.options.macros.push(Macro { name, value: None }))
}

pub(super) fn include_dir(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    values.path().map(|path| draft.options.include_dirs.push(path))
}

pub(super) fn silence_warnings(draft: &mut Draft) {
    draft.options.warnings.default = WarningLevel::Ignored;
}

pub(super) fn deny_warnings(draft: &mut Draft) {
    if draft.options.warnings.default == WarningLevel::Warning {
        draft.options.warnings.default = WarningLevel::Error;
    }
}

/// File names, source text and lines, as `-Zi` and `-g` ask for.
pub(super) fn debug_lines(draft: &mut Draft) {
    let debug = &mut draft.options.debug;
    (debug.files, debug.source, debug.lines) = (true, true, true);
}

fn emit(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    let product = values.choice::<fn() -> Product>(&[
        ("syntax", || Product::Dump(Dump::Syntax)),
        ("preprocessed", || Product::Dump(Dump::Preprocessed)),
        ("tree", || Product::Dump(Dump::Tree)),
        ("ir", || Product::Dump(Dump::Ir)),
        ("asm", || Product::Assembly),
        ("listing", || Product::Listing),
    ]);
    set_some(&mut draft.emit, product.map(|make| make()))
}

fn print_after(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    let passes: Vec<_> = hlslc_ir::PASSES.into_iter().chain(["all"]).map(|name| (name, name)).collect();
    set_some(&mut draft.options.optimizer.print_after, values.choice(&passes).map(str::to_owned))
}

/// The flags that hlslc adds to every dialect.
#[rustfmt::skip]
pub(super) const OWN_FLAGS: &[Row] = &[
    Row::joined("--emit=", "<stage>", "", emit),
    Row::separate("--emit", "<stage>", "Write syntax, preprocessed, tree, ir, asm or listing in place of the module", emit),
    Row::separate("--reflect", "<file>", "Write the module's interface as JSON", |d, v| v.path().map(|path| d.add_output(Product::Reflection, Some(path)))),
    Row::switch("--timings", "Show where the time went", |d| d.timings = true),
    Row::separate("--print-after", "<pass>", "Print the IR after a pass, or after 'all'", print_after),
    Row::switch("--verify-each", "Check the IR after every pass", |d| d.options.optimizer.verify_each = true),
    Row::switch("--help -h -help -?", "Show this text", |d| d.instead = Some(Command::Help)),
    Row::switch("--version -version", "Show the version", |d| d.instead = Some(Command::Version)),
];
