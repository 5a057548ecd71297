//! Converts between byte offsets and the protocol's positions.

use std::ops::Range;

use line_index::{LineCol, LineIndex, WideEncoding, WideLineCol};
use ls_types as lsp;

/// The lines of one text. Columns count UTF-16 units, which every client supports.
pub(crate) struct Lines(LineIndex);

impl Lines {
    pub(crate) fn new(text: &str) -> Self {
        Self(LineIndex::new(text))
    }

    pub(crate) fn position(&self, offset: u32) -> lsp::Position {
        let narrow = self.0.try_line_col(offset.min(self.0.len().into()).into());
        let wide = narrow.and_then(|narrow| self.0.to_wide(WideEncoding::Utf16, narrow));
        wide.map_or_else(Default::default, |wide| lsp::Position::new(wide.line, wide.col))
    }

    pub(crate) fn range(&self, bytes: &Range<u32>) -> lsp::Range {
        lsp::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// The offset in `text` of `position`, or of the nearest place that exists.
    pub(crate) fn offset(&self, text: &str, position: lsp::Position) -> usize {
        let Some(line) = self.0.line(position.line) else { return text.len() };
        let wide = WideLineCol { line: position.line, col: position.character.min(line.len().into()) };
        let column = self.0.to_utf8(WideEncoding::Utf16, wide).map_or(0, |LineCol { col, .. }| col as usize);
        let content = text[line].trim_end_matches(['\r', '\n']);
        usize::from(line.start()) + content.floor_char_boundary(column)
    }
}
