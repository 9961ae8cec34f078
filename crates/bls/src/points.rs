//! What can be wrong with a key or a signature, and the verdicts for it.

use sigsieve_arith::bls12_381::{Codec, DecodeError, Reference};
use sigsieve_engine::{Reason, Verdict, reject};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Flaw {
    Undecodable(DecodeError),
    Identity,
    NotInSubgroup,
}

/// Refuses the identity, which no key or signature may be.
pub(crate) fn finite<G: Codec>(decoded: Result<G::Point, DecodeError>) -> Result<G::Point, Flaw> {
    Some(decoded.map_err(Flaw::Undecodable)?)
        .filter(|point| *point != G::IDENTITY)
        .ok_or(Flaw::Identity)
}

/// A member other than the identity, by blst's own decoding and test.
pub(crate) fn validate<G: Reference>(bytes: &[u8]) -> Result<G::Point, Flaw> {
    Some(finite::<G>(G::reference_decode(bytes))?)
        .filter(G::reference_contains)
        .ok_or(Flaw::NotInSubgroup)
}

impl Flaw {
    pub(crate) fn of_key<G: Codec>(self, field: &str, bytes: &[u8]) -> Verdict {
        use Reason::*;
        self.verdict::<G>(field, bytes, [KeyEncoding, KeyNotOnCurve, KeyIdentity, KeyNotInSubgroup])
    }

    pub(crate) fn of_signature<G: Codec>(self, bytes: &[u8]) -> Verdict {
        use Reason::*;
        let reasons =
            [SignatureEncoding, SignatureNotOnCurve, SignatureIdentity, SignatureNotInSubgroup];
        self.verdict::<G>("signature", bytes, reasons)
    }

    fn verdict<G: Codec>(self, field: &str, bytes: &[u8], reasons: [Reason; 4]) -> Verdict {
        let [encoding, off_curve, identity, outside] = reasons;
        let (reason, cause) = match self {
            Self::Undecodable(DecodeError::Length) => {
                let (found, short) = (bytes.len(), G::COMPRESSED_BYTES);
                let cause =
                    format!("has {found} bytes, but this scheme's have {short} or {}", 2 * short);
                return reject(encoding, format!("{field} {cause}"));
            }
            Self::Undecodable(DecodeError::NotCanonical) => {
                (encoding, "has flag bits that do not fit its length, or a coordinate out of range")
            }
            Self::Undecodable(DecodeError::NotOnCurve) => {
                (off_curve, "is not a point of the curve")
            }
            Self::Identity => (identity, "is the identity"),
            Self::NotInSubgroup => (outside, "is outside the prime-order subgroup"),
        };
        reject(reason, format!("{field} {cause}"))
    }
}
