//! The arithmetic of `#if`.

use super::Token;
use crate::{
    SyntaxKind,
    ast::{BinaryOp, Infix},
    limits::MAX_NESTING,
    literal::{self, LiteralValue},
    source::Origin,
};

type Outcome<T> = Result<T, (Origin, &'static str)>;

/// Evaluates the expanded operand of the directive at `origin`.
pub(super) fn evaluate(tokens: &[Token<'_>], origin: Origin) -> Outcome<bool> {
    let mut evaluator = Evaluator { rest: tokens, origin, depth: 0 };
    let value = evaluator.conditional(true)?;
    match evaluator.rest.first() {
        Some(extra) => Err((extra.origin, "expected an operator in the preprocessor expression")),
        None => Ok(value.bits != 0),
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self { bits: value.into(), unsigned: false }
    }
}

/// Each method takes `live`, which is false in an operand that short-circuiting discards.
struct Evaluator<'t, 'a> {
    rest: &'t [Token<'a>],
    /// The last token that was read.
    origin: Origin,
    depth: usize,
}

impl<'a> Evaluator<'_, 'a> {
    fn next(&mut self) -> Option<Token<'a>> {
        self.rest.split_off_first().copied().inspect(|token| self.origin = token.origin)
    }

    fn eat(&mut self, kind: SyntaxKind) -> bool {
        self.rest.first().is_some_and(|next| next.kind == kind) && self.next().is_some()
    }

    fn expect(&mut self, kind: SyntaxKind, message: &'static str) -> Outcome<()> {
        if self.eat(kind) { Ok(()) } else { Err((self.origin, message)) }
    }

    fn nested(&mut self, live: bool, rule: fn(&mut Self, bool) -> Outcome<Value>) -> Outcome<Value> {
        if self.depth == MAX_NESTING {
            return Err((self.origin, "the preprocessor expression nests deeper than 256 levels"));
        }
        self.depth += 1;
        let value = rule(self, live);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self, live: bool) -> Outcome<Value> {
        let condition = self.binary(0, live)?;
        if !self.eat(SyntaxKind::Question) {
            return Ok(condition);
        }
        let holds = condition.bits != 0;
        let first = self.nested(live && holds, Self::conditional)?;
        self.expect(SyntaxKind::Colon, "expected ':' in the preprocessor expression")?;
        let second = self.nested(live && !holds, Self::conditional)?;
        Ok(Value { bits: if holds { first.bits } else { second.bits }, unsigned: first.unsigned || second.unsigned })
    }

    fn binary(&mut self, above: u8, live: bool) -> Outcome<Value> {
        let mut left = self.unary(live)?;
        while let Some(Infix::Op(op)) = self.rest.first().and_then(|next| Infix::from_kind(next.kind))
            && op.precedence() > above
        {
            self.next();
            let origin = self.origin;
            let is_decided = (op == BinaryOp::And && left.bits == 0) || (op == BinaryOp::Or && left.bits != 0);
            let right = self.binary(op.precedence(), live && !is_decided)?;
            left = match apply(op, left, right) {
                Some(value) => value,
                None if live => return Err((origin, "division by zero in the preprocessor expression")),
                None => left,
            };
        }
        Ok(left)
    }

    fn unary(&mut self, live: bool) -> Outcome<Value> {
        let token = self.next().ok_or((self.origin, "expected a value in the preprocessor expression"))?;
        let integer = |literal| match literal {
            Ok(LiteralValue::Int { value, unsigned, .. }) => {
                Ok(Value { bits: value, unsigned: unsigned || value > i64::MAX as u64 })
            }
            _ => Err((token.origin, "expected an integer in the preprocessor expression")),
        };
        let mut operand = || self.nested(live, Self::unary);
        match token.kind {
            SyntaxKind::Number => integer(literal::number(token.text)),
            SyntaxKind::Char => integer(literal::character(token.text)),
            SyntaxKind::Plus => operand(),
            SyntaxKind::Minus => operand().map(|value| Value { bits: value.bits.wrapping_neg(), ..value }),
            SyntaxKind::Tilde => operand().map(|value| Value { bits: !value.bits, ..value }),
            SyntaxKind::Bang => operand().map(|value| (value.bits == 0).into()),
            SyntaxKind::LParen => {
                let mut value = self.nested(live, Self::conditional)?;
                while self.eat(SyntaxKind::Comma) {
                    value = self.nested(live, Self::conditional)?;
                }
                self.expect(SyntaxKind::RParen, "expected ')' in the preprocessor expression").map(|()| value)
            }
            kind if kind.is_word() => Ok((kind == SyntaxKind::TrueKw).into()),
            _ => Err((token.origin, "expected a value in the preprocessor expression")),
        }
    }
}

/// None for a division by zero.
fn apply(op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::Shr);
    let unsigned = left.unsigned || (right.unsigned && !is_shift);
    let widen = |value: Value| if unsigned { i128::from(value.bits) } else { i128::from(value.bits as i64) };
    let (a, b) = (widen(left), widen(right));
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Div => a.checked_div(b)?,
        BinaryOp::Rem => a.checked_rem(b)?,
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        BinaryOp::Shl => a << right.bits.min(64),
        BinaryOp::Shr => a >> right.bits.min(64),
        BinaryOp::And => return Some((a != 0 && b != 0).into()),
        BinaryOp::Or => return Some((a != 0 || b != 0).into()),
        BinaryOp::Lt => return Some((a < b).into()),
        BinaryOp::Gt => return Some((a > b).into()),
        BinaryOp::Le => return Some((a <= b).into()),
        BinaryOp::Ge => return Some((a >= b).into()),
        BinaryOp::Eq => return Some((a == b).into()),
        BinaryOp::Ne => return Some((a != b).into()),
    };
    Some(Value { bits: result as u64, unsigned })
}
