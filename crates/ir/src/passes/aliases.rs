//! Takes back `READ_ONLY` from a buffer that shares its binding with a writable one, as `t0` and `u0` do by default.

use spirv::Decoration::{Binding, DescriptorSet};

use crate::{Flags, Module, TypeKind, Value};

pub(super) fn distrust_aliases(module: &mut Module) {
    let is_read_only = |buffer: Value| module.flags(buffer).contains(Flags::READ_ONLY);
    let mut buffers: Vec<_> =
        module.globals.iter().filter_map(|&global| Some((binding(module, global)?, global))).collect();
    buffers.sort_unstable();
    let shared =
        buffers.chunk_by(|a, b| a.0 == b.0).filter(|group| group.iter().any(|&(_, buffer)| !is_read_only(buffer)));
    let aliased: Vec<Value> = shared.flatten().map(|&(_, buffer)| buffer).collect();
    aliased.into_iter().for_each(|buffer| module.item_mut(buffer).flags.remove(Flags::READ_ONLY));
}

/// The set and the binding of a buffer that is an array of run-time length, which no uniform buffer is.
fn binding(module: &Module, global: Value) -> Option<[Value; 2]> {
    let (_, mut block) = module.as_pointer(module.ty(global))?;
    while let TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. } = module.kind(block) {
        block = *element;
    }
    let TypeKind::Struct(data) = module.kind(block) else { return None };
    let TypeKind::RuntimeArray { .. } = module.kind(data.members.last()?.ty) else { return None };
    let word =
        |kind| module.decorations(global).iter().find(|decoration| decoration.kind == kind)?.operands.first().copied();
    Some([word(DescriptorSet)?, word(Binding)?])
}
