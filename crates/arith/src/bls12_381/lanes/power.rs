//! The power `(p + 1) / 4`, by sliding windows.

use std::sync::LazyLock;

use super::fp::{FpLanes, multiply, square};
use super::{Lanes, spread};
use crate::bls12_381::Fp;
use crate::bls12_381::fp::MODULUS;
use crate::cpu::Ifma;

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

#[target_feature(enable = "avx512f,avx512ifma")]
pub(super) fn roots_up_to_sign(cpu: Ifma, values: &mut [Fp]) {
    let roots = FpLanes::load(cpu, spread(values, |value| value)).map_product(|base| {
        let step = square::<false>(base, 1);
        let mut odd_powers = [*base; 1 << (WINDOW - 1)];
        for index in 1..odd_powers.len() {
            odd_powers[index] = multiply::<false>(&odd_powers[index - 1], &step);
        }
        let (mut position, first) = DIGITS[0];
        let mut power = odd_powers[first / 2];
        for &(next, digit) in &DIGITS[1..] {
            power = multiply::<false>(
                &square::<false>(&power, position - next),
                &odd_powers[digit / 2],
            );
            position = next;
        }
        square::<false>(&power, position)
    });
    values.copy_from_slice(&roots.store()[..values.len()]);
}
