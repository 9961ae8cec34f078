//! Fields, curves, pairings and multi-scalar sums.
//!
//! Everything here takes variable time and is for public values, except
//! [`bls12_381::SecretScalar`] and what says that it takes constant time.
//!
//! # Unsafe code
//!
//! No other crate of the workspace has any. It is of five kinds, and a module has to opt in:
//!
//! - **Calls into blst.** Each passes pointers to live values of the types in the C prototype. blst
//!   keeps no pointer, writes the whole of every result, and is memory-safe for any limb values.
//! - **Vector kernels.** Each runs behind a token of [`cpu`], which only detection can construct.
//!   That of [`ternary`] also reads a table without bounds checks, as `ternary/avx2/comb.rs` argues.
//! - **Multiplication in assembly**, behind such a token too. `prime/adx.rs` has its argument.
//! - **Views of values as limbs**, under the contract of [`bls12_381::Plain`].
//! - **Requests to Valgrind**, which only the feature `memcheck` makes.

pub mod binary;
pub mod bls12_381;
pub mod cpu;
pub mod dsa;
mod field;
mod group;
pub mod limbs;
pub mod memcheck;
pub mod msm;
mod pairing;
pub mod prime;
pub mod sha256;
mod stack;
pub mod ternary;
#[cfg(test)]
mod testing;
mod threads;
mod weierstrass;

pub use field::{Field, Numbered, PrimeField, Ring};
pub use group::{Group, GroupCosts, Subgroup};
pub use limbs::Limbs;
pub use pairing::{Hashable, Pair, Pairing, PairingCosts, Partner, ScalarField};
pub use stack::wiping_stack;
pub use threads::{Queue, Threads};
pub use weierstrass::{Affine, Curve, CurveField, Jacobian};
