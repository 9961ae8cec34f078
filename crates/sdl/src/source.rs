//! The text of a description, and places in it.

use std::sync::Arc;

use crate::Diagnostic;

/// A range of bytes in a [`Source`]. The empty one at its start stands for no place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    /// From the start of this span to the end of `other`.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start, end: other.end.max(self.end) }
    }
}

/// The text of a description, and what to call it in messages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// A file's name, for example.
    pub label: Arc<str>,
    /// With `\n` at the end of each line, and no byte-order mark.
    pub text: Arc<str>,
    pub(crate) origin: Option<Arc<Origin>>,
}

/// The file in another language that a description was translated from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// That file.
    pub source: Source,
    /// For each line of the description, its place there, or no place.
    pub lines: Vec<Span>,
    /// What the translator has to say.
    pub remarks: Vec<Diagnostic>,
}

impl Source {
    /// Takes lines that end in any of the usual ways.
    pub fn new(label: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { label: label.into(), text: text.into(), origin: None }
    }

    /// Makes diagnostics quote the origin of a line in place of the line, where it has one.
    #[must_use]
    pub fn translated(self, origin: Origin) -> Self {
        Self { origin: Some(origin.into()), ..self }
    }

    /// The remarks of the translator, if there was one.
    pub fn remarks(&self) -> &[Diagnostic] {
        self.origin.as_ref().map_or(&[], |origin| &origin.remarks)
    }

    pub(crate) fn origin_of(&self, span: Span) -> Option<Span> {
        let line = self.text.get(..span.start)?.matches('\n').count();
        self.origin.as_ref()?.lines.get(line).copied().filter(|&place| place != Span::default())
    }
}
