//! A compact list of tokens.

use crate::SyntaxKind;

/// Tokens laid end to end, with nothing that depends on where the list starts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tokens {
    pub(crate) text: String,
    pub(crate) shapes: Vec<Shape>,
}

/// A token's kind and length, as bytes that can be hashed in bulk.
pub(crate) type Shape = [u8; 3];

#[inline]
pub(crate) fn kind_of(shape: Shape) -> SyntaxKind {
    rowan::SyntaxKind(shape[0].into()).into()
}

#[inline]
pub(crate) fn length_of(shape: Shape) -> usize {
    u16::from_le_bytes([shape[1], shape[2]]).into()
}

impl Tokens {
    pub(crate) fn with_capacity(tokens: usize) -> Self {
        Self { text: String::with_capacity(4 * tokens), shapes: Vec::with_capacity(tokens) }
    }

    pub(crate) fn len(&self) -> usize {
        self.shapes.len()
    }

    #[inline]
    pub(crate) fn push(&mut self, kind: SyntaxKind, text: &str) {
        self.push_prefix(kind, text, text.len());
    }

    /// Adds the token that is the first `length` bytes of `text`.
    #[inline]
    pub(crate) fn push_prefix(&mut self, kind: SyntaxKind, text: &str, length: usize) {
        // Copying a fixed amount and cutting it back is one move, where a variable amount is a call and branches.
        const BLOCK: usize = 16;
        let [low, high] = (length as u16).to_le_bytes();
        self.shapes.push([kind as u8, low, high]);
        match text.get(..BLOCK).filter(|_| length <= BLOCK) {
            Some(block) => {
                self.text.push_str(block);
                self.text.truncate(self.text.len() - BLOCK + length);
            }
            None => self.text.push_str(&text[..length]),
        }
    }

    /// Each token's kind, offset and text.
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (SyntaxKind, u32, &str)> {
        let mut end = 0;
        self.shapes.iter().map(move |&shape| {
            let start = end;
            end += length_of(shape);
            (kind_of(shape), start as u32, &self.text[start..end])
        })
    }

    /// The identifiers for which `keep` holds, given the kind of the token before.
    #[inline]
    pub(crate) fn identifiers(&self, keep: impl Fn(SyntaxKind) -> bool) -> impl Iterator<Item = &str> {
        let (mut end, mut previous) = (0, Shape::default());
        self.shapes.iter().filter_map(move |&shape| {
            end += length_of(shape);
            let before = std::mem::replace(&mut previous, shape);
            (shape[0] == SyntaxKind::Ident as u8 && keep(kind_of(before)))
                .then(|| &self.text[end - length_of(shape)..end])
        })
    }
}
