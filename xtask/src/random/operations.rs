//! The operators and intrinsics that work on each component, with their meanings.

use super::model::{Kind, Machine};

type Function<T> = fn(T, T, T) -> T;

/// An operation on up to three operands of its result's type, which `A`, `B` and `C` stand for in its text.
pub type Operation<T> = (&'static str, Function<T>);

const BOOL: &[Operation<u32>] = &[
    ("(!A)", |a, _, _| a ^ 1),
    ("and(A, B)", |a, b, _| a & b),
    ("or(A, B)", |a, b, _| a | b),
    ("(A != B)", |a, b, _| a ^ b),
    ("select(A, B, C)", |a, b, c| if a != 0 { b } else { c }),
];

/// For signed and unsigned integers alike.
const INTEGER: &[Operation<u32>] = &[
    ("(A + B)", |a, b, _| a.wrapping_add(b)),
    ("(A - B)", |a, b, _| a.wrapping_sub(b)),
    ("(A * B)", |a, b, _| a.wrapping_mul(b)),
    ("(A & B)", |a, b, _| a & b),
    ("(A | B)", |a, b, _| a | b),
    ("(A ^ B)", |a, b, _| a ^ b),
    ("(A << B)", |a, b, _| a.wrapping_shl(b)),
    ("(~A)", |a, _, _| !a),
    ("(- A)", |a, _, _| a.wrapping_neg()),
    ("mad(A, B, C)", |a, b, c| a.wrapping_mul(b).wrapping_add(c)),
];

const SIGNED: &[Operation<i32>] = &[
    ("(A >> B)", |a, b, _| a.wrapping_shr(b.cast_unsigned())),
    ("(A / ((B & 15) + 1))", |a, b, _| a / ((b & 15) + 1)),
    ("(A % ((B & 15) + 1))", |a, b, _| a % ((b & 15) + 1)),
    ("(A / (-2 - (B & 7)))", |a, b, _| a / (-2 - (b & 7))),
    ("(A % (-2 - (B & 7)))", |a, b, _| a % (-2 - (b & 7))),
    ("(A / 4)", |a, _, _| a / 4),
    ("(A % 8)", |a, _, _| a % 8),
    ("abs(A)", |a, _, _| a.wrapping_abs()),
    ("sign(A)", |a, _, _| a.signum()),
    ("min(A, B)", |a, b, _| a.min(b)),
    ("max(A, B)", |a, b, _| a.max(b)),
    ("clamp(A, -3, 9)", |a, _, _| a.clamp(-3, 9)),
];

const UNSIGNED: &[Operation<u32>] = &[
    ("(A >> B)", |a, b, _| a.wrapping_shr(b)),
    ("(A / (B | 1u))", |a, b, _| a / (b | 1)),
    ("(A % (B | 1u))", |a, b, _| a % (b | 1)),
    ("(A / 4u)", |a, _, _| a / 4),
    ("(A % 8u)", |a, _, _| a % 8),
    ("min(A, B)", |a, b, _| a.min(b)),
    ("max(A, B)", |a, b, _| a.max(b)),
    ("countbits(A)", |a, _, _| a.count_ones()),
    ("reversebits(A)", |a, _, _| a.reverse_bits()),
    ("firstbithigh(A)", |a, _, _| a.checked_ilog2().unwrap_or(u32::MAX)),
];

const FLOAT: &[Operation<f32>] = &[
    ("(A + B)", |a, b, _| a + b),
    ("(A - B)", |a, b, _| a - b),
    ("(A * B)", |a, b, _| a * b),
    ("(A / 2.0f)", |a, _, _| a / 2.0),
    ("(- A)", |a, _, _| -a),
    ("abs(A)", |a, _, _| a.abs()),
    ("floor(A)", |a, _, _| a.floor()),
    ("ceil(A)", |a, _, _| a.ceil()),
    ("trunc(A)", |a, _, _| a.trunc()),
    ("frac(A)", |a, _, _| a - a.floor()),
    ("saturate(A)", |a, _, _| a.clamp(0.0, 1.0)),
    ("min(A, B)", |a, b, _| a.min(b)),
    ("max(A, B)", |a, b, _| a.max(b)),
    ("step(A, B)", |a, b, _| f32::from(b >= a)),
    ("mad(A, B, C)", |a, b, c| a * b + c),
    ("lerp(A, B, 0.5f)", |a, b, _| (a + b) / 2.0),
];

/// An [`Operation`] on the bits of any kind of scalar.
#[derive(Clone, Copy)]
pub struct Componentwise {
    pub text: &'static str,
    function: AnyFunction,
}

#[derive(Clone, Copy)]
enum AnyFunction {
    Bits(Function<u32>),
    Signed(Function<i32>),
    Float(Function<f32>),
}

impl Componentwise {
    pub fn all(kind: Kind) -> Vec<Componentwise> {
        fn of<T>(table: &[Operation<T>], wrap: fn(Function<T>) -> AnyFunction) -> Vec<Componentwise> {
            table.iter().map(|&(text, function)| Componentwise { text, function: wrap(function) }).collect()
        }
        match kind {
            Kind::Bool => of(BOOL, AnyFunction::Bits),
            Kind::Int => [of(INTEGER, AnyFunction::Bits), of(SIGNED, AnyFunction::Signed)].concat(),
            Kind::Uint => [of(INTEGER, AnyFunction::Bits), of(UNSIGNED, AnyFunction::Bits)].concat(),
            Kind::Float => of(FLOAT, AnyFunction::Float),
        }
    }

    /// The one that is written `(A symbol B)`.
    pub fn infix(kind: Kind, symbol: &str) -> Option<Componentwise> {
        Componentwise::all(kind).into_iter().find(|operation| operation.text == format!("(A {symbol} B)"))
    }

    pub fn apply(self, machine: &mut Machine, [a, b, c]: [u32; 3]) -> u32 {
        match self.function {
            AnyFunction::Bits(function) => function(a, b, c),
            AnyFunction::Signed(function) => {
                function(a.cast_signed(), b.cast_signed(), c.cast_signed()).cast_unsigned()
            }
            AnyFunction::Float(function) => {
                machine.float(function(f32::from_bits(a), f32::from_bits(b), f32::from_bits(c)))
            }
        }
    }
}

/// The comparisons, with whether each holds for less, equal and greater.
pub const COMPARISONS: [(&str, [bool; 3]); 6] = [
    ("<", [true, false, false]),
    ("<=", [true, true, false]),
    ("==", [false, true, false]),
    ("!=", [true, false, true]),
    (">=", [false, true, true]),
    (">", [false, false, true]),
];

pub fn compare(kind: Kind, a: u32, b: u32) -> std::cmp::Ordering {
    match kind {
        Kind::Int => a.cast_signed().cmp(&b.cast_signed()),
        Kind::Float => f32::from_bits(a).total_cmp(&f32::from_bits(b)),
        _ => a.cmp(&b),
    }
}
