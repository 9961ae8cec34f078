//! Signatures with chosen insides. They come with a digest, which leaves the key free to fit.

use std::marker::PhantomData;

use num_bigint::BigUint;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sigsieve::Record;
use sigsieve_arith::dsa::DsaCurve;
use sigsieve_arith::msm::Multiplier;
use sigsieve_arith::{Field, Limbs, Numbered, PrimeField};

pub struct Forge<C> {
    pub curve: &'static str,
    pub rng: ChaCha8Rng,
    of: PhantomData<C>,
}

/// A digest of SHA-512's length, and the scalar that it stands for.
#[derive(Clone)]
pub struct Digest<C: DsaCurve>(pub Vec<u8>, pub C::Scalar);

pub fn integer(element: impl Numbered) -> BigUint {
    BigUint::from_bytes_be(&element.to_bytes())
}

pub fn element<F: Numbered>(integer: &BigUint) -> Option<F> {
    F::from_limbs(Limbs::from_bytes(&integer.to_bytes_be())?)
}

impl<C: DsaCurve> Forge<C> {
    pub fn new(curve: &'static str) -> Self {
        Self { curve, rng: ChaCha8Rng::seed_from_u64(0), of: PhantomData }
    }

    pub fn order() -> BigUint {
        integer(-C::Scalar::ONE) + 1u8
    }

    pub fn scalar(&mut self) -> C::Scalar {
        Self::reduced(&BigUint::from_bytes_be(&[(); 80].map(|()| self.rng.random())))
    }

    pub fn reduced(integer: &BigUint) -> C::Scalar {
        element(&(integer % Self::order())).unwrap()
    }

    pub fn digest_of(bytes: [u8; 64]) -> Digest<C> {
        let leftmost = BigUint::from_bytes_be(&bytes) >> 512usize.saturating_sub(C::Scalar::BITS);
        Digest(bytes.into(), Self::reduced(&leftmost))
    }

    pub fn digest(&mut self) -> Digest<C> {
        Self::digest_of([(); 64].map(|()| self.rng.random()))
    }

    /// The digest whose leftmost bits are this integer, unless the order is too long for that.
    pub fn digest_for(leftmost: BigUint) -> Option<Digest<C>> {
        let mut bytes = (leftmost << 512usize.saturating_sub(C::Scalar::BITS)).to_bytes_le();
        bytes.resize(bytes.len().max(64), 0);
        bytes.reverse();
        Some(Self::digest_of(bytes.try_into().ok()?))
    }

    /// `a·G + b·point`.
    pub fn combine(a: C::Scalar, b: C::Scalar, point: &C::Point) -> C::Point {
        let times = |k: C::Scalar, point| {
            C::multiply(&C::lift(point), &Multiplier::from_limbs(k.to_limbs()))
        };
        C::normalize(&[C::add(&times(a, &C::GENERATOR), &times(b, point))])[0]
    }

    pub fn multiple(k: C::Scalar) -> C::Point {
        Self::combine(k, Field::ZERO, &C::IDENTITY)
    }

    /// A random multiple of the generator: its logarithm, itself and its `r`.
    pub fn nonce(&mut self) -> (C::Scalar, C::Point, C::Scalar) {
        let k = self.scalar();
        (k, Self::multiple(k), C::reduced_x(&Self::multiple(k)).unwrap())
    }

    pub fn lift(x: &BigUint) -> Option<C::Point> {
        C::decompress(&[(element(x)?, false)])[0]
    }

    /// The member with the least `x` from `start` up.
    pub fn member_from(start: BigUint) -> C::Point {
        (0u32..).find_map(|step| Self::lift(&(&start + step)).filter(C::is_member)).unwrap()
    }

    pub fn encode(point: &C::Point) -> Vec<u8> {
        [vec![4], point.x().to_bytes(), point.y().to_bytes()].concat()
    }

    pub fn record(&self, key: &C::Point, digest: &Digest<C>, r: C::Scalar, s: C::Scalar) -> Record {
        Record::from_signature(crate::der(&r.to_bytes(), &s.to_bytes()))
            .with_scheme(format!("ecdsa-{}-sha512", self.curve))
            .with_key(Self::encode(key))
            .with_digest(digest.0.clone())
    }

    /// The record with the key for which `u₁·G + u₂·Q` is `sum`. It is valid if `r` is that point's.
    pub fn summing_to(
        &self,
        sum: &C::Point,
        digest: &Digest<C>,
        r: C::Scalar,
        s: C::Scalar,
    ) -> Record {
        let key = Self::combine(-digest.1 * r.invert(), s * r.invert(), sum);
        self.record(&key, digest, r, s).with_point(Self::encode(sum))
    }

    pub fn valid(&self, sum: &C::Point, digest: &Digest<C>, s: C::Scalar) -> Record {
        self.summing_to(sum, digest, C::reduced_x(sum).unwrap(), s)
    }

    /// An ordinary signature by `secret`, with its right recovery id.
    pub fn sign(&mut self, secret: C::Scalar) -> Record {
        let ((k, point, r), digest) = (self.nonce(), self.digest());
        let j = (0..=C::COFACTOR).find(|&j| r.unreduced(j) == Some(point.x().to_limbs())).unwrap();
        let record =
            self.record(&Self::multiple(secret), &digest, r, (digest.1 + r * secret) * k.invert());
        record.with_recovery(2 * j + u8::from(C::sign(&point)))
    }
}

/// The same record with another signature, and no hints.
pub fn resigned(record: &Record, signature: impl Into<Vec<u8>>) -> Record {
    Record::from_signature(signature)
        .with_scheme(record.scheme().unwrap())
        .with_key(record.keys().next().unwrap())
        .with_digest(record.digest().unwrap())
}
