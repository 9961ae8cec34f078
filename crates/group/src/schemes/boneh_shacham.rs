//! Boneh and Shacham, "Group signatures with verifier-local revocation", as repaired in Chatterjee,
//! Hankerson and Menezes, "On the efficiency and security of pairing-based protocols in the Type 1
//! and Type 4 settings".
//!
//! A Type 4 element is a pair from G1 and G2. The bases `(u, U)` and `v` are hashed from the message
//! and a random `r`. A signature has `(T1, T1') = a·(u, U)` and `T2 = A + a·v`, and proves knowledge of
//! `a`, `x` and `x·a`. It is `r T1 T1' T2 c sa sx sd`, and then `R2`. Anyone can compute
//! `e(T2, U) / e(v, T1')`, which is `e(A, U)`, so `A` is the revocation token.

use std::sync::Arc;

use sigsieve_arith::bls12_381::{Bls12381, Fp12, G1, G2, Plain, Reference, reference_pairing};
use sigsieve_arith::{Group, Pairing, Partner};

use super::KeyPair;
use super::sdh::{self, Credential, Sdh};
use crate::context::Base;
use crate::curves::{Bls, Elements, Fr, G1Point, G2Point, PrimeGroup, Scalar};
use crate::equations::{
    self, Commitments, Equation, Partners, Shared, Stages, Sums, expect_challenge,
};
use crate::error::{Error, Result};
use crate::mechanism::{Case, Findings, Issued, Mechanism, Method, Move, Signer};
use crate::transcript::{Domain, Hash, label};
use crate::wire::{Reader, Sink, writer};
use crate::{Context, SecretBytes, Suite, random};

/// The length of `r T1 T1' T2`.
const HEAD: usize = 32 + 2 * G1::POINT_BYTES + G2::POINT_BYTES;

pub(crate) struct BonehShacham {
    domain: Domain,
    pub(crate) sdh: Sdh,
}

#[derive(Clone, Copy)]
pub(crate) struct Bases {
    /// The hash of the group key, `r` and the message.
    seed: Hash,
    pub(crate) u: G1Point,
    pub(crate) big_u: G2Point,
    pub(crate) v: G1Point,
}

impl BonehShacham {
    pub(super) fn generate_issuer() -> KeyPair {
        let (w, secret) = Sdh::generate();
        (writer().points::<G2>(&[w]), secret)
    }

    pub(crate) fn load(domain: Domain, issuer: &[u8]) -> Result<Self> {
        let [w] = Reader::whole(issuer, "group key", |key| key.points::<G2, 1>(["w"]))?;
        let sdh = Sdh::new(G1::BASE, [G2::BASE, w], domain.suite == Suite::Bs04Compact);
        Ok(Self { domain, sdh })
    }

    pub(crate) fn bases(&self, r: &[u8; 32], message: &[u8]) -> Bases {
        let seed = self.domain.transcript("bases").fixed(r).string(message).finish();
        let tag = |name| label(self.domain.suite, name);
        let [u, v] = ["u", "v"].map(|name| G1::reference_hash(tag(name).as_bytes(), &[], &seed));
        Bases { seed, u, big_u: G2::reference_hash(tag("U").as_bytes(), &[], &seed), v }
    }

    /// `R3'` alone ties `T1'` to `a`: without it a revoked member could send any `T1'`.
    pub(crate) fn hash(
        &self,
        bases: &Bases,
        head: &[u8],
        [r1, r3]: [G1Point; 2],
        r3_twin: G2Point,
        r2: &Fp12,
    ) -> Fr {
        let hash = self.domain.transcript("signature").fixed(&bases.seed).fixed(head);
        Fr::hashed(hash.points::<G1>(&[r1, r3]).points::<G2>(&[r3_twin]).fixed(&r2.to_bytes()))
    }
}

/// `e(A, U)`, for the signer's `A`.
fn revocation_tag([t2, v]: [G1Point; 2], [t1_twin, big_u]: [G2Point; 2]) -> Fp12 {
    reference_pairing(&[(t2, big_u), (G1::negate(&v), t1_twin)])
}

/// Whether `e(token, U)` is the tag for some token. The pairings share `U`'s lines, or fill vectors.
pub(crate) fn is_tag_of_any(tokens: &[G1Point], big_u: &G2Point, tag: &Fp12) -> bool {
    let lines = Bls12381::lines(big_u);
    tokens.chunks(32).any(|tokens| {
        let pairs: Vec<_> =
            tokens.iter().map(|token| vec![(token, Partner::Lines(&lines))]).collect();
        Bls12381::finish(&Bls12381::miller_loops(&pairs)).contains(tag)
    })
}

impl Mechanism for BonehShacham {
    fn suite(&self) -> Suite {
        self.domain.suite
    }

    fn request(&self, _nonce: &[u8]) -> Result<Move> {
        Ok(sdh::request())
    }

    fn accept(&self, _nonce: &[u8], _state: &[u8], credential: &[u8]) -> Result<SecretBytes> {
        Ok(credential.into())
    }

    fn check_revoked(&self, entry: &[u8]) -> Result<()> {
        self.read_revoked(entry).map(drop)
    }

    fn issue(&self, secret: &[u8], _nonce: &[u8], _state: &[u8], request: &[u8]) -> Result<Issued> {
        self.sdh.issue(secret, request)
    }

    fn signer(self: Arc<Self>, secret: &[u8]) -> Result<Box<dyn Signer>> {
        Ok(Box::new(Member { credential: self.sdh.credential(secret)?, group: self }))
    }

    fn verify(
        &self,
        cases: &[Case<'_>],
        revoked: &[&[u8]],
        method: Method<'_>,
    ) -> Result<Vec<Result<Findings>>> {
        equations::verify(self, cases, revoked, method)
    }

    fn revocation_token(&self, secret: &[u8], record: &[u8]) -> Result<SecretBytes> {
        Ok(writer().points::<G1>(&[G1::times(self.sdh.g, Sdh::exponent(secret, record)?)]))
    }

    /// The tag is `e(g, U)` to the power `1 / (γ + x)`, which is cheaper to try than a pairing.
    fn trace(&self, secret: &[u8], trail: &[u8], records: &[&[u8]]) -> Result<Option<usize>> {
        let (in_g1, in_g2) = Reader::whole(trail, "signature", |trail| {
            Ok((trail.points::<G1, 2>(["T2", "v"])?, trail.points::<G2, 2>(["T1'", "U"])?))
        })?;
        let (tag, base) =
            (revocation_tag(in_g1, in_g2), reference_pairing(&[(self.sdh.g, in_g2[1])]));
        for (index, record) in records.iter().enumerate() {
            if base.secret_power(Sdh::exponent(secret, record)?).is_same(&tag).into() {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

pub(crate) struct Member {
    pub(crate) group: Arc<BonehShacham>,
    pub(crate) credential: Credential,
}

impl Signer for Member {
    fn suite(&self) -> Suite {
        self.group.domain.suite
    }

    /// Nothing can be prepared, since the bases depend on the message.
    fn prepare(&self) -> SecretBytes {
        writer()
    }

    fn identifier(&self) -> SecretBytes {
        writer().points::<G1>(&[self.credential.0.0])
    }

    fn finish(&self, _: &[u8], _: &Base, message: &[u8], _: &Context) -> Result<SecretBytes> {
        let (group, (credential, x), r) = (&self.group, self.credential.0, random::nonce());
        let bases @ Bases { u, big_u, v, .. } = group.bases(&r, message);
        let [a, ra, rx, rd] = Fr::randoms();
        let [t1, r1, r3] = [a, ra, a * rx - rd].map(|scalar| G1::times(u, scalar));
        let [t1_twin, r3_twin] = [a, a * rx - rd].map(|scalar| G2::times(big_u, scalar));
        let t2 = G1::secret_sum(&[(credential, Fr::from(1)), (v, a)]);
        let r2 = group.sdh.pair(G1::secret_sum(&[(t2, rx), (v, -rd)]), G1::times(v, -ra));
        let head =
            writer().fixed(&r).points::<G1>(&[t1]).points::<G2>(&[t1_twin]).points::<G1>(&[t2]);
        let c = group.hash(&bases, &head, [r1, r3], r3_twin, &r2);
        let signature = head.scalars(&[c, ra + c * a, rx + c * x, rd + c * x * a]);
        Ok(signature.fixed(&r2.to_bytes()[..group.sdh.carried_bytes()]))
    }
}

pub(crate) struct Signature {
    bases: Bases,
    t1_twin: G2Point,
    t2: G1Point,
    /// `c sa sx sd`.
    scalars: [Fr; 4],
    r2: Option<Fp12>,
}

impl Stages<Bls> for BonehShacham {
    type Signature = Signature;
    type Revoked = G1Point;

    fn partners(&self) -> &Partners<Bls> {
        &self.sdh.partners
    }

    fn point_offsets(&self) -> Vec<usize> {
        vec![32, HEAD - G1::POINT_BYTES]
    }

    fn read_revoked(&self, entry: &[u8]) -> Result<G1Point> {
        Reader::whole(entry, "revocation list", |entry| entry.points::<G1, 1>(["a token"]))
            .map(|[token]| token)
    }

    fn read(
        &self,
        case: &Case<'_>,
        Shared { known, .. }: &Shared<'_, G1Point>,
    ) -> Result<(Signature, Sums<Bls>)> {
        case.expect_length(HEAD + 4 * Fr::BYTES + self.sdh.carried_bytes())?;
        Reader::whole(case.signature, "signature", |reader| {
            let r = reader.array("r")?;
            let [t1] = reader.points_among::<G1, 1>(known, ["T1"])?;
            let [t1_twin] = reader.points::<G2, 1>(["T1'"])?;
            let [t2] = reader.points_among::<G1, 1>(known, ["T2"])?;
            let scalars @ [c, sa, sx, sd] = reader.scalars::<Fr, 4>(["c", "sa", "sx", "sd"])?;
            let r2 = self.sdh.read_carried(reader, "R2")?;
            let bases = self.bases(&r, case.message);
            let sums = vec![vec![(bases.u, sa), (t1, -c)], vec![(t1, sx), (bases.u, -sd)]];
            let r3_twin = vec![(t1_twin, sx), (bases.big_u, -sd)];
            Ok((Signature { bases, t1_twin, t2, scalars, r2 }, (sums, vec![r3_twin])))
        })
    }

    fn check_proof(
        &self,
        case: &Case<'_>,
        signature: &Signature,
        (sums, twins): Commitments<'_, Bls>,
    ) -> Result<Vec<Equation<Bls>>> {
        let Signature { bases, t2, scalars: scalars @ [c, ..], r2, .. } = *signature;
        let (r2, equations) = self.sdh.commitment(r2, [t2, bases.v], scalars);
        let recomputed =
            self.hash(&bases, &case.signature[..HEAD], [sums[0], sums[1]], twins[0], &r2);
        expect_challenge(recomputed, c).map(|()| equations)
    }

    /// Each token takes a whole pairing: a product would not show whether one factor matches.
    fn conclude(&self, signature: &Signature, revoked: &[G1Point]) -> Result<Findings> {
        let Signature { bases: Bases { big_u, v, .. }, t1_twin, t2, .. } = *signature;
        if !revoked.is_empty() {
            let tag = revocation_tag([t2, v], [t1_twin, big_u]);
            if is_tag_of_any(revoked, &big_u, &tag) {
                return Err(Error::revoked_signer("members"));
            }
        }
        let trail = writer().points::<G1>(&[t2, v]).points::<G2>(&[t1_twin, big_u]);
        Ok(Findings { tag: None, trail: trail.to_vec() })
    }
}
