//! The lines of the Miller loop.
//!
//! The line with slope `λ` through a point `T` of the twist takes at `P` the value
//! `(λ·xT - yT) - λ·xP·w² + yP·w³`. Factors from Fp2 vanish in the final exponentiation, so `T` stays
//! in homogeneous coordinates and the line is scaled by the slope's denominator.

use super::fp2::Quadratic;
use crate::Affine;

/// The coefficients of `1`, `xP·w²` and `yP·w³`.
#[derive(Clone, Copy)]
pub(super) struct Line<F>([F; 3]);

impl<F: Quadratic> Line<F> {
    /// The coefficients of `1`, `w²` and `w³` in the value at `point`.
    #[inline(always)]
    pub(super) fn at(&self, point: &Affine<F::Base>) -> [F; 3] {
        [self.0[0], self.0[1].scale(point.x), self.0[2].scale(point.y)]
    }
}

/// The running multiple `(x / z, y / z)` of a member of G2 other than the identity.
///
/// The multiples stay below the group order, so the formulas meet no exception.
pub(super) struct Walker<F> {
    x: F,
    y: F,
    z: F,
}

impl<F: Quadratic> Walker<F> {
    #[inline(always)]
    pub(super) fn new(start: &Affine<F>, one: F) -> Self {
        Self { x: start.x, y: start.y, z: one }
    }

    /// Doubles, and returns the tangent.
    #[inline(always)]
    pub(super) fn double(&mut self) -> Line<F> {
        let (yy, zz) = (self.y.square(), self.z.square());
        let two_yz = (self.y + self.z).square() - yy - zz;
        let three_bzz = zz.times_xi().double().double().triple();
        let nine_bzz = three_bzz.triple();
        let line = Line([yy - three_bzz, -self.x.square().triple(), two_yz]);
        self.x = (self.x * self.y).double() * (yy - nine_bzz);
        self.y = (yy + nine_bzz).square() - three_bzz.double().square().triple();
        self.z = yy.double().double() * two_yz;
        line
    }

    /// Adds `point`, and returns the chord.
    #[inline(always)]
    pub(super) fn add(&mut self, point: &Affine<F>) -> Line<F> {
        let (rise, run) = (self.y - point.y * self.z, self.x - point.x * self.z);
        let run2 = run.square();
        let (run3, scaled_x) = (run2 * run, run2 * self.x);
        let new_x = run3 + self.z * rise.square() - scaled_x.double();
        self.x = run * new_x;
        self.y = rise * (scaled_x - new_x) - self.y * run3;
        self.z = self.z * run3;
        Line([rise * point.x - run * point.y, -rise, run])
    }
}
