//! Many plain sums at once: the step that every multi-scalar method here spends its time in.
//!
//! Each round adds the upper half of every bin to its lower half. The additions of a round are
//! independent, so they share one inversion, and no distribution over the bins can slow them.

use std::ops::Range;

use crate::{Group, Threads};

/// Points added up together: enough to spread the inversions, few enough to stay in cache.
const SLAB: usize = 4096;

/// An index of a point, and whether to subtract it.
#[derive(Clone, Copy, Default)]
pub(super) struct Signed(u32);

impl Signed {
    pub(super) fn new(index: usize, negative: bool) -> Self {
        assert!(index < 1 << 31, "too many points in one sum");
        Self((index as u32) << 1 | u32::from(negative))
    }
}

/// Signed indices, sorted into numbered bins.
pub(super) struct Bins {
    contents: Vec<Signed>,
    /// Bin `i` is `contents[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
}

impl Bins {
    /// Sorts `(bin, index)` placements by counting.
    pub(super) fn sort(count: usize, placements: &[(u32, Signed)]) -> Self {
        let mut bounds = vec![0; count + 1];
        for &(bin, _) in placements {
            bounds[bin as usize] += 1;
        }
        for bin in 0..count {
            bounds[bin + 1] += bounds[bin];
        }
        let mut contents = vec![Signed::default(); placements.len()];
        for &(bin, signed) in placements {
            bounds[bin as usize] -= 1;
            contents[bounds[bin as usize]] = signed;
        }
        Self { contents, bounds }
    }

    /// The sum of each bin.
    pub(super) fn sums<'a, G: Group>(
        &self,
        point: impl Fn(usize) -> &'a G::Point + Sync,
        threads: &Threads,
    ) -> Vec<G::Point> {
        let slabs = runs(self.bounds.windows(2).map(|bin| bin[1] - bin[0]), SLAB);
        threads.map(&slabs, |bins| self.slab_sums::<G>(bins.clone(), &point)).concat()
    }

    fn slab_sums<'a, G: Group>(
        &self,
        bins: Range<usize>,
        point: impl Fn(usize) -> &'a G::Point,
    ) -> Vec<G::Point> {
        let bounds = &self.bounds[bins.start..=bins.end];
        let fetch = |&Signed(signed): &Signed| {
            let point = point(signed as usize >> 1);
            if signed & 1 == 1 { G::negate(point) } else { *point }
        };
        let base = bounds[0];
        let mut work: Vec<_> = self.contents[base..bounds[bins.len()]].iter().map(fetch).collect();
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
