//! Connects the parameters and the result of a function that the pipeline calls to the stage's inputs and outputs.

use std::sync::Arc;

use hlsl_sema::{
    decl::{Function, Modifiers, Param, ParamMode, Variable},
    hir::Definition,
    types::{ObjectKind, Type},
};

use super::{
    descriptors, mesh, modes,
    places::{self, Node, Vertices},
    signature::{self, Root},
    streams,
    system_values::Point,
};
use crate::{
    context::{Context, Lowered, Typed},
    options::Stage,
    place::{Place, Repr},
    types::element_type,
    usage::Uses,
};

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
    Copied { input: Option<Node>, output: Option<Node> },
    /// As the interface's own variables.
    InPlace(Node, Vertices),
    /// As the output stream with this number.
    Stream(u32),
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
        &Passing::Stream(number) => Ok(Place { ty: var.ty.clone(), repr: Repr::Stream(number) }),
        // Vertices that come in cannot go out again, so what is written to them stays in a copy.
        Passing::InPlace(node, vertices)
            if var.modifiers.contains(Modifiers::OUT) && !var.modifiers.intersects(mesh::MODIFIERS) =>
        {
            let inputs = places::place(cx, node, *vertices, &var.ty)?;
            let value = cx.load(&inputs)?;
            Ok(cx.spill(&value))
        }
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
    fn search(var: &Variable) -> bool {
        let is_factor = |semantic: &str| semantic.to_ascii_uppercase().ends_with("TESSFACTOR");
        var.semantic.as_deref().is_some_and(is_factor)
            || var.ty.as_struct().is_some_and(|def| def.fields.iter().any(|field| search(&field.var)))
    }
    !signature::is_too_large(&var.ty) && search(var)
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
    let (var, kind, is_glslang) = (&param.var, param.var.ty.object_kind(), cx.options.is_glslang());
    let primitive = modes::INPUT_PRIMITIVES.iter().find(|(modifier, ..)| var.modifiers.contains(*modifier));
    if let Some((_, ty, node)) = points.known_patches.iter().find(|(known, ..)| kind == Some(*known)) {
        return known_patch(cx, var, ty, node);
    }
    match (points.stage, kind, primitive, points.input) {
        (Stage::Hull, Some(ObjectKind::InputPatch), ..) => per_vertex(cx, var, Point::HullControlPointIn),
        (Stage::Domain, Some(ObjectKind::OutputPatch), ..) => per_vertex(cx, var, Point::DomainControlPointIn),
        (Stage::Domain, Some(ObjectKind::InputPatch), ..) if is_glslang => {
            per_vertex(cx, var, Point::DomainControlPointIn)
        }
        (Stage::Geometry, Some(ObjectKind::Stream(_)), ..) => {
            streams::declare(cx, var, &element_type(&var.ty)).map(Passing::Stream)
        }
        (Stage::Geometry, _, Some(&(.., wanted)), _) => {
            if arrayed(&var.ty).is_some_and(|(_, length)| length != wanted) {
                let message =
                    format!("'{}' should have {wanted} entries, one for each vertex of its primitive", var.name);
                super::warn(cx, var.loc, message);
            }
            per_vertex(cx, var, Point::GeometryVertexIn)
        }
        (Stage::Mesh, ..) if var.modifiers.intersects(mesh::MODIFIERS) => mesh::passing(cx, param),
        _ if is_glslang && (var.modifiers.contains(Modifiers::UNIFORM) || var.ty.contains_resource()) => {
            Ok(Passing::Copied { input: Some(descriptors::add_uniform(cx, var)?), output: None })
        }
        (.., Some(point)) if !var.modifiers.intersects(mesh::MODIFIERS) => {
            let root = Root { var, name: &var.name, ty: &var.ty, point, vertices: None };
            let input = (param.mode() != ParamMode::Out).then(|| signature::flatten(cx, root)).transpose()?;
            let output = (param.mode() != ParamMode::In).then(|| output(cx, var, &var.name, points)).transpose()?;
            Ok(Passing::Copied { input, output })
        }
        _ => Err(cx.error_at(var.loc, format!("this stage cannot have a parameter like '{}'", var.name))),
    }
}

/// A patch that the patch constant function shares with the hull shader, whose control points are `ty`.
fn known_patch(cx: &mut Context, var: &Variable, ty: &Type, node: &Node) -> Lowered<Passing> {
    if arrayed(&var.ty).is_some_and(|(element, _)| is_alike(element, ty)) {
        return Ok(Passing::InPlace(node.clone(), Vertices::All));
    }
    Err(cx.error_at(var.loc, format!("the control points of '{}' must be '{ty}', as in the hull shader", var.name)))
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
