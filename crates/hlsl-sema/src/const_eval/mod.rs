//! Evaluates typed expressions at compile time.

mod scalar;

use smallvec::SmallVec;

pub use scalar::convert;
pub(crate) use scalar::widen;
use scalar::{binary, unary};

use crate::{
    convert::{Leaf, leaves},
    hir::{BinaryOp, Body, Constant, ExprId, ExprKind, IntrinsicCall, Value},
    types::{Scalar, Type},
};

/// A constant's scalars, in flattened order.
pub(crate) type Values = SmallVec<Value, 4>;

/// Deeper expressions are left to run time. Scalar arithmetic is folded as it is checked, so it never gets here.
const MAX_DEPTH: u32 = 128;

/// A value may have this many scalars for each node of its body. Larger ones, which `(Big)0` makes short to write,
/// are left to run time, so that the memory of constants stays in proportion to the source.
const MAX_SCALARS_PER_NODE: u64 = 256;

/// The value of an expression, if it is known at compile time.
pub fn evaluate(body: &Body, id: ExprId) -> Option<Constant> {
    Evaluator { body, depth: 0 }.stored(id).cloned().or_else(|| Some(values(body, id)?.as_slice().into()))
}

/// As [`evaluate`], without an allocation for a small value.
pub(crate) fn values(body: &Body, id: ExprId) -> Option<Values> {
    Evaluator { body, depth: 0 }.values(id)
}

/// The value of a scalar literal or named constant. Unlike [`evaluate`], this takes constant time.
pub(crate) fn known_scalar(body: &Body, id: ExprId) -> Option<Value> {
    match &body[id].kind {
        ExprKind::Literal(value) => Some(*value),
        _ if !matches!(body[id].ty, Type::Scalar(_) | Type::Enum(_)) => None,
        _ => Evaluator { body, depth: 0 }.stored(id)?.first().copied(),
    }
}

#[derive(Clone, Copy)]
struct Evaluator<'a> {
    body: &'a Body,
    depth: u32,
}

impl<'a> Evaluator<'a> {
    /// The value of an expression that needs no computing.
    fn stored(self, id: ExprId) -> Option<&'a Constant> {
        match &self.body[id].kind {
            ExprKind::Constant(constant) => Some(constant),
            ExprKind::Local(local) => self.body[*local].value.as_ref(),
            ExprKind::Global(global) => global.constant(),
            _ => None,
        }
    }

    fn deeper(self) -> Option<Self> {
        (self.depth < MAX_DEPTH).then_some(Evaluator { depth: self.depth + 1, ..self })
    }

    fn integer(self, id: ExprId) -> Option<i64> {
        match *self.values(id)?.first()? {
            Value::Int(value) => Some(value),
            Value::Bool(value) => Some(value.into()),
            Value::Float(_) => None,
        }
    }

    fn values(self, id: ExprId) -> Option<Values> {
        let (inner, expr) = (self.deeper()?, &self.body[id]);
        match &expr.kind {
            ExprKind::Literal(value) => Some(SmallVec::from([*value])),
            _ if expr.ty.flat_len() > MAX_SCALARS_PER_NODE * self.body.exprs.len() as u64 => None,
            ExprKind::Field { .. } | ExprKind::Index { .. } => inner.part(id, 0, expr.ty.flat_len()),
            ExprKind::Swizzle { base, components } => {
                let base = inner.values(*base)?;
                components.iter().map(|&component| base.get(usize::from(component)).copied()).collect()
            }
            ExprKind::Unary { op, operand } => {
                inner.values(*operand)?.into_iter().map(|value| unary(*op, value, expr.ty.scalar()?)).collect()
            }
            ExprKind::Binary { op, lhs, rhs } => inner.pairwise(*lhs, *rhs, |a, b, scalar| binary(*op, a, b, scalar)),
            ExprKind::ShortCircuit { op, lhs, rhs } => {
                let decides = (inner.integer(*lhs)? != 0) == (*op == BinaryOp::Or);
                if decides { Some(SmallVec::from([Value::Bool(*op == BinaryOp::Or)])) } else { inner.values(*rhs) }
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                inner.values(if inner.integer(*condition)? != 0 { *then } else { *otherwise })
            }
            ExprKind::Select { condition, then, otherwise } => inner.select(*condition, *then, *otherwise),
            ExprKind::Comma { first, second } => inner.values(*first).and_then(|_| inner.values(*second)),
            ExprKind::Convert(operand) => inner.converted(*operand, &expr.ty),
            ExprKind::Construct(operands) => inner.constructed(&self.body[*operands], &expr.ty),
            ExprKind::Intrinsic(call) => inner.intrinsic(call),
            ExprKind::Fragment(fragment) => Evaluator { body: &fragment.body, ..inner }.values(fragment.root),
            _ => self.stored(id).map(|constant| Values::from(&**constant)),
        }
    }

    /// `len` scalars of an expression from `start` on. One element of a large table is read without copying the rest.
    fn part(self, id: ExprId, start: u64, len: u64) -> Option<Values> {
        let inner = self.deeper()?;
        let slice = |all: &[Value]| all.get(start as usize..(start + len) as usize).map(Values::from);
        match self.body[id].kind {
            ExprKind::Field { base, index } => {
                let before = self.body[base].ty.as_struct()?.fields.get(..index as usize)?;
                inner.part(base, start + before.iter().map(|field| field.var.ty.flat_len()).sum::<u64>(), len)
            }
            ExprKind::Index { base, index } => {
                let skipped = u64::try_from(inner.integer(index)?).ok()?.checked_mul(self.body[id].ty.flat_len())?;
                (skipped < self.body[base].ty.flat_len()).then(|| inner.part(base, start + skipped, len))?
            }
            _ => self.stored(id).map_or_else(|| slice(&inner.values(id)?), |constant| slice(constant)),
        }
    }

    fn pairwise(
        self,
        lhs: ExprId,
        rhs: ExprId,
        combine: impl Fn(Value, Value, Scalar) -> Option<Value>,
    ) -> Option<Values> {
        // The right operand first: it is the shallow one in a chain, and usually settles that there is no value.
        let (right, scalar) = (self.values(rhs)?, self.body[lhs].ty.scalar()?);
        self.values(lhs)?.into_iter().zip(right).map(|(a, b)| combine(a, b, scalar)).collect()
    }

    fn select(self, condition: ExprId, then: ExprId, otherwise: ExprId) -> Option<Values> {
        let conditions = self.values(condition)?;
        let pairs = self.values(then)?.into_iter().zip(self.values(otherwise)?);
        Some(
            pairs
                .zip(conditions.iter().cycle())
                .map(|((a, b), &c)| if c == Value::Bool(true) { a } else { b })
                .collect(),
        )
    }

    fn converted(self, operand: ExprId, to: &Type) -> Option<Values> {
        let (values, from) = (self.values(operand)?, &self.body[operand].ty);
        let sources = values.iter().copied().zip(leaves(from));
        let has_bit_fields = |ty| leaves(ty).any(|leaf| matches!(leaf, Leaf::Number { bit_width: Some(_), .. }));
        match (from, to) {
            // A cast sees the words that hold bit-fields, whose layout is not known here.
            _ if values[..] != [Value::Int(0)] && (has_bit_fields(from) || has_bit_fields(to)) => None,
            _ if values.len() == 1 => fill(std::iter::repeat((values[0], leaves(from).next()?)), to),
            (&Type::Matrix(_, _, from_columns), &Type::Matrix(_, _, columns)) => {
                let kept = sources.zip((0..from_columns).cycle()).filter(|&(_, column)| column < columns);
                fill(kept.map(|(source, _)| source), to)
            }
            _ => fill(sources, to),
        }
    }

    fn constructed(self, operands: &[ExprId], to: &Type) -> Option<Values> {
        let literal = |&operand: &ExprId| match self.body[operand].kind {
            ExprKind::Literal(value) => Some(convert(value, self.body[operand].ty.scalar()?, to.innermost().scalar()?)),
            _ => None,
        };
        // Nearly every constant vector and table is a list of literals.
        if operands.len() as u64 == to.flat_len()
            && let Some(values) = operands.iter().map(literal).collect()
        {
            return Some(values);
        }
        let mut sources = SmallVec::<(Value, Leaf), 4>::new();
        for &operand in operands {
            sources.extend(self.values(operand)?.into_iter().zip(leaves(&self.body[operand].ty)));
        }
        fill(sources.into_iter(), to)
    }

    /// The few intrinsics that shaders use in array sizes and case labels.
    fn intrinsic(self, call: &IntrinsicCall) -> Option<Values> {
        let pick = |wanted| move |a, b, scalar| Some(if scalar::order(a, b, scalar)? == wanted { a } else { b });
        match (call.intrinsic.name(), &call.args[..]) {
            ("min", [a, b]) => self.pairwise(a.value, b.value, pick(std::cmp::Ordering::Less)),
            ("max", [a, b]) => self.pairwise(a.value, b.value, pick(std::cmp::Ordering::Greater)),
            ("asuint", [a]) => self.values(a.value)?.into_iter().map(scalar::as_uint).collect(),
            _ => None,
        }
    }
}

/// Builds a `to` from as many scalars as it needs.
fn fill<'a>(mut sources: impl Iterator<Item = (Value, Leaf<'a>)>, to: &Type) -> Option<Values> {
    if *to == Type::Void {
        return None;
    }
    let convert_next = |leaf| match (sources.next()?, leaf) {
        ((value, Leaf::Number { scalar: from, .. }), Leaf::Number { scalar, bit_width }) => {
            Some(match (convert(value, from, scalar), bit_width) {
                (Value::Int(value), Some(bits)) => Value::Int(scalar::cut(value, bits, scalar)),
                (value, _) => value,
            })
        }
        _ => None,
    };
    leaves(to).map(convert_next).collect()
}
