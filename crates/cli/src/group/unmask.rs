//! `group open`, `group trace` and `group judge`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use sigsieve::Encoding;
use sigsieve::group::{
    ErrorKind, Feature, GroupKey, Handle, IssuerStore, MemoryRegister, OpenerKey, Weak,
};
use sigsieve::unstable::Readers;

use super::files::{self, Destination};
use super::records::Records;
use super::require;
use crate::escape::{Plain, Quoted};
use crate::{Console, Status};

#[derive(Args)]
pub(super) struct Open {
    /// A file with one record; - is standard input
    record: PathBuf,

    /// The opener's secret key
    #[arg(long, value_name = "FILE")]
    opener: PathBuf,

    /// The members' names by handle, which `group export --handles` writes
    #[arg(long, value_name = "FILE")]
    handles: PathBuf,

    /// A new file for the evidence that `group judge` checks, in isshiki
    #[arg(long, value_name = "FILE")]
    evidence: Option<PathBuf>,

    #[command(flatten)]
    records: Records,
}

impl Open {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<Status> {
        let group = self.records.group(weak)?;
        require(group.suite(), Feature::Open, "opener")?;
        if self.evidence.is_some() {
            require(group.suite(), Feature::Judge, "evidence for a judge")?;
        }
        let out = self.evidence.as_deref().map(Destination::new).transpose()?;
        let opener = files::load(&self.opener, |bytes| OpenerKey::from_bytes(bytes, weak))?;
        let handles = read_handles(&self.handles, &group)?;
        let Some(signature) = self.records.one(&self.record, &group, console)? else {
            return Ok(Status::NotAllValid);
        };
        let opening = opener.open(&signature, &handles)?;
        if let Some((out, evidence)) = out.zip(opening.evidence) {
            out.write("evidence", &evidence, Readers::Owner, console)?;
        }
        print_signer(Some(&opening.identity), Some(opening.handle), console)
    }
}

#[derive(Args)]
pub(super) struct Trace {
    /// A file with one record; - is standard input
    record: PathBuf,

    /// The issuer's store
    #[arg(long, value_name = "FILE")]
    issuer: PathBuf,

    #[command(flatten)]
    records: Records,
}

impl Trace {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<Status> {
        let group = self.records.group(weak)?;
        require(group.suite(), Feature::Trace, "tracing by the issuer")?;
        let mut issuer = IssuerStore::open(&self.issuer, weak)?;
        let Some(signature) = self.records.one(&self.record, &group, console)? else {
            return Ok(Status::NotAllValid);
        };
        print_signer(Some(&issuer.trace(&signature)?), None, console)
    }
}

#[derive(Args)]
#[command(
    after_help = "Exit status: 0 if the record and the evidence are valid, 1 if not, 2 if the job could not be done."
)]
pub(super) struct Judge {
    /// A file with one record; - is standard input
    record: PathBuf,

    /// What `group open --evidence` wrote
    #[arg(long, value_name = "FILE")]
    evidence: PathBuf,

    /// The members' names by handle, to print the name that the issuer gives the signer
    #[arg(long, value_name = "FILE")]
    handles: Option<PathBuf>,

    #[command(flatten)]
    records: Records,
}

impl Judge {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<Status> {
        let group = self.records.group(weak)?;
        require(group.suite(), Feature::Judge, "evidence for a judge")?;
        let evidence = files::read(&self.evidence)?;
        let handles = self.handles.as_deref().map(|path| read_handles(path, &group)).transpose()?;
        let Some(signature) = self.records.one(&self.record, &group, console)? else {
            return Ok(Status::NotAllValid);
        };
        let handle = match signature.judge(&evidence) {
            Err(error) if error.kind() == ErrorKind::Invalid => {
                writeln!(console.err, "sigsieve: {}", Plain(&error.to_string())).ok();
                return Ok(Status::NotAllValid);
            }
            judged => judged.with_context(|| format!("cannot use {}", self.evidence.display()))?,
        };
        let name = handles.map(|handles| handle.identity(&handles)).transpose()?;
        print_signer(name.as_deref(), Some(handle), console)
    }
}

fn read_handles(path: &Path, group: &GroupKey) -> Result<MemoryRegister> {
    files::load(path, |bytes| MemoryRegister::from_bytes(bytes, group.suite()))
}

fn print_signer(
    name: Option<&str>,
    handle: Option<Handle>,
    console: &mut Console<'_>,
) -> Result<Status> {
    let name = name.map(|name| format!(r#""name":{}"#, Quoted(name)));
    let handle =
        handle.map(|handle| format!(r#""handle":"{}""#, Encoding::Hex.encode(handle.as_bytes())));
    writeln!(console.out, "{{{}}}", Vec::from_iter(name.into_iter().chain(handle)).join(","))?;
    Ok(Status::Success)
}
