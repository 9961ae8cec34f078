//! The experiments.

use std::thread;

use anyhow::Result;

use crate::data::{Data, Sample};
use crate::jobs::{self, Job, Usage};
use crate::peer::Call;
use crate::table::{self, median};
use crate::{Options, warm};

/// For each run, the usage of each job.
struct Runs(Vec<Vec<Usage>>);

impl Runs {
    /// The peer first, then sigsieve on one thread with each set of kernels.
    fn beside(peer: Call, sample: &Sample, options: &Options) -> Result<Self> {
        let ours = || options.kernels.iter().map(|kernels| Job::Sigsieve { kernels, threads: 1 });
        let run =
            |_| [Job::Peer(peer)].into_iter().chain(ours()).map(|job| job.run(sample)).collect();
        (0..options.runs).map(run).collect::<Result<_>>().map(Self)
    }

    fn micros(&self, job: usize, sample: &Sample) -> f64 {
        median(self.0.iter().map(|run| run[job].cpu_seconds)) * 1e6 / sample.count as f64
    }

    /// How many times faster a job is than the peer.
    fn cpu_ratio(&self, job: usize) -> f64 {
        median(self.0.iter().map(|run| run[0].cpu_seconds / run[job].cpu_seconds))
    }
}

fn standard_sample(workload: &str, options: &Options, data: &Data) -> Result<Sample> {
    let standard = if workload == "bls-g2-distinct" { 4096 } else { 50_000 };
    data.valid(workload, options.count.unwrap_or(standard))
}

fn by_kernels(ratios: impl IntoIterator<Item = f64>) -> String {
    ratios.into_iter().map(|ratio| format!("{ratio:.2}")).collect::<Vec<_>>().join(" / ")
}

fn start_by_workload(title: &str, first_column: &str, options: &Options) {
    let columns = [first_column].into_iter().chain(options.workloads.iter().map(String::as_str));
    table::start(&format!("{title} ({})", options.kernels.join(" / ")), columns);
}

pub(crate) fn workloads(options: &Options, data: &Data) -> Result<()> {
    let ours = options.kernels.iter().flat_map(|kernels| [format!("{kernels} µs"), "ratio".into()]);
    let columns = ["workload", "records", "blst µs"].map(String::from).into_iter().chain(ours);
    table::start("CPU time a record, beside blst's batch call", columns);
    for workload in &options.workloads {
        let sample = standard_sample(workload, options, data)?;
        let runs = Runs::beside(Call::Batch, &sample, options)?;
        let mut cells = vec![
            workload.clone(),
            sample.count.to_string(),
            format!("{:.0}", runs.micros(0, &sample)),
        ];
        for job in 1..=options.kernels.len() {
            cells.extend([
                format!("{:.1}", runs.micros(job, &sample)),
                format!("{:.2}", runs.cpu_ratio(job)),
            ]);
        }
        table::row(&cells);
    }
    Ok(())
}

pub(crate) fn bad(options: &Options, data: &Data) -> Result<()> {
    let count = options.count.unwrap_or(2000);
    start_by_workload(
        &format!("Times faster than blst one by one, on {count} records"),
        "bad",
        options,
    );
    for &rate in &options.rates {
        let mut cells = vec![format!("{}%", (rate * 1e6).round() / 1e4)];
        for workload in &options.workloads {
            let runs =
                Runs::beside(Call::OneByOne, &data.with_bad(workload, count, rate)?, options)?;
            cells.push(by_kernels((1..=options.kernels.len()).map(|job| runs.cpu_ratio(job))));
        }
        table::row(&cells);
    }
    Ok(())
}

pub(crate) fn sizes(options: &Options, data: &Data) -> Result<()> {
    start_by_workload("Times faster than blst's better call, on a warm verifier", "batch", options);
    let count = options.sizes.iter().max().unwrap_or(&0) + 2 * warm::FEWEST;
    for size in options.sizes.iter().filter(|&&size| size > 0).map(usize::to_string) {
        let mut cells = vec![size.clone()];
        for workload in &options.workloads {
            let path = data.valid(workload, count)?.path;
            let arguments = ["warm", &path.to_string_lossy(), &size, &options.runs.to_string()];
            let ratios = options.kernels.iter().map(|kernels| jobs::start(kernels, &arguments));
            cells.push(by_kernels(ratios.collect::<Result<Vec<_>>>()?));
        }
        table::row(&cells);
    }
    Ok(())
}

/// Two processes side by side share nothing, so they show the most that this machine allows.
pub(crate) fn threads(options: &Options, data: &Data) -> Result<()> {
    start_by_workload("Throughput beside one thread's, by the clock", "run", options);
    let mut rows = ["two threads", "two processes"].map(|name| vec![name.to_owned()]);
    for workload in &options.workloads {
        let sample = standard_sample(workload, options, data)?;
        let copy = data.start_of(&sample, sample.count)?;
        let run = |kernels| -> Result<[f64; 2]> {
            let time = |threads, sample| {
                Job::Sigsieve { kernels, threads }.run(sample).map(|usage| usage.wall_seconds)
            };
            let (one, two) = (time(1, &sample)?, time(2, &sample)?);
            let (first, second) = thread::scope(|scope| {
                let other = scope.spawn(|| time(1, &copy));
                (time(1, &sample), other.join().expect("the job does not panic"))
            });
            Ok([one / two, one / first? + one / second?])
        };
        let runs = |kernels| (0..options.runs).map(|_| run(kernels)).collect();
        let gains: Vec<Vec<_>> =
            options.kernels.iter().map(String::as_str).map(runs).collect::<Result<_>>()?;
        for (index, row) in rows.iter_mut().enumerate() {
            row.push(by_kernels(
                gains.iter().map(|runs| median(runs.iter().map(|run| run[index]))),
            ));
        }
    }
    rows.iter().for_each(|row| table::row(row));
    Ok(())
}

pub(crate) fn scale(options: &Options, data: &Data) -> Result<()> {
    let title = format!("One run on two threads, with the {} kernels", options.kernels[0]);
    table::start(&title, ["input", "records", "CPU seconds", "peak MiB"]);
    let measure = |name: &str, sample: &Sample| -> Result<()> {
        let usage = Job::Sigsieve { kernels: &options.kernels[0], threads: 2 }.run(sample)?;
        let peak = usage.peak_mib.map_or("unknown".into(), |peak| format!("{peak:.0}"));
        table::row(&[
            name.into(),
            sample.count.to_string(),
            format!("{:.1}", usage.cpu_seconds),
            peak,
        ]);
        Ok(())
    };
    let count = options.count.unwrap_or(1_000_000);
    for workload in &options.workloads {
        let whole = data.valid(workload, count)?;
        measure(workload, &data.start_of(&whole, count / 4)?)?;
        measure(workload, &whole)?;
    }
    let around = data.valid("bls-g2-committees", 100_000)?;
    for scheme in ["bls-g1-aug", "bls-g2-pop"] {
        measure(
            &format!("one {scheme} record of 32 MiB among others"),
            &data.largest_record(scheme, &around)?,
        )?;
    }
    Ok(())
}
