//! The keys that count, and their names.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use sigsieve_engine::{Parts, Values, quote, reject};

use crate::scheme::Kind;
use crate::{Error, ErrorKind, Reason, Record, Scheme, Verdict};

type Keys = HashSet<Arc<[u8]>>;

/// A set of public keys, some of them with names.
///
/// A verifier that is given one accepts no other key, in whichever form a record writes it. It also
/// takes these keys as [proven](crate::Builder::keys_proven), so list only BLS keys whose
/// possession you have checked.
///
/// ```
/// use sigsieve::{KeyTable, Reason, SecretKey, Verifier};
///
/// let [ann, bo] = [(); 2].map(|()| SecretKey::generate("ecdsa-p256-sha256").unwrap());
/// let mut keys = KeyTable::new();
/// keys.insert(Some("ann"), ann.public_key())?;
/// let verifier = Verifier::builder().keys(keys).build()?;
/// assert!(verifier.verify_one(&ann.signed_record(b"hi").with_key_id("ann")).is_valid());
/// assert_eq!(verifier.verify_one(&bo.signed_record(b"hi")).reason(), Some(Reason::UnknownKey));
/// # Ok::<(), sigsieve::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct KeyTable {
    by_name: HashMap<Box<str>, Arc<[u8]>>,
    keys: Keys,
}

impl KeyTable {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a key. It is validated when a record uses it.
    ///
    /// # Errors
    ///
    /// If the key is empty, or another key has that name.
    pub fn insert(&mut self, name: Option<&str>, key: impl AsRef<[u8]>) -> Result<(), Error> {
        let key: Arc<[u8]> = key.as_ref().into();
        if key.is_empty() {
            return Err(Error::new(ErrorKind::Key, "a key is empty"));
        }
        if let Some(name) = name
            && *self.by_name.entry(name.into()).or_insert_with(|| key.clone()) != key
        {
            return Err(Error::new(ErrorKind::Key, format!("two keys are named {}", quote(name))));
        }
        self.keys.insert(key);
        Ok(())
    }

    /// Reads a file of keys: a JSON object from names to keys; JSON objects or a table with `key`
    /// and `key_id`; lines of a key, or of a name and a key; or PEM blocks.
    ///
    /// ```
    /// let keys = sigsieve::KeyTable::read(&b"key_id,key\nann,02ab\n"[..], sigsieve::Encoding::Hex)?;
    /// # Ok::<(), sigsieve::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it cannot be read, holds no key, or gives one name to two keys.
    #[cfg(feature = "formats")]
    pub fn read(input: impl std::io::Read, encoding: crate::Encoding) -> Result<Self, Error> {
        let keys = sigsieve_formats::read_keys(input, encoding);
        let keys = keys.map_err(|error| Error::new(ErrorKind::Key, error.to_string()))?;
        if keys.is_empty() {
            return Err(Error::new(ErrorKind::Key, "it holds no keys"));
        }
        let mut table = Self::new();
        keys.into_iter().try_for_each(|(name, key)| table.insert(name.as_deref(), key))?;
        Ok(table)
    }
}

/// A table in use.
#[derive(Debug)]
pub(crate) struct KnownKeys {
    table: KeyTable,
    /// The keys as one kind of scheme compresses them, made when a record first writes one otherwise.
    compressed: Mutex<HashMap<Scheme, Arc<Keys>>>,
}

impl KnownKeys {
    pub(crate) fn new(table: KeyTable) -> Self {
        Self { table, compressed: Mutex::default() }
    }

    /// The bytes of the key that a record names.
    pub(crate) fn named_bytes(&self, record: &Record) -> usize {
        record.key_id().and_then(|name| self.table.by_name.get(name)).map_or(0, |key| key.len())
    }

    /// Puts the key in the place of a known name.
    pub(crate) fn resolve(&self, record: &mut Record) {
        if let Some(key) = record.key_id().and_then(|name| self.table.by_name.get(name)) {
            let parts = Parts::of_mut(record);
            (parts.keys, parts.key_id) = (Values::One(key.to_vec()), None);
        }
    }

    pub(crate) fn check(&self, record: &Record, scheme: &Scheme) -> Result<(), Verdict> {
        let is_known = |key: &[u8]| {
            self.table.keys.contains(key)
                || scheme
                    .compressed_key(key)
                    .is_some_and(|key| self.compressed(scheme).contains(&*key))
        };
        let field = match (record.keys().position(|key| !is_known(key)), &Parts::of(record).keys) {
            (None, _) => return Ok(()),
            (Some(index), Values::List(_)) => format!("keys[{index}]"),
            (Some(_), _) => "key".into(),
        };
        Err(reject(Reason::UnknownKey, format!("{field} is not in the table of keys")))
    }

    fn compressed(&self, scheme: &Scheme) -> Arc<Keys> {
        let has_same_keys = |other: &Scheme| match (&scheme.0, &other.0) {
            (Kind::Bls(ours), Kind::Bls(theirs)) => ours.group == theirs.group,
            (Kind::Ecdsa(ours), Kind::Ecdsa(theirs)) => ours.curve == theirs.curve,
            _ => false,
        };
        let first = Scheme::all().find(has_same_keys).unwrap_or_else(|| scheme.clone());
        let compress = || {
            self.table
                .keys
                .iter()
                .filter_map(|key| scheme.compressed_key(key))
                .map(Arc::from)
                .collect()
        };
        let mut sets = self.compressed.lock().unwrap_or_else(PoisonError::into_inner);
        sets.entry(first).or_insert_with(|| Arc::new(compress())).clone()
    }
}
