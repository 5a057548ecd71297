//! Copies between the plain type of a value and its types in buffers.
//!
//! In a buffer a `bool` is an integer, a `1xN` matrix may be an array of scalars, and a column-major matrix of integers
//! is a struct around an array of columns. The two IR types alone tell what has to be done.

use hlslc_ir::{self as ir, TypeKind, Value};
use smallvec::SmallVec;
use spirv::Op as S;

use crate::context::{Context, Lowered};

impl Context<'_> {
    /// The same value as a `to`. Resources keep their own types, which may tell more than the declared ones.
    pub fn relayout(&mut self, value: Value, to: ir::Type) -> Lowered<Value> {
        let from = self.b.ty(value);
        if from == to || self.b.holds_resource(from) {
            return Ok(value);
        }
        if self.b.op(value) == S::ConstantNull.into() {
            return Ok(self.b.zero(to));
        }
        if self.logically_match(from, to) {
            return Ok(self.b.emit(S::CopyLogical, to, &[value]));
        }
        let is_lanes = |ty| self.b.part_count(self.b.lanes(ty).0).is_none();
        match (is_struct(&self.b, from), is_struct(&self.b, to)) {
            _ if is_lanes(from) && is_lanes(to) => Ok(self.convert_lanes(value, to)),
            (true, false) => {
                let columns = self.b.extract(value, 0);
                self.transpose(columns, to)
            }
            (false, true) => {
                let columns = self.transpose(value, self.b.part_type(to, 0))?;
                Ok(self.b.construct(to, &[columns]))
            }
            _ => self.map_parts(to, |cx, index, ty| {
                let part = if cx.b.part_count(from).is_some() { cx.b.extract(value, index) } else { value };
                cx.relayout(part, ty)
            }),
        }
    }

    fn transpose(&mut self, vectors: Value, to: ir::Type) -> Lowered<Value> {
        self.map_parts(to, |cx, outer, vector_type| {
            cx.map_parts(vector_type, |cx, inner, scalar_type| {
                let vector = cx.b.extract(vectors, inner);
                let scalar = cx.b.extract(vector, outer);
                Ok(cx.convert_lanes(scalar, scalar_type))
            })
        })
    }

    /// A `ty` made of what `part` gives for the index and the type of each part. A scalar is its own only part.
    fn map_parts(
        &mut self,
        ty: ir::Type,
        mut part: impl FnMut(&mut Self, u32, ir::Type) -> Lowered<Value>,
    ) -> Lowered<Value> {
        let Some(count) = self.b.part_count(ty) else { return part(self, 0, ty) };
        self.expand(count.into())?;
        let parts = (0..count).map(|index| part(self, index, self.b.part_type(ty, index)));
        let parts = parts.collect::<Lowered<SmallVec<Value, 4>>>()?;
        Ok(self.b.construct(ty, &parts))
    }

    /// Whether two types differ only in names and layout, as `OpCopyLogical` requires.
    pub fn logically_match(&mut self, a: ir::Type, b: ir::Type) -> bool {
        match (self.b.kind(a), self.b.kind(b)) {
            _ if a == b => true,
            (&TypeKind::Array { element: a, length: m, .. }, &TypeKind::Array { element: b, length: n, .. }) => {
                m == n && self.logically_match(a, b)
            }
            (TypeKind::Struct(first), TypeKind::Struct(second)) if first.members.len() == second.members.len() => {
                if let Some(&known) = self.logical_matches.get(&(a, b)) {
                    return known;
                }
                let mut members = 0..first.members.len() as u32;
                let matches = members.all(|at| self.logically_match(self.b.part_type(a, at), self.b.part_type(b, at)));
                self.logical_matches.insert((a, b), matches);
                matches
            }
            _ => false,
        }
    }
}

pub(crate) fn is_struct(module: &ir::Module, ty: ir::Type) -> bool {
    matches!(module.kind(ty), TypeKind::Struct(_))
}
