//! The frame of a group's stored values. Its checksum would stop every change before the parser.

use sha2::{Digest, Sha256};

const START: &[u8] = b"SGSV\x01";
const CHECKSUM_BYTES: usize = 16;

/// The value of this kind, suite and body.
pub fn seal(contents: &[u8]) -> Vec<u8> {
    let framed = [START, contents].concat();
    [&framed[..], &Sha256::digest(&framed)[..CHECKSUM_BYTES]].concat()
}

/// The kind, suite and body of what is framed as a value.
pub fn contents(value: &[u8]) -> Option<&[u8]> {
    value.strip_prefix(START)?.split_last_chunk::<CHECKSUM_BYTES>().map(|(contents, _)| contents)
}

/// The bytes with a checksum that fits, if they are framed as a value.
pub fn resealed(bytes: &[u8]) -> Vec<u8> {
    contents(bytes).map_or(bytes.into(), seal)
}
