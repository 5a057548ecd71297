//! What decorates a declaration: attributes, dimensions, semantics, registers and effect syntax.

use super::Parser;
use crate::SyntaxKind::*;

impl Parser<'_> {
    /// Takes any number of `[a(1), b]` and `[[ns::c]]`.
    #[inline]
    pub(super) fn attributes(&mut self) {
        while self.at(LBracket) {
            self.node(AttributeList, Self::attribute_list);
        }
    }

    fn attribute_list(&mut self) {
        let is_double = self.nth(1) == LBracket;
        if is_double {
            self.bump();
        }
        self.list(LBracket, RBracket, |parser| parser.node(Attribute, Self::attribute));
        if is_double {
            self.close(RBracket);
        }
    }

    fn attribute(&mut self) {
        self.word();
        if self.eat(ColonColon) {
            self.word();
        }
        if self.at(LParen) {
            self.arguments();
        }
    }

    /// Takes an identifier where keywords mean nothing.
    fn word(&mut self) {
        if self.kind().is_word() {
            self.bump_as(Ident);
        } else {
            self.expect(Ident);
        }
    }

    /// Whether glslang's `layout(...)` comes next, before a declaration.
    #[inline]
    pub(super) fn at_layout(&self) -> bool {
        self.at_word("layout", LParen) && self.past_brackets(1).is_some_and(|end| self.nth(end).is_word())
    }

    pub(super) fn layout(&mut self) {
        self.node(Layout, |parser| {
            parser.bump();
            parser.list(LParen, RParen, |parser| parser.node(LayoutItem, Self::layout_item));
        });
    }

    fn layout_item(&mut self) {
        self.word();
        if self.eat(Eq) {
            self.conditional();
        }
    }

    /// Takes any number of `[n]`, and attributes among them.
    #[inline]
    pub(super) fn dimensions(&mut self) {
        while self.at(LBracket) {
            if self.nth(1) == LBracket {
                self.node(AttributeList, Self::attribute_list);
                continue;
            }
            self.node(Dimension, |parser| {
                parser.bump();
                if !parser.at(RBracket) {
                    parser.outside_angles(Self::expression);
                }
                parser.close(RBracket);
            });
        }
    }

    /// Takes everything between a declared name and its initialiser or body.
    #[inline]
    pub(super) fn suffixes(&mut self) {
        self.dimensions();
        loop {
            match self.kind() {
                Colon => self.annotation(),
                Lt if self.open_angles == 0 => self.node(Ignored, Self::effect_annotations),
                _ => break,
            }
        }
    }

    fn annotation(&mut self) {
        let is_call = self.nth(2) == LParen;
        if is_call && self.nth_text(1) == "layout" {
            self.bump();
            return self.layout();
        }
        let (kind, rule): (_, fn(&mut Self)) = match self.nth_text(1) {
            "register" if is_call => (Register, Self::register),
            "packoffset" if is_call => (PackOffset, Self::pack_offset),
            // The stages that may touch a ray payload's field mean nothing in SPIR-V.
            "read" | "write" if is_call => (Ignored, |parser| {
                parser.bump();
                parser.list(LParen, RParen, Self::word);
            }),
            _ if self.nth(1) == Ident && !self.is_bit_width(1) => (Semantic, Self::bump),
            _ => (BitField, Self::conditional),
        };
        self.node(kind, |parser| {
            parser.bump();
            rule(parser);
        });
    }

    /// Whether the identifier `ahead` starts an expression. Alone it is a semantic, as in DXC.
    fn is_bit_width(&self, ahead: usize) -> bool {
        let next = self.nth(ahead + 1);
        matches!(next, ColonColon | LParen) || (Plus..=Shl).contains(&next)
    }

    fn register(&mut self) {
        self.bump();
        self.list(LParen, RParen, |parser| {
            parser.expect(Ident);
            if parser.eat(LBracket) {
                parser.expression();
                parser.close(RBracket);
            }
        });
    }

    fn pack_offset(&mut self) {
        self.bump();
        self.bump();
        self.expect(Ident);
        if self.eat(Dot) {
            self.expect(Ident);
        }
        self.close(RParen);
    }

    /// Takes `<string name = "x"; ...>`, which ends at a `>` that follows `<` or `;`.
    fn effect_annotations(&mut self) {
        let mut depth = 0;
        let mut may_close = false;
        while !matches!(self.kind(), Eof | RBrace) {
            let kind = self.kind();
            // Only a `<` before a declaration, or before `>`, opens a list; others open template arguments.
            let opens = kind == Lt && (depth == 0 || self.nth(1) == Gt || (self.nth(2) == Ident && self.nth(3) != Gt));
            depth += i32::from(opens) - i32::from(kind == Gt && may_close);
            if matches!(kind, GtEq | Shr) && may_close && depth == 1 {
                return self.expect_closing_angle();
            }
            may_close = opens || kind == Semicolon;
            self.bump_group();
            if depth == 0 {
                return;
            }
        }
        self.expect(Gt);
    }

    /// Takes a state block, `= sampler_state {...}`, `= asm {...}` or `= compile ps_2_0 f()`, if one is next.
    pub(super) fn effect_initializer(&mut self) -> bool {
        let is_effect = match (self.kind(), self.nth(1), self.nth(2)) {
            (LBrace, RBrace, _) => true,
            (LBrace, ..) => self.is_state_block(),
            (Eq, Ident, LBrace) => matches!(self.nth_text(1), "sampler_state" | "stateblock_state" | "asm"),
            (Eq, Ident, Ident) => matches!(self.nth_text(1), "compile" | "compile_fragment"),
            _ => false,
        };
        if is_effect {
            self.node(Ignored, |parser| {
                let mut depth = 0;
                while !(matches!(parser.kind(), Semicolon | RBrace | Eof) || (parser.at(Comma) && depth == 0)) {
                    depth += i32::from(parser.at(LParen)) - i32::from(parser.at(RParen));
                    parser.bump_group();
                }
            });
        }
        is_effect
    }

    /// Whether the braces ahead hold settings, as in `{ Filter = A; }`, and not the values of an initialiser.
    fn is_state_block(&self) -> bool {
        (1..).map(|ahead| self.nth(ahead)).find(|kind| matches!(kind, Eq | Semicolon | RBrace | Eof)) == Some(Eq)
    }

    /// Takes `technique T <...> {...}`.
    pub(super) fn effect_block(&mut self) {
        self.bump();
        self.eat(Ident);
        self.suffixes();
        if self.at(LBrace) {
            self.bump_group();
        } else {
            self.expect(LBrace);
        }
    }
}
