//! Cutting a stream into lines, in bounded memory.

use std::io::{self, BufRead};
use std::ops::Range;

use sigsieve_engine::limits::RECORD_BYTES;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// What is kept of a line: enough to be too long even without a mark and a CRLF.
const KEPT_BYTES: usize = RECORD_BYTES + BYTE_ORDER_MARK.len() + 3;

/// What came next in the input.
#[derive(Debug, PartialEq, Eq)]
pub enum Next {
    /// A line that is not blank.
    Line {
        /// Its number, from 1. Blank lines count.
        number: u64,
        /// Its place in the caller's buffer, without its ending. `None` if it is too long to keep.
        text: Option<Range<usize>>,
    },
    /// A line is longer than the caller has room for now. The next call goes on with it.
    LongLine,
    /// The end of the input.
    End,
}

/// The lines of one input.
pub struct Lines<R> {
    reader: R,
    number: u64,
    position: u64,
    /// The start of a long line.
    held: Vec<u8>,
}

impl<R: BufRead> Lines<R> {
    /// Starts at line 1.
    pub fn new(reader: R) -> Self {
        Self { reader, number: 0, position: 0, held: Vec::new() }
    }

    /// How many bytes have been read.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Appends the next line to `buffer`, unless more than `room` bytes come without its end.
    pub fn read(&mut self, buffer: &mut Vec<u8>, room: usize) -> io::Result<Next> {
        let start = buffer.len();
        loop {
            buffer.truncate(start);
            buffer.extend(std::mem::take(&mut self.held));
            if !self.read_to_line_end(buffer, start, room)? {
                self.held = buffer.split_off(start);
                return Ok(Next::LongLine);
            }
            let whole = &buffer[start..];
            if whole.is_empty() {
                return Ok(Next::End);
            }
            self.number += 1;
            // Files that were joined end to end have marks in the middle too.
            let text = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(whole);
            let first = buffer.len() - text.len();
            let text = text.strip_suffix(b"\n").unwrap_or(text);
            let text = text.strip_suffix(b"\r").unwrap_or(text);
            if text.len() > RECORD_BYTES {
                buffer.truncate(start);
                return Ok(Next::Line { number: self.number, text: None });
            }
            if !text.trim_ascii().is_empty() {
                return Ok(Next::Line {
                    number: self.number,
                    text: Some(first..first + text.len()),
                });
            }
        }
    }

    /// Whether the end of the line that begins at `start` was reached within `room`.
    fn read_to_line_end(
        &mut self,
        buffer: &mut Vec<u8>,
        start: usize,
        room: usize,
    ) -> io::Result<bool> {
        while buffer.len() - start <= room {
            let available = match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            let end = memchr::memchr(b'\n', available);
            let taken = end.map_or(available.len(), |end| end + 1);
            buffer.extend_from_slice(&available[..taken.min(start + KEPT_BYTES - buffer.len())]);
            self.reader.consume(taken);
            self.position += taken as u64;
            if end.is_some() || taken == 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, Read};

    use super::*;

    /// Reads with no room at first, so that every line of several reads is held and taken up again.
    fn read_all(input: impl Read, capacity: usize) -> io::Result<Vec<(u64, Option<Vec<u8>>)>> {
        let mut lines = Lines::new(BufReader::with_capacity(capacity, input));
        let (mut buffer, mut all, mut room) = (Vec::new(), Vec::new(), 0);
        loop {
            room = match lines.read(&mut buffer, room)? {
                Next::Line { number, text } => {
                    all.push((number, text.map(|text| buffer[text].to_vec())));
                    0
                }
                Next::LongLine => usize::MAX,
                Next::End => return Ok(all),
            };
        }
    }

    #[test]
    fn marks_endings_and_blank_lines_keep_the_numbers_right() {
        let input = b"\xef\xbb\xbfa\r\n\r\n \t\nb c\n\xef\xbb\xbfd";
        let expected =
            [(1, "a"), (4, "b c"), (5, "d")].map(|(number, text)| (number, Some(text.into())));
        for capacity in [1, 2, 100] {
            assert_eq!(read_all(&input[..], capacity).unwrap(), expected);
        }
    }

    #[test]
    fn a_line_past_the_limit_is_dropped_and_the_next_is_read() {
        for (length, is_kept) in
            [(RECORD_BYTES, true), (RECORD_BYTES + 1, false), (3 * RECORD_BYTES, false)]
        {
            let input = io::repeat(b'x').take(length as u64).chain(&b"\r\nnext"[..]);
            let lines = read_all(input, 1 << 16).unwrap();
            assert_eq!(lines[0].1.as_ref().map(Vec::len), is_kept.then_some(length));
            assert_eq!(lines[1], (2, Some(b"next".into())));
        }
    }
}
