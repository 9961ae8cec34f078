//! The three groups, and the pairing between them.

use std::fmt;
use std::sync::Arc;

use sigsieve_arith::bls12_381::{self as curve, Codec, Fp12, Plain, Reference};
use sigsieve_arith::{Group as _, Subgroup};

use crate::element::{Inside, Sealed, Secret, either};
use crate::product::{Kind, Product};
use crate::{DecodeError, Element, Group, Zr, operator};

/// The pairing, which is the cube of the optimal ate pairing.
pub fn pair(p: &G1, q: &G2) -> Gt {
    Gt(Product::pairing((*p.0.value(), *q.0.value())))
}

macro_rules! group {
    ($(#[$doc:meta])* $group:ident: $bytes:expr, $generator:expr, $decode:expr, $encode:expr) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $group(Arc<Product<curve::$group>>);

        impl Element for $group {
            const BYTES: usize = $bytes;

            fn random() -> Self {
                Self::generator().pow(&Zr::random())
            }

            fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
                if bytes.len() != Self::BYTES {
                    return Err(DecodeError::Length);
                }
                $decode(bytes).map(Product::point).map(Self)
            }

            fn to_bytes(&self) -> Vec<u8> {
                $encode(self.0.value())
            }

            fn pow(&self, exponent: &Zr) -> Self {
                Self(Product::point(curve::$group::secret_power(self.0.value(), exponent.scalar())))
            }
        }

        impl Group for $group {
            fn identity() -> Self {
                Self(Product::point(curve::$group::IDENTITY))
            }

            fn generator() -> Self {
                Self($generator)
            }

            fn is_identity(&self) -> bool {
                self.0.value().is_same(&curve::$group::IDENTITY).into()
            }

            fn inverse(&self) -> Self {
                Self(self.0.inverse())
            }

            fn vartime_pow(&self, exponent: &Zr) -> Self {
                Self(self.0.vartime_power(exponent.scalar()))
            }
        }

        impl Sealed for $group {
            /// The quotient of two sides takes one final exponentiation, or one multi-exponentiation.
            fn is_same(&self, other: &Self, _: Inside) -> Secret {
                Secret((self / other).0.value().is_same(&curve::$group::IDENTITY))
            }

            fn choose(choice: Secret, then: &Self, otherwise: &Self) -> Self {
                Self(Product::point(either(choice, then.0.value(), otherwise.0.value())))
            }
        }

        operator!($group, Mul, mul, |left, right| $group(Product::of([&*left.0, &*right.0])));
        operator!($group, Div, div, |left, right| $group(Product::of([&*left.0, &*right.0.inverse()])));

        impl std::iter::Product for $group {
            fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
                let factors: Vec<_> = factors.collect();
                Self(Product::of(factors.iter().map(|factor| &*factor.0)))
            }
        }

        impl Default for $group {
            fn default() -> Self {
                Self::identity()
            }
        }

        impl PartialEq for $group {
            fn eq(&self, other: &Self) -> bool {
                self.is_same(other, Inside).0.into()
            }
        }

        impl Eq for $group {}

        /// It does not show the value, which may be secret.
        impl fmt::Debug for $group {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(concat!(stringify!($group), "(..)"))
            }
        }
    };
}

macro_rules! source_group {
    ($(#[$doc:meta])* $group:ident) => {
        group!($(#[$doc])* $group: curve::$group::COMPRESSED_BYTES, Product::point(curve::$group::GENERATOR),
            decode_point::<curve::$group>, curve::$group::reference_compress);

        impl $group {
            /// The hash of RFC 9380, with SHA-256 and this tag.
            pub fn hash(message: &[u8], tag: &[u8]) -> Self {
                Self(Product::point(curve::$group::reference_hash(tag, &[], message)))
            }
        }
    };
}

source_group!(
    /// A member of the first source group. It is encoded compressed, in 48 bytes.
    G1
);
source_group!(
    /// A member of the second source group. It is encoded compressed, in 96 bytes.
    G2
);
group!(
    /// A member of the target group. It is encoded as its twelve coefficients, in 576 bytes.
    Gt: Fp12::BYTES, pair(&G1::generator(), &G2::generator()).0, decode_target, encode_target
);

fn decode_point<G: Reference>(bytes: &[u8]) -> Result<G::Point, DecodeError> {
    let point = G::reference_decode(bytes).map_err(DecodeError::of_point)?;
    Some(point).filter(G::reference_contains).ok_or(DecodeError::NotInSubgroup)
}

fn decode_target(bytes: &[u8]) -> Result<Fp12, DecodeError> {
    let value = bytes.try_into().ok().and_then(Fp12::from_bytes);
    Some(value.ok_or(DecodeError::NotCanonical)?)
        .filter(curve::Gt::contains)
        .ok_or(DecodeError::NotInSubgroup)
}

fn encode_target(value: &Fp12) -> Vec<u8> {
    zeroize::Zeroizing::new(value.to_bytes()).to_vec()
}
