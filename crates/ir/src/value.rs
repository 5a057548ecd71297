//! Operand handles, and dense tables keyed on them.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

/// Anything that can be an operand: an instruction, a module-level item (constant, global variable, string) or a
/// literal word. Literals are values so that every operand list is one flat slice in SPIR-V's order.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(NonZeroU32);

/// A source position below 2³¹, meaningful only to whoever built the module, or else a [`Site`](crate::debug::Site).
/// Zero is "unknown".
pub type Location = u32;

const TAG_SHIFT: u32 = 30;
const PAYLOAD: u32 = (1 << TAG_SHIFT) - 1;
const SHADOW: u32 = 0;
const INST: u32 = 1;
const ITEM: u32 = 2;
const LITERAL: u32 = 3;

impl Value {
    /// The largest word that [`Value::literal`] holds.
    pub const MAX_LITERAL: u32 = PAYLOAD;

    const fn new(tag: u32, payload: u32) -> Value {
        debug_assert!(payload <= PAYLOAD);
        Value(NonZeroU32::new(tag << TAG_SHIFT | payload).expect("no shadow has index zero"))
    }

    /// A small literal word, such as an index or a mask. [`Module::literal`](crate::Module::literal) takes any word.
    #[inline]
    pub const fn literal(word: u32) -> Value {
        Value::new(LITERAL, word)
    }

    #[inline]
    pub(crate) const fn inst(index: u32) -> Value {
        Value::new(INST, index)
    }

    #[inline]
    pub(crate) const fn item(index: u32) -> Value {
        Value::new(ITEM, index)
    }

    /// A value that exists only while code is rebuilt. Its index is not zero.
    #[inline]
    pub(crate) const fn shadow(index: u32) -> Value {
        Value::new(SHADOW, index)
    }

    #[inline]
    pub(crate) const fn is_shadow(self) -> bool {
        self.0.get() >> TAG_SHIFT == SHADOW
    }

    #[inline]
    pub(crate) const fn payload(self) -> u32 {
        self.0.get() & PAYLOAD
    }

    /// Whether this is an instruction in some function.
    #[inline]
    pub const fn is_inst(self) -> bool {
        self.0.get() >> TAG_SHIFT == INST
    }

    /// Whether this is a module-level item.
    #[inline]
    pub const fn is_item(self) -> bool {
        self.0.get() >> TAG_SHIFT == ITEM
    }

    /// The word of a small literal.
    #[inline]
    pub const fn small_literal(self) -> Option<u32> {
        if self.0.get() >> TAG_SHIFT == LITERAL { Some(self.payload()) } else { None }
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let sigil = ["~", "%", "@", ""][(self.0.get() >> TAG_SHIFT) as usize];
        write!(f, "{sigil}{}", self.payload())
    }
}

/// A dense table from instructions and items (not literals) to facts. It grows when written to.
#[derive(Clone, Debug, Default)]
pub struct ValueMap<T> {
    insts: Vec<T>,
    items: Vec<T>,
    default: T,
}

impl<T: Clone> ValueMap<T> {
    /// A table sized for `module`, in which every value maps to `default`.
    pub fn new(module: &crate::Module, default: T) -> Self {
        let insts = vec![default.clone(); module.code.insts.len()];
        ValueMap { insts, items: vec![default.clone(); module.items.len()], default }
    }
}

impl<T> Index<Value> for ValueMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, value: Value) -> &T {
        debug_assert!(value.small_literal().is_none());
        let table = if value.is_inst() { &self.insts } else { &self.items };
        table.get(value.payload() as usize).unwrap_or(&self.default)
    }
}

impl<T: Clone> IndexMut<Value> for ValueMap<T> {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut T {
        debug_assert!(value.small_literal().is_none());
        let table = if value.is_inst() { &mut self.insts } else { &mut self.items };
        let index = value.payload() as usize;
        if index >= table.len() {
            table.resize(index + 64, self.default.clone());
        }
        &mut table[index]
    }
}
