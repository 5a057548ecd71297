//! The recovering parser.

use rowan::GreenNode;

use crate::{
    Chunk,
    ast::{Block, Decl, Element},
};

/// What the grammar needs to know about a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    /// A variable, an ordinary function, a constant or a namespace.
    Value,
    /// A type that takes no template arguments.
    Type,
    /// A type that takes template arguments, even if they may be left out (`Texture2D`, `vector`).
    TypeTemplate,
    /// A function with at least one template among its overloads, or a variable template.
    FunctionTemplate,
    /// Nothing of that name is declared; the parser goes by the tokens that follow.
    Unknown,
}

/// Tells the parser about names that are declared outside the chunk that it parses.
pub trait Oracle {
    /// Classifies `name`, written after `qualifiers` (`a::b::name`; template arguments are left out, and a leading
    /// `::` is an empty first qualifier).
    fn classify(&self, qualifiers: &[&str], name: &str) -> NameKind;
}

impl<F: Fn(&[&str], &str) -> NameKind> Oracle for F {
    fn classify(&self, qualifiers: &[&str], name: &str) -> NameKind {
        self(qualifiers, name)
    }
}

/// A fault in the grammar.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SyntaxError {
    /// Where it is, in the tree's offsets.
    pub offset: u32,
    /// What is wrong.
    pub message: String,
}

/// A tree and the faults that were found while building it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parse {
    /// The root, of kind [`crate::SyntaxKind::Root`].
    pub green: GreenNode,
    /// The faults, in source order.
    pub errors: Vec<SyntaxError>,
}

impl Parse {
    /// The cursor for the root.
    pub fn root(&self) -> Element<'_> {
        Element::root(&self.green)
    }

    /// The declarations of a declaration chunk (normally one) or of a file.
    pub fn decls(&self) -> impl Iterator<Item = Decl<'_>> + Clone {
        self.root().all()
    }

    /// The block of a body chunk.
    pub fn block(&self) -> Option<Block<'_>> {
        self.root().first()
    }
}

/// Parses a declaration chunk.
pub fn parse_declaration(_chunk: &Chunk, _oracle: &dyn Oracle) -> Parse {
    todo!()
}

/// Parses a body chunk. The oracle answers for the function's parameters and template parameters too.
pub fn parse_body(_chunk: &Chunk, _oracle: &dyn Oracle) -> Parse {
    todo!()
}

/// Parses a whole file without expanding it. The tree prints back byte for byte.
pub fn parse_file(_text: &str, _oracle: &dyn Oracle) -> Parse {
    todo!()
}
