//! Collects the diagnostics of every stage: applies the `-W` flags and looks positions up.

use hlsl_syntax::{Trace, Unit};

use crate::diagnostic::{Diagnostic, Note, Severity};
use crate::options::{Options, WarningLevel, is_in_group};

/// How many errors one compile reports.
pub const MAX_ERRORS: usize = 100;

pub(crate) struct Report<'a> {
    options: &'a Options,
    pub(crate) diagnostics: Vec<Diagnostic>,
    errors: usize,
}

impl<'a> Report<'a> {
    pub(crate) fn new(options: &'a Options) -> Report<'a> {
        Report { options, diagnostics: Vec::new(), errors: 0 }
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub(crate) fn add_error(&mut self, message: &str) {
        self.add(None, WarningLevel::Error, message, || None);
    }

    pub(crate) fn add_preprocessor(&mut self, unit: &Unit) {
        for found in unit.source().diagnostics() {
            self.add(found.warning, self.level(found.warning), &found.message, || Some(found.trace.clone()));
        }
    }

    pub(crate) fn add_all(&mut self, unit: &Unit, diagnostics: &[hlsl_sema::Diagnostic]) {
        for found in diagnostics {
            let warning_name = match found.severity {
                hlsl_sema::Severity::Error => None,
                hlsl_sema::Severity::Warning(name) => Some(name),
            };
            let by_pragma = warning_name.and_then(|name| {
                unit.source().warning_level(unit.token_index(found.loc?)?, |group| is_in_group(name, group))
            });
            let level = by_pragma.unwrap_or_else(|| self.level(warning_name));
            if let Some(added) = self.add(warning_name, level, &found.message, || unit.trace(found.loc?)) {
                let resolve = |(loc, message): &(_, String)| {
                    Some(Note { message: message.clone(), location: (&unit.position(*loc)?).into() })
                };
                added.notes.extend(found.notes.iter().filter_map(resolve));
            }
        }
    }

    fn level(&self, warning_name: Option<&str>) -> WarningLevel {
        let Some(name) = warning_name else { return WarningLevel::Error };
        let is_error_in_dxc = name == "return-type" && !self.options.lowering.is_glslang();
        self.options.warnings.level(name, if is_error_in_dxc { WarningLevel::Error } else { WarningLevel::Warning })
    }

    fn add(
        &mut self,
        warning_name: Option<&'static str>,
        level: WarningLevel,
        message: &str,
        trace: impl FnOnce() -> Option<Trace>,
    ) -> Option<&mut Diagnostic> {
        let severity = match level {
            WarningLevel::Ignored => return None,
            WarningLevel::Warning => Severity::Warning,
            WarningLevel::Error => Severity::Error,
        };
        if self.errors >= MAX_ERRORS {
            if self.errors == MAX_ERRORS && severity == Severity::Error {
                self.diagnostics.push(Diagnostic::error(format!("stopping after {MAX_ERRORS} errors")));
                self.errors += 1;
            }
            return None;
        }
        self.errors += usize::from(severity == Severity::Error);
        let mut diagnostic = Diagnostic { severity, warning_name, ..Diagnostic::error(message) };
        if let Some(trace) = trace() {
            diagnostic.place(&trace);
        }
        Some(self.diagnostics.push_mut(diagnostic))
    }
}
