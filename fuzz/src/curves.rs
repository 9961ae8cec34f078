//! Encodings and points for making records, with no code of the product.

use std::sync::LazyLock;

use num_bigint::BigUint;

/// An ECDSA scheme that has a peer.
pub struct Ecdsa {
    pub scheme: &'static str,
    /// The bytes of a coordinate or a scalar.
    pub width: usize,
    oid: &'static [u8],
    order: &'static str,
}

pub static ECDSA: [Ecdsa; 4] = [
    Ecdsa {
        scheme: "ecdsa-p256-sha256",
        width: 32,
        oid: b"\x2a\x86\x48\xce\x3d\x03\x01\x07",
        order: "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551",
    },
    Ecdsa {
        scheme: "ecdsa-secp256k1-sha256",
        width: 32,
        oid: b"\x2b\x81\x04\x00\x0a",
        order: "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141",
    },
    Ecdsa {
        scheme: "ecdsa-p384-sha384",
        width: 48,
        oid: b"\x2b\x81\x04\x00\x22",
        order: "ffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf\
                581a0db248b0a77aecec196accc52973",
    },
    Ecdsa {
        scheme: "ecdsa-p521-sha512",
        width: 66,
        oid: b"\x2b\x81\x04\x00\x23",
        order: "1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffa\
                51868783bf2f966b7fcc0148f709a5d03bb5c9b8899c47aebb6fb71e91386409",
    },
];

fn number(hex: &str) -> BigUint {
    BigUint::parse_bytes(hex.as_bytes(), 16).unwrap()
}

/// A value of DER with fewer than 256 bytes.
fn tagged(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    let long_form: &[u8] = if body.len() > 127 { &[0x81] } else { &[] };
    [&[tag], long_form, &[body.len() as u8], &body].concat()
}

/// `r‖s` in DER.
pub fn der(raw: &[u8]) -> Vec<u8> {
    let integer = |bytes| {
        let digits = BigUint::from_bytes_be(bytes).to_bytes_be();
        tagged(2, &[if digits[0] > 127 { &[0] } else { &[] }, &digits])
    };
    let (r, s) = raw.split_at(raw.len() / 2);
    tagged(0x30, &[&integer(r), &integer(s)])
}

impl Ecdsa {
    pub fn named(scheme: &str) -> Option<&'static Self> {
        ECDSA.iter().find(|curve| curve.scheme == scheme)
    }

    pub fn order(&self) -> BigUint {
        number(self.order)
    }

    /// The low bytes of a number.
    pub fn scalar(&self, number: &BigUint) -> Vec<u8> {
        let mut bytes = number.to_bytes_le();
        bytes.resize(self.width, 0);
        bytes.reverse();
        bytes
    }

    pub fn spki(&self, point: &[u8]) -> Vec<u8> {
        let algorithm = [tagged(6, &[b"\x2a\x86\x48\xce\x3d\x02\x01"]), tagged(6, &[self.oid])];
        tagged(0x30, &[&tagged(0x30, &[&algorithm.concat()]), &tagged(3, &[&[0], point])])
    }
}

/// Gives `$point` and `$sum` the types of blst that hold any point of a curve, by its compressed length.
macro_rules! in_group {
    ($length:expr, |$point:ident, $sum:ident| $body:expr) => {
        if $length == 48 {
            use blst::min_sig::{AggregateSignature as $sum, Signature as $point};
            $body
        } else {
            use blst::min_pk::{AggregateSignature as $sum, Signature as $point};
            $body
        }
    };
}

/// The sum of compressed points of BLS12-381, in the subgroup or not.
pub fn sum(points: &[&[u8]]) -> Option<Vec<u8>> {
    in_group!(points[0].len(), |Point, Sum| {
        let points: Vec<_> =
            points.iter().map(|point| Point::uncompress(point).ok()).collect::<Option<_>>()?;
        let sum = Sum::aggregate(&points.iter().collect::<Vec<_>>(), false).ok()?;
        Some(sum.to_signature().compress().into())
    })
}

pub fn uncompressed(point: &[u8]) -> Option<Vec<u8>> {
    in_group!(point.len(), |Point, Sum| {
        Some(Sum::from_signature(&Point::uncompress(point).ok()?).to_signature().serialize().into())
    })
}

pub fn identity(length: usize) -> Vec<u8> {
    [vec![0xc0], vec![0; length - 1]].concat()
}

/// A point of order 11 in G1's curve, or of order 13 in G2's.
pub fn of_small_order(length: usize) -> &'static [u8] {
    const ORDER: &str = "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001";
    const G1_COFACTOR: &str = "396c8c005555e1568c00aaab0000aaab";
    const G2_COFACTOR: &str = "5d543a95414e7f1091d50792876a202cd91de4547085abaa68a205b2e5a7ddfa\
                               628f1cb4d9e82ef21537e293a6691ae1616ec6e786f0c70cf1c38e31c7238e5";
    static POINTS: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
        [(48, G1_COFACTOR, 11_u32), (96, G2_COFACTOR, 13)].map(|(length, cofactor, prime)| {
            let rest = number(ORDER) * number(cofactor) / prime.pow(2);
            let candidates = (1..=255).map(|x| [vec![0x80], vec![0; length - 2], vec![x]].concat());
            let mut multiples = candidates.filter_map(|point| times(&point, &rest));
            let point = multiples.find(|point| *point != identity(length)).unwrap();
            assert_eq!(times(&point, &prime.into()), Some(identity(length)));
            point
        })
    });
    &POINTS[usize::from(length != 48)]
}

fn times(point: &[u8], factor: &BigUint) -> Option<Vec<u8>> {
    (0..factor.bits()).rev().try_fold(identity(point.len()), |so_far, bit| {
        sum(&[&so_far, &so_far, point][..2 + usize::from(factor.bit(bit))])
    })
}
