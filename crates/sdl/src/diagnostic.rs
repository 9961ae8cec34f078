//! Errors, warnings and notes: data first, and prose when they are shown.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::{Source, Span, limits};

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// There is no verifier.
    Error,
    /// There is one, and the description probably has a fault.
    Warning,
    /// A choice that the compiler made.
    Note,
}

/// Something to tell the author of a description.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Parts {
    severity: Severity,
    message: String,
    span: Span,
    labels: Vec<(Span, String)>,
    help: Option<String>,
    source: Option<Source>,
}

/// The result of a stage of the compiler.
pub type Result<T> = std::result::Result<T, Diagnostic>;

impl Diagnostic {
    /// An error at `span`.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        let (severity, message) = (Severity::Error, printable(&message.into()));
        Self(Box::new(Parts {
            severity,
            message,
            span,
            labels: Vec::new(),
            help: None,
            source: None,
        }))
    }

    /// A warning at `span`.
    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self::error(span, message).with_severity(Severity::Warning)
    }

    /// A note at `span`.
    pub fn note(span: Span, message: impl Into<String>) -> Self {
        Self::error(span, message).with_severity(Severity::Note)
    }

    pub(crate) fn too_deep(span: Span) -> Self {
        Self::error(span, format!("this is nested past the limit of {} levels", limits::NESTING))
    }

    pub(crate) fn too_many_terms(span: Span) -> Self {
        Self::error(span, "unrolling this goes past the limit of 1,000,000 terms")
    }

    /// The same at another severity.
    #[must_use]
    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// Says something of another place, unless that is no place.
    #[must_use]
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.labels.extend((span != Span::default()).then(|| (span, text.into())));
        self
    }

    /// Suggests the fix.
    #[must_use]
    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.0.help = Some(printable(&text.into()));
        self
    }

    /// Suggests the known name that is nearest to a wrong one, or else the fix `otherwise`.
    #[must_use]
    pub(crate) fn suggest<'a>(
        self,
        wrong: &str,
        known: impl IntoIterator<Item = &'a str>,
        otherwise: impl Into<String>,
    ) -> Self {
        let distance =
            |name: &str| strsim::osa_distance(&wrong.to_lowercase(), &name.to_lowercase());
        let near = known.into_iter().filter(|name| wrong.len().max(name.len()) <= 40);
        match near.map(|name| (distance(name), name)).min() {
            Some((edits, name)) if edits <= wrong.len() / 3 => {
                self.help(format!("did you mean `{name}`?"))
            }
            _ => self.help(otherwise),
        }
    }

    /// Ties the spans to their text, unless they are tied already.
    #[must_use]
    pub fn within(mut self, source: &Source) -> Self {
        let parts = &mut *self.0;
        if let (None, Some(origin)) = (&parts.source, &source.origin)
            && let Some(span) = source.origin_of(parts.span)
        {
            let moved = |(span, text)| Some((source.origin_of(span)?, text));
            parts.labels = parts.labels.drain(..).filter_map(moved).collect();
            (parts.span, parts.source) = (span, Some(origin.source.clone()));
        }
        parts.source.get_or_insert_with(|| source.clone());
        self
    }

    /// Where it points.
    pub fn span(&self) -> Span {
        self.0.span
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The first line, without the place or the fix.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What it suggests.
    pub fn fix(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The line that it points at, from 1.
    pub fn line(&self) -> Option<usize> {
        let source = self.0.source.as_ref().filter(|_| self.0.span != Span::default())?;
        Some(source.text[..self.0.span.start].matches('\n').count() + 1)
    }
}

/// Several lines that quote the source. They hold no control character but the line ends.
impl std::fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Parts { severity, message, span, labels, help, source } = &*self.0;
        let level = match severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group = annotate_snippets::Group::with_title(level.primary_title(message));
        match source {
            Some(source) if *span != Span::default() => {
                let context = labels.iter().map(|(span, text)| {
                    AnnotationKind::Context.span(span.start..span.end).label(text)
                });
                let snippet = Snippet::source(&*source.text).path(&*source.label);
                let primary = AnnotationKind::Primary.span(span.start..span.end);
                group = group.element(snippet.annotation(primary).annotations(context));
            }
            Some(source) => group = group.element(annotate_snippets::Origin::path(&*source.label)),
            None => {}
        }
        let group = group.elements(help.iter().map(|help| Level::HELP.message(help)));
        formatter.write_str(&printable(&Renderer::plain().render(&[group])))
    }
}

impl std::error::Error for Diagnostic {}

/// Messages and fixes quote the source, and reach terminals without the rest too.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_passes_on_a_control_character() {
        let error = Diagnostic::error(Span::default(), "a\tb\x1b[2J").help("c\r\u{9b}");
        assert_eq!(error.message(), "a\u{fffd}b\u{fffd}[2J");
        assert_eq!(error.fix(), Some("c\u{fffd}\u{fffd}"));
    }
}
