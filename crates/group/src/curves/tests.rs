use num_bigint::BigUint;
use rand::RngExt;
use sigsieve_arith::msm::Multiplier;
use sigsieve_arith::{Affine, Curve, Field, Group, Pairing, Partner, Ring, Subgroup, bls12_381};

use super::bls::Z_SQUARED;
use super::bn::BnG2;
use super::*;
use crate::tests::rng;
use crate::wire::writer;

fn multiplier(scalar: impl Scalar) -> Multiplier {
    let digits = BigUint::from_bytes_be(&scalar.to_array()).to_u64_digits();
    Multiplier::from_limbs(std::array::from_fn(|limb| digits.get(limb).copied().unwrap_or(0)))
}

fn plain_sum<G: PrimeGroup>(terms: &[(G::Point, G::Scalar)]) -> G::Point {
    let add =
        |sum, (point, k): &(_, _)| G::add(&sum, &G::multiply(&G::lift(point), &multiplier(*k)));
    G::normalize(&[terms.iter().fold(G::lift(&G::IDENTITY), add)])[0]
}

fn obeys_the_group_law<G: PrimeGroup>() {
    let (mut rng, one) = (rng(1), G::Scalar::from_wide(&[1]));
    let order = BigUint::from_bytes_be(&(-one).to_array()) + 1u8;
    assert_eq!(G::times(G::BASE, -one), G::negate(&G::BASE));
    for length in [0, 1, 16, 17, 32, 64, 64, 433] {
        let bytes: Vec<u8> = (0..length).map(|_| rng.random()).collect();
        let k = G::Scalar::from_wide(&bytes);
        assert_eq!(BigUint::from_bytes_be(&k.to_array()), BigUint::from_bytes_be(&bytes) % &order);
        let point = G::times(G::BASE, k);
        let terms = [(point, one), (G::BASE, k), (G::IDENTITY, k), (point, -one - one), (point, k)];
        for count in [0, 2, 4, 5] {
            assert_eq!(G::secret_sum(&terms[..count]), plain_sum::<G>(&terms[..count]));
        }
        let encoding = writer().points::<G>(&[point]);
        assert_eq!(encoding.len(), G::POINT_BYTES);
        let expected = if point == G::IDENTITY { Err(Flaw::Identity) } else { Ok(point) };
        assert_eq!(G::decode(&encoding), expected);
    }
}

#[test]
fn constant_time_sums_agree_with_doubling_and_adding() {
    obeys_the_group_law::<Secp160r1>();
    obeys_the_group_law::<P224>();
    obeys_the_group_law::<P256>();
    obeys_the_group_law::<BnG1>();
    obeys_the_group_law::<BnG2>();
    obeys_the_group_law::<bls12_381::G1>();
}

fn sums_together_agree<G: PrimeGroup<Scalar: ScalarField>>(count: usize) {
    let (mut rng, one) = (rng(8), G::Scalar::from_wide(&[1]));
    let radix = G::Scalar::from_wide(&Z_SQUARED.to_be_bytes());
    let mut scalars = vec![G::Scalar::default(), one, radix - one, radix, radix + one];
    scalars.extend((0..6).map(|_| G::Scalar::from_wide(&rng.random::<[u8; 64]>())));
    scalars.extend(scalars.clone().into_iter().map(|scalar| -scalar));
    // Among them are the identity, opposites, and images under the endomorphism.
    let points: Vec<_> = scalars.iter().map(|&scalar| G::times(G::BASE, scalar)).collect();
    let mut pick = || rng.random_range(0..scalars.len());
    let mut sums: Vec<Sum<G>> = scalars.iter().map(|&scalar| vec![(points[5], scalar)]).collect();
    for index in 0..count {
        sums.push((0..index % 4).map(|_| (points[pick()], scalars[pick()])).collect());
    }
    let expected: Vec<_> = sums.iter().map(|sum| G::sum_vartime(sum)).collect();
    assert_eq!(sums_vartime::<G>(&Vec::from_iter(&sums)), expected);
}

#[test]
fn sums_together_agree_with_single_ones() {
    sums_together_agree::<bls12_381::G1>(300);
    sums_together_agree::<bls12_381::G2>(60);
    sums_together_agree::<BnG1>(20);
}

#[test]
fn a_point_has_one_encoding() {
    let mut bytes = writer().points::<BnG1>(&[BnG1::BASE]).to_vec();
    // The generator is (1, 2), and p + 1 fits in 32 bytes.
    let minus_one = -<BnG1 as Curve>::Field::ONE;
    let unreduced = BigUint::from_bytes_be(&minus_one.to_array()) + 2u8;
    assert_eq!(
        BnG1::decode(&[&[4], &unreduced.to_bytes_be()[..], &bytes[33..]].concat()),
        Err(Flaw::Encoding)
    );
    bytes[64] = 3;
    assert_eq!(BnG1::decode(&bytes), Err(Flaw::NotOnCurve));
    bytes[0] = 6;
    assert_eq!(BnG1::decode(&bytes), Err(Flaw::Encoding));
}

#[test]
fn the_twist_has_points_outside_g2() {
    type Fp2 = <BnG2 as Curve>::Field;
    let p = BigUint::from_bytes_be(&(-<BnG1 as Curve>::Field::ONE).to_array()) + 1u8;
    let power = |base: Fp2, exponent: BigUint| {
        let step = |power: Fp2, bit| {
            if exponent.bit(bit) { power.square() * base } else { power.square() }
        };
        (0..exponent.bits()).rev().fold(Fp2::ONE, step)
    };
    // Adj and Rodríguez-Henríquez's root for a prime that is 3 modulo 4.
    let point = |x: Fp2| {
        let square = BnG2::y_squared(x);
        let near = power(square, (&p + 1u8) / 4u8);
        let y = near * power(Fp2::ONE + power(square, (&p - 1u8) / 2u8), (&p - 1u8) / 2u8);
        (y.square() == square).then_some(Affine::unchecked(x, y))
    };
    let outsider = std::iter::successors(Some(Fp2::ONE), |&x| Some(x + Fp2::ONE)).find_map(point);
    let encoding = writer().points::<BnG2>(&[outsider.unwrap()]);
    assert_eq!(BnG2::decode(&encoding), Err(Flaw::NotInSubgroup));
}

#[test]
fn the_bn_pairing_is_bilinear_and_not_degenerate() {
    type Gt = <BnP256 as Pairing>::Gt;
    let pairing = |p, q| BnP256::product_vartime(&[(p, q, &BnP256::lines(&q))]);
    let base = pairing(BnG1::BASE, BnG2::BASE);
    assert!(base != Gt::IDENTITY && Gt::contains(&base));
    let mut rng = rng(2);
    for _ in 0..3 {
        let [a, b] = [(); 2].map(|()| BnScalar::from_wide(&rng.random::<[u8; 32]>()));
        let (p, q) = (BnG1::times(BnG1::BASE, a), BnG2::times(BnG2::BASE, b));
        assert_eq!(pairing(p, q), Gt::multiply(&base, &multiplier(a * b)));
        let (lines, identities) = (BnP256::lines(&q), (BnG1::IDENTITY, BnG2::IDENTITY));
        let pairs = vec![
            (&p, Partner::Lines(&lines)),
            (&p, Partner::Point(&BnG2::BASE)),
            (&identities.0, Partner::Point(&q)),
            (&p, Partner::Point(&identities.1)),
        ];
        let product = BnP256::finish(&BnP256::miller_loops(&[pairs]))[0];
        assert_eq!(product, Gt::multiply(&base, &multiplier(a * b + a)));
    }
}

#[test]
fn random_scalars_have_no_modular_bias() {
    // Reducing 256 bits would put 28% of the scalars below 2²⁵⁶ mod q, where 21% belong. The margin
    // is ten standard deviations.
    let fold = Fr::from_wide(&[&[1][..], &[0; 32]].concat()).to_array();
    let draws = (0..1000).flat_map(|_| Fr::randoms::<20>());
    let below = draws.filter(|scalar| scalar.to_array() < fold).count();
    assert!((3590..4740).contains(&below), "{below}");
}
