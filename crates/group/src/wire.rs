//! Writing and reading fields. Each has a fixed width, or is a string with its length in front.

use crate::SecretBytes;
use crate::error::{Error, ErrorKind, Result};

/// Something that fields are put into: an encoding or a hash.
pub(crate) trait Sink: Sized {
    /// Bytes whose length both sides know.
    fn fixed(self, bytes: &[u8]) -> Self;

    fn number(self, number: u64) -> Self {
        self.fixed(&number.to_be_bytes())
    }

    /// Bytes of any length.
    fn string(self, bytes: &[u8]) -> Self {
        self.number(bytes.len() as u64).fixed(bytes)
    }

    /// A count, and that many strings.
    fn strings(self, strings: impl ExactSizeIterator<Item: AsRef<[u8]>>) -> Self {
        let counted = self.number(strings.len() as u64);
        strings.fold(counted, |sink, string| sink.string(string.as_ref()))
    }
}

impl Sink for SecretBytes {
    fn fixed(mut self, bytes: &[u8]) -> Self {
        sigsieve_engine::extend_secret(&mut self, bytes);
        self
    }
}

/// An empty encoding.
pub(crate) fn writer() -> SecretBytes {
    SecretBytes::default()
}

/// The unread part of an encoding.
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    /// The name of the whole, for errors.
    whole: &'static str,
}

impl<'a> Reader<'a> {
    /// Reads all of `bytes` with `fields`. Anything left over is an error.
    pub(crate) fn whole<T>(
        bytes: &'a [u8],
        whole: &'static str,
        fields: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut reader = Self { rest: bytes, whole };
        let value = fields(&mut reader)?;
        match reader.rest.len() {
            0 => Ok(value),
            extra => Err(Error::new(
                ErrorKind::Encoding,
                format!("{whole} is too long: it has {} bytes, {extra} too many", bytes.len()),
            )),
        }
    }

    /// The error for a field that has this `flaw`.
    pub(crate) fn error(&self, kind: ErrorKind, field: &str, flaw: &str) -> Error {
        Error::new(kind, format!("{}: {field} {flaw}", self.whole))
    }

    pub(crate) fn fixed(&mut self, length: usize, field: &str) -> Result<&'a [u8]> {
        let taken = self.rest.split_off(..length);
        taken.ok_or_else(|| self.error(ErrorKind::Encoding, field, "is cut short"))
    }

    pub(crate) fn array<const N: usize>(&mut self, field: &str) -> Result<[u8; N]> {
        Ok(self.fixed(N, field)?.try_into().expect("as many bytes as were asked for"))
    }

    pub(crate) fn number(&mut self, field: &str) -> Result<u64> {
        self.array(field).map(u64::from_be_bytes)
    }

    /// One byte, below `limit`.
    pub(crate) fn tag(&mut self, limit: u8, field: &str) -> Result<u8> {
        match self.array(field)? {
            [tag] if tag < limit => Ok(tag),
            _ => Err(self.error(ErrorKind::Encoding, field, "has an unknown value")),
        }
    }

    pub(crate) fn string(&mut self, field: &str) -> Result<&'a [u8]> {
        let length = self.number(field)?;
        self.fixed(length.try_into().unwrap_or(usize::MAX), field)
    }

    pub(crate) fn text(&mut self, field: &str) -> Result<&'a str> {
        str::from_utf8(self.string(field)?)
            .map_err(|_| self.error(ErrorKind::Encoding, field, "is not UTF-8"))
    }

    pub(crate) fn strings(&mut self, field: &str) -> Result<Vec<&'a [u8]>> {
        (0..self.number(field)?).map(|_| self.string(field)).collect()
    }

    /// Strings in strictly ascending order, so that a set has one encoding.
    pub(crate) fn set(&mut self, field: &str) -> Result<Vec<&'a [u8]>> {
        let strings = self.strings(field)?;
        if !strings.is_sorted_by(|before, after| before < after) {
            return Err(self.error(ErrorKind::Encoding, field, "is not in ascending order"));
        }
        Ok(strings)
    }

    pub(crate) fn rest(&mut self) -> &'a [u8] {
        std::mem::take(&mut self.rest)
    }
}
