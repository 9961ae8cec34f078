//! Batches of one size, timed in process on verifiers that have seen other records before.

use std::fs;

use anyhow::{Result, ensure};
use sigsieve::{Record, Verifier};

use crate::jobs::cpu_seconds;
use crate::peer::{self, Call, Item};
use crate::table::median;

/// The records that warm a verifier.
const WARMING: usize = 64;
/// The fewest records that are timed in a run of ECDSA. BLS takes longer, and has fewer.
pub(crate) const FEWEST_TIMED: usize = 512;
/// From this size on the peer's batch call is by far its better one.
const ALWAYS_BATCH: usize = 64;

/// The median ratio of the time of the peer's better call to sigsieve's.
///
/// They take turns batch by batch. No record is timed twice on one verifier, so distinct keys are new.
pub(crate) fn compare(input: &str, size: usize, runs: usize) -> Result<f64> {
    let text = fs::read_to_string(input)?;
    let is_bls = text.lines().next().is_some_and(|line| line.contains("bls-"));
    let fewest = if is_bls { WARMING } else { FEWEST_TIMED };
    let lines = text.lines().take(WARMING + fewest.next_multiple_of(size));
    let items = lines.map(serde_json::from_str).collect::<Result<Vec<Item>, _>>()?;
    let record = |item: &Item| {
        let record = Record::new(&*item.key, &*item.message, &*item.signature);
        item.recovery.into_iter().fold(record, Record::with_recovery)
    };
    let records: Vec<_> = items.iter().map(record).collect();
    let calls = if is_bls && size < ALWAYS_BATCH {
        &[Call::Batch, Call::OneByOne][..]
    } else {
        &[Call::Batch]
    };

    let run = |_| {
        let verifier = Verifier::builder().scheme(&items[0].scheme).threads(1).build()?;
        let mut peers = calls
            .iter()
            .map(|&call| peer::new(&items[0].scheme, call))
            .collect::<Result<Vec<_>>>()?;
        let (mut ours, mut theirs) = (0.0, vec![0.0; peers.len()]);
        let timed = (WARMING..items.len()).step_by(size).map(|start| start..start + size);
        for batch in std::iter::once(0..WARMING).chain(timed) {
            let weight = f64::from(batch.start > 0);
            ours += weight
                * time(|| {
                    verifier
                        .verify(&records[batch.clone()])
                        .iter()
                        .all(|verdict| verdict.is_valid())
                })?;
            for (peer, total) in peers.iter_mut().zip(&mut theirs) {
                *total += weight * time(|| !peer(&items[batch.clone()]).contains(&false))?;
            }
        }
        Ok(theirs.into_iter().fold(f64::INFINITY, f64::min) / ours)
    };
    Ok(median((0..runs).map(run).collect::<Result<Vec<_>>>()?))
}

fn time(all_valid: impl FnOnce() -> bool) -> Result<f64> {
    let start = cpu_seconds();
    ensure!(all_valid(), "a valid record was refused");
    Ok(cpu_seconds() - start)
}
