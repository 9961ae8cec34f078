//! The kernels against their portable twins, lane by lane.

use std::io::Write;

use rand::seq::{IndexedRandom, SliceRandom};

use super::fp::{FpLanes, MAX_WEIGHT};
use super::*;
use crate::bls12_381::{G1, G2};
use crate::group::plain_horner;
use crate::testing::{Sample, awkward_points, rng};
use crate::weierstrass::add_affine_pairs;
use crate::{Curve, Group, Hashable};

/// The token, or a notice that the test runner does not capture.
fn or_notice<T>(token: Option<T>) -> Option<T> {
    token.or_else(|| {
        writeln!(std::io::stderr(), "SKIPPED: no {} here", std::any::type_name::<T>()).ok();
        None
    })
}

fn arithmetic_agrees<F: Vectorised + Sample>(cpu: Ifma) {
    let mut rng = rng(14);
    let values = F::awkward(&mut rng, 30);
    for _ in 0..2000 {
        let [a, b] = [(); 2].map(|()| [(); LANES].map(|()| values.choose(&mut rng).unwrap()));
        let (x, y) = (F::Lanes::load(cpu, a), F::Lanes::load(cpu, b));
        let each =
            |operation: fn(F, F) -> F| std::array::from_fn(|lane| operation(*a[lane], *b[lane]));
        assert_eq!(F::Lanes::load_unscaled(cpu, a).store_unscaled(), a.map(|a| *a));
        assert_eq!((x * y).store(), each(|a, b| a * b));
        assert_eq!((x - y).square().store(), each(|a, b| (a - b).square()));
        assert_eq!((-x + y).store(), each(|a, b| b - a));
    }
}

#[test]
fn field_arithmetic_agrees_on_boundary_values() {
    let Some(cpu) = or_notice(Ifma::detect()) else { return };
    arithmetic_agrees::<Fp>(cpu);
    arithmetic_agrees::<Fp2>(cpu);
}

#[test]
fn the_heaviest_operands_allowed_are_handled() {
    let Some(cpu) = or_notice(Ifma::detect()) else { return };
    fn heaviest<F: Ring>(value: F) -> F {
        (0..MAX_WEIGHT.ilog2()).fold(value, |sum, _| sum.double())
    }
    for values in Fp::awkward(&mut rng(15), 500).windows(LANES) {
        let values = spread(values, |value| value);
        let (unscaled, scaled) = (FpLanes::load_unscaled(cpu, values), FpLanes::load(cpu, values));
        assert_eq!(heaviest(unscaled).store_unscaled(), values.map(|value| heaviest(*value)));
        assert_eq!(heaviest(-unscaled).store_unscaled(), values.map(|value| -heaviest(*value)));
        let squares = values.map(|value| heaviest(*value).square());
        assert_eq!((heaviest(-unscaled) * heaviest(-scaled)).store_unscaled(), squares);
        assert_eq!(heaviest(scaled).square().store(), squares);
    }
}

fn roots_agree(width: usize, kernel: impl FnMut(&mut [Fp])) {
    let values = Fp::awkward(&mut rng(16), 500);
    let mut roots = values.clone();
    roots.chunks_mut(width).for_each(kernel);
    assert_eq!(roots, values.iter().map(|value| value.root_up_to_sign()).collect::<Vec<_>>());
}

#[test]
fn roots_agree_with_ifma() {
    let Some(cpu) = or_notice(Ifma::detect()) else { return };
    // SAFETY: the token proves the instructions.
    roots_agree(LANES, |vector| unsafe { fp::roots_up_to_sign(cpu, vector) });
}

#[test]
fn roots_agree_with_avx2() {
    let Some(cpu) = or_notice(Avx2::detect()) else { return };
    roots_agree(avx2::LANES, |vector| avx2::roots_up_to_sign(cpu, vector));
}

fn horner_agrees<C: Curve<Field: Vectorised + Sample>>() {
    let mut rng = rng(18);
    let mut pool = awkward_points::<C>(&mut rng, 1);
    // With width 1, the double of a point meets itself and its opposite.
    let double = C::normalize(&[C::double(&C::lift(&pool[0]))])[0];
    pool.extend([double, -double]);
    let lists: Vec<_> =
        (0..203).map(|_| [(); 4].map(|()| *pool.choose(&mut rng).unwrap())).collect();
    let lists: Vec<_> = lists.iter().map(|list| &list[..]).collect();
    let in_lanes = horner(&lists, 1, C::A);
    let marked = in_lanes.iter().filter(|sum| sum.z.is_zero()).count();
    assert!(in_lanes.len() == lists.len() && marked > 10 && marked < 100, "{marked}");
    for width in [1, 4] {
        let plain: Vec<_> = lists.iter().map(|list| plain_horner::<C>(list, width)).collect();
        assert_eq!(C::normalize(&C::horner(&lists, width)), C::normalize(&plain));
    }
}

#[test]
fn horner_agrees_and_marks_its_exceptions() {
    let Some(_) = or_notice(Ifma::detect()) else { return };
    horner_agrees::<G1>();
    horner_agrees::<<G2 as Hashable>::Cover>();
}

fn additions_agree<C: Curve<Field: Vectorised + Sample>>() {
    let mut rng = rng(17);
    let pool = awkward_points::<C>(&mut rng, 8);
    for count in [40, 41, 47, 300] {
        let points: Vec<_> = (0..2 * count).map(|_| *pool.choose(&mut rng).unwrap()).collect();
        let mut order: Vec<u32> = (0..2 * count).collect();
        order.shuffle(&mut rng);
        let pairs = order.as_chunks().0;
        let mut expected = points.clone();
        for &[a, b] in pairs {
            let sum = C::add_point(&C::lift(&points[a as usize]), &points[b as usize]);
            expected[a as usize] = C::normalize(&[sum])[0];
        }
        let (mut portable, mut in_lanes) = (points.clone(), points);
        add_affine_pairs::<C>(&mut portable, pairs);
        let rest = add_pairs(&mut in_lanes, pairs).unwrap();
        add_affine_pairs::<C>(&mut in_lanes, &rest);
        assert_eq!(portable, expected);
        assert_eq!(in_lanes, expected);
    }
}

#[test]
fn additions_agree_with_equal_opposite_and_neutral_points_among_them() {
    let Some(_) = or_notice(Ifma::detect()) else { return };
    additions_agree::<G1>();
    additions_agree::<G2>();
}
