//! Descriptor heaps, as one unbounded array for each type of resource that is taken from them.
//!
//! With `-fspv-use-descriptor-heap` the arrays have a built-in in place of a binding, and the emitter merges them.

use hlsl_sema::{
    GlobalItem, Program,
    decl::{DeclId, Modifiers},
    types::{ObjectKind, Type},
};
use rustc_hash::FxHashSet;

use super::{
    bindings::{Heap, Request, Role},
    descriptors::{self, Contents},
    places::{self, Node, Vertices},
};
use crate::{
    context::{Context, Lowered},
    place::Place,
};

/// `ResourceDescriptorHeap` or `SamplerDescriptorHeap` as an unbounded array of `ty`.
pub(crate) fn heap_array(cx: &mut Context, is_sampler: bool, ty: &Type) -> Lowered<Place> {
    if cx.options.bindings.native_heaps {
        check_native_entry(cx, is_sampler, ty)?;
    }
    let array = Type::array(ty.clone(), None);
    let descriptor = cx.interface.heaps.get(ty).copied().unwrap_or_else(|| {
        let (name, heap) = if is_sampler {
            ("SamplerDescriptorHeap", Heap::Samplers)
        } else {
            ("ResourceDescriptorHeap", Heap::Resources)
        };
        let mut var = descriptors::synthetic(name.into(), array.clone(), cx.loc().unwrap_or_default());
        let is_writable = ty.object_kind().is_some_and(ObjectKind::is_writable);
        if is_writable && cx.interface.coherent_types.get_or_insert_with(|| coherent_types(cx.program)).contains(ty) {
            var.modifiers |= Modifiers::GLOBALLY_COHERENT;
        }
        let request = Request::new(&var.attributes, Role::Heap(heap), None, cx.options);
        let descriptor = cx.interface.add_bound(var, Contents::Typed, request);
        cx.interface.heaps.insert(ty.clone(), descriptor);
        descriptor
    });
    places::place(cx, &Node::Descriptor(descriptor), Vertices::None, &array)
}

/// Vulkan's own heaps keep samplers apart from everything else.
fn check_native_entry(cx: &mut Context, is_sampler: bool, ty: &Type) -> Lowered<()> {
    let fault = match ty.object_kind() {
        Some(ObjectKind::SampledTexture(_)) => "no heap holds a texture combined with a sampler",
        kind if is_sampler == matches!(kind, Some(ObjectKind::Sampler | ObjectKind::ComparisonSampler)) => {
            return Ok(());
        }
        _ => "samplers, and nothing else, come from SamplerDescriptorHeap",
    };
    Err(cx.error(format!("with -fspv-use-descriptor-heap, {fault}")))
}

/// The types that a static, a local, a parameter, a result or a field declares `globallycoherent`.
/// An entry of the heap may end up in any of those, so its array is coherent if its type is among them.
fn coherent_types(program: &Program) -> FxHashSet<Type> {
    let mut found = Coherent::default();
    for item in &program.globals {
        if let GlobalItem::Variable(global) = item
            && global.var.modifiers.contains(Modifiers::STATIC)
        {
            found.visit(&global.var.ty, global.var.modifiers);
        }
    }
    for definition in &program.definitions {
        found.visit(&definition.function.result.ty, definition.function.result.modifiers);
        definition.body.locals.values().for_each(|local| found.visit(&local.ty, local.modifiers));
    }
    found.types
}

#[derive(Default)]
struct Coherent {
    types: FxHashSet<Type>,
    visited: FxHashSet<DeclId>,
}

impl Coherent {
    fn visit(&mut self, ty: &Type, modifiers: Modifiers) {
        match ty.innermost() {
            Type::Struct(def) if ty.contains_resource() && self.visited.insert(def.id) => {
                def.fields.iter().for_each(|field| self.visit(&field.var.ty, field.var.modifiers));
            }
            ty if modifiers.contains(Modifiers::GLOBALLY_COHERENT) => _ = self.types.insert(ty.clone()),
            _ => {}
        }
    }
}
