//! Macro expansion.

use std::ops::Range;

use smallvec::SmallVec;

use super::{
    Pending, Preprocessor, Token,
    budget::{FIXED_STEPS, OPERATOR_STEPS},
    macros::Builtin,
};
use crate::{SyntaxKind, limits::MAX_MACRO_ARGUMENT_DEPTH, literal, source::Origin};

/// The most tokens that a buffer may have room for, and still be kept for the next call.
const MAX_SPARE_CAPACITY: usize = 1 << 14;

/// The arguments of one call.
#[derive(Default)]
pub(super) struct Arguments<'a> {
    /// The arguments as written, then the expansions of those that were needed.
    pub(super) tokens: Vec<Token<'a>>,
    pub(super) places: SmallVec<Place, 8>,
}

/// Where one argument is among [`Arguments::tokens`].
pub(super) struct Place {
    pub(super) written: Range<usize>,
    /// None until the expansion is needed.
    pub(super) expanded: Option<Range<usize>>,
}

impl Place {
    fn new(written: Range<usize>) -> Place {
        Place { written, expanded: None }
    }
}

impl<'a> Preprocessor<'a> {
    /// Starts to expand `token` if it calls a macro; otherwise gives the token to use.
    #[inline]
    pub(super) fn expand(&mut self, mut token: Token<'a>) -> Option<Token<'a>> {
        match self.find_expandable(&mut token) {
            Some(index) => self.call(token, index),
            None => Some(token),
        }
    }

    /// The macro that `token` names, unless it may not be expanded here, in which case it never will be.
    #[inline(always)]
    fn find_expandable(&mut self, token: &mut Token<'a>) -> Option<usize> {
        if token.inert {
            return None;
        }
        let index = self.macros.find(*token).filter(|&index| !self.macros.get_mut(index).expanding);
        token.inert = index.is_none();
        index
    }

    fn call(&mut self, name: Token<'a>, index: usize) -> Option<Token<'a>> {
        let mut definition = *self.macros.get_mut(index);
        if let Some(builtin) = definition.builtin {
            return self.builtin(builtin, name);
        }
        let mut arguments = Arguments::default();
        if let Some(arity) = definition.arity {
            if self.peek_token().is_none_or(|next| next.kind != SyntaxKind::LParen) {
                return Some(name);
            }
            self.read_arguments(name, arity, definition.variadic, &mut arguments)?;
            if definition.roles.is_empty() {
                definition.roles = definition.find_roles(self.roles);
                self.macros.get_mut(index).roles = definition.roles;
            }
        }
        self.record_use(name, index);
        let count = definition.tokens.len();
        let first = self.out.origins.add_span(definition.reading, definition.name_index, count, Some(name.origin));
        self.take_steps(FIXED_STEPS + count, name.origin);
        let mut replacement = self.buffer();
        self.substitute(&definition, first, &mut arguments, &mut replacement);
        if let Some(first) = replacement.first_mut() {
            first.after_space = name.after_space;
        }
        self.macros.get_mut(index).expanding = true;
        self.pending.push(Pending::EndOfMacro(index));
        self.push_pending(&replacement, name.origin);
        self.recycle(replacement);
        self.recycle(arguments.tokens);
        None
    }

    fn push_pending(&mut self, tokens: &[Token<'a>], origin: Origin) {
        self.spend(0, tokens.iter().map(|token| token.text.len()).sum(), origin);
        self.pending.extend(tokens.iter().rev().copied().map(Pending::Token));
    }

    pub(super) fn buffer(&mut self) -> Vec<Token<'a>> {
        self.spare_buffers.pop().unwrap_or_default()
    }

    pub(super) fn recycle(&mut self, mut buffer: Vec<Token<'a>>) {
        if (1..=MAX_SPARE_CAPACITY).contains(&buffer.capacity()) {
            buffer.clear();
            self.spare_buffers.push(buffer);
        }
    }

    /// Reads from `(` to the matching `)`.
    fn read_arguments(
        &mut self,
        name: Token<'a>,
        arity: usize,
        variadic: bool,
        arguments: &mut Arguments<'a>,
    ) -> Option<()> {
        let Arguments { tokens, places } = arguments;
        *tokens = self.buffer();
        let (mut depth, mut start) = (0, 0);
        self.next_token();
        loop {
            let Some(mut token) = self.next_token() else {
                self.error(name.origin, format!("unterminated call of macro '{}'", name.text));
                return None;
            };
            match token.kind {
                SyntaxKind::RParen if depth == 0 => break,
                SyntaxKind::Comma if depth == 0 && !(variadic && places.len() + 1 == arity) => {
                    places.push(Place::new(std::mem::replace(&mut start, tokens.len())..tokens.len()));
                    continue;
                }
                SyntaxKind::LParen => depth += 1,
                SyntaxKind::RParen => depth -= 1,
                SyntaxKind::LBrace if self.options.braces_group_arguments => depth += 1,
                SyntaxKind::RBrace if self.options.braces_group_arguments && depth > 0 => depth -= 1,
                // A directive among the arguments may yet define a name that comes straight from the file.
                _ if self.pending.is_empty() => {}
                _ => _ = self.find_expandable(&mut token),
            }
            tokens.push(token);
        }
        if arity > 0 || !places.is_empty() || !tokens.is_empty() {
            places.push(Place::new(start..tokens.len()));
        }
        if variadic && places.len() + 1 == arity {
            places.push(Place::new(0..0));
        }
        self.take_steps(tokens.len(), name.origin);
        if places.len() != arity {
            let fault = if places.len() < arity { "few" } else { "many" };
            self.error(name.origin, format!("too {fault} arguments to macro '{}', which takes {arity}", name.text));
            return None;
        }
        Some(())
    }

    /// Expands a range of `tokens` with no sight of what follows it, and appends the result.
    pub(super) fn expand_alone(&mut self, tokens: &mut Vec<Token<'a>>, range: Range<usize>, origin: Origin) {
        if self.argument_depth == MAX_MACRO_ARGUMENT_DEPTH {
            return self
                .stop(origin, format!("macro arguments nest deeper than the limit of {MAX_MACRO_ARGUMENT_DEPTH}"));
        }
        self.argument_depth += 1;
        self.pending.push(Pending::Barrier);
        self.push_pending(&tokens[range], origin);
        while let Some(token) = self.next_token() {
            if self.in_condition && token.text == "defined" {
                tokens.push(self.defined_operator(token));
            } else if let Some(token) = self.expand(token) {
                tokens.push(token);
            }
        }
        self.pending.pop();
        self.argument_depth -= 1;
    }

    fn defined_operator(&mut self, keyword: Token<'a>) -> Token<'a> {
        let parenthesized = self.eat(SyntaxKind::LParen);
        let name = self.next_token().filter(|name| name.kind.is_word());
        if name.is_none() || (parenthesized && !self.eat(SyntaxKind::RParen)) {
            self.error(keyword.origin, "expected a macro name, alone or in parentheses, after 'defined'");
        }
        truth(name.is_some_and(|name| self.is_defined(name)), keyword)
    }

    fn eat(&mut self, kind: SyntaxKind) -> bool {
        self.peek_token().is_some_and(|next| next.kind == kind) && self.next_token().is_some()
    }

    #[inline(never)]
    fn builtin(&mut self, builtin: Builtin, name: Token<'a>) -> Option<Token<'a>> {
        let (kind, text) = match builtin {
            Builtin::File => (SyntaxKind::String, quoted(&self.position(name).name)),
            Builtin::Line => (SyntaxKind::Number, self.position(name).line.to_string()),
            Builtin::IncludeLevel => (SyntaxKind::Number, self.frames.len().saturating_sub(1).to_string()),
            Builtin::Counter => {
                self.counter += 1;
                (SyntaxKind::Number, (self.counter - 1).to_string())
            }
            // The same input gives the same output, so there is no clock.
            Builtin::Date => (SyntaxKind::String, quoted("Jan  1 1970")),
            Builtin::Time => (SyntaxKind::String, quoted("00:00:00")),
            Builtin::Pragma | Builtin::HasInclude | Builtin::HasFeature => return self.builtin_operator(builtin, name),
        };
        Some(self.make_token(kind, &text, name))
    }

    /// Finding a position walks out of every macro around the token, so it counts as work.
    fn position(&mut self, token: Token<'a>) -> crate::Position {
        self.take_steps(FIXED_STEPS * self.out.origins.calls(token.origin).count(), token.origin);
        self.out.origins.position(token.origin)
    }

    fn builtin_operator(&mut self, builtin: Builtin, name: Token<'a>) -> Option<Token<'a>> {
        if self.peek_token().is_none_or(|next| next.kind != SyntaxKind::LParen) {
            return Some(name);
        }
        let mut arguments = Arguments::default();
        self.read_arguments(name, 1, true, &mut arguments)?;
        self.take_steps(OPERATOR_STEPS, name.origin);
        let operand = arguments.tokens;
        match builtin {
            Builtin::Pragma => {
                self.pragma(operand.iter().map(|string| literal::string(string.text)).collect(), name.origin);
                None
            }
            Builtin::HasInclude => Some(truth(self.find_include(operand, name.origin).is_ok(), name)),
            // The one feature of HLSL that DXC lets a shader ask about.
            _ => Some(truth(matches!(&operand[..], [feature] if feature.text == "hlsl_vk_buffer_pointer"), name)),
        }
    }
}

fn truth(value: bool, like: Token<'_>) -> Token<'_> {
    Token { text: if value { "1" } else { "0" }, kind: SyntaxKind::Number, ..like }
}

/// The tokens' text, with one space where the source has any between two of them.
pub(super) fn spell(tokens: &[Token<'_>]) -> String {
    join(tokens, |token, text| text.push_str(token.text))
}

fn join(tokens: &[Token<'_>], write: impl Fn(&Token<'_>, &mut String)) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.after_space && !text.is_empty() {
            text.push(' ');
        }
        write(token, &mut text);
        if text.len() > crate::limits::MAX_TOKEN_BYTES {
            break;
        }
    }
    text
}

pub(super) fn stringize(tokens: &[Token<'_>]) -> String {
    let inner = join(tokens, |token, text| match token.kind {
        SyntaxKind::String | SyntaxKind::Char => text.push_str(&escaped(token.text)),
        _ => text.push_str(token.text),
    });
    format!("\"{inner}\"")
}

fn escaped(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"")
}

/// `text` as a string literal.
pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}
