//! A run of encoded instructions.

use smallvec::SmallVec;
use spirv::{Op, Word};

/// The operands of one instruction.
pub(crate) type Words = SmallVec<Word, 16>;

/// An instruction's length must fit in half a word.
pub(crate) const MAX_INSTRUCTION_WORDS: usize = 0xffff;

/// The longest string that fits in an instruction beside a few other operands.
pub(crate) const MAX_STRING_BYTES: usize = 4 * (MAX_INSTRUCTION_WORDS - 8);

/// One of the sections of a module, or a part of one.
#[derive(Default)]
pub(crate) struct Section {
    pub words: Vec<Word>,
    /// Whether some instruction was too long to encode.
    pub overflowed: bool,
}

impl Section {
    pub fn with_capacity(words: usize) -> Section {
        Section { words: Vec::with_capacity(words), overflowed: false }
    }

    #[inline]
    pub fn push(&mut self, op: Op, operands: &[Word]) {
        self.push_parts(op as Word, operands, &[]);
    }

    /// Appends an instruction whose operands are `head` and then `tail`.
    pub fn push_parts(&mut self, opcode: Word, head: &[Word], tail: &[Word]) {
        let length = 1 + head.len() + tail.len();
        self.overflowed |= length > MAX_INSTRUCTION_WORDS;
        self.words.reserve(length);
        self.words.push((length as Word) << 16 | opcode);
        self.words.extend(head.iter().chain(tail));
    }

    /// Appends an instruction whose last operand is a string.
    pub fn push_with_string(&mut self, op: Op, head: &[Word], text: &str) {
        let mut tail = Words::new();
        pack_string(text, &mut tail);
        self.push_parts(op as Word, head, &tail);
    }

    /// Moves the instructions of `other` to the end of this section.
    pub fn append(&mut self, other: &mut Section) {
        self.overflowed |= other.overflowed;
        self.words.append(&mut other.words);
    }
}

/// Encodes a literal string, which ends at its first zero byte.
pub(crate) fn pack_string(text: &str, words: &mut Words) {
    let text = text.split('\0').next().unwrap_or_default();
    let (whole, rest) = text.as_bytes().as_chunks::<4>();
    words.extend(whole.iter().map(|bytes| Word::from_le_bytes(*bytes)));
    words.push(rest.iter().rev().fold(0, |word, &byte| word << 8 | Word::from(byte)));
}

/// Cuts `text` into pieces that each fit in an instruction. There is always at least one.
pub(crate) fn split_string(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let (piece, after) = rest.map(|text| text.split_at(text.floor_char_boundary(MAX_STRING_BYTES)))?;
        rest = Some(after).filter(|after| !after.is_empty());
        Some(piece)
    })
}
