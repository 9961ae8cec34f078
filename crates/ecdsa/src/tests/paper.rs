//! Exact decisions would hide an algorithm that never clears anything, so these look underneath.

use std::sync::Mutex;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sigsieve_arith::dsa::curves::{K163, K233, P256};
use sigsieve_arith::dsa::{DsaCurve, multiply_each};
use sigsieve_arith::{Field, Threads};
use sigsieve_engine::fresh_weights;

use super::{ALGORITHMS, random};
use crate::Algorithm;
use crate::job::{Hint, Job};
use crate::point::to_sec1;

/// A key, and the points and jobs of valid signatures under it.
struct Signer<C: DsaCurve> {
    key: C::Point,
    points: Vec<C::Point>,
    hints: Vec<Vec<u8>>,
    scalars: Vec<[C::Scalar; 2]>,
}

impl<C: DsaCurve> Signer<C> {
    fn new(count: usize, rng: &mut ChaCha8Rng) -> Self {
        let logs: Vec<C::Scalar> = (0..=count).map(|_| random(rng)).collect();
        let mut points = multiply_each::<C>(&vec![C::GENERATOR; count + 1], &logs);
        let key = points.remove(0);
        let scalars = logs[1..]
            .iter()
            .map(|&k| (k, random(rng)))
            .map(|(k, u2)| [k - u2 * logs[0], u2])
            .collect();
        Self {
            key,
            hints: points.iter().map(|point| to_sec1::<C>(point, true)).collect(),
            points,
            scalars,
        }
    }

    fn jobs(&self) -> Vec<Job<'_, C>> {
        let job = |index: usize| {
            let ([u1, u2], r) = (self.scalars[index], C::reduced_x(&self.points[index]).unwrap());
            Job { key: &self.key, u1, u2, r, hint: Some(Hint::Point(&self.hints[index])) }
        };
        (0..self.points.len()).map(job).collect()
    }
}

fn groups_of_any_size_are_decided<C: DsaCurve>() {
    let signer = Signer::<C>::new(7, &mut ChaCha8Rng::seed_from_u64(1));
    for algorithm in ALGORITHMS {
        for t in 1..=if algorithm == Algorithm::S1 { 6 } else { 7 } {
            let mut jobs = signer.jobs();
            // But for N′, the signs of the points must not matter.
            let flip = |point: &C::Point| {
                if algorithm == Algorithm::NPrime {
                    *point
                } else {
                    C::decompress(&[(point.x(), true)])[0].unwrap()
                }
            };
            let points: Vec<_> = signer.points[..t].iter().map(flip).collect();
            let accepts = |jobs: &[Job<'_, C>]| {
                algorithm.accepts(
                    &jobs[..t].iter().collect::<Vec<_>>(),
                    &points,
                    &fresh_weights(t, t),
                )
            };
            assert!(accepts(&jobs), "{algorithm:?}, t = {t}");
            jobs[t / 2].u1 = jobs[t / 2].u1 + C::Scalar::ONE;
            assert!(!accepts(&jobs), "{algorithm:?}, t = {t}");
        }
    }
}

/// Two errors that cancel pass with equal multipliers, which is why none can be chosen.
fn the_multipliers_are_needed_and_have_a_bit_for_each_sign<C: DsaCurve>() {
    let (signer, threads) =
        (Signer::<C>::new(19, &mut ChaCha8Rng::seed_from_u64(2)), Threads::default());
    for algorithm in ALGORITHMS {
        let (mut jobs, asked) = (signer.jobs(), Mutex::new(Vec::new()));
        let fresh = |count, extra_bits| {
            asked.lock().unwrap().push((count, extra_bits));
            fresh_weights(count, extra_bits)
        };
        assert_eq!(algorithm.clear(&jobs.iter().collect::<Vec<_>>(), &fresh, &threads), [true; 19]);
        let signs = |count| if algorithm == Algorithm::NPrime { 0 } else { count };
        assert!(
            asked.lock().unwrap().iter().all(|&(count, extra_bits)| extra_bits == signs(count))
        );

        (jobs[0].u1, jobs[1].u1) = (jobs[0].u1 + C::Scalar::ONE, jobs[1].u1 - C::Scalar::ONE);
        let jobs: Vec<_> = jobs.iter().collect();
        assert_eq!(
            algorithm.clear(&jobs, &|count, _| vec![C::Scalar::ONE; count], &threads),
            [true; 19]
        );
        assert_eq!(algorithm.clear(&jobs, &fresh, &threads)[..2], [false; 2]);
    }
}

#[test]
fn on_a_prime_curve() {
    groups_of_any_size_are_decided::<P256>();
    the_multipliers_are_needed_and_have_a_bit_for_each_sign::<P256>();
}

#[test]
fn on_koblitz_curves() {
    groups_of_any_size_are_decided::<K163>();
    groups_of_any_size_are_decided::<K233>();
    the_multipliers_are_needed_and_have_a_bit_for_each_sign::<K233>();
}
