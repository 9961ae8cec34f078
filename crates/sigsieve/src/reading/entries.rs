//! Reading and parsing inputs, a chunk at a time.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use sigsieve_arith::Threads;
use sigsieve_engine::limits::RECORD_BYTES;
use sigsieve_formats::{Entry, Layout, Next, Parser, Source, original};

use super::report::Place;
use crate::routing::{Router, too_large};
use crate::{Reader, Report};

/// The text of a chunk, which one thread parses. Its last record may go past that.
const CHUNK_BYTES: usize = 1 << 17;
/// With several threads, a chunk is begun while less text than this waits to be parsed. So eight
/// threads can parse at once, which is about as many as one reader feeds.
const AHEAD_BYTES: usize = 1 << 20;
/// A longer record is only read when it is asked for.
const LONG_BYTES: usize = 1 << 20;
/// The reports of a group, and its footprint unless it is one record.
const GROUP_REPORTS: usize = 128;
const GROUP_BYTES: usize = 1 << 19;

/// An input could not be read to its end: it failed, is truncated, or is ambiguous.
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

/// Neighbouring reports, which stay together from parsing to output. Moving them one by one would
/// be work for a single thread.
pub(crate) struct Group {
    pub(crate) reports: Vec<Report>,
    /// How many of them have a record.
    pub(crate) records: usize,
    pub(crate) footprint: usize,
}

/// A longer key stays a name until its record is verified, since short lines could name very many.
const LONGEST_KEY_RESOLVED: usize = 256;

/// A record's text in a chunk. One that was too long to keep has no range.
struct Cut {
    place: Place,
    range: Option<Range<usize>>,
    /// Its place in the chunk's `layouts`.
    layout: usize,
}

#[derive(Default)]
struct Chunk {
    text: Vec<u8>,
    cuts: Vec<Cut>,
    layouts: Vec<Arc<Layout>>,
}

impl Chunk {
    /// What it counts towards [`AHEAD_BYTES`]. Short lines grow most when they are parsed.
    fn load(&self) -> usize {
        self.text.len().max(CHUNK_BYTES)
    }

    fn parse(&self, reader: &Reader, router: &Router) -> Vec<Group> {
        let (mut parser, mut groups) = (Parser::new(&reader.options), Vec::<Group>::new());
        let mut cuts_left = self.cuts.len();
        let mut add = |report: Report| {
            let footprint = report.footprint();
            if groups.last().is_none_or(|group| {
                group.reports.len() == GROUP_REPORTS || group.footprint + footprint > GROUP_BYTES
            }) {
                let room = cuts_left.min(GROUP_REPORTS).min(GROUP_BYTES / footprint + 1);
                groups.push(Group { reports: Vec::with_capacity(room), records: 0, footprint: 0 });
            }
            let group = groups.last_mut().expect("there is one");
            group.records += usize::from(report.record().is_some());
            group.footprint += footprint;
            group.reports.push(report);
            // A preset may make several reports of one cut.
            cuts_left = cuts_left.saturating_sub(1);
        };
        for Cut { place, range, layout } in &self.cuts {
            let Some(text) = range.clone().map(|range| &self.text[range]) else {
                add(Report::unverified(*place, Entry::failed(0..0, too_large()), None));
                continue;
            };
            let (layout, mut place, mut counted) = (&self.layouts[*layout], *place, 0);
            parser.parse(layout, text, |mut entry| {
                let before =
                    &text[std::mem::replace(&mut counted, entry.span.start)..entry.span.start];
                place.line += before.iter().filter(|&&byte| byte == b'\n').count() as u64;
                if let (Ok(record), Some(keys)) = (&mut entry.record, &router.keys)
                    && keys.named_bytes(record) <= LONGEST_KEY_RESOLVED
                {
                    keys.resolve(record);
                }
                let original = reader
                    .keeps_originals
                    .then(|| original(&text[entry.span.clone()], layout.clone()));
                add(Report::unverified(place, entry, original));
            });
        }
        groups
    }
}

/// Why there is no more to parse for now.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The next record is longer than [`LONG_BYTES`].
    LongRecord,
    /// The input has nothing more yet.
    Pause,
    End,
}

pub(crate) struct Entries<'a> {
    pub(crate) reader: Reader,
    router: &'a Router,
    inputs: Box<dyn Iterator<Item = (usize, Source<'a>)> + 'a>,
    current: Option<(usize, Source<'a>)>,
    earlier_bytes: u64,
    chunk_records: usize,
    /// Empty chunks, kept so that their pages need not be mapped again.
    spare: Vec<Chunk>,
    /// Whether the next chunk may start with a long record.
    admits_long_record: bool,
    /// Nothing is read while this is set.
    pub(crate) halt: Option<Halt>,
    /// What ended the reading early.
    pub(crate) error: Option<ReadError>,
}

impl<'a> Entries<'a> {
    pub(crate) fn new(
        inputs: impl Iterator<Item: Read + 'a> + 'a,
        reader: &Reader,
        router: &'a Router,
        chunk_records: usize,
    ) -> Self {
        let options = reader.options.clone();
        let inputs =
            Box::new(inputs.map(move |input| Source::new(input, options.clone())).enumerate());
        Self {
            reader: reader.clone(),
            router,
            inputs,
            current: None,
            earlier_bytes: 0,
            chunk_records,
            spare: Vec::new(),
            admits_long_record: false,
            halt: None,
            error: None,
        }
    }

    /// Reads chunks while the threads parse those before, until a halt or until `take` wants no more.
    /// It is still given those that have been read by then.
    pub(crate) fn parse_while(
        &mut self,
        threads: &Threads,
        mut take: impl FnMut(Vec<Group>) -> bool,
    ) {
        let (reader, router) = (self.reader.clone(), self.router);
        let room = if threads.count() == 1 { CHUNK_BYTES } else { AHEAD_BYTES };
        let (mut is_wanted, mut ahead) = (true, 0);
        let parse = |chunk: Chunk| (chunk.parse(&reader, router), chunk);
        threads.queue(parse, |mut queue| {
            loop {
                while is_wanted
                    && ahead < room
                    && let Some(chunk) = self.read_chunk()
                {
                    ahead += chunk.load();
                    queue.push(chunk);
                }
                if ahead == 0 {
                    break;
                }
                for (groups, chunk) in queue.pop_half() {
                    ahead -= chunk.load();
                    self.reuse(chunk);
                    is_wanted &= take(groups);
                }
            }
        });
    }

    /// Goes on with the record that it halted at.
    pub(crate) fn admit_long_record(&mut self) {
        (self.halt, self.admits_long_record) = (None, true);
    }

    fn reuse(&mut self, mut chunk: Chunk) {
        if chunk.text.capacity() < 3 * CHUNK_BYTES {
            chunk.text.clear();
            chunk.cuts.clear();
            chunk.layouts.clear();
            self.spare.push(chunk);
        }
    }

    /// `None` at a halt.
    fn read_chunk(&mut self) -> Option<Chunk> {
        let (mut chunk, mut room) = (self.spare.pop().unwrap_or_default(), LONG_BYTES);
        let Chunk { text, cuts, layouts } = &mut chunk;
        if std::mem::take(&mut self.admits_long_record) {
            // Pages are only taken as they are filled, while growing would leave copies behind.
            text.reserve_exact(RECORD_BYTES + LONG_BYTES);
            room = usize::MAX;
        }
        while self.halt.is_none() && text.len() < CHUNK_BYTES && cuts.len() < self.chunk_records {
            if self.current.is_none() {
                self.current = self.inputs.next();
            }
            let Some((input, source)) = &mut self.current else {
                self.halt = Some(Halt::End);
                break;
            };
            match source.read(text, room) {
                Ok(Next::Record { line, text: range }) => {
                    if cuts.last().is_none_or(|last| last.place.input != *input) {
                        layouts.extend(source.layout().cloned());
                    }
                    let place = Place {
                        input: *input,
                        line,
                        bytes_read: self.earlier_bytes + source.position(),
                    };
                    cuts.push(Cut { place, range, layout: layouts.len() - 1 });
                    room = LONG_BYTES;
                }
                Ok(Next::Long) => self.halt = Some(Halt::LongRecord),
                Ok(Next::End) => {
                    self.earlier_bytes += source.position();
                    self.current = None;
                }
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {
                    self.halt = Some(Halt::Pause)
                }
                Err(cause) => {
                    (self.error, self.halt) =
                        (Some(ReadError { input: *input, cause }), Some(Halt::End))
                }
            }
        }
        (!chunk.cuts.is_empty()).then_some(chunk)
    }
}
