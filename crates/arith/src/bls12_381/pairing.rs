//! The optimal ate pairing, cubed as in blst.

use std::sync::OnceLock;

use super::curves::tuned;
use super::lines::{Line, Walker};
use super::lock_step::{self, Walks};
use super::{Fp, Fp2, Fp12, G1, G2, Gt, Scalar, lanes, z_bits};
use crate::{Affine, Field, Pair, Pairing, PairingCosts, Partner};

/// The pairing of BLS12-381.
pub enum Bls12381 {}

/// A member of G2 and, once a portable loop has asked for them, its 68 lines.
pub struct Lines {
    point: Affine<Fp2>,
    lines: OnceLock<Vec<Line<Fp2>>>,
}

fn lines_of(point: &Affine<Fp2>) -> Vec<Line<Fp2>> {
    let mut walker = Walker::new(point, Fp2::ONE);
    let mut lines = Vec::with_capacity(68);
    lines.extend(steps().map(|(_, is_addition)| match is_addition {
        true => walker.add(point),
        false => walker.double(),
    }));
    lines
}

/// The points of a pair, unless one is the identity and the pairing is 1.
fn points<'a>((p, q): &Pair<'a, Bls12381>) -> Option<(&'a Affine<Fp>, &'a Affine<Fp2>)> {
    let q = match *q {
        Partner::Point(point) | Partner::Lines(Lines { point, .. }) => point,
    };
    (!p.is_identity() && !q.is_identity()).then_some((p, q))
}

/// The pairs of one product that are not 1.
#[derive(Default)]
struct Factors<'a> {
    walking: Vec<(&'a Affine<Fp>, &'a Affine<Fp2>)>,
    prepared: Vec<(&'a Affine<Fp>, &'a [Line<Fp2>])>,
}

impl<'a> Factors<'a> {
    fn of(pairs: &[Pair<'a, Bls12381>]) -> Self {
        let mut factors = Self::default();
        for pair in pairs {
            let Some((p, q)) = points(pair) else { continue };
            match pair.1 {
                Partner::Point(_) => factors.walking.push((p, q)),
                Partner::Lines(kept) => {
                    factors.prepared.push((p, kept.lines.get_or_init(|| lines_of(q))))
                }
            }
        }
        factors
    }

    /// Does a step of the loop, except for the lines of the walking pairs.
    fn begin_step(&self, product: &mut Fp12, step: usize, is_addition: bool) {
        if !is_addition && *product != Fp12::ONE {
            *product = product.square();
        }
        self.prepared.iter().for_each(|(p, lines)| product.absorb(&lines[step].at(p)));
    }
}

/// The number of each step of the Miller loop, and whether it is an addition.
fn steps() -> impl Iterator<Item = (usize, bool)> {
    z_bits().flat_map(|bit| [Some(false), bit.then_some(true)]).flatten().enumerate()
}

/// One Miller loop for all the pairs, which share its squarings.
fn projective_miller(factors: &Factors<'_>) -> Fp12 {
    let mut walkers: Vec<_> =
        factors.walking.iter().map(|(_, q)| Walker::new(q, Fp2::ONE)).collect();
    let mut product = Fp12::ONE;
    for (step, is_addition) in steps() {
        factors.begin_step(&mut product, step, is_addition);
        for ((p, q), walker) in factors.walking.iter().zip(&mut walkers) {
            product.absorb(&if is_addition { walker.add(q) } else { walker.double() }.at(p));
        }
    }
    product.conjugate()
}

/// [`projective_miller`] of each product, up to factors that the final exponentiation removes.
fn affine_millers(products: &[Factors<'_>]) -> Vec<Fp12> {
    let walking = products.iter().flat_map(|factors| factors.walking.iter().copied());
    let mut walks = Walks::new(&walking.collect::<Vec<_>>());
    let mut values = vec![Fp12::ONE; products.len()];
    for (step, is_addition) in steps() {
        let mut lines = &walks.step(is_addition)[..];
        for (factors, product) in products.iter().zip(&mut values) {
            factors.begin_step(product, step, is_addition);
            let own;
            (own, lines) = lines.split_at(factors.walking.len());
            lock_step::absorb(product, own);
        }
    }
    values.into_iter().map(Fp12::conjugate).collect()
}

fn portable_millers(products: &[Vec<Pair<'_, Bls12381>>]) -> Vec<Fp12> {
    let products: Vec<_> = products.iter().map(|pairs| Factors::of(pairs)).collect();
    let walking: usize = products.iter().map(|factors| factors.walking.len()).sum();
    if walking >= lock_step::FEWEST_PAIRS {
        return affine_millers(&products);
    }
    products.iter().map(projective_miller).collect()
}

/// The final exponentiation with its five long powers taken in vector lanes.
///
/// After the easy part the exponent is `3(p⁴ - p² + 1) / r = (z - 1)²(z + p)(z² + p² - 1) + 3`.
fn finish_in_lanes(values: &[Fp12]) -> Vec<Fp12> {
    let easy = |value: &Fp12| {
        let unitary = value.conjugate() * value.invert();
        unitary.frobenius::<2>() * unitary
    };
    let start: Vec<_> = values.iter().map(easy).collect();
    // Raises each value to z^power, and multiplies by what `other` makes of that value.
    let step = |values: &[Fp12], power: usize, other: fn(Fp12) -> Fp12| -> Vec<Fp12> {
        let powers = (0..power).fold(values.to_vec(), |values, _| power_z(values));
        powers.into_iter().zip(values).map(|(power, &value)| power * other(value)).collect()
    };
    let powers = step(&step(&start, 1, Fp12::conjugate), 1, Fp12::conjugate);
    let powers = step(&powers, 1, Fp12::frobenius::<1>);
    let powers = step(&powers, 2, |value| value.frobenius::<2>() * value.conjugate());
    powers.into_iter().zip(start).map(|(power, f)| power * f.cyclotomic_square() * f).collect()
}

/// The power `z` of elements of the cyclotomic subgroup.
fn power_z(mut values: Vec<Fp12>) -> Vec<Fp12> {
    for value in lanes::power_z_magnitude(&mut values) {
        let base = *value;
        for bit in z_bits() {
            *value = value.cyclotomic_square();
            if bit {
                *value = *value * base;
            }
        }
    }
    values.into_iter().map(Fp12::conjugate).collect()
}

impl Pairing for Bls12381 {
    type G1 = G1;
    type G2 = G2;
    type Gt = Gt;
    type Scalar = Scalar;
    type Lines = Lines;
    type Miller = Fp12;

    fn costs() -> PairingCosts {
        PairingCosts {
            // An eighth less in lock step, which small products do not reach.
            pair: tuned(200_000.0, 65_000.0),
            prepared_pair: tuned(125_000.0, 65_000.0),
            test: tuned(510_000.0, 170_000.0),
        }
    }

    fn lines(point: &Affine<Fp2>) -> Lines {
        Lines { point: *point, lines: OnceLock::new() }
    }

    fn miller_loops(products: &[Vec<Pair<'_, Self>>]) -> Vec<Fp12> {
        let bare = products.iter().map(|pairs| pairs.iter().filter_map(points).collect());
        lanes::miller_loops(&bare.collect::<Vec<_>>()).unwrap_or_else(|| portable_millers(products))
    }

    fn finish(values: &[Fp12]) -> Vec<Fp12> {
        if lanes::pay_off_for(values.len()) {
            return finish_in_lanes(values);
        }
        values.iter().map(|value| value.final_exponentiation()).collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::bls12_381::reference::reference_miller;
    use crate::bls12_381::{Codec, Reference};
    use crate::msm::Multiplier;
    use crate::testing::{Sample, rng};
    use crate::{Group, Subgroup};

    fn members<G: Reference>() -> Vec<G::Point> {
        let hashes = (0..6).map(|message| G::reference_hash(b"test", &[], &[message]));
        hashes.chain([G::IDENTITY, G::GENERATOR, G::negate(&G::GENERATOR)]).collect()
    }

    #[test]
    fn products_agree_with_blst_in_every_shape() {
        let (mut rng, ps, qs) = (rng(10), members::<G1>(), members::<G2>());
        let lines: Vec<_> = qs.iter().map(Bls12381::lines).collect();
        let shapes: [&[usize]; 7] =
            [&[0], &[1], &[2], &[5], &[70], &[2; 11], &[0, 16, 1, 33, 3, 0, 16, 16, 7, 150]];
        for shape in shapes {
            let mut pair = |_| {
                let q = rng.random_range(0..qs.len());
                let partner =
                    if rng.random() { Partner::Point(&qs[q]) } else { Partner::Lines(&lines[q]) };
                (ps.choose(&mut rng).unwrap(), partner)
            };
            let products: Vec<Vec<_>> =
                shape.iter().map(|&n| (0..n).map(&mut pair).collect()).collect();
            let by_blst = |pairs: &Vec<_>| {
                let pairs: Vec<_> =
                    pairs.iter().filter_map(points).map(|(p, q)| (*p, *q)).collect();
                reference_miller(&pairs).final_exponentiation()
            };
            let expected: Vec<_> = products.iter().map(by_blst).collect();
            assert_eq!(Bls12381::finish(&Bls12381::miller_loops(&products)), expected);
            let factors: Vec<_> = products.iter().map(|pairs| Factors::of(pairs)).collect();
            let projective: Vec<_> = factors.iter().map(projective_miller).collect();
            assert_eq!(finish_in_lanes(&projective), expected);
            assert_eq!(Bls12381::finish(&affine_millers(&factors)), expected);
        }
    }

    #[test]
    fn a_zero_denominator_spoils_no_other_product() {
        let without_tangent = Affine { x: Fp2::ONE, y: Fp2::ZERO };
        let pairs = [&G2::GENERATOR, &without_tangent].map(|q| (&G1::GENERATOR, Partner::Point(q)));
        let products = [0, 1, 0].map(|pair| Factors::of(&pairs[pair..=pair]));
        let values = affine_millers(&products);
        let expected = crate::bls12_381::reference_pairing(&[(G1::GENERATOR, G2::GENERATOR)]);
        assert_eq!(Bls12381::finish(&[values[0], values[2]]), [expected; 2]);
    }

    #[test]
    fn the_pairing_is_bilinear_and_not_degenerate() {
        let pairing = |p: &_, q: &_| {
            Bls12381::finish(&Bls12381::miller_loops(&[vec![(p, Partner::Point(q))]]))[0]
        };
        let k = -Multiplier::from(rng(11).random::<u128>());
        let p = G1::normalize(&[G1::multiply(&G1::lift(&G1::GENERATOR), &k)])[0];
        let q = G2::normalize(&[G2::multiply(&G2::lift(&G2::GENERATOR), &k)])[0];
        let base = pairing(&G1::GENERATOR, &G2::GENERATOR);
        assert!(base != Fp12::ONE && Gt::contains(&base));
        assert_eq!(pairing(&p, &G2::GENERATOR), Gt::multiply(&base, &k));
        assert_eq!(pairing(&G1::GENERATOR, &q), Gt::multiply(&base, &k));
    }

    #[test]
    fn single_powers_agree_with_doubling_and_adding() {
        use crate::ScalarField;
        let base = crate::bls12_381::reference_pairing(&[(G1::GENERATOR, G2::GENERATOR)]);
        for k in crate::testing::awkward_multipliers(&mut rng(13), 6) {
            let power = base.secret_power(Scalar::reduce(&k));
            assert_eq!(power, Gt::multiply(&base, &k));
            assert_eq!(Fp12::from_bytes(&power.to_bytes()), Some(power));
            fn check<G: Reference>(k: &Multiplier) {
                for point in [G::GENERATOR, G::IDENTITY] {
                    let multiple =
                        |secret| G::reference_multiple(&point, Scalar::reduce(k), secret);
                    let plain = G::normalize(&[G::multiply(&G::lift(&point), k)])[0];
                    assert_eq!([multiple(false), multiple(true)], [plain; 2]);
                }
            }
            check::<G1>(&k);
            check::<G2>(&k);
        }
        assert_eq!(Fp12::from_bytes(&[0xff; Fp12::BYTES]), None);
    }

    #[test]
    fn the_cyclotomic_subgroup_is_not_mistaken_for_gt() {
        let mut rng = rng(12);
        let any = Fp12([(); 2].map(|()| [(); 3].map(|()| Fp2::random(&mut rng))));
        let unitary = any.conjugate() * any.invert();
        let minus_one = Fp12(Fp12::ONE.0.map(|half| half.map(|coefficient| -coefficient)));
        for outsider in [any, unitary, unitary.frobenius::<2>() * unitary, minus_one] {
            assert!(!Gt::contains(&outsider));
        }
    }
}
