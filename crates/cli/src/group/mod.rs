//! `sigsieve group`: the life cycle of group signatures, with one file for each key or message.

mod demands;
mod export;
mod files;
mod inspect;
mod join;
mod link;
mod records;
mod revoke;
mod setup;
mod sign;
mod unmask;
mod update;

use anyhow::{Result, anyhow, ensure};
use clap::{Args, Subcommand};
use sigsieve::group::{Error, ErrorKind, Feature, StoreError, StoreErrorKind, Suite, Weak};

pub(crate) use demands::Demands;
pub(crate) use files::read;

use crate::{Console, Status};

#[derive(Args)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// Allow ecdaa-bn-p256 and the published parameter sets of the RSA schemes
    #[arg(long, global = true)]
    allow_weak: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Opener: make the key that a group of bbs04 or isshiki needs first
    SetupOpener(setup::Opener),
    /// Issuer: make a group
    Setup(setup::Issuer),
    /// Issuer: start a join with an invitation
    Invite(join::Invite),
    /// Member: reply to an invitation with a request
    Join(join::Request),
    /// Issuer: reply to a request or an answer, with a challenge or the credential
    Admit(join::Admit),
    /// Member: answer a challenge, in canard and isshiki
    Answer(join::Answer),
    /// Member: check the credential, and write the member key
    Accept(join::Accept),
    /// Member: sign a message, and print the record
    Sign(sign::Sign),
    /// Member: store tokens, each of which makes one signature faster
    Precompute(sign::Precompute),
    /// Verify records, and find those whose signer has signed before
    Link(link::Arguments),
    /// Opener: name the signer of a record
    Open(unmask::Open),
    /// Issuer: name the signer of a record, in bs04
    Trace(unmask::Trace),
    /// Check an opener's evidence
    Judge(unmask::Judge),
    /// Issuer: revoke a member by name
    Revoke(revoke::Member),
    /// Issuer: revoke the unknown signer of a record
    RevokeSignature(revoke::Signature),
    /// Verifier: put a leaked member key on a revocation list
    RevokeKey(revoke::Key),
    /// Verifier: put the signer of a record on a revocation list, for one base
    RevokePseudonym(revoke::Pseudonym),
    /// Take a group key or a member key to a later epoch
    Update(update::Arguments),
    /// Issuer: write the group key, the handles, an update or a list from the store
    Export(export::Arguments),
    /// Say what a file is, without showing a secret
    Inspect(inspect::Arguments),
}

impl Arguments {
    pub(crate) fn run(self, console: &mut Console<'_>) -> Result<Status> {
        let weak = if self.allow_weak { Weak::Allow } else { Weak::Refuse };
        self.command.run(weak, console).map_err(|error| match is_about_weakness(&error) {
            true => anyhow!("{error:#} (--allow-weak)"),
            false => error,
        })
    }
}

impl Command {
    fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<Status> {
        match self {
            Self::Link(command) => return command.run(weak, console),
            Self::Open(command) => return command.run(weak, console),
            Self::Trace(command) => return command.run(weak, console),
            Self::Judge(command) => return command.run(weak, console),
            Self::RevokeSignature(command) => return command.run(weak, console),
            Self::RevokePseudonym(command) => return command.run(weak, console),
            Self::SetupOpener(command) => command.run(weak, console)?,
            Self::Setup(command) => command.run(weak, console)?,
            Self::Invite(command) => command.run(weak, console)?,
            Self::Join(command) => command.run(weak, console)?,
            Self::Admit(command) => command.run(weak, console)?,
            Self::Answer(command) => command.run(weak, console)?,
            Self::Accept(command) => command.run(weak, console)?,
            Self::Sign(command) => command.run(weak, console)?,
            Self::Precompute(command) => command.run(weak, console)?,
            Self::Revoke(command) => command.run(weak, console)?,
            Self::RevokeKey(command) => command.run(weak, console)?,
            Self::Update(command) => command.run(weak, console)?,
            Self::Export(command) => command.run(weak, console)?,
            Self::Inspect(command) => command.run(console)?,
        }
        Ok(Status::Success)
    }
}

fn is_about_weakness(error: &anyhow::Error) -> bool {
    error.downcast_ref().map(Error::kind) == Some(ErrorKind::Weak)
        || error.downcast_ref().map(StoreError::kind)
            == Some(StoreErrorKind::Group(ErrorKind::Weak))
}

/// Refuses a command before it reads or changes anything more, and names the schemes that have it.
fn require(suite: Suite, feature: Feature, what: &str) -> Result<()> {
    let able = Suite::all().filter(|other| other.has(feature) && !other.is_weak());
    let able: Vec<_> = able.map(Suite::name).collect();
    ensure!(suite.has(feature), "{suite} has no {what}; schemes that do: {}", able.join(", "));
    Ok(())
}
