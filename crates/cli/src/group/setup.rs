//! `group setup-opener` and `group setup`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use sigsieve::group::{Feature, IssuerKey, IssuerStore, OpenerKey, Suite, Weak};
use sigsieve::unstable::Readers;

use super::files::{self, Destination};
use super::require;
use crate::Console;

#[derive(Args)]
pub(super) struct Opener {
    /// The scheme, or one of its parameter sets
    #[arg(long, value_name = "NAME")]
    scheme: Suite,

    /// The new file for the opener's secret key
    #[arg(long, value_name = "FILE")]
    opener: PathBuf,

    /// The new file for its public key, which goes to the issuer
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Opener {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<()> {
        require(self.scheme, Feature::Open, "opener")?;
        let (secret, public) = (Destination::new(&self.opener)?, Destination::new(&self.out)?);
        let key = OpenerKey::generate(self.scheme, weak)?;
        secret.write("opener's secret key", &key.to_bytes(), Readers::Owner, console)?;
        public.write("opener's public key", &key.public_key(), Readers::Anyone, console)
    }
}

#[derive(Args)]
#[command(after_help = "canard and isshiki search for large primes, which can take minutes.")]
pub(super) struct Issuer {
    /// The scheme, or one of its parameter sets
    #[arg(long, value_name = "NAME")]
    scheme: Suite,

    /// The opener's public key, in bbs04 and isshiki
    #[arg(long, value_name = "FILE")]
    opener_public: Option<PathBuf>,

    /// The new store for the issuer's secret key and the register
    #[arg(long, value_name = "FILE")]
    issuer: PathBuf,

    /// The new file for the group key, which is public
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Issuer {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<()> {
        ensure!(
            self.opener_public.is_some() || !self.scheme.has(Feature::Open),
            "{} needs --opener-public, which `sigsieve group setup-opener` writes",
            self.scheme
        );
        let out = Destination::new(&self.issuer).and(Destination::new(&self.out))?;
        let opener = self.opener_public.as_deref().map(files::read).transpose()?;
        let key = IssuerKey::generate(self.scheme, opener.as_deref(), weak)?;
        IssuerStore::create(&self.issuer, &key)?;
        files::announce("issuer store", &self.issuer, console);
        out.write("group key", key.group().as_bytes(), Readers::Anyone, console)
    }
}
