//! Each kernel against big integers and the scalar formulas.

use num_bigint::BigUint;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::field::{Loose, Tight, Vectors};
use super::*;
use crate::dsa::curves::{p256, p384, secp256k1};
use crate::dsa::{DsaCurve, Prime, PrimeParameters};
use crate::testing::{big, rng, skipped, unbig};
use crate::{Affine, Field, Group, Ring};

/// The words of the last lane.
fn words<S: Simd, const L: usize>(simd: S, limbs: &Vectors<S, L>) -> [u64; L] {
    limbs.map(|limb| {
        let mut last = 0;
        simd.scatter([limb; 4], |lane, row| {
            last = if lane + 1 == S::LANES { row[0] } else { last }
        });
        last
    })
}

/// Every limb is zero, its greatest or random, and the top one as large as `most` allows, or less.
fn operand<const L: usize>(
    rng: &mut ChaCha8Rng,
    width: usize,
    below: u64,
    most: &BigUint,
) -> [u64; L] {
    let style = rng.random_range(0..4);
    let mut pick = |most: u64| {
        let choices = [most, 0, rng.random_range(0..=most)];
        choices[if style < 3 { style } else { rng.random_range(0..3) }]
    };
    let mut limbs = [(); L].map(|()| pick(below - 1));
    let rest = most - value(&limbs[..L - 1], width);
    limbs[L - 1] = pick((rest >> ((L - 1) * width)).try_into().unwrap());
    limbs
}

fn value(limbs: &[u64], width: usize) -> BigUint {
    limbs.iter().rev().fold(BigUint::ZERO, |sum, &limb| (sum << width) + limb)
}

fn keeps_its_bounds<S: Simd, M: Modulus<N>, const N: usize, const L: usize>(
    lanes: Lanes<S, M, N, L>,
) {
    let (mut rng, p, simd) = (rng(5), big(&M::P), lanes.0);
    let (width, multiple) =
        (Lanes::<S, M, N, L>::WIDTH, Lanes::<S, M, N, L>::TIGHT_MULTIPLE as u64);
    let (one, tight, loose) = (BigUint::from(1u8), &p * multiple, &p * (2 * multiple + 2));
    let radix = &one << if Lanes::<S, M, N, L>::IS_MONTGOMERY { L * width } else { 0 };
    let of = |limbs: &Vectors<S, L>| value(&words(simd, limbs), width);
    let check = |limbs: &Vectors<S, L>, spare_bits, most, times: &BigUint, expected: BigUint| {
        assert!(words(simd, limbs)[..L - 1].iter().all(|limb| limb >> (width + spare_bits) == 0));
        assert!(&of(limbs) <= most);
        assert_eq!(of(limbs) * times % &p, expected % &p);
    };
    let is_tight = |Tight(limbs), times, expected| check(&limbs, 0, &tight, times, expected);
    let is_loose = |Loose(limbs), expected| check(&limbs, 2, &loose, &one, expected);

    // Multiples of `p` and their neighbours are the hard cases of a full reduction.
    let near =
        (1..=multiple).flat_map(|times| [&p * times - 1u8, &p * times, &p * (times - 1) + 1u8]);
    let limbs_of = |value: BigUint| -> [u64; L] {
        std::array::from_fn(|limb| unbig::<1>(&((&value >> (width * limb)) % (&one << width)))[0])
    };
    let mut near = near.map(limbs_of);
    for _ in 0..3000 {
        let mut next = |bits: usize, most| operand::<L>(&mut rng, width, 1u64 << bits, most);
        let splat = |limbs: [u64; L]| limbs.map(|limb| simd.splat(limb));
        let a = Tight(splat(near.next().unwrap_or_else(|| next(width, &tight))));
        let (b, c) = (Tight(splat(next(width, &tight))), Tight(splat(next(width, &tight))));
        let wide = Loose(splat(next(width + 2, &loose)));
        let (x, y, z) = (of(&a.0), of(&b.0), of(&c.0));

        is_tight(lanes.times_loose(&a, &wide), &radix, &x * of(&wide.0));
        is_tight(lanes.square(&a), &radix, &x * &x);
        is_tight(lanes.less_both(&a, [&b, &c]), &one, &x + &loose - &y - z);
        is_tight(lanes.tighten(&wide), &one, of(&wide.0));
        is_loose(lanes.signed_difference(&a, 0, &b), &x + &loose - &y);
        is_loose(lanes.signed_difference(&a, 1 << (S::LANES - 1), &b), &loose - &x - &y);
        for shift in
            [Scale::Root, Scale::X, Scale::Y].map(Lanes::<S, M, N, L>::shift).into_iter().chain([0])
        {
            let element = lanes.store(&a, shift)[S::LANES - 1];
            assert!(big(&element.0) < p && (big(&element.0) << shift) % &p == &x % &p);
            if 1 << shift <= multiple {
                is_tight(lanes.load(|_| &element, shift), &one, x.clone());
            }
        }
    }
}

fn agrees_with_scalars<P: PrimeParameters<N>, const N: usize>(kernel: &dyn Kernel<Residue<P, N>>) {
    let mut rng = rng(6);
    let small = std::iter::successors(Some(Residue::<P, N>::ZERO), |&x| Some(x + Residue::ONE));
    let random = (0..150).map(|_| Residue::constant(&[(); N].map(|()| rng.random())));
    let xs: Vec<_> = small.take(20).flat_map(|x| [x, -x - Residue::ONE]).chain(random).collect();
    for count in [0, 1, 4, 5, 8, 9, 16, 17, xs.len()] {
        let mut roots: Vec<_> = xs[..count].iter().map(|x| x.square()).collect();
        kernel.roots_up_to_sign(&mut roots);
        assert!(roots.iter().zip(&xs).all(|(&root, &x)| root == x || root == -x));
    }

    // Among the points are those with the least and the greatest `x`.
    let compressed: Vec<_> = xs.iter().map(|&x| (x, true)).collect();
    let mut pool: Vec<_> = Prime::<P, N>::decompress(&compressed).into_iter().flatten().collect();
    let signed =
        |(point, is_negative): (&Affine<_>, bool)| if is_negative { -*point } else { *point };
    let mut walk = kernel.walk();
    for count in [30, 1, 3, 4, 8, 9] {
        pool.shuffle(&mut rng);
        let terms: Vec<_> = pool.iter().map(|point| (point, rng.random())).collect();
        let (first, second) = (&terms[..count], &terms[count..2 * count]);
        walk.start(first);
        for lane in 0..count {
            for is_negative in [false, true] {
                let mut exceptional = second.to_vec();
                exceptional[lane] = (first[lane].0, is_negative);
                assert_eq!(walk.add(&exceptional), None);
            }
        }
        walk.add(second).unwrap();
        walk.double(P::A_IS_MINUS_THREE).unwrap();
        let mut results = vec![Affine::IDENTITY; count];
        walk.finish_last(&mut results[count / 2..]);
        walk.double(P::A_IS_MINUS_THREE).unwrap();
        walk.finish_last(&mut results[..count / 2]);

        let expected = |lane: usize| {
            let sum = Prime::<P, N>::add_point(
                &Prime::<P, N>::lift(&signed(first[lane])),
                &signed(second[lane]),
            );
            let doubled = Prime::<P, N>::double(&sum);
            if lane < count / 2 { Prime::<P, N>::double(&doubled) } else { doubled }
        };
        assert_eq!(
            results,
            Prime::<P, N>::normalize(&(0..count).map(expected).collect::<Vec<_>>())
        );
    }
}

fn in_each_field(simd: impl Simd) {
    fn test<P: PrimeParameters<N>, const N: usize, const L: usize>(simd: impl Simd) {
        let lanes = Lanes::<_, P, N, L>::new(simd);
        keeps_its_bounds(lanes);
        agrees_with_scalars(&lanes);
    }
    test::<p256::Parameters, 4, 9>(simd);
    test::<secp256k1::Parameters, 4, 9>(simd);
    test::<p384::Parameters, 6, 14>(simd);
}

#[test]
fn four_lanes_agree_with_big_integers_and_scalars() {
    Avx2::detect().map_or_else(|| skipped("the AVX2 kernels of ECDSA"), in_each_field);
}

#[test]
fn eight_lanes_agree_with_big_integers_and_scalars() {
    Avx512::detect().map_or_else(|| skipped("the AVX-512 kernels of ECDSA"), in_each_field);
}
