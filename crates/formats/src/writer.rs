//! Writing records out as they came in.

use std::io::{self, Write};
use std::sync::Arc;

use crate::Layout;

/// A record's own text, in UTF-8, with what is needed to put it in a file of its kind.
#[derive(Clone, Debug)]
pub struct Original {
    text: Arc<[u8]>,
    layout: Arc<Layout>,
}

/// Makes an [`Original`].
pub fn original(text: &[u8], layout: Arc<Layout>) -> Original {
    Original { text: text.into(), layout }
}

impl Original {
    /// The line, the JSON value or the row, without a final line feed.
    pub fn text(&self) -> &[u8] {
        &self.text
    }
}

/// Writes records unchanged, as a file of the kind that they came from: with its header, or in an array.
///
/// ```
/// use sigsieve::{Reader, RecordWriter, Verifier};
///
/// let (verifier, mut kept) = (Verifier::builder().build()?, Vec::new());
/// let mut writer = RecordWriter::new(&mut kept);
/// let table = &b"Export\nid;sig\na; 00\nb;01\n"[..];
/// for report in verifier.verify_inputs([table], &Reader::new().keep_originals(true)).take(1) {
///     writer.write(report?.original().unwrap())?;
/// }
/// writer.finish()?;
/// assert_eq!(kept, b"id;sig\na; 00\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct RecordWriter<W> {
    out: W,
    layout: Option<Arc<Layout>>,
    is_empty: bool,
}

impl<W: Write> RecordWriter<W> {
    /// Nothing is written yet.
    pub fn new(out: W) -> Self {
        Self { out, layout: None, is_empty: true }
    }

    /// Starts a file for records like this one, if none is started. It does not write the record.
    ///
    /// # Errors
    ///
    /// If writing fails, or the file was started for another format or header.
    pub fn start(&mut self, like: &Original) -> io::Result<()> {
        match (self.layout.as_deref(), &*like.layout) {
            (None, Layout::Table(header)) => {
                self.out.write_all(&[&header.text, header.ending].concat())?
            }
            (None, Layout::Array) => self.out.write_all(b"[")?,
            (None, _) => {}
            (Some(layout), other) if layout == other => return Ok(()),
            _ => {
                return Err(io::Error::new(
                    io::ErrorKind::InvalidInput,
                    "the inputs differ in format or header, and do not fit in one file",
                ));
            }
        }
        self.layout = Some(like.layout.clone());
        Ok(())
    }

    /// Writes one record.
    ///
    /// # Errors
    ///
    /// As for [`start`](Self::start).
    pub fn write(&mut self, record: &Original) -> io::Result<()> {
        self.start(record)?;
        let (before, after): (&[u8], &[u8]) = match &*record.layout {
            Layout::Table(header) => (b"", header.ending),
            Layout::Array => (if self.is_empty { b"\n" } else { b",\n" }, b""),
            Layout::Lines | Layout::Objects => (b"", b"\n"),
        };
        self.is_empty = false;
        [before, record.text(), after].iter().try_for_each(|part| self.out.write_all(part))
    }

    /// Flushes what has been written.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Closes an array, and flushes.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn finish(mut self) -> io::Result<()> {
        if self.layout.as_deref() == Some(&Layout::Array) {
            self.out.write_all(b"\n]\n")?;
        }
        self.flush()
    }
}
