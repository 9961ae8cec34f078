//! Arithmetic on encoded points of either group, told apart by their length.

use num_bigint::{BigInt, BigUint};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use sigsieve_arith::bls12_381::{G1, G2, Reference};

type Times = fn(&[u8], &BigUint) -> Vec<u8>;

fn decode<G: Reference>(bytes: &[u8]) -> G::Point {
    G::reference_decode(bytes).unwrap()
}

pub fn add(a: &[u8], b: &[u8]) -> Vec<u8> {
    fn add_in<G: Reference>(a: &[u8], b: &[u8]) -> Vec<u8> {
        G::compress(&G::reference_total(&[&decode::<G>(a), &decode::<G>(b)]))
    }
    if a.len() == 48 { add_in::<G1>(a, b) } else { add_in::<G2>(a, b) }
}

pub fn negate(point: &[u8]) -> Vec<u8> {
    [&[point[0] ^ 0x20], &point[1..]].concat()
}

pub fn identity(length: usize) -> Vec<u8> {
    [vec![0xc0], vec![0; length - 1]].concat()
}

pub fn uncompressed(point: &[u8]) -> Vec<u8> {
    match point.len() {
        48 => blst::min_pk::PublicKey::uncompress(point).unwrap().serialize().into(),
        _ => blst::min_sig::PublicKey::uncompress(point).unwrap().serialize().into(),
    }
}

/// A random `x` that is, or is not, that of a point of the curve.
pub fn random_x(rng: &mut ChaCha8Rng, length: usize, on_curve: bool) -> Vec<u8> {
    loop {
        let mut bytes: Vec<u8> =
            (0..length).map(|at| if at % 48 == 0 { 0 } else { rng.random() }).collect();
        bytes[0] = 0x80;
        let decodes = if length == 48 {
            G1::reference_decode(&bytes).is_ok()
        } else {
            G2::reference_decode(&bytes).is_ok()
        };
        if decodes == on_curve {
            return bytes;
        }
    }
}

/// Points of the two smallest prime orders on a curve, and one of no special order.
pub fn outsiders(rng: &mut ChaCha8Rng, length: usize) -> Vec<Vec<u8>> {
    fn times<G: Reference>(point: &[u8], k: &BigUint) -> Vec<u8> {
        let point = decode::<G>(point);
        let step = |sum, bit| {
            G::add_point(&G::double(&sum), &if k.bit(bit) { point } else { G::IDENTITY })
        };
        G::compress(&G::normalize(&[(0..k.bits()).rev().fold(G::lift(&G::IDENTITY), step)])[0])
    }
    let z = -BigInt::from(0xd201_0000_0001_0000_u64);
    let at_z = |coefficients: &[i8]| coefficients.iter().fold(BigInt::ZERO, |sum, c| sum * &z + c);
    let (cofactor, primes, times): (BigInt, _, Times) = match length {
        48 => (at_z(&[1, -2, 1]) / 3, [3u8, 11], times::<G1>),
        _ => (at_z(&[1, -4, 5, 0, -4, 6, -4, -4, 13]) / 9, [13, 23], times::<G2>),
    };
    let order = BigUint::try_from(cofactor * at_z(&[1, 0, -1, 0, 1])).unwrap();
    let mut points = vec![random_x(rng, length, true)];
    for prime in primes {
        let rest = &order
            / if (&order / prime) % prime == BigUint::ZERO {
                u32::from(prime).pow(2)
            } else {
                prime.into()
            };
        let mut candidates = std::iter::repeat_with(|| times(&random_x(rng, length, true), &rest));
        let small = candidates.find(|point| *point != identity(length)).unwrap();
        assert_eq!(times(&small, &prime.into()), identity(length));
        points.push(small);
    }
    points
}
