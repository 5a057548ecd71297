//! Module-level items: hash-consed constants and strings, specialisation constants and global variables.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;
use spirv::{Op as S, StorageClass};

use crate::code::Span;
use crate::{Flags, Location, Module, Op, Type, TypeKind, Value};

#[derive(Clone, Hash)]
pub(crate) struct Item {
    pub op: Op,
    pub ty: Type,
    pub flags: Flags,
    pub location: Location,
    pub operands: Span,
    /// A scalar's bits, a literal's word, or a string's index.
    pub bits: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Interner {
    leaves: FxHashMap<(Op, Type, u64), Value>,
    composites: FxHashMap<(Type, SmallVec<Value, 4>), Value>,
    string_ids: FxHashMap<SmolStr, u64>,
    strings: Vec<SmolStr>,
}

impl std::hash::Hash for Interner {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        // The maps only index the items and the strings.
        self.strings.hash(state);
    }
}

impl Module {
    /// Adds an item that is distinct from all others, such as a `SpecConstantOp` or a `SpecConstantComposite`.
    pub fn add_item(&mut self, op: impl Into<Op>, ty: Type, operands: &[Value]) -> Value {
        let span = Span { start: self.item_operands.len() as u32, len: operands.len() as u32 };
        self.item_operands.extend_from_slice(operands);
        let item = Item { op: op.into(), ty, flags: Flags::empty(), location: 0, operands: span, bits: 0 };
        Value::item(self.items.alloc(item).into_raw().into_u32())
    }

    fn add_leaf(&mut self, op: Op, ty: Type, bits: u64) -> Value {
        let value = self.add_item(op, ty, &[]);
        self.item_mut(value).bits = bits;
        value
    }

    fn leaf(&mut self, op: Op, ty: Type, bits: u64) -> Value {
        if let Some(&value) = self.interner.leaves.get(&(op, ty, bits)) {
            return value;
        }
        let value = self.add_leaf(op, ty, bits);
        self.interner.leaves.insert((op, ty, bits), value);
        value
    }

    fn text_leaf(&mut self, op: Op, text: &str) -> Value {
        let Interner { string_ids, strings, .. } = &mut self.interner;
        let id = *string_ids.entry(text.into()).or_insert_with(|| {
            strings.push(text.into());
            strings.len() as u64 - 1
        });
        self.leaf(op, Type::VOID, id)
    }

    /// Adds a global variable holding a `pointee`, and gives the pointer to it.
    pub fn add_global(&mut self, class: StorageClass, pointee: Type, initializer: Option<Value>) -> Value {
        let ty = self.pointer_type(class, pointee);
        let variable = self.add_item(S::Variable, ty, initializer.as_slice());
        self.globals.push(variable);
        variable
    }

    /// Adds a scalar specialisation constant (`SpecConstant`, bools too) whose [`Module::bits`] are its default.
    pub fn add_spec_constant(&mut self, ty: Type, bits: u64) -> Value {
        let constant = self.add_leaf(S::SpecConstant.into(), ty, bits & self.bit_mask(ty));
        self.globals.push(constant);
        constant
    }

    /// The width of a scalar type; 1 for bool.
    #[inline]
    pub fn bit_width(&self, ty: Type) -> u32 {
        match *self.kind(ty) {
            TypeKind::Int { width, .. } | TypeKind::Float { width } => width.into(),
            _ => 1,
        }
    }

    #[inline]
    pub(crate) fn bit_mask(&self, ty: Type) -> u64 {
        u64::MAX >> (64 - self.bit_width(ty))
    }

    /// The scalar with these low bits; for a vector or matrix type, that scalar in every component.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        match self.part_count(ty) {
            None => self.leaf(Op::Constant, ty, bits & self.bit_mask(ty)),
            Some(count) => {
                let part = self.constant(self.part_type(ty, 0), bits);
                self.const_composite(ty, &SmallVec::<Value, 4>::from_elem(part, count as usize))
            }
        }
    }

    /// `number` rounded to a float type, in every component if that is a vector or a matrix.
    pub fn const_float(&mut self, ty: Type, number: f64) -> Value {
        let mut scalar = ty;
        while self.part_count(scalar).is_some() {
            scalar = self.part_type(scalar, 0);
        }
        self.constant(ty, float_to_bits(number, self.bit_width(scalar)))
    }

    /// A bool constant.
    pub fn const_bool(&mut self, value: bool) -> Value {
        self.leaf(Op::Constant, Type::BOOL, value.into())
    }

    /// An unsigned 32-bit constant.
    pub fn const_u32(&mut self, value: u32) -> Value {
        self.leaf(Op::Constant, Type::U32, value.into())
    }

    /// A signed 32-bit constant.
    pub fn const_i32(&mut self, value: i32) -> Value {
        self.leaf(Op::Constant, Type::I32, value.cast_unsigned().into())
    }

    /// A 32-bit float constant.
    pub fn const_f32(&mut self, value: f32) -> Value {
        self.leaf(Op::Constant, Type::F32, value.to_bits().into())
    }

    /// A `ConstantComposite` with one constant (or undefined value) for each part.
    pub fn const_composite(&mut self, ty: Type, parts: &[Value]) -> Value {
        let key = (ty, SmallVec::from(parts));
        if let Some(&value) = self.interner.composites.get(&key) {
            return value;
        }
        let value = self.add_item(S::ConstantComposite, ty, parts);
        self.interner.composites.insert(key, value);
        value
    }

    /// The zero of any type: a `ConstantNull` unless it is a scalar, a vector or a matrix.
    pub fn zero(&mut self, ty: Type) -> Value {
        use TypeKind::{Bool, Float, Int, Matrix, Vector};
        match self.kind(ty) {
            Bool | Int { .. } | Float { .. } | Vector { .. } | Matrix { .. } => self.constant(ty, 0),
            _ => self.leaf(S::ConstantNull.into(), ty, 0),
        }
    }

    /// An undefined value.
    pub fn undef(&mut self, ty: Type) -> Value {
        self.leaf(S::Undef.into(), ty, 0)
    }

    /// Any literal word.
    pub fn literal(&mut self, word: u32) -> Value {
        if word <= Value::MAX_LITERAL { Value::literal(word) } else { self.leaf(Op::Literal, Type::VOID, word.into()) }
    }

    /// A literal string operand.
    pub fn literal_string(&mut self, text: &str) -> Value {
        self.text_leaf(Op::LiteralString, text)
    }

    /// An `OpString`.
    pub fn string(&mut self, text: &str) -> Value {
        self.text_leaf(S::String.into(), text)
    }

    /// An imported instruction set, for the first operand of an `ExtInst`.
    pub fn ext_set(&mut self, name: &str) -> Value {
        self.text_leaf(Op::ExtSet, name)
    }

    /// `ty` as an operand.
    pub fn type_ref(&mut self, ty: Type) -> Value {
        self.leaf(Op::TypeRef, ty, 0)
    }

    /// The text of a string, a literal string or an instruction set.
    pub fn text(&self, value: Value) -> &str {
        &self.interner.strings[self.bits(value) as usize]
    }

    /// The zero-extended bits of a scalar constant or of a specialisation constant's default.
    #[inline]
    pub fn bits(&self, item: Value) -> u64 {
        self.item(item).bits
    }

    /// The zero-extended bits of `value` if it is a scalar constant.
    #[inline]
    pub fn as_constant(&self, value: Value) -> Option<u64> {
        (value.is_item() && self.item(value).op == Op::Constant).then(|| self.bits(value))
    }

    /// The bits of a scalar constant, or of a vector constant whose lanes are equal.
    #[inline]
    pub(crate) fn splat_bits(&self, value: Value) -> Option<u64> {
        if !value.is_item() {
            return None;
        }
        match (self.op(value), self.operands(value)) {
            (Op::Spv(S::ConstantComposite), [first, rest @ ..]) if rest.iter().all(|lane| lane == first) => {
                self.as_constant(*first)
            }
            _ => self.as_constant(value),
        }
    }

    /// The same as a number, for a constant of a floating-point type.
    #[inline]
    pub fn splat_float(&self, value: Value) -> Option<f64> {
        Some(float_from_bits(self.splat_bits(value)?, self.bit_width(self.lanes(self.ty(value)).0)))
    }

    /// The word of `value` if it is a literal.
    #[inline]
    pub fn as_literal(&self, value: Value) -> Option<u32> {
        let wide = || (value.is_item() && self.item(value).op == Op::Literal).then(|| self.bits(value) as u32);
        value.small_literal().or_else(wide)
    }

    /// Whether `value` is a scalar, composite or null constant. Specialisation constants are not.
    #[inline]
    pub fn is_constant(&self, value: Value) -> bool {
        value.is_item() && matches!(self.item(value).op, Op::Constant | Op::Spv(S::ConstantComposite | S::ConstantNull))
    }

    /// Whether `value` is undefined.
    #[inline]
    pub fn is_undef(&self, value: Value) -> bool {
        value.is_item() && self.item(value).op == Op::Spv(S::Undef)
    }
}

pub(crate) fn float_from_bits(bits: u64, width: u32) -> f64 {
    match width {
        16 => half::f16::from_bits(bits as u16).to_f64(),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

pub(crate) fn float_to_bits(number: f64, width: u32) -> u64 {
    match width {
        16 => half::f16::from_f64(number).to_bits().into(),
        32 => (number as f32).to_bits().into(),
        _ => number.to_bits(),
    }
}
