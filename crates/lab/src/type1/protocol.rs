//! What signatures and encryption share. Nothing here takes constant time or wipes a secret.

use std::fmt;

use num_bigint::BigUint;
use rand::{CryptoRng, RngExt};

use super::Setting;
use crate::Flaw;

/// Why a key, a signature or a ciphertext is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It holds bytes that are no element of `G1`.
    Malformed(Flaw),
    /// It holds the identity, which no honest party makes.
    Identity,
    /// It is well formed, and its equation fails.
    Invalid,
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Malformed(Flaw::Encoding) => "the bytes are no encoding of an element",
            Self::Malformed(Flaw::NotOnCurve) => "the element is not on the curve",
            Self::Malformed(Flaw::NotInSubgroup) => "the element is outside the subgroup",
            Self::Identity => "the element is the identity",
            Self::Invalid => "the equation does not hold",
        })
    }
}

impl std::error::Error for Refusal {}

/// An element of `G1` other than the identity.
#[derive(Debug)]
pub struct Key<S: Setting>(pub(super) S::Element);

impl<S: Setting> Key<S> {
    /// The key with this encoding.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Refusal> {
        decode::<S>(bytes).map(Self)
    }

    /// Its encoding.
    pub fn to_bytes(&self) -> Vec<u8> {
        S::encode(self.0)
    }
}

/// A signer's or a centre's secret: an integer from 1 to `n - 1`.
pub struct Secret(pub(super) BigUint);

impl Secret {
    pub(super) fn random<S: Setting>(rng: &mut dyn CryptoRng) -> Self {
        Self(nonzero_scalar::<S>(std::iter::repeat_with(|| rng.random())))
    }
}

/// A hash of a tag and a message into `G1`, never to the identity.
pub(super) type Hash<S> = fn(&[u8], &[u8]) -> <S as Setting>::Element;

/// The element of `G1` with this encoding, unless it is the identity.
pub(super) fn decode<S: Setting>(bytes: &[u8]) -> Result<S::Element, Refusal> {
    let element = S::decode(bytes).map_err(Refusal::Malformed)?;
    if element == S::IDENTITY { Err(Refusal::Identity) } else { Ok(element) }
}

/// An integer from 1 to `n - 1`, within `2^-128` of uniform if the bytes are uniform.
pub(super) fn nonzero_scalar<S: Setting>(bytes: impl Iterator<Item = u8>) -> BigUint {
    let range = S::order() - 1u8;
    let bytes: Vec<u8> = bytes.take(range.bits().div_ceil(8) as usize + 16).collect();
    BigUint::from_bytes_be(&bytes) % range + 1u8
}
