//! Writes a macro's replacement: arguments in place of parameters, `#`, `##` and `__VA_OPT__`.

use std::ops::Range;

use super::{
    Preprocessor, Token,
    expand::{Arguments, Place, stringize},
    macros::{Macro, Role},
};
use crate::{SyntaxKind, lexer::single_token, source::Origin};

impl<'a> Preprocessor<'a> {
    /// Appends the replacement to `out`. `first` is the origin of the macro's name in its definition.
    pub(super) fn substitute(
        &mut self,
        definition: &Macro<'a>,
        first: Origin,
        arguments: &mut Arguments<'a>,
        out: &mut Vec<Token<'a>>,
    ) {
        let is_paste = |index: usize| definition.tokens.get(index).is_some_and(|raw| raw.kind == SyntaxKind::HashHash);
        let last = definition.arity.unwrap_or_default().saturating_sub(1);
        // Where the left operand of the next `##` starts. Nothing after it means an empty operand.
        let mut operand_start = 0;
        let (mut next, mut pastes_left) = (definition.body_start, false);
        while let Some(&raw) = definition.tokens.get(next) {
            let (index, start) = (next, out.len());
            let (token, role) = (Token::new(raw, definition.spellings, first.plus(index)), definition.role(index));
            next += 1;
            match role {
                Role::Plain if raw.kind == SyntaxKind::HashHash && !pastes_left => {
                    pastes_left = true;
                    continue;
                }
                Role::Plain => out.push(token),
                _ if self.stopped => return,
                Role::Parameter(parameter) => {
                    let is_pasted = is_paste(index - 1) || is_paste(next);
                    let range = if is_pasted && !self.options.legacy_macro_expansion {
                        arguments.places[usize::from(parameter)].written.clone()
                    } else {
                        self.expanded_argument(arguments, parameter.into(), token.origin)
                    };
                    self.take_steps(range.len(), token.origin);
                    out.extend_from_slice(&arguments.tokens[range]);
                    out.iter_mut().skip(start).take(1).for_each(|first| first.after_space = token.after_space);
                }
                Role::Stringize(parameter) => {
                    next += 1;
                    let text = stringize(&arguments.tokens[arguments.places[usize::from(parameter)].written.clone()]);
                    out.push(self.make_token(SyntaxKind::String, &text, token));
                }
                // What it holds stands in its place, or else it is one empty operand.
                Role::Optional { end } => {
                    next += 1;
                    if next < end as usize && !self.expanded_argument(arguments, last, token.origin).is_empty() {
                        continue;
                    }
                    next = end as usize + 1;
                }
                Role::OptionalEnd => continue,
            }
            if !std::mem::take(&mut pastes_left) {
                operand_start = start;
            } else if start > operand_start {
                self.paste(out, start, definition.variadic && role == Role::Parameter(last as u8));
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
        let (tokens, Place { written, expanded }) = (&mut arguments.tokens, &mut arguments.places[parameter]);
        let written = written.clone();
        let expand = || {
            if tokens[written.clone()].iter().all(|&token| token.inert || self.macros.find(token).is_none()) {
                return written;
            }
            let start = tokens.len();
            self.expand_alone(tokens, written, origin);
            start..tokens.len()
        };
        expanded.get_or_insert_with(expand).clone()
    }
}
