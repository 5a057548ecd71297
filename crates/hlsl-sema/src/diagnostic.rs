//! Errors and warnings, as values.

use hlsl_syntax::Loc;

/// Something to tell the user. The unit turns its position into a file, line and column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Whether it stops the compile.
    pub severity: Severity,
    /// Absent where no place in the source is at fault.
    pub loc: Option<Loc>,
    /// In lower case, without a full stop.
    pub message: String,
    /// Related places.
    pub notes: Vec<(Loc, String)>,
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// No module can be made.
    Error,
    /// With the name that follows `-Wno-`.
    Warning(&'static str),
}

impl Diagnostic {
    /// An error at `loc`.
    pub fn error(loc: impl Into<Option<Loc>>, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Error, loc: loc.into(), message: message.into(), notes: Vec::new() }
    }

    /// A warning of the named group at `loc`.
    pub fn warning(group: &'static str, loc: impl Into<Option<Loc>>, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning(group), ..Diagnostic::error(loc, message) }
    }

    /// Points to a related place.
    pub fn note(&mut self, loc: Loc, message: impl Into<String>) -> &mut Diagnostic {
        self.notes.push((loc, message.into()));
        self
    }

    /// Whether it stops the compile.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
