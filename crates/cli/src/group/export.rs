//! `group export`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use sigsieve::group::{Feature, IssuerStore, Weak};
use sigsieve::unstable::Readers;

use super::files::Destination;
use super::require;
use crate::Console;

#[derive(Args)]
pub(super) struct Arguments {
    /// The issuer's store
    #[arg(long, value_name = "FILE")]
    issuer: PathBuf,

    #[command(flatten)]
    part: Part,

    /// The new file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
struct Part {
    /// The current group key
    #[arg(long)]
    group: bool,

    /// The members' names by handle, for an opener or a judge
    #[arg(long)]
    handles: bool,

    /// The update that led to this epoch
    #[arg(long, value_name = "EPOCH")]
    update: Option<u64>,

    /// The revocation list, in bs04
    #[arg(long)]
    revocation_list: bool,

    /// The latest signature list, in ecdaa
    #[arg(long)]
    signature_list: bool,
}

impl Arguments {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<()> {
        let (out, mut issuer) =
            (Destination::new(&self.out)?, IssuerStore::open(&self.issuer, weak)?);
        let group = issuer.group()?;
        let (what, contents, readers) = match self.part {
            Part { handles: true, .. } => {
                ("handles", issuer.handles()?.to_bytes(group.suite()).to_vec(), Readers::Owner)
            }
            Part { update: Some(epoch), .. } => {
                require(group.suite(), Feature::Update, "updates")?;
                ("update", issuer.update(epoch)?.as_bytes().into(), Readers::Anyone)
            }
            Part { revocation_list: true, .. } => {
                require(group.suite(), Feature::Trace, "revocation list of the issuer's")?;
                ("revocation list", issuer.revocation_list()?.to_bytes(), Readers::Anyone)
            }
            Part { signature_list: true, .. } => {
                require(group.suite(), Feature::SignatureList, "list of revoked signatures")?;
                let list = issuer.signature_list()?.context("no signature has been revoked")?;
                ("signature list", list.as_bytes().into(), Readers::Anyone)
            }
            Part { .. } => ("group key", group.as_bytes().into(), Readers::Anyone),
        };
        out.write(what, &contents, readers, console)
    }
}
