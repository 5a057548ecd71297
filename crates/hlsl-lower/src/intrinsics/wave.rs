//! Wave and quad operations, as subgroup operations.

use hlsl_sema::intrinsics::Intrinsic as I;
use hlslc_ir::spirv::{GroupOperation as Group, Op as S, Scope};
use hlslc_ir::{Builder, Type, Value};

use super::ops::{Ops, Values, by_kind};
use crate::options::Options;

const SUM: [S; 3] = [S::GroupNonUniformFAdd, S::GroupNonUniformIAdd, S::GroupNonUniformIAdd];
const PRODUCT: [S; 3] = [S::GroupNonUniformFMul, S::GroupNonUniformIMul, S::GroupNonUniformIMul];
const MIN: [S; 3] = [S::GroupNonUniformFMin, S::GroupNonUniformSMin, S::GroupNonUniformUMin];
const MAX: [S; 3] = [S::GroupNonUniformFMax, S::GroupNonUniformSMax, S::GroupNonUniformUMax];
const AND: [S; 3] = [S::GroupNonUniformBitwiseAnd; 3];
const OR: [S; 3] = [S::GroupNonUniformBitwiseOr; 3];
const XOR: [S; 3] = [S::GroupNonUniformBitwiseXor; 3];
const WITHIN_MASK: Group = Group::PartitionedExclusiveScanEXT;

/// The arguments are scalars and vectors.
pub(super) fn lower(b: &mut Builder, options: &Options, intrinsic: I, args: &[Value]) -> Value {
    let Some(&x) = args.first() else { return subgroup(b, S::GroupNonUniformElect, Type::BOOL, &[]) };
    if let Some((ops, group)) = arithmetic(intrinsic) {
        return grouped(b, by_kind(b, x, ops), b.ty(x), group, args);
    }
    match intrinsic {
        I::WaveActiveAllTrue => subgroup(b, S::GroupNonUniformAll, Type::BOOL, args),
        I::WaveActiveAnyTrue => subgroup(b, S::GroupNonUniformAny, Type::BOOL, args),
        I::WaveActiveAllEqual => b.map_parts(x, |b, lane| subgroup(b, S::GroupNonUniformAllEqual, Type::BOOL, &[lane])),
        I::WaveActiveAllEqualBool | I::WaveAllEqualWhole => subgroup(b, S::GroupNonUniformAllEqual, Type::BOOL, args),
        I::WaveActiveBallot => ballot(b, x),
        I::WaveActiveCountBits => count_bits(b, Group::Reduce, x),
        I::WavePrefixCountBits => count_bits(b, Group::ExclusiveScan, x),
        I::WaveMultiPrefixCountBits => {
            let (zero, one) = (b.const_u32(0), b.const_u32(1));
            let bit = b.select(x, one, zero);
            grouped(b, S::GroupNonUniformIAdd, Type::U32, WITHIN_MASK, &[bit, args[1]])
        }
        I::WaveReadLaneAt => subgroup(b, S::GroupNonUniformShuffle, b.ty(x), args),
        I::WaveReadLaneFirst => subgroup(b, S::GroupNonUniformBroadcastFirst, b.ty(x), args),
        I::QuadReadAcrossX => in_quad(b, S::GroupNonUniformQuadSwap, x, 0),
        I::QuadReadAcrossY => in_quad(b, S::GroupNonUniformQuadSwap, x, 1),
        I::QuadReadAcrossDiagonal => in_quad(b, S::GroupNonUniformQuadSwap, x, 2),
        I::QuadReadLaneAt => quad_read(b, options, x, args[1]),
        I::QuadAll => quad_vote(b, options, S::GroupNonUniformQuadAllKHR, S::LogicalAnd, x),
        I::QuadAny => quad_vote(b, options, S::GroupNonUniformQuadAnyKHR, S::LogicalOr, x),
        _ => unreachable!("{intrinsic:?} is not a wave operation"),
    }
}

/// The reductions and scans: the instruction for each kind of number, and the lanes it covers.
fn arithmetic(intrinsic: I) -> Option<([S; 3], Group)> {
    Some(match intrinsic {
        I::WaveActiveSum => (SUM, Group::Reduce),
        I::WaveActiveProduct => (PRODUCT, Group::Reduce),
        I::WaveActiveMin => (MIN, Group::Reduce),
        I::WaveActiveMax => (MAX, Group::Reduce),
        I::WaveActiveBitAnd => (AND, Group::Reduce),
        I::WaveActiveBitOr => (OR, Group::Reduce),
        I::WaveActiveBitXor => (XOR, Group::Reduce),
        I::WavePrefixSum => (SUM, Group::ExclusiveScan),
        I::WavePrefixProduct => (PRODUCT, Group::ExclusiveScan),
        I::WaveMultiPrefixSum => (SUM, WITHIN_MASK),
        I::WaveMultiPrefixProduct => (PRODUCT, WITHIN_MASK),
        I::WaveMultiPrefixBitAnd => (AND, WITHIN_MASK),
        I::WaveMultiPrefixBitOr => (OR, WITHIN_MASK),
        I::WaveMultiPrefixBitXor => (XOR, WITHIN_MASK),
        _ => return None,
    })
}

/// `WaveMatch`: the lanes that agree on every row of `x`.
pub(super) fn matching_lanes(b: &mut Builder, x: Value) -> Value {
    let ty = b.vector_type(Type::U32, 4);
    let rows = if b.is_matrix(x) { b.parts(x) } else { Values::from(&[x]) };
    let masks: Values = rows.iter().map(|&row| b.emit(S::GroupNonUniformPartitionEXT, ty, &[row])).collect();
    b.reduce(S::BitwiseAnd, &masks)
}

fn subgroup(b: &mut Builder, op: S, ty: Type, args: &[Value]) -> Value {
    let mut operands = Values::from(args);
    operands.insert(0, b.const_u32(Scope::Subgroup as u32));
    b.emit(op, ty, &operands)
}

fn grouped(b: &mut Builder, op: S, ty: Type, group: Group, args: &[Value]) -> Value {
    let mut operands = Values::from(args);
    operands.insert(0, Value::literal(group as u32));
    subgroup(b, op, ty, &operands)
}

fn ballot(b: &mut Builder, condition: Value) -> Value {
    let ty = b.vector_type(Type::U32, 4);
    subgroup(b, S::GroupNonUniformBallot, ty, &[condition])
}

fn count_bits(b: &mut Builder, group: Group, condition: Value) -> Value {
    let votes = ballot(b, condition);
    grouped(b, S::GroupNonUniformBallotBitCount, Type::U32, group, &[votes])
}

fn in_quad(b: &mut Builder, op: S, x: Value, which: u32) -> Value {
    let which = b.const_u32(which);
    subgroup(b, op, b.ty(x), &[x, which])
}

/// Before SPIR-V 1.5 the lane must be a constant, so a variable one chooses among all four.
fn quad_read(b: &mut Builder, options: &Options, x: Value, lane: Value) -> Value {
    if b.is_constant(lane) || options.target.spirv >= (1, 5) {
        return subgroup(b, S::GroupNonUniformQuadBroadcast, b.ty(x), &[x, lane]);
    }
    let first = in_quad(b, S::GroupNonUniformQuadBroadcast, x, 0);
    (1..4).fold(first, |chosen, candidate| {
        let operands = [lane, b.const_u32(candidate)];
        let is_wanted = b.test(S::IEqual, &operands);
        let is_wanted = b.splat(is_wanted, b.lanes(b.ty(x)).1);
        let value = in_quad(b, S::GroupNonUniformQuadBroadcast, x, candidate);
        b.select(is_wanted, value, chosen)
    })
}

fn quad_vote(b: &mut Builder, options: &Options, vote: S, combine: S, condition: Value) -> Value {
    if options.allows_extension("SPV_KHR_quad_control") {
        return b.same(vote, &[condition]);
    }
    (0..2).fold(condition, |own, direction| {
        let other = in_quad(b, S::GroupNonUniformQuadSwap, own, direction);
        b.same(combine, &[own, other])
    })
}
