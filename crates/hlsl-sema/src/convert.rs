//! Which types convert to which, and the type that two operands share.

use smallvec::SmallVec;

use crate::{
    Options,
    leniency::Leniency,
    types::{ObjectKind, Scalar, Type},
};

/// Whether the source asks for a conversion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Implicit,
    Cast,
}

/// Whether a value of type `from` can become a `to`.
pub(crate) fn is_convertible(from: &Type, to: &Type, style: Style, options: &Options) -> bool {
    match (from, to) {
        _ if from.is_numeric() && to.is_numeric() => shape_converts(from, to),
        _ if from == to => true,
        (Type::Error, _) | (_, Type::Error) => true,
        (_, Type::Void) => style == Style::Cast,
        (Type::Void | Type::String, _) | (_, Type::String) => false,
        (Type::Object(object), _) if object.kind.has_contents() && to.as_struct().is_some() => {
            is_convertible(&object.element, to, style, options)
        }
        (Type::Struct(derived), Type::Struct(base)) if derived.path_to_base(base).is_some() => true,
        (Type::Struct(_) | Type::Array(_), _) | (_, Type::Struct(_) | Type::Array(_)) => {
            aggregate_converts(from, to, style, options)
        }
        (Type::Object(_), _) | (_, Type::Object(_)) => object_converts(from, to, style),
        _ if style == Style::Cast => shape_converts(from, to),
        (Type::Enum(def), _) => !def.is_scoped && to.is_numeric(),
        _ => false,
    }
}

/// Rows and columns, with a vector as one row.
pub(crate) fn dimensions(ty: &Type) -> (u8, u8) {
    match *ty {
        Type::Vector(_, size) => (1, size),
        Type::Matrix(_, rows, columns) => (rows, columns),
        _ => (1, 1),
    }
}

/// Whether a scalar, vector or matrix can be spread, cut or reshaped into another.
fn shape_converts(from: &Type, to: &Type) -> bool {
    let ((from_rows, from_columns), (to_rows, to_columns)) = (dimensions(from), dimensions(to));
    let (from_len, to_len) = (from_rows * from_columns, to_rows * to_columns);
    let are_lines = from_rows.min(from_columns) == 1 && to_rows.min(to_columns) == 1;
    match (from, to) {
        _ if from_len == 1 || to_len == 1 => true,
        (Type::Matrix(..), Type::Matrix(..)) => to_rows <= from_rows && to_columns <= from_columns,
        _ => to_len == from_len || (are_lines && to_len < from_len),
    }
}

fn object_converts(from: &Type, to: &Type, style: Style) -> bool {
    use ObjectKind::*;
    match (from.object_kind(), to.object_kind()) {
        (Some(HeapSampler | HeapResource), Some(kind)) => kind.is_resource(),
        (Some(BufferPointer), None) => style == Style::Cast && matches!(to.scalar(), Some(Scalar::U64 | Scalar::Bool)),
        (None, Some(BufferPointer)) => style == Style::Cast && matches!(from, Type::Scalar(from) if from.is_integer()),
        _ => false,
    }
}

fn aggregate_converts(from: &Type, to: &Type, style: Style, options: &Options) -> bool {
    if style == Style::Cast || options.allows(Leniency::ImplicitFlatConversions) {
        let fills = from.scalar().is_some() && from.flat_len() == 1 && !to.contains_object();
        return fills || (to.flat_len() <= from.flat_len() && leaves_convert([from], to));
    }
    match (from, to) {
        (Type::Array(from), Type::Array(to)) if to.length.is_none() || from.length.is_none() => {
            from.element == to.element
        }
        (Type::Array(_), Type::Array(_)) => have_same_leaves(from, to),
        (Type::Struct(_), Type::Struct(def)) if def.name.is_empty() => have_same_leaves(from, to),
        (Type::Struct(_) | Type::Array(_), Type::Struct(_) | Type::Array(_)) => {
            options.version < 2021 && have_same_leaves(from, to)
        }
        _ => false,
    }
}

/// Past this many, the leaves of a type only repeat the elements of an array, in any program but a contrived one.
const MAX_COMPARED_LEAVES: usize = 1 << 16;

fn have_same_leaves(a: &Type, b: &Type) -> bool {
    a.flat_len() == b.flat_len()
        && leaves(a).zip(leaves(b)).take(MAX_COMPARED_LEAVES).all(|(a, b)| a.identity() == b.identity())
}

/// Whether the leaves of `sources`, as far as they go, can initialise those of `to`.
pub(crate) fn leaves_convert<'a>(sources: impl IntoIterator<Item = &'a Type> + Clone, to: &Type) -> bool {
    let is_plain = |ty: &Type| !ty.contains_object() && !matches!(ty.innermost(), Type::String | Type::Void);
    if is_plain(to) && sources.clone().into_iter().all(is_plain) {
        return true;
    }
    sources.into_iter().flat_map(leaves).zip(leaves(to)).all(|pair| match pair {
        (Leaf::Number { .. }, Leaf::Number { .. }) => true,
        (Leaf::Other(from), Leaf::Other(to)) => from == to || object_converts(from, to, Style::Implicit),
        _ => false,
    })
}

/// One of the things that a type flattens to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Leaf<'a> {
    Number { scalar: Scalar, bit_width: Option<u32> },
    Other(&'a Type),
}

impl<'a> Leaf<'a> {
    fn identity(self) -> Leaf<'a> {
        match self {
            Leaf::Number { scalar, .. } => Leaf::Number { scalar, bit_width: None },
            other => other,
        }
    }
}

/// The scalars and objects of a type, in flattened order.
pub(crate) fn leaves(ty: &Type) -> impl Iterator<Item = Leaf<'_>> {
    // Each entry is a type, its width as a bit-field, and how many copies of it are still to come.
    let mut pending: SmallVec<(&Type, Option<u32>, u64), 4> = smallvec::SmallVec::from([(ty, None, repeats(ty, 1))]);
    std::iter::from_fn(move || {
        loop {
            let (ty, bit_width, left) = pending.last_mut()?;
            let (ty, bit_width) = (*ty, *bit_width);
            let Some(rest) = left.checked_sub(1) else {
                pending.pop();
                continue;
            };
            *left = rest;
            match ty {
                Type::Array(array) => {
                    pending.push((&array.element, None, repeats(&array.element, array.length.unwrap_or(0))));
                }
                Type::Struct(def) => {
                    let fields = def.fields.iter().rev();
                    pending.extend(fields.map(|field| (&field.var.ty, field.bit_width, repeats(&field.var.ty, 1))));
                }
                _ => return Some(ty.scalar().map_or(Leaf::Other(ty), |scalar| Leaf::Number { scalar, bit_width })),
            }
        }
    })
}

/// How often [`leaves`] visits `count` copies of a type: once a component, and never if it is empty.
fn repeats(ty: &Type, count: u32) -> u64 {
    u64::from(count) * if ty.is_numeric() { ty.flat_len() } else { ty.flat_len().min(1) }
}

/// The bits that a type is ranked by. A `bool` or a literal gives way to any other type.
pub(crate) fn precision(scalar: Scalar) -> u32 {
    use Scalar::*;
    match scalar {
        Bool | LiteralInt | LiteralFloat => 0,
        Min10Float => 10,
        Min12Int => 12,
        Min16Int | Min16Uint | Min16Float => 16,
        _ => scalar.bits(),
    }
}

/// The usual arithmetic conversions: the element type in which two operands are combined.
pub fn common_scalar(a: Scalar, b: Scalar) -> Scalar {
    use Scalar::*;
    // `Scalar` is ordered by kind and then by width.
    let (low, high) = (a.min(b), a.max(b));
    match (low, high) {
        _ if a == b => a,
        (LiteralInt, LiteralFloat) => LiteralFloat,
        (_, LiteralInt | LiteralFloat) => high.concrete(),
        (_, Half) if precision(low) > 0 => F32,

        _ if high.is_float() => high,
        (Bool | LiteralInt, _) if !matches!(high, PackedI8 | PackedU8) => high,
        _ => match (precision(high), low.is_unsigned() || high.is_unsigned()) {
            (64, true) => U64,
            (32, true) => U32,
            (16, true) if high == I16 => U16,
            _ => high,
        },
    }
}

/// The operand whose shape the other converts to: the larger if possible, as when a scalar is spread.
pub(crate) fn common_shape<'a>(left: &'a Type, right: &'a Type) -> Option<&'a Type> {
    let (larger, smaller) = if left.flat_len() >= right.flat_len() { (left, right) } else { (right, left) };
    if shape_converts(smaller, larger) { Some(larger) } else { shape_converts(larger, smaller).then_some(smaller) }
}

impl ObjectKind {
    /// Whether the object stands for the struct inside it.
    pub(crate) fn has_contents(self) -> bool {
        matches!(self, ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer)
    }
}

#[cfg(test)]
mod tests {
    use super::{Scalar::*, *};

    #[test]
    fn operands_meet_in_the_wider_type() {
        let cases = [
            (Bool, LiteralInt, I32),
            (I32, LiteralFloat, F32),
            (I64, F16, F16),
            (LiteralFloat, Min16Float, Min16Float),
            (Min16Float, Half, F32),
            (U16, I32, U32),
            (Min16Uint, I16, U16),
            (Min12Int, Min16Uint, Min16Uint),
            (PackedI8, LiteralInt, U32),
            (U32, I64, U64),
        ];
        for (a, b, common) in cases {
            assert_eq!((common_scalar(a, b), common_scalar(b, a)), (common, common), "{a:?} with {b:?}");
        }
    }

    #[test]
    fn shapes_spread_shrink_or_keep_their_size() {
        let (vector, matrix) = (|size| Type::Vector(F32, size), |rows, columns| Type::Matrix(F32, rows, columns));
        assert!(shape_converts(&vector(1), &matrix(3, 3)));
        assert!(shape_converts(&matrix(2, 2), &vector(4)));
        assert!(shape_converts(&matrix(4, 1), &vector(3)));
        assert!(!shape_converts(&matrix(2, 2), &vector(3)));
        assert!(!shape_converts(&matrix(1, 4), &matrix(4, 1)));
        assert!(!shape_converts(&vector(2), &vector(3)));
    }
}
