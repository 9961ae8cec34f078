//! The limits on a description. Past any of them it gets an error that names the limit.

/// The bytes of its text.
pub const SOURCE_BYTES: usize = 1 << 20;
/// How deep brackets, blocks, calls and lists may nest.
pub const NESTING: usize = 256;
/// The operations of a function, and the terms of its equations, after unrolling.
pub const TERMS: usize = 1_000_000;
/// The bits of an `Int`, apart from its sign.
pub const INTEGER_BITS: u32 = 126;
/// The bytes of a name, or of a text in quotes.
pub(crate) const WORD_BYTES: usize = 1024;
/// The parts of all byte strings that a verifier puts together.
pub(crate) const JOINED_PARTS: usize = 131_072;
/// The bytes of a domain separation tag.
pub(crate) const TAG_BYTES: usize = 200;

/// Runs one level of a recursion. Unoptimised, the deepest that is allowed outgrows a thread's stack.
pub fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, level)
}
