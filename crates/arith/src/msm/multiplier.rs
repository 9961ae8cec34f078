//! The integers that points are multiplied by, and their digits.

use std::ops::Neg;

use crate::{Limbs, limbs};

/// An integer as sign and magnitude.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Multiplier<L = [u64; 4]> {
    magnitude: L,
    negative: bool,
}

impl Multiplier {
    /// The integer 1.
    pub const ONE: Self = Self::from_limbs([1, 0, 0, 0]);
}

impl<L: Limbs> Multiplier<L> {
    /// The non-negative integer with these limbs, least significant first.
    pub const fn from_limbs(magnitude: L) -> Self {
        Self { magnitude, negative: false }
    }

    /// The opposite integer if `condition` holds.
    pub(crate) fn negated_if(self, condition: bool) -> Self {
        Self { negative: self.negative != condition, ..self }
    }

    /// The limbs of the magnitude, least significant first.
    pub fn limbs(&self) -> L {
        self.magnitude
    }

    /// Whether the sign is minus.
    pub fn is_negative(&self) -> bool {
        self.negative
    }

    /// The length of the magnitude.
    pub fn bits(&self) -> usize {
        limbs::bits(self.magnitude.as_ref())
    }

    /// `width` bits of the magnitude, fewer than 31, from bit `offset` up.
    #[inline]
    pub(crate) fn window(&self, offset: usize, width: usize) -> i32 {
        limbs::window(self.magnitude.as_ref(), offset) as i32 & ((1 << width) - 1)
    }

    /// Booth's digit in base `2^width`: signed, and at most `2^(width - 1)` in magnitude.
    ///
    /// A window whose top bit is set counts as negative, and the next window makes up for it. So
    /// any windows will do that cover one bit more than the magnitude has.
    #[inline]
    pub(crate) fn digit(&self, index: usize, width: usize) -> i32 {
        let with_borrow = match index {
            0 => self.window(0, width) << 1,
            _ => self.window(index * width - 1, width + 1),
        };
        let digit = ((with_borrow + 1) >> 1) - (with_borrow >> width << width);
        if self.negative { -digit } else { digit }
    }

    /// The same digits from the lowest, in windows of any widths.
    #[inline]
    pub(crate) fn digits(&self) -> Digits {
        let mut bytes = [0; 88];
        let words = bytes[8..].as_chunks_mut().0.iter_mut();
        words.zip(self.magnitude.as_ref()).for_each(|(word, limb)| *word = limb.to_le_bytes());
        Digits { bytes, borrow_bit: 63, negative: self.negative }
    }

    /// One of the `count` digits in base `2^width` of an odd integer that they can hold, all of them
    /// odd. See Joye and Tunstall, "Exponent Recoding and Regular Exponentiation Algorithms".
    ///
    /// With `t = (k + 2^(count·width) - 1) / 2`, a digit is twice that of `t`, less `2^width - 1`.
    #[inline]
    pub(crate) fn odd_digit(&self, index: usize, count: usize, width: usize) -> i32 {
        assert_eq!(self.window(0, 1), 1);
        let odd = 2 * self.window(index * width + 1, width) + 1;
        let digit = if index + 1 == count { odd } else { odd - (1 << width) };
        if self.negative { -digit } else { digit }
    }

    /// Calls `visit` with the position and value of each non-zero digit of the non-adjacent form
    /// of this width, from the lowest. They are odd, and below `2^(width - 1)` in magnitude.
    #[inline]
    pub(crate) fn sparse_digits(&self, width: usize, mut visit: impl FnMut(usize, i32)) {
        let (length, mut position, mut carry) = (self.bits(), 0, 0);
        while position <= length {
            // A bit that equals the carry gives a zero digit, and leaves the carry as it is.
            let bits = limbs::window(self.magnitude.as_ref(), position);
            let skipped = (bits ^ -i64::from(carry) as u64).trailing_zeros();
            position += skipped as usize;
            if skipped < 64 {
                let odd = self.window(position, width) + carry;
                carry = odd >> (width - 1);
                let digit = odd - (carry << width);
                visit(position, if self.negative { -digit } else { digit });
                position += width;
            }
        }
    }
}

/// The digits of up to nine limbs. As bytes between two words of zeros, a window is one load.
pub(crate) struct Digits {
    bytes: [u8; 88],
    borrow_bit: usize,
    negative: bool,
}

impl Digits {
    /// The magnitude of the next digit, of at most 24 bits, and whether it is negative.
    #[inline]
    pub(crate) fn take(&mut self, width: usize) -> (usize, bool) {
        let word = self.bytes[self.borrow_bit / 8..].first_chunk().expect("within the limbs");
        let with_borrow = u32::from_le_bytes(*word) >> (self.borrow_bit % 8) & ((2 << width) - 1);
        let (value, is_high) = (with_borrow.div_ceil(2), with_borrow >= 1 << width);
        self.borrow_bit += width;
        let magnitude = std::hint::select_unpredictable(is_high, (1 << width) - value, value);
        (magnitude as usize, is_high != self.negative)
    }
}

/// How many [`digit`](Multiplier::digit)s a magnitude of `bits` bits has.
pub(crate) fn digit_count(bits: usize, width: usize) -> usize {
    (bits + 1).div_ceil(width)
}

impl From<u128> for Multiplier {
    fn from(value: u128) -> Self {
        Self::from_limbs([value as u64, (value >> 64) as u64, 0, 0])
    }
}

impl<L: Limbs> Neg for Multiplier<L> {
    type Output = Self;

    fn neg(self) -> Self {
        self.negated_if(true)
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
                let (mut sum, mut digits) = (BigInt::ZERO, multiplier.digits());
                for index in 0..digit_count(multiplier.bits(), width) {
                    let (digit, (magnitude, is_negative)) =
                        (multiplier.digit(index, width), digits.take(width));
                    assert_eq!(digit, magnitude as i32 * if is_negative { -1 } else { 1 });
                    assert!(digit.abs() <= 1 << (width - 1));
                    sum += BigInt::from(digit) << (index * width);
                }
                assert_eq!(sum, value(&multiplier), "width {width}");
            }
        }
    }

    #[test]
    fn odd_digits_add_up_to_the_integer() {
        let multipliers = awkward_multipliers(&mut rng(3), 300);
        for multiplier in multipliers.iter().filter(|multiplier| multiplier.window(0, 1) == 1) {
            for (width, spare) in [(1, 0), (4, 0), (5, 0), (5, 3)] {
                let (count, mut sum) = (multiplier.bits().div_ceil(width) + spare, BigInt::ZERO);
                for index in 0..count {
                    let digit = multiplier.odd_digit(index, count, width);
                    assert!(digit % 2 != 0 && digit.abs() < 1 << width);
                    sum += BigInt::from(digit) << (index * width);
                }
                assert_eq!(sum, value(multiplier), "width {width}");
            }
        }
    }

    #[test]
    fn sparse_digits_are_odd_apart_and_add_up_to_the_integer() {
        for multiplier in awkward_multipliers(&mut rng(2), 300) {
            for width in 2..=6 {
                let (mut sum, mut free) = (BigInt::ZERO, 0);
                multiplier.sparse_digits(width, |position, digit| {
                    assert!(digit % 2 != 0 && digit.abs() < 1 << (width - 1));
                    assert!((free..=multiplier.bits()).contains(&position));
                    sum += BigInt::from(digit) << position;
                    free = position + width;
                });
                assert_eq!(sum, value(&multiplier), "width {width}");
            }
        }
    }
}
