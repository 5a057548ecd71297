//! Reading and writing [`Place`]s.

use hlsl_sema::types::Type;
use hlslc_ir::{self as ir, TypeKind, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spirv::{MemoryAccess, Op as S, StorageClass};

use crate::{
    context::{Context, Lowered, Typed},
    intrinsics,
    place::{Memory, Place, Repr, is_whole},
    types::{holds_ray_query, ir_shape, precision_flags},
};

impl Context<'_> {
    pub fn load(&mut self, place: &Place) -> Lowered<Typed> {
        let value = match &place.repr {
            Repr::Value(value) => *value,
            Repr::Memory(memory) if self.is_descriptor(place) => self.load_descriptor(place, memory)?,
            Repr::Memory(memory) => {
                let stored = self.load_memory(memory, &place.ty)?;
                if memory.is_private(&self.b) { stored } else { self.plain(stored, &place.ty)? }
            }
            Repr::Swizzle(base, components) if ir_shape(&base.ty).0 > 1 => {
                let mut scalars = SmallVec::<Value, 4>::new();
                for &component in components {
                    let scalar = self.component(Place::clone(base), component)?;
                    scalars.push(self.load(&scalar)?.value);
                }
                let ty = self.numeric_type(&place.ty);
                self.b.construct(ty, &scalars)
            }
            Repr::Swizzle(base, components) => {
                let vector = self.load(base)?;
                self.swizzle_vector(&vector, components)
            }
            Repr::BitField(base, bits) => {
                let unit = self.load(base)?.value;
                self.extract_bits(unit, *bits, &place.ty)
            }
            Repr::Part(base, index) => {
                let whole = self.load(base)?;
                let part = self.part_of_value(whole, *index, place.ty.clone())?;
                self.load(&part)?.value
            }
            Repr::Texel(texel) => intrinsics::read_texel(self, texel)?.value,
            Repr::Split(parts) => {
                let values = parts.iter().map(|part| Ok(self.load(part)?.value)).collect::<Lowered<Vec<_>>>()?;
                self.compose(&place.ty, &values)?
            }
            Repr::Stage(stage) => stage.load(self, &place.ty)?.value,
            Repr::Stream(_) => return Err(self.error("an output stream cannot be copied; pass it as an argument")),
        };
        Ok(Typed::new(value, &place.ty))
    }

    /// Like [`Context::load`], but the value may keep its layout. It is only good for storing, which between places of
    /// one layout then takes no conversion.
    pub fn load_as_stored(&mut self, place: &Place) -> Lowered<Typed> {
        match &place.repr {
            Repr::Memory(memory) if !place.ty.contains_object() => {
                Ok(Typed::new(self.load_memory(memory, &place.ty)?, &place.ty))
            }
            _ => self.load(place),
        }
    }

    /// Converts `value` to the type of `place`, and writes it there.
    pub fn store(&mut self, place: &Place, value: Typed) -> Lowered<()> {
        let mut value = self.convert(value, &place.ty)?;
        if !matches!(place.repr, Repr::Memory(_)) {
            value.value = self.plain(value.value, &place.ty)?;
        }
        match &place.repr {
            Repr::Memory(memory) if !memory.is_read_only(&self.b) && !self.is_descriptor(place) => {
                self.store_memory(memory, value.value)
            }
            Repr::Value(_) | Repr::Memory(_) | Repr::Stream(_) => {
                Err(self.error("cannot write to something that is read-only"))
            }
            Repr::Swizzle(base, components) => self.store_swizzle(base, components, value),
            Repr::BitField(base, bits) => {
                let mut unit = self.load(base)?;
                unit.value = self.insert_bits(unit.value, *bits, value.value);
                self.store(base, unit)
            }
            Repr::Part(base, index) => {
                let whole = self.load(base)?;
                let copy = self.spill(&whole);
                let pointer = self.pointer(&copy)?;
                let part = self.b.access_chain(pointer, &[*index]);
                self.b.store(part, value.value);
                let whole = self.load(&copy)?;
                self.store(base, whole)
            }
            Repr::Texel(texel) => intrinsics::write_texel(self, texel, value),
            Repr::Split(parts) => {
                let values = self.parts(&value)?;
                parts.iter().zip(values).try_for_each(|(part, value)| self.store(part, value))
            }
            Repr::Stage(stage) => stage.store(self, value),
        }
    }

    /// The address of a place.
    pub fn pointer(&mut self, place: &Place) -> Lowered<Value> {
        match &place.repr {
            Repr::Memory(memory) => Ok(self.b.access_chain(memory.root, &memory.indices)),
            _ => Err(self.error("this operand must be a variable or a part of one, but it has no address")),
        }
    }

    pub fn swizzle_vector(&mut self, vector: &Typed, components: &[u8]) -> Value {
        if is_whole(&vector.ty, components) {
            return vector.value;
        }
        let lanes: SmallVec<u32, 4> = components.iter().map(|&lane| lane.into()).collect();
        self.b.swizzle(vector.value, &lanes)
    }

    fn load_memory(&mut self, memory: &Memory, ty: &Type) -> Lowered<Value> {
        if matches!(self.b.kind(memory.pointee), TypeKind::RuntimeArray { .. } | TypeKind::RayQuery)
            || holds_ray_query(ty)
        {
            return Err(self.error(format!("a value of type '{ty}' cannot be copied")));
        }

        let operands = self.memory_operands(memory, None);
        Ok(self.with_flags(precision_flags(ty), |cx| cx.b.emit(S::Load, memory.pointee, &operands)))
    }

    /// A value that may have a layout, as the plain type of `ty`.
    fn plain(&mut self, value: Value, ty: &Type) -> Lowered<Value> {
        let plain = self.ir_type(ty)?;
        self.relayout(value, plain)
    }

    fn store_memory(&mut self, memory: &Memory, value: Value) -> Lowered<()> {
        let value = self.relayout(value, memory.pointee)?;
        let operands = self.memory_operands(memory, Some(value));
        self.with_flags(memory.flags, |cx| cx.b.emit(S::Store, ir::Type::VOID, &operands));
        Ok(())
    }

    fn memory_operands(&mut self, memory: &Memory, stored: Option<Value>) -> SmallVec<Value, 4> {
        let mut operands = SmallVec::new();
        operands.push(self.b.access_chain(memory.root, &memory.indices));
        operands.extend(stored);
        if memory.class(&self.b) == StorageClass::PhysicalStorageBuffer {
            let alignment = memory.alignment.max(widest_scalar(&self.b, memory.pointee));
            operands.extend([Value::literal(MemoryAccess::ALIGNED.bits()), self.b.literal(alignment)]);
        }
        operands
    }

    fn store_swizzle(&mut self, base: &Place, components: &[u8], value: Typed) -> Lowered<()> {
        let (rows, lanes) = ir_shape(&base.ty);
        let is_complete = components.len() as u32 == lanes;
        // Another invocation may be writing the other lanes of shared memory.
        let is_shared = match &base.repr {
            Repr::Memory(memory) => !memory.is_private(&self.b),
            repr => matches!(repr, Repr::Stage(_)),
        };
        if rows > 1 || (is_shared && !is_complete) {
            for (scalar, &component) in self.parts(&value)?.into_iter().zip(components) {
                let target = self.component(base.clone(), component)?;
                self.store(&target, scalar)?;
            }
            return Ok(());
        }
        let old = if is_complete { value.value } else { self.load(base)?.value };
        let source = |lane| components.iter().position(|&c| u32::from(c) == lane).map_or(lane, |at| lanes + at as u32);
        let merged = self.b.shuffle(old, value.value, &(0..lanes).map(source).collect::<SmallVec<u32, 4>>());
        self.store(base, Typed::new(merged, &base.ty))
    }
}

/// The size in bytes of the widest scalar in `ty`.
fn widest_scalar(module: &ir::Module, ty: ir::Type) -> u32 {
    let (mut waiting, mut seen, mut widest) = (vec![ty], FxHashSet::default(), 1);
    while let Some(ty) = waiting.pop() {
        match module.kind(ty) {
            TypeKind::Struct(data) => waiting.extend(data.members.iter().map(|m| m.ty).filter(|&ty| seen.insert(ty))),
            TypeKind::Int { width, .. } | TypeKind::Float { width } => widest = widest.max(u32::from(*width) / 8),
            TypeKind::Pointer { .. } => return 8,
            _ if module.part_count(ty).is_some() => waiting.push(module.part_type(ty, 0)),
            _ => widest = widest.max(4),
        }
    }
    widest
}
