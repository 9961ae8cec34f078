//! Keys for the program's `sample` command.

use sigsieve_ecdsa as ecdsa;

use crate::scheme::Kind;
use crate::signing::too_little_material;
use crate::{Error, Record, Scheme, SecretKey};

/// A key that is no secret, of any scheme. It signs in variable time. Not a stable interface.
pub struct SampleKey(Inner);

enum Inner {
    Secret(SecretKey),
    Ecdsa(ecdsa::Suite, ecdsa::SampleKey),
}

impl SampleKey {
    /// The key that [`SecretKey::derive`] would give.
    pub fn derive(scheme: &Scheme, material: &[u8]) -> Result<Self, Error> {
        Ok(Self(match scheme.0 {
            Kind::Ecdsa(suite) => Inner::Ecdsa(
                suite,
                ecdsa::SampleKey::derive(suite, material).ok_or_else(too_little_material)?,
            ),
            Kind::Bls(_) => Inner::Secret(SecretKey::derive(scheme, material)?),
        }))
    }

    /// What [`SecretKey::signed_record`] would give, with or without its hint.
    pub fn signed_record(&self, message: &[u8], with_hint: bool) -> Record {
        match &self.0 {
            Inner::Secret(key) => key.signed_record(message),
            Inner::Ecdsa(suite, key) => {
                let ecdsa::Signed { signature, recovery } = key.sign(message);
                let record =
                    Record::new(key.public_key(), message, signature).with_scheme(suite.name());
                if with_hint { record.with_recovery(recovery) } else { record }
            }
        }
    }
}
