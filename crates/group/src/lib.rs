//! Group signatures and their life cycle: five schemes behind one interface.
//!
//! An [`IssuerKey`] admits members to a [`GroupKey`], and keeps them in a [`Register`]. A
//! [`MemberKey`] signs, at once or from a [`Token`]. A [`Verifier`] turns a signature into a
//! [`Verified`], which alone can be linked, opened or put on a list. `docs/group.md` is the manual.
//!
//! ```
//! use sigsieve_group::*;
//!
//! let issuer = IssuerKey::generate(Suite::Ecdaa, None, Weak::Refuse)?;
//! let mut register = MemoryRegister::default();
//! let alice = issuer.enrol_locally("alice", &mut register)?;
//!
//! let poll = Context::new().with_base("poll 7");
//! let verifier = Verifier::new(issuer.group());
//! let mut voters = Vec::new();
//! for vote in ["yes", "no"] {
//!     let signature = alice.sign(vote.as_bytes(), &poll)?;
//!     let verified = verifier.verify(Item::new(vote.as_bytes(), &signature, &poll)).unwrap();
//!     voters.push(verified.pseudonym()?);
//! }
//! assert_eq!(voters[0], voters[1], "the second vote is seen to be one");
//! # Ok::<(), Error>(())
//! ```
//!
//! # Panics
//!
//! Whatever draws random values panics if the operating system's source fails.

mod admission;
mod applicant;
mod authority;
mod context;
mod curves;
mod envelope;
mod equations;
mod error;
mod group_key;
mod issuer;
mod join_message;
mod mechanism;
mod member;
mod opener;
mod random;
pub mod records;
mod register;
mod revocation_list;
mod rsa;
pub mod sample;
mod schemes;
mod schnorr;
mod secret;
mod signature_list;
mod split;
mod suite;
#[cfg(test)]
mod tests;
mod token;
mod transcript;
mod update;
mod verified;
mod verifier;
mod wire;

pub use admission::Admission;
pub use applicant::{Applicant, Progress};
pub use context::Context;
pub use envelope::{Kind, inspect};
pub use error::{Error, ErrorKind};
pub use group_key::GroupKey;
pub use issuer::IssuerKey;
pub use member::MemberKey;
pub use opener::{OpenerKey, Opening};
pub use register::{Handle, Member, MemoryRegister, Register, Table};
pub use revocation_list::RevocationList;
pub use signature_list::SignatureList;
pub use sigsieve_engine::SecretBytes;
pub use split::{Assistant, PendingSignature, Principal};
pub use suite::{Feature, Suite, Weak};
pub use token::Token;
pub use update::Update;
pub use verified::{Pseudonym, Verified};
pub use verifier::{Item, Verifier};
