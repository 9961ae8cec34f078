//! Published and real signatures get their published answers, in a batch and alone.

use base64::prelude::*;
use sigsieve::{Builder, Method, Record, Verdict, Verifier};
use sigsieve_vectors::{Signed, Value, Vectors, bytes, items, text};

/// The answers, which must be the same in a batch, in batches of one, and by the definition.
fn answers(builder: Builder, records: &[Record]) -> Vec<bool> {
    let verifier = builder.clone().build().unwrap();
    let together = verifier.verify(records);
    assert_eq!(builder.method(Method::Each).build().unwrap().verify(records), together);
    assert_eq!(
        records.iter().map(|record| verifier.verify_one(record)).collect::<Vec<_>>(),
        together
    );
    together.iter().map(Verdict::is_valid).collect()
}

fn ethereum() -> Builder {
    Verifier::builder().scheme("bls-g2-pop").keys_proven(true)
}

fn list(value: &Value) -> Vec<Vec<u8>> {
    items(value).iter().map(bytes).collect()
}

fn records(signed: Vec<Signed>) -> Vec<Record> {
    signed
        .into_iter()
        .map(|Signed { key, message, signature }| Record::new(key, message, signature))
        .collect()
}

#[test]
fn ethereum_single_and_aggregate_cases_mixed_in_one_batch() {
    let Some(vectors) = Vectors::find() else { return };
    let folders = [("verify", 29), ("aggregate_verify", 5), ("fast_aggregate_verify", 12)];
    let cases: Vec<_> = folders
        .into_iter()
        .flat_map(|(folder, count)| vectors.cases(&format!("ethereum-bls/{folder}"), count))
        .collect();
    let record = |(_, case): &(_, Value)| {
        let input = &case["input"];
        let record = Record::from_signature(bytes(&input["signature"]));
        match (input.get("pubkeys"), input.get("messages")) {
            (Some(keys), Some(messages)) => {
                record.with_keys(list(keys)).with_messages(list(messages))
            }
            (Some(keys), None) => {
                record.with_keys(list(keys)).with_message(bytes(&input["message"]))
            }
            _ => record.with_key(bytes(&input["pubkey"])).with_message(bytes(&input["message"])),
        }
    };
    for ((name, case), answer) in
        cases.iter().zip(answers(ethereum(), &cases.iter().map(record).collect::<Vec<_>>()))
    {
        assert_eq!(case["output"], answer, "{name}");
    }
}

#[test]
fn ethereum_batch_cases() {
    let Some(vectors) = Vectors::find() else { return };
    for (name, case) in vectors.cases("ethereum-bls/batch_verify", 4) {
        let [keys, messages, signatures] =
            ["pubkeys", "messages", "signatures"].map(|field| list(&case["input"][field]));
        let records: Vec<_> = (0..keys.len())
            .map(|at| Record::new(&*keys[at], &*messages[at], &*signatures[at]))
            .collect();
        let answers = answers(ethereum(), &records);
        assert_eq!(case["output"], !answers.contains(&false), "{name}");
        if name.contains("invalid") {
            assert_eq!(answers, [name.contains("infinity"), false], "{name}");
        }
    }
}

#[test]
fn ethereum_aggregation_cases() {
    let Some(vectors) = Vectors::find() else { return };
    for (name, case) in vectors.cases("ethereum-bls/aggregate", 6) {
        let expected = case["output"].is_string().then(|| bytes(&case["output"]));
        assert_eq!(
            sigsieve::aggregate("bls-g2-pop", list(&case["input"])).ok(),
            expected,
            "{name}"
        );
    }
}

#[test]
fn mainnet_withdrawal_changes() {
    let Some(vectors) = Vectors::find() else { return };
    assert_eq!(answers(ethereum(), &records(vectors.withdrawal_changes())), [true; 2133]);
}

#[test]
fn medalla_deposits_verify_on_their_own_network_only() {
    let Some(vectors) = Vectors::find() else { return };
    assert_eq!(answers(ethereum(), &records(vectors.deposits([0, 0, 0, 1]))), [true; 11]);
    assert_eq!(answers(ethereum(), &records(vectors.deposits([0; 4]))), [false; 11]);
}

#[test]
fn a_sync_committee_aggregate() {
    let Some(vectors) = Vectors::find() else { return };
    let file = vectors.json("ethereum-real/sync-committee-aggregate.json");
    let decode = |value: &Value| BASE64_STANDARD.decode(text(value)).unwrap();
    let keys: Vec<_> = items(&file["public_keys"]).iter().map(decode).collect();
    let by_sum = Record::new(
        decode(&file["aggregate_pubkey"]),
        decode(&file["message"]),
        decode(&file["signature"]),
    );
    let records = [
        by_sum.clone().with_keys(keys.clone()),
        by_sum.clone().with_keys(keys[1..].to_vec()),
        by_sum,
    ];
    assert_eq!((keys.len(), answers(ethereum(), &records)), (496, vec![true, false, true]));
}

#[test]
fn drand_beacons() {
    let Some(vectors) = Vectors::find() else { return };
    let mut count = 0;
    for (scheme_id, beacons) in vectors.drand_chains() {
        let builder = match &*scheme_id {
            "pedersen-bls-chained" | "pedersen-bls-unchained" => {
                Verifier::builder().scheme("bls-g2-basic")
            }
            "bls-unchained-g1-rfc9380" => Verifier::builder().scheme("bls-g1-basic"),
            _ => Verifier::builder()
                .scheme("bls-g1-basic")
                .dst("BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_NUL_"),
        };
        let (length, key) = (beacons.len(), beacons[0].key.clone());
        let mut records = records(beacons);
        records.push(records[0].clone().with_message([0; 32]));
        assert_eq!(
            answers(builder.key(key), &records),
            [vec![true; length], vec![false]].concat(),
            "{scheme_id}"
        );
        count += length;
    }
    assert_eq!(count, 272);
}
