//! Beacons of drand's four schemes on BLS12-381.

use std::collections::HashMap;

use sha2::{Digest, Sha256};
use sigsieve_engine::{Parts, Reason, Record, Verdict, quote, reject};

use super::{Origin, number};
use crate::Encoding;
use crate::fields::Fields;
use crate::json::{self, Members};
use crate::names::Field;
use crate::unpack::without_mark;

/// Each name, scheme, hash and key. All but the last are the League of Entropy's mainnet.
const CHAINS: [[&str; 4]; 4] = [
    [
        "default",
        "pedersen-bls-chained",
        "8990e7a9aaed2ffed73dbd7092123d6f289930540d7651336225dc172e51b2ce",
        "868f005eb8e6e4ca0a47c8a77ceaa5309a47978a7c71bc5c\
         ce96366b5d7a569937c529eeda66c7293784a9402801af31",
    ],
    [
        "quicknet",
        "bls-unchained-g1-rfc9380",
        "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971",
        "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c\
         8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc22b0e17e63aaf4bcb\
         5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a",
    ],
    [
        "fastnet",
        "bls-unchained-on-g1",
        "dbd506d6ef76e5f386f41c651dcb808c5bcbd75471cc4eafa3f4df7ad4e4c493",
        "a0b862a7527fee3a731bcb59280ab6abd62d5c0b6ea03dc4ddf6612fdfc9d01f\
         01c31542541771903475eb1ec6615f8d0df0b8b6dce385811d6dcf8cbefb8759\
         e5e616a3dfd054c928940766d9a5b9db91e3b697e5d70a975181e007f87fca5e",
    ],
    [
        "testnet-unchained-3s",
        "pedersen-bls-unchained",
        "7672797f548f3f4748ac4bf3352fc6c6b6468c9ad40ad456a397545c6e2df5bf",
        "8200fc249deb0148eb918d6e213980c5d01acd7fc251900d\
         9260136da3b54836ce125172399ddc69c4e3e11429b62c11",
    ],
];

const CHAINED: &str = "pedersen-bls-chained";
/// How many rounds are remembered. Links between rounds further apart in the input are not checked.
const REMEMBERED: u64 = 1 << 16;

/// A chain: its key, and how it signs.
#[derive(Clone, Debug)]
pub struct Chain {
    key: Vec<u8>,
    hash: Option<String>,
    is_chained: bool,
    signs_in_g1: bool,
    /// One scheme hashes to G1 under the tag of G2.
    has_g2_tag: bool,
}

impl Chain {
    /// The chains of the mainnet, the default one first.
    pub fn mainnet() -> Vec<Self> {
        CHAINS[..3].iter().filter_map(|[name, ..]| Self::named(name).ok()).collect()
    }

    /// A known chain, by its name or its hash.
    pub fn named(name: &str) -> Result<Self, String> {
        let name = match name {
            "mainnet" => "default",
            "testnet" => CHAINS[3][0],
            name => name,
        };
        let unknown =
            || format!("the chain is none of {}", CHAINS.map(|[name, ..]| name).join(", "));
        let [_, scheme, hash, key] = CHAINS
            .iter()
            .find(|[known, _, hash, _]| *known == name || *hash == name)
            .ok_or_else(unknown)?;
        Self::new(scheme, Some(hash), key)
    }

    /// From the JSON of a chain's `info`, in version 1 or 2 of drand's API.
    pub fn from_info(info: &[u8]) -> Result<Self, String> {
        let members = json::members(without_mark(info).trim_ascii())
            .map_err(|_| "a chain's info is one JSON object")?;
        let either = |first, second| string(&members, first).or(string(&members, second));
        let key = string(&members, "public_key").ok_or("the chain's info has no public_key")?;
        Self::new(
            either("schemeID", "scheme").unwrap_or(CHAINED),
            either("hash", "chain_hash"),
            key,
        )
    }

    fn new(scheme: &str, hash: Option<&str>, key: &str) -> Result<Self, String> {
        let (signs_in_g1, has_g2_tag) = match scheme {
            CHAINED | "pedersen-bls-unchained" => (false, false),
            "bls-unchained-g1-rfc9380" => (true, false),
            "bls-unchained-on-g1" => (true, true),
            _ => {
                return Err(format!(
                    "the chain's scheme {} is not one of drand's on BLS12-381",
                    quote(scheme)
                ));
            }
        };
        let length = if signs_in_g1 { 96 } else { 48 };
        let key = Encoding::Hex.decode(key).filter(|key| key.len() == length);
        let key =
            key.ok_or_else(|| format!("the chain's public_key is not {length} bytes in hex"))?;
        Ok(Self {
            key,
            hash: hash.map(str::to_lowercase),
            is_chained: scheme == CHAINED,
            signs_in_g1,
            has_g2_tag,
        })
    }

    fn record(&self, round: u64, previous: &[u8], signature: &[u8]) -> Record {
        let previous = if self.is_chained { previous } else { &[] };
        let message =
            Sha256::new_with_prefix(previous).chain_update(round.to_be_bytes()).finalize();
        let record = Record::new(&*self.key, &message[..], signature);
        let mut record =
            record.with_scheme(if self.signs_in_g1 { "bls-g1-basic" } else { "bls-g2-basic" });
        Parts::of_mut(&mut record).has_g2_tag = self.has_g2_tag;
        record
    }
}

fn string<'a>(members: &Members<'a>, name: &str) -> Option<&'a str> {
    members.iter().find(|member| member.0 == name)?.1.strip_prefix('"')?.strip_suffix('"')
}

/// The hash in a section's `info`. It only picks among the chains that the user trusts.
pub(super) fn label<'a>(section: &Members<'a>) -> &'a str {
    let info = section
        .iter()
        .find(|member| member.0 == "info")
        .and_then(|info| json::members(info.1.as_bytes()).ok());
    info.and_then(|info| string(&info, "hash").or(string(&info, "chain_hash"))).unwrap_or_default()
}

/// What there is to a beacon besides its record.
#[derive(Clone, Debug)]
pub struct Beacon {
    /// Its place among the chosen chains, if that one links its rounds.
    linked_chain: Option<usize>,
    round: u64,
    previous: Vec<u8>,
    /// A beacon that has not the chain's shape still gives a record, so that other chains can be tried.
    flaw: Option<Verdict>,
    has_wrong_randomness: bool,
}

pub(super) fn derive(
    fields: &Fields<'_>,
    chains: &[Chain],
    label: Option<&str>,
) -> Result<(Record, Origin), Verdict> {
    let is_meant = |chain: &Chain| label.is_none_or(|label| chain.hash.as_deref() == Some(label));
    let index = chains.iter().position(is_meant).ok_or_else(|| {
        let known = CHAINS.iter().find(|[_, _, hash, _]| Some(*hash) == label);
        let name = known.map_or("an unknown chain", |[name, ..]| name);
        reject(
            Reason::KeyMismatch,
            format!("the beacon is listed under {name}, which was not chosen (--chain)"),
        )
    })?;
    let (chain, round) = (&chains[index], number(fields, Field::Round)?);
    let optional = |field: Field| {
        fields.get(field).map(|value| value.bytes(field.name(), Encoding::Hex)).transpose()
    };
    let previous = optional(Field::PreviousSignature)?;
    let signature = fields.required(Field::Signature)?.bytes("signature", Encoding::Hex)?;
    let (length, wanted) = (signature.len(), if chain.signs_in_g1 { 48 } else { 96 });
    let flaw = if chain.is_chained && previous.is_none() {
        Some(reject(
            Reason::MissingField,
            "previous_signature is missing, but the chosen chain signs it (--chain)",
        ))
    } else if length != wanted {
        Some(reject(
            Reason::SignatureEncoding,
            format!("signature has {length} bytes, but the chosen chain's have {wanted} (--chain)"),
        ))
    } else {
        None
    };
    let has_wrong_randomness = optional(Field::Randomness)?
        .is_some_and(|randomness| randomness[..] != Sha256::digest(&signature)[..]);
    let beacon = Beacon {
        linked_chain: chain.is_chained.then_some(index),
        round,
        previous: previous.unwrap_or_default(),
        flaw,
        has_wrong_randomness,
    };
    Ok((chain.record(round, &beacon.previous, &signature), Origin::Drand(beacon)))
}

impl Beacon {
    /// The beacon's verdict, given that of its record.
    pub fn verdict(&self, of_record: Verdict) -> Verdict {
        if self.flaw.is_none() && of_record.is_valid() && self.has_wrong_randomness {
            return reject(
                Reason::RandomnessMismatch,
                "randomness is not the SHA-256 of the signature",
            );
        }
        self.flaw.clone().unwrap_or(of_record)
    }

    /// The bytes that it holds.
    pub fn bytes(&self) -> usize {
        self.previous.len()
    }

    pub(super) fn elsewhere(&self, record: &Record) -> Vec<(String, Record)> {
        let on = |[name, ..]: &[&str; 4]| {
            Some((
                format!("--chain {name}"),
                Chain::named(name).ok()?.record(self.round, &self.previous, record.signature()),
            ))
        };
        CHAINS.iter().filter_map(on).collect()
    }
}

/// A round, and the hashes of its `previous_signature` and its `signature`.
type Link = (u64, [[u8; 32]; 2]);

/// The valid beacons seen lately, in any order.
#[derive(Default)]
pub struct Links(HashMap<(usize, u64), Link>);

impl Links {
    /// Notes a valid beacon. Returns each round `r` for which it shows that `r + 1` does not follow from `r`.
    pub fn add(&mut self, beacon: &Beacon, signature: &[u8]) -> Vec<u64> {
        let Some(chain) = beacon.linked_chain else { return Vec::new() };
        let link: Link =
            (beacon.round, [&beacon.previous, signature].map(|bytes| Sha256::digest(bytes).into()));
        let seen = |round: Option<u64>| {
            self.0.get(&(chain, round? % REMEMBERED)).copied().filter(|seen| Some(seen.0) == round)
        };
        let pairs = [
            seen(link.0.checked_sub(1)).zip(Some(link)),
            Some(link).zip(seen(link.0.checked_add(1))),
        ];
        self.0.insert((chain, link.0 % REMEMBERED), link);
        pairs
            .into_iter()
            .flatten()
            .filter(|(first, second)| first.1[1] != second.1[0])
            .map(|(first, _)| first.0)
            .collect()
    }
}
