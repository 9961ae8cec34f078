//! RFC 9380's hashes to G1 and G2, in two parts.
//!
//! The hash is `clear(isogeny(map(u₀)) + isogeny(map(u₁)))`. The isogeny and the cofactor clearing
//! are homomorphisms, so it equals `clear(isogeny(map(u₀) + map(u₁)))`, and a weighted sum of
//! hashes needs those two only once.

mod coefficients;
mod expand;
mod isogeny;
mod sswu;

pub use expand::{Seed, Tag};
use sswu::Sswu;

use super::curves::tuned;
use super::{Fp, Fp2, G1, G2};
use crate::{Affine, Curve, Field, GroupCosts, Hashable, Jacobian};

/// The curve that is 11-isogenous to that of G1.
pub enum Cover1 {}

/// The curve that is 3-isogenous to that of G2.
pub enum Cover2 {}

impl Curve for Cover1 {
    type Field = Fp;

    const A: Option<Fp> = Some(Fp::from_hex(
        "144698a3b8e9433d693a02c96d4982b0ea985383ee66a8d8e8981aefd881ac98936f8da0e0f97f5cf428082d584c1d",
    ));
    const B: Fp = Fp::from_hex(
        "12e2908d11688030018b12e8753eee3b2016c1f0f24f4070a0b9c14fcef35ef55a23215a316ceaa5d1cc48e98e172be0",
    );

    fn group_costs() -> GroupCosts {
        GroupCosts { double: 460.0, ..G1::group_costs() }
    }
}

impl Curve for Cover2 {
    type Field = Fp2;

    const A: Option<Fp2> = Some(Fp2::from_hex("0", "f0"));
    const B: Fp2 = Fp2::from_hex("3f4", "3f4");

    fn group_costs() -> GroupCosts {
        GroupCosts { double: 1050.0, ..G2::group_costs() }
    }
}

impl Sswu for Cover1 {
    const MINUS_B_OVER_A: Fp = Fp::from_hex(
        "793154fd85631d966ef2470460c78f6a928ad9f5bdbfac21df39753aa278ba751bdfcf95a84188e29d670675e4c9c7c",
    );

    fn field_elements(seed: &Seed) -> [Fp; 2] {
        seed.expand::<2>().map(|bytes| Fp::from_wide(&bytes))
    }

    fn sign(value: Fp) -> bool {
        value.is_odd()
    }
}

impl Sswu for Cover2 {
    const MINUS_B_OVER_A: Fp2 = Fp2::from_hex(
        "83c12791abdd5d2fe2f284f0cc6e5aa9b8c2d3f6f3f792302cf75e62bfc4df1d6834443da498888725d8cccccccb1c3",
        "11c4ff711ec210c74cec7f673684c72cc8eb1e458445999c64615cbacab4a8324828bbbad70a777747a173333332f8e8",
    );

    fn field_elements(seed: &Seed) -> [Fp2; 2] {
        let [a, b, c, d] = seed.expand::<4>().map(|bytes| Fp::from_wide(&bytes));
        [Fp2 { re: a, im: b }, Fp2 { re: c, im: d }]
    }

    fn sign(value: Fp2) -> bool {
        if value.re.is_zero() { value.im.is_odd() } else { value.re.is_odd() }
    }
}

impl Hashable for G1 {
    type Seed = Seed;
    type Cover = Cover1;

    fn from_cover_cost() -> f64 {
        tuned(27_000.0, 9_000.0)
    }

    fn to_cover(seeds: &[&Seed]) -> Vec<Affine<Fp>> {
        Cover1::hash(seeds)
    }

    fn from_cover(points: &[Affine<Fp>]) -> Vec<Jacobian<Fp>> {
        Self::clear_cofactors(&coefficients::ONTO_G1.apply(points))
    }
}

impl Hashable for G2 {
    type Seed = Seed;
    type Cover = Cover2;

    fn from_cover_cost() -> f64 {
        tuned(125_000.0, 42_000.0)
    }

    fn to_cover(seeds: &[&Seed]) -> Vec<Affine<Fp2>> {
        Cover2::hash(seeds)
    }

    fn from_cover(points: &[Affine<Fp2>]) -> Vec<Jacobian<Fp2>> {
        Self::clear_cofactors(&coefficients::ONTO_G2.apply(points))
    }
}

#[cfg(test)]
mod tests;
