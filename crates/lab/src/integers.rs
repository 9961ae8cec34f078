//! Plain big integers.

use num_bigint::BigUint;

/// The integer with these limbs, least significant first.
pub(crate) fn integer(limbs: &[u64]) -> BigUint {
    limbs.iter().rev().fold(BigUint::ZERO, |sum, limb| (sum << 64) + limb)
}

/// A power by squaring and multiplying, which tests hold the others to.
#[cfg(test)]
pub(crate) fn plain_power<F: sigsieve_arith::Field>(base: F, exponent: &BigUint) -> F {
    (0..exponent.bits()).rev().fold(F::ONE, |power, bit| {
        if exponent.bit(bit) { power * power * base } else { power * power }
    })
}
