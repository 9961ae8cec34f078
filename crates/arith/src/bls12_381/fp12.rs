//! The field of degree twelve, and its multiplicative group as the pairing's target.
#![allow(unsafe_code)]

use std::ptr::from_ref;

use subtle::ConstantTimeEq;

use super::{Fp, Fp2, Plain, Scalar, blst_call, blst_operator};
use crate::{Field, Group, GroupCosts, Subgroup};

/// `Σ c[j][k]·vᵏ·wʲ` with `w² = v` and `v³ = 1 + i`, laid out as blst lays it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Fp12(pub(super) [[Fp2; 3]; 2]);

blst_operator!(Fp12, Mul, mul, blst_fp12_mul);

impl Fp12 {
    pub(super) const ONE: Self = Self([[Fp2::ONE, Fp2::ZERO, Fp2::ZERO], [Fp2::ZERO; 3]]);

    /// The length of the encoding.
    pub const BYTES: usize = 12 * Fp::BYTES;

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, unless a coefficient is out of range.
    /// **The value may lie outside GT.**
    pub fn from_bytes(bytes: &[u8; Self::BYTES]) -> Option<Self> {
        let mut value = Self::ONE;
        let coefficients = bytes.as_chunks().0.as_chunks().0;
        for (place, [re, im]) in value.0.as_flattened_mut().iter_mut().zip(coefficients) {
            *place = Fp2 { re: Fp::from_bytes(re)?, im: Fp::from_bytes(im)? };
        }
        Some(value)
    }

    /// The twelve coefficients, big-endian: by `j`, then by `k`, with real parts first.
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        let places = bytes.as_chunks_mut().0.as_chunks_mut().0;
        for (place, value) in places.iter_mut().zip(self.0.as_flattened()) {
            *place = [value.re.to_bytes(), value.im.to_bytes()];
        }
        bytes
    }

    /// A power of a member of GT in constant time: fixed windows, each read from the whole table.
    pub fn secret_power(&self, exponent: Scalar) -> Self {
        let mut table = [Self::ONE; 16];
        (1..table.len()).for_each(|entry| table[entry] = table[entry - 1] * *self);
        let (mut power, exponent) = (Self::ONE, exponent.to_integer());
        for digit in exponent.b.iter().rev().flat_map(|byte| [byte >> 4, byte & 15]) {
            let mut factor = Self::ONE;
            table.iter().zip(0..).for_each(|(entry, at)| factor.assign_if(entry, digit.ct_eq(&at)));
            power = (0..4).fold(power, |power, _| power.cyclotomic_square()) * factor;
        }
        table.iter_mut().for_each(Plain::wipe);
        power
    }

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
