//! Byte-address buffers, which are arrays of 32-bit words.
//!
//! The scalars of vectors, matrices and arrays lie side by side, and the members of structs where a
//! structured buffer has them.

use hlsl_sema::intrinsics::Intrinsic as I;
use hlsl_sema::types::{Scalar, Type as HlslType};
use hlslc_ir::{Builder, Type, TypeKind, Value, spirv::Op as S};
use smallvec::SmallVec;

use super::Call;
use super::atomic::atomic;
use super::bits::{join_words, split_words};
use super::ops::{Ops, Values};
use super::residency::buffer_status;
use super::structured_buffer::length;
use crate::context::{Context, Lowered};
use crate::interface;
use crate::layout::{self, Rules};
use crate::place::{Place, Repr};

/// The most scalars that one `Load` or `Store` moves, since each takes instructions of its own.
const MAX_SCALARS: u64 = 1 << 16;

/// The byte offset of each scalar of a value, in the order of its parts.
type Offsets = SmallVec<u32, 16>;

pub(super) fn lower(cx: &mut Context, call: &Call) -> Lowered<Values> {
    let block = cx.buffer_pointer(call.receiver())?;
    if call.intrinsic == I::ByteDimensions {
        let words = length(&mut cx.b, block);
        return Ok(SmallVec::from([cx.b.with_bits(S::IMul, words, 4)]));
    }

    let ty = if call.args.len() > 1 { &call.hir.args[1].ty } else { call.result };
    if leaves(ty, MAX_SCALARS).is_none() {
        return Err(cx.error(format!("'{ty}' has more than the {MAX_SCALARS} scalars that one access may move")));
    }
    let mut offsets = Offsets::new();
    find_offsets(cx, ty, 0, &mut offsets)?;
    let b = &mut cx.b;
    let address = call.args[0];
    let first_word = b.with_bits(S::ShiftRightLogical, address, 2);
    let mut walk = Walk { b, block, address, first_word, offsets: offsets.into_iter() };
    Ok(match call.args.get(1) {
        Some(&value) => {
            walk.store(value);
            Values::new()
        }
        None => [walk.load(call.ty)].into_iter().chain(buffer_status(cx, call)).collect(),
    })
}

/// A pointer to the word of `width` bits at a byte address.
pub(super) fn word_at(cx: &mut Context, buffer: &Place, address: Value, width: u32) -> Lowered<Value> {
    let block = if width == 64 { wide_block(cx, buffer)? } else { cx.buffer_pointer(buffer)? };
    let b = &mut cx.b;
    let index = b.with_bits(S::ShiftRightLogical, address, (width / 8).ilog2().into());
    Ok(word(b, block, index))
}

/// The buffer as an array of 64-bit words, which takes a second variable at its binding.
fn wide_block(cx: &mut Context, buffer: &Place) -> Lowered<Value> {
    match &buffer.repr {
        Repr::Memory(memory) if cx.is_descriptor(buffer) => {
            let alias = interface::wide_alias(cx, memory.root)?;
            Ok(cx.b.access_chain(alias, &memory.indices))
        }
        _ => Err(cx.error("a 64-bit atomic must name its byte-address buffer directly, not through a variable")),
    }
}

fn word(b: &mut Builder, block: Value, index: Value) -> Value {
    let member = b.const_i32(0);
    b.access_chain(block, &[member, index])
}

/// The number of scalars and empty structs in `ty`, unless that is over `limit`.
fn leaves(ty: &HlslType, limit: u64) -> Option<u64> {
    let count = match ty {
        HlslType::Array(array) => leaves(&array.element, limit)? * u64::from(array.length?),
        HlslType::Struct(def) => {
            def.fields.iter().try_fold(0, |sum, field| Some(sum + leaves(&field.var.ty, limit - sum)?))?
        }
        _ => ty.flat_len(),
    };
    Some(count.max(1)).filter(|&count| count <= limit)
}

/// Appends the offsets within a `ty` that lies at `start`, and gives its end.
fn find_offsets(cx: &mut Context, ty: &HlslType, start: u32, offsets: &mut Offsets) -> Lowered<u32> {
    match ty {
        HlslType::Array(array) => {
            (0..array.length.unwrap_or(0)).try_fold(start, |at, _| find_offsets(cx, &array.element, at, offsets))
        }
        HlslType::Struct(_) => {
            let layout = layout::of_type(cx, ty, Rules::storage(cx.options))?;
            for member in layout.members() {
                find_offsets(cx, &member.ty, start.wrapping_add(member.offset), offsets)?;
            }
            Ok(start.wrapping_add(layout.size.next_multiple_of(layout.alignment.max(1))))
        }
        _ => {
            let scalar = ty.scalar().ok_or_else(|| cx.error(format!("a byte-address buffer cannot hold '{ty}'")))?;
            let (size, count) = (Scalar::bits(scalar) / 8, ty.flat_len() as u32);
            let (rows, columns) = match *ty {
                HlslType::Matrix(_, rows, columns) if !cx.options.legacy_buffer_matrix_order => {
                    (rows.into(), columns.into())
                }
                _ => (1, count),
            };
            offsets
                .extend((0..count).map(|index| start.wrapping_add(size * (index % columns * rows + index / columns))));
            Ok(start.wrapping_add(size * count))
        }
    }
}

/// Goes through the scalars of one value in a buffer.
struct Walk<'a> {
    b: &'a mut Builder,
    block: Value,
    address: Value,
    first_word: Value,
    offsets: smallvec::IntoIter<u32, 16>,
}

impl Walk<'_> {
    fn next_offset(&mut self) -> u32 {
        self.offsets.next().expect("every scalar has an offset")
    }

    fn plus(&mut self, base: Value, amount: u32) -> Value {
        if amount == 0 { base } else { self.b.with_bits(S::IAdd, base, amount.into()) }
    }

    fn word(&mut self, offset: u32) -> Value {
        let index = self.plus(self.first_word, offset / 4);
        word(self.b, self.block, index)
    }

    /// The word that holds a 16-bit scalar, and the scalar's lowest bit in it.
    fn half_word(&mut self, offset: u32) -> (Value, Value) {
        let address = self.plus(self.address, offset);
        let index = self.b.with_bits(S::ShiftRightLogical, address, 2);
        let byte = self.b.with_bits(S::BitwiseAnd, address, 3);
        (word(self.b, self.block, index), self.b.with_bits(S::ShiftLeftLogical, byte, 3))
    }

    fn load_word(&mut self, offset: u32) -> Value {
        let pointer = self.word(offset);
        self.b.load(pointer)
    }

    fn load(&mut self, ty: Type) -> Value {
        if let Some(count) = self.b.part_count(ty) {
            let parts: Values = (0..count).map(|index| self.load(self.b.part_type(ty, index))).collect();
            return self.b.construct(ty, &parts);
        }
        let offset = self.next_offset();
        match self.b.bit_width(ty) {
            64 => {
                let (low, high) = (self.load_word(offset), self.load_word(offset.wrapping_add(4)));
                join_words(self.b, ty, low, high)
            }
            32 => {
                let word = self.load_word(offset);
                self.b.bitcast(ty, word)
            }
            16 => {
                let (pointer, shift) = self.half_word(offset);
                let (word, short) = (self.b.load(pointer), self.b.int_type(16, false));
                let low = self.b.same(S::ShiftRightLogical, &[word, shift]);
                let bits = self.b.resize(short, low);
                self.b.bitcast(ty, bits)
            }
            _ => {
                let operands = [self.load_word(offset), self.b.const_u32(0)];
                self.b.test(S::INotEqual, &operands)
            }
        }
    }

    fn store(&mut self, value: Value) {
        let ty = self.b.ty(value);
        if self.b.part_count(ty).is_some() {
            return self.b.parts(value).into_iter().for_each(|part| self.store(part));
        }
        let offset = self.next_offset();
        let words: Values = match self.b.kind(ty) {
            TypeKind::Bool => {
                let (zero, one) = (self.b.const_u32(0), self.b.const_u32(1));
                SmallVec::from([self.b.select(value, one, zero)])
            }
            _ if self.b.bit_width(ty) == 16 => return self.store_half(offset, value),
            _ if self.b.bit_width(ty) == 64 => Values::from(&split_words(self.b, value)),
            _ => SmallVec::from([self.b.bitcast(Type::U32, value)]),
        };
        for (word, extra) in words.into_iter().zip([0, 4]) {
            let pointer = self.word(offset.wrapping_add(extra));
            self.b.store(pointer, word);
        }
    }

    /// Atomic, since another invocation may be writing the other half of the word.
    fn store_half(&mut self, offset: u32, value: Value) {
        let (pointer, shift) = self.half_word(offset);
        let b = &mut *self.b;
        let short = b.int_type(16, false);
        let bits = b.bitcast(short, value);
        let (bits, mask, width) = (b.resize(Type::U32, bits), b.const_u32(0xffff), b.const_u32(16));
        let other_shift = b.same(S::ISub, &[width, shift]);
        let other_half = b.same(S::ShiftLeftLogical, &[mask, other_shift]);
        let bits = b.same(S::ShiftLeftLogical, &[bits, shift]);
        atomic(b, S::AtomicAnd, pointer, &[other_half]);
        atomic(b, S::AtomicOr, pointer, &[bits]);
    }
}
