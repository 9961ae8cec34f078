//! Valid signatures to time.

use anyhow::{Context, Result};
use sigsieve::unstable::{SampleKey, Sampler};
use sigsieve::{Builder, Record, Scheme, Verifier};
use sigsieve_cli::bench::schemes::{Curve, Plan, signed};

use super::timings::Timings;

/// Records, and the settings of their verifier.
pub struct Workload {
    /// The settings.
    pub builder: Builder,
    /// All are valid.
    pub records: Vec<Record>,
    /// How many records count as one signature: a certificate makes it two.
    pub records_each: u32,
}

impl Workload {
    /// Records of one scheme.
    pub fn of_scheme(scheme: &Scheme, records: Vec<Record>) -> Self {
        Self { builder: Verifier::builder().scheme(scheme), records, records_each: 1 }
    }

    /// Records that name their schemes.
    pub fn mixed(records: Vec<Record>, records_each: u32) -> Self {
        Self { builder: Verifier::builder(), records, records_each }
    }

    /// Signatures under one pinned key, of BLS or of a group.
    pub fn of_one_key(scheme: &Scheme, count: u32) -> Result<Self> {
        let key = SampleKey::new(scheme, 0, 0);
        let records = signed(count, &|_, message| Ok(key.signed_record(message, false)))?;
        let public = records[0].keys().next().context("a record has no key")?.to_vec();
        Ok(Self {
            builder: Verifier::builder().scheme(scheme).key(public),
            records,
            records_each: 1,
        })
    }

    /// Signatures of a scheme in SDL, by so many signers in turn.
    pub fn of_signers(scheme: &Scheme, signers: u32, count: u32) -> Result<Self> {
        let sampler = Sampler::new(scheme, 0, signers.into())?;
        let records = signed(count, &|index, message| sampler.record(index, message, false))?;
        Ok(Self::of_scheme(scheme, records))
    }

    /// Times it one by one and in batches. The plan counts signatures.
    pub fn measure(&self, name: &'static str, plan: &Plan) -> Result<Timings> {
        let in_records = Plan {
            sizes: plan.sizes.iter().map(|size| size * self.records_each).collect(),
            alone: plan.alone * self.records_each as usize,
            runs: plan.runs,
        };
        let curve =
            Curve::measure(name, &self.builder, &self.records, &in_records).context(name)?;
        let milliseconds = |microseconds| microseconds * f64::from(self.records_each) / 1e3;
        let times = curve.batched.iter().map(|&(_, time)| milliseconds(time));
        Ok(Timings {
            name,
            each: milliseconds(curve.each),
            batched: plan.sizes.iter().copied().zip(times).collect(),
        })
    }
}

/// How many signatures the plan needs.
pub fn needed(plan: &Plan) -> u32 {
    plan.sizes.iter().copied().fold(plan.alone as u32, u32::max)
}
