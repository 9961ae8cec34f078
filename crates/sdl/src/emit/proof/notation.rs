//! Gives every variable a symbol that no other has. The users' come first, and the proof's give way.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexSet;

use super::symbol::Symbol;
use super::user_tex::Given;
use crate::emit::variables::{Origin, Variables};
use crate::{Circuit, Op, Type};

/// A text that is longer, or has other signs than letters and digits, gets a symbol.
const LONGEST_QUOTED: usize = 16;

pub(super) struct Notation {
    /// By the variable's number.
    pub(super) symbols: Vec<Symbol>,
    pub(super) letters: Letters,
    /// The hash functions, by tag and range.
    pub(super) hashes: IndexSet<(Arc<str>, Type)>,
    pub(super) texts: IndexSet<Arc<str>>,
    /// For loops, from the outermost inwards.
    counters: Vec<String>,
}

/// The proof's own.
pub(super) struct Letters {
    /// The index of a signature.
    pub(super) signature: String,
    pub(super) batch_size: String,
    pub(super) order: String,
    pub(super) pairing: String,
    pub(super) generator: String,
    pub(super) hash: String,
    pub(super) text: String,
    pub(super) weight: String,
    /// The left side of an equation in normal form.
    pub(super) quotient: String,
    /// The index of an equation.
    pub(super) equation: String,
}

#[derive(Default)]
struct Taken {
    /// Stems and subscripts.
    letters: HashSet<String>,
    /// Whole symbols, with their indices.
    elements: HashSet<String>,
    /// The most primes that each symbol has got.
    primes: HashMap<String, usize>,
    spares: usize,
}

impl Taken {
    fn claim(&mut self, mut symbol: Symbol, elements: &[&[u32]]) -> Symbol {
        let primes = self.primes.entry(symbol.with([])).or_insert(symbol.primes);
        loop {
            let written = |indices: &&[u32]| symbol.with(indices.iter().map(u32::to_string));
            let written: Vec<_> = elements.iter().map(written).collect();
            if !written.iter().any(|element| self.elements.contains(element)) {
                self.elements.extend(written);
                self.letters.extend([symbol.stem.clone()].into_iter().chain(symbol.below.clone()));
                return symbol;
            }
            *primes += 1;
            symbol.primes = *primes;
        }
    }

    /// The first of the `choices` that is free, or else one with an accent that users cannot write.
    fn letter(&mut self, choices: &str) -> String {
        let free = choices.split(' ').find(|&choice| self.letters.insert(choice.into()));
        free.map(String::from).unwrap_or_else(|| {
            self.spares += 1;
            format!("{{\\mathring{{{}}}{}}}", choices.split(' ').next().unwrap_or("x"), self.spares)
        })
    }
}

impl Notation {
    pub(super) fn new(circuit: &Circuit, variables: &Variables, given: &[Given]) -> Self {
        let mut taken = Taken::default();
        let of_users = variables.iter().enumerate().map(|(number, (variable, elements))| {
            let (Origin::Input(scheme, name) | Origin::Assigned(scheme, name)) = &variable.origin
            else {
                return None;
            };
            let symbol = given[*scheme].symbols.get(name).cloned();
            let elements: Vec<_> =
                elements.all.iter().map(|indices| variables.shown(number, indices)).collect();
            Some(taken.claim(symbol.unwrap_or_else(|| Symbol::of_name(name)), &elements))
        });
        let of_users: Vec<_> = of_users.collect();
        let signature = taken.letter(r"j z n \nu");
        let counters: Vec<_> =
            (0..3).map(|_| taken.letter(r"i k t n \ell \mu \nu \kappa")).collect();
        let letters = Letters {
            signature,
            batch_size: taken.letter(r"\eta N"),
            order: taken.letter("q p r"),
            pairing: taken.letter(r"e \hat{e}"),
            generator: taken.letter(r"g P \gamma"),
            hash: taken.letter(r"H \mathcal{H}"),
            text: taken.letter(r"\tau \theta"),
            weight: taken.letter(r"\delta \omega \lambda"),
            quotient: taken.letter(r"E D \Delta"),
            equation: counters[0].clone(),
        };
        let symbols = of_users.into_iter().zip(variables.iter()).map(|(symbol, (variable, _))| {
            symbol.unwrap_or_else(|| match variable.origin {
                Origin::Weight => Symbol::plain(&letters.weight),
                Origin::Quotient => Symbol::plain(&letters.quotient),
                Origin::Random => Symbol::plain(taken.letter(r"\rho r \xi")),
                _ => Symbol::plain(taken.letter(r"T X Y W \Theta \Phi \Psi")),
            })
        });
        let symbols = symbols.collect();
        let (mut hashes, mut texts) = (IndexSet::new(), IndexSet::new());
        for node in circuit.ids().map(|id| &circuit[id]) {
            match &node.op {
                Op::Hash(tag) => _ = hashes.insert((tag.clone(), node.ty)),
                Op::Text(text) if !is_quoted(text) => _ = texts.insert(text.clone()),
                _ => {}
            }
        }
        Self { symbols, letters, hashes, texts, counters }
    }

    /// That of a loop within `depth` others.
    pub(super) fn counter(&self, depth: usize) -> String {
        self.counters.get(depth).cloned().unwrap_or_else(|| format!("\\mathring{{k}}_{{{depth}}}"))
    }

    pub(super) fn hash(&self, tag: &Arc<str>, ty: Type) -> String {
        match self.hashes.get_index_of(&(tag.clone(), ty)) {
            Some(at) if self.hashes.len() > 1 => format!("{}_{{{}}}", self.letters.hash, at + 1),
            _ => self.letters.hash.clone(),
        }
    }

    pub(super) fn text(&self, text: &str) -> String {
        match self.texts.get_index_of(text) {
            Some(at) => format!("{}_{{{}}}", self.letters.text, at + 1),
            None => format!("\\texttt{{\"{text}\"}}"),
        }
    }

    /// The set of a type's values.
    pub(super) fn set(&self, ty: Type) -> String {
        match ty {
            Type::Bool => r"\lbrace 0,1\rbrace".into(),
            Type::Int => r"\mathbb{Z}".into(),
            Type::Str => r"\lbrace 0,1\rbrace^{*}".into(),
            Type::Zr => format!("\\mathbb{{Z}}_{{{}}}", self.letters.order),
            group => format!("\\mathbb{{G}}_{}", &group.name()[1..]),
        }
    }
}

fn is_quoted(text: &str) -> bool {
    text.len() <= LONGEST_QUOTED && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}
