//! Scalars in base `τ`, after Solinas, "Efficient Arithmetic on Koblitz Curves".
//!
//! The Frobenius map `τ(x, y) = (x², y²)` satisfies `τ² = μτ - 2`, where `μ` is 1 if `a = 1` and else
//! -1. A pair `[r₀, r₁]` stands for `r₀ + r₁τ`. On members `δ = 1 + τ + … + τ^(m-1)` acts as zero, so
//! a scalar is first reduced modulo `δ`, which leaves about `m` digits.

use super::lattice::{Half, Lattice};
use super::variable::{DIGITS, Digit, WIDTH};
use crate::msm::Multiplier;

const BASE: i64 = 1 << WIDTH;

pub(super) struct Tau {
    mu_is_negative: bool,
    multiples_of_delta: Lattice,
    /// The integer that `τ` is congruent to modulo `τ^WIDTH`.
    residue: i64,
    /// For each positive digit, the element of least norm that is congruent to it.
    pub(super) digits: [[i64; 2]; DIGITS],
}

impl Tau {
    pub(super) const fn new(a: bool, degree: usize, n: &[u64]) -> Self {
        const fn times_tau([r0, r1]: [Half; 2], a: bool) -> [Half; 2] {
            [r1.plus(r1).negated_if(true), r0.plus(r1.negated_if(!a))]
        }
        let (mut delta, mut terms) = ([Half::ZERO; 2], 0);
        while terms < degree {
            delta = times_tau(delta, a);
            (delta[0], terms) = (delta[0].plus(Half::small(1)), terms + 1);
        }

        let (mu, mut residue) = (if a { 1 } else { -1 }, 0);
        while (residue * residue - mu * residue + 2) % BASE != 0 {
            residue += 2;
        }
        let (mut digits, mut norms, mut candidate) = ([[0; 2]; DIGITS], [i64::MAX; DIGITS], 0);
        while candidate < BASE * BASE {
            let (r0, r1) = (candidate / BASE - BASE / 2, candidate % BASE - BASE / 2);
            let digit = (r0 + r1 * residue).rem_euclid(BASE) as usize;
            let norm = r0 * r0 + mu * r0 * r1 + 2 * r1 * r1;
            if digit % 2 == 1 && digit / 2 < DIGITS && norm < norms[digit / 2] {
                (digits[digit / 2], norms[digit / 2]) = ([r0, r1], norm);
            }
            candidate += 1;
        }
        let multiples_of_delta = Lattice::new([delta, times_tau(delta, a)], n);
        Self { mu_is_negative: !a, multiples_of_delta, residue, digits }
    }

    /// The non-adjacent form: take off the digit that leaves a multiple of `τ^WIDTH`, and divide.
    pub(super) fn expand<const N: usize>(
        &self,
        k: Multiplier<[u64; N]>,
        mut visit: impl FnMut(Digit),
    ) {
        let (mut rest, mut position) = (self.multiples_of_delta.split(k), 0);
        while rest != [Half::ZERO; 2] {
            if rest[0].lowest() % 2 != 0 {
                let congruent = rest[0].lowest() % BASE + rest[1].lowest() % BASE * self.residue;
                let digit = (congruent + BASE / 2).rem_euclid(BASE) - BASE / 2;
                visit(Digit::new(0, position, digit as i32));
                for (part, taken) in
                    rest.iter_mut().zip(self.digits[digit.unsigned_abs() as usize / 2])
                {
                    *part = part.plus(Half::small(-taken * digit.signum()));
                }
            }
            let half = rest[0].halved();
            rest = [rest[1].plus(half.negated_if(self.mu_is_negative)), half.negated_if(true)];
            position += 1;
        }
    }
}
