//! Seeded inputs for this crate's tests.

use std::io::Write;

use num_bigint::BigUint;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::bls12_381::{Fp, Fp2, Roots};
use crate::msm::Multiplier;
use crate::{Affine, Curve, Field};

pub(crate) fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub(crate) trait Sample: Roots {
    fn random(rng: &mut ChaCha8Rng) -> Self;
    fn boundaries() -> Vec<Self>;

    /// The boundary values, then `count` random ones.
    fn awkward(rng: &mut ChaCha8Rng, count: usize) -> Vec<Self> {
        Self::boundaries().into_iter().chain((0..count).map(|_| Self::random(rng))).collect()
    }
}

impl Sample for Fp {
    fn random(rng: &mut ChaCha8Rng) -> Self {
        Self::from_wide(&std::array::from_fn(|_| rng.random()))
    }

    /// Extremes of the value and of its Montgomery form.
    fn boundaries() -> Vec<Self> {
        let small = [Self::ZERO, Self::ONE, Self::from_hex("2"), Self::from_hex("2").invert()];
        let full_limbs = [u64::MAX, u64::MAX, u64::MAX, u64::MAX, u64::MAX, (1 << 60) - 1];
        let raw =
            [[1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1 << 60], full_limbs].map(Self::from_montgomery);
        small.into_iter().chain(raw).flat_map(|value| [value, -value]).skip(1).collect()
    }
}

impl Sample for Fp2 {
    fn random(rng: &mut ChaCha8Rng) -> Self {
        Self { re: Fp::random(rng), im: Fp::random(rng) }
    }

    fn boundaries() -> Vec<Self> {
        let with_re = |re| Fp::boundaries().into_iter().map(move |im| Self { re, im });
        Fp::boundaries().into_iter().flat_map(with_re).collect()
    }
}

/// A point of the whole curve, and so almost never of the prime-order subgroup.
pub(crate) fn random_point<C: Curve<Field: Sample>>(rng: &mut ChaCha8Rng) -> Affine<C::Field> {
    loop {
        let x = C::Field::random(rng);
        if let Some(y) = C::Field::roots(&[C::y_squared(x)])[0].exact() {
            return Affine { x, y };
        }
    }
}

/// The identity, and `count` points with their opposites.
pub(crate) fn awkward_points<C: Curve<Field: Sample>>(
    rng: &mut ChaCha8Rng,
    count: usize,
) -> Vec<Affine<C::Field>> {
    let points = (0..count).map(|_| random_point::<C>(rng));
    points.flat_map(|point| [point, -point]).chain([Affine::IDENTITY]).collect()
}

pub(crate) fn awkward_multipliers(rng: &mut ChaCha8Rng, count: usize) -> Vec<Multiplier> {
    let mut limbs = vec![[0; 4], [1, 0, 0, 0], [0, 0, 1, 0], [u64::MAX; 4], [0, 0, 0, 1 << 63]];
    limbs.extend([[u64::MAX, u64::MAX, 0, 0], [0xaaaa_aaaa_aaaa_aaaa; 4]]);
    limbs.extend(
        (0..count).map(|case| {
            std::array::from_fn(|limb| if limb <= case % 4 { rng.random() } else { 0 })
        }),
    );
    limbs.into_iter().map(Multiplier::from_limbs).flat_map(|k| [k, -k]).collect()
}

pub(crate) fn big(limbs: &[u64]) -> BigUint {
    limbs.iter().rev().fold(BigUint::ZERO, |sum, &limb| (sum << 64) + limb)
}

pub(crate) fn unbig<const N: usize>(value: &BigUint) -> [u64; N] {
    assert!(value.bits() <= 64 * N as u64);
    crate::limbs::resize(&value.to_u64_digits())
}

/// The test runner would swallow `eprintln!`.
pub(crate) fn skipped(what: &str) {
    writeln!(std::io::stderr(), "SKIPPED: {what} cannot run here").ok();
}
