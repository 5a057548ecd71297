//! Binds the descriptors once all code is lowered.

use hlsl_sema::{
    Diagnostic,
    types::{ObjectKind, Type},
};
use hlslc_ir::{self as ir, Flags, Value};
use rustc_hash::FxHashSet;
use spirv::Decoration;

use super::{
    Interface,
    bindings::{self, Unbindable},
    description,
    descriptors::{Contents, Descriptor},
    resource_variables::declare,
};
use crate::{
    context::{Context, Lowered},
    options::{Options, SetBinding},
};

/// Gives the descriptors their bindings, now that it is known which are used.
pub(crate) fn finish(cx: &mut Context) -> Lowered<()> {
    if cx.options.is_glslang() {
        forget_counted_only(cx);
    }
    let places = bindings::assign(&cx.interface.requests, cx.options).map_err(|Unbindable(request, reason)| {
        let mut descriptors = cx.interface.descriptors.iter();
        let culprit = descriptors.find(|descriptor| descriptor.binding.is_some_and(|(own, _)| own == request));
        cx.error_at(culprit.map(|descriptor| descriptor.var.loc), reason)
    })?;
    let place_of = |descriptor: &Descriptor| {
        let (request, offset) = descriptor.binding?;
        places[request].map(|first| SetBinding { binding: first.binding.saturating_add(offset), ..first })
    };
    let bound: Vec<Option<SetBinding>> = cx.interface.descriptors.iter().map(place_of).collect();
    check_combined_pairs(&cx.interface.descriptors, &bound, cx.options).map_err(|error| cx.report(error))?;
    if cx.options.describe_interface {
        description::describe_resources(cx, &bound)?;
    }
    for (index, place) in bound.iter().enumerate() {
        bind(cx, index, *place)?;
    }
    if cx.options.reflection_decorations {
        (0..bound.len()).for_each(|index| decorate_for_reflection(cx, index));
    }
    Ok(())
}

/// To glslang, a buffer is not in use just because its counter is.
fn forget_counted_only(cx: &mut Context) {
    let Interface { descriptors, requests, .. } = &mut cx.interface;
    let has_used_counter =
        |buffer: &&Descriptor| buffer.counter.is_some_and(|counter| descriptors[counter].variable.is_some());
    let mut named = None;
    for buffer in descriptors.iter().filter(has_used_counter) {
        let named: &FxHashSet<Value> =
            named.get_or_insert_with(|| cx.b.all_insts().flat_map(|inst| cx.b.operands(inst)).copied().collect());
        if let Some(((request, _), variable)) = buffer.binding.zip(buffer.variable) {
            requests[request].is_used = named.contains(&variable);
        }
    }
}

fn bind(cx: &mut Context, index: usize, place: Option<SetBinding>) -> Lowered<()> {
    let descriptor = &cx.interface.descriptors[index];
    let is_kept = cx.options.bindings.preserve && !matches!(descriptor.contents, Contents::CombinedSampler);
    let variable = match descriptor.variable {
        Some(variable) => variable,
        None if is_kept => declare(cx, index)?,
        // Stated offsets can overlap, which is a fault even in a block that nothing uses.
        None if descriptor.members().is_some_and(|members| members.iter().any(|var| !var.attributes.is_empty())) => {
            return descriptor.block(&mut cx.interface.layouts, cx.options).map(drop).map_err(|error| cx.report(error));
        }
        None => return Ok(()),
    };
    if is_kept {
        cx.b.add_flags(variable, Flags::KEEP);
    }
    if let Some(SetBinding { set, binding }) = place {
        cx.b.decorate_word(variable, Decoration::DescriptorSet, set);
        cx.b.decorate_word(variable, Decoration::Binding, binding);
    } else if let Some((request, _)) = cx.interface.descriptors[index].binding
        && let Some(heap) = cx.interface.requests[request].role.built_in(&cx.options.bindings)
    {
        cx.b.decorate_word(variable, Decoration::BuiltIn, heap as u32);
    }
    Ok(())
}

fn check_combined_pairs(
    descriptors: &[Descriptor],
    bound: &[Option<SetBinding>],
    options: &Options,
) -> Result<(), Diagnostic> {
    let halves = descriptors.iter().zip(bound).filter_map(|(descriptor, place)| match descriptor.contents {
        Contents::CombinedTexture => Some((*place, true, descriptor)),
        Contents::CombinedSampler => Some((*place, false, descriptor)),
        _ => None,
    });
    let present: FxHashSet<_> = halves.clone().map(|(place, is_texture, _)| (place, is_texture)).collect();
    let mut unpaired = halves.filter(|&(place, is_texture, _)| !present.contains(&(place, !is_texture)));
    match unpaired.next().filter(|_| !options.bindings.combine_samplers) {
        Some((_, is_texture, descriptor)) => {
            let (name, partner) = (&descriptor.var.name, if is_texture { "sampler" } else { "texture" });
            let message = format!("'{name}' needs a {partner} with vk::combinedImageSampler at the same binding");
            Err(Diagnostic::error(descriptor.var.loc, message))
        }
        None => Ok(()),
    }
}

fn decorate_for_reflection(cx: &mut Context, index: usize) {
    let descriptor = &cx.interface.descriptors[index];
    let Some(variable) = descriptor.variable else { return };
    let counter = descriptor.counter.and_then(|counter| cx.interface.descriptors[counter].variable);
    let user_type = match (&descriptor.contents, descriptor.var.ty.innermost()) {
        _ if cx.options.is_glslang() || descriptor.binding.is_none() => None,
        (Contents::Counter | Contents::WideAlias | Contents::Globals(_), _) => None,
        (_, Type::Void) => Some(if descriptor.is_texture_buffer() { "tbuffer" } else { "cbuffer" }.to_owned()),
        (_, ty) if matches!(ty.object_kind(), Some(ObjectKind::Sampler | ObjectKind::ComparisonSampler)) => None,
        (_, ty) => Some(match ty.to_string().split_once('<') {
            Some((name, arguments)) => format!("{}:<{}", name.to_lowercase(), arguments.replace(", ", ",")),
            None => ty.to_string().to_lowercase(),
        }),
    };
    if let Some(counter) = counter {
        cx.b.decorate(variable, ir::Decoration::new(Decoration::CounterBuffer, &[counter]));
    }
    if let Some(user_type) = user_type {
        super::decorate_with_text(cx, variable, Decoration::UserTypeGOOGLE, &user_type);
    }
}
