//! One file as one job reads it.

use std::{cell::OnceCell, ops::Range, path::Path, sync::Arc};

use hlsl_syntax::{Loc, SourceFile, SyntaxKind};
use hlslc::{Analysis, Job};

use crate::{
    lines::Lines,
    meaning::{Meaning, Names},
    project::identity,
};

/// A token as it is written in the file.
#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub(crate) kind: SyntaxKind,
    pub(crate) range: Range<usize>,
}

impl Token {
    pub(crate) fn bytes(&self) -> Range<u32> {
        self.range.start as u32..self.range.end as u32
    }
}

pub(crate) struct View {
    pub(crate) job: Job,
    pub(crate) names: Names,
    pub(crate) file: SourceFile,
    pub(crate) lines: Lines,
    /// All of the file's tokens, whether the job reads them or not.
    pub(crate) tokens: Vec<Token>,
    /// The start in the file and the index in the unit of each token that reaches the parser, by start.
    parsed: Vec<(usize, usize)>,
    /// The start in the file of each macro's name and the index of its definition, by start.
    macros: OnceCell<Vec<(usize, usize)>>,
}

impl View {
    pub(crate) fn new(analysis: Arc<Analysis>, job: Job, path: &Path) -> Option<Self> {
        let source = analysis.unit.source();
        let file = source.files().iter().find(|file| identity(&*file.path) == path)?.clone();
        let spelled = source.tokens_spelled_in(&file.path);
        let mut parsed: Vec<_> = spelled.into_iter().map(|(index, range)| (range.start, index)).collect();
        parsed.sort_unstable();
        let tokens = file.lexed.tokens().map(|(kind, range)| Token { kind, range }).collect();
        let lines = Lines::new(file.lexed.text());
        Some(Self { job, names: Names::new(analysis), file, lines, tokens, parsed, macros: OnceCell::new() })
    }

    pub(crate) fn text(&self) -> &str {
        self.file.lexed.text()
    }

    pub(crate) fn text_of(&self, token: &Token) -> &str {
        self.text().get(token.range.clone()).unwrap_or_default()
    }

    /// The tokens that end at `offset` or earlier.
    pub(crate) fn tokens_before(&self, offset: usize) -> &[Token] {
        &self.tokens[..self.tokens.partition_point(|token| token.range.end <= offset)]
    }

    /// The word that the cursor is in, or just after.
    pub(crate) fn word_at(&self, offset: usize) -> Option<&Token> {
        let first = self.tokens.partition_point(|token| token.range.end < offset);
        self.tokens[first..].iter().take_while(|token| token.range.start <= offset).find(|token| token.kind.is_word())
    }

    /// Where a token of the file is in the unit: the first such place, if macros repeat it.
    pub(crate) fn loc_of(&self, token: &Token) -> Option<Loc> {
        self.names.unit().loc(first_with_key(&self.parsed, token.range.start)?)
    }

    /// The last token before `offset` that reaches the parser.
    pub(crate) fn loc_before(&self, offset: usize) -> Option<Loc> {
        let before = &self.parsed[..self.parsed.partition_point(|token| token.0 < offset)];
        self.names.unit().loc(before.last()?.1)
    }

    /// The macro that a word defines or uses.
    fn macro_at(&self, word: &Token) -> Option<usize> {
        let macros = self.macros.get_or_init(|| {
            let here = self.names.macro_names().filter(|(name, _)| name.file.path == self.file.path);
            let mut macros: Vec<_> = here.map(|(name, definition)| (name.range.start as usize, definition)).collect();
            macros.sort_unstable();
            macros
        });
        first_with_key(macros, word.range.start)
    }

    /// What a word means in the code that the job reads.
    pub(crate) fn meaning(&self, word: &Token) -> Option<Meaning> {
        match self.macro_at(word) {
            Some(definition) => Some(Meaning::Macro(definition)),
            None => self.names.meaning(self.loc_of(word)?, self.text_of(word)),
        }
    }

    /// The word at the cursor and its meaning. In an inactive branch or an unused macro, that is a guess by name.
    pub(crate) fn meaning_at(&self, offset: usize) -> Option<(&Token, Meaning)> {
        let word = self.word_at(offset)?;
        let guess = || self.names.globals_named(self.text_of(word)).into_iter().next();
        Some((word, self.meaning(word).or_else(|| self.loc_of(word).is_none().then(guess)?)?))
    }
}

fn first_with_key(sorted: &[(usize, usize)], key: usize) -> Option<usize> {
    sorted.get(sorted.partition_point(|entry| entry.0 < key)).filter(|entry| entry.0 == key).map(|entry| entry.1)
}
