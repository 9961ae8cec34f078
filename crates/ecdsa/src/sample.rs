//! Signing on every curve in variable time, for keys that are no secret.

use sigsieve_arith::dsa::{DsaCurve, multiply_each};
use sigsieve_arith::{Field, Numbered, PrimeField};

use crate::point::to_sec1;
use crate::{Signed, Suite, hash, nonce};

/// A key for made-up records. Its timing gives it away, and it is not wiped.
///
/// It makes the keys and signatures that [`Secret`](crate::Secret) makes, on Koblitz curves too.
pub struct SampleKey {
    suite: Suite,
    scalar: Vec<u8>,
    public: Vec<u8>,
}

impl SampleKey {
    /// The key that 32 or more bytes determine.
    pub fn derive(suite: Suite, material: &[u8]) -> Option<Self> {
        Self::from_bytes(suite, &nonce::derive_secret(suite.curve, material)?)
    }

    /// The key with this scalar: from 1 to `n - 1`, in as many big-endian bytes as `n` has.
    pub fn from_bytes(suite: Suite, bytes: &[u8]) -> Option<Self> {
        let public = with_curve!(suite.curve, C => {
            to_sec1::<C>(&times_generator::<C>(scalar(bytes)?), suite.curve.is_of_ledgers())
        });
        Some(Self { suite, scalar: bytes.to_vec(), public })
    }

    /// The public key in SEC 1 form, compressed on secp256k1 alone.
    pub fn public_key(&self) -> &[u8] {
        &self.public
    }

    /// The signature of RFC 6979. On secp256k1 its `s` is low.
    pub fn sign(&self, message: &[u8]) -> Signed {
        let mut buffer = [0; 64];
        let digest = self.suite.hash.digest(message, &mut buffer);
        let low_s = self.suite.curve.is_of_ledgers();
        nonce::first_good(self.suite, &self.scalar, digest, &mut |nonce| {
            with_curve!(self.suite.curve, C => {
                sign::<C>(scalar(&self.scalar)?, scalar(nonce)?, hash::to_scalar(digest), low_s)
            })
        })
    }
}

fn scalar<F: PrimeField>(bytes: &[u8]) -> Option<F> {
    F::from_bytes(bytes).filter(|scalar| bytes.len() == F::BYTES && !scalar.is_zero())
}

fn times_generator<C: DsaCurve>(k: C::Scalar) -> C::Point {
    multiply_each::<C>(&[C::GENERATOR], &[k])[0]
}

fn sign<C: DsaCurve>(
    secret: C::Scalar,
    nonce: C::Scalar,
    e: C::Scalar,
    low_s: bool,
) -> Option<Signed> {
    let mut point = times_generator::<C>(nonce);
    let r = C::reduced_x(&point)?;
    let mut s = (e + r * secret) * nonce.invert();
    if low_s && s.multiplier().is_negative() {
        (s, point) = (-s, C::negate(&point));
    }
    let j = (0..=C::COFACTOR).find(|&j| r.unreduced(j) == Some(point.x().to_limbs()))?;
    let signed = Signed {
        signature: [r.to_bytes(), s.to_bytes()].concat(),
        recovery: 2 * j + u8::from(C::sign(&point)),
    };
    (!r.is_zero() && !s.is_zero()).then_some(signed)
}
