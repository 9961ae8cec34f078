//! Subgroup membership of many points at once.
//!
//! Give each point a random weight, put it in Pippenger's buckets by that weight's digits, and test
//! the bucket sums, by the same method while they are many. If a point lies outside the subgroup,
//! then, whatever the other points and their weights, at most one of its own weights leaves every
//! bucket inside. So a level errs with probability at most 2⁻¹²⁸.
//!
//! The proof (`docs/soundness.md`) needs a group of odd order, and each point in the buckets by
//! itself under one unsplit weight of its own.

use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

use sigsieve_arith::msm::{self, Buckets, Layout, Term};
use sigsieve_arith::{Subgroup, Threads};

use crate::weights::{Dice, SystemDice, WEIGHT_BITS};

/// A failed test is repeated on this many parts; in parts that fail again, on each point.
const PARTS: usize = 16;
/// Points that fill the vector lanes of an exact test.
const POINTS_AT_ONCE: usize = 32;

/// Whether each point is in the subgroup. A `false` is certain.
pub fn sift<G: Subgroup>(points: &[&G::Point], threads: &Threads) -> Vec<bool> {
    Sieve { threads, dice: &SystemDice }.sift::<G>(points, false)
}

/// The quickest test of `count` points: its time, and its first layout if it uses buckets.
fn quickest<G: Subgroup>(count: usize) -> (f64, Option<Layout>) {
    // For each layout with fewer buckets than points, the time of testing its buckets.
    let mut levels: Vec<(Layout, f64)> = Vec::new();
    let best = |count: usize, levels: &[(Layout, f64)]| {
        let useful = levels.iter().filter(|(layout, _)| layout.buckets() < count);
        let times =
            useful.map(|&(layout, rest)| (layout.fill_cost::<G>(count) + rest, Some(layout)));
        let singly = (count as f64 * G::membership_cost(), None);
        times.fold(singly, |best, other| if other.0 < best.0 { other } else { best })
    };
    for layout in Layout::all(WEIGHT_BITS).filter(|layout| G::ODD_ORDER && layout.buckets() < count)
    {
        levels.push((layout, best(layout.buckets(), &levels).0));
    }
    best(count, &levels)
}

/// The layout in which a weighted sum of `count` points best tests `unchecked` of them on the way,
/// unless a separate test is quicker.
pub(crate) fn shared_layout<G: Subgroup>(count: usize, unchecked: usize) -> Option<Layout> {
    let separate = || msm::cost::<G>(count, WEIGHT_BITS) + quickest::<G>(unchecked).0;
    let shared = |layout: Layout| {
        let sum = layout.fill_cost::<G>(count) + layout.total_cost::<G>();
        (sum + quickest::<G>(layout.buckets()).0, Some(layout))
    };
    let useful =
        Layout::all(WEIGHT_BITS).filter(|layout| G::ODD_ORDER && layout.buckets() < unchecked);
    let best = useful.map(shared).min_by(|a, b| a.0.total_cmp(&b.0))?;
    if best.0 < separate() { best.1 } else { None }
}

pub(crate) struct Sieve<'a, D> {
    pub(crate) threads: &'a Threads,
    pub(crate) dice: &'a D,
}

impl<D: Dice> Sieve<'_, D> {
    /// [`sift`], which skips the test of the whole if that `has_failed` already.
    pub(crate) fn sift<G: Subgroup>(&self, points: &[&G::Point], has_failed: bool) -> Vec<bool> {
        let clears = |points: &[&G::Point]| {
            quickest::<G>(points.len()).1.is_some() && self.all_members::<G>(points)
        };
        if !has_failed && clears(points) {
            return vec![true; points.len()];
        }
        if quickest::<G>(points.len() / PARTS).1.is_none() {
            return self.singly::<G>(points);
        }
        // Where outsiders are everywhere, the parts' own tests are wasted too.
        let surplus_of_failures = AtomicIsize::new(0);
        self.threads.map_chunks(points, points.len().div_ceil(PARTS), |part| {
            let is_cleared = surplus_of_failures.load(Relaxed) < 2 && clears(part);
            let members = if is_cleared { vec![true; part.len()] } else { self.singly::<G>(part) };
            surplus_of_failures.fetch_add(if members.contains(&false) { 1 } else { -1 }, Relaxed);
            members
        })
    }

    /// Fills the buckets of a weighted sum, and returns them if all its points are members.
    ///
    /// Each multiplier must be plus or minus a fresh weight that no other term has.
    pub(crate) fn cleared_buckets<G: Subgroup>(
        &self,
        terms: &[Term<'_, G>],
        layout: Layout,
    ) -> Option<Buckets<G>> {
        assert!(G::ODD_ORDER, "opposite digits would hide a point of order two");
        let buckets = Buckets::<G>::fill(terms, layout, self.threads);
        self.all_members::<G>(&buckets.occupied().collect::<Vec<_>>()).then_some(buckets)
    }

    fn all_members<G: Subgroup>(&self, points: &[&G::Point]) -> bool {
        let Some(layout) = quickest::<G>(points.len()).1 else {
            return self.all_singly::<G>(points);
        };
        let terms: Vec<_> = points.iter().copied().zip(self.dice.weights(points.len())).collect();
        self.cleared_buckets::<G>(&terms, layout).is_some()
    }

    /// It stops at the first outsider.
    fn all_singly<G: Subgroup>(&self, points: &[&G::Point]) -> bool {
        let has_outsider = AtomicBool::new(false);
        self.threads.map_chunks(points, POINTS_AT_ONCE, |chunk| {
            if !has_outsider.load(Relaxed) && exactly::<G>(chunk).contains(&false) {
                has_outsider.store(true, Relaxed);
            }
            Vec::<()>::new()
        });
        !has_outsider.into_inner()
    }

    fn singly<G: Subgroup>(&self, points: &[&G::Point]) -> Vec<bool> {
        self.threads.map_chunks(points, POINTS_AT_ONCE, exactly::<G>)
    }
}

fn exactly<G: Subgroup>(points: &[&G::Point]) -> Vec<bool> {
    G::contains_each(&points.iter().map(|&&point| point).collect::<Vec<_>>())
}
