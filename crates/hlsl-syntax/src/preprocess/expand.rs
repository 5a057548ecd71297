//! Macro expansion.

use std::ops::Range;

use smallvec::SmallVec;

use super::{
    Pending, Preprocessor, Token,
    macros::{Builtin, Macro},
};
use crate::{SyntaxKind, lexer::single_token, limits::MAX_MACRO_ARGUMENT_DEPTH, literal, source::Origin};

/// The arguments of one call.
#[derive(Default)]
struct Arguments<'a> {
    /// The arguments as written, then the expansions of those that were needed.
    tokens: Vec<Token<'a>>,
    written: SmallVec<[Range<usize>; 8]>,
    expanded: SmallVec<[Option<Range<usize>>; 8]>,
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
    #[inline]
    fn find_expandable(&mut self, token: &mut Token<'a>) -> Option<usize> {
        let index = self.macros.find(*token)?;
        token.painted |= self.macros.get_mut(index).expanding;
        (!token.painted).then_some(index)
    }

    fn call(&mut self, name: Token<'a>, index: usize) -> Option<Token<'a>> {
        let definition = *self.macros.get_mut(index);
        if let Some(builtin) = definition.builtin {
            return self.builtin(builtin, name);
        }
        let mut arguments = Arguments::default();
        if let Some(arity) = definition.arity {
            if self.peek_token().is_none_or(|next| next.kind != SyntaxKind::LParen) {
                return Some(name);
            }
            arguments = self.read_arguments(name, arity, definition.variadic)?;
        }
        self.record_use(name, index);
        let count = definition.tokens.len();
        let first = self.out.origins.add_span(definition.reading, definition.name_index, count, Some(name.origin));
        self.spend(count, 0, name.origin);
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
        if buffer.capacity() > 0 {
            buffer.clear();
            self.spare_buffers.push(buffer);
        }
    }

    /// Reads from `(` to the matching `)`.
    fn read_arguments(&mut self, name: Token<'a>, arity: usize, variadic: bool) -> Option<Arguments<'a>> {
        let mut arguments = Arguments { tokens: self.buffer(), ..Arguments::default() };
        let Arguments { tokens, written, expanded } = &mut arguments;
        let (mut depth, mut start) = (0, 0);
        self.next_token();
        loop {
            let Some(mut token) = self.next_token() else {
                self.error(name.origin, format!("unterminated call of macro '{}'", name.text));
                return None;
            };
            match token.kind {
                SyntaxKind::RParen if depth == 0 => break,
                SyntaxKind::Comma if depth == 0 && !(variadic && written.len() + 1 == arity) => {
                    written.push(std::mem::replace(&mut start, tokens.len())..tokens.len());
                    continue;
                }
                SyntaxKind::LParen => depth += 1,
                SyntaxKind::RParen => depth -= 1,
                SyntaxKind::LBrace if self.options.braces_group_arguments => depth += 1,
                SyntaxKind::RBrace if self.options.braces_group_arguments && depth > 0 => depth -= 1,
                _ => _ = self.find_expandable(&mut token),
            }
            tokens.push(token);
        }
        if arity > 0 || !written.is_empty() || !tokens.is_empty() {
            written.push(start..tokens.len());
        }
        if variadic && written.len() + 1 == arity {
            written.push(0..0);
        }
        self.spend(tokens.len(), 0, name.origin);
        if written.len() != arity {
            let fault = if written.len() < arity { "few" } else { "many" };
            self.error(name.origin, format!("too {fault} arguments to macro '{}', which takes {arity}", name.text));
            return None;
        }
        expanded.resize(arity, None);
        Some(arguments)
    }

    /// Appends the replacement to `out`, with arguments in place and `#` and `##` applied.
    fn substitute(
        &mut self,
        definition: &Macro<'a>,
        first: Origin,
        arguments: &mut Arguments<'a>,
        out: &mut Vec<Token<'a>>,
    ) {
        let kind_at = |index: usize| definition.tokens.get(index).map(|token| token.kind);
        // Where the left operand of the next `##` starts. Nothing after it means an empty operand.
        let mut operand_start = 0;
        let mut index = definition.body_start;
        while index < definition.tokens.len() && !self.stopped {
            let pastes_left = kind_at(index) == Some(SyntaxKind::HashHash);
            index += usize::from(pastes_left);
            let Some(&raw) = definition.tokens.get(index) else { break };
            let token = Token::new(raw, definition.spellings, first.plus(index));
            let start = out.len();
            let parameter = definition.parameter_index(raw);
            if let Some(parameter) = parameter {
                let is_pasted = pastes_left || kind_at(index + 1) == Some(SyntaxKind::HashHash);
                let range = if is_pasted && !self.options.legacy_macro_expansion {
                    arguments.written[parameter].clone()
                } else {
                    self.expanded_argument(arguments, parameter, token.origin)
                };
                self.spend(range.len(), 0, token.origin);
                out.extend_from_slice(&arguments.tokens[range]);
                out.iter_mut().skip(start).take(1).for_each(|first| first.after_space = token.after_space);
            } else if raw.kind == SyntaxKind::Hash && definition.arity.is_some() {
                index += 1;
                let range =
                    definition.parameter_index(definition.tokens[index]).map(|at| arguments.written[at].clone());
                let text = stringize(&arguments.tokens[range.unwrap_or_default()]);
                out.push(self.make_token(SyntaxKind::String, &text, token));
            } else {
                out.push(token);
            }
            index += 1;
            if !pastes_left {
                operand_start = start;
            } else if start > operand_start {
                let is_rest = definition.variadic && parameter.map(|index| index + 1) == definition.arity;
                self.paste(out, start, is_rest);
            }
        }
    }

    /// Joins the token before `right` with the one at `right`, if there is one.
    fn paste(&mut self, out: &mut Vec<Token<'a>>, right: usize, is_variadic_argument: bool) {
        let left = out[right - 1];
        // GNU's `, ## __VA_ARGS__` drops the comma before an empty argument, and pastes nothing.
        if is_variadic_argument && left.kind == SyntaxKind::Comma {
            out.truncate(if right == out.len() { right - 1 } else { out.len() });
        } else if let Some(&next) = out.get(right) {
            let text = [left.text, next.text].concat();
            if let Some(kind) = single_token(&text) {
                out[right - 1] = self.make_token(kind, &text, left);
                out.remove(right);
            } else if !self.options.legacy_macro_expansion {
                self.error(left.origin, format!("pasting forms '{text}', which is not a token"));
            }
        }
    }

    fn expanded_argument(&mut self, arguments: &mut Arguments<'a>, parameter: usize, origin: Origin) -> Range<usize> {
        let written = arguments.written[parameter].clone();
        let Arguments { tokens, expanded, .. } = arguments;
        let expand = || {
            if tokens[written.clone()].iter().all(|&token| self.macros.find(token).is_none()) {
                return written;
            }
            let start = tokens.len();
            self.expand_alone(tokens, written, origin);
            start..tokens.len()
        };
        expanded[parameter].get_or_insert_with(expand).clone()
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
            } else {
                tokens.extend(self.expand(token));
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
        self.spend(self.out.origins.calls(token.origin).count(), 0, token.origin);
        self.out.origins.position(token.origin)
    }

    fn builtin_operator(&mut self, builtin: Builtin, name: Token<'a>) -> Option<Token<'a>> {
        if self.peek_token().is_none_or(|next| next.kind != SyntaxKind::LParen) {
            return Some(name);
        }
        let operand = self.read_arguments(name, 1, true)?.tokens;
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

fn stringize(tokens: &[Token<'_>]) -> String {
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
