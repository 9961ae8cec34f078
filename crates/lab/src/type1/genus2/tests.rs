use std::collections::HashSet;

use sigsieve_arith::Field;

use super::cantor::Mumford;
use super::polynomial::Polynomial;
use super::sextic::Sextic;
use super::*;
use crate::integers::plain_power;
use crate::type1::laws::{self, test_laws};

test_laws!(Genus2, Divisor::One(F439::ZERO, F439::ZERO), COFACTOR);

const SHAPES: [Shape; 4] = [Shape::Degenerate, Shape::Repeated, Shape::Split, Shape::Conjugate];

#[test]
fn known_answers_match() {
    let generator @ Divisor::One(_, y) = Genus2::generator() else { panic!("not degenerate") };
    let Quadratic(Sextic([first, ..]), Sextic([.., last])) = Genus2::pair(generator, generator);
    assert_eq!(
        [y, first, last].map(|value| value.to_limbs()[0]),
        [0xf773_feca_3de8_78c8, 0x5c0a_9be0_afb5_414e, 0xb4e2_22a8_8657_f2df]
    );
    assert_eq!(Genus2::order().bits(), 875);
}

#[test]
fn degenerate_hashes_are_distinct_members() {
    laws::hashes_are_distinct_members::<Genus2>(Genus2::hash_degenerate);
    assert!(Genus2::is_degenerate(Genus2::hash_degenerate(b"", b"")));
    assert!(![Genus2::hash(b"", b""), Divisor::Zero].into_iter().any(Genus2::is_degenerate));
}

/// A multiple of the point in each shape, with its multiplier.
fn in_every_shape<F: Ground>(point: Divisor<F>) -> [(u32, Divisor<F>); 4] {
    SHAPES.map(|shape| {
        let mut multiples = (1..200u32).map(|times| (times, point.times(&times.into())));
        multiples.find(|(_, multiple)| multiple.shape() == shape).unwrap()
    })
}

#[test]
fn every_two_shapes_pair_bilinearly() {
    let (p, q) = (Genus2::generator(), Genus2::hash_degenerate(b"shapes", b""));
    let (value, rights) = (Genus2::pair(p, q), in_every_shape(q));
    for (a, left) in in_every_shape(p) {
        assert_eq!(Genus2::decode(&Genus2::encode(left)), Ok(left));
        for (b, right) in rights {
            assert_eq!(Genus2::pair(left, right), plain_power(value, &(a * b).into()), "{a}, {b}");
        }
    }
}

/// Lemma 2.
#[test]
fn octupling_reaches_4m_degenerate_divisors() {
    let start = Genus2::hash_degenerate(b"octupling", b"");
    let (mut divisor, mut seen) = (start, HashSet::new());
    while seen.insert(Genus2::encode(divisor)) {
        assert!(Genus2::is_degenerate(divisor));
        divisor = divisor.octuple();
    }
    assert_eq!((divisor, seen.len()), (start, 4 * 439));
}

/// So small that all the rare cases of addition come up.
#[test]
fn formulas_agree_with_cantor_in_a_tiny_field() {
    type Tiny = Fq<Trinomial<7, 1>, 1>;
    let points: Vec<Divisor<Tiny>> = hashed_divisors(b"tiny", b"").take(40).collect();
    let sums = points.iter().scan(Divisor::Zero, |sum, &point| {
        *sum = cantor::sum(*sum, point);
        Some([point, cantor::sum(point, point), *sum, -*sum])
    });
    let (divisors, mut shapes) = (sums.flatten().collect::<Vec<_>>(), Vec::new());
    for &a in &divisors {
        assert_eq!(a.octuple(), (0..3).fold(a, |half, _| cantor::sum(half, half)));
        assert_eq!(a.times(&class_count::<Tiny>()), Divisor::Zero);
        for &b in &divisors {
            assert_eq!(a + b, cantor::sum(a, b));
            assert!(Mumford::from(a + b).is_on_curve());
            shapes.push((a + b).shape());
        }
    }
    assert!(SHAPES.iter().chain([&Shape::Identity]).all(|shape| shapes.contains(shape)));
}

type Small = Fq<Trinomial<31, 3>, 1>;

/// Miller's algorithm on the whole group order, from the steps of Cantor's.
fn tate(p: Divisor<Small>, [c, d]: [Small; 2]) -> Fq12<Small> {
    let (zero, one, c2) = (Small::ZERO, Small::ONE, c * c);
    let x = Fq12::from(Sextic::from_sparse([c, one, zero, zero]));
    let y = Quadratic(Sextic::from_sparse([d + c2, zero, c, c2 + c]), Sextic::ONE);
    assert_eq!(y * y + y, plain_power(x, &5u8.into()) + x * x * x);
    let at_x = |v: &Polynomial<Small>| {
        let terms = v.coefficients().iter().rev();
        terms.fold(Fq12::ZERO, |sum, &term| {
            sum * x + Sextic::from_sparse([term, zero, zero, zero]).into()
        })
    };
    let add = |a: Divisor<Small>, b: Divisor<Small>, f: &mut Fq12<Small>| {
        Mumford::from(a).compose(&b.into()).reduce(&mut |v| *f = *f * (y + at_x(v)))
    };
    let (order, mut f, mut sum) = (class_count::<Small>(), Fq12::ONE, Divisor::Zero);
    for bit in (0..order.bits()).rev() {
        f = f * f;
        sum = add(sum, sum, &mut f);
        if order.bit(bit) {
            sum = add(sum, p, &mut f);
        }
    }
    assert_eq!(sum, Divisor::Zero);
    plain_power(f, &((q_and_r::<Small>()[0].pow(12) - 1u8) / order))
}

#[test]
fn pairing_is_a_power_of_the_tate_pairing() {
    let [q, r] = q_and_r::<Small>();
    let points: Vec<[Small; 2]> = hashed_points(b"tate", b"", right_side).take(10).collect();
    for &[[a, b], [c, d]] in points.as_chunks().0 {
        for (_, divisor) in in_every_shape(Divisor::One(a, b)) {
            let value = pairing::pair(divisor, Divisor::One(c, d));
            assert_ne!(value, Fq12::ONE);
            assert_eq!(
                plain_power(value, &q.pow(3)),
                plain_power(tate(divisor, [c, d]), &(&q - &r + 1u8))
            );
        }
    }
}
