//! Published answers, under every method.

use std::collections::HashMap;

use base64::Engine;
use sigsieve::{Reason, Record, SecretKey};
use sigsieve_vectors::{Vectors, bytes, items};

use crate::{der, lenient, verdicts};

/// The paragraphs of a file of `name = value` lines, each with the last `[heading]` under "".
fn paragraphs(text: &str) -> Vec<HashMap<&str, &str>> {
    let (mut all, mut heading) = (vec![HashMap::new()], "");
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        if let Some(inside) = line.strip_prefix('[') {
            heading = inside.trim_end_matches(']');
        } else if let Some((name, value)) = line.split_once(" = ") {
            all.last_mut().unwrap().extend([("", heading), (name, value)]);
        } else {
            all.push(HashMap::new());
        }
    }
    all.retain(|fields| !fields.is_empty());
    all
}

fn code(title: &str) -> String {
    title.to_lowercase().replace('-', "")
}

/// An integer in at least as many bytes as the curve's coordinates.
fn integer(hex: &str, curve: &str) -> Vec<u8> {
    let digits =
        (2 * curve[2..].parse::<usize>().unwrap().div_ceil(8)).max(hex.len().next_multiple_of(2));
    const_hex::decode(format!("{hex:0>digits$}")).unwrap()
}

fn key(fields: &HashMap<&str, &str>, curve: &str) -> Vec<u8> {
    [vec![4], integer(fields["Qx"], curve), integer(fields["Qy"], curve)].concat()
}

#[track_caller]
fn check(cases: Vec<(Record, bool)>, count: usize) {
    let (records, expected): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    assert_eq!(records.len(), count);
    assert_eq!(
        verdicts(&lenient(), &records).iter().map(|verdict| verdict.is_valid()).collect::<Vec<_>>(),
        expected
    );
    let verifier = lenient().build().unwrap();
    assert!(records.iter().map(|record| verifier.verify_one(record).is_valid()).eq(expected));
}

#[test]
fn nist_signatures() {
    let Some(vectors) = Vectors::find() else { return };
    let text = vectors.text("nist-cavp/SigVer.rsp");
    let case = |fields: HashMap<&str, &str>| {
        let (curve, hash) =
            fields[""].split_once(',').filter(|(curve, _)| !curve.starts_with('B'))?;
        let signature = der(&integer(fields["R"], curve), &integer(fields["S"], curve));
        let record =
            Record::new(key(&fields, curve), const_hex::decode(fields["Msg"]).unwrap(), signature);
        Some((
            record.with_scheme(format!("ecdsa-{}-{}", code(curve), code(hash))),
            fields["Result"].starts_with('P'),
        ))
    };
    check(paragraphs(&text).into_iter().filter_map(case).collect(), 750);
}

#[test]
fn nist_keys() {
    let Some(vectors) = Vectors::find() else { return };
    let text = vectors.text("nist-cavp/PKV.rsp");
    let cases: Vec<_> =
        paragraphs(&text).into_iter().filter(|fields| !fields[""].starts_with('B')).collect();
    let record = |fields: &HashMap<&str, &str>| {
        Record::new(key(fields, fields[""]), "", der(&[1], &[1]))
            .with_scheme(format!("ecdsa-{}-sha256", code(fields[""])))
    };
    assert_eq!(cases.len(), 120);
    for (verdict, fields) in
        verdicts(&lenient(), &cases.iter().map(record).collect::<Vec<_>>()).iter().zip(&cases)
    {
        // A coordinate that is out of range may not even fit its bytes.
        let expected: &[_] = match &fields["Result"][..4] {
            "P (0" => &[Reason::BadSignature],
            "F (1" => &[Reason::KeyOutOfRange, Reason::KeyEncoding],
            _ => &[Reason::KeyNotOnCurve],
        };
        assert!(expected.contains(&verdict.reason().unwrap()), "{fields:?}: {verdict}");
    }
}

#[test]
fn rfc_6979() {
    let Some(vectors) = Vectors::find() else { return };
    let text = vectors.text("rfc6979/evppkey_ecdsa_rfc6979.txt");
    let pem = |name: &str| {
        text.split_once(&format!("Key={name}\n")).unwrap().1.split_once("\n\n").unwrap().0
    };
    let (mut cases, mut signed) = (Vec::new(), 0);
    for fields in paragraphs(&text)
        .iter()
        .filter(|fields| fields.get("Key").is_some_and(|key| !key.starts_with('B')))
    {
        let (curve, output) = (&fields["Key"][..5], const_hex::decode(fields["Output"]).unwrap());
        let message = fields["Input"].trim_matches('"');
        let scheme = format!(
            "ecdsa-{}-{}",
            code(curve),
            code(fields.get("DigestSign").or(fields.get("DigestVerify")).unwrap())
        );
        if fields.contains_key("DigestVerify") {
            cases.push((
                Record::new(pem(fields["Key"]), message, output).with_scheme(scheme),
                !fields.contains_key("Result"),
            ));
        } else if curve.starts_with('P') {
            // In these private keys, the scalar follows the version and its own tag and length.
            let body: String =
                pem(fields["Key"]).lines().filter(|line| !line.starts_with('-')).collect();
            let whole = base64::engine::general_purpose::STANDARD.decode(body).unwrap();
            let start = whole.windows(4).position(|bytes| bytes == [2, 1, 1, 4]).unwrap() + 5;
            let scalar = integer(&const_hex::encode(&whole[start..]), curve);
            let signature =
                SecretKey::from_bytes(scheme, &scalar).unwrap().sign(message.as_bytes());
            let width = scalar.len();
            assert_eq!(der(&signature[..width], &signature[width..]), output, "{fields:?}");
            signed += 1;
        }
    }
    assert_eq!(signed, 50);
    check(cases, 200);
}

#[test]
fn secp256k1() {
    let Some(vectors) = Vectors::find() else { return };
    let mut records = Vec::new();
    for case in items(&vectors.json("secp256k1/secp256k1_tests.json")) {
        let record =
            Record::new(bytes(&case["pubkey"]), bytes(&case["message"]), bytes(&case["signature"]));
        let record = record.with_scheme("ecdsa-secp256k1-sha256");
        records.extend([record.clone().with_digest(bytes(&case["message_hash"])), record]);
    }
    let strict = verdicts(&lenient().low_s(true), &records);
    assert_eq!(strict.iter().filter(|verdict| verdict.reason() == Some(Reason::HighS)).count(), 24);
    assert_eq!(strict.iter().filter(|verdict| verdict.is_valid()).count(), 16);
    check(records.into_iter().map(|record| (record, true)).collect(), 40);
}
