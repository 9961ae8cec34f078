//! The batched SDL: the scheme's own text, and three functions that verify a batch.

mod code;
mod functions;
mod joined;
mod names;
mod parameters;
mod pieces;

pub use parameters::Parameter;
pub use pieces::Pieces;

use crate::description::GENERATED;
use crate::machine::is_built_in;
use crate::syntax::{Kind, each_expression};
use crate::{Compiled, Description, Diagnostic, Result, Source, Span};

pub(super) fn write(compiled: &Compiled) -> Result<String> {
    let [scheme] = &compiled.schemes[..] else {
        return write(&joined::compile(compiled)?);
    };
    let written = || {
        check_calls(scheme)?;
        let added = functions::write(scheme, &compiled.verifier)?;
        check_built_ins(scheme, &added)?;
        let text = format!("{}\n{added}", without_generated(scheme).trim_end());
        read_back(&scheme.source.label, &text).map(|_| text)
    };
    written().map_err(|error: Diagnostic| error.within(&scheme.source))
}

/// What is written can outgrow the limits on a description.
fn read_back(label: &str, text: &str) -> Result<Description> {
    Description::read(Source::new(label, text)).map_err(|error| refusal(error.message()))
}

fn refusal(why: &str) -> Diagnostic {
    refusal_at(Span::default(), why)
}

fn refusal_at(span: Span, why: &str) -> Diagnostic {
    Diagnostic::error(span, format!("the batched SDL cannot be written: {why}"))
}

fn without_generated(scheme: &Description) -> String {
    let text = &*scheme.source.text;
    let (mut kept, mut rest) = (String::new(), 0);
    for (name, function) in &scheme.functions {
        if GENERATED.contains(&&**name) {
            let start = text[..function.name.span.start].rfind('\n').map_or(0, |end| end + 1);
            kept += &text[rest..start];
            rest = start;
            for line in text[start..].split_inclusive('\n') {
                rest += line.len();
                let words: String =
                    line.split('#').take(1).flat_map(str::split_whitespace).collect();
                // Functions do not nest, so the first such line is this one's.
                if words.to_ascii_lowercase().starts_with("end::func:") {
                    break;
                }
            }
        }
    }
    kept + &text[rest..]
}

/// The scheme must not rely on a function that is about to be replaced.
fn check_calls(scheme: &Description) -> Result<()> {
    let mut found = None;
    for function in scheme.own_functions().chain(&scheme.hint) {
        each_expression(&function.body, &mut |expression| {
            if let Kind::Call(name, _) = &expression.kind
                && GENERATED.contains(&&**name)
            {
                found = Some(refusal_at(expression.span, &format!("it would replace `{name}`")));
            }
        });
    }
    found.map_or(Ok(()), |error| Err(error.help("give that function another name")))
}

/// A file's function hides the built-in one of its name.
fn check_built_ins(scheme: &Description, added: &str) -> Result<()> {
    let is_called = |name: &str| {
        let words = added.split_inclusive(|sign: char| !sign.is_ascii_alphanumeric());
        words.filter_map(|word| word.strip_suffix(['(', '{'])).any(|word| word == name)
    };
    match scheme.functions.iter().find(|(name, _)| is_built_in(name) && is_called(name)) {
        Some((name, function)) => {
            Err(refusal_at(function.name.span, &format!("it needs the built-in `{name}`"))
                .help("give this function another name"))
        }
        None => Ok(()),
    }
}
