//! The bounds past which lowering gives up with an error.

/// How deep statements and expressions may nest, counting those of the bodies lowered in place of calls. An expression
/// counts as [`EXPRESSION_LEVELS`] levels. This keeps lowering within a 1 MB stack.
pub const MAX_NESTING: u32 = 1024;

/// Lowering an expression takes about this many times the stack of a statement.
pub const EXPRESSION_LEVELS: u32 = 4;

/// How many expressions may be lowered in place of calls, plus how many parts of structs and arrays may be copied one
/// by one. Both multiply with nesting, so a short program can ask for more than memory holds.
pub const MAX_EXPANSION: u64 = 2_000_000;
