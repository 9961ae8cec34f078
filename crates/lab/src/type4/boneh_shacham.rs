//! Boneh and Shacham, "Group signatures with verifier-local revocation", on the Type 4 pairing: as
//! in Shacham's thesis, and as the paper's appendix repairs it.
//!
//! A member holds `A = g₁ / (γ + x)`. From the message and a nonce `r`, a signer hashes the bases
//! `û` and `v̂`, with `u = ψ(û)` and `v = ψ(v̂)`. It sends `T₁ = α·u` and `T₂ = A + α·v`, and
//! proves that it knows `α`, `x` and `δ = x·α`. A revocation list holds the `A` of each revoked
//! member.
//!
//! The original looks for `e(T₂ - A, û) = e(T₁, v̂)`, which for the signer is `e(v, û) = e(u, v̂)`.
//! That holds if `v̂` is a multiple of `û`. But `E[n]` is not cyclic, and two hashes almost never
//! are. The repair sends all of `T̂₁ = α·û`, and looks for `e(T₂ - A, û) = e(v, T̂₁)`.

use rand::{CryptoRng, Rng};
use sigsieve_arith::{Field, Numbered};

use super::parameters::uniform;
use super::tower::{bits_of, limbs_of};
use super::{En, G1, G1Point, Gt, Scalar, Source, Torsion, random_scalar, type4_pairing};
use crate::hashing::expand;

/// The two forms. They share their keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// **Broken: revocation has no effect.**
    Original,
    /// With `T̂₁` in `E[n]`.
    Repaired,
}

/// What a verifier says of a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// From a member who was not found on the list.
    Valid,
    /// It cannot be decoded.
    Malformed,
    /// Its proof fails.
    Invalid,
    /// From a member on the list.
    Revoked,
}

/// `g₂` and `w = γ·g₂`. The paper's `g₁` is `ψ(g₂)`.
#[derive(Clone, Copy, Debug)]
pub struct GroupKey {
    g2: Torsion,
    w: Torsion,
}

/// A member's secrets.
#[derive(Clone, Copy)]
pub struct MemberKey {
    /// `A`, which goes on the list to revoke the member.
    pub token: G1Point,
    pub(super) x: Scalar,
}

/// A new group with so many members.
pub fn generate(members: usize, rng: &mut impl CryptoRng) -> (GroupKey, Vec<MemberKey>) {
    let g2 = En::hash(b"boneh-shacham/g2", &nonzero(rng).to_bytes());
    let gamma = nonzero(rng);
    let member = |x: Scalar| MemberKey { token: G1::times(g2.psi(), (gamma + x).invert()), x };
    let secrets = std::iter::repeat_with(|| nonzero(rng)).filter(|&x| x != -gamma);
    (GroupKey { g2, w: En::times(g2, gamma) }, secrets.take(members).map(member).collect())
}

fn nonzero(rng: &mut impl Rng) -> Scalar {
    loop {
        let scalar = random_scalar(rng);
        if !scalar.is_zero() {
            return scalar;
        }
    }
}

/// What the signer and the verifier both derive from the group, the message and `r`.
pub(super) struct Bases<'a> {
    scheme: Scheme,
    group: &'a GroupKey,
    seed: Vec<u8>,
    pub(super) u: Torsion,
    pub(super) v: Torsion,
}

impl<'a> Bases<'a> {
    pub(super) fn new(scheme: Scheme, group: &'a GroupKey, message: &[u8], r: Scalar) -> Self {
        // Only the message has a variable length.
        let key = as_bytes(&[En::compress(group.g2), En::compress(group.w)]);
        let seed = [&[scheme as u8][..], &key, &r.to_bytes(), message].concat();
        let v = match scheme {
            Scheme::Original => En::hash(b"boneh-shacham/v", &seed),
            Scheme::Repaired => G1::hash(b"boneh-shacham/v", &seed).into(),
        };
        Self { scheme, group, u: En::hash(b"boneh-shacham/u", &seed), v, seed }
    }

    /// What `T₁` is a multiple of.
    fn base_of_t1(&self) -> Torsion {
        match self.scheme {
            Scheme::Original => self.u.psi().into(),
            Scheme::Repaired => self.u,
        }
    }

    /// `T₁` and `T₂`.
    pub(super) fn hide(&self, token: G1Point, alpha: Scalar) -> (Torsion, G1Point) {
        let t2 = G1::sum(&[(token, Scalar::ONE), (self.v.psi(), alpha)]);
        (En::times(self.base_of_t1(), alpha), t2)
    }

    /// The hash of the commitments `R₁`, `R₂` and `R₃` that go with a challenge and its responses.
    /// With the challenge zero and the masks for responses, they are the signer's.
    fn challenge(&self, t1: Torsion, t2: G1Point, [c, alpha, x, delta]: [Scalar; 4]) -> Scalar {
        let (GroupKey { g2, w }, v) = (*self.group, self.v.psi());
        let r1 = G1::sum(&[(self.u.psi(), alpha), (t1.psi(), -c)]);
        let r2: Gt = type4_pairing(G1::sum(&[(t2, x), (v, -delta), (g2.psi(), -c)]), g2)
            * type4_pairing(G1::sum(&[(t2, c), (v, -alpha)]), w);
        let r3 = En::sum(&[(t1, x), (self.base_of_t1(), -delta)]);
        let [t1, r3] = [t1, r3].map(En::compress);
        let values = as_bytes(&[t1, G1::compress(t2), G1::compress(r1), r2.encode(), r3]);
        uniform(&mut expand(b"boneh-shacham/c", &[&values[..], &self.seed].concat(), 0))
    }

    /// `c`, `s_α`, `s_x` and `s_δ`.
    pub(super) fn prove(
        &self,
        (t1, t2): (Torsion, G1Point),
        [alpha, x]: [Scalar; 2],
        rng: &mut impl CryptoRng,
    ) -> [Scalar; 4] {
        let [r_alpha, r_x, r_delta] = [(); 3].map(|()| nonzero(rng));
        let c = self.challenge(t1, t2, [Scalar::ZERO, r_alpha, r_x, r_delta]);
        [c, r_alpha + c * alpha, r_x + c * x, r_delta + c * x * alpha]
    }

    pub(super) fn is_by_any(&self, t1: Torsion, t2: G1Point, tokens: &[G1Point]) -> bool {
        let mark = match self.scheme {
            Scheme::Original => type4_pairing(t1.psi(), self.v),
            Scheme::Repaired => type4_pairing(self.v.psi(), t1),
        };
        let rest = |token| G1::sum(&[(t2, Scalar::ONE), (token, -Scalar::ONE)]);
        tokens.iter().any(|&token| type4_pairing(rest(token), self.u) == mark)
    }
}

fn as_bytes(values: &[Vec<bool>]) -> Vec<u8> {
    values.iter().flatten().map(|&bit| bit.into()).collect()
}

impl Scheme {
    /// The bits of `r`, `c`, `s_α`, `s_x`, `s_δ`, `T₂` and `T₁`.
    pub fn sign(
        self,
        group: &GroupKey,
        member: &MemberKey,
        message: &[u8],
        rng: &mut impl CryptoRng,
    ) -> Vec<bool> {
        let (r, alpha) = (nonzero(rng), nonzero(rng));
        let bases = Bases::new(self, group, message, r);
        let hidden = bases.hide(member.token, alpha);
        self.encode(r, bases.prove(hidden, [alpha, member.x], rng), hidden)
    }

    /// Checks the proof, and then looks for the signer among the `revoked` tokens.
    pub fn verify(
        self,
        group: &GroupKey,
        revoked: &[G1Point],
        message: &[u8],
        signature: &[bool],
    ) -> Verdict {
        let Some(([r, proof @ ..], t1, t2)) = self.decode(signature) else {
            return Verdict::Malformed;
        };
        let bases = Bases::new(self, group, message, r);
        if bases.challenge(t1, t2, proof) != proof[0] {
            Verdict::Invalid
        } else if bases.is_by_any(t1, t2, revoked) {
            Verdict::Revoked
        } else {
            Verdict::Valid
        }
    }

    pub(super) fn encode(
        self,
        r: Scalar,
        proof: [Scalar; 4],
        (t1, t2): (Torsion, G1Point),
    ) -> Vec<bool> {
        let scalars = std::iter::once(r).chain(proof).flat_map(|value| bits_of(value.to_limbs()));
        let t1 = match self {
            Self::Original => G1::compress(t1.psi()),
            Self::Repaired => En::compress(t1),
        };
        scalars.chain(G1::compress(t2)).chain(t1).collect()
    }

    fn decode(self, bits: &[bool]) -> Option<([Scalar; 5], Torsion, G1Point)> {
        let (scalars, points) = bits.split_at_checked(5 * Scalar::BITS)?;
        let scalars = scalars.as_chunks().0.iter().map(|bits| Scalar::from_limbs(limbs_of(bits)));
        let scalars = scalars.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        let (t2, t1) = points.split_at_checked(<G1>::BITS)?;
        let t2: G1Point = G1::decode(t2).ok()?;
        let t1: Torsion = match self {
            Self::Original => G1::decode(t1).ok()?.into(),
            Self::Repaired => En::decode(t1).ok()?,
        };
        (!t1.psi().is_identity() && !t2.is_identity()).then_some((scalars, t1, t2))
    }
}
