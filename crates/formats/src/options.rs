//! What the user says about the input.

use crate::Encoding;
use crate::names::Field;
use crate::presets::Preset;

/// How an input sets its records apart. Without one, the start of each input decides.
///
/// ```
/// use sigsieve::{Format, Reader};
///
/// let text = &b"[{},\n{},\n{}, {}]"[..];
/// assert_eq!(Reader::new().count(text)?, 4);
/// assert_eq!(Reader::new().format(Format::JsonLines).count(text)?, 3);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One JSON object on each line.
    JsonLines,
    /// JSON objects laid out in any way, one after another or in arrays.
    Json,
    /// A table with a header: CSV or TSV.
    Csv,
}

/// The settings of a reader.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How bytes are spelled.
    pub encoding: Encoding,
    /// The format, if it is not to be detected.
    pub format: Option<Format>,
    /// A table's separator, if it is not to be detected.
    pub separator: Option<u8>,
    /// The protocol whose own files these are.
    pub preset: Option<Preset>,
    pub(crate) columns: Vec<(Field, String)>,
}
