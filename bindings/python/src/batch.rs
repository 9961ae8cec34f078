//! As many records as a verifier's memory holds.

use std::sync::Arc;

use pyo3::prelude::*;
use sigsieve::unstable::{batch_bytes, footprint};
use sigsieve::{Record, Verdict, Verifier};

use crate::waiting::interruptibly;

/// The footprint of about a hundred records. Ctrl-C can wait for so few, and they would notice the
/// start of a thread.
const BRIEF_BYTES: usize = 256 << 10;

/// A record, or why there is none.
pub(crate) type Entry = Result<Record, Verdict>;

pub(crate) struct Batch {
    verifier: Arc<Verifier>,
    entries: Vec<Entry>,
    bytes: usize,
}

impl Batch {
    pub(crate) fn new(verifier: &Arc<Verifier>) -> Self {
        Self { verifier: verifier.clone(), entries: Vec::new(), bytes: 0 }
    }

    pub(crate) fn push(&mut self, entry: Entry) {
        self.bytes += footprint(&entry);
        self.entries.push(entry);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether another record like the last would not fit.
    pub(crate) fn is_full(&self) -> bool {
        self.bytes + self.entries.last().map_or(0, footprint) > batch_bytes(&self.verifier)
    }

    /// One verdict for each entry, in order.
    pub(crate) fn verify(self, py: Python<'_>) -> PyResult<Vec<Verdict>> {
        py.check_signals()?;
        if self.bytes <= BRIEF_BYTES {
            return Ok(py.detach(|| self.verdicts()));
        }
        interruptibly(py, || self.verdicts())
    }

    fn verdicts(self) -> Vec<Verdict> {
        let mut verdicts = self.verifier.verify(self.entries.iter().flatten()).into_iter();
        let verdict = |entry: Entry| entry.err().or_else(|| verdicts.next());
        self.entries.into_iter().map(verdict).map(|one| one.expect("each record has one")).collect()
    }
}
