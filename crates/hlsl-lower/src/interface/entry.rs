//! Wraps an entry point in a function that moves values between its parameters and the pipeline.

use std::sync::Arc;

use hlsl_sema::{decl::Function, hir::Definition};
use hlslc_ir::{self as ir, EntryPoint, Func};
use spirv::{BuiltIn, ExecutionMode, ExecutionModel, Op as S};

use super::{
    EntryState, description, hull, mesh, mesh_reads, modes,
    parameters::{Points, Signature},
    places::Vertices,
    ray_tracing, stage_variables,
};
use crate::{
    context::{Context, Lowered},
    options::Stage,
};

/// Lowers one entry point with everything that it calls.
pub(super) fn lower_entry_point<'a>(
    cx: &mut Context<'a>,
    definition: &'a Arc<Definition>,
    stage: Stage,
    name: &str,
) -> Lowered<()> {
    cx.interface.entry =
        EntryState { stage: Some(stage), function: Some(definition.function.id), ..EntryState::default() };
    cx.locate(definition.function.result.loc);
    let wrapper = cx.build_function(name, |cx| match stage {
        _ if stage.is_ray_tracing() => ray_tracing::wrap(cx, definition, stage),
        Stage::Hull => hull::wrap(cx, definition),
        _ => wrap(cx, definition, stage),
    })?;
    cx.lower_pending();
    if cx.interface.entry.uses_ordered_views && stage == Stage::Pixel {
        order_fragments(cx, wrapper);
    }
    if stage == Stage::Mesh && mesh::uses_ext(cx.options) {
        let outputs = cx.interface.entry.outputs();
        mesh_reads::mirror_outputs(&mut cx.b, &outputs);
    }
    if cx.options.describe_interface {
        description::describe_entry_point(cx, name, stage);
    }
    let (model, entry) = (execution_model(cx, stage), &mut cx.interface.entry);
    let (interface, modes) = (std::mem::take(&mut entry.kept), std::mem::take(&mut entry.modes));
    cx.b.entry_points.push(EntryPoint { name: name.into(), model, function: wrapper, interface, modes });
    Ok(())
}

fn execution_model(cx: &Context, stage: Stage) -> ExecutionModel {
    use ExecutionModel::*;
    match stage {
        Stage::Vertex => Vertex,
        Stage::Hull => TessellationControl,
        Stage::Domain => TessellationEvaluation,
        Stage::Geometry => Geometry,
        Stage::Pixel => Fragment,
        Stage::Compute => GLCompute,
        Stage::Amplification if mesh::uses_ext(cx.options) => TaskEXT,
        Stage::Amplification => TaskNV,
        Stage::Mesh if mesh::uses_ext(cx.options) => MeshEXT,
        Stage::Mesh => MeshNV,
        Stage::RayGeneration => RayGenerationKHR,
        Stage::Intersection => IntersectionKHR,
        Stage::AnyHit => AnyHitKHR,
        Stage::ClosestHit => ClosestHitKHR,
        Stage::Miss => MissKHR,
        Stage::Callable => CallableKHR,
    }
}

/// Makes the whole shader the one critical section that Vulkan allows it.
fn order_fragments(cx: &mut Context, wrapper: Func) {
    let reads = |built_in| cx.interface.entry.elements.iter().any(|element| element.built_in() == Some(built_in));
    let mode = match (reads(BuiltIn::ShadingRateKHR), reads(BuiltIn::SampleId)) {
        (true, _) => ExecutionMode::ShadingRateInterlockOrderedEXT,
        (_, true) => ExecutionMode::SampleInterlockOrderedEXT,
        _ => ExecutionMode::PixelInterlockOrderedEXT,
    };
    modes::add(cx, mode, &[]);
    let body = cx.b.function(wrapper).body;
    for (op, before) in
        [(S::BeginInvocationInterlockEXT, cx.b.first(body)), (S::EndInvocationInterlockEXT, cx.b.last(body))]
    {
        cx.b.add_before(before.expect("a body ends in a terminator"), op, ir::Type::VOID, &[]);
    }
}

fn wrap<'a>(cx: &mut Context<'a>, definition: &'a Arc<Definition>, stage: Stage) -> Lowered<()> {
    let function = &*definition.function;
    if stage == Stage::Mesh {
        mesh::declare_outputs(cx, function)?;
    }
    let signature = Signature::new(cx, function, Points::of(stage))?;
    begin(cx, function, stage)?;
    signature.call(cx, definition, Vertices::None)
}

/// Completes the signature, and starts the wrapper's code.
pub(super) fn begin<'a>(cx: &mut Context<'a>, function: &'a Function, stage: Stage) -> Lowered<()> {
    modes::declare(cx, function, stage)?;
    stage_variables::declare_signature(cx)?;
    cx.initialise_statics()
}
