//! Modifiers, type specifiers and template arguments.

use super::{NameKind, Parser};
use crate::{SyntaxKind::*, ast};

impl Parser<'_> {
    /// Whether the token `ahead` is a modifier before a type. Words such as `sample` are, only if a type follows.
    #[inline]
    pub(super) fn is_modifier(&self, ahead: usize) -> bool {
        match (self.nth(ahead), self.nth(ahead + 1)) {
            (Modifier, _) => true,
            (Ident, next) if next.is_word() && ast::Modifier::from_text(self.nth_text(ahead)).is_some() => {
                let after = self.nth(ahead + 2);
                next != Ident
                    || after.is_word()
                    || matches!(after, Lt | ColonColon)
                    || self.classify(&[], self.nth_text(ahead + 1)).is_type()
            }
            (Ident, LBracket) => {
                self.nth(ahead + 2) == LBracket && ast::Modifier::from_text(self.nth_text(ahead)).is_some()
            }
            _ => false,
        }
    }

    /// Whether the token `ahead` starts a type and cannot start an expression.
    #[inline]
    pub(super) fn is_type_keyword(&self, ahead: usize) -> bool {
        matches!(self.nth(ahead), StructKw | ClassKw | EnumKw | TypenameKw)
            || self.is_modifier(ahead)
            || self.is_lone_decltype(ahead)
    }

    pub(super) fn is_decltype(&self, ahead: usize) -> bool {
        self.nth(ahead + 1) == LParen && self.nth_text(ahead) == "__decltype"
    }

    /// Whether the `__decltype(e)` that is `ahead` is a whole type, and not the start of a qualified name.
    pub(super) fn is_lone_decltype(&self, ahead: usize) -> bool {
        self.is_decltype(ahead) && self.past_brackets(ahead + 1).is_none_or(|end| self.nth(end) != ColonColon)
    }

    pub(super) fn decltype(&mut self) {
        self.node(Decltype, |parser| {
            parser.bump();
            parser.parenthesized_expression();
        });
    }

    /// Whether a whole type starts `ahead`, where an expression could too.
    pub(super) fn is_type_id(&self, ahead: usize) -> bool {
        let end = match self.nth(ahead) {
            TypenameKw => self.name_ahead(ahead + 1).map(|name| name.end),
            _ if self.is_lone_decltype(ahead) => self.past_brackets(ahead + 1),
            _ if self.is_type_keyword(ahead) => None,
            _ => return self.name_ahead(ahead).is_some_and(|name| name.kind.is_type() && self.nth(name.end) != LParen),
        };
        // Arguments would make it a constructor.
        end.is_none_or(|end| self.nth(end) != LParen)
    }

    /// Takes the attributes, modifiers and layout qualifiers before a type.
    pub(super) fn modifiers(&mut self) {
        loop {
            if self.is_modifier(0) {
                self.bump_as(Modifier);
            } else if self.at(LBracket) {
                self.attributes();
            } else if self.at_layout() {
                self.layout();
            } else {
                break;
            }
        }
    }

    /// Takes a type specifier and the modifiers after it. A struct that it declares is of kind `declares`.
    pub(super) fn type_specifier(&mut self, declares: NameKind) {
        match self.kind() {
            StructKw | ClassKw => self.struct_def(declares),
            Ident if self.at_word("interface", Ident) && matches!(self.nth(2), LBrace | Colon) => {
                self.struct_def(declares)
            }
            // `enum ns::E e;` only refers to a type.
            EnumKw if self.nth(1) == ColonColon || self.nth(2) == ColonColon => {
                self.bump();
                self.path(TypeName, TypePath, usize::MAX);
            }
            EnumKw => self.enum_def(),
            Ident if self.is_lone_decltype(0) => self.decltype(),
            Ident | ColonColon | TypenameKw => {
                self.eat(TypenameKw);
                self.path(TypeName, TypePath, usize::MAX);
            }
            _ => return self.missing(MissingType, "expected a type"),
        }
        while (self.at(Modifier) && (!matches!(self.nth(1), Eq | Semicolon) || self.at_last_qualifier()))
            || (self.at(Ident) && self.nth(1) == Ident && ast::Modifier::from_text(self.nth_text(0)).is_some())
        {
            self.bump_as(Modifier);
        }
    }

    /// As in `using A = T const;`.
    fn at_last_qualifier(&self) -> bool {
        self.nth(1) == Semicolon && matches!(self.nth_text(0), "const" | "volatile")
    }

    pub(super) fn type_id(&mut self) {
        self.node(TypeId, |parser| {
            parser.nested(|parser| {
                parser.modifiers();
                parser.type_specifier(NameKind::Type);
                parser.dimensions();
            });
        });
    }

    pub(super) fn template_args(&mut self) {
        self.node(TemplateArgs, |parser| {
            parser.angle_list(|parser| if parser.is_type_id(0) { parser.type_id() } else { parser.conditional() });
        });
    }

    /// Takes `<`, items separated by commas, and `>`.
    pub(super) fn angle_list(&mut self, item: fn(&mut Self)) {
        if !self.expect(Lt) {
            return;
        }
        if !matches!(self.kind(), Gt | Shr) {
            self.open_angles += 1;
            self.nested(item);
            while self.eat(Comma) {
                self.nested(item);
            }
            self.open_angles -= 1;
        }
        self.expect_closing_angle();
    }

    fn struct_def(&mut self, declares: NameKind) {
        self.node(StructDef, |parser| {
            parser.bump();
            parser.attributes();
            let owner = parser.qualifier(Qualifier);
            if parser.at(Ident) {
                if owner.is_empty() {
                    parser.declared_name(if parser.nth(1) == Lt { NameKind::TypeTemplate } else { declares });
                } else {
                    parser.bump_as(Name);
                }
                if parser.at(Lt) {
                    parser.template_args();
                }
                if parser.at_word("final", LBrace) || parser.at_word("final", Colon) {
                    parser.bump();
                }
            } else if !matches!(parser.kind(), LBrace | Colon) || !owner.is_empty() {
                parser.error("expected a name or '{'");
            }
            parser.owned_by(owner, |parser| {
                if parser.at(Colon) {
                    parser.node(BaseList, Self::bases);
                }
                if parser.at(LBrace) {
                    parser.scoped(|parser| parser.braced(Self::declaration));
                }
            });
        });
    }

    fn bases(&mut self) {
        loop {
            self.bump();
            if self.is_lone_decltype(0) {
                self.decltype();
            } else {
                self.path(TypeName, TypePath, usize::MAX);
            }
            if !self.at(Comma) {
                break;
            }
        }
    }

    fn enum_def(&mut self) {
        self.node(EnumDef, |parser| {
            parser.bump();
            let is_scoped = parser.eat(ClassKw) || parser.eat(StructKw);
            if is_scoped || !matches!(parser.kind(), LBrace | Colon) {
                parser.declared_name(NameKind::Type);
            }
            if parser.eat(Colon) {
                parser.type_id();
            }
            let enumerators = |parser: &mut Self| parser.list(LBrace, RBrace, Self::enumerator);
            match (parser.at(LBrace), is_scoped) {
                (true, true) => parser.scoped(enumerators),
                (true, false) => enumerators(parser),
                _ => {}
            }
        });
    }

    fn enumerator(&mut self) {
        self.node(Enumerator, |parser| {
            parser.declared_name(NameKind::Value);
            if parser.eat(Eq) {
                parser.conditional();
            }
        });
    }
}
