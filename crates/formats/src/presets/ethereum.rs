//! Deposits and changes of withdrawal credentials, as the consensus specification signs them.

use sha2::{Digest, Sha256};
use sigsieve_engine::{Record, Verdict};

use super::{Origin, number, sized};
use crate::fields::Fields;
use crate::names::Field;

/// Each name, genesis fork version and genesis validators root.
const NETWORKS: [(&str, &str); 7] = [
    ("mainnet", "00000000:4b363db94e286120d76eb905340fdd4e54bfe9f06bf33ff6cf5ad27f511bfe95"),
    ("sepolia", "90000069:d8ea171f3c94aea21ebc42a1ed61052acf3f9209c00e4efbaaddac09ed9b8078"),
    ("hoodi", "10000910:212f13fc4df078b6cb7db228f1c8307566dcecf900867401a92023d7ba99cb5f"),
    ("holesky", "01017000:9143aa7c615a7f7115e2b6aac319c03529df8242ae705fba9df39b79c59fa8b1"),
    ("goerli", "00001020:043db0d9a83813551ee2f33450d23797757d430911a9320530ad8a0eabc43efb"),
    ("medalla", "00000001:04700007fabc8282644aed6d1c7c9e21d38a03a0c4ba193f3afe428824b3a673"),
    ("gnosis", "00000064:f5dcb5564e829aab27264b9becd5dfaa017085611224cb3036f573368dbb9d47"),
];

/// What is signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// A deposit.
    Deposit,
    /// A change of withdrawal credentials from BLS to an address.
    WithdrawalChange,
}

/// The domain of one operation on one network.
#[derive(Clone, Debug)]
pub struct Network([u8; 32]);

impl Network {
    /// From a name, a genesis fork version in hex, or that and `:` and the genesis validators root.
    pub fn parse(text: &str, operation: Operation) -> Result<Self, String> {
        let text = text.to_lowercase();
        let is_meant = |(name, known): &&(&str, &str)| {
            *name == text || known[..8] == *text.trim_start_matches("0x")
        };
        let text = NETWORKS.iter().find(is_meant).map_or(&*text, |(_, known)| known);
        let (version, root) =
            text.split_once(':').map_or((text, None), |(version, root)| (version, Some(root)));
        let unknown = |_| {
            let names = NETWORKS.map(|(name, _)| name).join(", ");
            format!(
                "the network is none of {names}, nor a fork version of 4 bytes in hex, nor VERSION:ROOT"
            )
        };
        let version: [u8; 4] = const_hex::decode_to_array(version).map_err(unknown)?;
        let root = root.map(const_hex::decode_to_array::<_, 32>).transpose().map_err(unknown)?;
        let (kind, root) = match operation {
            // Deposits are made before there is a root.
            Operation::Deposit => (3, [0; 32]),
            Operation::WithdrawalChange => (10, root.ok_or("withdrawal changes need the network's genesis validators root too: give VERSION:ROOT")?),
        };
        let mut domain = [0; 32];
        domain[0] = kind;
        domain[4..].copy_from_slice(&node(&version, &root)[..28]);
        Ok(Self(domain))
    }
}

/// The hash of two chunks, each filled up with zeros.
fn node(left: &[u8], right: &[u8]) -> [u8; 32] {
    let mut chunks = [[0; 32]; 2];
    for (chunk, bytes) in chunks.iter_mut().zip([left, right]) {
        chunk[..bytes.len()].copy_from_slice(bytes);
    }
    Sha256::digest(chunks.as_flattened()).into()
}

impl Operation {
    /// The name of a block's list of them.
    pub(super) fn list(self) -> &'static str {
        match self {
            Self::Deposit => "deposits",
            Self::WithdrawalChange => "bls_to_execution_changes",
        }
    }

    pub(super) fn derive(
        self,
        fields: &Fields<'_>,
        network: &Network,
    ) -> Result<(Record, Origin), Verdict> {
        let key = sized(fields, Field::Key, 48)?;
        let of_key = node(&key[..32], &key[32..]);
        let root = match self {
            Self::Deposit => {
                let left = node(&of_key, &sized(fields, Field::WithdrawalCredentials, 32)?);
                node(&left, &node(&number(fields, Field::Amount)?.to_le_bytes(), &[]))
            }
            Self::WithdrawalChange => {
                let left = node(&number(fields, Field::ValidatorIndex)?.to_le_bytes(), &of_key);
                node(&left, &node(&sized(fields, Field::ToExecutionAddress, 20)?, &[]))
            }
        };
        let record =
            Record::new(key, node(&root, &network.0), sized(fields, Field::Signature, 96)?);
        Ok((record.with_scheme("bls-g2-pop"), Origin::Ethereum(self, root)))
    }

    pub(super) fn elsewhere(self, root: &[u8; 32], record: &Record) -> Vec<(String, Record)> {
        let on = |&(name, _): &(&str, _)| {
            let Network(domain) = Network::parse(name, self).ok()?;
            Some((format!("--network {name}"), record.clone().with_message(node(root, &domain))))
        };
        NETWORKS.iter().filter_map(on).collect()
    }
}
