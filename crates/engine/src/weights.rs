//! The random weights of combined tests.

use sigsieve_arith::msm::Multiplier;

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
