//! Values that are nothing but limbs, and so can be chosen between and wiped without a branch.
#![allow(unsafe_code)]

use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};
use zeroize::Zeroize;

use super::{Fp, Fp2, Fp12, Scalar};
use crate::Affine;

/// Constant-time handling of a scalar, a point or an element of GT.
///
/// # Safety
///
/// The type must consist of `u64`s alone, with no padding, and be valid for any values of them.
pub unsafe trait Plain: Copy {
    /// Becomes `other` if `choice` is set.
    fn assign_if(&mut self, other: &Self, choice: Choice) {
        for (limb, other) in limbs_mut(self).iter_mut().zip(limbs(other)) {
            limb.conditional_assign(other, choice);
        }
    }

    /// Whether the two are equal. Each value has one representation.
    fn is_same(&self, other: &Self) -> Choice {
        limbs(self).ct_eq(limbs(other))
    }

    /// Overwrites the value with zeros.
    fn wipe(&mut self) {
        limbs_mut(self).zeroize();
    }
}

fn limbs<T: Plain>(value: &T) -> &[u64] {
    // SAFETY: the trait's contract makes the value an array of this many limbs.
    unsafe { std::slice::from_raw_parts(std::ptr::from_ref(value).cast(), size_of::<T>() / 8) }
}

fn limbs_mut<T: Plain>(value: &mut T) -> &mut [u64] {
    // SAFETY: as in `limbs`, and the contract allows any values to be written.
    unsafe { std::slice::from_raw_parts_mut(std::ptr::from_mut(value).cast(), size_of::<T>() / 8) }
}

// SAFETY: it is a `blst_fr`, which is four limbs.
unsafe impl Plain for Scalar {}
// SAFETY: it is two `blst_fp`s of six limbs each, in C's layout.
unsafe impl Plain for Affine<Fp> {}
// SAFETY: it is four of them, in C's layout.
unsafe impl Plain for Affine<Fp2> {}
// SAFETY: it is twelve of them, in arrays.
unsafe impl Plain for Fp12 {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Group;
    use crate::bls12_381::{Codec, G2};

    #[test]
    fn points_are_chosen_compared_and_wiped_whole() {
        let (first, second) = (G2::GENERATOR, G2::negate(&G2::GENERATOR));
        let mut point = first;
        point.assign_if(&second, 0.into());
        assert!(point == first && !bool::from(point.is_same(&second)));
        point.assign_if(&second, 1.into());
        assert!(point == second && bool::from(point.is_same(&second)));
        point.wipe();
        assert_eq!(point, G2::IDENTITY);
    }
}
