//! Seeded laws, and each fast path against a plain twin.

mod boneh_shacham;
mod fields;
mod groups;
mod pairings;
mod torsion;

use num_bigint::{BigInt, BigUint};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sigsieve_arith::limbs::resize;
use sigsieve_arith::msm::Multiplier;
use sigsieve_arith::{Field, Group, Numbered, Ring};

use super::parameters::{N, P, uniform};
use super::source::{settle, total};
use super::tower::Storey;
use super::*;
use crate::Flaw;
use crate::integers::{integer, plain_power};

fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

fn random<F: Storey>(rng: &mut ChaCha8Rng) -> F {
    F::from_digits(&mut || uniform(&mut std::iter::repeat_with(|| rng.random())))
}

fn random_member<G: Source>(rng: &mut ChaCha8Rng) -> G::Point {
    G::hash(b"test", &rng.random::<[u8; 8]>())
}

/// Extremes, and then `count` random scalars.
fn scalars(rng: &mut ChaCha8Rng, count: usize) -> Vec<Scalar> {
    let small = [Scalar::ZERO, Scalar::ONE, Scalar::ONE.double().invert()];
    let random = (0..count).map(|_| random_scalar(rng));
    small.into_iter().flat_map(|scalar| [scalar, -scalar]).skip(1).chain(random).collect()
}

/// By doubling and adding.
fn plain_times<G: Group>(point: G::Point, integer: impl Into<BigInt>) -> G::Point {
    let limbs: [u64; 40] = resize(&integer.into().to_biguint().unwrap().to_u64_digits());
    settle::<G>(G::multiply(&G::lift(&point), &Multiplier::from_limbs(limbs)))
}

fn whole(scalar: Scalar) -> BigUint {
    integer(&scalar.to_limbs())
}

fn plus<G: Group>(left: G::Point, right: G::Point) -> G::Point {
    total::<G>(&[left, right])
}
