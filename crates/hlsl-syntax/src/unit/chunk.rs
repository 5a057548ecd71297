//! Runs of tokens without positions, compared by content.

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Tokens;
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
pub struct Chunk(Arc<ChunkData>);

#[derive(PartialEq, Eq)]
struct ChunkData {
    hash: u64,
    pack_matrix: Option<PackMatrix>,
    tokens: Tokens,
}

impl Chunk {
    pub(super) fn new(tokens: Tokens, pack_matrix: Option<PackMatrix>) -> Self {
        let hash = xxh3_64_with_seed(tokens.shapes.as_flattened(), pack_matrix.map_or(0, |order| order as u64 + 1));
        Self(Arc::new(ChunkData { hash: xxh3_64_with_seed(tokens.text.as_bytes(), hash), pack_matrix, tokens }))
    }

    /// The number of its tokens.
    pub fn token_count(&self) -> usize {
        self.0.tokens.len()
    }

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
        self.0.tokens.iter()
    }

    /// Its identifiers in order, with repeats.
    pub fn identifiers(&self) -> impl Iterator<Item = &str> {
        self.0.tokens.identifiers(|_| true)
    }

    /// Like [`Self::identifiers`], without those that follow a dot.
    pub fn free_identifiers(&self) -> impl Iterator<Item = &str> {
        self.0.tokens.identifiers(|before| before != SyntaxKind::Dot)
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
