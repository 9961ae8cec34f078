//! The rules that come before the equation. Batches and single checks both use them, in this order,
//! so a record's reason cannot depend on the method.

use std::collections::HashSet;

use indexmap::IndexMap;
use sigsieve_arith::Group;
use sigsieve_arith::bls12_381::Codec;
use sigsieve_engine::{Parts, Reason, Values, Verdict, reject};
use smallvec::{SmallVec, smallvec};

use crate::Defence;
use crate::points::Flaw;
use crate::variant::{Key, Variant};

/// Without this limit, one record could ask for terabytes to be hashed.
const AUGMENTED_BYTES: u64 = 1 << 32;

pub(crate) struct Rules<V: Variant> {
    pub(crate) defence: Defence,
    /// The only key that counts, if any. One that is no key of this variant matches nothing.
    pub(crate) pinned: Option<Validated<V>>,
    pub(crate) keys_proven: bool,
    /// Whether records hold proofs of possession in place of signatures.
    pub(crate) possession: bool,
}

/// One pairing of the equation's right side: `key` is said to have signed `prefix ‖ message`.
pub(crate) struct Signed<'a, V: Variant> {
    pub(crate) key: Key<V>,
    is_prefixed: bool,
    pub(crate) message: &'a [u8],
}

impl<V: Variant> Signed<'_, V> {
    /// The compressed key where it is part of what is signed, or else nothing.
    pub(crate) fn prefix(&self) -> Vec<u8> {
        if self.is_prefixed { V::Keys::compress(&self.key) } else { Vec::new() }
    }
}

/// The result of validating one key.
pub(crate) type Validated<V> = Result<Key<V>, Flaw>;

/// Most records have one of everything.
pub(crate) type Few<T> = SmallVec<[T; 1]>;

impl<V: Variant> Rules<V> {
    /// Checks which fields there are and how long the lists are.
    pub(crate) fn check_shape(&self, record: &Parts) -> Result<(), Verdict> {
        let keys = record.keys.as_slice().len();
        let (reason, detail) = match (&record.keys, &record.messages) {
            (Values::Absent, _) if self.pinned.is_none() => {
                (Reason::MissingField, "key is missing")
            }
            (Values::List(_), _) if keys == 0 => (Reason::EmptyList, "keys is empty"),
            (Values::Absent | Values::One(_), Values::Absent) if self.possession => return Ok(()),
            _ if self.possession => {
                (Reason::ConflictingFields, "a proof of possession has one key and no message")
            }
            (_, Values::Absent) => (Reason::MissingField, "message is missing"),
            (_, Values::List(messages)) if messages.is_empty() => {
                (Reason::EmptyList, "messages is empty")
            }
            (_, Values::List(messages)) if messages.len() != keys.max(1) => {
                let detail = format!(
                    "messages has {} entries, but keys has {}",
                    messages.len(),
                    keys.max(1)
                );
                return Err(reject(Reason::LengthMismatch, detail));
            }
            (_, Values::One(message))
                if self.defence == Defence::Augmented
                    && keys as u64 * message.len() as u64 > AUGMENTED_BYTES =>
            {
                (Reason::TooLarge, "message, hashed once for each key, comes to more than 4 GiB")
            }
            _ => return Ok(()),
        };
        Err(reject(reason, detail))
    }

    /// The right side of the equation of a record of good shape.
    ///
    /// `validated` has the result for each of the record's own keys, and `total` adds keys up.
    pub(crate) fn signed<'a, 'k>(
        &'k self,
        record: &'a Parts,
        validated: impl Iterator<Item = &'k Validated<V>>,
        total: impl Fn(&[&Key<V>]) -> Key<V>,
    ) -> Result<Few<Signed<'a, V>>, Verdict> {
        let keys = self.check_keys(&record.keys, validated)?;
        let messages = record.messages.as_slice();
        let message =
            |index: usize| messages.get(index).or(messages.first()).map_or(&[][..], Vec::as_slice);
        let apart = |is_prefixed| {
            let signed = |(index, &key): (_, &&Key<V>)| Signed {
                key: *key,
                is_prefixed,
                message: message(index),
            };
            keys.iter().enumerate().map(signed).collect()
        };
        match self.defence {
            // Equal augmented messages have equal keys, whose sum cannot be the identity.
            Defence::Augmented => Ok(apart(true)),
            Defence::Possession if self.possession => Ok(apart(true)),
            Defence::Possession if matches!(record.keys, Values::List(_)) => {
                self.by_message(&keys, &record.messages, total)
            }
            _ if keys.len() == 1 || all_distinct(messages, keys.len()) => Ok(apart(false)),
            _ => Err(reject(
                Reason::RepeatedMessage,
                "messages must be distinct in an aggregate of the basic scheme",
            )),
        }
    }

    fn check_keys<'k>(
        &'k self,
        encodings: &Values,
        validated: impl Iterator<Item = &'k Validated<V>>,
    ) -> Result<Few<&'k Key<V>>, Verdict> {
        if let (Values::Absent, Some(pinned)) = (encodings, &self.pinned) {
            let foreign =
                |_| reject(Reason::KeyMismatch, "the pinned key is not a key of this scheme");
            return Ok(smallvec![pinned.as_ref().map_err(foreign)?]);
        }
        let check = |(index, (key, bytes)): (usize, (&'k Validated<V>, &Vec<u8>))| {
            let field = || {
                if matches!(encodings, Values::List(_)) {
                    format!("keys[{index}]")
                } else {
                    "key".into()
                }
            };
            let key = key.as_ref().map_err(|flaw| flaw.of_key::<V::Keys>(&field(), bytes))?;
            match &self.pinned {
                Some(pinned) if pinned.as_ref().ok() != Some(key) => {
                    Err(reject(Reason::KeyMismatch, format!("{} is not the pinned key", field())))
                }
                _ => Ok(key),
            }
        };
        let keys: Few<_> =
            validated.zip(encodings.as_slice()).enumerate().map(check).collect::<Result<_, _>>()?;
        assert_eq!(keys.len(), encodings.as_slice().len());
        Ok(keys)
    }

    /// Adds up the keys of each message, as the draft's `CoreAggregateVerify` does.
    fn by_message<'a>(
        &self,
        keys: &[&Key<V>],
        messages: &'a Values,
        total: impl Fn(&[&Key<V>]) -> Key<V>,
    ) -> Result<Few<Signed<'a, V>>, Verdict> {
        let mut groups: IndexMap<&[u8], Few<_>> = IndexMap::new();
        if let Values::One(message) = messages {
            groups.insert(message, keys.into());
        } else {
            for (message, key) in messages.as_slice().iter().zip(keys) {
                groups.entry(message).or_default().push(key);
            }
        }
        // Repeating a message in a list opens the same rogue-key attack as giving it once.
        if !self.keys_proven && (matches!(messages, Values::One(_)) || groups.len() < keys.len()) {
            let detail = "keys share a message, which is safe only if their possession was proved (--keys-proven)";
            return Err(reject(Reason::KeysNotProven, detail));
        }
        let signed = |(message, keys): (&'a [u8], Few<&Key<V>>)| {
            let key = if let [key] = keys[..] { *key } else { total(&keys) };
            if key == V::Keys::IDENTITY {
                return Err(reject(
                    Reason::KeysSumToIdentity,
                    "keys of one message sum to the identity",
                ));
            }
            Ok(Signed { key, is_prefixed: false, message })
        };
        groups.into_iter().map(signed).collect()
    }
}

fn all_distinct(messages: &[Vec<u8>], count: usize) -> bool {
    messages.iter().collect::<HashSet<_>>().len() == count
}
