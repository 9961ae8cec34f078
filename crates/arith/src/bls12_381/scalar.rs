//! Public exponents.
#![allow(unsafe_code)]

use std::ops::Neg;

use blst::blst_fr;

use super::blst_operator;
use crate::ScalarField;
use crate::msm::Multiplier;

/// An integer modulo the group order `r`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Scalar(blst_fr);

blst_operator!(Scalar, Add, add, blst_fr_add);
blst_operator!(Scalar, Sub, sub, blst_fr_sub);
blst_operator!(Scalar, Mul, mul, blst_fr_mul);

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

    fn multiplier(self) -> Multiplier {
        let mut limbs = [0; 4];
        // SAFETY: blst writes four limbs.
        unsafe { blst::blst_uint64_from_fr(limbs.as_mut_ptr(), &self.0) };
        Multiplier::from_limbs(limbs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Group;
    use crate::bls12_381::{Codec, G1};
    use crate::testing::{awkward_multipliers, rng};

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
