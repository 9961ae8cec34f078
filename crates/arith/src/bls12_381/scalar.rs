//! Exponents. Their arithmetic is blst's, and takes constant time.
#![allow(unsafe_code)]

use std::ops::Neg;

use blst::{blst_fr, blst_scalar};

use super::{blst_call, blst_operator};
use crate::ScalarField;
use crate::msm::Multiplier;

/// An integer modulo the group order `r`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Scalar(blst_fr);

blst_operator!(Scalar, Add, add, blst_fr_add);
blst_operator!(Scalar, Sub, sub, blst_fr_sub);
blst_operator!(Scalar, Mul, mul, blst_fr_mul);

impl Scalar {
    /// The length of the encoding.
    pub const BYTES: usize = 32;

    /// Reads a big-endian integer, unless it is `r` or more.
    pub fn from_bytes(bytes: &[u8; Self::BYTES]) -> Option<Self> {
        let scalar = Self::from_wide(bytes);
        bool::from(subtle::ConstantTimeEq::ct_eq(&scalar.to_bytes()[..], bytes)).then_some(scalar)
    }

    /// Reduces a big-endian integer of any length.
    pub fn from_wide(bytes: &[u8]) -> Self {
        let (mut integer, mut scalar) = (blst_scalar::default(), Self::default());
        // SAFETY: the pointer comes with its slice's length, and the other arguments are live.
        unsafe {
            blst::blst_scalar_from_be_bytes(&mut integer, bytes.as_ptr(), bytes.len());
            blst::blst_fr_from_scalar(&mut scalar.0, &integer);
        }
        scalar
    }

    /// The value in `0..r`, big-endian.
    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        let mut bytes = self.to_integer().b;
        bytes.reverse();
        bytes
    }

    /// The inverse, or zero for zero.
    pub fn invert(self) -> Self {
        blst_call!(blst_fr_inverse(self))
    }

    /// The value in `0..r`, little-endian. It is wiped on drop.
    pub(super) fn to_integer(self) -> blst_scalar {
        let mut integer = blst_scalar::default();
        // SAFETY: both arguments are live values of blst's types.
        unsafe { blst::blst_scalar_from_fr(&mut integer, &self.0) };
        integer
    }
}

impl From<i128> for Scalar {
    fn from(integer: i128) -> Self {
        let magnitude = Multiplier::from(integer.unsigned_abs());
        Self::reduce(&if integer < 0 { -magnitude } else { magnitude })
    }
}

impl Neg for Scalar {
    type Output = Self;

    fn neg(self) -> Self {
        Self::default() - self
    }
}

impl ScalarField for Scalar {
    fn reduce(integer: &Multiplier) -> Self {
        let mut magnitude = Self::default();
        // SAFETY: blst reads four limbs, and reduces any value of them.
        unsafe { blst::blst_fr_from_uint64(&mut magnitude.0, integer.limbs().as_ptr()) };
        if integer.is_negative() { -magnitude } else { magnitude }
    }

    /// The shorter of the two least in magnitude, so that a small negative exponent stays small.
    fn multiplier(self) -> Multiplier {
        let [positive, negative] = [self, -self].map(|scalar| {
            let mut limbs = [0; 4];
            // SAFETY: blst writes four limbs.
            unsafe { blst::blst_uint64_from_fr(limbs.as_mut_ptr(), &scalar.0) };
            Multiplier::from_limbs(limbs)
        });
        if negative.bits() < positive.bits() { -negative } else { positive }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Group;
    use crate::bls12_381::{Codec, G1};
    use crate::testing::{awkward_multipliers, rng};

    #[test]
    fn only_integers_below_the_order_are_read() {
        let greatest = Scalar::from(-1).to_bytes();
        assert_eq!(Scalar::from_bytes(&greatest), Some(Scalar::from(-1)));
        let mut order = greatest;
        order[31] += 1;
        assert_eq!(Scalar::from_bytes(&order), None);
        assert_eq!(Scalar::from_wide(&[&order[..], &[7]].concat()), Scalar::from(7));
        assert_eq!(Scalar::from(-5).multiplier(), -Multiplier::from(5));
        assert_eq!(Scalar::from(-5).invert() * Scalar::from(10), Scalar::from(-2));
        assert_eq!(Scalar::default().invert(), Scalar::default());
    }

    #[test]
    fn scalars_act_on_the_group_as_their_integers_do() {
        let times = |point: &_, k: &_| G1::normalize(&[G1::multiply(&G1::lift(point), k)])[0];
        for pair in awkward_multipliers(&mut rng(6), 12).windows(2) {
            let (a, b) = (Scalar::reduce(&pair[0]), Scalar::reduce(&pair[1]));
            let (first, second) =
                (times(&G1::GENERATOR, &pair[0]), times(&G1::GENERATOR, &pair[1]));
            assert_eq!(times(&G1::GENERATOR, &(a * b).multiplier()), times(&first, &pair[1]));
            let sum = crate::msm::total::<G1>(&[&first, &second]);
            assert_eq!(times(&G1::GENERATOR, &(a + b).multiplier()), sum);
        }
    }
}
