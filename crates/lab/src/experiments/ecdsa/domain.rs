//! Signing on a curve with SHA-256. The scalars are plain big integers, and nothing is secret.

use anyhow::{Context, Result};
use num_bigint::BigUint;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};
use sigsieve_arith::PrimeField;
use sigsieve_arith::dsa::DsaCurve;
use sigsieve_ecdsa::{Curve, Hash, SampleKey, Suite};
use sigsieve_engine::Record;

use super::batch::{self, Batch, Terms};
use crate::integers::integer;

/// A curve, with its arithmetic out of sight, so that little is compiled ten times.
pub(super) struct Domain {
    pub(super) curve: Curve,
    order: &'static [u64],
    load: fn(&[Terms<'_>]) -> Option<Box<dyn Batch>>,
}

/// A random scalar and its multiple of `G`: a key pair, or a nonce and its point.
pub(super) struct Pair {
    pub(super) scalar: BigUint,
    /// As `x‖y`.
    pub(super) point: Vec<u8>,
}

#[derive(Clone)]
pub(super) struct Signature {
    pub(super) key: Vec<u8>,
    pub(super) message: [u8; 32],
    /// `R`, which stands for `r` and for the paper's extra bits.
    pub(super) point: Vec<u8>,
    pub(super) s: BigUint,
}

fn abscissa(point: &[u8]) -> BigUint {
    BigUint::from_bytes_be(&point[..point.len() / 2])
}

impl Domain {
    pub(super) const fn of<C: DsaCurve>(curve: Curve) -> Self {
        Self { curve, order: C::Scalar::MODULUS, load: batch::load::<C> }
    }

    pub(super) fn name(&self) -> &'static str {
        self.curve.title()
    }

    pub(super) fn order(&self) -> BigUint {
        integer(self.order)
    }

    /// `above / below` modulo the order. Of random values, none is zero.
    pub(super) fn quotient(&self, above: &BigUint, below: &BigUint) -> BigUint {
        let order = self.order();
        above * below.modinv(&order).expect("the order is prime") % order
    }

    /// In as many bytes as the order has.
    fn padded(&self, scalar: &BigUint) -> Vec<u8> {
        let mut bytes = scalar.to_bytes_le();
        bytes.resize(self.order().bits().div_ceil(8) as usize, 0);
        bytes.reverse();
        bytes
    }

    pub(super) fn pair(&self, rng: &mut ChaCha8Rng) -> Pair {
        let scalar = BigUint::from_bytes_be(&rng.random::<[u8; 96]>()) % self.order();
        let suite = Suite { curve: self.curve, hash: Hash::Sha256 };
        let key = SampleKey::from_bytes(suite, &self.padded(&scalar)).expect("it is in range");
        Pair { scalar, point: key.public_key()[1..].to_vec() }
    }

    pub(super) fn r(&self, point: &[u8]) -> BigUint {
        abscissa(point) % self.order()
    }

    pub(super) fn e(&self, message: &[u8]) -> BigUint {
        let excess = 256_u64.saturating_sub(self.order().bits());
        (BigUint::from_bytes_be(&Sha256::digest(message)) >> excess) % self.order()
    }

    /// Signs a random message.
    pub(super) fn sign(&self, key: &Pair, rng: &mut ChaCha8Rng) -> Signature {
        let (message, nonce): ([u8; 32], _) = (rng.random(), self.pair(rng));
        let above = self.e(&message) + self.r(&nonce.point) * &key.scalar;
        let s = self.quotient(&above, &nonce.scalar);
        Signature { key: key.point.clone(), message, point: nonce.point, s }
    }

    /// The standard's signature, without `R`.
    pub(super) fn record(&self, signature: &Signature) -> Record {
        let both = [&self.r(&signature.point), &signature.s].map(|scalar| self.padded(scalar));
        Record::new(&signature.key[..], signature.message, both.concat())
    }

    /// Steps 1 to 3 of every algorithm.
    pub(super) fn terms<'a>(&self, signatures: &'a [Signature]) -> Vec<Terms<'a>> {
        let terms = |Signature { key, message, point, s }: &'a Signature| {
            let (r, w) = (self.r(point), self.quotient(&BigUint::from(1_u8), s));
            let scalars = [self.e(message) * &w, &r * &w, r];
            let j = u8::try_from(abscissa(point) / self.order()).expect("at most the cofactor");
            let scalars = scalars.map(|scalar| (scalar % self.order()).to_bytes_be());
            Terms { key, point, scalars, j }
        };
        signatures.iter().map(terms).collect()
    }

    pub(super) fn batch(&self, terms: &[Terms<'_>]) -> Result<Box<dyn Batch>> {
        (self.load)(terms).context("a signature does not decode")
    }
}
