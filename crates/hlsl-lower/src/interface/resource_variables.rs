//! Declares the variable of a descriptor when it is first used.

use hlsl_sema::{
    Diagnostic,
    attribute::{AttributeKind as Kind, Attributes},
    decl::{Global, Modifiers, Storage, Variable},
    types::{Access, ObjectKind, Scalar, Type},
};
use hlslc_ir::{self as ir, Flags, TypeKind, Value};
use smol_str::format_smolstr;
use spirv::{Decoration, StorageClass};

use super::{
    descriptors::{self, Contents, Descriptor},
    image_formats,
    places::{self, Node, Vertices},
    resource_types::{self, BlockKind},
    stage_variables::built_in_variable,
};
use crate::{
    context::{Context, Lowered},
    layout::{Layout, Layouts, Purpose, Rules},
    options::Options,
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
    const BUILT_INS: [(Kind, StorageClass); 2] =
        [(Kind::VkExtBuiltInInput, StorageClass::Input), (Kind::VkExtBuiltInOutput, StorageClass::Output)];
    let var = &global.var;
    let word = |kind| var.attributes.get(kind).and_then(|attribute| attribute.uint(0));
    if let Some((built_in, class)) = BUILT_INS.into_iter().find_map(|(kind, class)| Some((word(kind)?, class))) {
        return Ok(Node::Variable(built_in_variable(cx, built_in, class, &var.ty)?.0));
    }
    let ty = cx.ir_type(&var.ty)?;
    let (value, node) = if let (Some(id), Some(default)) = (word(Kind::VkConstantId), &global.value) {
        let default = cx.constant(&var.ty, default)?;
        let bits = cx.b.bits(default);
        let constant = cx.b.add_spec_constant(ty, bits);
        cx.b.decorate_word(constant, Decoration::SpecId, id);
        (constant, Node::Value(constant))
    } else {
        let class = cx.requested_storage_class(&var.attributes)?;
        let class = class.ok_or_else(|| cx.error(format!("'{}' cannot be used in this stage", var.name)))?;
        let variable = cx.b.add_global(class, ty, None);
        (variable, Node::Variable(variable))
    };
    annotate(cx, value, var)?;
    cx.interface.roots.insert(global.id, node.clone());
    Ok(node)
}

fn annotate(cx: &mut Context, value: Value, var: &Variable) -> Lowered<()> {
    let location = cx.location(var.loc);
    cx.b.set_location(value, location);
    cx.b.set_name(value, var.name.clone());
    cx.require_declared(&var.attributes);
    cx.decorate_as_declared(value, &var.attributes)
}

pub(super) fn mark_used(cx: &mut Context, descriptor: usize) {
    let descriptor = &cx.interface.descriptors[descriptor];
    if let Some((request, _)) = descriptor.binding {
        cx.interface.requests[request].is_used = true;
    }
    cx.interface.entry.uses_ordered_views |= descriptor.is_rasteriser_ordered();
}

/// The variable of a descriptor that is being used.
pub(super) fn variable(cx: &mut Context, descriptor: usize) -> Lowered<Value> {
    mark_used(cx, descriptor);
    cx.interface.descriptors[descriptor].variable.map_or_else(|| declare(cx, descriptor), Ok)
}

pub(super) fn declare(cx: &mut Context, index: usize) -> Lowered<Value> {
    let var = cx.interface.descriptors[index].var.clone();
    let (one, kind) = type_of_one(cx, index, &var)?;
    let class = kind.map_or(StorageClass::UniformConstant, |kind| kind.class(cx.options));
    let whole = array_of(cx, one, &var.ty);
    let variable = cx.b.add_global(class, whole, None);
    annotate(cx, variable, &var)?;
    if var.ty == Type::Void && cx.options.is_glslang() {
        // glslang's blocks have no instance names.
        cx.b.set_name(variable, "");
    }
    if kind.is_some_and(|kind| kind != BlockKind::Storage) {
        cx.b.add_flags(variable, Flags::READ_ONLY);
    }
    if cx.interface.descriptors[index].is_rasteriser_ordered() || var.modifiers.contains(Modifiers::GLOBALLY_COHERENT) {
        cx.b.decorate(variable, Decoration::Coherent);
        cx.b.add_flags(variable, Flags::VOLATILE);
    }
    decorate_access(cx, variable, &var.attributes);
    cx.interface.descriptors[index].variable = Some(variable);
    cx.interface.descriptor_of.insert(variable, index);
    Ok(variable)
}

/// The type of one of a variable's descriptors, and the kind of block that it is, if any.
fn type_of_one(cx: &mut Context, index: usize, var: &Variable) -> Lowered<(ir::Type, Option<BlockKind>)> {
    let block = cx.interface.descriptors[index].block(&mut cx.interface.layouts, cx.options);
    if let Some((layout, kind, rules)) = block.map_err(|error| cx.report(error))? {
        let name = match var.ty.innermost() {
            Type::Object(object) => resource_types::buffer_name(object, cx.options),
            Type::Struct(def) => format_smolstr!("type.PushConstant.{}", def.name),
            _ if cx.options.is_glslang() => var.name.clone(),
            _ => format_smolstr!("type.{}", var.name),
        };
        return Ok((resource_types::block_type(cx, name, &layout, kind, rules)?, Some(kind)));
    }
    let is_combined = match cx.interface.descriptors[index].contents {
        Contents::Counter => return Ok((resource_types::counter_block(cx), Some(BlockKind::Storage))),
        ref contents => matches!(contents, Contents::CombinedTexture),
    };
    let object = var.ty.innermost().as_object().expect("what is no block is a handle");
    let image = resource_types::handle_type(cx, object, stated_format(&var.attributes))?;
    Ok((if is_combined { cx.b.intern_type(TypeKind::SampledImage { image }) } else { image }, None))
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

fn stated_format(attributes: &Attributes) -> Option<spirv::ImageFormat> {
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

fn decorate_access(cx: &mut Context, variable: Value, attributes: &Attributes) {
    for attribute in attributes.iter() {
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
        let wide = Type::object(ObjectKind::StructuredBuffer(Access::ReadWrite), Type::Scalar(Scalar::U64));
        let ty = var
            .ty
            .as_array()
            .map_or(wide.clone(), |array| Type::array(wide, array.length.map(|_| var.ty.flat_len() as u32)));
        let (var, binding) = (Variable { ty, ..var.clone() }, *binding);
        cx.interface.add_descriptor(var, Contents::WideAlias, binding)
    });
    if cx.interface.descriptors[index].wide_alias.replace(alias).is_none() {
        for variable in [buffer, variable(cx, alias)?] {
            cx.b.decorate(variable, Decoration::Aliased);
            cx.b.add_flags(variable, Flags::VOLATILE);
        }
    }
    variable(cx, alias)
}
