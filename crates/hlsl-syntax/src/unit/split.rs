//! Finds declarations and function bodies by their punctuation alone.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    Chunk, ChunkKey, Declaration, Item, Loc, Piece, Tokens,
    tokens::{kind_of, length_of},
};
use crate::{
    Preprocessed, SyntaxKind,
    SyntaxKind::*,
    limits::{MAX_DECLARATIONS, MAX_NESTING},
};

/// Gives the items of `source`, and the pieces of their chunks in the order of the source.
pub(super) fn split(source: &mut Preprocessed) -> (Vec<Item>, Vec<Piece>) {
    let mut splitter = Splitter {
        source,
        at: Cursor::default(),
        items: Vec::new(),
        pieces: Vec::new(),
        namespaces: Vec::new(),
        repeats: FxHashMap::default(),
    };
    splitter.run();
    let Splitter { items, pieces, at, .. } = splitter;
    if at.token < source.tokens.len() {
        source.report(at.token, format!("more than the limit of {MAX_DECLARATIONS} declarations"));
        return Default::default();
    }
    (items, pieces)
}

/// A place between two tokens.
#[derive(Clone, Copy, Default)]
struct Cursor {
    token: usize,
    byte: usize,
}

/// An open `namespace a::b {`.
struct OpenNamespace {
    /// A hash of its full name.
    seed: u64,
    names: usize,
}

struct Splitter<'a> {
    source: &'a Preprocessed,
    at: Cursor,
    items: Vec<Item>,
    pieces: Vec<Piece>,
    namespaces: Vec<OpenNamespace>,
    /// How often each hash has been made into a key.
    repeats: FxHashMap<u64, u64>,
}

impl<'a> Splitter<'a> {
    fn run(&mut self) {
        loop {
            match self.kind(self.at.token) {
                Eof => break,
                _ if self.items.len() >= MAX_DECLARATIONS => return,
                Semicolon => self.advance(),
                RBrace if !self.namespaces.is_empty() => {
                    self.advance();
                    self.close_namespace();
                }
                NamespaceKw if self.open_namespace() => {}
                _ => self.declaration(),
            }
        }
        if !self.namespaces.is_empty() {
            // The parser reports the missing brace when it meets the end of the file as a token.
            let mut tokens = Tokens::default();
            tokens.push(Eof, "");
            self.push_declaration(Chunk::new(tokens, None), Vec::new(), &[(0, self.at.byte)]);
        }
        while !self.namespaces.is_empty() {
            self.close_namespace();
        }
    }

    #[inline]
    fn kind(&self, token: usize) -> SyntaxKind {
        self.source.tokens.shapes.get(token).map_or(Eof, |&shape| kind_of(shape))
    }

    fn text(&self) -> &'a str {
        let tokens = &self.source.tokens;
        &tokens.text[self.at.byte..][..length_of(tokens.shapes[self.at.token])]
    }

    #[inline]
    fn advance(&mut self) {
        self.at.byte += length_of(self.source.tokens.shapes[self.at.token]);
        self.at.token += 1;
    }

    fn seed(&self) -> u64 {
        self.namespaces.last().map_or(0, |open| open.seed)
    }

    fn unique_key(&mut self, hash: u64) -> ChunkKey {
        let repeats = self.repeats.entry(hash).or_default();
        *repeats += 1;
        ChunkKey(xxh3_64_with_seed(&hash.to_le_bytes(), *repeats))
    }

    /// Takes `namespace a::b {` if that is what follows.
    fn open_namespace(&mut self) -> bool {
        let is_in_name = |index: usize| self.kind(self.at.token + index) == [ColonColon, Ident][index % 2];
        let name_length = (1..MAX_NESTING).take_while(|&index| is_in_name(index)).count();
        let names = name_length / 2 + 1;
        let depth: usize = self.namespaces.iter().map(|open| open.names).sum();
        let is_whole = name_length % 2 == 1 || name_length == 0;
        if !is_whole || self.kind(self.at.token + name_length + 1) != LBrace || depth + names > MAX_NESTING {
            return false;
        }
        let mut seed = self.seed();
        for _ in 0..names {
            self.advance();
            let name = if name_length == 0 { "" } else { self.text() };
            seed = xxh3_64_with_seed(name.as_bytes(), seed);
            let chunk = self.unique_key(seed);
            self.pieces.push(Piece { start: Loc { chunk, offset: 0 }, unit_offset: self.at.byte as u32 });
            self.items.push(Item::NamespaceOpen(name.into(), Loc { chunk, offset: 0 }));
            self.advance();
        }
        if name_length > 0 {
            self.advance();
        }
        self.namespaces.push(OpenNamespace { seed, names });
        true
    }

    fn close_namespace(&mut self) {
        let names = self.namespaces.pop().map_or(0, |open| open.names);
        self.items.extend(std::iter::repeat_n(Item::NamespaceClose, names));
    }

    fn declaration(&mut self) {
        let first = self.at;
        let (mut tokens, mut bodies) = (Tokens::default(), Vec::new());
        // The offsets in the chunk and in the unit at which each stretch outside the bodies starts.
        let mut stretches = smallvec::SmallVec::<(usize, usize), 4>::from_elem((0, first.byte), 1);
        let mut uncopied = first;
        let mut head = Head { ends_at_brace: is_effect_block(self.text()), ..Head::default() };
        loop {
            let kind = self.kind(self.at.token);
            if kind == Eof || (kind == RBrace && head.depth == 0 && self.at.token > first.token) {
                break;
            }
            if kind == LBrace && self.follows_parameters(first.token) {
                self.copy_since(uncopied, &mut tokens);
                tokens.push(CutBody, &format!("{{{}}}", bodies.len()));
                bodies.push((self.at.byte, self.body()));
                uncopied = self.at;
                if head.depth == 0 {
                    break;
                }
                stretches.push((tokens.text.len(), self.at.byte));
                continue;
            }
            self.advance();
            if head.ends_with(kind, self.kind(self.at.token)) {
                break;
            }
        }
        self.copy_since(uncopied, &mut tokens);
        self.push_declaration(self.chunk(tokens, first), bodies, &stretches);
    }

    fn push_declaration(&mut self, chunk: Chunk, bodies: Vec<(usize, Chunk)>, stretches: &[(usize, usize)]) {
        let key = self.unique_key(chunk.content_hash() ^ self.seed());
        let piece =
            |chunk, offset, unit| Piece { start: Loc { chunk, offset: offset as u32 }, unit_offset: unit as u32 };
        for (index, &(offset, unit_offset)) in stretches.iter().enumerate() {
            self.pieces.push(piece(key, offset, unit_offset));
            self.pieces.extend(bodies.get(index).map(|body| piece(key.body(index), 0, body.0)));
        }
        let bodies = bodies.into_iter().map(|body| body.1).collect();
        self.items.push(Item::Declaration(Declaration { key, chunk, bodies }));
    }

    /// Takes everything from `{` to the matching `}`.
    fn body(&mut self) -> Chunk {
        let (first, mut depth) = (self.at, 0);
        for &shape in &self.source.tokens.shapes[first.token..] {
            self.at = Cursor { token: self.at.token + 1, byte: self.at.byte + length_of(shape) };
            depth += i32::from(shape[0] == LBrace as u8) - i32::from(shape[0] == RBrace as u8);
            if depth == 0 {
                break;
            }
        }
        let mut tokens = Tokens::default();
        self.copy_since(first, &mut tokens);
        self.chunk(tokens, first)
    }

    fn copy_since(&self, start: Cursor, tokens: &mut Tokens) {
        tokens.text.push_str(&self.source.tokens.text[start.byte..self.at.byte]);
        tokens.shapes.extend_from_slice(&self.source.tokens.shapes[start.token..self.at.token]);
    }

    fn chunk(&self, tokens: Tokens, first: Cursor) -> Chunk {
        let pragmas = &self.source.pack_matrix;
        let before = &pragmas[..pragmas.partition_point(|pragma| pragma.0 <= first.token)];
        Chunk::new(tokens, before.last().map(|pragma| pragma.1))
    }

    /// Whether the tokens before the cursor are a function's `)`, perhaps with `const`, dimensions and semantics.
    fn follows_parameters(&self, first: usize) -> bool {
        let mut end = self.at.token;
        let kind = |end: usize, back: usize| if end >= first + back { self.kind(end - back) } else { Eof };
        let opener = |end: usize, open: SyntaxKind| {
            (2..)
                .map(|back| (back, kind(end, back)))
                .find(|&(_, kind)| matches!(kind, Eof | LBrace | RBrace) || kind == open)
        };
        loop {
            end -= match (kind(end, 2), kind(end, 1)) {
                (_, Modifier) => 1,
                (Colon, Ident) => 2,
                (_, RBracket) if let Some((back, LBracket)) = opener(end, LBracket) => back,
                // `: register(b0)`
                (_, RParen) => match opener(end, LParen) {
                    Some((back, LParen)) if (kind(end, back + 2), kind(end, back + 1)) == (Colon, Ident) => back + 2,
                    _ => return true,
                },
                _ => return false,
            };
        }
    }
}

/// Whether a declaration that starts with `word` is a block of the old effect syntax.
pub(crate) fn is_effect_block(word: &str) -> bool {
    ["technique", "technique10", "technique11", "fxgroup"].iter().any(|block| block.eq_ignore_ascii_case(word))
}

/// Follows the tokens of a declaration to find its end.
#[derive(Default)]
struct Head {
    depth: usize,
    /// No `;` need follow the closing brace.
    ends_at_brace: bool,
    /// Open `<`, which may be those of an effect annotation: `float x <string name = "x";>;`.
    angles: usize,
    in_annotation: bool,
    /// A `<` from here on starts no annotation.
    past_annotations: bool,
}

impl Head {
    /// Whether the declaration ends with a token of this kind, which is followed by `next`.
    #[inline]
    fn ends_with(&mut self, kind: SyntaxKind, next: SyntaxKind) -> bool {
        match kind {
            LBrace => self.depth += 1,
            RBrace if self.depth == 0 => return true,
            RBrace => {
                self.depth -= 1;
                return self.depth == 0 && self.ends_at_brace && !self.in_annotation;
            }
            _ if self.depth > 0 => {}
            Semicolon => return !self.in_annotation,
            CbufferKw | TbufferKw => self.ends_at_brace = true,
            TemplateKw | OperatorKw => self.past_annotations = true,
            Eq if self.angles == 0 => self.past_annotations = true,
            Eq => self.in_annotation = true,
            Lt if !self.past_annotations => {
                self.angles += 1;
                self.in_annotation |= next == Semicolon;
            }
            Gt | Shr | GtEq => {
                self.angles = self.angles.saturating_sub(1 + usize::from(kind == Shr));
                self.in_annotation &= self.angles > 0;
            }
            _ => {}
        }
        false
    }
}
