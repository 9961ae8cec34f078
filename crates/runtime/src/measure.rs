//! Times the operations that the compiler prices.

use std::hint::black_box;
use std::time::Instant;

use sigsieve_arith::bls12_381::{Bls12381, Codec, G1, G2, Gt, Scalar, Tag, reference_pairing};
use sigsieve_arith::msm::{self, Multiplier};
use sigsieve_arith::{Group, Pairing, Partner, Subgroup, Threads};
use sigsieve_sdl::{Costs, GroupCosts};

use crate::element::Source;

const RUNS: usize = 9;
const TERMS: usize = 256;
const PAIRS: usize = 16;

/// The median time of `count` operations that `work` does, for each, to a hundredth of a microsecond.
fn time<T>(count: usize, work: impl Fn() -> T) -> f64 {
    let mut times: [_; RUNS] = std::array::from_fn(|_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    });
    times.sort_unstable();
    (times[RUNS / 2].as_secs_f64() * 1e8 / count as f64).round() / 100.0
}

fn digest(index: usize) -> [u8; 64] {
    Tag::new(b"costs").digest(&index.to_be_bytes())
}

/// The times of a product, and of a term of a long sum.
fn sums<G: Group>(points: &[G::Point]) -> (f64, f64) {
    let weight = |index| Multiplier::from(u128::from_be_bytes(digest(index).as_chunks().0[0]));
    let terms: Vec<_> = points.iter().zip((0..).map(weight)).collect();
    let product = time(points.len(), || {
        points.iter().fold(G::lift(&G::IDENTITY), |sum, point| G::add_point(&sum, point))
    });
    (product, time(points.len(), || msm::sums::<G>(&[&terms], &Threads::default())))
}

fn of_source<G: Source>() -> (GroupCosts, Vec<G::Point>) {
    let hash = |index: usize| G::reference_hash(b"costs", &[], &index.to_be_bytes());
    let points: Vec<_> = (0..TERMS).map(hash).collect();
    let ((product, term), encoded) = (sums::<G>(&points), G::compress(&points[0]));
    let power = time(1, || G::reference_multiple(&points[0], Scalar::from_wide(&digest(0)), false));
    let membership =
        time(1, || G::reference_decode(&encoded).is_ok_and(|point| G::reference_contains(&point)));
    (GroupCosts { product, power, term, hash: time(1, || hash(0)), membership }, points)
}

/// The table of costs on this machine, on one thread. It takes about half a second.
pub fn measure_costs() -> Costs {
    let ((g1, ps), (g2, qs)) = (of_source::<G1>(), of_source::<G2>());
    let pairings = |count| {
        let pairs = ps.iter().zip(&qs).take(count).map(|(p, q)| (p, Partner::Point(q))).collect();
        Bls12381::finish(&Bls12381::miller_loops(&[pairs]))
    };
    let (one, many) = (time(1, || pairings(1)), time(1, || pairings(PAIRS + 1)));
    let pairing = ((many - one).max(0.0) / PAIRS as f64).round();

    let base = reference_pairing(&[(G1::GENERATOR, G2::GENERATOR)]);
    let targets: Vec<_> =
        std::iter::successors(Some(base), |&power| Some(power * base)).take(TERMS).collect();
    let (product, term) = sums::<Gt>(&targets);
    let exponent = sigsieve_arith::ScalarField::multiplier(Scalar::from_wide(&digest(0)));
    let power = time(1, || msm::sums::<Gt>(&[&[(&base, exponent)]], &Threads::default()));
    let gt =
        GroupCosts { product, power, term, hash: 0.0, membership: time(1, || Gt::contains(&base)) };
    Costs { pairing, final_exponentiation: (one - pairing).max(0.0).round(), g1, g2, gt }
}
