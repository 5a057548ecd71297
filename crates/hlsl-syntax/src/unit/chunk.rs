//! Runs of tokens without positions, compared by content.

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

use crate::SyntaxKind;

/// The matrix layout that `#pragma pack_matrix` selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum PackMatrix {
    RowMajor,
    ColumnMajor,
}

/// The tokens of one top-level declaration or of one function body. Cloning is cheap.
///
/// Offsets in a chunk count the bytes of its tokens, laid end to end.
#[derive(Clone)]
pub struct Chunk(pub(crate) Arc<ChunkData>);

#[derive(PartialEq, Eq)]
pub(crate) struct ChunkData {
    pub(crate) hash: u64,
    pub(crate) pack_matrix: Option<PackMatrix>,
    pub(crate) text: Box<str>,
    pub(crate) kinds: Box<[SyntaxKind]>,
    pub(crate) ends: Box<[u32]>,
}

impl Chunk {
    /// A hash of its tokens and its [`Self::pack_matrix`], the same on every host.
    pub fn content_hash(&self) -> u64 {
        self.0.hash
    }

    /// The last `#pragma pack_matrix` before it.
    pub fn pack_matrix(&self) -> Option<PackMatrix> {
        self.0.pack_matrix
    }

    /// Each token's kind, offset and text.
    pub fn tokens(&self) -> impl Iterator<Item = (SyntaxKind, u32, &str)> {
        let data = &*self.0;
        let mut start = 0;
        data.kinds.iter().zip(&data.ends).map(move |(&kind, &end)| {
            let offset = std::mem::replace(&mut start, end);
            (kind, offset, &data.text[offset as usize..end as usize])
        })
    }

    /// Its identifiers in order, with repeats.
    pub fn identifiers(&self) -> impl Iterator<Item = &str> {
        self.tokens().filter(|token| token.0 == SyntaxKind::Ident).map(|token| token.2)
    }

    /// Like [`Self::identifiers`], without those that follow a dot.
    pub fn free_identifiers(&self) -> impl Iterator<Item = &str> {
        let mut previous = SyntaxKind::Eof;
        self.tokens().filter_map(move |(kind, _, text)| {
            (std::mem::replace(&mut previous, kind) != SyntaxKind::Dot && kind == SyntaxKind::Ident).then_some(text)
        })
    }
}

impl PartialEq for Chunk {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Chunk {}

impl Hash for Chunk {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Debug for Chunk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.tokens().map(|token| token.2).collect::<Vec<_>>().join(" "))
    }
}
