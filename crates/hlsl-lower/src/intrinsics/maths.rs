//! Component-wise arithmetic, on scalars and vectors.

use hlsl_sema::intrinsics::Intrinsic as I;
use hlslc_ir::{Builder, GlslOp as G, Op, Type, Value, spirv::Op as S};
use smallvec::SmallVec;

use super::ops::{Ops, Values, by_kind};

/// `element` is the element type of the result. `handles_nan` asks `min`, `max`, `clamp` and `saturate` to prefer a
/// number to a NaN, as Direct3D does.
pub(super) fn lower(b: &mut Builder, intrinsic: I, element: Type, args: &[Value], handles_nan: bool) -> Values {
    let x = args[0];
    if let Some(op) = instruction(b, intrinsic, x, handles_nan) {
        return SmallVec::from([b.same(op, args)]);
    }
    let ty = b.ty(x);
    SmallVec::from([match intrinsic {
        I::Abs => x,
        I::Clamp => clamp(b, x, args[1], args[2], handles_nan),
        I::Frexp => return frexp(b, x),
        I::Modf => return split(b, G::ModfStruct, x, ty),
        I::Sincos => return SmallVec::from([b.same(G::Sin, args), b.same(G::Cos, args)]),
        I::Isinf => b.test(S::IsInf, args),
        I::Isnan => b.test(S::IsNan, args),
        I::Isfinite => {
            let flaws = [b.test(S::IsNan, args), b.test(S::IsInf, args)];
            let flawed = b.same(S::LogicalOr, &flaws);
            b.same(S::LogicalNot, &[flawed])
        }
        I::Isnormal => is_normal(b, x),
        I::Ldexp => {
            let scale = b.same(G::Exp2, &args[1..]);
            b.same(S::FMul, &[x, scale])
        }
        I::Log10 => {
            let factors = [b.same(G::Log2, args), b.const_float(ty, std::f64::consts::LOG10_2)];
            b.same(S::FMul, &factors)
        }
        I::Mad => {
            let product = b.same(S::IMul, &args[..2]);
            b.same(S::IAdd, &[product, args[2]])
        }
        // `Pow` is undefined for a negative base, which Direct3D squares.
        I::Pow if b.splat_float(args[1]) == Some(2.0) => b.same(S::FMul, &[x, x]),
        I::Pow => b.same(G::Pow, args),
        I::Rcp => {
            let one = b.const_float(ty, 1.0);
            b.same(S::FDiv, &[one, x])
        }
        I::Saturate => {
            let (zero, one) = (b.zero(ty), b.const_float(ty, 1.0));
            clamp(b, x, zero, one, handles_nan)
        }
        I::Sign => sign(b, element, x),
        I::Smoothstep => smoothstep(b, x, args[1], args[2]),
        _ => unreachable!("{intrinsic:?} is not component-wise maths"),
    }])
}

/// The intrinsics that are one instruction with the type of its operands.
fn instruction(b: &Builder, intrinsic: I, x: Value, handles_nan: bool) -> Option<Op> {
    Some(Op::Glsl(match intrinsic {
        I::Abs => by_kind(b, x, [Some(G::FAbs), Some(G::SAbs), None])?,

        I::Mad => by_kind(b, x, [Some(G::Fma), None, None])?,
        I::Max => limits(b, x, handles_nan).max,
        I::Min => limits(b, x, handles_nan).min,
        I::Fmod => return Some(S::FRem.into()),
        I::Acos => G::Acos,
        I::Asin => G::Asin,
        I::Atan => G::Atan,
        I::Atan2 => G::Atan2,
        I::Ceil => G::Ceil,
        I::Cos => G::Cos,
        I::Cosh => G::Cosh,
        I::Degrees => G::Degrees,
        I::Exp => G::Exp,
        I::Exp2 => G::Exp2,
        I::Floor => G::Floor,
        I::Fma => G::Fma,
        I::Frac => G::Fract,
        I::Lerp => G::FMix,
        I::Log => G::Log,
        I::Log2 => G::Log2,

        I::Radians => G::Radians,
        I::Round => G::RoundEven,
        I::Rsqrt => G::InverseSqrt,
        I::Sin => G::Sin,
        I::Sinh => G::Sinh,

        I::Sqrt => G::Sqrt,
        I::Step => G::Step,
        I::Tan => G::Tan,
        I::Tanh => G::Tanh,
        I::Trunc => G::Trunc,
        _ => return None,
    }))
}

/// The instructions that bound one kind of number.
struct Limits {
    min: G,
    max: G,
    clamp: G,
}

fn limits(b: &Builder, x: Value, handles_nan: bool) -> Limits {
    let float = if handles_nan { (G::NMin, G::NMax, G::NClamp) } else { (G::FMin, G::FMax, G::FClamp) };
    let (min, max, clamp) = by_kind(b, x, [float, (G::SMin, G::SMax, G::SClamp), (G::UMin, G::UMax, G::UClamp)]);
    Limits { min, max, clamp }
}

/// Whether both are constants, and each lane of `low` is less than that of `high`.
fn is_known_less(b: &mut Builder, low: Value, high: Value) -> bool {
    if !b.is_constant(low) || !b.is_constant(high) {
        return false;
    }
    let width = b.bit_width(b.element_of(low));
    // Flipping the sign bit puts signed integers in the order of unsigned ones.
    let sign = by_kind(b, low, [None, Some(1 << (width - 1)), Some(0)]);
    b.parts(low).into_iter().zip(b.parts(high)).all(|(low, high)| match sign {
        None => b.splat_float(low).zip(b.splat_float(high)).is_some_and(|(low, high)| low < high),
        Some(sign) => b.as_constant(low).zip(b.as_constant(high)).is_some_and(|(low, high)| low ^ sign < high ^ sign),
    })
}

/// SPIR-V's clamps are undefined if the bounds are crossed, where Direct3D gives `high`.
fn clamp(b: &mut Builder, x: Value, low: Value, high: Value, handles_nan: bool) -> Value {
    let limits = limits(b, x, handles_nan);
    if is_known_less(b, low, high) {
        return b.same(limits.clamp, &[x, low, high]);
    }
    let raised = b.same(limits.max, &[x, low]);
    b.same(limits.min, &[raised, high])
}

/// `SmoothStep` is undefined unless its edges rise, and shaders swap them to get a falling curve.
fn smoothstep(b: &mut Builder, start: Value, end: Value, x: Value) -> Value {
    if is_known_less(b, start, end) {
        return b.same(G::SmoothStep, &[start, end, x]);
    }
    let (ty, distances) = (b.ty(x), [x, end].map(|point| b.same(S::FSub, &[point, start])));
    let operands = [b.zero(ty), b.const_float(ty, 1.0), b.same(S::FDiv, &distances)];
    b.same(G::SmoothStep, &operands)
}

/// The two members of an instruction that gives a struct.
fn split(b: &mut Builder, op: G, x: Value, second: Type) -> Values {
    let members = [b.ty(x), second];
    let ty = b.tuple_type(&members);
    let pair = b.emit(op, ty, &[x]);
    b.parts(pair)
}

fn frexp(b: &mut Builder, x: Value) -> Values {
    let count = b.lanes(b.ty(x)).1;
    let integers = b.vector_type(Type::I32, count);
    let parts = split(b, G::FrexpStruct, x, integers);
    SmallVec::from([parts[0], b.emit(S::ConvertSToF, b.ty(x), &parts[1..])])
}

/// A normal number's exponent is neither all zeros nor all ones.
fn is_normal(b: &mut Builder, x: Value) -> Value {
    let width = b.bit_width(b.element_of(x));
    let (lowest, mask) = if width == 16 { (0x400, 0x7c00) } else { (0x80_0000, 0x7f80_0000) };
    let element = b.int_type(width as u8, false);
    let bits = b.bitcast(element, x);
    let exponent = b.with_bits(S::BitwiseAnd, bits, mask);
    let above_lowest = b.with_bits(S::ISub, exponent, lowest);
    let ty = b.ty(bits);
    let range = b.constant(ty, mask - lowest);
    b.test(S::ULessThan, &[above_lowest, range])
}

fn sign(b: &mut Builder, element: Type, x: Value) -> Value {
    let ty = b.ty(x);
    match by_kind(b, x, [G::FSign, G::SSign, G::UMin]) {
        G::FSign => {
            let sign = b.same(G::FSign, &[x]);
            if b.element_of(x) == element { sign } else { b.shaped(S::ConvertFToS, element, &[sign]) }
        }
        op => {
            let one = b.constant(ty, 1);
            let sign = if op == G::SSign { b.same(op, &[x]) } else { b.same(op, &[x, one]) };
            b.resize(element, sign)
        }
    }
}

/// `all` and `any` of a scalar, vector or matrix of any type.
pub(super) fn all_or_any(b: &mut Builder, is_all: bool, x: Value) -> Value {
    let (across_lanes, across_rows) = if is_all { (S::All, S::LogicalAnd) } else { (S::Any, S::LogicalOr) };
    let rows = if b.is_matrix(x) { b.parts(x) } else { SmallVec::from([x]) };
    let rows: Values = rows.into_iter().map(|row| is_non_zero(b, row)).collect();
    let truth = b.reduce(across_rows, &rows);
    if b.ty(truth) == Type::BOOL { truth } else { b.emit(across_lanes, Type::BOOL, &[truth]) }
}

fn is_non_zero(b: &mut Builder, x: Value) -> Value {
    if b.element_of(x) == Type::BOOL {
        return x;
    }
    let ty = b.ty(x);
    let zero = b.zero(ty);
    b.test(by_kind(b, x, [S::FUnordNotEqual, S::INotEqual, S::INotEqual]), &[x, zero])
}
