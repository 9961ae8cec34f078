use super::*;
use crate::integers::plain_power;
use crate::type1::laws::test_laws;

test_laws!(E1, Point::At(F1223::ZERO, F1223::ZERO), COFACTOR);

#[test]
fn known_answers_match() {
    let generator @ Point::At(_, y) = E1::generator() else { panic!("the identity") };
    let Quadratic(Quadratic(first, _), Quadratic(_, last)) = E1::pair(generator, generator);
    assert_eq!(
        [y, first, last].map(|value| value.to_limbs()[0]),
        [0x7946_8754_8f88_3ba0, 0x97a5_b1ab_eff0_8080, 0x1e3b_9ce7_c6cf_02a8]
    );
    assert_eq!(E1::order().bits(), 1221);
}

type Small = Fq<Trinomial<23, 5>, 1>;

/// Miller's algorithm on the whole group order. Vertical lines are in `F_q²`, and drop out.
fn tate(p: Point<Small>, [c, d]: [Small; 2]) -> Fq4<Small> {
    let lift = |value: Small| Fq4::from(Quadratic::from(value));
    let (u, v) =
        (Fq4::from(Quadratic(Small::ZERO, Small::ONE)), Quadratic(Field::ZERO, Field::ONE));
    let (x, y) = (lift(c) + u + Fq4::ONE, lift(d) + u * lift(c) + v);
    assert_eq!(y * y + y, x * x * x + x);
    let line = |s, t| match (s, t) {
        (Point::At(x1, y1), Point::At(x2, y2)) if s != -t => {
            let slope =
                if s == t { x1 * x1 + Small::ONE } else { (y1 + y2) * Small::invert(x1 + x2) };
            y + lift(y1) + lift(slope) * (x + lift(x1))
        }
        _ => Fq4::ONE,
    };
    let [q, r] = q_and_r::<Small>();
    let (order, mut f, mut sum) = (&q + r + 1u8, Fq4::ONE, Point::Infinity);
    for bit in (0..order.bits()).rev() {
        (f, sum) = (f * f * line(sum, sum), sum + sum);
        if order.bit(bit) {
            (f, sum) = (f * line(sum, p), sum + p);
        }
    }
    assert_eq!(sum, Point::Infinity);
    plain_power(f, &((q.pow(4) - 1u8) / order))
}

#[test]
fn pairing_is_a_root_of_the_tate_pairing() {
    let points: Vec<[Small; 2]> = hashed_points(b"tate", b"", right_side).take(40).collect();
    for &[[a, b], [c, d]] in points.as_chunks().0 {
        let value = pairing::pair(Point::At(a, b), Point::At(c, d));
        assert_ne!(value, Fq4::ONE);
        assert_eq!(plain_power(value, &q_and_r::<Small>()[0]), tate(Point::At(a, b), [c, d]));
    }
}
