//! Figure 16: a batch of BLS in which some signatures are invalid.

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand::seq::index;
use rand_chacha::ChaCha8Rng;
use sigsieve::unstable::always_batch;
use sigsieve::{Builder, Method, Record};
use sigsieve_cli::bench::attack::STRATEGIES;

use super::published;
use crate::clock::{median, seconds};
use crate::experiments::Effort;
use crate::experiments::batching::BLS;
use crate::experiments::batching::timings::MILLISECONDS;
use crate::experiments::batching::workload::Workload;
use crate::report::{Across, Axis, Cell, Exhibit, Plot, Series, Source, Table};

/// One by one takes the same time for any record, so this many stand for all.
const ALONE: usize = 32;

/// A record, and whether it is valid.
type Labelled = (Record, bool);

/// A batch in which signatures at random places are replaced by the spare records' ones. Those are
/// hashes to G1 raised to the key, and so as good as the paper's random elements.
fn corrupted(
    good: &[Record],
    spare: &[Record],
    percent: u8,
    random: &mut ChaCha8Rng,
) -> Result<Vec<Labelled>> {
    let mut batch: Vec<_> = good.iter().map(|record| (record.clone(), true)).collect();
    let places = index::sample(random, good.len(), share(good.len(), percent));
    for (place, spare) in places.into_iter().zip(spare) {
        let message = good[place].messages().next().context("a record has no message")?;
        batch[place] = (spare.clone().with_message(message), false);
    }
    Ok(batch)
}

fn share(count: usize, percent: u8) -> usize {
    (count * usize::from(percent) + 50) / 100
}

/// Milliseconds for each record. The verifier is new, so it knows nothing of the bad rate.
fn time(builder: Builder, batch: &[Labelled]) -> Result<f64> {
    let verifier = builder.threads(1).build()?;
    let (time, verdicts) = seconds(|| verifier.verify(batch.iter().map(|(record, _)| record)));
    let found = verdicts.iter().map(|verdict| verdict.is_valid());
    ensure!(found.eq(batch.iter().map(|&(_, is_valid)| is_valid)), "a verdict was wrong");
    Ok(time * 1e3 / batch.len() as f64)
}

/// The times of the [`STRATEGIES`] at each percentage.
fn measure(size: usize, percents: &[u8], runs: usize) -> Result<Vec<[f64; 3]>> {
    let most = share(size, percents.iter().copied().max().unwrap_or(0));
    let Workload { builder, records, .. } =
        Workload::of_one_key(&BLS.parse()?, (size + most) as u32)?;
    let (good, spare) = records.split_at(size);
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut times = vec![[const { Vec::new() }; 3]; percents.len()];
    for _ in 0..runs {
        for (&percent, [adaptive, halving, each]) in percents.iter().zip(&mut times) {
            let batch = corrupted(good, spare, percent, &mut random)?;
            adaptive.push(time(builder.clone(), &batch)?);
            halving.push(time(always_batch(builder.clone()), &batch)?);
            each.push(time(builder.clone().method(Method::Each), &batch[..ALONE.min(size)])?);
        }
    }
    Ok(times.into_iter().map(|times| times.map(median)).collect())
}

pub fn figure_16(effort: Effort) -> Result<Exhibit> {
    let (size, runs) = effort.pick((16, 1), (1024, 3), (1024, 7));
    let percents = effort.pick(vec![0, 15], vec![0, 1, 5, 10, 15], (0..=15).collect());
    let times = measure(size, &percents, runs)?;

    let paper = published::BLS.each[0];
    let line = |(place, name): (usize, &str)| Series {
        name: name.into(),
        source: Source::Ours,
        values: times.iter().map(|times| Some(times[place])).collect(),
    };
    let plot = Plot {
        title: format!("A batch of {size}"),
        across: Across::Numbers(
            Axis::Linear("invalid signatures, %".into()),
            percents.iter().copied().map(f64::from).collect(),
        ),
        values: Axis::Linear(MILLISECONDS.into()),
        series: STRATEGIES.into_iter().enumerate().map(line).collect(),
    };
    let row = |(percent, times): (&u8, &[f64; 3])| {
        let ours = times.map(Cell::Ours);
        [format!("{percent}%").into()].into_iter().chain(ours).chain([Cell::Paper(paper)]).collect()
    };
    let headings = ["invalid"].into_iter().chain(STRATEGIES).chain([STRATEGIES[2]]);
    let table = Table {
        caption: format!("Finding every invalid signature, {MILLISECONDS}"),
        headings: headings.map(String::from).collect(),
        rows: percents.iter().zip(&times).map(row).collect(),
    };

    let [adaptive, halving, each] = times[times.len() - 1];
    Ok(Exhibit {
        label: "Figure 16".into(),
        title: "BLS with invalid signatures in the batch".into(),
        method: format!(
            "The paper corrupts up to 15% of 1,024 signatures on MNT160, and has the result only as \
             a picture; its time one by one is from Figure 12. We put unrelated points of G1 at \
             random places of one signer's {size} signatures, and take the median of {runs} runs, \
             each with other places and a new verifier on one thread. “Always batch” tests the whole \
             batch and halves it, as the paper does, and “adaptive” is sigsieve's default."
        ),
        plots: vec![plot],
        tables: vec![table],
        differences: vec![
            format!(
                "The paper finds a batch faster than one by one up to about 15% invalid. \
                 At 15% we measure {:.2} times the speed of one by one for halving, and {:.2} times \
                 for the adaptive search.",
                each / halving,
                each / adaptive
            ),
            "The paper tests both halves of a failed range. We keep what a test leaves over in GT, \
             so the second half's is a quotient and needs no pairing, and no batch takes more tests \
             than it has signatures. The adaptive search also estimates the bad rate as it goes, and \
             skips the tests of ranges that are too long to pass."
                .into(),
            "The first invalid signatures cost us more in proportion. The paper's tree of partial \
             products is a by-product of its batch. A multi-scalar sum is far cheaper but leaves no \
             such tree, so the search pays for the sums of its ranges."
                .into(),
        ],
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stated_share_is_corrupted_and_a_wrong_verdict_is_an_error() {
        let Workload { builder, records, .. } =
            Workload::of_one_key(&BLS.parse().unwrap(), 24).unwrap();
        let (good, spare) = records.split_at(20);
        let mut batch = corrupted(good, spare, 15, &mut ChaCha8Rng::seed_from_u64(1)).unwrap();
        assert_eq!(batch.iter().filter(|(_, is_valid)| !is_valid).count(), 3);
        assert!(time(builder.clone(), &batch).is_ok());
        batch[0].1 ^= true;
        assert!(time(builder, &batch).is_err());
    }
}
