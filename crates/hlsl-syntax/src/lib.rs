//! Lexer, preprocessor and error-tolerant parser for HLSL.
//!
//! This crate never knows salsa or the disk: files come through an [`Includer`], and what a name means through an
//! [`Oracle`].

pub mod ast;
mod kind;
mod lexer;
pub mod limits;
pub mod literal;
mod parser;
mod preprocess;
mod source;
mod unit;

pub use crate::{
    kind::{Hlsl, SyntaxKind},
    lexer::{LexedFile, decode},
    parser::{NameKind, Oracle, Parse, SyntaxError, parse_body, parse_declaration, parse_file},
    preprocess::{
        EditorInfo, IncludeRequest, Includer, MacroUse, Pragma, PreprocessDiagnostic, PreprocessOptions, Preprocessed,
        WarningLevel, preprocess,
    },
    source::{Position, SourceFile, Trace},
    unit::{Chunk, ChunkKey, Declaration, Item, Loc, PackMatrix, Unit},
};
