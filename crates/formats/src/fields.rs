//! The meaning of a record's fields. They are checked in a fixed order, whatever theirs in the text.

use std::fmt::Display;
use std::sync::Arc;

use sigsieve_engine::limits::{ID_BYTES, NESTING};
use sigsieve_engine::{Parts, Reason, Record, Values, Verdict, quote, reject};
use smallvec::SmallVec;

use crate::Encoding;
use crate::json::{self, Members};

/// A record's `id`, as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Id {
    /// A string. It may hold any character, so escape it before showing it.
    Text(String),
    /// A JSON number, digit for digit.
    Number(String),
}

/// One record of an input, or the reason why it is none.
#[derive(Debug)]
pub struct Entry {
    /// The id, if that much could be read.
    pub id: Option<Id>,
    /// The record.
    pub record: Result<Record, Verdict>,
}

/// Reads lines of JSON Lines.
pub struct Parser {
    encoding: Encoding,
    /// The last record's, which the next can nearly always share.
    scheme: Option<Arc<str>>,
}

impl Parser {
    /// A reader of bytes in this encoding.
    pub fn new(encoding: Encoding) -> Self {
        Self { encoding, scheme: None }
    }

    /// Reads one line.
    pub fn parse(&mut self, line: &[u8]) -> Entry {
        let members = match json::members(line) {
            Ok(members) => members,
            Err(verdict) => return Entry { id: None, record: Err(verdict) },
        };
        let mut fields = Fields { values: [None; 12], encoding: self.encoding };
        let (mut unknown, mut has_repeat) = (0, false);
        for (name, value) in &members {
            match slot(name).map(|slot| &mut fields.values[slot]) {
                Some(empty @ None) => *empty = Some(value),
                Some(Some(_)) => has_repeat = true,
                None => unknown += 1,
            }
        }
        let id = fields.id();
        let record = check_nesting(&members)
            .and_then(|()| if has_repeat || unknown > 1 { check_repeats(&members) } else { Ok(()) })
            .and_then(|()| id.as_ref().map_err(Verdict::clone))
            .and_then(|_| fields.record(&mut self.scheme));
        Entry { id: id.ok().flatten(), record }
    }
}

/// Where the value of a known field is kept.
#[inline(always)]
fn slot(name: &str) -> Option<usize> {
    Some(match name {
        "id" => 0,
        "scheme" => 1,
        "key" => 2,
        "keys" => 3,
        "key_id" => 4,
        "message" => 5,
        "text" => 6,
        "digest" => 7,
        "messages" => 8,
        "signature" => 9,
        "recovery" => 10,
        "point" => 11,
        _ => return None,
    })
}

fn check_nesting(members: &Members<'_>) -> Result<(), Verdict> {
    if members.iter().any(|(_, value)| json::is_too_deep(value)) {
        return Err(reject(
            Reason::TooLarge,
            format!("the record is nested more than {NESTING} deep"),
        ));
    }
    Ok(())
}

fn check_repeats(members: &Members<'_>) -> Result<(), Verdict> {
    let mut names: SmallVec<[&str; 8]> = members.iter().map(|(name, _)| &**name).collect();
    names.sort_unstable();
    match names.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => {
            Err(reject(Reason::RepeatedField, format!("field {} occurs twice", quote(pair[0]))))
        }
        None => Ok(()),
    }
}

struct Fields<'a> {
    values: [Option<&'a str>; 12],
    encoding: Encoding,
}

impl<'a> Fields<'a> {
    /// A field's value. `null` stands for none, as tables write their empty cells so.
    #[inline(always)]
    fn get(&self, name: &str) -> Option<&'a str> {
        self.values[slot(name)?].filter(|&value| value != "null")
    }

    /// The one field that is present among `names`.
    fn one_of(&self, names: &[&'static str]) -> Result<Option<(&'static str, &'a str)>, Verdict> {
        let mut present = names.iter().filter_map(|&name| Some((name, self.get(name)?)));
        match (present.next(), present.next()) {
            (Some((first, _)), Some((second, _))) => Err(reject(
                Reason::ConflictingFields,
                format!("{first} and {second} exclude each other"),
            )),
            (found, _) => Ok(found),
        }
    }

    fn id(&self) -> Result<Option<Id>, Verdict> {
        let Some(value) = self.get("id") else { return Ok(None) };
        let (text, kind): (_, fn(String) -> Id) = match value.as_bytes()[0] {
            b'-' | b'0'..=b'9' => (value.into(), Id::Number),
            b'"' => (json::string("id", value)?, Id::Text),
            _ => return Err(reject(Reason::WrongType, "id is neither a string nor a number")),
        };
        if text.len() > ID_BYTES {
            return Err(reject(Reason::TooLarge, format!("id is longer than {ID_BYTES} bytes")));
        }
        Ok(Some(kind(text.into_owned())))
    }

    fn record(&self, last_scheme: &mut Option<Arc<str>>) -> Result<Record, Verdict> {
        let scheme = self.get("scheme").map(|value| json::string("scheme", value)).transpose()?;
        if scheme.as_deref() != last_scheme.as_deref() {
            *last_scheme = scheme.map(Arc::from);
        }
        let scheme = last_scheme.clone();
        let keys = match self.one_of(&["key", "keys", "key_id"])? {
            None => Values::Absent,
            Some(("key_id", _)) => {
                return Err(reject(
                    Reason::UnknownKey,
                    "key_id names a key, but there is no table of keys",
                ));
            }
            Some((name @ "keys", value)) => self.list(name, value)?,
            Some((name, value)) => Values::One(self.key(name, value)?),
        };
        let (mut messages, mut digest) = (Values::Absent, None);
        match self.one_of(&["message", "text", "digest", "messages"])? {
            None => {}
            Some((name @ "digest", value)) => digest = Some(self.bytes(name, value)?.into()),
            Some((name @ "text", value)) => {
                messages = Values::One(json::string(name, value)?.into_owned().into_bytes());
            }
            Some((name @ "messages", value)) => messages = self.list(name, value)?,
            Some((name, value)) => messages = Values::One(self.bytes(name, value)?),
        }
        let signature = self
            .get("signature")
            .ok_or_else(|| reject(Reason::MissingField, "signature is missing"))?;
        let signature = self.bytes("signature", signature)?;

        // A hint never changes a verdict, so one that cannot be read is no error.
        let recovery = self.get("recovery").and_then(recovery_id);
        let record = Parts { scheme, keys, messages, signature, digest, recovery, point: None }
            .into_record();
        Ok(match self.get("point").and_then(|value| self.bytes("point", value).ok()) {
            Some(point) => record.with_point(point),
            None => record,
        })
    }

    /// PEM is passed on as it is, for the scheme to open. Neither encoding has a space inside.
    fn key(&self, field: &str, value: &str) -> Result<Vec<u8>, Verdict> {
        self.bytes(field, value).or_else(|verdict| match json::string(field, value) {
            Ok(text) if text.trim_ascii_start().starts_with("-----BEGIN ") => {
                Ok(text.as_bytes().into())
            }
            _ => Err(verdict),
        })
    }

    fn bytes(&self, field: impl Display + Copy, value: &str) -> Result<Vec<u8>, Verdict> {
        let text = json::string(field, value)?;
        let complaint =
            || reject(Reason::TextEncoding, format!("{field} {}", self.encoding.complaint(&text)));
        self.encoding.decode(&text).ok_or_else(complaint)
    }

    fn list(&self, field: &str, value: &str) -> Result<Values, Verdict> {
        let entry = |(index, value)| self.bytes(format_args!("{field}[{index}]"), value);
        json::list(field, value)?
            .into_iter()
            .enumerate()
            .map(entry)
            .collect::<Result<_, _>>()
            .map(Values::List)
    }
}

/// A small number, or a string of one in decimal or in hex after `0x`.
fn recovery_id(value: &str) -> Option<u8> {
    let text = value.trim_matches('"');
    text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| u8::from_str_radix(hex, 16)).ok()
}

#[cfg(test)]
mod tests {
    use sigsieve_engine::limits::LIST_ENTRIES;

    use super::*;

    fn parse(line: &str) -> Entry {
        Parser::new(Encoding::Hex).parse(line.as_bytes())
    }

    fn reason(line: &str) -> Option<Reason> {
        parse(line).record.err().and_then(|verdict| verdict.reason())
    }

    #[test]
    fn fields_are_read_in_any_order_with_escapes_nulls_and_strangers() {
        let entry = parse(
            r#" {"signature":"0x0\u0033","x":[{"key":1}],"message":null,"text":"é\n","\u006bey":"01","id":-7.50} "#,
        );
        assert_eq!(entry.record, Ok(Record::new([1], "é\n", [3])));
        assert_eq!(entry.id, Some(Id::Number("-7.50".into())));
        let lists =
            Record::from_signature([]).with_keys([[1], [2]]).with_messages([[]]).with_scheme("s");
        assert_eq!(
            parse(r#"{"scheme":"s","keys":["01","02"],"messages":[""],"signature":""}"#).record,
            Ok(lists)
        );
    }

    #[test]
    fn hints_are_read_or_ignored_and_pem_is_passed_on() {
        let with = |fields: &str| parse(&format!(r#"{{{fields},"signature":""}}"#)).record.unwrap();
        for value in ["27", r#""27""#, r#""0x1b""#] {
            assert_eq!(with(&format!(r#""recovery":{value}"#)).recovery(), Some(27));
        }
        let long = format!(r#""{}""#, "00".repeat(146));
        for value in
            ["-1", "256", "1.5", "1e400", "true", "[0]", "{}", r#""z""#, r#""\ud800""#, &long]
        {
            let record = with(&format!(r#""recovery":{value},"point":{value}"#));
            assert_eq!(record.point(), None, "{value}");
            assert!(record.recovery().is_none() || value == long, "{value}");
        }
        assert_eq!(
            with(r#""point":"0x0203","digest":"04""#),
            Record::from_signature([]).with_point([2, 3]).with_digest([4])
        );
        assert_eq!(
            with(r#""key":"-----BEGIN X\n""#),
            Record::from_signature([]).with_key("-----BEGIN X\n")
        );
    }

    #[test]
    fn each_fault_has_its_reason() {
        for (line, expected) in [
            ("nonsense", Reason::Syntax),
            ("[{}]", Reason::Syntax),
            (r#"{"signature":"00""#, Reason::Syntax),
            (r#"{"signature":"00"} {}"#, Reason::Syntax),
            (r#"{"signature":"00",}"#, Reason::Syntax),
            (r#"{"text":"\ud800","signature":"00"}"#, Reason::Syntax),
            (r#"{"key":"00","\u006bey":"00","signature":"00"}"#, Reason::RepeatedField),
            (r#"{"key":null,"key":"00","signature":"00"}"#, Reason::RepeatedField),
            (r#"{"x":1,"x":1,"signature":"00"}"#, Reason::RepeatedField),
            (r#"{"id":[],"signature":"00"}"#, Reason::WrongType),
            (r#"{"key":1,"signature":"00"}"#, Reason::WrongType),
            (r#"{"keys":"00","signature":"00"}"#, Reason::WrongType),
            (r#"{"keys":[null],"signature":"00"}"#, Reason::WrongType),
            (r#"{"key":"00","keys":[],"signature":"00"}"#, Reason::ConflictingFields),
            (r#"{"message":"00","text":"","signature":"00"}"#, Reason::ConflictingFields),
            (r#"{"signature":"0"}"#, Reason::TextEncoding),
            (r#"{"key":"00"}"#, Reason::MissingField),
            (r#"{"digest":"00","text":"","signature":"00"}"#, Reason::ConflictingFields),
            (r#"{"key_id":"a","signature":"00"}"#, Reason::UnknownKey),
        ] {
            assert_eq!(reason(line), Some(expected), "{line}");
        }
        assert_eq!(
            Parser::new(Encoding::Hex).parse(b"{\"id\":\"\xff\"}").record.unwrap_err().reason(),
            Some(Reason::Syntax)
        );
    }

    #[test]
    fn the_first_field_in_the_fixed_order_is_named_and_the_id_survives() {
        let entry = parse(r#"{"signature":"z","keys":["00","z"],"id":"a"}"#);
        assert_eq!(
            entry.record.unwrap_err().detail(),
            Some("keys[1] is not hex: character 1 is no hex digit")
        );
        assert_eq!(entry.id, Some(Id::Text("a".into())));
    }

    #[test]
    fn limits_are_exact() {
        let nested = |depth: usize| {
            format!(r#""x":{}"\"[["{}"#, "[".repeat(depth - 1), "]".repeat(depth - 1))
        };
        let id = |length| format!(r#""id":"{}""#, "a".repeat(length));
        let keys = |count| format!(r#""keys":[{}]"#, vec!["\"\""; count].join(","));
        let fields =
            |count| (1..count).map(|name| format!("\"{name}\":0")).collect::<Vec<_>>().join(",");
        let cases: [(&dyn Fn(usize) -> String, _); 4] =
            [(&nested, NESTING), (&id, ID_BYTES), (&keys, LIST_ENTRIES), (&fields, LIST_ENTRIES)];
        for (member, limit) in cases {
            let with = |size| reason(&format!(r#"{{{},"signature":""}}"#, member(size)));
            assert_eq!(
                [with(limit), with(limit + 1), with(1_000_000)],
                [None, Some(Reason::TooLarge), Some(Reason::TooLarge)]
            );
        }
    }
}
