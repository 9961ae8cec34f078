//! What formulas need from their coordinates.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{Add, Mul, Neg, Sub};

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
