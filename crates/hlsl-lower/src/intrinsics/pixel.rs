//! Derivatives, interpolation and discarding.

use hlsl_sema::intrinsics::Intrinsic as I;
use hlslc_ir::spirv::{BuiltIn, Op as S};
use hlslc_ir::{Builder, Flags, GlslOp as G, Op, Type, Value};
use smallvec::SmallVec;

use super::Call;
use super::maths::all_or_any;
use super::ops::{Ops, Values, by_kind, by_rows};
use crate::context::{Context, Lowered};
use crate::interface;
use crate::options::Stage;

pub(super) fn lower(cx: &mut Context, call: &Call) -> Lowered<Values> {
    let op = match call.intrinsic {
        I::Ddx => S::DPdx,
        I::DdxCoarse => S::DPdxCoarse,
        I::DdxFine => S::DPdxFine,
        I::Ddy => S::DPdy,
        I::DdyCoarse => S::DPdyCoarse,
        I::DdyFine => S::DPdyFine,
        I::Fwidth => S::Fwidth,
        I::Clip => return clip(cx, call.args[0]),
        I::IsHelperLane => return Ok(SmallVec::from([is_helper(cx, call)?])),
        I::GetAttributeAtVertex => {
            return Ok(by_rows(&mut cx.b, &call.args, |b, args| SmallVec::from([b.same(Op::AtVertex, args)])));
        }
        _ => {
            return Ok(by_rows(&mut cx.b, &call.args, |b, args| {
                SmallVec::from([interpolate(b, call.intrinsic, args)])
            }));
        }
    };
    interface::use_derivatives(cx)?;
    Ok(by_rows(&mut cx.b, &call.args, |b, args| SmallVec::from([derivative(b, op, args[0])])))
}

/// SPIR-V differentiates only 32-bit floats.
fn derivative(b: &mut Builder, op: S, x: Value) -> Value {
    let element = b.element_of(x);
    if element == Type::F32 {
        return b.same(op, &[x]);
    }
    let wide = b.shaped(S::FConvert, Type::F32, &[x]);
    let slope = b.same(op, &[wide]);
    b.shaped(S::FConvert, element, &[slope])
}

fn clip(cx: &mut Context, x: Value) -> Lowered<Values> {
    let b = &mut cx.b;
    let negative = by_rows(b, &[x], |b, row| {
        let ty = b.ty(row[0]);
        let zero = b.zero(ty);
        SmallVec::from([b.test(S::FOrdLessThan, &[row[0], zero])])
    });
    let is_clipped = all_or_any(b, false, negative[0]);
    let branch = b.begin_if(is_clipped, Flags::empty());
    cx.discard()?;
    cx.b.end(branch);
    Ok(Values::new())
}

fn is_helper(cx: &mut Context, call: &Call) -> Lowered<Value> {
    if interface::stage(cx).is_some_and(|stage| stage != Stage::Pixel) {
        return Ok(cx.b.const_bool(false));
    }
    if cx.options.target.spirv >= (1, 6) {
        return Ok(interface::built_in(cx, BuiltIn::HelperInvocation, call.result)?.value);
    }
    Ok(cx.b.emit(S::IsHelperInvocationEXT, Type::BOOL, &[]))
}

/// The operand is the input's value; the optimiser traces it back to the variable.
fn interpolate(b: &mut Builder, intrinsic: I, args: &[Value]) -> Value {
    let is_flat = by_kind(b, args[0], [false, true, true]);
    match intrinsic {
        _ if is_flat => args[0],
        I::EvaluateAttributeCentroid | I::EvaluateAttributeAtCentroid => b.same(G::InterpolateAtCentroid, args),
        I::EvaluateAttributeAtSample => b.same(G::InterpolateAtSample, args),
        _ => {
            // Only the low four bits count, as signed sixteenths of a pixel.
            let raised = b.with_bits(S::ShiftLeftLogical, args[1], 28);
            let sixteenths = b.with_bits(S::ShiftRightArithmetic, raised, 28);
            let factors = [b.shaped(S::ConvertSToF, Type::F32, &[sixteenths]), b.const_f32(1.0 / 16.0)];
            let offset = b.same(S::VectorTimesScalar, &factors);
            b.same(G::InterpolateAtOffset, &[args[0], offset])
        }
    }
}
