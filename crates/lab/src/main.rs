//! The `sigsieve-lab` program.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Args, Parser};
#[cfg(feature = "product")]
use sigsieve_cli::bench::group::{PROBE, Probe};
use sigsieve_lab::experiments::{ALL, Effort};
use sigsieve_lab::report::Report;
use sigsieve_lab::security::{CURVES, WARNING};

/// Reruns the experiments of the papers that sigsieve implements.
#[derive(Parser)]
#[command(name = "sigsieve-lab", version, after_help = security())]
enum Program {
    /// Run the experiments, and write DIR/report.html
    #[command(after_help = security())]
    Reproduce(Reproduce),
    /// The process in which `group` measures memory
    #[cfg(feature = "product")]
    #[command(name = PROBE, hide = true)]
    Probe(Probe),
}

#[derive(Args)]
struct Reproduce {
    /// The experiments [default: all]
    #[arg(value_name = "NAME", value_parser = names())]
    names: Vec<String>,

    /// Fewer runs and sizes, in under five minutes
    #[arg(long)]
    quick: bool,

    /// The folder for the report; made if it is missing
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// The least that fills the report
    #[arg(long, hide = true, conflicts_with = "quick")]
    smoke: bool,
}

fn names() -> PossibleValuesParser {
    ALL.iter().map(|experiment| PossibleValue::new(experiment.name).help(experiment.paper)).into()
}

fn security() -> String {
    let curves = CURVES.map(|[curve, security, _]| format!("\n  {curve:22}{security}"));
    format!("{WARNING}{}", curves.concat())
}

fn conditions(effort: Effort) -> String {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    format!(
        "sigsieve {} ran on {} with the {} kernels. {}{}",
        env!("CARGO_PKG_VERSION"),
        model.map_or(std::env::consts::ARCH, |(_, model)| model),
        sigsieve_arith::cpu::kernels(),
        effort.pick(
            "This was a smoke test, whose times mean little.",
            "This was a quick run, with fewer repetitions and sizes than a full one.",
            "This was a full run.",
        ),
        if cfg!(debug_assertions) { " The build was not optimised: use --release." } else { "" },
    )
}

/// An earlier report is replaced by a whole one, or not at all.
fn replace(file: &Path, page: &str) -> Result<()> {
    let partial = file.with_extension(format!("{}.partial", std::process::id()));
    let written = fs::write(&partial, page).and_then(|()| fs::rename(&partial, file));
    written.inspect_err(|_| drop(fs::remove_file(&partial))).with_context(|| cannot_write(file))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {path:?}")
}

impl Reproduce {
    fn run(self) -> Result<()> {
        let effort = match (self.smoke, self.quick) {
            (true, _) => Effort::Smoke,
            (_, true) => Effort::Quick,
            _ => Effort::Full,
        };
        fs::create_dir_all(&self.out).with_context(|| cannot_write(&self.out))?;
        let file = self.out.join("report.html");
        let mut report = Report { conditions: conditions(effort), chapters: Vec::new() };
        let mut failed = Vec::new();
        for experiment in ALL {
            if self.names.is_empty() || self.names.iter().any(|name| name == experiment.name) {
                writeln!(io::stderr(), "running {}", experiment.name).ok();
                let chapter = experiment.run(effort, Some(&[]));
                if let Err(cause) = &chapter.exhibits {
                    failed.push(format!("{} failed: {cause}", chapter.name));
                }
                report.chapters.push(chapter);
                // A long run that is interrupted keeps what it has finished.
                replace(&file, &report.to_html())?;
            }
        }
        writeln!(io::stdout(), "wrote {file:?}").ok();
        ensure!(failed.is_empty(), failed.join("; "));
        Ok(())
    }
}

/// A message may repeat an argument, so whatever is not printable is spelled out.
fn fail(message: &str) -> ExitCode {
    let shown = |character: char| match character {
        '\n' | '\'' | '"' | '\\' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    write!(io::stderr(), "{}", message.chars().map(shown).collect::<String>()).ok();
    ExitCode::from(2)
}

fn main() -> ExitCode {
    let outcome = match Program::try_parse() {
        Ok(Program::Reproduce(reproduce)) => reproduce.run(),
        #[cfg(feature = "product")]
        Ok(Program::Probe(probe)) => probe.run(&mut io::stdout()),
        Err(usage) if usage.use_stderr() => return fail(&usage.render().to_string()),
        Err(help) => write!(io::stdout(), "{}", help.render()).context("cannot write the help"),
    };
    outcome.map_or_else(|error| fail(&format!("sigsieve-lab: {error:#}\n")), |()| ExitCode::SUCCESS)
}
