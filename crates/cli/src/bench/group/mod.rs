//! `sigsieve bench group`: the comparison of Potzmader et al., "Group Signatures on Mobile Devices".
//!
//! [`measure()`] gives plain values and prints nothing. The tables, chart and JSON show them.

mod bars;
mod chart;
mod java;
mod lists;
mod measure;
mod memory;
mod operations;
mod results;
mod tables;

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use sigsieve::group::Suite;

use self::java::Java;
use self::measure::measure_beside;
pub use self::measure::{Settings, measure};
pub use self::memory::{PROBE, Probe};
use self::results::Report;
pub use self::results::{Measured, Samples, Times};
use super::chart_file::ChartFile;
use crate::Console;

/// Their setup takes seconds or minutes.
const SLOW: [Suite; 4] = [Suite::Canard, Suite::Canard2048, Suite::Isshiki, Suite::Isshiki2048];

#[derive(Args)]
pub(crate) struct Arguments {
    /// The schemes and parameter sets, weak ones included [default: all]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    scheme: Vec<Suite>,

    /// Interleaved runs, of which the median is reported [default: 5]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    runs: Option<u8>,

    /// Signatures in a batch; the RSA schemes take a tenth [default: 200]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=10_000))]
    batch: Option<u16>,

    /// Entries in the longest revocation list, or 0 for no lists; the RSA schemes take a tenth
    /// [default: 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(..=10_000))]
    revoked: Option<u16>,

    /// Default to 1 run, batches of 20, lists of 10, and no modulus above 1024 bits
    #[arg(long)]
    quick: bool,

    /// Take turns with Java at the 2048-bit sets; FILE is crates/bench/java/ModPow.java
    #[arg(long, value_name = "FILE")]
    java: Option<PathBuf>,

    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,

    /// The file for the chart
    #[arg(long, value_name = "FILE", default_value = "group.svg")]
    out: PathBuf,
}

/// Nothing if this process was not started as the program.
fn arguments_up_to_bench() -> Option<Vec<OsString>> {
    // Under Python, the arguments before `bench` lead from the interpreter to the program.
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let bench = arguments.windows(2).position(|pair| pair == ["bench", "group"])?;
    Some(arguments[..=bench].to_vec())
}

impl Arguments {
    fn suites(&self) -> Vec<Suite> {
        let is_chosen = |suite: &Suite| match self.scheme[..] {
            [] => !(self.quick && SLOW.contains(suite)),
            _ => self.scheme.contains(suite),
        };
        Suite::all().filter(is_chosen).collect()
    }

    fn settings(&self) -> Settings {
        let (runs, batch, revoked) = if self.quick { (1, 20, 10) } else { (5, 200, 100) };
        Settings {
            runs: self.runs.unwrap_or(runs).into(),
            batch: self.batch.unwrap_or(batch).into(),
            revoked: self.revoked.unwrap_or(revoked).into(),
        }
    }

    pub(super) fn run(self, console: &mut Console<'_>) -> Result<()> {
        let (suites, settings) = (self.suites(), self.settings());
        let mut java = self.java.as_deref().map(|file| Java::start(file, &suites)).transpose()?;
        let file = ChartFile::new(&self.out)?;

        let way_to_probe = arguments_up_to_bench();
        let mut report = Report { runs: settings.runs, schemes: Vec::new(), bars: Vec::new() };
        for suite in suites {
            writeln!(console.err, "measuring {suite}").ok();
            let measured = measure_beside(java.as_mut(), suite, settings, way_to_probe.as_deref())
                .context(suite)?;
            report.bars.extend(bars::of(suite, &measured));
            report.schemes.push(measured);
        }

        if self.json {
            writeln!(console.out, "{}", serde_json::to_string(&report)?)?;
        } else {
            write!(console.out, "{}", tables::render(&report))?;
        }
        file.write(&chart::draw(&report.schemes), console)
    }
}
