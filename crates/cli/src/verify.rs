//! `sigsieve verify`.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{Args, ValueEnum};
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};
use sigsieve::{Method, Report, Verdict, Verifier};

use crate::input::Inputs;
use crate::options::{EcdsaRules, Rules, Spelling, Strength, parse_size};
use crate::report_line::{write_for_people, write_json};
use crate::{Console, Status, key_file};

/// How often a progress bar should have news.
const PACE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, ValueEnum)]
enum MethodName {
    /// The fastest way for the records at hand
    Auto,
    /// The plain definition, one record at a time
    Each,
    /// ECDSA, for comparison: square roots, and every choice of signs
    N,
    /// ECDSA, for comparison: square roots, with the signs from the hints
    NPrime,
    /// ECDSA, for comparison: symbolic addition and linearisation
    S1,
    /// The same on two half sums
    S1Prime,
    /// ECDSA, for comparison: symbolic addition and elimination
    S2,
    /// The same on two half sums
    S2Prime,
}

#[derive(Args)]
#[command(
    after_help = "Exit status: 0 if every record is valid, 1 if any is not, 2 if the job could not be done."
)]
pub(crate) struct Arguments {
    /// Files of JSON Lines; - or none is standard input
    files: Vec<PathBuf>,

    #[command(flatten)]
    rules: Rules,

    /// The only public key that counts; without it, valid means that the record's own key signed
    #[arg(long, value_name = "KEY|FILE", allow_hyphen_values = true)]
    key: Option<PathBuf>,

    /// Verify proofs of possession: records with a key and a signature, and no message
    #[arg(long)]
    possession: bool,

    #[command(flatten)]
    ecdsa: EcdsaRules,

    #[command(flatten)]
    strength: Strength,

    #[command(flatten)]
    spelling: Spelling,

    /// Print one JSON object for every record, in input order
    #[arg(long)]
    json: bool,

    /// How to verify; the verdicts are the same
    #[arg(long, value_enum, default_value = "auto")]
    method: MethodName,

    /// Threads to compute on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threads: Option<u32>,

    /// Memory to stay within, such as 64M or 2G
    #[arg(long, value_name = "SIZE", value_parser = parse_size, default_value = "256M")]
    memory: usize,
}

#[derive(Default)]
struct Tally {
    valid: u64,
    invalid: u64,
    malformed: u64,
}

impl Tally {
    fn add(&mut self, verdict: &Verdict) {
        match verdict {
            Verdict::Valid => self.valid += 1,
            Verdict::Invalid(_) => self.invalid += 1,
            _ => self.malformed += 1,
        }
    }

    fn join(&mut self, other: &Self) {
        self.valid += other.valid;
        self.invalid += other.invalid;
        self.malformed += other.malformed;
    }

    fn total(&self) -> u64 {
        self.valid + self.invalid + self.malformed
    }

    fn summary(&self) -> String {
        let Self { valid, invalid, malformed } = self;
        let records = if self.total() == 1 { "record" } else { "records" };
        format!(
            "{} {records}: {valid} valid, {invalid} invalid, {malformed} malformed",
            self.total()
        )
    }
}

/// The output for a run of reports.
struct Printed {
    text: Vec<u8>,
    tally: Tally,
    bytes_read: u64,
}

impl Printed {
    fn new(run: &[Report], json: bool, inputs: &Inputs) -> io::Result<Self> {
        let (mut text, mut tally) =
            (Vec::with_capacity(usize::from(json) * 56 * run.len()), Tally::default());
        for report in run {
            tally.add(report.verdict());
            if json {
                write_json(&mut text, report, inputs)?;
            } else if !report.verdict().is_valid() {
                write_for_people(&mut text, report, inputs)?;
            }
        }
        Ok(Self { text, tally, bytes_read: run.last().map_or(0, Report::bytes_read) })
    }
}

impl Arguments {
    pub(crate) fn run(self, console: &mut Console<'_>) -> Result<Status> {
        let started = Instant::now();
        let verifier = self.verifier()?;
        if let Some(warning) = self.rules.warning() {
            writeln!(console.err, "sigsieve: warning: {warning}").ok();
        }
        let inputs = Inputs::new(self.files)?;
        let mut reports = inputs.verify(&verifier, self.spelling.encoding());
        let mut bar = ProgressBar::hidden();
        if console.interactive {
            bar = progress_bar(inputs.length);
            reports = reports.pace(PACE);
        }

        let (mut tally, mut position, mut unreadable) = (Tally::default(), 0, None);
        let json = self.json;
        for batch in reports.map_runs(|run| Printed::new(run, json, &inputs)) {
            let Ok(batch) = batch.map_err(|error| unreadable = Some(inputs.unreadable(&error)))
            else {
                break;
            };
            bar.suspend(|| {
                for run in batch {
                    let Printed { text, tally: of_run, bytes_read } = run?;
                    console.out.write_all(&text)?;
                    tally.join(&of_run);
                    position = bytes_read;
                }
                console.out.flush()
            })?;
            bar.set_message(format!("{} records", HumanCount(tally.total())));
            bar.set_position(position);
            bar.force_draw();
        }
        bar.finish_and_clear();

        if tally.total() > 0 {
            writeln!(console.err, "{} ({:.2} s)", tally.summary(), started.elapsed().as_secs_f64())
                .ok();
        }
        match unreadable {
            Some(error) => Err(error),
            None if tally.total() == 0 => Err(inputs.no_records()),
            None if tally.valid == tally.total() => Ok(Status::Success),
            None => Ok(Status::NotAllValid),
        }
    }

    fn verifier(&self) -> Result<Verifier> {
        let method = match self.method {
            MethodName::Auto => Method::Auto,
            MethodName::Each => Method::Each,
            MethodName::N => Method::N,
            MethodName::NPrime => Method::NPrime,
            MethodName::S1 => Method::S1,
            MethodName::S1Prime => Method::S1Prime,
            MethodName::S2 => Method::S2,
            MethodName::S2Prime => Method::S2Prime,
        };
        let mut builder =
            self.ecdsa.apply(self.rules.builder()).allow_weak(self.strength.allow_weak);
        builder = builder.possession(self.possession).method(method);
        if let Some(key) = &self.key {
            builder = builder.key(key_file::read_public(key, self.spelling.encoding())?);
        }
        Ok(builder.threads(self.threads.unwrap_or(0) as usize).memory(self.memory).build()?)
    }
}

fn progress_bar(length: Option<u64>) -> ProgressBar {
    let template = match length {
        Some(_) => "{wide_bar} {percent:>3}%  {msg}, {elapsed}",
        None => "{spinner} {msg}, {elapsed}",
    };
    let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::stderr())
        .with_style(ProgressStyle::with_template(template).expect("a valid template"))
        .with_finish(indicatif::ProgressFinish::AndClear);
    bar.set_message("0 records");
    bar
}
