//! aws-lc, libsecp256k1 and OpenSSL, each with its parsed keys cached.

use std::collections::HashMap;

use anyhow::{Result, bail};
use aws_lc_rs::signature::{ECDSA_P256_SHA256_FIXED, ECDSA_P384_SHA384_FIXED, ParsedPublicKey};
use sha2::{Digest, Sha256};

use super::{Item, Peer};

pub(super) fn new(scheme: &str) -> Result<Peer> {
    let aws_lc = |algorithm| {
        cached(
            move |key| ParsedPublicKey::new(algorithm, key).ok(),
            |key, item| Some(key.verify_sig(&item.message, &item.signature).is_ok()),
        )
    };
    Ok(match scheme {
        "ecdsa-p256-sha256" => aws_lc(&ECDSA_P256_SHA256_FIXED),
        "ecdsa-p384-sha384" => aws_lc(&ECDSA_P384_SHA384_FIXED),
        "ecdsa-secp256k1-sha256" => cached(
            |key| secp256k1::PublicKey::from_slice(key).ok(),
            |key, item| {
                let digest = secp256k1::Message::from_digest(Sha256::digest(&item.message).into());
                let signature = secp256k1::ecdsa::Signature::from_compact(&item.signature).ok()?;
                Some(signature.verify(digest, key).is_ok())
            },
        ),
        #[cfg(feature = "openssl")]
        "ecdsa-p521-sha512" => with_openssl::<sha2::Sha512>(openssl::nid::Nid::SECP521R1)?,
        #[cfg(feature = "openssl")]
        "ecdsa-k283-sha256" => with_openssl::<Sha256>(openssl::nid::Nid::SECT283K1)?,
        _ => bail!("no peer for {scheme}"),
    })
}

fn cached<K: 'static>(
    parse: impl Fn(&[u8]) -> Option<K> + 'static,
    verify: impl Fn(&K, &Item) -> Option<bool> + 'static,
) -> Peer {
    let mut keys: HashMap<Vec<u8>, Option<K>> = HashMap::new();
    let mut is_valid = move |item: &Item| {
        let key = match keys.get(&item.key) {
            Some(key) => key,
            None => keys.entry(item.key.clone()).or_insert(parse(&item.key)),
        };
        key.as_ref().and_then(|key| verify(key, item)) == Some(true)
    };
    Box::new(move |items| items.iter().map(&mut is_valid).collect())
}

/// The call on a parsed key and a digest, which is OpenSSL's shortest path.
#[cfg(feature = "openssl")]
fn with_openssl<D: Digest>(curve: openssl::nid::Nid) -> Result<Peer> {
    use openssl::bn::{BigNum, BigNumContext};
    use openssl::ec::{EcGroup, EcKey, EcPoint};
    use openssl::ecdsa::EcdsaSig;

    let group = EcGroup::from_curve_name(curve)?;
    Ok(cached(
        move |key| {
            let point = EcPoint::from_bytes(&group, key, &mut *BigNumContext::new().ok()?).ok()?;
            EcKey::from_public_key(&group, &point).ok()
        },
        |key, item| {
            let (r, s) = item.signature.split_at(item.signature.len() / 2);
            let signature = EcdsaSig::from_private_components(
                BigNum::from_slice(r).ok()?,
                BigNum::from_slice(s).ok()?,
            );
            signature.ok()?.verify(&D::digest(&item.message), key).ok()
        },
    ))
}
