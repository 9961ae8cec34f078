//! Fields, curves, pairings and multi-scalar sums.
//!
//! Everything here takes variable time and is for public values, except
//! [`bls12_381::SecretScalar`].
//!
//! # Unsafe code
//!
//! No other crate of the workspace has any. It is of two kinds, and a module has to opt in:
//!
//! - **Calls into blst.** Each passes pointers to live values of the types in the C prototype. blst
//!   keeps no pointer, writes the whole of every result, and is memory-safe for any limb values.
//! - **Vector kernels.** Each runs behind a token of [`cpu`], which only detection can construct.

pub mod bls12_381;
pub mod cpu;
mod field;
mod group;
pub mod msm;
mod pairing;
#[cfg(test)]
mod testing;
mod threads;
mod weierstrass;

pub use field::{Field, Ring};
pub use group::{Group, GroupCosts, Subgroup};
pub use pairing::{Hashable, Pair, Pairing, PairingCosts, Partner, ScalarField};
pub use threads::Threads;
pub use weierstrass::{Affine, Curve, CurveField, Jacobian};
