//! The presets, as the public sees them.

use sigsieve_formats::presets::{self, Network, Operation};

use crate::{Error, ErrorKind};

/// A protocol whose files a [`Reader`](crate::Reader) takes as they are. The network is the one
/// given here, whatever a file says of itself.
///
/// ```
/// use sigsieve::{Chain, Preset, Reader};
///
/// let deposits = Reader::new().preset(Preset::eth_deposits("mainnet")?);
/// let changes = Reader::new().preset(Preset::eth_withdrawal_changes("sepolia")?);
/// let beacons = Reader::new().preset(Preset::drand([Chain::named("quicknet")?]));
/// # Ok::<(), sigsieve::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Preset(pub(crate) presets::Preset);

/// A drand chain: its public key and its scheme. See [`Preset`] for an example.
#[derive(Clone, Debug)]
pub struct Chain(presets::Chain);

fn setting(message: String) -> Error {
    Error::new(ErrorKind::Setting, message)
}

impl Preset {
    /// Ethereum's `deposit_data` files, and the deposits of beacon blocks.
    ///
    /// # Errors
    ///
    /// If `network` is neither a known name nor a genesis fork version in hex.
    pub fn eth_deposits(network: &str) -> Result<Self, Error> {
        Self::ethereum(Operation::Deposit, network)
    }

    /// Ethereum's signed changes of withdrawal credentials, in lists or in beacon blocks.
    ///
    /// # Errors
    ///
    /// If `network` is not a known one by its name or fork version, nor `VERSION:ROOT` in hex with
    /// the genesis validators root.
    pub fn eth_withdrawal_changes(network: &str) -> Result<Self, Error> {
        Self::ethereum(Operation::WithdrawalChange, network)
    }

    fn ethereum(operation: Operation, network: &str) -> Result<Self, Error> {
        let network = Network::parse(network, operation).map_err(setting)?;
        Ok(Self(presets::Preset::Ethereum(operation, network)))
    }

    /// drand's beacons, of the first of these chains. Where a file lists beacons under the hashes of
    /// their chains, the others count too. With none, they are the mainnet's, `default` first.
    pub fn drand(chains: impl IntoIterator<Item = Chain>) -> Self {
        let chains: Vec<_> = chains.into_iter().map(|chain| chain.0).collect();
        Self(presets::Preset::Drand(if chains.is_empty() {
            presets::Chain::mainnet()
        } else {
            chains
        }))
    }
}

impl Chain {
    /// `default`, `quicknet`, `fastnet` or `testnet-unchained-3s`, or the hash of one.
    ///
    /// # Errors
    ///
    /// If it is none of those.
    pub fn named(name: &str) -> Result<Self, Error> {
        presets::Chain::named(name).map(Self).map_err(setting)
    }

    /// From the JSON that a drand node serves as `info`. It is trusted.
    ///
    /// # Errors
    ///
    /// If it has no key of the right length, or its scheme is not on BLS12-381.
    pub fn from_info(info: impl AsRef<[u8]>) -> Result<Self, Error> {
        presets::Chain::from_info(info.as_ref()).map(Self).map_err(setting)
    }
}
