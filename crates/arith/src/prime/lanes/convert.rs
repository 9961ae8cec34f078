//! Between elements and lanes.
//!
//! An element of P-256 or P-384 is stored times `2^(64N)`, and counts in lanes times `2^(LW)`, which
//! is 5 or 8 bits more. Shifting by all of those would leave the bounds. A [`Scale`] shifts by fewer,
//! and so maps `(x, y)` to `(u²x, u³y)` for `u` = 1/2 or 1/4: a point of an isomorphic curve.

use super::field::{Lanes, Tight, unrolled};
use super::simd::{MOST_LANES, Simd};
use crate::prime::{Modulus, Residue};
use crate::{Field, limbs};

/// The power of `u` by which a value in lanes differs from its element.
#[derive(Clone, Copy)]
pub(super) enum Scale {
    /// The root of an `X`. It can only be stored.
    Root = 1,
    X = 2,
    Y = 3,
}

impl<S: Simd, M: Modulus<N>, const N: usize, const L: usize> Lanes<S, M, N, L> {
    /// The bits by which the two forms differ, and those of `1/u`.
    const EXCESS_BITS: usize = if Self::IS_MONTGOMERY { L * Self::WIDTH - 64 * N } else { 0 };
    pub(super) const SCALE_BITS: usize = Self::EXCESS_BITS / 4;

    pub(super) const fn shift(scale: Scale) -> usize {
        Self::EXCESS_BITS - Self::SCALE_BITS * scale as usize
    }

    /// The stored form of each lane's element, times `2^shift`, which is at most `C`.
    #[inline(always)]
    pub(super) fn load<'a>(
        self,
        element: impl Fn(usize) -> &'a Residue<M, N>,
        shift: usize,
    ) -> Tight<S, L> {
        let (simd, Tight(mut limbs)) = (self.0, self.zero());
        let mut words = [simd.splat(0); N];
        for part in 0..N.div_ceil(4) {
            let first = part * (N - 4);
            let four = simd.gather(
                #[inline(always)]
                |lane| limbs::resize(&element(lane).0[first..]),
            );
            words[first..first + 4].copy_from_slice(&four);
        }
        unrolled!(LIMB < L => {
            let bits = if const { LIMB == 0 } {
                simd.up(words[0], shift)
            } else {
                let (word, bit) = ((Self::WIDTH * LIMB - shift) / 64, (Self::WIDTH * LIMB - shift) % 64);
                let bits = simd.down(words[word], bit);
                let goes_on = bit + Self::WIDTH > 64 && word + 1 < N;
                if goes_on { simd.or(bits, simd.up(words[word + 1], 64 - bit)) } else { bits }
            };
            limbs[LIMB] = simd.low(bits, Self::WIDTH);
        });
        Tight(limbs)
    }

    /// The inverse of [`load`](Self::load), for any shift below `W`. Spare places are zero.
    #[inline(always)]
    pub(super) fn store(self, value: &Tight<S, L>, shift: usize) -> [Residue<M, N>; MOST_LANES] {
        let (simd, mut limbs) = (self.0, value.0);
        // With `e` what is above `2^(64N)`, the quotient by `p` is `e`, or `e + 1` if adding
        // `(e + 1)·GAP` carries into those bits.
        let above = simd.add(simd.down(limbs[L - 1], Self::TOP_WIDTH), simd.splat(1));
        let mut carry = simd.splat(0);
        unrolled!(LIMB < L - 1 => {
            let sum = self.plus_multiple(simd.add(limbs[LIMB], carry), above, Self::GAP[LIMB]);
            carry = simd.down(sum, Self::WIDTH);
        });
        let quotient = simd.down(simd.add(limbs[L - 1], carry), Self::TOP_WIDTH);
        unrolled!(LIMB < L => { limbs[LIMB] = self.plus_multiple(limbs[LIMB], quotient, Self::GAP[LIMB]) });
        limbs[L - 1] = simd.sub(limbs[L - 1], simd.up(quotient, Self::TOP_WIDTH));
        if shift > 0 {
            // `p` is -1 modulo `2^shift`. This clears those bits, and stays below `2^shift · p`.
            let lowest = simd.low(limbs[0], shift);
            unrolled!(LIMB < L => { limbs[LIMB] = self.plus_multiple(limbs[LIMB], lowest, Self::P[LIMB]) });
        }
        unrolled!(LIMB < L - 1 => { self.carry(&mut limbs, LIMB) });

        let mut words = [simd.splat(0); N];
        words[0] = simd.down(limbs[0], shift);
        unrolled!(BELOW < L - 1 => {
            let start = Self::WIDTH * (BELOW + 1) - shift;
            let (limb, word, bit) = (limbs[BELOW + 1], start / 64, start % 64);
            words[word] = simd.or(words[word], simd.up(limb, bit));
            if bit + Self::WIDTH > 64 && word + 1 < N {
                words[word + 1] = simd.down(limb, 64 - bit);
            }
        });
        let mut elements = [Residue::ZERO; MOST_LANES];
        for part in 0..N.div_ceil(4) {
            let first = part * (N - 4);
            simd.scatter(
                [words[first], words[first + 1], words[first + 2], words[first + 3]],
                #[inline(always)]
                |lane, four| elements[lane].0[first..first + 4].copy_from_slice(&four),
            );
        }
        elements
    }

    /// `numerator / value`, or `None` if a lane is zero.
    #[inline(always)]
    pub(super) fn divide(
        self,
        numerator: Residue<M, N>,
        value: &Tight<S, L>,
    ) -> Option<Tight<S, L>> {
        self.0.run(
            #[inline(always)]
            || {
                let mut elements = self.store(value, 0);
                Self::divide_each(numerator, &mut elements[..S::LANES])?;
                Some(self.load(|lane| &elements[lane], 0))
            },
        )
    }

    #[inline(never)]
    fn divide_each(numerator: Residue<M, N>, elements: &mut [Residue<M, N>]) -> Option<()> {
        if elements.iter().any(Field::is_zero) {
            return None;
        }
        Residue::invert_all(elements);
        // Inverting turns the difference of the two forms round, so it is made up twice.
        let factor = numerator.times(&const { Residue::constant(&[1 << (2 * Self::EXCESS_BITS)]) });
        elements.iter_mut().for_each(|element| *element = element.times(&factor));
        Some(())
    }
}
