//! Writing a record as a line that `verify` reads.

use std::fmt::Write;

use anyhow::{Result, ensure};
use sigsieve::unstable::limits::{ID_BYTES, RECORD_BYTES};
use sigsieve::{Encoding, Record};

use crate::escape::Quoted;

/// The longest line that `verify` reads.
pub(crate) const LONGEST_LINE: usize = RECORD_BYTES;

/// One key or message is written as `key` or `message`, and more as a list.
pub(crate) fn format(id: Option<&str>, record: &Record, encoding: Encoding) -> Result<String> {
    let mut line = String::from("{");
    if let Some(id) = id {
        ensure!(id.len() <= ID_BYTES, "the id is longer than {ID_BYTES} bytes");
        write!(line, r#""id":{},"#, Quoted(id))?;
    }
    if let Some(scheme) = record.scheme() {
        write!(line, r#""scheme":{},"#, Quoted(scheme))?;
    }
    let encode = |bytes| encoding.encode(bytes);
    let fields: [(_, Vec<_>); 2] = [
        ("key", record.keys().map(encode).collect()),
        ("message", record.messages().map(encode).collect()),
    ];
    for (name, values) in fields {
        match &values[..] {
            [] => {}
            [value] => write!(line, r#""{name}":"{value}","#)?,
            _ => write!(line, r#""{name}s":["{}"],"#, values.join(r#"",""#))?,
        }
    }
    let entry = |(name, values): (&str, Vec<&str>)| {
        let values: Vec<_> = values.into_iter().map(|value| Quoted(value).to_string()).collect();
        if let [value] = &values[..] {
            format!("{}:{value}", Quoted(name))
        } else {
            format!("{}:[{}]", Quoted(name), values.join(","))
        }
    };
    let context: Vec<_> = record.context().map(entry).collect();
    if !context.is_empty() {
        write!(line, r#""context":{{{}}},"#, context.join(","))?;
    }
    write!(line, r#""signature":"{}""#, encode(record.signature()))?;
    if let Some(recovery) = record.recovery() {
        write!(line, r#","recovery":{recovery}"#)?;
    }
    line.push('}');
    ensure!(
        line.len() <= LONGEST_LINE,
        "the record would be larger than {} MiB",
        LONGEST_LINE >> 20
    );
    Ok(line)
}
