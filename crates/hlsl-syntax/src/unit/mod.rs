//! A preprocessed file, cut into chunks.

mod chunk;
mod split;
mod tokens;

use std::sync::OnceLock;

use smol_str::SmolStr;

pub use self::chunk::{Chunk, PackMatrix};
pub(crate) use self::{split::is_effect_block, tokens::Tokens};
use crate::{Position, Preprocessed, Trace};

/// Names a chunk within its unit. It comes from the chunk's content and its enclosing namespaces (for a body, from its
/// declaration's key and its index), so edits elsewhere do not change it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChunkKey(pub u64);

impl ChunkKey {
    /// The key of this declaration's body at `index`.
    pub fn body(self, index: usize) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64_with_seed(&(index as u64).to_le_bytes(), self.0))
    }
}

/// A position that edits to other chunks do not move. The default is nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loc {
    /// The chunk.
    pub chunk: ChunkKey,
    /// The offset in that chunk's tree.
    pub offset: u32,
}

/// One step through a unit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// A declaration at file or namespace scope.
    Declaration(Declaration),
    /// `namespace name {`; the name is empty for an anonymous namespace.
    NamespaceOpen(SmolStr, Loc),
    /// The `}` of the innermost open namespace. Markers are always balanced.
    NamespaceClose,
}

/// A declaration at file or namespace scope.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Declaration {
    /// The key of `chunk`. That of `bodies[i]` is `key.body(i)`.
    pub key: ChunkKey,
    /// Its tokens, without function bodies.
    pub chunk: Chunk,
    /// The bodies of its functions, braces included, indexed by [`crate::ast::Body::Cut`].
    pub bodies: Vec<Chunk>,
}

/// A stretch of the unit's text that lies in one chunk.
#[derive(Clone, Copy, Debug)]
struct Piece {
    start: Loc,
    unit_offset: u32,
}

/// What it takes to go between locations and tokens. A compile without diagnostics or debug lines never builds it.
#[derive(Debug)]
struct Index {
    pieces_by_loc: Vec<Piece>,
    token_offsets: Vec<u32>,
}

/// A preprocessed file, cut into chunks.
#[derive(Debug)]
pub struct Unit {
    items: Vec<Item>,
    pieces: Vec<Piece>,
    index: OnceLock<Index>,
    source: Preprocessed,
}

impl Unit {
    /// Cuts the preprocessor's output into chunks.
    pub fn new(mut source: Preprocessed) -> Self {
        let (items, pieces) = split::split(&mut source);
        Self { items, pieces, index: OnceLock::new(), source }
    }

    /// Its declarations and namespace markers, in order.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The preprocessor's output, with its diagnostics and files.
    pub fn source(&self) -> &Preprocessed {
        &self.source
    }

    /// Where the token at `loc` is written, outside all macros: for debug information.
    pub fn position(&self, loc: Loc) -> Option<Position> {
        self.token_index(loc).map(|index| self.source.position(index))
    }

    /// The same with the macro and include chains: for diagnostics.
    pub fn trace(&self, loc: Loc) -> Option<Trace> {
        self.token_index(loc).map(|index| self.source.trace(index))
    }

    /// The index in the unit of the token at `loc`, for sorting diagnostics.
    pub fn token_index(&self, loc: Loc) -> Option<usize> {
        let Index { pieces_by_loc, token_offsets } = self.index();
        let before = &pieces_by_loc[..pieces_by_loc.partition_point(|piece| piece.start <= loc)];
        let piece = before.last().filter(|piece| piece.start.chunk == loc.chunk)?;
        let unit_offset = piece.unit_offset.saturating_add(loc.offset - piece.start.offset);
        token_offsets.partition_point(|&offset| offset <= unit_offset).checked_sub(1)
    }

    /// The location of the token at `index`: the inverse of [`Self::token_index`].
    pub fn loc(&self, index: usize) -> Option<Loc> {
        let unit_offset = *self.index().token_offsets.get(index)?;
        let piece = self.pieces[..self.pieces.partition_point(|piece| piece.unit_offset <= unit_offset)].last()?;
        Some(Loc { offset: piece.start.offset + unit_offset - piece.unit_offset, ..piece.start })
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut pieces_by_loc = self.pieces.clone();
            pieces_by_loc.sort_unstable_by_key(|piece| piece.start);
            Index { pieces_by_loc, token_offsets: self.source.tokens.iter().map(|token| token.1).collect() }
        })
    }
}
