//! ECDSA through the program.

use serde_json::{Value, json};

use crate::{Desk, json_lines};

const METHODS: [&str; 8] = ["auto", "each", "n", "n-prime", "s1", "s1-prime", "s2", "s2-prime"];

fn reasons(desk: &Desk, flags: &str, records: &[Value]) -> Vec<String> {
    let input: String = records.iter().map(|record| format!("{record}\n")).collect();
    let ran = desk.run(format!("verify --json {flags}").trim_end(), input);
    json_lines(&ran.out)
        .iter()
        .map(|report| report["reason"].as_str().unwrap_or("valid").into())
        .collect()
}

#[test]
fn samples_of_both_families_mix_in_one_file_under_every_method() {
    let desk = Desk::new();
    let kinds = [
        "--workload p256-fleet",
        "--workload k1-distinct-hinted",
        "--workload bls-g1-one-signer",
        "--scheme ecdsa-k233-sha224 --signers 3 --hints",
    ];
    let samples = kinds
        .map(|kind| json_lines(&desk.output(&format!("sample {kind} --count 40 --bad 0.1"), "")));
    assert!(
        samples[1].iter().all(|record| record["recovery"].is_u64())
            && samples[0][0]["recovery"].is_null()
    );
    let mixed: Vec<_> = (0..160).map(|index| samples[index % 4][index / 4].clone()).collect();
    let expected = |record: &Value| {
        if record["id"].as_str().unwrap().starts_with("bad-") { "bad-signature" } else { "valid" }
    };
    for method in METHODS {
        assert_eq!(
            reasons(&desk, &format!("--method {method}"), &mixed),
            mixed.iter().map(expected).collect::<Vec<_>>()
        );
    }
}

#[test]
fn a_new_key_signs_and_the_flags_decide() {
    let desk = Desk::new();
    let key = desk.output("keygen --scheme ecdsa-p256-sha256 --out key", "");
    let record = json_lines(&desk.output("sign --key key --message 0x", "")).remove(0);
    let with = |changes: Value| {
        let mut changed = record.clone();
        changed.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        changed
    };
    let of_nothing = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
    let records = [
        with(json!({"recovery": "nonsense", "point": [1]})),
        with(json!({"message": null, "digest": of_nothing})),
        with(json!({"scheme": "ecdsa-p256-sha1"})),
        with(json!({"signature": format!("{}{}", "01".repeat(32), "80".repeat(32))})),
    ];
    assert_eq!(
        reasons(&desk, "", &records),
        ["valid", "digest-not-allowed", "weak-scheme", "bad-signature"]
    );
    assert_eq!(
        reasons(&desk, "--prehashed --allow-weak", &records),
        ["valid", "valid", "bad-signature", "bad-signature"]
    );
    assert_eq!(reasons(&desk, "--low-s", &records[3..]), ["high-s"]);
    assert_eq!(reasons(&desk, "--signature-format der", &records[..1]), ["signature-not-der"]);

    let hex = format!("3059301306072a8648ce3d020106082a8648ce3d030107034200{}", key.trim());
    let der = sigsieve::Encoding::Hex.decode(&hex).unwrap();
    let pem = format!(
        "-----BEGIN PUBLIC KEY-----\r\n{}\r\n-----END PUBLIC KEY-----\r\n",
        sigsieve::Encoding::Base64.encode(&der)
    );
    let forms = [with(json!({"key": pem})), with(json!({"key": hex})), with(json!({"key": null}))];
    for contents in
        [key.as_bytes(), pem.as_bytes(), format!("Public-Key: (256 bit)\n{pem}").as_bytes(), &der]
    {
        desk.write("public", contents);
        assert_eq!(reasons(&desk, "--key public", &forms), ["valid"; 3]);
    }
    let literal = desk.command("verify --key", format!("{}", forms[2])).arg(&pem).output().unwrap();
    assert!(literal.status.success(), "{literal:?}");
    desk.write("private", pem.replace("PUBLIC", "EC PRIVATE"));
    desk.refuses("sign --key key --file private", "", "is a secret key file");
    desk.refuses("verify --key private", "", "holds a secret key");
    desk.write("private", "Bag Attributes\n".to_owned() + &pem.replace("PUBLIC", "PRIVATE"));
    desk.refuses("sign --key key --file private", "", "is a secret key file");
    desk.write("certificate", pem.replace("PUBLIC KEY", "CERTIFICATE"));
    desk.refuses("verify --key certificate", "", "not of a PUBLIC KEY");
    desk.refuses("aggregate", record.to_string(), "has no aggregates");
    desk.refuses("sign --key key --possession", "", "no proofs of possession");
}

#[test]
fn weak_and_koblitz_schemes_are_guarded() {
    let desk = Desk::new();
    desk.refuses("keygen --scheme ecdsa-p192-sha256 --out key", "", "--allow-weak");
    desk.refuses("keygen --scheme ecdsa-k283-sha256 --out key", "", "verification only");
    assert!(!desk.path("key").exists());
    let key = desk.output("keygen --scheme ecdsa-p192-sha256 --out key --allow-weak", "");
    desk.refuses(&format!("verify --key {}", key.trim()), "", "--allow-weak");
    desk.refuses("sign --key key --text a", "", "--allow-weak");
    let record = desk.output("sign --key key --text a --allow-weak", "");
    desk.refuses("verify --scheme ecdsa-p192-sha256", &record, "--allow-weak");
    desk.output("verify --scheme ecdsa-p192-sha256 --allow-weak", &record);
}
