//! The curve `y² + y = x⁵ + x³` of genus 2 over `F_2^439`, of embedding degree 12.

mod cantor;
mod divisor;
mod pairing;
mod polynomial;
mod sextic;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;
use sigsieve_arith::binary::Binary;
use sigsieve_arith::{Numbered, limbs};

use super::binary::{Fq, Ground, Quadratic, Trinomial, hashed_points, q_and_r};
use super::{GenusTwo, Setting, is_traceless};
use crate::Flaw;
use divisor::right_side;
pub use divisor::{Divisor, Shape};
pub use pairing::Fq12;

/// The curve's field.
pub type F439 = Fq<Trinomial<439, 49>, 7>;

/// There are `13n` classes of divisors.
const COFACTOR: u32 = 13;

/// The setting. An encoding is the degree of `U` in a byte, then so many coefficients of `U` and as
/// many of `V`, lowest first.
#[derive(Clone, Copy, Debug)]
pub struct Genus2;

fn class_count<F: Ground>() -> BigUint {
    let [q, r] = q_and_r::<F>();
    &q * (&q + &r + 1u8) + r + 1u8
}

fn hashed_divisors<F: Ground>(tag: &[u8], message: &[u8]) -> impl Iterator<Item = Divisor<F>> {
    hashed_points(tag, message, right_side).map(|[x, y]| Divisor::One(x, y))
}

impl Setting for Genus2 {
    const NAME: &'static str = "C over F_2^439";

    type Element = Divisor<F439>;
    type Target = Fq12<F439>;

    const IDENTITY: Self::Element = Divisor::Zero;

    fn order() -> BigUint {
        class_count::<F439>() / COFACTOR
    }

    /// It is degenerate.
    fn generator() -> Self::Element {
        let x = Fq(Binary::constant(limbs::resize(&[0b10_1010])));
        Divisor::One(x, right_side(x).solve_quadratic().expect("a point has x = z⁵ + z³ + z"))
    }

    fn times(element: Self::Element, scalar: &BigUint) -> Self::Element {
        element.times(scalar)
    }

    fn is_member(element: Self::Element) -> bool {
        is_traceless::<Self>(element, F439::BITS, Divisor::frobenius)
    }

    /// Sums three points, since sums of two reach only half of the classes.
    fn hash(tag: &[u8], message: &[u8]) -> Self::Element {
        let mut points = hashed_divisors(tag, message);
        std::iter::from_fn(|| points.by_ref().take(3).reduce(|sum, point| sum + point))
            .map(|sum| sum.times(&COFACTOR.into()))
            .find(|divisor| *divisor != Divisor::Zero)
            .expect("nearly every attempt succeeds")
    }

    fn pair(left: Self::Element, right: Self::Element) -> Self::Target {
        pairing::pair(left, right)
    }

    fn encode(element: Self::Element) -> Vec<u8> {
        let coefficients = match element {
            Divisor::Zero => vec![],
            Divisor::One(x, y) => vec![x, y],
            Divisor::Two(u, v) => [u, v].concat(),
        };
        let degree = (coefficients.len() / 2) as u8;
        [degree].into_iter().chain(coefficients.into_iter().flat_map(F439::to_bytes)).collect()
    }

    fn decode(bytes: &[u8]) -> Result<Self::Element, Flaw> {
        let (degree, rest) = (bytes.split_first())
            .filter(|&(&degree, rest)| rest.len() == 2 * usize::from(degree) * F439::BYTES)
            .ok_or(Flaw::Encoding)?;
        let coefficients: Option<Vec<_>> = rest.chunks(F439::BYTES).map(F439::from_bytes).collect();
        let divisor = match (degree, coefficients.as_deref()) {
            (0, _) => Divisor::Zero,
            (1, Some(&[x, y])) => Divisor::One(x, y),
            (2, Some(&[u0, u1, v0, v1])) => Divisor::Two([u0, u1], [v0, v1]),
            _ => return Err(Flaw::Encoding),
        };
        if !cantor::Mumford::from(divisor).is_on_curve() {
            return Err(Flaw::NotOnCurve);
        }
        Self::is_member(divisor).then_some(divisor).ok_or(Flaw::NotInSubgroup)
    }

    fn target_bytes(Quadratic(low, high): Self::Target) -> Vec<u8> {
        low.0.into_iter().chain(high.0).flat_map(F439::to_bytes).collect()
    }
}

impl GenusTwo for Genus2 {
    fn is_degenerate(element: Self::Element) -> bool {
        matches!(element, Divisor::One(..))
    }

    /// Clearing the cofactor would give two points, so this tries until a point is a member.
    fn hash_degenerate(tag: &[u8], message: &[u8]) -> Self::Element {
        hashed_divisors(tag, message)
            .find(|point| Self::is_member(*point))
            .expect("one attempt in 26 succeeds")
    }
}
