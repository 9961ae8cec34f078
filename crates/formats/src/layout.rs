//! Telling from the start of an input how its records are set apart.
//!
//! A feed may pause after any record, so nothing past the first whole one is ever asked for.

use std::io;

use crate::table::Header;
use crate::unpack::without_mark;
use crate::{Format, Options, header};

/// How far a header is looked for.
const LOOKAHEAD: usize = 1 << 16;

/// How the records of one input are set apart.
#[derive(Debug, PartialEq, Eq)]
pub enum Layout {
    /// JSON Lines.
    Lines,
    /// JSON objects that may span lines, one after another.
    Objects,
    /// The same in an array.
    Array,
    /// Rows below a header.
    Table(Header),
}

impl Layout {
    /// The layout and where its records begin, or `None` if that takes more than `start`.
    pub(crate) fn detect(
        start: &[u8],
        is_whole: bool,
        options: &Options,
    ) -> io::Result<Option<(Self, usize)>> {
        let is_final = is_whole || start.len() >= LOOKAHEAD;
        let text = without_mark(start).trim_ascii_start();
        let json = match (options.format, text) {
            (Some(Format::JsonLines), _) => Some(Self::Lines),
            (_, []) => None,
            (Some(Format::Json), [b'[', ..]) => Some(Self::Array),
            (Some(Format::Json), _) => Some(Self::Objects),
            (None, [b'{', ..]) => of_objects(text),
            (None, [b'[', b'\r' | b'\n', ..]) => Some(Self::Array),
            (None, [b'[', rest @ ..])
                if matches!(rest.trim_ascii_start(), [] | [b'{' | b']', ..]) =>
            {
                (!rest.trim_ascii_start().is_empty() || is_final).then_some(Self::Array)
            }
            (None, [b'[', ..])
                if text.split(|&byte| byte == b'\n').next().is_some_and(has_object) =>
            {
                Some(Self::Array)
            }
            _ => return header::find(start, is_final, options),
        };
        Ok(json.or(is_final.then_some(Self::Lines)).map(|layout| (layout, 0)))
    }
}

fn has_object(line: &[u8]) -> bool {
    memchr::memmem::find(line, b"{\"").is_some()
}

/// An object that is still open at the end of its line goes on in the next, unless that starts a
/// new one. Then the first was cut short, and must not take the others with it.
fn of_objects(text: &[u8]) -> Option<Layout> {
    let (first, rest) = text.split_at(memchr::memchr(b'\n', text)?);
    if !matches!(first.trim_ascii_end().last(), Some(b'{' | b'[' | b',' | b':')) {
        return Some(Layout::Lines);
    }
    let next = rest.iter().position(|byte| !byte.is_ascii_whitespace())?;
    Some(if rest[next - 1..=next] == *b"\n{" { Layout::Lines } else { Layout::Objects })
}
