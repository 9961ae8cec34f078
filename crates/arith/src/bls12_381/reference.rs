//! blst's own operations, one point at a time: the plain twins of this module's batched ones.
#![allow(unsafe_code)]

use std::ptr::{from_ref, null};

use blst::BLST_ERROR;

use super::{Codec, DecodeError, Fp, Fp2, Fp12, G1, G2, Scalar, SecretScalar};
use crate::{Affine, Group, ScalarField};

/// Single operations, each done wholly by blst.
pub trait Reference: Codec {
    /// Decodes a point of the curve. **It may lie outside the subgroup.**
    fn reference_decode(bytes: &[u8]) -> Result<Self::Point, DecodeError>;
    /// The compressed form, in constant time.
    fn reference_compress(point: &Self::Point) -> Vec<u8>;
    /// Whether a point of the curve is in the subgroup.
    fn reference_contains(point: &Self::Point) -> bool;
    /// RFC 9380's hash of `prefix ‖ message`.
    fn reference_hash(tag: &[u8], prefix: &[u8], message: &[u8]) -> Self::Point;
    /// The sum of the points.
    fn reference_total(points: &[&Self::Point]) -> Self::Point;
    /// `secret * point` for a member, in constant time.
    fn secret_multiple(point: &Self::Point, secret: &SecretScalar) -> Self::Point;
    /// `scalar * point` for a member, in constant time if either `is_secret`.
    fn reference_multiple(point: &Self::Point, scalar: Scalar, is_secret: bool) -> Self::Point;
}

// `Affine` and `Jacobian` have the layouts of blst's points, and the same forms of the identity.
macro_rules! reference {
    ($group:ty: $deserialize:ident, $compress:ident, $contains:ident, $hash:ident, $add:ident, $sign:ident, $multiply:ident, $to_affine:ident) => {
        impl $group {
            /// Constant-time, unlike `normalize`: the coordinates of a secret multiple tell of the secret.
            fn reference_normalize(sum: &<Self as Group>::Sum) -> <Self as Group>::Point {
                let mut point = Self::IDENTITY;
                // SAFETY: both have blst's layouts.
                unsafe { blst::$to_affine((&raw mut point).cast(), from_ref(sum).cast()) };
                point
            }
        }

        impl Reference for $group {
            fn reference_decode(bytes: &[u8]) -> Result<Self::Point, DecodeError> {
                let size = Self::COMPRESSED_BYTES;
                if bytes.len() != size && bytes.len() != 2 * size {
                    return Err(DecodeError::Length);
                }
                if (bytes[0] & 0x80 != 0) != (bytes.len() == size) {
                    return Err(DecodeError::NotCanonical);
                }
                let mut point = Self::IDENTITY;
                // SAFETY: blst reads as many bytes as the first bit says, and `bytes` has them.
                match unsafe { blst::$deserialize((&raw mut point).cast(), bytes.as_ptr()) } {
                    BLST_ERROR::BLST_SUCCESS => Ok(point),
                    // blst decodes the points of order three, and says so at once.
                    BLST_ERROR::BLST_POINT_NOT_IN_GROUP if !point.is_identity() => Ok(point),
                    BLST_ERROR::BLST_BAD_ENCODING => Err(DecodeError::NotCanonical),
                    _ => Err(DecodeError::NotOnCurve),
                }
            }

            fn reference_compress(point: &Self::Point) -> Vec<u8> {
                let mut bytes = vec![0; Self::COMPRESSED_BYTES];
                // SAFETY: the point has blst's layout, and blst writes that many bytes.
                unsafe { blst::$compress(bytes.as_mut_ptr(), from_ref(point).cast()) };
                bytes
            }

            fn reference_contains(point: &Self::Point) -> bool {
                // SAFETY: the point has blst's layout.
                unsafe { blst::$contains(from_ref(point).cast()) }
            }

            fn reference_hash(tag: &[u8], prefix: &[u8], message: &[u8]) -> Self::Point {
                let mut sum = Self::lift(&Self::IDENTITY);
                // SAFETY: each pointer comes with the length of its slice.
                unsafe {
                    blst::$hash(
                        (&raw mut sum).cast(),
                        message.as_ptr(),
                        message.len(),
                        tag.as_ptr(),
                        tag.len(),
                        prefix.as_ptr(),
                        prefix.len(),
                    );
                }
                Self::reference_normalize(&sum)
            }

            fn reference_total(points: &[&Self::Point]) -> Self::Point {
                let mut sum = Self::lift(&Self::IDENTITY);
                let total = (&raw mut sum).cast();
                for &point in points {
                    // SAFETY: both have blst's layouts, and blst works in place.
                    unsafe { blst::$add(total, total, from_ref(point).cast()) };
                }
                Self::reference_normalize(&sum)
            }

            fn secret_multiple(point: &Self::Point, secret: &SecretScalar) -> Self::Point {
                let (point, mut product) = (Self::lift(point), Self::lift(&Self::IDENTITY));
                // SAFETY: all three have blst's layouts.
                unsafe {
                    blst::$sign((&raw mut product).cast(), from_ref(&point).cast(), secret.raw())
                };
                Self::reference_normalize(&product)
            }

            fn reference_multiple(base: &Self::Point, k: Scalar, is_secret: bool) -> Self::Point {
                let (base, mut product) = (Self::lift(base), Self::lift(&Self::IDENTITY));
                let (result, base) = ((&raw mut product).cast(), from_ref(&base).cast());
                if is_secret {
                    // SAFETY: all three have blst's layouts.
                    unsafe { blst::$sign(result, base, &k.to_integer()) };
                    return Self::reference_normalize(&product);
                }
                let short = k.multiplier();
                let magnitude = if short.is_negative() { -k } else { k }.to_integer();
                // SAFETY: the points have blst's layouts, and the integer has that many bits.
                unsafe { blst::$multiply(result, base, magnitude.b.as_ptr(), short.bits().max(1)) };
                let product = Self::reference_normalize(&product);
                if short.is_negative() { Self::negate(&product) } else { product }
            }
        }
    };
}

reference!(G1: blst_p1_deserialize, blst_p1_affine_compress, blst_p1_affine_in_g1, blst_hash_to_g1,
    blst_p1_add_or_double_affine, blst_sign_pk_in_g2, blst_p1_mult, blst_p1_to_affine);
reference!(G2: blst_p2_deserialize, blst_p2_affine_compress, blst_p2_affine_in_g2, blst_hash_to_g2,
    blst_p2_add_or_double_affine, blst_sign_pk_in_g1, blst_p2_mult, blst_p2_to_affine);

type Pairs = [(Affine<Fp>, Affine<Fp2>)];

/// The product of the Miller loops of pairs of members.
pub(super) fn reference_miller(pairs: &Pairs) -> Fp12 {
    let (p, q): (Vec<Affine<Fp>>, Vec<Affine<Fp2>>) =
        pairs.iter().copied().filter(|(p, q)| !p.is_identity() && !q.is_identity()).unzip();
    let mut product = Fp12::ONE;
    let (ps, qs) = ([p.as_ptr().cast(), null()], [q.as_ptr().cast(), null()]);
    // SAFETY: a null pointer tells blst that the points follow the first one in memory, and both
    // vectors have that many. With none, it reads nothing.
    unsafe {
        blst::blst_miller_loop_n((&raw mut product).cast(), qs.as_ptr(), ps.as_ptr(), p.len())
    };
    product
}

/// The product of the pairings of pairs of members, by blst alone. Its time shows only how many
/// pairs have no identity.
pub fn reference_pairing(pairs: &Pairs) -> Fp12 {
    reference_miller(pairs).final_exponentiation()
}

/// Whether two products of pairings of members are equal, by blst alone.
pub fn products_are_equal(left: &Pairs, right: &Pairs) -> bool {
    let (left, right) = (reference_miller(left), reference_miller(right));
    // SAFETY: both have blst's layout.
    unsafe { blst::blst_fp12_finalverify(from_ref(&left).cast(), from_ref(&right).cast()) }
}
