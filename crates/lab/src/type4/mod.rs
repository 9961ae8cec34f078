//! The BN curve of Chatterjee, Hankerson and Menezes, with its Type 3 and Type 4 pairings.
//!
//! The curve is `E: y² = x³ + 3` over `F_p`, with `n` points. Its `n`-torsion `E[n]` lies over
//! `F_p¹²`, and is the product of [`G1`] and the trace-zero group [`T0`]. The Type 3 pairing takes
//! its second argument from `T0`, and the Type 4 pairing from all of `E[n]`.
//!
//! **The curve has about 100 bits of security at best, and all code here takes variable time.**
//!
//! Types take a [`Tally`]. With [`Counted`], [`count`] sees every multiplication in `F_p`. With the
//! default, [`Uncounted`], the same code runs without the counter.
//!
//! ```no_run
//! use sigsieve_lab::type4::{Counted, En, G1, Source, count, type4_pairing};
//!
//! let (cost, hashed) = count(|| En::<Counted>::hash(b"example", b"message"));
//! let value = type4_pairing(G1::generator(), hashed);
//! println!("{} multiplications, {} bits", cost.products, value.encode().len());
//! ```

pub mod boneh_shacham;
mod comb;
mod curve;
mod fp;
mod fp12;
mod fp6;
pub mod full;
mod gt;
mod lattice;
mod pairing;
mod parameters;
mod quadratic;
mod source;
#[cfg(test)]
mod tests;
mod torsion;
mod tower;
mod twist;
mod windows;

pub use comb::Comb;
pub use curve::{Bn, G1, G1Point};
pub use fp::Fp;
pub use fp6::Fp6;
pub use fp12::Fp12;
pub use gt::Gt;
pub use pairing::{type3_pairing, type4_pairing};
pub use parameters::{Scalar, random_scalar};
pub use quadratic::{Fp2, Quadratic};
pub use source::Source;
pub use torsion::{En, Torsion};
pub use twist::{T0, T0Point};

pub use crate::tally::{Cost, Counted, Tally, Uncounted, count};
