//! Batches of one size, timed in process on verifiers that have seen other records before.

use std::fs;

use anyhow::{Result, ensure};
use sigsieve::{Record, Verifier};

use crate::jobs::cpu_seconds;
use crate::peer::{self, Call, Item};
use crate::table::median;

/// The records that warm a verifier, and the fewest that are timed in a run.
pub(crate) const FEWEST: usize = 64;
/// From this size on the peer's batch call is by far its better one.
const ALWAYS_BATCH: usize = 64;

/// The median ratio of the time of the peer's better call to sigsieve's.
///
/// They take turns batch by batch. No record is timed twice on one verifier, so distinct keys are new.
pub(crate) fn compare(input: &str, size: usize, runs: usize) -> Result<f64> {
    let text = fs::read_to_string(input)?;
    let lines = text.lines().take(FEWEST + FEWEST.next_multiple_of(size));
    let items = lines.map(serde_json::from_str).collect::<Result<Vec<Item>, _>>()?;
    let records: Vec<_> = items
        .iter()
        .map(|item| Record::new(&*item.key, &*item.message, &*item.signature))
        .collect();
    let calls =
        if size < ALWAYS_BATCH { &[Call::Batch, Call::OneByOne][..] } else { &[Call::Batch] };

    let run = |_| {
        let verifier = Verifier::builder().scheme(&items[0].scheme).threads(1).build()?;
        let mut peers = calls
            .iter()
            .map(|&call| peer::new(&items[0].scheme, call))
            .collect::<Result<Vec<_>>>()?;
        let (mut ours, mut theirs) = (0.0, vec![0.0; peers.len()]);
        let timed = (FEWEST..items.len()).step_by(size).map(|start| start..start + size);
        for batch in std::iter::once(0..FEWEST).chain(timed) {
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
