//! `expand_message_xmd` with SHA-256 (RFC 9380, section 5.3.1), paused after its first digest.
//!
//! That digest is all that the rest depends on, so it can stand for the message: equal messages
//! are found by it, and expanded once.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::bls12_381::Codec;

/// A domain separation tag, ready to hash messages under.
#[derive(Clone, Debug)]
pub struct Tag {
    /// The RFC's `DST_prime`: the tag, shortened if need be, and its length.
    suffix: Arc<[u8]>,
    /// The state after the block of zeros that starts every first digest.
    padded: Sha256,
}

impl Tag {
    /// Prepares a tag of any length.
    pub fn new(tag: &[u8]) -> Self {
        let mut suffix = match tag.len() {
            0..=255 => tag.to_vec(),
            _ => Sha256::new_with_prefix("H2C-OVERSIZE-DST-").chain_update(tag).finalize().to_vec(),
        };
        suffix.push(suffix.len() as u8);
        Self { suffix: suffix.into(), padded: Sha256::new_with_prefix([0; 64]) }
    }

    /// The seed of the hash of `prefix ‖ message` to the group `G`.
    pub fn seed<G: Codec>(&self, prefix: &[u8], message: &[u8]) -> Seed {
        // Two field elements, with 64 bytes for each of their coordinates.
        self.seed_for_length(prefix, message, (2 * 64 * G::COMPRESSED_BYTES / 48) as u16)
    }

    /// The expansion of `message` to 64 bytes.
    pub fn digest(&self, message: &[u8]) -> [u8; 64] {
        self.seed_for_length(&[], message, 64).expand::<1>()[0]
    }

    pub(super) fn seed_for_length(&self, prefix: &[u8], message: &[u8], length: u16) -> Seed {
        let mut hash = self.padded.clone();
        for part in [prefix, message, &length.to_be_bytes(), &[0], &self.suffix] {
            hash.update(part);
        }
        Seed { first: hash.finalize().into(), suffix: self.suffix.clone() }
    }
}

/// A message under a tag, on its way to a curve.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seed {
    first: [u8; 32],
    suffix: Arc<[u8]>,
}

impl Hash for Seed {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(&self.first);
    }
}

impl Seed {
    /// The first `64·N` bytes of the expansion.
    pub(super) fn expand<const N: usize>(&self) -> [[u8; 64]; N] {
        let mut output = [[0; 64]; N];
        let mut previous = [0; 32];
        for (block, counter) in output.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(1u8..) {
            let mixed: [u8; 32] = std::array::from_fn(|at| self.first[at] ^ previous[at]);
            let hash = Sha256::new_with_prefix(mixed).chain_update([counter]);
            previous = hash.chain_update(&self.suffix).finalize().into();
            *block = previous;
        }
        output
    }
}
