//! The rules that come before the equation. Every method uses them, in this order, so a record's
//! reason cannot depend on the method.

use sigsieve_arith::dsa::DsaCurve;
use sigsieve_arith::{Numbered, PrimeField};
use sigsieve_engine::{Parts, Reason, Values, Verdict, reject};

use crate::job::{Hint, Statement};
use crate::point::Flaw;
use crate::signature::Signature;
use crate::{Curve, Hash, SignatureFormat, hash, key};

/// What the user chooses, for every scheme alike.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The only key that counts.
    pub key: Option<Vec<u8>>,
    /// The only form of signature that counts.
    pub format: Option<SignatureFormat>,
    /// Whether `s` must be below half the order.
    pub low_s: bool,
    /// Whether a record may have a digest in place of its message.
    pub prehashed: bool,
}

/// The result of validating one key.
pub(crate) type Validated<C> = Result<<C as sigsieve_arith::Group>::Point, Flaw>;

pub(crate) struct Rules<'a, C: DsaCurve> {
    pub(crate) curve: Curve,
    settings: &'a Settings,
    /// One that is no key of this curve matches nothing.
    pinned: Option<Validated<C>>,
}

impl<'a, C: DsaCurve> Rules<'a, C> {
    pub(crate) fn new(curve: Curve, settings: &'a Settings) -> Self {
        let pinned = settings.key.as_deref().map(|key| key::decode::<C>(curve, &[key])[0]);
        Self { curve, settings, pinned }
    }

    /// Says what is wrong with the pinned key, if there is one.
    pub(crate) fn check_pinned_key(&self) -> Result<(), Verdict> {
        match (&self.pinned, &self.settings.key) {
            (Some(Err(flaw)), Some(key)) => Err(flaw.verdict(self.curve, C::Base::BYTES, key)),
            _ => Ok(()),
        }
    }

    /// What a record states. `own_key` is the result for [`own_key`] of the record, and
    /// `of_message` the digest of its message if that is known.
    pub(crate) fn statement(
        &'a self,
        hash: Hash,
        record: &'a Parts,
        own_key: &'a Validated<C>,
        of_message: Option<&[u8; 32]>,
    ) -> Result<Statement<'a, C>, Verdict> {
        self.check_shape(record)?;
        let key = self.check_key(record, own_key)?;
        let mut buffer = [0; 64];
        let digest: &[u8] = match &record.digest {
            Some(digest) if digest.len() == hash.bytes() => digest,
            Some(digest) => {
                let (length, title, wanted) = (digest.len(), hash.title(), hash.bytes());
                let detail = format!("digest has {length} bytes, but {title} gives {wanted}");
                return Err(reject(Reason::DigestLength, detail));
            }
            None => match of_message {
                Some(digest) => digest,
                None => hash.digest(&record.messages.as_slice()[0], &mut buffer),
            },
        };
        let Signature { r, s, recovery } =
            Signature::<C::Scalar>::decode(&record.signature, self.settings.format)?;
        if self.settings.low_s && s.multiplier().is_negative() {
            return Err(reject(
                Reason::HighS,
                "signature has an s above half the group order (--low-s)",
            ));
        }
        let hint = record.point.as_deref().map(Hint::Point);
        let hint = hint.or(record.recovery.or(recovery).map(Hint::Recovery));
        Ok(Statement { key, e: hash::to_scalar(digest), r, s, hint })
    }

    fn check_shape(&self, record: &Parts) -> Result<(), Verdict> {
        let (reason, detail) = match (&record.keys, &record.messages) {
            _ if record.digest.is_some() && !self.settings.prehashed => (
                Reason::DigestNotAllowed,
                "digest stands for the message, which is safe only if you hashed it yourself (--prehashed)",
            ),
            (Values::Absent, _) if self.pinned.is_none() => {
                (Reason::MissingField, "key is missing")
            }
            (Values::List(_), _) => {
                (Reason::ConflictingFields, "keys is a list, but ECDSA has no aggregates")
            }
            (_, Values::Absent) if record.digest.is_none() => {
                (Reason::MissingField, "message is missing")
            }
            (_, Values::List(_)) => {
                (Reason::ConflictingFields, "messages is a list, but ECDSA has no aggregates")
            }
            _ => return Ok(()),
        };
        Err(reject(reason, detail))
    }

    fn check_key(&'a self, record: &Parts, own: &'a Validated<C>) -> Result<&'a C::Point, Verdict> {
        if let (Values::Absent, Some(pinned)) = (&record.keys, &self.pinned) {
            let foreign =
                |_| reject(Reason::KeyMismatch, "the pinned key is not a key of this scheme");
            return pinned.as_ref().map_err(foreign);
        }
        let key = own
            .as_ref()
            .map_err(|flaw| flaw.verdict(self.curve, C::Base::BYTES, own_key(record)))?;
        match &self.pinned {
            Some(pinned) if pinned.as_ref() != Ok(key) => {
                Err(reject(Reason::KeyMismatch, "key is not the pinned key"))
            }
            _ => Ok(key),
        }
    }
}

/// The bytes of the record's one key, or else none.
pub(crate) fn own_key(record: &Parts) -> &[u8] {
    if let Values::One(key) = &record.keys { key } else { &[] }
}
