//! Modular division by the division steps of Bernstein and Yang, "Fast constant-time gcd
//! computation and modular inversion", here in variable time.
//!
//! To find `c / x`, start from `(f, g) = (p, x)` and `(d, e) = (0, c)`. Steps keep `d·x = f·c` and
//! `e·x = g·c` modulo `p`, and end with `g = 0` and `f = ±1`. The lowest limbs alone decide the next
//! 62 steps, which are then applied to the whole numbers as one matrix.

use super::{Modulus, Residue};
use crate::{Numbered, limbs};

const STEPS: usize = 62;
const MASK: i64 = (1 << STEPS) - 1;

/// An integer in base 2⁶². The last limb in use has the sign, and the others are not negative.
type Signed = [i64; 10];

/// The new pair, times 2⁶², is this matrix times the old. A row's magnitudes sum to at most 2⁶².
type Matrix = [[i64; 2]; 2];

/// `numerator / denominator`, or zero if the denominator is.
pub(super) fn divide<M: Modulus<N>, const N: usize>(
    numerator: &[u64; N],
    denominator: &[u64; N],
) -> [u64; N] {
    // A round adds at most `p / 2` to `|d|` and `|e|`, and there are fewer than 32.
    let length = (Residue::<M, N>::BITS + 5).div_ceil(STEPS);
    let p = to_signed(&M::P);
    let (mut f, mut g) = (p, to_signed(denominator));
    let (mut d, mut e) = ([0; 10], to_signed(numerator));
    let (mut delta, mut in_use) = (1, length);
    while g[..in_use].iter().any(|&limb| limb != 0) {
        let matrix = steps(&mut delta, f[0], g[0]);
        // These multiples of `p` make the new `d` and `e` divisible by 2⁶².
        let multiples = matrix.map(|[u, v]| {
            let lowest = u.wrapping_mul(d[0]).wrapping_add(v.wrapping_mul(e[0]));
            lowest.wrapping_mul(Residue::<M, N>::MINUS_INVERSE as i64) << 2 >> 2
        });
        apply(matrix, &mut d[..length], &mut e[..length], |limb| {
            multiples.map(|multiple| i128::from(multiple) * i128::from(p[limb]))
        });
        apply(matrix, &mut f[..in_use], &mut g[..in_use], |_| [0, 0]);
        if in_use > 1 && [f[in_use - 1], g[in_use - 1]].iter().all(|top| matches!(top, -1 | 0)) {
            in_use -= 1;
            f[in_use - 1] |= f[in_use] << STEPS;
            g[in_use - 1] |= g[in_use] << STEPS;
        }
    }
    let d = &mut d[..length];
    scale_and_add(d, if f[in_use - 1] < 0 { -1 } else { 1 }, &p, 0);
    while d[length - 1] >= 0 {
        scale_and_add(d, 1, &p, -1);
    }
    while d[length - 1] < 0 {
        scale_and_add(d, 1, &p, 1);
    }
    std::array::from_fn(|limb| {
        // Limb `i` starts at bit `2i` of limb `i` in base 2⁶².
        let high = d.get(limb + 1).map_or(0, |&high| (high as u64) << (STEPS - 2 * limb));
        d[limb] as u64 >> (2 * limb) | high
    })
}

#[inline(always)]
fn to_signed(value: &[u64]) -> Signed {
    std::array::from_fn(|limb| limbs::window(value, STEPS * limb) as i64 & MASK)
}

/// Runs 62 steps on the lowest limbs, a run of zeros or up to six other steps at a time.
fn steps(delta: &mut i32, mut f: i64, mut g: i64) -> Matrix {
    let ([mut u, mut v], [mut q, mut r]) = ([1i64, 0i64], [0i64, 1i64]);
    let mut left = STEPS as i32;
    loop {
        let zeros = (g | 1 << left).trailing_zeros() as i32;
        (g, u, v) = (g >> zeros, u << zeros, v << zeros);
        (*delta, left) = (*delta + zeros, left - zeros);
        if left == 0 {
            return [[u, v], [q, r]];
        }
        if *delta > 0 {
            (*delta, f, g, u, v, q, r) = (-*delta, g, f.wrapping_neg(), q, r, -u, -v);
        }
        // No exchange is due for `1 - delta` steps, and `f·(f² - 2)` is `-1/f` modulo 64.
        let mask = (1 << (1 - *delta).min(left).min(6)) - 1;
        let times = f.wrapping_mul(f).wrapping_sub(2).wrapping_mul(f.wrapping_mul(g)) & mask;
        (g, q, r) = (g.wrapping_add(f.wrapping_mul(times)), q + u * times, r + v * times);
    }
}

/// Replaces `(a, b)` by `(matrix · (a, b) + extra) / 2⁶²`, which is exact.
#[inline(always)]
fn apply(matrix: Matrix, a: &mut [i64], b: &mut [i64], extra: impl Fn(usize) -> [i128; 2]) {
    let mut carries = [0i128; 2];
    for limb in 0..a.len() {
        for ((carry, [u, v]), extra) in carries.iter_mut().zip(matrix).zip(extra(limb)) {
            *carry +=
                i128::from(u) * i128::from(a[limb]) + i128::from(v) * i128::from(b[limb]) + extra;
        }
        match limb.checked_sub(1) {
            Some(below) => [a[below], b[below]] = carries.map(|carry| carry as i64 & MASK),
            None => debug_assert!(carries.iter().all(|&carry| carry as i64 & MASK == 0)),
        }
        carries = carries.map(|carry| carry >> STEPS);
    }
    [a[a.len() - 1], b[a.len() - 1]] = carries.map(|carry| carry as i64);
}

/// `value = sign · value + times · p`, for factors from -1 to 1.
#[inline(always)]
fn scale_and_add(value: &mut [i64], sign: i64, p: &Signed, times: i64) {
    let mut carry = 0;
    for (limb, p) in value.iter_mut().zip(p) {
        carry += sign * *limb + times * p;
        (*limb, carry) = (carry & MASK, carry >> STEPS);
    }
    value[value.len() - 1] |= carry << STEPS;
}
