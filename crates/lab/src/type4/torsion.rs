//! `E[n]` as the pairs of `G1 × T0`, which is section 3.1 of the paper.

use std::marker::PhantomData;

use sigsieve_arith::{Group, GroupCosts, Jacobian};

use super::{Fp, Fp2, G1, G1Point, Scalar, Source, T0, T0Point, Tally, Uncounted};
use crate::Flaw;

/// The group `E[n]`. Its order is `n²`, so it is not cyclic.
pub struct En<T = Uncounted>(PhantomData<T>);

/// The element `Q₁ + Q₂` of [`En`], kept as `(Q₁, Q₂)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Torsion<T = Uncounted>(pub G1Point<T>, pub T0Point<T>);

impl<T: Tally> Torsion<T> {
    /// The component in `G1`: a twelfth of the trace.
    pub fn psi(self) -> G1Point<T> {
        self.0
    }

    /// The component in `T0`: the point less its [`psi`](Self::psi).
    pub fn rho(self) -> T0Point<T> {
        self.1
    }
}

impl<T: Tally> From<G1Point<T>> for Torsion<T> {
    fn from(point: G1Point<T>) -> Self {
        Self(point, T0::IDENTITY)
    }
}

impl<T: Tally> Group for En<T> {
    type Point = Torsion<T>;
    type Sum = (Jacobian<Fp<T>>, Jacobian<Fp2<T>>);

    const IDENTITY: Torsion<T> = Torsion(G1::IDENTITY, T0::IDENTITY);

    fn costs() -> GroupCosts {
        T0::<T>::costs()
    }

    fn negate(point: &Torsion<T>) -> Torsion<T> {
        Torsion(-point.0, -point.1)
    }

    fn lift(point: &Torsion<T>) -> Self::Sum {
        (G1::lift(&point.0), T0::lift(&point.1))
    }

    fn normalize(sums: &[Self::Sum]) -> Vec<Torsion<T>> {
        let (firsts, seconds): (Vec<_>, Vec<_>) = sums.iter().copied().unzip();
        let pairs = G1::normalize(&firsts).into_iter().zip(T0::normalize(&seconds));
        pairs.map(|(first, second)| Torsion(first, second)).collect()
    }

    fn double(sum: &Self::Sum) -> Self::Sum {
        (G1::double(&sum.0), T0::double(&sum.1))
    }

    fn add(left: &Self::Sum, right: &Self::Sum) -> Self::Sum {
        (G1::add(&left.0, &right.0), T0::add(&left.1, &right.1))
    }

    fn add_point(sum: &Self::Sum, point: &Torsion<T>) -> Self::Sum {
        (G1::add_point(&sum.0, &point.0), T0::add_point(&sum.1, &point.1))
    }
}

impl<T: Tally> Source for En<T> {
    const BITS: usize = G1::<T>::BITS + T0::<T>::BITS;

    /// It generates only one of the `n + 1` subgroups of order `n`.
    fn generator() -> Torsion<T> {
        Torsion(G1::generator(), T0::generator())
    }

    fn sum(terms: &[(Torsion<T>, Scalar)]) -> Torsion<T> {
        let (firsts, seconds): (Vec<_>, Vec<_>) =
            terms.iter().map(|&(point, scalar)| ((point.0, scalar), (point.1, scalar))).unzip();
        Torsion(G1::sum(&firsts), T0::sum(&seconds))
    }

    /// The paper's fast hash. The result lies in neither `G1` nor `T0`, as its Remark 3 asks.
    fn hash(tag: &[u8], message: &[u8]) -> Torsion<T> {
        Torsion(G1::hash(tag, message), T0::hash(tag, message))
    }

    fn contains(point: Torsion<T>) -> bool {
        T0::contains(point.1)
    }

    fn compress(point: Torsion<T>) -> Vec<bool> {
        [G1::compress(point.0), T0::compress(point.1)].concat()
    }

    fn decompress(bits: &[bool]) -> Result<Torsion<T>, Flaw> {
        if bits.len() != Self::BITS {
            return Err(Flaw::Encoding);
        }
        let (first, second) = bits.split_at(G1::<T>::BITS);
        Ok(Torsion(G1::decompress(first)?, T0::decompress(second)?))
    }
}
