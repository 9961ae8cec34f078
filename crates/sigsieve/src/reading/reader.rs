//! The settings for reading inputs.

use std::io::{self, Read};
use std::sync::Arc;

use sigsieve_formats::{Next, Options, Source};

use crate::{Encoding, Error, ErrorKind, Format, Preset};

/// How inputs are read. By default it takes JSON Lines, JSON arrays, pretty-printed JSON, CSV and
/// TSV, in UTF-8 or UTF-16, plain or in gzip.
///
/// ```
/// use sigsieve::{Encoding, Reader, SecretKey, Verifier};
///
/// let secret = SecretKey::generate("ecdsa-p256-sha256")?;
/// let [key, proof] = [secret.public_key(), &secret.sign(b"a, b")].map(|bytes| Encoding::Base64.encode(bytes));
/// let table = format!("Public Key,Body,Proof\n{key},\"a, b\",{proof}\n");
///
/// let reader = Reader::new().encoding(Encoding::Base64).column("text", "body")?.column("signature", "proof")?;
/// for report in Verifier::new("ecdsa-p256-sha256")?.verify_inputs([table.as_bytes()], &reader) {
///     assert!(report?.verdict().is_valid());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader {
    pub(crate) options: Arc<Options>,
    pub(crate) keeps_originals: bool,
}

impl Reader {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads bytes in this encoding. The default is hex, which presets always use.
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        Arc::make_mut(&mut self.options).encoding = encoding;
        self
    }

    /// Reads every input as this format, in place of telling it from its start.
    pub fn format(mut self, format: Format) -> Self {
        Arc::make_mut(&mut self.options).format = Some(format);
        self
    }

    /// Splits tables at this character. By default the header shows which of `,`, `;`, `|` and tab it is.
    ///
    /// # Errors
    ///
    /// If it is not ASCII, or is a letter, a digit, a quote or a line break.
    pub fn separator(mut self, separator: char) -> Result<Self, Error> {
        if !separator.is_ascii()
            || separator.is_ascii_alphanumeric()
            || "\"\r\n".contains(separator)
        {
            return Err(Error::new(
                ErrorKind::Setting,
                "a separator is a tab, a space or a punctuation mark other than a quote",
            ));
        }
        Arc::make_mut(&mut self.options).separator = Some(separator as u8);
        Ok(self)
    }

    /// Takes a record's `field` from the column or JSON member `name`, and from no other.
    ///
    /// # Errors
    ///
    /// If there is no such field, or the field or the name was mapped before.
    pub fn column(mut self, field: &str, name: &str) -> Result<Self, Error> {
        let mapped = Arc::make_mut(&mut self.options).map_column(field, name);
        mapped.map(|()| self).map_err(|message| Error::new(ErrorKind::Setting, message))
    }

    /// Reads a protocol's own files, and derives what was signed.
    pub fn preset(mut self, preset: Preset) -> Self {
        Arc::make_mut(&mut self.options).preset = Some(preset.0);
        self
    }

    /// Keeps each record's [own text](crate::Report::original).
    pub fn keep_originals(self, keep: bool) -> Self {
        Self { keeps_originals: keep, ..self }
    }

    /// How many lines, values or rows an input has, without parsing them. Blank lines do not count.
    ///
    /// # Errors
    ///
    /// Those that verifying it would end with: it is unreadable, truncated or ambiguous.
    pub fn count(&self, input: impl Read) -> io::Result<u64> {
        let (mut source, mut buffer, mut count) =
            (Source::new(input, self.options.clone()), Vec::new(), 0);
        while source.read(&mut buffer, usize::MAX)? != Next::End {
            count += 1;
            buffer.clear();
        }
        Ok(count)
    }
}
