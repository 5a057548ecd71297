//! Unfiltered reads, writes and queries of textures, typed buffers and subpass inputs.

use hlsl_sema::intrinsics::{Intrinsic as I, Role, has_levels};
use hlsl_sema::types::{Scalar, Type as HlslType};
use hlslc_ir::spirv::{Dim, Op as S, StorageClass};
use hlslc_ir::{Builder, ImageType, Type, TypeKind, Value};
use smallvec::SmallVec;

use super::image_access::{Access, bare_image, image_type, texel_type};
use super::ops::{Ops, Values};
use super::{Call, sample_position};
use crate::context::{Context, Lowered, Typed};
use crate::interface;
use crate::place::Texel;

/// The `Sampled` operand of an image type that is read through a sampler or fetched from.
const SAMPLED: u8 = 1;

pub(super) fn lower(cx: &mut Context, call: &Call) -> Lowered<Values> {
    let texture = cx.load(call.receiver())?.value;
    let (b, kind) = (&mut cx.b, call.object_kind());
    let image = bare_image(b, texture);
    let (mut access, position) = Access::new(call.intrinsic.roles(kind), &call.args, !call.places.is_empty());
    let position = match (call.intrinsic, position) {
        (I::GetSamplePosition, _) => return Ok(SmallVec::from([sample_position::lower(b, image, call.args[0])])),
        (I::BufferDimensions | I::ImageDimensions | I::MipDimensions, _) => {
            return Ok(dimensions(b, image, access.level, call.intrinsic.roles(kind)));
        }
        (_, Some(position)) if has_levels(kind) => {
            let last = b.lanes(b.ty(position)).1 - 1;
            access.level = Some(b.extract(position, last));
            b.swizzle(position, &[0, 1, 2][..last as usize])
        }
        (_, Some(position)) => position,
        (_, None) => {
            let ty = b.vector_type(Type::I32, 2);
            b.zero(ty)
        }
    };
    let position = add_variable_offset(b, position, &mut access);
    let mut outcome = read(b, image, position, &access);
    outcome[0] = from_texel(cx, outcome[0], call.result)?.value;
    Ok(outcome)
}

/// Vulkan takes only constant offsets here, but a texel's position can simply be moved.
fn add_variable_offset(b: &mut Builder, position: Value, access: &mut Access) -> Value {
    let Some(&offset) = access.offsets.first().filter(|&&offset| !b.is_constant(offset)) else { return position };
    access.offsets.clear();
    let mut lanes = b.parts(offset);
    let count = b.lanes(b.ty(position)).1;
    lanes.resize(count as usize, b.const_i32(0));
    let offset = b.join(&lanes);
    b.same(S::IAdd, &[position, offset])
}

fn read(b: &mut Builder, image: Value, position: Value, access: &Access) -> Values {
    let is_fetch = image_type(b, b.ty(image)).sampled == SAMPLED;
    let ops = if is_fetch { [S::ImageFetch, S::ImageSparseFetch] } else { [S::ImageRead, S::ImageSparseRead] };
    let texel = texel_type(b, image);
    access.read(b, ops, texel, &[image, position])
}

fn has_mip_levels(image: ImageType) -> bool {
    image.sampled == SAMPLED && !image.multisampled && image.dim != Dim::DimBuffer
}

fn dimensions(b: &mut Builder, image: Value, level: Option<Value>, roles: impl Iterator<Item = Role>) -> Values {
    let roles: SmallVec<Role, 6> = roles.collect();
    let is_size = |role: &&Role| matches!(role, Role::Width | Role::Height | Role::Depth | Role::Layers);
    let ty = b.vector_type(Type::U32, roles.iter().filter(is_size).count() as u32);
    let size = if has_mip_levels(image_type(b, b.ty(image))) {
        let level = level.unwrap_or_else(|| b.const_i32(0));
        b.emit(S::ImageQuerySizeLod, ty, &[image, level])
    } else {
        b.emit(S::ImageQuerySize, ty, &[image])
    };
    let mut outcome = b.parts(size);
    match roles.last() {
        Some(Role::LevelCount) => outcome.push(b.emit(S::ImageQueryLevels, Type::U32, &[image])),
        Some(Role::SampleCount) => outcome.push(b.emit(S::ImageQuerySamples, Type::U32, &[image])),
        _ => {}
    }
    outcome
}

/// The image that a subscript names, and its level or sample.
fn subscript(b: &mut Builder, texel: &Texel) -> (Value, Access) {
    let image = bare_image(b, texel.texture.value);
    let description = image_type(b, b.ty(image));
    let mut second =
        |applies: bool| applies.then(|| texel.level.as_ref().map_or_else(|| b.const_i32(0), |level| level.value));
    let (level, sample) = (second(has_mip_levels(description)), second(description.multisampled));
    (image, Access { level, sample, ..Access::default() })
}

fn element(texel: &Texel) -> &HlslType {
    &texel.texture.ty.as_object().expect("a texture is an object").element
}

/// Reads `texture[position]`.
pub(crate) fn read_texel(cx: &mut Context, texel: &Texel) -> Lowered<Typed> {
    let (image, access) = subscript(&mut cx.b, texel);
    let components = read(&mut cx.b, image, texel.coordinate.value, &access)[0];
    from_texel(cx, components, element(texel))
}

/// Writes `texture[position]`.
pub(crate) fn write_texel(cx: &mut Context, texel: &Texel, value: Typed) -> Lowered<()> {
    let (image, access) = subscript(&mut cx.b, texel);
    let b = &cx.b;
    let ImageType { sampled_type, format, .. } = image_type(b, b.ty(image));
    let scalar = component_scalar(b, sampled_type);
    let count = element(texel).flat_len() as u8;
    let components = cx.convert(value, &HlslType::scalar_or_vector(scalar, count))?.value;
    // Vulkan wants a value for each channel of the format. As in DXIL, the first stands in for those that are missing.
    let channels = interface::channel_count(format);
    let components = if channels > count && !cx.options.is_glslang() {
        let lanes: SmallVec<u32, 4> = (0..channels).map(|lane| if lane < count { lane.into() } else { 0 }).collect();
        cx.b.swizzle(components, &lanes)
    } else {
        components
    };
    let mut operands = SmallVec::from(&[image, texel.coordinate.value, components]);
    access.append_operands(&mut cx.b, &mut operands);
    cx.b.emit(S::ImageWrite, Type::VOID, &operands);
    Ok(())
}

/// The address of `texture[position]`, for atomics.
pub(super) fn texel_pointer(cx: &mut Context, texel: &Texel) -> Lowered<Value> {
    let image = if cx.is_descriptor(&texel.source) { texel.source.clone() } else { cx.spill(&texel.texture) };
    let image = cx.pointer(&image)?;
    let b = &mut cx.b;
    let sample = texel.level.as_ref().map_or_else(|| b.const_u32(0), |sample| sample.value);
    let component = image_type(b, b.pointee(image)).sampled_type;
    let ty = b.pointer_type(StorageClass::Image, component);
    Ok(b.emit(S::ImageTexelPointer, ty, &[image, texel.coordinate.value, sample]))
}

/// Converts the components that an image gave to the type that the shader asked for.
pub(super) fn from_texel(cx: &mut Context, components: Value, ty: &HlslType) -> Lowered<Typed> {
    let b = &cx.b;
    let (component, count) = b.lanes(b.ty(components));
    let raw = HlslType::scalar_or_vector(component_scalar(b, component), count as u8);
    if ty.flat_len() > 4 {
        return Err(cx.error(format!("'{ty}' does not fit in the four components of a texel")));
    }
    cx.convert(Typed { value: components, ty: raw }, ty)
}

fn component_scalar(b: &Builder, component: Type) -> Scalar {
    match *b.kind(component) {
        TypeKind::Int { width: 64, signed: true } => Scalar::I64,
        TypeKind::Int { width: 64, signed: false } => Scalar::U64,
        TypeKind::Int { signed: true, .. } => Scalar::I32,
        TypeKind::Int { signed: false, .. } => Scalar::U32,
        _ => Scalar::F32,
    }
}
