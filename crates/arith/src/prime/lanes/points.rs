//! Chords and tangents on many affine points, with one inversion for all.
//!
//! The first pass keeps each rise times the product of the runs before it. The second goes back
//! with the inverse of the whole product, from which it takes one run at a time.

use super::convert::Scale;
use super::field::{Lanes, Tight};
use super::simd::{MOST_LANES, Simd};
use crate::cpu::prefetch;
use crate::prime::{Modulus, Residue, Term, Walk};
use crate::{Affine, Field, Ring, limbs};

/// How many terms before its use each is fetched into the cache.
const AHEAD: usize = 24;

/// A vector of points, and what the first pass leaves for the second.
#[derive(Clone, Copy)]
struct Block<S: Simd, const L: usize> {
    x: Tight<S, L>,
    y: Tight<S, L>,
    other_x: Tight<S, L>,
    scaled_rise: Tight<S, L>,
}

/// Spare lanes of the last block hold some point, and take the last term. Spare blocks are kept for
/// the next start.
pub(super) struct Points<S: Simd, M, const N: usize, const L: usize> {
    lanes: Lanes<S, M, N, L>,
    blocks: Vec<Block<S, L>>,
    count: usize,
}

impl<S: Simd, M: Modulus<N>, const N: usize, const L: usize> Points<S, M, N, L> {
    const X_SHIFT: usize = Lanes::<S, M, N, L>::shift(Scale::X);
    const Y_SHIFT: usize = Lanes::<S, M, N, L>::shift(Scale::Y);

    pub(super) fn new(lanes: Lanes<S, M, N, L>) -> Self {
        Self { lanes, blocks: Vec::new(), count: 0 }
    }

    /// The coordinates of one block's terms, and which are negative.
    #[inline(always)]
    fn load(
        lanes: Lanes<S, M, N, L>,
        terms: &[Term<'_, Residue<M, N>>],
        block: usize,
    ) -> (Tight<S, L>, Tight<S, L>, u8) {
        let terms = &terms[S::LANES * block..];
        terms.iter().skip(AHEAD).take(S::LANES).for_each(|term| prefetch(term.0));
        let (mut points, mut negative) = ([terms[0].0; MOST_LANES], 0);
        for (lane, point) in points[..S::LANES].iter_mut().enumerate() {
            let term = terms[lane.min(terms.len() - 1)];
            (*point, negative) = (term.0, negative | u8::from(term.1) << lane);
        }
        let x = lanes.load(|lane| &points[lane].x, Self::X_SHIFT);
        (x, lanes.load(|lane| &points[lane].y, Self::Y_SHIFT), negative)
    }

    /// Any value but zero will do to start a product.
    #[inline(always)]
    fn unit(lanes: Lanes<S, M, N, L>) -> Tight<S, L> {
        let mut unit = lanes.zero();
        unit.0[0] = lanes.0.splat(1);
        unit
    }
}

impl<S: Simd, const L: usize> Block<S, L> {
    /// Moves each point to the opposite of the third on the line with this slope.
    #[inline(always)]
    fn follow<M: Modulus<N>, const N: usize>(
        &mut self,
        lanes: Lanes<S, M, N, L>,
        slope: &Tight<S, L>,
        is_tangent: bool,
    ) {
        let other_x = if is_tangent { &self.x } else { &self.other_x };
        let x = lanes.less_both(&lanes.square(slope), [&self.x, other_x]);
        let run = lanes.difference(&self.x, &x);
        self.x = x;
        self.y = lanes.less(&lanes.times_loose(slope, &run), &self.y);
    }
}

impl<S: Simd, M: Modulus<N>, const N: usize, const L: usize> Walk<Residue<M, N>>
    for Points<S, M, N, L>
{
    fn start(&mut self, terms: &[Term<'_, Residue<M, N>>]) {
        let Self { lanes, blocks, count } = self;
        let lanes = *lanes;
        *count = terms.len();
        lanes.0.run(
            #[inline(always)]
            || {
                let zero = lanes.zero();
                let empty = Block { x: zero, y: zero, other_x: zero, scaled_rise: zero };
                let used = terms.len().div_ceil(S::LANES);
                blocks.resize(blocks.len().max(used), empty);
                for (index, block) in blocks[..used].iter_mut().enumerate() {
                    let (x, y, negative) = Self::load(lanes, terms, index);
                    (block.x, block.y) = (x, y);
                    if negative != 0 {
                        block.y = lanes.tighten(&lanes.signed_difference(&y, negative, &zero));
                    }
                }
            },
        );
    }

    fn add(&mut self, terms: &[Term<'_, Residue<M, N>>]) -> Option<()> {
        assert_eq!(terms.len(), self.count);
        let (lanes, blocks) = (self.lanes, &mut self.blocks[..self.count.div_ceil(S::LANES)]);
        lanes.0.run(
            #[inline(always)]
            || {
                let mut product = Self::unit(lanes);
                for (index, block) in blocks.iter_mut().enumerate() {
                    let (x, y, negative) = Self::load(lanes, terms, index);
                    let rise = lanes.signed_difference(&y, negative, &block.y);
                    let run = lanes.difference(&x, &block.x);
                    block.other_x = x;
                    block.scaled_rise.set(lanes.times_loose(&product, &rise));
                    product.set(lanes.times_loose(&product, &run));
                }
                let mut inverse = lanes.divide(Residue::ONE, &product)?;
                for block in blocks.iter_mut().rev() {
                    let slope = lanes.times(&inverse, &block.scaled_rise);
                    inverse.set(
                        lanes.times_loose(&inverse, &lanes.difference(&block.other_x, &block.x)),
                    );
                    block.follow(lanes, &slope, false);
                }
                Some(())
            },
        )
    }

    fn double(&mut self, a_is_minus_three: bool) -> Option<()> {
        let (lanes, blocks) = (self.lanes, &mut self.blocks[..self.count.div_ceil(S::LANES)]);
        // The slope is `3(x² + a/3) / 2y`, and the 3/2 joins the inverse.
        let half = const { Residue::<M, N>::half_to_the(1) };
        // The isomorphic curve has `u⁴a`, and loading brings in `u²` of that.
        let u_squared = const { Residue::half_to_the(2 * Lanes::<S, M, N, L>::SCALE_BITS) };
        let minus_third_of_a = if a_is_minus_three { u_squared } else { Residue::ZERO };
        lanes.0.run(
            #[inline(always)]
            || {
                let minus_third_of_a = lanes.load(|_| &minus_third_of_a, Self::X_SHIFT);
                let mut product = Self::unit(lanes);
                for block in blocks.iter_mut() {
                    let rise = lanes.difference(&lanes.square(&block.x), &minus_third_of_a);
                    block.scaled_rise.set(lanes.times_loose(&product, &rise));
                    product.set(lanes.times(&product, &block.y));
                }
                let mut inverse = lanes.divide(half.triple(), &product)?;
                for block in blocks.iter_mut().rev() {
                    let slope = lanes.times(&inverse, &block.scaled_rise);
                    inverse.set(lanes.times(&inverse, &block.y));
                    block.follow(lanes, &slope, true);
                }
                Some(())
            },
        )
    }

    fn finish_last(&mut self, points: &mut [Affine<Residue<M, N>>]) {
        let (lanes, blocks) = (self.lanes, &self.blocks[..self.count.div_ceil(S::LANES)]);
        let first = self.count - points.len();
        lanes.0.run(
            #[inline(always)]
            || {
                for (index, block) in blocks.iter().enumerate().skip(first / S::LANES) {
                    let xs = lanes.store(&block.x, Self::X_SHIFT);
                    let ys = lanes.store(&block.y, Self::Y_SHIFT);
                    for lane in 0..S::LANES {
                        let place = (S::LANES * index + lane).wrapping_sub(first);
                        if let Some(point) = points.get_mut(place) {
                            *point = Affine { x: xs[lane], y: ys[lane] };
                        }
                    }
                }
            },
        );
        self.count = first;
    }
}

impl<M: Modulus<N>, const N: usize> Residue<M, N> {
    /// `2^-bits`, for a prime that is -1 modulo `2^bits`.
    const fn half_to_the(bits: usize) -> Self {
        if bits == 0 {
            return Self::ONE;
        }
        let (mut quotient, mut limb) = (limbs::add(M::P, &limbs::resize(&[1])).0, 0);
        while limb < N {
            quotient[limb] = limbs::window(&quotient, 64 * limb + bits);
            limb += 1;
        }
        Self::constant(&quotient)
    }
}
