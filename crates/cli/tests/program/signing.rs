//! `keygen`, `sign` and `aggregate`, and the care that secret keys get.

use std::fs;

use crate::{Desk, json_lines};

/// A key file of format version 1, for the secret 1, whose public key is the generator.
const VERSION_1: &str = r#"{"format":"sigsieve-secret-key","version":1,"scheme":"bls-g2-pop","secret":"0000000000000000000000000000000000000000000000000000000000000001"}"#;
const GENERATOR: &str = "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb";

fn desk_with_keys(scheme: &str) -> Desk {
    let desk = Desk::new();
    for name in ["a", "b"] {
        desk.write(
            &format!("{name}.pub"),
            desk.output(&format!("keygen --scheme {scheme} --out {name}"), ""),
        );
    }
    desk
}

#[test]
fn every_way_to_give_a_message_signs_the_same_bytes() {
    let desk = desk_with_keys("bls-g1-aug");
    desk.write("message", "hi");
    let record = desk.output("sign --key a --text hi", "");
    for subject in ["--message 0x6869", "--file message", "--file - --scheme bls-g1-aug"] {
        assert_eq!(desk.output(&format!("sign --key a {subject}"), "hi"), record);
    }
    desk.output("verify --key a.pub", &record);
    desk.output(
        &format!("verify --key {}", json_lines(&record)[0]["key"].as_str().unwrap()),
        &record,
    );
    assert!(desk.run("verify --key b.pub", &record).out.contains("key-mismatch"));

    let tagged = desk.output("sign --key a --text hi --dst MINE", "");
    assert_eq!(
        [desk.run("verify --dst MINE", &tagged).status, desk.run("verify", &tagged).status],
        [0, 1]
    );
    assert!(desk.run("verify --dst MINE", &tagged).err.contains("warning"));
    assert!(!desk.run("verify --dst MINE --scheme bls-g1-aug", &tagged).err.contains("warning"));
    desk.refuses("sign --key a --message xyz", "", "--text");
    desk.refuses("sign --key a --text hi --scheme bls-g2-aug", "", "not of bls-g2-aug");
    desk.refuses("sign --key a --possession", "", "no proofs of possession");
}

#[test]
fn a_key_file_is_private_and_never_overwritten() {
    let desk = desk_with_keys("bls-g2-pop");
    let before = fs::read(desk.path("a")).unwrap();
    desk.refuses("keygen --scheme bls-g2-pop --out a", "", "never overwritten");
    desk.refuses("keygen --scheme bls-g2-pop --out -", "", "never printed");
    assert_eq!(fs::read(desk.path("a")).unwrap(), before);
    #[cfg(unix)]
    {
        use std::os::unix::fs::{PermissionsExt, symlink};
        assert_eq!(fs::metadata(desk.path("a")).unwrap().permissions().mode() & 0o777, 0o600);
        symlink("elsewhere", desk.path("link")).unwrap();
        desk.refuses("keygen --scheme bls-g2-pop --out link", "", "never overwritten");
        assert!(!desk.path("elsewhere").exists());
    }
}

#[test]
fn no_mistake_prints_a_secret() {
    let desk = Desk::new();
    let made = desk.run("keygen --scheme bls-g2-pop --out key", "");
    let file = fs::read_to_string(desk.path("key")).unwrap();
    let secret = json_lines(&file)[0]["secret"].as_str().unwrap().to_owned();
    desk.write("cut", &file[..file.len() - 4]);
    desk.write("mixed-up", file.replace("bls-g2-pop", &secret));
    desk.write("wrong-type", file.replace(":1,", &format!(":\"{secret}\",")));
    let printed = [
        format!(
            "{made:?} {:?} {:?}",
            desk.run("verify --json key cut", ""),
            desk.run("aggregate key", "")
        ),
        desk.refuses("verify --key key", "", "holds a secret key"),
        desk.refuses("verify --key cut", "", "holds a secret key"),
        desk.refuses("sign --key key --file cut", "", "secret key file"),
        desk.refuses(&format!("verify --key {secret}"), "", "no valid public key"),
        desk.refuses(&format!("sign --text hi --key {secret}"), "", "cannot read"),
        desk.refuses("sign --key key --file key", "", "secret key file"),
        desk.refuses(&format!("sign --key key --text {file}"), "", "secret key file"),
        desk.refuses("sign --text hi --key cut", "", "not a secret key file"),
        desk.refuses("sign --text hi --key mixed-up", "", "unknown scheme"),
        desk.refuses("sign --text hi --key wrong-type", "", "damaged"),
    ];
    assert!(!printed.concat().contains(&secret[..16]), "{printed:#?}");
}

#[test]
fn key_files_of_version_1_open_and_later_ones_are_named() {
    let desk = Desk::new();
    desk.write("old", VERSION_1);
    assert_eq!(json_lines(&desk.output("sign --key old --text hi", ""))[0]["key"], GENERATOR);
    desk.write("new", VERSION_1.replace(":1,", ":2,"));
    desk.refuses("sign --key new --text hi", "", "format version 2");
}

#[test]
fn proofs_of_possession_then_a_same_message_aggregate() {
    let desk = desk_with_keys("bls-g2-pop");
    let by_both = |subject: &str| {
        ["a", "b"].map(|key| desk.output(&format!("sign --key {key} {subject}"), "")).concat()
    };
    desk.output("verify --possession", by_both("--possession"));
    let joint = desk.output("aggregate --id vote", by_both("--text yes"));
    let record = &json_lines(&joint)[0];
    assert!(
        record["id"] == "vote"
            && record["message"] == "796573"
            && record["keys"].as_array().unwrap().len() == 2
    );
    assert!(desk.run("verify", &joint).out.contains("keys-not-proven"));
    desk.output("verify --keys-proven", &joint);

    let larger = desk.output("aggregate --keys-proven", joint + &by_both("--text no"));
    assert_eq!(
        json_lines(&larger)[0]["messages"],
        serde_json::json!(["796573", "796573", "6e6f", "6e6f"])
    );
    desk.output("verify --keys-proven", &larger);
}

#[test]
fn aggregate_makes_nothing_that_would_not_verify() {
    let desk = desk_with_keys("bls-g1-basic");
    let [one, two, again] = ["a --text 1", "b --text 2", "b --text 1"]
        .map(|rest| desk.output(&format!("sign --key {rest}"), ""));
    desk.output("verify", desk.output("aggregate", one.clone() + &two));
    desk.refuses("aggregate", one.clone() + &again, "must be distinct");
    desk.refuses(
        "aggregate",
        one.clone() + &desk.output("sample --scheme bls-g1-pop --count 1", ""),
        "together",
    );
    desk.refuses("aggregate --scheme bls-g1-basic", "", "no records");
    let spoiled = desk.run("aggregate", one + &two.replace("\"32\"", "\"33\""));
    assert!(
        spoiled.status == 1 && spoiled.out.is_empty() && spoiled.err.contains("line 2: invalid"),
        "{spoiled:?}"
    );
}
