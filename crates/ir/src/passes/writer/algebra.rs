//! Arithmetic identities. A commutative operation has its constant last by the time it gets here.

use spirv::Op as S;

use super::{Values, Writer, fold};
use crate::constants::float_from_bits;
use crate::{Flags, GlslOp as G, Op, Type, TypeKind, Value};

impl Writer<'_> {
    pub(super) fn simplify_algebra(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        if ignores_signedness(op) && operands.iter().any(|&operand| self.without_sign_cast(operand) != operand) {
            let operands: Values = operands.iter().map(|&operand| self.without_sign_cast(operand)).collect();
            return Some(self.emit(op, ty, &operands));
        }
        let simpler = match (op, operands) {
            (Op::Spv(S::Select), &[condition, a, b]) => self.simplify_select(ty, condition, a, b),
            (Op::Spv(op), &[a]) => self.simplify_unary(op, ty, a),
            (Op::Spv(op @ (S::FAdd | S::FSub | S::FMul | S::FDiv | S::VectorTimesScalar)), &[a, b]) => {
                self.simplify_float(op, ty, a, b)
            }
            (Op::Spv(op), &[a, b]) if self.lanes(ty).0 == Type::BOOL => self.simplify_logic(op, ty, a, b),
            (Op::Spv(op), &[a, b]) => self.simplify_integer(op, ty, a, b),
            (Op::Glsl(op), _) => self.simplify_library(op, ty, operands),
            _ => None,
        };
        // Integer operands need not have the signedness of the result.
        let simpler =
            simpler.map(|value| if self.ty(value) == ty { value } else { self.emit(S::Bitcast, ty, &[value]) });
        simpler.or_else(|| self.scalarize_splats(op, ty, operands))
    }

    /// The integer that `value` is, before any change of signedness.
    pub fn without_sign_cast(&self, value: Value) -> Value {
        let shape = |value| match (self.lanes(self.ty(value)), self.kind(self.lanes(self.ty(value)).0)) {
            ((_, count), &TypeKind::Int { width, .. }) => Some((count, width)),
            _ => None,
        };
        match self.defined_by(value, S::Bitcast) {
            Some(&[inner]) if shape(inner).is_some() && shape(inner) == shape(value) && self.optimizing() => inner,
            _ => value,
        }
    }

    /// Whether the instruction being added may be rewritten in ways that change rounding, NaNs or signs of zero.
    pub(super) fn may_relax(&self) -> bool {
        !self.flags.contains(Flags::PRECISE) && !self.options.ieee_strict
    }

    /// Whether each lane of a float constant is too large to be flushed to zero.
    fn is_normal(&self, constant: Value) -> bool {
        let Some(bits) = self.as_constant(constant) else {
            return self.operands(constant).iter().all(|&lane| self.is_normal(lane));
        };
        let width = self.bit_width(self.ty(constant));
        let smallest = if width == 16 { half::f16::MIN_POSITIVE.to_f64() } else { f32::MIN_POSITIVE.into() };
        float_from_bits(bits, width).abs() >= smallest
    }

    /// `x` and `c`, if `value` is `x op c` for a constant `c`, and is not precise.
    pub(super) fn with_constant(&self, value: Value, op: S) -> Option<(Value, Value)> {
        match *self.defined_by(value, op)? {
            [x, c] if self.is_constant(c) && !self.flags(value).contains(Flags::PRECISE) => Some((x, c)),
            _ => None,
        }
    }

    /// `(x op c) op d` is `x op (c combine d)`.
    fn reassociate(&mut self, op: S, combine: S, ty: Type, a: Value, d: Value) -> Option<Value> {
        let (x, c) = self.with_constant(a, op).filter(|_| self.is_constant(d))?;
        let constant_type = self.ty(c);
        let both = fold(self, combine.into(), constant_type, &[c, d])?;
        (combine != S::FMul || self.is_normal(both)).then(|| self.emit(op, ty, &[x, both]))
    }

    /// An operation on splats is a splat of the operation.
    fn scalarize_splats(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let (element, count) = self.lanes(ty);
        if count == 1 || !op.is_lanewise() {
            return None;
        }
        let scalar =
            |&operand: &Value| if self.lanes(self.ty(operand)).1 == 1 { Some(operand) } else { self.splatted(operand) };
        scalar(&operands[0])?;
        let scalars: Values = operands.iter().map(scalar).collect::<Option<_>>()?;
        let op = if op == Op::Spv(S::VectorTimesScalar) { S::FMul.into() } else { op };
        let result = self.emit(op, element, &scalars);
        Some(self.splat(ty, result))
    }

    fn simplify_unary(&mut self, op: S, ty: Type, a: Value) -> Option<Value> {
        let inner = self.defined_by(a, op).map(|operands| operands[0]);
        match op {
            S::CopyObject if !self.flags.contains(Flags::NON_UNIFORM) || self.is_constant(a) => Some(a),
            S::Bitcast if self.ty(a) == ty => Some(a),
            S::Bitcast if self.as_pointer(ty).is_none() => Some(self.emit(op, ty, &[inner?])),
            S::FNegate | S::SNegate | S::Not | S::Transpose | S::LogicalNot if inner.is_some() => inner,
            S::FConvert => {
                let narrow = self.defined_by(a, op)?[0];
                let width = |ty| self.bit_width(self.lanes(ty).0);
                (self.ty(narrow) == ty && width(ty) < width(self.ty(a))).then_some(narrow)
            }
            S::LogicalNot => self.negated_comparison(ty, a),
            S::Any | S::All => self.splatted(a),
            S::Image => Some(self.defined_by(a, S::SampledImage)?[0]),
            _ => None,
        }
    }

    fn simplify_integer(&mut self, op: S, ty: Type, a: Value, b: Value) -> Option<Value> {
        let ones = self.bit_mask(self.lanes(ty).0);
        match (op, self.splat_bits(b)) {
            (S::IAdd | S::ISub | S::BitwiseOr | S::BitwiseXor, Some(0)) => Some(a),
            (S::ShiftLeftLogical | S::ShiftRightLogical | S::ShiftRightArithmetic, Some(0)) => Some(a),
            (S::IMul | S::UDiv | S::SDiv, Some(1)) => Some(a),
            (S::IMul | S::BitwiseAnd, Some(0)) | (S::UMod | S::SRem, Some(1)) => Some(self.constant(ty, 0)),
            (S::BitwiseAnd, Some(bits)) if self.possible_bits(a, 0) & ones & !bits == 0 => Some(a),
            (S::BitwiseAnd | S::BitwiseOr, _) if a == b => Some(a),
            (S::BitwiseOr, None) if ty == Type::U32 => self.join_halves(a, b).or_else(|| self.join_halves(b, a)),
            (S::ISub | S::BitwiseXor, _) if a == b => Some(self.constant(ty, 0)),
            (S::ISub, _) if self.is_constant(b) => {
                let negated = fold(self, S::SNegate.into(), ty, &[b])?;
                Some(self.emit(S::IAdd, ty, &[a, negated]))
            }
            (S::IAdd | S::IMul | S::BitwiseAnd | S::BitwiseOr | S::BitwiseXor, _) => self.reassociate(op, op, ty, a, b),
            (S::UDiv | S::UMod, _) if self.splat_bits(a) == Some(0) => Some(a),
            (S::UMod, Some(bits)) if bits.is_power_of_two() => {
                let mask = self.constant(ty, bits - 1);
                Some(self.emit(S::BitwiseAnd, ty, &[a, mask]))
            }
            (S::ShiftRightLogical, Some(amount @ ..64)) => {
                // A byte address that is made from an index, and turned back into one.
                let (index, _) = self
                    .with_constant(a, S::IMul)
                    .filter(|&(_, factor)| self.splat_bits(factor) == Some(1 << amount))?;
                let mask = self.constant(ty, ones >> amount);
                Some(self.emit(S::BitwiseAnd, ty, &[index, mask]))
            }
            (S::UDiv, Some(bits)) if bits.is_power_of_two() => {
                let amount = self.constant(ty, bits.ilog2().into());
                Some(self.emit(S::ShiftRightLogical, ty, &[a, amount]))
            }
            _ => None,
        }
    }

    /// `(v + c).x` is `v.x + c.x`, which neighbouring offsets from one position have in common.
    pub(super) fn lane_of_offset(&mut self, ty: Type, sum: Value, lane: u32) -> Option<Value> {
        let (vector, offset) = self.with_constant(sum, S::IAdd).filter(|_| self.optimizing())?;
        let operands = [self.extract(vector, lane), self.extract(offset, lane)];
        Some(self.emit(S::IAdd, ty, &operands))
    }

    /// `pack(x, 0) | pack(y, 0) << 16` is `pack(x, y)`.
    fn join_halves(&mut self, low: Value, shifted: Value) -> Option<Value> {
        let (high, amount) = self.with_constant(shifted, S::ShiftLeftLogical)?;
        let (low, high) = (self.defined_by(low, G::PackHalf2x16)?[0], self.defined_by(high, G::PackHalf2x16)?[0]);
        let unused = self.extract(low, 1);
        if self.as_constant(amount) != Some(16) || self.as_constant(unused) != Some(0) {
            return None;
        }
        let halves = [self.extract(low, 0), self.extract(high, 0)];
        let pair = self.emit(S::CompositeConstruct, self.ty(low), &halves);
        Some(self.emit(G::PackHalf2x16, Type::U32, &[pair]))
    }

    /// The first half of `unpack(x >> 16)` is the second of `unpack(x)`, and that of `unpack(x & 0xffff)` is its first.
    pub(super) fn simplify_first_half(&mut self, pair: Value) -> Option<Value> {
        let packed = self.defined_by(pair, G::UnpackHalf2x16).filter(|_| self.optimizing())?[0];
        let applied =
            |op, bits| self.with_constant(packed, op).filter(|&(_, constant)| self.as_constant(constant) == Some(bits));
        let (word, lane) = match (applied(S::ShiftRightLogical, 16), applied(S::BitwiseAnd, 0xffff)) {
            (Some((word, _)), _) => (word, 1),
            (_, masked) => (masked?.0, 0),
        };
        let pair = self.emit(G::UnpackHalf2x16, self.ty(pair), &[word]);
        Some(self.extract(pair, lane))
    }

    /// A superset of the bits that can be set in any lane of an integer.
    pub(super) fn possible_bits(&self, value: Value, depth: u32) -> u64 {
        const MAX_DEPTH: u32 = 4;
        let all = self.bit_mask(self.lanes(self.ty(value)).0);
        if !value.is_inst() || depth == MAX_DEPTH {
            return self.splat_bits(value).unwrap_or(all);
        }
        let of = |value| self.possible_bits(value, depth + 1);
        let amount = |value| self.splat_bits(value).filter(|&amount| amount < 64);
        all & match (self.op(value), self.operands(value)) {
            (Op::Spv(S::BitwiseAnd), &[a, b]) => of(a) & of(b),
            (Op::Spv(S::BitwiseOr | S::BitwiseXor), &[a, b]) | (Op::Spv(S::Select), &[_, a, b]) => of(a) | of(b),
            (Op::Spv(S::ShiftRightLogical), &[a, b]) => amount(b).map_or(all, |amount| of(a) >> amount),
            (Op::Spv(S::ShiftLeftLogical), &[a, b]) => amount(b).map_or(all, |amount| of(a) << amount),
            _ => all,
        }
    }

    fn simplify_float(&mut self, op: S, ty: Type, a: Value, b: Value) -> Option<Value> {
        if op == S::FMul && self.lanes(ty).1 > 1 {
            let scaled = |vector, splat: Value| Some([vector, self.splatted(splat).filter(|_| splat.is_inst())?]);
            if let Some(operands) = scaled(a, b).or_else(|| scaled(b, a)) {
                return Some(self.emit(S::VectorTimesScalar, ty, &operands));
            }
        }
        if !self.may_relax() {
            return None;
        }
        let negated = |value| self.defined_by(value, S::FNegate).map(|operands| operands[0]);
        match (op, self.splat_float(a), self.splat_float(b), negated(a), negated(b)) {
            (S::FAdd | S::FSub, _, Some(0.0), ..) => Some(a),
            (S::FSub, Some(0.0), ..) => Some(self.emit(S::FNegate, ty, &[b])),
            (S::FMul | S::VectorTimesScalar | S::FDiv, _, Some(1.0), ..) => Some(a),
            (S::FMul | S::VectorTimesScalar | S::FDiv, _, Some(-1.0), ..) => Some(self.emit(S::FNegate, ty, &[a])),
            (S::FMul | S::VectorTimesScalar, _, Some(0.0), ..) | (S::VectorTimesScalar | S::FDiv, Some(0.0), ..) => {
                Some(self.constant(ty, 0))
            }
            (S::FAdd, .., Some(b)) => Some(self.emit(S::FSub, ty, &[a, b])),
            (S::FAdd, _, _, Some(a), _) => Some(self.emit(S::FSub, ty, &[b, a])),
            (S::FSub, .., Some(b)) => Some(self.emit(S::FAdd, ty, &[a, b])),
            (S::FMul | S::FDiv, _, _, Some(a), Some(b)) => Some(self.emit(op, ty, &[a, b])),
            (S::FMul | S::VectorTimesScalar, _, _, Some(a), _) if self.is_constant(b) => {
                let b = self.emit(S::FNegate, self.ty(b), &[b]);
                Some(self.emit(op, ty, &[a, b]))
            }
            (S::FDiv, ..) if self.is_constant(b) => {
                let one = self.const_float(ty, 1.0);
                let reciprocal = fold(self, S::FDiv.into(), ty, &[one, b])?;
                self.is_normal(reciprocal).then(|| self.emit(S::FMul, ty, &[a, reciprocal]))
            }
            (S::FDiv, Some(1.0), ..) => {
                let square = self.defined_by(b, G::Sqrt)?[0];
                Some(self.emit(G::InverseSqrt, ty, &[square]))
            }
            (S::FMul | S::VectorTimesScalar, ..) => self.reassociate(op, S::FMul, ty, a, b),
            _ => None,
        }
    }

    fn simplify_library(&mut self, op: G, ty: Type, operands: &[Value]) -> Option<Value> {
        match (op, operands) {
            (G::FMin | G::FMax | G::NMin | G::NMax | G::UMin | G::UMax | G::SMin | G::SMax, &[a, b]) if a == b => {
                Some(a)
            }
            (G::FAbs | G::Floor | G::Ceil | G::Trunc | G::RoundEven, &[a]) if self.op(a) == Op::Glsl(op) => Some(a),
            (G::FAbs, &[a]) => {
                let positive = self.defined_by(a, S::FNegate)?[0];
                Some(self.emit(op, ty, &[positive]))
            }
            (G::FClamp | G::NClamp, &[a, ref bounds @ ..]) => (&self.defined_by(a, op)?[1..] == bounds).then_some(a),
            _ if !self.may_relax() => None,
            (G::FMix, &[a, b, t]) if a == b || self.splat_float(t) == Some(0.0) => Some(a),
            (G::FMix, &[_, b, t]) if self.splat_float(t) == Some(1.0) => Some(b),
            (G::FMix, &[a, b, t]) if self.splat_float(a) == Some(0.0) => Some(self.emit(S::FMul, ty, &[b, t])),
            (G::Fma, &[a, b, c]) if self.splat_float(c) == Some(0.0) => Some(self.emit(S::FMul, ty, &[a, b])),
            (G::Fma, &[a, b, c]) if [a, b].iter().any(|&factor| self.splat_float(factor) == Some(0.0)) => Some(c),
            _ => None,
        }
    }
}

/// Whether the operation, and not their types, says how to read its integer operands.
#[rustfmt::skip]
pub(in crate::passes) fn ignores_signedness(op: Op) -> bool {
    let Op::Spv(op) = op else { return false };
    (S::IEqual..=S::SLessThanEqual).contains(&op) || (S::ShiftRightLogical..=S::Not).contains(&op)
        || matches!(op, S::IAdd | S::ISub | S::IMul | S::SNegate | S::SDiv | S::ConvertSToF | S::ConvertUToF)
}
