//! The recovering parser: recursive descent with lookahead, and no backtracking.

mod builder;
mod cursor;
mod declarations;
mod expressions;
mod names;
mod statements;
mod suffixes;
mod types;

use rowan::GreenNode;

use self::cursor::{Lexeme, Parser};
use crate::{
    Chunk, SyntaxKind,
    ast::{Block, Decl, Element},
    lexer::tokenize,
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
    /// A member of a scope that is not known yet, which can be a type or a value but no template.
    NoTemplate,
    /// Nothing of that name is declared; the parser goes by the tokens that follow.
    Unknown,
}

/// Tells the parser about names that are declared outside the chunk that it parses.
pub trait Oracle {
    /// Classifies `name`, written after `qualifiers` (`a::b::name`; template arguments are left out, and a leading
    /// `::` is an empty first qualifier).
    fn classify(&self, qualifiers: &[&str], name: &str) -> NameKind;

    /// Whether any struct has a member template of this name.
    fn is_member_template(&self, _name: &str) -> bool {
        false
    }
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
pub fn parse_declaration(chunk: &Chunk, oracle: &dyn Oracle) -> Parse {
    let mut parser = Parser::new(lexemes(chunk), Vec::new(), oracle);
    // A unit ends with such a chunk if a namespace is left open.
    if chunk.tokens().next().is_some_and(|token| token.0 == SyntaxKind::Eof) {
        parser.expect(SyntaxKind::RBrace);
    }
    parser.file();
    parser.into_parse()
}

/// Parses a body chunk. The oracle answers for the function's parameters and template parameters too.
pub fn parse_body(chunk: &Chunk, oracle: &dyn Oracle) -> Parse {
    let mut parser = Parser::new(lexemes(chunk), Vec::new(), oracle);
    parser.block();
    parser.into_parse()
}

fn lexemes(chunk: &Chunk) -> Vec<Lexeme<'_>> {
    chunk.tokens().map(|(kind, offset, text)| Lexeme { kind, offset, text }).collect()
}

/// Parses a whole file without expanding it; directives are trivia. The tree prints back byte for byte.
pub fn parse_file(text: &str, oracle: &dyn Oracle) -> Parse {
    let (mut tokens, mut trivia) = (Vec::new(), Vec::new());
    let mut lexer = tokenize(text).peekable();
    let mut starts_line = true;
    while let Some((mut kind, mut range)) = lexer.next() {
        if kind == SyntaxKind::Hash && starts_line {
            kind = SyntaxKind::Directive;
            while let Some((_, next)) = lexer.next_if(|next| next.0 != SyntaxKind::Newline) {
                range.end = next.end;
            }
        }
        starts_line = kind == SyntaxKind::Newline || (starts_line && kind.is_trivia());
        let list = if kind.is_trivia() { &mut trivia } else { &mut tokens };
        list.push(Lexeme { kind, offset: range.start as u32, text: &text[range] });
    }
    let mut parser = Parser::new(tokens, trivia, oracle);
    parser.file();
    parser.into_parse()
}
