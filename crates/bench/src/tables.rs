//! The experiments.

use anyhow::Result;

use crate::data::{Data, Sample};
use crate::jobs::{self, DEFAULT_MEMORY, Job};
use crate::peer::Call;
use crate::runs::Runs;
use crate::table;
use crate::workload::Workload;
use crate::{Options, warm};

pub(crate) fn standard_sample(
    workload: Workload,
    options: &Options,
    data: &Data,
) -> Result<Sample> {
    data.valid(workload.name, options.count.unwrap_or(workload.count))
}

fn by_kernels(ratios: impl IntoIterator<Item = f64>) -> String {
    ratios.into_iter().map(|ratio| format!("{ratio:.2}")).collect::<Vec<_>>().join(" / ")
}

pub(crate) fn start_by_workload(title: &str, first_column: &str, options: &Options) {
    let columns = [first_column]
        .into_iter()
        .chain(options.workloads().into_iter().map(|workload| workload.name));
    table::start(&format!("{title} ({})", options.kernels.join(" / ")), columns);
}

pub(crate) fn workloads(options: &Options, data: &Data) -> Result<()> {
    let ours = options.kernels.iter().flat_map(|kernels| [format!("{kernels} µs"), "ratio".into()]);
    let columns =
        ["workload", "records", "peer", "peer µs"].map(String::from).into_iter().chain(ours);
    table::start("CPU time a record, beside the peer's best call", columns);
    for workload in options.workloads() {
        let sample = standard_sample(workload, options, data)?;
        let runs = Runs::beside(Call::Batch, &sample, options)?;
        let mut cells = vec![
            workload.name.into(),
            sample.count.to_string(),
            workload.peer.into(),
            format!("{:.1}", runs.micros(0)),
        ];
        for job in 1..=options.kernels.len() {
            cells.extend([
                format!("{:.1}", runs.micros(job)),
                format!("{:.2}", runs.cpu_ratio(job)),
            ]);
        }
        table::row(&cells);
    }
    Ok(())
}

pub(crate) fn bad(options: &Options, data: &Data) -> Result<()> {
    start_by_workload("Times faster than the peer one by one", "bad", options);
    for &rate in &options.rates {
        let mut cells = vec![format!("{}%", (rate * 1e6).round() / 1e4)];
        for workload in options.workloads() {
            let count =
                options.count.unwrap_or(if workload.is_bls() { 2000 } else { workload.count / 5 });
            let runs =
                Runs::beside(Call::OneByOne, &data.with_bad(workload.name, count, rate)?, options)?;
            cells.push(by_kernels((1..=options.kernels.len()).map(|job| runs.cpu_ratio(job))));
        }
        table::row(&cells);
    }
    Ok(())
}

pub(crate) fn sizes(options: &Options, data: &Data) -> Result<()> {
    start_by_workload(
        "Times faster than the peer's better call, on a warm verifier",
        "batch",
        options,
    );
    let count = options.sizes.iter().max().unwrap_or(&0) + 3 * warm::FEWEST_TIMED;
    for size in options.sizes.iter().filter(|&&size| size > 0).map(usize::to_string) {
        let mut cells = vec![size.clone()];
        for workload in options.workloads() {
            let path = data.valid(workload.name, count)?.path;
            let arguments = ["warm", &path.to_string_lossy(), &size, &options.runs.to_string()];
            let ratios = options.kernels.iter().map(|kernels| jobs::start(kernels, &arguments));
            cells.push(by_kernels(ratios.collect::<Result<Vec<_>>>()?));
        }
        table::row(&cells);
    }
    Ok(())
}

/// Valid records with hints, which `n-prime` needs, and which pick the `x` on a Koblitz curve.
pub(crate) fn methods(options: &Options, data: &Data) -> Result<()> {
    const METHODS: [&str; 8] = ["each", "n", "n-prime", "s1", "s1-prime", "s2", "s2-prime", "auto"];
    let (kernels, count) = (&options.kernels[0], options.count.unwrap_or(2048));
    let title = format!("CPU µs a record, on {count} valid records with hints ({kernels})");
    table::start(&title, ["scheme", "signers"].into_iter().chain(METHODS));
    for scheme in
        ["ecdsa-p256-sha256", "ecdsa-secp256k1-sha256", "ecdsa-p521-sha512", "ecdsa-k283-sha256"]
    {
        for signers in [1, count].map(|signers| signers.to_string()) {
            let sample =
                data.sampled(&["--scheme", scheme, "--signers", &signers, "--hints"], count)?;
            let job =
                |method| Job::Sigsieve { kernels, threads: 1, method, memory: DEFAULT_MEMORY };
            let runs = Runs::of(&METHODS.map(job), &sample, options)?;
            let times = (0..METHODS.len()).map(|job| format!("{:.1}", runs.micros(job)));
            table::row(&[scheme.into(), signers].into_iter().chain(times).collect::<Vec<_>>());
        }
    }
    Ok(())
}

pub(crate) fn scale(options: &Options, data: &Data) -> Result<()> {
    let kernels = &options.kernels[0];
    let title = format!("Peak MiB and CPU seconds of one run, with the {kernels} kernels");
    table::start(&title, ["input", "records", "one thread", "two threads", "twelve threads"]);
    let measure = |name: &str, sample: &Sample| -> Result<()> {
        let mut cells = vec![name.into(), sample.count.to_string()];
        // The default memory allows no more.
        for threads in [1, 2, 12] {
            let usage = Job::auto(kernels, threads).run(sample)?;
            let peak = usage.peak_mib.map_or("unknown".into(), |peak| format!("{peak:.0}"));
            cells.push(format!("{peak} ({:.1})", usage.cpu_seconds));
        }
        table::row(&cells);
        Ok(())
    };
    let count = options.count.unwrap_or(1_000_000);
    for workload in options.workloads() {
        let whole = data.valid(workload.name, count)?;
        measure(workload.name, &data.start_of(&whole, count / 4)?)?;
        measure(workload.name, &whole)?;
    }
    if !options.workloads().iter().any(Workload::is_bls) {
        return Ok(());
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
