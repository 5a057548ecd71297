//! Files, and the origin table that leads from a token back to them.

use std::{ops::Range, sync::Arc};

use smol_str::SmolStr;

use crate::{LexedFile, lexer::RawToken};

/// A file as the preprocessor reads it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Its name in diagnostics and `__FILE__`, and its identity for `#pragma once`.
    pub path: Arc<str>,
    /// Its text and tokens.
    pub lexed: Arc<LexedFile>,
}

impl SourceFile {
    /// Lexes `text` as the file at `path`.
    pub fn new(path: &str, text: impl Into<String>) -> Self {
        Self { path: path.into(), lexed: Arc::new(LexedFile::new(text)) }
    }
}

/// A token's place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// The file that holds the text.
    pub file: SourceFile,
    /// The token's bytes in that file.
    pub range: Range<u32>,
    /// The name to show: the file's path, unless `#line` gave another.
    pub name: Arc<str>,
    /// The line to show, from 1, after `#line`.
    pub line: u32,
    /// The column in bytes, from 1.
    pub column: u32,
}

impl Position {
    /// The position of some bytes of a file, without regard to `#line`.
    pub fn new(file: &SourceFile, range: Range<u32>) -> Self {
        let (line, bytes) = file.lexed.line_at(range.start);
        let column = range.start - bytes.start as u32 + 1;
        Self { file: file.clone(), range, name: file.path.clone(), line: line + 1, column }
    }

    /// The text of the line that it is on.
    pub fn line_text(&self) -> &str {
        let lexed = &self.file.lexed;
        lexed.text()[lexed.line_at(self.range.start).1].trim_end_matches('\r')
    }
}

/// A position and how the text got there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    /// The place outside all macro definitions.
    pub position: Position,
    /// Each macro that it came through, outermost first, with the place in that macro's definition.
    pub macros: Vec<(SmolStr, Position)>,
    /// The `#include` lines that led to the file, innermost first.
    pub includes: Vec<Position>,
}

/// Where a token came from. Each reading of a file and each expansion of a macro numbers its tokens afresh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Origin(pub(crate) u32);

impl Origin {
    #[inline]
    pub(crate) fn plus(self, tokens: usize) -> Self {
        Self(self.0 + tokens as u32)
    }
}

/// The tokens of a file or of a macro's definition, numbered from `first`.
#[derive(Clone, Copy, Debug)]
struct Span {
    first: Origin,
    /// The reading that holds the tokens.
    reading: u32,
    /// The index in that file of the first token: for a macro, of its name.
    token: u32,
    /// For a macro, its name where it is used.
    call: Option<Origin>,
}

/// One pass through a file.
#[derive(Debug)]
struct Reading {
    file: SourceFile,
    included_at: Option<Origin>,
    line_marks: Vec<LineMark>,
}

/// A `#line` directive.
#[derive(Debug)]
struct LineMark {
    /// The true number of the directive's last line.
    at: u32,
    /// The number of the line after it.
    next: u32,
    name: Arc<str>,
}

/// Resolves [`Origin`]s.
#[derive(Debug, Default)]
pub(crate) struct Origins {
    spans: Vec<Span>,
    readings: Vec<Reading>,
    used: u32,
}

impl Origins {
    /// Starts a reading of `file`. Gives its index and the origin of its first token.
    pub(crate) fn add_reading(&mut self, file: SourceFile, included_at: Option<Origin>) -> (u32, Origin) {
        let reading = self.readings.len() as u32;
        // One more for the end of the file.
        let first = self.add_span(reading, 0, file.lexed.tokens.len() + 1, None);
        self.readings.push(Reading { file, included_at, line_marks: Vec::new() });
        (reading, first)
    }

    /// Numbers `count` tokens of a reading, starting with the one at index `token`.
    #[inline]
    pub(crate) fn add_span(&mut self, reading: u32, token: u32, count: usize, call: Option<Origin>) -> Origin {
        let first = Origin(self.used);
        self.spans.push(Span { first, reading, token, call });
        self.used += count as u32;
        first
    }

    /// Whether `count` more tokens can be numbered.
    pub(crate) fn has_room_for(&self, count: usize) -> bool {
        (self.used as usize).saturating_add(count) < (u32::MAX / 2) as usize
    }

    /// Records a `#line` whose last token is at `origin`.
    pub(crate) fn add_line_mark(&mut self, origin: Origin, next: u32, name: Option<Arc<str>>) {
        let current = self.spelling(origin);
        let at = current.file.lexed.line_at(current.range.start).0 + 1;
        let reading = self.span(origin).reading as usize;
        self.readings[reading].line_marks.push(LineMark { at, next, name: name.unwrap_or(current.name) });
    }

    fn span(&self, origin: Origin) -> Span {
        self.spans[self.spans.partition_point(|span| span.first <= origin) - 1]
    }

    /// The token as it was lexed; none at the end of a file.
    pub(crate) fn raw_token(&self, origin: Origin) -> Option<RawToken> {
        let span = self.span(origin);
        let tokens = &self.readings[span.reading as usize].file.lexed.tokens;
        tokens.get((span.token + origin.0 - span.first.0) as usize).copied()
    }

    /// Gives a function from an origin to its token's bytes, if those are in the file at `path`.
    pub(crate) fn ranges_in<'a>(&'a self, path: &'a str) -> impl FnMut(Origin) -> Option<Range<usize>> + 'a {
        // Neighbouring tokens mostly share a span, so the last one is kept.
        let (mut origins, mut tokens) = (Origin(0)..Origin(0), &[][..]);
        move |origin| {
            if !origins.contains(&origin) {
                let next = self.spans.partition_point(|span| span.first <= origin);
                let span = self.spans[next - 1];
                let file = &self.readings[span.reading as usize].file;
                origins = span.first..self.spans.get(next).map_or(Origin(self.used), |next| next.first);
                tokens = if &*file.path == path { &file.lexed.tokens[span.token as usize..] } else { &[] };
            }
            tokens.get((origin.0 - origins.start.0) as usize).map(|token| token.range())
        }
    }

    /// Where the token's text is, which may be in a macro's definition.
    pub(crate) fn spelling(&self, origin: Origin) -> Position {
        let reading = &self.readings[self.span(origin).reading as usize];
        let end = reading.file.lexed.text().len();
        let range = self.raw_token(origin).map_or(end..end, RawToken::range);
        let mut position = Position::new(&reading.file, range.start as u32..range.end as u32);
        let marks_before = reading.line_marks.partition_point(|mark| mark.at < position.line);
        if let Some(mark) = reading.line_marks[..marks_before].last() {
            position.line = mark.next.saturating_add(position.line - mark.at - 1);
            position.name = mark.name.clone();
        }
        position
    }

    /// `origin`, the name of the macro that it came from, the name of the macro that that came from, and so on.
    pub(crate) fn calls(&self, origin: Origin) -> impl Iterator<Item = Origin> {
        std::iter::successors(Some(origin), |&origin| self.span(origin).call)
    }

    /// The token in a file that gave rise to this one.
    pub(crate) fn outside_macros(&self, origin: Origin) -> Origin {
        self.calls(origin).last().unwrap_or(origin)
    }

    pub(crate) fn position(&self, origin: Origin) -> Position {
        self.spelling(self.outside_macros(origin))
    }

    pub(crate) fn trace(&self, origin: Origin) -> Trace {
        let outside = self.outside_macros(origin);
        let in_macro = |inner: Origin| {
            let name = self.spelling(self.span(inner).first);
            let text = &name.file.lexed.spellings()[name.range.start as usize..name.range.end as usize];
            (text.into(), self.spelling(inner))
        };
        let mut macros: Vec<_> = self.calls(origin).take_while(|&inner| inner != outside).map(in_macro).collect();
        macros.reverse();
        let includer = |&origin: &Origin| self.readings[self.span(origin).reading as usize].included_at;
        let includes = std::iter::successors(includer(&outside), includer).map(|line| self.spelling(line)).collect();
        Trace { position: self.spelling(outside), macros, includes }
    }
}
