//! BLS12-381, by blst. Points are compressed.
//!
//! Public multiples are split as in Gallant, Lambert and Vanstone, "Faster point multiplication on
//! elliptic curves with efficient endomorphisms". The order is `z⁴ - z² + 1`, so `-z²` is a cube root
//! of one, and on each subgroup `z²·(x, y) = (βx, -y)` for a constant `β`. With `k = k₀ + k₁z²`, that
//! halves the doublings. It is wrong outside the subgroup, so membership is settled first.

use std::sync::LazyLock;

use crypto_bigint::{NonZero, U256};
use sigsieve_arith::bls12_381::{
    self, Bls12381, Codec, DecodeError, Fp12, G1, G2, Gt, Reference, SecretSum, reference_pairing,
};
use sigsieve_arith::msm::Multiplier;
use sigsieve_arith::{Affine, Curve, Field, Group, ScalarField, Subgroup, Threads};
use sigsieve_engine::membership;

use super::{Bilinear, Flaw, Known, PrimeGroup, Scalar};
use crate::SecretBytes;
use crate::wire::{Reader, Sink};

pub(crate) type Fr = bls12_381::Scalar;
pub(crate) type G1Point = <G1 as Group>::Point;
pub(crate) type G2Point = <G2 as Group>::Point;

/// The square of the curve's parameter.
pub(super) const Z_SQUARED: u128 = 0xd201_0000_0001_0000_u128.pow(2);

/// `k₀` and `k₁`. Both are below `z²`.
fn digits_vartime(scalar: Fr) -> [u128; 2] {
    const RADIX: NonZero<U256> = NonZero::<U256>::new_unwrap(U256::from_u128(Z_SQUARED));
    let (high, low) = U256::from_be_slice(&scalar.to_bytes()).div_rem_vartime(&RADIX);
    [low, high].map(|digit| u128::from_le_bytes(digit.to_le_bytes().as_chunks().0[0]))
}

impl Scalar for Fr {
    const BYTES: usize = Self::BYTES;

    fn from_wide(bytes: &[u8]) -> Self {
        Self::from_wide(bytes)
    }

    fn to_array(self) -> [u8; 32] {
        self.to_bytes()
    }
}

macro_rules! prime_group {
    ($group:ty) => {
        impl PrimeGroup for $group {
            type Scalar = Fr;

            const POINT_BYTES: usize = Self::COMPRESSED_BYTES;
            const BASE: Self::Point = Self::GENERATOR;

            fn decode(bytes: &[u8]) -> Result<Self::Point, Flaw> {
                match Self::reference_decode(bytes) {
                    Err(DecodeError::NotOnCurve) => Err(Flaw::NotOnCurve),
                    Err(_) => Err(Flaw::Encoding),
                    Ok(point) if point.is_identity() => Err(Flaw::Identity),
                    Ok(point) if Self::reference_contains(&point) => Ok(point),
                    Ok(_) => Err(Flaw::NotInSubgroup),
                }
            }

            fn encode<S: Sink>(point: &Self::Point, sink: S) -> S {
                sink.fixed(&SecretBytes::from(Self::reference_compress(point)))
            }

            fn secret_sum(terms: &[(Self::Point, Fr)]) -> Self::Point {
                <Self as SecretSum>::secret_sum(terms)
            }

            fn halves_vartime(point: Self::Point, k: Fr) -> Option<[(Self::Point, Multiplier); 2]> {
                static BETA: LazyLock<<$group as Curve>::Field> = LazyLock::new(|| {
                    let image = <$group>::times(<$group>::BASE, Fr::reduce(&Z_SQUARED.into()));
                    image.x() * <$group>::BASE.x().invert()
                });
                let [low, high] = digits_vartime(k).map(Multiplier::from);
                Some([(point, low), (Affine::unchecked(point.x() * *BETA, -point.y()), high)])
            }
        }
    };
}

prime_group!(G1);
prime_group!(G2);

impl Bilinear for Bls12381 {
    type Exponent = Fr;

    fn product_vartime(pairs: &[(G1Point, G2Point, &Self::Lines)]) -> Fp12 {
        reference_pairing(&pairs.iter().map(|&(p, q, _)| (p, q)).collect::<Vec<_>>())
    }

    fn decode_many<'a>(encodings: &[&'a [u8]]) -> Known<'a, G1> {
        let decoded = encodings.iter().zip(G1::decode_all(encodings));
        let finite: Vec<_> = decoded
            .filter_map(|(&bytes, point)| Some((bytes, point.ok()?)))
            .filter(|(_, point)| !point.is_identity())
            .collect();
        let points: Vec<_> = finite.iter().map(|(_, point)| point).collect();
        let members = membership::sift::<G1>(&points, &Threads::default());
        finite
            .into_iter()
            .zip(members)
            .filter_map(|(pair, member)| member.then_some(pair))
            .collect()
    }
}

/// Reads a member of GT other than 1.
pub(crate) fn read_gt(reader: &mut Reader<'_>, field: &str) -> crate::error::Result<Fp12> {
    let flaw = match Fp12::from_bytes(&reader.array(field)?) {
        None => Flaw::Encoding,
        Some(value) if value == Gt::IDENTITY => Flaw::Identity,
        Some(value) if Gt::contains(&value) => return Ok(value),
        Some(_) => Flaw::NotInSubgroup,
    };
    Err(reader.flawed(field, flaw))
}
