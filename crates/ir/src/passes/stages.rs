//! Which stages may use which operations, storage classes and built-ins.

use la_arena::ArenaMap;
use spirv::{BuiltIn, Decoration, ExecutionModel as Model, Op as S, Scope, StorageClass};

use crate::{Effect, Func, Module, Op, Value};

bitflags::bitflags! {
    /// A set of stages.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct Stages: u16 {
        const PIXEL = 1;
        const COMPUTE = 1 << 1;
        /// Mesh and amplification shaders.
        const MESH = 1 << 2;
        /// The same in NVIDIA's older extension.
        const MESH_NV = 1 << 3;
        const HULL = 1 << 4;
        const GENERATION = 1 << 5;
        const INTERSECTION = 1 << 6;
        const ANY_HIT = 1 << 7;
        const CLOSEST_HIT = 1 << 8;
        const MISS = 1 << 9;
        const CALLABLE = 1 << 10;
        const OTHER = 1 << 11;
    }
}

impl Stages {
    fn of(model: Model) -> Stages {
        match model {
            Model::Fragment => Stages::PIXEL,
            Model::GLCompute => Stages::COMPUTE,
            Model::MeshEXT | Model::TaskEXT => Stages::MESH,
            Model::MeshNV | Model::TaskNV => Stages::MESH_NV,
            Model::TessellationControl => Stages::HULL,
            Model::RayGenerationKHR => Stages::GENERATION,
            Model::IntersectionKHR => Stages::INTERSECTION,
            Model::AnyHitKHR => Stages::ANY_HIT,
            Model::ClosestHitKHR => Stages::CLOSEST_HIT,
            Model::MissKHR => Stages::MISS,
            Model::CallableKHR => Stages::CALLABLE,
            _ => Stages::OTHER,
        }
    }
}

/// The stages whose entry points reach each function.
pub(super) fn reaching(module: &Module) -> ArenaMap<Func, Stages> {
    let mut pending: Vec<_> =
        module.entry_points.iter().map(|entry| (entry.function, Stages::of(entry.model))).collect();
    if let [(_, only)] = pending[..] {
        return module.functions().map(|function| (function, only)).collect();
    }
    let mut reached: ArenaMap<Func, Stages> = module.functions().map(|function| (function, Stages::empty())).collect();
    while let Some((function, stage)) = pending.pop() {
        if !reached[function].contains(stage) {
            reached[function] |= stage;
            let calls = module.walk(module.function(function).body).filter(|&inst| module.op(inst) == Op::Call);
            pending.extend(calls.map(|call| (module.callee(call), stage)));
        }
    }
    reached
}

/// Why `inst` cannot run in all of `stages`, if it cannot.
pub(super) fn fault(module: &Module, inst: Value, stages: Stages) -> Option<&'static str> {
    let (allowed, message) = rule(module, inst)?;
    (!allowed.contains(stages)).then_some(message)
}

type Rule = (Stages, &'static str);

const GROUPS: Stages = Stages::COMPUTE.union(Stages::MESH).union(Stages::MESH_NV);
const TRACING: Stages = Stages::GENERATION.union(Stages::CLOSEST_HIT).union(Stages::MISS);
const HITS: Stages = Stages::ANY_HIT.union(Stages::CLOSEST_HIT);
const OBJECTS: Stages = HITS.union(Stages::INTERSECTION);

fn rule(module: &Module, inst: Value) -> Option<Rule> {
    let Op::Spv(op) = module.op(inst) else { return None };
    let first = module.operands(inst).first().copied();
    let is_workgroup = first.and_then(|scope| module.as_constant(scope)) == Some(Scope::Workgroup as u64);
    Some(match op {
        S::Kill | S::DemoteToHelperInvocation | S::IsHelperInvocationEXT => {
            (Stages::PIXEL, "this needs a pixel shader")
        }
        S::ControlBarrier | S::MemoryBarrier if is_workgroup => {
            let patches = if op == S::ControlBarrier { Stages::HULL } else { Stages::empty() };
            (GROUPS | patches, "a group's barrier needs a compute, mesh or amplification shader")
        }
        S::TraceRayKHR | S::TraceNV => (TRACING, "only ray generation, closest hit and miss shaders can trace rays"),
        S::ExecuteCallableKHR | S::ExecuteCallableNV => (
            TRACING | Stages::CALLABLE,
            "only ray generation, closest hit, miss and callable shaders can call a shader",
        ),
        S::ReportIntersectionKHR => (Stages::INTERSECTION, "only an intersection shader can report a hit"),
        S::IgnoreIntersectionKHR | S::IgnoreIntersectionNV | S::TerminateRayKHR | S::TerminateRayNV => {
            (Stages::ANY_HIT, "only an any-hit shader can ignore a hit or end the search")
        }
        _ if Op::Spv(op).effect() == Effect::Derivative => (
            Stages::PIXEL | Stages::COMPUTE | Stages::MESH,
            "derivatives, and sampling without an explicit level, need a pixel, compute, mesh or amplification shader",
        ),
        _ => return variable_rule(module, first.filter(|operand| operand.is_item())?),
    })
}

fn variable_rule(module: &Module, variable: Value) -> Option<Rule> {
    match module.as_pointer(module.ty(variable))?.0 {
        StorageClass::Workgroup => Some((GROUPS, "groupshared memory needs a compute, mesh or amplification shader")),
        StorageClass::Input => {
            let decoration =
                module.decorations(variable).iter().find(|decoration| decoration.kind == Decoration::BuiltIn)?;
            let built_in = BuiltIn::from_u32(module.as_literal(*decoration.operands.first()?)?)?;
            Some((readers(built_in)?, "this stage does not have this system value"))
        }
        _ => None,
    }
}

/// The stages that have a built-in which is read through a function rather than a semantic.
fn readers(built_in: BuiltIn) -> Option<Stages> {
    use BuiltIn::*;
    Some(match built_in {
        LaunchIdKHR | LaunchSizeKHR => TRACING | OBJECTS | Stages::CALLABLE,
        WorldRayOriginKHR | WorldRayDirectionKHR | RayTminKHR | RayTmaxKHR | IncomingRayFlagsKHR => {
            OBJECTS | Stages::MISS
        }
        ObjectRayOriginKHR | ObjectRayDirectionKHR | ObjectToWorldKHR | WorldToObjectKHR => OBJECTS,
        InstanceId | InstanceCustomIndexKHR | RayGeometryIndexKHR => OBJECTS,
        PrimitiveId => !(TRACING | Stages::CALLABLE | Stages::COMPUTE) | OBJECTS,
        HitKindKHR | HitTNV => HITS,
        NumSubgroups | SubgroupId => GROUPS,
        HelperInvocation => Stages::PIXEL,
        _ => return None,
    })
}
