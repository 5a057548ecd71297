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
            || self.is_decltype(ahead)
    }

    fn is_decltype(&self, ahead: usize) -> bool {
        self.nth(ahead + 1) == LParen && self.nth_text(ahead) == "__decltype"
    }

    /// Whether a whole type starts `ahead`, where an expression could too.
    pub(super) fn is_type_id(&self, ahead: usize) -> bool {
        self.is_type_keyword(ahead)
            || self.name_ahead(ahead).is_some_and(|name| name.kind.is_type() && !matches!(self.nth(name.end), LParen))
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
            EnumKw => self.enum_def(),
            Ident if self.is_decltype(0) => self.node(Decltype, |parser| {
                parser.bump();
                parser.parenthesized_expression();
            }),
            Ident | ColonColon | TypenameKw => {
                self.eat(TypenameKw);
                self.path(TypeName, TypePath, usize::MAX);
            }
            _ => return self.missing(MissingType, "expected a type"),
        }
        while (self.at(Modifier) && !matches!(self.nth(1), Eq | Semicolon))
            || (self.at(Ident) && self.nth(1) == Ident && ast::Modifier::from_text(self.nth_text(0)).is_some())
        {
            self.bump_as(Modifier);
        }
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
            self.with_template_args(true, |parser| {
                parser.nested(item);
                while parser.eat(Comma) {
                    parser.nested(item);
                }
            });
        }
        self.expect_closing_angle();
    }

    fn struct_def(&mut self, declares: NameKind) {
        // `struct ns::S s;` only refers to a type.
        if self.nth(1) == ColonColon || self.nth(2) == ColonColon {
            self.bump();
            return self.path(TypeName, TypePath, usize::MAX);
        }
        self.node(StructDef, |parser| {
            parser.bump();
            parser.attributes();
            if parser.at(Ident) {
                parser.declared_name(if parser.nth(1) == Lt { NameKind::TypeTemplate } else { declares });
                if parser.at(Lt) {
                    parser.template_args();
                }
            } else if !matches!(parser.kind(), LBrace | Colon) {
                parser.error("expected a name or '{'");
            }
            if parser.at(Colon) {
                parser.node(BaseList, Self::bases);
            }
            if parser.at(LBrace) {
                parser.scoped(|parser| parser.braced(Self::declaration));
            }
        });
    }

    fn bases(&mut self) {
        loop {
            self.bump();

            self.path(TypeName, TypePath, usize::MAX);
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
