//! Declares the variables of a signature's elements, with their decorations.

use hlsl_sema::{
    attribute::AttributeKind,
    decl::Modifiers,
    types::{Scalar, Type},
};
use hlslc_ir::{Flags, Value};
use spirv::{BuiltIn, Decoration, StorageClass};

use super::{
    locations,
    signature::{Element, ElementStorage, Meaning},
    signature_checks,
    system_values::{Point, Shape},
};
use crate::{
    context::{Context, Lowered},
    options::{Options, Stage},
};

/// A built-in variable of the current entry point. Vulkan allows only one for each built-in and direction.
pub(super) struct BuiltInVariable {
    pub built_in: u32,
    pub class: StorageClass,
    pub variable: Value,
    /// For one vertex.
    pub ty: Type,
}

/// Checks and numbers the current entry point's elements, and gives each its variable.
pub(super) fn declare_signature(cx: &mut Context) -> Lowered<()> {
    let mut elements = std::mem::take(&mut cx.interface.entry.elements);
    signature_checks::check(&elements, cx.options).map_err(|error| cx.report(error))?;
    for is_output in [false, true] {
        let side = elements.iter_mut().filter(|element| element.point.is_output() == is_output).collect();
        locations::assign(side, cx.options).map_err(|error| cx.report(error))?;
    }
    for index in 0..elements.len() {
        elements[index].storage = Some(declare(cx, &elements[index], &elements)?);
    }
    cx.interface.entry.elements = elements;
    Ok(())
}

fn declare(cx: &mut Context, element: &Element, all: &[Element]) -> Lowered<ElementStorage> {
    let class = if element.point.is_output() { StorageClass::Output } else { StorageClass::Input };
    let (ty, first_scalar) = match element.meaning {
        Meaning::BuiltIn(_, Shape::Distances) => distances(element, all, cx.options.is_glslang()),
        Meaning::BuiltIn(_, shape) => (built_in_type(shape, &element.ty), 0),
        _ => (ordinary_type(&element.ty, element.component), 0),
    };
    let is_of_primitive = matches!(element.meaning, Meaning::BuiltIn(_, Shape::Int(_))) && !element.point.is_output();
    let vertices = element.vertices.filter(|_| !is_of_primitive);
    let storage = |variable, ty| ElementStorage { variable, ty, is_arrayed: vertices.is_some(), first_scalar };
    if let Some(shared) = element.built_in().and_then(|built_in| find_built_in(cx, built_in as u32, class)) {
        return Ok(storage(shared.variable, shared.ty.clone()));
    }
    let one = cx.ir_type(&ty)?;
    let whole = vertices.map_or(one, |length| cx.b.array_type(one, length));
    let variable = cx.b.add_global(class, whole, None);
    let location = cx.location(element.loc);
    cx.b.set_location(variable, location);
    cx.b.set_name(variable, element.name.clone());
    decorate(cx, variable, element)?;
    if let Some(built_in) = element.built_in() {
        cx.interface.entry.built_ins.push(BuiltInVariable {
            built_in: built_in as u32,
            class,
            variable,
            ty: ty.clone(),
        });
    }
    if cx.options.stage_io.preserve || (element.point.is_output() && keeps_unwritten(element, cx.options)) {
        cx.interface.entry.kept.push(variable);
    }
    Ok(storage(variable, ty))
}

/// Whether an output stays although nothing writes to it. With packing, DXC drops all but float matrices; built-ins take
/// no location, so they stay too.
fn keeps_unwritten(element: &Element, options: &Options) -> bool {
    let is_float_matrix = matches!(element.ty.innermost(), Type::Matrix(scalar, 2.., 2..) if scalar.is_float());
    !options.stage_io.pack || element.built_in().is_some() || is_float_matrix
}

fn find_built_in<'a>(cx: &'a Context, built_in: u32, class: StorageClass) -> Option<&'a BuiltInVariable> {
    cx.interface.entry.built_ins.iter().find(|known| known.built_in == built_in && known.class == class)
}

/// The variable of a built-in that no parameter stands for, and its type, which is `ty` unless it already exists.
pub(super) fn built_in_variable(
    cx: &mut Context,
    built_in: u32,
    class: StorageClass,
    ty: &Type,
) -> Lowered<(Value, Type)> {
    if let Some(known) = find_built_in(cx, built_in, class) {
        return Ok((known.variable, known.ty.clone()));
    }
    let pointee = cx.ir_type(ty)?;
    let variable = cx.b.add_global(class, pointee, None);
    cx.b.decorate_word(variable, Decoration::BuiltIn, built_in);
    let stage = cx.interface.entry.stage;
    if stage == Some(Stage::Pixel)
        && class == StorageClass::Input
        && ty.innermost().scalar().is_some_and(Scalar::is_integer)
    {
        cx.b.decorate(variable, Decoration::Flat);
    }
    mark_if_volatile(cx, variable, BuiltIn::from_u32(built_in));
    cx.interface.entry.built_ins.push(BuiltInVariable { built_in, class, variable, ty: ty.clone() });
    Ok((variable, ty.clone()))
}

/// Some built-ins change while a shader runs, so the optimiser must keep each load.
fn mark_if_volatile(cx: &mut Context, variable: Value, built_in: Option<BuiltIn>) {
    use BuiltIn::*;
    let stage = cx.interface.entry.stage;
    let changes = match built_in {
        Some(HelperInvocation) => cx.options.target.spirv >= (1, 6),
        Some(RayTmaxKHR) => stage == Some(Stage::Intersection),
        Some(SubgroupSize | SubgroupLocalInvocationId) => {
            stage.is_some_and(|s| s.is_ray_tracing() && s != Stage::AnyHit)
        }
        _ => false,
    };
    if changes {
        cx.b.add_flags(variable, Flags::VOLATILE);
    }
}

/// The type that Vulkan demands, with the declared signedness.
fn built_in_type(shape: Shape, declared: &Type) -> Type {
    let integer = if declared.innermost().scalar().is_some_and(Scalar::is_signed) { Scalar::I32 } else { Scalar::U32 };
    match shape {
        Shape::Bool => Type::BOOL,
        Shape::Int(length) => Type::scalar_or_vector(integer, length),
        Shape::Float(length) => Type::scalar_or_vector(Scalar::F32, length),
        Shape::IntArray(length) => Type::array(Type::Scalar(integer), Some(length.into())),
        Shape::FloatArray(length) => Type::array(Type::FLOAT, Some(length.into())),
        Shape::Uints(length) => Type::array(Type::UINT, Some(length)),
        Shape::Distances => Type::FLOAT,
    }
}

/// The array that clip or cull distances share in order of semantic index, and where `element` starts in it.
fn distances(element: &Element, all: &[Element], is_glslang: bool) -> (Type, u32) {
    let is_sibling =
        |other: &&Element| other.meaning == element.meaning && other.point.is_output() == element.point.is_output();
    let mut siblings: Vec<&Element> = all.iter().filter(is_sibling).collect();
    siblings.sort_by_key(|sibling| sibling.semantic.as_ref().map(|semantic| semantic.index));
    let (mut length, mut start) = (0u32, 0);
    for sibling in siblings {
        let count = sibling.ty.flat_len() as u32;
        if is_glslang && length % 4 + count > 4 {
            length = length.next_multiple_of(4);
        }
        if std::ptr::eq(sibling, element) {
            start = length;
        }
        length += count;
    }
    (Type::array(Type::FLOAT, Some(length)), start)
}

/// A variable with a location holds no `bool`, and no matrix unless it starts at the first component.
fn ordinary_type(ty: &Type, component: u32) -> Type {
    match *ty {
        Type::Array(ref array) => Type::array(ordinary_type(&array.element, component), array.length),
        Type::Matrix(scalar, rows @ 2.., columns @ 2..) if component != 0 => {
            Type::array(ordinary_type(&Type::Vector(scalar, columns), component), Some(rows.into()))
        }
        _ if ty.scalar() == Some(Scalar::Bool) => ty.with_scalar(Scalar::U32),
        Type::Enum(ref def) if def.underlying == Scalar::U32 => Type::INT,
        _ => ty.clone(),
    }
}

fn decorate(cx: &mut Context, variable: Value, element: &Element) -> Lowered<()> {
    let index = element.attributes.get(AttributeKind::VkIndex).and_then(|index| index.uint(0));
    let words = [
        (Decoration::BuiltIn, element.built_in().map(|built_in| built_in as u32)),
        (Decoration::Location, element.location),
        (Decoration::Component, Some(element.component).filter(|&component| component != 0)),
        (Decoration::Index, index),
        (Decoration::Stream, Some(element.stream).filter(|&stream| stream != 0)),
    ];
    for (decoration, word) in words {
        if let Some(word) = word {
            cx.b.decorate_word(variable, decoration, word);
        }
    }
    for decoration in qualifiers(element, cx.options.is_glslang()) {
        cx.b.decorate(variable, decoration);
    }
    if let Some(semantic) = element.semantic.as_ref().filter(|_| cx.options.reflection_decorations) {
        let text = if cx.options.is_glslang() { semantic.text.to_uppercase().into() } else { semantic.text.clone() };
        super::decorate_with_text(cx, variable, Decoration::UserSemantic, &text);
    }
    if element.modifiers.contains(Modifiers::PRECISE) {
        cx.b.add_flags(variable, Flags::PRECISE);
    }
    if element.built_in().is_none() && element.ty.innermost().scalar().is_some_and(Scalar::is_min_precision) {
        cx.b.add_flags(variable, Flags::RELAXED);
    }
    mark_if_volatile(cx, variable, element.built_in());
    cx.require_declared(&element.attributes);
    cx.decorate_as_declared(variable, &element.attributes)
}

/// The decorations that say how an element is interpolated, and how often it occurs.
pub(super) fn qualifiers(element: &Element, is_glslang: bool) -> impl Iterator<Item = Decoration> + use<> {
    use {BuiltIn::*, Point::*};
    let (point, built_in) = (element.point, element.built_in());
    let is_interpolated = match point {
        PixelIn | VertexOut | MeshVertexOut => true,
        _ => is_glslang && point.is_output() && point != PixelOut,
    };
    let is_discrete = match (element.meaning, element.ty.innermost().scalar()) {
        (Meaning::BuiltIn(_, shape), _) => point == PixelIn && matches!(shape, Shape::Int(_) | Shape::IntArray(_)),
        (_, Some(Scalar::F64)) => point == PixelIn,
        _ => element.must_be_flat() && (point == PixelIn || !is_glslang),
    };
    let takes_modifiers = is_interpolated
        && !is_discrete
        && matches!(built_in, None | Some(FragCoord | BaryCoordKHR | BaryCoordNoPerspKHR));
    let has = |modifier| takes_modifiers && element.modifiers.contains(modifier);
    let has_mode = |modifier| has(modifier) && built_in.is_none() && !(is_glslang && has(Modifiers::LINEAR));
    let is_indices = matches!(
        built_in,
        Some(PrimitivePointIndicesEXT | PrimitiveLineIndicesEXT | PrimitiveTriangleIndicesEXT | PrimitiveIndicesNV)
    );
    let candidates = [
        (Decoration::Flat, (is_interpolated && is_discrete) || has_mode(Modifiers::NO_INTERPOLATION)),
        (Decoration::NoPerspective, has_mode(Modifiers::NO_PERSPECTIVE)),
        (Decoration::Centroid, has(Modifiers::CENTROID)),
        (Decoration::Sample, has(Modifiers::SAMPLE) && !(is_glslang && has(Modifiers::CENTROID))),
        (Decoration::Patch, point.is_per_patch() && matches!(built_in, None | Some(TessLevelOuter | TessLevelInner))),
        (Decoration::PerPrimitiveEXT, point == MeshPrimitiveOut && !is_indices),
    ];
    candidates.into_iter().filter_map(|(decoration, applies)| applies.then_some(decoration))
}
