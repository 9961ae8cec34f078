//! What sigsieve's own program, bindings and benchmarks need beyond the public interface.
//!
//! **Anything here may change or go in any release.**

#[cfg(feature = "formats")]
mod embedding;
mod sample;

#[cfg(feature = "formats")]
pub use embedding::{Datum, Options, Parser, Slot, batch_bytes, footprint, options, too_large};
pub use sample::SampleKey;
pub use sigsieve_engine::{limits, reject};

use crate::Builder;
#[cfg(feature = "group")]
pub use crate::group_records::send_verified;
#[cfg(any(feature = "sdl", feature = "group-store"))]
pub use crate::new_file::{NewFile, Readers};
#[cfg(feature = "sdl")]
pub use crate::sdl::{
    Joiner, LONGEST_KEY_FILE, Sampler, Secret, is_key_or_setup, onto_verified, read_wiped,
};

/// Never adapts the search for bad records to their rate, for the benchmarks to compare with.
pub fn always_batch(mut builder: Builder) -> Builder {
    builder.always_batch = true;
    builder
}
