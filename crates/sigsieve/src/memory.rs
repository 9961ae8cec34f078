//! How a verifier's memory is shared out.

use sigsieve_engine::{Parts, Record};

pub(crate) const DEFAULT_BYTES: usize = 256 << 20;
pub(crate) const LEAST_BYTES: usize = 32 << 20;

/// What the program, its buffers and the engine's rounds take, whatever the batch.
const FIXED_BYTES: usize = 20 << 20;
/// What a key with its message and signature takes in the engine, on the dearest workload.
const BYTES_FOR_EACH_KEY: usize = 2100;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// For each cache of keys.
    pub(crate) cache: usize,
    /// For the sum of a batch's [`footprint`]s. A larger record is a batch by itself.
    pub(crate) batch: usize,
}

impl Budget {
    /// An eighth is left over for what the allocator cannot reuse.
    pub(crate) fn new(bytes: usize) -> Self {
        let free = bytes - FIXED_BYTES;
        Self { cache: free / 8, batch: (free / 8 * 5).min(1 << 30) }
    }
}

/// An upper estimate of the memory that a record takes while its batch is verified.
pub(crate) fn footprint(record: &Record) -> usize {
    let entries = record.keys().len().max(record.messages().len()).max(1);
    Parts::of(record).bytes() + record.scheme().map_or(0, str::len) + entries * BYTES_FOR_EACH_KEY
}
