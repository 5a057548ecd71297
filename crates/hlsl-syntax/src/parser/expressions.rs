//! Expressions, by precedence climbing.

use super::{NameKind, Parser, builder::Mark};
use crate::{
    SyntaxKind::{self, *},
    ast::Infix,
};

impl Parser<'_> {
    pub(super) fn expression(&mut self) {
        let mark = self.start();
        self.assignment();
        while self.eat(Comma) {
            self.assignment();
            self.finish(mark, Binary);
        }
    }

    pub(super) fn parenthesized_expression(&mut self) {
        self.expect(LParen);
        self.outside_angles(Self::expression);
        self.close(RParen);
    }

    /// Takes an expression without commas, or a list in braces.
    pub(super) fn initializer(&mut self) {
        if self.at(LBrace) {
            self.nested(|parser| parser.node(InitList, |parser| parser.list(LBrace, RBrace, Self::initializer)));
        } else {
            self.assignment();
        }
    }

    pub(super) fn arguments(&mut self) {
        self.list(LParen, RParen, Self::initializer);
    }

    pub(super) fn assignment(&mut self) {
        let mark = self.start();
        self.conditional();
        if (Eq..=ShrEq).contains(&self.kind()) {
            self.bump();
            self.nested(Self::initializer);
            self.finish(mark, Binary);
        }
    }

    pub(super) fn conditional(&mut self) {
        let mark = self.start();
        self.binary(0);
        if self.eat(Question) {
            self.nested(|parser| {
                parser.expression();
                parser.expect(Colon);
                parser.assignment();
            });
            self.finish(mark, Conditional);
        }
    }

    /// Takes operands joined by operators whose precedence is above `floor`.
    fn binary(&mut self, floor: u8) {
        let mark = self.start();
        self.nested(Self::unary);
        while let Some(Infix::Op(op)) = Infix::from_kind(self.kind())
            && op.precedence() > floor
            && !(self.open_angles > 0 && self.closes_angles(0, self.open_angles))
        {
            self.bump();
            self.binary(op.precedence());
            self.finish(mark, Binary);
        }
    }

    fn unary(&mut self) {
        let mark = self.start();
        let kind = match self.kind() {
            Plus | Minus | Bang | Tilde | PlusPlus | MinusMinus => {
                self.bump();
                Prefix
            }
            LParen if self.at_cast() => {
                self.parenthesized_type();
                Cast
            }
            SizeofKw => {
                self.bump();
                if self.at(LParen) && self.is_type_id(1) {
                    self.parenthesized_type();
                    return self.finish(mark, Sizeof);
                }
                Sizeof
            }
            _ => {
                self.primary();
                return self.postfix(mark);
            }
        };
        self.nested(if kind == Cast && self.at(LBrace) { Self::initializer } else { Self::unary });
        self.finish(mark, kind);
    }

    fn parenthesized_type(&mut self) {
        self.bump();
        self.outside_angles(Self::type_id);
        self.close(RParen);
    }

    fn at_cast(&self) -> bool {
        if self.is_type_keyword(1) {
            return self.is_type_id(1);
        }
        if !matches!(
            (self.nth(1), self.nth(2)),
            (Ident, RParen | LBracket | Lt | ColonColon | Modifier) | (ColonColon, _)
        ) {
            return false;
        }
        self.name_ahead(1).is_some_and(|name| match (name.kind, self.nth(name.end)) {
            // No operator is missing between the two only if this is a cast.
            (kind, RParen) if kind.is_vague() => {
                matches!(self.nth(name.end + 1), Ident | Number | LParen | Bang | Tilde | ThisKw | TrueKw | FalseKw)
            }
            (kind, next) => kind.is_type() && next != LParen,
        })
    }

    fn primary(&mut self) {
        match (self.kind(), self.nth(1)) {
            (Ident, LParen | Lt | ColonColon) | (ColonColon, _) => self.name_or_construction(),
            (Ident, Ident) if self.is_modifier(0) => self.construction(),
            (Ident, _) => self.bump_as(NameRef),
            (TypenameKw, _) => self.construction(),
            (String, String) => self.node(StringList, |parser| while parser.eat(String) {}),
            (Number | String | Char | TrueKw | FalseKw | ThisKw, _) => self.bump(),
            (LParen, _) => self.node(Paren, Self::parenthesized_expression),
            (OperatorKw, _) => self.operator_name(NameRef),
            _ => self.missing(MissingExpr, "expected an expression"),
        }
    }

    fn name_or_construction(&mut self) {
        if self.is_lone_decltype(0) {
            return self.construction();
        }
        match self.name_ahead(0) {
            Some(name) if name.kind.is_type() => self.construction(),
            name => self.path(NameRef, Path, name.map_or(usize::MAX, |name| name.end)),
        }
    }

    fn construction(&mut self) {
        self.node(Construct, |parser| {
            parser.modifiers();
            parser.type_specifier(NameKind::Type);
            if parser.at(LParen) {
                parser.arguments();
            } else {
                parser.error("expected '(' after a type in an expression");
            }
        });
    }

    #[inline]
    fn postfix(&mut self, mark: Mark) {
        while let Some(kind) = self.postfix_operator() {
            self.finish(mark, kind);
        }
    }

    #[inline]
    fn postfix_operator(&mut self) -> Option<SyntaxKind> {
        Some(match self.kind() {
            LParen => {
                self.arguments();
                Call
            }
            LBracket => {
                self.bump();
                self.outside_angles(Self::expression);
                self.close(RBracket);
                Index
            }
            Dot | Arrow => {
                self.member();
                Member
            }
            PlusPlus | MinusMinus => {
                self.bump();
                Postfix
            }
            _ => return None,
        })
    }

    fn member(&mut self) {
        if self.at(Arrow) {
            self.error("operator '->' is not supported in HLSL");
        }
        self.bump();
        self.qualifier(TypePath);
        let is_marked = self.eat(TemplateKw);
        let name = self.nth_text(0);
        if self.at(OperatorKw) {
            self.operator_name(Ident);
        } else if !self.eat(Ident) {
            return self.error("expected a member's name");
        }
        if self.at(Lt) && (is_marked || self.at_method_template_args(name)) {
            self.template_args();
        }
    }

    /// The type of `e` is not known, so `e.name<...>(` is a call if what is between reads as arguments.
    fn at_method_template_args(&self, name: &str) -> bool {
        let Some(end) = self.past_angles(0).filter(|&end| self.nth(end) == LParen) else { return false };
        if self.is_type_id(1) || self.nth(end + 1) == RParen {
            return true;
        }
        if self.oracle.is_member_template(name) {
            return !(1..end).any(|inside| matches!(self.nth(inside), AmpAmp | PipePipe));
        }
        // As in `f(a.count < b, c.count > (d))`.
        let suggests_comparisons = |inside: usize| match self.nth(inside) {
            Dot | Question | Amp | Pipe | Caret | AmpAmp | PipePipe | LtEq | GtEq | EqEq | BangEq => true,
            Ident => self.nth(inside - 1) == Comma && self.scopes.holds_value(self.nth_text(inside)),
            _ => false,
        };
        let is_swizzle = ["xyzw", "rgba"].iter().any(|letters| name.chars().all(|letter| letters.contains(letter)));
        let has_comma = (1..end).any(|inside| self.nth(inside) == Comma);
        !((is_swizzle && has_comma) || (1..end).any(suggests_comparisons))
    }
}
