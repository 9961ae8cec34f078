//! Names that a text does not have.

use std::collections::{HashMap, HashSet};

pub(super) struct Names<'a> {
    /// Every run of letters and digits. An underscore ends one, since `v_i` can mean `v#i`.
    taken: HashSet<&'a str>,
    last_numbers: HashMap<&'static str, usize>,
    twin_suffix: String,
}

impl<'a> Names<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let taken = text.split(|c: char| !c.is_ascii_alphanumeric()).collect();
        let mut names = Self { taken, last_numbers: HashMap::new(), twin_suffix: "G2".into() };
        if text.contains("_G2") {
            names.twin_suffix = names.fresh("G2v");
        }
        names
    }

    pub(super) fn fresh(&mut self, stem: &'static str) -> String {
        let number = self.last_numbers.entry(stem).or_default();
        loop {
            *number += 1;
            let name = format!("{stem}{number}");
            if !self.taken.contains(&*name) {
                return name;
            }
        }
    }

    /// The name of a variable's copy in G2. That in G1 keeps the variable's own.
    pub(super) fn twin(&self, name: &str) -> String {
        format!("{name}_{}", self.twin_suffix)
    }
}
