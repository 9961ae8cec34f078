//! Changes to whole words and lines. Most changes to bytes end at the first syntax error.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::files;

/// Numbers at the edges of the limits and of the machine's integers.
const NUMBERS: &str = "0 1 2 3 -1 64 257 513 4294967295 4294967296 9223372036854775808 \
    18446744073709551615 18446744073709551616 85070591730234615865843651857942052863";

pub struct Mutator {
    vocabulary: Vec<String>,
}

/// A stream of choices that follows from libFuzzer's seed.
struct Dice(DefaultHasher);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        limit.hash(&mut self.0);
        self.0.finish() as usize % limit
    }

    fn pick<'a, T>(&mut self, options: &'a [T]) -> &'a T {
        &options[self.below(options.len())]
    }
}

fn is_of_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// Tokens of one kind can stand for each other: numbers, other words, and marks.
fn kind(token: &[u8]) -> (bool, bool) {
    (is_of_word(&token[0]), token[0].is_ascii_digit())
}

impl Mutator {
    /// Learns what a page has between backticks, whole and word by word.
    pub fn new(manual: &str) -> Self {
        let page = files::of_repository(manual).replace("```", "");
        let quoted = page.split('`').skip(1).step_by(2).filter(|quote| quote.len() < 60);
        let words = quoted.clone().flat_map(|quote| quote.split(|c: char| !c.is_alphanumeric()));
        let all = quoted.chain(words).chain(NUMBERS.split(' ')).filter(|word| !word.is_empty());
        let mut vocabulary: Vec<_> = all.map(String::from).collect();
        vocabulary.sort();
        vocabulary.dedup();
        Self { vocabulary }
    }

    /// `text` must not be empty.
    pub fn mutate(&self, text: &[u8], seed: u32) -> Vec<u8> {
        let mut dice = Dice(DefaultHasher::new());
        seed.hash(&mut dice.0);
        let by_lines = dice.below(4) == 0;
        let mut parts: Vec<_> = match by_lines {
            true => text.split_inclusive(|&byte| byte == b'\n').collect(),
            false => text.chunk_by(|a, b| is_of_word(a) && is_of_word(b)).collect(),
        };
        let (mut at, other) = (dice.below(parts.len()), dice.below(parts.len()));
        if !by_lines && dice.below(4) > 0 {
            at += parts[at..].iter().position(|token| is_of_word(&token[0])).unwrap_or(0);
        }
        let span = if by_lines { 1 + dice.below(2) } else { 1 + dice.below(8) };
        let copied = parts[other..parts.len().min(other + span)].to_vec();
        match dice.below(if by_lines { 4 } else { 9 }) {
            0 => drop(parts.drain(at..parts.len().min(at + span))),
            1 => drop(parts.splice(at..at, copied)),
            2 => drop(parts.splice(at..=at, copied)),
            3 => parts.swap(at, other),
            4 | 5 => parts[at] = dice.pick(&self.vocabulary).as_bytes(),
            _ => {
                let mut onwards = parts[other..].iter().chain(&parts);
                parts[at] = onwards.find(|token| kind(token) == kind(parts[at])).unwrap();
            }
        }
        parts.concat()
    }
}
