//! The types of literals.

use hlsl_syntax::{
    SyntaxKind,
    ast::{self, View},
    literal::{FloatSuffix, LiteralValue},
};

use crate::{
    checker::Checker,
    const_eval,
    hir::{ExprId, ExprKind, Value},
    leniency::Leniency,
    types::{Scalar, Type},
};

impl Checker<'_> {
    pub(super) fn literal(&mut self, literal: ast::Literal<'_>) -> ExprId {
        let offset = literal.offset();
        let (value, scalar) = match literal.value() {
            Err(error) => return self.fail(offset, error.to_string()),
            Ok(LiteralValue::String(text)) => return self.add(ExprKind::String(text.into()), Type::String, offset),
            Ok(LiteralValue::Bool(value)) => (Value::Bool(value), Scalar::Bool),
            // As in C, a `char` is signed.
            Ok(LiteralValue::Int { value: value @ 0x80..=0xff, .. }) if literal.syntax().kind() == SyntaxKind::Char => {
                (Value::Int((value as u8).cast_signed().into()), Scalar::I32)
            }
            Ok(LiteralValue::Int { value, unsigned, long, decimal }) => {
                let text = literal.syntax().text();
                let longs = if long { text.matches(['l', 'L']).count() } else { 0 };
                (Value::Int(value as i64), self.integer_scalar(Spelling { value, unsigned, longs, decimal }))
            }
            Ok(LiteralValue::Float(_, FloatSuffix::Float16)) if !self.options.native_16bit => {
                return self.fail(offset, "the suffix 'f16' needs -enable-16bit-types");
            }
            Ok(LiteralValue::Float(value, suffix)) => (Value::Float(value), self.float_scalar(suffix)),
        };
        let value = if scalar.is_literal() { value } else { const_eval::convert(value, Scalar::U64, scalar) };
        self.add(ExprKind::Literal(value), Type::Scalar(scalar), offset)
    }

    /// Whether literals have their types from the start, as in C.
    fn has_c_literals(&self) -> bool {
        self.options.version > 2021
    }

    fn integer_scalar(&self, Spelling { value, unsigned, longs, decimal }: Spelling) -> Scalar {
        use Scalar::*;
        let (is_wide, is_unsigned) = if self.has_c_literals() {
            let is_wide = longs > 0 || value > if decimal && !unsigned { i32::MAX as u64 } else { u32::MAX.into() };
            (is_wide, unsigned || value >> if is_wide { 63 } else { 31 } != 0)
        } else if self.options.allows(Leniency::TypedLiterals) {
            (longs > 0, unsigned)
        } else if longs == 0 && !unsigned {
            return LiteralInt;
        } else {
            (longs == 2, unsigned || (longs == 1 && !decimal))
        };
        [[I32, U32], [I64, U64]][usize::from(is_wide)][usize::from(is_unsigned)]
    }

    fn float_scalar(&self, suffix: FloatSuffix) -> Scalar {
        match suffix {
            FloatSuffix::None if !self.has_c_literals() && !self.options.allows(Leniency::TypedLiterals) => {
                Scalar::LiteralFloat
            }
            FloatSuffix::Half | FloatSuffix::Float16 if self.options.native_16bit => Scalar::F16,
            FloatSuffix::Half if self.has_c_literals() => Scalar::Half,
            FloatSuffix::Double => Scalar::F64,
            _ => Scalar::F32,
        }
    }
}

/// How an integer is written.
struct Spelling {
    value: u64,
    unsigned: bool,
    /// The number of `l`s in the suffix.
    longs: usize,
    decimal: bool,
}
