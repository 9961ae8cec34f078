//! Verifying text of any length, batch by batch.

use std::collections::VecDeque;
use std::io::Read;
use std::time::{Duration, Instant};
use std::vec;

use sigsieve_formats::Entry;

use crate::entries::{Entries, Place};
use crate::memory::footprint;
use crate::{Encoding, Id, ReadError, Record, Verdict, Verifier};

/// An upper estimate for a line that gave no record: its report, id and detail.
const FAILED_LINE_BYTES: usize = 512;
/// The first batch of a paced run.
const FIRST_PACED_BATCH: usize = 2048;

impl Verifier {
    /// Verifies JSON Lines from each input in turn, within the verifier's memory.
    ///
    /// Every line that is not blank gets one report, in order. If an input cannot be read, the
    /// reports so far come first, then the error, and then nothing more.
    ///
    /// ```
    /// use sigsieve::{Encoding, Id, SecretKey, Verifier};
    ///
    /// let secret = SecretKey::generate("bls-g1-basic")?;
    /// let signature = Encoding::Hex.encode(&secret.sign(b"hi"));
    /// let text = format!("{{\"id\":\"a\",\"text\":\"hi\",\"signature\":\"{signature}\"}}\n\nnonsense\n");
    ///
    /// let verifier = Verifier::builder().scheme("bls-g1-basic").key(secret.public_key()).build()?;
    /// let reports = verifier.verify_json_lines([text.as_bytes()]).collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(reports[0].id(), Some(&Id::Text("a".into())));
    /// assert!(reports[0].verdict().is_valid());
    /// assert_eq!((reports[1].line(), reports[1].verdict().name()), (3, "malformed"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn verify_json_lines<'a>(
        &'a self,
        inputs: impl IntoIterator<Item: Read + 'a, IntoIter: 'a>,
    ) -> Reports<'a> {
        Reports {
            verifier: self,
            encoding: Encoding::default(),
            pace: None,
            longest_batch: usize::MAX,
            entries: Entries::new(inputs.into_iter()),
            parsed: VecDeque::new(),
            ready: 0,
            verdicts: Vec::new().into_iter(),
        }
    }
}

/// The reports of [`Verifier::verify_json_lines`].
#[must_use = "nothing is verified until the reports are read"]
pub struct Reports<'a> {
    verifier: &'a Verifier,
    encoding: Encoding,
    pace: Option<Duration>,
    longest_batch: usize,
    entries: Entries<'a>,
    parsed: VecDeque<(Place, Entry)>,
    /// How many of those are verified, and the verdicts of the records among them.
    ready: usize,
    verdicts: vec::IntoIter<Verdict>,
}

/// The verdict on one line.
#[derive(Clone, Debug)]
pub struct Report {
    place: Place,
    id: Option<Id>,
    record: Option<Record>,
    verdict: Verdict,
}

impl Report {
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

impl Reports<'_> {
    /// Reads bytes in this encoding. The default is hex.
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// Sizes batches to take about this long, so that reports come steadily, at some cost in speed.
    /// By default batches are as large as the memory allows.
    pub fn pace(self, batch_time: Duration) -> Self {
        Self { pace: Some(batch_time), longest_batch: FIRST_PACED_BATCH, ..self }
    }

    /// Reads until the next entry would not fit, and returns how many do.
    fn fill_batch(&mut self) -> usize {
        let (mut length, mut bytes) = (0, 0);
        while length < self.longest_batch {
            if length == self.parsed.len() {
                // A long line waits until no batch is in memory.
                let threads = self.verifier.engine.threads();
                self.parsed.extend(self.entries.next_chunk(length == 0, self.encoding, threads));
            }
            let Some((_, Entry { id, record })) = self.parsed.get(length) else { break };
            bytes += record.as_ref().map_or(FAILED_LINE_BYTES, footprint);
            if let Some(Id::Text(id) | Id::Number(id)) = id {
                bytes += id.len();
            }
            if length > 0 && bytes > self.verifier.budget.batch {
                break;
            }
            length += 1;
        }
        length
    }

    fn verify_next_batch(&mut self) {
        let length = self.fill_batch();
        let started = Instant::now();
        let records: Vec<_> = self
            .parsed
            .range(..length)
            .filter_map(|(_, entry)| entry.record.as_ref().ok())
            .collect();
        (self.ready, self.verdicts) = (length, self.verifier.verify_batch(&records).into_iter());
        if let Some(pace) = self.pace {
            let fitting = length as f64 * pace.div_duration_f64(started.elapsed());
            self.longest_batch = (fitting as usize).max(FIRST_PACED_BATCH / 8);
        }
    }
}

impl Iterator for Reports<'_> {
    type Item = Result<Report, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready == 0 {
            self.verify_next_batch();
        }
        let Some((place, Entry { id, record })) = self.parsed.pop_front() else {
            return self.entries.error.take().map(Err);
        };
        self.ready -= 1;
        let (record, verdict) = match record {
            Ok(record) => (Some(record), self.verdicts.next().expect("a verdict for each record")),
            Err(verdict) => (None, verdict),
        };
        Some(Ok(Report { place, id, record, verdict }))
    }

    /// The lower bound is the number of reports that can be had without waiting.
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ready, None)
    }
}
