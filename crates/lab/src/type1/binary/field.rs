//! The field `F_q` of a curve: the arithmetic of the Koblitz curves, with its products counted.

use std::ops::{Add, Mul};

use sigsieve_arith::binary::{Binary, Polynomial};
use sigsieve_arith::{Field, Numbered, Ring};

use super::Extensible;
use crate::tally::{Counted, Tally};

/// `z^M + z^K + 1`. With both exponents odd, square roots are cheap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Trinomial<const M: usize, const K: usize>;

impl<const M: usize, const K: usize> Polynomial for Trinomial<M, K> {
    const DEGREE: usize = M;
    const TERMS: &'static [usize] = &[K, 0];
}

/// A polynomial modulo `P`, in `N` limbs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fq<P, const N: usize>(pub Binary<P, N>);

/// A binary field of odd degree `m`. The curves are generic over it so that tests can shrink them.
pub trait Ground: Numbered + Extensible {
    /// The square root.
    fn sqrt(self) -> Self;
    /// The half trace: a root of `y² + y = self`, if there is one.
    fn solve_quadratic(self) -> Option<Self>;

    /// The constant coefficient.
    fn is_odd(self) -> bool {
        self.to_limbs().as_ref()[0] & 1 == 1
    }
}

signless!([P: Polynomial, const N: usize] Fq<P, N>);

impl<P: Polynomial, const N: usize> Add for Fq<P, N> {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl<P: Polynomial, const N: usize> Mul for Fq<P, N> {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        // Always on, so that the code which is counted is the code which is timed.
        Counted::product();
        Self(self.0 * other.0)
    }
}

impl<P: Polynomial, const N: usize> Ring for Fq<P, N> {
    #[inline]
    fn square(self) -> Self {
        Self(self.0.square())
    }
}

impl<P: Polynomial, const N: usize> Field for Fq<P, N> {
    const ZERO: Self = Self(Binary::ZERO);
    const ONE: Self = Self(Binary::ONE);

    fn invert(self) -> Self {
        Self(self.0.invert())
    }
}

impl<P: Polynomial, const N: usize> Numbered for Fq<P, N> {
    type Limbs = [u64; N];

    const BITS: usize = P::DEGREE;

    fn from_limbs(limbs: [u64; N]) -> Option<Self> {
        Binary::from_limbs(limbs).map(Self)
    }

    fn to_limbs(self) -> [u64; N] {
        self.0.to_limbs()
    }
}

/// `ν = 1`, whose trace is 1 since the degree is odd.
impl<P: Polynomial, const N: usize> Extensible for Fq<P, N> {
    #[inline]
    fn times_nu(self) -> Self {
        self
    }
}

impl<P: Polynomial, const N: usize> Ground for Fq<P, N> {
    #[inline]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    fn solve_quadratic(self) -> Option<Self> {
        self.0.solve_quadratic().map(Self)
    }
}
