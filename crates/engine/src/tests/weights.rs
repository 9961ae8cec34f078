//! That all 128 bits of each weight reach the sums.
//!
//! No outcome shows a weight's length, so these tests know the weights beforehand, as no forger can.

use std::sync::atomic::{AtomicU64, Ordering};

use sigsieve_arith::Threads;

use super::SeededDice;
use super::toy::{Cyclic, H, Residue, Value, Written, signed, to_claims};
use crate::membership::{Sieve, shared_layout};
use crate::weights::Dice;
use crate::{Engine, Exponent, Outcome};

const R: u64 = (1 << 56) - 5;

/// Each draw is seeded with its number.
#[derive(Default)]
struct ForeseenDice {
    draws: AtomicU64,
    /// Makes the second roll of a draw the first with these bits flipped.
    twin: Option<u128>,
}

impl ForeseenDice {
    fn with_twin(flipped: u128) -> Self {
        Self { twin: Some(flipped), ..Self::default() }
    }
}

impl Dice for ForeseenDice {
    fn roll(&self, count: usize) -> Vec<u128> {
        let mut rolls = SeededDice::new(self.draws.fetch_add(1, Ordering::Relaxed)).roll(count);
        if let (Some(flipped), [first, second, ..]) = (self.twin, &mut rolls[..]) {
            *second = *first ^ flipped;
        }
        rolls
    }

    fn shuffle_keys(&self, count: usize) -> Vec<u32> {
        vec![0; count]
    }
}

fn decide(written: &[Vec<Written<R>>], dice: &ForeseenDice) -> Vec<Outcome> {
    Engine::new(Threads::default()).decide_with(to_claims(written), dice)
}

/// Pairs of equations whose errors cancel under the first two weights of this draw, and no others.
/// The errors are in signatures, in exponents and in factors.
fn cancelling_under(draw: u64) -> [[Written<R>; 2]; 3] {
    let rolls = SeededDice::new(draw).roll(2);
    let [first, second] = [0, 1].map(|at| Residue::<R>((rolls[at] % u128::from(R)) as u64 + 1));
    let errors = [second, -first];
    let term = |error| (Value::Hashed(5), Value::Trusted(3), Exponent::Of(error));
    [
        errors.map(|error| signed(3, 5, error.0, 0)),
        errors.map(|error| Written { terms: vec![term(error)], factors: Vec::new() }),
        errors.map(|error| Written { terms: Vec::new(), factors: vec![(2, Exponent::Of(error))] }),
    ]
}

#[test]
fn each_equation_is_raised_to_all_of_its_own_weight() {
    for (draw, expected) in [(0, Outcome::Holds), (1, Outcome::Fails)] {
        for pair in cancelling_under(draw) {
            assert_eq!(decide(&[pair.to_vec()], &ForeseenDice::default()), [expected]);
            let apart = pair.map(|equation| vec![equation]);
            assert_eq!(decide(&apart, &ForeseenDice::default()), [expected; 2]);
        }
    }
}

#[test]
fn the_claims_beside_an_outsider_get_new_whole_weights() {
    for (draw, expected) in [(0, Outcome::Fails), (1, Outcome::Holds)] {
        for [first, second] in cancelling_under(draw) {
            let written = [first, second, signed(3, 7, 0, H / 3)].map(|equation| vec![equation]);
            assert_eq!(
                decide(&written, &ForeseenDice::default()),
                [expected, expected, Outcome::NotInSubgroup]
            );
        }
    }
}

#[test]
fn every_bit_of_a_weight_keeps_outsiders_from_cancelling() {
    let mut points: Vec<_> = (1..=1000).map(|logarithm| H * logarithm).collect();
    (points[0], points[1]) = (points[0] + H / 3 * R, points[1] + (H - H / 3) * R);
    let outsiders = |flipped| {
        let sieve = Sieve { threads: &Threads::default(), dice: &ForeseenDice::with_twin(flipped) };
        let members = sieve.sift::<Cyclic<H, R>>(&points.iter().collect::<Vec<_>>(), false);
        members.into_iter().filter(|is_member| !is_member).count()
    };
    assert_eq!(outsiders(0), 0, "under one weight the two cancel");
    for bit in 0..128 {
        assert_eq!(outsiders(1 << bit), 2, "bit {bit}");
    }
}

#[test]
fn every_bit_counts_on_shared_buckets_too() {
    assert!(shared_layout::<Cyclic<H, R>>(1000, 1000).is_some());
    let mut written: Vec<_> = (1..=1000).map(|message| vec![signed(3, message, 0, 0)]).collect();
    (written[0][0], written[1][0]) = (signed(3, 1, 0, H / 3), signed(3, 2, 0, H - H / 3));
    for bit in 0..128 {
        let outcomes = decide(&written, &ForeseenDice::with_twin(1 << bit));
        assert_eq!(outcomes[..2], [Outcome::NotInSubgroup; 2], "bit {bit}");
    }
}

/// An exponent of zero takes the weight away, so shared buckets would never see the point.
#[test]
fn an_outsider_is_found_whatever_its_exponent() {
    let mut written: Vec<_> = (1..=1000).map(|message| vec![signed(3, message, 0, 0)]).collect();
    let term = (Value::Unchecked(0, H / 3), Value::Trusted(1), Exponent::Of(Residue(0)));
    written[0] = vec![Written { terms: vec![term], factors: Vec::new() }];
    assert_eq!(decide(&written, &ForeseenDice::default())[0], Outcome::NotInSubgroup);
}
