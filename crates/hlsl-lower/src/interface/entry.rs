//! Wraps an entry point in a function that moves values between its parameters and the pipeline.

use std::sync::Arc;

use hlsl_sema::{
    decl::{Function, Modifiers, Param, ParamMode, Variable},
    hir::Definition,
    types::{ObjectKind, Type},
};
use hlslc_ir::{self as ir, EntryPoint, Func};
use spirv::{BuiltIn, ExecutionMode, ExecutionModel, Op as S};

use super::{
    EntryState, description, descriptors, hull, mesh, modes,
    places::{self, Node, Vertices},
    ray_tracing,
    signature::{self, Root},
    stage_variables,
    system_values::Point,
};
use crate::{
    context::{Context, Lowered, Typed},
    options::Stage,
    place::Place,
    usage::Uses,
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
        let marker = cx.b.create(op, ir::Type::VOID, &[]);
        cx.b.insert_before(before.expect("a body ends in a terminator"), marker);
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

/// Where a function's plain parameters come from and go to.
#[derive(Clone, Copy)]
pub(super) struct Points<'a> {
    pub stage: Stage,
    pub input: Option<Point>,
    pub output: Option<Point>,
    /// The number of output control points, each of which one invocation writes.
    pub output_vertices: Option<u32>,
    pub result_name: &'static str,
    /// The patches that a hull shader's main function has laid out, with their control points' types.
    pub known_patches: &'a [(ObjectKind, &'a Type, Node)],
}

impl Points<'_> {
    pub fn of(stage: Stage) -> Points<'static> {
        let (input, output) = (Point::input_of(stage), Point::output_of(stage));
        Points { stage, input, output, output_vertices: None, result_name: "@entryPointOutput", known_patches: &[] }
    }
}

/// How the wrapper serves one parameter.
pub(super) enum Passing {
    /// Through a local variable.
    Copied {
        input: Option<Node>,
        output: Option<Node>,
    },
    /// As the interface's own variables.
    InPlace(Node, Vertices),
    Stream(Node),
}

/// The parameters and result of a function that the pipeline calls.
pub(super) struct Signature {
    pub params: Vec<Passing>,
    pub result: Option<Node>,
}

impl Signature {
    pub fn new(cx: &mut Context, function: &Function, points: Points) -> Lowered<Signature> {
        let var = &function.result;
        let result = (var.ty != Type::Void).then(|| output(cx, var, points.result_name, points)).transpose()?;
        let mut params: Vec<Option<Passing>> = function.params.iter().map(|_| None).collect();
        let mut order: Vec<usize> = (0..params.len()).collect();
        if points.stage == Stage::Domain && cx.options.is_glslang() {
            // glslang numbers patch constants after control points, as it does in the hull shader.
            order.sort_by_key(|&index| holds_tessellation_factor(&function.params[index].var));
        }
        for index in order {
            params[index] = Some(passing(cx, &function.params[index], points)?);
        }
        let mut streams =
            function.params.iter().filter(|param| matches!(param.var.ty.object_kind(), Some(ObjectKind::Stream(_))));
        if let Some(second) = streams.nth(1) {
            return Err(cx.error_at(second.var.loc, "more than one output stream is not supported"));
        }
        Ok(Signature { params: params.into_iter().flatten().collect(), result })
    }

    /// Loads the inputs, calls the function, and stores its outputs for `vertices`.
    pub fn call<'a>(&self, cx: &mut Context<'a>, definition: &'a Arc<Definition>, vertices: Vertices) -> Lowered<()> {
        let function = &definition.function;
        let arguments = (function.params.iter().zip(&self.params))
            .map(|(param, passing)| argument(cx, &param.var, passing))
            .collect::<Lowered<Vec<_>>>()?;
        let usage = cx.usage(definition);
        for (position, passing) in self.params.iter().enumerate() {
            // As in DXC, vertices that are picked by a variable index keep all their inputs.
            if let (Passing::InPlace(node, _), true) = (passing, usage.of_param(position).contains(Uses::INDEXED)) {
                keep(cx, node);
            }
        }
        cx.locate(function.result.loc);
        if let (Some(value), Some(node)) = (cx.call_with_places(definition, &arguments)?, &self.result) {
            store_output(cx, node, vertices, value)?;
        }
        for (argument, passing) in arguments.iter().zip(&self.params) {
            if let Passing::Copied { output: Some(node), .. } = passing {
                let value = cx.load(argument)?;
                store_output(cx, node, vertices, value)?;
            }
        }
        Ok(())
    }
}

fn keep(cx: &mut Context, node: &Node) {
    let entry = &mut cx.interface.entry;
    match node {
        Node::Parts(parts) => parts.iter().for_each(|part| keep(cx, part)),
        &Node::Element(index) => {
            entry.kept.extend(entry.elements[index].storage.as_ref().map(|storage| storage.variable))
        }
        _ => {}
    }
}

fn store_output(cx: &mut Context, node: &Node, vertices: Vertices, value: Typed) -> Lowered<()> {
    let place = places::place(cx, node, vertices, &value.ty)?;
    cx.store(&place, value)
}

fn argument(cx: &mut Context, var: &Variable, passing: &Passing) -> Lowered<Place> {
    cx.locate(var.loc);
    match passing {
        Passing::Stream(node) => Ok(places::stream(node, &var.ty)),
        // A function that gets a copy of the inputs stays a function of its own.
        Passing::InPlace(node, vertices) if cx.options.keep_variables && !var.modifiers.intersects(mesh::MODIFIERS) => {
            let inputs = places::place(cx, node, *vertices, &var.ty)?;
            Ok(cx.load(&inputs)?.into())
        }
        Passing::InPlace(node, vertices) => places::place(cx, node, *vertices, &var.ty),
        Passing::Copied { input: None, .. } => cx.temporary(&var.ty),
        Passing::Copied { input: Some(node), output } => {
            let place = places::place(cx, node, Vertices::None, &var.ty)?;
            let value = cx.load(&place)?;
            Ok(if output.is_some() { cx.spill(&value) } else { value.into() })
        }
    }
}

pub(super) fn holds_tessellation_factor(var: &Variable) -> bool {
    let is_factor = |semantic: &str| semantic.to_ascii_uppercase().ends_with("TESSFACTOR");
    var.semantic.as_deref().is_some_and(is_factor)
        || var.ty.as_struct().is_some_and(|def| def.fields.iter().any(|field| holds_tessellation_factor(&field.var)))
}

/// Whether two types differ only in the names of their structs.
fn is_alike(a: &Type, b: &Type) -> bool {
    match (a, b) {
        (Type::Struct(a), Type::Struct(b)) if a != b => {
            a.fields.len() == b.fields.len()
                && a.fields.iter().zip(&b.fields).all(|(a, b)| is_alike(&a.var.ty, &b.var.ty))
        }
        _ => a == b,
    }
}

/// The element type and length of an array or a patch.
pub(super) fn arrayed(ty: &Type) -> Option<(&Type, u32)> {
    match ty {
        Type::Array(array) => Some((&array.element, array.length?)),
        Type::Object(patch) if matches!(patch.kind, ObjectKind::InputPatch | ObjectKind::OutputPatch) => {
            Some((&patch.element, patch.int_arg(0)?.try_into().ok()?))
        }
        _ => None,
    }
}

fn passing(cx: &mut Context, param: &Param, points: Points) -> Lowered<Passing> {
    let (var, stage) = (&param.var, points.stage);
    let misplaced =
        |cx: &mut Context| cx.error_at(var.loc, format!("this stage cannot have a parameter like '{}'", var.name));
    let primitive = modes::INPUT_PRIMITIVES.iter().find(|(modifier, ..)| var.modifiers.contains(*modifier));
    if let Some((_, ty, node)) = points.known_patches.iter().find(|(kind, ..)| var.ty.object_kind() == Some(*kind)) {
        return match arrayed(&var.ty) {
            Some((element, _)) if is_alike(element, ty) => Ok(Passing::InPlace(node.clone(), Vertices::All)),
            _ => Err(cx.error_at(
                var.loc,
                format!("the control points of '{}' must be '{ty}', as in the hull shader", var.name),
            )),
        };
    }
    match (var.ty.object_kind(), stage) {
        (Some(ObjectKind::InputPatch), Stage::Hull) => per_vertex(cx, var, Point::HullControlPointIn),
        (Some(ObjectKind::OutputPatch), Stage::Domain) => per_vertex(cx, var, Point::DomainControlPointIn),
        (Some(ObjectKind::InputPatch), Stage::Domain) if cx.options.is_glslang() => {
            per_vertex(cx, var, Point::DomainControlPointIn)
        }
        (Some(ObjectKind::Stream(_)), Stage::Geometry) => {
            let ty = var.ty.as_object().map_or(&var.ty, |stream| &stream.element);
            signature::flatten(cx, Root { var, name: &var.name, ty, point: Point::GeometryOut, vertices: None })
                .map(Passing::Stream)
        }
        (_, Stage::Geometry) if let Some(&(.., wanted)) = primitive => {
            if arrayed(&var.ty).is_some_and(|(_, length)| length != wanted) {
                super::warn(
                    cx,
                    var.loc,
                    format!("'{}' should have {wanted} entries, one for each vertex of its primitive", var.name),
                );
            }
            per_vertex(cx, var, Point::GeometryVertexIn)
        }
        _ if var.modifiers.intersects(mesh::MODIFIERS) => {
            if stage == Stage::Mesh {
                mesh::passing(cx, param)
            } else {
                Err(misplaced(cx))
            }
        }
        _ if cx.options.is_glslang() && (var.modifiers.contains(Modifiers::UNIFORM) || var.ty.contains_resource()) => {
            Ok(Passing::Copied { input: Some(descriptors::add_uniform(cx, var)?), output: None })
        }
        _ => {
            let point = points.input.ok_or_else(|| misplaced(cx))?;
            let root = Root { var, name: &var.name, ty: &var.ty, point, vertices: None };
            let input = (param.mode() != ParamMode::Out).then(|| signature::flatten(cx, root)).transpose()?;
            let output = (param.mode() != ParamMode::In).then(|| output(cx, var, &var.name, points)).transpose()?;
            Ok(Passing::Copied { input, output })
        }
    }
}

/// A parameter with an entry for each vertex or primitive.
pub(super) fn per_vertex(cx: &mut Context, var: &Variable, point: Point) -> Lowered<Passing> {
    let Some((ty, length @ 1..)) = arrayed(&var.ty) else {
        return Err(cx.error_at(var.loc, format!("'{}' must be an array with at least one entry", var.name)));
    };
    let node = signature::flatten(cx, Root { var, name: &var.name, ty, point, vertices: Some(length) })?;
    Ok(Passing::InPlace(node, Vertices::All))
}

fn output(cx: &mut Context, var: &Variable, name: &str, points: Points) -> Lowered<Node> {
    let Some(point) = points.output else {
        return Err(cx.error_at(var.loc, format!("'{}' would be an output, but this stage has none like it", var.name)));
    };
    signature::flatten(cx, Root { var, name, ty: &var.ty, point, vertices: points.output_vertices })
}
