//! Subscripts of arrays, vectors, matrices and resources.

use hlsl_syntax::ast;

use crate::{
    checker::Checker,
    const_eval,
    hir::{ExprId, ExprKind, Value},
    intrinsics::{has_levels, texture_shape},
    types::{ObjectKind, Scalar, Type},
};

impl Checker<'_> {
    pub(super) fn index_expr(&mut self, expr: ast::Index<'_>) -> ExprId {
        let base = match expr.base() {
            ast::Expr::Index(inner) if let ast::Expr::Member(member) = inner.base() => {
                let object = self.expr(member.base());
                if self.names_levels(object, member) {
                    let level = self.expr(inner.index());
                    let level = self.subscript(level);
                    let coordinate = self.expr(expr.index());
                    return self.texel(object, coordinate, Some(level));
                }
                let member = self.member(object, member);
                self.index(member, inner.index())
            }
            base => self.expr(base),
        };
        self.index(base, expr.index())
    }

    /// Whether this is `texture.mips` or `texture.sample`.
    fn names_levels(&self, object: ExprId, member: ast::Member<'_>) -> bool {
        let Some(kind) = self.ty(object).object_kind() else { return false };
        match (texture_shape(kind), member.name().map(ast::Token::text)) {
            (Some(shape), Some("mips")) => has_levels(kind) && !shape.is_cube(),
            (Some(shape), Some("sample")) => shape.is_multisampled(),
            _ => false,
        }
    }

    fn index(&mut self, base: ExprId, index: ast::Expr<'_>) -> ExprId {
        let (base, checked) = (self.concrete(base), self.expr(index));
        self.element(base, checked, index.offset())
    }

    pub(super) fn element(&mut self, base: ExprId, index: ExprId, offset: u32) -> ExprId {
        if let Some(call) = self.overloaded_operator("[]", base, &[index], offset) {
            return call;
        }
        let (element, length) = match self.ty(base) {
            Type::Error => return base,
            Type::Array(array) => (array.element.clone(), array.length),
            Type::Vector(scalar, size) => (Type::Scalar(*scalar), Some((*size).into())),
            Type::Matrix(scalar, rows, columns) => (Type::Vector(*scalar, *columns), Some((*rows).into())),

            Type::Object(object) if texture_shape(object.kind).is_some_and(|shape| !shape.is_cube()) => {
                return self.texel(base, index, None);
            }
            Type::Object(object) if let Some(element) = element_of(object.kind, &object.element) => (element, None),
            ty => return self.fail(offset, format!("a value of type '{ty}' cannot be subscripted")),
        };
        let index = self.subscript(index);
        match (const_eval::known_scalar(&self.frame.body, index), length) {
            _ if self.ty(index).is_error() => index,
            (Some(Value::Int(value)), Some(length)) if !(0..length.into()).contains(&value) => {
                let index = self.out_of_bounds(base, index, value);
                self.add(ExprKind::Index { base, index }, element, self.frame.body[base].offset)
            }
            _ => self.add(ExprKind::Index { base, index }, element, self.frame.body[base].offset),
        }
    }

    /// Reports a constant index that is out of bounds, and gives the index to use.
    fn out_of_bounds(&mut self, base: ExprId, index: ExprId, value: i64) -> ExprId {
        let (ty, offset) = (self.ty(base), self.frame.body[index].offset);
        let message = format!("index {value} is out of bounds for '{ty}'");
        let length = ty.as_array().map(|array| array.length);
        // As in C, a field with one element may stand for an array that runs past the end of its struct.
        let is_open_ended = length == Some(Some(1)) && matches!(self.frame.body[base].kind, ExprKind::Field { .. });
        match length {
            _ if is_open_ended && value > 0 => return index,
            Some(_) if self.frame.is_unreachable => {}
            Some(_) if self.options.version <= 2016 => _ = self.warn("array-bounds", offset, message),
            _ => _ = self.error(offset, message),
        }
        self.add(ExprKind::Literal(Value::Int(0)), Type::INT, offset)
    }

    /// Converts an index to `int` or `uint`.
    fn subscript(&mut self, index: ExprId) -> ExprId {
        let ty = self.ty(index);
        let to = if ty.scalar().is_some_and(Scalar::is_signed) { Type::INT } else { Type::UINT };
        if matches!(ty, Type::Scalar(_)) { self.converted(index, &to) } else { self.coerce(index, &to) }
    }

    fn texel(&mut self, texture: ExprId, coordinate: ExprId, level: Option<ExprId>) -> ExprId {
        let Some(object) = self.ty(texture).as_object() else { return texture };
        let (element, size) =
            (object.element.clone(), texture_shape(object.kind).map_or(1, |shape| shape.coordinates()));
        let scalar = self.ty(coordinate).scalar().filter(|&scalar| scalar == Scalar::I32).unwrap_or(Scalar::U32);
        let coordinate = self.coerce(coordinate, &Type::scalar_or_vector(scalar, size));
        self.add(ExprKind::Texel { texture, coordinate, level }, element, self.frame.body[texture].offset)
    }
}

/// What a subscript of an object other than a texture gives.
fn element_of(kind: ObjectKind, element: &Type) -> Option<Type> {
    use ObjectKind::*;
    match kind {
        StructuredBuffer(_) | InputPatch | OutputPatch => Some(element.clone()),
        ResourceHeap => Some(Type::object(HeapResource, Type::Void)),
        SamplerHeap => Some(Type::object(HeapSampler, Type::Void)),
        _ => None,
    }
}
