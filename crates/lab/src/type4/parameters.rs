//! The curve's integers. All are polynomials in `z`.

use std::sync::LazyLock;

use num_bigint::{BigInt, BigUint};
use rand::{Rng, RngExt};
use sigsieve_arith::Numbered;
use sigsieve_arith::limbs::from_hex;
use sigsieve_arith::prime::{Modulus, Residue};

use super::windows::sparse_digits;
use crate::integers::integer;

pub(super) const Z: u64 = 0x6000_0000_0000_1f2d;

/// `p = 36z⁴ + 36z³ + 24z² + 6z + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Characteristic {}

impl Modulus<4> for Characteristic {
    const P: [u64; 4] =
        from_hex("b64000000000ecbf 9e00000073543404 300018f825373836 c206f994412505bf");
}

/// `n = p - 6z²`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {}

impl Modulus<4> for Order {
    const P: [u64; 4] =
        from_hex("b64000000000ecbf 9e00000073543403 580018f82536abec 4206f9942a5d7249");
}

/// An integer modulo `p`, whose arithmetic is never counted.
pub(super) type Digit = Residue<Characteristic, 4>;

/// An integer modulo the order `n`.
pub type Scalar = Residue<Order, 4>;

pub(super) static P: LazyLock<BigUint> = LazyLock::new(|| integer(&Characteristic::P));
pub(super) static N: LazyLock<BigUint> = LazyLock::new(|| integer(&Order::P));

/// A uniform scalar.
pub fn random_scalar(rng: &mut impl Rng) -> Scalar {
    uniform(&mut std::iter::repeat_with(|| rng.random()))
}

/// A uniform residue from endless uniform bytes, by rejection.
pub(super) fn uniform<M: Modulus<4>>(bytes: &mut dyn Iterator<Item = u8>) -> Residue<M, 4> {
    loop {
        if let Some(residue) = Residue::from_bytes(&bytes.take(32).collect::<Vec<_>>()) {
            return residue;
        }
    }
}

/// The value at `z` of the polynomial with these coefficients, the constant one first.
pub(super) fn at_z(coefficients: &[i8]) -> BigInt {
    coefficients.iter().rev().fold(BigInt::ZERO, |sum, coefficient| sum * Z + coefficient)
}

/// The non-adjacent form of a positive integer, from the top and without its leading one.
pub(super) fn signed_digits(value: u128) -> impl Iterator<Item = i8> {
    sparse_digits(&value.into(), 2, true).into_iter().rev().skip(1)
}
