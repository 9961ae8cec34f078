//! The protocols' own files, unconverted.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use sigsieve::{Encoding, SecretKey};
use sigsieve_vectors::{Vectors, items, text};

use crate::{Desk, json_lines};

const BLOCK: &str = "ethereum-real/block-183013-deposits.json";
const CHANGES: &str = "ethereum-real/bls-to-execution-changes-mainnet.json";

#[track_caller]
fn summary(desk: &Desk, flags: &str, input: impl AsRef<[u8]>) -> (i32, String) {
    let ran = desk.run(&format!("verify --preset {flags}"), input);
    (ran.status, ran.err.lines().last().unwrap().split(" (").next().unwrap().into())
}

/// Gives one entry the value that its neighbour has in a field, or else a changed last digit.
fn each_field_counts(desk: &Desk, flags: &str, entries: &[Value], pointers: &[&str]) {
    for pointer in pointers {
        let mut changed = entries.to_vec();
        let (own, other) =
            (changed[1].pointer_mut(pointer).unwrap(), entries[0].pointer(pointer).unwrap());
        *own = match &*own {
            Value::String(digits) if own == other => {
                json!(format!("{}{}", &digits[..digits.len() - 1], u8::from(digits.ends_with('0'))))
            }
            _ => other.clone(),
        };
        let reports = json_lines(
            &desk.run(&format!("verify --json --preset {flags}"), json!(changed).to_string()).out,
        );
        let expected = (0..entries.len()).map(|index| if index == 1 { "invalid" } else { "valid" });
        assert!(
            reports.iter().map(|report| text(&report["verdict"])).eq(expected),
            "{pointer}: {reports:?}"
        );
    }
}

#[test]
fn deposits() {
    let Some(vectors) = Vectors::find() else { return };
    let (desk, block) = (Desk::new(), vectors.text(BLOCK));
    let all_valid = (0, "11 records: 11 valid, 0 invalid, 0 malformed".into());
    for network in ["medalla", "0x00000001"] {
        assert_eq!(summary(&desk, &format!("eth-deposits --network {network}"), &block), all_valid);
    }
    let on_mainnet = desk.run("verify --preset eth-deposits --explain", &block);
    assert!(
        on_mainnet.err.contains("0 valid, 11 invalid")
            && on_mainnet.out.matches("would verify with --network medalla\n").count() == 11
    );

    let message = vectors.json(BLOCK)["beacon_block"].clone();
    let answer = format!("{:#}", json!({"version": "phase0", "data": message}));
    let reports =
        json_lines(&desk.run("verify --json --preset eth-deposits --network medalla", &answer).out);
    let starts = answer
        .lines()
        .zip(1..)
        .filter(|(line, _)| line.contains("\"pubkey\""))
        .map(|(_, number)| number - 3);
    assert!(reports.iter().map(|report| report["line"].as_u64().unwrap()).eq(starts));

    // As the deposit tool writes them. What the file says of its network counts for nothing.
    let flat = |deposit: &Value| {
        let field = |name: &str| text(&deposit["data"][name]).trim_start_matches("0x");
        let amount: u64 = field("amount").parse().unwrap();
        json!({"pubkey": field("pubkey"), "withdrawal_credentials": field("withdrawal_credentials"), "amount": amount, "signature": field("signature"), "fork_version": "00000001", "network_name": "medalla"})
    };
    let deposits = items(&message["message"]["body"]["deposits"]);
    let mut file: Vec<_> = deposits.iter().map(flat).collect();
    assert_eq!(
        summary(&desk, "eth-deposits --network medalla", json!(file).to_string()),
        all_valid
    );
    assert!(summary(&desk, "eth-deposits", json!(file).to_string()).1.contains(" 0 valid"));
    let fields =
        ["/data/pubkey", "/data/withdrawal_credentials", "/data/amount", "/data/signature"];
    each_field_counts(&desk, "eth-deposits --network medalla", deposits, &fields);

    // An entry cannot hide by looking like a wrapper.
    (file[0]["amount"], file[0]["deposits"], file[1]["amount"]) =
        (json!(1), json!([]), json!(3.2e10));
    assert_eq!(
        summary(&desk, "eth-deposits --network medalla", json!(file).to_string()).1,
        "11 records: 9 valid, 1 invalid, 1 malformed"
    );
    // Nor a list behind an entry, nor a damaged entry behind an empty list.
    (file[0], file[1]) =
        (flat(&deposits[0]), json!({"Pubkey": "00", "signature": "00", "data": []}));
    file[0]["deposits"] = json!([file[2]]);
    assert_eq!(
        summary(&desk, "eth-deposits --network medalla", json!(file).to_string()).1,
        "11 records: 9 valid, 0 invalid, 2 malformed"
    );
    let mut empty = message.clone();
    empty["message"]["body"]["deposits"] = json!([]);
    assert_eq!(
        summary(
            &desk,
            "eth-deposits --network medalla",
            format!("{empty}\n{message}\n{}", json!({"data": empty}))
        ),
        all_valid
    );
}

#[test]
fn withdrawal_changes() {
    let Some(vectors) = Vectors::find() else { return };
    let (desk, flags) = (Desk::new(), "eth-withdrawal-changes");
    assert_eq!(
        summary(&desk, flags, vectors.text(CHANGES)),
        (0, "2133 records: 2133 valid, 0 invalid, 0 malformed".into())
    );
    let changes = vectors.json(CHANGES);
    let some = &items(&changes)[..4];
    let fields = [
        "/message/validator_index",
        "/message/from_bls_pubkey",
        "/message/to_execution_address",
        "/signature",
    ];
    each_field_counts(&desk, flags, some, &fields);
    assert!(summary(&desk, flags, json!({"data": some}).to_string()).1.contains("4 valid"));
    assert!(
        summary(&desk, &format!("{flags} --network sepolia"), json!(some).to_string())
            .1
            .contains("4 invalid")
    );
    desk.refuses(&format!("verify --preset {flags} --network 0x12345678"), "", "VERSION:ROOT");
    desk.refuses(&format!("verify --preset {flags} --network moon"), "", "mainnet, sepolia");
}

#[test]
fn beacons_of_all_four_schemes() {
    let Some(vectors) = Vectors::find() else { return };
    let (desk, whole) = (Desk::new(), vectors.text("drand/beacons.json"));
    assert_eq!(
        summary(&desk, "drand", &whole),
        (1, "272 records: 270 valid, 0 invalid, 2 malformed".into())
    );
    for (right, wrong) in [("\"beacons\"", "\"Beacons\""), ("\"info\"", "\"info\": 0, \"info\"")] {
        assert_eq!(
            summary(&desk, "drand", whole.replacen(right, wrong, 1)).1,
            "1 record: 0 valid, 0 invalid, 1 malformed"
        );
    }
    let all = "drand --chain default --chain quicknet --chain fastnet --chain testnet-unchained-3s";
    assert_eq!(
        summary(&desk, all, &whole),
        (0, "272 records: 272 valid, 0 invalid, 0 malformed".into())
    );
    for chain in items(&vectors.json("drand/beacons.json")["chains"]) {
        let (name, beacons) =
            (text(&chain["info"]["metadata"]["beaconID"]), items(&chain["beacons"]));
        // The second must have a `randomness` to change, as the first and third of `default` do.
        let some = &mut beacons[..beacons.len().min(4)].to_vec();
        let last = some.len() - 1;
        some.swap(1, last);
        desk.write("info", format!("{:#}", chain["info"]));
        assert_eq!(summary(&desk, "drand --chain info", json!(beacons).to_string()).0, 0);
        let signed = ["/round", "/signature", "/previous_signature", "/randomness"];
        each_field_counts(
            &desk,
            &format!("drand --chain {name}"),
            some,
            &signed[..if name == "default" { 4 } else { 2 }],
        );
        let by_default = desk.run("verify --preset drand --explain", some[0].to_string());
        assert!(
            by_default.status == 0 && name == "default"
                || by_default.out.contains(&format!("with --chain {name}\n")),
            "{by_default:?}"
        );
    }
}

#[test]
fn a_broken_link_is_reported_for_the_file_and_changes_no_verdict() {
    let (desk, secret) = (Desk::new(), SecretKey::derive("bls-g2-basic", &[1; 32]).unwrap());
    let hex = |bytes: &[u8]| Encoding::Hex.encode(bytes);
    desk.write(
        "info",
        json!({"public_key": hex(secret.public_key()), "schemeID": "pedersen-bls-chained"})
            .to_string(),
    );
    let chain = |seed: u8| {
        let mut previous = vec![seed; 32];
        [1u64, 2, 3, 4].map(|round| {
            let signature = secret.sign(
                &Sha256::new_with_prefix(&previous).chain_update(round.to_be_bytes()).finalize(),
            );
            let before = hex(&std::mem::replace(&mut previous, signature));
            format!("{round},{},{before}\n", hex(&previous))
        })
    };
    let ([a1, a2, a3, a4], [_, _, b3, b4]) = (chain(0), chain(1));
    let forged = b3.replacen('3', "2", 1);
    for (rows, status, is_broken) in [
        (vec![&a1, &a2, &a3, &a4], 0, false),
        (vec![&a1, &a2, &b4], 0, false),
        (vec![&a1, &forged, &a3], 1, false),
        (vec![&a1, &a2, &b3, &b4], 1, true),
        (vec![&b3, &a1, &b4, &a2], 1, true),
    ] {
        let table = rows
            .iter()
            .fold("round,signature,previous_signature\n".to_owned(), |table, row| table + row);
        let ran = desk.run("verify --preset drand --chain info", table);
        assert_eq!(
            (ran.status, ran.err.contains("round 3 is not the signature of round 2")),
            (status, is_broken),
            "{ran:?}"
        );
        assert!(!is_broken || ran.out.is_empty() && ran.err.contains("4 valid"));
    }
}
