//! The functions of the `vk` namespace.

use hlsl_sema::intrinsics::Intrinsic as I;
use hlsl_sema::types::Type as HlslType;
use hlslc_ir::spirv::{self, Op as S, Scope, StorageClass};
use hlslc_ir::{ExecutionMode, Value};
use smallvec::SmallVec;

use super::Call;
use super::ops::Values;
use crate::context::{Context, Lowered};
use crate::place::{Place, Repr};
use crate::{interface, layout};

/// The alignment of a raw access that states none.
const DEFAULT_ALIGNMENT: u32 = 4;

pub(super) fn lower(cx: &mut Context, call: &Call) -> Lowered<Values> {
    Ok(match call.intrinsic {
        I::ExecutionMode | I::ExecutionModeId => {
            let mode = execution_mode(cx, call)?;
            interface::add_mode(cx, mode);
            Values::new()
        }
        I::RawBufferLoad => {
            let place = raw_place(cx, call, call.result, 1)?;
            SmallVec::from([cx.load(&place)?.value])
        }
        I::RawBufferStore => {
            let value = call.typed(1);
            let place = raw_place(cx, call, &value.ty, 2)?;
            cx.store(&place, value)?;
            Values::new()
        }
        I::ReadClock => {
            let scope = constant(cx, call.args[0], "the scope")?;
            if ![Scope::Device as u32, Scope::Subgroup as u32].contains(&scope) {
                return Err(cx.error("the scope must be vk::DeviceScope or vk::SubgroupScope"));
            }
            SmallVec::from([cx.b.emit(S::ReadClockKHR, call.ty, &call.args)])
        }
        _ if cx.b.ty(call.args[0]) == call.ty => call.args.clone(),
        _ => SmallVec::from([cx.b.emit(S::Bitcast, call.ty, &call.args)]),
    })
}

fn constant(cx: &mut Context, value: Value, what: &str) -> Lowered<u32> {
    let bits = cx.b.as_constant(value);
    bits.map(|bits| bits as u32).ok_or_else(|| cx.error(format!("{what} must be a constant integer")))
}

fn execution_mode(cx: &mut Context, call: &Call) -> Lowered<ExecutionMode> {
    let number = constant(cx, call.args[0], "the execution mode")?;
    let mode =
        spirv::ExecutionMode::from_u32(number).ok_or_else(|| cx.error(format!("{number} is not an execution mode")))?;
    let mut operands = Values::from(&call.args[1..]);
    for operand in &mut operands {
        if call.intrinsic == I::ExecutionMode || !operand.is_item() {
            let word = constant(cx, *operand, "an operand of an execution mode")?;
            *operand = cx.b.literal(word);
        }
    }
    Ok(ExecutionMode { mode, operands })
}

/// The `ty` at the address in the first argument, with the alignment in the argument at `alignment_index`.
fn raw_place(cx: &mut Context, call: &Call, ty: &HlslType, alignment_index: usize) -> Lowered<Place> {
    let alignment =
        call.args.get(alignment_index).map_or(Ok(DEFAULT_ALIGNMENT), |&arg| constant(cx, arg, "the alignment"))?;
    if !alignment.is_power_of_two() {
        return Err(cx.error("the alignment must be a power of two"));
    }
    let pointee = layout::pointee_type(cx, ty)?;
    let pointer_type = cx.b.pointer_type(StorageClass::PhysicalStorageBuffer, pointee);
    let pointer = cx.b.emit(S::ConvertUToPtr, pointer_type, &call.args[..1]);
    let mut place = Place::memory(&cx.b, pointer, ty);
    if let Repr::Memory(memory) = &mut place.repr {
        memory.alignment = alignment;
    }
    Ok(place)
}
