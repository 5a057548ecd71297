//! Evaluates operations on constants. What SPIR-V leaves undefined is left to the driver, but for [`outside_domain`].

use smallvec::SmallVec;
use spirv::Op as S;

use crate::constants::{float_from_bits, float_to_bits};
use crate::{GlslOp as G, Module, Op, Type, Value};

/// One lane of a constant.
#[derive(Clone, Copy, Default)]
struct Scalar {
    bits: u64,
    width: u32,
}

impl Scalar {
    fn signed(self) -> i64 {
        self.bits.cast_signed() << (64 - self.width) >> (64 - self.width)
    }

    fn float(self) -> f64 {
        float_from_bits(self.bits, self.width)
    }
}

type Lanes = SmallVec<Scalar, 4>;

fn lanes(module: &Module, constant: Value) -> Option<Lanes> {
    let (element, count) = module.lanes(module.ty(constant));
    let lane = |&value: &Value| Some(Scalar { bits: module.as_constant(value)?, width: module.bit_width(element) });
    match module.op(constant) {
        Op::Spv(S::ConstantComposite) if count > 1 => module.operands(constant).iter().map(lane).collect(),
        _ => Some(SmallVec::from_elem(lane(&constant)?, 1)),
    }
}

/// The constant that `op` gives for constant `operands`.
pub(in crate::passes) fn fold(module: &mut Module, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    if operands.is_empty() || operands.len() > 3 {
        return None;
    }
    let inputs: SmallVec<Lanes, 3> = operands.iter().map(|&operand| lanes(module, operand)).collect::<Option<_>>()?;
    let (element, count) = module.lanes(ty);
    let width = module.bit_width(element);
    let results: SmallVec<u64, 4> = if op.is_lanewise() || op == Op::Spv(S::Bitcast) && inputs[0][0].width == width {
        let at =
            |input: usize, lane: usize| inputs.get(input).map_or(Scalar::default(), |lanes| lanes[lane % lanes.len()]);
        (0..count as usize)
            .map(|lane| scalar(op, width, at(0, lane), at(1, lane), at(2, lane)))
            .collect::<Option<_>>()?
    } else {
        across_lanes(op, width, &inputs)?
    };
    let parts: SmallVec<Value, 4> = results.into_iter().map(|bits| module.constant(element, bits)).collect();
    Some(if count == 1 { parts[0] } else { module.const_composite(ty, &parts) })
}

fn across_lanes(op: Op, width: u32, inputs: &[Lanes]) -> Option<SmallVec<u64, 4>> {
    let dot = |a: &Lanes, b: &Lanes| a.iter().zip(b).map(|(a, b)| a.float() * b.float()).sum::<f64>();
    let a = &inputs[0];
    let bits = match op {
        Op::Spv(S::Any) => a.iter().any(|lane| lane.bits != 0).into(),
        Op::Spv(S::All) => a.iter().all(|lane| lane.bits != 0).into(),
        Op::Spv(S::Dot) => finite(dot(a, &inputs[1]), width)?,
        Op::Glsl(G::Length) => finite(dot(a, a).sqrt(), width)?,
        Op::Glsl(G::Normalize) => return a.iter().map(|lane| finite(lane.float() / dot(a, a).sqrt(), width)).collect(),
        Op::Glsl(G::Cross) => {
            let term = |i: usize, j: usize| a[i % 3].float() * inputs[1][j % 3].float();
            return (0..3).map(|lane| finite(term(lane + 1, lane + 2) - term(lane + 2, lane + 1), width)).collect();
        }
        _ => return None,
    };
    Some(SmallVec::from_elem(bits, 1))
}

fn finite(number: f64, width: u32) -> Option<u64> {
    let bits = float_to_bits(number, width);
    float_from_bits(bits, width).is_finite().then_some(bits)
}

fn scalar(op: Op, width: u32, a: Scalar, b: Scalar, c: Scalar) -> Option<u64> {
    integer(op, width, a, b, c).or_else(|| comparison(op, a, b).map(u64::from)).or_else(|| {
        float(op, a, b, c).and_then(|number| finite(number, width).or_else(|| outside_domain(op, number, width)))
    })
}

/// SPIR-V leaves these undefined where Direct3D gives a NaN or an infinity, and shaders write `sqrt(-1)` to get one.
fn outside_domain(op: Op, number: f64, width: u32) -> Option<u64> {
    // The sign of a computed NaN differs between hosts.
    let number = if number.is_nan() { f64::NAN } else { number };
    matches!(op, Op::Glsl(G::Sqrt | G::Log | G::Log2 | G::Asin | G::Acos)).then(|| float_to_bits(number, width))
}

fn integer(op: Op, width: u32, a: Scalar, b: Scalar, c: Scalar) -> Option<u64> {
    let (x, y) = (a.bits, b.bits);
    let shift = || (y < a.width.into()).then_some(y);
    let top_bit = |bits: u64| bits.checked_ilog2().map_or(u64::MAX, u64::from);
    let whole = |low: f64, high: f64| Some(a.float().trunc()).filter(|whole| (low..high).contains(whole));
    let half_range = (1u64 << (width - 1)) as f64;
    Some(match op {
        Op::Spv(S::Bitcast | S::UConvert) => x,
        Op::Spv(S::SConvert) => a.signed().cast_unsigned(),
        Op::Spv(S::ConvertFToU) => whole(0.0, 2.0 * half_range)? as u64,
        Op::Spv(S::ConvertFToS) => (whole(-half_range, half_range)? as i64).cast_unsigned(),
        Op::Spv(S::FNegate) => x ^ 1 << (width - 1),
        Op::Spv(S::IAdd) => x.wrapping_add(y),
        Op::Spv(S::ISub) => x.wrapping_sub(y),
        Op::Spv(S::IMul) => x.wrapping_mul(y),
        Op::Spv(S::SNegate) => x.wrapping_neg(),
        Op::Spv(S::UDiv) => x.checked_div(y)?,
        Op::Spv(S::UMod) => x.checked_rem(y)?,
        Op::Spv(S::SDiv) => a.signed().checked_div(b.signed())?.cast_unsigned(),
        Op::Spv(S::SRem) => a.signed().checked_rem(b.signed())?.cast_unsigned(),
        Op::Spv(S::ShiftLeftLogical) => x << shift()?,
        Op::Spv(S::ShiftRightLogical) => x >> shift()?,
        Op::Spv(S::ShiftRightArithmetic) => (a.signed() >> shift()?).cast_unsigned(),
        Op::Spv(S::BitwiseAnd | S::LogicalAnd) => x & y,
        Op::Spv(S::BitwiseOr | S::LogicalOr) => x | y,
        Op::Spv(S::BitwiseXor) => x ^ y,
        Op::Spv(S::Not | S::LogicalNot) => !x,
        Op::Spv(S::BitCount) => x.count_ones().into(),
        Op::Spv(S::BitReverse) => x.reverse_bits() >> (64 - width),
        Op::Spv(S::Select) => [c.bits, y][usize::from(x != 0)],
        Op::Glsl(G::SAbs) => a.signed().unsigned_abs(),
        Op::Glsl(G::SSign) => a.signed().signum().cast_unsigned(),
        Op::Glsl(G::UMin) => x.min(y),
        Op::Glsl(G::UMax) => x.max(y),
        Op::Glsl(G::UClamp) => x.max(y).min(c.bits),
        Op::Glsl(G::SMin) => a.signed().min(b.signed()).cast_unsigned(),
        Op::Glsl(G::SMax) => a.signed().max(b.signed()).cast_unsigned(),
        Op::Glsl(G::SClamp) => a.signed().max(b.signed()).min(c.signed()).cast_unsigned(),
        Op::Glsl(G::FindILsb) => top_bit(x.isolate_lowest_one()),
        Op::Glsl(G::FindUMsb) => top_bit(x),
        Op::Glsl(G::FindSMsb) => top_bit(a.signed().max(!a.signed()).cast_unsigned()),
        _ => return None,
    })
}

fn comparison(op: Op, a: Scalar, b: Scalar) -> Option<bool> {
    let Op::Spv(op) = op else { return None };
    let order = || a.float().partial_cmp(&b.float());
    Some(match op {
        S::IEqual | S::LogicalEqual => a.bits == b.bits,
        S::INotEqual | S::LogicalNotEqual => a.bits != b.bits,
        S::ULessThan => a.bits < b.bits,
        S::ULessThanEqual => a.bits <= b.bits,
        S::UGreaterThan => a.bits > b.bits,
        S::UGreaterThanEqual => a.bits >= b.bits,
        S::SLessThan => a.signed() < b.signed(),
        S::SLessThanEqual => a.signed() <= b.signed(),
        S::SGreaterThan => a.signed() > b.signed(),
        S::SGreaterThanEqual => a.signed() >= b.signed(),
        S::FOrdEqual | S::FUnordEqual => order()?.is_eq(),
        S::FOrdNotEqual | S::FUnordNotEqual => order()?.is_ne(),
        S::FOrdLessThan | S::FUnordLessThan => order()?.is_lt(),
        S::FOrdLessThanEqual | S::FUnordLessThanEqual => order()?.is_le(),
        S::FOrdGreaterThan | S::FUnordGreaterThan => order()?.is_gt(),
        S::FOrdGreaterThanEqual | S::FUnordGreaterThanEqual => order()?.is_ge(),
        S::IsNan => a.float().is_nan(),
        S::IsInf => a.float().is_infinite(),
        _ => return None,
    })
}

/// Doubles have more than twice the precision of floats, so rounding their sum, product, quotient or root is exact.
fn float(op: Op, a: Scalar, b: Scalar, c: Scalar) -> Option<f64> {
    let (x, y, z) = (a.float(), b.float(), c.float());
    Some(match op {
        Op::Spv(S::ConvertSToF) if a.width <= 32 => a.signed() as f64,
        Op::Spv(S::ConvertUToF) if a.width <= 32 => a.bits as f64,
        Op::Spv(S::FConvert) => x,
        Op::Spv(S::FAdd) => x + y,
        Op::Spv(S::FSub) => x - y,
        Op::Spv(S::FMul | S::VectorTimesScalar) => x * y,
        Op::Spv(S::FDiv) => x / y,
        Op::Spv(S::FRem) => libm::fmod(x, y),
        Op::Glsl(op) => library(op, x, y, z)?,
        _ => return None,
    })
}

/// Uses `libm` rather than the host's library, so that every host gives the same bits.
fn library(op: G, x: f64, y: f64, z: f64) -> Option<f64> {
    Some(match op {
        G::FAbs => x.abs(),
        G::FSign if x == 0.0 => 0.0,
        G::FSign => x.signum(),
        G::Floor => libm::floor(x),
        G::Ceil => libm::ceil(x),
        G::Trunc => libm::trunc(x),
        G::RoundEven => libm::rint(x),
        G::Fract => x - libm::floor(x),
        G::Radians => x.to_radians(),
        G::Degrees => x.to_degrees(),
        G::Sqrt => x.sqrt(),
        G::InverseSqrt => x.sqrt().recip(),
        G::Sin => libm::sin(x),
        G::Cos => libm::cos(x),
        G::Tan => libm::tan(x),
        G::Asin => libm::asin(x),
        G::Acos => libm::acos(x),
        G::Atan => libm::atan(x),
        G::Atan2 if x != 0.0 || y != 0.0 => libm::atan2(x, y),
        G::Exp => libm::exp(x),
        G::Exp2 => libm::exp2(x),
        G::Log => libm::log(x),
        G::Log2 => libm::log2(x),
        G::Pow if x > 0.0 || x == 0.0 && y > 0.0 => libm::pow(x, y),
        G::FMin | G::NMin => libm::fmin(x, y),
        G::FMax | G::NMax => libm::fmax(x, y),
        G::FClamp | G::NClamp if y <= z => libm::fmin(libm::fmax(x, y), z),
        G::FMix => x * (1.0 - z) + y * z,
        G::Fma => x * y + z,
        G::Step => f64::from(y >= x),
        G::SmoothStep if x < y => {
            let t = ((z - x) / (y - x)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        _ => return None,
    })
}
