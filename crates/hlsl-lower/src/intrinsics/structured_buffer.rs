//! The methods of structured buffers, and their hidden counters.

use hlsl_sema::hir::{Body, ExprId, ExprKind, IntrinsicCall};
use hlsl_sema::intrinsics::Intrinsic as I;
use hlslc_ir::{Builder, Type, TypeKind, Value, spirv::Op as S};
use smallvec::SmallVec;

use super::Call;
use super::atomic::atomic;
use super::ops::{Ops, Values};
use super::residency::buffer_status;
use crate::context::{Context, Lowered};
use crate::place::Place;

pub(super) fn lower(cx: &mut Context, call: &Call) -> Lowered<Values> {
    let buffer = call.receiver();
    Ok(match call.intrinsic {
        I::StructuredDimensions => {
            let block = cx.buffer_pointer(buffer)?;
            let b = &mut cx.b;
            let TypeKind::RuntimeArray { stride, .. } = *b.kind(b.part_type(b.pointee(block), 0)) else {
                unreachable!("a structured buffer is a runtime array")
            };
            SmallVec::from([length(b, block), b.const_u32(stride.unwrap_or(0))])
        }
        I::IncrementCounter => SmallVec::from([step_counter(cx, buffer, S::AtomicIAdd)?]),
        I::DecrementCounter => SmallVec::from([step_counter(cx, buffer, S::AtomicISub)?]),
        I::Append => {
            let index = step_counter(cx, buffer, S::AtomicIAdd)?;
            let element = cx.index(buffer.clone(), index)?;
            cx.store(&element, call.typed(0))?;
            Values::new()
        }
        I::Consume => {
            let element = consume(cx, buffer)?;
            SmallVec::from([cx.load(&element)?.value])
        }
        _ => {
            let element = cx.index(buffer.clone(), call.args[0])?;
            [cx.load(&element)?.value].into_iter().chain(buffer_status(cx, call)).collect()
        }
    })
}

/// The element that `Consume` takes.
pub(super) fn consume(cx: &mut Context, buffer: &Place) -> Lowered<Place> {
    let index = step_counter(cx, buffer, S::AtomicISub)?;
    cx.index(buffer.clone(), index)
}

/// `source`, if the call is `target.Append(source.Consume())`, which moves an element's bits without converting them.
pub(super) fn moved_from(body: &Body, call: &IntrinsicCall) -> Option<ExprId> {
    match &body[call.args.first().filter(|_| call.intrinsic == I::Append)?.value].kind {
        ExprKind::Intrinsic(inner) if inner.intrinsic == I::Consume => inner.receiver,
        _ => None,
    }
}

/// The number of elements in a buffer's block.
pub(super) fn length(b: &mut Builder, block: Value) -> Value {
    b.emit(S::ArrayLength, Type::U32, &[block, Value::literal(0)])
}

/// Gives the lesser of the counter's old and new values.
fn step_counter(cx: &mut Context, buffer: &Place, op: S) -> Lowered<Value> {
    let block = cx.counter_pointer(buffer)?;
    let b = &mut cx.b;
    let counter = b.access_part(block, 0);
    let ty = b.pointee(counter);
    let one = b.constant(ty, 1);
    let old = atomic(b, op, counter, &[one]);
    let lesser = if op == S::AtomicISub { b.same(S::ISub, &[old, one]) } else { old };
    Ok(b.bitcast(Type::U32, lesser))
}
