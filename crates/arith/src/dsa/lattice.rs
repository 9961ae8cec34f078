//! Splitting a scalar `k` into halves with `k₀ + k₁·λ = k` modulo `n`, where an endomorphism acts on
//! members as `λ` does.
//!
//! The pairs that act as zero form a lattice. Taking any of its vectors from `(k, 0)` is right, and
//! rounding to a near one leaves short halves. So the precision of the rounding affects time alone.

use crate::limbs;
use crate::msm::Multiplier;

const LIMBS: usize = 5;

/// A signed integer in two's complement, with room for half of the longest scalar and some bits.
/// Intermediate values may wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Half([u64; LIMBS]);

impl Half {
    pub(super) const ZERO: Self = Self::small(0);

    pub(super) const fn small(value: i64) -> Self {
        let mut limbs = [(value >> 63) as u64; LIMBS];
        limbs[0] = value as u64;
        Self(limbs)
    }

    /// Hex digits, perhaps after a minus sign.
    pub(super) const fn from_hex(text: &str) -> Self {
        let is_negative = text.as_bytes()[0] == b'-';
        Self(limbs::from_hex(text.split_at(is_negative as usize).1)).negated_if(is_negative)
    }

    #[inline]
    pub(super) const fn plus(self, other: Self) -> Self {
        Self(limbs::add(self.0, &other.0).0)
    }

    #[inline]
    pub(super) const fn negated_if(self, condition: bool) -> Self {
        if condition { Self(limbs::subtract([0; LIMBS], &self.0).0) } else { self }
    }

    /// Half of an even number.
    #[inline]
    pub(super) fn halved(self) -> Self {
        let above =
            |limb: usize| self.0.get(limb + 1).copied().unwrap_or(self.is_negative().into());
        Self(std::array::from_fn(|limb| self.0[limb] >> 1 | above(limb) << 63))
    }

    /// The value modulo 2⁶⁴.
    #[inline]
    pub(super) fn lowest(self) -> i64 {
        self.0[0] as i64
    }

    pub(super) fn multiplier(self) -> Multiplier<[u64; LIMBS]> {
        Multiplier::from_limbs(self.magnitude()).negated_if(self.is_negative())
    }

    const fn is_negative(self) -> bool {
        self.0[LIMBS - 1] >> 63 == 1
    }

    const fn magnitude(self) -> [u64; LIMBS] {
        self.negated_if(self.is_negative()).0
    }

    fn times(self, other: Self) -> Self {
        let mut product = [0; 2 * LIMBS];
        limbs::multiply(&self.0, &other.0, &mut product);
        Self(limbs::resize(&product))
    }
}

/// The limbs of the longest scalar.
const SCALAR_LIMBS: usize = 9;

pub(super) struct Lattice {
    basis: [[Half; 2]; 2],
    /// The coordinates of `(1, 0)` in that basis, in fixed point with as many limbs as a scalar.
    coordinates: [Half; 2],
}

impl Lattice {
    /// From a short basis whose determinant is `+n`.
    pub(super) const fn new(basis: [[Half; 2]; 2], n: &[u64]) -> Self {
        const fn divided(value: Half, n: &[u64]) -> Half {
            let divisor = limbs::resize::<SCALAR_LIMBS>(n);
            let quotient = limbs::divide_shifted(&value.magnitude(), 64 * n.len(), &divisor).0;
            Half(limbs::resize(&quotient)).negated_if(value.is_negative())
        }
        Self {
            basis,
            coordinates: [divided(basis[1][1], n), divided(basis[0][1].negated_if(true), n)],
        }
    }

    #[inline]
    pub(super) fn split<const N: usize>(&self, k: Multiplier<[u64; N]>) -> [Half; 2] {
        let mut halves = [Half(limbs::resize(&k.limbs())), Half::ZERO];
        for (vector, coordinate) in self.basis.iter().zip(self.coordinates) {
            let mut product = [0; SCALAR_LIMBS + LIMBS];
            limbs::multiply(&k.limbs(), &coordinate.magnitude(), &mut product);
            let rounding = Half::small((product[N - 1] >> 63) as i64);
            let times = Half(limbs::resize(&product[N..])).plus(rounding);
            for (half, entry) in halves.iter_mut().zip(vector) {
                *half = half.plus(times.negated_if(!coordinate.is_negative()).times(*entry));
            }
        }
        halves.map(|half| half.negated_if(k.is_negative()))
    }

    /// Odd halves that act as these do, at most two bits longer. The determinant is odd, so the
    /// basis reaches every pair of parities.
    pub(super) fn made_odd(&self, halves: [Half; 2]) -> [Half; 2] {
        let plus = |[a, b]: [Half; 2], [c, d]: [Half; 2]| [a.plus(c), b.plus(d)];
        let [first, second] = self.basis;
        let moved =
            [[Half::ZERO; 2], first, second, plus(first, second)].map(|by| plus(halves, by));
        let is_odd = |halves: &[Half; 2]| halves.iter().all(|half| half.lowest() & 1 == 1);
        moved.into_iter().find(is_odd).expect("one of four parities")
    }
}
