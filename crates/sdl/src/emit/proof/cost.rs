//! What batching saves.

use super::document::{Block, words};
use super::{Author, paragraph};
use crate::{Operations, Tally};

/// A row's title, and its count.
type Row = (&'static str, fn(&Operations) -> u64);

const ROWS: [Row; 5] = [
    ("Pairings (Miller loops)", |done| done.pairings),
    ("Final exponentiations", |done| done.final_exponentiations),
    (r"Powers in $\mathbb{G}_1$", |done| done.g1.powers + done.g1.terms),
    (r"Powers in $\mathbb{G}_2$", |done| done.g2.powers + done.g2.terms),
    (r"Powers in $\mathbb{G}_T$", |done| done.gt.powers + done.gt.terms),
];

impl Author<'_> {
    pub(super) fn cost(&self) -> Vec<Block> {
        let (compiled, size) = (self.compiled, &self.notation.letters.batch_size);
        let linear = |tally: &Tally, count: fn(&Operations) -> u64| {
            let each = match count(&tally.each) {
                0 => return format!("${}$", count(&tally.once)),
                1 => size.clone(),
                each => format!("{each}{size}"),
            };
            match count(&tally.once) {
                0 => format!("${each}$"),
                once => format!("${each} + {once}$"),
            }
        };
        let header = [&format!("For ${size}$ signatures"), "One by one", "In a batch"].map(words);
        let mut rows = vec![header.into()];
        for (at, (title, count)) in ROWS.into_iter().enumerate() {
            let [single, batch] =
                [&compiled.single, &compiled.batch].map(|tally| linear(tally, count));
            if at == 0 || single != "$0$" || batch != "$0$" {
                rows.push([title, &single, &batch].map(words).into());
            }
        }
        let verdict = match compiled.crossover() {
            Some(1) => "the batch verifier is the quicker at every size".into(),
            Some(least) => format!("the batch verifier is the quicker for ${size} \\geq {least}$"),
            None => "the batch verifier is no quicker at any size".into(),
        };
        let text = format!(
            "What depends on shared values alone is computed once, and not counted. Powers within a \
             product over the batch form a multi-exponentiation, and cost much less than powers \
             that stand alone. By the compiler's table of operation times, {verdict}."
        );
        vec![paragraph(&text), Block::Table(rows)]
    }
}
