//! Finds the functions from which lowering starts: the entry points, and a library's exports.

use std::sync::Arc;

use hlsl_sema::{Diagnostic, attribute::AttributeKind, decl::Modifiers, hir::Definition};
use rustc_hash::FxHashSet;

use super::{EntryState, descriptors, entry::lower_entry_point, modes};
use crate::{
    context::{Context, Lowered},
    options::Stage,
};

/// The names that `[shader]` takes.
const STAGES: &[(&str, Stage)] = &[
    ("vertex", Stage::Vertex),
    ("hull", Stage::Hull),
    ("domain", Stage::Domain),
    ("geometry", Stage::Geometry),
    ("pixel", Stage::Pixel),
    ("compute", Stage::Compute),
    ("amplification", Stage::Amplification),
    ("mesh", Stage::Mesh),
    ("raygeneration", Stage::RayGeneration),
    ("intersection", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closesthit", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
];

/// Lowers the entry point that the options name, or all those of a library, with everything that they call.
pub(crate) fn lower_entry_points(cx: &mut Context) -> Lowered<()> {
    descriptors::collect(cx)?;
    let options = cx.options;
    let Some(stage) = options.stage else { return lower_library(cx) };
    let has_position = matches!(stage, Stage::Vertex | Stage::Domain | Stage::Geometry | Stage::Mesh);
    if options.stage_io.invert_y && !has_position && !options.is_glslang() {
        return Err(
            cx.error_at(None, "-fvk-invert-y is only for vertex, domain, geometry and mesh shaders, and libraries")
        );
    }
    let definition = find_entry_point(cx, options.entry_point.as_deref().unwrap_or("main"))?;
    if !options.is_glslang() {
        declared_stage(cx, definition, Some(stage))?;
    }
    lower_entry_point(cx, definition, stage, options.entry_point_name.as_deref().unwrap_or(definition.function.name()))
}

/// A function in a namespace must be named in full.
fn find_entry_point<'a>(cx: &mut Context<'a>, name: &'a str) -> Lowered<&'a Arc<Definition>> {
    let is_named_in_full = |definition: &&Arc<Definition>| name.starts_with(definition.function.prefix.as_str());
    let mut candidates = cx.program.functions_named(name).filter(is_named_in_full);
    match (candidates.next(), candidates.next()) {
        (Some(only), None) => Ok(only),
        (Some(first), Some(second)) => {
            let mut error =
                Diagnostic::error(second.function.result.loc, format!("the entry point '{name}' is overloaded"));
            error.note(first.function.result.loc, "the other one is here");
            Err(cx.report(error))
        }
        _ => Err(cx.error_at(None, format!("there is no function '{name}' to be the entry point"))),
    }
}

/// The stage on which the profile and a function's `[shader]` attributes must agree.
fn declared_stage(cx: &mut Context, definition: &Definition, mut stage: Option<Stage>) -> Lowered<Option<Stage>> {
    for attribute in definition.function.result.attributes.all(AttributeKind::Shader) {
        if attribute.string(0) == Some("node") {
            return Err(cx.error_at(attribute.loc, "work graphs are not supported"));
        }
        let named = modes::choose(cx, attribute, STAGES)?;
        if *stage.get_or_insert(named) != named {
            return Err(cx.error_at(attribute.loc, "[shader] contradicts the profile, or an earlier [shader]"));
        }
    }
    Ok(stage)
}

fn lower_library(cx: &mut Context) -> Lowered<()> {
    let (mut result, mut names, mut exports) = (Ok(()), FxHashSet::default(), Vec::new());
    for definition in cx.program.definitions.iter().filter(|definition| definition.function.receiver.is_none()) {
        let (declared, name) = (&definition.function.result, definition.function.name());
        match declared_stage(cx, definition, None)? {
            Some(stage) if names.insert((stage, name)) => {
                result = result.and(lower_entry_point(cx, definition, stage, name))
            }
            Some(_) => {
                result = Err(cx.error_at(declared.loc, format!("two entry points of one stage are called '{name}'")))
            }
            None if declared.modifiers.contains(Modifiers::EXPORT) => exports.push(definition),
            None => {}
        }
    }
    let can_link = cx.options.target.vulkan.is_none();
    if names.is_empty() && (exports.is_empty() || !can_link) {
        let message = "a library needs a function with [shader]; 'export' is only for -fspv-target-env=universal1.5, \
                       since Vulkan cannot link modules";
        return Err(cx.error_at(exports.first().map(|export| export.function.result.loc), message));
    }
    cx.interface.entry = EntryState::default();
    for definition in exports.into_iter().filter(|_| can_link) {
        cx.check_for_recursion(definition)?;
        let function = cx.function(definition)?;
        cx.b.function_mut(function).exported = true;
    }
    result
}
