//! Finds what Vulkan forbids and the other passes could not remove.

use la_arena::ArenaMap;
use spirv::{ExecutionMode, Op as S};

use super::writer::image_offset;
use super::{Error, MAX_NESTING, interpolants, stages};
use crate::{Module, Op, Region, Value};

const UNRESOLVED: &str =
    "cannot tell at compile time which resource this is; choose among resources by indexing one global array of them";

pub(super) fn check(module: &Module) -> Result<(), Error> {
    let mut depths = ArenaMap::<Region, u32>::with_capacity(module.code.regions.len());
    let reaching = stages::reaching(module);
    for function in module.functions() {
        for inst in module.walk(module.function(function).body) {
            let fault = if module.op(inst).is_construct() {
                let depth = module.parent(inst).and_then(|region| depths.get(region)).map_or(1, |depth| depth + 1);
                module.regions(inst).for_each(|region| _ = depths.insert(region, depth));
                (depth > MAX_NESTING)
                    .then(|| format!("after inlining, control flow is nested more than {MAX_NESTING} deep"))
            } else if module.op(inst) == Op::Spv(S::SetMeshOutputsEXT) {
                excess_of_mesh_outputs(module, inst)
            } else {
                fault(module, inst).or_else(|| stages::fault(module, inst, reaching[function])).map(String::from)
            };
            if let Some(message) = fault {
                return Err(Error { location: blame(module, inst), message });
            }
        }
    }
    Ok(())
}

fn fault(module: &Module, inst: Value) -> Option<&'static str> {
    let (op, ty, operands) = (module.op(inst), module.ty(inst), module.operands(inst));
    let class = |pointer: Value| module.as_pointer(module.ty(pointer)).map(|(class, _)| class);
    let is_unset = |&operand: &Value| {
        module.is_undef(operand) && class(operand).is_some() && module.holds_resource(module.ty(operand))
    };
    match op {
        _ if operands.first().is_some_and(is_unset) => Some("this resource is used before it is assigned"),
        Op::Spv(S::SampledImage) if module.op(operands[1]) == Op::Spv(S::ConstantNull) => {
            Some("a combined image sampler's sampler can only be used with a combined image")
        }
        Op::Param if module.parent(inst).and_then(|region| module.owner(region)).is_none() => None,
        Op::Param | Op::Result | Op::Spv(S::Select | S::CompositeConstruct) if module.holds_resource(ty) => {
            Some(UNRESOLVED)
        }
        Op::Spv(S::Variable) if !module.is_storable(module.pointee(inst)) => Some(UNRESOLVED),
        Op::Spv(S::Store) if module.holds_resource(module.ty(operands[1])) => Some("a resource cannot be stored here"),
        _ if interpolants::is_unresolved(module, inst) => Some(if op == Op::AtVertex {
            "only a pixel shader's 'nointerpolation' input can be read at a vertex"
        } else {
            "only a pixel shader's 32-bit input can be evaluated at a position"
        }),
        Op::Spv(S::ImageGather | S::ImageDrefGather | S::ImageSparseGather | S::ImageSparseDrefGather) => None,
        _ => image_offset(op, operands)
            .filter(|(_, offset)| offset.is_inst())
            .map(|_| "a texel offset must be a constant, except in a gather"),
    }
}

/// Says so if a mesh shader sets a count that is known to be above what its outputs have room for.
fn excess_of_mesh_outputs(module: &Module, inst: Value) -> Option<String> {
    let kinds = [(ExecutionMode::OutputVertices, "vertices"), (ExecutionMode::OutputPrimitivesEXT, "primitives")];
    kinds.into_iter().zip(module.operands(inst)).find_map(|((mode, what), &count)| {
        let count = module.as_constant(count)?;
        let stated = module.entry_points.iter().flat_map(|entry| &entry.modes).filter(|stated| stated.mode == mode);
        let room = stated.filter_map(|stated| module.as_literal(stated.operands[0])).max()?;
        (count > room.into()).then(|| format!("this sets {count} {what}, and the outputs have room for {room}"))
    })
}

/// A phi or a temporary is not something the user wrote, so the fault is shown where its value is finally used.
fn blame(module: &Module, mut inst: Value) -> crate::Location {
    const MAX_STEPS: usize = 16;
    for _ in 0..MAX_STEPS {
        let mut users = module.users(inst).filter(|&user| module.parent(user).is_some() && !module.op(user).is_jump());
        match users.next() {
            Some(user) if module.holds_resource(module.ty(inst)) => inst = user,
            _ => break,
        }
    }
    module.location(inst)
}
