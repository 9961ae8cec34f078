//! Decides batches of pairing equations. It knows no scheme, and is generic over the pairing.
//!
//! A [`PairingScheme`] turns [`Record`]s into [`Claims`]. The [`Engine`] plans which pairings they
//! share, settles subgroup membership, and tests weighted products of them until each claim is
//! cleared or known to fail. `docs/soundness.md` has the proofs.
//!
//! Equations on a plain curve need no plan, and use the [`Searcher`] and [`fresh_weights`] directly.

mod claims;
pub mod cover;
mod decide;
mod history;
mod key_cache;
pub mod limits;
pub mod membership;
mod plan;
mod prices;
mod record;
mod residues;
mod scheme;
mod search;
mod secret_bytes;
mod side;
#[cfg(test)]
mod tests;
mod verdict;
mod weighted;
mod weights;

pub use claims::{ClaimId, Claims, Elements, Exponent, Factor, Id, Targets, Term};
pub use decide::{Engine, Outcome};
pub use key_cache::{KeyCache, ResolvedKeys};
pub use record::{Context, Parts, Pins, Record, Texts, Values};
pub use scheme::PairingScheme;
pub use search::{Price, Searcher, Tests};
pub use secret_bytes::{SecretBytes, extend_secret};
pub use verdict::{Failure, Reason, Verdict, bad_signature, quote, reject};
pub use weights::fresh_weights;
