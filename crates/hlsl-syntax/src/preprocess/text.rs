//! Writes the preprocessor's output as text.

use std::sync::Arc;

use super::Preprocessed;
use crate::{Position, lexer::tokenize};

/// A gap of more lines than this is written as a `#line` directive.
const MAX_BLANK_LINES: u32 = 8;

impl Preprocessed {
    /// The output as text with `#line` directives, as `-P` writes it.
    pub fn to_text(&self) -> String {
        let mut writer = Writer::default();
        let mut pragmas = self.pragmas.iter().peekable();
        let mut previous = "";
        for (index, (_, text)) in self.tokens().enumerate() {
            while let Some(pragma) = pragmas.next_if(|pragma| pragma.token_index == index) {
                writer.pragma(&pragma.text);
            }
            let origin = self.origin(index);
            let after_space = self.origins.raw_token(origin).is_some_and(|token| token.after_space);
            if !writer.move_to(&self.origins.position(origin)) && (after_space || would_join(previous, text)) {
                writer.text.push(' ');
            }
            writer.text.push_str(text);
            previous = text;
        }
        pragmas.for_each(|pragma| writer.pragma(&pragma.text));
        writer.end_line();
        writer.text
    }
}

/// Whether two tokens would lex differently with nothing between them.
fn would_join(left: &str, right: &str) -> bool {
    tokenize(&format!("{left}{right}")).next().is_some_and(|(_, range)| range.end != left.len())
}

#[derive(Default)]
struct Writer {
    text: String,
    name: Option<Arc<str>>,
    line: u32,
    /// The source line of the last token that started a line.
    source_line: u32,
}

impl Writer {
    /// Starts a new line if `position` needs one, and says whether it did.
    fn move_to(&mut self, position: &Position) -> bool {
        let same_file = self.name.as_ref() == Some(&position.name);
        if same_file && position.line == self.source_line && !self.text.ends_with('\n') {
            return false;
        }
        self.end_line();
        match position.line.checked_sub(self.line) {
            Some(gap) if same_file && gap <= MAX_BLANK_LINES => self.text.extend((0..gap).map(|_| '\n')),
            _ => self.text += &format!("#line {} {}\n", position.line, super::expand::quoted(&position.name)),
        }
        (self.name, self.line, self.source_line) = (Some(position.name.clone()), position.line, position.line);
        self.text.extend(position.line_text().chars().take_while(|&blank| blank == ' ' || blank == '\t'));
        true
    }

    fn pragma(&mut self, text: &str) {
        self.end_line();
        self.text += &format!("#pragma {text}");
        self.end_line();
    }

    fn end_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
            self.line = self.line.saturating_add(1);
        }
    }
}
