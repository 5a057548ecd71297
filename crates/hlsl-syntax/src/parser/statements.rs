//! Statements.

use super::{NameKind, Parser, declarations::Templated};
use crate::SyntaxKind::{self, *};

impl Parser<'_> {
    pub(super) fn block(&mut self) {
        self.node(Block, Self::block_contents);
    }

    fn block_contents(&mut self) {
        self.scoped(|parser| parser.braced(Self::statement));
    }

    fn statement(&mut self) {
        self.nested(|parser| {
            let mark = parser.start();
            parser.attributes();
            if parser.at_declaration() || parser.at_parenthesized_variable() {
                parser.declaration_from(mark, Templated::No);
            } else {
                let kind = parser.statement_contents();
                parser.finish(mark, kind);
            }
        });
    }

    fn statement_contents(&mut self) -> SyntaxKind {
        let (kind, rule): (_, fn(&mut Self)) = match self.kind() {
            LBrace => (Block, Self::block_contents),
            Semicolon => (EmptyStmt, Self::bump),
            IfKw => (If, |parser| parser.scoped(Self::if_contents)),
            ForKw => (For, |parser| parser.scoped(Self::for_contents)),
            WhileKw => (While, |parser| parser.scoped(Self::condition_and_body)),
            SwitchKw => (Switch, |parser| parser.scoped(Self::condition_and_body)),
            DoKw => (DoWhile, Self::do_contents),
            CaseKw | DefaultKw => (Case, Self::case_contents),
            BreakKw | ContinueKw | DiscardKw => (Jump, |parser| {
                parser.bump();
                parser.semicolon();
            }),
            ReturnKw => (Return, Self::return_contents),
            ElseKw => (Error, |parser| {
                parser.error("'else' without 'if'");
                parser.bump();
            }),
            _ => (ExprStmt, |parser| {
                parser.expression();
                parser.semicolon();
            }),
        };
        rule(self);
        kind
    }

    /// Whether a declaration starts here, where an expression could too.
    fn at_declaration(&self) -> bool {
        match (self.kind(), self.nth(1)) {
            (Ident, Ident | Modifier) => true,
            (Ident, Lt | ColonColon) | (ColonColon, _) => self.at_compound_type(),
            (Ident, LParen) if self.is_decltype(0) => self.is_type_id(0) || self.at_compound_type(),
            (Ident, LParen) => self.at_static_assert() || self.at_layout(),
            (TypenameKw, _) => self.is_type_id(0),
            (Ident, next) if next.is_keyword() || next == Semicolon => self.is_type_id(0),
            (kind, _) => {
                matches!(kind, Modifier | StructKw | ClassKw | EnumKw | TypedefKw | UsingKw | TemplateKw)
                    || matches!(kind, CbufferKw | TbufferKw | NamespaceKw)
            }
        }
    }

    /// Whether the name that comes next, with its qualifiers and arguments, is the type of a declaration.
    fn at_compound_type(&self) -> bool {
        self.name_ahead(0).is_some_and(|name| {
            let next = self.nth(name.end);
            matches!(next, Ident | Modifier) || (name.kind.is_type() && next != LParen)
        })
    }

    /// Whether `T (a)` comes next as a declaration, which it is in C++ wherever it can be.
    fn at_parenthesized_variable(&self) -> bool {
        let declares_at = |ahead| {
            self.past_parenthesized_name(ahead)
                .is_some_and(|end| matches!(self.nth(self.past_square_brackets(end)), Eq | Semicolon | Comma))
        };
        match self.nth(1) {
            LParen if !declares_at(1) => false,
            LParen | Lt | ColonColon => {
                self.name_ahead(0).is_some_and(|name| name.kind.is_type() && declares_at(name.end))
            }
            _ => false,
        }
    }

    /// Takes an expression, or a variable with its initialiser.
    fn condition(&mut self) {
        if !self.at_declaration() {
            return self.expression();
        }
        self.node(VarDecl, |parser| {
            parser.modifiers();
            parser.type_specifier(NameKind::Type);
            let mark = parser.start();
            parser.declarators(mark, NameKind::Value);
        });
    }

    fn condition_and_body(&mut self) {
        self.bump();
        self.expect(LParen);
        self.condition();
        self.close(RParen);
        self.body();
    }

    /// Takes the statement that another one controls. A label and what it labels get a block to share.
    fn body(&mut self) {
        if !matches!(self.kind(), CaseKw | DefaultKw) {
            return self.scoped(Self::statement);
        }
        self.node(Block, |parser| {
            while matches!(parser.kind(), CaseKw | DefaultKw) {
                parser.statement();
            }
            parser.scoped(Self::statement);
        });
    }

    fn if_contents(&mut self) {
        self.condition_and_body();
        while self.eat(ElseKw) {
            if !self.at_if() {
                return self.body();
            }
            self.node(ElseIf, |parser| {
                parser.attributes();
                parser.condition_and_body();
            });
        }
    }

    /// Whether `if` comes next, perhaps after attributes.
    fn at_if(&self) -> bool {
        self.nth(self.past_square_brackets(0)) == IfKw
    }

    fn for_contents(&mut self) {
        self.bump();
        self.expect(LParen);
        if self.kind().is_keyword() && self.kind() != ThisKw && !self.at_declaration() || self.at(LBrace) {
            self.error("expected a declaration or an expression");
        }
        self.statement();
        if !self.at(Semicolon) {
            self.node(ForCondition, Self::condition);
        }
        self.expect(Semicolon);
        if !self.at(RParen) {
            self.node(ForStep, Self::expression);
        }
        self.close(RParen);
        self.body();
    }

    fn do_contents(&mut self) {
        self.bump();
        self.body();
        if self.expect(WhileKw) {
            self.parenthesized_expression();
        }
        self.semicolon();
    }

    fn case_contents(&mut self) {
        if !self.eat(DefaultKw) {
            self.bump();
            self.conditional();
        }
        self.expect(Colon);
    }

    fn return_contents(&mut self) {
        self.bump();
        match self.kind() {
            Semicolon => {}
            LBrace => self.initializer(),
            _ => self.expression(),
        }
        self.semicolon();
    }
}
