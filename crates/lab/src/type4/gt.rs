//! The target group, and its encoding in a third of `F_p¹²`.
//!
//! An element other than one is `(a + w) / (a - w)` for one `a = a₀ + a₁v + a₂v²`, because its norm
//! to `F_p⁶` is one. So is its norm to `F_p⁴`, which comes to `3a₀a₁ = 1 + 3ξa₂²`. The right side
//! is never zero, as `ξ` is no square. So `a₁` and `a₂` say all, and zeros are free to stand for
//! one.

use std::ops::Mul;

use sigsieve_arith::{Field, Numbered, Ring};

use super::tower::Storey;
use super::{Fp2, Fp6, Fp12, Quadratic, Scalar, Tally, Uncounted};
use crate::Flaw;
use crate::integers::integer;

/// An `n`-th root of one in `F_p¹²`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gt<T = Uncounted>(pub(super) Fp12<T>);

impl<T: Tally> Gt<T> {
    /// The neutral element.
    pub const ONE: Self = Self(Fp12::ONE);

    /// A power.
    pub fn power(self, exponent: Scalar) -> Self {
        Self(self.0.power(&integer(&exponent.to_limbs())))
    }

    /// The one encoding.
    pub fn encode(self) -> Vec<bool> {
        let Quadratic(even, odd) = self.0;
        // Only one has `odd = 0`, whose inverse is zero.
        let Fp6(_, a1, a2) = (even + Fp6::ONE) * odd.invert();
        [a1.to_bits(), a2.to_bits()].concat()
    }

    /// The element with this encoding.
    pub fn decode(bits: &[bool]) -> Result<Self, Flaw> {
        let (a1, a2) = bits.split_at(bits.len() / 2);
        let (a1, a2) = Fp2::<T>::from_bits(a1).zip(Fp2::from_bits(a2)).ok_or(Flaw::Encoding)?;
        if a1.is_zero() {
            return a2.is_zero().then_some(Self::ONE).ok_or(Flaw::Encoding);
        }
        let a0 = (Fp2::ONE + a2.square().times_xi().triple()) * a1.triple().invert();
        let numerator = Quadratic(Fp6(a0, a1, a2), Fp6::ONE);
        let value = numerator * numerator.conjugate().invert();
        // The value is in the cyclotomic subgroup by its making, and `n = p - 6z²`.
        let twice = value.cyclotomic_power_z().cyclotomic_power_z().cyclotomic_square();
        let is_member = twice.cyclotomic_square() * twice == value.frobenius();
        is_member.then_some(Self(value)).ok_or(Flaw::NotInSubgroup)
    }
}

impl<T: Tally> Mul for Gt<T> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(self.0 * other.0)
    }
}
