//! Many plain sums at once: the step that every multi-scalar method here spends its time in.
//!
//! Each round adds the upper half of every bin to its lower half. The additions of a round are
//! independent, so they share one inversion, and no distribution over the bins can slow them.

use std::ops::Range;

use crate::{Group, Threads};

/// Points added up together: enough to spread the inversions, few enough to stay in cache.
const SLAB: usize = 4096;

/// A point to add to a bin, or to subtract from it.
pub(super) struct Placement<'a, G: Group> {
    pub(super) bin: u32,
    pub(super) point: &'a G::Point,
    pub(super) negative: bool,
}

/// The sum of each of `count` bins.
pub(super) fn sums<G: Group>(
    count: usize,
    placements: &[Placement<'_, G>],
    threads: &Threads,
) -> Vec<G::Point> {
    // A counting sort, after which bin `i` is `sorted[bounds[i]..bounds[i + 1]]`.
    let mut bounds = vec![0; count + 1];
    placements.iter().for_each(|placement| bounds[placement.bin as usize] += 1);
    (0..count).for_each(|bin| bounds[bin + 1] += bounds[bin]);
    let identity = G::IDENTITY;
    let mut sorted = vec![(&identity, false); placements.len()];
    for &Placement { bin, point, negative } in placements {
        bounds[bin as usize] -= 1;
        sorted[bounds[bin as usize]] = (point, negative);
    }
    let slabs = runs(bounds.windows(2).map(|bin| bin[1] - bin[0]), SLAB);
    threads.map(&slabs, |bins| slab_sums::<G>(&sorted, &bounds[bins.start..=bins.end])).concat()
}

/// The sum of the points, negated where marked, between each two neighbouring `bounds`.
pub(crate) fn slab_sums<G: Group>(sorted: &[(&G::Point, bool)], bounds: &[usize]) -> Vec<G::Point> {
    let base = bounds[0];
    let contents = &sorted[base..bounds[bounds.len() - 1]];
    // The points are scattered. A loop that only copies lets their cache misses overlap.
    let mut work: Vec<_> = contents.iter().map(|&(point, _)| *point).collect();
    // Signs are random, so a branch on each would be mispredicted half the time.
    let (mut negatives, mut found) = (vec![0; contents.len()], 0);
    for (index, &(_, negative)) in contents.iter().enumerate() {
        negatives[found] = index;
        found += usize::from(negative);
    }
    negatives[..found].iter().for_each(|&index| work[index] = G::negate(&work[index]));

    let spans = bounds.windows(2).map(|bin| ((bin[0] - base) as u32, (bin[1] - bin[0]) as u32));

    let mut unfinished: Vec<_> = spans.clone().filter(|&(_, length)| length > 1).collect();
    let mut pairs = Vec::with_capacity(work.len() / 2);
    while !unfinished.is_empty() {
        pairs.clear();
        unfinished.retain_mut(|(start, length)| {
            let kept = length.div_ceil(2);
            pairs.extend((*start..*start + *length / 2).map(|low| [low, low + kept]));
            *length = kept;
            kept > 1
        });
        pairs.chunks(SLAB / 2).for_each(|pairs| G::add_pairs(&mut work, pairs));
    }
    let sum = |(start, length)| if length == 0 { G::IDENTITY } else { work[start as usize] };
    spans.map(sum).collect()
}

/// Cuts a list of sizes into consecutive runs, each of one item or of at most `limit` in all.
pub fn runs(sizes: impl IntoIterator<Item = usize>, limit: usize) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut total = 0;
    for (index, size) in sizes.into_iter().enumerate() {
        total += size;
        match runs.last_mut() {
            Some(run) if total <= limit => run.end += 1,
            _ => {
                runs.push(index..index + 1);
                total = size;
            }
        }
    }
    runs
}
