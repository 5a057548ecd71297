//! The status of a load from a structured or byte-address buffer.
//!
//! Vulkan reports residency only for images, so such a load always counts as fully mapped. A residency code means
//! something only to the device, and none can be made up. So in a module with such a load, every status is 1 or 0.

use hlsl_sema::Diagnostic;
use hlslc_ir::{Module, Op, Type, Value, spirv::Op as S};

use super::Call;
use crate::context::Context;

/// The status of a load from a buffer, if the call asks for it.
pub(super) fn buffer_status(cx: &mut Context, call: &Call) -> Option<Value> {
    call.places.first()?;
    let message = "Vulkan gives a residency status only for textures, so this one always says 'fully mapped'";
    cx.diagnostics.push(Diagnostic::warning("vk-ignored-features", cx.loc(), message));
    cx.has_buffer_status = true;
    Some(cx.b.const_u32(1))
}

/// Tests each residency code where it arises, and makes `CheckAccessFullyMapped` look at the outcome.
pub(crate) fn decode_statuses(module: &mut Module) {
    let (zero, one) = (module.const_u32(0), module.const_u32(1));
    for inst in module.all_insts().collect::<Vec<_>>() {
        match (module.op(inst), module.operands(inst)) {
            (Op::Spv(S::ImageSparseTexelsResident), &[status]) => {
                module.set_op(inst, S::INotEqual);
                module.set_operands(inst, &[status, zero]);
            }
            (Op::Spv(S::CompositeExtract), &[pair, part])
                if is_sparse(module.op(pair)) && part == Value::literal(0) =>
            {
                let code = module.add_before(inst, S::CompositeExtract, Type::U32, &[pair, part]);
                let is_resident = module.add_before(inst, S::ImageSparseTexelsResident, Type::BOOL, &[code]);
                module.set_op(inst, S::Select);
                module.set_operands(inst, &[is_resident, one, zero]);
            }
            _ => {}
        }
    }
}

fn is_sparse(op: Op) -> bool {
    let Op::Spv(op) = op else { return false };
    (S::ImageSparseSampleImplicitLod..=S::ImageSparseDrefGather).contains(&op) || op == S::ImageSparseRead
}
