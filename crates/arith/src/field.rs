//! What formulas need from their coordinates.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{Add, Mul, Neg, Sub};

use crate::Limbs;
use crate::msm::Multiplier;

/// Arithmetic without comparisons: enough for formulas that also run on vectors of elements.
pub trait Ring:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    /// `self * self`.
    fn square(self) -> Self;

    /// `self + self`.
    #[inline(always)]
    fn double(self) -> Self {
        self + self
    }

    /// `self + self + self`.
    #[inline(always)]
    fn triple(self) -> Self {
        self.double() + self
    }
}

/// A finite field in which every element has one representation.
pub trait Field: Ring + Eq + Hash + Debug + Send + Sync + 'static {
    /// The additive identity.
    const ZERO: Self;
    /// The multiplicative identity.
    const ONE: Self;

    /// The inverse, or zero for zero.
    fn invert(self) -> Self;

    /// Whether this is zero.
    #[inline(always)]
    fn is_zero(&self) -> bool {
        *self == Self::ZERO
    }

    /// [`invert`](Self::invert) on every value, for one inversion and three multiplications each.
    fn invert_all(values: &mut [Self]) {
        let mut product = Self::ONE;
        let mut before = Vec::with_capacity(values.len());
        for value in values.iter().filter(|value| !value.is_zero()) {
            before.push(product);
            product = product * *value;
        }
        let mut inverse = if product == Self::ONE { product } else { product.invert() };
        let nonzero = values.iter_mut().rev().filter(|value| !value.is_zero());
        for (value, before) in nonzero.zip(before.into_iter().rev()) {
            (*value, inverse) = (inverse * before, inverse * *value);
        }
    }
}

/// A field whose elements the standards write as integers.
pub trait Numbered: Field {
    /// Holds any of those integers.
    type Limbs: Limbs;

    /// The length of the greatest.
    const BITS: usize;
    /// The length of an encoding.
    const BYTES: usize = Self::BITS.div_ceil(8);

    /// The element of this integer, if there is one.
    fn from_limbs(limbs: Self::Limbs) -> Option<Self>;

    /// The integer of this element.
    fn to_limbs(self) -> Self::Limbs;

    /// The element of this big-endian integer, if there is one.
    #[inline]
    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Self::from_limbs(Limbs::from_bytes(bytes)?)
    }

    /// The integer, in [`BYTES`](Self::BYTES) big-endian bytes.
    fn to_bytes(self) -> Vec<u8> {
        self.to_limbs().to_bytes(Self::BYTES)
    }
}

/// The integers modulo an odd prime.
pub trait PrimeField: Numbered {
    /// The limbs of the prime.
    const MODULUS: &'static [u64];

    /// The residue of an integer. The time grows with the quotient, which should be small.
    fn reduce(limbs: Self::Limbs) -> Self;

    /// The integer of this element plus so many times the prime, if that fits.
    fn unreduced(self, times: u8) -> Option<Self::Limbs>;

    /// The congruent integer of least magnitude.
    fn multiplier(self) -> Multiplier<Self::Limbs>;
}
