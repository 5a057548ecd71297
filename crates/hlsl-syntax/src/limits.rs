//! Bounds that keep time, memory and stack use in check on any input. Past each comes an error that names it.

/// Files that are open at once through `#include`.
pub const MAX_INCLUDE_DEPTH: usize = 200;
/// `#include` directives that one unit follows.
pub const MAX_INCLUDES: usize = 100_000;
/// Macro calls inside the arguments of macro calls.
pub const MAX_MACRO_ARGUMENT_DEPTH: usize = 200;
/// Tokens of one unit after preprocessing, with those of its directives.
pub const MAX_TOKENS: usize = 1 << 23;
/// Steps that all macros of one unit take, which bounds the time. A step is a token that a macro reads or writes.
pub const MAX_MACRO_STEPS: usize = 1 << 25;
/// Steps that one use of a macro takes, with all that it calls, which bounds the memory.
pub const MAX_STEPS_OF_ONE_MACRO: usize = 1 << 23;
/// Declarations at file and namespace scope in one unit.
pub const MAX_DECLARATIONS: usize = 250_000;
/// Bytes of text that one unit takes from files, macro expansions, `#` and `##` together.
pub const MAX_TEXT_BYTES: usize = 1 << 28;
/// Bytes in one token.
pub const MAX_TOKEN_BYTES: usize = u16::MAX as usize;
/// Parentheses, blocks, namespaces and other constructs inside each other.
pub const MAX_NESTING: usize = 256;
/// Operators in a chain such as `a + b + c`. Each level of nesting inside the chain counts as eight.
pub const MAX_OPERATOR_CHAIN: usize = 2048;
/// Diagnostics from the preprocessor for one unit, and from the parser for one tree.
pub const MAX_DIAGNOSTICS: usize = 100;
/// Parameters of one macro.
pub const MAX_MACRO_PARAMETERS: usize = 256;
/// Uses of macros that are recorded for an editor. Later ones are left out without an error.
pub const MAX_RECORDED_MACRO_USES: usize = 1 << 18;
