//! `sigsieve bench schemes`: the time for each signature by batch size, beside one by one.

mod chart;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;
use sigsieve::unstable::Sampler;
use sigsieve::{Builder, Compiler, Method, Minimize, Record, Scheme, Verifier};

use super::chart_file::ChartFile;
use super::timing::{median, microseconds};
use crate::Console;
use crate::escape::Plain;
use crate::options::parse_scheme;

const MESSAGE_BYTES: usize = 100;
/// The papers give these a signer for each record, and the others one signer or one set of them.
const OF_MANY_SIGNERS: [&str; 6] = ["chp", "cha-cheon", "hess", "waters05", "cyh", "hw09"];

#[derive(Args)]
pub(crate) struct Arguments {
    /// The schemes [default: the catalogue]
    #[arg(long, value_name = "NAME|FILE", value_parser = parse_scheme)]
    scheme: Vec<Scheme>,

    /// How many keys sign [default: as in each scheme's paper]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    signers: Option<u64>,

    /// The batch sizes
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "1,2,5,10,20,50,100,200", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    sizes: Vec<u32>,

    /// Interleaved runs, of which the median is reported
    #[arg(long, default_value = "5", value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,

    /// The file for the chart
    #[arg(long, value_name = "FILE", default_value = "schemes.svg")]
    out: PathBuf,
}

/// What a [`Curve`] is measured at.
pub struct Plan {
    /// The batch sizes. None is above the number of records.
    pub sizes: Vec<u32>,
    /// How many records are verified one by one.
    pub alone: usize,
    /// Interleaved runs, of which the median counts.
    pub runs: u8,
}

/// Microseconds for each signature, on one thread.
pub struct Curve {
    /// What was verified.
    pub name: String,
    /// One by one.
    pub each: f64,
    /// By batch size.
    pub batched: Vec<(u32, f64)>,
}

impl Curve {
    /// Times verifiers with the `builder`'s settings. It is an error if a record is not valid.
    pub fn measure(name: &str, builder: &Builder, records: &[Record], plan: &Plan) -> Result<Self> {
        let verifier = |method| builder.clone().method(method).threads(1).build();
        let (each, batched) = (verifier(Method::Each)?, verifier(Method::Auto)?);
        let time_each = || time(&each, &records[..plan.alone], plan.alone);
        // This leaves both verifiers with the keys checked.
        time_each()?;
        time(&batched, records, records.len())?;

        let (mut of_each, mut of_sizes) = (Vec::new(), vec![Vec::new(); plan.sizes.len()]);
        for _ in 0..plan.runs {
            of_each.push(time_each()?);
            for (&size, times) in plan.sizes.iter().zip(&mut of_sizes) {
                times.push(time(&batched, records, size as usize)?);
            }
        }
        Ok(Self {
            name: name.into(),
            each: median(of_each),
            batched: plan.sizes.iter().copied().zip(of_sizes.into_iter().map(median)).collect(),
        })
    }
}

/// Signs a message, which comes after its index.
pub type Sign<'a> = dyn Fn(u64, &[u8]) -> Result<Record, sigsieve::Error> + Sync + 'a;

/// Has so many distinct messages of 100 bytes signed, on all cores.
pub fn signed(count: u32, sign: &Sign<'_>) -> Result<Vec<Record>> {
    let record = |index: u32| sign(index.into(), format!("{index:MESSAGE_BYTES$}").as_bytes());
    Ok((0..count).into_par_iter().map(record).collect::<Result<_, _>>()?)
}

/// The microseconds for each valid record, in batches of `size`. A few small batches stand for all.
pub fn time(verifier: &Verifier, records: &[Record], size: usize) -> Result<f64> {
    let records = &records[..(size * 20usize.div_ceil(size)).min(records.len() / size * size)];
    let (time, all_valid) = microseconds(|| {
        records
            .chunks(size)
            .all(|batch| verifier.verify(batch).iter().all(|verdict| verdict.is_valid()))
    });
    ensure!(all_valid, "a made-up record is not valid");
    Ok(time / records.len() as f64)
}

impl Arguments {
    fn measure(&self, scheme: &Scheme, signers: u64, count: u32) -> Result<Curve> {
        let sampler = Sampler::new(scheme, 0, signers)?;
        let records = signed(count, &|index, message| sampler.record(index, message, false))?;
        let plan = Plan { sizes: self.sizes.clone(), alone: records.len(), runs: self.runs };
        Curve::measure(scheme.name(), &Verifier::builder().scheme(scheme), &records, &plan)
    }

    pub(super) fn run(mut self, console: &mut Console<'_>) -> Result<()> {
        if self.scheme.is_empty() {
            self.scheme = Scheme::all().filter(|scheme| scheme.sdl().is_some()).collect();
        }
        self.sizes.sort_unstable();
        self.sizes.dedup();
        let file = ChartFile::new(&self.out)?;
        let (count, mut curves) = (self.sizes[self.sizes.len() - 1], Vec::new());
        writeln!(
            console.out,
            "| scheme | signers | compile, ms | one by one, µs | in a batch of {count}, µs | times faster |\n|{}",
            " --- |".repeat(6)
        )?;
        for scheme in &self.scheme {
            let compile = || {
                microseconds(|| {
                    Compiler::new().scheme(scheme).minimize(Minimize::Pairings).compile()
                })
            };
            compile().1?;
            let compiling = median((0..self.runs).map(|_| compile().0).collect()) / 1e3;
            let signers = self.signers.unwrap_or(if OF_MANY_SIGNERS.contains(&scheme.name()) {
                count.into()
            } else {
                1
            });
            let curve = self.measure(scheme, signers, count)?;
            let (each, (_, batched)) = (curve.each, curve.batched[self.sizes.len() - 1]);
            let name = Plain(&curve.name).to_string().replace('|', "\\|");
            writeln!(
                console.out,
                "| {name} | {signers} | {compiling:.1} | {each:.0} | {batched:.0} | {:.1} |",
                each / batched
            )?;
            console.out.flush()?;
            curves.push(curve);
        }
        file.write(&chart::draw(&curves), console)
    }
}
