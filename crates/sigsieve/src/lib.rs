//! Says which signatures of a batch are valid, with the answers of one-by-one verification and many
//! times faster.
//!
//! ```
//! use sigsieve::{Record, SecretKey, Verifier};
//!
//! let secret = SecretKey::generate("bls-g2-pop")?;
//! let good = Record::new(secret.public_key(), "hello", secret.sign(b"hello"));
//! let forged = good.clone().with_message("goodbye");
//! let verdicts = Verifier::new("bls-g2-pop")?.verify(&[good, forged]);
//! assert!(verdicts[0].is_valid() && !verdicts[1].is_valid());
//! # Ok::<(), sigsieve::Error>(())
//! ```
//!
//! Every record gets the verdict that its scheme gives it alone, except with probability at most
//! 2⁻¹²⁸ for each combined test. No verdict depends on the other records, their order, the threads,
//! the processor or a cache. The code has had no outside audit.
//!
//! Start at [`Verifier`]. [`Scheme::all`] lists the schemes, and [`SecretKey`] signs.
//!
//! # Features
//!
//! Four are on by default. `threads` lets a verifier use several cores, and adds `Stream` for records
//! that come one at a time. `formats` adds `Reader` for files of JSON or CSV. `sdl` adds the
//! catalogue of pairing schemes and schemes of one's own, with `Signer` and `Compiler`. `group` adds
//! the module `group` and the schemes of group signatures.
//!
//! `group-store`, which is off by default, adds durable stores to that module, and builds SQLite.

mod builder;
mod context;
mod error;
#[cfg(feature = "group")]
pub mod group;
#[cfg(feature = "group")]
mod group_records;
#[cfg(not(feature = "group"))]
#[path = "no_group_records.rs"]
mod group_records;
#[cfg(feature = "group-store")]
mod group_store;
mod key_table;
mod memory;
mod method;
#[cfg(any(feature = "sdl", feature = "group-store"))]
mod new_file;
pub mod pairing;
mod pinned_key;
#[cfg(feature = "formats")]
mod reading;
mod routing;
mod scheme;
#[cfg(feature = "sdl")]
mod sdl;
#[cfg(not(feature = "sdl"))]
#[path = "no_sdl.rs"]
mod sdl;
mod signing;
#[cfg(feature = "threads")]
mod stream;
#[doc(hidden)]
pub mod unstable;
mod verifier;

pub use builder::Builder;
pub use error::{Error, ErrorKind};
pub use key_table::KeyTable;
pub use method::Method;
#[cfg(feature = "formats")]
pub use reading::{Chain, Explanation, Preset, ReadError, Reader, Report, Reports};
pub use scheme::{AsScheme, Scheme};
#[cfg(feature = "sdl")]
pub use sdl::{
    Charm, Compiled, Compiler, Costs, Draft, Imported, KeyBuilder, Language, Minimize, Setup,
    Signer, SourceCode, aggregate_records, check_proof,
};
pub use signing::{SecretKey, aggregate};
pub use sigsieve_ecdsa::SignatureFormat;
pub use sigsieve_engine::{Failure, Reason, Record, SecretBytes, Verdict};
#[cfg(feature = "formats")]
pub use sigsieve_formats::{Encoding, Format, Id, Original, RecordWriter};
#[cfg(feature = "threads")]
pub use stream::{QueueFull, Stream, StreamBuilder, Ticket};
pub use verifier::Verifier;

/// The arithmetic kernels that this process uses, such as `"avx512-ifma"`. They affect speed alone.
/// The environment variable `SIGSIEVE_CPU=portable` forces the portable ones.
///
/// ```
/// println!("computing with the {} kernels", sigsieve::kernels());
/// ```
pub fn kernels() -> &'static str {
    sigsieve_arith::cpu::kernels()
}
