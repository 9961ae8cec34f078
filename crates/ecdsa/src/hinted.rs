//! One weighted sum for jobs whose hints name their points: `Σ ξ·(u₁·G + u₂·Q - R) = 0`.
//!
//! Each `R` is a member whose `x` is `r` modulo `n`, so a job holds if its bracket is zero. If one
//! is not, at most one value of its weight `ξ` makes the sum vanish. A bracket that is not zero
//! says nothing, since the hint may be wrong, and that job is decided exactly.

use std::ops::Range;

use sigsieve_arith::dsa::{DsaCurve, multiply_cost};
use sigsieve_arith::{Numbered, PrimeField, Threads, msm};
use sigsieve_engine::{Price, Searcher, Tests};

use crate::job::{Hint, Job};

/// The greatest length of a weight.
const WEIGHT_BITS: usize = 129;
/// From this many jobs on, the short multipliers of the points `R` get a sum of their own.
const APART: usize = 64;
/// The jobs of one task, when their weights are drawn or their terms are formed.
pub(crate) const TERMS_AT_ONCE: usize = 2048;

/// The time for each of these jobs if all hold, in nanoseconds.
pub(crate) fn cost<C: DsaCurve>(jobs: &[&Job<'_, C>]) -> f64 {
    let has_y = |job: &&&Job<'_, C>| matches!(job.hint, Some(Hint::Point(point)) if point.len() > C::Base::BYTES + 1);
    let roots = (jobs.len() - jobs.iter().filter(has_y).count()) as f64 * C::decompress_cost();
    (roots + sum_cost::<C>(jobs.len(), Job::by_signer(jobs).count())) / jobs.len() as f64
}

fn sum_cost<C: DsaCurve>(jobs: usize, signers: usize) -> f64 {
    msm::cost::<C>(jobs, WEIGHT_BITS) + msm::cost::<C>(signers + 1, C::Scalar::BITS)
}

/// Whether each job holds. `weights` are drawn when the points are fixed, and `exactly` decides
/// what the sums do not clear.
pub(crate) fn decide<'a, C: DsaCurve>(
    jobs: &[&'a Job<'a, C>],
    weights: impl FnOnce(usize) -> Vec<C::Scalar>,
    exactly: &dyn Fn(&[&Job<'_, C>]) -> Vec<bool>,
    searcher: &Searcher,
    threads: &Threads,
) -> Vec<bool> {
    let points = threads.map_chunks(jobs, 256, Job::hinted_points);
    let places: Vec<_> = (0..jobs.len()).filter(|&place| points[place].is_some()).collect();
    let usable: Vec<_> = places.iter().map(|&place| jobs[place]).collect();
    let mut sums = WeightedSums {
        signers: Job::by_signer(&usable).count(),
        jobs: &usable,
        points: points.iter().flatten().collect(),
        weights: weights(usable.len()),
        is_decided: vec![false; usable.len()],
        exactly,
        threads,
    };
    let fails = searcher.failures(&mut sums, threads.count());

    let mut holds = vec![None; jobs.len()];
    for ((place, fails), is_decided) in places.into_iter().zip(fails).zip(sums.is_decided) {
        holds[place] = (is_decided || !fails).then_some(!fails);
    }
    crate::auto::complete(jobs, holds, exactly)
}

struct WeightedSums<'a, C: DsaCurve> {
    jobs: &'a [&'a Job<'a, C>],
    signers: usize,
    points: Vec<&'a C::Point>,
    weights: Vec<C::Scalar>,
    /// Whether the search has had the job decided exactly.
    is_decided: Vec<bool>,
    exactly: &'a dyn Fn(&[&Job<'_, C>]) -> Vec<bool>,
    threads: &'a Threads,
}

impl<C: DsaCurve> Tests for WeightedSums<'_, C> {
    type Residue = C::Sum;

    fn len(&self) -> usize {
        self.jobs.len()
    }

    fn residues(&mut self, ranges: &[Range<usize>]) -> Vec<C::Sum> {
        let Self { jobs, points, weights, threads, .. } = &*self;
        let generator = C::GENERATOR;
        let lists = |range: &Range<usize>| {
            let places: Vec<_> = range.clone().collect();
            let mut of_keys = threads.map_chunks(&places, TERMS_AT_ONCE, |places| {
                let part = places[0]..places[0] + places.len();
                let terms = Job::weighted_terms(&generator, &jobs[part.clone()], &weights[part]);
                terms.into_iter().map(|(point, k)| (point, k.multiplier())).collect()
            });
            let mut of_hints = threads.map_chunks(&places, TERMS_AT_ONCE, |places| {
                places.iter().map(|&job| (points[job], -weights[job].multiplier())).collect()
            });
            if range.len() < APART {
                of_keys.append(&mut of_hints);
            }
            [of_keys, of_hints]
        };
        let lists = threads.map(ranges, lists);
        let sums =
            msm::sums::<C>(&lists.iter().flatten().map(Vec::as_slice).collect::<Vec<_>>(), threads);
        sums.as_chunks().0.iter().map(|[of_keys, of_hints]| C::add(of_keys, of_hints)).collect()
    }

    fn hold_alone(&mut self, positions: &[usize]) -> Vec<bool> {
        positions.iter().for_each(|&position| self.is_decided[position] = true);
        (self.exactly)(&positions.iter().map(|&position| self.jobs[position]).collect::<Vec<_>>())
    }

    fn is_neutral(residue: &C::Sum) -> bool {
        C::normalize(&[*residue])[0].is_identity()
    }

    fn quotient(whole: &C::Sum, part: &C::Sum) -> C::Sum {
        C::add_point(whole, &C::negate(&C::normalize(&[*part])[0]))
    }

    fn price(&self, size: usize) -> Price {
        let size = size.min(self.jobs.len());
        let each =
            sum_cost::<C>(size, (size * self.signers).div_ceil(self.jobs.len())) / size as f64;
        // A test also pays for its terms, and the job that it singles out is decided once more.
        Price { first: each, again: 1.5 * each }
    }

    fn price_alone(&self) -> f64 {
        multiply_cost::<C>(self.jobs.len())
    }
}
