//! The parser's state, and the operations that the grammar is written in.

use super::{
    Oracle, Parse, SyntaxError,
    builder::{Builder, Mark},
    names::Scopes,
};
use crate::{
    SyntaxKind::{self, *},
    limits::{MAX_DIAGNOSTICS, MAX_NESTING, MAX_OPERATOR_CHAIN},
};

/// A token of the input.
#[derive(Clone, Copy)]
pub(super) struct Lexeme<'a> {
    pub(super) text: &'a str,
    pub(super) offset: u32,
    pub(super) kind: SyntaxKind,
}

pub(super) struct Parser<'a> {
    tokens: Vec<Lexeme<'a>>,
    next: usize,
    /// The trivia that is not in the tree yet, last first.
    trivia: Vec<Lexeme<'a>>,
    builder: Builder,
    errors: Vec<SyntaxError>,
    /// Set from an error to the next statement or declaration, in which further errors would be its echoes.
    pub(super) recovering: bool,
    gave_up: bool,
    depth: usize,
    /// The lists in angle brackets that are open within the innermost other bracket. In one, `>` does not compare.
    pub(super) open_angles: usize,
    pub(super) scopes: Scopes<'a>,
    pub(super) oracle: &'a dyn Oracle,
}

impl<'a> Parser<'a> {
    pub(super) fn new(tokens: Vec<Lexeme<'a>>, mut trivia: Vec<Lexeme<'a>>, oracle: &'a dyn Oracle) -> Self {
        trivia.reverse();
        Self {
            tokens,
            next: 0,
            trivia,
            builder: Builder::new(),
            errors: Vec::new(),
            recovering: false,
            gave_up: false,
            depth: 0,
            open_angles: 0,
            scopes: Scopes::default(),
            oracle,
        }
    }

    pub(super) fn into_parse(mut self) -> Parse {
        self.skip_rest();
        self.flush_trivia();
        Parse { green: self.builder.into_root(), errors: self.errors }
    }

    /// The kind of the token `ahead` of the next one.
    #[inline]
    pub(super) fn nth(&self, ahead: usize) -> SyntaxKind {
        self.tokens.get(self.next + ahead).map_or(Eof, |token| token.kind)
    }

    #[inline]
    pub(super) fn nth_text(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.next + ahead).map_or("", |token| token.text)
    }

    #[inline]
    pub(super) fn kind(&self) -> SyntaxKind {
        self.nth(0)
    }

    #[inline]
    pub(super) fn at(&self, kind: SyntaxKind) -> bool {
        self.kind() == kind
    }

    /// Whether the next tokens are a contextual word and then one of kind `then`.
    #[inline]
    pub(super) fn at_word(&self, word: &str, then: SyntaxKind) -> bool {
        self.nth(1) == then && self.nth_text(0) == word
    }

    /// Grows with each token that is taken.
    pub(super) fn progress(&self) -> usize {
        self.next
    }

    #[inline]
    pub(super) fn bump(&mut self) {
        self.bump_as(self.kind());
    }

    pub(super) fn bump_as(&mut self, kind: SyntaxKind) {
        if let Some(&token) = self.tokens.get(self.next) {
            self.flush_trivia();
            self.builder.token(kind, token.text);
            self.next += 1;
        }
    }

    /// Takes `count` tokens, and the trivia between them, as one.
    pub(super) fn bump_joined(&mut self, count: usize, kind: SyntaxKind) {
        self.flush_trivia();
        let mut text = std::string::String::new();
        for token in &self.tokens[self.next..][..count] {
            while let Some(trivia) = self.trivia.pop_if(|trivia| trivia.offset < token.offset) {
                text += trivia.text;
            }
            text += token.text;
        }
        self.builder.token(kind, &text);
        self.next += count;
    }

    #[inline]
    fn flush_trivia(&mut self) {
        while let Some(trivia) =
            self.trivia.pop_if(|trivia| self.tokens.get(self.next).is_none_or(|next| trivia.offset < next.offset))
        {
            self.builder.token(trivia.kind, trivia.text);
        }
    }

    #[inline]
    pub(super) fn eat(&mut self, kind: SyntaxKind) -> bool {
        let found = self.at(kind);
        if found {
            self.bump_as(kind);
        }
        found
    }

    /// Takes a token of `kind`, or reports it missing at the token before.
    #[inline]
    pub(super) fn expect(&mut self, kind: SyntaxKind) -> bool {
        self.eat(kind) || {
            self.report_missing(kind);
            false
        }
    }

    #[cold]
    fn report_missing(&mut self, kind: SyntaxKind) {
        let message = kind.fixed_text().map_or("expected a name".into(), |text| format!("expected '{text}'"));
        let is_unusable = matches!(self.kind(), Unknown | Eof);
        if matches!(kind, Semicolon | RParen | RBracket) && !is_unusable {
            self.report(self.next.saturating_sub(1), message);
        } else {
            self.error(&message);
        }
    }

    /// Takes a `>`, which may be the first character of a longer token.
    pub(super) fn expect_closing_angle(&mut self) {
        let rest = match self.kind() {
            Shr => Gt,
            GtEq => Eq,
            ShrEq => GtEq,
            _ => {
                self.expect(Gt);
                return;
            }
        };
        self.flush_trivia();
        self.builder.token(Gt, ">");
        let token = &mut self.tokens[self.next];
        *token = Lexeme { kind: rest, text: &token.text[1..], offset: token.offset + 1 };
    }

    /// Reports an error at the next token.
    #[cold]
    pub(super) fn error(&mut self, message: &str) {
        let message = match (self.kind(), self.nth_text(0)) {
            (Unknown, text) if text.starts_with(['"', '\'']) => "unterminated or overlong literal".into(),
            (Unknown, text) if text.chars().count() > 1 => {
                format!("a token has at most {} bytes", crate::limits::MAX_TOKEN_BYTES)
            }
            (Unknown, text) => format!("unexpected character '{}'", text.escape_debug()),
            _ => message.into(),
        };
        self.report(self.next, message);
    }

    fn report(&mut self, token: usize, message: std::string::String) {
        if !self.recovering && !self.gave_up && self.errors.len() < MAX_DIAGNOSTICS {
            let offset = self.tokens.get(token).or(self.tokens.last()).map_or(0, |token| token.offset);
            if self.errors.last().is_none_or(|last| last.offset < offset) {
                self.errors.push(SyntaxError { offset, message });
            }
        }
        self.recovering = true;
    }

    /// Reports an error, and leaves an empty node in the place of what is missing.
    pub(super) fn missing(&mut self, kind: SyntaxKind, message: &str) {
        self.error(message);
        self.builder.node(self.builder.mark(), kind);
    }

    #[inline]
    pub(super) fn start(&mut self) -> Mark {
        self.flush_trivia();
        self.builder.mark()
    }

    pub(super) fn finish(&mut self, mark: Mark, kind: SyntaxKind) {
        if !self.builder.node(mark, kind) && !self.gave_up {
            self.give_up(&format!(
                "expression exceeds the limit of {MAX_OPERATOR_CHAIN} chained or {MAX_NESTING} nested operators"
            ));
        }
    }

    /// Wraps what `rule` takes in a node.
    #[inline]
    pub(super) fn node(&mut self, kind: SyntaxKind, rule: impl FnOnce(&mut Self)) {
        let mark = self.start();
        rule(self);
        self.finish(mark, kind);
    }

    /// Runs a rule that may come back to itself.
    #[inline]
    pub(super) fn nested(&mut self, rule: impl FnOnce(&mut Self)) {
        if self.depth == MAX_NESTING {
            return self.give_up_nesting();
        }
        self.depth += 1;
        rule(self);
        self.depth -= 1;
    }

    #[cold]
    fn give_up_nesting(&mut self) {
        self.give_up(&format!("code nests deeper than the limit of {MAX_NESTING}"));
    }

    fn give_up(&mut self, message: &str) {
        self.recovering = false;
        self.error(message);
        self.gave_up = true;
        self.skip_rest();
    }

    fn skip_rest(&mut self) {
        if !self.at(Eof) {
            let mark = self.start();
            while !self.at(Eof) {
                self.bump();
            }
            self.builder.node(mark, Error);
        }
    }

    /// Runs `rule` with `>` as an operator.
    #[inline]
    pub(super) fn outside_angles(&mut self, rule: impl FnOnce(&mut Self)) {
        let outer = std::mem::take(&mut self.open_angles);
        rule(self);
        self.open_angles = outer;
    }

    /// Takes `open`, items separated by commas, and `close`.
    #[inline]
    pub(super) fn list(&mut self, open: SyntaxKind, close: SyntaxKind, item: impl Fn(&mut Self)) {
        self.expect(open);
        if !self.at(close) {
            self.outside_angles(|parser| {
                item(parser);
                // Only braces allow a comma at the end.
                while parser.eat(Comma) && !(close == RBrace && parser.at(close)) {
                    item(parser);
                }
            });
        }
        self.close(close);
    }

    /// Takes a closing bracket. If it is not next, skips to it within the statement.
    #[inline]
    pub(super) fn close(&mut self, close: SyntaxKind) {
        if !self.expect(close) {
            self.skip_until(|kind| {
                kind == close || matches!(kind, Semicolon | RBrace | CutBody) || (kind == LBrace && close != RBrace)
            });
            self.eat(close);
        }
    }

    /// Puts tokens, and bracketed groups as a whole, in an error node until one satisfies `stop`.
    pub(super) fn skip_until(&mut self, stop: impl Fn(SyntaxKind) -> bool) {
        if !self.at(Eof) && !stop(self.kind()) {
            self.node(Error, |parser| {
                while !parser.at(Eof) && !stop(parser.kind()) {
                    parser.bump_group();
                }
            });
        }
    }

    /// Takes one token, or everything from `{` to the matching `}`.
    pub(super) fn bump_group(&mut self) {
        let mut depth = 0;
        loop {
            depth += i32::from(self.at(LBrace)) - i32::from(self.at(RBrace));
            self.bump();
            if depth <= 0 || self.at(Eof) {
                break;
            }
        }
    }

    /// Takes the `;` that ends a statement or a declaration. After an error, skips to where the next one may start.
    #[inline]
    pub(super) fn semicolon(&mut self) {
        if self.recovering {
            self.skip_until(|kind| {
                matches!(kind, Semicolon | LBrace | RBrace | IfKw | ForKw | WhileKw | ReturnKw | StructKw)
            });
            self.eat(Semicolon);
        } else if !self.expect(Semicolon) {
            // Before a word or a brace, the semicolon is probably all that is wrong.
            self.recovering = !self.kind().is_word() && !self.at(RBrace);
        }
    }

    /// Repeats `item` up to a `}` or the end.
    pub(super) fn sequence(&mut self, item: fn(&mut Self)) {
        while !matches!(self.kind(), RBrace | Eof) {
            let before = self.progress();
            item(self);
            if self.progress() == before {
                self.node(Error, Self::bump_group);
            } else if self.recovering {
                self.recovering =
                    self.at(Eof) || !matches!(self.tokens[self.next - 1].kind, Semicolon | RBrace | CutBody);
            }
        }
    }

    /// Takes `{`, a [`Self::sequence`] and `}`.
    pub(super) fn braced(&mut self, item: fn(&mut Self)) {
        if self.expect(LBrace) {
            self.recovering = false;
            self.outside_angles(|parser| parser.sequence(item));
            self.expect(RBrace);
        }
    }
}
