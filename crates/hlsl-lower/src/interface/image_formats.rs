//! The formats of storage images and texel buffers.

use hlsl_sema::types::{Scalar, Type};
use spirv::ImageFormat::{self, *};

/// A format that an attribute can name.
#[derive(Clone, Copy)]
pub(super) struct NamedFormat(pub ImageFormat);

/// The format that `vk::image_format` or one of glslang's `spv::format_*` attributes calls `name`.
pub(super) fn named(name: &str) -> Option<NamedFormat> {
    let format = match name.trim_prefix("format_") {
        "r11g11b10f" => Some(R11fG11fB10f),
        // The others are called as in SPIR-V.
        name => (0..).map_while(ImageFormat::from_u32).find(|format| format!("{format:?}").eq_ignore_ascii_case(name)),
    };
    format.map(NamedFormat)
}

impl NamedFormat {
    /// Whether Vulkan lets an image of this format hold `element`.
    pub fn suits(self, element: &Type) -> bool {
        let wanted = match self.0 {
            Unknown => return true,
            R64i => Scalar::I64,
            R64ui => Scalar::U64,
            Rgba32i | Rgba16i | Rgba8i | R32i | Rg32i | Rg16i | Rg8i | R16i | R8i => Scalar::I32,
            Rgba32ui | Rgba16ui | Rgba8ui | R32ui | Rgb10a2ui | Rg32ui | Rg16ui | Rg8ui | R16ui | R8ui => Scalar::U32,
            _ => Scalar::F32,
        };
        sampled_scalar(element) == wanted
    }
}

/// How many channels a format has at least.
pub(crate) fn channel_count(format: ImageFormat) -> u8 {
    match format {
        Unknown | R32f | R16f | R16 | R8 | R16Snorm | R8Snorm | R64i | R32i | R16i | R8i | R64ui | R32ui | R16ui
        | R8ui => 1,
        Rg32f | Rg16f | Rg16 | Rg8 | Rg16Snorm | Rg8Snorm | Rg32i | Rg16i | Rg8i | Rg32ui | Rg16ui | Rg8ui => 2,
        R11fG11fB10f => 3,
        _ => 4,
    }
}

fn texel_scalar(element: &Type) -> Scalar {
    match element.innermost() {
        Type::Struct(def) => def.fields.first().map_or(Scalar::F32, |field| texel_scalar(&field.var.ty)),
        ty => ty.scalar().unwrap_or(Scalar::F32),
    }
}

/// The type in which Vulkan delivers the components of a texel of type `element`.
pub(super) fn sampled_scalar(element: &Type) -> Scalar {
    match texel_scalar(element) {
        wide @ (Scalar::I64 | Scalar::U64) => wide,
        scalar if scalar.is_float() => Scalar::F32,
        scalar if scalar.is_signed() => Scalar::I32,
        _ => Scalar::U32,
    }
}

/// The format that is assumed of an image that states none.
pub(super) fn guess(element: &Type, is_glslang: bool) -> ImageFormat {
    let scalar = if is_glslang { sampled_scalar(element) } else { texel_scalar(element) };
    let [one, two, four] = match scalar {
        Scalar::F32 => [R32f, Rg32f, Rgba32f],
        Scalar::I32 => [R32i, Rg32i, Rgba32i],
        Scalar::U32 => [R32ui, Rg32ui, Rgba32ui],
        Scalar::Half | Scalar::Min10Float | Scalar::Min16Float => [R16f, Rg16f, Rgba16f],
        Scalar::Min12Int | Scalar::Min16Int => [R16i, Rg16i, Rgba16i],
        Scalar::Min16Uint => [R16ui, Rg16ui, Rgba16ui],
        Scalar::I64 => [R64i, Unknown, Unknown],
        Scalar::U64 => [R64ui, Unknown, Unknown],
        _ => [Unknown; 3],
    };
    match element.flat_len() {
        1 => one,
        2 => two,
        3 if !is_glslang => Unknown,
        _ => four,
    }
}
