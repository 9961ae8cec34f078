//! What is said of one line of input.

use sigsieve_engine::bad_signature;
use sigsieve_formats::Entry;

use crate::memory::footprint;
use crate::{Id, Record, Verdict};

/// An upper estimate for a line that gave no record: its report, id and detail.
const FAILED_LINE_BYTES: usize = 512;

/// Where a line is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub(crate) input: usize,
    pub(crate) line: u64,
    pub(crate) bytes_read: u64,
}

/// The verdict on one line.
#[derive(Clone, Debug)]
pub struct Report {
    place: Place,
    id: Option<Id>,
    record: Option<Record>,
    pub(crate) verdict: Verdict,
}

impl Report {
    /// A record counts as invalid until it has been verified.
    pub(crate) fn unverified(place: Place, Entry { id, record }: Entry) -> Self {
        match record {
            Ok(record) => Self { place, id, record: Some(record), verdict: bad_signature() },
            Err(verdict) => Self { place, id, record: None, verdict },
        }
    }

    /// An upper estimate of the memory that the line takes while its batch is verified.
    pub(crate) fn footprint(&self) -> usize {
        let id = if let Some(Id::Text(id) | Id::Number(id)) = &self.id { id.len() } else { 0 };
        self.record.as_ref().map_or(FAILED_LINE_BYTES, footprint) + id
    }

    /// Which input, from 0.
    pub fn input(&self) -> usize {
        self.place.input
    }

    /// The line within its input, from 1.
    pub fn line(&self) -> u64 {
        self.place.line
    }

    /// The bytes of all inputs up to the end of this line, for showing progress.
    pub fn bytes_read(&self) -> u64 {
        self.place.bytes_read
    }

    /// The record's id, if it has one that could be read.
    pub fn id(&self) -> Option<&Id> {
        self.id.as_ref()
    }

    /// The record, if the line could be read as one.
    pub fn record(&self) -> Option<&Record> {
        self.record.as_ref()
    }

    /// The verdict.
    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }
}
