//! The field of `q⁶` elements: `v² = -1` and `u³ = u + 1`.
//!
//! The paper adjoins `u` first. The basis is the same either way, but with `v` first there are
//! enough constants to multiply by interpolation.

use std::ops::{Add, Mul, Neg, Sub};

use sigsieve_arith::{Field, Ring};

use super::field::Base;

/// `re + im·v`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Fq2<F> {
    pub re: F,
    pub im: F,
}

impl<F: Base> Fq2<F> {
    pub const ZERO: Self = Self { re: F::ZERO, im: F::ZERO };

    fn times_v(self) -> Self {
        Self { re: -self.im, im: self.re }
    }
}

impl<F: Base> Add for Fq2<F> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

impl<F: Base> Sub for Fq2<F> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { re: self.re - other.re, im: self.im - other.im }
    }
}

impl<F: Base> Neg for Fq2<F> {
    type Output = Self;

    fn neg(self) -> Self {
        Self { re: -self.re, im: -self.im }
    }
}

impl<F: Base> Mul for Fq2<F> {
    type Output = Self;

    /// Karatsuba's three products.
    fn mul(self, other: Self) -> Self {
        let (reals, imaginaries) = (self.re * other.re, self.im * other.im);
        let sums = (self.re + self.im) * (other.re + other.im);
        Self { re: reals - imaginaries, im: sums - reals - imaginaries }
    }
}

/// An element of the field that holds `GT`, by its coefficients of 1, `u` and `u²`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fq6<F>(pub(super) [Fq2<F>; 3]);

impl<F: Base> Fq6<F> {
    /// The coefficients of 1, `u`, `u²`, `v`, `uv` and `u²v`.
    pub(super) fn coefficients(self) -> [F; 6] {
        let [a, b, c] = self.0;
        [a.re, b.re, c.re, a.im, b.im, c.im]
    }

    /// The power `q³`.
    pub(super) fn conjugate(self) -> Self {
        Self(self.0.map(|Fq2 { re, im }| Fq2 { re, im: -im }))
    }

    /// The power `q`.
    pub(super) fn frobenius(self) -> Self {
        self.basis_cubed(F::DEGREE)
    }

    /// The power `3^times`.
    pub(super) fn cubed(self, times: usize) -> Self {
        self.map(|coefficient| coefficient.cubed(times)).basis_cubed(times)
    }

    /// The power `r = √(3q)`.
    pub(super) fn to_the_r(self) -> Self {
        self.map(F::to_the_r).basis_cubed(F::DEGREE.div_ceil(2))
    }

    /// Changes each coefficient.
    pub(super) fn map<G>(self, change: impl Fn(F) -> G) -> Fq6<G> {
        Fq6(self.0.map(|Fq2 { re, im }| Fq2 { re: change(re), im: change(im) }))
    }

    /// Raises the basis alone to the power `3^times`, by `u³ = u + 1` and `v³ = -v`.
    fn basis_cubed(self, times: usize) -> Self {
        let Self([a, b, c]) = if times % 2 == 1 { self.conjugate() } else { self };
        Self(match times % 3 {
            0 => [a, b, c],
            1 => [a + b + c, b - c, c],
            _ => [a - b + c, b + c, c],
        })
    }

    /// The values at `u` = 1, -1 and `v`.
    fn values(&self) -> [Fq2<F>; 3] {
        let [a, b, c] = self.0;
        let even = a + c;
        [even + b, even - b, a - c + b.times_v()]
    }
}

impl<F: Base> Add for Fq6<F> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + other.0[index]))
    }
}

impl<F: Base> Sub for Fq6<F> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl<F: Base> Neg for Fq6<F> {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.map(Neg::neg))
    }
}

impl<F: Base> Ring for Fq6<F> {
    fn square(self) -> Self {
        self * self
    }
}

impl<F: Base> Field for Fq6<F> {
    const ZERO: Self = Self([Fq2::ZERO; 3]);
    const ONE: Self = Self([Fq2 { re: F::ONE, im: F::ZERO }, Fq2::ZERO, Fq2::ZERO]);

    /// The product of the other five conjugates, over the norm.
    fn invert(self) -> Self {
        let next = (self * self.conjugate()).frobenius();
        let others = self.conjugate() * next * next.frobenius();
        let scale = (self * others).0[0].re.invert();
        others.map(|coefficient| coefficient * scale)
    }
}

impl<F: Base> Mul for Fq6<F> {
    type Output = Self;

    /// Fifteen products in the base field, after Gorla, Puttmann and Shokrollahi: the product
    /// `c₀ + c₁u + … + c₄u⁴` follows from its values at 0, 1, -1, `v` and infinity.
    fn mul(self, other: Self) -> Self {
        let (left, right) = (self.values(), other.values());
        let (c0, c4) = (self.0[0] * other.0[0], self.0[2] * other.0[2]);
        let (at_one, at_minus_one, at_v) =
            (left[0] * right[0], left[1] * right[1], left[2] * right[2]);
        // To halve is to negate.
        let (ends, c1_plus_c3) = (c0 + c4, at_minus_one - at_one);
        let minus_c2 = at_one + at_minus_one + ends;
        let c1_minus_c3 = (ends + minus_c2 - at_v).times_v();
        Self([c0 + c1_minus_c3 - c1_plus_c3, c1_plus_c3 + c4, c4 - minus_c2])
    }
}
