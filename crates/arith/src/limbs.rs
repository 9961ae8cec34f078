//! Integers as arrays of 64-bit limbs, least significant first.
//!
//! The `const` functions derive a curve's constants from its parameters, and are not tuned.

use std::fmt::Debug;

/// An array of limbs, of any length.
pub trait Limbs: Copy + Eq + Debug + Send + Sync + AsRef<[u64]> + AsMut<[u64]> + 'static {
    /// The integer 0.
    const ZERO: Self;

    /// The big-endian integer, if it fits.
    #[inline]
    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut limbs = Self::ZERO;
        let (top, words) = bytes.as_rchunks();
        let top = (!top.is_empty())
            .then(|| top.iter().fold(0, |limb, &byte| limb << 8 | u64::from(byte)));
        let words = words.iter().rev().map(|&word| u64::from_be_bytes(word));
        for (index, limb) in words.chain(top).enumerate() {
            *limbs.as_mut().get_mut(index)? = limb;
        }
        Some(limbs)
    }

    /// The lowest `length` bytes, big-endian.
    fn to_bytes(&self, length: usize) -> Vec<u8> {
        (0..length).rev().map(|byte| window(self.as_ref(), 8 * byte) as u8).collect()
    }

    /// The integer without its lowest `bits` bits.
    fn shifted_down(mut self, bits: usize) -> Self {
        for index in 0..self.as_ref().len() {
            self.as_mut()[index] = window(self.as_ref(), 64 * index + bits);
        }
        self
    }
}

impl<const N: usize> Limbs for [u64; N] {
    const ZERO: Self = [0; N];
}

/// The 64 bits from bit `offset` up.
#[inline(always)]
pub(crate) const fn window(limbs: &[u64], offset: usize) -> u64 {
    let index = offset / 64;
    let low = if index < limbs.len() { limbs[index] } else { 0 };
    let high = if index + 1 < limbs.len() { limbs[index + 1] } else { 0 };
    (((high as u128) << 64 | low as u128) >> (offset % 64)) as u64
}

/// The length in bits.
#[inline]
pub(crate) const fn bits(limbs: &[u64]) -> usize {
    let mut length = limbs.len();
    while length > 0 && limbs[length - 1] == 0 {
        length -= 1;
    }
    if length == 0 { 0 } else { 64 * length - limbs[length - 1].leading_zeros() as usize }
}

/// The same integer in `N` limbs, or its lowest `N`.
#[inline(always)]
pub const fn resize<const N: usize>(limbs: &[u64]) -> [u64; N] {
    let (mut resized, mut index) = ([0; N], 0);
    while index < N && index < limbs.len() {
        resized[index] = limbs[index];
        index += 1;
    }
    resized
}

/// The integer with these lower-case hex digits, among which may be spaces.
pub const fn from_hex<const N: usize>(text: &str) -> [u64; N] {
    let (mut limbs, mut place, mut rest) = ([0; N], 0, text.as_bytes());
    while let [before @ .., last] = rest {
        rest = before;
        let digit = match *last {
            b' ' => continue,
            b'0'..=b'9' => *last - b'0',
            b'a'..=b'f' => *last - b'a' + 10,
            _ => panic!("not a hex digit"),
        };
        limbs[place / 16] |= (digit as u64) << (place % 16 * 4);
        place += 1;
    }
    limbs
}

/// The wrapped sum, and the carry.
pub(crate) const fn add<const N: usize>(mut a: [u64; N], b: &[u64; N]) -> ([u64; N], bool) {
    let (mut carry, mut index) = (0, 0);
    while index < N {
        let sum = a[index] as u128 + b[index] as u128 + carry;
        (a[index], carry) = (sum as u64, sum >> 64);
        index += 1;
    }
    (a, carry != 0)
}

/// The wrapped difference, and the borrow.
pub(crate) const fn subtract<const N: usize>(mut a: [u64; N], b: &[u64; N]) -> ([u64; N], bool) {
    let (mut borrow, mut index) = (0, 0);
    while index < N {
        let difference = a[index] as i128 - b[index] as i128 + borrow;
        (a[index], borrow) = (difference as u64, difference >> 64);
        index += 1;
    }
    (a, borrow != 0)
}

/// The quotient, wrapped, and the remainder of `value · 2^shift` by `divisor`.
pub(crate) const fn divide_shifted<const N: usize>(
    value: &[u64],
    shift: usize,
    divisor: &[u64; N],
) -> ([u64; N], [u64; N]) {
    let (mut quotient, mut remainder, mut bit) = ([0; N], [0; N], bits(value) + shift);
    while bit > 0 {
        bit -= 1;
        let (mut doubled, carry) = add(remainder, &remainder);
        doubled[0] |= if bit >= shift { window(value, bit - shift) & 1 } else { 0 };
        let (less, borrow) = subtract(doubled, divisor);
        let fits = carry || !borrow;
        remainder = if fits { less } else { doubled };
        quotient = add(quotient, &quotient).0;
        quotient[0] |= fits as u64;
    }
    (quotient, remainder)
}

/// Writes `a · b` to `product`, which is zero and as long as both together.
#[inline(always)]
pub(crate) fn multiply(a: &[u64], b: &[u64], product: &mut [u64]) {
    for (row, &a) in a.iter().enumerate() {
        let mut carry = 0;
        for (limb, &b) in product[row..].iter_mut().zip(b) {
            (*limb, carry) = a.carrying_mul_add(b, *limb, carry);
        }
        product[row + b.len()] = carry;
    }
}
