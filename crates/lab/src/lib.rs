//! The papers' settings and experiments, for study. `docs/lab.md` is the manual.
//!
//! **Nothing here is secure.** The curve over `F_2^1223` has about 59 bits, logarithms for the one over
//! `F_3^509` have been computed, the genus-2 curve is to be treated as broken, and the BN curve has
//! about 100 bits at best. No code here takes constant time.

mod clock;
pub mod experiments;
mod flaw;
mod hashing;
mod integers;
pub mod report;
pub mod security;
mod tally;
pub mod type1;
pub mod type4;

pub use flaw::Flaw;
