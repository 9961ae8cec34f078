//! The Zcash encoding of points, which the IETF draft adopts.
//!
//! A point is `x`, or `x` and `y`, big-endian, with the imaginary part of an Fp2 value first. The top
//! three bits say whether `y` is left out, whether the point is the identity, and which `y` is meant.

use super::roots::Roots;
use super::{Fp, Fp2, G1, G2};
use crate::{Affine, Curve, Field, Ring, Subgroup};

const COMPRESSED: u8 = 0x80;
const IDENTITY: u8 = 0x40;
const LARGER_Y: u8 = 0x20;
const FLAGS: u8 = COMPRESSED | IDENTITY | LARGER_Y;

/// Why bytes are no point of the curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    /// The length is that of neither form.
    Length,
    /// The flags contradict each other or the length, or a coordinate is not below `p`.
    NotCanonical,
    /// The coordinates do not satisfy the curve's equation.
    NotOnCurve,
}

/// A group whose points have a standard encoding.
pub trait Codec: Subgroup {
    /// The length of a compressed point. An uncompressed one is twice as long.
    const COMPRESSED_BYTES: usize;
    /// The standard generator of the subgroup.
    const GENERATOR: Self::Point;

    /// Decodes points of the curve, in either form. **They may lie outside the subgroup.**
    fn decode_all(encodings: &[&[u8]]) -> Vec<Result<Self::Point, DecodeError>>;
    /// The compressed form.
    fn compress(point: &Self::Point) -> Vec<u8>;
}

trait Coordinate: Roots {
    const BYTES: usize;

    /// Reads exactly `BYTES` bytes, ignoring the bits of `mask` in the first.
    fn read(bytes: &[u8], mask: u8) -> Result<Self, DecodeError>;
    fn write(self) -> Vec<u8>;
    /// Whether this comes after its opposite in the order of their encodings.
    fn is_larger(self) -> bool;
}

impl Coordinate for Fp {
    const BYTES: usize = Fp::BYTES;

    fn read(bytes: &[u8], mask: u8) -> Result<Self, DecodeError> {
        let mut bytes: [u8; Fp::BYTES] = bytes.try_into().map_err(|_| DecodeError::Length)?;
        bytes[0] &= !mask;
        Self::from_bytes(&bytes).ok_or(DecodeError::NotCanonical)
    }

    fn write(self) -> Vec<u8> {
        self.to_bytes().into()
    }

    fn is_larger(self) -> bool {
        self.is_in_upper_half()
    }
}

impl Coordinate for Fp2 {
    const BYTES: usize = 2 * Fp::BYTES;

    fn read(bytes: &[u8], mask: u8) -> Result<Self, DecodeError> {
        let (im, re) = bytes.split_at(Fp::BYTES);
        Ok(Self { im: Fp::read(im, mask)?, re: Fp::read(re, 0)? })
    }

    fn write(self) -> Vec<u8> {
        [self.im.to_bytes(), self.re.to_bytes()].concat()
    }

    fn is_larger(self) -> bool {
        if self.im.is_zero() { self.re.is_larger() } else { self.im.is_larger() }
    }
}

enum Parsed<F> {
    Whole(Affine<F>),
    Compressed { x: F, larger_y: bool },
}

fn parse<C: Curve<Field: Coordinate>>(bytes: &[u8]) -> Result<Parsed<C::Field>, DecodeError> {
    let size = C::Field::BYTES;
    if bytes.len() != size && bytes.len() != 2 * size {
        return Err(DecodeError::Length);
    }
    let (x, y) = bytes.split_at(size);
    let form = if y.is_empty() { COMPRESSED } else { 0 };
    if bytes[0] == form | IDENTITY && bytes[1..].iter().all(|&byte| byte == 0) {
        Ok(Parsed::Whole(Affine::IDENTITY))
    } else if y.is_empty() && bytes[0] & (COMPRESSED | IDENTITY) == COMPRESSED {
        Ok(Parsed::Compressed { x: C::Field::read(x, FLAGS)?, larger_y: bytes[0] & LARGER_Y != 0 })
    } else if !y.is_empty() && bytes[0] & FLAGS == 0 {
        let (x, y) = (C::Field::read(x, 0)?, C::Field::read(y, 0)?);
        let on_curve = y.square() == C::y_squared(x);
        on_curve.then_some(Parsed::Whole(Affine { x, y })).ok_or(DecodeError::NotOnCurve)
    } else {
        Err(DecodeError::NotCanonical)
    }
}

fn decode_all<C: Curve<Field: Coordinate>>(
    encodings: &[&[u8]],
) -> Vec<Result<Affine<C::Field>, DecodeError>> {
    let parsed: Vec<_> = encodings.iter().map(|bytes| parse::<C>(bytes)).collect();
    let square = |parsed: &Parsed<C::Field>| match parsed {
        Parsed::Compressed { x, .. } => Some(C::y_squared(*x)),
        Parsed::Whole(_) => None,
    };
    let squares: Vec<_> = parsed.iter().flatten().filter_map(square).collect();
    let mut roots = C::Field::roots(&squares).into_iter();
    let complete = |parsed| match parsed? {
        Parsed::Whole(point) => Ok(point),
        Parsed::Compressed { x, larger_y } => {
            let root = roots.next().expect("a root for every compressed point");
            let y: C::Field = root.exact().ok_or(DecodeError::NotOnCurve)?;
            Ok(Affine { x, y: if y.is_larger() == larger_y { y } else { -y } })
        }
    };
    parsed.into_iter().map(complete).collect()
}

fn compress<F: Coordinate>(point: &Affine<F>) -> Vec<u8> {
    let mut bytes = point.x.write();
    bytes[0] |= COMPRESSED;
    if point.is_identity() {
        bytes[0] |= IDENTITY;
    } else if point.y.is_larger() {
        bytes[0] |= LARGER_Y;
    }
    bytes
}

impl Codec for G1 {
    const COMPRESSED_BYTES: usize = Fp::BYTES;
    const GENERATOR: Affine<Fp> = Affine {
        x: Fp::from_hex(
            "17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb",
        ),
        y: Fp::from_hex(
            "8b3f481e3aaa0f1a09e30ed741d8ae4fcf5e095d5d00af600db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1",
        ),
    };

    fn decode_all(encodings: &[&[u8]]) -> Vec<Result<Affine<Fp>, DecodeError>> {
        decode_all::<Self>(encodings)
    }

    fn compress(point: &Affine<Fp>) -> Vec<u8> {
        compress(point)
    }
}

impl Codec for G2 {
    const COMPRESSED_BYTES: usize = <Fp2 as Coordinate>::BYTES;
    const GENERATOR: Affine<Fp2> = Affine {
        x: Fp2::from_hex(
            "24aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8",
            "13e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e",
        ),
        y: Fp2::from_hex(
            "ce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a76d429a695160d12c923ac9cc3baca289e193548608b82801",
            "606c4a02ea734cc32acd2b02bc28b99cb3e287e85a763af267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be",
        ),
    };

    fn decode_all(encodings: &[&[u8]]) -> Vec<Result<Affine<Fp2>, DecodeError>> {
        decode_all::<Self>(encodings)
    }

    fn compress(point: &Affine<Fp2>) -> Vec<u8> {
        compress(point)
    }
}

#[cfg(test)]
mod tests {
    use sigsieve_vectors::{Vectors, bytes};

    use super::*;
    use crate::bls12_381::Reference;
    use crate::testing::{Sample, awkward_points, rng};

    fn decoding_agrees_with_blst<C>()
    where
        C: Curve<Field: Coordinate + Sample> + Reference<Point = Affine<C::Field>>,
    {
        let mut rng = rng(9);
        let points = awkward_points::<C>(&mut rng, 6);
        let mut bodies = Vec::new();
        for point in &points {
            assert_eq!(C::decode_all(&[&C::compress(point)]), [Ok(*point)]);
            bodies.extend([point.x.write(), [point.x.write(), point.y.write()].concat()]);
        }
        for x in C::Field::awkward(&mut rng, 20) {
            bodies.extend([
                x.write(),
                [x.write(), Fp::from_hex("2").write()].concat(),
                x.write().repeat(2),
            ]);
        }
        // Each coordinate in turn becomes p - 1, p and all ones.
        let mut modulus = (-Fp::ONE).to_bytes();
        modulus[47] += 1;
        for body in &bodies[..2].to_vec() {
            for start in (0..body.len()).step_by(48) {
                for coordinate in [(-Fp::ONE).to_bytes(), modulus, [0xff; 48]] {
                    bodies.push([&body[..start], &coordinate, &body[start + 48..]].concat());
                }
            }
            bodies.extend([body[1..].to_vec(), [body, &[0][..]].concat()]);
        }
        let flagged =
            |body: &Vec<u8>, flags: u8| [&[body[0] & !FLAGS | flags << 5], &body[1..]].concat();
        let cases: Vec<_> =
            bodies.iter().flat_map(|body| (0..8).map(move |flags| flagged(body, flags))).collect();
        let cases: Vec<_> = cases.iter().map(Vec::as_slice).chain([&[][..]]).collect();
        for (case, decoded) in cases.iter().zip(C::decode_all(&cases)) {
            assert_eq!(decoded, C::reference_decode(case), "{case:02x?}");
        }
    }

    #[test]
    fn every_flag_and_boundary_decodes_as_in_blst() {
        decoding_agrees_with_blst::<G1>();
        decoding_agrees_with_blst::<G2>();
    }

    fn published_answers<C: Reference>(vectors: &Vectors, folder: &str, count: usize, field: &str) {
        let cases = vectors.cases(folder, count);
        let encodings: Vec<_> =
            cases.iter().map(|(_, case)| bytes(&case["input"][field])).collect();
        let together = C::decode_all(&encodings.iter().map(Vec::as_slice).collect::<Vec<_>>());
        for (((name, case), encoding), together) in cases.iter().zip(&encodings).zip(together) {
            for decoded in [together, C::decode_all(&[encoding])[0], C::reference_decode(encoding)]
            {
                let accepted =
                    decoded.is_ok_and(|point| C::contains_each(&[point; 8]) == [true; 8]);
                assert_eq!(case["output"], accepted, "{name}");
            }
        }
    }

    #[test]
    fn ethereum_deserialization_vectors() {
        let Some(vectors) = Vectors::find() else { return };
        published_answers::<G1>(&vectors, "ethereum-bls/deserialization_G1", 13, "pubkey");
        published_answers::<G2>(&vectors, "ethereum-bls/deserialization_G2", 15, "signature");
    }
}
