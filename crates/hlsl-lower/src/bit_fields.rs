//! Bit-fields. Neighbouring ones share a member of the IR struct: a unit.
//!
//! An initialiser list gives a value to each bit-field. A cast from a scalar fills each unit, and a cast from bit-fields
//! reads only the first unit, so that `(uint)s` packs a struct and `(S)u` unpacks it.

use std::rc::Rc;

use hlsl_sema::{
    decl::{Field, StructDef},
    types::{Scalar, Type},
};
use hlslc_ir::Value;
use smallvec::SmallVec;
use spirv::Op as S;

use crate::{
    context::{Context, Lowered, Typed},
    types::any_field,
};

/// Where a field of a struct lies among the members of its IR type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub member: u32,
    /// Whether no earlier field lies in the same member.
    pub starts_member: bool,
    /// Set for a bit-field.
    pub bits: Option<Bits>,
}

/// The bits of an integer that a bit-field occupies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bits {
    pub offset: u32,
    pub width: u32,
}

impl Context<'_> {
    /// The slot of each field.
    pub fn slots(&mut self, def: &StructDef) -> Rc<[Slot]> {
        self.struct_slots.entry(def.id).or_insert_with(|| assign_slots(&def.fields).collect()).clone()
    }

    /// The members of a struct whose fields have these values.
    pub fn pack_bit_fields(&mut self, def: &StructDef, fields: &[Value]) -> SmallVec<Value, 8> {
        let mut members = SmallVec::new();
        for (slot, &field) in self.slots(def).iter().zip(fields) {
            let Some(bits) = slot.bits else {
                members.push(field);
                continue;
            };
            let ty = self.b.ty(field);
            let unit = if slot.starts_member { None } else { members.pop() };
            let unit = unit.unwrap_or_else(|| self.b.zero(ty));
            members.push(self.insert_bits(unit, bits, field));
        }
        members
    }

    /// The first unit of something that holds bit-fields, or its first scalar if that comes before them.
    pub fn first_unit(&mut self, mut whole: Typed) -> Lowered<Typed> {
        while holds_bit_fields(&whole.ty) {
            let (index, ty) = match &whole.ty {
                Type::Struct(def) => {
                    let mut members = (0..).zip(stored_fields(def).map(|field| &field.var.ty));
                    members.find(|(_, ty)| ty.flat_len() > 0).expect("a bit-field is a scalar")
                }
                array => (0, &array.as_array().expect("only structs and arrays hold bit-fields").element),
            };
            whole = Typed::new(self.b.extract(whole.value, index), ty);
        }
        let scalar = whole.ty.scalar().map_or(Type::UINT, Type::Scalar);
        self.convert(whole, &scalar)
    }

    /// Reads a bit-field of type `ty`. Vulkan has bit-field instructions for 32-bit integers only.
    pub fn extract_bits(&mut self, unit: Value, bits: Bits, ty: &Type) -> Value {
        let (lowered, is_signed) = (self.b.ty(unit), ty.scalar().is_some_and(|scalar| scalar.is_signed()));
        let unit_width = self.b.bit_width(lowered);
        match unit_width {
            1 => unit,
            32 => {
                let operands = [unit, self.b.const_u32(bits.offset), self.b.const_u32(bits.width)];
                self.b.emit(if is_signed { S::BitFieldSExtract } else { S::BitFieldUExtract }, lowered, &operands)
            }
            _ => {
                let above = self.b.const_u32(unit_width - bits.offset - bits.width);
                let at_top = self.b.emit(S::ShiftLeftLogical, lowered, &[unit, above]);
                let below = self.b.const_u32(unit_width - bits.width);
                let shift = if is_signed { S::ShiftRightArithmetic } else { S::ShiftRightLogical };
                self.b.emit(shift, lowered, &[at_top, below])
            }
        }
    }

    /// `unit` with a bit-field set to the low bits of `value`.
    pub fn insert_bits(&mut self, unit: Value, bits: Bits, value: Value) -> Value {
        let ty = self.b.ty(unit);
        let mask = u64::MAX.unbounded_shr(64 - bits.width).unbounded_shl(bits.offset);
        let offset = self.b.const_u32(bits.offset);
        match (self.b.as_constant(unit), self.b.as_constant(value), self.b.bit_width(ty)) {
            (.., 1) => value,
            (Some(unit), Some(value), _) => self.b.constant(ty, unit & !mask | value.unbounded_shl(bits.offset) & mask),
            (.., 32) => {
                let width = self.b.const_u32(bits.width);
                self.b.emit(S::BitFieldInsert, ty, &[unit, value, offset, width])
            }
            _ => {
                let (inside, outside) = (self.b.constant(ty, mask), self.b.constant(ty, !mask));
                let shifted = self.b.emit(S::ShiftLeftLogical, ty, &[value, offset]);
                let new = self.b.emit(S::BitwiseAnd, ty, &[shifted, inside]);
                let kept = self.b.emit(S::BitwiseAnd, ty, &[unit, outside]);
                self.b.emit(S::BitwiseOr, ty, &[kept, new])
            }
        }
    }
}

/// The field that gives each IR member its name and type: all but the later bit-fields of a member.
pub(crate) fn stored_fields(def: &StructDef) -> impl Iterator<Item = &Field> {
    def.fields.iter().zip(assign_slots(&def.fields)).filter(|(_, slot)| slot.starts_member).map(|(field, _)| field)
}

/// Bit-fields share a member while they have one type and fit. As in DXC, one of zero width does not end it.
fn assign_slots(fields: &[Field]) -> impl Iterator<Item = Slot> {
    let storage = |scalar: Scalar| (scalar == Scalar::Bool, scalar.bits(), scalar.is_signed());
    let mut members = 0;
    let mut open: Option<(Scalar, u32)> = None;
    let assign = move |field: &Field| {
        let declared = field.bit_width.zip(field.var.ty.scalar());
        let fits = |&(unit, used): &(Scalar, u32)| {
            declared.is_some_and(|(width, scalar)| storage(unit) == storage(scalar) && used + width <= scalar.bits())
        };
        let used = open.filter(fits).map(|(_, used)| used);
        let offset = used.unwrap_or(0);
        open = declared.map(|(width, scalar)| (scalar, offset + width));
        members += u32::from(used.is_none());
        let bits = declared.map(|(width, _)| Bits { offset, width });
        Slot { member: members - 1, starts_member: used.is_none(), bits }
    };
    fields.iter().map(assign)
}

pub(crate) fn declares_bit_fields(def: &StructDef) -> bool {
    def.fields.iter().any(|field| field.bit_width.is_some())
}

/// Whether a bit-field lies anywhere inside.
pub(crate) fn holds_bit_fields(ty: &Type) -> bool {
    ty.flat_len() > 0 && any_field(ty, |field| field.bit_width.is_some())
}
