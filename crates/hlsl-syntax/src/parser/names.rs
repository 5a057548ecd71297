//! Names: what they mean to the grammar, looking past them, and parsing them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{NameKind, Parser};
use crate::SyntaxKind::{self, *};

/// How far the parser looks for a closing bracket, in tokens. It keeps parsing linear.
const MAX_LOOKAHEAD: usize = 512;

/// Looking for a closing `>` asks what names mean only this many lists deep, so that no name is asked about often.
const MAX_CLASSIFIED_DEPTH: usize = 8;

/// The parts of a qualified name, without template arguments. A leading `::` is an empty first part.
pub(super) type Parts<'a> = SmallVec<&'a str, 4>;

/// The names that are declared in the text being parsed.
#[derive(Default)]
pub(super) struct Scopes<'a> {
    visible: FxHashMap<&'a str, NameKind>,
    /// Each name in an open scope, and the meaning that it hides.
    hidden: Vec<(&'a str, Option<NameKind>)>,
    /// Types and templates of any scope, which a qualified name may reach.
    qualified: FxHashMap<&'a str, NameKind>,
    /// The `a::b` of the `struct a::b::S` that is being defined.
    owner: Parts<'a>,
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

    /// Whether it is open if this is a type or a value.
    pub(super) fn is_vague(self) -> bool {
        matches!(self, Self::NoTemplate | Self::Unknown)
    }

    fn rules_out_args(self) -> bool {
        matches!(self, Self::Value | Self::NoTemplate)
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

    /// Runs `rule` on the definition of a member of `owner`, where the other members need no qualifier.
    pub(super) fn owned_by(&mut self, owner: Parts<'a>, rule: impl FnOnce(&mut Self)) {
        if owner.is_empty() {
            return rule(self);
        }
        let outer = std::mem::replace(&mut self.scopes.owner, owner);
        rule(self);
        self.scopes.owner = outer;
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
            return self.scopes.visible.get(name).copied().unwrap_or_else(|| self.classify_outer(name));
        }
        match self.oracle.classify(qualifiers, name) {
            vague if vague.is_vague() => self.scopes.qualified.get(name).copied().unwrap_or(vague),
            known => known,
        }
    }

    /// Classifies an unqualified name that the text does not declare.
    fn classify_outer(&self, name: &str) -> NameKind {
        let owner = &self.scopes.owner;
        let lengths = (1..=owner.len().min(MAX_CLASSIFIED_DEPTH)).rev();
        let mut in_owner = lengths.map(|length| self.oracle.classify(&owner[..length], name));
        in_owner.find(|kind| !kind.is_vague()).unwrap_or_else(|| self.oracle.classify(&[], name))
    }

    /// Looks past the name that starts `ahead`.
    pub(super) fn name_ahead(&self, mut ahead: usize) -> Option<NameAhead> {
        let mut qualifiers = Parts::new();
        if self.is_decltype(ahead) {
            qualifiers.push(self.nth_text(ahead));
            ahead = self.past_brackets(ahead + 1).filter(|&end| self.nth(end) == ColonColon)? + 1;
        } else if self.nth(ahead) == ColonColon {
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
                    _ if kind.rules_out_args() && !self.is_type_ahead(ahead + 1) => ahead,
                    _ if kind.is_vague() && self.is_type_ahead(ahead + 1) => self.past_angles(ahead).unwrap_or(ahead),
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
            && matches!(self.nth(ahead + 1), Comma | Gt | Shr)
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

    /// Whether the token `ahead` ends template arguments, given how many lists of them are `open`.
    pub(super) fn closes_angles(&self, ahead: usize, open: usize) -> bool {
        match self.nth(ahead) {
            // As in `Log2<N >> 1>`.
            Shr => open > 1 && self.nth(ahead + 1) != Number,
            kind => kind == Gt,
        }
    }

    /// Looks past the `>` that matches the `<` that is `ahead`. If that is the first half of a `>>`, stops at it.
    pub(super) fn past_angles(&self, ahead: usize) -> Option<usize> {
        // The name that ends at the last token, and those whose arguments are open.
        let (mut name, mut open) = (Parts::new(), SmallVec::<Parts<'a>, 4>::new());
        let mut brackets = 0;
        for index in ahead + 1..ahead + MAX_LOOKAHEAD {
            let before = self.nth(index - 1);
            match self.nth(index) {
                Semicolon | LBrace | RBrace | CutBody | Eof => return None,
                LParen | LBracket => brackets += 1,
                RParen | RBracket if brackets == 0 => return None,
                RParen | RBracket => brackets -= 1,
                _ if brackets > 0 => {}
                Ident if matches!(before, ColonColon | TemplateKw) => name.push(self.nth_text(index)),
                Ident => name = SmallVec::from([self.nth_text(index)]),
                ColonColon if !matches!(before, Ident | Gt | Shr) => name = SmallVec::from([""]),
                Lt if before == Ident && self.may_take_args(&name, index, open.len()) => {
                    open.push(std::mem::take(&mut name));
                }
                kind if self.closes_angles(index, self.open_angles + open.len() + 1) => {
                    for halves_left in (0..=usize::from(kind == Shr)).rev() {
                        let Some(outer) = open.pop() else { return Some(index + 1 - halves_left) };
                        name = outer;
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// Whether the `<` that is `ahead`, after `name` and inside `depth` other lists, may open template arguments.
    fn may_take_args(&self, name: &[&str], ahead: usize, depth: usize) -> bool {
        depth >= MAX_CLASSIFIED_DEPTH
            || matches!(self.nth(ahead - 2), Dot | TemplateKw)
            || name.split_last().is_some_and(|(last, qualifiers)| !self.classify(qualifiers, last).rules_out_args())
            || self.is_type_ahead(ahead + 1)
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

    /// Looks past any number of `[...]`.
    pub(super) fn past_square_brackets(&self, mut ahead: usize) -> usize {
        while let Some(end) = (self.nth(ahead) == LBracket).then(|| self.past_brackets(ahead)).flatten() {
            ahead = end;
        }
        ahead
    }

    /// Looks past `(a)`, `((a))` or `(a[2])`.
    pub(super) fn past_parenthesized_name(&self, ahead: usize) -> Option<usize> {
        let count = (ahead..ahead + MAX_LOOKAHEAD).take_while(|&index| self.nth(index) == LParen).count();
        let name = (count > 0 && self.nth(ahead + count) == Ident).then_some(ahead + count)?;
        (0..count).try_fold(name + 1, |end, _| {
            let closer = self.past_square_brackets(end);
            (self.nth(closer) == RParen).then_some(closer + 1)
        })
    }

    /// Takes a name as one token of kind `simple` or a node of kind `compound`. A `<` starts template arguments if it
    /// is less than `length` tokens ahead.
    pub(super) fn path(&mut self, simple: SyntaxKind, compound: SyntaxKind, length: usize) {
        if self.at(Ident) && self.nth(1) != ColonColon && (self.nth(1) != Lt || length == 1) && !self.is_decltype(0) {
            return self.bump_as(simple);
        }
        let end = self.progress().saturating_add(length);
        self.node(compound, |parser| {
            if parser.is_decltype(0) {
                parser.nested(Self::decltype);
            }
            parser.eat(ColonColon);
            loop {
                parser.eat(TemplateKw);
                if parser.at(OperatorKw) {
                    parser.operator_name(Ident);
                } else {
                    parser.expect(Ident);
                }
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
    pub(super) fn qualifier(&mut self, kind: SyntaxKind) -> Parts<'a> {
        let at_part = |parser: &Self| match (parser.kind(), parser.nth(1)) {
            (Ident, Lt) => parser.past_angles(1).is_some_and(|end| parser.nth(end) == ColonColon),
            (first, second) => (first, second) == (Ident, ColonColon),
        };
        let mut parts = Parts::new();
        if at_part(self) || self.at(ColonColon) {
            self.node(kind, |parser| {
                parts.extend(parser.eat(ColonColon).then_some(""));
                while at_part(parser) {
                    parts.push(parser.nth_text(0));
                    parser.bump();
                    if parser.at(Lt) {
                        parser.template_args();
                    }
                    parser.expect(ColonColon);
                }
            });
        }
        parts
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
