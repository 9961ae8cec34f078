//! Public keys, signatures, proofs of possession and aggregates, all compressed.
//!
//! Secrets meet nothing but blst's constant-time multiplication.

use sigsieve_arith::bls12_381::{G1, G2, Reference, SecretScalar};
use sigsieve_engine::Verdict;

use crate::points::Flaw;
use crate::{Defence, SignatureGroup, Suite};

/// The draft's `SkToPk`.
pub fn public_key(suite: Suite, secret: &SecretScalar) -> Vec<u8> {
    fn key_in<G: Reference>(secret: &SecretScalar) -> Vec<u8> {
        G::compress(&G::secret_multiple(&G::GENERATOR, secret))
    }
    match suite.group {
        SignatureGroup::G1 => key_in::<G2>(secret),
        SignatureGroup::G2 => key_in::<G1>(secret),
    }
}

/// The suite's `Sign` under `tag`. `key` is the secret's [`public_key`].
pub fn sign(
    suite: Suite,
    secret: &SecretScalar,
    key: &[u8],
    tag: &[u8],
    message: &[u8],
) -> Vec<u8> {
    let prefix = if suite.defence == Defence::Augmented { key } else { &[] };
    core_sign(suite, secret, tag, prefix, message)
}

/// The draft's `PopProve` under `tag`. `key` is the secret's [`public_key`].
pub fn prove_possession(suite: Suite, secret: &SecretScalar, key: &[u8], tag: &[u8]) -> Vec<u8> {
    core_sign(suite, secret, tag, key, &[])
}

fn core_sign(
    suite: Suite,
    secret: &SecretScalar,
    tag: &[u8],
    prefix: &[u8],
    message: &[u8],
) -> Vec<u8> {
    fn sign_in<G: Reference>(
        secret: &SecretScalar,
        tag: &[u8],
        prefix: &[u8],
        message: &[u8],
    ) -> Vec<u8> {
        G::compress(&G::secret_multiple(&G::reference_hash(tag, prefix, message), secret))
    }
    match suite.group {
        SignatureGroup::G1 => sign_in::<G1>(secret, tag, prefix, message),
        SignatureGroup::G2 => sign_in::<G2>(secret, tag, prefix, message),
    }
}

/// The draft's `Aggregate`, which also refuses points outside the subgroup. An error gives the
/// index of the first such signature, and what is wrong with it.
pub fn aggregate(suite: Suite, signatures: &[&[u8]]) -> Result<Vec<u8>, (usize, Verdict)> {
    fn aggregate_in<G: Reference>(signatures: &[&[u8]]) -> Result<Vec<u8>, (usize, Verdict)> {
        let member = |(index, (decoded, bytes)): (usize, (Result<G::Point, _>, &&[u8]))| {
            let point = decoded.map_err(Flaw::Undecodable);
            let member = point
                .and_then(|point| G::contains(&point).then_some(point).ok_or(Flaw::NotInSubgroup));
            member.map_err(|flaw| (index, flaw.of_signature::<G>(bytes)))
        };
        let decoded = G::decode_all(signatures).into_iter().zip(signatures);
        let points: Vec<_> = decoded.enumerate().map(member).collect::<Result<_, _>>()?;
        Ok(G::compress(&G::reference_total(&points.iter().collect::<Vec<_>>())))
    }
    match suite.group {
        SignatureGroup::G1 => aggregate_in::<G1>(signatures),
        SignatureGroup::G2 => aggregate_in::<G2>(signatures),
    }
}
