//! What the preprocessor produces.

use std::ops::Range;

use super::{PreprocessDiagnostic, warnings::WarningRules};
use crate::{
    PackMatrix, Position, SourceFile, SyntaxKind, Trace,
    lexer::RawToken,
    source::{Origin, Origins},
    unit::Tokens,
};

/// The tokens of a file after preprocessing, and where each came from.
#[derive(Debug)]
pub struct Preprocessed {
    pub(crate) tokens: Tokens,
    /// Each `#pragma pack_matrix`, with the index of the token that follows it.
    pub(crate) pack_matrix: Vec<(usize, PackMatrix)>,
    pub(super) origins: Origins,
    /// The index and the origin of each token whose origin does not follow from the token before.
    runs: Vec<(u32, Origin)>,
    next_origin: Option<Origin>,
    pub(super) files: Vec<SourceFile>,
    pub(super) diagnostics: Vec<PreprocessDiagnostic>,
    pub(super) pragmas: Vec<Pragma>,
    pub(super) warning_rules: WarningRules,
    pub(super) editor: Option<EditorInfo>,
}

/// A `#pragma` other than `once`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Pragma {
    /// The index of the token that follows it.
    pub(super) token_index: usize,
    /// Its tokens after `pragma`, with single spaces where the source has any.
    pub(super) text: String,
}

/// What an editor needs beyond the tokens.
#[derive(Clone, Debug, Default)]
pub struct EditorInfo {
    /// Each file, once for each time that it was read.
    pub readings: Vec<SourceFile>,
    /// The text that conditionals skipped: from the end of one directive to the start of the next.
    pub inactive: Vec<(SourceFile, Range<u32>)>,
    /// The name in each `#define`.
    pub definitions: Vec<Position>,
    /// Each name of a defined macro that was expanded, tested or undefined.
    pub uses: Vec<MacroUse>,
    /// The operand of each `#include`, and the file that it found.
    pub includes: Vec<(Position, SourceFile)>,
}

/// One use of a macro.
#[derive(Clone, Debug)]
pub struct MacroUse {
    /// Where the name is spelled, which may be in another macro's definition.
    pub name: Position,
    /// An index into [`EditorInfo::definitions`].
    pub definition: usize,
}

impl Preprocessed {
    pub(super) fn new(main: &SourceFile, record_for_editor: bool) -> Self {
        Self {
            tokens: Tokens::with_capacity(main.lexed.tokens.len()),
            pack_matrix: Vec::new(),
            origins: Origins::default(),
            runs: Vec::new(),
            next_origin: None,
            files: vec![main.clone()],
            diagnostics: Vec::new(),
            pragmas: Vec::new(),
            warning_rules: WarningRules::default(),
            editor: record_for_editor.then(EditorInfo::default),
        }
    }

    /// Every file that was read, each once, the main file first.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// The errors and warnings, in order.
    pub fn diagnostics(&self) -> &[PreprocessDiagnostic] {
        &self.diagnostics
    }

    /// What [`super::PreprocessOptions::record_for_editor`] asked for.
    pub fn editor_info(&self) -> Option<&EditorInfo> {
        self.editor.as_ref()
    }

    /// Each token's kind and text.
    pub fn tokens(&self) -> impl Iterator<Item = (SyntaxKind, &str)> {
        self.tokens.iter().map(|(kind, _, text)| (kind, text))
    }

    /// Where the token at `index` is written, outside all macro definitions.
    pub fn position(&self, index: usize) -> Position {
        self.origins.position(self.origin(index))
    }

    /// Where the text of the token at `index` is, which may be in a macro's definition.
    pub fn spelling(&self, index: usize) -> Position {
        self.origins.spelling(self.origin(index))
    }

    /// The index and the bytes of each token whose text is in the file at `path`.
    pub fn tokens_spelled_in(&self, path: &str) -> Vec<(usize, Range<usize>)> {
        let ends = self.runs.iter().skip(1).map(|run| run.0 as usize).chain([self.tokens.len()]);
        let runs = self.runs.iter().zip(ends).map(|(&(start, first), end)| (start as usize..end, first));
        let origins = runs.flat_map(|(indices, first)| (0..indices.len()).map(move |step| first.plus(step)));
        let mut range_of = self.origins.ranges_in(path);
        origins.enumerate().filter_map(|(index, origin)| Some((index, range_of(origin)?))).collect()
    }

    /// The position of the token at `index`, with its macro and include chains.
    pub fn trace(&self, index: usize) -> Trace {
        self.origins.trace(self.origin(index))
    }

    pub(crate) fn report(&mut self, token_index: usize, message: String) {
        self.diagnostics.push(PreprocessDiagnostic { warning: None, message, trace: self.trace(token_index) });
    }

    /// The origin of the token at `index`, or of the last one.
    pub(super) fn origin(&self, index: usize) -> Origin {
        let index = index.min(self.tokens.len().saturating_sub(1));
        let runs_before = &self.runs[..self.runs.partition_point(|run| run.0 as usize <= index)];
        runs_before.last().map_or(Origin::default(), |&(start, origin)| origin.plus(index - start as usize))
    }

    #[inline]
    pub(super) fn push(&mut self, kind: SyntaxKind, text: &str, origin: Origin) {
        self.note_origins(origin, 1);
        self.tokens.push(kind, text);
    }

    /// Appends consecutive tokens of a file, and gives the number of their bytes.
    #[inline]
    pub(super) fn extend(&mut self, tokens: &[RawToken], spellings: &str, first: Origin) -> usize {
        let before = self.tokens.text.len();
        if !tokens.is_empty() {
            self.note_origins(first, tokens.len());
            for token in tokens {
                self.tokens.push_prefix(token.kind, &spellings[token.start as usize..], token.length.into());
            }
        }
        self.tokens.text.len() - before
    }

    #[inline]
    fn note_origins(&mut self, first: Origin, count: usize) {
        if self.next_origin != Some(first) {
            self.runs.push((self.tokens.len() as u32, first));
        }
        self.next_origin = Some(first.plus(count));
    }
}
