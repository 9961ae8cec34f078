//! From claims to outcomes: plan, settle membership, search.

use std::collections::HashMap;

use sigsieve_arith::{Hashable, Pairing, Subgroup, Threads};

use crate::claims::{Claims, Element, Elements, Exponent, Points};
use crate::membership::{Sieve, shared_layout};
use crate::plan::{Leaves, Plan, Star};
use crate::residues::Residues;
use crate::search::Searcher;
use crate::weighted::Weighted;
use crate::weights::{Dice, SystemDice};

/// What became of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// All its equations hold.
    Holds,
    /// Its elements are members, and an equation fails.
    Fails,
    /// One of its unchecked elements lies outside the subgroup.
    NotInSubgroup,
}

/// Decides batches. Between them it remembers only the bad rate, which affects time alone.
#[derive(Debug)]
pub struct Engine {
    threads: Threads,
    searcher: Searcher,
}

impl Engine {
    /// An engine that computes on these threads.
    pub fn new(threads: Threads) -> Self {
        Self::with_searcher(threads, Searcher::default())
    }

    /// The same with another search.
    pub fn with_searcher(threads: Threads, searcher: Searcher) -> Self {
        Self { threads, searcher }
    }

    /// The threads that it computes on.
    pub fn threads(&self) -> &Threads {
        &self.threads
    }

    /// The outcome of each claim, in order. Taking the claims by value fixes them before any
    /// weight is drawn.
    pub fn decide<E: Pairing>(&self, claims: Claims<E>) -> Vec<Outcome> {
        self.decide_with(claims, &SystemDice)
    }

    pub(crate) fn decide_with<E: Pairing>(
        &self,
        mut claims: Claims<E>,
        dice: &impl Dice,
    ) -> Vec<Outcome> {
        let count = claims.equations.claim_count();
        let mut plan = Plan::new(&claims, (0..count as u32).collect(), dice);
        let mut weights = dice.weights(claims.equations.count());

        let sieve = Sieve { threads: &self.threads, dice };
        let batch = Weighted { equations: &claims.equations, plan: &plan, weights: &weights };
        let mut star_sums = (
            settle_source(&mut claims.g1, Leaves::InG1, &batch, &sieve),
            settle_source(&mut claims.g2, Leaves::InG2, &batch, &sieve),
        );
        settle_rest::<E::Gt>(&mut claims.gt.0, false, &sieve);

        let live: Vec<_> =
            (0..count as u32).filter(|&claim| claims.has_only_members(claim)).collect();
        if live.len() < count {
            // Starting afresh keeps the weights independent of what the membership test found.
            plan = Plan::new(&claims, live, dice);
            weights = dice.weights(claims.equations.count());
            star_sums = Default::default();
        }

        let batch = Weighted { equations: &claims.equations, plan: &plan, weights: &weights };
        let mut residues = Residues::new(&claims, batch, star_sums, &self.threads);
        let fails = self.searcher.failures(&mut residues, self.threads.count());

        let mut outcomes = vec![Outcome::NotInSubgroup; count];
        for (&claim, fails) in plan.order.iter().zip(fails) {
            outcomes[claim as usize] = if fails { Outcome::Fails } else { Outcome::Holds };
        }
        outcomes
    }
}

/// Marks the members among a source group's unchecked points. Large stars test theirs on the
/// buckets of their own weighted sums, and those sums are returned.
fn settle_source<E: Pairing, G: Hashable>(
    elements: &mut Elements<G>,
    leaves: Leaves,
    batch: &Weighted<'_, E>,
    sieve: &Sieve<'_, impl Dice>,
) -> HashMap<usize, G::Point> {
    let (mut sums, mut has_failed) = (HashMap::new(), false);
    let points = &mut elements.points;
    for (index, star) in
        batch.plan.stars.iter().enumerate().filter(|(_, star)| star.leaves == leaves)
    {
        let terms = || batch.terms(star);
        let unchecked = terms().filter(|(term, _)| !points.is_member(leaves.split(term).0)).count();
        let Some(layout) = shared_layout::<G>(star.edges.len(), unchecked) else { continue };
        if !has_a_weight_for_each_leaf(star, batch) {
            continue;
        }
        let place = |term| match leaves.split::<E>(term).0 {
            Element::Point(place) => place,
            Element::Hashed(_) => unreachable!("the star has no hashed leaves"),
        };
        let weighted = terms().map(|(term, equation)| {
            (points.get(place(term)), term.2.times(batch.weights[*equation as usize]))
        });
        let Some(buckets) = sieve.cleared_buckets::<G>(&weighted.collect::<Vec<_>>(), layout)
        else {
            has_failed = true;
            continue;
        };
        sums.insert(index, G::normalize(&[buckets.total(sieve.threads)])[0]);
        terms().for_each(|(term, _)| points.0[place(term) as usize] = true);
    }
    settle_rest::<G>(points, has_failed, sieve);
    sums
}

/// Whether a star's sum has the form that the membership test needs: every leaf a point, times
/// plus or minus a weight that no other leaf has.
fn has_a_weight_for_each_leaf<E: Pairing>(star: &Star, batch: &Weighted<'_, E>) -> bool {
    let terms = || batch.terms(star);
    // The edges of one equation lie next to each other.
    !star.has_hashed_leaves
        && terms().all(|(term, _)| matches!(term.2, Exponent::One | Exponent::MinusOne))
        && terms().zip(terms().skip(1)).all(|(before, after)| before.1 != after.1)
}

/// Marks the members among the points that are still unchecked.
fn settle_rest<G: Subgroup>(
    points: &mut Points<G::Point>,
    has_failed: bool,
    sieve: &Sieve<'_, impl Dice>,
) {
    let (unchecked, marks): (Vec<_>, Vec<_>) =
        points.0.iter_mut().filter(|(_, is_member)| !**is_member).unzip();
    for (mark, is_member) in marks.into_iter().zip(sieve.sift::<G>(&unchecked, has_failed)) {
        *mark = is_member;
    }
}
