//! The meaning of a record's fields. They are checked in a fixed order, whatever theirs in the text.

use std::fmt::Display;

use serde_json::value::RawValue;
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

/// Reads one line of JSON Lines.
pub fn parse_json(line: &[u8], encoding: Encoding) -> Entry {
    let fields = match json::members(line) {
        Ok(members) => Fields { members, encoding },
        Err(verdict) => return Entry { id: None, record: Err(verdict) },
    };
    let id = fields.id();
    let record = fields
        .check_structure()
        .and_then(|()| id.as_ref().map_err(Verdict::clone))
        .and_then(|_| fields.record());
    Entry { id: id.ok().flatten(), record }
}

struct Fields<'a> {
    members: Members<'a>,
    encoding: Encoding,
}

impl<'a> Fields<'a> {
    /// A field's value. `null` stands for none, as tables write their empty cells so.
    fn get(&self, name: &str) -> Option<&'a RawValue> {
        self.members
            .iter()
            .find(|member| member.0 == name)
            .map(|member| member.1)
            .filter(|value| value.get() != "null")
    }

    /// The one field that is present among `names`.
    fn one_of(
        &self,
        names: &[&'static str],
    ) -> Result<Option<(&'static str, &'a RawValue)>, Verdict> {
        let mut present = names.iter().filter_map(|&name| Some((name, self.get(name)?)));
        match (present.next(), present.next()) {
            (Some((first, _)), Some((second, _))) => Err(reject(
                Reason::ConflictingFields,
                format!("{first} and {second} exclude each other"),
            )),
            (found, _) => Ok(found),
        }
    }

    fn check_structure(&self) -> Result<(), Verdict> {
        if self.members.iter().any(|(_, value)| json::is_too_deep(value)) {
            return Err(reject(
                Reason::TooLarge,
                format!("the record is nested more than {NESTING} deep"),
            ));
        }
        let mut names: SmallVec<[&str; 8]> = self.members.iter().map(|(name, _)| &**name).collect();
        names.sort_unstable();
        match names.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => {
                Err(reject(Reason::RepeatedField, format!("field {} occurs twice", quote(pair[0]))))
            }
            None => Ok(()),
        }
    }

    fn id(&self) -> Result<Option<Id>, Verdict> {
        let Some(value) = self.get("id") else { return Ok(None) };
        let (text, kind): (_, fn(String) -> Id) = match value.get().as_bytes()[0] {
            b'-' | b'0'..=b'9' => (value.get().into(), Id::Number),
            b'"' => (json::string("id", value)?, Id::Text),
            _ => return Err(reject(Reason::WrongType, "id is neither a string nor a number")),
        };
        if text.len() > ID_BYTES {
            return Err(reject(Reason::TooLarge, format!("id is longer than {ID_BYTES} bytes")));
        }
        Ok(Some(kind(text.into_owned())))
    }

    fn record(&self) -> Result<Record, Verdict> {
        let scheme = self
            .get("scheme")
            .map(|value| json::string("scheme", value))
            .transpose()?
            .map(String::from);
        let keys = match self.one_of(&["key", "keys", "key_id"])? {
            None => Values::Absent,
            Some(("key_id", _)) => {
                return Err(reject(
                    Reason::UnknownKey,
                    "key_id names a key, but there is no table of keys",
                ));
            }
            Some((name @ "keys", value)) => self.list(name, value)?,
            Some((name, value)) => Values::One(self.bytes(name, value)?),
        };
        let messages = match self.one_of(&["message", "text", "digest", "messages"])? {
            None => Values::Absent,
            Some(("digest", _)) => {
                return Err(reject(
                    Reason::DigestNotAllowed,
                    "digest cannot stand for the message",
                ));
            }
            Some((name @ "text", value)) => {
                Values::One(json::string(name, value)?.into_owned().into_bytes())
            }
            Some((name @ "messages", value)) => self.list(name, value)?,
            Some((name, value)) => Values::One(self.bytes(name, value)?),
        };
        let signature = self
            .get("signature")
            .ok_or_else(|| reject(Reason::MissingField, "signature is missing"))?;
        Ok(Parts { scheme, keys, messages, signature: self.bytes("signature", signature)? }
            .into_record())
    }

    fn bytes(&self, field: impl Display + Copy, value: &RawValue) -> Result<Vec<u8>, Verdict> {
        let text = json::string(field, value)?;
        let complaint =
            || reject(Reason::TextEncoding, format!("{field} {}", self.encoding.complaint(&text)));
        self.encoding.decode(&text).ok_or_else(complaint)
    }

    fn list(&self, field: &str, value: &RawValue) -> Result<Values, Verdict> {
        let entry = |(index, value)| self.bytes(format_args!("{field}[{index}]"), value);
        json::list(field, value)?
            .into_iter()
            .enumerate()
            .map(entry)
            .collect::<Result<_, _>>()
            .map(Values::List)
    }
}

#[cfg(test)]
mod tests {
    use sigsieve_engine::limits::LIST_ENTRIES;

    use super::*;

    fn parse(line: &str) -> Entry {
        parse_json(line.as_bytes(), Encoding::Hex)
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
            (r#"{"digest":"00","signature":"00"}"#, Reason::DigestNotAllowed),
            (r#"{"key_id":"a","signature":"00"}"#, Reason::UnknownKey),
        ] {
            assert_eq!(reason(line), Some(expected), "{line}");
        }
        assert_eq!(
            parse_json(b"{\"id\":\"\xff\"}", Encoding::Hex).record.unwrap_err().reason(),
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
