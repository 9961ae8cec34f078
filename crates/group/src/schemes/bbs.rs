//! Boneh, Boyen and Shacham, "Short group signatures". The batchable form is that of Ferrara, Green,
//! Hohenberger and Pedersen, "Practical short signature batch verification".
//!
//! A signature encrypts `A` to the opener as `(T1, T2, T3) = (a·u, b·v, A + (a + b)·h)`, and proves
//! knowledge of `a`, `b`, `x`, `x·a` and `x·b`. It is `T1 T2 T3 c sa sb sx s1 s2`, and then `R3`.

use std::sync::Arc;

use sigsieve_arith::bls12_381::{Fp12, G1, G2, Reference, products_are_equal};

use super::KeyPair;
use super::sdh::{self, Credential, Sdh};
use crate::context::Base;
use crate::curves::{Bls, Elements, Fr, G1Point, G2Point, PrimeGroup, Scalar};
use crate::equations::{
    self, Commitments, Equation, Partners, Shared, Stages, Sums, expect_challenge,
};
use crate::error::{ErrorKind, Result, ensure};
use crate::mechanism::{
    Case, Findings, Issued, Mechanism, Method, Move, Rekeyed, Signer, left_behind,
};
use crate::transcript::{Domain, label};
use crate::wire::{Reader, Sink, writer};
use crate::{Context, Feature, SecretBytes, Suite, random};

const POINT: usize = G1::POINT_BYTES;

pub(crate) struct Bbs {
    domain: Domain,
    sdh: Sdh,
    /// The opener's `h = k1·u = k2·v`.
    h: G1Point,
    u: G1Point,
    v: G1Point,
}

impl Bbs {
    pub(super) fn generate_opener() -> KeyPair {
        let h = G1::reference_hash(label(Suite::Bbs04, "h").as_bytes(), &[], &random::nonce());
        let secrets: [Fr; 2] = Fr::randoms();
        let [u, v] = secrets.map(|k| G1::times(h, k.invert()));
        (writer().points::<G1>(&[h, u, v]), writer().scalars(&secrets))
    }

    pub(super) fn generate_issuer() -> KeyPair {
        let (w, secret) = Sdh::generate();
        (writer().points::<G1>(&[G1::BASE]).points::<G2>(&[G2::BASE, w]), secret)
    }

    pub(super) fn load(domain: Domain, opener: &[u8], issuer: &[u8]) -> Result<Self> {
        let [h, u, v] =
            Reader::whole(opener, "group key", |key| key.points::<G1, 3>(["h", "u", "v"]))?;
        let ([g], partners) = Reader::whole(issuer, "group key", |key| {
            Ok((key.points::<G1, 1>(["g"])?, key.points::<G2, 2>(["G", "w"])?))
        })?;
        let sdh = Sdh::new(g, partners, domain.suite == Suite::Bbs04Compact);
        Ok(Self { domain, sdh, h, u, v })
    }

    /// `commitments` is `T1 T2 T3 R1 R2 R4 R5 R3`.
    fn hash(&self, commitments: &[u8], message: &[u8]) -> Fr {
        Fr::hashed(self.domain.transcript("signature").fixed(commitments).string(message))
    }
}

/// The revoked member's `A`, its `G / (γ + x)` and its `x`.
fn read_notice(notice: &[u8]) -> Result<(G1Point, G2Point, Fr)> {
    Reader::whole(notice, "update", |reader| {
        let ([a], [big_g]) = (reader.points::<G1, 1>(["A"])?, reader.points::<G2, 1>(["G"])?);
        Ok((a, big_g, reader.scalars::<Fr, 1>(["x"])?[0]))
    })
}

impl Mechanism for Bbs {
    fn suite(&self) -> Suite {
        self.domain.suite
    }

    fn request(&self, _nonce: &[u8]) -> Result<Move> {
        Ok(sdh::request())
    }

    fn issue(&self, secret: &[u8], _nonce: &[u8], _state: &[u8], request: &[u8]) -> Result<Issued> {
        self.sdh.issue(secret, request)
    }

    fn accept(&self, _nonce: &[u8], _state: &[u8], credential: &[u8]) -> Result<SecretBytes> {
        Ok(credential.into())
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

    fn open(&self, secret: &[u8], trail: &[u8]) -> Result<(SecretBytes, Option<SecretBytes>)> {
        let [k1, k2] =
            Reader::whole(secret, "opener key", |key| key.scalars::<Fr, 2>(["k1", "k2"]))?;
        let [t1, t2, t3] =
            Reader::whole(trail, "signature", |trail| trail.points::<G1, 3>(["T"; 3]))?;
        let a = G1::secret_sum(&[(t3, Fr::from(1)), (t1, -k1), (t2, -k2)]);
        Ok((writer().points::<G1>(&[a]), None))
    }

    fn rekey(&self, secret: &[u8], revoked: &[u8], remaining: &[&[u8]]) -> Result<Rekeyed> {
        let exponent = Sdh::exponent(secret, revoked)?;
        let (g, big_g) =
            (G1::times(self.sdh.g, exponent), G2::times(self.sdh.partners.point(0), exponent));
        let identifier = |record: &&[u8]| {
            Ok(writer().points::<G1>(&[G1::times(g, Sdh::exponent(secret, record)?)]))
        };
        Ok(Rekeyed {
            notice: writer().points::<G1>(&[g]).points::<G2>(&[big_g]).fixed(revoked),
            issuer_secret: secret.into(),
            identifiers: remaining.iter().map(identifier).collect::<Result<_>>()?,
        })
    }

    /// The revoked `A` and its twin in G2 become the generators.
    fn next_key(&self, notice: &[u8]) -> Result<SecretBytes> {
        let ((a, big_g, x), old_g) = (read_notice(notice)?, self.sdh.partners.point(0));
        let fits = self.sdh.fits(a, x) && products_are_equal(&[(a, old_g)], &[(self.sdh.g, big_g)]);
        ensure(fits, ErrorKind::Invalid, "the update holds no member key of this epoch")?;
        let w = G2::plus_vartime(old_g, G2::times(big_g, -x));
        Ok(writer().points::<G1>(&[a]).points::<G2>(&[big_g, w]))
    }
}

pub(crate) struct Member {
    pub(crate) group: Arc<Bbs>,
    pub(crate) credential: Credential,
}

impl Signer for Member {
    fn suite(&self) -> Suite {
        self.group.domain.suite
    }

    fn identifier(&self) -> SecretBytes {
        writer().points::<G1>(&[self.credential.0.0])
    }

    fn prepare(&self) -> SecretBytes {
        let (Bbs { sdh, h, u, v, .. }, (credential, _)) = (&*self.group, self.credential.0);
        let secrets @ [a, b, ra, rb, rx, r1, r2] = Fr::randoms();
        let t3 = G1::secret_sum(&[(credential, Fr::from(1)), (*h, a + b)]);
        let [t1, r_1, r_4] = [a, ra, a * rx - r1].map(|scalar| G1::times(*u, scalar));
        let [t2, r_2, r_5] = [b, rb, b * rx - r2].map(|scalar| G1::times(*v, scalar));
        let r_3 =
            sdh.pair(G1::secret_sum(&[(t3, rx), (*h, -(r1 + r2))]), G1::times(*h, -(ra + rb)));
        writer()
            .points::<G1>(&[t1, t2, t3, r_1, r_2, r_4, r_5])
            .fixed(&r_3.to_bytes())
            .scalars(&secrets)
    }

    fn finish(&self, bound: &[u8], _: &Base, message: &[u8], _: &Context) -> Result<SecretBytes> {
        let (commitments, [a, b, ra, rb, rx, r1, r2]) = Reader::whole(bound, "token", |token| {
            Ok((token.fixed(7 * POINT + Fp12::BYTES, "a commitment")?, token.masks::<Fr, 7>()?))
        })?;
        let (c, (_, x)) = (self.group.hash(commitments, message), self.credential.0);
        let responses = [c, ra + c * a, rb + c * b, rx + c * x, r1 + c * x * a, r2 + c * x * b];
        let carried = &commitments[7 * POINT..][..self.group.sdh.carried_bytes()];
        Ok(writer().fixed(&commitments[..3 * POINT]).scalars(&responses).fixed(carried))
    }

    fn updated(&self, notice: &[u8]) -> Result<SecretBytes> {
        let ((revoked_a, _, revoked_x), (a, x)) = (read_notice(notice)?, self.credential.0);
        if sdh::is_zero(x - revoked_x) {
            return Err(left_behind());
        }
        let factor = (x - revoked_x).invert();
        let updated = G1::secret_sum(&[(revoked_a, factor), (a, -factor)]);
        Ok(writer().points::<G1>(&[updated]).scalars(&[x]))
    }
}

pub(crate) struct Signature {
    t: [G1Point; 3],
    /// `c sa sb sx s1 s2`.
    scalars: [Fr; 6],
    r3: Option<Fp12>,
}

impl Stages<Bls> for Bbs {
    type Signature = Signature;
    type Revoked = std::convert::Infallible;

    fn partners(&self) -> &Partners<Bls> {
        &self.sdh.partners
    }

    fn point_offsets(&self) -> Vec<usize> {
        vec![0, POINT, 2 * POINT]
    }

    fn read_revoked(&self, _entry: &[u8]) -> Result<Self::Revoked> {
        Err(self.domain.suite.lacks(Feature::KeyList))
    }

    fn read(
        &self,
        case: &Case<'_>,
        Shared { known, .. }: &Shared<'_, G1Point>,
    ) -> Result<(Signature, Sums<Bls>)> {
        case.expect_length(3 * POINT + 6 * Fr::BYTES + self.sdh.carried_bytes())?;
        let signature = Reader::whole(case.signature, "signature", |reader| {
            Ok(Signature {
                t: reader.points_among::<G1, 3>(known, ["T1", "T2", "T3"])?,
                scalars: reader.scalars(["c", "sa", "sb", "sx", "s1", "s2"])?,
                r3: self.sdh.read_carried(reader, "R3")?,
            })
        })?;
        let (Self { u, v, .. }, [t1, t2, _], [c, sa, sb, sx, s1, s2]) =
            (self, signature.t, signature.scalars);
        let sums = [
            [(*u, sa), (t1, -c)],
            [(*v, sb), (t2, -c)],
            [(t1, sx), (*u, -s1)],
            [(t2, sx), (*v, -s2)],
        ];
        Ok((signature, (sums.map(Vec::from).into(), Vec::new())))
    }

    fn check_proof(
        &self,
        case: &Case<'_>,
        signature: &Signature,
        (sums, _): Commitments<'_, Bls>,
    ) -> Result<Vec<Equation<Bls>>> {
        let Signature { t, scalars: [c, sa, sb, sx, s1, s2], r3 } = *signature;
        let (r3, equations) = self.sdh.commitment(r3, [t[2], self.h], [c, sa + sb, sx, s1 + s2]);
        let commitments =
            writer().fixed(&case.signature[..3 * POINT]).points::<G1>(sums).fixed(&r3.to_bytes());
        expect_challenge(self.hash(&commitments, case.message), c).map(|()| equations)
    }

    fn conclude(&self, signature: &Signature, _: &[Self::Revoked]) -> Result<Findings> {
        Ok(Findings { tag: None, trail: writer().points::<G1>(&signature.t).to_vec() })
    }
}
