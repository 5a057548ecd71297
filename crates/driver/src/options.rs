//! What to compile, and how.

use std::path::{Path, PathBuf};

pub use hlsl_lower::options as lowering;
pub use hlsl_syntax::WarningLevel;
pub use spirv_emit::DebugOptions;

use crate::command_line::{self, ArgumentError, Dialect};
use crate::files::portable_path;

/// One compile: a source file and its options.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Job {
    /// The main source file, as the [`FileSystem`](crate::FileSystem) knows it.
    pub file: PathBuf,
    /// Everything else.
    pub options: Options,
}

impl Job {
    /// A job with DXC's arguments, such as `["-T", "ps_6_0"]`.
    pub fn new(file: impl Into<PathBuf>, args: &[impl AsRef<str>]) -> Result<Job, ArgumentError> {
        Job::with_dialect(Dialect::Dxc, file, args)
    }

    /// A job with the arguments of any of the three command lines. Arguments that name output files have no effect.
    pub fn with_dialect(
        dialect: Dialect,
        file: impl Into<PathBuf>,
        args: &[impl AsRef<str>],
    ) -> Result<Job, ArgumentError> {
        command_line::parse_task(dialect, portable_path(file.into()), args).map(|task| task.job)
    }

    /// Adds `#define name value` before the first line.
    #[must_use]
    pub fn define(mut self, name: &str, value: impl ToString) -> Job {
        self.options.macros.push(Macro { name: name.to_owned(), value: Some(value.to_string()) });
        self
    }

    /// The same job, with its relative paths starting at `folder`.
    #[must_use]
    pub fn relative_to(mut self, folder: &Path) -> Job {
        for path in self.options.include_dirs.iter_mut().chain([&mut self.file]) {
            *path = folder.join(&path);
        }
        self
    }
}

/// Every setting of a compile. The default compiles a library as `dxc -spirv -T lib_6_x` does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// `-D` and `-U`, in order.
    pub macros: Vec<Macro>,
    /// `-I`, in order.
    pub include_dirs: Vec<PathBuf>,
    /// Source text that is read before the first line.
    pub preamble: Option<String>,
    /// The language that the source is written in.
    pub language: Language,
    /// The entry point, the target, and the interface between the shader and its host.
    pub lowering: hlsl_lower::Options,
    /// What the optimiser does.
    pub optimizer: Optimizer,
    /// The debug information to include.
    pub debug: DebugOptions,
    /// The arguments that debug information records, from which a debugger can compile the shader again.
    pub recorded_arguments: String,
    /// Leaves the names of variables, types and functions out of the module.
    pub strip_names: bool,
    /// Which warnings are shown, and which are errors.
    pub warnings: Warnings,
    /// The last phase to run.
    pub last_phase: Phase,
    /// The by-products to keep in the [`Compilation`](crate::Compilation).
    pub dumps: Vec<Dump>,
}

/// The newest shader model, which is also the default.
pub(crate) const NEWEST_SHADER_MODEL: (u8, u8) = (6, 8);

impl Options {
    pub(crate) fn shader_model(&self) -> (u8, u8) {
        self.lowering.shader_model.unwrap_or(NEWEST_SHADER_MODEL)
    }
}

/// A macro that is set or removed before the first line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Macro {
    /// The name, followed by the parameters if it has any.
    pub name: String,
    /// The replacement, or `None` to undefine it.
    pub value: Option<String>,
}

/// The variant of HLSL to accept.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Language {
    /// `-HV`: 2016, 2017, 2018 or 2021.
    pub version: u16,
    /// `-enable-16bit-types`.
    pub enable_16bit_types: bool,
    /// `--hlsl-dx9-compatible`: Direct3D 9's samplers and semantics.
    pub dx9: bool,
    /// `-ignore-line-directives`.
    pub ignore_line_directives: bool,
    /// `-flegacy-macro-expansion`: the operands of `##` are expanded first, as in FXC.
    pub legacy_macro_expansion: bool,
}

impl Default for Language {
    fn default() -> Language {
        Language {
            version: 2021,
            enable_16bit_types: false,
            dx9: false,
            ignore_line_directives: false,
            legacy_macro_expansion: false,
        }
    }
}

/// What the optimiser does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Optimizer {
    /// `-O0`: only do what it takes to make the module legal.
    pub disabled: bool,
    /// `-Os`: also drop the members of uniform blocks that nothing reads.
    pub for_size: bool,
    /// `--verify-each`: check the IR after every pass.
    pub verify_each: bool,
    /// `--print-after`: a pass, or `all`, after which the IR is printed to standard error.
    pub print_after: Option<String>,
}

/// The `-W` flags.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Warnings {
    /// What becomes of a warning that no rule names.
    pub default: WarningLevel,
    /// Warnings by name, as in `-Wno-conversion`; the last rule for a name counts.
    pub rules: Vec<(String, WarningLevel)>,
}

impl Warnings {
    /// The level of the named warning, which is `usual` unless a flag says otherwise.
    pub(crate) fn level(&self, name: &str, usual: WarningLevel) -> WarningLevel {
        match self.rules.iter().rfind(|(rule, _)| is_in_group(name, rule)) {
            Some((_, WarningLevel::Warning)) if self.default == WarningLevel::Ignored => self.default,
            Some(&(_, level)) => level,
            None if usual == WarningLevel::Error => usual,
            // What SPIR-V cannot express is no fault of the source.
            None if name == "spirv" && self.default == WarningLevel::Error => usual,
            None => self.default,
        }
    }
}

/// Whether a `-W` flag or a pragma that names `group` is about the warning `name`.
pub(crate) fn is_in_group(name: &str, group: &str) -> bool {
    group == name || group == "everything" || (group == "conversion" && name.ends_with("-conversion"))
}

/// A part of the pipeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    /// Expands macros and includes.
    Preprocess,
    /// Parses and type-checks.
    Check,
    /// Lowers, optimises and writes SPIR-V.
    #[default]
    Generate,
}

/// A text that a compile can give beside the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dump {
    /// The source after preprocessing.
    Preprocessed,
    /// The syntax tree of the main file.
    Syntax,
    /// The typed tree, in glslang's notation.
    Tree,
    /// The IR after the last pass.
    Ir,
}

impl Dump {
    pub(crate) fn phase(self) -> Phase {
        match self {
            Dump::Preprocessed | Dump::Syntax => Phase::Preprocess,
            Dump::Tree | Dump::Ir => Phase::Generate,
        }
    }
}
