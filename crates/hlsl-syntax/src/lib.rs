//! Lexer, preprocessor and error-tolerant parser for HLSL.
//!
//! This crate never knows salsa or the disk: files come through an [`Includer`], and what a name means through an
//! [`Oracle`].
//!
//! A compiler takes four steps. Each file is lexed once into a [`LexedFile`]. [`preprocess`] gives tokens and, apart
//! from them, their origins. A [`Unit`] cuts the tokens into [`Chunk`]s, one for each declaration and each function
//! body; a chunk has no positions, so equal chunks can share their work. Each chunk is then parsed alone, and read
//! through the views in [`ast`].
//!
//! ```
//! use hlsl_syntax::{ast::Decl, *};
//!
//! let main = SourceFile::new("main.hlsl", "#include \"real.hlsli\"\nREAL twice(REAL x) { return 2 * x; }");
//! let mut includer = |request: IncludeRequest<'_>| Ok(SourceFile::new(request.name, "#define REAL float"));
//! let unit = Unit::new(preprocess(main, &PreprocessOptions::default(), &mut includer));
//! let [Item::Declaration(twice)] = unit.items() else { panic!() };
//!
//! let oracle = |_: &[&str], name: &str| if name == "float" { NameKind::Type } else { NameKind::Unknown };
//! let signature = parse_declaration(&twice.chunk, &oracle);
//! let Some(Decl::Function(function)) = signature.decls().next() else { panic!() };
//! let name = function.name().unwrap();
//! let position = unit.position(Loc { chunk: twice.key, offset: name.offset() }).unwrap();
//! assert_eq!((name.text(), position.line, position.column), ("twice", 2, 6));
//! assert_eq!(parse_body(&twice.bodies[0], &oracle).block().unwrap().statements().count(), 1);
//!
//! // For tools, the same grammar gives a tree of any text that prints back byte for byte.
//! let text = "float half_typed( { // ...";
//! assert_eq!(parse_file(text, &oracle).green.to_string(), text);
//! ```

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
        EditorInfo, IncludeRequest, Includer, MacroUse, PreprocessDiagnostic, PreprocessOptions, Preprocessed,
        WarningLevel, preprocess,
    },
    source::{Position, SourceFile, Trace},
    unit::{Chunk, ChunkKey, Declaration, Item, Loc, PackMatrix, Unit},
};
