//! The issuer's register: who has joined, under which handles, and what must not be used again.

use std::collections::BTreeMap;

use crate::error::{Error, ErrorKind, Result};
use crate::transcript::{Hash, Transcript};
use crate::wire::{Sink, writer};
use crate::{GroupKey, Kind, SecretBytes, Suite};

/// One of a register's maps from bytes to bytes. A store has to keep each, so there will be no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Table {
    /// One row: the fingerprint of the current group key.
    Group,
    /// From identities to the issuer's records. Keep it as secret as the issuer's key.
    Members,
    /// From [`Handle`]s to identities. It is all that an opener needs.
    Handles,
    /// Hashes of the invitations and records that have been used.
    Used,
}

/// The store behind a register.
///
/// Run each call that takes a register as one transaction, isolated from others, and commit it
/// before the call's result leaves. A failed call may be committed or rolled back, unless the store
/// itself failed.
pub trait Register {
    /// The value under a key.
    fn get(&self, table: Table, key: &[u8]) -> Result<Option<SecretBytes>>;
    /// Sets the value under a key.
    fn put(&mut self, table: Table, key: &[u8], value: &[u8]) -> Result<()>;
    /// All keys with their values, in any order.
    fn rows(&self, table: Table) -> Result<Vec<(Vec<u8>, SecretBytes)>>;
}

/// A register in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryRegister([BTreeMap<Vec<u8>, SecretBytes>; 4]);

impl Register for MemoryRegister {
    fn get(&self, table: Table, key: &[u8]) -> Result<Option<SecretBytes>> {
        Ok(self.0[table as usize].get(key).cloned())
    }

    fn put(&mut self, table: Table, key: &[u8], value: &[u8]) -> Result<()> {
        self.0[table as usize].insert(key.to_vec(), value.into());
        Ok(())
    }

    fn rows(&self, table: Table) -> Result<Vec<(Vec<u8>, SecretBytes)>> {
        Ok(self.0[table as usize].clone().into_iter().collect())
    }
}

impl MemoryRegister {
    /// A copy of just the [`Table::Handles`] of a register, for an opener.
    pub fn handles_of(register: &dyn Register) -> Result<Self> {
        let mut copy = Self::default();
        copy.0[Table::Handles as usize].extend(register.rows(Table::Handles)?);
        Ok(copy)
    }

    /// The encoding.
    pub fn to_bytes(&self, suite: Suite) -> SecretBytes {
        let table = |body: SecretBytes, rows: &BTreeMap<_, _>| {
            body.strings(rows.keys()).strings(rows.values())
        };
        Kind::Register.seal(suite, &self.0.iter().fold(writer(), table))
    }

    /// Reads a register of this suite.
    pub fn from_bytes(bytes: &[u8], suite: Suite) -> Result<Self> {
        Kind::Register.open_for(suite, bytes, |reader| {
            let mut register = Self::default();
            for rows in &mut register.0 {
                let (keys, values) = (reader.set("a table's keys")?, reader.strings("its values")?);
                if keys.len() != values.len() {
                    return Err(reader.error(ErrorKind::Encoding, "a table", "has unpaired keys"));
                }
                rows.extend(
                    keys.into_iter().map(Vec::from).zip(values.into_iter().map(From::from)),
                );
            }
            Ok(register)
        })
    }
}

/// The name of a member's key in the register: a hash, from which no key can be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle(Hash);

impl Handle {
    pub(crate) fn new(group: &GroupKey, identifier: &[u8]) -> Self {
        Self(Transcript::new(group.suite(), "handle").fixed(&group.id()).fixed(identifier).finish())
    }

    /// The hash.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }

    /// The identity that is registered under this handle.
    pub fn identity(&self, register: &dyn Register) -> Result<String> {
        let identity = register.get(Table::Handles, &self.0)?.ok_or_else(|| {
            Error::new(ErrorKind::UnknownMember, "the signer's key is not in the register")
        })?;
        identity_of(identity.to_vec())
    }
}

fn identity_of(bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(bytes).map_err(|_| {
        Error::new(ErrorKind::Damaged, "the register is damaged: an identity is not UTF-8")
    })
}

/// A member as the issuer knows it.
#[derive(Clone, Debug)]
pub struct Member {
    pub(crate) identity: String,
    pub(crate) is_revoked: bool,
    pub(crate) record: SecretBytes,
}

impl Member {
    /// The name under which it joined.
    pub fn identity(&self) -> &str {
        &self.identity
    }

    /// Whether the issuer has revoked it by name.
    pub fn is_revoked(&self) -> bool {
        self.is_revoked
    }

    fn decode(suite: Suite, identity: String, bytes: &[u8]) -> Result<Self> {
        Kind::RegisterEntry.open_for(suite, bytes, |reader| {
            let is_revoked = reader.tag(2, "the mark of revocation")? == 1;
            Ok(Self { identity, is_revoked, record: reader.rest().into() })
        })
    }

    pub(crate) fn find(
        register: &dyn Register,
        suite: Suite,
        identity: &str,
    ) -> Result<Option<Self>> {
        let bytes = register.get(Table::Members, identity.as_bytes())?;
        bytes.map(|bytes| Self::decode(suite, identity.into(), &bytes)).transpose()
    }

    pub(crate) fn all(register: &dyn Register, suite: Suite) -> Result<Vec<Self>> {
        let mut rows = register.rows(Table::Members)?;
        rows.sort_unstable_by(|left, right| left.0.cmp(&right.0));
        rows.into_iter()
            .map(|(key, bytes)| Self::decode(suite, identity_of(key)?, &bytes))
            .collect()
    }

    pub(crate) fn store(&self, register: &mut dyn Register, suite: Suite) -> Result<()> {
        let body = writer().fixed(&[self.is_revoked.into()]).fixed(&self.record);
        let entry = Kind::RegisterEntry.seal(suite, &body);
        register.put(Table::Members, self.identity.as_bytes(), &entry)
    }
}

const CURRENT_KEY: &[u8] = b"fingerprint";

/// Refuses the register of another group or epoch. An empty one fits any.
pub(crate) fn expect_group(register: &dyn Register, group: &GroupKey) -> Result<()> {
    match register.get(Table::Group, CURRENT_KEY)? {
        Some(fingerprint) if *fingerprint != group.fingerprint() => Err(Error::new(
            ErrorKind::Mismatch,
            "the register and the issuer key are of different groups or epochs",
        )),
        _ => Ok(()),
    }
}

pub(crate) fn set_group(register: &mut dyn Register, group: &GroupKey) -> Result<()> {
    register.put(Table::Group, CURRENT_KEY, &group.fingerprint())
}

/// Marks the hash of a value as used, and says whether it was free.
pub(crate) fn claim(register: &mut dyn Register, value: Transcript) -> Result<bool> {
    let key = value.finish();
    let is_free = register.get(Table::Used, &key)?.is_none();
    register.put(Table::Used, &key, &[]).map(|()| is_free)
}
