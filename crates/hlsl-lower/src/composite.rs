//! Taking structs, arrays and matrices apart and putting them together: constructors, initialiser lists, flat casts.

use hlsl_sema::{
    hir,
    types::{ObjectKind, Type},
};
use hlslc_ir::Value;
use smallvec::SmallVec;

use crate::{
    bit_fields::{declares_bit_fields, stored_fields},
    context::{Context, Lowered, Typed},
    types::{element_type, ir_shape},
};

/// Values still to be used by a constructor, last first. Each is split only when it does not fit whole.
type Supply = SmallVec<Typed, 8>;

impl Context<'_> {
    /// The fields of a struct, the elements of an array or a patch, the rows of a matrix or the lanes of a vector.
    pub fn parts(&mut self, whole: &Typed) -> Lowered<SmallVec<Typed, 4>> {
        self.expand(part_count(&whole.ty))?;
        if let Type::Struct(def) = &whole.ty {
            return (0..def.fields.len() as u32)
                .map(|index| self.field(whole.clone().into(), index).and_then(|field| self.load(&field)))
                .collect();
        }
        let ty = part_type(&whole.ty);
        Ok(match self.b.part_count(self.b.ty(whole.value)) {
            Some(count) => (0..count).map(|index| Typed::new(self.b.extract(whole.value, index), &ty)).collect(),
            None => SmallVec::from_elem(Typed { value: whole.value, ty }, 1),
        })
    }

    /// The inverse of [`Context::parts`].
    pub fn compose(&mut self, ty: &Type, parts: &[Value]) -> Lowered<Value> {
        let lowered = self.ir_type(ty)?;
        Ok(match ty {
            Type::Struct(def) if declares_bit_fields(def) => {
                let members = self.pack_bit_fields(def, parts);
                self.b.construct(lowered, &members)
            }
            _ => self.b.construct(lowered, parts),
        })
    }

    /// Builds a `ty` from what `whole` gives for it or, if that is nothing, for each of its parts in turn.
    fn build(
        &mut self,
        ty: &Type,
        whole: &mut impl FnMut(&mut Self, &Type) -> Lowered<Option<Value>>,
    ) -> Lowered<Value> {
        if let Some(value) = whole(self, ty)? {
            return Ok(value);
        }
        self.expand(part_count(ty))?;
        let parts: Lowered<SmallVec<Value, 8>> = match ty {
            Type::Struct(def) => def.fields.iter().map(|field| self.build(&field.var.ty, whole)).collect(),
            _ => {
                let (lowered, part) = (self.ir_type(ty)?, part_type(ty));
                (0..self.b.part_count(lowered).unwrap_or(1)).map(|_| self.build(&part, whole)).collect()
            }
        };
        self.compose(ty, &parts?)
    }

    /// The constant with these scalars, in flattened order.
    pub fn constant(&mut self, ty: &Type, scalars: &[hir::Value]) -> Lowered<Value> {
        let mut scalars = scalars.iter();
        self.build(ty, &mut |cx, ty| {
            if ty.as_object().is_some() {
                scalars.next();
                return cx.undefined(ty).map(Some);
            }
            let scalar = is_scalar(ty).then(|| scalars.next().copied().unwrap_or(hir::Value::Int(0)));
            Ok(scalar.map(|scalar| cx.literal(ty, scalar)))
        })
    }

    /// A value of a numeric type with `scalar` in every component.
    pub fn literal(&mut self, ty: &Type, scalar: hir::Value) -> Value {
        let lowered = self.numeric_type(ty);
        let is_float = ty.scalar().is_some_and(|scalar| scalar.is_float());
        match scalar {
            hir::Value::Float(number) if is_float => self.b.const_float(lowered, number),
            hir::Value::Float(number) => self.b.constant(lowered, number as i64 as u64),
            hir::Value::Int(number) if is_float => self.b.const_float(lowered, number as f64),
            hir::Value::Int(number) => self.b.constant(lowered, number.cast_unsigned()),
            hir::Value::Bool(truth) => self.literal(ty, hir::Value::Int(truth.into())),
        }
    }

    /// Zero, or an undefined value where a type has none.
    pub fn zero(&mut self, ty: &Type) -> Lowered<Value> {
        let lowered = self.ir_type(ty)?;
        if !ty.contains_object() {
            return Ok(self.b.zero(lowered));
        }
        let zero = Typed::new(self.b.const_u32(0), &Type::UINT);
        self.fill(ty, &zero)
    }

    pub fn undefined(&mut self, ty: &Type) -> Lowered<Value> {
        let lowered = self.ir_type(ty)?;
        Ok(self.b.undef(lowered))
    }

    /// A struct or an array with `scalar` converted into each of its numbers.
    pub fn fill(&mut self, ty: &Type, scalar: &Typed) -> Lowered<Value> {
        if self.b.as_constant(scalar.value) == Some(0) && !ty.contains_object() {
            return self.zero(ty);
        }
        self.expand(part_count(ty))?;
        let members: SmallVec<Value, 8> = match ty {
            Type::Struct(def) => {
                stored_fields(def).map(|field| self.fill(&field.var.ty, scalar)).collect::<Lowered<_>>()?
            }
            Type::Array(array) => {
                SmallVec::from_elem(self.fill(&array.element, scalar)?, array.length.unwrap_or(0) as usize)
            }
            Type::Object(object) if object.kind != ObjectKind::BufferPointer => return self.undefined(ty),
            _ => return Ok(self.convert(scalar.clone(), ty)?.value),
        };
        let lowered = self.ir_type(ty)?;
        Ok(self.b.construct(lowered, &members))
    }

    /// A `ty` made of the scalars and objects in `values`, each converted in turn. Any that are left over are dropped.
    pub fn assemble(&mut self, ty: &Type, values: impl IntoIterator<Item = Typed>) -> Lowered<Typed> {
        let mut supply: Supply = values.into_iter().collect();
        supply.reverse();
        Ok(Typed::new(self.take(ty, &mut supply)?, ty))
    }

    /// Makes a `ty` out of the next things in `supply`.
    fn take(&mut self, ty: &Type, supply: &mut Supply) -> Lowered<Value> {
        self.build(ty, &mut |cx, ty| {
            if ty.flat_len() == 0 {
                return cx.zero(ty).map(Some);
            }
            // An operand that is larger than what is wanted may have just that at its front.
            while let Some(next) = pop_if(supply, |next| is_aggregate(&next.ty) && overfills(&next.ty, ty)) {
                supply.extend(cx.parts(&next)?.into_iter().rev());
            }
            match pop_if(supply, |next| next.ty == *ty) {
                Some(next) => Ok(Some(next.value)),
                None if is_aggregate(ty) => Ok(None),
                None => cx.take_leaf(ty, supply).map(Some),
            }
        })
    }

    /// Makes a scalar, a vector or an object out of the next things in `supply`.
    fn take_leaf(&mut self, ty: &Type, supply: &mut Supply) -> Lowered<Value> {
        let mut missing = ty.flat_len();
        let mut pieces = SmallVec::<Value, 4>::new();
        while missing > 0 {
            let next = supply.pop().ok_or_else(|| self.error(format!("too few values to make a '{ty}'")))?;
            if is_aggregate(&next.ty) || next.ty.flat_len() > missing {
                supply.extend(self.parts(&next)?.into_iter().rev());
                continue;
            }
            missing -= next.ty.flat_len();
            let Some(scalar) = ty.scalar() else { return Ok(self.convert(next, ty)?.value) };
            let piece = next.ty.with_scalar(scalar);
            pieces.push(self.convert(next, &piece)?.value);
        }
        let lowered = self.numeric_type(ty);
        Ok(self.b.construct(lowered, &pieces))
    }

    /// The scalars and objects of a value, in order.
    pub fn flatten(&mut self, value: Typed) -> Lowered<Vec<Typed>> {
        let (mut leaves, mut supply) = (Vec::new(), vec![value]);
        while let Some(next) = supply.pop() {
            if is_aggregate(&next.ty) || matches!(next.ty, Type::Vector(..) | Type::Matrix(..)) {
                supply.extend(self.parts(&next)?.into_iter().rev());
            } else {
                leaves.push(next);
            }
        }
        Ok(leaves)
    }
}

fn pop_if(supply: &mut Supply, test: impl FnOnce(&Typed) -> bool) -> Option<Typed> {
    if supply.last().is_some_and(test) { supply.pop() } else { None }
}

/// How many parts a struct or an array has. Other types have too few to matter.
fn part_count(ty: &Type) -> u64 {
    match ty {
        Type::Struct(def) => def.fields.len() as u64,
        Type::Array(array) => array.length.unwrap_or(0).into(),
        _ => 0,
    }
}

fn is_scalar(ty: &Type) -> bool {
    ty.scalar().is_some() && ir_shape(ty) == (1, 1)
}

/// Whether the IR type is a struct, an array or a matrix.
fn is_aggregate(ty: &Type) -> bool {
    matches!(ty, Type::Struct(_) | Type::Array(_)) || ir_shape(ty).0 > 1
}

/// Whether an operand has to be split before it can go into a `wanted`.
fn overfills(operand: &Type, wanted: &Type) -> bool {
    operand.flat_len() > wanted.flat_len() || operand.flat_len() == 0
}

/// The type of the parts that the IR has for anything but a struct.
fn part_type(ty: &Type) -> Type {
    match ty.scalar() {
        Some(scalar) if ir_shape(ty).0 == 1 => Type::Scalar(scalar),
        _ => element_type(ty),
    }
}
