//! The known answers, the laws, and the definition of the pairing in a small field.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sigsieve_arith::ternary::Ternary;
use sigsieve_arith::{Field, Ring};

use super::field_tests::{Small, random};
use super::pairing::{factor, final_power, pair, two_factors};
use super::tower::Fq2;
use super::*;
use crate::integers::plain_power;
use crate::type1::laws;

type F = Ternary<Small>;

/// A point over `F₃`, of order 7.
pub(crate) const TORSION: Point<Fq> = Point(Some([Fq::ZERO, Fq::ONE]));

laws::test_laws!(E2, TORSION, COFACTOR);

#[test]
fn known_answers_match() {
    let number = |value: Fq| {
        value.trits().rev().fold(0u64, |sum, trit| sum.wrapping_mul(3).wrapping_add(trit.into()))
    };
    let generator = E2::generator();
    let [first, .., last] = E2::pair(generator, generator).coefficients();
    assert_eq!(
        [generator.0.unwrap()[1], first, last].map(number),
        [0x649A_9D25_99D1_4B02, 0x7686_0748_55C5_376B, 0x48E2_A1A4_79AB_12A6]
    );
    assert_eq!(E2::order().bits(), 804);
}

#[test]
fn a_pair_of_rounds_takes_25_products() {
    let [p, q] = [1, 2].map(laws::element::<E2>);
    let (first_round, final_power) = (3 + 15, 8 * 15 + 6);
    assert_eq!(counted_pairing(p, q), (E2::pair(p, q), first_round + 127 * 25 + final_power));
}

#[test]
fn powers_by_cubing_agree_with_squaring() {
    let value = E2::pair(E2::generator(), E2::generator());
    for exponent in [0u8, 1, 26, 27].map(BigUint::from).into_iter().chain([laws::scalar::<E2>(1)]) {
        assert_eq!(E2::power(value, &exponent), plain_power(value, &exponent));
    }
}

fn small_points(count: usize) -> Vec<Point<F>> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    std::iter::repeat_with(|| Point::lift(random(&mut rng))).flatten().take(count).collect()
}

fn small_values() -> [Fq6<F>; 6] {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    [(); 6].map(|()| Fq6([(); 3].map(|()| Fq2 { re: random(&mut rng), im: random(&mut rng) })))
}

fn three_to(exponent: usize) -> BigUint {
    BigUint::from(3u8).pow(exponent as u32)
}

fn final_exponent() -> BigUint {
    (three_to(6 * F::DEGREE) - 1u8) / curve::points(F::DEGREE)
}

#[test]
fn interpolation_agrees_with_the_schoolbook() {
    for a in small_values() {
        for b in small_values() {
            let mut wide = [Fq2::ZERO; 5];
            for (i, x) in a.0.into_iter().enumerate() {
                for (sum, y) in wide[i..].iter_mut().zip(b.0) {
                    let (re, im) = (x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re);
                    *sum = *sum + Fq2 { re, im };
                }
            }
            let [c0, c1, c2, c3, c4] = wide;
            assert_eq!(a * b, Fq6([c0 + c3, c1 + c3 + c4, c2 + c4]));
            assert_eq!((a + b) * (a - b), a.square() - b.square());
        }
    }
}

#[test]
fn shortcuts_agree_with_plain_powers_and_products() {
    for value in small_values() {
        for times in 0..6 {
            assert_eq!(value.cubed(times), plain_power(value, &three_to(times)));
        }
        assert_eq!(value.frobenius(), plain_power(value, &three_to(F::DEGREE)));
        assert_eq!(value * value.invert(), Fq6::ONE);
        assert_eq!(final_power(value), plain_power(value, &final_exponent()));
        let [t1, y1, t2, y2, ..] = value.coefficients();
        assert_eq!(two_factors([t1, y1], [t2, y2]), factor([t1, y1]) * factor([t2, y2]));
    }
}

/// The sum of two points by chord and tangent, and the function of that step at `ψ(at)`.
fn miller_step(left: Point<F>, right: Point<F>, at: [F; 2]) -> (Point<F>, Fq6<F>) {
    let (Some([x1, y1]), Some([x2, y2])) = (left.0, right.0) else {
        return (Point(left.0.or(right.0)), Fq6::ONE);
    };
    let value = |re, im, of_u| Fq6([Fq2 { re, im }, Fq2 { re: of_u, im: F::ZERO }, Fq2::ZERO]);
    let vertical = |x: F| value(-at[0] - x, F::ZERO, F::ONE);
    if left == -right {
        return (Point(None), vertical(x1));
    }
    let slope = if left == right { y1.invert() } else { (y2 - y1) * (x2 - x1).invert() };
    let x3 = slope.square() - x1 - x2;
    let line = value(slope * (at[0] + x1) - y1, at[1], -slope);
    (Point(Some([x3, slope * (x1 - x3) - y1])), line * vertical(x3).invert())
}

/// Miller's algorithm for the multiplier `N`, and a plain final power.
fn tate(p: Point<F>, q: Point<F>) -> Fq6<F> {
    let (mut sum, mut f, at) = (Point(None), Fq6::ONE, q.0.unwrap());
    for bit in curve::points(F::DEGREE).to_radix_be(2) {
        let (doubled, tangent) = miller_step(sum, sum, at);
        let (next, chord) = miller_step(doubled, if bit == 1 { p } else { Point(None) }, at);
        assert_eq!([doubled, next], [sum + sum, p.times(&bit.into()) + doubled]);
        (sum, f) = (next, f * f * tangent * chord);
    }
    assert_eq!(sum, Point(None));
    plain_power(f, &final_exponent())
}

/// With `e` for η_T and `t` for Tate's pairing, `e^(q²) = t^√(3q)`.
#[test]
fn pairing_agrees_with_tate_in_a_small_field() {
    for &[p, q] in small_points(12).as_chunks().0 {
        let value = pair(p, q);
        assert_ne!(value, Fq6::ONE);
        assert_eq!(
            plain_power(value, &three_to(2 * F::DEGREE)),
            plain_power(tate(p, q), &three_to(F::DEGREE.div_ceil(2)))
        );
    }
}

#[test]
fn the_trace_tells_members_in_a_small_field() {
    let (order, points) = (curve::points(F::DEGREE) / COFACTOR, small_points(70));
    for point in &points {
        assert_eq!(point.is_member(), point.times(&order) == Point(None));
    }
    assert!(points.iter().any(|point| point.is_member()));
    assert!(!points.iter().all(|point| point.is_member()));
}
