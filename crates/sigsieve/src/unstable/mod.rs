//! What sigsieve's own program, bindings and benchmarks need beyond the public interface.
//!
//! **Anything here may change or go in any release.**

#[cfg(feature = "sdl")]
pub use crate::sdl::{
    Joiner, LONGEST_KEY_FILE, Secret, is_key_or_setup, onto_verified, read_wiped,
};
