//! The files of Ethereum and drand, against signed messages that are derived here from their fields.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use sigsieve::{Chain, Preset, Reader, Record, Report, SecretKey, Verifier};

use super::{Choices, seed};
use crate::program::assert_brief;
use crate::reading::{self, UNINTERESTED, original};

const VERSION: [u8; 4] = [1, 2, 3, 4];
const VALIDATORS_ROOT: [u8; 32] = [5; 32];

static KEY: LazyLock<SecretKey> =
    LazyLock::new(|| SecretKey::derive("bls-g2-basic", &[0; 32]).unwrap());
static VERIFIER: LazyLock<Verifier> =
    LazyLock::new(|| Verifier::builder().threads(1).build().unwrap());
/// Rounds 1 to 3 of a chain of our own, and a round 2 that forks from it.
static BEACONS: LazyLock<[Value; 4]> = LazyLock::new(|| {
    let after = |round: u64, previous: &[u8]| {
        let signature = KEY.sign(&hash([previous, &round.to_be_bytes()]));
        let [previous, randomness, signature] =
            [previous, &hash([&signature]), &signature].map(const_hex::encode);
        json!({"round": round, "previous_signature": previous, "signature": signature, "randomness": randomness})
    };
    let first = after(1, b"genesis");
    let second = after(2, &bytes(&first["signature"]).unwrap());
    let third = after(3, &bytes(&second["signature"]).unwrap());
    [first, second, third, after(2, b"fork")]
});

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Deposits,
    Changes,
    Beacons,
    VerifiedBeacons,
    Settings,
}

pub fn check(settings: u8, input: &[u8]) {
    use Mode::*;
    let mode = Choices(settings).among(&[Deposits, Changes, Beacons, VerifiedBeacons, Settings]);
    let network = format!("{}:{}", const_hex::encode(VERSION), const_hex::encode(VALIDATORS_ROOT));
    let preset = match mode {
        Deposits => Preset::eth_deposits(&network).unwrap(),
        Changes => Preset::eth_withdrawal_changes(&network).unwrap(),
        Beacons | VerifiedBeacons => Preset::drand([Chain::from_info(info().to_string()).unwrap()]),
        Settings => return check_settings(input),
    };
    let reader = Reader::new().preset(preset);
    let outcome = match mode {
        VerifiedBeacons => reading::read(&VERIFIER, &reader, input),
        _ => reading::read_in_two_ways(&UNINTERESTED, &reader, input),
    };
    for report in &outcome.reports {
        // A row of a table is no JSON, and neither is `1e999` to serde_json.
        if let (Some(record), Ok(Value::Object(entry))) =
            (report.record(), serde_json::from_slice(original(report)))
        {
            assert_eq!(record.messages().next(), signed_message(mode, entry.into()).as_deref());
        }
    }
    if mode == VerifiedBeacons {
        check_verdicts(&outcome.reports);
    }
}

fn check_settings(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let (chain, network) = (Chain::from_info(input), Preset::eth_withdrawal_changes(&text));
    assert!(chain.is_err() || text.contains("public_key") || text.contains("\\u"));
    assert!(network.is_err() || Preset::eth_deposits(&text).is_ok());
    chain.err().into_iter().chain(network.err()).for_each(|error| assert_brief(&error.to_string()));
}

/// Only what was signed is valid, and a fork is reported when its two rounds meet.
fn check_verdicts(reports: &[Report]) {
    let signed = |record: &Record| {
        BEACONS.iter().find(|beacon| {
            bytes(&beacon["signature"]).as_deref() == Some(record.signature())
                && signed_message(Mode::Beacons, (*beacon).clone()).as_deref()
                    == record.messages().next()
        })
    };
    let mut latest = BTreeMap::new();
    for report in reports.iter().filter(|report| report.verdict().is_valid()) {
        let beacon = report.record().and_then(signed).expect("a beacon that was signed");
        let round = beacon["round"].as_u64().unwrap();
        latest.insert(round, beacon);
        let is_broken = |round: &u64| match (latest.get(round), latest.get(&(round + 1))) {
            (Some(first), Some(second)) => first["signature"] != second["previous_signature"],
            _ => false,
        };
        let broken: Vec<_> = [round - 1, round].into_iter().filter(is_broken).collect();
        assert_eq!(report.broken_links(), broken);
    }
}

fn hash<const N: usize>(parts: [&[u8]; N]) -> Vec<u8> {
    Sha256::digest(parts.concat()).to_vec()
}

/// The hash tree root of SSZ, for up to four values of at most one chunk.
fn root(leaves: &[&[u8]]) -> Vec<u8> {
    let chunk = |leaf: &[u8]| [leaf, &[0; 32][leaf.len().min(32)..]].concat();
    match *leaves {
        [left, right] => hash([&chunk(left), &chunk(right)]),
        [a, b, c] => root(&[&root(&[a, b]), &root(&[c, &[]])]),
        _ => unreachable!("no container here has that many fields"),
    }
}

fn bytes(value: &Value) -> Option<Vec<u8>> {
    const_hex::decode(value.as_str()?).ok()
}

fn number(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}

fn signed_message(mode: Mode, entry: Value) -> Option<Vec<u8>> {
    let field = |name: &str| {
        let places = [&entry, &entry["data"], &entry["message"]].map(|place| &place[name]);
        places.into_iter().find(|value| !value.is_null()).unwrap_or(&Value::Null)
    };
    let key = || {
        let names =
            ["pubkey", "from_bls_pubkey", "key", "public_key", "publickey", "publicKey", "pub_key"];
        let key = names.into_iter().find_map(|name| bytes(field(name)))?;
        key.split_at_checked(32).map(|(left, right)| root(&[left, right]))
    };
    let (kind, validators_root, object) = match mode {
        Mode::Deposits => {
            let amount = number(field("amount"))?.to_le_bytes();
            (3, [0; 32], root(&[&key()?, &bytes(field("withdrawal_credentials"))?, &amount]))
        }
        Mode::Changes => {
            let index = number(field("validator_index"))?.to_le_bytes();
            (10, VALIDATORS_ROOT, root(&[&index, &key()?, &bytes(field("to_execution_address"))?]))
        }
        _ => {
            let previous = bytes(&entry["previous_signature"]).unwrap_or_default();
            return Some(hash([&previous, &number(&entry["round"])?.to_be_bytes()]));
        }
    };
    let domain = [&[kind, 0, 0, 0], &root(&[&VERSION, &validators_root])[..28]].concat();
    Some(root(&[&object, &domain]))
}

fn info() -> Value {
    json!({"public_key": const_hex::encode(KEY.public_key()), "schemeID": "pedersen-bls-chained", "hash": "0a"})
}

pub fn seeds() -> Vec<Vec<u8>> {
    let [key, signature, credentials, address] = [48, 96, 32, 20].map(|length| "1b".repeat(length));
    let data = json!({"pubkey": key, "withdrawal_credentials": credentials, "amount": "32", "signature": signature});
    let message =
        json!({"validator_index": 7, "from_bls_pubkey": key, "to_execution_address": address});
    let (deposit, change) =
        (json!({"data": data}), json!({"message": message, "signature": signature}));
    let block = |body| json!({"data": {"message": {"body": body}, "signature": "00"}});
    let archive = json!({"chains": [{"info": {"hash": "0a"}, "beacons": &BEACONS[..2]}]});
    let files = [
        (0, json!([data])),
        (0, block(json!({"deposits": [deposit, deposit]}))),
        (0, block(json!({"execution_requests": {"deposits": [data]}, "deposits": []}))),
        (1, json!({"data": [change]})),
        (1, block(json!({"bls_to_execution_changes": [change]}))),
        (2, BEACONS[0].clone()),
        (2, archive.clone()),
        (3, archive),
        (3, json!(*BEACONS)),
        (4, info()),
    ];
    let spellings = |(mode, file): (u8, Value)| {
        [format!("{file}"), format!("{file:#}")].map(|text| seed(&[mode], text))
    };
    let mut seeds: Vec<_> = files.into_iter().flat_map(spellings).collect();
    seeds.push(seed(&[2], format!("round,signature\n1,{signature}\n")));
    seeds.extend(
        ["sepolia".into(), format!("0x00000001:{credentials}")].map(|name| seed(&[4], name)),
    );
    seeds
}
