//! Protocols' own files, whose signed messages have to be derived.
//!
//! The network or chain comes from the user. The file under test can at most pick among the
//! chains that the user trusts.

mod drand;
mod ethereum;

pub use drand::{Beacon, Chain, Links};
pub use ethereum::{Network, Operation};
use sigsieve_engine::limits::LIST_ENTRIES;
use sigsieve_engine::{Reason, Record, Verdict, reject};

use crate::fields::Fields;
use crate::json::{self, Members};
use crate::names::Field;
use crate::{Encoding, Id};

/// The members on the way from a block, or from an answer of the Beacon API, to its lists.
const WRAPPERS: [&str; 6] =
    ["data", "beacon_block", "block", "message", "body", "execution_requests"];
/// Fewer bytes than any entry that could be valid has. It bounds the reports that a text can ask for.
const SHORTEST_ENTRY: usize = 100;

/// A protocol, and where its signatures count.
#[derive(Clone, Debug)]
pub enum Preset {
    /// Operations of an Ethereum network.
    Ethereum(Operation, Network),
    /// Beacons of one of these drand chains. The first stands for beacons that are not under a label.
    Drand(Vec<Chain>),
}

/// What a record was derived from.
#[derive(Clone, Debug)]
pub enum Origin {
    /// An operation with this hash tree root.
    Ethereum(Operation, [u8; 32]),
    /// A beacon.
    Drand(Beacon),
}

/// Objects in a wrapper, each with the hash of the chain that it is listed under.
pub(crate) type Inner<'a> = Vec<(&'a str, Option<&'a str>)>;

impl Preset {
    /// A field that an entry has, and a wrapper does not.
    pub(crate) fn telling_field(&self) -> Field {
        if matches!(self, Self::Drand(_)) { Field::Round } else { Field::Key }
    }

    /// Ethereum puts the signed fields in an object of their own. This puts them beside the others.
    pub(crate) fn flatten<'a>(&self, members: Members<'a>) -> Members<'a> {
        let mut flat = Members::new();
        for (name, value) in members {
            let is_inner =
                matches!(self, Self::Ethereum(..)) && matches!(&*name, "data" | "message");
            match is_inner.then(|| json::members(value.as_bytes()).ok()).flatten() {
                Some(inner) => flat.extend(inner),
                None => flat.push((name, value)),
            }
        }
        flat
    }

    /// The entries of a wrapper of so many bytes, or `None` if the object is no wrapper.
    pub(crate) fn unwrap<'a>(
        &self,
        members: &Members<'a>,
        bytes: usize,
    ) -> Option<Result<Inner<'a>, Verdict>> {
        let (mut inner, most) = (None, (1 + bytes / SHORTEST_ENTRY).min(LIST_ENTRIES));
        self.gather(members, None, 0, most, &mut inner).map(|()| inner).transpose()
    }

    fn gather<'a>(
        &self,
        members: &Members<'a>,
        chain: Option<&'a str>,
        depth: usize,
        most: usize,
        inner: &mut Option<Inner<'a>>,
    ) -> Result<(), Verdict> {
        let list = match self {
            Self::Ethereum(operation, _) => operation.list(),
            Self::Drand(_) => "beacons",
        };
        if depth > WRAPPERS.len() {
            return Err(reject(Reason::TooLarge, "the wrappers are nested deeper than a block's"));
        }
        if let Some(verdict) = crate::parser::repeated(members) {
            return Err(verdict);
        }
        for (name, value) in members {
            if value.starts_with('[') && (name == list || name == "data") {
                let inner = inner.get_or_insert_default();
                inner.extend(json::list(name, value)?.into_iter().map(|entry| (entry, chain)));
                if inner.len() > most {
                    return Err(reject(
                        Reason::TooLarge,
                        format!("{name} has too many entries, or entries too short to be any"),
                    ));
                }
            } else if value.starts_with('[') && name == "chains" && matches!(self, Self::Drand(_)) {
                for section in json::list(name, value)? {
                    let section = json::members(section.as_bytes())?;
                    if !section.iter().any(|(name, value)| name == list && value.starts_with('[')) {
                        return Err(reject(
                            Reason::MissingField,
                            "an entry of chains has no list of beacons",
                        ));
                    }
                    self.gather(&section, Some(drand::label(&section)), depth + 1, most, inner)?;
                }
            } else if value.starts_with('{') && WRAPPERS.contains(&&**name) {
                self.gather(&json::members(value.as_bytes())?, chain, depth + 1, most, inner)?;
            }
        }
        Ok(())
    }

    /// The number by which people know an entry, if it has one.
    pub(crate) fn id(&self, fields: &Fields<'_>) -> Option<Id> {
        let field =
            if matches!(self, Self::Drand(_)) { Field::Round } else { Field::ValidatorIndex };
        number(fields, field).ok().map(|number| Id::Number(number.to_string()))
    }

    pub(crate) fn derive(
        &self,
        fields: &Fields<'_>,
        chain: Option<&str>,
    ) -> Result<(Record, Origin), Verdict> {
        match self {
            Self::Ethereum(operation, network) => operation.derive(fields, network),
            Self::Drand(chains) => drand::derive(fields, chains, chain),
        }
    }
}

impl Origin {
    /// The record as each known network or chain would have it, with the flag that chooses that.
    pub fn elsewhere(&self, record: &Record) -> Vec<(String, Record)> {
        match self {
            Self::Ethereum(operation, root) => operation.elsewhere(root, record),
            Self::Drand(beacon) => beacon.elsewhere(record),
        }
    }
}

fn number(fields: &Fields<'_>, field: Field) -> Result<u64, Verdict> {
    let digits = fields.required(field)?.word_or_number(field.name())?;
    let number = digits.parse().ok().filter(|_| !digits.starts_with('+'));
    number.ok_or_else(|| {
        reject(
            Reason::WrongType,
            format!("{} is not a whole number below 2^64, in digits", field.name()),
        )
    })
}

/// These protocols allow one length for each field, and so only compressed points.
fn sized(fields: &Fields<'_>, field: Field, length: usize) -> Result<Vec<u8>, Verdict> {
    let bytes = fields.required(field)?.bytes(field.name(), Encoding::Hex)?;
    let reason = match field {
        _ if bytes.len() == length => return Ok(bytes),
        Field::Key => Reason::KeyEncoding,
        Field::Signature => Reason::SignatureEncoding,
        _ => Reason::LengthMismatch,
    };
    Err(reject(
        reason,
        format!("{} has {} bytes, but should have {length}", field.name(), bytes.len()),
    ))
}
