//! The C preprocessor.

use crate::{SourceFile, Trace};

/// One `#include` to resolve.
#[derive(Clone, Copy, Debug)]
pub struct IncludeRequest<'a> {
    /// The text between the quotes or angle brackets.
    pub name: &'a str,
    /// Whether it is written `<name>`.
    pub angled: bool,
    /// The files that are being read, outermost first; the last one holds the directive.
    pub includers: &'a [SourceFile],
}

/// Finds included files: the preprocessor reads nothing by itself.
pub trait Includer {
    /// The file, or the whole message to report.
    fn include(&mut self, request: IncludeRequest<'_>) -> Result<SourceFile, String>;
}

impl<F: FnMut(IncludeRequest<'_>) -> Result<SourceFile, String>> Includer for F {
    fn include(&mut self, request: IncludeRequest<'_>) -> Result<SourceFile, String> {
        self(request)
    }
}

/// What the preprocessor starts with.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PreprocessOptions {
    /// Macros as name (with parameters, if any) and replacement, in order. No replacement undefines the name.
    /// Only `__FILE__`, `__LINE__`, `__COUNTER__` and the like are built in.
    pub defines: Vec<(String, Option<String>)>,
    /// Whether to record inactive regions and the uses of macros, for an editor.
    pub record_for_editor: bool,
}

/// An error or a warning from the preprocessor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PreprocessDiagnostic {
    /// For a warning, its name in `-Wno-NAME`; none for an error.
    pub warning: Option<&'static str>,
    /// What is wrong.
    pub message: String,
    /// Where.
    pub trace: Trace,
}

/// The tokens of a file after preprocessing, and where each came from.
#[derive(Debug)]
pub struct Preprocessed {
    files: Vec<SourceFile>,
    diagnostics: Vec<PreprocessDiagnostic>,
}

impl Preprocessed {
    /// Every file that was read, each once, the main file first.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// The errors and warnings, in order.
    pub fn diagnostics(&self) -> &[PreprocessDiagnostic] {
        &self.diagnostics
    }

    /// The output as text with `#line` directives, as `-P` writes it.
    pub fn to_text(&self) -> String {
        todo!()
    }
}

/// Preprocesses `main`.
pub fn preprocess(_main: SourceFile, _options: &PreprocessOptions, _includer: &mut dyn Includer) -> Preprocessed {
    todo!()
}
