//! Arithmetic modulo any prime, in plain Rust: the twin of the kernels in assembly.
//!
//! Operands and results are below the prime. Conditions are data and not branches, because they
//! go either way at random.

use std::hint::select_unpredictable;

use super::{Modulus, Residue};
use crate::{Numbered, limbs};

#[inline(always)]
pub(super) fn add<const N: usize>(mut a: [u64; N], b: &[u64; N]) -> ([u64; N], bool) {
    let mut carry = false;
    for (a, &b) in a.iter_mut().zip(b) {
        (*a, carry) = a.carrying_add(b, carry);
    }
    (a, carry)
}

#[inline(always)]
pub(super) fn subtract<const N: usize>(mut a: [u64; N], b: &[u64; N]) -> ([u64; N], bool) {
    let mut borrow = false;
    for (a, &b) in a.iter_mut().zip(b) {
        // The compiler breaks a chain of `borrowing_sub` apart, but keeps this one in the flags.
        #[cfg(target_arch = "x86_64")]
        {
            borrow = std::arch::x86_64::_subborrow_u64(borrow.into(), *a, b, a) != 0;
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            (*a, borrow) = a.borrowing_sub(b, borrow);
        }
    }
    (a, borrow)
}

/// `value`, or zero unless `condition` holds.
#[inline(always)]
pub(super) fn only_if<const N: usize>(condition: bool, mut value: [u64; N]) -> [u64; N] {
    value.iter_mut().for_each(|limb| *limb = select_unpredictable(condition, *limb, 0));
    value
}

/// Reduces `value + carry·2^(64N)`, which is below `2p`.
#[inline(always)]
pub(super) fn reduce_once<const N: usize>(value: [u64; N], carry: bool, p: &[u64; N]) -> [u64; N] {
    let (less, borrow) = subtract(value, p);
    add(less, &only_if(borrow != carry, *p)).0
}

#[inline(always)]
pub(super) fn difference<const N: usize>(a: [u64; N], b: &[u64; N], p: &[u64; N]) -> [u64; N] {
    let (wrapped, borrow) = subtract(a, b);
    add(wrapped, &only_if(borrow, *p)).0
}

#[inline(never)]
pub(super) fn product<M: Modulus<N>, const N: usize>(a: [u64; N], b: [u64; N]) -> [u64; N] {
    let mut wide = [[0; N]; 2];
    limbs::multiply(&a, &b, wide.as_flattened_mut());
    reduce::<M, N>(wide)
}

#[inline(never)]
pub(super) fn square<M: Modulus<N>, const N: usize>(a: [u64; N]) -> [u64; N] {
    let mut halves = [[0u64; N]; 2];
    let wide = halves.as_flattened_mut();
    for row in 0..N {
        let mut carry = 0;
        for column in (0..N).filter(|&column| column > row) {
            (wide[row + column], carry) =
                a[row].carrying_mul_add(a[column], wide[row + column], carry);
        }
        wide[row + N] = carry;
    }
    let (mut shifted_out, mut carry) = (0, false);
    for ([low, high], a) in wide.as_chunks_mut().0.iter_mut().zip(a) {
        let doubled = (*low << 1 | shifted_out, *high << 1 | *low >> 63);
        shifted_out = *high >> 63;
        let diagonal = a.carrying_mul(a, 0);
        (*low, carry) = doubled.0.carrying_add(diagonal.0, carry);
        (*high, carry) = doubled.1.carrying_add(diagonal.1, carry);
    }
    reduce::<M, N>(halves)
}

/// Reduces a product, given as its low and its high half.
#[inline(always)]
fn reduce<M: Modulus<N>, const N: usize>([mut low, high]: [[u64; N]; 2]) -> [u64; N] {
    let (value, carry) = if let Some(gap) = Residue::<M, N>::GAP {
        // `2^BITS` is `gap`. One fold leaves an excess of one limb, and a second none to speak of.
        let (spare, mut carry) = (64 * N - Residue::<M, N>::BITS, 0);
        for (low, high) in low.iter_mut().zip(high) {
            (*low, carry) = high.carrying_mul_add(gap << spare, *low, carry);
        }
        let excess = limbs::window(&[low[N - 1], carry], 64 - spare);
        low[N - 1] &= u64::MAX >> spare;
        add(low, &limbs::resize(&<[u64; 2]>::from(excess.carrying_mul(gap, 0))))
    } else {
        // Each round adds the multiple of `p` that clears the lowest limb, and drops that limb.
        for _ in 0..N {
            let factor = low[0].wrapping_mul(Residue::<M, N>::MINUS_INVERSE);
            let mut carry = factor.carrying_mul(M::P[0], low[0]).1;
            for limb in 1..N {
                (low[limb - 1], carry) = factor.carrying_mul_add(M::P[limb], low[limb], carry);
            }
            low[N - 1] = carry;
        }
        add(low, &high)
    };
    reduce_once(value, carry, &M::P)
}
