//! Polynomial products with the carry-less multiply instruction.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::{Polynomial, reduce};
use crate::cpu::Clmul;

#[inline(always)]
pub(super) fn product<M: Polynomial, const N: usize>(
    _: Clmul,
    a: &[u64; N],
    b: &[u64; N],
) -> [u64; N] {
    #[target_feature(enable = "pclmulqdq")]
    fn kernel<M: Polynomial, const N: usize>(a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let mut columns = [[_mm_setzero_si128(); N]; 2];
        let columns = columns.as_flattened_mut();
        for (row, &a) in a.iter().enumerate() {
            for (column, &b) in columns[row..].iter_mut().zip(b) {
                *column = _mm_xor_si128(*column, limb_product(a, b));
            }
        }
        let (mut halves, mut carry) = ([[0; N]; 2], 0);
        for (limb, &column) in halves.as_flattened_mut().iter_mut().zip(&*columns) {
            let [low, high] = limbs(column);
            (*limb, carry) = (low ^ carry, high);
        }
        reduce::<M, N>(halves)
    }
    // SAFETY: the token shows that the processor has the instruction.
    unsafe { kernel::<M, N>(a, b) }
}

#[inline(always)]
pub(super) fn square<M: Polynomial, const N: usize>(_: Clmul, a: &[u64; N]) -> [u64; N] {
    #[target_feature(enable = "pclmulqdq")]
    fn kernel<M: Polynomial, const N: usize>(a: &[u64; N]) -> [u64; N] {
        let mut halves = [[0; N]; 2];
        for (pair, &a) in halves.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(a) {
            *pair = limbs(limb_product(a, a));
        }
        reduce::<M, N>(halves)
    }
    // SAFETY: the token shows that the processor has the instruction.
    unsafe { kernel::<M, N>(a) }
}

#[inline]
#[target_feature(enable = "pclmulqdq")]
fn limb_product(a: u64, b: u64) -> __m128i {
    _mm_clmulepi64_si128::<0>(_mm_cvtsi64_si128(a as i64), _mm_cvtsi64_si128(b as i64))
}

#[inline]
#[target_feature(enable = "pclmulqdq")]
fn limbs(pair: __m128i) -> [u64; 2] {
    [_mm_cvtsi128_si64(pair) as u64, _mm_cvtsi128_si64(_mm_unpackhi_epi64(pair, pair)) as u64]
}
