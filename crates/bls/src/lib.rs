//! BLS signatures on BLS12-381, as the IETF draft "BLS Signatures" defines them.
//!
//! A record is valid when `e(signature, g) = ∏ e(H(mᵢ), keyᵢ)`, with the arguments swapped where
//! signatures are in G2. `docs/bls.md` gives the whole acceptance rule.

mod alone;
mod batch;
mod points;
mod rules;
mod sign;
mod suite;
mod variant;
mod verifier;

pub use sign::{aggregate, prove_possession, public_key, sign};
pub use suite::{Defence, SignatureGroup, Suite};
pub use verifier::{Family, Settings, compressed_key};
