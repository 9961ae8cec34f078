//! From the tree to files.

mod body;
mod cpp;
mod expressions;
mod literals;
mod python;
mod rust;
mod wrap;

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use sigsieve_sdl::{Compiled, WEIGHT_BITS};

use crate::Language;
use crate::lower::Unit;
use crate::names::{Names, identifier};
use crate::tree::{Function, Ty};
use literals::plain;

/// All that is printed, with its names.
pub(crate) struct Module<'a> {
    unit: &'a Unit<'a>,
    /// The scheme's name as an identifier.
    stem: String,
    /// The functions in their order: the file's, and then ours.
    names: IndexMap<usize, String>,
    fields: HashMap<&'static str, Vec<String>>,
    /// The identifier and the value of each of the scheme's.
    parameters: IndexMap<String, (String, i128)>,
    /// What no variable may be called.
    taken: Names,
    crossover: u64,
    checkout: &'a str,
}

impl<'a> Module<'a> {
    pub(crate) fn new(
        unit: &'a Unit<'a>,
        compiled: &Compiled,
        roots: &[usize],
        checkout: &'a str,
    ) -> Self {
        let mut taken = Names::default();
        let reached: IndexSet<_> = roots.iter().flat_map(|&root| unit.reached_from(root)).collect();
        // The functions that users call get the first choice of names.
        let mut names = HashMap::new();
        for &number in roots.iter().chain(&reached) {
            let function = &unit.functions[number];
            let is_fixed = function.purpose.is_some()
                && (function.is_exported || !function.name.ends_with("_sent"));
            names.entry(number).or_insert_with(|| {
                if is_fixed { function.name.clone() } else { taken.fresh(&function.name) }
            });
        }
        let mut stated = unit.scheme.parameters.clone();
        stated.entry("N".into()).or_insert(compiled.goal.batch_size.into());
        stated.entry("secparam".into()).or_insert(WEIGHT_BITS.into());
        let mut with_parameters = taken.clone();
        let parameters = stated
            .into_iter()
            .map(|(name, value)| (name.clone(), (with_parameters.fresh(&name), value)))
            .collect();
        let fields = unit.structures.iter().map(|(&structure, fields)| {
            let mut taken = Names::default();
            (structure, fields.keys().map(|field| taken.fresh(field)).collect())
        });
        Self {
            unit,
            stem: identifier(&unit.scheme.name),
            names: reached.into_iter().map(|number| (number, names[&number].clone())).collect(),
            fields: fields.collect(),
            parameters,
            taken,
            crossover: compiled.crossover().unwrap_or(1),
            checkout,
        }
    }

    pub(crate) fn files(&self, language: Language) -> Vec<(String, String)> {
        match language {
            Language::Rust => self.rust(),
            Language::Python => self.python(),
            Language::Cpp => self.cpp(),
        }
    }

    fn fields(&self, structure: &Ty) -> &[String] {
        let Ty::Named(name) = structure else { unreachable!("only structures have fields") };
        &self.fields[name]
    }

    /// The name and the type of each field.
    fn structure(&self, name: &str) -> impl Iterator<Item = (&String, &Ty)> {
        self.fields[name].iter().zip(self.unit.structures[name].values())
    }

    fn functions(&self) -> impl Iterator<Item = (&str, &'a Function)> {
        self.names.iter().map(|(&number, name)| (&**name, &self.unit.functions[number]))
    }

    /// The comment at the top of the main file.
    fn heading(&self, prefix: &str) -> String {
        let (scheme, mut text) = (self.unit.scheme, String::new());
        let about = scheme
            .settings
            .about
            .as_ref()
            .map_or(String::new(), |about| format!(" ({})", plain(about)));
        let paragraphs = [
            &format!(
                "The scheme {}{about} and its batch verifier, on BLS12-381.",
                plain(&scheme.name)
            ),
            "",
            "Written by `sigsieve compile`. The scheme's own functions come first. `precompute`, `terms` and \
             `batch_equation` are the last step of the proof that `--emit markdown` writes with the same flags. \
             The parameters are built into those three: to change one, compile again.",
        ];
        paragraphs.into_iter().for_each(|paragraph| wrap::prose(paragraph, prefix, 0, &mut text));
        text
    }
}

/// The lines that a function has above it in the file.
fn comment(function: &Function, prefix: &str, depth: usize, out: &mut String) {
    if !function.comment.is_empty() {
        wrap::prose(&plain(&function.comment.join(" ")), prefix, depth, out);
    }
}
