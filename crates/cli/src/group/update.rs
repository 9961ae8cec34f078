//! `group update`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args};
use sigsieve::group::{Feature, GroupKey, Update, Weak};
use sigsieve::unstable::Readers;

use super::files::{self, Destination};
use super::require;
use crate::Console;
use crate::options::Spelling;

#[derive(Args)]
#[command(group = ArgGroup::new("old").required(true).args(["group", "member"]))]
pub(super) struct Arguments {
    /// The issuer's updates, in any order; those that the key has had are skipped
    #[arg(required = true)]
    updates: Vec<PathBuf>,

    /// The group key to update
    #[arg(long, value_name = "KEY|FILE")]
    group: Option<PathBuf>,

    /// The member key to update
    #[arg(long, value_name = "FILE")]
    member: Option<PathBuf>,

    /// The new file for the new key
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    #[command(flatten)]
    spelling: Spelling,
}

impl Arguments {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<()> {
        let out = Destination::new(&self.out)?;
        if let Some(path) = &self.member {
            let old = files::member(path, weak)?;
            let new =
                self.news(old.group())?.iter().try_fold(old, |key, update| key.updated(update))?;
            let what = format!("member key of epoch {}", new.group().epoch());
            return out.write(&what, &new.to_bytes(), Readers::Owner, console);
        }
        let path = self.group.as_deref().context("no key to update")?;
        let old = files::group(path, self.spelling.encoding(), weak)?;
        let new = self.news(&old)?.iter().try_fold(old, |key, update| key.updated(update))?;
        out.write(
            &format!("group key of epoch {}", new.epoch()),
            new.as_bytes(),
            Readers::Anyone,
            console,
        )
    }

    /// The updates that come after this key, in order.
    fn news(&self, group: &GroupKey) -> Result<Vec<Update>> {
        require(group.suite(), Feature::Update, "updates")?;
        let read = |path: &PathBuf| files::load(path, |bytes| Update::from_bytes(bytes, group));
        let mut updates = self.updates.iter().map(read).collect::<Result<Vec<_>>>()?;
        updates.retain(|update| update.epoch() > group.epoch());
        updates.sort_by_key(Update::epoch);
        updates.dedup();
        ensure!(
            !updates.is_empty(),
            "the key is at epoch {}, and no update is newer",
            group.epoch()
        );
        Ok(updates)
    }
}
