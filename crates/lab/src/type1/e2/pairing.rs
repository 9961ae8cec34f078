//! The η_T pairing of Barreto, Galbraith, Ó hÉigeartaigh and Scott.
//!
//! The distortion map `(x, y) ↦ (u - x, v·y)` is folded into the formulas. For `P = (a, b)` and
//! `Q = (c, d)`, each of the `(m + 1) / 2` rounds multiplies by `-t² - t·u - u² + y·v`, where
//! `t = a + c - 1` and `y = b·d`. It then takes the cube roots of `P` and the cubes of `Q`.
//! Two rounds at a time cost 10 + 15 products in place of 28, as Granger, Page and Stam found.

use sigsieve_arith::Field;

use super::curve::Point;
use super::field::Base;
use super::tower::{Fq2, Fq6};

/// The reduced pairing.
pub(super) fn pair<F: Base>(left: Point<F>, right: Point<F>) -> Fq6<F> {
    match (left.0, right.0) {
        (Some(p), Some(q)) => final_power(miller_loop(p, q)),
        _ => Fq6::ONE,
    }
}

fn miller_loop<F: Base>([a, mut b]: [F; 2], [mut c, mut d]: [F; 2]) -> Fq6<F> {
    let mut a = a - F::ONE;
    let [t, real] = [a + c, b * (a + c)];
    let chord = Fq6([Fq2 { re: real, im: -d }, Fq2 { re: -b, im: F::ZERO }, Fq2::ZERO]);
    // The number of rounds is odd, so the first stands alone.
    let mut f = chord * factor([t, b * d]);
    let mut next_round = || {
        (a, b, c, d) = (a.cube_root(), b.cube_root(), c.cube(), d.cube());
        [a + c, b * d]
    };
    for _ in 0..F::DEGREE / 4 {
        f = f * two_factors(next_round(), next_round());
    }
    f
}

pub(super) fn factor<F: Base>([t, y]: [F; 2]) -> Fq6<F> {
    let real = |re| Fq2 { re, im: F::ZERO };
    Fq6([Fq2 { re: -t.square(), im: y }, real(-t), real(-F::ONE)])
}

/// The product of two [`factor`]s, for eight products and five tables of multiples.
///
/// With `Aᵢ = tᵢ² + tᵢu + u²` it is `A₁A₂ - y₁y₂ - (y₁A₂ + y₂A₁)·v`. In terms of `s = t₁ + t₂`,
/// `p = t₁t₂`, `y = y₁ + y₂` and `w = y₁t₂ + y₂t₁`:
///
/// ```text
/// A₁A₂        = p² + ps·u + (s² - p)·u² + s·u³ + u⁴
/// y₁A₂ + y₂A₁ = (sw - py) + w·u + y·u²
/// ```
pub(super) fn two_factors<F: Base>([t1, y1]: [F; 2], [t2, y2]: [F; 2]) -> Fq6<F> {
    let (s, p, y, y1y2) = (t1 + t2, t1 * t2, y1 + y2, y1 * y2);
    let w = (t1 + y1) * (t2 + y2) - p - y1y2;
    let ([pp, ps, py], [ss, sw]) = (p.products([p, s, y]), s.products([s, w]));
    Fq6([
        Fq2 { re: pp + s - y1y2, im: py - sw },
        Fq2 { re: ps + s + F::ONE, im: -w },
        Fq2 { re: ss - p + F::ONE, im: -y },
    ])
}

/// The power `(q⁶ - 1) / N = (q³ - 1)(q + 1)(q + 1 + r)`, where `r = √(3q)`.
pub(super) fn final_power<F: Base>(f: Fq6<F>) -> Fq6<F> {
    let g = f.conjugate() * f.invert();
    let g = g.frobenius() * g;
    g.frobenius() * g * g.to_the_r()
}
