//! The results of a compile.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use hlsl_sema::Program;
use hlsl_syntax::Unit;

use crate::diagnostic::Diagnostic;
use crate::options::{Dump, Options};
use crate::reflect::Reflection;

/// Everything that came of a [`Job`](crate::Job), whether or not it succeeded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Compilation {
    pub(crate) spirv: Option<Arc<[u32]>>,
    pub(crate) reflection: Option<Arc<Reflection>>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) files: Vec<Arc<str>>,
    pub(crate) dumps: Vec<(Dump, String)>,
}

impl Compilation {
    /// The module's words, unless there were errors or the job stopped at an earlier phase.
    pub fn spirv(&self) -> Option<&[u32]> {
        self.spirv.as_deref()
    }

    /// The module's words, or all the diagnostics as one error.
    pub fn to_spirv(&self) -> Result<Vec<u32>, Error> {
        self.spirv().map(<[u32]>::to_vec).ok_or_else(|| Error { diagnostics: self.diagnostics.clone() })
    }

    /// The module's interface, if there is a module and the options' `lowering.describe_interface` was set.
    pub fn reflection(&self) -> Option<&Reflection> {
        self.reflection.as_deref()
    }

    /// Whether there was no error.
    pub fn succeeded(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The errors and warnings, stage by stage and in source order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The diagnostics as the command prints them.
    pub fn messages(&self) -> String {
        self.diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect()
    }

    /// Each file that was read, the main file first.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|path| Path::new(&**path))
    }

    /// Stores a dump, if `options` ask for it.
    pub(crate) fn keep(&mut self, options: &Options, dump: Dump, text: impl FnOnce() -> String) {
        if options.dumps.contains(&dump) {
            self.dumps.push((dump, text()));
        }
    }

    /// A text that [`Options::dumps`] asked for, if the compile got that far.
    pub fn dump(&self, dump: Dump) -> Option<&str> {
        self.dumps.iter().find(|(kind, _)| *kind == dump).map(|(_, text)| text.as_str())
    }
}

/// What the front end knows about a job, for editors and other tools.
#[derive(Debug)]
pub struct Analysis {
    /// The preprocessed source.
    pub unit: Unit,
    /// Its declarations and typed bodies, as far as they could be checked.
    pub program: Program,
    /// What the preprocessor, the parser and the checker found.
    pub diagnostics: Vec<Diagnostic>,
}

/// A failed compile. Both `Display` and `Debug` show its diagnostics as the command prints them.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    /// The errors, with any warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts: Vec<_> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
        f.write_str(&texts.join("\n"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}
