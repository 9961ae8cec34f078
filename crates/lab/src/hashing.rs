//! The one hash behind all others.

use sha2::{Digest, Sha256};

/// Uniform bytes for one attempt at hashing to a curve.
pub(crate) fn expand(tag: &[u8], message: &[u8], attempt: u32) -> impl Iterator<Item = u8> + use<> {
    let start = Sha256::new()
        .chain_update((tag.len() as u64).to_be_bytes())
        .chain_update(tag)
        .chain_update(Sha256::digest(message))
        .chain_update(attempt.to_be_bytes());
    (0u32..).flat_map(move |block| start.clone().chain_update(block.to_be_bytes()).finalize())
}
