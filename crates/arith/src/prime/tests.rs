//! Every field and every kernel, against big integers.

use num_bigint::BigUint;
use rand::RngExt;

use super::*;
use crate::dsa::curves::*;
use crate::testing::{big, rng, unbig};

/// Stored values below `p`: extremes, limbs that start or stop a carry, and random ones.
fn awkward<const N: usize>(p: &BigUint) -> Vec<[u64; N]> {
    let mut rng = rng(N as u64);
    let edges = [0, 1, 0xffff_ffff, 1 << 32, 1 << 63, 0xffff_ffff << 32, !1, !0, !0, 0];
    let mut values: Vec<BigUint> = (0..4u8).map(BigUint::from).collect();
    values.extend((1..=2 * N).map(|halves| (BigUint::from(1u8) << (32 * halves)) - 1u8));
    values.extend([p >> 1, p.sqrt(), p.sqrt() + 1u8]);
    values.extend((0..40).map(|_| big(&[(); N].map(|()| edges[rng.random_range(0..edges.len())]))));
    values.extend((0..15).map(|_| big(&[(); N].map(|()| rng.random()))));
    values
        .iter()
        .flat_map(|value| [value % p, (p - value % p) % p])
        .map(|value| unbig(&value))
        .collect()
}

fn agrees_with_big_integers<M: Modulus<N>, const N: usize>() {
    let p = big(&M::P);
    let value = |element: Residue<M, N>| big(&element.to_limbs());
    let radix_inverse = big(&Residue::<M, N>::ONE.0).modinv(&p).unwrap();
    let stored = awkward::<N>(&p);
    let elements: Vec<_> = stored.iter().map(|&limbs| Residue::<M, N>::stored(limbs)).collect();
    for (&a, root) in elements.iter().zip(Residue::square_roots(&elements)) {
        assert_eq!(value(a), big(&a.0) * &radix_inverse % &p);
        assert_eq!(Residue::from_bytes(&a.to_bytes()), Some(a));
        assert_eq!(Residue::constant(&a.to_limbs()), a);
        assert_eq!(value(a.invert()), value(a).modinv(&p).unwrap_or_default());
        assert_eq!([a.square().0, portable::square::<M, N>(a.0)], [(a * a).0; 2]);
        let is_square = value(a).modpow(&(&p >> 1), &p) != &p - 1u8;
        assert_eq!(root.map(Ring::square), is_square.then_some(a));
        let (magnitude, is_high) = (big(&a.multiplier().limbs()), value(a) > &p >> 1);
        assert_eq!(a.multiplier().is_negative(), is_high);
        assert_eq!(magnitude, value(if is_high { -a } else { a }));
        for times in [1u8, 3] {
            let whole = Some(value(a) + &p * times).filter(|whole| whole.bits() <= 64 * N as u64);
            assert_eq!(a.unreduced(times).map(|limbs| big(&limbs)), whole);
            assert_eq!(a.unreduced(times).map_or(a, Residue::reduce), a);
            assert_eq!(a.unreduced(times).and_then(Residue::<M, N>::from_limbs), None);
        }
        for &b in &elements {
            let (x, y) = (big(&a.0), big(&b.0));
            assert_eq!(big(&(a + b).0), (&x + &y) % &p);
            assert_eq!(big(&(a - b).0), (&x + &p - &y) % &p);
            let product = unbig(&(x * y * &radix_inverse % &p));
            assert_eq!([(a * b).0, portable::product::<M, N>(a.0, b.0)], [product; 2]);
            // A product that is an extreme meets the rare cases of the last reduction.
            assert_eq!(b * a.invert() * a, if a.is_zero() { a } else { b });
        }
    }
    let mut rng = rng(7);
    for _ in 0..3000 {
        let a = Residue::<M, N>::constant(&[(); N].map(|()| rng.random()));
        assert!(a.is_zero() || a * a.invert() == Residue::ONE);
    }
}

macro_rules! fields {
    ($($name:ident: $modulus:ty, $limbs:literal;)*) => {$(
        #[test]
        fn $name() {
            agrees_with_big_integers::<$modulus, $limbs>();
        }
    )*};
}

fields! {
    p192_field: p192::Parameters, 3;
    p192_scalars: p192::Order, 3;
    p224_field: p224::Parameters, 4;
    p224_scalars: p224::Order, 4;
    p256_field: p256::Parameters, 4;
    p256_scalars: p256::Order, 4;
    p384_field: p384::Parameters, 6;
    p384_scalars: p384::Order, 6;
    p521_field: p521::Parameters, 9;
    p521_scalars: p521::Order, 9;
    secp256k1_field: secp256k1::Parameters, 4;
    secp256k1_scalars: secp256k1::Order, 4;
    k163_scalars: k163::Order, 3;
    k233_scalars: k233::Order, 4;
    k283_scalars: k283::Order, 5;
    k409_scalars: k409::Order, 7;
    k571_scalars: k571::Order, 9;
    tiny_field: tiny::Parameters, 1;
    tiny_scalars: tiny::Order, 1;
}

#[test]
fn primes_near_a_power_of_two_are_recognised() {
    assert_eq!(Residue::<secp256k1::Parameters, 4>::GAP, Some(0x1_0000_03d1));
    assert_eq!(Residue::<p521::Parameters, 9>::GAP, Some(1));
    if crate::cpu::Adx::detect().is_none() {
        crate::testing::skipped("the ADX kernels");
    }
}
