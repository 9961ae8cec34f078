//! Symmetric pairings in small characteristic. All three are broken.

pub mod binary;
pub mod bls;
pub mod e1;
pub mod e2;
pub mod genus2;
pub mod ibe;
#[cfg(test)]
pub(crate) mod laws;
pub mod protocol;

use std::fmt::Debug;
use std::ops::{Add, Neg};

use num_bigint::BigUint;
use sigsieve_arith::{Field, Ring};

use crate::Flaw;

/// A curve with its pairing `G1 × G1 → GT`.
pub trait Setting: 'static {
    /// The curve's name in the paper, with its field.
    const NAME: &'static str;

    /// A point, or a class of divisors. It need not be in `G1`.
    type Element: Copy + Eq + Debug + Add<Output = Self::Element> + Neg<Output = Self::Element>;
    /// An element of the extension field that holds `GT`.
    type Target: Field;

    /// The zero of `G1`.
    const IDENTITY: Self::Element;
    /// The one of `GT`.
    const ONE: Self::Target = <Self::Target as Field>::ONE;

    /// The order `n` of `G1` and of `GT`.
    fn order() -> BigUint;
    /// A fixed generator of `G1`.
    fn generator() -> Self::Element;
    /// A multiple of any element of the curve.
    fn times(element: Self::Element, scalar: &BigUint) -> Self::Element;
    /// Whether an element of the curve is in `G1`.
    fn is_member(element: Self::Element) -> bool;
    /// An element of `G1` other than the identity.
    fn hash(tag: &[u8], message: &[u8]) -> Self::Element;
    /// The reduced η_T pairing.
    fn pair(left: Self::Element, right: Self::Element) -> Self::Target;
    /// A power in `GT`.
    fn power(value: Self::Target, exponent: &BigUint) -> Self::Target {
        power_in_radix::<Self>(value, exponent, 16, |power| {
            power.square().square().square().square()
        })
    }

    /// The one encoding of an element.
    fn encode(element: Self::Element) -> Vec<u8>;
    /// The element of `G1` with this encoding.
    fn decode(bytes: &[u8]) -> Result<Self::Element, Flaw>;
    /// Bytes that differ for different values, for deriving keys.
    fn target_bytes(value: Self::Target) -> Vec<u8>;
}

/// A curve of genus 2. Its degenerate divisors have one point, and pair faster.
pub trait GenusTwo: Setting {
    /// Whether the divisor has exactly one point.
    fn is_degenerate(element: Self::Element) -> bool;
    /// A degenerate element of `G1`.
    fn hash_degenerate(tag: &[u8], message: &[u8]) -> Self::Element;
}

/// Whether the element's `degree` conjugates sum to zero, which is to say that it is in `G1`.
/// `frobenius` raises each coordinate to the characteristic, so many times.
///
/// The sum is an element over the prime field, and those form the subgroup of order `h`. So the map
/// is zero on `G1`, and on that subgroup it multiplies by `degree`, which is prime to `h`.
pub(crate) fn is_traceless<S: Setting>(
    element: S::Element,
    degree: usize,
    frobenius: fn(S::Element, usize) -> S::Element,
) -> bool {
    trace(element, degree, frobenius) == S::IDENTITY
}

/// The sum of an element's `degree` conjugates, doubling their number at each step.
fn trace<T: Copy + Add<Output = T>>(element: T, degree: usize, frobenius: fn(T, usize) -> T) -> T {
    let mut sum = element;
    for bit in (0..degree.ilog2()).rev() {
        sum = sum + frobenius(sum, degree >> (bit + 1));
        if degree >> bit & 1 == 1 {
            sum = element + frobenius(sum, 1);
        }
    }
    sum
}

/// A power by fixed windows, where `shift` raises to the power `radix`.
fn power_in_radix<S: Setting + ?Sized>(
    value: S::Target,
    exponent: &BigUint,
    radix: u32,
    shift: fn(S::Target) -> S::Target,
) -> S::Target {
    let powers = std::iter::successors(Some(S::ONE), |&power| Some(power * value));
    let powers: Vec<_> = powers.take(radix as usize).collect();
    let digits = exponent.to_radix_be(radix).into_iter();
    digits.fold(S::ONE, |power, digit| shift(power) * powers[usize::from(digit)])
}
