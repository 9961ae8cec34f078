//! The rows and cells of a table.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};
use sigsieve_engine::limits::LIST_ENTRIES;

use crate::names::Field;

pub(crate) const SEPARATORS: [u8; 4] = *b",;\t|";

/// The header of a table.
#[derive(Debug, PartialEq, Eq)]
pub struct Header {
    pub(crate) separator: u8,
    /// The field of each column.
    pub(crate) fields: Vec<Option<Field>>,
    /// The line, without its ending.
    pub(crate) text: Vec<u8>,
    pub(crate) ending: &'static [u8],
}

/// Splits rows into cells, without their quotes.
pub(crate) struct Splitter {
    reader: csv_core::Reader,
    text: Vec<u8>,
    cells: Vec<Range<usize>>,
}

impl Splitter {
    pub(crate) fn new(separator: u8) -> Self {
        Self {
            reader: ReaderBuilder::new().delimiter(separator).build(),
            text: Vec::new(),
            cells: Vec::new(),
        }
    }

    /// The cells of one row, or one more than a record may have.
    pub(crate) fn split(&mut self, mut row: &[u8]) -> Vec<&[u8]> {
        self.reader.reset();
        // The reader would take a byte-order mark off the first bytes that it sees.
        self.reader.read_field(b"\n", &mut [0]);
        self.cells.clear();
        self.text.resize(row.len() + 1, 0);
        let (mut start, mut end) = (0, 0);
        while self.cells.len() <= LIST_ENTRIES {
            let (result, read, written) = self.reader.read_field(row, &mut self.text[end..]);
            (row, end) = (&row[read..], end + written);
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::Field { .. } => {
                    self.cells.push(std::mem::replace(&mut start, end)..end)
                }
                ReadFieldResult::OutputFull | ReadFieldResult::End => break,
            }
        }
        self.cells.iter().map(|cell| &self.text[cell.clone()]).collect()
    }
}

/// Whether text has a run of hex or base64 that is as long as the shortest signature.
pub(crate) fn has_encoded_bytes(text: &[u8]) -> bool {
    let mut runs = text.split(|byte| !byte.is_ascii_alphanumeric() && !b"+/-_".contains(byte));
    runs.any(|run| run.len() >= 56 && run.iter().any(u8::is_ascii_digit))
}

/// The state of a row's quotes. The splitter makes something of any row, which can change a text.
#[derive(PartialEq, Eq)]
pub(crate) enum Quoting {
    Sound,
    /// A quoted cell does not end.
    Open,
    /// Text follows a cell's closing quote.
    Stray,
}

impl Quoting {
    pub(crate) fn of(mut row: &[u8], separator: u8) -> Self {
        loop {
            let is_quoted = row.starts_with(b"\"");
            // A doubled quote ends one quoted part and starts the next.
            while let [b'"', inside @ ..] = row {
                let Some(end) = memchr::memchr(b'"', inside) else { return Self::Open };
                row = &inside[end + 1..];
            }
            match memchr::memchr(separator, row) {
                Some(0) => row = &row[1..],
                _ if is_quoted && !row.is_empty() => return Self::Stray,
                Some(end) => row = &row[end + 1..],
                None => return Self::Sound,
            }
        }
    }
}
