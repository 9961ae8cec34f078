//! Montgomery arithmetic on eight lanes of eight 52-bit limbs.
//!
//! Operands are signed: limbs below 2⁶² and values below `2¹¹·p`, in magnitude. Results are in
//! `0..2p` with limbs of 52 bits.
//!
//! A product first adds `2¹¹·p` to each factor and carries, which leaves it positive and below
//! 2³⁹³. Montgomery's reduction then gives less than `2⁷⁸⁶ / 2⁴¹⁶ + p < 2p`. A column of the product
//! sums at most 32 halves of 52 bits and a carry, so it cannot overflow.

use std::arch::x86_64::*;

use super::LANES;
use crate::Field;
use crate::bls12_381::Fp;
use crate::bls12_381::fp::{MODULUS, regroup, shift_modulo};

const MASK: u64 = (1 << 52) - 1;
const P: [u64; 8] = regroup(&MODULUS, 64, 52);
/// `2¹¹·p`.
const BIAS: [u64; 8] = {
    let (mut limbs, mut limb) = ([0; 8], 0);
    while limb < 8 {
        limbs[limb] = (P[limb] << 11 & MASK) | if limb > 0 { P[limb - 1] >> 41 } else { 0 };
        limb += 1;
    }
    limbs
};
/// `-1 / p mod 2⁵²`.
const REDUCER: u64 = 0x3_fffc_fffc_fffd;

pub(super) type Limbs = [__m512i; 8];

/// The limbs of `2^power mod p`.
pub(super) const fn power_of_two(power: usize) -> [u64; 8] {
    regroup(&shift_modulo([1, 0, 0, 0, 0, 0], power), 64, 52)
}

/// Repeats a block for 0 to 7. Limbs stay in registers only if every index is a constant.
macro_rules! unroll {
    ($index:ident => $body:block) => { unroll!($index $body 0 1 2 3 4 5 6 7) };
    ($index:ident $body:block $($value:literal)*) => { $({ let $index: usize = $value; $body })* };
}
pub(super) use unroll;

#[inline]
#[target_feature(enable = "avx512f,avx512ifma")]
pub(super) fn splat(value: u64) -> __m512i {
    _mm512_set1_epi64(value as i64)
}

#[inline]
#[target_feature(enable = "avx512f,avx512ifma")]
pub(super) fn constant(limbs: &[u64; 8]) -> Limbs {
    let mut vectors = [splat(0); 8];
    unroll!(i => { vectors[i] = splat(limbs[i]) });
    vectors
}

#[inline]
#[target_feature(enable = "avx512f,avx512ifma")]
fn limbwise(mut a: Limbs, b: &Limbs, operation: impl Fn(__m512i, __m512i) -> __m512i) -> Limbs {
    unroll!(i => { a[i] = operation(a[i], b[i]) });
    a
}

/// Moves each limb's excess up. The excess stays in the limb too, where multipliers do not look.
#[inline]
#[target_feature(enable = "avx512f,avx512ifma")]
fn carry_unmasked(mut limbs: Limbs) -> Limbs {
    unroll!(i => {
        if i < 7 {
            limbs[i + 1] = _mm512_add_epi64(limbs[i + 1], _mm512_srai_epi64::<52>(limbs[i]));
        }
    });
    limbs
}

/// Brings all limbs but the top one, which keeps the sign, into `0..2⁵²`.
#[inline]
#[target_feature(enable = "avx512f,avx512ifma")]
fn carry(limbs: Limbs) -> Limbs {
    let mut limbs = carry_unmasked(limbs);
    unroll!(i => {
        if i < 7 {
            limbs[i] = _mm512_and_si512(limbs[i], splat(MASK));
        }
    });
    limbs
}

/// A positive equivalent, fit to be a factor.
#[inline]
#[target_feature(enable = "avx512f,avx512ifma")]
fn factor(limbs: &Limbs) -> Limbs {
    carry_unmasked(limbwise(constant(&BIAS), limbs, |a, b| _mm512_add_epi64(a, b)))
}

#[inline]
#[target_feature(enable = "avx512f,avx512ifma")]
fn accumulate(columns: &mut [__m512i; 16], column: usize, a: __m512i, b: __m512i) {
    columns[column] = _mm512_madd52lo_epu64(columns[column], a, b);
    columns[column + 1] = _mm512_madd52hi_epu64(columns[column + 1], a, b);
}

/// Divides by 2⁴¹⁶ modulo `p`. A macro, because the columns must not leave their registers.
macro_rules! montgomery {
    ($columns:ident) => {{
        unroll!(i => {
            let multiple = _mm512_madd52lo_epu64(splat(0), $columns[i], splat(REDUCER));
            unroll!(j => { accumulate(&mut $columns, i + j, multiple, splat(P[j])) });
            $columns[i + 1] = _mm512_add_epi64($columns[i + 1], _mm512_srli_epi64::<52>($columns[i]));
        });
        let mut high = [splat(0); 8];
        unroll!(i => { high[i] = $columns[i + 8] });
        carry(high)
    }};
}

/// The product. With `LAZY` the factors may have any weight; without, they must be products.
#[inline(never)]
#[target_feature(enable = "avx512f,avx512ifma")]
pub(super) fn multiply<const LAZY: bool>(a: &Limbs, b: &Limbs) -> Limbs {
    let (a, b) = if LAZY { (factor(a), factor(b)) } else { (*a, *b) };
    let mut columns = [splat(0); 16];
    unroll!(i => { unroll!(j => { accumulate(&mut columns, i + j, a[j], b[i]) }); });
    montgomery!(columns)
}

/// Squares `times` times. `LAZY` is as in [`multiply`].
#[inline(never)]
#[target_feature(enable = "avx512f,avx512ifma")]
pub(super) fn square<const LAZY: bool>(a: &Limbs, times: usize) -> Limbs {
    let mut a = if LAZY { factor(a) } else { *a };
    for _ in 0..times {
        let mut columns = [splat(0); 16];
        unroll!(i => {
            unroll!(j => {
                if i < j {
                    accumulate(&mut columns, i + j, a[i], a[j]);
                }
            });
        });
        unroll!(i => {
            columns[2 * i] = _mm512_add_epi64(columns[2 * i], columns[2 * i]);
            columns[2 * i + 1] = _mm512_add_epi64(columns[2 * i + 1], columns[2 * i + 1]);
            accumulate(&mut columns, 2 * i, a[i], a[i]);
        });
        a = montgomery!(columns);
    }
    a
}

/// The equivalent in `0..2p`.
///
/// With `t` and `tp` the top limbs of the positive value and of `p`, the estimate
/// `⌊t·⌊2⁵² / (tp + 1)⌋ / 2⁵²⌋` is never above the quotient by `p`. As `t < 2²⁹` and `tp > 2¹⁶`, it is
/// short by less than 1/8 before rounding.
#[inline(never)]
#[target_feature(enable = "avx512f,avx512ifma")]
pub(super) fn reduce(limbs: &Limbs) -> Limbs {
    let positive = carry(limbwise(constant(&BIAS), limbs, |a, b| _mm512_add_epi64(a, b)));
    let quotient = _mm512_madd52hi_epu64(splat(0), positive[7], splat((1 << 52) / (P[7] + 1)));
    let mut columns = [splat(0); 16];
    unroll!(i => { accumulate(&mut columns, i, quotient, splat(P[i])) });
    let mut rest = positive;
    unroll!(i => { rest[i] = _mm512_sub_epi64(rest[i], columns[i]) });
    carry(rest)
}

#[inline]
#[target_feature(enable = "avx512f,avx512ifma")]
fn transpose(mut rows: Limbs) -> Limbs {
    // Exchanges, in turn, each bit of the row's number with that bit of the column's.
    let orders = [
        (1, _mm512_setr_epi64(0, 8, 2, 10, 4, 12, 6, 14)),
        (2, _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13)),
        (4, _mm512_setr_epi64(0, 1, 2, 3, 8, 9, 10, 11)),
    ];
    for (bit, lower) in orders {
        let upper = _mm512_add_epi64(lower, splat(bit as u64));
        unroll!(i => {
            if i & bit == 0 {
                let (a, b) = (rows[i], rows[i | bit]);
                rows[i] = _mm512_permutex2var_epi64(a, lower, b);
                rows[i | bit] = _mm512_permutex2var_epi64(a, upper, b);
            }
        });
    }
    rows
}

#[inline(never)]
#[target_feature(enable = "avx512f,avx512ifma")]
pub(super) fn load(elements: [&Fp; LANES]) -> Limbs {
    let mut rows = [splat(0); 8];
    unroll!(i => {
        // SAFETY: the mask keeps the load to the element's six words.
        rows[i] = unsafe { _mm512_maskz_loadu_epi64(0x3f, elements[i].0.l.as_ptr().cast()) };
    });
    let (words, mut limbs) = (transpose(rows), rows);
    unroll!(i => {
        let (word, offset) = (52 * i / 64, (52 * i % 64) as u64);
        let low = _mm512_srlv_epi64(words[word], splat(offset));
        let high = _mm512_sllv_epi64(words[word + 1], splat(64 - offset));
        limbs[i] = _mm512_and_si512(_mm512_or_si512(low, high), splat(MASK));
    });
    limbs
}

#[inline(never)]
#[target_feature(enable = "avx512f,avx512ifma")]
pub(super) fn store(limbs: &Limbs) -> [Fp; LANES] {
    let reduced = reduce(limbs);
    let less = carry(limbwise(reduced, &constant(&P), |a, b| _mm512_sub_epi64(a, b)));
    let below_p = _mm512_cmplt_epi64_mask(less[7], splat(0));
    let limbs = limbwise(less, &reduced, |a, b| _mm512_mask_blend_epi64(below_p, a, b));
    let mut words = [splat(0); 8];
    unroll!(i => {
        let (word, offset) = (52 * i / 64, (52 * i % 64) as u64);
        words[word] = _mm512_or_si512(words[word], _mm512_sllv_epi64(limbs[i], splat(offset)));
        words[word + 1] = _mm512_srlv_epi64(limbs[i], splat(64 - offset));
    });
    let (rows, mut elements) = (transpose(words), [Fp::ZERO; LANES]);
    unroll!(i => {
        // SAFETY: both are 64 bytes for which every bit pattern is valid.
        let [a, b, c, d, e, f, _, _] = unsafe { std::mem::transmute::<__m512i, [u64; 8]>(rows[i]) };
        elements[i] = Fp::from_montgomery([a, b, c, d, e, f]);
    });
    elements
}
