//! The libraries that sigsieve is measured beside.

mod bls;
mod ecdsa;

use anyhow::Result;
use serde::Deserialize;

pub(crate) const CHUNK: usize = 128;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Call {
    Batch,
    OneByOne,
}

#[derive(Deserialize)]
pub(crate) struct Item {
    pub(crate) id: String,
    pub(crate) scheme: String,
    #[serde(deserialize_with = "hex")]
    pub(crate) key: Vec<u8>,
    #[serde(deserialize_with = "hex")]
    pub(crate) message: Vec<u8>,
    #[serde(deserialize_with = "hex")]
    pub(crate) signature: Vec<u8>,
    pub(crate) recovery: Option<u8>,
}

fn hex<'a, D: serde::Deserializer<'a>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    const_hex::decode(<&str>::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

/// Says whether each item is valid, and keeps the keys that it has validated.
pub(crate) type Peer = Box<dyn FnMut(&[Item]) -> Vec<bool>>;

/// The peer for one scheme. Those for ECDSA have no batch call, and verify one by one.
pub(crate) fn new(scheme: &str, call: Call) -> Result<Peer> {
    if scheme.starts_with("bls") { bls::new(scheme, call) } else { ecdsa::new(scheme) }
}
