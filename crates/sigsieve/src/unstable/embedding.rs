//! What a binding needs to read records from its own memory.

pub use sigsieve_formats::{Datum, Options, Parser, Slot};

use crate::reading::FAILED_LINE_BYTES;
use crate::{Reader, Record, Verdict, Verifier, memory, routing};

/// The settings that a [`Parser`] takes.
pub fn options(reader: &Reader) -> &Options {
    &reader.options
}

/// An upper estimate of the memory that a record, or the reason why there is none, takes in a batch.
pub fn footprint(entry: &Result<Record, Verdict>) -> usize {
    entry.as_ref().map_or(FAILED_LINE_BYTES, memory::footprint)
}

/// The sum of the [`footprint`]s of a full batch.
pub fn batch_bytes(verifier: &Verifier) -> usize {
    verifier.budget.batch
}

/// The verdict of a record that is past [`RECORD_BYTES`](super::limits::RECORD_BYTES).
pub fn too_large() -> Verdict {
    routing::too_large()
}
