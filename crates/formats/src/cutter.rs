//! Finding where records start and end, in pieces of input of any size.

use csv_core::{ReadRecordResult, ReaderBuilder};

use crate::Layout;

pub(crate) enum Cutter {
    Lines,
    Json(Nesting),
    Rows {
        reader: Box<csv_core::Reader>,
        columns: usize,
        /// Those of the current row so far.
        cells: usize,
    },
}

/// Just enough of JSON to match brackets. The parser judges what is between them.
#[derive(Default)]
pub(crate) struct Nesting {
    is_in_array: bool,
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
    /// Whether this is a number or a word in place of a record.
    is_bare: bool,
}

impl Cutter {
    pub(crate) fn new(layout: &Layout) -> Self {
        match layout {
            Layout::Lines => Self::Lines,
            Layout::Objects | Layout::Array => Self::Json(Nesting::default()),
            Layout::Table(header) => {
                let reader = Box::new(ReaderBuilder::new().delimiter(header.separator).build());
                Self::Rows { reader, columns: header.fields.len(), cells: 0 }
            }
        }
    }

    /// How many bytes come before the next record.
    pub(crate) fn gap(&mut self, bytes: &[u8]) -> usize {
        let is_between = |&&byte: &&u8| match self {
            Self::Lines => false,
            Self::Rows { .. } => matches!(byte, b'\r' | b'\n'),
            Self::Json(Nesting { is_in_array, .. })
                if byte == if *is_in_array { b']' } else { b'[' } =>
            {
                *is_in_array = !*is_in_array;
                true
            }
            // The last three make a byte-order mark.
            Self::Json(_) => {
                byte.is_ascii_whitespace() || matches!(byte, b',' | 0xef | 0xbb | 0xbf)
            }
        };
        bytes.iter().take_while(is_between).count()
    }

    /// After how many of these bytes the record ends, if it does.
    pub(crate) fn end(&mut self, bytes: &[u8]) -> Option<usize> {
        match self {
            Self::Lines => memchr::memchr(b'\n', bytes).map(|end| end + 1),
            Self::Json(nesting) => nesting.end(bytes),
            Self::Rows { reader, cells, .. } => {
                let (mut end, mut text, mut ends) = (0, [0; 1024], [0; 16]);
                while end < bytes.len() {
                    let (result, read, _, ended) =
                        reader.read_record(&bytes[end..], &mut text, &mut ends);
                    (end, *cells) = (end + read, *cells + ended);
                    if result == ReadRecordResult::Record {
                        *cells = 0;
                        return Some(end);
                    }
                }
                None
            }
        }
    }

    /// What is left open, if the input cannot end here.
    pub(crate) fn unfinished(&mut self, is_in_record: bool) -> Option<&'static str> {
        match self {
            Self::Json(nesting) if nesting.depth > 0 || nesting.is_in_string => {
                Some("a JSON value")
            }
            Self::Json(nesting) if nesting.is_in_array => Some("a JSON array"),
            Self::Rows { columns, cells, .. } if is_in_record && *cells + 1 < *columns => {
                Some("a row")
            }
            Self::Rows { .. } if is_in_record => {
                self.end(b"\n").is_none().then_some("a quoted cell")
            }
            _ => None,
        }
    }
}

impl Nesting {
    fn end(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut next = 0;
        loop {
            if self.is_in_string && !self.is_escaped {
                // No string has a line break, so one that lacks its quote ends there.
                next += memchr::memchr3(b'"', b'\\', b'\n', &bytes[next..])?;
            }
            match *bytes.get(next)? {
                _ if self.is_escaped => self.is_escaped = false,
                b'\\' if self.is_in_string => self.is_escaped = true,
                _ if self.is_in_string => self.is_in_string = false,
                b',' | b'\n' | b'{' | b'[' | b']' if self.is_bare => {
                    self.is_bare = false;
                    return Some(next);
                }
                _ if self.is_bare => {}
                b'"' => self.is_in_string = true,
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' if self.depth > 0 => self.depth -= 1,
                _ => self.is_bare = self.depth == 0,
            }
            next += 1;
            if self.depth == 0 && !self.is_in_string && !self.is_bare {
                return Some(next);
            }
        }
    }
}
