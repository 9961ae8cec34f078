//! The quadratic extension, with `i² = -1`.
#![allow(unsafe_code)]

use std::ops::Neg;

use super::{Fp, blst_call, blst_operator};
use crate::{Field, Ring};

/// `re + im·i`, laid out as blst lays it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Fp2 {
    pub(crate) re: Fp,
    pub(crate) im: Fp,
}

/// The quadratic extension, one element or a vector of them, as the pairing uses it.
pub(super) trait Quadratic: Ring {
    type Base: Ring;

    /// The product with `ξ = 1 + i`, the non-residue of the tower and of the twist.
    fn times_xi(self) -> Self;
    /// The product with an element of the base field.
    fn scale(self, factor: Self::Base) -> Self;
}

impl Fp2 {
    pub(super) const fn from_hex(re: &str, im: &str) -> Self {
        Self { re: Fp::from_hex(re), im: Fp::from_hex(im) }
    }

    /// The Frobenius map.
    pub(super) fn conjugate(self) -> Self {
        Self { im: -self.im, ..self }
    }

    pub(super) fn norm(self) -> Fp {
        self.re.square() + self.im.square()
    }
}

blst_operator!(Fp2, Add, add, blst_fp2_add);
blst_operator!(Fp2, Sub, sub, blst_fp2_sub);
blst_operator!(Fp2, Mul, mul, blst_fp2_mul);

impl Neg for Fp2 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Ring for Fp2 {
    #[inline(never)]
    fn square(self) -> Self {
        blst_call!(blst_fp2_sqr(self))
    }

    #[inline(never)]
    fn triple(self) -> Self {
        blst_call!(blst_fp2_mul_by_3(self))
    }
}

impl Field for Fp2 {
    const ZERO: Self = Self { re: Fp::ZERO, im: Fp::ZERO };
    const ONE: Self = Self { re: Fp::ONE, im: Fp::ZERO };

    fn invert(self) -> Self {
        blst_call!(blst_fp2_inverse(self))
    }
}

impl Quadratic for Fp2 {
    type Base = Fp;

    #[inline(always)]
    fn times_xi(self) -> Self {
        Self { re: self.re - self.im, im: self.re + self.im }
    }

    #[inline(always)]
    fn scale(self, factor: Fp) -> Self {
        Self { re: self.re * factor, im: self.im * factor }
    }
}
