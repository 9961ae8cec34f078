//! Inputs that are chosen to defeat the fast paths, beside the peer's one-by-one call.

use anyhow::Result;
use sigsieve_arith::bls12_381::{G1, G2};
use sigsieve_arith::dsa::curves::{P256, Secp256k1};

use crate::data::{Data, Sample};
use crate::jobs::{DEFAULT_MEMORY, Job};
use crate::peer::Call;
use crate::runs::Runs;
use crate::{Options, craft, table};

/// With this, a batch has about 4,000 records, and the caches are soon full.
const LEAST_MEMORY: &str = "32M";
const BATCH_IN_LEAST_MEMORY: usize = 4000;

const P256_SCHEME: &str = "ecdsa-p256-sha256";
const K1_SCHEME: &str = "ecdsa-secp256k1-sha256";
const HINTED: &str = "k1-distinct-hinted";

/// A kind of attack in several strengths, of which the dearest is reported.
struct Attack {
    title: String,
    memory: &'static str,
    variants: Vec<(String, Sample)>,
}

impl Attack {
    fn new<T>(
        title: impl Into<String>,
        strengths: impl IntoIterator<Item = T>,
        variant: impl Fn(T) -> (String, Result<Sample>),
    ) -> Result<Self> {
        let variants = strengths.into_iter().map(variant).map(|(name, made)| Ok((name, made?)));
        let variants = variants.collect::<Result<_>>()?;
        Ok(Self { title: title.into(), memory: DEFAULT_MEMORY, variants })
    }

    fn in_least_memory(self) -> Self {
        Self { memory: LEAST_MEMORY, ..self }
    }
}

fn one_in(period: usize) -> String {
    if period == 1 { "all".into() } else { format!("1 in {period}") }
}

fn with_signers(data: &Data, scheme: &str, signers: usize, count: usize) -> Result<Sample> {
    data.sampled(&["--scheme", scheme, "--signers", &signers.to_string()], count)
}

/// Good records that let the search relax, and then bad ones, again and again.
fn bursts(data: &Data, good: &Sample, bad: &Sample, runs: [usize; 2]) -> (String, Result<Sample>) {
    let name = format!("{} good, {} bad", runs[0], runs[1]);
    let is_bad = |index| index % (runs[0] + runs[1]) >= runs[0];
    let mixed = data.mixed(&name, good, bad, is_bad);
    (name, mixed)
}

fn on_ecdsa(data: &Data, count: usize) -> Result<Vec<Attack>> {
    let mut attacks = Vec::new();
    for (curve, scheme) in [("P-256", P256_SCHEME), ("secp256k1", K1_SCHEME)] {
        let repeating = |uses: usize, count: usize| {
            (format!("{uses} uses a key"), with_signers(data, scheme, count.div_ceil(uses), count))
        };
        let title = format!("{curve}: keys that just earn a table");
        attacks.push(Attack::new(title, [2, 3, 4, 6], |uses| repeating(uses, count))?);
        let title = format!("{curve}: more tables than fit");
        let thrashing = Attack::new(title, [6, 16], |uses| repeating(uses, 3 * count))?;
        attacks.push(thrashing.in_least_memory());

        let cancelling = if scheme == P256_SCHEME {
            craft::cancelling::<P256>
        } else {
            craft::cancelling::<Secp256k1>
        };
        attacks.push(Attack::new(format!("{curve}: points that cancel"), [1, count], |signers| {
            (format!("{signers} keys"), cancelling(data, scheme, signers, count))
        })?);
    }
    let hinted = data.valid(HINTED, 3 * count)?;
    let misled = craft::with_wrong_hints(data, &hinted)?;
    attacks.push(Attack::new("secp256k1: wrong hints", [300, 30, 4, 1], |period| {
        let name = one_in(period);
        let mixed = data.mixed(&name, &hinted, &misled, |index| index % period == 0);
        (name, mixed)
    })?);
    let runs = [[200, 24], [1000, 200], [BATCH_IN_LEAST_MEMORY; 2]];
    let timed = Attack::new("secp256k1: wrong hints in bursts", runs, |runs| {
        bursts(data, &hinted, &misled, runs)
    })?;
    attacks.push(timed.in_least_memory());
    Ok(attacks)
}

fn on_bls(data: &Data, count: usize) -> Result<Vec<Attack>> {
    let mut attacks = Vec::new();
    for (group, workload) in [("G1", "bls-g1-one-signer"), ("G2", "bls-g2-distinct")] {
        let valid = data.valid(workload, count)?;
        for field in ["signature", "key"] {
            let spoil = match (group, field) {
                ("G1", "signature") | ("G2", "key") => craft::outside_subgroup::<G1>,
                _ => craft::outside_subgroup::<G2>,
            };
            let spoiled = spoil(data, &valid, field)?;
            let title = format!("{workload}: {field}s with a part of small order");
            attacks.push(Attack::new(title, [16, 1], |period| {
                let name = one_in(period);
                let mixed = data.mixed(&name, &valid, &spoiled, |index| index % period == 0);
                (name, mixed)
            })?);
        }
        let forged = data.with_bad(workload, count, 1.0)?;
        attacks.push(Attack::new(
            format!("{workload}: one record again and again"),
            [("valid", &valid), ("forged", &forged)],
            |(name, sample)| (name.into(), craft::repeated(data, sample)),
        )?);
    }
    // The records of one batch are shuffled, so only whole batches can be timed against the search.
    let (workload, long) = ("bls-g1-one-signer", 2 * BATCH_IN_LEAST_MEMORY);
    let (valid, forged) = (data.valid(workload, long)?, data.with_bad(workload, long, 1.0)?);
    let title = format!("{workload}: forgeries in bursts");
    let timed = Attack::new(title, [[BATCH_IN_LEAST_MEMORY; 2]], |runs| {
        bursts(data, &valid, &forged, runs)
    })?;
    let thrashing =
        Attack::new("bls-g2-pop: more keys than the cache holds", [2], |uses: usize| {
            (format!("{uses} uses a key"), with_signers(data, "bls-g2-pop", long / uses, long))
        })?;
    attacks.extend([timed.in_least_memory(), thrashing.in_least_memory()]);
    Ok(attacks)
}

pub(crate) fn measure(options: &Options, data: &Data) -> Result<()> {
    let (kernels, workloads) = (&options.kernels[0], options.workloads());
    let title = format!("Our CPU time over that of the peer one by one ({kernels})");
    table::start(&title, ["input", "dearest variant", "peer µs", "our µs", "time over the peer's"]);
    let mut attacks = Vec::new();
    if workloads.iter().any(|workload| !workload.is_bls()) {
        attacks.extend(on_ecdsa(data, options.count.unwrap_or(4096))?);
    }
    if workloads.iter().any(|workload| workload.is_bls()) {
        attacks.extend(on_bls(data, options.count.unwrap_or(1024))?);
    }
    for Attack { title, memory, variants } in &attacks {
        let ours = Job::Sigsieve { kernels, threads: 1, method: "auto", memory };
        let mut measured = Vec::new();
        for (name, sample) in variants {
            let runs = Runs::of(&[Job::Peer(Call::OneByOne), ours], sample, options)?;
            measured.push((1.0 / runs.cpu_ratio(1), name, [0, 1].map(|job| runs.micros(job))));
        }
        let dearest = measured.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        let (ratio, name, [peer, ours]) = dearest.expect("every attack has a variant");
        let figures = [format!("{peer:.1}"), format!("{ours:.1}"), format!("{ratio:.2}")];
        table::row(&[&[title.clone(), name.clone()], &figures[..]].concat());
    }
    Ok(())
}
