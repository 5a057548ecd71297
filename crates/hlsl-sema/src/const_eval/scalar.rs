//! Arithmetic on one scalar constant.

use std::cmp::Ordering;

use crate::{
    hir::{BinaryOp, UnaryOp, Value},
    types::Scalar,
};

/// Converts a value of type `from` to the type `to`.
pub fn convert(value: Value, from: Scalar, to: Scalar) -> Value {
    match value {
        Value::Bool(value) => convert(Value::Int(value.into()), Scalar::U32, to),
        Value::Int(value) if to == Scalar::Bool => Value::Bool(value != 0),
        Value::Float(value) if to == Scalar::Bool => Value::Bool(value != 0.0),
        Value::Int(value) if !to.is_float() => int(value, to),
        // Straight to 32 bits, because rounding twice can differ from rounding once.
        Value::Int(value) if to.bits() == 32 => Value::Float((widen(value, from) as f32).into()),
        Value::Int(value) => float(widen(value, from) as f64, to),
        Value::Float(value) if to.is_float() => float(value, to),
        Value::Float(value) => {
            let most = (1i128 << (to.bits() - u32::from(to.is_signed()))) - 1;
            let least = if to.is_signed() { !most } else { 0 };
            Value::Int((value as i128).clamp(least, most) as i64)
        }
    }
}

/// The number that an integer of this type stands for.
pub(crate) fn widen(value: i64, scalar: Scalar) -> i128 {
    if scalar.is_signed() { value.into() } else { (value as u64).into() }
}

/// The low `bits` of `value`, extended as the type demands.
pub(super) fn cut(value: i64, bits: u32, scalar: Scalar) -> i64 {
    let unused = 64 - bits.clamp(1, 64);
    if scalar.is_signed() { value << unused >> unused } else { ((value as u64) << unused >> unused) as i64 }
}

fn int(value: i64, scalar: Scalar) -> Value {
    Value::Int(cut(value, scalar.bits(), scalar))
}

fn float(value: f64, scalar: Scalar) -> Value {
    Value::Float(match scalar.bits() {
        16 => half::f16::from_f64(value).to_f64(),
        32 => (value as f32).into(),
        _ => value,
    })
}

/// The bits of a 32-bit value. Those of a NaN are left to run time.
pub(super) fn as_uint(value: Value) -> Option<Value> {
    match value {
        Value::Int(value) => Some(int(value, Scalar::U32)),
        Value::Float(value) if !value.is_nan() => Some(Value::Int((value as f32).to_bits().into())),
        _ => None,
    }
}

/// Applies an operator to a value of type `scalar`.
pub(crate) fn unary(op: UnaryOp, value: Value, scalar: Scalar) -> Option<Value> {
    match (op, value) {
        (UnaryOp::Negate, Value::Int(value)) => Some(int(value.wrapping_neg(), scalar)),
        (UnaryOp::Negate, Value::Float(value)) => Some(Value::Float(-value)),
        (UnaryOp::Not, Value::Bool(value)) => Some(Value::Bool(!value)),
        (UnaryOp::BitNot, Value::Int(value)) => Some(int(!value, scalar)),
        _ => None,
    }
}

/// Applies an operator to two values of type `scalar`. An integer division by zero has no value.
pub(crate) fn binary(op: BinaryOp, lhs: Value, rhs: Value, scalar: Scalar) -> Option<Value> {
    use BinaryOp::*;
    if crate::hir::is_comparison(op) {
        return Some(Value::Bool(compare(op, order(lhs, rhs, scalar))));
    }
    match (lhs, rhs) {
        (Value::Bool(a), Value::Bool(b)) => match op {
            And | BitAnd => Some(Value::Bool(a & b)),
            Or | BitOr => Some(Value::Bool(a | b)),
            BitXor => Some(Value::Bool(a ^ b)),
            _ => None,
        },
        (Value::Int(a), Value::Int(b)) => {
            integer_binary(op, widen(a, scalar), widen(b, scalar), scalar.bits()).map(|value| int(value as i64, scalar))
        }
        (Value::Float(a), Value::Float(b)) => match op {
            Add => Some(float(a + b, scalar)),
            Sub => Some(float(a - b, scalar)),
            Mul => Some(float(a * b, scalar)),
            Div => Some(float(a / b, scalar)),
            Rem => Some(float(a % b, scalar)),
            _ => None,
        },
        _ => None,
    }
}

fn integer_binary(op: BinaryOp, a: i128, b: i128, bits: u32) -> Option<i128> {
    use BinaryOp::*;
    let shift = b as u32 & (bits - 1);
    match op {
        Add => Some(a + b),
        Sub => Some(a - b),
        Mul => Some(a.wrapping_mul(b)),
        Div => a.checked_div(b),
        Rem => a.checked_rem(b),
        Shl => Some(a << shift),
        Shr => Some(a >> shift),
        BitAnd => Some(a & b),
        BitOr => Some(a | b),
        BitXor => Some(a ^ b),
        _ => None,
    }
}

pub(super) fn order(lhs: Value, rhs: Value, scalar: Scalar) -> Option<Ordering> {
    match (lhs, rhs) {
        (Value::Bool(a), Value::Bool(b)) => Some(a.cmp(&b)),
        (Value::Int(a), Value::Int(b)) => Some(widen(a, scalar).cmp(&widen(b, scalar))),
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(&b),
        _ => None,
    }
}

fn compare(op: BinaryOp, order: Option<Ordering>) -> bool {
    let Some(order) = order else { return op == BinaryOp::Ne };
    match op {
        BinaryOp::Eq => order.is_eq(),
        BinaryOp::Lt => order.is_lt(),
        BinaryOp::Le => order.is_le(),
        BinaryOp::Gt => order.is_gt(),
        BinaryOp::Ge => order.is_ge(),
        _ => order.is_ne(),
    }
}

#[cfg(test)]
mod tests {
    use super::{BinaryOp::*, Scalar::*, Value::*, *};

    #[test]
    fn integers_wrap_at_their_width() {
        assert_eq!(binary(Add, Int(i32::MAX.into()), Int(1), I32), Some(Int(i32::MIN.into())));
        assert_eq!(binary(Sub, Int(0), Int(1), U16), Some(Int(0xffff)));
        assert_eq!(binary(Shl, Int(1), Int(33), U32), Some(Int(2)));
        assert_eq!(binary(Div, Int(-1), Int(2), U64), Some(Int(i64::MAX)));
        assert_eq!(binary(Div, Int(i64::MIN), Int(-1), I64), Some(Int(i64::MIN)));
        assert_eq!(binary(Rem, Int(-100), Int(7), I32), Some(Int(-2)));
        assert_eq!(binary(Rem, Int(1), Int(0), I32), None);
    }

    #[test]
    fn conversions_round_and_saturate() {
        assert_eq!(convert(Float(0.1), LiteralFloat, F32), Float(0.1f32.into()));
        assert_eq!(convert(Float(1e9), F32, F16), Float(f64::INFINITY));
        assert_eq!(convert(Float(-2.9), F32, I32), Int(-2));
        assert_eq!(convert(Float(1e20), F32, U32), Int(u32::MAX.into()));
        assert_eq!(convert(Int(-1), U64, F64), Float(u64::MAX as f64));
    }
}
