//! The catalogue and schemes of one's own, from `setup` to `verify`.

use std::collections::BTreeSet;
use std::fs;
use std::process::Stdio;

use crate::compile::EXAMPLE;
use crate::{Desk, json_lines};

/// Files of format version 1, made for this test: a key of `chp` with the secret 1, and its state.
const KEY: &str = r#"{"format":"sigsieve-secret-key","version":1,"scheme":"chp","public":"93e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8","secret":"02000000046e6578740100000000000000000000000000000000020000000178030000000000000000000000000000000000000000000000000000000000000001"}"#;
const STATE: &str = r#"{"format":"sigsieve-signer-state","version":1,"key":"3daf16520a7b915bd25f3b7b6657d9c954cfb945ca3303de82b54f86518e33a8","state":{"next":"8"}}"#;
const SIGNATURE: &str = "a1225e66cf41c1cd2ec89acdc492a4a525c0aac35cee7a4403b93d5ac939fb69e39207d5074ae344168d1b7bdc294474";

impl Desk {
    fn reasons(&self, arguments: &str, records: &str) -> Vec<String> {
        let reports =
            json_lines(&self.run(format!("verify --json {arguments}").trim_end(), records).out);
        reports.iter().map(|report| report["reason"].as_str().unwrap_or("valid").into()).collect()
    }

    fn keygen(&self, name: &str, arguments: &str) {
        self.write(
            &format!("{name}.pub"),
            self.output(&format!("keygen --out {name} {arguments}"), ""),
        );
    }
}

#[test]
fn the_whole_catalogue_shares_a_file_with_bls_and_ecdsa() {
    let desk = Desk::new();
    let schemes = "chp cha-cheon hess waters05 cyh boyen bgls shao lossw cl04 hw09 waters09 hw-vrf bls-g1-basic ecdsa-p256-sha256";
    let sample = |scheme| {
        desk.output(&format!("sample --scheme {scheme} --count 4 --bad 0.25 --signers 2"), "")
    };
    let records: String = schemes.split(' ').map(sample).collect();
    let expected: Vec<_> = json_lines(&records)
        .iter()
        .map(|record| {
            if record["id"].as_str().unwrap().starts_with("bad-") {
                "bad-signature"
            } else {
                "valid"
            }
        })
        .collect();
    assert_eq!(expected.iter().filter(|&&reason| reason == "valid").count(), 45);
    for arguments in ["", "--method each", "--threads 1 --memory 32M"] {
        assert_eq!(desk.reasons(arguments, &records), expected, "{arguments}");
    }
    let listed = desk.output("schemes", "");
    assert!(schemes.split(' ').all(|scheme| listed.contains(&format!("{scheme} "))));
    assert_eq!(sample("hess"), sample("hess"));
}

#[test]
fn a_scheme_of_ones_own_goes_from_its_file_to_verdicts() {
    let desk = Desk::new();
    desk.write("bb.sdl", EXAMPLE);
    desk.keygen("ann", "--scheme bb.sdl");
    desk.keygen("bo", "--scheme bb.sdl");
    let records = ["ann", "bo"]
        .map(|key| desk.output(&format!("sign --key {key} --scheme bb.sdl --text hi"), ""))
        .concat();
    assert_eq!(desk.reasons("--scheme bb.sdl --key ann.pub", &records), ["valid", "key-mismatch"]);
    assert_eq!(desk.reasons("", &records), ["missing-field"; 2]);
    let named = |name: &str| {
        records.lines().next().unwrap().replacen('{', &format!(r#"{{"scheme":"{name}","#), 1) + "\n"
    };
    assert_eq!(
        desk.reasons("--scheme bb.sdl", &["boneh-boyen", "cl04", "bb.sdl"].map(named).concat()),
        ["valid", "scheme-mismatch", "unknown-scheme"]
    );
    assert_eq!(desk.reasons("", &named("bb.sdl")), ["unknown-scheme"]);

    desk.write("bb.sdl", EXAMPLE.replace("BB-V1", "BB-V2"));
    desk.refuses("sign --key ann --scheme bb.sdl --text hi", "", "another description");
    assert_eq!(
        desk.reasons("--scheme bb.sdl", &desk.output("sign --key ann --text hi", "")),
        ["bad-signature"]
    );
}

#[test]
fn bls_in_sdl_is_the_standard_scheme() {
    let desk = Desk::new();
    let hash = "H(M, G1, 'BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_')";
    desk.write("bls.sdl", format!("name := bls-g1-basic\npublic := pk; signature := S\nverify := e(S, generator(G2)) == e({hash}, pk)\nS := G1; pk := G2"));
    let records = desk.output("sample --scheme bls-g1-basic --count 20 --bad 0.2 --signers 3", "");
    assert_eq!(desk.reasons("--scheme bls.sdl", &records), desk.reasons("", &records));
}

#[test]
fn an_authority_serves_the_identity_based_schemes_and_a_context_can_be_pinned() {
    let desk = Desk::new();
    desk.refuses("keygen --scheme hess --out ann --context identity=ann", "", "sigsieve setup");
    desk.write("authority.pub", desk.output("setup --scheme cha-cheon --out authority", ""));
    desk.refuses("setup --scheme cha-cheon --out authority", "", "never overwritten");
    desk.refuses("keygen --scheme hess --out ann --setup authority", "", "--context identity=");
    desk.refuses(
        "keygen --scheme waters05 --out ann --setup authority --context identity=ann",
        "",
        "does not serve",
    );
    for (name, scheme) in [("ann", "hess"), ("bo", "cha-cheon"), ("cy", "cyh")] {
        desk.keygen(
            name,
            &format!("--scheme {scheme} --setup authority --context identity={name}"),
        );
    }
    desk.refuses("sign --key ann --text hi --context identity=bo", "", "another identity");
    desk.refuses("sign --key ann --file authority", "", "secret");
    let ring = desk.output("sign --key cy --text hi --context ring=zed --context ring=ann", "");
    assert_eq!(json_lines(&ring)[0]["context"]["ring"], serde_json::json!(["ann", "cy", "zed"]));

    let bls = desk.output("sample --scheme bls-g1-basic --count 1", "");
    let records = [
        desk.output("sign --key ann --text hi", ""),
        desk.output("sign --key bo --text hi", ""),
        ring,
        bls,
    ]
    .concat();
    assert_eq!(
        desk.reasons("--key authority.pub", &records),
        ["valid", "valid", "valid", "key-mismatch"]
    );
    assert_eq!(
        desk.reasons("--context identity=ann", &records),
        ["valid", "context-mismatch", "context-mismatch", "context-mismatch"]
    );
    let bare = records.lines().next().unwrap().replace(r#""context":{"identity":"ann"},"#, "");
    assert_eq!(
        [
            desk.reasons("", &bare),
            desk.reasons("--context identity=ann", &bare),
            desk.reasons("--context identity=bo", &bare)
        ]
        .concat(),
        ["missing-field", "valid", "bad-signature"]
    );
    desk.refuses("verify --scheme hess --context period=1", "", "only identity");
    desk.refuses("verify --scheme chp --context period=soon", "", "whole number");
}

#[test]
fn a_context_is_read_from_a_table_and_means_nothing_to_other_schemes() {
    let desk = Desk::new();
    let record = json_lines(&desk.output("sample --scheme chp --count 1", "")).remove(0);
    let row = |context: &str| {
        format!("chp,{},{},{},{context}\n", record["key"], record["message"], record["signature"])
    };
    let table = [
        "scheme,key,message,signature,context\n".into(),
        row(r#""{""period"":1}""#),
        row(r#""{""period"":-1}""#),
        row("1"),
    ]
    .concat();
    assert_eq!(desk.reasons("", &table), ["valid", "context-encoding", "wrong-type"]);
    let logged = desk.output("sample --scheme bls-g1-basic --count 1", "").replacen(
        '{',
        r#"{"context":[true],"#,
        1,
    );
    assert_eq!(desk.reasons("", &logged), ["valid"]);
}

#[test]
fn a_ring_of_keys_under_a_trusted_setup() {
    let desk = Desk::new();
    desk.refuses("keygen --scheme boyen --out ann", "", "sigsieve setup");
    assert!(desk.run("setup --scheme boyen --out parameters", "").err.contains("erased"));
    ["ann", "bo", "cy"]
        .iter()
        .for_each(|name| desk.keygen(name, "--scheme boyen --setup parameters"));
    let records = [("ann", "bo"), ("bo", "ann"), ("cy", "ann")].map(|(signer, other)| {
        desk.output(&format!("sign --key {signer} --text hi --ring {other}.pub"), "")
    });
    assert_eq!(json_lines(&records[0])[0]["keys"], json_lines(&records[1])[0]["keys"]);
    desk.write(
        "known",
        ["ann.pub", "bo.pub"].map(|name| fs::read_to_string(desk.path(name)).unwrap()).concat(),
    );
    assert_eq!(desk.reasons("--keys known", &records.concat()), ["valid", "valid", "unknown-key"]);
    desk.refuses("sign --key ann --text hi --ring bo", "", "holds a secret key");
}

#[test]
fn aggregates_are_joined_sealed_or_added_to() {
    let desk = Desk::new();
    ["ann", "bo"].iter().for_each(|name| desk.keygen(name, "--scheme bgls"));
    desk.keygen("seal", "--scheme shao");
    let parts = ["ann --text one", "bo --text two"]
        .map(|arguments| desk.output(&format!("sign --key {arguments}"), ""));
    let joined = desk.output("aggregate", parts.concat());
    desk.write("first", &parts[0]);
    assert_eq!(desk.output("sign --key bo --text two --onto first", ""), joined);
    let sealed = desk.output("aggregate --key seal", &joined);
    let aggregator = fs::read_to_string(desk.path("seal.pub")).unwrap();
    assert_eq!(
        desk.reasons(&format!("--context aggregator={}", aggregator.trim()), &(sealed + &joined)),
        ["valid", "context-mismatch"]
    );
    let own = desk.output("schemes --sdl bgls", "");
    desk.write("own.sdl", own.replace("name := bgls", "name := own\naggregates := 'bgls'"));
    let by_own = desk.output("aggregate --scheme own.sdl", parts.concat());
    assert_eq!(json_lines(&by_own)[0]["signature"], json_lines(&joined)[0]["signature"]);
    desk.refuses("aggregate --scheme shao", parts.concat(), "an aggregator's key");
    let forged = parts[0].replace("6f6e65", "6f6e66");
    assert_eq!(desk.run("aggregate", forged.clone() + &parts[1]).status, 1);
    desk.write("forged", forged);
    desk.refuses("sign --key bo --text two --onto forged", "", "so far is invalid");
    desk.refuses("aggregate", parts[0].repeat(2), "distinct");
    desk.refuses("aggregate", desk.output("sample --scheme cl04 --count 2", ""), "no aggregates");

    ["cy", "di"].iter().for_each(|name| desk.keygen(name, "--scheme lossw"));
    desk.write("first", desk.output("sign --key cy --text one", ""));
    assert_eq!(
        desk.reasons("--scheme lossw", &desk.output("sign --key di --text one --onto first", "")),
        ["valid"]
    );
}

#[test]
fn a_stored_key_opens_and_never_signs_twice_in_a_period() {
    let desk = Desk::new();
    desk.write("car", KEY);
    desk.refuses("sign --key car --text hi --context period=8", "", "will not sign");
    desk.write("car.state", STATE);
    desk.refuses("sign --key car --text hi", "", "--context period=");
    desk.refuses("sign --key car --text hi --context period=7", "", "has signed in this period");
    assert_eq!(
        json_lines(&desk.output("sign --key car --text hi --context period=8", ""))[0]["signature"],
        SIGNATURE
    );
    desk.refuses("sign --key car --text again --context period=8", "", "has signed in this period");

    desk.keygen("other", "--scheme chp");
    fs::copy(desk.path("other.state"), desk.path("car.state")).unwrap();
    desk.refuses("sign --key car --text again --context period=8", "", "belongs to another key");
    fs::remove_file(desk.path("other")).unwrap();
    desk.refuses("keygen --scheme chp --out other", "", "other.state exists");
    assert!(!desk.path("other").exists());
}

#[test]
#[cfg(unix)]
fn where_nothing_can_be_stored_no_signature_leaves_and_no_file_is_cut_short() {
    let desk = Desk::new();
    let with_no_room = |start: &str, arguments: &str| {
        let script = format!(r#"{start} ulimit -c 0; ulimit -f 0; exec "$0" {arguments}"#);
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_sigsieve")]).current_dir(desk.path(""));
        let output = shell.output().unwrap();
        assert!(!output.status.success() && output.stdout.is_empty(), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    // The first write ends the process.
    for command in ["keygen --scheme chp", "keygen --scheme bls-g1-pop", "setup --scheme hess"] {
        with_no_room("", &format!("{command} --out key"));
        assert!(!desk.path("key").exists(), "{command}");
    }
    desk.keygen("key", "--scheme chp");
    let sign = "sign --key key --text hi --context period=1";
    let error = with_no_room("trap '' XFSZ;", sign);
    assert!(error.contains("cannot write") && error.contains("key.state"), "{error}");
    desk.output(sign, "");
}

#[test]
fn a_key_is_read_once_and_so_can_come_from_standard_input() {
    let desk = Desk::new();
    desk.keygen("key", "--scheme cl04");
    let record = desk.output("sign --key - --text hi", fs::read(desk.path("key")).unwrap());
    assert_eq!(desk.reasons("--key key.pub", &record), ["valid"]);
}

#[test]
fn a_schemes_own_refusal_is_not_taken_for_a_fault_of_its_file() {
    let desk = Desk::new();
    let text = desk.output("schemes --sdl bgls", "");
    for (line, start) in [("error('error: no')", "sigsieve: error: no"), ("x := y", "error: `y`")] {
        desk.write(
            "own.sdl",
            text.replacen("BEGIN :: func:keygen", &format!("BEGIN :: func:keygen\n{line}"), 1),
        );
        let error = desk.refuses("keygen --scheme own.sdl --out key", "", "");
        assert!(error.starts_with(start), "{error}");
    }
}

#[test]
#[cfg(unix)]
fn signers_that_run_at_once_or_through_a_link_never_share_a_counter() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let desk = Desk::new();
    desk.keygen("key", "--scheme hw09");
    symlink(desk.path("key"), desk.path("link")).unwrap();
    let start = |name: &&str| {
        desk.command(&format!("sign --key {name} --text hi"), "")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let running: Vec<_> = ["key", "link"].iter().cycle().take(12).map(start).collect();
    let records: String = running
        .into_iter()
        .map(|child| String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap())
        .collect();
    let counter = |record: &serde_json::Value| {
        u64::from_str_radix(&record["signature"].as_str().unwrap()[256..], 16).unwrap()
    };
    assert_eq!(
        json_lines(&records).iter().map(counter).collect::<BTreeSet<_>>(),
        (1..=12).collect()
    );
    assert_eq!(desk.reasons("--key key.pub", &records), ["valid"; 12]);
    assert_eq!(fs::metadata(desk.path("key")).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn the_benchmark_draws_a_panel_for_each_scheme() {
    let desk = Desk::new();
    desk.write("bb.sdl", EXAMPLE.replace("name := boneh-boyen", "name := <b>"));
    let table = desk.output("bench schemes --scheme cl04 --scheme bb.sdl --sizes 1,4 --runs 1", "");
    let chart = fs::read_to_string(desk.path("schemes.svg")).unwrap();
    assert!(
        table.contains("| cl04 | 1 |") && chart.contains(">cl04<") && chart.contains("&lt;b&gt;"),
        "{table}"
    );
}
