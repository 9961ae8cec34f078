//! `sigsieve aggregate`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use sigsieve::unstable::{Joiner, Secret};
use sigsieve::{Builder, Reader, Record, Scheme};

use crate::bls_aggregate::{Gathered, check_size};
use crate::input::Inputs;
use crate::options::{Rules, Spelling};
use crate::report_line::Line;
use crate::{Console, Status, key_file, record_line};

#[derive(Args)]
pub(crate) struct Arguments {
    /// Files of records, all of one scheme; - or none is standard input
    files: Vec<PathBuf>,

    #[command(flatten)]
    rules: Rules,

    /// The aggregator's secret key file, in a scheme such as shao whose aggregates are sealed
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,

    /// An id for the new record
    #[arg(long)]
    id: Option<String>,

    #[command(flatten)]
    spelling: Spelling,
}

/// The valid records so far.
enum Pile<'a> {
    Bls(Scheme, Gathered),
    Sdl { joiner: Joiner<'a>, records: Vec<Record>, bytes: usize },
}

impl<'a> Pile<'a> {
    fn of(scheme: &Scheme) -> Result<Self> {
        if scheme.sdl().is_some() {
            return Ok(Self::in_sdl(Joiner::keyless(scheme)?));
        }
        ensure!(scheme.dst().is_some(), "{scheme} has no aggregates");
        Ok(Self::Bls(scheme.clone(), Gathered::default()))
    }

    fn in_sdl(joiner: Joiner<'a>) -> Self {
        Self::Sdl { joiner, records: Vec::new(), bytes: 0 }
    }

    /// That of the records that it takes.
    fn scheme(&self) -> Scheme {
        match self {
            Self::Bls(scheme, _) => scheme.clone(),
            Self::Sdl { joiner, .. } => joiner.scheme_of_parts(),
        }
    }

    fn add(&mut self, record: &Record) -> Result<()> {
        let first = self.scheme();
        if let Some(name) = record.scheme().filter(|&name| name != first.name()) {
            bail!("records of {first} and of {name} cannot be aggregated together");
        }
        match self {
            Self::Bls(_, gathered) => gathered.add(record),
            Self::Sdl { records, bytes, .. } => {
                let parts = record.keys().chain(record.messages()).chain([record.signature()]);
                *bytes += parts.map(<[u8]>::len).sum::<usize>();
                check_size(*bytes).map(|()| records.push(record.clone()))
            }
        }
    }

    fn join(self, rules: Builder) -> Result<Record> {
        match self {
            Self::Bls(scheme, gathered) => gathered.into_record(&scheme, rules),
            Self::Sdl { joiner, records, .. } => {
                Ok(joiner.join_verified(&Vec::from_iter(&records))?)
            }
        }
    }
}

impl Arguments {
    /// One bad signature would spoil the aggregate and could no longer be found, so all are
    /// verified first.
    pub(crate) fn run(self, console: &mut Console<'_>) -> Result<Status> {
        let (inputs, encoding) = (Inputs::new(self.files.clone())?, self.spelling.encoding());
        let key = self.key.as_deref().map(key_file::read_secret).transpose()?;
        let mut pile = self.empty_pile(key.as_ref())?;
        let pinned = pile.iter().map(Pile::scheme);
        let verifier = pinned.fold(self.rules.builder(), Builder::scheme).build()?;
        let (mut has_records, mut all_valid) = (false, true);
        for report in inputs.verify(&verifier, &Reader::new().encoding(encoding), None) {
            let report = report.map_err(|error| inputs.unreadable(&error))?;
            has_records = true;
            let Some(record) = report.record().filter(|_| report.verdict().is_valid()) else {
                all_valid = false;
                Line { report: &report, file: inputs.label(report.input()), explanation: None }
                    .write_for_people(console.err)?;
                continue;
            };
            match &mut pile {
                Some(pile) => pile,
                // With no scheme pinned, a valid record names its own.
                None => pile.insert(Pile::of(&record.scheme().unwrap_or_default().parse()?)?),
            }
            .add(record)?;
        }
        if !all_valid {
            writeln!(console.err, "sigsieve: not every record is valid, so none was aggregated")
                .ok();
            return Ok(Status::NotAllValid);
        }
        let pile = pile.filter(|_| has_records).with_context(|| inputs.no_records())?;
        let record = pile.join(self.rules.builder())?;
        writeln!(console.out, "{}", record_line::format(self.id.as_deref(), &record, encoding)?)?;
        Ok(Status::Success)
    }

    /// None if the first record has to say which scheme it is.
    fn empty_pile<'a>(&self, key: Option<&'a Secret>) -> Result<Option<Pile<'a>>> {
        let signer = match key {
            None => return self.rules.scheme.as_ref().map(Pile::of).transpose(),
            Some(Secret::Sdl(signer)) => signer,
            Some(key) => bail!("{} has no aggregators", key.scheme()),
        };
        let joiner = Joiner::sealing(signer)?;
        let fitting = [signer.scheme(), joiner.scheme_of_parts()];
        ensure!(
            self.rules.scheme.iter().all(|wanted| fitting.contains(wanted)),
            "--key is of another scheme than --scheme"
        );
        Ok(Some(Pile::in_sdl(joiner)))
    }
}
