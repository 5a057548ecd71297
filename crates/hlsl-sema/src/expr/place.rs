//! Which expressions are places, and which places may be written.

use crate::{
    checker::Checker,
    decl::{Global, Modifiers, Storage},
    declare::MESH_OUTPUT,
    hir::{ExprId, ExprKind, LocalId},
    types::{ObjectKind, Type},
};

/// What an expression denotes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Category {
    /// With the local variable that holds it, if one does.
    Writable(Option<LocalId>),
    ReadOnly(Reason),
    Value,
}

/// Why a place cannot be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    /// The variable or field that this expression names is `const`.
    Const(ExprId),
    Uniform(ExprId),
    Resource(ExprId),
    ConstMethod,
    RepeatedComponent,
}

impl Checker<'_> {
    pub(super) fn category(&self, mut id: ExprId) -> Category {
        use Category::*;
        let is_const = |modifiers: Modifiers| modifiers.contains(Modifiers::CONST);
        loop {
            id = match &self.frame.body[id].kind {
                ExprKind::Local(local) if is_const(self.frame.body[*local].modifiers) => {
                    return ReadOnly(Reason::Const(id));
                }
                ExprKind::Local(local) => return Writable(Some(*local)),
                ExprKind::Global(global) => return self.global_category(id, global),
                ExprKind::This if self.frame.function.as_ref().is_some_and(|function| function.is_const_method) => {
                    return ReadOnly(Reason::ConstMethod);
                }
                ExprKind::This => return Writable(None),
                ExprKind::Field { base, index } => match self.ty(*base).as_struct() {
                    Some(def) if is_const(def.fields[*index as usize].var.modifiers) => {
                        return ReadOnly(Reason::Const(id));
                    }
                    _ => *base,
                },
                ExprKind::Swizzle { components, .. } if has_repeats(components) => {
                    return ReadOnly(Reason::RepeatedComponent);
                }
                ExprKind::Index { base, .. } | ExprKind::Texel { texture: base, .. } | ExprKind::Contents(base) => {
                    match self.ty(*base).object_kind() {
                        Some(kind) if kind.is_writable() || kind == ObjectKind::BufferPointer => return Writable(None),
                        Some(_) => return ReadOnly(Reason::Resource(*base)),
                        None => *base,
                    }
                }
                ExprKind::Swizzle { base, .. } => *base,
                ExprKind::Assign { target, .. }
                | ExprKind::CompoundAssign { target, .. }
                | ExprKind::Step { target, is_postfix: false, .. }
                | ExprKind::Comma { second: target, .. } => *target,
                _ => return Value,
            };
        }
    }

    fn global_category(&self, id: ExprId, global: &Global) -> Category {
        let is_uniform = matches!(global.storage, Storage::Uniform | Storage::BufferMember { .. });
        match () {
            () if is_uniform && !global.var.ty.contains_object() => Category::ReadOnly(Reason::Uniform(id)),
            () if global.var.modifiers.contains(Modifiers::CONST) => Category::ReadOnly(Reason::Const(id)),
            () => Category::Writable(None),
        }
    }

    /// The place that `id` denotes, noted as written. Reports anything that cannot be assigned to.
    pub(super) fn writable(&mut self, id: ExprId, offset: u32) -> Option<ExprId> {
        let id = self.narrowed_place(id);
        let message = match self.category(id) {
            Category::Writable(_) => {
                self.note_written(id);
                return Some(id);
            }
            _ if self.ty(id).is_error() => return None,
            Category::Value => "expression is not assignable".into(),
            Category::ReadOnly(reason) => self.explain(reason),
        };
        self.error(offset, message);
        None
    }

    /// A cast that only drops components of a vector, as in `(float2)v = 0`, picks them as a swizzle does.
    pub(super) fn narrowed_place(&mut self, id: ExprId) -> ExprId {
        if let ExprKind::Convert(base) = self.frame.body[id].kind
            && let (Type::Vector(from, most), Type::Vector(to, _) | Type::Scalar(to)) = (self.ty(base), self.ty(id))
            && let size = self.ty(id).flat_len() as u8
            && from == to
            && size <= *most
        {
            self.frame.body.exprs[id].kind = ExprKind::Swizzle { base, components: (0..size).collect() };
        }
        id
    }

    /// Reports a copy of an element of a mesh shader's output, which can only be written.
    pub(super) fn refuse_mesh_output(&mut self, value: ExprId) {
        if let ExprKind::Index { base, .. } = self.frame.body[value].kind
            && let ExprKind::Local(local) = self.frame.body[base].kind
            && self.frame.body[local].modifiers.intersects(MESH_OUTPUT)
        {
            self.error(self.frame.body[value].offset, "the output arrays of a mesh shader cannot be read");
        }
    }

    pub(super) fn is_bit_field(&self, id: ExprId) -> bool {
        let ExprKind::Field { base, index } = self.frame.body[id].kind else { return false };
        self.ty(base).as_struct().is_some_and(|def| def.fields[index as usize].bit_width.is_some())
    }

    /// Notes that the variable under a place needs an address.
    pub(super) fn note_written(&mut self, id: ExprId) {
        if let Category::Writable(Some(local)) = self.category(id) {
            self.frame.body.locals[local].is_written = true;
        }
    }

    fn explain(&self, reason: Reason) -> String {
        let name = |id: ExprId| match &self.frame.body[id].kind {
            ExprKind::Local(local) => self.frame.body[*local].name.as_str(),
            ExprKind::Global(global) => &global.var.name,
            ExprKind::Field { base, index } => {
                self.ty(*base).as_struct().map_or("", |def| &def.fields[*index as usize].var.name)
            }
            _ => "",
        };
        match reason {
            Reason::Const(id) => format!("cannot assign to '{}', which is const", name(id)),
            Reason::Uniform(id) => format!("cannot assign to '{}': a global that is not static is read-only", name(id)),
            Reason::Resource(id) => format!("cannot assign to the contents of a '{}', which is read-only", self.ty(id)),
            Reason::ConstMethod => "cannot assign to a member in a const method".into(),
            Reason::RepeatedComponent => "cannot assign to a swizzle that repeats a component".into(),
        }
    }
}

fn has_repeats(components: &[u8]) -> bool {
    components.iter().fold(0u16, |seen, component| seen | 1 << component).count_ones() < components.len() as u32
}
