//! The tests that every curve shares. The oracle is doubling and adding.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::curves::*;
use super::variable::{in_lock_step, one_by_one};
use super::*;
use crate::msm::Multiplier;
use crate::testing::rng;
use crate::{Limbs, Ring, Threads, limbs};

pub(super) fn random<F: Numbered>(rng: &mut ChaCha8Rng) -> F {
    loop {
        let mut bytes: Vec<u8> = (0..F::BYTES).map(|_| rng.random()).collect();
        bytes[0] >>= 8 * F::BYTES - F::BITS;
        if let Some(element) = F::from_bytes(&bytes) {
            return element;
        }
    }
}

pub(super) fn plain<C: DsaCurve>(point: &C::Point, k: C::Scalar) -> C::Point {
    C::normalize(&[C::multiply(&C::lift(point), &Multiplier::from_limbs(k.to_limbs()))])[0]
}

/// Small scalars, powers of two, the ends of the signed range and random ones, with their opposites.
pub(super) fn scalars<C: DsaCurve>(rng: &mut ChaCha8Rng) -> Vec<C::Scalar> {
    let one = C::Scalar::ONE;
    let small = std::iter::successors(Some(C::Scalar::ZERO), |&k| Some(k + one)).take(20);
    let powers = std::iter::successors(Some(one), |k| Some(k.double())).take(C::Scalar::BITS);
    let powers = powers.skip(63).step_by(64).flat_map(|k| [k, k - one]);
    let others = (0..8).map(|_| random(rng)).chain([one.double().invert()]);
    small.chain(powers).chain(others).flat_map(|k| [k, -k]).collect()
}

fn multiplications_agree<C: DsaCurve>() {
    let mut rng = rng(1);
    let (point, scalars) = (plain::<C>(&C::GENERATOR, random(&mut rng)), scalars::<C>(&mut rng));
    let point = if point.is_identity() { C::GENERATOR } else { point };
    let points: Vec<_> =
        (0..scalars.len()).map(|lane| [point, C::GENERATOR][lane / 2 % 2]).collect();
    let expected: Vec<_> = points.iter().zip(&scalars).map(|(p, &k)| plain::<C>(p, k)).collect();
    assert_eq!(in_lock_step::<C>(&C::digit_points(&points), &scalars), expected);
    assert_eq!(one_by_one::<C>(&C::digit_points(&points), &scalars), expected);
    assert_eq!(multiply_each::<C>(&points[5..8], &scalars[5..8]), expected[5..8]);

    let all: Vec<_> =
        Windows::all::<C>().filter(|windows| windows.bytes::<C>() < 2 << 20).collect();
    for &windows in all.iter().rev().step_by(all.len().div_ceil(5)).chain(all.first()) {
        let tables =
            [point, C::GENERATOR].map(|p| Table::<C>::new(&p, windows, &Threads::default()));
        let mut sums = Sums::with_capacity(0);
        for (lane, &k) in scalars.iter().enumerate() {
            sums.add_multiple(&tables[lane / 2 % 2], k);
            sums.close();
        }
        assert_eq!(sums.take(), expected, "{windows:?}");
    }

    for ((point, &k), product) in points.iter().zip(&scalars).zip(&expected) {
        assert_eq!(C::x_of_multiple(point.x, k), (!k.is_zero()).then_some(product.x));
        let (mut count, mut length) = (0, 0);
        C::expand(k, |digit| (count, length) = (count + 1, length.max(digit.position.into())));
        assert!(length <= C::Base::BITS / C::STREAMS + 6 && count <= C::Base::BITS / 5 + 4);
    }
}

/// Points of the whole curve, with the identity and, where there is one, the point of order two.
fn points<C: DsaCurve>(rng: &mut ChaCha8Rng, count: usize) -> Vec<C::Point> {
    let xs = (0..count).map(|_| random(rng)).chain([C::Base::ZERO, C::Base::ONE]);
    let compressed: Vec<_> = xs.flat_map(|x| [(x, false), (x, true)]).collect();
    let points = C::decompress(&compressed);
    for (point, &(x, sign)) in points.iter().zip(&compressed) {
        assert!(point.is_none_or(|p| C::point(x, p.y) == Some(p) && C::sign(&p) == sign));
    }
    points.into_iter().flatten().chain([C::IDENTITY, C::GENERATOR]).collect()
}

fn the_group_law_is_complete<C: DsaCurve>() {
    let mut rng = rng(2);
    let pool = points::<C>(&mut rng, 6);
    let mut work: Vec<_> = (0..600).map(|_| *pool.choose(&mut rng).unwrap()).collect();
    let (left, right) = work.split_at(300);
    let add = |(p, q)| C::add(&C::add_point(&C::double(&C::lift(p)), &C::negate(p)), &C::lift(q));
    let expected = C::normalize(&left.iter().zip(right).map(add).collect::<Vec<_>>());
    assert!(expected.iter().all(|p| p.is_identity() || C::point(p.x, p.y).is_some()));
    C::add_pairs(&mut work, &(0..300).map(|lane| [lane, lane + 300]).collect::<Vec<_>>());
    assert_eq!(work[..300], expected);

    let shifted: Vec<_> = work.iter().map(|point| C::shift(&C::lift(point))).collect();
    C::shift_all(&mut work);
    assert_eq!(work, C::normalize(&shifted));
}

fn members_are_the_points_of_order_n<C: DsaCurve>() {
    assert_eq!(C::point(C::GENERATOR.x, C::GENERATOR.y), Some(C::GENERATOR));
    let n = Multiplier::from_limbs(limbs::resize::<9>(C::Scalar::MODULUS));
    let points = points::<C>(&mut rng(3), 40);
    for point in &points {
        let product = C::normalize(&[C::multiply(&C::lift(point), &n)])[0];
        assert_eq!(C::is_member(point), product.is_identity(), "{point:?}");
    }
    assert!(C::is_member(&C::GENERATOR));
    assert_eq!(points.iter().all(C::is_member), C::COFACTOR == 1);
}

macro_rules! curves {
    ($($name:ident: $curve:ty,)*) => {$(
        #[test]
        fn $name() {
            the_group_law_is_complete::<$curve>();
            members_are_the_points_of_order_n::<$curve>();
            multiplications_agree::<$curve>();
        }
    )*};
}

curves! {
    p192: P192,
    p224: P224,
    p256: P256,
    p384: P384,
    p521: P521,
    secp256k1: Secp256k1,
    k163: K163,
    k233: K233,
    k283: K283,
    k409: K409,
    k571: K571,
    tiny: Tiny,
    tiny_with_endomorphism: TinyWithEndomorphism,
    tiny_koblitz_2: TinyKoblitz2,
    tiny_koblitz_4: TinyKoblitz4,
}

#[test]
fn bytes_that_do_not_fit_are_refused() {
    assert_eq!(<[u64; 2]>::from_bytes(&[1; 9]), Some([0x0101_0101_0101_0101, 1]));
    assert_eq!(<[u64; 1]>::from_bytes(&[1; 9]), None);
}
