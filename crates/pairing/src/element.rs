//! What scalars and the elements of the three groups have in common.

use std::fmt::Debug;
use std::iter::Product;
use std::ops::{Div, Mul};

use sigsieve_arith::bls12_381::{self as curve, Plain};
use subtle::Choice;

use crate::Zr;

/// A value that is wiped when it is dropped.
pub(crate) struct Wiped<T: Plain>(pub(crate) T);

impl<T: Plain> Drop for Wiped<T> {
    fn drop(&mut self) {
        self.0.wipe();
    }
}

/// Nothing outside this crate can name it, or make the [`Inside`] or the [`Secret`] to call it with.
pub trait Sealed: Sized {
    #[doc(hidden)]
    fn is_same(&self, other: &Self, _: Inside) -> Secret;
    #[doc(hidden)]
    fn choose(choice: Secret, then: &Self, otherwise: &Self) -> Self;
}

/// Shows that a call comes from this crate.
pub struct Inside;

/// A condition that no branch may depend on.
pub struct Secret(pub(crate) Choice);

pub(crate) fn either<T: Plain>(choice: Secret, then: &T, otherwise: &T) -> T {
    let mut chosen = *otherwise;
    chosen.assign_if(then, choice.0);
    chosen
}

/// A scalar, or a member of one of the groups. No other value of these types can be made.
pub trait Element: Sealed + Clone + Debug + Default + Eq + Product + Send + Sync + 'static {
    /// The length of the encoding.
    const BYTES: usize;

    /// A fresh uniform value from the operating system, other than zero or the identity.
    ///
    /// # Panics
    ///
    /// If the system's random source fails.
    fn random() -> Self;

    /// Reads the one encoding of a value, and tests that it is in the subgroup of prime order.
    /// **It may be zero or the identity.**
    ///
    /// # Errors
    ///
    /// If the bytes are anything else.
    fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError>;

    /// Its encoding.
    fn to_bytes(&self) -> Vec<u8>;

    /// Its power, in constant time.
    #[must_use]
    fn pow(&self, exponent: &Zr) -> Self;
}

/// G1, G2 or GT, written multiplicatively. The default is the identity.
pub trait Group: Element + Mul<Output = Self> + Div<Output = Self> {
    /// The neutral element.
    fn identity() -> Self;

    /// The standard generator. That of GT is the pairing of the other two.
    fn generator() -> Self;

    /// Whether it is the neutral element.
    fn is_identity(&self) -> bool;

    /// Its inverse.
    #[must_use]
    fn inverse(&self) -> Self;

    /// Its power, where neither it nor the exponent is secret. The work waits until the value is
    /// needed, so that a product of such powers is one multi-exponentiation.
    #[must_use]
    fn vartime_pow(&self, exponent: &Zr) -> Self;
}

/// `then` if `left` equals `right`, and else `otherwise`, in constant time.
pub fn if_same<A: Element, B: Element>(left: &A, right: &A, then: &B, otherwise: &B) -> B {
    B::choose(left.is_same(right, Inside), then, otherwise)
}

/// Why bytes are no [`Element`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// There are too many or too few.
    #[error("the encoding has the wrong length")]
    Length,
    /// A number is out of range, or a flag is wrong.
    #[error("the encoding is not canonical")]
    NotCanonical,
    /// No point has that coordinate.
    #[error("the encoding is not of a point of the curve")]
    NotOnCurve,
    /// The value has another order.
    #[error("the element is outside the prime-order subgroup")]
    NotInSubgroup,
}

impl DecodeError {
    pub(crate) fn of_point(error: curve::DecodeError) -> Self {
        match error {
            curve::DecodeError::Length => Self::Length,
            curve::DecodeError::NotCanonical => Self::NotCanonical,
            curve::DecodeError::NotOnCurve => Self::NotOnCurve,
        }
    }
}
