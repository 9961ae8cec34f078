//! Multi-scalar sums `Σ kᵢ·Pᵢ`.
//!
//! They use the group law alone, with no endomorphism, so they are right for points outside the
//! prime-order subgroup too. The batched membership test relies on that.

mod bins;
mod buckets;
mod multiplier;
mod straus;

pub use bins::runs;
pub(crate) use bins::slab_sums;
pub use buckets::{Buckets, Layout};
pub use multiplier::Multiplier;

use crate::{Group, Limbs, Threads};

/// A point and what to multiply it by.
pub type Term<'a, G, L = [u64; 4]> = (&'a <G as Group>::Point, Multiplier<L>);

/// Terms of short sums that go through Straus's method together.
const SHORT_TERMS_AT_ONCE: usize = 256;

/// The sum of each list.
pub fn sums<G: Group>(lists: &[&[Term<'_, G, impl Limbs>]], threads: &Threads) -> Vec<G::Sum> {
    let sizes = || lists.iter().map(|list| list.len() + 3);
    let share = sizes().sum::<usize>().div_ceil(threads.count());
    let tasks = runs(sizes(), share.min(SHORT_TERMS_AT_ONCE));
    let results = threads.map(&tasks, |task| match lists[task.clone()] {
        [terms] => vec![one_sum::<G>(terms, threads)],
        ref short => straus::sums::<G>(short),
    });
    results.concat()
}

fn one_sum<G: Group>(terms: &[Term<'_, G, impl Limbs>], threads: &Threads) -> G::Sum {
    let bits = terms.iter().map(|(_, multiplier)| multiplier.bits()).max().unwrap_or(0);
    match cheapest::<G>(terms.len(), bits).1 {
        Some(layout) => Buckets::<G>::fill(terms, layout, threads).total(threads),
        None => straus::sums::<G>(&[terms])[0],
    }
}

/// The time of a sum of `count` terms with multipliers of `bits` bits, in nanoseconds.
pub fn cost<G: Group>(count: usize, bits: usize) -> f64 {
    cheapest::<G>(count, bits).0
}

/// The best method, buckets in some layout or else Straus's, and its time.
fn cheapest<G: Group>(count: usize, bits: usize) -> (f64, Option<Layout>) {
    let straus = (straus::cost::<G>(count, bits), None);
    if count < SHORT_TERMS_AT_ONCE / 4 {
        return straus;
    }
    Layout::all(bits)
        .map(|layout| (layout.fill_cost::<G>(count) + layout.total_cost::<G>(), Some(layout)))
        .fold(straus, |best, other| if other.0 < best.0 { other } else { best })
}

/// The sum of the points, with no multipliers.
pub fn total<G: Group>(points: &[&G::Point]) -> G::Point {
    let place = |&point| bins::Placement { bin: 0, point, negative: false };
    bins::sums::<G>(1, &points.iter().map(place).collect::<Vec<_>>(), &Threads::default())[0]
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use rand::seq::IndexedRandom;

    use super::*;
    use crate::Hashable;
    use crate::bls12_381::{G1, G2};
    use crate::testing::{Sample, awkward_multipliers, awkward_points, rng};

    fn plain<G: Group>(terms: &[Term<'_, G>]) -> G::Point {
        let add = |sum, (point, k): &Term<'_, G>| G::add(&sum, &G::multiply(&G::lift(point), k));
        G::normalize(&[terms.iter().fold(G::lift(&G::IDENTITY), add)])[0]
    }

    fn agrees_with_the_plain_sum<G: crate::Curve<Field: Sample>>() {
        let mut rng = rng(3);
        let multipliers = awkward_multipliers(&mut rng, 200);
        let threads = Threads::new(NonZeroUsize::new(3).unwrap()).unwrap();
        // With few points to choose from, equal and opposite ones meet all the time.
        for pool in [2, 300] {
            let points = awkward_points::<G>(&mut rng, pool);
            let mut term =
                |_| (points.choose(&mut rng).unwrap(), *multipliers.choose(&mut rng).unwrap());
            let lists: Vec<Vec<_>> = [0, 1, 1, 2, 3, 700, 17, 100, 1, 0, 260]
                .map(|count| (0..count).map(&mut term).collect())
                .into();
            let lists: Vec<_> = lists.iter().map(Vec::as_slice).collect();
            let expected: Vec<_> = lists.iter().map(|terms| plain::<G>(terms)).collect();
            for threads in [&Threads::default(), &threads] {
                assert_eq!(G::normalize(&sums::<G>(&lists, threads)), expected);
            }
            for layout in Layout::all(256).filter(|layout| layout.width < 12) {
                let buckets = Buckets::<G>::fill(lists[7], layout, &threads);
                assert!(buckets.occupied().count() <= layout.buckets());
                assert_eq!(G::normalize(&[buckets.total(&threads)]), [expected[7]], "{layout:?}");
            }
            let unweighted: Vec<_> =
                lists[5].iter().map(|term| (term.0, Multiplier::ONE)).collect();
            let bare: Vec<_> = lists[5].iter().map(|term| term.0).collect();
            assert_eq!(total::<G>(&bare), plain::<G>(&unweighted));
            assert_eq!(G::normalize(&sums::<G>(&[&unweighted], &threads)), [total::<G>(&bare)]);
        }
    }

    #[test]
    fn sums_agree_with_doubling_and_adding() {
        agrees_with_the_plain_sum::<G1>();
        agrees_with_the_plain_sum::<G2>();
        agrees_with_the_plain_sum::<<G1 as Hashable>::Cover>();
        agrees_with_the_plain_sum::<<G2 as Hashable>::Cover>();
    }

    #[test]
    fn runs_respect_the_limit_and_lose_nothing() {
        assert_eq!(runs([2, 2, 1, 9, 0, 4, 1], 4), [0..2, 2..3, 3..4, 4..6, 6..7]);
        assert!(runs([], 4).is_empty());
    }
}
