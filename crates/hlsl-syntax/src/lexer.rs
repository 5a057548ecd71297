//! Turns a file into tokens once, whatever the macros.

use std::{ops::Range, sync::OnceLock};

use logos::{Lexer, Logos};

use crate::{SyntaxKind, limits::MAX_TOKEN_BYTES};

/// A file's text, tokens and directives. Share it between compiles in an `Arc`.
#[derive(Debug)]
pub struct LexedFile {
    text: String,
    /// The text with line splices moved out of tokens, in the rare file that has one inside a token.
    respliced: Option<String>,
    pub(crate) tokens: Vec<RawToken>,
    pub(crate) directives: Vec<Directive>,
    /// Where a `/*` that is never closed starts.
    pub(crate) open_comment: Option<u32>,
    line_starts: OnceLock<Vec<u32>>,
}

/// A token that is not trivia.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RawToken {
    pub(crate) start: u32,
    pub(crate) length: u16,
    pub(crate) kind: SyntaxKind,
    pub(crate) after_space: bool,
}

/// A line that starts with `#`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Directive {
    /// The index of the `#`.
    pub(crate) start: u32,
    /// The index of the first token of the next line.
    pub(crate) end: u32,
    /// For a conditional directive, the index of its group's next `#elif`, `#else` or `#endif`.
    pub(crate) next_branch: Option<u32>,
}

impl RawToken {
    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
    }
}

impl LexedFile {
    /// Lexes `text`.
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        let mut scan = Scan::of(&text);
        let respliced = scan.has_splice_in_token.then(|| move_splices_out_of_tokens(&text));
        if let Some(respliced) = &respliced {
            scan = Scan::of(respliced);
        }
        let Scan { tokens, directives, open_comment, .. } = scan;
        let mut file = Self { text, respliced, tokens, directives, open_comment, line_starts: OnceLock::new() };
        file.link_branches();
        file
    }

    /// Lexes a file's bytes, decoded by [`decode`].
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self::new(decode(bytes))
    }

    /// The text that was lexed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The kind and the bytes of each token that is not trivia, directives' tokens included.
    pub fn tokens(&self) -> impl Iterator<Item = (SyntaxKind, Range<usize>)> {
        self.tokens.iter().map(|token| (token.kind, token.range()))
    }

    /// The line that holds `offset`, from 0, and that line's bytes without the `\n`.
    pub fn line_at(&self, offset: u32) -> (u32, Range<usize>) {
        let starts = self.line_starts.get_or_init(|| {
            let after_newlines = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|newline| newline as u32 + 1);
            std::iter::once(0).chain(after_newlines).collect()
        });
        let line = starts.partition_point(|&start| start <= offset) - 1;
        let end = starts.get(line + 1).map_or(self.text.len(), |&next| next as usize - 1);
        (line as u32, starts[line] as usize..end)
    }

    /// The text that the tokens' ranges index.
    #[inline]
    pub(crate) fn spellings(&self) -> &str {
        self.respliced.as_deref().unwrap_or(&self.text)
    }

    /// The word after a directive's `#`.
    pub(crate) fn directive_name(&self, directive: Directive) -> &str {
        let line = &self.tokens[directive.start as usize..directive.end as usize];
        line.get(1).map_or("", |name| &self.spellings()[name.range()])
    }

    /// Links the branches of each conditional, so that skipping one, or a whole guarded header, is a single jump.
    fn link_branches(&mut self) {
        let mut open = Vec::new();
        for index in 0..self.directives.len() {
            let (closes, opens) = match self.directive_name(self.directives[index]) {
                "if" | "ifdef" | "ifndef" => (false, true),
                "elif" | "else" => (true, true),
                "endif" => (true, false),
                _ => continue,
            };
            if closes {
                let Some(previous): Option<usize> = open.pop() else { continue };
                self.directives[previous].next_branch = Some(index as u32);
            }
            if opens {
                open.push(index);
            }
        }
    }
}

impl PartialEq for LexedFile {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for LexedFile {}

/// Decodes a source file: UTF-16 by its byte order mark, else UTF-8, with stray bytes taken as Latin-1.
///
/// In a file without any line feed, carriage returns become line feeds.
pub fn decode(bytes: Vec<u8>) -> String {
    let text = decode_characters(bytes);
    if text.contains('\n') { text } else { text.replace('\r', "\n") }
}

fn decode_characters(mut bytes: Vec<u8>) -> String {
    match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => return String::from_utf16le_lossy(rest),
        [0xfe, 0xff, rest @ ..] => return String::from_utf16be_lossy(rest),
        [0xef, 0xbb, 0xbf, ..] => drop(bytes.drain(..3)),
        _ => {}
    }
    String::from_utf8(bytes).unwrap_or_else(|error| {
        let chunks = error.as_bytes().utf8_chunks();
        chunks.flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|&byte| byte.into()))).collect()
    })
}

/// Every token of `text`, trivia included.
pub(crate) fn tokenize(text: &str) -> impl Iterator<Item = (SyntaxKind, Range<usize>)> {
    SyntaxKind::lexer(text).spanned().map(|(kind, range)| (kind.unwrap_or(SyntaxKind::Unknown), range))
}

/// The kind of the token that `text` is, if it is exactly one.
pub(crate) fn single_token(text: &str) -> Option<SyntaxKind> {
    tokenize(text).next().filter(|(kind, range)| range.end == text.len() && !kind.is_trivia()).map(|token| token.0)
}

/// The result of one pass over a text.
#[derive(Default)]
struct Scan {
    tokens: Vec<RawToken>,
    directives: Vec<Directive>,
    open_comment: Option<u32>,
    has_splice_in_token: bool,
}

impl Scan {
    fn of(text: &str) -> Self {
        let mut scan = Self { tokens: Vec::with_capacity(text.len() / 4), ..Self::default() };
        let (mut line_start, mut after_space, mut open_directive) = (0, false, false);
        let mut lexer = SyntaxKind::lexer(text);
        while let Some(kind) = lexer.next() {
            let (kind, range) = (kind.unwrap_or(SyntaxKind::Unknown), lexer.span());
            match kind {
                SyntaxKind::Whitespace if text.as_bytes()[range.start] == b'\\' && is_bare_splice(text, &range) => {
                    scan.has_splice_in_token |= !after_space;
                }
                SyntaxKind::Whitespace => after_space = true,
                SyntaxKind::Comment => {
                    if range.end == text.len() && is_open_comment(&text[range.clone()]) {
                        scan.open_comment = Some(range.start as u32);
                    }
                    after_space = true;
                }
                SyntaxKind::Newline => {
                    if std::mem::take(&mut open_directive) {
                        scan.add_directive(line_start);
                    }
                    (line_start, after_space) = (scan.tokens.len(), true);
                }
                _ => {
                    open_directive |= kind == SyntaxKind::Hash && line_start == scan.tokens.len();
                    let (kind, length) = match u16::try_from(range.len()) {
                        Ok(length) => (kind, length),
                        Err(_) => {
                            (SyntaxKind::Unknown, text[range.clone()].floor_char_boundary(MAX_TOKEN_BYTES) as u16)
                        }
                    };
                    scan.tokens.push(RawToken { start: range.start as u32, length, kind, after_space });
                    // A third of all tokens are single spaces, which are cheaper to step over than to lex.
                    after_space = text.as_bytes().get(range.end) == Some(&b' ');
                    lexer.bump(after_space.into());
                }
            }
        }
        if open_directive {
            scan.add_directive(line_start);
        }
        scan
    }

    fn add_directive(&mut self, start: usize) {
        self.directives.push(Directive { start: start as u32, end: self.tokens.len() as u32, next_branch: None });
    }
}

fn is_open_comment(comment: &str) -> bool {
    comment.strip_prefix("/*").is_some_and(|rest| !rest.ends_with("*/"))
}

/// Whether whitespace is only backslashes and line ends, with a token straight after it.
fn is_bare_splice(text: &str, range: &Range<usize>) -> bool {
    text[range.clone()].bytes().all(|byte| matches!(byte, b'\\' | b'\r' | b'\n'))
        && text.as_bytes().get(range.end).is_some_and(|&next| next != b'\n')
}

/// Moves each splice to just before the next whitespace. That keeps the meaning, and the offsets of later words.
fn move_splices_out_of_tokens(text: &str) -> String {
    let (mut moved, mut held, mut rest) = (String::with_capacity(text.len()), String::new(), text);
    while let Some(next) = rest.chars().next() {
        let splice = ["\\\n", "\\\r\n"].into_iter().find(|splice| rest.starts_with(splice));
        if let Some(splice) = splice {
            held.push_str(splice);
        } else {
            if next.is_ascii_whitespace() {
                moved.extend(held.drain(..));
            }
            moved.push(next);
        }
        rest = &rest[splice.map_or(next.len_utf8(), str::len)..];
    }
    moved + &held
}

pub(crate) fn line_comment(lexer: &mut Lexer<SyntaxKind>) {
    let rest = lexer.remainder().as_bytes();
    let is_spliced = |newline: usize| matches!(rest[..newline], [.., b'\\'] | [.., b'\\', b'\r']);
    lexer.bump(memchr::memchr_iter(b'\n', rest).find(|&newline| !is_spliced(newline)).unwrap_or(rest.len()));
}

pub(crate) fn block_comment(lexer: &mut Lexer<SyntaxKind>) {
    let rest = lexer.remainder().as_bytes();
    let last_slash = memchr::memchr_iter(b'/', rest).find(|&slash| slash > 0 && rest[slash - 1] == b'*');
    lexer.bump(last_slash.map_or(rest.len(), |slash| slash + 1));
}

/// Takes the rest of a preprocessing number, but leaves a swizzle: `1.xxx` is `1`, `.` and `xxx`.
pub(crate) fn number(lexer: &mut Lexer<SyntaxKind>) {
    let rest = lexer.remainder().as_bytes();
    let exponent_mark = if matches!(rest.first(), Some(b'x' | b'X')) { b'p' } else { b'e' };
    let mut length = 0;
    loop {
        length += match rest[length..] {
            [b'.', b'x' | b'r', ..] => break,
            [b'.', b'#', b'I', b'N', b'F', ..] => 5,
            [mark, b'+' | b'-', ..] if mark.to_ascii_lowercase() == exponent_mark => 2,
            [byte, ..] if byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_' => 1,
            _ => break,
        };
    }
    lexer.bump(length);
}
