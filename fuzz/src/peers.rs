//! What blst, aws-lc and libsecp256k1 say of a record.

use std::collections::HashSet;

use aws_lc_rs::signature::{self as aws_lc, UnparsedPublicKey};
use blst::BLST_ERROR::BLST_SUCCESS;
use sha2::{Digest, Sha256};
use sigsieve::{Record, Verdict};

use crate::curves::Ecdsa;

/// Expects the verdict of the record's peer, if it has one. Keys count as proven.
#[track_caller]
pub fn assert_agree(record: &Record, verdict: &Verdict) {
    let scheme = record.scheme().expect("the record names its scheme");
    let is_valid = match Ecdsa::named(scheme) {
        Some(curve) => ecdsa(curve, record),
        None => scheme.starts_with("bls-").then(|| bls(scheme, record).is_some()),
    };
    assert!(
        is_valid.is_none_or(|is_valid| is_valid == verdict.is_valid()),
        "{verdict}: {record:?}"
    );
}

fn bls(scheme: &str, record: &Record) -> Option<()> {
    let (group, variant) = scheme["bls-".len()..].split_once('-')?;
    let suffix = if variant == "basic" { "nul" } else { variant };
    let tag = format!("BLS_SIG_BLS12381{group}_XMD:SHA-256_SSWU_RO_{suffix}_").to_uppercase();
    let messages: Vec<_> = record.messages().collect();
    let messages: Vec<_> = messages.iter().cycle().take(record.keys().len()).collect();
    if variant == "basic" && messages.iter().collect::<HashSet<_>>().len() < messages.len() {
        return None;
    }
    macro_rules! verify {
        ($module:ident) => {{
            use blst::$module::{PublicKey, Signature};
            let keys = record.keys().map(|key| PublicKey::key_validate(key).ok());
            let keys: Vec<_> = keys.collect::<Option<_>>()?;
            let signed = |(key, message): (&PublicKey, &&[u8])| match variant {
                "aug" => [&key.compress()[..], message].concat(),
                _ => message.to_vec(),
            };
            let messages: Vec<_> = keys.iter().zip(messages).map(signed).collect();
            Signature::sig_validate(record.signature(), true).ok()?.aggregate_verify(
                false,
                &messages.iter().map(Vec::as_slice).collect::<Vec<_>>(),
                tag.as_bytes(),
                &keys.iter().collect::<Vec<_>>(),
                false,
            )
        }};
    }
    let result = if group == "g1" { verify!(min_sig) } else { verify!(min_pk) };
    (result == BLST_SUCCESS).then_some(())
}

/// The point of a key in SEC 1. Strict DER has one spelling, so a wrapped point is found by comparing.
fn sec1(curve: &Ecdsa, key: &[u8]) -> Option<Vec<u8>> {
    let ends = [curve.width + 1, 2 * curve.width + 1].map(|length| key.len().checked_sub(length));
    let mut points = ends.into_iter().flatten().map(|start| &key[start..]);
    let point = points.find(|point| *point == key || curve.spki(point) == key);
    let bare = (key.len() == 2 * curve.width).then(|| [&[4], key].concat());
    // The peers also take X9.62's hybrid form.
    bare.or(point.map(Vec::from)).filter(|point| matches!(point[0], 2..=4))
}

/// `None` for PEM, which no peer reads.
fn ecdsa(curve: &Ecdsa, record: &Record) -> Option<bool> {
    let (key, message, signature) =
        (record.keys().next()?, record.messages().next()?, record.signature());
    if key.trim_ascii_start().starts_with(b"-----") {
        return None;
    }
    let Some(point) = sec1(curve, key) else { return Some(false) };
    let raw = signature.get(..2 * curve.width).filter(|raw| signature.len() <= raw.len() + 1);
    let [fixed, asn1] = match curve.scheme {
        "ecdsa-p256-sha256" => [&aws_lc::ECDSA_P256_SHA256_FIXED, &aws_lc::ECDSA_P256_SHA256_ASN1],
        "ecdsa-p384-sha384" => [&aws_lc::ECDSA_P384_SHA384_FIXED, &aws_lc::ECDSA_P384_SHA384_ASN1],
        "ecdsa-p521-sha512" => [&aws_lc::ECDSA_P521_SHA512_FIXED, &aws_lc::ECDSA_P521_SHA512_ASN1],
        _ => return Some(libsecp256k1(&point, message, raw, signature)),
    };
    let holds =
        |form, signature| UnparsedPublicKey::new(form, &point).verify(message, signature).is_ok();
    Some(raw.is_some_and(|raw| holds(fixed, raw)) || holds(asn1, signature))
}

fn libsecp256k1(point: &[u8], message: &[u8], raw: Option<&[u8]>, der: &[u8]) -> bool {
    use secp256k1::ecdsa::Signature;
    let Ok(key) = secp256k1::PublicKey::from_slice(point) else { return false };
    let digest = secp256k1::Message::from_digest(Sha256::digest(message).into());
    let readings = raw.map(Signature::from_compact).into_iter().chain([Signature::from_der(der)]);
    readings.flatten().any(|mut signature| {
        // It refuses a high `s`, which the standard allows.
        signature.normalize_s();
        signature.verify(digest, &key).is_ok()
    })
}
