//! The steps of a join. Their messages are for one reader, and a credential may be a whole key.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use sigsieve::group::{IssuerStore, JoinStore, Reply, Weak};
use sigsieve::unstable::Readers;

use super::files::{self, Destination};
use crate::Console;
use crate::options::Spelling;

#[derive(Args)]
pub(super) struct Invite {
    /// The issuer's store
    #[arg(long, value_name = "FILE")]
    issuer: PathBuf,

    /// The new member's name in the register
    #[arg(long)]
    name: String,

    /// The new file for the invitation
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Invite {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<()> {
        let out = Destination::new(&self.out)?;
        let invitation = IssuerStore::open(&self.issuer, weak)?.invite(&self.name)?;
        out.write("invitation", &invitation, Readers::Owner, console)
    }
}

#[derive(Args)]
pub(super) struct Request {
    /// The issuer's invitation
    invitation: PathBuf,

    /// The group key
    #[arg(long, value_name = "KEY|FILE")]
    group: PathBuf,

    /// The new store for the member's secret, until the join is complete
    #[arg(long, value_name = "FILE")]
    state: PathBuf,

    /// The new file for the request
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    #[command(flatten)]
    spelling: Spelling,
}

impl Request {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<()> {
        let (out, invitation) = (Destination::new(&self.out)?, files::read(&self.invitation)?);
        let group = files::group(&self.group, self.spelling.encoding(), weak)?;
        let request = match self.state.exists() {
            true => {
                JoinStore::open(&self.state, weak)?.request(&invitation)?.with_context(|| {
                    format!(
                        "{} holds another join or a later step, and is never overwritten",
                        self.state.display()
                    )
                })?
            }
            false => JoinStore::create(&self.state, &group, &invitation)?.1,
        };
        out.write("request", &request, Readers::Owner, console)
    }
}

#[derive(Args)]
pub(super) struct Admit {
    /// The member's request or answer
    message: PathBuf,

    /// The issuer's store
    #[arg(long, value_name = "FILE")]
    issuer: PathBuf,

    /// The invited name. Make sure that the message comes from its bearer
    #[arg(long)]
    name: String,

    /// The new file for the challenge or the credential
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Admit {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<()> {
        let (out, message) = (Destination::new(&self.out)?, files::read(&self.message)?);
        let (what, reply) =
            match IssuerStore::open(&self.issuer, weak)?.admit(&self.name, &message)? {
                Reply::Challenge(reply) => ("challenge", reply),
                Reply::Credential(reply) => ("credential", reply),
                _ => bail!("the join has a step that this program does not know"),
            };
        out.write(what, &reply, Readers::Owner, console)
    }
}

#[derive(Args)]
pub(super) struct Answer {
    /// The issuer's challenge
    challenge: PathBuf,

    /// The store that `group join` made
    #[arg(long, value_name = "FILE")]
    state: PathBuf,

    /// The new file for the answer
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Answer {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<()> {
        let (out, challenge) = (Destination::new(&self.out)?, files::read(&self.challenge)?);
        let answer = JoinStore::open(&self.state, weak)?.answer(&challenge)?;
        out.write("answer", &answer, Readers::Owner, console)
    }
}

#[derive(Args)]
pub(super) struct Accept {
    /// The issuer's credential
    credential: PathBuf,

    /// The store that `group join` made. It is deleted once the key is written
    #[arg(long, value_name = "FILE")]
    state: PathBuf,

    /// The new file for the member key
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Accept {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<()> {
        let (out, credential) = (Destination::new(&self.out)?, files::read(&self.credential)?);
        let member = JoinStore::open(&self.state, weak)?.accept(&credential)?;
        out.write("member key", &member.to_bytes(), Readers::Owner, console)?;
        fs::remove_file(&self.state)
            .with_context(|| format!("cannot delete {}", self.state.display()))
    }
}
