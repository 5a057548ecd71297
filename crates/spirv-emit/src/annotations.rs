//! Names and decorations.

use hlslc_ir::{Decoration, Flags, Op, Type, TypeKind, Value};
use spirv::{Decoration as D, Op as S, StorageClass, Word};

use crate::emitter::Emitter;
use crate::section::split_string;

impl Emitter<'_> {
    /// Names an id, or a member if `target` has an index after the id.
    pub fn name(&mut self, target: &[Word], name: &str) {
        if !name.is_empty() && !self.options.strip_names {
            let op = if target.len() == 1 { S::Name } else { S::MemberName };
            self.names.push_with_string(op, target, split_string(name).next().unwrap_or_default());
        }
    }

    /// Decorates an id, or a member if `target` has an index after the id.
    pub fn decorate(&mut self, target: &[Word], Decoration { kind, operands }: &Decoration) {
        if self.vulkan_model && matches!(kind, D::Coherent | D::Volatile) {
            return;
        }
        let is_string =
            *kind != D::LinkageAttributes && operands.iter().any(|&operand| self.is_literal_string(operand));
        let op = match (target.len() > 1, is_string) {
            (true, true) => S::MemberDecorateString,
            (true, false) => S::MemberDecorate,
            (false, true) => S::DecorateString,
            (false, false) if self.has_ids(operands) => S::DecorateId,
            (false, false) => S::Decorate,
        };
        self.require_for_decoration(*kind);
        let mut words = self.encode(operands);
        words.insert(0, *kind as Word);
        self.annotations.push_parts(op as Word, target, &words);
    }

    /// Adds a decoration that has no operands.
    pub fn mark(&mut self, id: Word, kind: D) {
        self.decorate(&[id], &kind.into());
    }

    pub fn annotate_type(&mut self, ty: Type, id: Word) {
        match self.module.kind(ty) {
            TypeKind::Array { stride: Some(stride), .. } | TypeKind::RuntimeArray { stride: Some(stride), .. } => {
                self.annotations.push(S::Decorate, &[id, D::ArrayStride as Word, *stride]);
            }
            TypeKind::Struct(data) => {
                self.name(&[id], &data.name);
                for (index, member) in (0..).zip(&data.members) {
                    self.name(&[id, index], &member.name);
                    member.decorations.iter().for_each(|decoration| self.decorate(&[id, index], decoration));
                }
                data.decorations.iter().for_each(|decoration| self.decorate(&[id], decoration));
            }
            _ => {}
        }
    }

    /// Annotates a variable, a parameter or a specialisation constant.
    pub fn annotate_named(&mut self, value: Value, id: Word) {
        self.name(&[id], self.module.name(value).unwrap_or_default());
        self.annotate(value, id);
        self.declare_aliasing(value, id);
    }

    #[inline]
    pub fn annotate(&mut self, value: Value, id: Word) {
        let module = self.module;
        module.decorations(value).iter().for_each(|decoration| self.decorate(&[id], decoration));
        let flags = module.flags(value);
        if flags.contains(Flags::PRECISE) && may_be_contracted(module.op(value)) {
            self.mark(id, D::NoContraction);
        }
        if flags.contains(Flags::RELAXED) && module.ty(value) != Type::VOID {
            self.mark(id, D::RelaxedPrecision);
        }
        if flags.contains(Flags::NON_UNIFORM) {
            self.mark(id, D::NonUniform);
        }
    }

    /// A variable or a parameter that holds a physical pointer must say whether that pointer aliases others.
    fn declare_aliasing(&mut self, value: Value, id: Word) {
        let module = self.module;
        let is_physical = |ty| {
            matches!(module.as_pointer(self.innermost_element(ty)), Some((StorageClass::PhysicalStorageBuffer, _)))
        };
        let (aliased, restrict) = match module.as_pointer(module.ty(value)) {
            _ if is_physical(module.ty(value)) => (D::Aliased, D::Restrict),
            Some((_, pointee)) if is_physical(pointee) => (D::AliasedPointer, D::RestrictPointer),
            _ => return,
        };
        if !module.decorations(value).iter().any(|decoration| [aliased, restrict].contains(&decoration.kind)) {
            self.mark(id, aliased);
        }
    }
}

fn may_be_contracted(op: Op) -> bool {
    match op {
        Op::Spv(op) => {
            (S::VectorTimesScalar..=S::Dot).contains(&op)
                || matches!(op, S::FNegate | S::FAdd | S::FSub | S::FMul | S::FDiv | S::FRem | S::FMod)
        }
        _ => matches!(op, Op::Glsl(_)),
    }
}
