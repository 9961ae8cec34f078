//! Groups of prime order, as the schemes see them.
//!
//! Only what is named `vartime`, and reading, may take a time that depends on its values.

mod bls;
mod bn;
mod complete;
#[cfg(test)]
pub(crate) mod counted;
mod field;
mod sec;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::ops::{Add, Mul, Neg, Sub};

pub(crate) use bls::{Fr, G1Point, G2Point, read_gt};
use bn::BnP256;
pub(crate) use bn::{BnG1, BnScalar};
#[cfg(test)]
use counted::Counted;
use crypto_bigint::ctutils::CtEq;
pub(crate) use sec::{P224, P256, Secp160r1};
use sigsieve_arith::bls12_381::Bls12381;
use sigsieve_arith::msm::{self, Multiplier};
use sigsieve_arith::{Group, Pairing, ScalarField, Threads};

use crate::error::{ErrorKind, Result};
use crate::random;
use crate::secret::public;
use crate::transcript::Transcript;
use crate::wire::{Reader, Sink};

/// The two pairings.
pub(crate) type Bls = Counted<Bls12381>;
pub(crate) type Bn = Counted<BnP256>;

/// Only tests count.
#[cfg(not(test))]
type Counted<E> = E;

/// An integer modulo the order of a group.
pub(crate) trait Scalar:
    Copy
    + Default
    + Eq
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
{
    /// The length of the encoding, at most 32.
    const BYTES: usize;

    /// The residue of a big-endian integer of any length.
    fn from_wide(bytes: &[u8]) -> Self;
    /// The least non-negative representative, big-endian.
    fn to_array(self) -> [u8; 32];

    /// Uniform to within 2⁻²⁵⁶. Zero is no likelier than a guess of a key, so it is not excluded.
    fn randoms<const N: usize>() -> [Self; N] {
        let bytes = random::secret(64 * N);
        std::array::from_fn(|index| Self::from_wide(&bytes[64 * index..][..64]))
    }

    fn hashed(transcript: Transcript) -> Self {
        Self::from_wide(&transcript.expand(64))
    }
}

/// Why bytes are no valid element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    Encoding,
    NotOnCurve,
    Identity,
    NotInSubgroup,
}

pub(crate) trait PrimeGroup: Group<Point: Default> {
    type Scalar: Scalar;

    const POINT_BYTES: usize;
    const BASE: Self::Point;

    /// Decodes a member of the subgroup, other than the identity, from `POINT_BYTES` bytes.
    fn decode(bytes: &[u8]) -> std::result::Result<Self::Point, Flaw>;
    /// Puts `POINT_BYTES` bytes. The identity has an encoding too, for hashing.
    fn encode<S: Sink>(point: &Self::Point, sink: S) -> S;
    /// `Σ k·P`, in a time that shows only the number of terms.
    fn secret_sum(terms: &[(Self::Point, Self::Scalar)]) -> Self::Point;

    /// The same for public terms.
    fn sum_vartime(terms: &[(Self::Point, Self::Scalar)]) -> Self::Point {
        Self::secret_sum(terms)
    }

    fn times(point: Self::Point, scalar: Self::Scalar) -> Self::Point {
        Self::secret_sum(&[(point, scalar)])
    }

    fn plus_vartime(left: Self::Point, right: Self::Point) -> Self::Point {
        Self::normalize(&[Self::add_point(&Self::lift(&left), &right)])[0]
    }

    /// Two terms of half the length that add up to `k·P` for a member `P`, if there is a cheap way.
    fn halves_vartime(_: Self::Point, _: Self::Scalar) -> Option<[(Self::Point, Multiplier); 2]> {
        None
    }
}

/// The terms of `Σ k·P`. All points are members.
pub(crate) type Sum<G> = Vec<(<G as Group>::Point, <G as PrimeGroup>::Scalar)>;

/// What [`PrimeGroup::sum_vartime`] gives for each. The sums share their inversions and vectors.
pub(crate) fn sums_vartime<G: PrimeGroup<Scalar: ScalarField>>(sums: &[&Sum<G>]) -> Vec<G::Point> {
    const AT_ONCE: usize = 256;
    let mut totals = Vec::with_capacity(sums.len());
    for sums in sums.chunks(AT_ONCE) {
        let mut shortened = vec![Vec::new(); sums.len()];
        for (terms, sum) in shortened.iter_mut().zip(sums) {
            for &(point, scalar) in *sum {
                match G::halves_vartime(point, scalar) {
                    Some(halves) => terms.extend(halves),
                    None => terms.push((point, scalar.multiplier())),
                }
            }
        }
        let lists: Vec<Vec<_>> = (shortened.iter())
            .map(|terms| terms.iter().map(|(point, multiplier)| (point, *multiplier)).collect())
            .collect();
        let lists: Vec<_> = lists.iter().map(Vec::as_slice).collect();
        totals.extend(G::normalize(&msm::sums::<G>(&lists, &Threads::default())));
    }
    totals
}

pub(crate) type Point1<E> = <<E as Pairing>::G1 as Group>::Point;
pub(crate) type Point2<E> = <<E as Pairing>::G2 as Group>::Point;
pub(crate) type Target<E> = <<E as Pairing>::Gt as Group>::Point;

/// Encodings that are known to be valid, with their points.
pub(crate) type Known<'a, G> = HashMap<&'a [u8], <G as Group>::Point>;

/// A pairing whose source groups the schemes can use.
pub(crate) trait Bilinear:
    Pairing<
        G1: PrimeGroup<Scalar = <Self as Bilinear>::Exponent>,
        G2: PrimeGroup<Scalar = <Self as Bilinear>::Exponent>,
        Scalar = <Self as Bilinear>::Exponent,
    >
{
    type Exponent: Scalar + ScalarField;

    /// The product of the pairings, computed plainly. Each point of G2 comes with its lines.
    fn product_vartime(pairs: &[(Point1<Self>, Point2<Self>, &Self::Lines)]) -> Target<Self>;

    /// Some or all of the valid encodings, where decoding many together is faster.
    fn decode_many<'a>(_encodings: &[&'a [u8]]) -> Known<'a, Self::G1> {
        HashMap::new()
    }
}

/// Puts points and scalars.
pub(crate) trait Elements: Sink {
    fn points<G: PrimeGroup>(self, points: &[G::Point]) -> Self {
        points.iter().fold(self, |sink, point| G::encode(point, sink))
    }

    fn scalars<F: Scalar>(self, scalars: &[F]) -> Self {
        scalars.iter().fold(self, |sink, scalar| sink.fixed(&scalar.to_array()[32 - F::BYTES..]))
    }
}

impl<S: Sink> Elements for S {}

impl Reader<'_> {
    pub(crate) fn points<G: PrimeGroup, const N: usize>(
        &mut self,
        fields: [&str; N],
    ) -> Result<[G::Point; N]> {
        self.points_among::<G, N>(&HashMap::new(), fields)
    }

    /// Valid points. Those that are `known` are not decoded again.
    pub(crate) fn points_among<G: PrimeGroup, const N: usize>(
        &mut self,
        known: &Known<'_, G>,
        fields: [&str; N],
    ) -> Result<[G::Point; N]> {
        let mut points = [G::IDENTITY; N];
        for (point, field) in points.iter_mut().zip(fields) {
            let bytes = self.fixed(G::POINT_BYTES, field)?;
            let decoded = known.get(bytes).map_or_else(|| G::decode(bytes), |point| Ok(*point));
            *point = decoded.map_err(|flaw| self.flawed(field, flaw))?;
        }
        Ok(points)
    }

    fn flawed(&self, field: &str, flaw: Flaw) -> crate::Error {
        let (kind, flaw) = match flaw {
            Flaw::Encoding => (ErrorKind::Encoding, "is not canonically encoded"),
            Flaw::NotOnCurve => (ErrorKind::NotOnCurve, "is not on the curve"),
            Flaw::Identity => (ErrorKind::Identity, "is the identity"),
            Flaw::NotInSubgroup => (ErrorKind::NotInSubgroup, "is not in the prime-order subgroup"),
        };
        self.error(kind, field, flaw)
    }

    /// Scalars below the group order.
    pub(crate) fn scalars<F: Scalar, const N: usize>(
        &mut self,
        fields: [&str; N],
    ) -> Result<[F; N]> {
        let mut scalars = [F::default(); N];
        for (scalar, field) in scalars.iter_mut().zip(fields) {
            let bytes = self.fixed(F::BYTES, field)?;
            *scalar = F::from_wide(bytes);
            if !public(scalar.to_array()[32 - F::BYTES..].ct_eq(bytes)).to_bool() {
                return Err(self.error(ErrorKind::OutOfRange, field, "is not below the order"));
            }
        }
        Ok(scalars)
    }

    /// Scalars that this crate wrote into a token. No branch looks at them.
    pub(crate) fn masks<F: Scalar, const N: usize>(&mut self) -> Result<[F; N]> {
        let bytes = self.fixed(N * F::BYTES, "a mask")?;
        Ok(std::array::from_fn(|index| F::from_wide(&bytes[index * F::BYTES..][..F::BYTES])))
    }
}
