//! Public keys: SEC 1, bare `x‖y`, or a SubjectPublicKeyInfo in DER or PEM.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use der::Decode;
use sigsieve_arith::Numbered;
use sigsieve_arith::dsa::DsaCurve;
use sigsieve_engine::{Reason, Verdict, reject};
use spki::{ObjectIdentifier, SubjectPublicKeyInfoRef};

use crate::Curve;
use crate::point::{Coordinates, Flaw, members, to_sec1};

const EC_PUBLIC_KEY: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.2.1");
/// Several times the longest key, so that indenting does no harm.
const LONGEST_PEM: usize = 4096;

/// Each key, fully validated.
pub(crate) fn decode<C: DsaCurve>(curve: Curve, keys: &[&[u8]]) -> Vec<Result<C::Point, Flaw>> {
    members::<C>(&keys.iter().map(|key| coordinates(curve, key)).collect::<Vec<_>>())
}

/// The compressed form of a key of `curve`. It is not validated.
pub fn compressed_key(curve: Curve, key: &[u8]) -> Option<Vec<u8>> {
    with_curve!(curve, C => match coordinates::<<C as DsaCurve>::Base>(curve, key).ok()? {
        Coordinates::Compressed(x, sign) => Some([vec![2 + u8::from(sign)], x.to_bytes()].concat()),
        Coordinates::Both(x, y) => C::point(x, y).map(|point| to_sec1::<C>(&point, true)),
    })
}

/// The length decides between a point and a wrapped one: on no curve can they have the same.
fn coordinates<F: Numbered>(curve: Curve, key: &[u8]) -> Result<Coordinates<F>, Flaw> {
    match Coordinates::from_sec1_or_bare(key) {
        Err(Flaw::Form) if key.trim_ascii_start().starts_with(b"-----BEGIN ") => {
            Coordinates::from_sec1(point_in(&from_pem(key)?, curve)?)
        }
        Err(Flaw::Form) if key.first() == Some(&0x30) => {
            Coordinates::from_sec1(point_in(key, curve)?)
        }
        point => point,
    }
}

/// Line breaks may be of any kind and anywhere, since tables and JSON seldom keep them.
fn from_pem(text: &[u8]) -> Result<Vec<u8>, Flaw> {
    let Some(rest) = text.trim_ascii().strip_prefix(b"-----BEGIN PUBLIC KEY-----") else {
        return Err(Flaw::Wrapping("is PEM, but not of a PUBLIC KEY"));
    };
    let damaged = Flaw::Wrapping("is PEM, but is not one whole block of base64");
    let body =
        rest.strip_suffix(b"-----END PUBLIC KEY-----").filter(|body| body.len() <= LONGEST_PEM);
    let mut body = body.ok_or(damaged)?.to_vec();
    body.retain(|byte| !byte.is_ascii_whitespace());
    STANDARD.decode(body).map_err(|_| damaged)
}

fn point_in(der: &[u8], curve: Curve) -> Result<&[u8], Flaw> {
    let damaged = Flaw::Wrapping("is neither a point nor a SubjectPublicKeyInfo in strict DER");
    let info = SubjectPublicKeyInfoRef::from_der(der).map_err(|_| damaged)?;
    if info.algorithm.oid != EC_PUBLIC_KEY {
        return Err(Flaw::Wrapping("is not an elliptic-curve key for ECDSA"));
    }
    let oid =
        info.algorithm.parameters_oid().map_err(|_| Flaw::Wrapping("does not name its curve"))?;
    if oid != curve.oid() {
        let other = Curve::ALL.iter().find(|other| other.oid() == oid);
        return Err(Flaw::OtherCurve(other.map_or("another curve", |other| other.title())));
    }
    info.subject_public_key.as_bytes().ok_or(damaged)
}

impl Flaw {
    /// The verdict on a key of `curve`, whose coordinates take `width` bytes.
    pub(crate) fn verdict(self, curve: Curve, width: usize, key: &[u8]) -> Verdict {
        let title = curve.title();
        let (reason, cause) = match self {
            Self::Form => {
                let (length, short, bare, long) = (key.len(), width + 1, 2 * width, 2 * width + 1);
                let forms =
                    format!("{short} starting with 02 or 03, {long} starting with 04, or {bare}");
                let cause = format!(
                    "has {length} bytes and holds no point of {title}, which takes {forms}"
                );
                (Reason::KeyEncoding, cause)
            }
            Self::Wrapping(cause) => (Reason::KeyEncoding, cause.into()),
            Self::OtherCurve(other) => {
                (Reason::KeyEncoding, format!("is of {other}, not of {title}"))
            }
            Self::OutOfRange => {
                (Reason::KeyOutOfRange, format!("has a coordinate outside the field of {title}"))
            }
            Self::OffCurve => (Reason::KeyNotOnCurve, format!("is not a point of {title}")),
            Self::Identity => (Reason::KeyIdentity, "is the identity".into()),
            Self::NotInSubgroup => {
                (Reason::KeyNotInSubgroup, "is outside the prime-order subgroup".into())
            }
        };
        reject(reason, format!("key {cause}"))
    }
}
