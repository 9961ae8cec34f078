//! The trace-zero group, as the points of order `n` on the twist `y² = x³ + 3/ξ` over `F_p²`.
//!
//! The twist has `n·(2p - n)` points, and `(x, y) ↦ (xw², yw³)` takes it into `E`.

use sigsieve_arith::prime::Modulus;
use sigsieve_arith::{Affine, Field, Group, Jacobian, Ring};

use super::curve::Coordinate;
use super::fp6::frobenius_at;
use super::parameters::{Characteristic, Digit, Z, signed_digits};
use super::source::{settle, total};
use super::tower::Storey;
use super::{Bn, Fp, Fp2, Quadratic, Scalar, Source, Tally, Uncounted, lattice};
use crate::Flaw;

/// The subgroup of `E[n]` on which the Frobenius map `π` multiplies by `p`.
pub type T0<T = Uncounted> = Bn<Fp2<T>>;

/// An element of [`T0`].
pub type T0Point<T = Uncounted> = Affine<Fp2<T>>;

const MINUS_ONE: Digit = {
    let [a, b, c, d] = Characteristic::P;
    Digit::constant(&[a - 1, b, c, d])
};

impl<T: Tally> Coordinate for Fp2<T> {
    /// `3/ξ = u - 1`.
    const B: Self = Quadratic(Fp::new(MINUS_ONE), Fp::ONE);
}

pub(super) fn times_b<T: Tally>(Quadratic(a, b): Fp2<T>) -> Fp2<T> {
    Quadratic(-(a + b.double()), a - b)
}

/// `π`, carried over to the twist.
pub(super) fn frobenius<T: Tally>(point: T0Point<T>) -> T0Point<T> {
    Affine::unchecked(frobenius_at(2, point.x()), frobenius_at(3, point.y()))
}

fn times_z<T: Tally>(point: T0Point<T>) -> Jacobian<Fp2<T>> {
    signed_digits(Z.into()).fold(T0::lift(&point), |sum, digit| match digit {
        0 => T0::double(&sum),
        _ => T0::add_point(&T0::double(&sum), &if digit > 0 { point } else { -point }),
    })
}

/// `z + 3zπ + zπ² + π³`, which takes the twist onto `T0` as the cofactor does, with a quarter of
/// the doublings. From Fuentes-Castañeda, Knapp and Rodríguez-Henríquez, "Faster hashing to G2".
pub(super) fn clear_cofactor<T: Tally>(point: T0Point<T>) -> T0Point<T> {
    let once = times_z(point);
    let multiples = T0::normalize(&[once, T0::add(&T0::double(&once), &once)]);
    let (once, thrice) = (multiples[0], multiples[1]);
    let [by_square, by_cube] = [once, frobenius(point)].map(|point| frobenius(frobenius(point)));
    total::<T0<T>>(&[once, frobenius(thrice), by_square, by_cube])
}

impl<T: Tally> Source for T0<T> {
    const BITS: usize = Fp2::<T>::BITS + 1;

    fn generator() -> T0Point<T> {
        Self::hash(b"generator", b"")
    }

    fn sum(terms: &[(T0Point<T>, Scalar)]) -> T0Point<T> {
        lattice::OF_T0.sum::<Self>(frobenius, terms)
    }

    fn hash(tag: &[u8], message: &[u8]) -> T0Point<T> {
        let mut next = Self::hashed_points(tag, message);
        loop {
            let point = clear_cofactor(next());
            if !point.is_identity() {
                return point;
            }
        }
    }

    /// Tests whether `z + 1 + zπ + zπ² - 2zπ³` kills the point, after Dai, Lin, Zhao and Zhou,
    /// "Fast subgroup membership testings for G1, G2 and GT on pairing-friendly curves". That map
    /// kills `T0`. Its degree is prime to the cofactor, as a test shows, so it kills no other
    /// point.
    fn contains(point: T0Point<T>) -> bool {
        let multiple = settle::<Self>(times_z(point));
        let first = frobenius(multiple);
        let second = frobenius(first);
        let third = -frobenius(second);
        total::<Self>(&[point, multiple, first, second, third, third]).is_identity()
    }

    fn compress(point: T0Point<T>) -> Vec<bool> {
        Self::to_bits(point)
    }

    fn decompress(bits: &[bool]) -> Result<T0Point<T>, Flaw> {
        Self::from_bits(bits)
    }
}
