//! The experiment of Akinyele, Green, Hohenberger and Pagano, "Machine-Generated Algorithms, Proofs
//! and Software for the Batch Verification of Digital Signature Schemes", section 4.4.
//!
//! Three streams face the same attack, each on its own clock. They take short turns, so that a
//! machine whose speed drifts treats them alike.

mod chart;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use sigsieve::unstable::{SampleKey, always_batch};
use sigsieve::{Method, Record, Scheme, Stream, Verifier};

use super::chart_file::ChartFile;
use crate::Console;

/// The verifiers that are compared.
pub const STRATEGIES: [&str; 3] = ["adaptive", "always batch", "one by one"];
const PEAK: f64 = 0.5;
/// Enough signed messages for the longest turn of a fast machine.
pub const POOL: u64 = 4096;
const TURN: Duration = Duration::from_millis(100);

#[derive(Args)]
pub(crate) struct Arguments {
    /// The SVG file to write
    #[arg(long, value_name = "FILE", default_value = "attack.svg")]
    out: PathBuf,

    /// The length of the attack; each of the three strategies runs this long
    #[arg(long, value_name = "N", default_value = "16", value_parser = clap::value_parser!(u32).range(4..=3600))]
    seconds: u32,

    /// The BLS scheme of the one signer
    #[arg(long, value_name = "NAME", default_value = "bls-g1-basic")]
    scheme: Scheme,
}

struct Contestant {
    stream: Stream,
    sent: u64,
    per_turn: u64,
    /// In the current step.
    answered: u64,
    time: Duration,
}

impl Contestant {
    fn take_turn(&mut self, pool: &[Record], forged_share: f64, turn: Duration) -> Result<()> {
        let pool_size = pool.len() as u64;
        let record = |index: u64| {
            let draw =
                u16::from_be_bytes([0, 1].map(|byte| Sha256::digest(index.to_be_bytes())[byte]));
            let (record, is_forged) = (
                pool[(index % pool_size) as usize].clone(),
                f64::from(draw) < forged_share * 65536.0,
            );
            (if is_forged { record.with_message(index.to_le_bytes()) } else { record }, is_forged)
        };
        let records: Vec<_> = (self.sent..self.sent + self.per_turn).map(record).collect();
        let started = Instant::now();
        let tickets: Vec<_> = records
            .into_iter()
            .map(|(record, is_forged)| (self.stream.submit(record), is_forged))
            .collect();
        // Waiting for the last first spares the worker a wake-up for every record.
        ensure!(
            tickets
                .into_iter()
                .rev()
                .all(|(ticket, is_forged)| ticket.wait().is_valid() != is_forged),
            "a verdict was wrong"
        );
        let time = started.elapsed();
        (self.sent, self.answered, self.time) =
            (self.sent + self.per_turn, self.answered + self.per_turn, self.time + time);
        self.per_turn =
            ((self.per_turn as f64 * turn.div_duration_f64(time)) as u64).clamp(1, pool_size);
        Ok(())
    }
}

/// A stretch of the attack with one share of forgeries.
pub struct Step {
    /// That share.
    pub forged: f64,
    /// Records a second, for each of the [`STRATEGIES`].
    pub throughputs: [f64; 3],
}

/// The three streams, and the records that they are sent.
pub struct Attack {
    pool: Vec<Record>,
    contestants: Vec<Contestant>,
}

impl Attack {
    /// One signer of a BLS scheme signs `pool_size` messages. They are used in turn, and no batch is
    /// long enough to meet one twice.
    pub fn new(scheme: &Scheme, pool_size: u64) -> Result<Self> {
        let key = SampleKey::new(scheme, 0, 0);
        let pool = (0..pool_size)
            .into_par_iter()
            .map(|index| key.signed_record(format!("{index:0100}").as_bytes(), false))
            .collect();
        let builder = || Verifier::builder().scheme(scheme).threads(1);
        let mut contestants = Vec::new();
        for builder in [builder(), always_batch(builder()), builder().method(Method::Each)] {
            contestants.push(Contestant {
                stream: Stream::new(builder.build()?)?,
                sent: 0,
                per_turn: pool_size.min(64),
                answered: 0,
                time: Duration::ZERO,
            });
        }
        Ok(Self { pool, contestants })
    }

    /// Runs each stream for at least `length`. It is an error if a verdict is wrong.
    pub fn step(&mut self, forged: f64, length: Duration) -> Result<Step> {
        while let Some(behind) =
            self.contestants.iter_mut().min_by_key(|one| one.time).filter(|one| one.time < length)
        {
            behind.take_turn(&self.pool, forged, TURN.min(length))?;
        }
        let throughput = |one: &mut Contestant| {
            std::mem::take(&mut one.answered) as f64 / std::mem::take(&mut one.time).as_secs_f64()
        };
        let throughputs = [0, 1, 2].map(|index| throughput(&mut self.contestants[index]));
        Ok(Step { forged, throughputs })
    }
}

/// None in the first and the last eighth of the steps, and a ramp up and down between them.
pub fn forged_share(step: u32, steps: u32) -> f64 {
    let (middle, calm) = (f64::from(steps / 2), f64::from(steps.div_ceil(8)));
    let reach = middle - calm + f64::from(step < steps / 2);
    (PEAK * (1.0 - (f64::from(step) - middle).abs() / reach)).max(0.0)
}

impl Arguments {
    pub(crate) fn run(self, console: &mut Console<'_>) -> Result<()> {
        ensure!(
            self.scheme.dst().is_some(),
            "the experiment is for BLS: forgeries do not slow {} down",
            self.scheme
        );
        let file = ChartFile::new(&self.out)?;
        let mut attack = Attack::new(&self.scheme, POOL)?;

        writeln!(
            console.out,
            "Records a second, on one thread\n\n| second | forged | {} |\n{}|",
            STRATEGIES.join(" | "),
            "| --- ".repeat(5)
        )?;
        let mut seconds = Vec::new();
        for second in 0..self.seconds {
            let step = attack.step(forged_share(second, self.seconds), Duration::from_secs(1))?;
            let Step { forged, throughputs: [adaptive, batch, each] } = step;
            writeln!(
                console.out,
                "| {second} | {:.0}% | {adaptive:.0} | {batch:.0} | {each:.0} |",
                forged * 100.0
            )?;
            console.out.flush()?;
            seconds.push(step);
        }

        let ratios = seconds[1..]
            .iter()
            .map(|Step { throughputs: [adaptive, batch, each], .. }| adaptive / batch.max(*each));
        let worst = ratios.fold(f64::INFINITY, f64::min);
        writeln!(
            console.out,
            "\nAfter the first second, adaptive had at least {worst:.2} times the throughput of the better other."
        )?;
        file.write(&chart::draw(&self.scheme, &seconds), console)
    }
}
