//! A preprocessed file, cut into chunks.

mod chunk;

use std::sync::Arc;

use smol_str::SmolStr;

pub use self::chunk::{Chunk, PackMatrix};
use crate::{LexedFile, preprocess::Preprocessed};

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

/// A preprocessed file, cut into chunks.
#[derive(Debug)]
pub struct Unit {
    items: Vec<Item>,
    source: Preprocessed,
}

impl Unit {
    /// Cuts the preprocessor's output into chunks.
    pub fn new(source: Preprocessed) -> Self {
        Self { items: Vec::new(), source }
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
    pub fn position(&self, _loc: Loc) -> Option<Position> {
        todo!()
    }

    /// The same with the macro and include chains: for diagnostics.
    pub fn trace(&self, _loc: Loc) -> Option<Trace> {
        todo!()
    }

    /// The index in the unit of the token at `loc`, for sorting diagnostics.
    pub fn token_index(&self, _loc: Loc) -> Option<usize> {
        todo!()
    }
}

/// A token's place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// The file that holds the text.
    pub file: SourceFile,
    /// The token's bytes in that file.
    pub range: std::ops::Range<u32>,
    /// The name to show: the file's path, unless `#line` gave another.
    pub name: Arc<str>,
    /// The line to show, from 1, after `#line`.
    pub line: u32,
    /// The column in bytes, from 1.
    pub column: u32,
}

impl Position {
    /// The text of the line that it is on.
    pub fn line_text(&self) -> &str {
        todo!()
    }
}

/// A position and how the text got there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    /// The place outside all macro definitions.
    pub position: Position,
    /// Each macro that it came through, outermost first, with the place in that macro's definition.
    pub macros: Vec<(SmolStr, Position)>,
    /// The `#include` lines that led to the file, innermost first.
    pub includes: Vec<Position>,
}

/// A file as the preprocessor reads it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Its name in diagnostics and `__FILE__`, and its identity for `#pragma once`.
    pub path: Arc<str>,
    /// Its text and tokens.
    pub lexed: Arc<LexedFile>,
}
