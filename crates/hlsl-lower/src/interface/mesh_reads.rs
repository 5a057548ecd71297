//! Lets a mesh shader read its outputs, which `SPV_EXT_mesh_shader` forbids.
//!
//! An output that is read gets a mirror in the group's memory. Each store goes to both, and each load to the mirror.

use hlslc_ir::{self as ir, Module, Op, Value};
use rustc_hash::FxHashMap;
use spirv::{Op as S, StorageClass};

/// Rewrites the accesses to those of `outputs` that are read.
pub(super) fn mirror_outputs(module: &mut Module, outputs: &[Value]) {
    let is_access = |&inst: &Value| {
        matches!(module.op(inst), Op::Spv(S::Load | S::Store))
            && outputs.contains(&module.root(module.operands(inst)[0]))
    };
    let (loads, stores): (Vec<Value>, Vec<Value>) =
        module.all_insts().filter(is_access).partition(|&inst| module.op(inst) == Op::Spv(S::Load));
    let mut mirrors = FxHashMap::default();
    for load in loads {
        let output = module.root(module.operands(load)[0]);
        let add = || module.add_global(StorageClass::Workgroup, module.pointee(output), None);
        let mirror = *mirrors.entry(output).or_insert_with(add);
        let pointer = same_part(module, module.operands(load)[0], mirror, load);
        module.set_operand(load, 0, pointer);
    }
    for store in stores {
        let [target, value] = [0, 1].map(|position| module.operands(store)[position]);
        if let Some(&mirror) = mirrors.get(&module.root(target)) {
            let pointer = same_part(module, target, mirror, store);
            module.add_before(store, S::Store, ir::Type::VOID, &[pointer, value]);
        }
    }
}

/// The part of `mirror` that `pointer` is of its own variable, computed before `user`.
fn same_part(module: &mut Module, pointer: Value, mirror: Value, user: Value) -> Value {
    let Some(mut operands) = module.defined_by(pointer, S::AccessChain).map(<[Value]>::to_vec) else { return mirror };
    operands[0] = same_part(module, operands[0], mirror, user);
    let ty = module.pointer_type(StorageClass::Workgroup, module.pointee(pointer));
    module.add_before(user, S::AccessChain, ty, &operands)
}
