//! The module as the host sees it: entry points, their inputs and outputs, and descriptors.

mod bindings;
pub mod description;
mod descriptors;
mod entry;
mod finish;
mod global_checks;
mod heaps;
mod hull;
mod image_formats;
mod locations;
mod mesh;
mod mesh_reads;
mod modes;
mod number_set;
mod parameters;
mod places;
mod ray_tracing;
mod resource_types;
mod resource_variables;
pub(crate) mod retention;
mod roots;
mod signature;
mod signature_checks;
mod stage_variables;
mod streams;
pub(crate) mod system_values;

use hlsl_sema::{
    Diagnostic,
    decl::{DeclId, Function},
    types::Type,
};
use hlsl_syntax::Loc;
use hlslc_ir::{self as ir, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{BuiltIn, Decoration, StorageClass};

pub(crate) use self::{
    finish::finish,
    heaps::heap_array,
    image_formats::channel_count,
    mesh::{await_group, dispatch_mesh, is_task_payload, set_mesh_output_counts},
    modes::{add_mode, spacing, use_derivatives},
    places::StagePlace,
    resource_types::{counter_type, object_type},
    resource_variables::{counter_variable, global_place, wide_alias},
    roots::lower_entry_points,
    streams::{append_vertex, restart_strip},
};
use crate::{
    context::{Context, Lowered, Typed},
    layout::{Layouts, MemoryTypes},
    options::Stage,
    place::Place,
};
pub(crate) use descriptors::collect as collect_descriptors;

/// What is known of the interface so far.
#[derive(Default)]
pub(crate) struct Interface {
    pub layouts: Layouts,
    pub memory_types: MemoryTypes,
    pub description: description::Description,
    descriptors: Vec<descriptors::Descriptor>,
    requests: Vec<bindings::Request>,
    /// Where each uniform global and each block lies.
    roots: FxHashMap<DeclId, places::Node>,
    /// The descriptor of each variable that has one.
    descriptor_of: FxHashMap<Value, usize>,
    /// The descriptor that gathers the loose uniforms.
    globals_block: Option<usize>,
    /// The descriptor of the array that stands for a heap, for each type taken from one.
    heaps: FxHashMap<Type, usize>,
    /// The types whose heap arrays are coherent, found when first needed.
    coherent_types: Option<FxHashSet<Type>>,
    /// Whether an array of resources takes a binding number for each element.
    arrays_take_many: bool,
    entry: EntryState,
}

impl Interface {
    /// Whether `function` is the entry point being lowered.
    pub fn is_entry_point(&self, function: &Function) -> bool {
        self.entry.function == Some(function.id)
    }
}

/// What is known of the entry point being lowered.
#[derive(Default)]
struct EntryState {
    /// `None` in a library's exported functions.
    stage: Option<Stage>,
    function: Option<DeclId>,
    elements: Vec<signature::Element>,
    built_ins: Vec<stage_variables::BuiltInVariable>,
    /// The variables that belong to it even if it does not use them.
    kept: Vec<Value>,
    modes: Vec<ir::ExecutionMode>,
    uses_ordered_views: bool,
    /// The vertex of each output stream.
    streams: Vec<places::Node>,
    /// What an amplification shader hands on.
    task_payload: Option<(Type, places::Node)>,
}

impl EntryState {
    /// The variables of its outputs, some more than once.
    fn outputs(&self) -> Vec<Value> {
        let elements = self.elements.iter().filter(|element| element.point.is_output());
        let built_ins = self.built_ins.iter().filter(|built_in| built_in.class == StorageClass::Output);
        let declared = elements.filter_map(|element| Some(element.storage.as_ref()?.variable));
        declared.chain(built_ins.map(|built_in| built_in.variable)).collect()
    }
}

/// The stage being lowered; `None` in a library's exported functions.
pub(crate) fn stage(cx: &Context) -> Option<Stage> {
    cx.interface.entry.stage
}

/// Reads a built-in input as a `ty`.
pub(crate) fn built_in(cx: &mut Context, built_in: BuiltIn, ty: &Type) -> Lowered<Typed> {
    let (variable, stored) = stage_variables::built_in_variable(cx, built_in as u32, StorageClass::Input, ty)?;
    let value = cx.load(&Place::memory(&cx.b, variable, &stored))?;
    cx.convert(value, ty)
}

/// Whether taking `ty` apart, down to its fields and the elements of its arrays of structs, gives over `limit` parts.
fn has_more_parts(ty: &Type, mut limit: u64) -> bool {
    fn spend(ty: &Type, left: &mut u64) -> Option<()> {
        *left = left.checked_sub(1)?;
        match ty {
            Type::Struct(def) => def.fields.iter().try_for_each(|field| spend(&field.var.ty, left)),
            Type::Array(array) if ty.innermost().as_struct().is_some() => {
                (0..array.length.unwrap_or(0)).try_for_each(|_| spend(&array.element, left))
            }
            _ => Some(()),
        }
    }
    spend(ty, &mut limit).is_none()
}

/// Warns of something that means less in SPIR-V than in Direct3D. As in DXC, `-WX` leaves these alone.
fn warn(cx: &mut Context, loc: Loc, message: impl Into<String>) {
    cx.diagnostics.push(Diagnostic::warning("spirv", loc, message));
}

fn decorate_with_text(cx: &mut Context, target: Value, decoration: Decoration, text: &str) {
    let text = cx.b.literal_string(text);
    cx.b.decorate(target, ir::Decoration::new(decoration, &[text]));
}
