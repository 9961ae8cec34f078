//! Cutting a stream into lines, in bounded memory.

use std::io::{self, BufRead};
use std::ops::Range;

use sigsieve_engine::limits::RECORD_BYTES;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// A line that is not blank.
#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    /// Its number, from 1. Blank lines count.
    pub number: u64,
    /// Its place in the caller's buffer, without its ending. `None` if it is too long to keep.
    pub text: Option<Range<usize>>,
}

/// The lines of one input.
pub struct Lines<R> {
    reader: R,
    number: u64,
    position: u64,
}

impl<R: BufRead> Lines<R> {
    /// Starts at line 1.
    pub fn new(reader: R) -> Self {
        Self { reader, number: 0, position: 0 }
    }

    /// How many bytes have been read.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Appends the next line to `buffer`. `None` at the end of the input.
    pub fn read(&mut self, buffer: &mut Vec<u8>) -> io::Result<Option<Line>> {
        let start = buffer.len();
        loop {
            buffer.truncate(start);
            // Room for a byte-order mark and a CRLF around a record of the greatest length.
            let length = self.read_at_most(buffer, RECORD_BYTES + 5)?;
            if length == 0 {
                return Ok(None);
            }
            self.number += 1;
            let whole = &buffer[start..];
            if self.number == 1 {
                refuse_other_formats(whole)?;
            }
            // Files that were joined end to end have marks in the middle too.
            let text = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(whole);
            let first = buffer.len() - text.len();
            let text = text.strip_suffix(b"\n").unwrap_or(text);
            let text = text.strip_suffix(b"\r").unwrap_or(text);
            if length > whole.len() as u64 || text.len() > RECORD_BYTES {
                buffer.truncate(start);
                return Ok(Some(Line { number: self.number, text: None }));
            }
            if !text.trim_ascii().is_empty() {
                return Ok(Some(Line {
                    number: self.number,
                    text: Some(first..first + text.len()),
                }));
            }
        }
    }

    /// Reads a whole line but keeps only its first `limit` bytes. Returns its whole length.
    fn read_at_most(&mut self, buffer: &mut Vec<u8>, limit: usize) -> io::Result<u64> {
        let (full, start) = (buffer.len() + limit, self.position);
        loop {
            let available = match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            let end = memchr::memchr(b'\n', available);
            let taken = end.map_or(available.len(), |end| end + 1);
            buffer.extend_from_slice(&available[..taken.min(full - buffer.len())]);
            self.reader.consume(taken);
            self.position += taken as u64;
            if end.is_some() || taken == 0 {
                return Ok(self.position - start);
            }
        }
    }
}

/// One clear error is more use than a malformed record for every line of such a file.
fn refuse_other_formats(first_line: &[u8]) -> io::Result<()> {
    let problem = match first_line {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, _, 0, ..] | [0, b'{', 0, ..] => {
            "this is UTF-16 text; save it as UTF-8"
        }
        [0x1f, 0x8b, ..] => "this is a gzip file; decompress it first",
        _ => return Ok(()),
    };
    Err(io::Error::new(io::ErrorKind::InvalidData, problem))
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, Read};

    use super::*;

    fn read_all(input: impl Read, capacity: usize) -> io::Result<Vec<(u64, Option<Vec<u8>>)>> {
        let mut lines = Lines::new(BufReader::with_capacity(capacity, input));
        let (mut buffer, mut all) = (Vec::new(), Vec::new());
        while let Some(Line { number, text }) = lines.read(&mut buffer)? {
            all.push((number, text.map(|text| buffer[text].to_vec())));
        }
        Ok(all)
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

    #[test]
    fn utf_16_and_gzip_are_named() {
        for (input, name) in
            [(&b"\xff\xfe{\0"[..], "UTF-16"), (b"{\0\"\0", "UTF-16"), (b"\x1f\x8b\x08", "gzip")]
        {
            assert!(read_all(input, 100).unwrap_err().to_string().contains(name));
        }
    }
}
