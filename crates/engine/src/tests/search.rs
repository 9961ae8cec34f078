//! The search alone, on residues that count their bad claims.

use std::ops::Range;

use rand::RngExt;

use crate::history::History;
use crate::search::{Price, Tests, search};

struct Counting {
    is_bad: Vec<bool>,
    tests: usize,
    /// The price of a test, beside 1 for each claim in it.
    overhead: f64,
    alone: f64,
}

impl Tests for Counting {
    type Residue = usize;

    fn len(&self) -> usize {
        self.is_bad.len()
    }

    fn residues(&mut self, ranges: &[Range<usize>]) -> Vec<usize> {
        assert!(ranges.iter().all(|range| !range.is_empty()));
        assert!(ranges.windows(2).all(|pair| pair[0].end <= pair[1].start));
        self.tests += ranges.len();
        ranges
            .iter()
            .map(|range| self.is_bad[range.clone()].iter().filter(|&&bad| bad).count())
            .collect()
    }

    fn hold_alone(&mut self, positions: &[usize]) -> Vec<bool> {
        self.tests += positions.len();
        positions.iter().map(|&position| !self.is_bad[position]).collect()
    }

    fn is_neutral(residue: &usize) -> bool {
        *residue == 0
    }

    fn quotient(whole: &usize, part: &usize) -> usize {
        whole - part
    }

    fn price(&self, size: usize) -> Price {
        let price = 1.0 + self.overhead / size as f64;
        Price { first: price, again: price }
    }

    fn price_alone(&self) -> f64 {
        self.alone
    }
}

fn tests_taken(is_bad: Vec<bool>, history: &mut History, alone: f64) -> usize {
    let mut counting = Counting { is_bad, tests: 0, overhead: 30.0, alone };
    assert_eq!(search(&mut counting, history, 1), counting.is_bad);
    counting.tests
}

#[test]
fn every_pattern_is_found_and_quotients_keep_it_to_one_test_a_claim() {
    let mut carried = History::default();
    for length in 0..=13 {
        for pattern in 0..1u32 << length {
            let is_bad: Vec<_> = (0..length).map(|at| pattern >> at & 1 == 1).collect();
            assert!(tests_taken(is_bad.clone(), &mut History::default(), f64::INFINITY) <= length);
            // Going one by one gives up the quotients of the ranges that were open.
            assert!(tests_taken(is_bad.clone(), &mut History::default(), 20.0) <= length + 4);
            tests_taken(is_bad, &mut carried, 20.0);
        }
    }
}

#[test]
fn bursts_and_lone_claims_are_found_anywhere_in_long_batches() {
    for length in [31, 32, 33, 100, 1000, 5003] {
        for start in (0..length).step_by(length / 29) {
            for burst in [1, 40, length] {
                let is_bad = (0..length).map(|at| (start..start + burst).contains(&at)).collect();
                let tests = tests_taken(is_bad, &mut History::default(), 8.0);
                assert!(
                    tests <= burst.min(length) + 150,
                    "{tests} for {burst} of {length} at {start}"
                );
            }
        }
    }
}

/// Failed ranges are then open when the search turns to claims alone, and again when it turns back.
#[test]
fn a_changing_bad_rate_condemns_no_good_claim() {
    let (mut rng, mut history) = (super::rng(1), History::default());
    for _ in 0..2000 {
        let (length, turn) = (rng.random_range(1..200), rng.random_range(0..100));
        let rates = [(); 2].map(|()| rng.random::<f64>().powi(4));
        let is_bad = (0..length).map(|at| rng.random_bool(rates[usize::from(at < turn)])).collect();
        tests_taken(is_bad, &mut history, 8.0);
    }
}
