//! Seeded records, good and hostile, each with the reason that it must get.

pub mod points;

use std::collections::HashMap;

use points::{add, identity, negate, random_x, uncompressed};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sigsieve::Reason::{self, *};
use sigsieve::{Record, SecretKey};

pub type Case = (Record, Option<Reason>);

/// The number of kinds that [`Forge::hostile`] knows.
pub const HOSTILE_KINDS: usize = 22;

pub struct Forge {
    pub rng: ChaCha8Rng,
    pub scheme: &'static str,
    /// How many signers and messages there are to choose from.
    pub signers: u64,
    pub messages: u64,
    outsiders: HashMap<usize, Vec<Vec<u8>>>,
}

struct Signed {
    secret: SecretKey,
    key: Vec<u8>,
    message: Vec<u8>,
    signature: Vec<u8>,
}

impl Forge {
    pub fn new(seed: u64, scheme: &'static str, signers: u64, messages: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let outsiders = [48, 96].map(|length| (length, points::outsiders(&mut rng, length))).into();
        Self { rng, scheme, signers, messages, outsiders }
    }

    fn signed_by(&self, signer: u64, message: Vec<u8>) -> Signed {
        let secret = SecretKey::derive(self.scheme, &signer.to_be_bytes().repeat(4)).unwrap();
        Signed {
            key: secret.public_key().into(),
            signature: secret.sign(&message),
            message,
            secret,
        }
    }

    fn signed(&mut self) -> Signed {
        let (signer, message) =
            (self.rng.random_range(0..self.signers), self.rng.random_range(0..self.messages));
        self.signed_by(signer, message.to_string().into())
    }

    fn outsider(&mut self, length: usize) -> Vec<u8> {
        self.outsiders[&length].choose(&mut self.rng).unwrap().clone()
    }

    fn case(&self, key: &[u8], message: &[u8], signature: &[u8], reason: Option<Reason>) -> Case {
        (Record::new(key, message, signature).with_scheme(self.scheme), reason)
    }

    fn aggregate(&self, parts: &[Signed]) -> Record {
        let signature =
            sigsieve::aggregate(self.scheme, parts.iter().map(|part| &part.signature)).unwrap();
        Record::from_signature(signature)
            .with_scheme(self.scheme)
            .with_keys(parts.iter().map(|part| &*part.key))
            .with_messages(parts.iter().map(|part| &*part.message))
    }

    pub fn plain(&mut self) -> Case {
        let Signed { key, message, signature, .. } = self.signed();
        self.case(&key, &message, &signature, None)
    }

    /// A valid record of any form.
    pub fn valid(&mut self) -> Case {
        let Signed { key, message, signature, .. } = self.signed();
        let (first, count) = (self.rng.random_range(0..self.signers), self.rng.random_range(1..6));
        match self.rng.random_range(0..12) {
            0 => self.case(&uncompressed(&key), &message, &signature, None),
            1 => self.case(&key, &message, &uncompressed(&signature), None),
            2 => {
                let parts: Vec<_> = (0..count)
                    .map(|at| self.signed_by(first + at / 2, at.to_string().into()))
                    .collect();
                (self.aggregate(&parts), None)
            }
            3 if !self.scheme.ends_with("basic") => {
                let parts: Vec<_> =
                    (0..count).map(|at| self.signed_by(first + at % 4, message.clone())).collect();
                let record = self.aggregate(&parts);
                (if self.rng.random() { record.with_message(message) } else { record }, None)
            }
            _ => self.case(&key, &message, &signature, None),
        }
    }

    /// Records of one hostile kind, for a verifier that takes keys as proven.
    pub fn hostile(&mut self, kind: usize) -> Vec<Case> {
        let (a, b) = (self.signed(), self.signed());
        let stranger = self.signed_by(u64::MAX, b"strange".into());
        let (key_length, length) = (a.key.len(), a.signature.len());
        let (key_part, part) = (self.outsider(key_length), self.outsider(length));
        let (key_off_curve, off_curve) =
            (random_x(&mut self.rng, key_length, false), random_x(&mut self.rng, length, false));
        let with_signature = |of: &Signed, signature: &[u8], reason| {
            self.case(&of.key, &of.message, signature, Some(reason))
        };
        let with_key = |of: &Signed, key: &[u8], reason| {
            self.case(key, &of.message, &of.signature, Some(reason))
        };
        // Both get an error of their own, but the errors add up to nothing.
        let cancelling = |error: &[u8], reason| {
            let shifted = [add(&a.signature, error), add(&b.signature, &negate(error))];
            vec![with_signature(&a, &shifted[0], reason), with_signature(&b, &shifted[1], reason)]
        };
        let shared = |keys: [&[u8]; 3], signature: &[u8]| {
            Record::from_signature(signature)
                .with_scheme(self.scheme)
                .with_keys(keys)
                .with_message(&*a.message)
        };
        // Keys that cancel, under each suite's rule for a shared message.
        let cancelling_keys = |under_pop| match self.scheme.rsplit('-').next() {
            Some("basic") => RepeatedMessage,
            Some("aug") => BadSignature,
            _ => under_pop,
        };
        match kind {
            0 => vec![with_signature(&a, &a.secret.sign(b"another"), BadSignature)],
            1 => vec![
                with_signature(&a, &stranger.signature, BadSignature),
                with_signature(&stranger, &a.signature, BadSignature),
            ],
            2 => cancelling(&stranger.signature, BadSignature),
            3 => vec![with_signature(&a, &negate(&a.signature), BadSignature)],
            4 => vec![with_signature(&a, &stranger.signature, BadSignature); 3],
            5 => vec![with_signature(&a, &add(&a.signature, &part), SignatureNotInSubgroup)],
            6 => cancelling(&part, SignatureNotInSubgroup),
            7 => vec![with_signature(&a, &part, SignatureNotInSubgroup); 3],
            8 => vec![with_key(&a, &add(&a.key, &key_part), KeyNotInSubgroup)],
            9 => vec![
                with_key(&a, &add(&a.key, &key_part), KeyNotInSubgroup),
                with_key(&b, &add(&b.key, &negate(&key_part)), KeyNotInSubgroup),
            ],
            10 => vec![with_key(&a, &key_part, KeyNotInSubgroup)],
            11 => {
                let keys = [add(&stranger.key, &key_part), negate(&add(&stranger.key, &key_part))];
                vec![(shared([&a.key, &keys[0], &keys[1]], &a.signature), Some(KeyNotInSubgroup))]
            }
            12 => vec![with_signature(&a, &identity(length), SignatureIdentity)],
            13 => vec![self.case(
                &identity(key_length),
                &a.message,
                &identity(length),
                Some(KeyIdentity),
            )],
            14 => vec![(
                shared([&a.key, &identity(key_length), &b.key], &a.signature),
                Some(KeyIdentity),
            )],
            15 => {
                let rest = negate(&add(&a.key, &b.key));
                let sum_to_nothing = |signature: &[u8]| shared([&a.key, &b.key, &rest], signature);
                let with_identity = if self.scheme.ends_with("aug") {
                    SignatureIdentity
                } else {
                    cancelling_keys(KeysSumToIdentity)
                };
                vec![
                    (sum_to_nothing(&a.signature), Some(cancelling_keys(KeysSumToIdentity))),
                    (sum_to_nothing(&identity(length)), Some(with_identity)),
                ]
            }
            16 => {
                // Two keys that cancel claim a message that nobody signed, beside a real signature.
                let record = shared([&a.key, &stranger.key, &negate(&stranger.key)], &a.signature);
                vec![(
                    record.with_messages([&*a.message, b"unsigned", b"unsigned"]),
                    Some(cancelling_keys(KeysSumToIdentity)),
                )]
            }
            17 => vec![
                with_signature(&a, &off_curve, SignatureNotOnCurve),
                with_key(&a, &key_off_curve, KeyNotOnCurve),
            ],
            18 => vec![
                with_signature(&a, &a.signature[1..], SignatureEncoding),
                with_key(&a, &a.signature, KeyEncoding),
            ],
            19 => vec![self.case(
                &add(&a.key, &key_part),
                &a.message,
                &off_curve,
                Some(KeyNotInSubgroup),
            )],
            20 => {
                vec![with_signature(&a, &add(&stranger.signature, &part), SignatureNotInSubgroup)]
            }
            _ => {
                let record = self.aggregate(&[a, stranger]);
                vec![
                    (record.clone().with_messages(["one", "two"]), Some(BadSignature)),
                    (record.clone().with_messages(["one"]), Some(LengthMismatch)),
                    (record.with_keys([""; 0]), Some(EmptyList)),
                ]
            }
        }
    }
}
