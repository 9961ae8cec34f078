//! The measurements behind Figures 1 and 12 to 15.

use anyhow::{Context, Result};
use sigsieve::unstable::{SampleKey, Sampler};
use sigsieve::{Record, Scheme};
use sigsieve_cli::bench::schemes::{Plan, signed};

use super::published::{self, BATCH, Row};
use crate::experiments::Effort;
use crate::experiments::batching::timings::Timings;
use crate::experiments::batching::workload::{Workload, needed};
use crate::experiments::batching::{BLS, catalogue, with_parameter};

/// A row of Figure 12, and ours.
pub struct Measured {
    pub paper: &'static Row,
    pub timings: Timings,
    /// The size of a signature.
    pub bits: usize,
    /// Milliseconds for each signature, in a batch of [`Results::batch`].
    pub batched: f64,
}

impl Measured {
    /// How many times faster that batch is.
    pub fn gain(&self) -> f64 {
        self.timings.each / self.batched
    }
}

/// All rows.
pub struct Results {
    pub plan: Plan,
    /// The size that stands beside the paper's 200.
    pub batch: u32,
    pub bls: Measured,
    pub chp: Measured,
    pub certified: Measured,
    pub cha_cheon: Measured,
    pub waters: Measured,
    pub hess: Measured,
    pub bbs: Measured,
    pub small_ring: Measured,
    pub large_ring: Measured,
}

impl Results {
    pub fn measure(effort: Effort) -> Result<Self> {
        let of_paper = [1, 2, 5, 10].into_iter().chain((20..=400).step_by(20)).collect();
        let plan = Plan {
            sizes: effort.pick(vec![1, 2], vec![1, 2, 5, 20, 60, BATCH], of_paper),
            alone: effort.pick(1, 20, 200),
            runs: effort.pick(1, 3, 5),
        };
        let (batch, count) = (effort.pick(2, BATCH, BATCH), needed(&plan));
        let measure = |paper: &'static Row, workload: &Workload| -> Result<_> {
            let timings = workload.measure(paper.name, &plan)?;
            let batched = timings.at(batch).context("the summary's size is not in the plan")?;
            Ok(Measured { paper, timings, bits: bits(workload), batched })
        };
        let of_one_key = |name: &str| Workload::of_one_key(&name.parse()?, count);
        let of_many = |name: &str| Workload::of_signers(&name.parse()?, count, count);
        let chp = of_many("chp")?;
        Ok(Self {
            bls: measure(&published::BLS, &of_one_key(BLS)?)?,
            chp: measure(&published::CHP, &chp)?,
            certified: measure(&published::CERTIFIED, &certified(&chp.records)?)?,
            cha_cheon: measure(&published::CHA_CHEON, &of_many("cha-cheon")?)?,
            waters: measure(&published::WATERS, &of_many("waters05")?)?,
            hess: measure(&published::HESS, &of_many("hess")?)?,
            bbs: measure(&published::BBS, &of_one_key("bbs04")?)?,
            small_ring: measure(&published::SMALL_RING, &rings(2, count)?)?,
            large_ring: measure(&published::LARGE_RING, &rings(20, count)?)?,
            plan,
            batch,
        })
    }

    /// In the order of Figure 12.
    pub fn rows(&self) -> [&Measured; 9] {
        let Self { bls, chp, certified, cha_cheon, waters, hess, bbs, .. } = self;
        [bls, chp, certified, cha_cheon, waters, hess, bbs, &self.small_ring, &self.large_ring]
    }
}

/// The size of a signature. A certificate counts with its message, which is the signer's key.
fn bits(workload: &Workload) -> usize {
    let records = &workload.records[..workload.records_each as usize];
    let certificates = &records[..records.len() - 1];
    let keys = certificates.iter().flat_map(Record::messages);
    8 * records.iter().map(Record::signature).chain(keys).map(<[u8]>::len).sum::<usize>()
}

/// Each record after one authority's BLS signature on its key.
fn certified(records: &[Record]) -> Result<Workload> {
    let authority = SampleKey::new(&BLS.parse()?, 0, 0);
    let mut mixed = Vec::new();
    for record in records {
        let key = record.keys().next().context("a record has no key")?;
        mixed.extend([authority.signed_record(key, false).with_scheme(BLS), record.clone()]);
    }
    Ok(Workload::mixed(mixed, 2))
}

/// CYH signatures whose rings have no member in common, so that no hash of an identity is shared.
fn rings(members: u64, count: u32) -> Result<Workload> {
    let scheme = Scheme::from_sdl(&with_parameter(&catalogue("cyh")?, "l", &members.to_string())?)?;
    // The ring of a sampler's record starts at the signer with the record's index.
    let sampler = Sampler::new(&scheme, 0, members * u64::from(count))?;
    let records = signed(count, &|index, message| sampler.record(members * index, message, false))?;
    Ok(Workload::of_scheme(&scheme, records))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn rings_have_no_member_in_common() {
        let records = rings(2, 3).unwrap().records;
        let members = records.iter().flat_map(Record::context).flat_map(|(_, ring)| ring);
        assert_eq!(members.collect::<HashSet<_>>().len(), 6);
    }

    #[test]
    fn a_wrong_certificate_is_an_error() {
        let chp = Workload::of_signers(&"chp".parse().unwrap(), 2, 2).unwrap();
        let mut mixed = certified(&chp.records).unwrap();
        mixed.records[2] = mixed.records[2].clone().with_message("another key");
        let error = mixed.measure("mixed", &Plan { sizes: vec![2], alone: 1, runs: 1 }).err();
        assert!(error.unwrap().root_cause().to_string().contains("not valid"));
    }
}
