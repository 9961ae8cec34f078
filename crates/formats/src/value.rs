//! The value of one field, from JSON or from a table.

use std::borrow::Cow;
use std::fmt::Display;

use sigsieve_engine::{Reason, Verdict, reject};

use crate::{Encoding, json};

#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    /// JSON text that the parser has checked.
    Json(&'a str),
    Cell(&'a [u8]),
}

impl<'a> Value<'a> {
    /// Whether this stands for no value.
    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        match self {
            Self::Json(text) => text == "null",
            Self::Cell(cell) => cell.trim_ascii().is_empty(),
        }
    }

    /// The text, exactly as it is.
    #[inline]
    pub(crate) fn text(self, field: impl Display) -> Result<Cow<'a, str>, Verdict> {
        match self {
            Self::Json(text) => json::string(field, text),
            Self::Cell(cell) => str::from_utf8(cell).map(Cow::from).map_err(|_| {
                reject(Reason::Syntax, format!("{field} is not UTF-8; save the table as UTF-8"))
            }),
        }
    }

    /// Text that is a name or a spelling of bytes, so that spaces around it in a cell mean nothing.
    #[inline]
    pub(crate) fn word(self, field: impl Display) -> Result<Cow<'a, str>, Verdict> {
        Ok(match (self, self.text(field)?) {
            (Self::Cell(_), Cow::Borrowed(text)) => text.trim().into(),
            (_, text) => text,
        })
    }

    /// A word, or the digits of a JSON number.
    pub(crate) fn word_or_number(self, field: impl Display) -> Result<Cow<'a, str>, Verdict> {
        match self {
            Self::Json(text) if self.is_number() => Ok(text.into()),
            _ => self.word(field),
        }
    }

    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::Json(text) if text.starts_with(|first: char| first == '-' || first.is_ascii_digit()))
    }

    #[inline]
    pub(crate) fn bytes(
        self,
        field: impl Display + Copy,
        encoding: Encoding,
    ) -> Result<Vec<u8>, Verdict> {
        let text = self.word(field)?;
        let complaint =
            || reject(Reason::TextEncoding, format!("{field} {}", encoding.complaint(&text)));
        encoding.decode(&text).ok_or_else(complaint)
    }

    /// PEM is passed on as it is, for the scheme to open. Neither encoding has a space inside.
    #[inline]
    pub(crate) fn key(self, encoding: Encoding) -> Result<Vec<u8>, Verdict> {
        self.bytes("key", encoding).or_else(|verdict| match self.text("key") {
            Ok(text) if text.trim_ascii_start().starts_with("-----BEGIN ") => {
                Ok(text.as_bytes().into())
            }
            _ => Err(verdict),
        })
    }

    /// A JSON array of byte strings, also in a cell.
    pub(crate) fn list(self, field: &str, encoding: Encoding) -> Result<Vec<Vec<u8>>, Verdict> {
        let text = match self {
            Self::Json(text) => text,
            Self::Cell(cell) => json::checked(cell).unwrap_or_default(),
        };
        let entry =
            |(index, text)| Self::Json(text).bytes(format_args!("{field}[{index}]"), encoding);
        json::list(field, text)?.into_iter().enumerate().map(entry).collect()
    }
}
