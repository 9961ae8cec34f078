//! What only known weights can show: that all of each one reaches the sums, and that none hides a
//! point of small order.

use std::sync::Mutex;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sigsieve_arith::dsa::curves::{K233, P256};
use sigsieve_arith::dsa::{DsaCurve, Radix};
use sigsieve_arith::{Field, Group, Threads};
use sigsieve_engine::{Searcher, fresh_weights};

use super::{ALGORITHMS, random};
use crate::auto::Auto;
use crate::hinted::TERMS_AT_ONCE;
use crate::job::{Hint, Job};
use crate::point::to_sec1;
use crate::tables::Tables;

type Scalar = <P256 as Radix>::Scalar;

/// The first multiples of the generator, and their encodings.
struct Multiples(Vec<(<P256 as Group>::Point, Vec<u8>)>);

impl Multiples {
    fn new(count: usize) -> Self {
        let next = |sum: &_| Some(P256::add_point(sum, &P256::GENERATOR));
        let sums = std::iter::successors(Some(P256::lift(&P256::GENERATOR)), next).take(count);
        let points = P256::normalize(&sums.collect::<Vec<_>>());
        Self(points.into_iter().map(|point| (point, to_sec1::<P256>(&point, false))).collect())
    }

    /// A job for each multiple, which is both its key and its point R. The first and the last fail,
    /// by errors that cancel under these weights and no others.
    fn jobs_cancelling_under(&self, weights: &[Scalar]) -> Vec<Job<'_, P256>> {
        let (mut rng, mut jobs) = (ChaCha8Rng::seed_from_u64(1), Vec::new());
        let mut logarithm = Scalar::ZERO;
        for (key, encoding) in &self.0 {
            logarithm = logarithm + Scalar::ONE;
            let (u2, r): (Scalar, _) = (random(&mut rng), P256::reduced_x(key).unwrap());
            let hint = Some(Hint::Point(encoding));
            jobs.push(Job { key, u1: logarithm - u2 * logarithm, u2, r, hint });
        }
        let last = jobs.len() - 1;
        (jobs[0].u1, jobs[last].u1) = (jobs[0].u1 + weights[last], jobs[last].u1 - weights[0]);
        jobs
    }
}

#[test]
fn each_hinted_job_is_multiplied_by_all_of_its_own_weight() {
    let count = TERMS_AT_ONCE + 10;
    let (multiples, foreseen) = (Multiples::new(count), fresh_weights(count, 0));
    let jobs = multiples.jobs_cancelling_under(&foreseen);
    let failures = |weights: Vec<Scalar>| {
        let (tables, searcher) = (Tables::new(1 << 20), Searcher::rigid());
        let auto = Auto { tables, searcher, threads: Threads::default() };
        let unused = Mutex::new(weights);
        let draw = |count: usize, _| unused.lock().unwrap().drain(..count).collect();
        let holds = auto.decide(&jobs.iter().collect::<Vec<_>>(), Some(&draw));
        (0..count).filter(|&job| !holds[job]).collect::<Vec<_>>()
    };
    assert_eq!(failures(foreseen), [0; 0]);
    assert_eq!(failures(fresh_weights(count, 0)), [0, count - 1]);
}

#[test]
fn the_papers_algorithms_multiply_by_whole_weights() {
    let (multiples, foreseen) = (Multiples::new(3), fresh_weights(3, 3));
    let jobs = multiples.jobs_cancelling_under(&foreseen);
    let (jobs, threads) = (jobs.iter().collect::<Vec<_>>(), Threads::default());
    for algorithm in ALGORITHMS {
        assert_eq!(algorithm.clear(&jobs, &|_, _| foreseen.clone(), &threads), [true; 3]);
        assert_eq!(algorithm.clear(&jobs, &fresh_weights, &threads), [false; 3]);
    }
}

/// Were the point not tested, half of all multipliers would.
#[test]
fn no_multiplier_hides_a_part_of_order_two_in_r() {
    let (key, one) = (K233::GENERATOR, <K233 as Radix>::Scalar::ONE);
    let torsion = K233::point(Field::ZERO, Field::ONE).unwrap();
    let shifted = K233::normalize(&[K233::add_point(&K233::lift(&key), &torsion)])[0];
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for (point, is_right) in [(key, true), (shifted, false)] {
        let (r, encoding) = (K233::reduced_x(&point).unwrap(), to_sec1::<K233>(&point, false));
        let hint = Some(Hint::Point(&encoding));
        let job = Job::<K233> { key: &key, u1: one + one, u2: -one, r, hint };
        for algorithm in [crate::Algorithm::N, crate::Algorithm::NPrime].repeat(16) {
            let multiplier = random(&mut rng);
            let cleared = algorithm.clear(&[&job], &|_, _| vec![multiplier], &Threads::default());
            assert_eq!(cleared, [is_right], "{algorithm:?}");
        }
    }
}
