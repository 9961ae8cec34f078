//! Eight elements of Fp2.

use std::array::from_fn;
use std::ops::{Add, Mul, Neg, Sub};

use super::fp::FpLanes;
use super::{LANES, Lanes};
use crate::Ring;
use crate::bls12_381::Fp2;
use crate::bls12_381::fp2::Quadratic;
use crate::cpu::Ifma;

#[derive(Clone, Copy)]
pub struct Fp2Lanes {
    re: FpLanes,
    im: FpLanes,
}

impl Fp2Lanes {
    /// The same elements with weight 1.
    #[inline(always)]
    pub(super) fn reduce(self) -> Self {
        Self { re: self.re.reduce(), im: self.im.reduce() }
    }
}

#[inline(never)]
#[target_feature(enable = "avx512f,avx512ifma")]
fn multiply(a: &Fp2Lanes, b: &Fp2Lanes) -> Fp2Lanes {
    let (reals, imaginaries) = (a.re * b.re, a.im * b.im);
    let crossed = (a.re + a.im) * (b.re + b.im);
    Fp2Lanes { re: reals - imaginaries, im: crossed - reals - imaginaries }
}

#[inline(never)]
#[target_feature(enable = "avx512f,avx512ifma")]
fn square(a: &Fp2Lanes) -> Fp2Lanes {
    Fp2Lanes { re: (a.re + a.im) * (a.re - a.im), im: a.re.double() * a.im }
}

impl Add for Fp2Lanes {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

impl Sub for Fp2Lanes {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { re: self.re - other.re, im: self.im - other.im }
    }
}

impl Neg for Fp2Lanes {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { re: -self.re, im: -self.im }
    }
}

impl Mul for Fp2Lanes {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe { multiply(&self, &other) }
    }
}

impl Ring for Fp2Lanes {
    #[inline(always)]
    fn square(self) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe { square(&self) }
    }
}

impl Quadratic for Fp2Lanes {
    type Base = FpLanes;

    #[inline(always)]
    fn times_xi(self) -> Self {
        Self { re: self.re - self.im, im: self.re + self.im }
    }

    #[inline(always)]
    fn scale(self, factor: FpLanes) -> Self {
        Self { re: self.re * factor, im: self.im * factor }
    }
}

impl Lanes for Fp2Lanes {
    type Element = Fp2;

    #[inline(always)]
    fn load_unscaled(cpu: Ifma, elements: [&Fp2; LANES]) -> Self {
        Self {
            re: FpLanes::load_unscaled(cpu, elements.map(|element| &element.re)),
            im: FpLanes::load_unscaled(cpu, elements.map(|element| &element.im)),
        }
    }

    #[inline(always)]
    fn store_unscaled(self) -> [Fp2; LANES] {
        let (re, im) = (self.re.store_unscaled(), self.im.store_unscaled());
        from_fn(|lane| Fp2 { re: re[lane], im: im[lane] })
    }

    #[inline(always)]
    fn rescale(self, up: bool) -> Self {
        Self { re: self.re.rescale(up), im: self.im.rescale(up) }
    }

    #[inline(always)]
    fn blend(self, mask: u8, other: Self) -> Self {
        Self { re: self.re.blend(mask, other.re), im: self.im.blend(mask, other.im) }
    }
}
