//! blst, used as a careful caller would: subgroup checks on, each distinct key validated once, and
//! chunks of 128 with 64-bit weights, checked one by one if they fail.

use std::collections::HashMap;

use anyhow::Result;
use blst::{BLST_ERROR, blst_scalar};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha12Rng;
use sigsieve::Scheme;

use super::{CHUNK, Call, Item, Peer};

macro_rules! peer {
    ($module:ident, $tag:ident, $call:ident) => {{
        use blst::$module::{PublicKey, Signature};
        let mut keys: HashMap<Vec<u8>, Option<PublicKey>> = HashMap::new();
        // What is measured does not depend on the seed.
        let mut rng = ChaCha12Rng::seed_from_u64(0);
        let mut verify_chunk = move |items: &[Item]| -> Vec<bool> {
            let decode = |item: &Item| {
                let key = keys
                    .entry(item.key.clone())
                    .or_insert_with(|| PublicKey::key_validate(&item.key).ok());
                key.zip(Signature::from_bytes(&item.signature).ok())
            };
            let decoded: Vec<_> = items.iter().map(decode).collect();
            if $call == Call::Batch && decoded.iter().all(Option::is_some) {
                let (keys, signatures): (Vec<_>, Vec<_>) =
                    decoded.iter().flatten().map(|(key, signature)| (key, signature)).unzip();
                let messages: Vec<_> = items.iter().map(|item| &item.message[..]).collect();
                let mut weights = vec![blst_scalar::default(); items.len()];
                weights.iter_mut().for_each(|weight| rng.fill_bytes(&mut weight.b[..8]));
                let result = Signature::verify_multiple_aggregate_signatures(
                    &messages,
                    &$tag,
                    &keys,
                    false,
                    &signatures,
                    true,
                    &weights,
                    64,
                );
                if result == BLST_ERROR::BLST_SUCCESS {
                    return vec![true; items.len()];
                }
            }
            let alone = |(item, decoded): (&Item, Option<(PublicKey, Signature)>)| {
                decoded.map(|(key, signature)| {
                    signature.verify(true, &item.message, &$tag, &[], &key, false)
                }) == Some(BLST_ERROR::BLST_SUCCESS)
            };
            items.iter().zip(decoded).map(alone).collect()
        };
        Box::new(move |items: &[Item]| items.chunks(CHUNK).flat_map(&mut verify_chunk).collect())
    }};
}

/// The peer for one basic or proof-of-possession scheme.
pub(super) fn new(scheme: &str, call: Call) -> Result<Peer> {
    let tag = scheme.parse::<Scheme>()?.dst().unwrap_or_default().into_bytes();
    Ok(if scheme.starts_with("bls-g1") {
        peer!(min_sig, tag, call)
    } else {
        peer!(min_pk, tag, call)
    })
}
