//! Decodes and checks keys, each distinct one once.
//!
//! A key is its scheme's parameters and then its own elements. The two parts are kept apart, so that
//! many keys under one setup check that setup once.

use std::hash::BuildHasher;
use std::sync::{Arc, PoisonError, RwLock};

use indexmap::{IndexMap, IndexSet};
use sigsieve_engine::{Reason, Verdict, reject};

use crate::arithmetic::Elements;
use crate::decode::{Decoding, OF_KEY, decode_lists};
use crate::element::{Element, Value};
use crate::{Program, layout};

/// The elements of a key that has passed its checks.
#[derive(Clone)]
pub(crate) struct Key {
    pub(crate) parameters: Arc<[Value]>,
    pub(crate) own: Arc<[Value]>,
}

/// Why bytes are no key, in words that follow the name of their field.
#[derive(Clone)]
pub(crate) struct BadKey(Reason, String);

impl BadKey {
    pub(crate) fn verdict(&self, field: &str) -> Verdict {
        reject(self.0, format!("{field} {}", self.1))
    }
}

impl Program {
    pub(crate) fn check_key_length(&self, key: &[u8]) -> Result<(), BadKey> {
        let (found, expected) = (key.len(), self.key_bytes);
        if found == expected {
            return Ok(());
        }
        let cause = format!("has {found} bytes, but this scheme's have {expected}");
        Err(BadKey(Reason::KeyEncoding, cause))
    }
}

type Part = Result<Arc<[Value]>, BadKey>;

/// Parts of keys that have passed, for any number of schemes. A full cache drops random entries.
pub struct KeyCache {
    entries: RwLock<Entries>,
    capacity: usize,
}

/// A scheme's address, which the entry keeps from being used again, and an encoding.
type Name = (usize, Box<[u8]>);

#[derive(Default)]
struct Entries {
    parts: IndexMap<Name, (Arc<[Value]>, Arc<Program>)>,
    bytes: usize,
}

#[derive(Hash)]
struct Lookup<'a>(usize, &'a [u8]);

impl indexmap::Equivalent<Name> for Lookup<'_> {
    fn equivalent(&self, (scheme, bytes): &Name) -> bool {
        self.0 == *scheme && self.1 == &**bytes
    }
}

fn entry_bytes(encoding: &[u8], values: &[Value]) -> usize {
    128 + 2 * encoding.len() + values.len() * (size_of::<Element>() + 2 * size_of::<Value>())
}

impl KeyCache {
    /// A cache of at most about `bytes`.
    pub fn new(bytes: usize) -> Self {
        Self { entries: RwLock::default(), capacity: bytes }
    }

    /// The result for each of the distinct encodings, which have the length of a key.
    pub(crate) fn resolve(
        &self,
        program: &Arc<Program>,
        encodings: &[&[u8]],
        decoding: Decoding<'_>,
    ) -> Vec<Result<Key, BadKey>> {
        let cut = program.parameter_bytes;
        let mut setups = IndexSet::new();
        let setup_of: Vec<_> =
            encodings.iter().map(|bytes| setups.insert_full(&bytes[..cut]).0).collect();
        let nothing: Arc<[Value]> = Arc::new([]);
        let setups: Vec<_> = setups.into_iter().map(|bytes| (bytes, Ok(nothing.clone()))).collect();
        let setups = self.parts(program, 0, &setups, decoding);

        let keys: Vec<_> = encodings
            .iter()
            .zip(&setup_of)
            .map(|(&bytes, &setup)| (bytes, setups[setup].clone()))
            .collect();
        let own = match program.key.is_empty() && !program.description.has("keycheck") {
            true => vec![Ok(nothing); keys.len()],
            false => self.parts(program, 1, &keys, decoding),
        };
        keys.into_iter()
            .zip(own)
            .map(|((_, setup), own)| Ok(Key { parameters: setup?, own: own? }))
            .collect()
    }

    /// Part 0 or 1 of keys, each given by its bytes up to that part's end and by the part before.
    fn parts(
        &self,
        program: &Arc<Program>,
        part: usize,
        keys: &[(&[u8], Part)],
        decoding: Decoding<'_>,
    ) -> Vec<Part> {
        let scheme = Arc::as_ptr(program).addr() + part;
        let entries = self.entries.read().unwrap_or_else(PoisonError::into_inner);
        let known = |(bytes, before): &(&[u8], Part)| match before {
            Ok(_) => {
                entries.parts.get(&Lookup(scheme, bytes)).map(|(values, _)| Ok(values.clone()))
            }
            Err(_) => Some(before.clone()),
        };
        let mut parts: Vec<_> = keys.iter().map(known).collect();
        drop(entries);

        let (fields, check) =
            [(&program.parameters, "setupcheck"), (&program.key, "keycheck")][part];
        let new: Vec<_> = (0..keys.len()).filter(|&key| parts[key].is_none()).collect();
        let own_bytes = |&key: &usize| &keys[key].0[[0, program.parameter_bytes][part]..];
        let pieces: Vec<_> = new
            .iter()
            .map(|key| layout::split(fields, own_bytes(key)).expect("a key has no Str"))
            .collect();
        let decoded: Vec<_> = new
            .iter()
            .zip(decode_lists(&pieces.iter().map(Vec::as_slice).collect::<Vec<_>>(), decoding))
            .collect();
        let checked = decoding.map(&decoded, |(key, values)| {
            let values = values.as_ref().map_err(|&(place, flaw)| {
                BadKey(OF_KEY[flaw as usize], flaw.describe(&fields[place]))
            })?;
            let given = if part == 0 {
                [&values[..], &[]]
            } else {
                [keys[**key].1.as_deref().unwrap_or_default(), values]
            };
            program
                .passes(check, None, &mut Elements::Public, |name| {
                    program.key_argument(name, given)
                })
                .map_err(|why| {
                    BadKey(
                        Reason::KeyCheck,
                        format!(
                            "fails its scheme's check: {}",
                            why.as_deref().unwrap_or("its elements do not fit each other")
                        ),
                    )
                })?;
            Ok(Arc::from(&values[..]))
        });
        for (key, checked) in new.into_iter().zip(checked) {
            if let Ok(values) = &checked {
                self.remember((scheme, keys[key].0.into()), values, program);
            }
            parts[key] = Some(checked);
        }
        parts.into_iter().map(|part| part.expect("each key is known or new")).collect()
    }

    fn remember(&self, name: Name, values: &Arc<[Value]>, program: &Arc<Program>) {
        let (mut entries, bytes) = (
            self.entries.write().unwrap_or_else(PoisonError::into_inner),
            entry_bytes(&name.1, values),
        );
        while entries.bytes + bytes > self.capacity && !entries.parts.is_empty() {
            let victim = entries.parts.hasher().hash_one((&name, entries.bytes)) as usize
                % entries.parts.len();
            let ((_, encoding), (values, _)) =
                entries.parts.swap_remove_index(victim).expect("within the length");
            entries.bytes -= entry_bytes(&encoding, &values);
        }
        if entries.parts.insert(name, (values.clone(), program.clone())).is_none() {
            entries.bytes += bytes;
        }
    }
}
