//! A vector of elements in `L` limbs of `W` bits, one vector of words for each limb.
//!
//! | field | `L` | `W` | `C` | a product is also divided by |
//! | --- | --- | --- | --- | --- |
//! | secp256k1 | 9 | 29 | 8 | 1 |
//! | P-256 | 9 | 29 | 8 | 2²⁶¹ |
//! | P-384 | 14 | 28 | 16 | 2³⁹² |
//!
//! Values are not fully reduced. Two types carry the bounds:
//!
//! | type | limbs but the top one | value |
//! | --- | --- | --- |
//! | [`Tight`] | below `2^W` | at most `C·p` |
//! | [`Loose`] | below `4 · 2^W` | at most `2(C + 1)·p` |
//!
//! A product has a tight factor, so a column is below `L · 2^(2W + 2)`: 2⁶³·² in nine limbs, and
//! 2⁶¹·⁹ in fourteen. Reduction adds less than 2⁶⁰ to it. Montgomery's reduction leaves at most
//! `(8 · 18 / 32 + 1)·p` on P-256 and `(16 · 34 / 256 + 1)·p` on P-384, which is tight again.

use std::marker::PhantomData;

use super::simd::Simd;
use crate::limbs;
use crate::prime::Modulus;
use crate::prime::adx::{P256, P384, is};

const SECP256K1: [u64; 4] = [0u64.wrapping_sub(0x1_0000_03d1), u64::MAX, u64::MAX, u64::MAX];

pub(super) type Vectors<S, const L: usize> = [<S as Simd>::Vector; L];

#[derive(Clone, Copy)]
pub(super) struct Tight<S: Simd, const L: usize>(pub(super) Vectors<S, L>);

#[derive(Clone, Copy)]
pub(super) struct Loose<S: Simd, const L: usize>(pub(super) Vectors<S, L>);

/// The arithmetic modulo one of the three primes.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S, M, const N: usize, const L: usize>(pub(super) S, PhantomData<M>);

/// Repeats a block for each value of a constant below the bound, which is at most 14.
macro_rules! unrolled {
    ($index:ident < $bound:expr => $body:block) => {
        unrolled!(@ $index, $bound, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13)
    };
    (@ $index:ident, $bound:expr, $body:block, $($value:literal)*) => {$({
        const $index: usize = $value;
        if const { $index < $bound } $body
    })*};
}
pub(super) use unrolled;

impl<S: Simd, const L: usize> Tight<S, L> {
    /// An assignment, for a value that was computed from this one. `=` would call `memcpy`.
    #[inline(always)]
    pub(super) fn set(&mut self, Self(limbs): Self) {
        unrolled!(LIMB < L => { self.0[LIMB] = limbs[LIMB] });
    }
}

/// `value` in limbs of this width. The top one has all that is left.
const fn limbs_of<const L: usize>(value: &[u64], width: usize) -> [i64; L] {
    let (mut result, mut limb) = ([0; L], 0);
    while limb < L {
        let bits = limbs::window(value, width * limb);
        result[limb] = if limb + 1 < L { bits & ((1 << width) - 1) } else { bits } as i64;
        limb += 1;
    }
    result
}

/// The same value with each limb but the top one in `least..least + 2^width`.
const fn rebalanced<const L: usize>(mut limbs: [i64; L], width: usize, least: i64) -> [i64; L] {
    let mut limb = 0;
    while limb + 1 < L {
        let carry = (limbs[limb] - least) >> width;
        limbs[limb] -= carry << width;
        limbs[limb + 1] += carry;
        limb += 1;
    }
    limbs
}

impl<S: Simd, M: Modulus<N>, const N: usize, const L: usize> Lanes<S, M, N, L> {
    pub(super) const WIDTH: usize = if N == 4 { 29 } else { 28 };
    /// The bits of the top limb that are below `2^(64N)`.
    pub(super) const TOP_WIDTH: usize = 64 * N - Self::WIDTH * (L - 1);
    /// `C`.
    pub(super) const TIGHT_MULTIPLE: i64 = if N == 4 { 8 } else { 16 };
    pub(super) const IS_MONTGOMERY: bool = !is(&M::P, &SECP256K1);
    /// On P-384, `p + 1` is sparse only with negative limbs. Its columns have room for a sign.
    const IS_SIGNED: bool = N == 6;

    pub(super) const P: [i64; L] = limbs_of(&M::P, Self::WIDTH);
    /// `2^(64N) - p`, whose top limb is zero.
    pub(super) const GAP: [i64; L] = limbs_of(&limbs::subtract([0; N], &M::P).0, Self::WIDTH);
    const P_PLUS_ONE: [i64; L] = rebalanced(
        limbs_of(&limbs::add(M::P, &limbs::resize(&[1])).0, Self::WIDTH),
        Self::WIDTH,
        if Self::IS_SIGNED { -1 << (Self::WIDTH - 1) } else { 0 },
    );
    /// `(C + 1)·p`, with no limb below a tight value's.
    const ABOVE_TIGHT: [i64; L] = {
        let (mut limbs, mut limb) = (Self::P, 0);
        while limb < L {
            limbs[limb] *= Self::TIGHT_MULTIPLE + 1;
            limb += 1;
        }
        rebalanced(limbs, Self::WIDTH, (1 << Self::WIDTH) - 1)
    };

    pub(super) fn new(simd: S) -> Self {
        const {
            let is_short = is(&M::P, &P256) || is(&M::P, &SECP256K1);
            assert!(is_short && N == 4 && L == 9 || is(&M::P, &P384) && N == 6 && L == 14);
        }
        Self(simd, PhantomData)
    }

    /// `sum + a · factor` for a constant, which is a power of two if it is negative.
    #[inline(always)]
    pub(super) fn plus_multiple(self, sum: S::Vector, a: S::Vector, factor: i64) -> S::Vector {
        let (simd, shift) = (self.0, factor.trailing_zeros() as usize);
        match factor {
            0 => sum,
            _ if factor == 1 << shift => simd.add(sum, simd.up(a, shift)),
            _ if factor == -1 << shift => simd.sub(sum, simd.up(a, shift)),
            _ => simd.plus_product(sum, a, simd.splat(factor as u64)),
        }
    }

    /// Leaves a limb below `2^W`, and gives the rest to the next.
    #[inline(always)]
    pub(super) fn carry(self, limbs: &mut [S::Vector], limb: usize) {
        limbs[limb + 1] = self.0.add(limbs[limb + 1], self.0.down(limbs[limb], Self::WIDTH));
        limbs[limb] = self.0.low(limbs[limb], Self::WIDTH);
    }

    /// The same for a column of a product, which may be negative.
    #[inline(always)]
    fn carry_column(self, columns: &mut [S::Vector], column: usize) {
        if const { !Self::IS_SIGNED } {
            return self.carry(columns, column);
        }
        let rest = self.0.down_signed(columns[column], Self::WIDTH);
        columns[column + 1] = self.0.add(columns[column + 1], rest);
        columns[column] = self.0.low(columns[column], Self::WIDTH);
    }

    #[inline(always)]
    fn subtract(self, limbs: &mut Vectors<S, L>, Tight(b): &Tight<S, L>) {
        let simd = self.0;
        unrolled!(LIMB < L => {
            let opposite = simd.sub(simd.splat(Self::ABOVE_TIGHT[LIMB] as u64), b[LIMB]);
            limbs[LIMB] = simd.add(limbs[LIMB], opposite);
        });
    }

    #[inline(always)]
    pub(super) fn zero(self) -> Tight<S, L> {
        Tight([self.0.splat(0); L])
    }

    #[inline(always)]
    pub(super) fn difference(self, a: &Tight<S, L>, b: &Tight<S, L>) -> Loose<S, L> {
        let mut limbs = a.0;
        self.subtract(&mut limbs, b);
        Loose(limbs)
    }

    /// `-a - b` in the marked lanes, and `a - b` in the others.
    #[inline(always)]
    pub(super) fn signed_difference(
        self,
        a: &Tight<S, L>,
        marked: u8,
        b: &Tight<S, L>,
    ) -> Loose<S, L> {
        let Loose(mut limbs) = self.difference(&self.zero(), a);
        unrolled!(LIMB < L => { limbs[LIMB] = self.0.select(marked, limbs[LIMB], a.0[LIMB]) });
        self.subtract(&mut limbs, b);
        Loose(limbs)
    }

    /// `a - b`.
    #[inline(always)]
    pub(super) fn less(self, a: &Tight<S, L>, b: &Tight<S, L>) -> Tight<S, L> {
        self.tighten(&self.difference(a, b))
    }

    /// `a - b - c`.
    #[inline(always)]
    pub(super) fn less_both(self, a: &Tight<S, L>, [b, c]: [&Tight<S, L>; 2]) -> Tight<S, L> {
        let Loose(mut limbs) = self.difference(a, b);
        self.subtract(&mut limbs, c);
        self.fold_top(limbs)
    }

    #[inline(always)]
    pub(super) fn tighten(self, a: &Loose<S, L>) -> Tight<S, L> {
        self.fold_top(a.0)
    }

    /// Takes limbs below 2³², and leaves a little above `2^(64N)` at most.
    #[inline(always)]
    fn fold_top(self, mut limbs: Vectors<S, L>) -> Tight<S, L> {
        let excess = self.0.down(limbs[L - 1], Self::TOP_WIDTH);
        limbs[L - 1] = self.0.low(limbs[L - 1], Self::TOP_WIDTH);
        unrolled!(LIMB < L - 1 => {
            limbs[LIMB] = self.plus_multiple(limbs[LIMB], excess, Self::GAP[LIMB]);
            self.carry(&mut limbs, LIMB);
        });
        Tight(limbs)
    }

    #[inline(always)]
    pub(super) fn times(self, a: &Tight<S, L>, b: &Tight<S, L>) -> Tight<S, L> {
        self.product(&a.0, &b.0)
    }

    #[inline(always)]
    pub(super) fn times_loose(self, a: &Tight<S, L>, b: &Loose<S, L>) -> Tight<S, L> {
        self.product(&a.0, &b.0)
    }

    #[inline(always)]
    fn product(self, a: &Vectors<S, L>, b: &Vectors<S, L>) -> Tight<S, L> {
        self.0.run(
            #[inline(always)]
            move || {
                let mut columns = [self.zero().0; 2];
                unrolled!(ROW < L => { self.add_row::<ROW>(columns.as_flattened_mut(), a[ROW], b) });
                self.finish(columns)
            },
        )
    }

    #[inline(always)]
    fn add_row<const ROW: usize>(self, columns: &mut [S::Vector], a: S::Vector, b: &Vectors<S, L>) {
        unrolled!(LIMB < L => {
            columns[ROW + LIMB] = if const { ROW == 0 || LIMB == L - 1 } {
                self.0.product(a, b[LIMB])
            } else {
                self.0.plus_word_product::<LIMB, L>(columns[ROW + LIMB], a, b)
            };
        });
        self.clear_column(columns, ROW);
    }

    #[inline(always)]
    pub(super) fn square(self, Tight(a): &Tight<S, L>) -> Tight<S, L> {
        self.0.run(
            #[inline(always)]
            move || {
                let mut columns = [self.zero().0; 2];
                unrolled!(ROW < L => { self.add_square_row::<ROW>(columns.as_flattened_mut(), a) });
                self.finish(columns)
            },
        )
    }

    #[inline(always)]
    fn add_square_row<const ROW: usize>(self, columns: &mut [S::Vector], a: &Vectors<S, L>) {
        let doubled = self.0.add(a[ROW], a[ROW]);
        unrolled!(LIMB < L => {
            if const { ROW < LIMB + 1 } {
                let factor = if LIMB == ROW { a[ROW] } else { doubled };
                columns[ROW + LIMB] = if const { ROW == 0 || LIMB == L - 1 } {
                    self.0.product(factor, a[LIMB])
                } else {
                    self.0.plus_word_product::<LIMB, L>(columns[ROW + LIMB], factor, a)
                };
            }
        });
        self.clear_column(columns, ROW);
    }

    /// Montgomery's step. Both primes are -1 modulo `2^W`, so adding `m·p` clears a limb `m`.
    #[inline(always)]
    fn clear_column(self, columns: &mut [S::Vector], row: usize) {
        if const { Self::IS_MONTGOMERY } {
            self.carry_column(columns, row);
            unrolled!(LIMB < L => {
                if const { Self::P_PLUS_ONE[LIMB % L] != 0 } {
                    columns[row + LIMB] =
                        self.plus_multiple(columns[row + LIMB], columns[row], Self::P_PLUS_ONE[LIMB]);
                }
            });
        }
    }

    #[inline(always)]
    fn finish(self, [low, mut high]: [Vectors<S, L>; 2]) -> Tight<S, L> {
        unrolled!(LIMB < L - 1 => { self.carry_column(&mut high, LIMB) });
        if const { Self::IS_MONTGOMERY } { Tight(high) } else { self.fold_secp256k1(low, high) }
    }

    /// 2²⁵⁶ is `8 · 2²⁹ + 977`, and 2²⁶¹ is 32 times that.
    #[inline(always)]
    fn fold_secp256k1(self, mut low: Vectors<S, L>, high: Vectors<S, L>) -> Tight<S, L> {
        let simd = self.0;
        unrolled!(LIMB < L => { low[LIMB] = self.plus_multiple(low[LIMB], high[LIMB], 32 * 977) });
        unrolled!(LIMB < L - 1 => { low[LIMB + 1] = self.plus_multiple(low[LIMB + 1], high[LIMB], 32 * 8) });
        self.carry(&mut low, 7);
        // What is at 2²⁵⁶ and above is now below 2⁴², and is folded as two limbs.
        let excess = simd.add(simd.down(low[8], 24), simd.up(high[8], 13));
        low[8] = simd.low(low[8], 24);
        low[0] = self.plus_multiple(low[0], simd.low(excess, 29), 977);
        low[1] =
            self.plus_multiple(simd.add(low[1], simd.up(excess, 3)), simd.down(excess, 29), 977);
        unrolled!(LIMB < L - 1 => { self.carry(&mut low, LIMB) });
        Tight(low)
    }
}
