//! The elliptic curve `y² + y = x³ + x` over `F_2^1223`, of embedding degree 4.

mod pairing;
mod point;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use num_bigint::BigUint;
use sigsieve_arith::binary::Binary;
use sigsieve_arith::{Field, Numbered, limbs};

use super::binary::{Fq, Ground, Quadratic, Trinomial, hashed_points, ordinate, q_and_r};
use super::{Setting, is_traceless};
use crate::Flaw;
pub use pairing::Fq4;
pub use point::Point;
use point::right_side;

/// The curve's field.
pub type F1223 = Fq<Trinomial<1223, 255>, 20>;

/// The curve has `q + r + 1 = 5n` points.
const COFACTOR: u32 = 5;

/// The setting. An encoding is a byte and then `x`: zeros for the identity, and else the byte is 2
/// plus the constant coefficient of `y`.
#[derive(Clone, Copy, Debug)]
pub struct E1;

impl Setting for E1 {
    const NAME: &'static str = "E1 over F_2^1223";

    type Element = Point<F1223>;
    type Target = Fq4<F1223>;

    const IDENTITY: Self::Element = Point::Infinity;

    fn order() -> BigUint {
        let [q, r] = q_and_r::<F1223>();
        (q + r + 1u8) / COFACTOR
    }

    fn generator() -> Self::Element {
        static GENERATOR: LazyLock<Point<F1223>> = LazyLock::new(|| {
            let z = Fq(Binary::constant(limbs::resize(&[0b10])));
            let y = right_side(z).solve_quadratic().expect("z³ + z has trace 0");
            Point::At(z, y).times(&COFACTOR.into())
        });
        *GENERATOR
    }

    fn times(element: Self::Element, scalar: &BigUint) -> Self::Element {
        element.times(scalar)
    }

    fn is_member(element: Self::Element) -> bool {
        is_traceless::<Self>(element, F1223::BITS, Point::frobenius)
    }

    fn hash(tag: &[u8], message: &[u8]) -> Self::Element {
        hashed_points(tag, message, right_side)
            .map(|[x, y]| Point::At(x, y).times(&COFACTOR.into()))
            .find(|point| *point != Point::Infinity)
            .expect("every other attempt succeeds")
    }

    fn pair(left: Self::Element, right: Self::Element) -> Self::Target {
        pairing::pair(left, right)
    }

    fn encode(element: Self::Element) -> Vec<u8> {
        let (form, x) = match element {
            Point::Infinity => (0, F1223::ZERO),
            Point::At(x, y) => (2 + u8::from(y.is_odd()), x),
        };
        [vec![form], x.to_bytes()].concat()
    }

    fn decode(bytes: &[u8]) -> Result<Self::Element, Flaw> {
        let parts = bytes.split_first().filter(|(_, x)| x.len() == F1223::BYTES);
        let point = match parts.map(|(form, x)| (form, F1223::from_bytes(x))) {
            Some((0, Some(x))) if x.is_zero() => Point::Infinity,
            Some((&form @ (2 | 3), Some(x))) => {
                Point::At(x, ordinate(right_side(x), form == 3).ok_or(Flaw::NotOnCurve)?)
            }
            _ => return Err(Flaw::Encoding),
        };
        Self::is_member(point).then_some(point).ok_or(Flaw::NotInSubgroup)
    }

    fn target_bytes(Quadratic(low, high): Self::Target) -> Vec<u8> {
        [low.0, low.1, high.0, high.1].map(F1223::to_bytes).concat()
    }
}
