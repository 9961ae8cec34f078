//! Real signatures, with the messages that their protocols derive.

use sha2::{Digest, Sha256};

use crate::{Value, Vectors, bytes, items, text};

const MAINNET_VALIDATORS_ROOT: &str =
    "4b363db94e286120d76eb905340fdd4e54bfe9f06bf33ff6cf5ad27f511bfe95";

/// One signature with its key and message.
pub struct Signed {
    /// The public key.
    pub key: Vec<u8>,
    /// The signed bytes.
    pub message: Vec<u8>,
    /// The signature.
    pub signature: Vec<u8>,
}

/// A node of an SSZ tree: the hash of two halves, each filled up with zeros to 32 bytes.
fn node(left: &[u8], right: &[u8]) -> Vec<u8> {
    let mut both = [0; 64];
    both[..left.len()].copy_from_slice(left);
    both[32..32 + right.len()].copy_from_slice(right);
    Sha256::digest(both).to_vec()
}

fn number(value: &Value) -> [u8; 8] {
    text(value).parse::<u64>().expect("a number").to_le_bytes()
}

fn key_root(key: &[u8]) -> Vec<u8> {
    node(&key[..32], &key[32..])
}

fn signing_root(root: &[u8], kind: u8, fork_version: [u8; 4], validators_root: &[u8]) -> Vec<u8> {
    node(root, &[&[kind, 0, 0, 0], &node(&fork_version, validators_root)[..28]].concat())
}

impl Vectors {
    /// Ethereum mainnet's changes of withdrawal credentials.
    pub fn withdrawal_changes(&self) -> Vec<Signed> {
        let validators_root = bytes(&MAINNET_VALIDATORS_ROOT.into());
        let signed = |entry: &Value| {
            let (change, key) = (&entry["message"], bytes(&entry["message"]["from_bls_pubkey"]));
            let left = node(&number(&change["validator_index"]), &key_root(&key));
            let root = node(&left, &node(&bytes(&change["to_execution_address"]), &[]));
            Signed {
                key,
                message: signing_root(&root, 10, [0; 4], &validators_root),
                signature: bytes(&entry["signature"]),
            }
        };
        items(&self.json("ethereum-real/bls-to-execution-changes-mainnet.json"))
            .iter()
            .map(signed)
            .collect()
    }

    /// The deposits of a Medalla block, as the network with this fork version would check them.
    pub fn deposits(&self, fork_version: [u8; 4]) -> Vec<Signed> {
        let signed = |entry: &Value| {
            let (deposit, key) = (&entry["data"], bytes(&entry["data"]["pubkey"]));
            let left = node(&key_root(&key), &bytes(&deposit["withdrawal_credentials"]));
            let root = node(&left, &node(&number(&deposit["amount"]), &[]));
            Signed {
                key,
                message: signing_root(&root, 3, fork_version, &[]),
                signature: bytes(&deposit["signature"]),
            }
        };
        let block = self.json("ethereum-real/block-183013-deposits.json");
        items(&block["beacon_block"]["message"]["body"]["deposits"]).iter().map(signed).collect()
    }

    /// Each drand chain's `schemeID`, and its beacons.
    pub fn drand_chains(&self) -> Vec<(String, Vec<Signed>)> {
        let chain = |chain: &Value| {
            let scheme = text(&chain["info"]["schemeID"]);
            let signed = |beacon: &Value| {
                let previous = if scheme == "pedersen-bls-chained" {
                    bytes(&beacon["previous_signature"])
                } else {
                    Vec::new()
                };
                let round = beacon["round"].as_u64().expect("a round").to_be_bytes();
                let message =
                    Sha256::new_with_prefix(previous).chain_update(round).finalize().to_vec();
                Signed {
                    key: bytes(&chain["info"]["public_key"]),
                    message,
                    signature: bytes(&beacon["signature"]),
                }
            };
            (scheme.into(), items(&chain["beacons"]).iter().map(signed).collect())
        };
        items(&self.json("drand/beacons.json")["chains"]).iter().map(chain).collect()
    }
}
