//! Square roots.

use super::{Modulus, Residue};
use crate::{Field, Limbs, Ring, limbs};

/// Powers computed side by side. One alone would wait for each product before starting the next.
const LANES: usize = 4;

impl<M: Modulus<N>, const N: usize> Residue<M, N> {
    /// One of the square roots of each value that has any.
    pub fn square_roots(values: &[Self]) -> Vec<Option<Self>> {
        let candidates: Vec<_> = match M::kernel() {
            _ if M::P[0] % 4 == 1 => values.iter().map(|value| value.by_cipolla()).collect(),
            Some(kernel) if 2 * values.len() > kernel.lanes() => {
                let mut values = values.to_vec();
                kernel.roots_up_to_sign(&mut values);
                values
            }
            _ => Self::roots_up_to_sign(values),
        };
        let check = |(root, value): (Self, _)| (root.times(&root) == value).then_some(root);
        candidates.into_iter().zip(values.iter().copied()).map(check).collect()
    }

    /// `(p + 1) / 4`, for a prime that is 3 modulo 4.
    pub(super) fn root_exponent() -> [u64; N] {
        limbs::add(M::P.shifted_down(2), &limbs::resize(&[1])).0
    }

    fn roots_up_to_sign(values: &[Self]) -> Vec<Self> {
        let (exponent, (full, rest)) = (Self::root_exponent(), values.as_chunks::<LANES>());
        let full = full.iter().flat_map(|values| Self::powers(*values, &exponent));
        full.chain(rest.iter().flat_map(|value| Self::powers([*value], &exponent))).collect()
    }

    fn powers<const L: usize>(bases: [Self; L], exponent: &[u64]) -> [Self; L] {
        let square =
            |lanes: &mut [Self; L]| lanes.iter_mut().for_each(|lane| *lane = lane.square());
        let multiply = |lanes: &mut [Self; L], others: &[Self; L]| {
            lanes.iter_mut().zip(others).for_each(|(lane, other)| *lane = lane.times(other));
        };
        power(bases, exponent, square, multiply)
    }

    fn is_square(self) -> bool {
        Self::powers([self], &M::P.shifted_down(1)) != [-Self::ONE]
    }

    /// A root if there is one: with `ω² = t² - self` no square, `(t + ω)^((p + 1) / 2)`.
    fn by_cipolla(self) -> Self {
        if self.is_zero() || !self.is_square() {
            return Self::ZERO;
        }
        let (mut t, mut omega_squared) = (Self::ZERO, -self);
        while omega_squared.is_square() {
            (t, omega_squared) = (t + Self::ONE, omega_squared + t.double() + Self::ONE);
        }
        let multiply = |[a, b]: &mut [Self; 2], [c, d]: &[Self; 2]| {
            (*a, *b) = (a.times(c) + b.times(d).times(&omega_squared), a.times(d) + b.times(c));
        };
        let exponent = limbs::add(M::P.shifted_down(1), &limbs::resize(&[1])).0;
        power([t, Self::ONE], &exponent, |value| multiply(value, &{ *value }), multiply)[0]
    }
}

/// `base` to a positive power, with few products if its bits come in long runs, as ours do.
#[inline(always)]
pub(super) fn power<T: Copy>(
    base: T,
    exponent: &[u64],
    square: impl Fn(&mut T),
    multiply: impl Fn(&mut T, &T),
) -> T {
    // `blocks[i]` is the power whose exponent is `2^i` ones.
    let (mut blocks, mut known) = ([base; 8], 1);
    let (mut result, mut left) = (base, limbs::bits(exponent) - 1);
    let mut is_one_block = true;
    while left > 0 {
        let is_set = |bit: &usize| limbs::window(exponent, *bit) & 1 == 1;
        let first = (0..left).rev().take_while(|bit| !is_set(bit)).count();
        let ones = (0..left - first).rev().take(1 << (known - 1)).take_while(is_set).count();
        let block = ones.checked_ilog2().map(|block| block as usize);
        let taken = first + block.map_or(0, |block| 1 << block);
        for _ in 0..taken {
            square(&mut result);
        }
        if let Some(block) = block {
            multiply(&mut result, &blocks[block]);
        }
        left -= taken;
        is_one_block &= first == 0 && block == Some(known - 1) && known < blocks.len();
        if is_one_block {
            (blocks[known], known) = (result, known + 1);
        }
    }
    result
}
