//! The `Interlocked` functions and methods.

use hlsl_sema::intrinsics::Intrinsic as I;
use hlslc_ir::spirv::{Op as S, Scope, StorageClass};
use hlslc_ir::{Builder, Type, Value};

use super::ops::{Ops, Values, by_kind};
use super::{Call, byte_buffer, image};
use crate::context::{Context, Lowered};
use crate::place::{Place, Repr};

/// Gives the original value.
pub(super) fn lower(cx: &mut Context, call: &Call) -> Lowered<Value> {
    let (pointer, operands) = match &call.receiver {
        Some(buffer) => {
            let width = cx.b.bit_width(cx.b.ty(call.args[1]));
            (byte_buffer::word_at(cx, buffer, call.args[0], width)?, &call.args[1..])
        }
        None => (target(cx, &call.places[0])?, &call.args[..]),
    };
    let b = &mut cx.b;
    if !b.as_pointer(b.ty(pointer)).is_some_and(|(class, _)| is_shared(class)) {
        let name = call.intrinsic.name();
        return Err(cx.error(format!("'{name}' needs groupshared memory or a writable resource")));
    }
    let (op, own_type, stored_type) = (opcode(b, call.intrinsic, operands[0]), b.ty(operands[0]), b.pointee(pointer));
    // HLSL gives the expected value first, and SPIR-V last.
    let operands: Values = operands.iter().rev().map(|&operand| b.bitcast(stored_type, operand)).collect();
    let original = atomic(b, op, pointer, &operands);
    Ok(b.bitcast(own_type, original))
}

fn target(cx: &mut Context, place: &Place) -> Lowered<Value> {
    match &place.repr {
        Repr::Texel(texel) => image::texel_pointer(cx, texel),
        Repr::Part(whole, _) if matches!(whole.repr, Repr::Texel(_)) => {
            Err(cx.error("an atomic operation on a texture needs texels with one component"))
        }
        _ => cx.pointer(place),
    }
}

fn is_shared(class: StorageClass) -> bool {
    use StorageClass::*;
    matches!(class, Workgroup | TaskPayloadWorkgroupEXT | Uniform | StorageBuffer | PhysicalStorageBuffer | Image)
}

fn opcode(b: &Builder, intrinsic: I, value: Value) -> S {
    let by_sign = |signed, unsigned| by_kind(b, value, [signed, signed, unsigned]);
    match intrinsic {
        I::InterlockedAdd | I::ByteAdd | I::ByteAdd64 => S::AtomicIAdd,
        I::InterlockedAnd | I::ByteAnd | I::ByteAnd64 => S::AtomicAnd,
        I::InterlockedOr | I::ByteOr | I::ByteOr64 => S::AtomicOr,
        I::InterlockedXor | I::ByteXor | I::ByteXor64 => S::AtomicXor,
        I::InterlockedMax | I::ByteMax | I::ByteMax64 => by_sign(S::AtomicSMax, S::AtomicUMax),
        I::InterlockedMin | I::ByteMin | I::ByteMin64 => by_sign(S::AtomicSMin, S::AtomicUMin),
        I::InterlockedExchange | I::ByteExchange | I::ByteExchange64 | I::ByteExchangeFloat => S::AtomicExchange,
        _ => S::AtomicCompareExchange,
    }
}

/// A relaxed atomic operation among all the invocations that can reach `pointer`.
pub(super) fn atomic(b: &mut Builder, op: S, pointer: Value, values: &[Value]) -> Value {
    let scope = match b.as_pointer(b.ty(pointer)) {
        Some((StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT, _)) => Scope::Workgroup,
        _ => Scope::Device,
    };
    let mut operands = smallvec::SmallVec::<Value, 6>::from(&[pointer, b.const_u32(scope as u32)]);
    // A comparison takes two values and two memory semantics, and the rest one of each.
    operands.resize(2 + values.len(), b.zero(Type::U32));
    operands.extend(values);
    b.emit(op, b.pointee(pointer), &operands)
}
