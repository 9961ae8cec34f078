//! The base field.
#![allow(unsafe_code)]

use std::hash::{Hash, Hasher};
use std::ops::Neg;

use blst::blst_fp;

use super::{blst_call, blst_operator};
use crate::{Field, Ring};

/// The prime `p`.
pub(super) const MODULUS: [u64; 6] = limbs_from_hex(
    "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab",
);

/// An integer modulo `p`, kept as blst keeps it: times 2³⁸⁴, fully reduced.
#[derive(Clone, Copy, Debug, Eq)]
#[repr(transparent)]
pub struct Fp(pub(super) blst_fp);

impl Fp {
    /// The length of the encoding.
    pub(super) const BYTES: usize = 48;

    /// The element whose Montgomery form is `limbs`, which must be below `p`.
    pub(crate) const fn from_montgomery(limbs: [u64; 6]) -> Self {
        Self(blst_fp { l: limbs })
    }

    /// A constant, converted while compiling.
    pub(crate) const fn from_hex(digits: &str) -> Self {
        Self::from_montgomery(shift_modulo(limbs_from_hex(digits), 384))
    }

    /// Reads a big-endian integer, unless it is `p` or more.
    pub(super) fn from_bytes(bytes: &[u8; Self::BYTES]) -> Option<Self> {
        let (words, _) = bytes.as_chunks();
        let limbs = std::array::from_fn(|limb| u64::from_be_bytes(words[5 - limb]));
        let into_montgomery =
            const { Self::from_montgomery(shift_modulo([1, 0, 0, 0, 0, 0], 768)) };
        minus_modulus(limbs).is_none().then(|| Self::from_montgomery(limbs) * into_montgomery)
    }

    /// Reduces a big-endian integer of 64 bytes.
    pub(crate) fn from_wide(bytes: &[u8; 64]) -> Self {
        let mut result = blst_fp::default();
        // SAFETY: `bytes` has the stated length.
        unsafe { blst::blst_fp_from_be_bytes(&mut result, bytes.as_ptr(), bytes.len()) };
        Self(result)
    }

    /// The value in `0..p`, big-endian.
    pub(super) fn to_bytes(self) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        // SAFETY: blst writes 48 bytes.
        unsafe { blst::blst_bendian_from_fp(bytes.as_mut_ptr(), &self.0) };
        bytes
    }

    /// Whether the value in `0..p` is odd.
    pub(super) fn is_odd(self) -> bool {
        self.to_bytes()[Self::BYTES - 1] & 1 == 1
    }

    /// Whether the value exceeds that of its opposite: just then doubling subtracts the odd `p`.
    pub(super) fn is_in_upper_half(self) -> bool {
        self.double().is_odd()
    }

    /// A root of this element or, if it has none, of its opposite.
    pub(super) fn root_up_to_sign(self) -> Self {
        // blst leaves the power (p + 1) / 4 even when it fails, but does not promise to.
        let root: Self = blst_call!(blst_fp_sqrt(self));
        let square = root.square();
        if square == self || square == -self { root } else { blst_call!(blst_fp_sqrt(-self)) }
    }
}

pub(super) const fn limbs_from_hex(digits: &str) -> [u64; 6] {
    let digits = digits.as_bytes();
    let (mut limbs, mut place) = ([0; 6], 0);
    while place < digits.len() {
        let digit = (digits[digits.len() - 1 - place] as char).to_digit(16).expect("a hex digit");
        limbs[place / 16] |= (digit as u64) << (4 * (place % 16));
        place += 1;
    }
    limbs
}

/// `limbs - p`, unless that is negative.
pub(super) const fn minus_modulus(mut limbs: [u64; 6]) -> Option<[u64; 6]> {
    let (mut borrow, mut limb) = (0, 0);
    while limb < 6 {
        let difference = limbs[limb] as i128 - MODULUS[limb] as i128 + borrow;
        (limbs[limb], borrow) = (difference as u64, difference >> 64);
        limb += 1;
    }
    if borrow == 0 { Some(limbs) } else { None }
}

/// The same integer, from limbs of `from` bits to limbs of `to` bits.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) const fn regroup<const N: usize>(limbs: &[u64], from: usize, to: usize) -> [u64; N] {
    let (mut result, mut pending, mut bits) = ([0; N], 0u128, 0);
    let (mut read, mut written) = (0, 0);
    while written < N {
        if bits < to && read < limbs.len() {
            pending |= (limbs[read] as u128) << bits;
            (bits, read) = (bits + from, read + 1);
        } else {
            result[written] = (pending & ((1 << to) - 1)) as u64;
            (pending, bits, written) = (pending >> to, bits.saturating_sub(to), written + 1);
        }
    }
    result
}

/// `limbs · 2^shift mod p`, for constants.
pub(super) const fn shift_modulo(mut limbs: [u64; 6], mut shift: usize) -> [u64; 6] {
    assert!(minus_modulus(limbs).is_none());
    while shift > 0 {
        let mut limb = 5;
        while limb > 0 {
            limbs[limb] = limbs[limb] << 1 | limbs[limb - 1] >> 63;
            limb -= 1;
        }
        limbs[0] <<= 1;
        if let Some(reduced) = minus_modulus(limbs) {
            limbs = reduced;
        }
        shift -= 1;
    }
    limbs
}

blst_operator!(Fp, Add, add, blst_fp_add);
blst_operator!(Fp, Sub, sub, blst_fp_sub);
blst_operator!(Fp, Mul, mul, blst_fp_mul);

impl Neg for Fp {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl PartialEq for Fp {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        // Unequal elements nearly always differ in their first limb.
        self.0.l[0] == other.0.l[0] && self.0.l == other.0.l
    }
}

impl Hash for Fp {
    fn hash<H: Hasher>(&self, state: &mut H) {
        u64::hash_slice(&self.0.l, state);
    }
}

impl Ring for Fp {
    #[inline(never)]
    fn square(self) -> Self {
        blst_call!(blst_fp_sqr(self))
    }

    #[inline(never)]
    fn triple(self) -> Self {
        blst_call!(blst_fp_mul_by_3(self))
    }
}

impl Field for Fp {
    const ZERO: Self = Self::from_montgomery([0; 6]);
    const ONE: Self = Self::from_hex("1");

    fn invert(self) -> Self {
        blst_call!(blst_fp_inverse(self))
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;
    use crate::testing::{Sample, rng};

    fn integer(value: Fp) -> BigUint {
        BigUint::from_bytes_be(&value.to_bytes())
    }

    #[test]
    fn arithmetic_agrees_with_big_integers() {
        let p = integer(-Fp::ONE) + 1u8;
        assert_eq!(p.to_u64_digits(), MODULUS);
        let values = Fp::awkward(&mut rng(4), 20);
        for &a in &values {
            assert_eq!(Fp::from_bytes(&a.to_bytes()), Some(a));
            assert_eq!(a.is_in_upper_half(), integer(a) > integer(-a));
            assert_eq!(integer(a.invert()), integer(a).modpow(&(&p - 2u8), &p));
            for &b in &values {
                assert_eq!(integer(a * b), integer(a) * integer(b) % &p);
                assert_eq!(integer(a - b), (integer(a) + &p - integer(b)) % &p);
            }
        }
        assert_eq!(Fp::from_bytes(&p.to_bytes_be().try_into().unwrap()), None);
        assert_eq!(integer(Fp::from_wide(&[0xff; 64])), BigUint::from_bytes_be(&[0xff; 64]) % &p);
    }

    #[test]
    fn shared_inversion_agrees_with_single_ones_and_passes_over_zero() {
        let values = [Fp::awkward(&mut rng(5), 9), Fp::boundaries()].concat();
        for length in 0..values.len() {
            let mut inverses = values[..length].to_vec();
            Fp::invert_all(&mut inverses);
            assert!(
                inverses.iter().zip(&values).all(|(inverse, value)| *inverse == value.invert())
            );
        }
    }
}
