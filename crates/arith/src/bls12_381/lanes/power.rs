//! The power `(p + 1) / 4`, by sliding windows.

use std::sync::LazyLock;

use crate::bls12_381::fp::MODULUS;

const WINDOW: usize = 5;

/// The exponent as a sum of odd digits times powers of two: `(position, digit)`, highest first.
static DIGITS: LazyLock<Vec<(usize, usize)>> = LazyLock::new(|| {
    let mut successor = MODULUS;
    successor[0] += 1;
    let bit = |at: usize| successor.get(at / 64).map_or(0, |word| word >> (at % 64) & 1) as usize;
    let (mut digits, mut at) = (Vec::new(), 2);
    while at < 384 {
        if bit(at) == 1 {
            digits.push((at - 2, (0..WINDOW).map(|offset| bit(at + offset) << offset).sum()));
            at += WINDOW - 1;
        }
        at += 1;
    }
    digits.reverse();
    digits
});

/// `square` squares in place so many times, and `multiply` multiplies in place.
#[inline(always)]
pub(super) fn root_power<V: Copy>(
    base: &V,
    square: impl Fn(&mut V, usize),
    multiply: impl Fn(&mut V, &V),
) -> V {
    let mut step = *base;
    square(&mut step, 1);
    let mut odd_powers = [*base; 1 << (WINDOW - 1)];
    for index in 1..odd_powers.len() {
        odd_powers[index] = odd_powers[index - 1];
        multiply(&mut odd_powers[index], &step);
    }
    let (mut position, first) = DIGITS[0];
    let mut power = odd_powers[first / 2];
    for &(next, digit) in &DIGITS[1..] {
        square(&mut power, position - next);
        multiply(&mut power, &odd_powers[digit / 2]);
        position = next;
    }
    square(&mut power, position);
    power
}
