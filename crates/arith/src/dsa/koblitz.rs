//! Koblitz curves `y² + xy = x³ + ax² + 1` over a binary field. The opposite of `(x, y)` is `(x, x + y)`.

use std::marker::PhantomData;

use super::tau::Tau;
use super::variable::{DIGITS, Digit};
use super::{DsaCurve, Equation, Radix, Sums};
use crate::binary::{Binary, Polynomial};
use crate::limbs::from_hex;
use crate::prime::{Modulus, Residue};
use crate::{Affine, Field, Group, GroupCosts, Numbered, PrimeField, Ring};

/// A curve as its standard prints it, in hex. The type also names the field's polynomial.
pub trait KoblitzParameters<const N: usize>: Polynomial {
    /// The prime order of the generator: half of the points if `a` is 1, and else a quarter.
    type Order: Modulus<N>;

    /// Whether `a` is 1. Otherwise it is 0.
    const A: bool;
    /// The generator.
    const GENERATOR: [&'static str; 2];
}

/// The curve with these parameters.
pub struct Koblitz<P, const N: usize>(PhantomData<P>);

/// The point `(x / z, y / z²)`, or the identity if `z = 0`.
#[derive(Clone, Copy)]
pub struct LopezDahab<F> {
    x: F,
    y: F,
    z: F,
}

impl<P: KoblitzParameters<N>, const N: usize> Koblitz<P, N> {
    const TAU: &'static Tau = &Tau::new(P::A, P::DEGREE, &P::Order::P);

    fn frobenius(point: &Affine<Binary<P, N>>) -> Affine<Binary<P, N>> {
        Affine { x: point.x.square(), y: point.y.square() }
    }
}

impl<P: KoblitzParameters<N>, const N: usize> Group for Koblitz<P, N> {
    type Point = Affine<Binary<P, N>>;
    type Sum = LopezDahab<Binary<P, N>>;

    const IDENTITY: Self::Point = Affine::IDENTITY;

    fn costs() -> GroupCosts {
        let product = (N * N + 2 * N) as f64;
        GroupCosts { paired_add: 6.0 * product, add: 15.0 * product, double: 5.0 * product }
    }

    #[inline]
    fn negate(point: &Self::Point) -> Self::Point {
        Affine { x: point.x, y: point.x + point.y }
    }

    fn lift(point: &Self::Point) -> Self::Sum {
        let z = if point.is_identity() { Binary::ZERO } else { Binary::ONE };
        LopezDahab { x: point.x, y: point.y, z }
    }

    fn normalize(sums: &[Self::Sum]) -> Vec<Self::Point> {
        let mut inverses: Vec<_> = sums.iter().map(|sum| sum.z).collect();
        Binary::invert_all(&mut inverses);
        let scale = |(sum, inverse): (&Self::Sum, Binary<P, N>)| Affine {
            x: sum.x * inverse,
            y: sum.y * inverse.square(),
        };
        sums.iter().zip(inverses).map(scale).collect()
    }

    fn double(sum: &Self::Sum) -> Self::Sum {
        let (xx, zz) = (sum.x.square(), sum.z.square());
        let (z, z4) = (xx * zz, zz.square());
        let x = xx.square() + z4;
        let a_z = if P::A { z } else { Binary::ZERO };
        LopezDahab { x, y: z4 * z + x * (a_z + sum.y.square() + z4), z }
    }

    fn add(p: &Self::Sum, q: &Self::Sum) -> Self::Sum {
        if p.z.is_zero() || q.z.is_zero() {
            return if p.z.is_zero() { *q } else { *p };
        }
        let (px, qx) = (p.x * q.z, q.x * p.z);
        let (py, qy) = (p.y * q.z.square(), q.y * p.z.square());
        if px == qx && py == qy {
            return Self::double(p);
        }
        let (pxx, qxx) = (px.square(), qx.square());
        let (run_squared, rise_by_run) = (pxx + qxx, (py + qy) * (px + qx));
        let z = run_squared * p.z * q.z;
        let x = px * (qy + qxx) + qx * (pxx + py);
        let y = (px * rise_by_run + run_squared * py) * run_squared + (rise_by_run + z) * x;
        LopezDahab { x, y, z }
    }

    fn add_point(sum: &Self::Sum, point: &Self::Point) -> Self::Sum {
        Self::add(sum, &Self::lift(point))
    }

    fn add_pairs(points: &mut [Self::Point], pairs: &[[u32; 2]]) {
        // Each slope's rise is stored times the product of the runs before it.
        let (mut slopes, mut product) = (Vec::with_capacity(pairs.len()), Binary::ONE);
        for &[a, b] in pairs {
            let (p, q) = (points[a as usize], points[b as usize]);
            if p.is_identity() || q.is_identity() {
                points[a as usize] = if p.is_identity() { q } else { p };
            } else if p == Self::negate(&q) {
                points[a as usize] = Self::IDENTITY;
            } else {
                let (rise, run) =
                    if p == q { (p.x.square() + p.y, p.x) } else { (p.y + q.y, p.x + q.x) };
                slopes.push((a as usize, q.x, rise * product, run));
                product = product * run;
            }
        }
        let mut inverse = if slopes.is_empty() { product } else { product.invert() };
        for (a, qx, scaled_rise, run) in slopes.into_iter().rev() {
            let (slope, p) = (scaled_rise * inverse, points[a]);
            inverse = inverse * run;
            let x = slope.square() + slope + p.x + qx + Self::EQUATION.a2;
            points[a] = Affine { x, y: slope * (p.x + x) + x + p.y };
        }
    }
}

impl<P: KoblitzParameters<N>, const N: usize> DsaCurve for Koblitz<P, N> {
    type Base = Binary<P, N>;

    const EQUATION: Equation<Self::Base> = {
        let a2 = if P::A { Binary::ONE } else { Binary::ZERO };
        Equation { has_xy: true, a2, a4: Binary::ZERO, a6: Binary::ONE }
    };
    const GENERATOR: Self::Point = Affine {
        x: Binary::constant(from_hex(P::GENERATOR[0])),
        y: Binary::constant(from_hex(P::GENERATOR[1])),
    };
    const COFACTOR: u8 = if P::A { 2 } else { 4 };

    fn sign(point: &Self::Point) -> bool {
        (point.y * point.x.invert()).to_limbs()[0] % 2 == 1
    }

    /// `z = y / x` is a root of `z² + z = x + a + 1/x²`.
    fn decompress(points: &[(Self::Base, bool)]) -> Vec<Option<Self::Point>> {
        let mut inverses: Vec<_> = points.iter().map(|&(x, _)| x).collect();
        Binary::invert_all(&mut inverses);
        let point = |(&(x, sign), inverse): (&(Self::Base, bool), Self::Base)| {
            if x.is_zero() {
                return (!sign).then_some(Affine { x, y: Binary::ONE });
            }
            let z = (x + Self::EQUATION.a2 + inverse.square()).solve_quadratic()?;
            let point = Affine { x, y: x * z };
            Some(if (z.to_limbs()[0] % 2 == 1) == sign { point } else { Self::negate(&point) })
        };
        points.iter().zip(inverses).map(point).collect()
    }

    fn decompress_cost() -> f64 {
        P::DEGREE as f64 * Self::shift_cost() / 2.0
    }

    /// The group is cyclic, so the members are the doubles, or for `a = 0` the doubles of doubles.
    /// A point is a double if `λ² + λ = x + a` has a root, and then the `x` of a half has the trace of
    /// `y + λx`.
    fn is_member(point: &Self::Point) -> bool {
        let Affine { x, y } = *point;
        if P::A {
            x.trace() || point.is_identity()
        } else {
            x.solve_quadratic().is_some_and(|slope| !(y + slope * x).trace())
        }
    }

    /// Montgomery's ladder, with the formulas of López and Dahab on fractions `x / z`.
    fn x_of_multiple(x: Self::Base, k: Self::Scalar) -> Option<Self::Base> {
        let k = k.multiplier();
        // `j·P` and `(j + 1)·P`, where `j` is the bits of `k` so far.
        let mut rungs = [(Binary::ONE, Binary::ZERO), (x, Binary::ONE)];
        for bit in (0..k.bits()).rev().map(|bit| k.window(bit, 1) as usize) {
            let (left, right) = (rungs[0].0 * rungs[1].1, rungs[1].0 * rungs[0].1);
            let z = (left + right).square();
            rungs[1 - bit] = (x * z + left * right, z);
            let (xx, zz) = (rungs[bit].0.square(), rungs[bit].1.square());
            rungs[bit] = ((xx + zz).square(), xx * zz);
        }
        let (x, z) = rungs[0];
        (!z.is_zero()).then(|| x * z.invert())
    }
}

impl<P: KoblitzParameters<N>, const N: usize> Radix for Koblitz<P, N> {
    type Scalar = Residue<P::Order, N>;

    const STREAMS: usize = 1;

    fn shift_cost() -> f64 {
        6.0 * N as f64
    }

    fn expand(k: Self::Scalar, visit: impl FnMut(Digit)) {
        Self::TAU.expand(k.multiplier(), visit);
    }

    fn digit_points(points: &[Self::Point]) -> Vec<Self::Point> {
        let images: Vec<_> = points.iter().map(Self::frobenius).collect();
        let (mut rows, mut sums) =
            (Vec::with_capacity(DIGITS * points.len()), Sums::<Self>::with_capacity(0));
        for digit in Self::TAU.digits {
            for (point, image) in points.iter().zip(&images) {
                for (term, times) in [point, image].into_iter().zip(digit) {
                    (0..times.abs()).for_each(|_| sums.add(term, times < 0));
                }
                sums.close();
            }
            if sums.is_full() {
                rows.extend(sums.take());
            }
        }
        rows.extend(sums.take());
        rows
    }

    fn shift(sum: &Self::Sum) -> Self::Sum {
        LopezDahab { x: sum.x.square(), y: sum.y.square(), z: sum.z.square() }
    }

    fn shift_all(points: &mut [Self::Point]) {
        points.iter_mut().for_each(|point| *point = Self::frobenius(point));
    }
}
