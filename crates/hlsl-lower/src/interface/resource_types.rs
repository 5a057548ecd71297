//! The IR types of resources and blocks.

use hlsl_sema::types::{Access, ObjectKind, ObjectType, TextureShape, Type};
use hlsl_syntax::Loc;
use hlslc_ir::{self as ir, ImageType, Member, StructType, TypeKind};
use smol_str::{SmolStr, format_smolstr};
use spirv::{Decoration, Dim, ImageFormat, StorageClass};

use super::image_formats;
use crate::{
    context::{Context, Lowered},
    layout::{self, Layout, Layouts, MemberLayout, Parts, Rules},
    options::Options,
};

/// What kind of block a struct is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BlockKind {
    Uniform,
    ReadOnlyStorage,
    Storage,
    /// Push constants or a shader record.
    Unbound(StorageClass),
}

impl BlockKind {
    pub fn of(kind: ObjectKind) -> Option<BlockKind> {
        use ObjectKind::*;
        match kind {
            ConstantBuffer => Some(BlockKind::Uniform),
            TextureBuffer | StructuredBuffer(Access::Read) | ByteAddressBuffer(Access::Read) => {
                Some(BlockKind::ReadOnlyStorage)
            }
            StructuredBuffer(_) | ByteAddressBuffer(_) | AppendBuffer | ConsumeBuffer => Some(BlockKind::Storage),
            _ => None,
        }
    }

    pub fn class(self, options: &Options) -> StorageClass {
        match self {
            BlockKind::Unbound(class) => class,
            BlockKind::ReadOnlyStorage | BlockKind::Storage if options.target.spirv >= (1, 3) => {
                StorageClass::StorageBuffer
            }
            _ => StorageClass::Uniform,
        }
    }

    pub fn rules(self, is_texture_buffer: bool, options: &Options) -> Rules {
        match self {
            BlockKind::Uniform => Rules::uniform(options),
            _ if is_texture_buffer => Rules::texture_buffer(options),
            _ => Rules::storage(options),
        }
    }
}

/// The type of a value of a resource type: a handle, or a pointer to a buffer's block.
pub(crate) fn object_type(cx: &mut Context, ty: &Type) -> Lowered<ir::Type> {
    let (object, loc) = (ty.as_object().expect("a resource is an object"), cx.loc().unwrap_or_default());
    let Some(kind) = BlockKind::of(object.kind) else { return handle_type(cx, object, None) };
    let rules = kind.rules(object.kind == ObjectKind::TextureBuffer, cx.options);
    let layout = buffer_layout(&mut cx.interface.layouts, object, rules, loc).map_err(|error| cx.report(error))?;
    let block = block_type(cx, buffer_name(object, cx.options), &layout, kind, rules)?;
    Ok(cx.b.pointer_type(kind.class(cx.options), block))
}

/// The type of a pointer to a buffer's counter.
pub(crate) fn counter_type(cx: &mut Context) -> ir::Type {
    let block = counter_block(cx);
    cx.b.pointer_type(BlockKind::Storage.class(cx.options), block)
}

pub(super) fn counter_block(cx: &mut Context) -> ir::Type {
    let (name, member, ty) = if cx.options.is_glslang() {
        ("@count", "@count", ir::Type::U32)
    } else {
        ("type.ACSBuffer.counter", "counter", ir::Type::I32)
    };
    let mut member = Member::new(member, ty);
    member.decorations.push(cx.b.word_decoration(Decoration::Offset, 0));
    decorated_block(cx, name.into(), vec![member], BlockKind::Storage)
}

/// The layout of a buffer's block: a struct's own, or one array without a length.
pub(super) fn buffer_layout(
    layouts: &mut Layouts,
    object: &ObjectType,
    rules: Rules,
    loc: Loc,
) -> Result<Layout, hlsl_sema::Diagnostic> {
    let ty = match object.kind {
        ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer => {
            return layouts.of_type(&object.element, None, rules, loc);
        }
        ObjectKind::ByteAddressBuffer(_) => Type::array(Type::UINT, None),
        _ => Type::array(object.element.clone(), None),
    };
    let layout = layouts.of_type(&ty, object.major, rules, loc)?;
    let (size, alignment) = (layout.size, layout.alignment);
    let name = if rules.is_glslang() { "@data" } else { "" }.into();
    let member = MemberLayout { name, ty, offset: 0, layout, attributes: Default::default() };
    Ok(Layout { size, alignment, parts: Parts::Struct([member].into()) })
}

pub(super) fn buffer_name(object: &ObjectType, options: &Options) -> SmolStr {
    match &object.element {
        Type::Struct(def) if options.is_glslang() => def.name.clone(),
        Type::Void => format_smolstr!("type.{}", object.kind),
        element => format_smolstr!("type.{}.{element}", object.kind),
    }
}

pub(super) fn block_type(
    cx: &mut Context,
    name: SmolStr,
    layout: &Layout,
    kind: BlockKind,
    rules: Rules,
) -> Lowered<ir::Type> {
    let members = layout::memory_members(cx, layout.members(), rules)?;
    Ok(decorated_block(cx, name, members, kind))
}

fn decorated_block(cx: &mut Context, name: SmolStr, mut members: Vec<Member>, kind: BlockKind) -> ir::Type {
    if kind == BlockKind::ReadOnlyStorage {
        members.iter_mut().for_each(|member| member.decorations.push(Decoration::NonWritable.into()));
    }
    let is_old_storage = kind != BlockKind::Uniform && kind.class(cx.options) == StorageClass::Uniform;
    let decoration = if is_old_storage { Decoration::BufferBlock } else { Decoration::Block };
    cx.b.struct_type(StructType { name, members, decorations: vec![decoration.into()] })
}

/// The type of an image, sampler or acceleration structure, with the stated format if there is one.
pub(super) fn handle_type(cx: &mut Context, object: &ObjectType, format: Option<ImageFormat>) -> Lowered<ir::Type> {
    let kind = match object.kind {
        ObjectKind::Sampler | ObjectKind::ComparisonSampler => TypeKind::Sampler,
        ObjectKind::AccelerationStructure => TypeKind::AccelerationStructure,
        ObjectKind::Texture(shape, access) => TypeKind::Image(image(cx, &object.element, shape, access, format)?),
        ObjectKind::SampledTexture(shape) => {
            let image = TypeKind::Image(image(cx, &object.element, shape, Access::Read, format)?);
            TypeKind::SampledImage { image: cx.b.intern_type(image) }
        }
        ObjectKind::SubpassInput { multisampled } => {
            let image = image(cx, &object.element, TextureShape::D2, Access::ReadWrite, Some(ImageFormat::Unknown))?;
            TypeKind::Image(ImageType { dim: Dim::DimSubpassData, multisampled, ..image })
        }
        ObjectKind::ExtType | ObjectKind::SpirvOpaqueType => return cx.inline_type(object),
        other => return Err(cx.error(format!("{other} is not supported: Vulkan has no such resource"))),
    };
    Ok(cx.b.intern_type(kind))
}

fn image(
    cx: &mut Context,
    element: &Type,
    shape: TextureShape,
    access: Access,
    format: Option<ImageFormat>,
) -> Lowered<ImageType> {
    let is_glslang = cx.options.is_glslang();
    let has_format = (access != Access::Read || shape == TextureShape::Buffer) && !cx.options.unknown_image_format;
    let guess = || if has_format { image_formats::guess(element, is_glslang) } else { ImageFormat::Unknown };
    Ok(ImageType {
        sampled_type: cx.ir_type(&Type::Scalar(image_formats::sampled_scalar(element)))?,
        dim: match shape.dimensions() {
            _ if shape == TextureShape::Buffer => Dim::DimBuffer,
            _ if shape.is_cube() => Dim::DimCube,
            1 => Dim::Dim1D,
            2 => Dim::Dim2D,
            _ => Dim::Dim3D,
        },
        depth: if is_glslang { 0 } else { 2 },
        arrayed: shape.is_array(),
        multisampled: shape.is_multisampled(),
        sampled: if access == Access::Read { 1 } else { 2 },
        format: format.unwrap_or_else(guess),
    })
}
