//! What testing a planned batch costs, in nanoseconds a claim. The search sizes its groups by this.

use sigsieve_arith::{Hashable, Pairing, msm};

use crate::plan::{Leaves, Plan, Star};
use crate::residues::{BLOCK, EDGES_FOR_LINES};
use crate::search::Price;
use crate::weights::WEIGHT_BITS;

/// The price of testing every aligned group of `size` positions.
pub(crate) fn in_groups<E: Pairing>(plan: &Plan, homes: &[Option<u32>], size: usize) -> Price {
    let tests = plan.order.len().div_ceil(size) as f64 * E::costs().test;
    let (mut first, mut again) = (tests, tests);
    for (star, home) in plan.stars.iter().zip(homes) {
        let pieces = pieces(plan, star, size);
        let (sum, pair) = (
            sum::<E>(star, (star.edges.len() / pieces).min(star.distinct_leaves), WEIGHT_BITS),
            pair::<E>(star),
        );
        first += pieces as f64 * (sum + pair);
        again += match pieces {
            1 if home.is_some() && size >= BLOCK => 0.0,
            1 => pair,
            _ => pieces as f64 * (sum + pair),
        };
    }
    let claims = plan.order.len() as f64;
    Price { first: first / claims, again: again / claims }
}

/// The price of testing each claim alone, without weights.
pub(crate) fn alone<E: Pairing>(plan: &Plan) -> f64 {
    let star =
        |star: &Star| pieces(plan, star, 1) as f64 * (sum::<E>(star, 1, 1) + pair::<E>(star));
    E::costs().test + plan.stars.iter().map(star).sum::<f64>() / plan.order.len() as f64
}

/// How many groups a star meets, at most.
fn pieces(plan: &Plan, star: &Star, size: usize) -> usize {
    let span = plan.span(star);
    star.edges.len().min((span.end - 1) / size - span.start / size + 1)
}

fn pair<E: Pairing>(star: &Star) -> f64 {
    let has_lines = star.leaves == Leaves::InG1 && star.edges.len() >= EDGES_FOR_LINES;
    if has_lines { E::costs().prepared_pair } else { E::costs().pair }
}

fn sum<E: Pairing>(star: &Star, count: usize, bits: usize) -> f64 {
    fn sum_in<G: Hashable>(star: &Star, count: usize, bits: usize) -> f64 {
        if star.has_hashed_leaves {
            msm::cost::<G::Cover>(count, bits) + G::from_cover_cost()
        } else {
            msm::cost::<G>(count, bits)
        }
    }
    match star.leaves {
        Leaves::InG1 => sum_in::<E::G1>(star, count, bits),
        Leaves::InG2 => sum_in::<E::G2>(star, count, bits),
    }
}
