//! Resources as values.
//!
//! An image or a sampler is its handle, and a buffer is a pointer to its block, paired with one to its counter if it
//! can have one. They go into variables, structs and calls like any value; legalisation traces each use back to a
//! descriptor.

use hlsl_sema::types::{ObjectType, Type};
use hlslc_ir::{self as ir, Value};

use crate::{
    context::{Context, Lowered},
    interface, layout,
    place::{Memory, Place, Repr},
    types::{has_counter, is_buffer},
};

impl Context<'_> {
    /// Whether the place is a descriptor or an array of them, rather than a variable that holds a copy of one.
    pub fn is_descriptor(&self, place: &Place) -> bool {
        place.ty.contains_resource() && matches!(&place.repr, Repr::Memory(memory) if !memory.is_private(&self.b))
    }

    pub fn load_descriptor(&mut self, place: &Place, memory: &Memory) -> Lowered<Value> {
        let count = match &place.ty {
            Type::Array(array) => array.length,
            Type::Struct(def) => Some(def.fields.len() as u32),
            _ => return self.load_single_descriptor(place, memory),
        };
        let count = count.ok_or_else(|| self.error("an unbounded array of resources cannot be copied"))?;
        self.expand(count.into())?;
        let load_part = |index| {
            let whole = place.clone();
            let part =
                if place.ty.as_array().is_some() { self.element(whole, index) } else { self.field(whole, index) }?;
            Ok(self.load(&part)?.value)
        };
        let parts = (0..count).map(load_part).collect::<Lowered<Vec<_>>>()?;
        self.compose(&place.ty, &parts)
    }

    fn load_single_descriptor(&mut self, place: &Place, memory: &Memory) -> Lowered<Value> {
        let pointer = self.b.access_chain(memory.root, &memory.indices);
        match place.ty.object_kind() {
            Some(kind) if has_counter(kind) => {
                let counter = self.counter_pointer(place)?;
                let members = [self.b.ty(pointer), self.b.ty(counter)];
                let pair = self.b.tuple_type(&members);
                Ok(self.b.construct(pair, &[pointer, counter]))
            }
            Some(kind) if is_buffer(kind) => Ok(pointer),
            _ => Ok(self.b.load(pointer)),
        }
    }

    /// The block of a buffer, as a place that holds a `ty`.
    pub fn buffer_contents(&mut self, buffer: Place, ty: &Type) -> Lowered<Place> {
        if self.is_descriptor(&buffer) {
            return Ok(Place { ty: ty.clone(), repr: buffer.repr });
        }
        let value = self.load(&buffer)?.value;
        let pointer = if buffer.ty.object_kind().is_some_and(has_counter) { self.b.extract(value, 0) } else { value };
        Ok(Place::memory(&self.b, pointer, ty))
    }

    /// A pointer to the block of a buffer.
    pub fn buffer_pointer(&mut self, buffer: &Place) -> Lowered<Value> {
        let block = self.buffer_contents(buffer.clone(), &Type::Void)?;
        self.pointer(&block)
    }

    /// A pointer to the block that holds the counter of a buffer.
    pub fn counter_pointer(&mut self, buffer: &Place) -> Lowered<Value> {
        match &buffer.repr {
            Repr::Memory(memory) if self.is_descriptor(buffer) => {
                let counters = interface::counter_variable(self, memory.root)?;
                Ok(self.b.access_chain(counters, &memory.indices))
            }
            _ => {
                let pair = self.load(buffer)?.value;
                Ok(self.b.extract(pair, 1))
            }
        }
    }

    /// The type of a `vk::BufferPointer`. Its pointee may hold pointers of the same type.
    pub fn buffer_pointer_type(&mut self, ty: &Type, object: &ObjectType) -> Lowered<ir::Type> {
        let element = self.completed(&object.element);
        let plain = Type::object(object.kind, element.clone());
        if *ty != plain {
            return self.ir_type(&plain);
        }
        if element.innermost().as_struct().is_none() {
            let pointee = layout::pointee_type(self, &element)?;
            return Ok(self.b.pointer_type(spirv::StorageClass::PhysicalStorageBuffer, pointee));
        }
        let pointer = self.b.forward_pointer();
        self.object_types.insert(plain, pointer);
        let pointee = layout::pointee_type(self, &element)?;
        self.b.resolve_forward_pointer(pointer, pointee);
        Ok(pointer)
    }

    /// `ty` with its definition, if it was named before that was complete.
    fn completed(&self, ty: &Type) -> Type {
        ty.as_struct().map_or_else(|| ty.clone(), |def| Type::Struct(self.program.complete(def).clone()))
    }

    /// What a `vk::BufferPointer` points to.
    pub fn dereference(&mut self, pointer: &Place, ty: &Type) -> Lowered<Place> {
        let address = self.load(pointer)?.value;
        let mut place = Place::memory(&self.b, address, &self.completed(ty));
        if let (Repr::Memory(memory), Some(object)) = (&mut place.repr, pointer.ty.as_object()) {
            memory.alignment = object.int_arg(0).unwrap_or(0) as u32;
        }
        Ok(place)
    }
}
