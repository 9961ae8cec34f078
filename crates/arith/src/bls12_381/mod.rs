//! The pairing-friendly curve BLS12-381.
//!
//! blst supplies the field tower, the constant-time operations and the [`Reference`] twins. The code
//! here adds what blst does not export: operations on whole slices that share inversions or fill
//! vector lanes, and a hash that can pause before its isogeny.

mod curve_fields;
mod curves;
mod encoding;
mod fp;
mod fp12;
mod fp2;
mod hash;
#[cfg(target_arch = "x86_64")]
mod lanes;
#[cfg(not(target_arch = "x86_64"))]
#[path = "no_lanes.rs"]
mod lanes;
mod lines;
mod lock_step;
mod pairing;
mod plain;
mod reference;
mod roots;
mod scalar;
mod secret;
mod secret_points;

pub use curves::{G1, G2};
pub use encoding::{Codec, DecodeError};
pub use fp::Fp;
pub use fp2::Fp2;
pub use fp12::{Fp12, Gt};
pub use hash::{Seed, Tag};
pub use pairing::Bls12381;
pub use plain::Plain;
pub use reference::{Reference, products_are_equal, reference_pairing};
#[cfg(test)]
pub(crate) use roots::Roots;
pub use scalar::Scalar;
pub use secret::SecretScalar;
pub use secret_points::{SecretSum, secret_pairing};

/// The magnitude of the curve's parameter `z`, which is negative.
const Z_MAGNITUDE: u64 = 0xd201_0000_0001_0000;

/// The bits of [`Z_MAGNITUDE`] below its top one, most significant first.
fn z_bits() -> impl Iterator<Item = bool> {
    (0..63).rev().map(|bit| Z_MAGNITUDE >> bit & 1 == 1)
}

/// Calls a blst function that writes its result through its first argument.
///
/// `$function` must write a whole `Self`, which must have the layout of the blst type, and may only
/// read its other arguments, each a value with the layout of the type that it expects there.
macro_rules! blst_call {
    ($function:ident($($argument:expr),*)) => {{
        let mut result = std::mem::MaybeUninit::<Self>::uninit();
        // SAFETY: the arguments are live references with blst's layouts, and blst writes the whole
        // result, as this macro requires of its users.
        unsafe {
            blst::$function(result.as_mut_ptr().cast(), $(std::ptr::from_ref::<Self>(&$argument).cast()),*);
            result.assume_init()
        }
    }};
}
use blst_call;

/// Implements a binary operator by a blst function, under the conditions of [`blst_call`].
///
/// These wrappers are never inlined. The compiler knows that a Rust function keeps no pointer to its
/// operands or its result, and so passes them in place; around a C call it would copy all three.
macro_rules! blst_operator {
    ($type:ty, $operator:ident, $method:ident, $function:ident) => {
        impl std::ops::$operator for $type {
            type Output = Self;

            #[inline(never)]
            fn $method(self, other: Self) -> Self {
                $crate::bls12_381::blst_call!($function(self, other))
            }
        }
    };
}
use blst_operator;
