//! What can be said of a record before anything is decoded: its lists, its lengths and its pins.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::Arc;

use sigsieve_engine::{Parts, Reason, Values, Verdict, reject};
use sigsieve_sdl::Type;

use crate::program::SizedBy;
use crate::shape::Shape;
use crate::{Verifier, context, layout};

/// A scheme may put a text into many byte strings. All of those together have this limit.
const MOST_JOINED_BYTES: usize = 64 << 20;

/// The bytes of an element, which may have been decoded from text.
type OwnedPiece<'a> = (Type, Cow<'a, [u8]>);

/// A record whose lists have the right lengths.
pub(crate) struct Outline<'a> {
    pub(crate) record: &'a Parts,
    pub(crate) shape: Arc<Shape>,
    pub(crate) keys: Vec<&'a [u8]>,
}

pub(crate) fn key_field(record: &Parts, entry: usize) -> String {
    if matches!(record.keys, Values::List(_)) { format!("keys[{entry}]") } else { "key".into() }
}

fn check_count(field: impl Display, found: usize, expected: usize) -> Result<(), Verdict> {
    match (found, expected) {
        _ if found == expected => Ok(()),
        (0, _) => Err(reject(Reason::MissingField, format!("{field} is missing"))),
        (_, 0) => Err(reject(Reason::ConflictingFields, format!("this scheme has no {field}"))),
        _ => Err(reject(
            Reason::LengthMismatch,
            format!("the record has {found} of {field}, but needs {expected}"),
        )),
    }
}

impl Verifier {
    /// A value of the context, which may be left out if it is pinned.
    fn context_texts<'a>(&'a self, record: &'a Parts, name: &str) -> Option<&'a Values> {
        record
            .context
            .as_ref()
            .and_then(|context| context.values.get(name))
            .or(self.pins.context.get(name))
    }

    pub(crate) fn outline<'a>(&'a self, record: &'a Parts) -> Result<Outline<'a>, Verdict> {
        let (program, usual) = (&self.program, &self.program.usual);
        if let Some(fault) = record
            .context
            .as_ref()
            .and_then(|context| context.fault.clone())
            .filter(|_| !usual.context.is_empty())
        {
            return Err(fault);
        }
        let keys: Vec<&[u8]> = match (&record.keys, &self.pins.key) {
            (Values::Absent, Some(pinned)) => vec![pinned],
            (Values::Absent, None) if program.key_bytes == 0 => vec![&[]],
            (Values::Absent, None) => return Err(reject(Reason::MissingField, "key is missing")),
            (keys, _) => keys.as_slice().iter().map(Vec::as_slice).collect(),
        };
        let size = program.sized_by.as_ref().map(|field| {
            let length = |list: &Values| list.as_slice().len();
            let size = match field {
                SizedBy::Keys => Some(keys.len()),
                SizedBy::Messages => {
                    Some(&record.messages).filter(|list| **list != Values::Absent).map(length)
                }
                SizedBy::Context(name) => self.context_texts(record, name).map(length),
            };
            (field, size)
        });
        let longest = program.longest_list;
        match &size {
            Some((field, None)) => {
                return Err(reject(Reason::MissingField, format!("{field} is missing")));
            }
            Some((field, Some(0))) => {
                return Err(reject(Reason::EmptyList, format!("{field} is empty")));
            }
            Some((field, Some(size))) if *size > longest => {
                return Err(reject(
                    Reason::TooLarge,
                    format!("{field} has more than {longest} entries"),
                ));
            }
            _ => self.check_key_lengths(record, &keys)?,
        }
        let shape = match size {
            None | Some((_, None)) => usual.clone(),
            Some((field, Some(size))) => program.shape(Some(size)).map_err(|why| {
                reject(
                    Reason::TooLarge,
                    format!(
                        "{field} has {size} entries, for which the scheme has no verifier: {why}"
                    ),
                )
            })?,
        };
        check_count(
            "message",
            record.messages.as_slice().len(),
            if shape.has_plain_messages() { shape.message.len() } else { 1 },
        )?;

        Ok(Outline { record, shape, keys })
    }

    /// This comes before a verifier is compiled for their number, so a short record cannot ask for one.
    fn check_key_lengths(&self, record: &Parts, keys: &[&[u8]]) -> Result<(), Verdict> {
        let program = &self.program;
        let expected = if program.description.lists_keys() { keys.len() } else { 1 };
        check_count("key", keys.len(), expected)?;
        let cut = program.parameter_bytes;
        for (entry, &key) in keys.iter().enumerate() {
            let field = || key_field(record, entry);
            program.check_key_length(key).map_err(|flaw| flaw.verdict(&field()))?;
            let cause = match &self.pins.key {
                Some(pinned) if pinned != key => "is not the pinned key",
                _ if key[..cut] != keys[0][..cut] => "is of another setup than keys[0]",
                _ => continue,
            };
            return Err(reject(Reason::KeyMismatch, format!("{} {cause}", field())));
        }
        Ok(())
    }

    /// The bytes of each element of the context and of the message.
    pub(crate) fn subject<'a>(
        &self,
        record: &'a Parts,
        shape: &Shape,
    ) -> Result<Vec<OwnedPiece<'a>>, Verdict> {
        let mut pieces = Vec::new();
        for (name, fields) in &shape.context {
            let field = format_args!("context.{name}");
            let parse = |texts| context::parse_all(fields, texts);
            let texts = self.context_texts(record, name).unwrap_or(&Values::Absent);
            check_count(field, texts.as_slice().len(), fields.len())?;
            let parsed = parse(texts).ok_or_else(|| {
                reject(
                    Reason::ContextEncoding,
                    format!("{field} is not {}", context::expectation(fields[0].ty)),
                )
            })?;
            if self
                .pins
                .context
                .get(&**name)
                .is_some_and(|pinned| parse(pinned).as_ref() != Some(&parsed))
            {
                return Err(reject(
                    Reason::ContextMismatch,
                    format!("{field} is not the pinned value"),
                ));
            }
            pieces.extend(fields.iter().zip(parsed).map(|(field, bytes)| (field.ty, bytes.into())));
        }
        let messages = record.messages.as_slice();
        if shape.has_plain_messages() {
            pieces.extend(messages.iter().map(|message| (Type::Str, message.into())));
        }
        let joined = pieces
            .iter()
            .zip(&shape.copies)
            .map(|((_, bytes), copies): (&(_, Cow<'_, _>), _)| bytes.len().saturating_mul(*copies));
        let of_signature =
            shape.copies.last().map_or(0, |copies| record.signature.len().saturating_mul(*copies));
        if joined.fold(of_signature, usize::saturating_add) > MOST_JOINED_BYTES {
            return Err(reject(
                Reason::TooLarge,
                format!(
                    "the scheme would copy the record's texts to more than {} MiB",
                    MOST_JOINED_BYTES >> 20
                ),
            ));
        } else if shape.has_plain_messages() {
            return Ok(pieces);
        }
        let parts = layout::split(&shape.message, &messages[0]).map_err(|expected| {
            reject(
                Reason::MessageEncoding,
                format!(
                    "message has {} bytes, but this scheme's have {expected}",
                    messages[0].len()
                ),
            )
        })?;
        pieces.extend(parts.into_iter().map(|(ty, bytes)| (ty, bytes.into())));
        Ok(pieces)
    }
}
