//! Errors and warnings with their places resolved, and their text form.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use hlsl_syntax::{Position, Trace};

/// How much of a source line is shown on each side of the caret, in characters.
const EXCERPT_RADIUS: usize = 120;
/// How many macro expansions or includes are shown at each end of a long chain.
const CHAIN_ENDS: usize = 4;

/// An error or a warning. It displays as `file:line:column: error: message`, with the source line and its notes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    /// Whether it fails the compile.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// The name that `-Wno-` takes, if it is a warning or was one before `-WX`.
    pub warning_name: Option<&'static str>,
    /// Where, outside all macros; absent if no place in the source is at fault.
    pub location: Option<Location>,
    /// The `#include` lines that led there, outermost first.
    pub included_from: Vec<Location>,
    /// The macros that it came through, then related places.
    pub notes: Vec<Note>,
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// The compile fails.
    Error,
    /// The compile goes on.
    Warning,
}

/// A remark on a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    /// The remark.
    pub message: String,
    /// The place that it is about.
    pub location: Location,
}

/// A token in a source file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The path by which the file was opened.
    pub path: Arc<str>,
    /// The token's bytes in the file's text.
    pub range: Range<u32>,
    /// The file's name as shown: `path`, unless `#line` gave another.
    pub name: Arc<str>,
    /// The line as shown, from 1.
    pub line: u32,
    /// The column in bytes, from 1.
    pub column: u32,
    /// The source line, and under it a caret at the token.
    excerpt: String,
}

impl Diagnostic {
    /// An error that is about no place in the source.
    pub fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            warning_name: None,
            location: None,
            included_from: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Whether it fails the compile.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub(crate) fn place(&mut self, trace: &Trace) {
        self.location = Some(Location::from(&trace.position));
        self.included_from = chain_ends(&trace.includes).rev().map(Location::from).collect();
        let expansion = |(name, position): &(_, Position)| Note {
            message: format!("expanded from macro '{name}'"),
            location: position.into(),
        };
        self.notes = chain_ends(&trace.macros).map(expansion).collect();
    }
}

fn chain_ends<T>(chain: &[T]) -> impl DoubleEndedIterator<Item = &T> {
    let (head, rest) = chain.split_at(chain.len().min(CHAIN_ENDS));
    head.iter().chain(&rest[rest.len().saturating_sub(CHAIN_ENDS)..])
}

impl From<&Position> for Location {
    fn from(position: &Position) -> Location {
        Location {
            path: position.file.path.clone(),
            range: position.range.clone(),
            name: position.name.clone(),
            line: position.line,
            column: position.column,
            excerpt: excerpt(position.line_text(), position.column.saturating_sub(1) as usize, position.range.len()),
        }
    }
}

fn excerpt(line: &str, start: usize, length: usize) -> String {
    let (before, after) = line.split_at(line.floor_char_boundary(start));
    let before = &before[before.char_indices().nth_back(EXCERPT_RADIUS).map_or(0, |(index, _)| index)..];
    let after = after[..after.char_indices().nth(EXCERPT_RADIUS).map_or(after.len(), |(index, _)| index)].trim_end();
    // Tabs are repeated so that the caret lines up however wide they are shown.
    let indent: String = before.chars().map(|c| if c == '\t' { '\t' } else { ' ' }).collect();
    let underline = "~".repeat(after.char_indices().skip(1).take_while(|&(index, _)| index < length).count());
    format!("{before}{after}\n{indent}^{underline}")
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.name, self.line, self.column)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for include in &self.included_from {
            writeln!(f, "In file included from {}:{}:", include.name, include.line)?;
        }
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        write!(f, "{}: {}", self.severity, self.message)?;
        if let Some(name) = self.warning_name {
            write!(f, " [-W{name}]")?;
        }
        if let Some(location) = &self.location {
            write!(f, "\n{}", location.excerpt)?;
        }
        let mut notes = self.notes.iter();
        notes
            .try_for_each(|Note { message, location }| write!(f, "\n{location}: note: {message}\n{}", location.excerpt))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_counts_characters_and_keeps_tabs() {
        assert_eq!(excerpt("\t/*é*/ name;\r", 8, 4), "\t/*é*/ name;\n\t      ^~~~");
    }

    #[test]
    fn a_long_line_is_cut_around_the_caret() {
        assert!(excerpt(&"x".repeat(100_000), 50_000, 1).len() < 4 * EXCERPT_RADIUS);
    }
}
