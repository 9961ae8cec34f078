//! Keys for the program's `sample` command.

use sigsieve_ecdsa as ecdsa;

use crate::group_records::{GroupScheme, SampleMember};
use crate::scheme::Kind;
use crate::{Record, Scheme, SecretKey};

/// A key that is no secret, of BLS, ECDSA or a group. It signs in variable time.
pub struct SampleKey(Inner);

enum Inner {
    Secret(SecretKey),
    Ecdsa(ecdsa::Suite, ecdsa::SampleKey),
    Group(GroupScheme, SampleMember),
}

impl SampleKey {
    /// A key that follows from two numbers, which are too short to keep one secret. A group has
    /// one member for all indices, since no signature shows which it is.
    pub fn new(scheme: &Scheme, seed: u64, index: u64) -> Self {
        let material =
            [&b"sigsieve sample "[..], &seed.to_be_bytes(), &index.to_be_bytes()].concat();
        let inner = match scheme.0 {
            Kind::Ecdsa(suite) => {
                ecdsa::SampleKey::derive(suite, &material).map(|key| Inner::Ecdsa(suite, key))
            }
            Kind::Group(scheme) => Some(Inner::Group(scheme, scheme.sample_member(seed))),
            Kind::Bls(_) | Kind::Sdl(_) => {
                SecretKey::derive(scheme, &material).ok().map(Inner::Secret)
            }
        };
        Self(inner.expect("the material has 32 bytes"))
    }

    /// What [`SecretKey::signed_record`] would give, with or without its hint.
    pub fn signed_record(&self, message: &[u8], with_hint: bool) -> Record {
        match &self.0 {
            Inner::Secret(key) => key.signed_record(message),
            Inner::Group(scheme, member) => {
                Record::new(member.group_key(), message, member.sign(message))
                    .with_scheme(scheme.name())
            }
            Inner::Ecdsa(suite, key) => {
                let ecdsa::Signed { signature, recovery } = key.sign(message);
                let record =
                    Record::new(key.public_key(), message, signature).with_scheme(suite.name());
                if with_hint { record.with_recovery(recovery) } else { record }
            }
        }
    }
}
