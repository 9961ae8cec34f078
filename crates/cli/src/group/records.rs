//! From files of records to verified signatures, which alone can be linked, opened or revoked.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::Args;
use sigsieve::group::{GroupKey, Verified, Weak};
use sigsieve::unstable::send_verified;
use sigsieve::{Builder, Report, Verifier};

use super::{Demands, files};
use crate::Console;
use crate::input::Inputs;
use crate::reading::Layout;
use crate::report_line::Line;

/// The valid signatures of a batch wait in memory, so batches are kept to about this long.
const BATCH_TIME: Duration = Duration::from_secs(2);

#[derive(Args)]
pub(super) struct Records {
    /// The group key of the signatures' epoch
    #[arg(long, visible_alias = "key", value_name = "KEY|FILE")]
    group: PathBuf,

    #[command(flatten)]
    pub(super) demands: Demands,

    #[command(flatten)]
    layout: Layout,
}

impl Records {
    pub(super) fn group(&self, weak: Weak) -> Result<GroupKey> {
        files::group(&self.group, self.layout.encoding(), weak)
    }

    /// The rules of `verify`, with the scheme and the key pinned. The key has been allowed already.
    pub(super) fn rules(&self, group: &GroupKey) -> Result<Builder> {
        let builder = Verifier::builder().scheme(group.suite().scheme().name());
        self.demands.pin(builder.key(group.as_bytes()).allow_weak(true))
    }

    /// Visits each record in order, with its signature if that is valid.
    pub(super) fn for_each(
        &self,
        inputs: &Inputs,
        rules: Builder,
        mut visit: impl FnMut(&Report, Option<Verified>) -> Result<()>,
    ) -> Result<()> {
        let (sender, signatures) = mpsc::channel();
        let (verifier, mut is_empty) = (send_verified(rules, sender).build()?, true);
        for report in inputs.verify(&verifier, &self.layout.reader()?, None).pace(BATCH_TIME) {
            let report = report.map_err(|error| inputs.unreadable(&error))?;
            let valid = report.record().filter(|_| report.verdict().is_valid());
            let signature = valid.map(|record| {
                // A preset may refuse a record whose signature is valid.
                let own = signatures.try_iter().find(|(bytes, _)| bytes == record.signature());
                own.map(|(_, verified)| verified).context("a valid record's signature is missing")
            });
            visit(&report, signature.transpose()?)?;
            is_empty = false;
        }
        if is_empty { Err(inputs.no_records()) } else { Ok(()) }
    }

    /// The signature of a file's one record. If that is not valid, it says why and gives nothing.
    pub(super) fn one(
        &self,
        path: &Path,
        group: &GroupKey,
        console: &mut Console<'_>,
    ) -> Result<Option<Verified>> {
        let (inputs, mut only) = (Inputs::new(vec![path.into()])?, None);
        self.for_each(&inputs, self.rules(group)?, |report, signature| {
            if only.is_some() {
                bail!("{} has more than one record", inputs.name(0));
            }
            if signature.is_none() {
                Line { report, file: None, explanation: None }.write_for_people(console.err)?;
            }
            only = Some(signature);
            Ok(())
        })?;
        Ok(only.flatten())
    }
}
