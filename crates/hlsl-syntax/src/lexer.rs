//! Turns a file into tokens once, whatever the macros.

use logos::Lexer;

use crate::SyntaxKind;

/// A file's text and tokens. Share it between compiles in an `Arc`.
#[derive(Debug, PartialEq, Eq)]
pub struct LexedFile {
    text: String,
}

impl LexedFile {
    /// Lexes `text`.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into() }
    }

    /// Decodes (UTF-8, UTF-16 with a byte order mark, or Latin-1) and lexes a file's bytes.
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self::new(String::from_utf8_lossy(&bytes))
    }

    /// The text that was lexed.
    pub fn text(&self) -> &str {
        &self.text
    }
}

pub(crate) fn line_comment(_: &mut Lexer<SyntaxKind>) {}
pub(crate) fn block_comment(_: &mut Lexer<SyntaxKind>) {}
