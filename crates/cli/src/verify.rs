//! `sigsieve verify`.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};
use sigsieve::{Original, Report, Verifier};

use crate::escape::Plain;
use crate::input::Inputs;
use crate::policy::Policy;
use crate::reading::Reading;
use crate::report_line::{Line, Style};
use crate::split::Split;
use crate::tally::Tally;
use crate::units::parse_duration;
use crate::{Console, Status};

/// How often a progress bar should have news.
const PACE: Duration = Duration::from_secs(1);

#[derive(Args)]
#[command(
    after_help = "Exit status: 0 if every record is valid, 1 if any is not, 2 if the job could not be done."
)]
pub(crate) struct Arguments {
    /// Files of JSON Lines, JSON, CSV or TSV, plain or in gzip; - or none is standard input
    files: Vec<PathBuf>,

    #[command(flatten)]
    policy: Policy,

    #[command(flatten)]
    reading: Reading,

    /// Print one JSON object for every record, in input order
    #[arg(long)]
    json: bool,

    /// Print one row of CSV for every record, in input order
    #[arg(long, conflicts_with = "json")]
    csv: bool,

    /// For a record that fails, show what was used, and try the usual mix-ups
    #[arg(long)]
    explain: bool,

    /// Write the valid records to this file, unchanged
    #[arg(long, value_name = "FILE")]
    valid_to: Option<PathBuf>,

    /// Write the other records to this file, unchanged
    #[arg(long, value_name = "FILE")]
    rejected_to: Option<PathBuf>,

    /// How long a record from a pipe waits for others to share its batch, such as 50ms or 2s
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "50ms")]
    max_wait: Duration,
}

/// The output for a run of reports.
#[derive(Default)]
struct Printed {
    text: Vec<u8>,
    /// Each record's own text, where that was kept, and whether it is valid.
    originals: Vec<(Option<Original>, bool)>,
    /// The input and the first round of each.
    broken_links: Vec<(usize, u64)>,
    tally: Tally,
    bytes_read: u64,
}

impl Arguments {
    pub(crate) fn run(self, console: &mut Console<'_>) -> Result<Status> {
        let started = Instant::now();
        let verifier = self.policy.verifier(self.reading.encoding(), console.err)?;
        let mut trimmer = self.policy.trimmer();
        let _watch = self.policy.may_spawn().then(|| trimmer.clone().watch());
        let (reader, inputs) = (self.reading.reader()?, Inputs::new(self.files.clone())?);
        let read_files = inputs.paths().chain(self.policy.files()).chain(self.reading.files());
        let mut split =
            Split::create(self.valid_to.as_deref(), self.rejected_to.as_deref(), read_files)?;
        let mut reports =
            inputs.verify(&verifier, &reader.keep_originals(self.splits()), Some(self.max_wait));
        let mut bar = ProgressBar::hidden();
        if console.interactive {
            bar = progress_bar(inputs.length);
            reports = reports.pace(PACE);
        }

        let (mut tally, mut position, mut has_broken_link, mut unreadable) =
            (Tally::default(), 0, false, None);
        for batch in reports.map_runs(|run| self.print(run, &verifier, &inputs)) {
            let Ok(batch) = batch.map_err(|error| unreadable = Some(inputs.unreadable(&error)))
            else {
                break;
            };
            bar.suspend(|| -> Result<()> {
                if tally.total() == 0 {
                    self.style().write_header(console.out, inputs.label(0).is_some())?;
                }
                for run in batch {
                    let run = run?;
                    console.out.write_all(&run.text)?;
                    run.originals.iter().try_for_each(|(original, is_valid)| split.write(original.as_ref(), *is_valid))?;
                    for (input, round) in run.broken_links {
                        let (name, next) = (Plain(inputs.name(input)), round + 1);
                        writeln!(console.err, "sigsieve: {name}: broken link: the previous_signature of round {next} is not the signature of round {round}").ok();
                        has_broken_link = true;
                    }
                    tally.join(&run.tally);
                    position = run.bytes_read;
                }
                split.flush()?;
                Ok(console.out.flush()?)
            })?;
            // The watch alone may come too late for a long record that follows.
            trimmer.trim_if_due();
            bar.set_message(format!("{} records", HumanCount(tally.total())));
            bar.set_position(position);
            bar.force_draw();
        }
        bar.finish_and_clear();
        split.finish(console.err)?;

        if tally.total() > 0 {
            writeln!(console.err, "{} ({:.2} s)", tally.summary(), started.elapsed().as_secs_f64())
                .ok();
        }
        match unreadable {
            Some(error) => Err(error),
            None if tally.total() == 0 => Err(inputs.no_records()),
            None if tally.valid == tally.total() && !has_broken_link => Ok(Status::Success),
            None => Ok(Status::NotAllValid),
        }
    }

    fn style(&self) -> Style {
        match (self.json, self.csv) {
            (true, _) => Style::Json,
            (_, true) => Style::Csv { has_explanations: self.explain },
            _ => Style::People,
        }
    }

    fn splits(&self) -> bool {
        self.valid_to.is_some() || self.rejected_to.is_some()
    }

    fn print(&self, run: &[Report], verifier: &Verifier, inputs: &Inputs) -> io::Result<Printed> {
        let mut printed =
            Printed { bytes_read: run.last().map_or(0, Report::bytes_read), ..Printed::default() };
        printed.text.reserve(usize::from(self.json) * 56 * run.len());
        for report in run {
            let explanation = self.explain.then(|| verifier.explain(report)).flatten();
            Line { report, file: inputs.label(report.input()), explanation }
                .write(&mut printed.text, self.style())?;
            printed.tally.add(report.verdict());
            printed
                .broken_links
                .extend(report.broken_links().iter().map(|&round| (report.input(), round)));
            if self.splits() {
                printed.originals.push((report.original().cloned(), report.verdict().is_valid()));
            }
        }
        Ok(printed)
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
