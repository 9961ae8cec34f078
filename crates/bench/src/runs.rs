//! Interleaved runs of several jobs on one sample.

use anyhow::Result;

use crate::Options;
use crate::data::Sample;
use crate::jobs::{Job, Usage};
use crate::peer::Call;
use crate::table::median;

pub(crate) struct Runs {
    /// For each run, the usage of each job.
    usages: Vec<Vec<Usage>>,
    records: usize,
}

impl Runs {
    pub(crate) fn of(jobs: &[Job<'_>], sample: &Sample, options: &Options) -> Result<Self> {
        let run = |_| jobs.iter().map(|job| job.run(sample)).collect();
        Ok(Self {
            usages: (0..options.runs).map(run).collect::<Result<_>>()?,
            records: sample.count,
        })
    }

    /// The peer first, then sigsieve on one thread with each set of kernels.
    pub(crate) fn beside(peer: Call, sample: &Sample, options: &Options) -> Result<Self> {
        let ours = options.kernels.iter().map(|kernels| Job::auto(kernels, 1));
        Self::of(&[Job::Peer(peer)].into_iter().chain(ours).collect::<Vec<_>>(), sample, options)
    }

    pub(crate) fn micros(&self, job: usize) -> f64 {
        median(self.usages.iter().map(|run| run[job].cpu_seconds)) * 1e6 / self.records as f64
    }

    /// How many times faster a job is than the first.
    pub(crate) fn cpu_ratio(&self, job: usize) -> f64 {
        median(self.usages.iter().map(|run| run[0].cpu_seconds / run[job].cpu_seconds))
    }
}
