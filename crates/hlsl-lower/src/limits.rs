//! The bounds past which lowering gives up with an error.

/// How deep expressions and statements may nest, counting those of the bodies lowered in place of calls.
/// It keeps lowering within a 1 MB stack.
pub const MAX_NESTING: u32 = 1024;

/// How many expressions may be lowered in place of calls. Nested calls multiply, so a short program can ask for more
/// than memory holds.
pub const MAX_INLINED_NODES: usize = 2_000_000;
