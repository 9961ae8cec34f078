//! Eight elements of Fp12, by Karatsuba's method at each level of the tower.

use super::fp2::Fp2Lanes;
use super::{LANES, Lanes, spread};
use crate::Ring;
use crate::bls12_381::fp2::Quadratic;
use crate::bls12_381::{Fp12, z_bits};
use crate::cpu::Ifma;

/// The coefficients of `1`, `v` and `v²`.
type Fp6Lanes = [Fp2Lanes; 3];

#[inline(always)]
fn add(a: &Fp6Lanes, b: &Fp6Lanes) -> Fp6Lanes {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

/// `a - b - c`.
#[inline(always)]
fn without(a: &Fp6Lanes, b: &Fp6Lanes, c: &Fp6Lanes) -> Fp6Lanes {
    [a[0] - b[0] - c[0], a[1] - b[1] - c[1], a[2] - b[2] - c[2]]
}

#[inline(always)]
fn times_v(a: &Fp6Lanes) -> Fp6Lanes {
    [a[2].times_xi(), a[0], a[1]]
}

#[target_feature(enable = "avx512f,avx512ifma")]
fn multiply(a: &Fp6Lanes, b: &Fp6Lanes) -> Fp6Lanes {
    let (t0, t1, t2) = (a[0] * b[0], a[1] * b[1], a[2] * b[2]);
    [
        t0 + ((a[1] + a[2]) * (b[1] + b[2]) - t1 - t2).times_xi(),
        (a[0] + a[1]) * (b[0] + b[1]) - t0 - t1 + t2.times_xi(),
        (a[0] + a[2]) * (b[0] + b[2]) - t0 - t2 + t1,
    ]
}

/// The product with `b0 + b1·v`.
#[target_feature(enable = "avx512f,avx512ifma")]
fn multiply_linear(a: &Fp6Lanes, b0: &Fp2Lanes, b1: &Fp2Lanes) -> Fp6Lanes {
    let (t0, t1) = (a[0] * *b0, a[1] * *b1);
    [t0 + (a[2] * *b1).times_xi(), (a[0] + a[1]) * (*b0 + *b1) - t0 - t1, t1 + a[2] * *b0]
}

/// The square of `a + b·s` with `s² = ξ`.
#[target_feature(enable = "avx512f,avx512ifma")]
fn square_fp4(a: &Fp2Lanes, b: &Fp2Lanes) -> (Fp2Lanes, Fp2Lanes) {
    let (aa, bb) = (a.square(), b.square());
    (aa + bb.times_xi(), (*a + *b).square() - aa - bb)
}

/// The coefficients of `1` and `w`.
#[derive(Clone, Copy)]
pub(super) struct Fp12Lanes([Fp6Lanes; 2]);

impl Fp12Lanes {
    #[target_feature(enable = "avx512f,avx512ifma")]
    pub(super) fn load(cpu: Ifma, values: &[Fp12]) -> Self {
        let part = |j: usize, k: usize| Fp2Lanes::load(cpu, spread(values, |value| &value.0[j][k]));
        Self([0, 1].map(|j| [0, 1, 2].map(|k| part(j, k))))
    }

    #[target_feature(enable = "avx512f,avx512ifma")]
    pub(super) fn store(&self) -> [Fp12; LANES] {
        let mut values = [Fp12::ONE; LANES];
        for (j, k) in (0..6).map(|part| (part / 3, part % 3)) {
            for (value, coefficient) in values.iter_mut().zip(self.0[j][k].store()) {
                value.0[j][k] = coefficient;
            }
        }
        values
    }

    #[target_feature(enable = "avx512f,avx512ifma")]
    fn multiply(&mut self, Self([b0, b1]): &Self) {
        let [a0, a1] = &self.0;
        let (t0, t1) = (multiply(a0, b0), multiply(a1, b1));
        let crossed = multiply(&add(a0, a1), &add(b0, b1));
        self.0 = [add(&t0, &times_v(&t1)), without(&crossed, &t0, &t1)];
    }

    #[target_feature(enable = "avx512f,avx512ifma")]
    pub(super) fn square(&mut self) {
        let [a0, a1] = &self.0;
        let both = multiply(a0, a1);
        let crossed = multiply(&add(a0, a1), &add(a0, &times_v(a1)));
        self.0 = [without(&crossed, &both, &times_v(&both)), add(&both, &both)];
    }

    /// Multiplies by `line[0] + line[1]·w² + line[2]·w³`.
    #[target_feature(enable = "avx512f,avx512ifma")]
    pub(super) fn absorb(&mut self, [l0, l1, l2]: &[Fp2Lanes; 3]) {
        let [a0, a1] = &self.0;
        let t0 = multiply_linear(a0, l0, l1);
        let t1 = times_v(&[a1[0] * *l2, a1[1] * *l2, a1[2] * *l2]);
        let crossed = multiply_linear(&add(a0, a1), l0, &(*l1 + *l2));
        self.0 = [add(&t0, &times_v(&t1)), without(&crossed, &t0, &t1)];
    }

    /// Granger and Scott's squaring. It about doubles the weights.
    #[target_feature(enable = "avx512f,avx512ifma")]
    fn cyclotomic_square(&mut self) {
        let [a, b] = &mut self.0;
        let (t0, t1) = square_fp4(&a[0], &b[1]);
        let (t2, t3) = square_fp4(&b[0], &a[2]);
        let (t4, t5) = square_fp4(&a[1], &b[2]);
        for (coefficient, square) in a.iter_mut().zip([&t0, &t2, &t4]) {
            *coefficient = square.triple() - coefficient.double();
        }
        for (coefficient, square) in b.iter_mut().zip([&t5.times_xi(), &t1, &t3]) {
            *coefficient = square.triple() + coefficient.double();
        }
    }

    #[target_feature(enable = "avx512f,avx512ifma")]
    fn reduce(&mut self) {
        for coefficient in self.0.as_flattened_mut() {
            *coefficient = coefficient.reduce();
        }
    }
}

#[target_feature(enable = "avx512f,avx512ifma")]
pub(super) fn power_z_magnitude(cpu: Ifma, values: &mut [Fp12]) {
    let base = Fp12Lanes::load(cpu, values);
    let mut power = base;
    for (step, bit) in z_bits().enumerate() {
        power.cyclotomic_square();
        if bit {
            power.reduce();
            power.multiply(&base);
        }
        if bit || step % 4 == 0 {
            power.reduce();
        }
    }
    values.copy_from_slice(&power.store()[..values.len()]);
}
