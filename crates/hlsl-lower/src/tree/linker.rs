//! The linker objects: resources, variables outside functions, and the flattened inputs and outputs.

use hlsl_sema::decl::{Modifiers, Storage};
use hlsl_sema::types::Type;
use hlsl_sema::{GlobalItem, Program};
use spirv::Decoration;

use super::expr::global_variable;
use super::node::Line;
use super::types::Spelled;
use crate::description::{Description, DescriptorType, Resource, ResourceKind, StageVariable};
use crate::options::Stage;

pub(super) fn objects<'a>(program: &Program, interface: &Description) -> Line<'a> {
    let variables = program.globals.iter().filter_map(|item| match item {
        GlobalItem::Variable(global) if matches!(global.storage, Storage::Static | Storage::GroupShared) => {
            let values = global.constant().map(|values| Line::scalars(None, &global.var.ty, values));
            Some(global_variable(global, None).with(values.unwrap_or_default()))
        }
        _ => None,
    });
    let constants = interface.specialisation_constants.iter().map(|constant| {
        let layout = layout([("constant_id", Some(constant.id))]);
        Line::new(
            None,
            format!("'{}' ({layout} specialization-constant const {})", constant.name, Spelled(&constant.ty)),
        )
    });
    let stage_variables = interface
        .entry_points
        .iter()
        .flat_map(|entry| entry.variables.iter().map(|variable| stage_variable(entry.stage, variable)));
    Line::new(None, "Linker Objects")
        .with(interface.resources.iter().map(resource))
        .with(constants)
        .with(variables)
        .with(stage_variables)
}

/// `layout( a=1 b=2)` with the entries that have a value, or nothing if none has.
fn layout<const N: usize>(entries: [(&str, Option<u32>); N]) -> String {
    let entries: String = entries.into_iter().filter_map(|(name, value)| Some(format!(" {name}={}", value?))).collect();
    if entries.is_empty() { entries } else { format!("layout({entries})") }
}

fn resource<'a>(resource: &Resource) -> Line<'a> {
    let place =
        layout([("set", resource.binding.map(|at| at.set)), ("binding", resource.binding.map(|at| at.binding))]);
    let storage =
        if resource.kind == ResourceKind::Descriptor(DescriptorType::StorageBuffer) { "buffer" } else { "uniform" };
    let ty = match &resource.layout {
        Some(block) if resource.ty == Type::Void => {
            let members = block.members().iter().map(|member| {
                format!(
                    "{} {storage} {} {}",
                    layout([("offset", Some(member.offset))]),
                    Spelled(&member.ty),
                    member.name
                )
            });
            format!("block{{{}}}", members.collect::<Vec<_>>().join(", "))
        }
        _ => Spelled(&resource.ty).to_string(),
    };
    Line::new(None, format!("'{}' ({place} {storage} {ty})", resource.name))
}

fn stage_variable<'a>(stage: Stage, variable: &StageVariable) -> Line<'a> {
    let place =
        layout([("location", variable.location), ("component", Some(variable.component).filter(|&first| first != 0))]);
    let has = |decoration| variable.qualifiers.contains(&decoration);
    let words = [
        (" centroid", has(Decoration::Centroid)),
        (" smooth", variable.modifiers.contains(Modifiers::LINEAR) && (variable.is_output || stage != Stage::Vertex)),
        (" flat", has(Decoration::Flat)),
        (" noperspective", has(Decoration::NoPerspective)),
        (" patch", has(Decoration::Patch)),
        (" sample", has(Decoration::Sample)),
        (" out", variable.is_output),
        (" in", !variable.is_output),
    ];
    let words: String = words.into_iter().filter_map(|(word, applies)| applies.then_some(word)).collect();
    let ty = variable.vertices.map_or(variable.ty.clone(), |count| Type::array(variable.ty.clone(), Some(count)));
    let built_in = variable.built_in.map_or(String::new(), |built_in| format!(" {built_in:?}"));
    Line::new(None, format!("'{}' ({place}{words} {}{built_in})", variable.name, Spelled(&ty)))
}
