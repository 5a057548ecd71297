//! Mesh and amplification shaders, under `SPV_EXT_mesh_shader` or the older `SPV_NV_mesh_shader`.

use hlsl_sema::{
    attribute::AttributeKind,
    decl::{Function, Global, Modifiers, Param, ParamMode, Variable},
    hir::ExprKind,
    intrinsics::Intrinsic,
    types::{Scalar, Type},
};
use hlslc_ir::{self as ir, Value};
use spirv::{BuiltIn, Decoration, ExecutionMode as Mode, MemorySemantics, Op as S, Scope, StorageClass};

use super::{
    modes,
    parameters::{self, Passing},
    places::{self, Node, Vertices},
    signature::{Element, Meaning},
    stage_variables::built_in_variable,
    system_values::{Point, Shape},
};
use crate::{
    context::{Context, Lowered},
    layout::{Layout, Rules},
    options::{Options, Stage},
    place::{Place, Repr},
};

/// The modifiers that only a mesh shader's parameters may have.
pub(super) const MODIFIERS: Modifiers =
    Modifiers::VERTICES.union(Modifiers::INDICES).union(Modifiers::PRIMITIVES).union(Modifiers::PAYLOAD);

/// Each topology with its mode and its number of vertices.
const TOPOLOGIES: &[(&str, (Mode, u8))] = &[
    ("point", (Mode::OutputPoints, 1)),
    ("line", (Mode::OutputLinesEXT, 2)),
    ("triangle", (Mode::OutputTrianglesEXT, 3)),
];

/// Whether the cross-vendor extension is used. It needs SPIR-V 1.4.
pub(super) fn uses_ext(options: &Options) -> bool {
    options.requests_extension("SPV_EXT_mesh_shader")
        || (options.extensions.is_empty() && options.target.spirv >= (1, 4))
}

/// Checks the output arrays against one another, and declares their sizes.
pub(super) fn declare_outputs(cx: &mut Context, function: &Function) -> Lowered<()> {
    let topology = modes::required(cx, function, AttributeKind::OutputTopology)?;
    let (mode, corners) = modes::choose(cx, topology, TOPOLOGIES)?;
    let index_type = Type::scalar_or_vector(Scalar::U32, corners);
    let vertices = array_length(cx, function, Modifiers::VERTICES, "vertices", None)?;
    let indices = array_length(cx, function, Modifiers::INDICES, "indices", Some(&index_type))?;
    let primitives = array_length(cx, function, Modifiers::PRIMITIVES, "primitives", None)?;
    let payload = only_parameter(cx, function, Modifiers::PAYLOAD, "payload")?;
    if let Some(payload) = payload.filter(|payload| payload.ty.as_struct().is_none()) {
        return Err(cx.error_at(payload.loc, "a payload must be a struct"));
    }
    let (Some(vertices), Some(indices)) = (vertices, indices) else {
        return Err(
            cx.error_at(function.result.loc, "a mesh shader needs an 'out vertices' and an 'out indices' array")
        );
    };
    if primitives.is_some_and(|primitives| primitives != indices) {
        return Err(cx.error_at(function.result.loc, "the 'primitives' and 'indices' arrays must have one length"));
    }
    modes::add(cx, mode, &[]);
    modes::add(cx, Mode::OutputVertices, &[vertices]);
    modes::add(cx, Mode::OutputPrimitivesEXT, &[indices]);
    Ok(())
}

fn only_parameter<'a>(
    cx: &mut Context,
    function: &'a Function,
    modifier: Modifiers,
    keyword: &str,
) -> Lowered<Option<&'a Variable>> {
    let mut found = function.params.iter().map(|param| &param.var).filter(|var| var.modifiers.contains(modifier));
    match (found.next(), found.next()) {
        (_, Some(second)) => Err(cx.error_at(second.loc, format!("only one parameter can be '{keyword}'"))),
        (first, None) => Ok(first),
    }
}

/// The length of the array with `modifier`, whose elements must be `element`, or else structs.
fn array_length(
    cx: &mut Context,
    function: &Function,
    modifier: Modifiers,
    keyword: &str,
    element: Option<&Type>,
) -> Lowered<Option<u32>> {
    let Some(var) = only_parameter(cx, function, modifier, keyword)? else { return Ok(None) };
    match parameters::arrayed(&var.ty) {
        Some((ty, length)) if element.map_or(ty.as_struct().is_some(), |element| element == ty) => Ok(Some(length)),
        _ => {
            let wanted = element.map_or("structs".into(), Type::to_string);
            Err(cx.error_at(var.loc, format!("'{keyword}' must be a one-dimensional array of {wanted}")))
        }
    }
}

/// How a parameter with one of [`MODIFIERS`] is served.
pub(super) fn passing(cx: &mut Context, param: &Param) -> Lowered<Passing> {
    let var = &param.var;
    if param.mode() != if var.modifiers.contains(Modifiers::PAYLOAD) { ParamMode::In } else { ParamMode::Out } {
        Err(cx.error_at(var.loc, "'payload' must be 'in'; 'vertices', 'indices' and 'primitives' must be 'out'"))
    } else if var.modifiers.contains(Modifiers::VERTICES) {
        parameters::per_vertex(cx, var, Point::MeshVertexOut)
    } else if var.modifiers.contains(Modifiers::PRIMITIVES) {
        parameters::per_vertex(cx, var, Point::MeshPrimitiveOut)
    } else if var.modifiers.contains(Modifiers::INDICES) {
        Ok(indices(cx, var))
    } else {
        Ok(Passing::InPlace(payload(cx, &var.ty, StorageClass::Input)?, Vertices::None))
    }
}

fn indices(cx: &mut Context, var: &Variable) -> Passing {
    use BuiltIn::*;
    let (ty, length) = parameters::arrayed(&var.ty).expect("the outputs have been checked");
    let (corners, point) = (ty.flat_len() as u8, Point::MeshPrimitiveOut);
    let (element, vertices) = if uses_ext(cx.options) {
        let built_in =
            [PrimitivePointIndicesEXT, PrimitiveLineIndicesEXT, PrimitiveTriangleIndicesEXT][usize::from(corners) - 1];
        let meaning = Meaning::BuiltIn(built_in, Shape::Int(corners));
        (Element { vertices: Some(length), ..Element::new(var, ty, point, meaning) }, Vertices::All)
    } else {
        let meaning = Meaning::BuiltIn(PrimitiveIndicesNV, Shape::Uints(length.saturating_mul(corners.into())));
        (Element::new(var, &var.ty, point, meaning), Vertices::None)
    };
    let elements = &mut cx.interface.entry.elements;
    elements.push(element);
    Passing::InPlace(Node::Element(elements.len() - 1), vertices)
}

/// Declares the payload. The older extension has it among the inputs or outputs, as `class` says.
fn payload(cx: &mut Context, ty: &Type, class: StorageClass) -> Lowered<Node> {
    if uses_ext(cx.options) {
        let pointee = cx.ir_type(ty)?;
        return Ok(Node::Variable(cx.b.add_global(StorageClass::TaskPayloadWorkgroupEXT, pointee, None)));
    }
    let loc = cx.loc().unwrap_or_default();
    let layout =
        cx.interface.layouts.of_type(ty, None, Rules::storage(cx.options), loc).map_err(|error| cx.report(error))?;
    per_task_variables(cx, ty, &layout, 0, class)
}

fn per_task_variables(cx: &mut Context, ty: &Type, layout: &Layout, offset: u32, class: StorageClass) -> Lowered<Node> {
    if ty.as_struct().is_some_and(|def| def.fields.len() == layout.members().len()) {
        let members = layout
            .members()
            .iter()
            .map(|member| per_task_variables(cx, &member.ty, &member.layout, member.offset, class));
        return members.collect::<Lowered<_>>().map(Node::Parts);
    }
    let pointee = cx.ir_type(ty)?;
    let variable = cx.b.add_global(class, pointee, None);
    cx.b.decorate(variable, Decoration::PerTaskNV);
    cx.b.decorate_word(variable, Decoration::Offset, offset);
    Ok(Node::Variable(variable))
}

/// Whether a `groupshared` variable is what `DispatchMesh` hands on, and so can live in the payload's memory.
pub(crate) fn is_task_payload(cx: &Context, global: &Global) -> bool {
    if cx.options.stage != Some(Stage::Amplification) || !uses_ext(cx.options) {
        return false;
    }
    let mut payloads = cx.program.definitions.iter().flat_map(|definition| {
        let body = &definition.body;
        body.exprs.values().filter_map(move |expr| match &expr.kind {
            ExprKind::Intrinsic(call) if call.intrinsic == Intrinsic::DispatchMesh => {
                Some(&body[call.args.last()?.value].kind)
            }
            _ => None,
        })
    });
    let is_it = |payload: &ExprKind| matches!(payload, ExprKind::Global(named) if named.id == global.id);
    payloads.next().is_some_and(is_it) && payloads.all(is_it)
}

/// The barrier that `DispatchMesh` implies. It precedes the arguments, which the group may have counted together.
pub(crate) fn await_group(cx: &mut Context) {
    let semantics = MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::ACQUIRE_RELEASE;
    let [workgroup, semantics] = [Scope::Workgroup as u32, semantics.bits()].map(|word| cx.b.const_u32(word));
    cx.b.emit(S::ControlBarrier, ir::Type::VOID, &[workgroup, workgroup, semantics]);
}

/// `DispatchMesh(x, y, z, payload)`.
pub(crate) fn dispatch_mesh(cx: &mut Context, [x, y, z]: [Value; 3], source: &Place) -> Lowered<()> {
    if super::stage(cx) != Some(Stage::Amplification) {
        return Err(cx.error("DispatchMesh is only for amplification shaders"));
    }
    let node = match &source.repr {
        Repr::Memory(memory) if memory.class(&cx.b) == StorageClass::TaskPayloadWorkgroupEXT => {
            Node::Variable(memory.root)
        }
        _ => copy_payload(cx, source)?,
    };
    match node {
        Node::Variable(payload) if uses_ext(cx.options) => {
            cx.b.emit(S::EmitMeshTasksEXT, ir::Type::VOID, &[x, y, z, payload]);
            Ok(())
        }
        _ => {
            let count = [y, x].into_iter().fold(z, |count, factor| cx.b.emit(S::IMul, ir::Type::U32, &[factor, count]));
            store_count(cx, BuiltIn::TaskCountNV, count)
        }
    }
}

fn copy_payload(cx: &mut Context, source: &Place) -> Lowered<Node> {
    let node = match cx.interface.entry.task_payload.clone() {
        Some((ty, node)) if ty == source.ty => node,
        Some((ty, _)) => return Err(cx.error(format!("a shader has one type of payload, and '{ty}' came first"))),
        None => payload(cx, &source.ty, StorageClass::Output)?,
    };
    cx.interface.entry.task_payload = Some((source.ty.clone(), node.clone()));
    let (target, value) = (places::place(cx, &node, Vertices::None, &source.ty)?, cx.load(source)?);
    cx.store(&target, value).map(|()| node)
}

/// `SetMeshOutputCounts(vertices, primitives)`.
pub(crate) fn set_mesh_output_counts(cx: &mut Context, vertices: Value, primitives: Value) -> Lowered<()> {
    if super::stage(cx) != Some(Stage::Mesh) {
        return Err(cx.error("SetMeshOutputCounts is only for mesh shaders"));
    }
    if !uses_ext(cx.options) {
        return store_count(cx, BuiltIn::PrimitiveCountNV, primitives);
    }
    cx.b.emit(S::SetMeshOutputsEXT, ir::Type::VOID, &[vertices, primitives]);
    Ok(())
}

fn store_count(cx: &mut Context, built_in: BuiltIn, count: Value) -> Lowered<()> {
    let (variable, _) = built_in_variable(cx, built_in as u32, StorageClass::Output, &Type::UINT)?;
    cx.b.store(variable, count);
    Ok(())
}
