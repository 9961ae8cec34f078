//! `sigsieve sample`. Everything follows from the seed, so the keys are no secret.

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use clap::{ArgGroup, Args};
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use sigsieve::group::Suite;
use sigsieve::unstable::{SampleKey, Sampler as SdlSampler};
use sigsieve::{Encoding, Record, Scheme};

use crate::options::{Spelling, parse_scheme, print_remarks};
use crate::{Console, record_line};

const MESSAGE_BYTES: usize = 100;
/// Records that are signed between two writes.
const CHUNK: u64 = 1024;
/// With more signers than this, each key is derived again when it signs.
const KEPT_KEYS: u64 = 1 << 16;
/// As many keys or messages as records.
const DISTINCT: u64 = u64::MAX;

#[derive(Clone, Copy)]
struct Workload {
    name: &'static str,
    scheme: &'static str,
    signers: u64,
    messages: u64,
    has_hints: bool,
}

impl Workload {
    const fn new(name: &'static str, scheme: &'static str, signers: u64) -> Self {
        Self { name, scheme, signers, messages: DISTINCT, has_hints: false }
    }
}

const WORKLOADS: [Workload; 13] = [
    Workload::new("bls-g1-one-signer", "bls-g1-basic", 1),
    Workload::new("bls-g2-one-signer", "bls-g2-basic", 1),
    Workload { messages: 64, ..Workload::new("bls-g2-committees", "bls-g2-pop", DISTINCT) },
    Workload::new("bls-g2-distinct", "bls-g2-pop", DISTINCT),
    Workload::new("p256-one-signer", "ecdsa-p256-sha256", 1),
    Workload::new("p256-fleet", "ecdsa-p256-sha256", 100),
    Workload::new("p256-distinct", "ecdsa-p256-sha256", DISTINCT),
    Workload::new("p384-one-signer", "ecdsa-p384-sha384", 1),
    Workload::new("p521-one-signer", "ecdsa-p521-sha512", 1),
    Workload::new("k283-one-signer", "ecdsa-k283-sha256", 1),
    Workload::new("k1-one-signer", "ecdsa-secp256k1-sha256", 1),
    Workload::new("k1-distinct", "ecdsa-secp256k1-sha256", DISTINCT),
    Workload {
        has_hints: true,
        ..Workload::new("k1-distinct-hinted", "ecdsa-secp256k1-sha256", DISTINCT)
    },
];

#[derive(Args)]
#[command(group = ArgGroup::new("kind").required(true).args(["workload", "scheme"]))]
pub(crate) struct Arguments {
    /// One of the benchmark's workloads
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(WORKLOADS.map(|workload| workload.name)))]
    workload: Option<String>,

    /// Distinct messages of this scheme
    #[arg(long, value_name = "NAME|FILE", value_parser = parse_scheme)]
    scheme: Option<Scheme>,

    /// How many keys sign them [default: 1]
    #[arg(long, value_name = "K", conflicts_with = "workload", value_parser = clap::value_parser!(u64).range(1..))]
    signers: Option<u64>,

    /// Give ECDSA records their recovery hints
    #[arg(long)]
    hints: bool,

    /// Changes nothing: made-up records may be of any scheme
    #[arg(long)]
    allow_weak: bool,

    /// How many records to print
    #[arg(long, value_name = "N")]
    count: u64,

    /// The share of records with a wrong signature, whose ids start with "bad-"
    #[arg(long, value_name = "FRACTION", value_parser = parse_fraction, default_value = "0")]
    bad: f64,

    /// The same seed gives the same records
    #[arg(long, value_name = "S", default_value = "0")]
    seed: u64,

    #[command(flatten)]
    spelling: Spelling,
}

fn parse_fraction(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}

fn is_of_groups(scheme: &Scheme) -> bool {
    scheme.sdl().is_none() && scheme.name().parse::<Suite>().is_ok()
}

struct Sampler {
    seed: u64,
    scheme: Scheme,
    signers: u64,
    messages: u64,
    has_hints: bool,
    encoding: Encoding,
    /// For a scheme in SDL, which has its own way to choose signers and to spoil a signature.
    in_sdl: Option<SdlSampler>,
}

impl Sampler {
    fn random(&self, purpose: &str, index: u64) -> [u8; 32] {
        let hash = Sha256::new_with_prefix(purpose).chain_update(self.seed.to_be_bytes());
        hash.chain_update(index.to_be_bytes()).finalize().into()
    }

    fn below(&self, limit: u64, purpose: &str, index: u64) -> u64 {
        let wide = self.random(purpose, index)[..16]
            .iter()
            .fold(0, |sum, &byte| sum << 8 | u128::from(byte));
        (wide % u128::from(limit)) as u64
    }

    /// Each of `limit` choices once, and then any at random.
    fn choose(&self, limit: u64, purpose: &str, index: u64) -> u64 {
        if index < limit { index } else { self.below(limit, purpose, index) }
    }

    fn key(&self, signer: u64) -> SampleKey {
        SampleKey::new(&self.scheme, self.seed, signer)
    }

    fn line(&self, index: u64, is_bad: bool, kept: &[SampleKey]) -> Result<String> {
        let topic = self.choose(self.messages, "topic", index);
        let blocks = (0..4).flat_map(|block| self.random("message", 4 * topic + block));
        let message: Vec<_> = blocks.take(MESSAGE_BYTES).collect();
        let record = match &self.in_sdl {
            Some(sampler) => sampler.record(index, &message, is_bad)?,
            None => self.record(index, message, is_bad, kept),
        };
        let id = format!("{}-{}", if is_bad { "bad" } else { "ok" }, index + 1);
        record_line::format(Some(&id), &record, self.encoding)
    }

    fn record(&self, index: u64, message: Vec<u8>, is_bad: bool, kept: &[SampleKey]) -> Record {
        let derived;
        let signer = self.choose(self.signers, "signer", index);
        let key = match kept.get(signer as usize) {
            Some(key) => key,
            None => {
                derived = self.key(signer);
                &derived
            }
        };
        match is_bad {
            true => key
                .signed_record(&self.random("forgery", index), self.has_hints)
                .with_message(message),
            false => key.signed_record(&message, self.has_hints),
        }
    }
}

impl Arguments {
    pub(crate) fn run(self, console: &mut Console<'_>) -> Result<()> {
        let workload =
            WORKLOADS.into_iter().find(|known| Some(known.name) == self.workload.as_deref());
        let (scheme, signers, messages, has_hints): (Scheme, _, _, _) = match workload {
            Some(known) => (known.scheme.parse()?, known.signers, known.messages, known.has_hints),
            None => (self.scheme.context("no scheme")?, self.signers.unwrap_or(1), DISTINCT, false),
        };
        // A group's signatures do not show their signer, so one member makes them all.
        let signers = if is_of_groups(&scheme) { 1 } else { signers };
        print_remarks(scheme.remarks(), console.err);
        let sampler = Sampler {
            in_sdl: scheme
                .sdl()
                .map(|_| SdlSampler::new(&scheme, self.seed, signers))
                .transpose()?,
            seed: self.seed,
            scheme,
            signers,
            messages,
            has_hints: has_hints || self.hints,
            encoding: self.spelling.encoding(),
        };
        let kept = if sampler.in_sdl.is_none() && signers < self.count.min(KEPT_KEYS) {
            signers
        } else {
            0
        };
        let kept: Vec<_> = (0..kept).into_par_iter().map(|signer| sampler.key(signer)).collect();

        let mut bad_left = (self.bad * self.count as f64).round() as u64;
        for start in (0..self.count).step_by(CHUNK as usize) {
            // Selection sampling: exactly so many are bad, and any choice of them is as likely.
            let choose = |index| {
                let is_bad = sampler.below(self.count - index, "bad", index) < bad_left;
                bad_left -= u64::from(is_bad);
                (index, is_bad)
            };
            let chunk: Vec<_> =
                (start..self.count.min(start.saturating_add(CHUNK))).map(choose).collect();
            let lines =
                chunk.into_par_iter().map(|(index, is_bad)| sampler.line(index, is_bad, &kept));
            for line in lines.collect::<Result<Vec<_>>>()? {
                writeln!(console.out, "{line}")?;
            }
        }
        Ok(())
    }
}
