//! The commands that revoke.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;
use sigsieve::group::{Feature, IssuerStore, Weak};
use sigsieve::unstable::Readers;

use super::files::{self, Destination};
use super::records::Records;
use super::require;
use crate::options::Spelling;
use crate::{Console, Status};

#[derive(Args)]
pub(super) struct Member {
    /// The issuer's store
    #[arg(long, value_name = "FILE")]
    issuer: PathBuf,

    /// The member's name in the register
    #[arg(long)]
    name: String,

    /// The new file for the update or, in bs04, for the whole revocation list
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Member {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<()> {
        let (out, mut issuer) =
            (Destination::new(&self.out)?, IssuerStore::open(&self.issuer, weak)?);
        let suite = issuer.group()?.suite();
        if suite.has(Feature::Update) {
            let update = issuer.revoke(&self.name)?;
            let what = format!("update to epoch {}", update.epoch());
            out.write(&what, update.as_bytes(), Readers::Anyone, console)
        } else if suite.has(Feature::Trace) {
            let list = issuer.revoke_into_list(&self.name)?;
            out.write("revocation list", &list.to_bytes(), Readers::Anyone, console)
        } else {
            bail!("{suite} has no revocation by name; it has revoke-key and revoke-pseudonym")
        }
    }
}

#[derive(Args)]
pub(super) struct Signature {
    /// A file with one record; - is standard input
    record: PathBuf,

    /// The issuer's store
    #[arg(long, value_name = "FILE")]
    issuer: PathBuf,

    /// The new file for the whole signature list, which signers and verifiers need
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    #[command(flatten)]
    records: Records,
}

impl Signature {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<Status> {
        let group = self.records.group(weak)?;
        require(group.suite(), Feature::SignatureList, "list of revoked signatures")?;
        let (out, mut issuer) =
            (Destination::new(&self.out)?, IssuerStore::open(&self.issuer, weak)?);
        let Some(signature) = self.records.one(&self.record, &group, console)? else {
            return Ok(Status::NotAllValid);
        };
        let list = issuer.revoke_signature(&signature)?;
        let what = format!("signature list, version {},", list.version());
        out.write(&what, list.as_bytes(), Readers::Anyone, console).map(|()| Status::Success)
    }
}

#[derive(Args)]
pub(super) struct Key {
    /// The leaked member key
    leaked: PathBuf,

    /// The group key of the leaked key's epoch
    #[arg(long, value_name = "KEY|FILE")]
    group: PathBuf,

    /// The revocation list to add to, or to make
    #[arg(long, value_name = "FILE")]
    revocation_list: PathBuf,

    #[command(flatten)]
    spelling: Spelling,
}

impl Key {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<()> {
        let group = files::group(&self.group, self.spelling.encoding(), weak)?;
        require(group.suite(), Feature::KeyList, "list of leaked keys")?;
        let leaked = files::member(&self.leaked, weak)?;
        files::extend_list(
            &self.revocation_list,
            &group,
            |list| list.add_key(&group, &leaked),
            console,
        )
    }
}

#[derive(Args)]
pub(super) struct Pseudonym {
    /// A file with one record; - is standard input
    record: PathBuf,

    /// The revocation list to add to, or to make
    #[arg(long, value_name = "FILE")]
    revocation_list: PathBuf,

    #[command(flatten)]
    records: Records,
}

impl Pseudonym {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<Status> {
        let group = self.records.group(weak)?;
        require(group.suite(), Feature::Link, "pseudonyms")?;
        ensure!(
            self.records.demands.base.is_some(),
            "a pseudonym holds under one base; give it with --base"
        );
        let Some(signature) = self.records.one(&self.record, &group, console)? else {
            return Ok(Status::NotAllValid);
        };
        files::extend_list(
            &self.revocation_list,
            &group,
            |list| list.add_pseudonym(&signature),
            console,
        )?;
        Ok(Status::Success)
    }
}
