//! The elliptic curve `y² = x³ - x + 1` over the field of `3^509` elements, of embedding degree 6.
//!
//! It is broken: Adj et al. computed discrete logarithms in the field that holds its `GT`.

mod counted;
mod curve;
mod field;
#[cfg(test)]
mod field_tests;
mod pairing;
#[cfg(test)]
pub(super) mod tests;
mod tower;

use num_bigint::BigUint;

pub use self::counted::counted_pairing;
use self::curve::COFACTOR;
pub use self::curve::Point;
pub use self::field::{Base, Fq, Modulus, Tabled};
pub use self::tower::Fq6;
use super::{Setting, power_in_radix};
use crate::Flaw;
use crate::hashing::expand;

/// The paper's curve `E₂`.
///
/// An encoding is 510 trits, five to a byte: those of `x`, then the lowest trit of `y` that is not
/// zero. The identity is all zeros.
#[derive(Clone, Copy, Debug)]
pub struct E2;

const TRITS_IN_BYTE: u32 = 5;
/// The bytes below this are five trits.
const BYTE_LIMIT: u8 = 3u8.pow(TRITS_IN_BYTE);
const ENCODED_BYTES: usize = (Fq::DEGREE + 1) / TRITS_IN_BYTE as usize;

impl Setting for E2 {
    const NAME: &'static str = "E2 over F_3^509";

    type Element = Point<Fq>;
    type Target = Fq6<Fq>;

    const IDENTITY: Point<Fq> = Point(None);

    fn order() -> BigUint {
        curve::points(Fq::DEGREE) / COFACTOR
    }

    fn generator() -> Point<Fq> {
        let point = Point::lift(Fq::from_trits([0, 1])).expect("z is the x of a point");
        point.times(&COFACTOR.into())
    }

    fn times(element: Point<Fq>, scalar: &BigUint) -> Point<Fq> {
        element.times(scalar)
    }

    fn is_member(element: Point<Fq>) -> bool {
        element.is_member()
    }

    fn hash(tag: &[u8], message: &[u8]) -> Point<Fq> {
        let attempt = |attempt| {
            let mut bytes = expand(tag, message, attempt);
            let negate = bytes.next()? & 1 == 1;
            let point = Point::lift(Fq::from_trits(unpack(bytes.filter(|&b| b < BYTE_LIMIT))))?;
            let point = if negate { -point } else { point };
            Some(point.times(&COFACTOR.into())).filter(|&point| point != Self::IDENTITY)
        };
        (0..).find_map(attempt).expect("every other attempt succeeds")
    }

    fn pair(left: Point<Fq>, right: Point<Fq>) -> Fq6<Fq> {
        pairing::pair(left, right)
    }

    fn power(value: Fq6<Fq>, exponent: &BigUint) -> Fq6<Fq> {
        power_in_radix::<Self>(value, exponent, 27, |power| power.cubed(3))
    }

    fn encode(element: Point<Fq>) -> Vec<u8> {
        element.0.map_or(vec![0; ENCODED_BYTES], |[x, y]| pack(x.trits().chain([sign(y)])))
    }

    fn decode(bytes: &[u8]) -> Result<Point<Fq>, Flaw> {
        if bytes.len() != ENCODED_BYTES || bytes.iter().any(|&byte| byte >= BYTE_LIMIT) {
            return Err(Flaw::Encoding);
        }
        let trits: Vec<u8> = unpack(bytes.iter().copied()).collect();
        let wanted = trits[Fq::DEGREE];
        if wanted == 0 {
            let is_identity = bytes.iter().all(|&byte| byte == 0);
            return if is_identity { Ok(Self::IDENTITY) } else { Err(Flaw::Encoding) };
        }
        let point = Point::lift(Fq::from_trits(trits)).ok_or(Flaw::NotOnCurve)?;
        let point = if point.0.is_some_and(|[_, y]| sign(y) == wanted) { point } else { -point };
        if point.is_member() { Ok(point) } else { Err(Flaw::NotInSubgroup) }
    }

    fn target_bytes(value: Fq6<Fq>) -> Vec<u8> {
        pack(value.coefficients().into_iter().flat_map(Fq::trits))
    }
}

/// What tells `y` from `-y`. No point has `y = 0`, since their number is odd.
fn sign(y: Fq) -> u8 {
    y.trits().find(|&trit| trit != 0).unwrap_or(0)
}

fn pack(trits: impl Iterator<Item = u8>) -> Vec<u8> {
    let byte = |trits: &[u8]| trits.iter().rev().fold(0, |byte, trit| 3 * byte + trit);
    trits.collect::<Vec<_>>().chunks(TRITS_IN_BYTE as usize).map(byte).collect()
}

fn unpack(bytes: impl Iterator<Item = u8>) -> impl Iterator<Item = u8> {
    bytes.flat_map(|byte| (0..TRITS_IN_BYTE).map(move |place| byte / 3u8.pow(place) % 3))
}
