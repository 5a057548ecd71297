//! Hull shaders, whose two functions become one tessellation control shader:
//!
//! ```text
//! outputs[id] = main(..);  barrier;  if id == 0 { patch constants = patch_function(inputs, outputs) }
//! ```

use std::sync::Arc;

use hlsl_sema::{
    Program,
    attribute::AttributeKind,
    hir::Definition,
    types::{ObjectKind, Type},
};
use hlslc_ir as ir;
use rustc_hash::FxHashSet;
use spirv::{BuiltIn, ExecutionMode, Op as S, Scope};

use super::{
    entry, modes,
    parameters::{self, Passing, Points, Signature},
    places::Vertices,
    system_values::Point,
};
use crate::{
    context::{Context, Lowered},
    options::Stage,
};

/// Direct3D allows 32, and Vulkan devices little more.
const MAX_CONTROL_POINTS: u32 = 1024;

pub(super) fn wrap<'a>(cx: &mut Context<'a>, definition: &'a Arc<Definition>) -> Lowered<()> {
    let function = &*definition.function;
    let patch_function = patch_function(cx, definition)?;
    let attribute = modes::required(cx, function, AttributeKind::OutputControlPoints)?;
    let count = attribute.uint(0).filter(|count| (1..=MAX_CONTROL_POINTS).contains(count));
    let count = count
        .ok_or_else(|| cx.error_at(attribute.loc, format!("a patch has 1 to {MAX_CONTROL_POINTS} control points")))?;
    modes::add(cx, ExecutionMode::OutputVertices, &[count]);

    if let Some(patch_function) = patch_function {
        check_pair(cx, definition, patch_function, count)?;
    }
    let main = Signature::new(cx, function, Points { output_vertices: Some(count), ..Points::of(Stage::Hull) })?;
    let mut known_patches =
        Vec::from_iter(main.result.clone().map(|node| (ObjectKind::OutputPatch, &function.result.ty, node)));
    for (param, passing) in function.params.iter().zip(&main.params) {
        if let (Some((ty, _)), Passing::InPlace(node, _)) = (parameters::arrayed(&param.var.ty), passing) {
            known_patches.push((ObjectKind::InputPatch, ty, node.clone()));
        }
    }
    let points = Points {
        input: Some(Point::PatchFunctionIn),
        output: Some(Point::PatchConstantOut),
        result_name: "@patchConstantOutput",
        known_patches: &known_patches,
        ..Points::of(Stage::Hull)
    };
    let patch = patch_function.map(|patch| Ok((Signature::new(cx, &patch.function, points)?, patch))).transpose()?;

    entry::begin(cx, function, Stage::Hull)?;
    let id = super::built_in(cx, BuiltIn::InvocationId, &Type::UINT)?.value;
    main.call(cx, definition, Vertices::One(id))?;
    let Some((signature, patch_function)) = patch else { return Ok(()) };
    let [workgroup, invocation, zero] =
        [Scope::Workgroup as u32, Scope::Invocation as u32, 0].map(|word| cx.b.const_u32(word));
    cx.b.emit(S::ControlBarrier, ir::Type::VOID, &[workgroup, invocation, zero]);
    let is_first = cx.b.emit(S::IEqual, ir::Type::BOOL, &[id, zero]);
    cx.if_else(is_first, |cx| signature.call(cx, patch_function, Vertices::None).map(|()| None), |_| Ok(None)).map(drop)
}

/// The two functions must agree on the sizes of the patches, and neither may call the other.
fn check_pair(cx: &mut Context, main: &Definition, patch_function: &Definition, outputs: u32) -> Lowered<()> {
    let length = |definition: &Definition, kind| {
        let patch = definition.function.params.iter().find(|param| param.var.ty.object_kind() == Some(kind))?;
        parameters::arrayed(&patch.var.ty).map(|(_, length)| length)
    };
    let name = patch_function.function.name();
    for (kind, real) in
        [(ObjectKind::InputPatch, length(main, ObjectKind::InputPatch)), (ObjectKind::OutputPatch, Some(outputs))]
    {
        let Some((declared, real)) = length(patch_function, kind).zip(real) else { continue };
        if declared > real || (declared < real && !cx.options.is_glslang()) {
            let message = format!("the {kind} of '{name}' has {declared} control points, but the shader's has {real}");
            return Err(cx.error_at(patch_function.function.result.loc, message));
        }
    }
    if reaches(cx.program, main, patch_function) || reaches(cx.program, patch_function, main) {
        let message = format!("a hull shader and its patch constant function '{name}' cannot call each other");
        return Err(cx.error_at(main.function.result.loc, message));
    }
    Ok(())
}

fn reaches(program: &Program, from: &Definition, to: &Definition) -> bool {
    let (mut seen, mut open) = (FxHashSet::default(), vec![from]);
    while let Some(caller) = open.pop() {
        let new = caller.callees.iter().filter(|(callee, _)| seen.insert(callee.id));
        open.extend(new.filter_map(|(callee, _)| program.definition(callee.id)).map(|callee| &**callee));
    }
    seen.contains(&to.function.id)
}

/// The function that `[patchconstantfunc]` names; glslang can do without one. DXC takes the last of that name that has
/// tessellation factors to give.
fn patch_function<'a>(cx: &mut Context<'a>, main: &'a Definition) -> Lowered<Option<&'a Arc<Definition>>> {
    if cx.options.is_glslang() && !main.function.result.attributes.has(AttributeKind::PatchConstantFunc) {
        return Ok(None);
    }
    let attribute = modes::required(cx, &main.function, AttributeKind::PatchConstantFunc)?;
    let name = attribute.string(0).unwrap_or_default();
    let gives_factors = |candidate: &&Arc<Definition>| {
        let function = &candidate.function;
        function
            .params
            .iter()
            .map(|param| &param.var)
            .chain([&function.result])
            .any(parameters::holds_tessellation_factor)
    };
    match cx
        .program
        .functions_named(name)
        .filter(|candidate| gives_factors(candidate) || cx.options.is_glslang())
        .last()
    {
        Some(found) => Ok(Some(found)),
        None => Err(cx.error_at(attribute.loc, format!("there is no function '{name}' that gives SV_TessFactor"))),
    }
}
