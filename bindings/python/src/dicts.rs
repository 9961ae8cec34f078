//! Records as dicts, in both directions.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple};
use sigsieve::unstable::limits::{LIST_ENTRIES, RECORD_BYTES};
use sigsieve::unstable::{Datum, Options, Parser, Slot, options, reject, too_large};
use sigsieve::{Reader, Reason, Record};
use smallvec::SmallVec;

use crate::arguments::bytes_like;
use crate::batch::Entry;

/// A context holds lists, and nothing is deeper. This also ends a list that holds itself.
const DEEPEST: usize = 2;
/// Hex doubles the bytes of a record.
const MOST_COPIED: usize = 2 * RECORD_BYTES;

pub(crate) struct DictReader<'a> {
    options: &'a Options,
    parser: Parser<'a>,
}

impl<'a> DictReader<'a> {
    pub(crate) fn new(reader: &'a Reader) -> Self {
        Self { options: options(reader), parser: Parser::new(options(reader)) }
    }

    /// It raises only what the record's own methods raise.
    pub(crate) fn read(&mut self, record: &Bound<'_, PyAny>) -> PyResult<Entry> {
        let mut known = SmallVec::<[(Slot, Bound<'_, PyAny>); 8]>::new();
        let is_mapping = for_each_item(record, |name, value| {
            let name = name.cast::<PyString>().ok().and_then(|name| name.to_str().ok());
            if let Some(slot) = name.and_then(|name| self.options.slot_of(name)) {
                known.push((slot, value));
            }
        })?;
        if !is_mapping {
            let detail = format!("the record is a {}, not a dict", record.get_type().name()?);
            return Ok(Err(reject(Reason::Syntax, detail)));
        }
        let (mut values, mut copied) = (SmallVec::<[_; 8]>::new(), 0);
        for (slot, value) in &known {
            values.push((*slot, datum(value, 0, &mut copied)?));
        }
        Ok(if copied > MOST_COPIED { Err(too_large()) } else { self.parser.typed(&values) })
    }
}

/// Whether `value` is a mapping.
fn for_each_item<'py>(
    value: &Bound<'py, PyAny>,
    mut take: impl FnMut(Bound<'py, PyAny>, Bound<'py, PyAny>),
) -> PyResult<bool> {
    if let Ok(dict) = value.cast_exact::<PyDict>() {
        dict.iter().for_each(|(name, value)| take(name, value));
    } else if let Ok(mapping) = value.cast::<PyMapping>() {
        for item in mapping.items()? {
            let (name, value) = item.extract()?;
            take(name, value);
        }
    } else {
        return Ok(false);
    }
    Ok(true)
}

/// Borrows what it can.
#[inline]
fn datum<'a>(value: &'a Bound<'_, PyAny>, depth: usize, copied: &mut usize) -> PyResult<Datum<'a>> {
    if let Ok(bytes) = value.cast::<PyBytes>() {
        return Ok(Datum::Bytes(bytes.as_bytes().into()));
    }
    match value.cast::<PyString>().ok().and_then(|text| text.to_str().ok()) {
        Some(text) => Ok(Datum::Text(text.as_bytes().into())),
        None => copy(value, depth, copied),
    }
}

/// Adds the bytes that it copies to `copied`, and gives up once they are too many: a short list can
/// hold one long value very often.
fn copy(value: &Bound<'_, PyAny>, depth: usize, copied: &mut usize) -> PyResult<Datum<'static>> {
    if value.is_none() || *copied > MOST_COPIED {
        return Ok(Datum::Null);
    }
    *copied += size_of::<Datum<'_>>();
    if let Some(bytes) = bytes_like(value)? {
        *copied += bytes.len();
        return Ok(Datum::Bytes(bytes.into()));
    }
    if let Ok(text) = value.cast::<PyString>() {
        // An unpaired surrogate is no UTF-8, and neither is this byte.
        let text = text.to_str().map_or(vec![0xff], Into::into);
        *copied += text.len();
        return Ok(Datum::Text(text.into()));
    }
    if let Some(number) = number(value) {
        return Ok(number);
    }
    if depth == DEEPEST {
        return Ok(Datum::Foreign);
    }
    if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        let entries = value.try_iter()?.take(LIST_ENTRIES + 1);
        let entries = entries.map(|entry| copy(&entry?, depth + 1, copied));
        return entries.collect::<PyResult<_>>().map(Datum::List);
    }
    let mut items = Vec::new();
    if !for_each_item(value, |name, value| items.push((name, value)))? {
        return Ok(Datum::Foreign);
    }
    let member = |(name, value): &(Bound<'_, PyAny>, _)| {
        Ok((name.str()?.to_string_lossy().into_owned(), copy(value, depth + 1, copied)?))
    };
    items.iter().take(LIST_ENTRIES + 1).map(member).collect::<PyResult<_>>().map(Datum::Object)
}

fn number(value: &Bound<'_, PyAny>) -> Option<Datum<'static>> {
    if value.is_instance_of::<PyBool>() {
        return Some(Datum::Boolean);
    }
    if let Ok(float) = value.cast::<PyFloat>() {
        return Some(from_float(float.value()));
    }
    // NumPy's integers are no `int`, but convert to one.
    let digits = value.extract::<i64>().map(|number| number.to_string()).ok().or_else(|| {
        let long = value.cast::<PyInt>().ok()?.str().ok()?;
        Some(long.to_string())
    });
    digits.map(Datum::Number)
}

/// pandas marks a gap with NaN.
pub(crate) fn from_float(number: f64) -> Datum<'static> {
    if number.is_nan() { Datum::Null } else { Datum::Number(format!("{number:?}")) }
}

/// One key or message is `key` or `message`, and more are a list, as the program writes them.
pub(crate) fn to_dict<'py>(py: Python<'py>, record: &Record) -> PyResult<Bound<'py, PyDict>> {
    let (dict, context) = (PyDict::new(py), PyDict::new(py));
    dict.set_item("scheme", record.scheme())?;
    let fields: [(_, _, Vec<_>); 2] = [
        ("key", "keys", record.keys().collect()),
        ("message", "messages", record.messages().collect()),
    ];
    for (singular, plural, values) in fields {
        match values[..] {
            [] => {}
            [value] => dict.set_item(singular, value)?,
            _ => dict.set_item(plural, values)?,
        }
    }
    for (name, values) in record.context() {
        match values[..] {
            [value] => context.set_item(name, value)?,
            _ => context.set_item(name, values)?,
        }
    }
    if !context.is_empty() {
        dict.set_item("context", context)?;
    }
    dict.set_item("signature", record.signature())?;
    if let Some(recovery) = record.recovery() {
        dict.set_item("recovery", recovery)?;
    }
    Ok(dict)
}
