//! Measures sigsieve beside its peers, in interleaved runs, and prints Markdown tables.
//!
//! Every run's verdicts are checked against the ids of the records. `docs/benchmarks.md` has the
//! method and the figures.

mod craft;
mod data;
mod fields;
mod hostile;
mod jobs;
mod peer;
mod runs;
mod scaling;
mod service;
mod table;
mod tables;
mod warm;
mod workload;

use std::path::Path;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};

use data::Data;
use workload::Workload;

#[derive(Clone, Copy, ValueEnum)]
enum Experiment {
    /// Valid records, from JSON Lines to verdicts, against the peer's best call
    Workloads,
    /// Bad rates from 0 to 100%, against the peer's one-by-one call
    Bad,
    /// Inputs chosen to defeat the fast paths, against the peer's one-by-one call
    Hostile,
    /// Batch sizes from 1 up, in process on a warm verifier, against the peer's better call
    Sizes,
    /// The ECDSA paper's algorithms beside `auto` and `each`
    Methods,
    /// Two threads against one
    Threads,
    /// ECDSA's fields beside RustCrypto's
    Fields,
    /// The HTTP service with 64 clients that each send one record at a time
    Service,
    /// Time and peak memory up to a million records, and on the largest records allowed
    Scale,
}

#[derive(Parser)]
#[command(bin_name = "cargo bench -p sigsieve-bench --")]
struct Options {
    /// What to measure
    #[arg(value_enum, default_values = ["workloads", "bad", "hostile", "sizes", "methods", "threads", "fields", "service"])]
    experiments: Vec<Experiment>,

    /// The workloads to measure, by name or family. Two of ECDSA need `--features openssl`
    #[arg(long = "workloads", value_delimiter = ',', default_value = "bls,ecdsa")]
    workload_names: Vec<String>,

    /// The kernels to measure
    #[arg(long, value_delimiter = ',', default_values = jobs::kernels(), value_parser = jobs::kernels())]
    kernels: Vec<String>,

    /// Records in a file, in place of each experiment's own number
    #[arg(long)]
    count: Option<usize>,

    /// The shares of bad records
    #[arg(long, value_delimiter = ',', default_value = "0,0.001,0.01,0.05,0.15,0.3,0.5,1")]
    rates: Vec<f64>,

    /// The batch sizes
    #[arg(long, value_delimiter = ',', default_value = "1,2,3,4,8,16,64,256,1024,4096")]
    sizes: Vec<usize>,

    /// Interleaved runs, of which the median is reported
    #[arg(long, default_value = "3", value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,

    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    fn workloads(&self) -> Vec<Workload> {
        Workload::select(&self.workload_names)
    }
}

/// Runs the benchmark, or one of the jobs that it starts. Sample files are kept in `folder`.
pub fn run(folder: &Path) -> Result<()> {
    if jobs::serve()? {
        return Ok(());
    }
    let (options, data) = (Options::parse(), Data::new(folder)?);
    ensure!(!options.workloads().is_empty(), "no such workload in this build");
    for experiment in &options.experiments {
        match experiment {
            Experiment::Workloads => tables::workloads(&options, &data)?,
            Experiment::Bad => tables::bad(&options, &data)?,
            Experiment::Hostile => hostile::measure(&options, &data)?,
            Experiment::Sizes => tables::sizes(&options, &data)?,
            Experiment::Methods => tables::methods(&options, &data)?,
            Experiment::Threads => scaling::threads(&options, &data)?,
            Experiment::Fields => fields::compare(),
            Experiment::Service => service::measure(&options, &data)?,
            Experiment::Scale => tables::scale(&options, &data)?,
        }
    }
    Ok(())
}
