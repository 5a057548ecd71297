//! Shorthands for instructions whose type follows from their operands.

use hlslc_ir::{Builder, Op, Type, TypeKind, Value, spirv::Op as S};
use smallvec::SmallVec;

/// A few values. As the outcome of an intrinsic: its result if it has one, then its `out` arguments.
pub(super) type Values = SmallVec<Value, 4>;

pub(super) trait Ops {
    /// An instruction with the type of its first operand.
    fn same(&mut self, op: impl Into<Op>, operands: &[Value]) -> Value;
    /// An instruction with the shape of its first operand and the given element type.
    fn shaped(&mut self, op: impl Into<Op>, element: Type, operands: &[Value]) -> Value;
    /// An instruction that gives a bool for each lane of its first operand.
    fn test(&mut self, op: S, operands: &[Value]) -> Value;
    /// `op(value, constant)`, where the constant has the type of `value`.
    fn with_bits(&mut self, op: S, value: Value, bits: u64) -> Value;
    fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value;
    /// The same bits with another element type of the same width.
    fn bitcast(&mut self, element: Type, value: Value) -> Value;
    /// An integer cut or extended to `element`'s width, by `element`'s signedness.
    fn resize(&mut self, element: Type, value: Value) -> Value;
    fn element_of(&self, value: Value) -> Type;
    /// The lanes of a vector, the rows of a matrix, or a scalar alone.
    fn parts(&mut self, value: Value) -> Values;
    /// The inverse of [`Ops::parts`]. As everywhere, rows of anything but floats make an array.
    fn join(&mut self, parts: &[Value]) -> Value;
    /// Combines values from left to right.
    fn reduce(&mut self, op: impl Into<Op> + Copy, values: &[Value]) -> Value;
    /// Applies `each` to every one of [`Ops::parts`] and joins the results.
    fn map_parts(&mut self, value: Value, each: impl FnMut(&mut Builder, Value) -> Value) -> Value;
    fn is_matrix(&self, value: Value) -> bool;
}

impl Ops for Builder {
    fn same(&mut self, op: impl Into<Op>, operands: &[Value]) -> Value {
        self.emit(op, self.ty(operands[0]), operands)
    }

    fn shaped(&mut self, op: impl Into<Op>, element: Type, operands: &[Value]) -> Value {
        let count = self.lanes(self.ty(operands[0])).1;
        let ty = self.vector_type(element, count);
        self.emit(op, ty, operands)
    }

    fn test(&mut self, op: S, operands: &[Value]) -> Value {
        self.shaped(op, Type::BOOL, operands)
    }

    fn with_bits(&mut self, op: S, value: Value, bits: u64) -> Value {
        let ty = self.ty(value);
        let constant = self.constant(ty, bits);
        self.emit(op, ty, &[value, constant])
    }

    fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.emit(S::Select, self.ty(then), &[condition, then, otherwise])
    }

    fn bitcast(&mut self, element: Type, value: Value) -> Value {
        if self.element_of(value) == element { value } else { self.shaped(S::Bitcast, element, &[value]) }
    }

    fn resize(&mut self, element: Type, value: Value) -> Value {
        match self.kind(element) {
            _ if self.bit_width(element) == self.bit_width(self.element_of(value)) => self.bitcast(element, value),
            TypeKind::Int { signed: true, .. } => self.shaped(S::SConvert, element, &[value]),
            _ => self.shaped(S::UConvert, element, &[value]),
        }
    }

    fn element_of(&self, value: Value) -> Type {
        self.lanes(self.ty(value)).0
    }

    fn parts(&mut self, value: Value) -> Values {
        match self.part_count(self.ty(value)) {
            Some(count) => (0..count).map(|index| self.extract(value, index)).collect(),
            None => Values::from(&[value]),
        }
    }

    fn join(&mut self, parts: &[Value]) -> Value {
        let (part, count) = (self.ty(parts[0]), parts.len() as u32);
        let ty = match self.lanes(part) {
            _ if count == 1 => return parts[0],
            (_, 1) => self.vector_type(part, count),
            (element, _) if matches!(self.kind(element), TypeKind::Float { .. }) => self.matrix_type(part, count),
            _ => self.array_type(part, count),
        };
        self.construct(ty, parts)
    }

    fn reduce(&mut self, op: impl Into<Op> + Copy, values: &[Value]) -> Value {
        values[1..].iter().fold(values[0], |total, &value| self.same(op, &[total, value]))
    }

    fn map_parts(&mut self, value: Value, mut each: impl FnMut(&mut Builder, Value) -> Value) -> Value {
        let parts: Values = self.parts(value).into_iter().map(|part| each(self, part)).collect();
        self.join(&parts)
    }

    fn is_matrix(&self, value: Value) -> bool {
        is_matrix_type(self, self.ty(value))
    }
}

pub(super) fn is_matrix_type(b: &Builder, ty: Type) -> bool {
    matches!(b.kind(ty), TypeKind::Matrix { .. } | TypeKind::Array { .. })
}

/// Runs `each` on scalars and vectors as they are, and on matrices row by row.
pub(super) fn by_rows(
    b: &mut Builder,
    args: &[Value],
    mut each: impl FnMut(&mut Builder, &[Value]) -> Values,
) -> Values {
    let rows = args.first().filter(|&&first| b.is_matrix(first)).and_then(|&first| b.part_count(b.ty(first)));
    let Some(rows) = rows else { return each(b, args) };
    let mut outcomes = SmallVec::<Values, 4>::new();
    for row in 0..rows {
        let args: Values = args.iter().map(|&arg| if b.is_matrix(arg) { b.extract(arg, row) } else { arg }).collect();
        outcomes.push(each(b, &args));
    }
    let gather = |index: usize| outcomes.iter().map(|outcome| outcome[index]).collect::<Values>();
    (0..outcomes[0].len()).map(|index| b.join(&gather(index))).collect()
}

/// The entry for floats, signed integers or anything else.
pub(super) fn by_kind<T>(b: &Builder, value: Value, [float, signed, unsigned]: [T; 3]) -> T {
    match b.kind(b.element_of(value)) {
        TypeKind::Float { .. } => float,
        TypeKind::Int { signed: true, .. } => signed,
        _ => unsigned,
    }
}
