//! The fastest routines for curves over Fp and Fp2: blst's doubling, and the vector kernels.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::ptr::from_ref;

use super::{Fp, Fp2, lanes};
use crate::{Affine, CurveField, Jacobian};

macro_rules! curve_field {
    ($field:ty, $double:ident) => {
        impl CurveField for $field {
            #[inline(never)]
            fn double_without_a(point: &Jacobian<Self>) -> Jacobian<Self> {
                let mut result = MaybeUninit::<Jacobian<Self>>::uninit();
                // SAFETY: `Jacobian` has the layout of blst's points, and blst writes all of one.
                unsafe {
                    blst::$double(result.as_mut_ptr().cast(), from_ref(point).cast());
                    result.assume_init()
                }
            }

            fn add_pairs_in_lanes(
                points: &mut [Affine<Self>],
                pairs: &[[u32; 2]],
            ) -> Option<Vec<[u32; 2]>> {
                lanes::add_pairs(points, pairs)
            }

            fn horner_in_lanes(
                lists: &[&[Affine<Self>]],
                width: usize,
                a: Option<Self>,
            ) -> Vec<Jacobian<Self>> {
                lanes::horner(lists, width, a)
            }
        }
    };
}

curve_field!(Fp, blst_p1_double);
curve_field!(Fp2, blst_p2_double);
