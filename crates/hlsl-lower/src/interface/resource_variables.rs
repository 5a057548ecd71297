//! Declares the variable of a descriptor when it is first used, and binds them all at the end.

use hlsl_sema::{
    Diagnostic,
    attribute::{AttributeKind as Kind, Attributes},
    decl::{Global, Modifiers, Storage, Variable},
    types::{Access, ObjectKind, Type},
};
use hlslc_ir::{self as ir, Flags, TypeKind, Value};
use rustc_hash::FxHashSet;
use smol_str::format_smolstr;
use spirv::{Decoration, StorageClass};

use super::{
    Interface,
    bindings::{self, Heap, Role, Unbindable},
    description,
    descriptors::{self, Contents, Descriptor},
    image_formats,
    places::{self, Node, Vertices},
    resource_types::{self, BlockKind},
    stage_variables::built_in_variable,
};
use crate::{
    context::{Context, Lowered},
    layout::{Layout, Layouts, Purpose, Rules},
    options::{Options, SetBinding},
    place::Place,
};

/// The place of a global that is neither static nor `groupshared`, or that stands for a built-in.
pub(crate) fn global_place(cx: &mut Context, global: &Global) -> Lowered<Place> {
    let node = match (cx.interface.roots.get(&global.id), global.storage) {
        (Some(node), _) => node.clone(),
        (None, Storage::BufferMember { block, index }) => match cx.interface.roots.get(&block) {
            Some(&Node::Descriptor(descriptor)) => Node::Member { descriptor, index },
            _ => unreachable!("a block with members has a descriptor"),
        },
        (None, _) => declare_without_descriptor(cx, global)?,
    };
    places::place(cx, &node, Vertices::None, &global.var.ty)
}

fn declare_without_descriptor(cx: &mut Context, global: &Global) -> Lowered<Node> {
    let var = &global.var;
    let word = |kind| var.attributes.get(kind).and_then(|attribute| attribute.uint(0));
    for (kind, class) in
        [(Kind::VkExtBuiltInInput, StorageClass::Input), (Kind::VkExtBuiltInOutput, StorageClass::Output)]
    {
        if let Some(built_in) = word(kind) {
            return Ok(Node::Variable(built_in_variable(cx, built_in, class, &var.ty)?.0));
        }
    }
    let ty = cx.ir_type(&var.ty)?;
    let (value, node): (_, fn(_) -> _) =
        match (word(Kind::VkConstantId).zip(global.value.as_ref()), cx.requested_storage_class(&var.attributes)?) {
            (Some((id, default)), _) => {
                let default = cx.constant(&var.ty, default)?;
                let bits = cx.b.bits(default);
                let constant = cx.b.add_spec_constant(ty, bits);
                cx.b.decorate_word(constant, Decoration::SpecId, id);
                (constant, Node::Value)
            }
            (None, Some(class)) => (cx.b.add_global(class, ty, None), Node::Variable),
            (None, None) => return Err(cx.error(format!("'{}' cannot be used in this stage", var.name))),
        };
    annotate(cx, value, var)?;
    cx.interface.roots.insert(global.id, node(value));
    Ok(node(value))
}

fn annotate(cx: &mut Context, value: Value, var: &Variable) -> Lowered<()> {
    let location = cx.location(var.loc);
    cx.b.set_location(value, location);
    cx.b.set_name(value, var.name.clone());
    cx.require_declared(&var.attributes);
    cx.decorate_as_declared(value, &var.attributes)
}

pub(super) fn mark_used(cx: &mut Context, descriptor: usize) {
    use {Access::RasterizerOrdered as Ordered, ObjectKind::*};
    let descriptor = &cx.interface.descriptors[descriptor];
    if let Some((request, _)) = descriptor.binding {
        cx.interface.requests[request].is_used = true;
    }
    let kind = descriptor.var.ty.innermost().object_kind();
    cx.interface.entry.uses_ordered_views |=
        matches!(kind, Some(Texture(_, Ordered) | StructuredBuffer(Ordered) | ByteAddressBuffer(Ordered)));
}

/// The variable of a descriptor that is being used.
pub(super) fn variable(cx: &mut Context, descriptor: usize) -> Lowered<Value> {
    mark_used(cx, descriptor);
    cx.interface.descriptors[descriptor].variable.map_or_else(|| declare(cx, descriptor), Ok)
}

fn declare(cx: &mut Context, index: usize) -> Lowered<Value> {
    let var = cx.interface.descriptors[index].var.clone();
    let block = cx.interface.descriptors[index]
        .block(&mut cx.interface.layouts, cx.options)
        .map_err(|error| cx.report(error))?;
    let descriptor = &cx.interface.descriptors[index];
    let object = var.ty.innermost().as_object();
    let (one, kind) = match (&block, &descriptor.contents, object) {
        (Some((layout, kind, rules)), ..) => {
            let name = match (object, &var.ty) {
                (Some(object), _) => resource_types::buffer_name(object, cx.options),
                (_, Type::Struct(def)) if cx.options.is_glslang() => def.name.clone(),
                (_, Type::Struct(def)) => format_smolstr!("type.PushConstant.{}", def.name),
                _ if cx.options.is_glslang() => var.name.clone(),
                _ => format_smolstr!("type.{}", var.name),
            };
            (resource_types::block_type(cx, name, layout, *kind, *rules)?, Some(*kind))
        }
        (_, Contents::Counter, _) => (resource_types::counter_block(cx), Some(BlockKind::Storage)),
        (_, contents, object) => {
            let is_combined = matches!(contents, Contents::CombinedTexture);
            let object = object.expect("what is no block is a handle");
            let image = resource_types::handle_type(cx, object, stated_format(&var.attributes))?;
            (if is_combined { cx.b.intern_type(TypeKind::SampledImage { image }) } else { image }, None)
        }
    };
    let whole = array_of(cx, one, &var.ty);
    let variable =
        cx.b.add_global(kind.map_or(StorageClass::UniformConstant, |kind| kind.class(cx.options)), whole, None);
    annotate(cx, variable, &var)?;
    if var.ty == Type::Void && cx.options.is_glslang() {
        // glslang's blocks have no instance names.
        cx.b.set_name(variable, "");
    }
    if kind.is_some_and(|kind| kind != BlockKind::Storage) {
        cx.b.add_flags(variable, Flags::READ_ONLY);
    }
    decorate_access(cx, variable, &var);
    cx.interface.descriptors[index].variable = Some(variable);
    cx.interface.descriptor_of.insert(variable, index);
    Ok(variable)
}

impl Descriptor {
    /// The layout, kind and rules of its block, unless it is a handle or a counter.
    pub fn block(
        &self,
        layouts: &mut Layouts,
        options: &Options,
    ) -> Result<Option<(Layout, BlockKind, Rules)>, Diagnostic> {
        let (var, object) = (&self.var, self.var.ty.innermost().as_object());
        let kind = match (descriptors::unbound_class(&var.attributes), object) {
            _ if matches!(self.contents, Contents::Counter) => None,
            (Some(class), _) => Some(BlockKind::Unbound(class)),
            (None, Some(object)) => BlockKind::of(object.kind),
            (None, None) => {
                Some(if self.is_texture_buffer() { BlockKind::ReadOnlyStorage } else { BlockKind::Uniform })
            }
        };
        let Some(kind) = kind else { return Ok(None) };
        let rules = kind.rules(self.is_texture_buffer(), options).inheriting(var.modifiers.major());
        let purpose = match (&self.contents, kind) {
            (Contents::Globals(_), _) => Purpose::Globals,
            (_, BlockKind::Unbound(_)) => Purpose::PushConstants,
            _ => Purpose::Buffer,
        };
        let layout = match (self.members(), object) {
            (None, Some(object)) => resource_types::buffer_layout(layouts, object, rules, var.loc),
            (members, _) => layouts.of_block(&members.unwrap_or_default(), purpose, rules),
        };
        Ok(Some((layout?, kind, rules)))
    }
}

pub(super) fn stated_format(attributes: &Attributes) -> Option<spirv::ImageFormat> {
    let may_name_one =
        attributes.iter().filter(|stated| matches!(stated.kind, Kind::VkImageFormat | Kind::Spv | Kind::Layout));
    may_name_one.filter_map(|stated| image_formats::named(stated.string(0)?)).map(|format| format.0).next()
}

/// Vulkan allows one level of array around a descriptor, so all the levels of `declared` become one.
fn array_of(cx: &mut Context, element: ir::Type, declared: &Type) -> ir::Type {
    match declared.as_array() {
        None => element,
        Some(array) if array.length.is_some() => {
            cx.b.array_type(element, declared.flat_len().min(u32::MAX.into()) as u32)
        }
        Some(_) => cx.b.intern_type(TypeKind::RuntimeArray { element, stride: None }),
    }
}

fn decorate_access(cx: &mut Context, variable: Value, var: &Variable) {
    let is_ordered = var.ty.innermost().object_kind().is_some_and(|kind| {
        use {Access::RasterizerOrdered as Ordered, ObjectKind::*};
        matches!(kind, Texture(_, Ordered) | StructuredBuffer(Ordered) | ByteAddressBuffer(Ordered))
    });
    if is_ordered || var.modifiers.contains(Modifiers::GLOBALLY_COHERENT) {
        cx.b.decorate(variable, Decoration::Coherent);
        cx.b.add_flags(variable, Flags::VOLATILE);
    }
    for attribute in var.attributes.iter() {
        match (attribute.kind, attribute.string(0), attribute.uint(0)) {
            (Kind::VkInputAttachmentIndex, _, Some(index)) => {
                cx.b.decorate_word(variable, Decoration::InputAttachmentIndex, index)
            }
            (Kind::Spv, Some("nonwritable"), _) => cx.b.decorate(variable, Decoration::NonWritable),
            (Kind::Spv, Some("nonreadable"), _) => cx.b.decorate(variable, Decoration::NonReadable),
            _ => {}
        }
    }
}

/// The variable that holds the counter of a buffer, or the counters of an array of them.
pub(crate) fn counter_variable(cx: &mut Context, buffer: Value) -> Lowered<Value> {
    let Some(&descriptor) = cx.interface.descriptor_of.get(&buffer) else {
        return Err(cx.error("this buffer has no counter"));
    };
    let counter = descriptors::counter_of(cx, descriptor);
    variable(cx, counter)
}

/// A second variable at the binding of a byte-address buffer, which sees it as 64-bit words.
pub(crate) fn wide_alias(cx: &mut Context, buffer: Value) -> Lowered<Value> {
    let Some(&index) = cx.interface.descriptor_of.get(&buffer) else {
        return Err(cx.error("this buffer has no binding"));
    };
    let alias = cx.interface.descriptors[index].wide_alias.unwrap_or_else(|| {
        let Descriptor { var, binding, .. } = &cx.interface.descriptors[index];
        let wide =
            Type::object(ObjectKind::StructuredBuffer(Access::ReadWrite), Type::Scalar(hlsl_sema::types::Scalar::U64));
        let ty = var
            .ty
            .as_array()
            .map_or(wide.clone(), |array| Type::array(wide, array.length.map(|_| var.ty.flat_len() as u32)));
        let (var, binding) = (Variable { ty, ..var.clone() }, *binding);
        descriptors::push(cx, var, Contents::WideAlias, binding)
    });
    if cx.interface.descriptors[index].wide_alias.replace(alias).is_none() {
        for variable in [buffer, variable(cx, alias)?] {
            cx.b.decorate(variable, Decoration::Aliased);
            cx.b.add_flags(variable, Flags::VOLATILE);
        }
    }
    variable(cx, alias)
}

/// `ResourceDescriptorHeap` or `SamplerDescriptorHeap` as an unbounded array of `ty`.
pub(crate) fn heap_array(cx: &mut Context, is_sampler: bool, ty: &Type) -> Lowered<Place> {
    if cx.options.bindings.native_heaps {
        return Err(cx.error("-fspv-use-descriptor-heap is not supported; without it, heaps are arrays of descriptors"));
    }
    let array = Type::array(ty.clone(), None);
    let known = cx.interface.heaps.iter().copied().find(|&heap| cx.interface.descriptors[heap].var.ty == array);
    let descriptor = known.unwrap_or_else(|| {
        let (name, heap) = if is_sampler {
            ("SamplerDescriptorHeap", Heap::Samplers)
        } else {
            ("ResourceDescriptorHeap", Heap::Resources)
        };
        let var = descriptors::synthetic(name.into(), array.clone(), cx.loc().unwrap_or_default());
        let request = descriptors::request(&var.attributes, Role::Heap(heap), None, cx.options);
        let request = descriptors::push_request(cx, request);
        let descriptor = descriptors::push(cx, var, Contents::Typed, Some((request, 0)));
        cx.interface.heaps.push(descriptor);
        descriptor
    });
    places::place(cx, &Node::Descriptor(descriptor), Vertices::None, &array)
}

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
        Some(SetBinding { binding: places[request].binding.saturating_add(offset), ..places[request] })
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
        (Contents::Counter | Contents::WideAlias, _) => None,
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
