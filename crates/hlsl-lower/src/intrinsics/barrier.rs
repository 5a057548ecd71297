//! Memory and execution barriers.

use hlsl_sema::intrinsics::Intrinsic as I;
use hlslc_ir::spirv::{MemorySemantics as Semantics, Op as S, Scope};
use hlslc_ir::{Builder, Type, Value};

use crate::context::{Context, Lowered};

// The flags that `Barrier` takes; the older barriers are fixed combinations of them.
const UAV_MEMORY: u64 = 1;
const GROUP_SHARED_MEMORY: u64 = 2;
const ALL_MEMORY: u64 = 0xf;
const GROUP_SYNC: u64 = 1;
const GROUP_SCOPE: u64 = 2;
const DEVICE_SCOPE: u64 = 4;
const ALL_SEMANTICS: u64 = GROUP_SYNC | GROUP_SCOPE | DEVICE_SCOPE;

pub(super) fn lower(cx: &mut Context, intrinsic: I, args: &[Value]) -> Lowered<()> {
    let mut constant = |index: usize, valid: u64| {
        let flags = cx.b.as_constant(args[index]).filter(|flags| flags & !valid == 0);
        flags.ok_or_else(|| cx.error("each argument of 'Barrier' must be a constant combination of its own flags"))
    };
    let (memory, flags) = match intrinsic {
        I::AllMemoryBarrier => (ALL_MEMORY, DEVICE_SCOPE),
        I::AllMemoryBarrierWithGroupSync => (ALL_MEMORY, DEVICE_SCOPE | GROUP_SYNC),
        I::DeviceMemoryBarrier => (UAV_MEMORY, DEVICE_SCOPE),
        I::DeviceMemoryBarrierWithGroupSync => (UAV_MEMORY, DEVICE_SCOPE | GROUP_SYNC),
        I::GroupMemoryBarrier => (GROUP_SHARED_MEMORY, GROUP_SCOPE),
        I::GroupMemoryBarrierWithGroupSync => (GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC),
        I::ResourceBarrier => (UAV_MEMORY, constant(1, ALL_SEMANTICS)?),
        _ => (constant(0, ALL_MEMORY)?, constant(1, ALL_SEMANTICS)?),
    };
    barrier(&mut cx.b, memory, flags);
    Ok(())
}

fn barrier(b: &mut Builder, memory: u64, flags: u64) {
    let mut semantics = Semantics::empty();
    if flags & (GROUP_SCOPE | DEVICE_SCOPE) != 0 {
        semantics.set(Semantics::UNIFORM_MEMORY | Semantics::IMAGE_MEMORY, memory & UAV_MEMORY != 0);
        semantics.set(Semantics::WORKGROUP_MEMORY, memory & GROUP_SHARED_MEMORY != 0);
        // Vulkan wants an order exactly where there is memory to order.
        semantics.set(Semantics::ACQUIRE_RELEASE, !semantics.is_empty());
    }
    let scope = if flags & DEVICE_SCOPE != 0 { Scope::Device } else { Scope::Workgroup };
    let operands = [Scope::Workgroup as u32, scope as u32, semantics.bits()].map(|word| b.const_u32(word));
    if flags & GROUP_SYNC != 0 {
        b.emit(S::ControlBarrier, Type::VOID, &operands);
    } else if !semantics.is_empty() {
        b.emit(S::MemoryBarrier, Type::VOID, &operands[1..]);
    }
}
