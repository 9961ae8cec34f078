//! Reading and parsing inputs, a chunk at a time.

use std::io::{self, BufReader, Read};
use std::ops::Range;

use sigsieve_arith::Threads;
use sigsieve_engine::limits::RECORD_BYTES;
use sigsieve_formats::{Entry, Lines, Next, Parser};

use crate::report::Place;
use crate::routing::too_large;
use crate::{Encoding, Report};

/// The text, and the lines, that the threads parse at once.
const CHUNK_BYTES: usize = 1 << 20;
const CHUNK_LINES: usize = 4096;
/// The lines of a group, and its footprint unless it is one line.
const GROUP_LINES: usize = 128;
const GROUP_BYTES: usize = 1 << 19;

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

/// Neighbouring lines, which stay together from parsing to output. Moving them one by one would be
/// work for a single thread.
pub(crate) struct Group {
    pub(crate) reports: Vec<Report>,
    /// How many of them have a record.
    pub(crate) records: usize,
    pub(crate) footprint: usize,
}

#[derive(Default)]
struct Chunk {
    text: Vec<u8>,
    /// A line that was too long to keep has no range.
    lines: Vec<(Place, Option<Range<usize>>)>,
}

impl Chunk {
    fn parse(&self, lines: &[(Place, Option<Range<usize>>)], encoding: Encoding) -> Vec<Group> {
        let (mut parser, mut groups) = (Parser::new(encoding), Vec::<Group>::new());
        for (place, range) in lines {
            let entry = match range.clone() {
                Some(range) => parser.parse(&self.text[range]),
                None => Entry { id: None, record: Err(too_large()) },
            };
            let report = Report::unverified(*place, entry);
            let footprint = report.footprint();
            if groups.last().is_none_or(|group| group.footprint + footprint > GROUP_BYTES) {
                let room = lines.len().min(GROUP_BYTES / footprint + 1);
                groups.push(Group { reports: Vec::with_capacity(room), records: 0, footprint: 0 });
            }
            let group = groups.last_mut().expect("there is one");
            group.records += usize::from(report.record().is_some());
            group.footprint += footprint;
            group.reports.push(report);
        }
        groups
    }
}

type Input<'a> = (usize, Lines<BufReader<Box<dyn Read + 'a>>>);

pub(crate) struct Entries<'a> {
    inputs: Box<dyn Iterator<Item = Input<'a>> + 'a>,
    current: Option<Input<'a>>,
    earlier_bytes: u64,
    /// Read, and not yet parsed.
    ahead: Chunk,
    /// An empty chunk, kept so that its pages need not be mapped again.
    spare: Chunk,
    /// What ended the reading early.
    pub(crate) error: Option<ReadError>,
}

impl<'a> Entries<'a> {
    pub(crate) fn new(inputs: impl Iterator<Item: Read + 'a> + 'a) -> Self {
        let open =
            |input| Lines::new(BufReader::with_capacity(1 << 16, Box::new(input) as Box<dyn Read>));
        let mut inputs = Box::new(inputs.map(open).enumerate());
        let (ahead, spare) = Default::default();
        Self { current: inputs.next(), inputs, earlier_bytes: 0, ahead, spare, error: None }
    }

    /// Parses one chunk on the threads while the caller reads the next.
    ///
    /// It returns nothing at the end, and before a line that is longer than a chunk.
    pub(crate) fn next_chunk(&mut self, encoding: Encoding, threads: &Threads) -> Vec<Group> {
        if self.ahead.lines.is_empty() {
            self.read_ahead(CHUNK_BYTES);
        }
        if self.ahead.lines.is_empty() {
            return Vec::new();
        }
        let mut chunk = std::mem::replace(&mut self.ahead, std::mem::take(&mut self.spare));
        let parse = |lines| chunk.parse(lines, encoding);
        let entries = threads.beside(
            || threads.map_chunks(&chunk.lines, GROUP_LINES, parse),
            || self.read_ahead(CHUNK_BYTES),
        );
        chunk.lines.clear();
        chunk.text.clear();
        if chunk.text.capacity() < RECORD_BYTES {
            self.spare = chunk;
        }
        entries
    }

    /// Whether there is more, once [`next_chunk`](Self::next_chunk) has returned nothing.
    pub(crate) fn is_at_long_line(&self) -> bool {
        self.current.is_some()
    }

    /// Reads that line, for the next chunk.
    pub(crate) fn read_long_line(&mut self) {
        // Pages are only taken as they are filled, while growing would leave copies behind.
        self.ahead.text.reserve_exact(RECORD_BYTES + CHUNK_BYTES);
        self.read_ahead(usize::MAX);
    }

    /// Fills the chunk ahead. Its first line may take up to `room`.
    fn read_ahead(&mut self, mut room: usize) {
        let Chunk { text, lines } = &mut self.ahead;
        while let Some((input, reader)) = &mut self.current
            && (lines.is_empty() || text.len() < CHUNK_BYTES && lines.len() < CHUNK_LINES)
        {
            match reader.read(text, room) {
                Ok(Next::Line { number, text }) => {
                    let bytes_read = self.earlier_bytes + reader.position();
                    lines.push((Place { input: *input, line: number, bytes_read }, text));
                    room = CHUNK_BYTES;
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
    }
}
