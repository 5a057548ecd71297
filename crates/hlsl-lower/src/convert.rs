//! Conversions between HLSL types.

use hlsl_sema::types::{ObjectKind, Scalar, Type};
use hlslc_ir::{self as ir, TypeKind, Value};
use smallvec::SmallVec;
use spirv::Op as S;

use crate::{
    bit_fields::holds_bit_fields,
    context::{Context, Lowered, Typed},
    types::{element_type, ir_shape, is_buffer},
};

impl Context<'_> {
    /// Any conversion that the checker allows, implicit or not.
    pub fn convert(&mut self, from: Typed, to: &Type) -> Lowered<Typed> {
        if from.ty == *to {
            return Ok(from);
        }
        let value = match (&from.ty, to) {
            (_, Type::Void) => from.value,
            _ if from.ty.scalar().is_some() && to.scalar().is_some() => self.convert_numeric(from, to)?,
            (Type::Object(object), _) if is_buffer(object.kind) && to.as_object().is_none() => {
                let contents = self.buffer_contents(from.clone().into(), &object.element)?;
                let contents = self.load(&contents)?;
                self.convert(contents, to)?.value
            }
            (Type::Object(_), Type::Scalar(_) | Type::Object(_)) | (Type::Scalar(_), Type::Object(_)) => {
                self.convert_object(from, to)?
            }
            (Type::Object(_), _) | (_, Type::Object(_)) if self.ir_type(to)? == self.b.ty(from.value) => from.value,
            _ if holds_bit_fields(&from.ty) => {
                let unit = self.first_unit(from)?;
                self.convert(unit, to)?.value
            }
            _ if from.ty.scalar().is_some() && from.ty.flat_len() == 1 => self.fill(to, &from)?,
            _ => self.assemble(to, [from])?.value,
        };
        Ok(Typed::new(value, to))
    }

    fn convert_object(&mut self, from: Typed, to: &Type) -> Lowered<Value> {
        let is_pointer = |ty: &Type| ty.object_kind() == Some(ObjectKind::BufferPointer);
        let (address_type, lowered) = (Type::Scalar(Scalar::U64), self.ir_type(to)?);
        match (is_pointer(&from.ty), is_pointer(to)) {
            _ if self.b.ty(from.value) == lowered => Ok(from.value),
            (true, true) => Ok(self.b.emit(S::Bitcast, lowered, &[from.value])),
            (true, false) => {
                let wide = self.numeric_type(&address_type);
                let address = self.b.emit(S::ConvertPtrToU, wide, &[from.value]);
                Ok(self.convert_lanes(address, lowered))
            }
            (false, true) => {
                let address = self.convert(from, &address_type)?.value;
                Ok(self.b.emit(S::ConvertUToPtr, lowered, &[address]))
            }
            _ if from.ty.contains_resource() && to.contains_resource() => Ok(from.value),
            _ => Err(self.error(format!("cannot convert from '{}' to '{to}' in SPIR-V", from.ty))),
        }
    }

    fn convert_numeric(&mut self, from: Typed, to: &Type) -> Lowered<Value> {
        let (from_shape, to_shape @ (rows, lanes)) = (ir_shape(&from.ty), ir_shape(to));
        let scalar = to.scalar().expect("a numeric type");
        if from_shape == (1, 1) {
            let element = self.scalar_type(scalar);
            let value = self.convert_lanes(from.value, element);
            let row = self.b.splat(value, lanes);
            let lowered = self.numeric_type(to);
            return Ok(self.b.construct(lowered, &SmallVec::<Value, 4>::from_elem(row, rows as usize)));
        }
        let value = match (&from.ty, to) {
            _ if from_shape == to_shape => from.value,
            _ if from_shape.0 == 1 && rows == 1 => self.b.swizzle(from.value, &[0, 1, 2, 3][..lanes as usize]),
            (Type::Matrix(_, from_rows, from_columns), &Type::Matrix(_, rows, columns))
                if rows <= *from_rows && columns <= *from_columns =>
            {
                let (whole_row, row_type) = (element_type(&from.ty), element_type(to));
                let cut = |row| {
                    let row = Typed::new(self.b.extract(from.value, row), &whole_row);
                    self.convert(row, &row_type)
                };
                let corner = (0..rows.into()).map(cut).collect::<Lowered<SmallVec<Typed, 4>>>()?;
                return Ok(self.assemble(to, corner)?.value);
            }
            _ => return Ok(self.assemble(to, [from])?.value),
        };
        let element = self.scalar_type(scalar);
        if from.ty.scalar().is_some_and(|from| self.scalar_type(from) == element) {
            return Ok(value);
        }
        Ok(self.map_rows(to, &[value], |cx, row_type, rows| cx.convert_lanes(rows[0], row_type)))
    }

    /// Converts each lane of a scalar or a vector to the element type of `to`, which has as many.
    pub fn convert_lanes(&mut self, value: Value, to: ir::Type) -> Value {
        use TypeKind::{Bool, Float, Int};
        let from = self.b.ty(value);
        let ((from_element, lanes), (to_element, _)) = (self.b.lanes(from), self.b.lanes(to));
        let op = match (self.b.kind(from_element), self.b.kind(to_element)) {
            _ if from == to => return value,
            (Bool, target) => {
                let one =
                    if matches!(target, Float { .. }) { self.b.const_float(to, 1.0) } else { self.b.constant(to, 1) };
                let zero = self.b.zero(to);
                return self.b.emit(S::Select, to, &[value, one, zero]);
            }
            (source, Bool) => {
                let op = if matches!(source, Float { .. }) { S::FUnordNotEqual } else { S::INotEqual };
                let zero = self.b.zero(from);
                return self.b.emit(op, to, &[value, zero]);
            }
            (Float { .. }, Float { .. }) => S::FConvert,
            (Float { .. }, Int { signed: true, .. }) => S::ConvertFToS,
            (Float { .. }, Int { .. }) => S::ConvertFToU,
            (Int { signed: true, .. }, Float { .. }) => S::ConvertSToF,
            (Int { .. }, Float { .. }) => S::ConvertUToF,
            (Int { width: a, .. }, Int { width: b, .. }) if a == b => S::Bitcast,
            (Int { signed: true, .. }, Int { .. }) => S::SConvert,
            (Int { .. }, Int { signed: false, .. }) => S::UConvert,
            // `OpUConvert` must give an unsigned type.
            (Int { .. }, &Int { width, .. }) => {
                let unsigned = self.b.int_type(width, false);
                let unsigned = self.b.vector_type(unsigned, lanes);
                let resized = self.b.emit(S::UConvert, unsigned, &[value]);
                return self.b.emit(S::Bitcast, to, &[resized]);
            }
            _ => S::Bitcast,
        };
        self.b.emit(op, to, &[value])
    }

    /// Applies `operation` to operands of the shape of `result`, a row at a time if that is a matrix.
    /// It is given the IR type of what it must return.
    pub fn map_rows(
        &mut self,
        result: &Type,
        operands: &[Value],
        mut operation: impl FnMut(&mut Self, ir::Type, &[Value]) -> Value,
    ) -> Value {
        let (lowered, (rows, _)) = (self.numeric_type(result), ir_shape(result));
        if rows == 1 {
            return operation(self, lowered, operands);
        }
        let row_type = self.b.part_type(lowered, 0);
        let apply = |row| {
            let parts: SmallVec<Value, 4> = operands.iter().map(|&matrix| self.b.extract(matrix, row)).collect();
            operation(self, row_type, &parts)
        };
        let results: SmallVec<Value, 4> = (0..rows).map(apply).collect();
        self.b.construct(lowered, &results)
    }
}
