//! The header and the cells of a table.

use std::io;
use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};
use sigsieve_engine::limits::LIST_ENTRIES;
use sigsieve_engine::quote;

use crate::names::Field;
use crate::unpack::without_mark;
use crate::{Format, Layout, Options};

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

/// Looks for the first line with a column for the signature and one for another field. What is
/// above it is a title. Text with no such line is taken as JSON Lines, unless it is plainly a table.
pub(crate) fn find_header(
    start: &[u8],
    is_final: bool,
    options: &Options,
) -> io::Result<Option<(Layout, usize)>> {
    let separators = options.separator.as_ref().map_or(&SEPARATORS[..], std::slice::from_ref);
    let mut splitters: Vec<_> =
        separators.iter().map(|&separator| (separator, Splitter::new(separator))).collect();
    let (mut end, mut shapes) = (0, Vec::new());
    for line in start.split_inclusive(|byte| matches!(byte, b'\r' | b'\n')) {
        end += line.len();
        let (text, ending): (_, &[u8]) = match (line, start.get(end)) {
            ([text @ .., b'\n'], _) => (text, b"\n"),
            ([text @ .., b'\r'], Some(b'\n')) => (text, b"\r\n"),
            ([text @ .., b'\r'], Some(_)) => (text, b"\r"),
            _ if is_final => (line.trim_ascii_end(), b"\n"),
            _ => break,
        };
        if options.format.is_none() && text.trim_ascii_start().starts_with(b"{") {
            return Ok(Some((Layout::Lines, 0)));
        }
        let (mut found, mut widest) = (Vec::new(), (1, 0));
        for (separator, splitter) in &mut splitters {
            let cells = splitter.split(without_mark(text));
            let headings: Vec<_> = cells.iter().map(|cell| String::from_utf8_lossy(cell)).collect();
            let fields: Vec<_> =
                headings.iter().map(|heading| options.field_under(heading)).collect();
            widest = widest.max((fields.len(), *separator));
            if fields.contains(&Some(Field::Signature)) && fields.iter().flatten().count() > 1 {
                check_columns(&headings, &fields, options)?;
                found.push(Header { separator: *separator, fields, text: text.into(), ending });
            }
        }
        match found.pop() {
            Some(header) if found.is_empty() => return Ok(Some((Layout::Table(header), end))),
            Some(_) => {
                return Err(problem(
                    "its header can be split at more than one separator; say which with --separator",
                ));
            }
            None => shapes.extend(Some(widest).filter(|&(columns, _)| columns > 1)),
        }
    }
    let is_table = options.format == Some(Format::Csv)
        || matches!(shapes[..], [.., a, b] if a == b)
        || matches!(shapes[..], [a, b, ..] if a == b);
    if is_final && is_table {
        return Err(problem(
            "it has no header that names the signature's column and another field's; name them with --column signature=NAME and the like",
        ));
    }
    Ok(is_final.then_some((Layout::Lines, 0)))
}

fn check_columns(
    headings: &[impl AsRef<str>],
    fields: &[Option<Field>],
    options: &Options,
) -> io::Result<()> {
    let known: Vec<_> = fields
        .iter()
        .zip(headings)
        .filter_map(|(field, heading)| Some(((*field)?, heading.as_ref())))
        .collect();
    for (index, &(field, heading)) in known.iter().enumerate() {
        if let Some((_, earlier)) = known[..index].iter().find(|earlier| earlier.0 == field) {
            let (name, first, second) = (field.name(), quote(earlier), quote(heading));
            return Err(problem(format!(
                "columns {first} and {second} could both be the {name}; say which with --column {name}=NAME, or rename one"
            )));
        }
    }
    match options.columns.iter().find(|(field, _)| !fields.contains(&Some(*field))) {
        Some((field, name)) => Err(problem(format!(
            "it has no column {} for the {} (--column)",
            quote(name),
            field.name()
        ))),
        None => Ok(()),
    }
}

fn problem(text: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, text.into())
}
