//! Names for the generated code, none of which hides another.

use std::collections::{HashMap, HashSet};

/// What the parser or the machine takes for something else than a variable.
const KEYWORDS: &str = "input output return if elseif else for forinner forall while NOP and AND \
    or on of do True False None";

pub(super) struct Names {
    taken: HashSet<String>,
    /// The last number that was put after each name.
    numbers: HashMap<String, usize>,
}

impl Names {
    /// Within a loop over `y`, SDL reads `v_y` as `v#y`. So a counter must be no name's ending.
    pub(super) fn counter(&mut self, wanted: &str) -> String {
        loop {
            let name = self.fresh(wanted);
            let ending = format!("_{name}");
            if !self.taken.iter().any(|other| other.ends_with(&ending)) {
                return name;
            }
        }
    }

    /// `wanted`, or that with a number.
    pub(super) fn fresh(&mut self, wanted: &str) -> String {
        let wanted = wanted.replace('.', "");
        let (mut name, number) = (wanted.clone(), self.numbers.entry(wanted.clone()).or_insert(1));
        while !self.taken.insert(name.clone()) {
            *number += 1;
            name = format!("{wanted}{number}");
        }
        name
    }
}

impl Default for Names {
    fn default() -> Self {
        Self { taken: KEYWORDS.split(' ').map(String::from).collect(), numbers: HashMap::new() }
    }
}

/// A, B and so on to Z, and then A again.
pub(super) fn letter(number: usize) -> char {
    char::from(b'A' + (number % 26) as u8)
}
