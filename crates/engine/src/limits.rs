//! The limits on one record. A record past any of them is malformed.

/// The bytes of a record.
pub const RECORD_BYTES: usize = 32 << 20;
/// How deep arrays and objects may nest, the record itself included.
pub const NESTING: usize = 64;
/// The bytes of an id.
pub const ID_BYTES: usize = 1024;
/// The entries of a list, and the fields of a record.
pub const LIST_ENTRIES: usize = 131_072;
/// The values of a context, the entries of its lists included.
pub const CONTEXT_ENTRIES: usize = 8192;
