//! A context holds text. Its scheme says what each text is.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use sigsieve_engine::{Texts, Values, quote};
use sigsieve_sdl::Type;

use crate::Program;
use crate::layout::{Field, fixed_length};

/// The bytes of the element that a text stands for. The length tells hex from base64.
pub(crate) fn parse(ty: Type, text: &[u8]) -> Option<Vec<u8>> {
    match (ty, text.trim_ascii()) {
        (Type::Str, _) => Some(text.into()),
        (Type::Int, digits) if !digits.iter().all(u8::is_ascii_digit) => None,
        (Type::Int, digits) => {
            Some(str::from_utf8(digits).ok()?.parse::<u64>().ok()?.to_be_bytes().into())
        }
        (_, text) => {
            let unpadded = text.strip_suffix(b"==").or(text.strip_suffix(b"=")).unwrap_or(text);
            let readings = [
                const_hex::decode(text).ok(),
                STANDARD_NO_PAD.decode(unpadded).ok(),
                URL_SAFE_NO_PAD.decode(unpadded).ok(),
            ];
            readings.into_iter().flatten().find(|bytes| bytes.len() == fixed_length(ty))
        }
    }
}

/// The same for a whole variable, which must have one text for each of its fields.
pub(crate) fn parse_all(fields: &[Field], texts: &Values) -> Option<Vec<Vec<u8>>> {
    let texts = Some(texts.as_slice()).filter(|texts| texts.len() == fields.len())?;
    fields.iter().zip(texts).map(|(field, text)| parse(field.ty, text)).collect()
}

/// What [`parse`] takes.
pub(crate) fn expectation(ty: Type) -> String {
    match ty {
        Type::Int => "a whole number from 0 to 2^64 - 1".into(),
        _ => format!("an element of {ty}: {} bytes in hex or base64", fixed_length(ty)),
    }
}

/// The text of an element's bytes, unless they are a `Str` that is not UTF-8.
pub(crate) fn print(ty: Type, bytes: Vec<u8>) -> Option<Vec<u8>> {
    let text = match ty {
        Type::Str => String::from_utf8(bytes).ok()?,
        Type::Int => u64::from_be_bytes(bytes.try_into().ok()?).to_string(),
        _ => const_hex::encode(bytes),
    };
    Some(text.into())
}

/// Says which pinned value is none of the `known` inputs of a scheme.
pub fn check_context_names(scheme: &str, known: &[&str], pinned: &Texts) -> Result<(), String> {
    let Some(name) = pinned.keys().find(|name| !known.contains(&&***name)) else { return Ok(()) };
    let others = match known {
        [] => "no context".into(),
        _ => format!("only {} in its context", known.join(", ")),
    };
    Err(format!("{scheme} has {others}, and so no {}", quote(name)))
}

impl Program {
    /// Says which pinned value is no input of this scheme, or cannot be read as its input.
    pub fn check_context(&self, pinned: &Texts) -> Result<(), String> {
        check_context_names(self.name(), &self.context_names().collect::<Vec<_>>(), pinned)?;
        for (name, texts) in pinned {
            let ty = self.usual.context[&**name][0].ty;
            if texts.as_slice().iter().any(|text| parse(ty, text).is_none()) {
                return Err(format!("{} needs a {name} that is {}", self.name(), expectation(ty)));
            }
        }
        Ok(())
    }
}
