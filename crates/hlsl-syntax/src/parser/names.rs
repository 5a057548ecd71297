//! Names: what they mean to the grammar, looking past them, and parsing them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{NameKind, Parser};
use crate::SyntaxKind::{self, *};

/// How far the parser looks for a closing bracket, in tokens. It keeps parsing linear.
const MAX_LOOKAHEAD: usize = 512;

/// The names that are declared in the text being parsed.
#[derive(Default)]
pub(super) struct Scopes<'a> {
    visible: FxHashMap<&'a str, NameKind>,
    /// Each name in an open scope, and the meaning that it hides.
    hidden: Vec<(&'a str, Option<NameKind>)>,
    /// Types and templates of any scope, which a qualified name may reach.
    qualified: FxHashMap<&'a str, NameKind>,
}

impl<'a> Scopes<'a> {
    pub(super) fn declare(&mut self, name: &'a str, kind: NameKind) {
        self.hidden.push((name, self.visible.insert(name, kind)));
        if kind != NameKind::Value {
            self.qualified.insert(name, kind);
        }
    }

    pub(super) fn holds_value(&self, name: &str) -> bool {
        self.visible.get(name) == Some(&NameKind::Value)
    }

    /// The number of names in open scopes.
    pub(super) fn count(&self) -> usize {
        self.hidden.len()
    }

    /// The first name that was declared after [`Self::count`] gave `index`.
    pub(super) fn declared_at(&self, index: usize) -> Option<(&'a str, NameKind)> {
        let name = self.hidden.get(index)?.0;
        Some((name, *self.visible.get(name)?))
    }
}

/// A possibly qualified name that lies ahead.
#[derive(Clone, Copy)]
pub(super) struct NameAhead {
    /// How far ahead the first token after it is.
    pub(super) end: usize,
    pub(super) kind: NameKind,
}

impl NameKind {
    pub(super) fn is_type(self) -> bool {
        matches!(self, Self::Type | Self::TypeTemplate)
    }
}

impl<'a> Parser<'a> {
    /// Runs `rule`, and forgets the names that it declares.
    #[inline]
    pub(super) fn scoped(&mut self, rule: impl FnOnce(&mut Self)) {
        let outer = self.scopes.hidden.len();
        rule(self);
        for (name, meaning) in self.scopes.hidden.drain(outer..).rev() {
            match meaning {
                Some(kind) => self.scopes.visible.insert(name, kind),
                None => self.scopes.visible.remove(name),
            };
        }
    }

    /// Takes the identifier that a declaration introduces.
    pub(super) fn declared_name(&mut self, kind: NameKind) {
        if self.at(Ident) {
            self.scopes.declare(self.nth_text(0), kind);
            self.bump_as(Name);
        } else if self.kind().is_keyword() && matches!(self.nth(1), Eq | Semicolon | Comma | RParen | Colon) {
            self.error(&format!("expected a name, but '{}' is a reserved word", self.nth_text(0)));
            self.node(Error, Self::bump);
        } else {
            self.error("expected a name");
        }
    }

    pub(super) fn classify(&self, qualifiers: &[&str], name: &str) -> NameKind {
        if qualifiers.is_empty() {
            return self.scopes.visible.get(name).copied().unwrap_or_else(|| self.oracle.classify(&[], name));
        }
        match self.oracle.classify(qualifiers, name) {
            NameKind::Unknown => self.scopes.qualified.get(name).copied().unwrap_or(NameKind::Unknown),
            known => known,
        }
    }

    /// Looks past the name that starts `ahead`.
    pub(super) fn name_ahead(&self, mut ahead: usize) -> Option<NameAhead> {
        let mut qualifiers = SmallVec::<[&str; 4]>::new();
        if self.nth(ahead) == ColonColon {
            qualifiers.push("");
            ahead += 1;
        }
        loop {
            let is_marked = !qualifiers.is_empty() && self.nth(ahead) == TemplateKw;
            ahead += usize::from(is_marked);
            if self.nth(ahead) != Ident || qualifiers.len() > crate::limits::MAX_NESTING {
                return None;
            }
            let name = self.nth_text(ahead);
            let kind = self.classify(&qualifiers, name);
            ahead += 1;
            if self.nth(ahead) == Lt {
                ahead = match kind {
                    NameKind::TypeTemplate | NameKind::FunctionTemplate => self.past_angles(ahead).unwrap_or(ahead + 1),
                    _ if is_marked => self.past_angles(ahead).unwrap_or(ahead + 1),
                    NameKind::Value if !self.is_type_ahead(ahead + 1) => ahead,
                    _ => self.past_guessed_template_args(ahead).unwrap_or(ahead),
                };
            }
            if self.nth(ahead) != ColonColon {
                return Some(NameAhead { end: ahead, kind });
            }
            qualifiers.push(name);
            ahead += 1;
        }
    }

    /// Whether the token `ahead` is an unqualified type that starts no expression.
    fn is_type_ahead(&self, ahead: usize) -> bool {
        self.nth(ahead) == Ident
            && matches!(self.nth(ahead + 1), Comma | Gt)
            && self.classify(&[], self.nth_text(ahead)).is_type()
    }

    /// Looks past `<...>` after a name that may not be a template, if it reads as arguments and not as comparisons.
    fn past_guessed_template_args(&self, ahead: usize) -> Option<usize> {
        let end = self.past_angles(ahead)?;
        let is_logic = (ahead..end).any(|inside| matches!(self.nth(inside), AmpAmp | PipePipe | Question));
        let fits_next = match self.nth(end) {
            LParen | ColonColon => true,
            Ident => {
                matches!(self.nth(end + 1), Semicolon | Eq | LBracket | Comma)
                    && !(ahead..end).any(|inside| self.nth(inside) == Comma)
            }
            _ => false,
        };
        (fits_next && !is_logic).then_some(end)
    }

    /// Looks past the `>` that matches the `<` that is `ahead`. Half of a `>>` counts as all of it.
    pub(super) fn past_angles(&self, ahead: usize) -> Option<usize> {
        let (mut angles, mut brackets) = (0, 0);
        for index in ahead..ahead + MAX_LOOKAHEAD {
            match self.nth(index) {
                Semicolon | LBrace | RBrace | CutBody | Eof => return None,
                LParen | LBracket => brackets += 1,
                RParen | RBracket if brackets == 0 => return None,
                RParen | RBracket => brackets -= 1,
                _ if brackets > 0 => {}
                Lt => angles += 1,
                Gt => angles -= 1,
                Shr => angles -= 2,
                _ => {}
            }
            if angles <= 0 {
                return Some(index + 1);
            }
        }
        None
    }

    /// Looks past the bracket that matches the one that is `ahead`.
    pub(super) fn past_brackets(&self, ahead: usize) -> Option<usize> {
        let mut depth = 0;
        let closer = (ahead..ahead + MAX_LOOKAHEAD).find(|&index| {
            depth += i32::from(matches!(self.nth(index), LParen | LBracket));
            depth -= i32::from(matches!(self.nth(index), RParen | RBracket));
            depth == 0
        });
        closer.map(|index| index + 1)
    }

    /// Takes a name as one token of kind `simple` or a node of kind `compound`. A `<` starts template arguments if it
    /// is less than `length` tokens ahead.
    pub(super) fn path(&mut self, simple: SyntaxKind, compound: SyntaxKind, length: usize) {
        if self.at(Ident) && self.nth(1) != ColonColon && (self.nth(1) != Lt || length == 1) {
            return self.bump_as(simple);
        }
        let end = self.progress().saturating_add(length);
        self.node(compound, |parser| {
            parser.eat(ColonColon);
            loop {
                parser.eat(TemplateKw);
                parser.expect(Ident);
                if parser.at(Lt) && parser.progress() < end {
                    parser.template_args();
                }
                if parser.progress() >= end || !parser.eat(ColonColon) {
                    break;
                }
            }
        });
    }

    /// Takes `A<T>::B::` before the name in a declaration, if it is there.
    pub(super) fn qualifier(&mut self, kind: SyntaxKind) {
        let at_qualifier = |parser: &Self| match (parser.kind(), parser.nth(1)) {
            (Ident, Lt) => parser.past_angles(1).is_some_and(|end| parser.nth(end) == ColonColon),
            (first, second) => (first, second) == (Ident, ColonColon),
        };
        if at_qualifier(self) {
            self.node(kind, |parser| {
                while at_qualifier(parser) {
                    parser.bump();
                    if parser.at(Lt) {
                        parser.template_args();
                    }
                    parser.expect(ColonColon);
                }
            });
        }
    }

    /// Takes `operator` and the operator after it as one token.
    pub(super) fn operator_name(&mut self, kind: SyntaxKind) {
        let length = match (self.nth(1), self.nth(2)) {
            (LParen, RParen) | (LBracket, RBracket) => 3,
            (operator, _) if operator == Comma || operator == Arrow || (Plus..=MinusMinus).contains(&operator) => 2,
            _ => {
                self.error("expected an operator after 'operator'");
                1
            }
        };
        self.bump_joined(length, kind);
    }
}
