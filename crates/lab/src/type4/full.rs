//! `E[n]` as points over `F_p¹²`: the maps to and from pairs, and the conventional hash.

use std::sync::LazyLock;

use num_bigint::BigInt;
use sigsieve_arith::{Affine, Curve, Field};

use super::curve::Coordinate;
use super::parameters::{N, P};
use super::source::total;
use super::windows::sum_over_images;
use super::{
    Bn, Fp, Fp2, Fp6, Fp12, G1, G1Point, Quadratic, Scalar, Source, T0, T0Point, Tally, Torsion,
    Uncounted,
};

/// The embedding degree.
const K: usize = 12;
/// The width of the windows on the cofactor.
const WIDTH: usize = 6;

/// `E(F_p¹²)`.
pub type Full<T = Uncounted> = Bn<Fp12<T>>;

/// An element of [`Full`].
pub type FullPoint<T = Uncounted> = Affine<Fp12<T>>;

impl<T: Tally> Coordinate for Fp12<T> {
    const B: Self = Self(Fp6(Quadratic(Fp::B, Fp::ZERO), Fp2::ZERO, Fp2::ZERO), Fp6::ZERO);
}

fn monomial<T: Tally>(coefficient: Fp2<T>, degree: usize) -> Fp12<T> {
    let mut coefficients = [Fp2::ZERO; 6];
    coefficients[degree] = coefficient;
    Fp12::from_coefficients(coefficients)
}

fn embed<T: Tally>(point: G1Point<T>) -> FullPoint<T> {
    let [x, y] = [point.x(), point.y()].map(|value| monomial(Quadratic(value, Fp::ZERO), 0));
    Affine::unchecked(x, y)
}

fn untwist<T: Tally>(point: T0Point<T>) -> FullPoint<T> {
    Affine::unchecked(monomial(point.x(), 2), monomial(point.y(), 3))
}

fn plus<T: Tally>(left: FullPoint<T>, right: FullPoint<T>) -> FullPoint<T> {
    total::<Full<T>>(&[left, right])
}

/// The Frobenius map `π`.
pub fn frobenius<T: Tally>(point: FullPoint<T>) -> FullPoint<T> {
    Affine::unchecked(point.x().frobenius(), point.y().frobenius())
}

/// `Σ πⁱ(point)`, which `π` fixes.
pub fn trace<T: Tally>(point: FullPoint<T>) -> G1Point<T> {
    let images = std::iter::successors(Some(point), |&image| Some(frobenius(image)));
    let sum = total::<Full<T>>(&images.take(K).collect::<Vec<_>>());
    Affine::unchecked(sum.x().coefficients()[0].0, sum.y().coefficients()[0].0)
}

/// `ψ: E[n] → G1`, a twelfth of the trace.
pub fn psi<T: Tally>(point: FullPoint<T>) -> G1Point<T> {
    G1::times(trace(point), Scalar::constant(&[K as u64]).invert())
}

/// `ρ: E[n] → T0`, the point less its [`psi`].
pub fn rho<T: Tally>(point: FullPoint<T>) -> FullPoint<T> {
    plus(point, -embed(psi(point)))
}

/// The point that a pair stands for.
pub fn from_pair<T: Tally>(pair: Torsion<T>) -> FullPoint<T> {
    plus(embed(pair.psi()), untwist(pair.rho()))
}

/// The pair that stands for a point, if the point is in `E[n]`.
pub fn to_pair<T: Tally>(point: FullPoint<T>) -> Option<Torsion<T>> {
    if !point.is_identity() && point.y() * point.y() != Full::y_squared(point.x()) {
        return None;
    }
    let first = psi(point);
    let rest = plus(point, -embed(first));
    let second = Affine::unchecked(rest.x().coefficients()[2], rest.y().coefficients()[3]);
    (untwist(second) == rest && T0::contains(second)).then_some(Torsion(first, second))
}

/// How the conventional hash multiplies by its cofactor. Both ways give the same point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clearing {
    /// By signed windows over its 2,556 bits.
    Windows,
    /// As a polynomial in `π` with twelve coefficients, which saves nine doublings in ten.
    Frobenius,
}

/// The conventional hash onto `E[n]`: a point over `F_p¹²` by trial, times `#E(F_p¹²) / n²`.
pub fn hash<T: Tally>(tag: &[u8], message: &[u8], clearing: Clearing) -> FullPoint<T> {
    static IN_BASE_PI: LazyLock<Vec<BigInt>> = LazyLock::new(|| in_base_pi(COFACTOR.clone()));
    let parts = match clearing {
        Clearing::Windows => vec![COFACTOR.clone()],
        Clearing::Frobenius => IN_BASE_PI.clone(),
    };
    let point = Full::hashed_points(tag, message)();
    sum_over_images::<Full<T>>(frobenius, &[(point, parts)], WIDTH)
}

/// `p` and `t` in `π² = tπ - p`.
pub(super) fn characteristic_and_trace() -> (BigInt, BigInt) {
    (P.clone().into(), (&*P + 1u8 - &*N).into())
}

/// `#E(F_p¹²) / n²`.
pub(super) static COFACTOR: LazyLock<BigInt> = LazyLock::new(|| {
    let (p, t) = characteristic_and_trace();
    // The traces of the powers of `π` obey the same equation.
    let step = |(this, next): (BigInt, BigInt), _| (next.clone(), &t * next - &p * this);
    let (trace, _) = (0..K).fold((2.into(), t.clone()), step);
    (p.pow(K as u32) + 1 - trace) / BigInt::from(N.pow(2))
});

/// Short `cᵢ` such that `Σ cᵢ·πⁱ` multiplies `E(F_p¹²)` by `a`.
///
/// Each step takes a digit off `a + bπ` and divides by `π`, using `p / π = t - π`. On these points
/// `π¹²` is the identity, so later digits join earlier ones.
fn in_base_pi(mut a: BigInt) -> Vec<BigInt> {
    let (p, t) = characteristic_and_trace();
    let (mut b, mut digits, mut place) = (BigInt::ZERO, vec![BigInt::ZERO; K], 0);
    while a != BigInt::ZERO || b != BigInt::ZERO {
        let quotient = &a / &p;
        digits[place % K] += a % &p;
        (a, b, place) = (b + &quotient * &t, -quotient, place + 1);
    }
    digits
}
