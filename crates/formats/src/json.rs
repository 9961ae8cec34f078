//! A JSON object as its members, and their values as text and lists, within the limits.
//!
//! Errors never quote the input, which may be a secret key that was given by mistake.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;
use serde_json::value::RawValue;
use sigsieve_engine::limits::{LIST_ENTRIES, NESTING};
use sigsieve_engine::{Reason, Verdict, reject};
use smallvec::SmallVec;

pub(crate) type Members<'a> = SmallVec<[(Cow<'a, str>, &'a RawValue); 8]>;

/// The members of the one object that `line` must hold, in order and with any repeats.
pub(crate) fn members(line: &[u8]) -> Result<Members<'_>, Verdict> {
    let text = str::from_utf8(line).map_err(|error| {
        reject(Reason::Syntax, format!("the line is not UTF-8 at byte {}", error.valid_up_to() + 1))
    })?;
    match line.trim_ascii_start().first() {
        Some(b'{') => {}
        Some(b'[') => {
            return Err(reject(
                Reason::Syntax,
                "the line is a JSON array; put each record on a line of its own",
            ));
        }
        _ => {
            return Err(reject(
                Reason::Syntax,
                "the line is not a JSON object; each record is one object on one line",
            ));
        }
    }
    let mut parser = serde_json::Deserializer::from_str(text);
    let members =
        parser.deserialize_map(ObjectVisitor).and_then(|members| parser.end().map(|()| members));
    members.map_err(|error| match error.classify() {
        Category::Data => {
            reject(Reason::TooLarge, format!("the record has more than {LIST_ENTRIES} fields"))
        }
        Category::Eof => reject(
            Reason::Syntax,
            "the line ends inside its JSON object; each record is one object on one line",
        ),
        _ => {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            reject(
                Reason::Syntax,
                format!("the line is not JSON: {cause} at column {}", error.column()),
            )
        }
    })
}

struct ObjectVisitor;

impl<'a> Visitor<'a> for ObjectVisitor {
    type Value = Members<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Members<'a>, A::Error> {
        #[derive(Deserialize)]
        struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

        let mut members = Members::new();
        while let Some((Name(name), value)) = map.next_entry()? {
            if members.len() == LIST_ENTRIES {
                return Err(A::Error::custom("too many fields"));
            }
            members.push((name, value));
        }
        Ok(members)
    }
}

/// Whether a member's value nests deeper than a record may.
pub(crate) fn is_too_deep(value: &RawValue) -> bool {
    if !value.get().starts_with(['[', '{']) {
        return false;
    }
    let (mut depth, mut in_string, mut bytes) = (1, false, value.get().bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => drop(bytes.next()),
            b'[' | b'{' if !in_string && depth == NESTING => return true,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth -= 1,
            _ => {}
        }
    }
    false
}

/// The text of a string.
pub(crate) fn string<'a>(
    field: impl fmt::Display,
    value: &'a RawValue,
) -> Result<Cow<'a, str>, Verdict> {
    let Some(inner) = value.get().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return Err(reject(Reason::WrongType, format!("{field} is not a string")));
    };
    if memchr::memchr(b'\\', inner.as_bytes()).is_none() {
        return Ok(inner.into());
    }
    let unpaired = |_| reject(Reason::Syntax, format!("{field} has an unpaired surrogate"));
    serde_json::from_str(value.get()).map(Cow::Owned).map_err(unpaired)
}

/// The entries of an array.
pub(crate) fn list<'a>(field: &str, value: &'a RawValue) -> Result<Vec<&'a RawValue>, Verdict> {
    if !value.get().starts_with('[') {
        return Err(reject(Reason::WrongType, format!("{field} is not a list")));
    }
    let too_long =
        |_| reject(Reason::TooLarge, format!("{field} has more than {LIST_ENTRIES} entries"));
    serde_json::Deserializer::from_str(value.get()).deserialize_seq(ListVisitor).map_err(too_long)
}

struct ListVisitor;

impl<'a> Visitor<'a> for ListVisitor {
    type Value = Vec<&'a RawValue>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut sequence: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = sequence.next_element()? {
            if entries.len() == LIST_ENTRIES {
                return Err(A::Error::custom("too many entries"));
            }
            entries.push(entry);
        }
        Ok(entries)
    }
}
