//! Identities of comparisons, boolean operations and selects.

use spirv::Op as S;

use super::{Values, Writer, fold};
use crate::{Op, Type, TypeKind, Value};

/// Pairs of comparisons that are each other's negation, NaNs included.
const OPPOSITES: [(S, S); 12] = [
    (S::IEqual, S::INotEqual),
    (S::LogicalEqual, S::LogicalNotEqual),
    (S::ULessThan, S::UGreaterThanEqual),
    (S::UGreaterThan, S::ULessThanEqual),
    (S::SLessThan, S::SGreaterThanEqual),
    (S::SGreaterThan, S::SLessThanEqual),
    (S::FOrdEqual, S::FUnordNotEqual),
    (S::FOrdNotEqual, S::FUnordEqual),
    (S::FOrdLessThan, S::FUnordGreaterThanEqual),
    (S::FOrdGreaterThan, S::FUnordLessThanEqual),
    (S::FOrdLessThanEqual, S::FUnordGreaterThan),
    (S::FOrdGreaterThanEqual, S::FUnordLessThan),
];

impl Writer<'_> {
    pub(super) fn negated_comparison(&mut self, ty: Type, comparison: Value) -> Option<Value> {
        let Op::Spv(op) = self.op(comparison) else { return None };
        let (_, opposite) = OPPOSITES.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).find(|&(from, _)| from == op)?;
        let operands = Values::from(self.operands(comparison));
        Some(self.emit(opposite, ty, &operands))
    }

    pub(super) fn simplify_logic(&mut self, op: S, ty: Type, a: Value, b: Value) -> Option<Value> {
        match (op, self.splat_bits(b)) {
            (S::LogicalAnd | S::LogicalEqual, Some(1)) | (S::LogicalOr | S::LogicalNotEqual, Some(0)) => Some(a),
            (S::LogicalAnd, Some(0)) | (S::LogicalOr, Some(1)) => Some(b),
            (S::LogicalEqual, Some(0)) | (S::LogicalNotEqual, Some(1)) => Some(self.emit(S::LogicalNot, ty, &[a])),
            (S::LogicalAnd | S::LogicalOr, _) if a == b => Some(a),
            (S::IEqual | S::ULessThanEqual | S::UGreaterThanEqual | S::SLessThanEqual | S::SGreaterThanEqual, _)
                if a == b =>
            {
                Some(self.constant(ty, 1))
            }
            (S::INotEqual | S::ULessThan | S::UGreaterThan | S::SLessThan | S::SGreaterThan, _) if a == b => {
                Some(self.constant(ty, 0))
            }
            (S::ULessThan, Some(0)) => Some(self.constant(ty, 0)),
            (S::UGreaterThanEqual, Some(0)) => Some(self.constant(ty, 1)),
            (_, Some(_)) => self.compare_select(op, ty, a, b),
            _ => None,
        }
    }

    /// Comparing a choice between constants with a constant, as a bool that went through an integer is.
    fn compare_select(&mut self, op: S, ty: Type, select: Value, constant: Value) -> Option<Value> {
        let &[condition, a, b] = self.defined_by(select, S::Select)? else { return None };
        if !self.is_constant(a) || !self.is_constant(b) || self.ty(condition) != ty {
            return None;
        }
        let (a, b) = (fold(self, op.into(), ty, &[a, constant])?, fold(self, op.into(), ty, &[b, constant])?);
        Some(self.emit(S::Select, ty, &[condition, a, b]))
    }

    pub(super) fn simplify_select(&mut self, ty: Type, condition: Value, a: Value, b: Value) -> Option<Value> {
        if let Some(bits) = self.splat_bits(condition) {
            return Some(if bits == 0 { b } else { a });
        }
        if a == b || self.is_undef(b) {
            return Some(a);
        }
        if self.is_undef(a) {
            return Some(b);
        }
        if let Some(&[opposite]) = self.defined_by(condition, S::LogicalNot) {
            return Some(self.emit(S::Select, ty, &[opposite, b, a]));
        }
        if self.options.select_takes_scalar
            && let Some(condition) = self.splatted(condition)
        {
            return Some(self.emit(S::Select, ty, &[condition, a, b]));
        }
        let nested = |value| self.defined_by(value, S::Select).filter(|inner| inner[0] == condition);
        match (nested(a).map(|inner| inner[1]), nested(b).map(|inner| inner[2])) {
            (None, None) => self.simplify_bool_select(ty, condition, a, b),
            (inner_a, inner_b) => {
                Some(self.emit(S::Select, ty, &[condition, inner_a.unwrap_or(a), inner_b.unwrap_or(b)]))
            }
        }
    }

    fn simplify_bool_select(&mut self, ty: Type, condition: Value, a: Value, b: Value) -> Option<Value> {
        if self.ty(condition) != ty {
            return None;
        }
        let known =
            |value: Value, on_this_side| if value == condition { Some(on_this_side) } else { self.splat_bits(value) };
        match (known(a, 1), known(b, 0)) {
            (Some(1), Some(0)) => Some(condition),
            (Some(0), Some(1)) => Some(self.emit(S::LogicalNot, ty, &[condition])),
            (_, Some(0)) => Some(self.emit(S::LogicalAnd, ty, &[condition, a])),
            (Some(1), _) => Some(self.emit(S::LogicalOr, ty, &[condition, b])),
            _ => None,
        }
    }

    /// `a` or `b`, of any type, by a scalar condition.
    pub fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        let ty = self.ty(a);
        if self.options.select_takes_scalar || a == b {
            return self.emit(S::Select, ty, &[condition, a, b]);
        }
        match (self.kind(ty), self.part_count(ty)) {
            (TypeKind::Vector { .. }, Some(count)) => {
                let mask_type = self.vector_type(Type::BOOL, count);
                let mask = self.splat(mask_type, condition);
                self.emit(S::Select, ty, &[mask, a, b])
            }
            (_, Some(count)) => {
                let mut part = |index| {
                    let (a, b) = (self.extract(a, index), self.extract(b, index));
                    self.select(condition, a, b)
                };
                let parts: Values = (0..count).map(&mut part).collect();
                self.emit(S::CompositeConstruct, ty, &parts)
            }
            _ => self.emit(S::Select, ty, &[condition, a, b]),
        }
    }
}
