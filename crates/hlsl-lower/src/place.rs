//! Places: things that can be read, written, or narrowed to a part before either.
//!
//! Narrowing emits no code where it can help it, so `a.b[i].c` costs one access chain. [`crate::access`] reads and
//! writes places.

use std::rc::Rc;

use hlsl_sema::{hir::Components, types::Type};
use hlslc_ir::{self as ir, Flags, TypeKind, Value};
use smallvec::SmallVec;
use spirv::{Op as S, StorageClass};

use crate::{
    bit_fields::Bits,
    context::{Context, Lowered, Typed},
    interface::StagePlace,
    relayout::is_struct,
    types::{element_type, ir_shape, is_buffer, precise_flag},
};

/// Where a value of an HLSL type is.
#[derive(Clone)]
pub(crate) struct Place {
    pub ty: Type,
    pub repr: Repr,
}

#[derive(Clone)]
pub(crate) enum Repr {
    /// A value that nothing writes to.
    Value(Value),
    Memory(Memory),
    /// Several scalars of a vector or a matrix, numbered in flattened order.
    Swizzle(Rc<Place>, Components),
    /// Some bits of an integer.
    BitField(Rc<Place>, Bits),
    /// A member, element or lane of something without an address, which is read and written whole.
    Part(Rc<Place>, Value),
    Texel(Rc<Texel>),
    /// A struct, an array or a vector with a place of its own for each part.
    Split(Rc<[Place]>),
    /// A stage input or output.
    Stage(StagePlace),
    /// The output stream of a geometry shader that has this number.
    Stream(u32),
}

/// An access chain that is not emitted yet.
#[derive(Clone)]
pub(crate) struct Memory {
    pub root: Value,
    pub indices: SmallVec<Value, 4>,
    /// The type in memory, which may be laid out.
    pub pointee: ir::Type,
    /// For the stores.
    pub flags: Flags,
    /// The alignment promised for a physical pointer, or 0 for that of its scalars.
    pub alignment: u32,
}

/// `texture[coordinate]`, at a mip level or a sample if `level` is set.
pub(crate) struct Texel {
    pub texture: Typed,
    /// Where the texture came from; atomics need its address.
    pub source: Place,
    pub coordinate: Typed,
    pub level: Option<Typed>,
}

impl From<Typed> for Place {
    fn from(typed: Typed) -> Place {
        Place { ty: typed.ty, repr: Repr::Value(typed.value) }
    }
}

impl Place {
    /// What `pointer` points to. Loads and stores convert between its IR type and the plain type of `ty`.
    pub fn memory(module: &ir::Module, pointer: Value, ty: &Type) -> Place {
        let pointee = module.pointee(pointer);
        let memory = Memory { root: pointer, indices: SmallVec::new(), pointee, flags: Flags::empty(), alignment: 0 };
        Place { ty: ty.clone(), repr: Repr::Memory(memory) }
    }

    /// The memory that the place lies in, if it has any.
    pub fn backing(&self) -> Option<&Memory> {
        match &self.repr {
            Repr::Memory(memory) => Some(memory),
            Repr::Swizzle(base, _) | Repr::BitField(base, _) | Repr::Part(base, _) => base.backing(),
            _ => None,
        }
    }
}

impl Memory {
    pub fn class(&self, module: &ir::Module) -> StorageClass {
        module.as_pointer(module.ty(self.root)).expect("a pointer").0
    }

    /// Whether only this invocation can reach it.
    pub fn is_private(&self, module: &ir::Module) -> bool {
        matches!(self.class(module), StorageClass::Function | StorageClass::Private)
    }

    /// Whether it holds the same for as long as the shader runs.
    pub fn is_read_only(&self, module: &ir::Module) -> bool {
        use StorageClass::*;
        matches!(self.class(module), UniformConstant | PushConstant | ShaderRecordBufferKHR)
            || module.flags(self.root).contains(Flags::READ_ONLY)
    }
}

impl Context<'_> {
    /// A new local variable.
    pub fn temporary(&mut self, ty: &Type) -> Lowered<Place> {
        let pointee = self.ir_type(ty)?;
        let pointer = self.b.variable(pointee);
        Ok(Place::memory(&self.b, pointer, ty))
    }

    /// A new local variable that holds `value`.
    pub fn spill(&mut self, value: &Typed) -> Place {
        let pointer = self.b.variable(self.b.ty(value.value));
        self.b.store(pointer, value.value);
        Place::memory(&self.b, pointer, &value.ty)
    }

    /// Field number `index` of a struct.
    pub fn field(&mut self, base: Place, index: u32) -> Lowered<Place> {
        let def = self.program.complete(base.ty.as_struct().expect("only structs have fields")).clone();
        match &base.repr {
            Repr::Split(parts) => return Ok(parts[index as usize].clone()),
            Repr::Stage(stage) => return stage.field(self, &base.ty, index),
            _ => {}
        }
        let (field, slot) = (&def.fields[index as usize].var, self.slots(&def)[index as usize]);
        self.require_declared(&field.attributes);
        let mut member = self.member(base, slot.member, field.ty.clone())?;
        if let Repr::Memory(memory) = &mut member.repr {
            memory.flags |= precise_flag(field.modifiers);
        }
        Ok(match slot.bits {
            Some(bits) => Place { ty: field.ty.clone(), repr: Repr::BitField(Rc::new(member), bits) },
            None => member,
        })
    }

    /// Part number `index` of the IR type of `base`, which stands for a `ty`.
    pub fn member(&mut self, base: Place, index: u32, ty: Type) -> Lowered<Place> {
        if let Repr::Value(value) = base.repr {
            return Ok(Place { ty, repr: Repr::Value(self.b.extract(value, index)) });
        }
        let index = self.b.const_i32(index.cast_signed());
        self.part(base, index, ty)
    }

    /// Element number `index` of an array, a vector or a patch, or that row of a matrix.
    pub fn element(&mut self, base: Place, index: u32) -> Lowered<Place> {
        let index = self.b.const_i32(index.cast_signed());
        self.index(base, index)
    }

    /// `base[index]`, for an array, a vector, a matrix, a patch or a structured buffer.
    pub fn index(&mut self, mut base: Place, index: Value) -> Lowered<Place> {
        let ty = element_type(&base.ty);
        if base.ty.object_kind().is_some_and(is_buffer) {
            let block = self.buffer_contents(base, &Type::Void)?;
            base = self.member(block, 0, Type::Void)?;
        } else if base.ty.is_numeric() && ir_shape(&base.ty) == ir_shape(&ty) {
            return Ok(Place { ty, repr: base.repr });
        } else if base.ty.is_numeric()
            && matches!(&base.repr, Repr::Memory(memory) if is_struct(&self.b, memory.pointee))
        {
            return self.row_across_columns(base, index, ty);
        }
        self.part(base, index, ty)
    }

    /// A row of a matrix that is stored as an array of columns; see [`crate::relayout`].
    fn row_across_columns(&mut self, matrix: Place, row: Value, ty: Type) -> Lowered<Place> {
        let columns = self.member(matrix, 0, Type::Void)?;
        let scalars = (0..ir_shape(&ty).1).map(|column| {
            let column = self.member(columns.clone(), column, Type::Void)?;
            self.part(column, row, element_type(&ty))
        });
        Ok(Place { repr: Repr::Split(scalars.collect::<Lowered<_>>()?), ty })
    }

    fn part(&mut self, base: Place, index: Value, ty: Type) -> Lowered<Place> {
        let constant = self.b.as_constant(index).map(|bits| u32::try_from(bits).unwrap_or(u32::MAX));
        let repr = match base.repr {
            Repr::Memory(mut memory) => {
                memory.pointee = self.b.part_type(memory.pointee, constant.unwrap_or(0));
                memory.indices.push(index);
                memory.alignment = 0;
                Repr::Memory(memory)
            }
            Repr::Value(value) => return self.part_of_value(Typed { value, ty: base.ty }, index, ty),
            Repr::Stage(ref stage) => return stage.index(self, &base.ty, index),
            Repr::Split(ref parts) => match constant.and_then(|index| parts.get(index as usize)) {
                Some(part) => return Ok(part.clone()),
                None => Repr::Part(Rc::new(base), index),
            },
            Repr::Swizzle(ref whole, ref components) => match constant.and_then(|i| components.get(i as usize)) {
                Some(&component) => self.component(Place::clone(whole), component)?.repr,
                None => Repr::Part(Rc::new(base), index),
            },
            _ => Repr::Part(Rc::new(base), index),
        };
        Ok(Place { ty, repr })
    }

    /// A part of a value. Only a vector can be indexed by a variable without being in memory.
    pub fn part_of_value(&mut self, whole: Typed, index: Value, ty: Type) -> Lowered<Place> {
        let whole_type = self.b.ty(whole.value);
        let count = self.b.part_count(whole_type).unwrap_or(0);
        let value = match self.b.as_constant(index) {
            Some(index) if index < count.into() => self.b.extract(whole.value, index as u32),
            _ if matches!(self.b.kind(whole_type), TypeKind::Vector { .. }) => {
                self.b.emit(S::VectorExtractDynamic, self.b.part_type(whole_type, 0), &[whole.value, index])
            }
            _ => {
                let copy =
                    if self.b.is_constant(whole.value) { self.constant_table(&whole) } else { self.spill(&whole) };
                return self.part(copy, index, ty);
            }
        };
        Ok(Place { ty, repr: Repr::Value(value) })
    }

    /// One scalar of a scalar, a vector or a matrix, numbered in flattened order.
    pub fn component(&mut self, base: Place, component: u8) -> Lowered<Place> {
        let (rows, lanes) = ir_shape(&base.ty);
        let scalar = base.ty.scalar().expect("a numeric type");
        let (row, lane) = (u32::from(component) / lanes, u32::from(component) % lanes);
        let vector = if rows > 1 { self.element(base, row)? } else { base };
        let ty = Type::Scalar(scalar);
        if lanes > 1 { self.member(vector, lane, ty) } else { Ok(Place { ty, repr: vector.repr }) }
    }

    /// The chosen scalars of a scalar, a vector or a matrix, as a `ty`.
    pub fn swizzle(&mut self, base: Place, components: &[u8], ty: &Type) -> Lowered<Place> {
        let repr = match (&base.repr, components) {
            (_, &[only]) => self.component(base, only)?.repr,
            (Repr::Swizzle(whole, outer), _) => {
                Repr::Swizzle(whole.clone(), components.iter().map(|&index| outer[index as usize]).collect())
            }
            _ if is_whole(&base.ty, components) => base.repr,
            _ => Repr::Swizzle(Rc::new(base), Components::from(components)),
        };
        Ok(Place { ty: ty.clone(), repr })
    }
}

/// Whether `components` are all those of a vector, in order.
pub(crate) fn is_whole(ty: &Type, components: &[u8]) -> bool {
    ir_shape(ty) == (1, components.len() as u32) && components.iter().copied().eq(0..components.len() as u8)
}
