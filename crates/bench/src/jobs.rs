//! Whole jobs, from a file of JSON Lines to a file of verdicts, each in a process of its own.

use std::env;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use rustix::time::{ClockId, clock_gettime};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sigsieve_cli::{Console, process_bytes};

use crate::data::Sample;
use crate::peer::{self, CHUNK, Call, Item};
use crate::warm;

pub(crate) const JOB_FLAG: &str = "--job";
pub(crate) const DEFAULT_MEMORY: &str = "256M";

#[derive(Clone, Copy)]
pub(crate) enum Job<'a> {
    Peer(Call),
    Sigsieve { kernels: &'a str, threads: usize, method: &'a str, memory: &'a str },
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct Usage {
    pub(crate) cpu_seconds: f64,
    pub(crate) wall_seconds: f64,
    pub(crate) peak_mib: Option<f64>,
}

/// The kernels that this machine can run, the best first.
pub(crate) fn kernels() -> Vec<&'static str> {
    let all = ["avx512-ifma", "avx512", "avx2", "portable"];
    all.into_iter().skip_while(|&name| name != sigsieve::kernels()).collect()
}

pub(crate) fn cpu_seconds() -> f64 {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

/// Starts this executable again with those kernels, and returns what it reports.
pub(crate) fn start<T: DeserializeOwned>(kernels: &str, arguments: &[&str]) -> Result<T> {
    let output = Command::new(env::current_exe()?)
        .arg(JOB_FLAG)
        .args(arguments)
        .env("SIGSIEVE_CPU", kernels)
        .output()?;
    ensure!(
        output.status.success(),
        "{arguments:?} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(serde_json::from_slice(&output.stdout)?)
}

impl<'a> Job<'a> {
    pub(crate) fn auto(kernels: &'a str, threads: usize) -> Self {
        Self::Sigsieve { kernels, threads, method: "auto", memory: DEFAULT_MEMORY }
    }

    /// Runs the job, and fails unless every verdict is right.
    pub(crate) fn run(self, sample: &Sample) -> Result<Usage> {
        let verdicts = sample.path.with_extension("verdicts");
        let [input, output] = [&sample.path, &verdicts].map(|path| path.to_string_lossy());
        let usage = match self {
            Self::Peer(Call::Batch) => start("", &["peer", &input, &output, "batch"]),
            Self::Peer(Call::OneByOne) => start("", &["peer", &input, &output, "each"]),
            Self::Sigsieve { kernels, threads, method, memory } => {
                start(kernels, &["sigsieve", &input, &output, &threads.to_string(), method, memory])
            }
        }?;
        let mut count = 0;
        for line in BufReader::new(File::open(&verdicts)?).lines() {
            let report: Value = serde_json::from_str(&line?)?;
            let expected = match report["id"].as_str().context("no id")?.split_once('-') {
                Some(("malformed", _)) if matches!(self, Self::Sigsieve { .. }) => "malformed",
                Some(("malformed" | "bad", _)) => "invalid",
                _ => "valid",
            };
            ensure!(report["verdict"] == expected, "wrong: {report}");
            count += 1;
        }
        ensure!(count == sample.count, "{count} verdicts for {} records", sample.count);
        fs::remove_file(verdicts)?;
        Ok(usage)
    }
}

/// Does the job that this process was started for, if any.
pub(crate) fn serve() -> Result<bool> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let started = Instant::now();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [JOB_FLAG, "warm", input, size, runs] => {
            println!("{}", json!(warm::compare(input, size.parse()?, runs.parse()?)?));
            return Ok(true);
        }
        [JOB_FLAG, "peer", input, output, call] => {
            peer_job(input, output, if call == "batch" { Call::Batch } else { Call::OneByOne })?;
        }
        [JOB_FLAG, "sigsieve", input, output, threads, method, memory] => {
            let console = Console {
                out: &mut File::create(output)?,
                err: &mut io::stderr(),
                interactive: false,
            };
            let arguments = [
                "sigsieve",
                "verify",
                input,
                "--json",
                "--keys-proven",
                "--threads",
                threads,
                "--method",
                method,
                "--memory",
                memory,
            ];
            ensure!(sigsieve_cli::run(arguments, console) < 2, "sigsieve could not do the job");
        }
        [JOB_FLAG, "serve"] => {
            let console =
                Console { out: &mut io::sink(), err: &mut io::stderr(), interactive: false };
            ensure!(
                sigsieve_cli::run(["sigsieve", "serve", "--listen", "127.0.0.1:0"], console) == 0,
                "the server failed"
            );
        }
        [JOB_FLAG, ..] => bail!("no such job"),
        _ => return Ok(false),
    }
    let usage = Usage {
        cpu_seconds: cpu_seconds(),
        wall_seconds: started.elapsed().as_secs_f64(),
        peak_mib: process_bytes("VmHWM:").map(|bytes| bytes as f64 / f64::from(1 << 20)),
    };
    println!("{}", json!(usage));
    Ok(true)
}

fn peer_job(input: &str, output: &str, call: Call) -> Result<()> {
    let mut lines = BufReader::new(File::open(input)?).lines();
    let mut out = BufWriter::new(File::create(output)?);
    let mut peer = None;
    loop {
        let chunk = lines.by_ref().take(CHUNK).map(|line| Ok(serde_json::from_str(&line?)?));
        let items = chunk.collect::<Result<Vec<Item>>>()?;
        let Some(first) = items.first() else { return Ok(out.flush()?) };
        let verify = match &mut peer {
            Some(peer) => peer,
            None => peer.insert(peer::new(&first.scheme, call)?),
        };
        for (item, is_valid) in items.iter().zip(verify(&items)) {
            writeln!(
                out,
                r#"{{"id":"{}","verdict":"{}"}}"#,
                item.id,
                if is_valid { "valid" } else { "invalid" }
            )?;
        }
    }
}
