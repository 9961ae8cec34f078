//! The kernels against their portable twins, lane by lane.

use rand::seq::{IndexedRandom, SliceRandom};

use super::fp::{FpLanes, MAX_WEIGHT};
use super::*;
use crate::bls12_381::{G1, G2};
use crate::testing::{Sample, awkward_points, ifma_or_notice, rng};
use crate::weierstrass::add_affine_pairs;
use crate::{Curve, Group};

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
    let Some(cpu) = ifma_or_notice() else { return };
    arithmetic_agrees::<Fp>(cpu);
    arithmetic_agrees::<Fp2>(cpu);
}

#[test]
fn the_heaviest_operands_allowed_are_handled() {
    let Some(cpu) = ifma_or_notice() else { return };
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

#[test]
fn roots_agree() {
    let Some(_) = ifma_or_notice() else { return };
    let values = Fp::awkward(&mut rng(16), 46);
    let mut roots = values.clone();
    assert!(roots_up_to_sign(&mut roots).is_empty());
    assert_eq!(roots, values.iter().map(|value| value.root_up_to_sign()).collect::<Vec<_>>());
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
    let Some(_) = ifma_or_notice() else { return };
    additions_agree::<G1>();
    additions_agree::<G2>();
}
