//! Declarations.

use super::{NameKind, Parser, builder::Mark};
use crate::{
    SyntaxKind::{self, *},
    unit::is_effect_block,
};

/// Whether a declaration follows `template <...>`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Templated {
    No,
    Yes,
}

impl Templated {
    fn type_kind(self) -> NameKind {
        if self == Self::Yes { NameKind::TypeTemplate } else { NameKind::Type }
    }

    fn value_kind(self) -> NameKind {
        if self == Self::Yes { NameKind::FunctionTemplate } else { NameKind::Value }
    }
}

impl Parser<'_> {
    pub(super) fn file(&mut self) {
        loop {
            self.sequence(Self::declaration);
            if self.at(Eof) {
                break;
            }
            self.error("'}' closes nothing");
            self.node(Error, Self::bump);
        }
    }

    pub(super) fn declaration(&mut self) {
        if self.eat(Semicolon) {
            return;
        }
        let mark = self.start();
        self.nested(|parser| parser.declaration_from(mark, Templated::No));
    }

    /// Takes a declaration whose attributes, if any, may have been taken since `mark`.
    pub(super) fn declaration_from(&mut self, mark: Mark, templated: Templated) {
        self.modifiers();
        let kind = match self.kind() {
            TemplateKw => self.template(),
            NamespaceKw => self.namespace(),
            UsingKw => self.using(templated),
            CbufferKw | TbufferKw => self.cbuffer(),
            TypedefKw => self.typedef(),
            OperatorKw => self.conversion_operator(),
            Ident if self.at_static_assert() => {
                self.bump();
                self.arguments();
                self.semicolon();
                StaticAssert
            }
            Ident
                if matches!((self.nth(1), self.nth(2)), (LBrace, _) | (Ident, LBrace | Lt | Colon))
                    && is_effect_block(self.nth_text(0)) =>
            {
                self.effect_block();
                Ignored
            }
            Ident | ColonColon | StructKw | ClassKw | EnumKw | TypenameKw => self.variables_or_function(templated),
            _ => {
                self.error("expected a declaration");
                self.skip_until(|kind| matches!(kind, Semicolon | RBrace));
                self.eat(Semicolon);
                Error
            }
        };
        self.finish(mark, kind);
    }

    pub(super) fn at_static_assert(&self) -> bool {
        self.at_word("_Static_assert", LParen)
    }

    fn template(&mut self) -> SyntaxKind {
        self.bump();
        // An explicit instantiation adds nothing: instances are made where they are used.
        if !self.at(Lt) {
            self.scoped(Self::declaration);
            return Ignored;
        }
        let mut declared = None;
        self.scoped(|parser| {
            parser.angle_list(Self::template_parameter);
            let (mark, before) = (parser.start(), parser.scopes.count());
            parser.nested(|parser| parser.declaration_from(mark, Templated::Yes));
            declared = parser.scopes.declared_at(before);
        });
        // The template outlives the scope of its parameters.
        if let Some((name, kind)) = declared {
            self.scopes.declare(name, kind);
        }
        Template
    }

    fn template_parameter(&mut self) {
        let is_type = matches!(self.kind(), TypenameKw | ClassKw)
            && !matches!((self.nth(1), self.nth(2)), (ColonColon, _) | (Ident, ColonColon | Lt));
        if !is_type && !self.at(TemplateKw) {
            return self.parameter();
        }
        self.node(TypeParam, |parser| {
            let is_template = parser.eat(TemplateKw);
            if is_template {
                parser.node(Ignored, |parser| parser.scoped(|parser| parser.angle_list(Self::template_parameter)));
            }
            _ = parser.eat(ClassKw) || parser.expect(TypenameKw);
            if parser.at(Ellipsis) {
                parser.error("variadic templates are not supported in HLSL");
                parser.bump();
            }
            if parser.at(Ident) {
                parser.declared_name(if is_template { NameKind::TypeTemplate } else { NameKind::Type });
            }
            if parser.eat(Eq) {
                parser.type_id();
            }
        });
    }

    fn namespace(&mut self) -> SyntaxKind {
        self.bump();
        self.qualifier(Qualifier);
        if !self.at(LBrace) {
            self.declared_name(NameKind::Value);
        }
        if self.at(Eq) {
            self.error("namespace aliases are not supported in HLSL");
            self.semicolon();
            return Error;
        }
        self.scoped(|parser| parser.braced(Self::declaration));
        Namespace
    }

    fn using(&mut self, templated: Templated) -> SyntaxKind {
        self.bump();
        let is_alias = matches!(self.nth(1), Eq | LBracket);
        if is_alias {
            self.declared_name(templated.type_kind());
            self.attributes();
            self.expect(Eq);
            self.type_id();
        } else {
            _ = self.eat(NamespaceKw) || self.eat(TypenameKw);
            if let Some(name) = self.name_ahead(0).filter(|name| !name.kind.is_vague()) {
                self.scopes.declare(self.nth_text(name.end - 1), name.kind);
            }
            self.path(NameRef, Path, usize::MAX);
        }
        self.semicolon();
        if is_alias { Alias } else { Using }
    }

    fn cbuffer(&mut self) -> SyntaxKind {
        self.bump();
        if self.at(Ident) {
            self.bump_as(Name);
        }
        self.suffixes();
        self.braced(Self::declaration);
        Cbuffer
    }

    fn typedef(&mut self) -> SyntaxKind {
        self.bump();
        self.modifiers();
        self.type_specifier(NameKind::Type);
        self.typedef_names()
    }

    fn typedef_names(&mut self) -> SyntaxKind {
        let mark = self.start();
        self.declarators(mark, NameKind::Type);
        self.semicolon();
        Typedef
    }

    fn conversion_operator(&mut self) -> SyntaxKind {
        self.bump_as(Name);
        self.modifiers();
        self.type_specifier(NameKind::Type);
        self.parameters_and_body()
    }

    fn variables_or_function(&mut self, templated: Templated) -> SyntaxKind {
        let defines_type = matches!(self.kind(), StructKw | ClassKw | EnumKw) || self.at_word("interface", Ident);
        self.type_specifier(templated.type_kind());
        if defines_type && self.eat(Semicolon) {
            return VarDecl;
        }
        // As in C, `typedef` may follow the type. After a struct's braces it may also start the next declaration.
        if self.at(TypedefKw) && !(defines_type && self.nth(2).is_word()) {
            self.bump();
            return self.typedef_names();
        }
        let parenthesized = self.past_parenthesized_name(0);
        // What follows `struct S {}` and looks like a declaration of its own is one.
        if defines_type && (!self.at(Ident) || self.nth(1) == Ident) && !self.at(OperatorKw) && parenthesized.is_none()
        {
            self.expect(Semicolon);
            return VarDecl;
        }
        if self.at(LParen) && parenthesized.is_none() {
            self.error("expected a name; functions need a result type, and HLSL has no constructors");
            self.parameters_and_body();
            return Error;
        }
        self.reject_pointer();
        let mark = self.start();
        self.qualifier(Qualifier);
        let is_function = match (self.kind(), self.nth(1)) {
            (OperatorKw, _) => true,
            (Ident, LParen) => !self.starts_value(2),
            (Ident, Lt) => self.past_angles(1).is_some_and(|end| self.nth(end) == LParen),
            _ => parenthesized.is_some_and(|end| self.nth(end) == LParen),
        };
        if is_function {
            return self.function(templated);
        }
        self.declarators(mark, templated.value_kind());
        self.semicolon();
        VarDecl
    }

    /// Whether what is `ahead`, after `T name(`, is surely an initial value and no parameter.
    fn starts_value(&self, ahead: usize) -> bool {
        match (self.nth(ahead), self.nth(ahead + 1)) {
            (Ident, next) if matches!(next, RParen | Dot | LParen) || (Plus..=Shl).contains(&next) => {
                self.classify(&[], self.nth_text(ahead)) == NameKind::Value
            }
            (kind, _) => matches!(kind, Number | Minus | Tilde | Bang | LParen | TrueKw | FalseKw | SizeofKw),
        }
    }

    /// Takes a declared name through `name`, and the parentheses that may stand around it.
    fn in_any_parentheses(&mut self, name: impl FnOnce(&mut Self)) {
        let mut count = 0;
        if self.past_parenthesized_name(0).is_some() {
            while self.eat(LParen) {
                count += 1;
            }
        }
        name(self);
        for _ in 0..count {
            self.dimensions();
            self.expect(RParen);
        }
    }

    fn reject_pointer(&mut self) {
        if matches!(self.kind(), Star | Amp | AmpAmp) {
            self.error("pointers and references are not supported in HLSL");
            self.node(Error, Self::bump);
        }
    }

    /// Takes `a[2] = e, b`. The first declarator starts at `mark`.
    pub(super) fn declarators(&mut self, mut mark: Mark, declares: NameKind) {
        loop {
            // A bit-field that is only padding has no name.
            if (self.kind(), self.nth(1)) != (Colon, Number) {
                self.in_any_parentheses(|parser| parser.declared_name(declares));
            }
            if declares == NameKind::FunctionTemplate && self.at(Lt) {
                self.template_args();
            }
            if declares == NameKind::Type && self.at(LParen) {
                self.node(Parameters, |parser| parser.scoped(|parser| parser.nested(Self::parameters)));
            }
            self.suffixes();
            if declares != NameKind::Type && self.eat(LParen) {
                self.assignment();
                self.close(RParen);
            } else if !self.effect_initializer() && (self.at(LBrace) || self.eat(Eq)) {
                self.initializer();
            }
            self.finish(mark, Declarator);
            if !self.eat(Comma) {
                break;
            }
            mark = self.start();
        }
    }

    fn function(&mut self, templated: Templated) -> SyntaxKind {
        self.in_any_parentheses(|parser| {
            if parser.at(OperatorKw) {
                parser.operator_name(Name);
            } else if templated == Templated::Yes {
                parser.declared_name(NameKind::FunctionTemplate);
            } else {
                // Not declared, because it may overload a template.
                parser.bump_as(Name);
            }
        });
        if self.at(Lt) {
            self.template_args();
        }
        self.parameters_and_body()
    }

    fn parameters_and_body(&mut self) -> SyntaxKind {
        self.scoped(|parser| {
            parser.parameters();
            if parser.nth_text(0) == "const" {
                parser.bump_as(Ident);
            }
            parser.suffixes();
            match parser.kind() {
                CutBody => parser.bump(),
                LBrace => parser.block(),
                _ => parser.semicolon(),
            }
        });
        Function
    }

    fn parameters(&mut self) {
        if self.at(LParen) && self.nth_text(1) == "void" && self.nth(2) == RParen {
            (0..3).for_each(|_| self.bump());
        } else {
            self.list(LParen, RParen, Self::parameter);
        }
    }

    fn parameter(&mut self) {
        self.node(Param, |parser| {
            parser.modifiers();
            parser.type_specifier(NameKind::Type);
            parser.reject_pointer();
            if parser.kind().is_word() || parser.past_parenthesized_name(0).is_some() {
                parser.in_any_parentheses(|parser| parser.declared_name(NameKind::Value));
            }
            parser.suffixes();
            if parser.eat(Eq) {
                parser.initializer();
                // glslang takes the semantic after the default value.
                parser.suffixes();
            }
        });
    }
}
