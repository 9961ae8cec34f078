//! Users' names and texts in messages.

use indexmap::IndexSet;
use sigsieve_sdl::{Diagnostic, Span};

/// A user's text, short and with nothing that a terminal or SDL would act on.
pub(crate) fn plain(text: &str) -> String {
    let shown = |character: char| {
        if character == ' ' || character.is_ascii_graphic() || character.is_alphanumeric() {
            character
        } else {
            '?'
        }
    };
    text.chars().take(100).map(shown).collect()
}

pub(crate) fn unknown_name<'a>(
    flag: &str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> Diagnostic {
    let known: IndexSet<_> = known.take(100).map(plain).collect();
    let list = if known.is_empty() { "none".into() } else { Vec::from_iter(known).join(", ") };
    let message = format!("{flag} names `{}`, which the scheme does not have", plain(name));
    Diagnostic::error(Span::default(), message).help(format!("it has {list}"))
}
