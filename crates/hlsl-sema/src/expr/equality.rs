//! glslang's `==` and `!=` on whole structs and arrays.

use super::place::Category;
use crate::{
    checker::Checker,
    hir::{BinaryOp, ExprId, ExprKind, Value},
    types::Type,
};

/// The most scalars that one comparison is written out for.
const MAX_COMPARED_SCALARS: u64 = 256;

impl Checker<'_> {
    /// Compares two places of one type, scalar by scalar.
    pub(super) fn compare_aggregates(&mut self, op: BinaryOp, lhs: ExprId, rhs: ExprId, offset: u32) -> Option<ExprId> {
        let ty = self.ty(lhs);
        let are_places = [lhs, rhs].iter().all(|&id| self.category(id) != Category::Value);
        if ty != self.ty(rhs) || !are_places || ty.flat_len() > MAX_COMPARED_SCALARS {
            self.error(
                offset,
                format!("only variables of one type, with at most {MAX_COMPARED_SCALARS} scalars, can be compared"),
            );
            return None;
        }
        self.compare_parts(op, lhs, rhs, offset)
    }

    fn compare_parts(&mut self, op: BinaryOp, lhs: ExprId, rhs: ExprId, offset: u32) -> Option<ExprId> {
        let count = match self.ty(lhs) {
            ty if ty.flat_len() == 0 => 0,
            Type::Struct(def) => def.fields.len() as u32,
            Type::Array(array) => array.length?,
            Type::Vector(_, count) | Type::Matrix(_, count, _) => (*count).into(),
            _ => return self.binary(op, lhs, rhs, offset),
        };
        let join = if op == BinaryOp::Eq { BinaryOp::And } else { BinaryOp::Or };
        let start = self.add(ExprKind::Literal(Value::Bool(op == BinaryOp::Eq)), Type::BOOL, offset);
        (0..count).try_fold(start, |so_far, index| {
            let [lhs, rhs] = [lhs, rhs].map(|whole| self.part(whole, index, offset));
            let part = self.compare_parts(op, lhs, rhs, offset)?;
            self.binary(join, so_far, part, offset)
        })
    }

    fn part(&mut self, whole: ExprId, index: u32, offset: u32) -> ExprId {
        if self.ty(whole).as_struct().is_some() {
            return self.fields(whole, &[index], offset);
        }
        let index = self.add(ExprKind::Literal(Value::Int(index.into())), Type::INT, offset);
        self.element(whole, index, offset)
    }
}
