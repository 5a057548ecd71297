//! Macro definitions and the table that holds them.

use rustc_hash::FxHashMap;
use typed_arena::Arena;

use super::{MacroUse, Preprocessor, Token};
use crate::{SyntaxKind, lexer::RawToken};

/// A macro's definition, which borrows its tokens from the file.
#[derive(Clone, Copy, Default)]
pub(super) struct Macro<'a> {
    /// The name, the parameters and the replacement.
    pub(super) tokens: &'a [RawToken],
    pub(super) spellings: &'a str,
    pub(super) reading: u32,
    /// The index of the name in its file.
    pub(super) name_index: u32,
    /// The index of the replacement in `tokens`.
    pub(super) body_start: usize,
    /// The number of parameters of a function-like macro.
    pub(super) arity: Option<usize>,
    pub(super) variadic: bool,
    pub(super) builtin: Option<Builtin>,
    pub(super) expanding: bool,
    /// One for each of `tokens`, once a function-like macro has been called.
    pub(super) roles: &'a [Role],
}

/// What a token of a replacement stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    Parameter(u8),
    /// The `#` before this parameter.
    Stringize(u8),
    /// `__VA_OPT__`, with the index of its `)`.
    Optional {
        end: u32,
    },
    OptionalEnd,
}

/// A macro whose replacement is computed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Builtin {
    File,
    Line,
    Counter,
    IncludeLevel,
    Date,
    Time,
    Pragma,
    HasInclude,
    /// A test for a Clang feature or attribute.
    HasFeature,
}

const BUILTINS: [(&str, Builtin); 14] = [
    ("__FILE__", Builtin::File),
    ("__LINE__", Builtin::Line),
    ("__COUNTER__", Builtin::Counter),
    ("__INCLUDE_LEVEL__", Builtin::IncludeLevel),
    ("__DATE__", Builtin::Date),
    ("__TIME__", Builtin::Time),
    ("_Pragma", Builtin::Pragma),
    ("__has_include", Builtin::HasInclude),
    ("__has_feature", Builtin::HasFeature),
    ("__has_extension", Builtin::HasFeature),
    ("__has_builtin", Builtin::HasFeature),
    ("__has_attribute", Builtin::HasFeature),
    ("__has_cpp_attribute", Builtin::HasFeature),
    ("__has_warning", Builtin::HasFeature),
];

impl<'a> Macro<'a> {
    fn text(&self, token: RawToken) -> &'a str {
        &self.spellings[token.range()]
    }

    /// The name of the parameter at `index`. Parameters are every other token after the name and `(`.
    fn parameter(&self, index: usize) -> &'a str {
        let token = self.tokens[2 + 2 * index];
        if token.kind == SyntaxKind::Ellipsis { "__VA_ARGS__" } else { self.text(token) }
    }

    /// Which parameter a token of the replacement names.
    fn parameter_index(&self, token: RawToken) -> Option<u8> {
        let arity = self.arity.filter(|_| token.kind.is_word())?;
        let name = self.text(token);
        (0..arity).find(|&index| self.parameter(index) == name)?.try_into().ok()
    }

    fn is_optional(&self, token: RawToken) -> bool {
        self.variadic && self.text(token) == "__VA_OPT__"
    }

    /// The index of the `)` that ends the `__VA_OPT__` at `index`, unless another is nested in it.
    fn end_of_optional(&self, index: usize) -> Option<usize> {
        let mut depth = 0;
        for (index, &token) in self.tokens.iter().enumerate().skip(index + 1) {
            match token.kind {
                SyntaxKind::LParen => depth += 1,
                SyntaxKind::RParen if depth == 1 => return Some(index),
                _ if depth == 0 || self.is_optional(token) => break,
                SyntaxKind::RParen => depth -= 1,
                _ => {}
            }
        }
        None
    }

    #[inline]
    pub(super) fn role(&self, index: usize) -> Role {
        self.roles.get(index).copied().unwrap_or(Role::Plain)
    }

    pub(super) fn find_roles(&self, arena: &'a Arena<Role>) -> &'a [Role] {
        let roles = arena.alloc_extend(self.tokens.iter().map(|_| Role::Plain));
        for (index, &token) in self.tokens.iter().enumerate().skip(self.body_start) {
            if let Some(parameter) = self.parameter_index(token) {
                roles[index] = Role::Parameter(parameter);
                if self.tokens[index - 1].kind == SyntaxKind::Hash {
                    roles[index - 1] = Role::Stringize(parameter);
                }
            } else if let Some(end) = self.is_optional(token).then(|| self.end_of_optional(index)).flatten() {
                (roles[index], roles[end]) = (Role::Optional { end: end as u32 }, Role::OptionalEnd);
            }
        }
        roles
    }

    fn is_same_as(&self, other: &Self) -> bool {
        let spelled = |definition: Self| definition.tokens.iter().map(move |&token| definition.text(token));
        self.arity == other.arity && spelled(*self).eq(spelled(*other))
    }

    /// Reads the parameter list, if there is one. An error has the index of the token at fault.
    fn read_parameters(&mut self) -> Result<(), (usize, &'static str)> {
        use SyntaxKind::*;
        let kind = |index: usize| self.tokens.get(index).map_or(Eof, |token| token.kind);
        if kind(1) != LParen || self.tokens[1].after_space {
            return Ok(());
        }
        let (mut next, mut arity) = (2, 0);
        while kind(next) != RParen {
            if arity > 0 {
                if kind(next) != Comma || self.variadic {
                    return Err((next, "expected ')' in macro parameter list"));
                }
                next += 1;
            }
            if !kind(next).is_word() && kind(next) != Ellipsis {
                return Err((next, "expected a name in macro parameter list"));
            }
            if (0..arity).any(|earlier| self.parameter(earlier) == self.parameter(arity)) {
                return Err((next, "duplicate macro parameter name"));
            }
            if arity == crate::limits::MAX_MACRO_PARAMETERS {
                return Err((next, "a macro has at most 256 parameters"));
            }
            next += usize::from(kind(next).is_word());
            self.variadic = kind(next) == Ellipsis;
            next += usize::from(self.variadic);
            arity += 1;
        }
        (self.arity, self.body_start) = (Some(arity), next + 1);
        Ok(())
    }

    /// Checks the operands of `#`, `##` and `__VA_OPT__`.
    fn read_replacement(&mut self) -> Result<(), (usize, &'static str)> {
        for (index, token) in self.tokens.iter().enumerate().skip(self.body_start) {
            let next = self.tokens.get(index + 1);
            match token.kind {
                SyntaxKind::HashHash if index == self.body_start || next.is_none() => {
                    return Err((index, "'##' cannot appear at either end of a macro's replacement"));
                }
                SyntaxKind::Hash
                    if self.arity.is_some() && next.and_then(|&next| self.parameter_index(next)).is_none() =>
                {
                    return Err((index, "'#' is not followed by a macro parameter"));
                }
                _ if self.is_optional(*token) => {
                    let end = self.end_of_optional(index);
                    let end = end.ok_or((index, "'__VA_OPT__' needs parentheses, with no other inside them"))?;
                    if [index + 2, end - 1].iter().any(|&edge| self.tokens[edge].kind == SyntaxKind::HashHash) {
                        return Err((index, "'##' cannot appear at either end of '__VA_OPT__'"));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

const FILTER_BITS: usize = 1 << 14;

/// Every definition so far, and which of them are in force.
pub(super) struct Macros<'a> {
    definitions: Vec<Macro<'a>>,
    by_name: FxHashMap<&'a str, usize>,
    /// A Bloom filter of the names, which spares most identifiers the lookup.
    filter: [u64; FILTER_BITS / 64],
}

impl<'a> Macros<'a> {
    pub(super) fn new() -> Self {
        let by_name = FxHashMap::with_capacity_and_hasher(56, Default::default());
        let mut macros = Self { definitions: Vec::with_capacity(56), by_name, filter: [0; _] };
        for (name, builtin) in BUILTINS {
            macros.insert(name, Macro { builtin: Some(builtin), ..Macro::default() });
        }
        macros
    }

    /// The word and the mask of a name in the filter.
    #[inline]
    fn filter_bit(name: &[u8]) -> (usize, u64) {
        let sample = u32::from_le_bytes([name[0], name[name.len() / 2], name[name.len() - 1], name.len() as u8]);
        let bit = (sample.wrapping_mul(0x9e37_79b1) >> (32 - FILTER_BITS.ilog2())) as usize;
        (bit / 64, 1 << (bit % 64))
    }

    #[inline]
    pub(super) fn may_hold(&self, name: &[u8]) -> bool {
        let (word, mask) = Self::filter_bit(name);
        self.filter[word] & mask != 0
    }

    #[inline(always)]
    pub(super) fn find(&self, token: Token<'_>) -> Option<usize> {
        token.kind.is_word().then(|| self.named(token.text))?
    }

    #[inline(never)]
    fn named(&self, name: &str) -> Option<usize> {
        self.may_hold(name.as_bytes()).then(|| self.by_name.get(name).copied())?
    }

    pub(super) fn get_mut(&mut self, index: usize) -> &mut Macro<'a> {
        &mut self.definitions[index]
    }

    /// Defines `name`, and gives the index of the definition that this replaces.
    fn insert(&mut self, name: &'a str, definition: Macro<'a>) -> Option<usize> {
        let (word, mask) = Self::filter_bit(name.as_bytes());
        self.filter[word] |= mask;
        self.definitions.push(definition);
        self.by_name.insert(name, self.definitions.len() - 1)
    }
}

impl<'a> Preprocessor<'a> {
    /// Handles `#define`, given the tokens of `definition` and the first of them.
    pub(super) fn define(&mut self, name: Token<'a>, mut definition: Macro<'a>) {
        if name.text == "defined" {
            return self.error(name.origin, "'defined' cannot be used as a macro name");
        }
        definition.body_start = 1;
        if let Err((index, message)) = definition.read_parameters().and_then(|()| definition.read_replacement()) {
            return self.error(name.origin.plus(index.min(definition.tokens.len() - 1)), message);
        }
        if let Some(editor) = &mut self.out.editor {
            editor.definitions.push(self.out.origins.spelling(name.origin));
        }
        let replaced = self.macros.insert(name.text, definition);
        let on_command_line = || self.includers.last().is_some_and(|file| &*file.path == super::COMMAND_LINE);
        if replaced.is_some_and(|old| !self.macros.definitions[old].is_same_as(&definition)) && !on_command_line() {
            self.warn("macro-redefined", name.origin, format!("'{}' macro redefined", name.text));
        }
    }

    pub(super) fn undefine(&mut self, name: Token<'a>) {
        if self.is_defined(name) {
            self.macros.by_name.remove(name.text);
        }
    }

    pub(super) fn is_defined(&mut self, name: Token<'a>) -> bool {
        self.macros.find(name).inspect(|&index| self.record_use(name, index)).is_some()
    }

    #[inline]
    pub(super) fn record_use(&mut self, name: Token<'a>, index: usize) {
        if let (Some(editor), Some(definition)) = (&mut self.out.editor, index.checked_sub(BUILTINS.len()))
            && editor.uses.len() < crate::limits::MAX_RECORDED_MACRO_USES
        {
            editor.uses.push(MacroUse { name: self.out.origins.spelling(name.origin), definition });
        }
    }
}
