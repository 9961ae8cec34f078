//! The curves of G1 and G2: exact membership tests and cofactor clearing.
//!
//! The tests are from Scott, "A note on group membership tests for G1, G2 and GT on BLS
//! pairing-friendly curves". They are the ones that blst runs, taken several points at a time.

use super::lanes::{self, Vectorised};
use super::{Fp, Fp2, Reference, z_bits};
use crate::cpu::Ifma;
use crate::weierstrass::complete_each;
use crate::{Affine, Curve, Field, Group, GroupCosts, Jacobian, Subgroup};

/// `y² = x³ + 4` over Fp, which holds G1.
pub enum G1 {}

/// `y² = x³ + 4(1 + i)` over Fp2, which holds G2.
pub enum G2 {}

/// The cost for the kernels in use.
pub(super) fn tuned(portable: f64, in_lanes: f64) -> f64 {
    if Ifma::detect().is_some() { in_lanes } else { portable }
}

impl Curve for G1 {
    type Field = Fp;

    const A: Option<Fp> = None;
    const B: Fp = Fp::from_hex("4");

    fn group_costs() -> GroupCosts {
        GroupCosts { paired_add: tuned(300.0, 120.0), add: 500.0, double: 330.0 }
    }
}

impl Curve for G2 {
    type Field = Fp2;

    const A: Option<Fp2> = None;
    const B: Fp2 = Fp2::from_hex("4", "4");

    fn group_costs() -> GroupCosts {
        GroupCosts { paired_add: tuned(750.0, 300.0), add: 1250.0, double: 750.0 }
    }
}

/// `|z|·P` for each point, on a curve with `a = 0`.
fn times_z_magnitude<C: Curve<Field: Vectorised>>(
    points: &[Jacobian<C::Field>],
) -> Vec<Jacobian<C::Field>> {
    complete_each(&lanes::times_z_magnitude(points), points, |point| {
        let mut sum = *point;
        for bit in z_bits() {
            sum = C::double(&sum);
            if bit {
                sum = C::add(&sum, point);
            }
        }
        sum
    })
}

/// Whether `|z|^power · P + endomorphism(P)` is the identity, for each point.
fn cancels<C: Curve<Field: Vectorised>>(
    points: &[Affine<C::Field>],
    power: usize,
    endomorphism: impl Fn(&Jacobian<C::Field>) -> Jacobian<C::Field>,
) -> Vec<bool> {
    let points: Vec<_> = points.iter().map(C::lift).collect();
    let products = (0..power).fold(points.clone(), |points, _| times_z_magnitude::<C>(&points));
    let cancel = |(product, point)| C::add(product, &endomorphism(point)).z.is_zero();
    products.iter().zip(&points).map(cancel).collect()
}

impl G1 {
    /// Multiplies by `1 - z`, the `h_eff` of RFC 9380.
    pub(super) fn clear_cofactors(points: &[Jacobian<Fp>]) -> Vec<Jacobian<Fp>> {
        let products = times_z_magnitude::<Self>(points);
        products.iter().zip(points).map(|(product, point)| Self::add(product, point)).collect()
    }
}

impl Subgroup for G1 {
    const ODD_ORDER: bool = true;

    fn membership_cost() -> f64 {
        tuned(50_000.0, 14_000.0)
    }

    fn contains(point: &Affine<Fp>) -> bool {
        Self::reference_contains(point)
    }

    /// G1 is where the endomorphism `(x, y) → (βx, y)` is multiplication by `-z²`.
    fn contains_each(points: &[Affine<Fp>]) -> Vec<bool> {
        const BETA: Fp = Fp::from_hex(
            "5f19672fdf76ce51ba69c6076a0f77eaddb3a93be6f89688de17d813620a00022e01fffffffefffe",
        );
        if !lanes::pay_off_for(points.len()) {
            return points.iter().map(Self::contains).collect();
        }
        cancels::<Self>(points, 2, |point| Jacobian { x: point.x * BETA, ..*point })
    }
}

impl G2 {
    /// The endomorphism ψ: untwist, apply Frobenius, twist.
    fn psi(point: &Jacobian<Fp2>) -> Jacobian<Fp2> {
        // (1 + i) to the powers (1 - p) / 3 and (1 - p) / 2.
        const ON_X: Fp2 = Fp2::from_hex(
            "0",
            "1a0111ea397fe699ec02408663d4de85aa0d857d89759ad4897d29650fb85f9b409427eb4f49fffd8bfd00000000aaad",
        );
        const ON_Y: Fp2 = Fp2::from_hex(
            "135203e60180a68ee2e9c448d77a2cd91c3dedd930b1cf60ef396489f61eb45e304466cf3e67fa0af1ee7b04121bdea2",
            "6af0e0437ff400b6831e36d6bd17ffe48395dabc2d3435e77f76e17009241c5ee67992f72ec05f4c81084fbede3cc09",
        );
        let Jacobian { x, y, z } = point;
        Jacobian { x: x.conjugate() * ON_X, y: y.conjugate() * ON_Y, z: z.conjugate() }
    }

    /// Multiplies by the `h_eff` of RFC 9380, as `(z - 1)(zP + ψP) - P + 2ψ²P`.
    pub(super) fn clear_cofactors(points: &[Jacobian<Fp2>]) -> Vec<Jacobian<Fp2>> {
        let opposite_sum = |(product, point)| Self::add(product, &-Self::psi(point));
        // With M = -(zP + ψP), the first product is |z|·M + M.
        let middles: Vec<_> =
            times_z_magnitude::<Self>(points).iter().zip(points).map(opposite_sum).collect();
        let finish = |((product, middle), point): ((&_, &_), &Jacobian<Fp2>)| {
            let rest = Self::add(&Self::double(&Self::psi(&Self::psi(point))), &-*point);
            Self::add(&Self::add(product, middle), &rest)
        };
        times_z_magnitude::<Self>(&middles).iter().zip(&middles).zip(points).map(finish).collect()
    }
}

impl Subgroup for G2 {
    const ODD_ORDER: bool = true;

    fn membership_cost() -> f64 {
        tuned(60_000.0, 18_000.0)
    }

    fn contains(point: &Affine<Fp2>) -> bool {
        Self::reference_contains(point)
    }

    /// G2 is where ψ is multiplication by `z`.
    fn contains_each(points: &[Affine<Fp2>]) -> Vec<bool> {
        if !lanes::pay_off_for(points.len()) {
            return points.iter().map(Self::contains).collect();
        }
        cancels::<Self>(points, 1, Self::psi)
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::{BigInt, BigUint};

    use super::*;
    use crate::bls12_381::{Codec, Z_MAGNITUDE};
    use crate::msm::{self, Multiplier};
    use crate::testing::{Sample, awkward_multipliers, random_point, rng};

    fn times<C: Curve>(point: &Affine<C::Field>, k: &BigUint) -> Affine<C::Field> {
        let step = |sum, bit| match C::double(&sum) {
            doubled if k.bit(bit) => C::add_point(&doubled, point),
            doubled => doubled,
        };
        C::normalize(&[(0..k.bits()).rev().fold(C::lift(&C::IDENTITY), step)])[0]
    }

    fn polynomial(coefficients: &[i64], divisor: u8) -> BigUint {
        let z = -BigInt::from(Z_MAGNITUDE);
        (coefficients.iter().fold(BigInt::ZERO, |sum, c| sum * &z + c) / divisor)
            .try_into()
            .unwrap()
    }

    /// Members; points of each small prime order, alone and added to a member; any points.
    fn membership_is_having_order_r<C>(cofactor: &BigUint, primes: &[u32])
    where
        C: Curve<Field: Sample> + Codec<Point = Affine<C::Field>>,
    {
        assert!(cofactor.bit(0) && C::ODD_ORDER);
        let (mut rng, r) = (rng(8), polynomial(&[1, 0, -1, 0, 1], 1));
        let multiple = |k: &Multiplier| C::normalize(&[C::multiply(&C::lift(&C::GENERATOR), k)])[0];
        let mut points: Vec<_> = awkward_multipliers(&mut rng, 2).iter().map(multiple).collect();
        for &prime in primes {
            let mut rest = cofactor * &r;
            assert_eq!(&rest % prime, BigUint::ZERO);
            while &rest % prime == BigUint::ZERO {
                rest /= prime;
            }
            let mut torsion =
                std::iter::repeat_with(|| times::<C>(&random_point::<C>(&mut rng), &rest));
            let small = torsion.find(|point| !point.is_identity()).unwrap();
            let any = random_point::<C>(&mut rng);
            points.extend([small, msm::total::<C>(&[&small, &C::GENERATOR]), any, C::GENERATOR]);
        }
        let expected: Vec<_> =
            points.iter().map(|point| times::<C>(point, &r).is_identity()).collect();
        assert_eq!(expected.iter().filter(|&&member| !member).count(), 3 * primes.len());
        assert_eq!(points.iter().map(C::contains).collect::<Vec<_>>(), expected);
        for length in [1, 3, 8, 11, points.len()] {
            assert_eq!(
                points.chunks(length).flat_map(C::contains_each).collect::<Vec<_>>(),
                expected
            );
        }
    }

    #[test]
    fn membership_tests_agree_with_the_definition() {
        let cofactor = polynomial(&[1, -2, 1], 3);
        membership_is_having_order_r::<G1>(&cofactor, &[3, 11, 10177, 859267, 52437899]);
        let cofactor = polynomial(&[1, -4, 5, 0, -4, 6, -4, -4, 13], 9);
        membership_is_having_order_r::<G2>(&cofactor, &[13, 23, 2713, 11953, 262069]);
    }
}
