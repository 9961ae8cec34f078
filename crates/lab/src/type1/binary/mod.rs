//! What the two curves in characteristic 2 share: their fields, and points on `y² + y = R(x)`.

/// Subtraction and negation in characteristic 2.
macro_rules! signless {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> std::ops::Sub for $type {
            type Output = Self;

            fn sub(self, other: Self) -> Self {
                std::ops::Add::add(self, other)
            }
        }

        impl<$($generics)*> std::ops::Neg for $type {
            type Output = Self;

            fn neg(self) -> Self {
                self
            }
        }
    };
}
pub(super) use signless;

mod field;
mod quadratic;

use num_bigint::BigUint;
use sigsieve_arith::Ring;

use crate::hashing::expand;
pub use field::{Fq, Ground, Trinomial};
pub use quadratic::{Extensible, Quadratic};

/// `value^(2^times)`.
pub(super) fn squared<F: Ring>(value: F, times: usize) -> F {
    (0..times).fold(value, |power, _| power.square())
}

/// `q = 2^m`, and `r = √(2q)`.
pub(super) fn q_and_r<F: Ground>() -> [BigUint; 2] {
    [F::BITS, F::BITS.div_ceil(2)].map(|bits| BigUint::from(1u8) << bits)
}

/// The `y` with `y² + y = right_side` and this constant coefficient, if there is one.
pub(super) fn ordinate<F: Ground>(right_side: F, is_odd: bool) -> Option<F> {
    let y = right_side.solve_quadratic()?;
    Some(if y.is_odd() == is_odd { y } else { y + F::ONE })
}

/// An endless run of independent uniform points of `y² + y = right_side(x)`.
pub(super) fn hashed_points<F: Ground>(
    tag: &[u8],
    message: &[u8],
    right_side: fn(F) -> F,
) -> impl Iterator<Item = [F; 2]> {
    (0..).filter_map(move |attempt| {
        let mut bytes: Vec<u8> = expand(tag, message, attempt).take(F::BYTES).collect();
        // The degree is odd, so the top bit is spare.
        let is_odd = bytes[0] >> 7 == 1;
        bytes[0] &= u8::MAX >> (8 * F::BYTES - F::BITS);
        let x = F::from_bytes(&bytes)?;
        Some([x, ordinate(right_side(x), is_odd)?])
    })
}
