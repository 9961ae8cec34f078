//! `group link`.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use sigsieve::group::{Feature, Pseudonym, Weak};
use sigsieve::{Encoding, Report};

use super::records::Records;
use super::{files, require};
use crate::escape::{Plain, Quoted};
use crate::input::Inputs;
use crate::report_line::Line;
use crate::tally::Tally;
use crate::{Console, Status};

#[derive(Args)]
#[command(
    after_help = "Exit status: 0 if every record is valid and no member signed twice, 1 if not, 2 if the job could not be done."
)]
pub(super) struct Arguments {
    /// Files of records; - or none is standard input
    files: Vec<PathBuf>,

    #[command(flatten)]
    records: Records,

    /// Leaked keys and pseudonyms, whose signatures are invalid
    #[arg(long, value_name = "FILE")]
    revocation_list: Option<PathBuf>,

    /// Print one JSON object for every record, in input order
    #[arg(long)]
    json: bool,
}

/// Where a member's first valid record is.
#[derive(Clone, Copy)]
struct First<'a> {
    file: Option<&'a str>,
    line: u64,
}

impl Arguments {
    pub(super) fn run(self, weak: Weak, console: &mut Console<'_>) -> Result<Status> {
        let group = self.records.group(weak)?;
        require(group.suite(), Feature::Link, "linking")?;
        ensure!(
            self.records.demands.base.is_some(),
            "linking needs --base, or each signer could choose its own"
        );
        let (inputs, mut rules) = (Inputs::new(self.files.clone())?, self.records.rules(&group)?);
        if let Some(path) = &self.revocation_list {
            rules = rules.revocation_list(&*files::read(path)?);
        }
        let (mut firsts, mut tally) = (HashMap::new(), Tally::default());
        self.records.for_each(&inputs, rules, |report, signature| {
            tally.add(report.verdict());
            let (file, line) = (inputs.label(report.input()), report.line());
            let pseudonym = signature.map(|signature| signature.pseudonym()).transpose()?;
            let first = pseudonym.and_then(|pseudonym| firsts.get(&pseudonym).copied());
            if let (Some(pseudonym), None) = (pseudonym, first) {
                firsts.insert(pseudonym, First { file, line });
            }
            match self.json {
                true => write_json(report, file, pseudonym, first, console.out),
                false => write_for_people(report, file, first, console.out),
            }
        })?;
        let signers = firsts.len() as u64;
        console.out.flush()?;
        writeln!(
            console.err,
            "{}; signers: {signers}, repeats: {}",
            tally.summary(),
            tally.valid - signers
        )
        .ok();
        Ok(if signers == tally.total() { Status::Success } else { Status::NotAllValid })
    }
}

fn write_for_people(
    report: &Report,
    file: Option<&str>,
    first: Option<First<'_>>,
    out: &mut dyn Write,
) -> Result<()> {
    let line = Line { report, file, explanation: None };
    if let Some(first) = first {
        line.write_place(out)?;
        let file = first.file.map(|file| format!("{}, ", Plain(file))).unwrap_or_default();
        writeln!(out, ": same signer as {file}line {}", first.line)?;
    } else if !report.verdict().is_valid() {
        line.write_for_people(out)?;
    }
    Ok(())
}

fn write_json(
    report: &Report,
    file: Option<&str>,
    pseudonym: Option<Pseudonym>,
    first: Option<First<'_>>,
    out: &mut dyn Write,
) -> Result<()> {
    let mut object = Vec::new();
    Line { report, file, explanation: None }.write_json(&mut object)?;
    out.write_all(object.strip_suffix(b"}").unwrap_or(&object))?;
    if let Some(pseudonym) = pseudonym {
        write!(out, r#","pseudonym":"{}""#, Encoding::Hex.encode(pseudonym.as_bytes()))?;
    }
    if let Some(First { file, line }) = first {
        let file = file.map(|file| format!(r#""file":{},"#, Quoted(file))).unwrap_or_default();
        write!(out, r#","repeats":{{{file}"line":{line}}}"#)?;
    }
    Ok(writeln!(out, "}}")?)
}
