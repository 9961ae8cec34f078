//! The proof that the batch verifier decides what the scheme's own verifier does.

mod argument;
mod cost;
mod document;
pub(super) mod latex;
pub(super) mod markdown;
mod notation;
mod statement;
mod symbol;
mod typeset;
mod user_tex;

use document::{Block, Document, words};
use notation::Notation;
use typeset::Typesetter;
use user_tex::Given;

use super::outline::{Audience, Outline};
use crate::{Compiled, Id, Op};

/// Writes the sections.
struct Author<'a> {
    compiled: &'a Compiled,
    outline: Outline<'a>,
    notation: Notation,
}

pub(super) fn write(compiled: &Compiled) -> Document {
    let given: Vec<_> = compiled.schemes.iter().map(Given::of).collect();
    let apart = given.iter().enumerate().flat_map(|(scheme, given)| {
        given.symbols.keys().filter(|key| key.contains('#')).map(move |key| (scheme, key.clone()))
    });
    let outline = Outline::new(&compiled.verifier, Audience::People { apart: apart.collect() });
    let notation = Notation::new(&compiled.verifier.unrolled.circuit, &outline.variables, &given);
    let author = Author { compiled, outline, notation };

    let names: Vec<_> = compiled.schemes.iter().map(|scheme| &*scheme.name).collect();
    let sections = [
        ("Setting", author.setting()),
        ("Inputs", author.inputs()),
        ("Verifying one signature", author.conditions()),
        ("Deriving the batch equation", author.derivation()),
        ("The batch verifier", author.verifier()),
        ("Cost", author.cost()),
    ];
    let blocks = (sections.into_iter().filter(|(_, blocks)| !blocks.is_empty()))
        .flat_map(|(title, blocks)| [Block::Section(title)].into_iter().chain(blocks));
    Document {
        title: words("Batch verification of ").text(&names.join(" with ")),
        blocks: blocks.collect(),
    }
}

impl Author<'_> {
    fn typesetter(&self) -> Typesetter<'_> {
        Typesetter::new(&self.notation, &self.outline.variables)
    }

    fn equation_count(&self) -> usize {
        self.compiled.verifier.conditions.equations.len()
    }

    /// Whether some node that the proof shows is such.
    fn shows(&self, is_such: impl Fn(&Op, Id) -> bool) -> bool {
        let circuit = &self.compiled.verifier.unrolled.circuit;
        circuit.ids().any(|id| self.outline.has(id) && is_such(&circuit[id].op, id))
    }
}

fn paragraph(text: &str) -> Block {
    Block::Paragraph(words(text))
}
