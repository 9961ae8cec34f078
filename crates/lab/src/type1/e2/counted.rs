//! The base field again, counting its products. The pairing's own code runs on it.

use std::ops::{Add, Mul, Neg, Sub};

use sigsieve_arith::{Field, Ring};

use super::curve::Point;
use super::field::{Base, Fq};
use super::pairing::pair;
use super::tower::Fq6;
use crate::tally::{self, Tally, count};

/// The pairing, and the products in `F_q` that it took, squares included. The linear maps and the
/// final power's one inversion are not counted.
pub fn counted_pairing(left: Point<Fq>, right: Point<Fq>) -> (Fq6<Fq>, u64) {
    let counted = |point: Point<Fq>| Point(point.0.map(|coordinates| coordinates.map(Counted)));
    let (cost, value) = count(|| pair(counted(left), counted(right)));
    (value.map(|coefficient| coefficient.0), cost.products)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Counted(Fq);

impl Base for Counted {
    const DEGREE: usize = Fq::DEGREE;

    fn cube(self) -> Self {
        Self(self.0.cube())
    }

    fn cube_root(self) -> Self {
        Self(self.0.cube_root())
    }

    fn to_the_r(self) -> Self {
        Self(self.0.to_the_r())
    }

    fn products<const K: usize>(self, others: [Self; K]) -> [Self; K] {
        others.map(|other| self * other)
    }
}

impl Field for Counted {
    const ZERO: Self = Self(Fq::ZERO);
    const ONE: Self = Self(Fq::ONE);

    fn invert(self) -> Self {
        Self(self.0.invert())
    }
}

impl Ring for Counted {
    fn square(self) -> Self {
        self * self
    }
}

impl Mul for Counted {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        tally::Counted::product();
        Self(self.0 * other.0)
    }
}

impl Add for Counted {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Counted {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Counted {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}
