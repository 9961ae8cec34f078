//! The random weights of combined tests.

use sigsieve_arith::msm::Multiplier;
use sigsieve_arith::{Limbs, PrimeField};

/// The greatest length of a weight, which is uniform in `1..=2¹²⁸`.
pub(crate) const WEIGHT_BITS: usize = 129;

/// A source of randomness. It is private, so that only this crate's tests can supply another.
pub(crate) trait Dice: Sync {
    /// Independent uniform values.
    fn roll(&self, count: usize) -> Vec<u128>;

    /// Fresh, independent weights.
    fn weights(&self, count: usize) -> Vec<Multiplier> {
        let successor = |roll: u128| match roll.checked_add(1) {
            Some(weight) => weight.into(),
            None => Multiplier::from_limbs([0, 0, 1, 0]),
        };
        self.roll(count).into_iter().map(successor).collect()
    }

    /// Keys that shuffle what is sorted by them. They affect the time of a search alone.
    fn shuffle_keys(&self, count: usize) -> Vec<u32> {
        let quarters = |roll: u128| [0, 32, 64, 96].map(|shift| (roll >> shift) as u32);
        self.roll(count.div_ceil(4)).into_iter().flat_map(quarters).take(count).collect()
    }
}

/// The operating system's random source, asked anew each time. No state survives a `fork`.
pub(crate) struct SystemDice;

impl Dice for SystemDice {
    fn roll(&self, count: usize) -> Vec<u128> {
        let mut bytes = vec![[0; 16]; count];
        getrandom::fill(bytes.as_flattened_mut()).expect("the system's random source has failed");
        bytes.into_iter().map(u128::from_le_bytes).collect()
    }
}

/// Independent weights from the operating system, uniform in `1..=2^(128 + extra_bits)`.
///
/// # Panics
///
/// If the field is too small for them to be distinct and non-zero, or the source fails.
pub fn fresh_weights<F: PrimeField>(count: usize, extra_bits: usize) -> Vec<F> {
    assert!(extra_bits < 64 && WEIGHT_BITS + extra_bits < F::BITS);
    let extras = SystemDice.roll(if extra_bits == 0 { 0 } else { count });
    let weight = |(index, roll): (usize, u128)| {
        let extra = extras.get(index).map_or(0, |&extra| extra as u64 & ((1 << extra_bits) - 1));
        let mut limbs = F::Limbs::ZERO;
        limbs.as_mut()[..3].copy_from_slice(&[roll as u64, (roll >> 64) as u64, extra]);
        F::reduce(limbs) + F::ONE
    };
    SystemDice.roll(count).into_iter().enumerate().map(weight).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn weights_are_distinct_and_use_all_their_bits() {
        let draws = [SystemDice.weights(2000), SystemDice.weights(2000)].concat();
        assert_eq!(draws.iter().map(Multiplier::limbs).collect::<HashSet<_>>().len(), 4000);
        for bit in 0..128 {
            let set = draws.iter().filter(|weight| weight.limbs()[bit / 64] >> (bit % 64) & 1 == 1);
            // More than 12 standard deviations either way.
            assert!((1600..2400).contains(&set.count()), "bit {bit}");
        }
    }

    #[test]
    fn weights_in_a_field_have_exactly_the_bits_asked_for() {
        use sigsieve_arith::Numbered;
        use sigsieve_arith::dsa::{Radix, curves::K163};
        for extra in [0, 8] {
            let weights = fresh_weights::<<K163 as Radix>::Scalar>(4000, extra);
            assert_eq!(weights.iter().collect::<HashSet<_>>().len(), 4000);
            for bit in 0..192 {
                let set = weights
                    .iter()
                    .filter(|weight| weight.to_limbs()[bit / 64] >> (bit % 64) & 1 == 1);
                let expected = if bit < 128 + extra { 1600..2400 } else { 0..1 };
                assert!(expected.contains(&set.count()), "bit {bit}");
            }
        }
    }

    #[test]
    fn the_extreme_rolls_give_one_and_two_to_the_128() {
        struct Extremes;
        impl Dice for Extremes {
            fn roll(&self, _: usize) -> Vec<u128> {
                vec![0, u128::MAX]
            }
        }
        let weights = Extremes.weights(2);
        assert_eq!(weights, [Multiplier::ONE, Multiplier::from_limbs([0, 0, 1, 0])]);
        assert_eq!(weights[1].bits(), WEIGHT_BITS);
    }
}
