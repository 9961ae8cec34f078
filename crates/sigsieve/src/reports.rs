//! Verifying text of any length, batch by batch.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::time::{Duration, Instant};
use std::vec;

use sigsieve_formats::{Entry, Lines, Next, parse_json};

use crate::memory::footprint;
use crate::verifier::too_large;
use crate::{Encoding, Id, Record, Verdict, Verifier};

/// The text, and the lines, that are read before the threads parse them.
const CHUNK_BYTES: usize = 1 << 20;
const CHUNK_LINES: usize = 4096;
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
        let open =
            |input| Lines::new(BufReader::with_capacity(1 << 16, Box::new(input) as Box<dyn Read>));
        let mut inputs = Box::new(inputs.into_iter().map(open).enumerate());
        Reports {
            verifier: self,
            encoding: Encoding::default(),
            pace: None,
            longest_batch: usize::MAX,
            current: inputs.next(),
            inputs,
            earlier_bytes: 0,
            error: None,
            text: Vec::new(),
            parsed: VecDeque::new(),
            ready: 0,
            verdicts: Vec::new().into_iter(),
        }
    }
}

type Input<'a> = (usize, Lines<BufReader<Box<dyn Read + 'a>>>);

/// Where a line is.
#[derive(Clone, Copy, Debug)]
struct Place {
    input: usize,
    line: u64,
    bytes_read: u64,
}

/// The reports of [`Verifier::verify_json_lines`].
#[must_use = "nothing is verified until the reports are read"]
pub struct Reports<'a> {
    verifier: &'a Verifier,
    encoding: Encoding,
    pace: Option<Duration>,
    longest_batch: usize,
    inputs: Box<dyn Iterator<Item = Input<'a>> + 'a>,
    current: Option<Input<'a>>,
    earlier_bytes: u64,
    error: Option<ReadError>,
    /// An empty buffer, kept so that its pages need not be mapped again for each chunk.
    text: Vec<u8>,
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

/// An input could not be read to its end.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct ReadError {
    input: usize,
    cause: io::Error,
}

impl ReadError {
    /// Which input, from 0.
    pub fn input(&self) -> usize {
        self.input
    }

    /// What went wrong.
    pub fn cause(&self) -> &io::Error {
        &self.cause
    }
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

    /// Reads and parses the next chunk of lines. A line longer than a chunk has to wait until no
    /// batch is in memory.
    fn read_chunk(&mut self) {
        let (mut text, mut lines) = (std::mem::take(&mut self.text), Vec::new());
        while let Some((input, reader)) = &mut self.current
            && text.len() < CHUNK_BYTES
            && lines.len() < CHUNK_LINES
        {
            let room =
                if self.parsed.is_empty() && lines.is_empty() { usize::MAX } else { CHUNK_BYTES };
            match reader.read(&mut text, room) {
                Ok(Next::Line { number, text }) => {
                    let bytes_read = self.earlier_bytes + reader.position();
                    lines.push((Place { input: *input, line: number, bytes_read }, text));
                }
                Ok(Next::LongLine) => break,
                Ok(Next::End) => {
                    self.earlier_bytes += reader.position();
                    self.current = self.inputs.next();
                }
                Err(cause) => {
                    self.error = Some(ReadError { input: *input, cause });
                    self.current = None;
                }
            }
        }
        let encoding = self.encoding;
        let parse = |(place, range): &(Place, Option<Range<usize>>)| match range.clone() {
            Some(range) => (*place, parse_json(&text[range], encoding)),
            None => (*place, Entry { id: None, record: Err(too_large()) }),
        };
        let threads = self.verifier.engine.threads();
        self.parsed
            .extend(threads.map_chunks(&lines, 256, |lines| lines.iter().map(parse).collect()));
        text.clear();
        text.shrink_to(2 * CHUNK_BYTES);
        self.text = text;
    }

    /// Reads until the next entry would not fit, and returns how many do.
    fn fill_batch(&mut self) -> usize {
        let (mut length, mut bytes) = (0, 0);
        while length < self.longest_batch {
            if length == self.parsed.len() {
                self.read_chunk();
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
            return self.error.take().map(Err);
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
