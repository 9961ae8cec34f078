//! Changes to a text by spans.

use crate::Span;

/// Replacements that do not overlap, and lines for the end.
#[derive(Default)]
pub(super) struct Edits {
    replacements: Vec<(Span, String)>,
    pub(super) appendix: String,
}

impl Edits {
    pub(super) fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.replacements.push((span, text.into()));
    }

    pub(super) fn insert(&mut self, at: usize, text: String) {
        self.replace(Span { start: at, end: at }, text);
    }

    pub(super) fn apply(mut self, text: &str) -> String {
        self.replacements.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut result, mut done) = (String::new(), 0);
        for (span, replacement) in &self.replacements {
            if span.start >= done {
                result.extend([&text[done..span.start], replacement]);
                done = span.end;
            }
        }
        result.push_str(&text[done..]);
        if !self.appendix.is_empty() {
            result.extend([if result.ends_with('\n') { "\n" } else { "\n\n" }, &self.appendix]);
        }
        result
    }
}
