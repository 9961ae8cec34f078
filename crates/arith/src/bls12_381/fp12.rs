//! The field of degree twelve, and its multiplicative group as the pairing's target.
#![allow(unsafe_code)]

use std::ptr::from_ref;

use super::{Fp2, blst_call, blst_operator};
use crate::{Field, Group, GroupCosts, Subgroup};

/// `Σ c[j][k]·vᵏ·wʲ` with `w² = v` and `v³ = 1 + i`, laid out as blst lays it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Fp12(pub(super) [[Fp2; 3]; 2]);

blst_operator!(Fp12, Mul, mul, blst_fp12_mul);

impl Fp12 {
    pub(super) const ONE: Self = Self([[Fp2::ONE, Fp2::ZERO, Fp2::ZERO], [Fp2::ZERO; 3]]);

    #[inline(never)]
    pub(super) fn square(self) -> Self {
        blst_call!(blst_fp12_sqr(self))
    }

    /// The square of an element of the cyclotomic subgroup.
    #[inline(never)]
    pub(super) fn cyclotomic_square(self) -> Self {
        blst_call!(blst_fp12_cyclotomic_sqr(self))
    }

    pub(super) fn invert(self) -> Self {
        blst_call!(blst_fp12_inverse(self))
    }

    /// The power `p⁶`, which in the cyclotomic subgroup is the inverse.
    pub(super) fn conjugate(self) -> Self {
        Self([self.0[0], self.0[1].map(|coefficient| -coefficient)])
    }

    /// The power `p^N`.
    pub(super) fn frobenius<const N: usize>(mut self) -> Self {
        const { assert!(N >= 1 && N <= 3) };
        let this = (&raw mut self).cast();
        // SAFETY: blst works in place, and has constants for these `N`.
        unsafe { blst::blst_fp12_frobenius_map(this, this, N) };
        self
    }

    /// Multiplies by `line[0] + line[1]·w² + line[2]·w³`.
    pub(super) fn absorb(&mut self, line: &[Fp2; 3]) {
        let this = (&raw mut *self).cast();
        // SAFETY: blst works in place, and `line` has the layout of its `blst_fp6`.
        unsafe { blst::blst_fp12_mul_by_xy00z0(this, this, from_ref(line).cast()) };
    }

    /// blst's final exponentiation, to the power `3(p¹² - 1) / r`.
    pub(super) fn final_exponentiation(self) -> Self {
        blst_call!(blst_final_exp(self))
    }
}

/// The target group. Its operations, but for [`Subgroup::contains`], take members only.
pub enum Gt {}

impl Group for Gt {
    type Point = Fp12;
    type Sum = Fp12;

    const IDENTITY: Fp12 = Fp12::ONE;

    fn costs() -> GroupCosts {
        GroupCosts { paired_add: 2100.0, add: 2100.0, double: 850.0 }
    }

    fn negate(point: &Fp12) -> Fp12 {
        point.conjugate()
    }

    fn lift(point: &Fp12) -> Fp12 {
        *point
    }

    fn normalize(sums: &[Fp12]) -> Vec<Fp12> {
        sums.to_vec()
    }

    fn double(sum: &Fp12) -> Fp12 {
        sum.cyclotomic_square()
    }

    fn add(left: &Fp12, right: &Fp12) -> Fp12 {
        *left * *right
    }

    fn add_point(sum: &Fp12, point: &Fp12) -> Fp12 {
        if *point == Fp12::ONE { *sum } else { *sum * *point }
    }
}

impl Subgroup for Gt {
    const ODD_ORDER: bool = false;

    fn membership_cost() -> f64 {
        70_000.0
    }

    fn contains(point: &Fp12) -> bool {
        // SAFETY: `Fp12` has the layout of `blst_fp12`.
        unsafe { blst::blst_fp12_in_group(from_ref(point).cast()) }
    }
}
