use super::super::parameters::{Digit, Z, at_z};
use super::*;

#[test]
fn the_moduli_are_the_polynomials_in_z() {
    assert_eq!(at_z(&[1, 6, 24, 36, 36]), P.clone().into());
    assert_eq!(at_z(&[1, 6, 18, 36, 36]), N.clone().into());
    let divides = |k| P.modpow(&BigUint::from(k), &N) == BigUint::from(1u8);
    assert_eq!((1u8..=12).find(|&k| divides(k)), Some(12));
}

#[test]
fn sparse_digits_are_odd_apart_and_add_up() {
    let long = scalars(&mut rng(0), 10).into_iter().map(whole);
    for value in long.chain((0..300u16).map(BigUint::from)) {
        for (width, signed) in [(2, true), (4, false), (5, true), (6, true)] {
            let digits = windows::sparse_digits(&value, width, signed);
            let sum = digits.iter().rfold(BigInt::ZERO, |sum, digit| 2 * sum + digit);
            assert_eq!(sum, value.clone().into());
            let range = if signed { -(1 << (width - 1))..1 << (width - 1) } else { 0..1 << width };
            assert!(digits.iter().all(|&d| d == 0 || d % 2 != 0 && range.contains(&d)));
            assert!(digits.windows(width).all(|run| run.iter().filter(|&&d| d != 0).count() < 2));
        }
    }
}

/// The prime fills its limbs, so sums and Montgomery reductions carry out of them.
#[test]
fn the_prime_field_agrees_with_big_integers() {
    let mut rng = rng(1);
    let radix = (Fp::ONE.double() as Fp).power(&256u16.into());
    let edges = [0u8, 1, 63, 64, 127, 128, 129, 192, 254, 255];
    let edges = edges.map(|bit| (Fp::ONE.double() as Fp).power(&bit.into()));
    // Divided by the radix, an edge is what is stored.
    let edges = edges.into_iter().flat_map(|edge| [edge, edge * radix.invert(), edge - Fp::ONE]);
    let values = edges.chain((0..20).map(|_| random(&mut rng)));
    let values: Vec<_> = values.flat_map(|value| [value, -value]).collect();
    let (big, p) = (|value: Fp| integer(&value.0.to_limbs()), &*P);
    for &a in &values {
        assert_eq!(big(a.invert()), big(a).modinv(p).unwrap_or_default());
        assert_eq!(a.is_square(), Digit::square_roots(&[a.0])[0].is_some());
        assert_eq!(a.square(), a * a);
        for &b in &values {
            let (x, y) = (big(a), big(b));
            let expected = [&x + &y, &x + p - &y, &x * &y].map(|value| value % p);
            assert_eq!([a + b, a - b, a * b].map(big), expected);
        }
    }
}

/// Modulo `w¹² + 2w⁶ + 3`, since `w⁶ + 1 = -u`.
fn schoolbook_product(left: Fp12, right: Fp12) -> Fp12 {
    let flatten = |value: Fp12| -> [Fp; 12] {
        let parts = value.coefficients();
        std::array::from_fn(|k| if k < 6 { parts[k].0 - parts[k].1 } else { -parts[k - 6].1 })
    };
    let (left, right, mut wide) = (flatten(left), flatten(right), [Fp::ZERO; 23]);
    for (i, j) in (0..12).flat_map(|i| (0..12).map(move |j| (i, j))) {
        wide[i + j] = wide[i + j] + left[i] * right[j];
    }
    for k in (12..23).rev() {
        wide[k - 6] = wide[k - 6] - wide[k].double();
        wide[k - 12] = wide[k - 12] - wide[k].triple();
    }
    Fp12::from_coefficients(std::array::from_fn(|k| Quadratic(wide[k] - wide[k + 6], -wide[k + 6])))
}

#[test]
fn products_in_the_tower_agree_with_polynomials() {
    let mut rng = rng(2);
    for _ in 0..20 {
        let (f, g) = (random(&mut rng), random(&mut rng));
        assert_eq!(f * g, schoolbook_product(f, g));
        let [a, b, _, c, ..] = g.coefficients();
        let line = Fp12::from_coefficients([a, b, Fp2::ZERO, c, Fp2::ZERO, Fp2::ZERO]);
        assert_eq!(f.times_line([a, b, c]), f * line);
    }
}

fn obeys_the_laws<F: Storey>(rounds: usize) {
    let mut rng = rng(3);
    let half_order = P.pow(F::DEGREE as u32) / 2u8;
    for _ in 0..rounds {
        let a: F = random(&mut rng);
        assert_eq!((a.square(), a * a.invert()), (a * a, F::ONE));
        assert_eq!(a.is_square(), a.power(&half_order) == F::ONE);
        let exponent = whole(random_scalar(&mut rng));
        assert_eq!(a.power(&exponent), plain_power(a, &exponent));
    }
    // An element with one coefficient has its square in a subfield, where roots take other paths.
    let lone = |place| {
        let mut digits = (0..).map(|index| Digit::constant(&[if index == place { 5 } else { 0 }]));
        F::from_digits(&mut || digits.next().unwrap())
    };
    for a in (0..=F::DEGREE).map(lone).chain((0..8).map(|_| random(&mut rng))) {
        assert!(a.square().is_square() && [a, -a].contains(&a.square().root()));
        assert_eq!(a.is_odd() != (-a).is_odd(), !a.is_zero());
        assert_eq!(F::from_bits(&a.to_bits()), Some(a));
    }
}

#[test]
fn each_storey_is_a_field_with_roots() {
    obeys_the_laws::<Fp>(50);
    obeys_the_laws::<Fp2>(20);
    obeys_the_laws::<Fp6>(6);
    obeys_the_laws::<Fp12>(4);
}

#[test]
fn frobenius_and_cyclotomic_shortcuts_are_powers() {
    let mut rng = rng(4);
    for _ in 0..3 {
        let f: Fp12 = random(&mut rng);
        assert_eq!(f.frobenius(), f.power(&P));
        let g = f.power(&((P.pow(6) - 1u8) * (P.pow(2) + 1u8)));
        assert_eq!([g.cyclotomic_square(), g.cyclotomic_power_z()], [g * g, g.power(&Z.into())]);
    }
}

#[test]
fn only_counted_values_are_counted() {
    let (counted, plain): (Fp12<Counted>, Fp12) = (random(&mut rng(5)), random(&mut rng(5)));
    let (cost, square) = count(|| counted * counted + counted.square());
    assert_eq!(cost, Cost { products: 54 + 36, inversions: 0 });
    assert_eq!(count(|| counted.invert()).0.inversions, 1);
    let (cost, twin) = count(|| plain.square().double());
    assert_eq!((cost.products, twin.digits()), (0, square.digits()));
}
