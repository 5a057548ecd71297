//! The C preprocessor.
//!
//! Tokens come from the top of a stack of pending tokens, or else from the innermost open file. Expanding a macro
//! pushes its replacement on that stack, above a marker that enables the macro again. Text without macros never
//! touches the stack: it is copied from the file to the output in runs.

mod budget;
mod condition;
mod directives;
mod expand;
mod macros;
mod output;
mod substitute;
mod text;
mod warnings;

use std::{fmt::Write, sync::Arc};

use rustc_hash::FxHashSet;
use typed_arena::Arena;

pub use self::output::{EditorInfo, MacroUse, Preprocessed};
pub use self::warnings::WarningLevel;
use self::{
    budget::{FIXED_STEPS, Spent},
    macros::{Macros, Role},
};
use crate::{
    LexedFile, Position, SourceFile, SyntaxKind, Trace,
    lexer::RawToken,
    limits::{MAX_DIAGNOSTICS, MAX_TOKEN_BYTES},
    source::Origin,
};

/// One `#include` to resolve.
#[derive(Clone, Copy, Debug)]
pub struct IncludeRequest<'a> {
    /// The text between the quotes or angle brackets.
    pub name: &'a str,
    /// Whether it is written `<name>`.
    pub angled: bool,
    /// The files that are being read, outermost first; the last one holds the directive.
    pub includers: &'a [SourceFile],
}

/// Finds included files: the preprocessor reads nothing by itself.
pub trait Includer {
    /// The file, or the whole message to report.
    fn include(&mut self, request: IncludeRequest<'_>) -> Result<SourceFile, String>;
}

impl<F: FnMut(IncludeRequest<'_>) -> Result<SourceFile, String>> Includer for F {
    fn include(&mut self, request: IncludeRequest<'_>) -> Result<SourceFile, String> {
        self(request)
    }
}

/// What the preprocessor starts with.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PreprocessOptions {
    /// Macros as name (with parameters, if any) and replacement, in order. No replacement undefines the name.
    /// Only `__FILE__`, `__LINE__`, `__COUNTER__` and the like are built in.
    pub defines: Vec<(String, Option<String>)>,
    /// Text to read after the defines and before the main file.
    pub preamble: Option<String>,
    /// Whether `#line` leaves positions as they are.
    pub ignore_line_directives: bool,
    /// Whether `##` is as in FXC: its operands are expanded first, and both stay if they do not form one token.
    pub legacy_macro_expansion: bool,
    /// Whether a comma between braces stays within one argument of a macro, as in glslang.
    pub braces_group_arguments: bool,
    /// Whether to record inactive regions and the uses of macros, for an editor.
    pub record_for_editor: bool,
}

/// An error or a warning from the preprocessor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PreprocessDiagnostic {
    /// For a warning, its name in `-Wno-NAME`; none for an error.
    pub warning: Option<&'static str>,
    /// What is wrong.
    pub message: String,
    /// Where.
    pub trace: Trace,
}

/// The path of the file that holds [`PreprocessOptions::defines`].
const COMMAND_LINE: &str = "<command line>";

/// Preprocesses `main`.
pub fn preprocess(main: SourceFile, options: &PreprocessOptions, includer: &mut dyn Includer) -> Preprocessed {
    let (files, spellings, roles) = (Arena::with_capacity(16), Arena::new(), Arena::new());
    let mut preprocessor = Preprocessor {
        includer,
        options,
        files: &files,
        spellings: &spellings,
        roles: &roles,
        out: Preprocessed::new(&main, options.record_for_editor),
        macros: Macros::new(),
        frames: Vec::new(),
        includers: Vec::new(),
        seen: FxHashSet::from_iter([main.path.clone()]),
        once: FxHashSet::default(),
        pending: Vec::new(),
        spare_buffers: Vec::new(),
        argument_depth: 0,
        in_condition: false,
        includes: 0,
        counter: 0,
        spent: Spent::default(),
        stopped: false,
    };
    preprocessor.enter(main, None);
    preprocessor.enter(command_line_file(options), None);
    preprocessor.run();
    preprocessor.out
}

fn command_line_file(options: &PreprocessOptions) -> SourceFile {
    let mut text = String::with_capacity(48 * options.defines.len());
    for (name, replacement) in &options.defines {
        // Writing to a string cannot fail. The empty line keeps a final backslash from joining two lines.
        _ = match replacement {
            Some(replacement) => writeln!(text, "#define {name} {}\n", replacement.lines().next().unwrap_or_default()),
            None => writeln!(text, "#undef {name}"),
        };
    }
    text.extend(options.preamble.as_deref());
    SourceFile::new(COMMAND_LINE, text)
}

/// A token on its way through the preprocessor.
#[derive(Clone, Copy, Debug)]
struct Token<'a> {
    text: &'a str,
    origin: Origin,
    kind: SyntaxKind,
    after_space: bool,
    /// It is never expanded: it names no macro, or was met inside the expansion of the one that it names.
    inert: bool,
}

impl<'a> Token<'a> {
    #[inline]
    fn new(raw: RawToken, spellings: &'a str, origin: Origin) -> Self {
        Self { text: &spellings[raw.range()], origin, kind: raw.kind, after_space: raw.after_space, inert: false }
    }
}

/// An entry on the stack of tokens that are yet to be read.
#[derive(Clone, Copy)]
enum Pending<'a> {
    Token(Token<'a>),
    /// The expansion of the macro with this index ends here.
    EndOfMacro(usize),
    /// An argument or a directive that is being expanded by itself ends here.
    Barrier,
}

/// An open file.
struct Frame<'a> {
    lexed: &'a LexedFile,
    reading: u32,
    first: Origin,
    /// The index of the next token.
    token: usize,
    /// The index of the next directive.
    directive: usize,
    /// The conditionals whose `#endif` is yet to come.
    conditionals: Vec<directives::Conditional>,
}

impl<'a> Frame<'a> {
    /// The tokens before the next directive.
    #[inline]
    fn text_run(&self) -> &'a [RawToken] {
        let end = self.lexed.directives.get(self.directive).map_or(self.lexed.tokens.len(), |next| next.start as usize);
        &self.lexed.tokens[self.token..end]
    }

    #[inline]
    fn token_at(&self, index: usize) -> Token<'a> {
        Token::new(self.lexed.tokens[index], self.lexed.spellings(), self.first.plus(index))
    }
}

struct Preprocessor<'a> {
    includer: &'a mut dyn Includer,
    options: &'a PreprocessOptions,
    /// Keeps files alive, so that tokens can borrow their text.
    files: &'a Arena<Arc<LexedFile>>,
    /// Holds the text of tokens that `#`, `##` and built-in macros make.
    spellings: &'a Arena<u8>,
    roles: &'a Arena<Role>,
    out: Preprocessed,
    macros: Macros<'a>,
    frames: Vec<Frame<'a>>,
    /// The file of each frame.
    includers: Vec<SourceFile>,
    seen: FxHashSet<Arc<str>>,
    once: FxHashSet<Arc<str>>,
    pending: Vec<Pending<'a>>,
    spare_buffers: Vec<Vec<Token<'a>>>,
    argument_depth: usize,
    in_condition: bool,
    includes: usize,
    counter: u32,
    spent: Spent,
    stopped: bool,
}

impl<'a> Preprocessor<'a> {
    fn run(&mut self) {
        while !self.frames.is_empty() && !self.stopped {
            if self.pending.is_empty() {
                self.copy_plain_text();
            }
            match self.next_token() {
                Some(token) => {
                    if let Some(token) = self.expand(token) {
                        self.out.push(token.kind, token.text, token.origin);
                        self.spend(1, 0, token.origin);
                    }
                }
                None => self.leave(),
            }
        }
    }

    /// Copies tokens from the file to the output, up to the next directive or possible macro.
    fn copy_plain_text(&mut self) {
        let Some(frame) = self.frames.last_mut() else { return };
        let (run, spellings) = (frame.text_run(), frame.lexed.spellings());
        let is_macro = |raw: &RawToken| raw.kind.is_word() && self.macros.may_hold(&spellings.as_bytes()[raw.range()]);
        let plain = &run[..run.iter().position(is_macro).unwrap_or(run.len())];
        let origin = frame.first.plus(frame.token);
        frame.token += plain.len();
        let bytes = self.out.extend(plain, spellings, origin);
        self.spend(plain.len(), bytes, origin);
    }

    /// The next token without expansion, after any directives; none at a barrier or the end of the file.
    #[inline(always)]
    fn next_token(&mut self) -> Option<Token<'a>> {
        if let (Some(&Pending::Token(token)), false) = (self.pending.last(), self.stopped) {
            self.pending.pop();
            return Some(token);
        }
        self.next_token_past_markers()
    }

    #[inline(never)]
    fn next_token_past_markers(&mut self) -> Option<Token<'a>> {
        loop {
            if let Some(token) = self.peek_token() {
                if let (None, Some(frame)) = (self.pending.pop(), self.frames.last_mut()) {
                    frame.token += 1;
                }
                return Some(token);
            }
            let frame = self.frames.last()?;
            if self.stopped || !self.pending.is_empty() || frame.directive == frame.lexed.directives.len() {
                return None;
            }
            self.directive();
        }
    }

    /// The next token, unless a directive, a barrier or the end of the file comes first.
    #[inline]
    fn peek_token(&mut self) -> Option<Token<'a>> {
        while !self.stopped {
            match self.pending.last() {
                Some(&Pending::Token(token)) => return Some(token),
                Some(&Pending::EndOfMacro(index)) => self.macros.get_mut(index).expanding = false,
                Some(Pending::Barrier) => return None,
                None => {
                    self.leave_macros();
                    let frame = self.frames.last()?;
                    return (!frame.text_run().is_empty()).then(|| frame.token_at(frame.token));
                }
            }
            self.pending.pop();
        }
        None
    }

    fn enter(&mut self, file: SourceFile, included_at: Option<Origin>) {
        let lexed: &'a LexedFile = self.files.alloc(file.lexed.clone());
        let (reading, first) = self.out.origins.add_reading(file.clone(), included_at);
        self.frames.push(Frame { lexed, reading, first, token: 0, directive: 0, conditionals: Vec::new() });
        if let Some(editor) = &mut self.out.editor {
            editor.readings.push(file.clone());
        }
        self.includers.push(file);
    }

    fn leave(&mut self) {
        let (Some(frame), Some(file), false) = (self.frames.pop(), self.includers.pop(), self.stopped) else { return };
        for conditional in frame.conditionals {
            self.error(conditional.origin, "unterminated conditional directive");
        }
        if let Some(start) = frame.lexed.open_comment {
            let mut trace = self.out.origins.trace(frame.first.plus(frame.lexed.tokens.len()));
            trace.position = Position::new(&file, start..start + 2);
            self.out.diagnostics.push(PreprocessDiagnostic {
                warning: None,
                message: "unterminated /* comment".into(),
                trace,
            });
        }
    }

    /// A token with new text, in the place of `like`.
    fn make_token(&mut self, kind: SyntaxKind, text: &str, like: Token<'a>) -> Token<'a> {
        if text.len() > MAX_TOKEN_BYTES {
            self.stop(like.origin, format!("token exceeds the limit of {MAX_TOKEN_BYTES} bytes"));
            return like;
        }
        self.take_steps(FIXED_STEPS, like.origin);
        self.spend(0, text.len(), like.origin);
        Token { text: self.spellings.alloc_str(text), kind, inert: false, ..like }
    }

    fn error(&mut self, origin: Origin, message: impl Into<String>) {
        self.report(None, origin, message.into());
    }

    fn warn(&mut self, name: &'static str, origin: Origin, message: impl Into<String>) {
        if self.out.diagnostics.len() < MAX_DIAGNOSTICS / 2 {
            self.report(Some(name), origin, message.into());
        }
    }

    /// Reports an error after which going on would only give noise, or never end.
    fn stop(&mut self, origin: Origin, message: String) {
        self.error(origin, message);
        self.stopped = true;
    }

    #[cold]
    fn report(&mut self, warning: Option<&'static str>, origin: Origin, message: String) {
        if !self.stopped {
            self.out.diagnostics.push(PreprocessDiagnostic { warning, message, trace: self.out.origins.trace(origin) });
            self.stopped = self.out.diagnostics.len() >= MAX_DIAGNOSTICS;
        }
    }
}
