//! Multiples by way of an endomorphism `φ` that multiplies by `λ`.
//!
//! A scalar `k` is written as `Σ kᵢ·λⁱ` modulo `n` with short `kᵢ`, and `k·P` is `Σ kᵢ·φⁱ(P)`. The
//! `kᵢ` are what is left of `(k, 0, …)` after taking away a near vector that stands for zero.

use std::sync::LazyLock;

use num_bigint::BigInt;
use sigsieve_arith::{Group, Numbered};

use super::Scalar;
use super::parameters::{N, at_z};
use super::windows::sum_over_images;
use crate::integers::integer;

/// The width of the windows.
const WIDTH: usize = 5;

/// Two parts of 128 bits, after Gallant, Lambert and Vanstone. `λ = 36z³ + 18z² + 6z + 1`.
pub(super) static OF_G1: LazyLock<Lattice> = LazyLock::new(|| {
    Lattice::new([[&[1, 2], &[0, -2, -6]], [&[1, 4, 6], &[1, 2]]], [&[1, 2], &[0, 2, 6]])
});

/// Four parts of 65 bits, from Galbraith and Scott, "Exponentiation in pairing-friendly groups
/// using homomorphisms". `λ = 6z²`, which is `p` modulo `n`.
pub(super) static OF_T0: LazyLock<Lattice> = LazyLock::new(|| {
    Lattice::new(
        [
            [&[1, 1], &[0, 1], &[0, 1], &[0, -2]],
            [&[1, 2], &[0, -1], &[-1, -1], &[0, -1]],
            [&[0, 2], &[1, 2], &[1, 2], &[1, 2]],
            [&[-1, 1], &[2, 4], &[1, -2], &[-1, 1]],
        ],
        [&[1, 3, 2], &[0, 1, 8, 12], &[0, 1, 4, 6], &[0, -1, -2]],
    )
});

/// Short vectors `b` with `Σ bᵢ·λⁱ = 0` modulo `n`, each with its weight in `(n, 0, …)`.
pub(super) struct Lattice(Vec<(Vec<BigInt>, BigInt)>);

impl Lattice {
    /// Each entry is a polynomial in `z`.
    fn new<const D: usize>(basis: [[&[i8]; D]; D], weights: [&[i8]; D]) -> Self {
        Self(basis.map(|row| row.map(at_z).into()).into_iter().zip(weights.map(at_z)).collect())
    }

    /// The short parts of `scalar`, by Babai's rounding.
    pub(super) fn split(&self, scalar: Scalar) -> Vec<BigInt> {
        let (scalar, n) = (BigInt::from(integer(&scalar.to_limbs())), BigInt::from(N.clone()));
        let mut parts = vec![BigInt::ZERO; self.0.len()];
        for (row, weight) in &self.0 {
            let halves = 2 * &scalar * weight / &n;
            let nearest: BigInt = &halves - &halves / 2;
            parts.iter_mut().zip(row).for_each(|(part, entry)| *part -= &nearest * entry);
        }
        parts[0] += scalar;
        parts
    }

    /// `Σ k·P`, for points on which `endomorphism` multiplies by `λ`.
    pub(super) fn sum<G: Group>(
        &self,
        endomorphism: fn(G::Point) -> G::Point,
        terms: &[(G::Point, Scalar)],
    ) -> G::Point {
        let parts: Vec<_> = terms.iter().map(|&(point, k)| (point, self.split(k))).collect();
        sum_over_images::<G>(endomorphism, &parts, WIDTH)
    }
}
