//! Variables, access chains, loads and stores: on slots where possible, and on real memory otherwise.

use spirv::{Op as S, StorageClass};

use super::Cloner;
use super::shadow::{MAX_SPLIT_PARTS, Shape};
use super::slots::{Slot, UNKNOWN};
use crate::passes::writer::Values;
use crate::types::Contents;
use crate::{Decoration, Flags, Type, TypeKind, Value};

/// Whether a variable with these decorations may cease to exist.
pub(super) fn may_promote(decorations: &[Decoration]) -> bool {
    use spirv::Decoration::{AliasedPointer, RelaxedPrecision, RestrictPointer};
    decorations.iter().all(|decoration| matches!(decoration.kind, AliasedPointer | RestrictPointer | RelaxedPrecision))
}

impl Cloner<'_> {
    pub(super) fn localize_globals(&mut self) {
        for position in 0..self.localized.len() {
            let global = self.localized[position];
            let pointer = self.declare(self.out.pointee(global), false);
            self.local_pointers[global] = Some(pointer);
            if let Some(&initializer) = self.out.operands(global).first() {
                self.store(pointer, initializer, &[]);
            }
        }
    }

    pub(super) fn declare_local(&mut self, variable: Value) -> Value {
        let (_, ty) = self.out.as_pointer(self.source[variable].ty).expect("a pointer");
        let promote =
            self.out.optimizing() && self.source.notes.decorations.get(&variable).is_none_or(|list| may_promote(list));
        let pointer = if promote || !self.out.is_storable(ty) {
            let has_array = self.out.contents(ty).contains(Contents::ARRAY);
            self.declare(ty, has_array && self.out.has_constant_indices(self.source, variable))
        } else {
            self.real_variable(ty)
        };
        if !pointer.is_shadow() {
            self.copy_notes(variable, pointer);
        }
        if let Some(&initializer) = self.source.operands(variable).first() {
            self.store(pointer, initializer, &[]);
        }
        pointer
    }

    fn declare(&mut self, ty: Type, constant_indices: bool) -> Value {
        let contents = self.out.contents(ty);
        let count = self.out.part_count(ty).unwrap_or(0);
        let needs_memory = contents.contains(Contents::PINNED)
            || contents.contains(Contents::ARRAY) && !constant_indices
            || self.out.weight(ty) > MAX_SPLIT_PARTS;
        let home = match self.out.kind(ty) {
            _ if !needs_memory => None,
            TypeKind::Struct(_) => {
                let member = |index| self.declare(self.out.part_type(ty, index), constant_indices);
                let members: Values = (0..count).map(member).collect();
                return self.shadows.add(Shape::Group, ty, &members);
            }
            _ if contents.contains(Contents::PINNED) => return self.real_variable(ty),
            _ if contents.contains(Contents::RESOURCE) => None,
            _ => Some(self.real_variable(ty)),
        };
        let slot = self.slots.declare(self.out.undef(ty), home);
        self.shadows.add(Shape::Slot(slot), ty, &[])
    }

    fn real_variable(&mut self, pointee: Type) -> Value {
        let ty = self.out.pointer_type(StorageClass::Function, pointee);
        self.out.push(S::Variable, ty, &[])
    }

    /// A new real variable that holds `value`.
    pub(super) fn spill(&mut self, ty: Type, value: Value) -> Value {
        let (variable, value) = (self.real_variable(ty), self.materialize(value));
        self.out.store(&[variable, value]);
        variable
    }

    fn index_value(&self, index: Value) -> Option<u32> {
        self.out.as_constant(index).map(|index| index.try_into().unwrap_or(u32::MAX))
    }

    /// The signedness of an index means nothing, and must not hide that two chains are equal.
    fn canonical_index(&mut self, index: Value) -> Value {
        let index = self.out.without_sign_cast(index);
        match self.out.as_constant(index) {
            // The validator refuses a negative constant, even in code that never runs.
            Some(bits) if self.out.ty(index) == Type::I32 && i32::try_from(bits).is_ok() => index,
            Some(bits) => match i32::try_from(bits) {
                Ok(small) => self.out.const_i32(small),
                Err(_) => self.out.const_u32(bits.try_into().unwrap_or(u32::MAX)),
            },
            None => index,
        }
    }

    /// Storage classes and types come from `base`, so code inlined with any kind of pointer is typed right.
    pub(super) fn access_chain(&mut self, base: Value, indices: &[Value]) -> Value {
        let Some((&first, rest)) = indices.split_first() else { return base };
        let shape = self.shadows.shape(base);
        if shape == Some(Shape::Group) {
            let member = self.index_value(first).expect("members have constant indices");
            return self.access_chain(self.shadows.parts(base)[member as usize], rest);
        }
        let whole = if base.is_shadow() { self.shadows.ty(base) } else { self.out.pointee(base) };
        let ty = indices.iter().fold(whole, |ty, &index| self.out.part_type(ty, self.index_value(index).unwrap_or(0)));
        let mut indices = Values::from(indices);
        indices.iter_mut().for_each(|index| *index = self.canonical_index(*index));
        if let Some(shape) = shape {
            return self.shadows.extend(shape, ty, Some(base), &indices);
        }
        let mut parts = Values::from(self.out.defined_by(base, S::AccessChain).unwrap_or(&[base]));
        parts.extend(&indices);
        let is_logical = self.out.holds_resource(self.out.ty(base));
        if is_logical { self.shadows.add(Shape::Chain, ty, &parts) } else { self.real_chain(ty, &parts) }
    }

    #[inline]
    pub(super) fn load(&mut self, pointer: Value, memory_operands: &[Value]) -> Value {
        match self.shadows.shape(pointer) {
            Some(Shape::Slot(slot)) => match self.slots.get(slot).value {
                value if value != UNKNOWN && self.shadows.parts(pointer).is_empty() => value,
                _ => self.load_slot(slot, pointer),
            },
            Some(Shape::Group) => {
                let mut members = Values::from(self.shadows.parts(pointer));
                members.iter_mut().for_each(|member| *member = self.load(*member, &[]));
                self.shadows.add(Shape::Aggregate, self.shadows.ty(pointer), &members)
            }
            _ => self.load_memory(pointer, memory_operands),
        }
    }

    fn load_memory(&mut self, pointer: Value, memory_operands: &[Value]) -> Value {
        let (ty, chain) = match pointer.is_shadow() {
            true => (self.shadows.ty(pointer), Values::from(self.shadows.parts(pointer))),
            false => (self.out.pointee(pointer), Values::from(&[pointer])),
        };
        let root = chain[0];
        if self.out.holds_resource(ty) && self.out.is_read_only(root) {
            return self.shadows.add(Shape::Handle, ty, &chain);
        }
        if root.is_item()
            && let Some(&table) = self.out.operands(root).first()
            && self.out.is_read_only(root)
            && let (value, []) = self.follow(table, &chain[1..])
        {
            return value;
        }
        let mut operands = Values::from(&[self.materialize(pointer)]);
        operands.extend(memory_operands);
        self.out.load(&operands)
    }

    /// Goes down `path` as far as values allow, and gives what is left of it.
    fn follow<'p>(&mut self, mut value: Value, mut path: &'p [Value]) -> (Value, &'p [Value]) {
        while let Some((&index, rest)) = path.split_first() {
            let ty = self.type_of(value);
            value = match self.index_value(index) {
                _ if self.shadows.shape(value) == Some(Shape::Handle) => self.element_of_handle(value, index),
                Some(index) if Some(index) < self.out.part_count(ty) => self.part(value, index),
                None if !self.out.is_undef(value) => match self.out.lanes(ty) {
                    (_, 1) => break,
                    (element, _) => self.out.emit(S::VectorExtractDynamic, element, &[value, index]),
                },
                _ => {
                    let part = self.out.part_type(ty, 0);
                    self.out.undef(part)
                }
            };
            path = rest;
        }
        (value, path)
    }

    fn load_slot(&mut self, slot: Slot, pointer: Value) -> Value {
        let data = self.slots.get(slot);
        let path = Values::from(self.shadows.parts(pointer));
        let (value, rest) = if data.value == UNKNOWN { (UNKNOWN, &path[..]) } else { self.follow(data.value, &path) };
        if value != UNKNOWN && rest.is_empty() {
            return value;
        }
        let real = match (self.read_only_copy(value), data.home) {
            (Some(copy), _) => self.access_chain(copy, rest),
            (None, Some(home)) => self.access_chain(home, &path),
            (None, None) => {
                let spill = self.spill(self.type_of(value), value);
                self.access_chain(spill, rest)
            }
        };
        let loaded = self.load_memory(real, &[]);
        if loaded.is_shadow() { loaded } else { self.out.relayout(self.shadows.ty(pointer), loaded) }
    }

    /// A pointer to read-only memory that holds `value`, perhaps in another layout.
    fn read_only_copy(&mut self, value: Value) -> Option<Value> {
        match self.shadows.shape(value) {
            Some(Shape::Handle) => Some(self.shadows.extend(Shape::Chain, self.shadows.ty(value), Some(value), &[])),
            Some(Shape::Aggregate)
                if self.out.weight(self.shadows.ty(value)) <= MAX_SPLIT_PARTS && self.is_constant_tree(value) =>
            {
                let constant = self.materialize(value);
                self.read_only_copy(constant)
            }
            Some(_) => None,
            None if self.out.is_constant(value) => Some(self.table(value)),
            None => {
                if let Some(&[pointer]) = self.out.defined_by(value, S::Load) {
                    return self.out.is_read_only(pointer).then_some(pointer);
                }
                let operands =
                    self.out.defined_by(value, S::CompositeExtract).or(self.out.defined_by(value, S::CopyLogical));
                let operands = Values::from(operands?);
                let whole = self.read_only_copy(operands[0])?;
                let indices: Values = operands[1..].iter().map(|index| self.out.const_u32(index.payload())).collect();
                Some(self.access_chain(whole, &indices))
            }
        }
    }

    fn is_constant_tree(&self, value: Value) -> bool {
        match self.shadows.shape(value) {
            Some(Shape::Aggregate) => self.shadows.parts(value).iter().all(|&part| self.is_constant_tree(part)),
            _ => self.out.is_constant(value),
        }
    }

    fn table(&mut self, constant: Value) -> Value {
        *self.tables.entry(constant).or_insert_with(|| {
            let ty = self.out.ty(constant);
            let table = self.out.add_global(StorageClass::Private, ty, Some(constant));
            self.out.add_flags(table, Flags::READ_ONLY);
            table
        })
    }

    /// For a pointer to a local copy of a resource, the pointer to the original.
    pub(super) fn original_of_copy(&mut self, pointer: Value) -> Option<Value> {
        let value = self.points_to_slots(pointer).then(|| self.load(pointer, &[]))?;
        self.read_only_copy(value)
    }

    #[inline]
    pub(super) fn store(&mut self, pointer: Value, value: Value, memory_operands: &[Value]) {
        match self.shadows.shape(pointer) {
            Some(Shape::Slot(slot))
                if self.shadows.parts(pointer).is_empty() && self.slots.get(slot).home.is_none() =>
            {
                self.assign(slot, value);
            }
            Some(Shape::Slot(slot)) => self.store_slot(slot, pointer, value),
            Some(Shape::Group) => {
                for index in 0..self.shadows.parts(pointer).len() {
                    let member = self.part(value, index as u32);
                    self.store(self.shadows.parts(pointer)[index], member, &[]);
                }
            }
            _ => {
                let mut operands = Values::from(&[self.materialize(pointer), self.materialize(value)]);
                operands.extend(memory_operands);
                self.out.store(&operands);
            }
        }
    }

    fn store_slot(&mut self, slot: Slot, pointer: Value, value: Value) {
        let data = self.slots.get(slot);
        let path = Values::from(self.shadows.parts(pointer));
        if let Some(home) = data.home {
            let real = self.access_chain(home, &path);
            self.store(real, value, &[]);
            let is_small = self.out.weight(self.out.pointee(home)) <= MAX_SPLIT_PARTS;
            let is_constant = path.iter().all(|&index| self.out.is_constant(index));
            let is_tracked = path.is_empty() || data.value != UNKNOWN && is_small && is_constant;
            if !is_tracked {
                return self.slots.set(slot, UNKNOWN);
            }
        }
        let updated = self.updated(data.value, &path, value);
        self.assign(slot, updated);
    }

    /// `whole` after a store of `value` at `path`.
    fn updated(&mut self, whole: Value, path: &[Value], value: Value) -> Value {
        if path.is_empty() {
            return value;
        }
        let mut ty = self.type_of(whole);
        let mut literals = Values::new();
        for index in path.iter().map_while(|&index| self.index_value(index)) {
            if Some(index) >= self.out.part_count(ty) {
                return whole;
            }
            literals.push(Value::literal(index));
            ty = self.out.part_type(ty, index);
        }
        let rest = &path[literals.len()..];
        if rest.is_empty() {
            return self.with_path(whole, &literals, value);
        }
        let inner = literals.iter().fold(whole, |whole, index| self.part(whole, index.payload()));
        let inner = if self.out.lanes(ty).1 > 1 {
            self.out.emit(S::VectorInsertDynamic, ty, &[inner, value, rest[0]])
        } else {
            let spill = self.spill(ty, inner);
            let real = self.access_chain(spill, rest);
            self.store(real, value, &[]);
            self.out.load(&[spill])
        };
        self.with_path(whole, &literals, inner)
    }
}
