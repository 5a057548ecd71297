//! A module's interface as plain data, for reflection and listings.

use hlsl_sema::{
    GlobalItem,
    attribute::AttributeKind,
    decl::Modifiers,
    hir,
    types::{Access, ObjectKind, TextureShape, Type},
};
use hlsl_syntax::Loc;
use hlslc_ir::Value;
use smol_str::SmolStr;
use spirv::{BuiltIn, Decoration, ExecutionMode, StorageClass};

use super::{
    descriptors::{Contents, Descriptor},
    resource_types::BlockKind,
    stage_variables,
};
use crate::{
    context::{Context, Lowered},
    layout::Layout,
    options::{SetBinding, Stage},
};

/// All that the source declares to the host, whether the module uses it or not.
#[derive(Clone, Debug, Default)]
pub struct Description {
    /// In the module's order.
    pub entry_points: Vec<EntryPoint>,
    /// In the order in which they take bindings.
    pub resources: Vec<Resource>,
    /// In source order.
    pub specialisation_constants: Vec<SpecialisationConstant>,
}

/// An entry point.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    /// Its name in the module.
    pub name: SmolStr,
    /// Its stage.
    pub stage: Stage,
    /// The result's parts, then each parameter's.
    pub variables: Vec<StageVariable>,
    /// Its execution modes, with their literal operands.
    pub modes: Vec<(ExecutionMode, Vec<u32>)>,
}

/// One input or output of a stage.
#[derive(Clone, Debug)]
pub struct StageVariable {
    /// The name of its variable.
    pub name: SmolStr,
    /// With its index.
    pub semantic: Option<SmolStr>,
    /// The type of its variable, for one vertex.
    pub ty: Type,
    /// The length of the array around that, if it has an entry for each vertex or primitive.
    pub vertices: Option<u32>,
    /// Whether the stage writes it.
    pub is_output: bool,
    /// Absent for a built-in.
    pub location: Option<u32>,
    /// The first component of the location that it takes.
    pub component: u32,
    /// The built-in that it is, if any.
    pub built_in: Option<BuiltIn>,
    /// `Flat`, `Patch` and the like.
    pub qualifiers: Vec<Decoration>,
    /// As written.
    pub modifiers: Modifiers,
    /// Its variable in the IR, which the optimiser may drop.
    pub variable: Value,
}

/// A descriptor, an array of descriptors, a block of push constants or a shader record.
#[derive(Clone, Debug)]
pub struct Resource {
    /// As declared; `$Globals` or `$Global` for the block of loose uniforms.
    pub name: SmolStr,
    /// `Void` for a `cbuffer`, a `tbuffer` or the block of loose uniforms. A counter has its buffer's type.
    pub ty: Type,
    /// What the host must supply.
    pub kind: ResourceKind,
    /// Absent for push constants, shader records and the heaps of `SPV_EXT_descriptor_heap`.
    pub binding: Option<SetBinding>,
    /// The layout of a buffer's block.
    pub layout: Option<Layout>,
    /// The index of its counter among [`Description::resources`].
    pub counter: Option<usize>,
    /// Its variable in the IR, if anything names it. The optimiser may still drop that.
    pub variable: Option<Value>,
    /// Where it is declared.
    pub loc: Loc,
}

/// How the host supplies a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResourceKind {
    /// In a descriptor set.
    Descriptor(DescriptorType),
    /// In the command buffer.
    PushConstants,
    /// In a ray-tracing pipeline's shader binding table.
    ShaderRecord,
}

/// Vulkan's descriptor types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum DescriptorType {
    Sampler,
    CombinedImageSampler,
    SampledImage,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    UniformBuffer,
    StorageBuffer,
    InputAttachment,
    AccelerationStructure,
}

/// A constant that the host may set when it makes a pipeline.
#[derive(Clone, Debug)]
pub struct SpecialisationConstant {
    /// As declared.
    pub name: SmolStr,
    /// The argument of `vk::constant_id`.
    pub id: u32,
    /// A scalar type.
    pub ty: Type,
    /// Its value unless the host sets one.
    pub default: hir::Value,
}

pub(super) fn describe_entry_point(cx: &mut Context, name: &str, stage: Stage) {
    let entry = &cx.interface.entry;
    let variables = entry.elements.iter().filter_map(|element| {
        let storage = element.storage.as_ref()?;
        Some(StageVariable {
            name: element.name.clone(),
            semantic: element.semantic.as_ref().map(|semantic| semantic.text.clone()),
            ty: storage.ty.clone(),
            vertices: element.vertices.filter(|_| storage.is_arrayed),
            is_output: element.point.is_output(),
            location: element.location,
            component: element.component,
            built_in: element.built_in(),
            qualifiers: stage_variables::qualifiers(element, cx.options.is_glslang()).collect(),
            modifiers: element.modifiers,
            variable: storage.variable,
        })
    });
    let word = |&operand: &Value| cx.b.as_literal(operand).unwrap_or_else(|| cx.b.bits(operand) as u32);
    let modes = entry.modes.iter().map(|mode| (mode.mode, mode.operands.iter().map(word).collect())).collect();
    let described = EntryPoint { name: name.into(), stage, variables: variables.collect(), modes };
    cx.interface.description.entry_points.push(described);
}

pub(super) fn describe_resources(cx: &mut Context, bound: &[Option<SetBinding>]) -> Lowered<()> {
    let interface = &mut cx.interface;
    let is_listed =
        |descriptor: &Descriptor| !matches!(descriptor.contents, Contents::CombinedSampler | Contents::WideAlias);
    let positions = interface
        .descriptors
        .iter()
        .scan(0, |next, descriptor| Some(std::mem::replace(next, *next + usize::from(is_listed(descriptor)))));
    let positions: Vec<usize> = positions.collect();
    let resources = interface.descriptors.iter().zip(bound).filter(|(descriptor, _)| is_listed(descriptor)).map(
        |(descriptor, &binding)| {
            let block = descriptor.block(&mut interface.layouts, cx.options)?;
            Ok(Resource {
                name: descriptor.var.name.clone(),
                ty: descriptor.var.ty.clone(),
                kind: kind(descriptor, block.as_ref().map(|(_, kind, _)| *kind)),
                binding,
                layout: block.map(|(layout, ..)| layout),
                counter: descriptor.counter.map(|counter| positions[counter]),
                variable: descriptor.variable,
                loc: descriptor.var.loc,
            })
        },
    );
    let resources = resources.collect::<Result<_, _>>();
    cx.interface.description.resources = resources.map_err(|error| cx.report(error))?;
    cx.interface.description.specialisation_constants =
        cx.program.globals.iter().filter_map(specialisation_constant).collect();
    Ok(())
}

fn specialisation_constant(item: &GlobalItem) -> Option<SpecialisationConstant> {
    let GlobalItem::Variable(global) = item else { return None };
    let id = global.var.attributes.get(AttributeKind::VkConstantId)?.uint(0)?;
    let default = *global.value.as_ref()?.first()?;
    Some(SpecialisationConstant { name: global.var.name.clone(), id, ty: global.var.ty.clone(), default })
}

fn kind(descriptor: &Descriptor, block: Option<BlockKind>) -> ResourceKind {
    use ObjectKind::*;
    ResourceKind::Descriptor(match (block, &descriptor.contents, descriptor.var.ty.innermost().object_kind()) {
        (Some(BlockKind::Unbound(StorageClass::PushConstant)), ..) => return ResourceKind::PushConstants,
        (Some(BlockKind::Unbound(_)), ..) => return ResourceKind::ShaderRecord,
        (Some(BlockKind::Uniform), ..) => DescriptorType::UniformBuffer,
        (Some(_), ..) | (_, Contents::Counter, _) => DescriptorType::StorageBuffer,
        (_, Contents::CombinedTexture, _) | (.., Some(SampledTexture(_))) => DescriptorType::CombinedImageSampler,
        (.., Some(Texture(TextureShape::Buffer, Access::Read))) => DescriptorType::UniformTexelBuffer,
        (.., Some(Texture(TextureShape::Buffer, _))) => DescriptorType::StorageTexelBuffer,
        (.., Some(Texture(_, Access::Read))) => DescriptorType::SampledImage,
        (.., Some(Texture(..))) => DescriptorType::StorageImage,
        (.., Some(SubpassInput { .. })) => DescriptorType::InputAttachment,
        (.., Some(AccelerationStructure)) => DescriptorType::AccelerationStructure,
        _ => DescriptorType::Sampler,
    })
}
