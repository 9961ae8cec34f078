//! The curves of ECDSA, and many multiplications on them in lock step.
//!
//! A curve is parameters: [`PrimeParameters`] or [`KoblitzParameters`]. There are two ways to
//! multiply: a [`Table`] for a point that recurs, and [`multiply_each`] for any other. Both use
//! complete operations, or vectors that decline a rare case, so that cannot disturb another result.

pub mod curves;
mod koblitz;
pub(crate) mod lanes;
mod lattice;
mod prime_curve;
mod table;
mod tau;
#[cfg(test)]
mod tests;
mod variable;

pub use koblitz::{Koblitz, KoblitzParameters};
pub use prime_curve::{Endomorphism, Prime, PrimeParameters};
pub use table::{Sums, Table, Windows};
pub use variable::{Radix, multiply_cost, multiply_each};

use crate::prime::Kernel;
use crate::{Affine, Field, Group, Numbered, PrimeField};

/// The curve `y² + a₁xy = x³ + a₂x² + a₄x + a₆`, where `a₁` is 0 or 1.
#[derive(Clone, Copy, Debug)]
pub struct Equation<F> {
    /// Whether `a₁` is 1, as on binary curves.
    pub has_xy: bool,
    /// `a₂`.
    pub a2: F,
    /// `a₄`.
    pub a4: F,
    /// `a₆`, which is not zero.
    pub a6: F,
}

impl<F: Field> Equation<F> {
    /// `a₁x`, which is minus the sum of the two `y` over `x`.
    #[inline]
    pub fn a1_times(&self, x: F) -> F {
        if self.has_xy { x } else { F::ZERO }
    }

    /// The right side.
    pub fn cubic(&self, x: F) -> F {
        ((x + self.a2) * x + self.a4) * x + self.a6
    }
}

/// A curve with a generator of a subgroup of prime order `n`, whose points are called members.
pub trait DsaCurve: Group<Point = Affine<Self::Base>> + Radix + Send + Sync {
    /// The field of the coordinates.
    type Base: Numbered<Limbs = <Self::Scalar as Numbered>::Limbs>;

    /// The curve.
    const EQUATION: Equation<Self::Base>;
    /// The generator.
    const GENERATOR: Self::Point;
    /// How many points the curve has for each member.
    const COFACTOR: u8;

    /// The point `(x, y)`, if that is on the curve.
    fn point(x: Self::Base, y: Self::Base) -> Option<Self::Point> {
        ((y + Self::EQUATION.a1_times(x)) * y == Self::EQUATION.cubic(x)).then_some(Affine { x, y })
    }

    /// The bit by which SEC 1 tells a point from its opposite.
    fn sign(point: &Self::Point) -> bool;

    /// The point with each `x` and [`sign`](Self::sign), if there is one.
    fn decompress(points: &[(Self::Base, bool)]) -> Vec<Option<Self::Point>>;

    /// What one point of [`decompress`](Self::decompress) costs, in nanoseconds.
    fn decompress_cost() -> f64;

    /// Whether a point of the curve is a member.
    fn is_member(point: &Self::Point) -> bool;

    /// `x(k·P)` without the `y` of `P`, for the `x` of a member. `None` if `k` is zero.
    fn x_of_multiple(x: Self::Base, k: Self::Scalar) -> Option<Self::Base>;

    /// The vector kernel of the field, if it has one on this processor.
    fn kernel() -> Option<Box<dyn Kernel<Self::Base>>> {
        None
    }

    /// The [gain](Kernel::gain) of that kernel, or 1.
    fn lane_gain() -> f64 {
        Self::kernel().map_or(1.0, |kernel| kernel.gain())
    }

    /// The `x` of a point modulo `n`, or `None` for the identity.
    #[inline]
    fn reduced_x(point: &Self::Point) -> Option<Self::Scalar> {
        (!point.is_identity()).then(|| Self::Scalar::reduce(point.x.to_limbs()))
    }
}
