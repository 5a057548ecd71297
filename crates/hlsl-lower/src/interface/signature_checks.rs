//! What is wrong with a signature as a whole, or with the types of its system values.

use hlsl_sema::{
    Diagnostic,
    attribute::AttributeKind,
    decl::Modifiers,
    types::{Scalar, Type},
};
use rustc_hash::FxHashSet;
use spirv::BuiltIn;

use super::{
    signature::{Element, INTERPOLATION, Meaning},
    system_values::{Point, Shape},
};
use crate::options::Options;

pub(super) fn check(elements: &[Element], options: &Options) -> Result<(), Diagnostic> {
    let mut semantics = FxHashSet::default();
    for element in elements {
        let error = |message: String| Diagnostic::error(element.loc, message);
        check_blend_index(element)?;
        if let Some(fault) = type_fault(element, options) {
            let (name, loc) =
                element.semantic.as_ref().map_or((&element.name, element.loc), |own| (&own.text, own.loc));
            return Err(Diagnostic::error(loc, format!("'{name}' {fault}")));
        }
        if options.is_glslang() {
            continue;
        }
        if let Some(fault) = interpolation_fault(element, elements) {
            return Err(error(fault.into()));
        }
        let Some(semantic) = &element.semantic else { continue };
        let may_repeat = element.is_repeated || !element.point.has_unique_semantics() || is_distance(element);
        if !may_repeat && !semantics.insert((element.point.is_output(), element.stream, semantic.text.as_str())) {
            let side = if element.point.is_output() { "output" } else { "input" };
            return Err(error(format!("the {side} semantic '{}' is used more than once", semantic.text)));
        }
    }
    Ok(())
}

fn is_distance(element: &Element) -> bool {
    matches!(element.meaning, Meaning::BuiltIn(_, Shape::Distances))
}

fn check_blend_index(element: &Element) -> Result<(), Diagnostic> {
    let Some(index) = element.attributes.get(AttributeKind::VkIndex) else { return Ok(()) };
    let (loc, message) = match element.attributes.get(AttributeKind::VkLocation) {
        _ if element.point != Point::PixelOut => (index.loc, "vk::index is only for the outputs of a pixel shader"),
        None => (index.loc, "vk::index needs vk::location(0) beside it"),
        Some(location) if location.int(0) != Some(0) => (location.loc, "dual-source blending uses location 0"),
        _ if !matches!(index.int(0), Some(0 | 1)) => (index.loc, "vk::index must be 0 or 1"),
        _ => return Ok(()),
    };
    Err(Diagnostic::error(loc, message))
}

fn type_fault(element: &Element, options: &Options) -> Option<String> {
    let Meaning::BuiltIn(built_in, shape) = element.meaning else { return None };
    let (ty, scalar) = (&element.ty, element.ty.innermost().scalar()?);
    let is_float32 = scalar.is_float() && scalar.bits() == 32;
    let is_matrix = matches!(ty.innermost(), Type::Matrix(..));
    let is_one_vector = matches!(ty.innermost(), Type::Vector(_, 4)) && ty.flat_len() == 4;
    let capacity = match shape {
        Shape::Bool => 1,
        Shape::Int(n) | Shape::Float(n) | Shape::IntArray(n) | Shape::FloatArray(n) => n.into(),
        Shape::Uints(_) | Shape::Distances => u64::MAX,
    };
    let strict_fault = match built_in {
        BuiltIn::Position if element.point == Point::VertexOut && !(is_float32 && is_one_vector) => {
            Some("must be a float4")
        }
        BuiltIn::FullyCoveredEXT if *ty != Type::UINT => Some("must be a uint"),
        BuiltIn::ClipDistance | BuiltIn::CullDistance if scalar != Scalar::F32 || is_matrix => {
            Some("must be a float, or a vector or array of floats")
        }
        _ => None,
    };
    let too_long =
        || (ty.flat_len() > capacity).then(|| format!("has room for {capacity} scalars, but '{ty}' holds more"));
    if options.is_glslang() { None } else { strict_fault.map(String::from).or_else(too_long) }
}

fn interpolation_fault(element: &Element, all: &[Element]) -> Option<&'static str> {
    if matches!(element.built_in(), Some(BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR)) {
        let index = |element: &Element| element.semantic.as_ref().map_or(0, |semantic| semantic.index);
        let mut earlier = all.iter().take_while(|other| !std::ptr::eq(*other, element));
        let clashes = |other: &Element| {
            other.is_system_value("Barycentrics")
                && (other.meaning == element.meaning || index(other) == index(element))
        };
        return if element.modifiers.contains(Modifiers::NO_INTERPOLATION) {
            Some("SV_Barycentrics cannot be 'nointerpolation'")
        } else if index(element) > 1 {
            Some("the index of SV_Barycentrics must be 0 or 1")
        } else {
            earlier.any(clashes).then_some("two SV_Barycentrics inputs must differ in index and in 'noperspective'")
        };
    }
    (element.must_be_flat() && element.modifiers.intersects(INTERPOLATION - Modifiers::NO_INTERPOLATION))
        .then_some("integers cannot be interpolated: only 'nointerpolation' is allowed here")
}
