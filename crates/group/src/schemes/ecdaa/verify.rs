//! Verification. A signature is `h s R S T W`, a salt, `K` unless the base is absent, and one proof
//! for each entry of the signature list.

use super::exclusion::{Excluded, Exclusion};
use super::profile::Signed;
use super::{Daa, G1, Point, Profile, Y, Zq};
use crate::SignatureList;
use crate::context::Base;
use crate::curves::{Elements, PrimeGroup, Scalar};
use crate::equations::{Commitments, Equation, Partners, Shared, Stages, Sums, expect_challenge};
use crate::error::{Error, ErrorKind, Result};
use crate::mechanism::{Case, Findings};
use crate::wire::{Reader, writer};

pub(crate) struct Signature<P: Profile> {
    h: Zq<P>,
    s: Zq<P>,
    randomised: [Point<P>; 4],
    salt: [u8; 32],
    /// `J` and `K`.
    linking: Option<[Point<P>; 2]>,
    proofs: Vec<Excluded<P>>,
}

impl<P: Profile> Daa<P> {
    const R_AT: usize = 2 * Zq::<P>::BYTES;
    const SALT_AT: usize = Self::R_AT + 4 * G1::<P>::POINT_BYTES;
    const K_AT: usize = Self::SALT_AT + 32;
}

impl<P: Profile> Signature<P> {
    /// Whether the message starts with `R1 J K` that fit this proof.
    ///
    /// xaptum/ecdaa hashes those and the base in front of the message, with no lengths. So a signature
    /// with a base, less its `K`, fits that longer message without one. No signer meets this by
    /// accident, since `h` depends on the message.
    fn has_base_in(&self, message: &[u8]) -> bool {
        let points = Reader::whole(message, "message", |message| {
            let r1 = message.fixed(G1::<P>::POINT_BYTES, "R1")?;
            Ok((r1, message.points::<G1<P>, 2>(["J", "K"])?, message.rest()))
        });
        points.is_ok_and(|(r1, [j, k], _)| {
            let recomputed = G1::<P>::sum_vartime(&[(j, self.s), (k, -self.h)]);
            *r1 == *writer().points::<G1<P>>(&[recomputed])
        })
    }
}

impl<P: Profile> Stages<P::Curves> for Daa<P> {
    type Signature = Signature<P>;
    type Revoked = Zq<P>;

    fn partners(&self) -> &Partners<P::Curves> {
        &self.partners
    }

    fn point_offsets(&self) -> Vec<usize> {
        (Self::R_AT..Self::SALT_AT).step_by(G1::<P>::POINT_BYTES).chain([Self::K_AT]).collect()
    }

    fn base_point(&self, base: &Base) -> Option<Point<P>> {
        P::base_point(&self.partners.point(Y), base).ok()?
    }

    fn read_revoked(&self, entry: &[u8]) -> Result<Zq<P>> {
        Reader::whole(entry, "revocation list", |entry| entry.scalars(["a key"])).map(|[f]| f)
    }

    /// Reading refuses the identity. Four of those would fit every equation, for any `f`.
    fn read(
        &self,
        case: &Case<'_>,
        Shared { known, bases }: &Shared<'_, Point<P>>,
    ) -> Result<(Signature<P>, Sums<P::Curves>)> {
        let entries = case.context.signature_list.as_ref().map_or(0, SignatureList::version);
        let k_bytes = if case.base == Base::Absent { 0 } else { G1::<P>::POINT_BYTES };
        case.expect_length(Self::K_AT + k_bytes + entries * Excluded::<P>::BYTES)?;
        Reader::whole(case.signature, "signature", |reader| {
            let [h, s] = reader.scalars::<Zq<P>, 2>(["h", "s"])?;
            let randomised = reader.points_among::<G1<P>, 4>(known, ["R", "S", "T", "W"])?;
            let salt = reader.array("the salt")?;
            let mut sums = vec![vec![(randomised[1], s), (randomised[3], -h)]];
            let mut linking = None;
            let j = match case.base.name().and_then(|name| bases.get(name)) {
                Some(&j) => Some(j),
                None => P::base_point(&self.partners.point(Y), &case.base)?,
            };
            if let Some(j) = j {
                let [k] = reader.points_among::<G1<P>, 1>(known, ["K"])?;
                sums.push(vec![(j, s), (k, -h)]);
                linking = Some([j, k]);
            }
            let proofs = (0..entries).map(|_| Excluded::read(reader)).collect::<Result<_>>()?;
            Ok((Signature { h, s, randomised, salt, linking, proofs }, (sums, Vec::new())))
        })
    }

    fn check_proof(
        &self,
        case: &Case<'_>,
        signature: &Signature<P>,
        (sums, _): Commitments<'_, P::Curves>,
    ) -> Result<Vec<Equation<P::Curves>>> {
        let (h, (r2, r1)) = (signature.h, sums.split_at(1));
        let linking = writer()
            .points::<G1<P>>(r1)
            .points::<G1<P>>(signature.linking.as_slice().as_flattened());
        let randomised = &case.signature[Self::R_AT..Self::SALT_AT];
        let signed = Signed {
            summary: &P::summary(&self.domain, randomised, &case.context.nonce),
            base: &case.base,
            r2: &writer().points::<G1<P>>(r2),
            linking: &linking,
            message: case.message,
            salt: &signature.salt,
        };
        expect_challenge(P::signature_challenge(&signed), h)?;
        if signature.linking.is_none() && signature.has_base_in(case.message) {
            let message = "signature was made with a base, for the end of this message";
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        if let Some(list) = &case.context.signature_list {
            let own = signature.linking.ok_or_else(Error::bad_signature)?;
            Exclusion { group: self, list, h, own }.check(&signature.proofs)?;
        }
        Ok(Self::equations(signature.randomised))
    }

    fn conclude(&self, signature: &Signature<P>, revoked: &[Zq<P>]) -> Result<Findings> {
        let [_, s, _, w] = signature.randomised;
        if revoked.iter().any(|&f| G1::<P>::sum_vartime(&[(s, f)]) == w) {
            return Err(Error::revoked_signer("keys"));
        }
        let tag = signature.linking.map(|[_, k]| writer().points::<G1<P>>(&[k]).to_vec());
        Ok(Findings { tag, trail: Vec::new() })
    }
}
