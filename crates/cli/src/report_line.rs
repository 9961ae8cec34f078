//! Writing a verdict, for people or for programs.

use std::io::{self, Write};

use sigsieve::{Id, Report};

use crate::escape::{Plain, Quoted};
use crate::input::Inputs;

fn write_id(out: &mut (impl Write + ?Sized), id: &Id) -> io::Result<()> {
    match id {
        Id::Text(text) if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') => {
            ["\"", text, "\""].iter().try_for_each(|part| out.write_all(part.as_bytes()))
        }
        Id::Text(text) => write!(out, "{}", Quoted(text)),
        Id::Number(digits) => out.write_all(digits.as_bytes()),
        _ => out.write_all(b"null"),
    }
}

/// `file, line 3, id "a7": invalid (bad-signature): ...`
pub(crate) fn write_for_people(
    out: &mut dyn Write,
    report: &Report,
    inputs: &Inputs,
) -> io::Result<()> {
    if let Some(file) = inputs.label(report.input()) {
        write!(out, "{}, ", Plain(file))?;
    }
    write!(out, "line {}", report.line())?;
    if let Some(id) = report.id() {
        out.write_all(b", id ")?;
        write_id(out, id)?;
    }
    writeln!(out, ": {}", Plain(&report.verdict().to_string()))
}

pub(crate) fn write_json(out: &mut Vec<u8>, report: &Report, inputs: &Inputs) -> io::Result<()> {
    out.push(b'{');
    if let Some(file) = inputs.label(report.input()) {
        write!(out, r#""file":{},"#, Quoted(file))?;
    }
    out.extend(br#""line":"#);
    out.extend(itoa::Buffer::new().format(report.line()).as_bytes());
    if let Some(id) = report.id() {
        out.extend(br#","id":"#);
        write_id(out, id)?;
    }
    let verdict = report.verdict();
    [r#","verdict":""#, verdict.name(), "\""].iter().for_each(|part| out.extend(part.as_bytes()));
    if let Some((reason, detail)) = verdict.reason().zip(verdict.detail()) {
        write!(out, r#","reason":"{reason}","detail":{}"#, Quoted(detail))?;
    }
    out.write_all(b"}\n")
}
