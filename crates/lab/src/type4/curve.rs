//! The curve over any field of the tower, and `G1 = E(F_p)`.

use std::marker::PhantomData;
use std::sync::LazyLock;

use sigsieve_arith::{Affine, Curve, CurveField, Field, Group, GroupCosts, Ring};

use super::lattice;
use super::parameters::{Digit, at_z, uniform};
use super::tower::Storey;
use super::{Fp, Scalar, Source, Tally, Uncounted};
use crate::Flaw;
use crate::hashing::expand;

/// `y² = x³ + b` over `F`: the curve `E` over `F_p` and `F_p¹²`, and its twist over `F_p²`.
pub struct Bn<F>(PhantomData<F>);

/// A field with its curve.
pub trait Coordinate: Storey + CurveField {
    /// The coefficient `b`.
    const B: Self;
}

impl<F: Coordinate> Curve for Bn<F> {
    type Field = F;

    const A: Option<F> = None;
    const B: F = F::B;

    /// In multiplications. Nothing here chooses a method by them.
    fn group_costs() -> GroupCosts {
        GroupCosts { paired_add: 6.0, add: 16.0, double: 7.0 }
    }
}

impl<F: Coordinate> Bn<F> {
    /// The point with this `x` and this sign of `y`.
    fn with_x(x: F, is_odd: bool) -> Option<Affine<F>> {
        let square = Self::y_squared(x);
        let y = square.is_square().then(|| square.root())?;
        Some(Affine::unchecked(x, if y.is_odd() == is_odd { y } else { -y }))
    }

    /// Endless uniform points of the whole curve, by trial. A failed trial takes no root.
    pub(super) fn hashed_points(tag: &[u8], message: &[u8]) -> impl FnMut() -> Affine<F> + use<F> {
        // Each field has its own stream, so that the hashes to `G1` and `T0` are independent.
        let mut bytes = expand(tag, message, F::DEGREE as u32);
        move || loop {
            let x = F::from_digits(&mut || uniform(&mut bytes));
            if let Some(point) = Self::with_x(x, bytes.next().is_some_and(|byte| byte & 1 == 1)) {
                return point;
            }
        }
    }

    /// `x`, and the sign of `y`. Zeros are the identity: a point with `x = 0` would have order 3.
    /// The curves over `F_p` and `F_p²` have odd orders, so no point of theirs has `y = 0`.
    pub(super) fn to_bits(point: Affine<F>) -> Vec<bool> {
        [point.x().to_bits(), vec![point.y().is_odd()]].concat()
    }

    pub(super) fn from_bits(bits: &[bool]) -> Result<Affine<F>, Flaw> {
        let (&is_odd, x) = bits.split_last().ok_or(Flaw::Encoding)?;
        let x = F::from_bits(x).ok_or(Flaw::Encoding)?;
        match x.is_zero() {
            true => (!is_odd).then_some(Self::IDENTITY).ok_or(Flaw::Encoding),
            false => Self::with_x(x, is_odd).ok_or(Flaw::NotOnCurve),
        }
    }
}

/// `E(F_p)`, which has the prime order `n`.
pub type G1<T = Uncounted> = Bn<Fp<T>>;

/// An element of [`G1`].
pub type G1Point<T = Uncounted> = Affine<Fp<T>>;

const THREE: Digit = Digit::constant(&[3]);

impl<T: Tally> Coordinate for Fp<T> {
    const B: Self = Self::new(THREE);
}

/// `(x, y) ↦ (βx, y)` with `β³ = 1`. It multiplies by `36z³ + 18z² + 6z + 1`.
fn rotate<T: Tally>(point: G1Point<T>) -> G1Point<T> {
    static BETA: LazyLock<Digit> =
        LazyLock::new(|| Digit::constant(&at_z(&[1, 9, 18, 18]).to_u64_digits().1));
    Affine::unchecked(point.x() * Fp::new(*BETA), point.y())
}

impl<T: Tally> Source for G1<T> {
    const BITS: usize = Fp::<T>::BITS + 1;

    fn generator() -> G1Point<T> {
        Affine::unchecked(Fp::ONE, Fp::ONE.double())
    }

    fn sum(terms: &[(G1Point<T>, Scalar)]) -> G1Point<T> {
        lattice::OF_G1.sum::<Self>(rotate, terms)
    }

    fn hash(tag: &[u8], message: &[u8]) -> G1Point<T> {
        Self::hashed_points(tag, message)()
    }

    /// The curve has no other point.
    fn contains(_: G1Point<T>) -> bool {
        true
    }

    fn compress(point: G1Point<T>) -> Vec<bool> {
        Self::to_bits(point)
    }

    fn decompress(bits: &[bool]) -> Result<G1Point<T>, Flaw> {
        Self::from_bits(bits)
    }
}
