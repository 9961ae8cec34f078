//! The lines of many Miller loops at once, in affine coordinates with one inversion a step.
//!
//! A line is that of [`lines`](super::lines) divided by `yP`, a factor that the final exponentiation
//! removes. That leaves `a + b·w² + w³`, and two such lines multiply with three products.

use super::fp2::Quadratic;
use super::{Fp, Fp2, Fp12};
use crate::{Affine, Field, Ring};

/// The fewest pairs that pay for the inversions.
pub(super) const FEWEST_PAIRS: usize = 10;

/// The `a` and `b` of a line at a point.
pub(super) type MonicLine = [Fp2; 2];

/// The running multiple of a pair's member of G2.
struct Walk<'a> {
    start: &'a Affine<Fp2>,
    multiple: Affine<Fp2>,
    /// `1 / yP` and `-xP / yP`.
    scales: [Fp; 2],
}

impl Walk<'_> {
    /// The denominator of the next line's slope.
    fn run(&self, is_addition: bool) -> Fp2 {
        if is_addition { self.multiple.x - self.start.x } else { self.multiple.y.double() }
    }

    /// Takes the step, given the inverse of the norm of [`Self::run`], and returns its line.
    fn step(&mut self, is_addition: bool, inverse_norm: Fp) -> MonicLine {
        let Affine { x, y } = self.multiple;
        let (rise, other_x) =
            if is_addition { (y - self.start.y, self.start.x) } else { (x.square().triple(), x) };
        let slope = (rise * self.run(is_addition).conjugate()).scale(inverse_norm);
        let constant = slope * x - y;
        let x = slope.square() - x - other_x;
        self.multiple = Affine { x, y: constant - slope * x };
        [constant.scale(self.scales[0]), slope.scale(self.scales[1])]
    }
}

/// Pairs of members, none of them the identity. No denominator is zero: the orders are odd, and each
/// addition is `kQ + Q` with `1 < k < r - 1`. One that were zero would spoil no other pair, since
/// [`Field::invert_all`] passes over it.
pub(super) struct Walks<'a>(Vec<Walk<'a>>);

impl<'a> Walks<'a> {
    pub(super) fn new(pairs: &[(&Affine<Fp>, &'a Affine<Fp2>)]) -> Self {
        let mut inverses: Vec<_> = pairs.iter().map(|(p, _)| p.y).collect();
        Fp::invert_all(&mut inverses);
        let walk = |(&(p, q), inverse): (&(&Affine<Fp>, &'a Affine<Fp2>), Fp)| Walk {
            start: q,
            multiple: *q,
            scales: [inverse, -p.x * inverse],
        };
        Self(pairs.iter().zip(inverses).map(walk).collect())
    }

    /// Doubles each multiple or adds its start, and returns the tangents or chords.
    pub(super) fn step(&mut self, is_addition: bool) -> Vec<MonicLine> {
        // Inverting the norms costs less than inverting in Fp2.
        let mut norms: Vec<_> = self.0.iter().map(|walk| walk.run(is_addition).norm()).collect();
        Fp::invert_all(&mut norms);
        let walks = self.0.iter_mut().zip(norms);
        walks.map(|(walk, inverse)| walk.step(is_addition, inverse)).collect()
    }
}

/// Multiplies `product` by each line.
pub(super) fn absorb(product: &mut Fp12, lines: &[MonicLine]) {
    const XI: Fp2 = Fp2 { re: Fp::ONE, im: Fp::ONE };
    let (twos, last) = lines.as_chunks();
    for &[[a, b], [c, d]] in twos {
        let (ac, bd) = (a * c, b * d);
        let even = [ac + XI, (a + b) * (c + d) - ac - bd, bd];
        *product = *product * Fp12([even, [Fp2::ZERO, a + c, b + d]]);
    }
    last.iter().for_each(|&[a, b]| product.absorb(&[a, b, Fp2::ONE]));
}
