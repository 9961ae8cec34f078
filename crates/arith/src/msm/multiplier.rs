//! The integers that points are multiplied by, and their digits.

use std::ops::Neg;

/// An integer below 2²⁵⁶ in magnitude.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Multiplier {
    magnitude: [u64; 4],
    negative: bool,
}

impl Multiplier {
    /// The integer 1.
    pub const ONE: Self = Self::from_limbs([1, 0, 0, 0]);

    /// The non-negative integer with these limbs, least significant first.
    pub const fn from_limbs(magnitude: [u64; 4]) -> Self {
        Self { magnitude, negative: false }
    }

    /// The limbs of the magnitude, least significant first.
    pub fn limbs(&self) -> [u64; 4] {
        self.magnitude
    }

    /// Whether the sign is minus.
    pub fn is_negative(&self) -> bool {
        self.negative
    }

    /// The length of the magnitude.
    pub fn bits(&self) -> usize {
        let top = self.magnitude.iter().rposition(|&limb| limb != 0);
        top.map_or(0, |top| 64 * (top + 1) - self.magnitude[top].leading_zeros() as usize)
    }

    /// `width` bits of the magnitude, fewer than 32, from bit `offset` up.
    #[inline]
    pub(crate) fn window(&self, offset: usize, width: usize) -> i32 {
        let limb = |index| u128::from(self.magnitude.get(index).copied().unwrap_or(0));
        let both = limb(offset / 64) | limb(offset / 64 + 1) << 64;
        (both >> (offset % 64)) as i32 & ((1 << width) - 1)
    }

    /// How many [`digit`](Self::digit)s a magnitude of `bits` bits has.
    pub(crate) fn digit_count(bits: usize, width: usize) -> usize {
        (bits + 1).div_ceil(width)
    }

    /// Booth's digit in base `2^width`, at most `2^(width - 1)` in magnitude.
    ///
    /// A window whose top bit is set counts as negative, and the next window makes up for it.
    #[inline]
    pub(crate) fn digit(&self, index: usize, width: usize) -> i32 {
        let with_borrow = match index {
            0 => self.window(0, width) << 1,
            _ => self.window(index * width - 1, width + 1),
        };
        let digit = ((with_borrow + 1) >> 1) - (with_borrow >> width << width);
        if self.negative { -digit } else { digit }
    }
}

impl From<u128> for Multiplier {
    fn from(value: u128) -> Self {
        Self::from_limbs([value as u64, (value >> 64) as u64, 0, 0])
    }
}

impl Neg for Multiplier {
    type Output = Self;

    fn neg(self) -> Self {
        Self { negative: !self.negative, ..self }
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;

    use super::*;
    use crate::testing::{awkward_multipliers, rng};

    fn value(multiplier: &Multiplier) -> BigInt {
        let limbs = multiplier.limbs().into_iter().rev();
        let magnitude = limbs.fold(BigInt::ZERO, |sum, limb| (sum << 64) + limb);
        if multiplier.is_negative() { -magnitude } else { magnitude }
    }

    #[test]
    fn booth_digits_add_up_to_the_integer() {
        for multiplier in awkward_multipliers(&mut rng(1), 300) {
            for width in 1..=16 {
                let mut sum = BigInt::ZERO;
                for index in 0..Multiplier::digit_count(multiplier.bits(), width) {
                    let digit = multiplier.digit(index, width);
                    assert!(digit.abs() <= 1 << (width - 1));
                    sum += BigInt::from(digit) << (index * width);
                }
                assert_eq!(sum, value(&multiplier), "width {width}");
            }
        }
    }
}
