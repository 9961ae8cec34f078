//! Cutting one input into records, in bounded memory.
//!
//! Any read may fail with `WouldBlock`, and the next call goes on where that one stopped.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use sigsieve_engine::limits::RECORD_BYTES;

use crate::cutter::Cutter;
use crate::table::Header;
use crate::unpack::{Bytes, Layer, TELLING, without_mark};
use crate::{Layout, Options};

/// What is kept of a record: enough to be too long even without a byte-order mark and a CRLF.
const KEPT_BYTES: usize = RECORD_BYTES + 6;

/// What came next in the input.
#[derive(Debug, PartialEq, Eq)]
pub enum Next {
    /// A record that is not blank.
    Record {
        /// The line on which it starts, from 1.
        line: u64,
        /// Its place in the caller's buffer, up to its final line feed. `None` if it is too long to keep.
        text: Option<Range<usize>>,
    },
    /// A record is longer than the caller has room for now. The next call goes on with it.
    Long,
    /// The end of the input.
    End,
}

/// The records of one input.
pub struct Source<'a> {
    options: Arc<Options>,
    /// Until the layout is known.
    opening: Option<Opening<'a>>,
    open: Option<Open<'a>>,
    /// The bytes read from the input itself, and whether they are not yet its text.
    raw_position: Rc<Cell<u64>>,
    is_packed: bool,
}

struct Opening<'a> {
    start: Vec<u8>,
    /// What follows the start, unless that is everything.
    rest: Option<Bytes<'a>>,
    layers: &'static [Layer],
}

struct Open<'a> {
    reader: BufReader<Bytes<'a>>,
    layout: Arc<Layout>,
    cutter: Cutter,
    newline: u8,
    line: u64,
    position: u64,
    /// The line and the start of a record that was left unfinished.
    first_line: Option<u64>,
    held: Vec<u8>,
}

impl<'a> Source<'a> {
    /// Nothing is read yet.
    pub fn new(input: impl Read + 'a, options: Arc<Options>) -> Self {
        let raw_position = Rc::default();
        let rest: Bytes<'a> = Box::new(Counted(input, Rc::clone(&raw_position)));
        let opening = Opening { start: Vec::new(), rest: Some(rest), layers: &Layer::ALL };
        Self { options, opening: Some(opening), open: None, raw_position, is_packed: false }
    }

    /// Rows with no header.
    pub(crate) fn of_rows(text: &'a [u8], separator: u8) -> Self {
        let header = Header { separator, fields: Vec::new(), text: Vec::new(), ending: b"\n" };
        let open = Open::new(Box::new(text), Layout::Table(header), 0).expect("nothing is read");
        Self { opening: None, open: Some(open), ..Self::new(io::empty(), Arc::default()) }
    }

    /// The layout, once a record has been read.
    pub fn layout(&self) -> Option<&Arc<Layout>> {
        self.open.as_ref().map(|open| &open.layout)
    }

    /// How many bytes of the input have been used. For gzip and UTF-16 it runs a little ahead.
    pub fn position(&self) -> u64 {
        self.open
            .as_ref()
            .filter(|_| !self.is_packed)
            .map_or(self.raw_position.get(), |open| open.position)
    }

    /// Appends the next record to `buffer`, unless more than `room` bytes come without its end.
    pub fn read(&mut self, buffer: &mut Vec<u8>, room: usize) -> io::Result<Next> {
        while let Some(opening) = &mut self.opening {
            match opening.layers {
                [layer, inner @ ..]
                    if opening.start.len() >= TELLING
                        || opening.rest.is_none()
                        || opening.start.ends_with(b"}\n") =>
                {
                    opening.layers = inner;
                    if let Some(remove) = layer.remover(&opening.start) {
                        (opening.rest, self.is_packed) = (Some(remove(opening.take_all())), true);
                    }
                }
                [] => {
                    match Layout::detect(&opening.start, opening.rest.is_none(), &self.options)? {
                        Some((layout, skipped)) => {
                            self.open = Some(Open::new(opening.take_all(), layout, skipped)?);
                            self.opening = None;
                        }
                        None => opening.read_more()?,
                    }
                }
                _ => opening.read_more()?,
            }
        }
        self.open.as_mut().expect("it has been opened").read(buffer, room)
    }
}

impl<'a> Opening<'a> {
    fn read_more(&mut self) -> io::Result<()> {
        let mut piece = [0; 4096];
        match self.rest.as_mut().expect("the whole input always decides").read(&mut piece)? {
            0 => self.rest = None,
            length => self.start.extend(&piece[..length]),
        }
        Ok(())
    }

    fn take_all(&mut self) -> Bytes<'a> {
        let rest = self.rest.take().unwrap_or_else(|| Box::new(io::empty()));
        Box::new(Cursor::new(std::mem::take(&mut self.start)).chain(rest))
    }
}

impl<'a> Open<'a> {
    /// The first `skipped` bytes have been read before, so they cannot block.
    fn new(mut bytes: Bytes<'a>, layout: Layout, skipped: usize) -> io::Result<Self> {
        let newline = if matches!(&layout, Layout::Table(header) if header.ending == b"\r") {
            b'\r'
        } else {
            b'\n'
        };
        let mut above = vec![0; skipped];
        bytes.read_exact(&mut above)?;
        Ok(Self {
            reader: BufReader::with_capacity(1 << 16, bytes),
            cutter: Cutter::new(&layout),
            layout: Arc::new(layout),
            newline,
            line: 1 + memchr::memchr_iter(newline, &above).count() as u64,
            position: skipped as u64,
            first_line: None,
            held: Vec::new(),
        })
    }

    fn read(&mut self, buffer: &mut Vec<u8>, room: usize) -> io::Result<Next> {
        let start = buffer.len();
        loop {
            buffer.truncate(start);
            // Where it can, a held record is moved. A long one may be held at every pause.
            match std::mem::take(&mut self.held) {
                held if start == 0 && held.capacity() >= buffer.capacity() => *buffer = held,
                held => buffer.extend(held),
            }
            let ended = self.read_to_end_of_record(buffer, start, room);
            if !matches!(ended, Ok(true)) {
                self.held =
                    if start == 0 { std::mem::take(buffer) } else { buffer.split_off(start) };
                return ended.map(|_| Next::Long);
            }
            let Some(line) = self.first_line.take() else { return Ok(Next::End) };
            // Files that were joined end to end have marks in the middle too. In a row, one may be text.
            let is_row = matches!(self.cutter, Cutter::Rows { .. });
            let text = if is_row { &buffer[start..] } else { without_mark(&buffer[start..]) };
            let first = buffer.len() - text.len();
            let text = text.strip_suffix(b"\n").unwrap_or(text);
            if text.strip_suffix(b"\r").unwrap_or(text).len() > RECORD_BYTES {
                buffer.truncate(start);
                return Ok(Next::Record { line, text: None });
            }
            if !text.trim_ascii().is_empty() {
                return Ok(Next::Record { line, text: Some(first..first + text.len()) });
            }
        }
    }

    /// Whether the end of the record that begins at `start`, or of the input, came within `room`.
    fn read_to_end_of_record(
        &mut self,
        buffer: &mut Vec<u8>,
        start: usize,
        room: usize,
    ) -> io::Result<bool> {
        while buffer.len() - start <= room {
            let available = self.reader.fill_buf()?;
            if available.is_empty() {
                let Some(what) = self.cutter.unfinished(self.first_line.is_some()) else {
                    return Ok(true);
                };
                let line = self.first_line.unwrap_or(self.line);
                let problem =
                    format!("it ends inside {what}, so it is truncated or damaged at line {line}");
                return Err(io::Error::new(io::ErrorKind::UnexpectedEof, problem));
            }
            let gap = if self.first_line.is_none() { self.cutter.gap(available) } else { 0 };
            let end = if gap == 0 { self.cutter.end(available) } else { None };
            let used = if gap == 0 { end.unwrap_or(available.len()) } else { gap };
            if gap == 0 {
                self.first_line.get_or_insert(self.line);
                buffer.extend_from_slice(&available[..used.min(start + KEPT_BYTES - buffer.len())]);
            }
            self.line += match self.cutter {
                Cutter::Lines => u64::from(end.is_some()),
                _ => memchr::memchr_iter(self.newline, &available[..used]).count() as u64,
            };
            self.reader.consume(used);
            self.position += used as u64;
            if end.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Counts bytes, and tries again after an interruption.
struct Counted<R>(R, Rc<Cell<u64>>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => {
                    return result.inspect(|&length| self.1.set(self.1.get() + length as u64));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives `step` bytes at a time, and asks for a pause before each.
    struct Halting<R>(R, usize, bool);

    impl<R: Read> Read for Halting<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.2 = !self.2;
            let length = self.1.min(buffer.len());
            if self.2 {
                Err(io::ErrorKind::WouldBlock.into())
            } else {
                self.0.read(&mut buffer[..length])
            }
        }
    }

    /// Reads with no room at first, so that every record of several reads is held and taken up again.
    fn read_all(input: impl Read, step: usize) -> io::Result<Vec<(u64, Option<Vec<u8>>)>> {
        let mut source = Source::new(Halting(input, step, false), Arc::default());
        let (mut buffer, mut all, mut room) = (Vec::new(), Vec::new(), 0);
        loop {
            match source.read(&mut buffer, room) {
                Ok(Next::Record { line, text }) => {
                    all.push((line, text.map(|text| buffer[text].to_vec())));
                    room = 0;
                }
                Ok(Next::Long) => room = usize::MAX,
                Ok(Next::End) => return Ok(all),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Err(error) => return Err(error),
            }
        }
    }

    #[test]
    fn every_layout_is_cut_alike_however_its_bytes_are_packed_and_arrive() {
        let cases: [(&str, &[(u64, &str)]); 13] = [
            ("\u{feff}{}\r\n\r\n \t\nb c\n\u{feff}d", &[(1, "{}\r"), (4, "b c"), (5, "d")]),
            ("{\"a\":1,\n{\"b\":[\n{}", &[(1, "{\"a\":1,"), (2, "{\"b\":["), (3, "{}")]),
            ("[1, 2]\n{}\n", &[(1, "[1, 2]"), (2, "{}")]),
            ("\n{\n \"a\": \"}\\\"\\\\\"\n}{}\n", &[(2, "{\n \"a\": \"}\\\"\\\\\"\n}"), (4, "{}")]),
            (
                " [ {\"a\":[{}]},\n7,\"]\",[{}],null]\n[]\n[{}]",
                &[(1, "{\"a\":[{}]}"), (2, "7"), (2, "\"]\""), (2, "[{}]"), (2, "null"), (4, "{}")],
            ),
            ("[{\"a\":\"b\n},{}]", &[(1, "{\"a\":\"b\n}"), (2, "{}")]),
            (
                "é \"title\n\nKey;Sig\r\n5\";\"a\r\n\"\"b\"\r\n\r\n1;2",
                &[(4, "5\";\"a\r\n\"\"b\"\r"), (7, "1;2")],
            ),
            ("id,sig\r1,2\r\r3,4\r", &[(2, "1,2\r"), (4, "3,4\r")]),
            ("\"note\n{a}\n\",id,sig\n1,2,3", &[(4, "1,2,3")]),
            ("\"note\nkey,sig\n\",id,sig\n1,2,3", &[(4, "1,2,3")]),
            // At semicolons these have a taller header, the second with a column twice.
            ("key,sig,a;\"\nb\";id;sig\n1,2,3", &[(2, "b\";id;sig"), (3, "1,2,3")]),
            ("key,sig,a;\"\nb\";sig;sig\n1,2,3", &[(2, "b\";sig;sig"), (3, "1,2,3")]),
            // In UTF-16, each pair has the bytes of `\n{"` in one order of bytes.
            (
                "text,sig\n\u{7b0a}\u{6222},\u{4e0a}\u{7b22}",
                &[(2, "\u{7b0a}\u{6222},\u{4e0a}\u{7b22}")],
            ),
        ];
        for (text, records) in cases {
            let expected: Vec<_> =
                records.iter().map(|&(line, text)| (line, Some(text.into()))).collect();
            let units = || {
                "\u{feff}".encode_utf16().chain(text.trim_start_matches('\u{feff}').encode_utf16())
            };
            let forms = [
                text.into(),
                units().flat_map(u16::to_le_bytes).collect(),
                units().flat_map(u16::to_be_bytes).collect::<Vec<_>>(),
            ];
            for (bytes, step) in
                forms.iter().flat_map(|bytes| [1, 2, 7, 1000].map(|step| (bytes, step)))
            {
                assert_eq!(read_all(&bytes[..], step).unwrap(), expected, "{text:?} by {step}");
                let packed = flate2::read::GzEncoder::new(&bytes[..], Default::default());
                assert_eq!(read_all(packed, step).unwrap(), expected, "{text:?} in gzip by {step}");
            }
        }
    }

    #[test]
    fn a_damaged_line_like_utf16_takes_no_record_with_it() {
        let records = read_all(&b"\xff\xfea\n{\"id\": 1}"[..], 1000).unwrap();
        assert_eq!(records[1], (2, Some(b"{\"id\": 1}".into())));
    }

    #[test]
    fn an_input_that_ends_too_soon_is_an_error() {
        for text in [
            "[",
            "[{}",
            "[{},",
            "[{\"a\":\"",
            "{\n\"a\":1",
            "id,sig\n1,\"2\n3,4\n",
            "id,sig,note\n1,2",
        ] {
            assert_eq!(
                read_all(text.as_bytes(), 3).unwrap_err().kind(),
                io::ErrorKind::UnexpectedEof,
                "{text}"
            );
        }
    }

    #[test]
    fn a_held_record_is_not_copied_at_each_pause() {
        let text = b"{}\n".chain(io::repeat(b'x').take(50_000));
        let mut source = Source::new(Halting(text, 1000, false), Arc::default());
        let mut places = Vec::new();
        loop {
            let mut buffer = Vec::with_capacity(1 << 16);
            let next = source.read(&mut buffer, usize::MAX);
            if matches!(next, Ok(Next::End)) {
                break;
            }
            let held = source.open.iter().map(|open| &open.held).filter(|held| held.len() > 5000);
            places.extend(held.map(|held| held.as_ptr()));
        }
        assert!(places.len() > 20 && places.iter().all(|&place| place == places[0]));
    }

    #[test]
    fn a_record_past_the_limit_is_dropped_and_the_next_is_read() {
        for (before, after) in [("", "\r\n{}"), ("[", ",{}]"), ("id,sig\n", "\n{}\n")] {
            for (length, is_kept) in
                [(RECORD_BYTES, true), (RECORD_BYTES + 1, false), (RECORD_BYTES + 99_999, false)]
            {
                let record = b"{".chain(io::repeat(b'x').take(length as u64 - 2)).chain(&b"}"[..]);
                let mut text = Vec::new();
                before
                    .as_bytes()
                    .chain(record)
                    .chain(after.as_bytes())
                    .read_to_end(&mut text)
                    .unwrap();
                let records = read_all(&text[..], usize::MAX).unwrap();
                assert_eq!(
                    records[0].1.as_ref().map(|text| text.trim_ascii().len()),
                    is_kept.then_some(length)
                );
                assert_eq!(records[1].1, Some(b"{}".into()));
            }
        }
    }
}
