//! Integers modulo the order of the groups.

use std::fmt;
use std::iter::{Product, Sum};
use std::ops::Neg;
use std::sync::Arc;

use sigsieve_arith::bls12_381::{Plain, Scalar, Tag};
use zeroize::Zeroizing;

use crate::element::{Inside, Sealed, Secret, Wiped, either};
use crate::{DecodeError, Element, operator, scalars};

/// A chunk of this many bits is always below the order.
const WIDEST_CHUNK: usize = 254;
const HASH_BITS: usize = 512;

/// An integer modulo the order of the groups. The default is zero.
#[derive(Clone)]
pub struct Zr(Arc<Wiped<Scalar>>);

fn random_bytes<const N: usize>() -> Zeroizing<[u8; N]> {
    let mut bytes = Zeroizing::new([0; N]);
    getrandom::fill(&mut *bytes).expect("the system's random source has failed");
    bytes
}

impl Zr {
    fn new(scalar: Scalar) -> Self {
        Self(Arc::new(Wiped(scalar)))
    }

    pub(crate) fn scalar(&self) -> Scalar {
        self.0.0
    }

    /// The weight of one equation in a batch: fresh from the operating system, and uniform in
    /// `1..=2¹²⁸`.
    ///
    /// # Panics
    ///
    /// If the system's random source fails.
    pub fn weight() -> Self {
        Self::new(Scalar::from_wide(&*random_bytes::<16>()) + 1.into())
    }

    /// The residue of a big-endian integer of any length.
    pub fn reduce(bytes: &[u8]) -> Self {
        Self::new(Scalar::from_wide(bytes))
    }

    /// SDL's `H(message, ZR, tag)`, which is never zero.
    pub fn hash(message: &[u8], tag: &[u8]) -> Self {
        Self::new(scalars::non_zero(&*Zeroizing::new(Tag::new(tag).digest(message))))
    }

    /// SDL's `stringToInt(message, count, width, tag)`: the first chunks of a hash. `None` unless a
    /// chunk has 1 to 254 bits, and all have at most 512.
    pub fn chunks(message: &[u8], tag: &[u8], count: usize, width: usize) -> Option<Vec<Self>> {
        ((1..=WIDEST_CHUNK).contains(&width) && count <= HASH_BITS / width).then(|| {
            let hash = Zeroizing::new(Tag::new(tag).digest(message));
            (0..count).map(|index| Self::new(scalars::chunk(&*hash, index, width))).collect()
        })
    }

    /// Its inverse, unless it is zero.
    pub fn inverse(&self) -> Option<Self> {
        (*self != Self::default()).then(|| Self::new(self.scalar().invert()))
    }

    /// The least `n` for which `base` to the `n` is at least this. `None` for zero, or a base below 2.
    pub fn vartime_ceil_log(&self, base: u64) -> Option<u32> {
        (base >= 2 && *self != Self::default())
            .then(|| scalars::ceiling_of_logarithm(base, self.scalar()) as u32)
    }
}

impl Element for Zr {
    const BYTES: usize = Scalar::BYTES;

    fn random() -> Self {
        Self::new(scalars::non_zero(&*random_bytes::<64>()))
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let bytes = bytes.try_into().map_err(|_| DecodeError::Length)?;
        Scalar::from_bytes(bytes).map(Self::new).ok_or(DecodeError::NotCanonical)
    }

    fn to_bytes(&self) -> Vec<u8> {
        Zeroizing::new(self.scalar().to_bytes()).to_vec()
    }

    fn pow(&self, exponent: &Self) -> Self {
        let exponent = Zeroizing::new(exponent.scalar().to_bytes());
        Self::new(scalars::scalar_power(self.scalar(), &*exponent))
    }
}

impl Sealed for Zr {
    fn is_same(&self, other: &Self, _: Inside) -> Secret {
        Secret(self.0.0.is_same(&other.0.0))
    }

    fn choose(choice: Secret, then: &Self, otherwise: &Self) -> Self {
        Self::new(either(choice, &then.0.0, &otherwise.0.0))
    }
}

operator!(Zr, Add, add, |left, right| Zr::new(left.scalar() + right.scalar()));
operator!(Zr, Sub, sub, |left, right| Zr::new(left.scalar() - right.scalar()));
operator!(Zr, Mul, mul, |left, right| Zr::new(left.scalar() * right.scalar()));

impl Neg for &Zr {
    type Output = Zr;

    fn neg(self) -> Zr {
        Zr::new(-self.scalar())
    }
}

impl Neg for Zr {
    type Output = Self;

    fn neg(self) -> Self {
        -&self
    }
}

impl Sum for Zr {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        Self::new(terms.fold(Scalar::default(), |sum, term| sum + term.scalar()))
    }
}

impl Product for Zr {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        Self::new(factors.fold(1.into(), |product: Scalar, factor| product * factor.scalar()))
    }
}

impl From<i128> for Zr {
    fn from(integer: i128) -> Self {
        Self::new(integer.into())
    }
}

impl Default for Zr {
    fn default() -> Self {
        Self::new(Scalar::default())
    }
}

impl PartialEq for Zr {
    fn eq(&self, other: &Self) -> bool {
        self.is_same(other, Inside).0.into()
    }
}

impl Eq for Zr {}

/// It does not show the value, which may be secret.
impl fmt::Debug for Zr {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Zr(..)")
    }
}
