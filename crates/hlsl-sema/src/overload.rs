//! Ranks conversions, to choose among overloads as DXC does.

use std::ops::Add;

use crate::{
    Options,
    convert::{Leaf, common_scalar, leaves, precision},
    leniency::Leniency,
    types::{Scalar, Type},
};

/// How far arguments are from their parameters. It counts each kind of [`Step`], the worst in the highest bits,
/// so that any number of one kind is better than one of the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cost(u128);

/// What a conversion may involve, from the least to the most harmful. An element goes from the argument's type to
/// the type that argument and parameter have in common, and from there to the parameter's.
#[derive(Clone, Copy)]
enum Step {
    /// The types differ in nothing that the other steps see, as `float` and `float1` do.
    Rename,
    Spread,
    PromotionToParameter,
    PromotionOfArgument,
    SignChangeToParameter,
    SignChangeOfArgument,
    ConversionToParameter,
    ConversionOfArgument,
    Truncation,
}

/// The pairs of leaves that are compared to rank a conversion between aggregates.
const MAX_RANKED_LEAVES: usize = 64;

impl Cost {
    /// Enough to break a tie.
    pub(crate) const LEAST: Cost = Cost(1);

    /// The cost of a conversion that is known to be allowed.
    pub(crate) fn of(from: &Type, to: &Type, options: &Options) -> Cost {
        if from == to {
            return Cost::default();
        }
        if let (true, Some(source), Some(target)) =
            (options.allows(Leniency::NearestOverload), from.scalar(), to.scalar())
        {
            return Cost::by_distance(source, target, from.with_scalar(target) != *to);
        }
        if let Some(path) = from.as_struct().zip(to.as_struct()).and_then(|(derived, base)| derived.path_to_base(base))
            && from.flat_len() == to.flat_len()
        {
            // The nearer base is the better.
            return Cost(path.len() as u128 * Step::Rename.bit());
        }
        let size = match from.flat_len().cmp(&to.flat_len()) {
            std::cmp::Ordering::Less => Step::Spread.bit(),
            std::cmp::Ordering::Equal => Step::Rename.bit(),
            std::cmp::Ordering::Greater => Step::Truncation.bit(),
        };
        if let (Some(from), Some(to)) = (from.scalar(), to.scalar()) {
            return Cost(size | element_steps(from, to));
        }
        let pairs = leaves(from).zip(leaves(to)).take(MAX_RANKED_LEAVES);
        Cost(pairs.fold(size, |steps, pair| match pair {
            (Leaf::Number { scalar: from, .. }, Leaf::Number { scalar: to, .. }) => steps | element_steps(from, to),
            (from, to) if from == to => steps,
            _ => steps | Step::ConversionOfArgument.bit(),
        }))
    }

    /// glslang avoids a change of shape, and then picks the nearest type along one line.
    fn by_distance(from: Scalar, to: Scalar, reshapes: bool) -> Cost {
        let position = |scalar: Scalar| match scalar {
            Scalar::Bool => 0,
            _ if scalar.is_float() => 256 + scalar.bits(),
            _ => scalar.bits() / 2 + u32::from(scalar.is_unsigned()),
        };
        let (from, to) = (position(from), position(to));
        Cost(u128::from(reshapes) << 32 | u128::from(from.abs_diff(to) + 1))
    }
}

impl Add for Cost {
    type Output = Cost;

    fn add(self, other: Cost) -> Cost {
        Cost(self.0.saturating_add(other.0))
    }
}

impl Step {
    fn bit(self) -> u128 {
        const BITS_PER_COUNT: u32 = 14;
        1 << (self as u32 * BITS_PER_COUNT)
    }
}

fn element_steps(from: Scalar, to: Scalar) -> u128 {
    use Step::*;
    let common = common_scalar(from, to);
    let step = |from, to, [promotion, sign_change, conversion]: [Step; 3]| match () {
        () if from == to || adopts(from, to) || adopts(to, from) => 0,
        () if is_promotion(from, to) => promotion.bit(),
        () if is_plain_integer(from) && is_plain_integer(to) && from.bits() == to.bits() => sign_change.bit(),
        () => conversion.bit(),
    };
    step(from, common, [PromotionOfArgument, SignChangeOfArgument, ConversionOfArgument])
        | step(common, to, [PromotionToParameter, SignChangeToParameter, ConversionToParameter])
}

fn is_plain_integer(scalar: Scalar) -> bool {
    use Scalar::*;
    matches!(scalar.plain(), I16 | U16 | I32 | U32 | I64 | U64)
}

/// Whether `literal` is the type of a literal that takes on the type `other` for free.
fn adopts(literal: Scalar, other: Scalar) -> bool {
    match literal {
        Scalar::LiteralInt => is_plain_integer(other),
        Scalar::LiteralFloat => other.plain() >= Scalar::F16,
        _ => false,
    }
}

fn is_promotion(from: Scalar, to: Scalar) -> bool {
    use Scalar::*;
    match from.plain() {
        Min10Float | Min16Float | F16 | Half | F32 => to > from,
        I16 | U16 | I32 | U32 => is_plain_integer(to) && precision(to) > precision(from),
        Min12Int | Min16Int => matches!(to, Min16Int | I32 | I64),
        Min16Uint => matches!(to, U32 | U64),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::{Scalar::*, *};

    fn cost(from: &Type, to: &Type) -> Cost {
        Cost::of(from, to, &Options::default())
    }

    #[test]
    fn an_int_prefers_spreading_to_widening_to_converting() {
        let from = Type::INT;
        let best_first = [
            Type::INT,
            Type::Vector(I32, 1),
            Type::Vector(I32, 4),
            Type::Scalar(I64),
            Type::UINT,
            Type::BOOL,
            Type::FLOAT,
        ];
        assert!(best_first.is_sorted_by(|a, b| cost(&from, a) < cost(&from, b)));
    }

    #[test]
    fn truncation_is_worse_than_any_number_of_conversions() {
        let conversion = cost(&Type::INT, &Type::FLOAT);
        assert!(conversion + conversion + conversion < cost(&Type::Vector(F32, 2), &Type::FLOAT));
    }
}
