//! Finding a table's header.

use std::io;

use sigsieve_engine::quote;

use crate::names::Field;
use crate::table::{Header, Quoting, SEPARATORS, Splitter, has_encoded_bytes};
use crate::unpack::without_mark;
use crate::{Format, Layout, Options};

/// The lines over which quoted headings may spread.
const TALLEST: usize = 16;

/// Where a line starts and where its text ends, and what ends it.
type Line = (usize, usize, &'static [u8]);

/// The lines that are known to be complete.
fn lines(start: &[u8], is_final: bool) -> Vec<Line> {
    let (mut lines, mut begin) = (Vec::new(), 0);
    while begin < start.len() {
        let end = memchr::memchr2(b'\r', b'\n', &start[begin..])
            .map_or(start.len(), |length| begin + length);
        let ending: &[u8] = match start[end..] {
            [b'\r', b'\n', ..] => b"\r\n",
            [b'\r', _, ..] => b"\r",
            [b'\n', ..] => b"\n",
            _ if is_final => b"\n",
            _ => break,
        };
        lines.push((begin, end, ending));
        begin = end + ending.len();
    }
    lines
}

/// Looks for the first line with a column for the signature and one for another field. What is
/// above it is a title. Text with no such line is taken as JSON Lines, unless it is plainly a table.
pub(crate) fn find(
    start: &[u8],
    is_final: bool,
    options: &Options,
) -> io::Result<Option<(Layout, usize)>> {
    let separators = options.separator.as_ref().map_or(&SEPARATORS[..], std::slice::from_ref);
    let mut splitters: Vec<_> =
        separators.iter().map(|&separator| (separator, Splitter::new(separator))).collect();
    let (lines, mut shapes) = (lines(start, is_final), Vec::new());
    for (number, &(begin, end, _)) in lines.iter().enumerate() {
        if options.format.is_none() && start[begin..end].trim_ascii_start().starts_with(b"{") {
            return Ok(Some((Layout::Lines, 0)));
        }
        let (mut readings, mut may_close) = (Vec::new(), false);
        for (separator, splitter) in &mut splitters {
            let is_closed = |line: &&Line| {
                Quoting::of(without_mark(&start[begin..line.1]), *separator) != Quoting::Open
            };
            match lines[number..].iter().take(TALLEST).find(is_closed) {
                Some(&(_, end, ending)) => readings.push((end, ending, *separator, splitter)),
                None => may_close |= !is_final && lines.len() - number < TALLEST,
            }
        }
        // The header that ends first wins, so that it does not matter how much has been read.
        readings.sort_by_key(|&(end, ..)| end);
        let (mut found, mut found_end, mut widest) = (Vec::new(), usize::MAX, (1, 0));
        for (end, ending, separator, splitter) in readings {
            if end > found_end {
                break;
            }
            let cells = splitter.split(without_mark(&start[begin..end]));
            let headings: Vec<_> = cells.iter().map(|cell| String::from_utf8_lossy(cell)).collect();
            let fields: Vec<_> =
                headings.iter().map(|heading| options.field_under(heading)).collect();
            widest = widest.max((fields.len(), separator));
            let column = fields.iter().position(|&field| field == Some(Field::Signature));
            if let Some(column) = column.filter(|_| fields.iter().flatten().count() > 1) {
                check_columns(&headings, &fields, options)?;
                check_title(
                    lines[..number].iter().map(|line| &start[line.0..line.1]),
                    splitter,
                    column,
                )?;
                let header = Header { separator, fields, text: start[begin..end].into(), ending };
                found.push((Layout::Table(header), start.len().min(end + ending.len())));
                found_end = end;
            }
        }
        match found.len() {
            // The lines below may be inside a heading, whose end has yet to come.
            0 if may_close => return Ok(None),
            0 => shapes.extend(Some(widest).filter(|&(columns, _)| columns > 1)),
            1 => return Ok(found.pop()),
            _ => {
                return Err(problem(
                    "its header can be split at more than one separator; say which with --separator",
                ));
            }
        }
    }
    let has_rows = matches!(shapes[..], [.., a, b] | [a, b, ..] if a == b);
    if is_final && (has_rows || options.format == Some(Format::Csv)) {
        return Err(problem(
            "it has no header that names the signature's column and another field's; name them with --column signature=NAME and the like",
        ));
    }
    Ok(is_final.then_some((Layout::Lines, 0)))
}

/// A title is skipped, so it must not be a record, as it is when a table was sorted with its header.
fn check_title<'a>(
    title: impl Iterator<Item = &'a [u8]>,
    splitter: &mut Splitter,
    signature_column: usize,
) -> io::Result<()> {
    for (line, number) in title.zip(1..) {
        let has_signature = splitter
            .split(line)
            .get(signature_column)
            .is_some_and(|cell| !cell.trim_ascii().is_empty());
        if has_encoded_bytes(line) && (has_signature || line.contains(&b'{')) {
            return Err(problem(format!(
                "line {number} looks like a record, but is above the header"
            )));
        }
    }
    Ok(())
}

pub(crate) fn check_columns(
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

pub(crate) fn problem(text: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, text.into())
}
