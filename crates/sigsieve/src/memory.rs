//! How a verifier's memory is shared out.

use std::num::NonZeroUsize;

use sigsieve_engine::{Parts, Record};

pub(crate) const DEFAULT_BYTES: usize = 256 << 20;
pub(crate) const LEAST_BYTES: usize = 32 << 20;

/// What the program, its buffers and the engine's rounds take, whatever the batch.
const FIXED_BYTES: usize = 8 << 20;
/// A thread's stack, its share of the allocator, and the points that it works on in lock step.
const BYTES_FOR_EACH_THREAD: usize = 6 << 20;
/// There is at most one thread for so many bytes.
const ROOM_FOR_A_THREAD: usize = 20 << 20;
/// What a key with its message and signature takes in the engine, on the dearest workload.
const BYTES_FOR_EACH_KEY: usize = 2100;
/// What a value of a context takes besides its text. The context itself takes six times that.
const BYTES_FOR_EACH_VALUE: usize = 128;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub(crate) threads: NonZeroUsize,
    /// For each of the three caches of keys.
    pub(crate) cache: usize,
    /// For the tables of ECDSA.
    pub(crate) tables: usize,
    /// For the sum of a batch's [`footprint`]s. A larger record is a batch by itself.
    pub(crate) batch: usize,
}

impl Budget {
    /// Of what the threads leave, the caches get an eleventh and a batch a half.
    /// What remains is for parsing a long line while the allocator still holds the batch before it.
    /// The tables borrow from that, and are dropped before a long line is read.
    pub(crate) fn new(bytes: usize, threads: usize) -> Self {
        let threads =
            NonZeroUsize::new(threads.min(bytes / ROOM_FOR_A_THREAD)).unwrap_or(NonZeroUsize::MIN);
        let free = bytes - FIXED_BYTES - threads.get() * BYTES_FOR_EACH_THREAD;
        Self { threads, cache: free / 33, tables: free / 5, batch: (free / 2).min(1 << 30) }
    }
}

/// An upper estimate of the memory that a record takes while its batch is verified.
pub(crate) fn footprint(record: &Record) -> usize {
    let entries = record.keys().len().max(record.messages().len()).max(1);
    let context = Parts::of(record).context.as_ref().map_or(0, |context| context.count() + 6);
    let bytes = Parts::of(record).bytes()
        + record.scheme().map_or(0, str::len)
        + context * BYTES_FOR_EACH_VALUE;
    // Long records count twice, because the allocator cannot use their memory for much else at once.
    bytes + bytes.max(entries * BYTES_FOR_EACH_KEY)
}
