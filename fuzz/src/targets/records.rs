//! Records in JSON, against a model that reads them with serde_json alone.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;
use sigsieve::{Encoding, Format, Reader, Reason, Record, Report};

use super::{Choices, seed};
use crate::reading::{self, UNINTERESTED, original};
use crate::{files, program};

pub fn check(settings: u8, input: &[u8]) {
    let mut choices = Choices(settings);
    let format = choices.among(&[None, Some(Format::JsonLines), Some(Format::Json)]);
    let encoding = choices.among(&[Encoding::Hex, Encoding::Base64]);
    let reader = format.into_iter().fold(Reader::new().encoding(encoding), Reader::format);
    let outcome = reading::read_in_two_ways(&UNINTERESTED, &reader, input);

    let first = input.trim_ascii_start().first();
    if format.is_some() || matches!(first, Some(b'{')) {
        outcome.reports.iter().for_each(|report| assert_agrees(report, encoding));
    }
    match (format, reading::plain(input)) {
        (Some(Format::JsonLines), Some(text)) => {
            let lines: Vec<_> = outcome.reports.iter().map(Report::line).collect();
            assert_eq!((lines, &outcome.error), (lines_in_use(text), &None));
        }
        (Some(Format::Json), Some(text)) => {
            if let Ok(entries) = serde_json::from_slice::<Vec<&RawValue>>(text) {
                let read = outcome.reports.iter().map(|report| original(report).trim_ascii());
                assert!(read.eq(entries.iter().map(|entry| entry.get().as_bytes())));
                assert_eq!(outcome.error, None);
            }
        }
        _ => {}
    }
    if format.is_some() {
        reading::assert_written_back(&reader, &outcome);
    }
}

fn lines_in_use(text: &[u8]) -> Vec<u64> {
    let is_blank =
        |line: &[u8]| line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line).trim_ascii().is_empty();
    let lines = text.split(|&byte| byte == b'\n').zip(1..);
    lines.filter(|(line, _)| !is_blank(line)).map(|(_, number)| number).collect()
}

fn assert_agrees(report: &Report, encoding: Encoding) {
    let expected = model(original(report), encoding);
    match report.record() {
        Some(record) => assert_eq!(Some(signed_parts(record)), expected),
        None if report.verdict().reason() == Some(Reason::TooLarge) => {}
        None => assert_eq!(None, expected, "{}", report.verdict()),
    }
}

#[derive(Debug, Default, PartialEq)]
struct Signed {
    scheme: Option<String>,
    key_id: Option<String>,
    keys: Vec<Vec<u8>>,
    messages: Vec<Vec<u8>>,
    digest: Option<Vec<u8>>,
    signature: Vec<u8>,
}

fn signed_parts(record: &Record) -> Signed {
    Signed {
        scheme: record.scheme().map(String::from),
        key_id: record.key_id().map(String::from),
        keys: record.keys().map(Vec::from).collect(),
        messages: record.messages().map(Vec::from).collect(),
        digest: record.digest().map(Vec::from),
        signature: record.signature().into(),
    }
}

/// The members of an object under the names of their fields, if no two have the same.
struct Fields;

impl<'a> Visitor<'a> for Fields {
    type Value = Option<BTreeMap<String, &'a str>>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let (mut fields, mut is_unique) = (BTreeMap::new(), true);
        while let Some((name, value)) = map.next_entry::<String, &RawValue>()? {
            let field = match &*name {
                "pubkey" | "public_key" | "publickey" | "publicKey" | "pub_key" => "key",
                "from_bls_pubkey" => "key",
                "pubkeys" | "public_keys" => "keys",
                "msg" => "message",
                "sig" => "signature",
                name => name,
            };
            is_unique &= fields.insert(field.into(), value.get()).is_none();
        }
        Ok(is_unique.then_some(fields))
    }
}

/// The rules of docs/formats.md, without its limits.
fn model(text: &[u8], encoding: Encoding) -> Option<Signed> {
    let text = str::from_utf8(text).ok()?;
    serde_json::from_str::<IgnoredAny>(text).ok()?;
    let mut fields = serde_json::Deserializer::from_str(text).deserialize_map(Fields).ok()??;
    fields.retain(|_, value| *value != "null");
    let count = |names: &[&str]| names.iter().filter(|&&name| fields.contains_key(name)).count();
    if count(&["key", "keys", "key_id"]) > 1
        || count(&["message", "messages", "text", "digest"]) > 1
        || count(&["signature"]) == 0
    {
        return None;
    }
    let string = |value: &str| serde_json::from_str::<String>(value).ok();
    let name = |value: &str| match value.as_bytes()[0] {
        b'-' | b'0'..=b'9' => Some(value.to_owned()),
        _ => string(value),
    };
    let bytes = |value: &str| encoding.decode(&string(value)?);
    let pem = |value: &str| {
        string(value).filter(|key| key.trim_ascii_start().starts_with("-----BEGIN ")).map(Vec::from)
    };
    let list = |value: &str| -> Option<Vec<_>> {
        let entries: Vec<String> = serde_json::from_str(value).ok()?;
        entries.iter().map(|entry| encoding.decode(entry)).collect()
    };
    let mut signed = Signed::default();
    for (field, value) in fields {
        match &*field {
            "id" => drop(name(value)?),
            "scheme" => signed.scheme = Some(string(value)?),
            "key_id" => signed.key_id = Some(name(value)?),
            "key" => signed.keys = vec![bytes(value).or(pem(value))?],
            "keys" => signed.keys = list(value)?,
            "message" => signed.messages = vec![bytes(value)?],
            "text" => signed.messages = vec![string(value)?.into()],
            "messages" => signed.messages = list(value)?,
            "digest" => signed.digest = Some(bytes(value)?),
            "signature" => signed.signature = bytes(value)?,
            _ => {}
        }
    }
    Some(signed)
}

/// Short records with every field, so that few changes land in the middle of hex.
pub const SHORT: &str = r#"{"id":7,"scheme":"s","key":"0x02ab","text":"é\n\ud83d\ude00","sig":"0c","recovery":27}
{"id":"a","keys":["01","02"],"messages":["","ff"],"signature":"00","other":[{"a":null},1.5e3]}
{"key_id":"ann","digest":"aa","point":"0203","signature":"AB","context":{"ring":["a",2],"period":7}}
{"key":"-----BEGIN PUBLIC KEY-----","message":null,"signature":""}
"#;

pub fn seeds() -> Vec<Vec<u8>> {
    let example = files::of_repository("examples/signatures.jsonl");
    let base64 = program::sample("--workload k1-distinct-hinted --count 1 --encoding base64");
    let mut seeds = vec![seed(&[3], base64), seed(&[0], example.lines().next().unwrap())];
    let values: Vec<Value> = SHORT.lines().map(|line| line.parse().unwrap()).collect();
    let (array, pretty) = (Value::from(&values[..2]), format!("{:#}\n{:#}", values[2], values[3]));
    for text in [SHORT.into(), array.to_string(), format!("{array:#}"), pretty] {
        seeds.extend((0..3).map(|format| seed(&[format], &text)));
    }
    seeds.extend(SHORT.lines().map(|line| seed(&[1], line)));
    seeds.push(seed(&[0], reading::gzip(SHORT.as_bytes())));
    seeds.push(seed(&[0], reading::utf16(SHORT.as_bytes()).unwrap()));
    seeds
}
