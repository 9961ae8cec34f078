//! The curve and the hashes of ECC-DAA: our own, and those of xaptum/ecdaa.

use std::marker::PhantomData;

use sha2::{Digest, Sha256};
use sigsieve_arith::bls12_381::{self, Reference};

use super::{Point, Zq};
use crate::Suite;
use crate::context::Base;
use crate::curves::{Bilinear, Bls, Bn, BnG1, BnScalar, Elements, Fr, Point2, PrimeGroup, Scalar};
use crate::error::{Error, ErrorKind, Result};
use crate::schnorr::{Challenge, Relation};
use crate::transcript::{Domain, Transcript, label};
use crate::wire::{Sink, writer};

/// Which of the three proofs of setup and join a challenge is for.
pub(crate) enum Purpose<'a> {
    Key,
    Request { domain: Domain, nonce: &'a [u8], salt: &'a [u8] },
    Credential { domain: Domain, nonce: &'a [u8] },
}

/// What the principal hashes to `h`. Points are encoded.
pub(crate) struct Signed<'a> {
    /// The result of [`Profile::summary`].
    pub(crate) summary: &'a [u8],
    pub(crate) base: &'a Base,
    pub(crate) r2: &'a [u8],
    /// `R1 J K`, or nothing without a base.
    pub(crate) linking: &'a [u8],
    pub(crate) message: &'a [u8],
    pub(crate) salt: &'a [u8],
}

pub(crate) trait Profile: Sized + Send + Sync + 'static {
    type Curves: Bilinear;

    const SUITE: Suite;
    /// The number of random bytes at the end of a join request.
    const REQUEST_SALT: usize;

    fn challenge<G: PrimeGroup>(
        purpose: Purpose<'_>,
        relations: &[Relation<G>],
        commitments: &[G::Point],
    ) -> G::Scalar;

    /// `J`, a point of unknown logarithm, unless the base is absent.
    fn base_point(y: &Point2<Self::Curves>, base: &Base) -> Result<Option<Point<Self>>>;

    /// What the assistant tells the principal of the encoded `R S T W` and the verifier's nonce.
    fn summary(domain: &Domain, randomised: &[u8], nonce: &[u8]) -> Vec<u8>;

    fn signature_challenge(signed: &Signed<'_>) -> Zq<Self>;
}

pub(super) struct Hasher<'a, P>(pub(super) Purpose<'a>, pub(super) PhantomData<P>);

impl<P: Profile, G: PrimeGroup> Challenge<G> for Hasher<'_, P> {
    fn derive(self, relations: &[Relation<G>], commitments: &[G::Point]) -> G::Scalar {
        P::challenge(self.0, relations, commitments)
    }
}

pub(crate) enum Native {}

impl Profile for Native {
    type Curves = Bls;

    const SUITE: Suite = Suite::Ecdaa;
    const REQUEST_SALT: usize = 0;

    fn challenge<G: PrimeGroup>(
        purpose: Purpose<'_>,
        relations: &[Relation<G>],
        commitments: &[G::Point],
    ) -> G::Scalar {
        let context = match purpose {
            Purpose::Key => Transcript::new(Self::SUITE, "key"),
            Purpose::Request { domain, nonce, .. } => domain.transcript("request").string(nonce),
            Purpose::Credential { domain, nonce } => domain.transcript("credential").string(nonce),
        };
        context.derive(relations, commitments)
    }

    /// It depends on `Y` and not on the whole key, so that pseudonyms outlast an update.
    fn base_point(y: &Point2<Bls>, base: &Base) -> Result<Option<Point<Self>>> {
        let input = base.write(writer().points::<bls12_381::G2>(&[*y]));
        Ok(Some(bls12_381::G1::reference_hash(label(Self::SUITE, "base").as_bytes(), &[], &input)))
    }

    fn summary(domain: &Domain, randomised: &[u8], nonce: &[u8]) -> Vec<u8> {
        domain.transcript("assistant").fixed(randomised).string(nonce).finish().into()
    }

    fn signature_challenge(signed: &Signed<'_>) -> Fr {
        let hash =
            signed.base.write(Transcript::new(Self::SUITE, "signature").string(signed.summary));
        Fr::hashed(
            hash.fixed(signed.r2).fixed(signed.linking).string(signed.message).fixed(signed.salt),
        )
    }
}

pub(crate) enum Xaptum {}

/// SHA-256 of the plain concatenation, modulo the order.
fn plain_hash<F: Scalar>(parts: &[&[u8]]) -> F {
    F::from_wide(&parts.iter().fold(Sha256::new(), |hash, part| hash.chain_update(part)).finalize())
}

fn salted<F: Scalar>(salt: &[u8], inner: F) -> F {
    plain_hash(&[salt, &inner.to_array()])
}

impl Profile for Xaptum {
    type Curves = Bn;

    const SUITE: Suite = Suite::EcdaaBnP256;
    const REQUEST_SALT: usize = 32;

    fn challenge<G: PrimeGroup>(
        purpose: Purpose<'_>,
        relations: &[Relation<G>],
        commitments: &[G::Point],
    ) -> G::Scalar {
        let mut points = commitments.to_vec();
        for (index, Relation(image, terms)) in relations.iter().enumerate() {
            // The key's two relations share their base, which is hashed once.
            if index == 0 || !matches!(purpose, Purpose::Key) {
                points.extend(terms.iter().map(|(base, _)| base));
            }
            points.push(*image);
        }
        let points = writer().points::<G>(&points);
        match purpose {
            Purpose::Request { nonce, salt, .. } => salted(salt, plain_hash(&[&points, nonce])),
            Purpose::Key | Purpose::Credential { .. } => plain_hash(&[&points]),
        }
    }

    fn base_point(_y: &Point2<Bn>, base: &Base) -> Result<Option<Point<Self>>> {
        let point = |name: &[u8]| {
            let candidate = |counter: u32| plain_hash::<BnScalar>(&[&counter.to_le_bytes(), name]);
            (0..232)
                .find_map(|counter| BnG1::lift_vartime(&candidate(counter).to_array()))
                .ok_or_else(|| Error::new(ErrorKind::Unsupported, "the base hashes to no point"))
        };
        base.name().map(point).transpose()
    }

    /// `S W`.
    fn summary(_domain: &Domain, randomised: &[u8], _nonce: &[u8]) -> Vec<u8> {
        randomised.chunks(BnG1::POINT_BYTES).skip(1).step_by(2).flatten().copied().collect()
    }

    fn signature_challenge(signed: &Signed<'_>) -> BnScalar {
        let name = signed.base.name().unwrap_or_default();
        salted(
            signed.salt,
            plain_hash(&[signed.r2, signed.summary, signed.linking, name, signed.message]),
        )
    }
}
