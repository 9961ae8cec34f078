//! Each scheme from setup to revocation.

use serde_json::json;

use crate::{Desk, json_lines};

fn revocation_by_update(desk: &Desk) {
    desk.group("revoke --issuer issuer --name bob --out update");
    desk.group("update update --group group --out group1");
    desk.group("update update --member alice --out alice1");
    desk.group_refuses("update update --member bob --out bob1", "revokes this member");
    desk.group_refuses("update update --member alice1 --out alice2", "no update is newer");
    desk.group("export --issuer issuer --group --out group.again");
    desk.group("export --issuer issuer --update 1 --out update.again");
    assert_eq!(desk.bytes("group.again"), desk.bytes("group1"));
    assert_eq!(desk.bytes("update.again"), desk.bytes("update"));
    let records =
        desk.group("sign --member alice1 --text hi") + &desk.group("sign --member bob --text hi");
    assert_eq!(desk.outcomes("--key group1", &records), ["valid", "key-mismatch"]);
    assert_eq!(
        desk.facts("issuer")["members"],
        json!([{"name": "alice", "revoked": false}, {"name": "bob", "revoked": true}])
    );
}

#[test]
fn openers_name_signers_and_updates_revoke_them() {
    for scheme in ["bbs04", "bbs04-compact", "isshiki-1024"] {
        let desk = Desk::with_group(scheme, &["alice", "bob"]);
        desk.group("precompute --member bob --tokens tokens --count 1");
        let record = desk.group("sign --member bob --text hi --tokens tokens");
        desk.write("record", &record);
        desk.write("forged", record.replace(r#""6869""#, r#""6868""#));
        desk.group("export --issuer issuer --handles --out handles");
        let open = "--group group --opener opener --handles handles";
        let bob = json!({"name": "bob", "handle": desk.facts("bob")["handle"]});
        assert_eq!(json_lines(&desk.group(&format!("open record {open}")))[0], bob);
        let forged = desk.run(&format!("group --allow-weak open forged {open}"), "");
        assert!(
            forged.status == 1 && forged.out.is_empty() && forged.err.contains("bad-signature")
        );

        if scheme.starts_with("isshiki") {
            desk.group(&format!("open record {open} --evidence evidence"));
            let judge = "judge --group group --evidence evidence --handles handles";
            assert_eq!(json_lines(&desk.group(&format!("{judge} record")))[0], bob);
            let other = desk.group("sign --member alice --text hi");
            let framed = desk.run(&format!("group --allow-weak {judge} -"), other);
            assert!(framed.status == 1 && framed.out.is_empty(), "{framed:?}");
        }
        revocation_by_update(&desk);
    }
}

#[test]
fn the_issuer_traces_and_lists_members_of_bs04() {
    for scheme in ["bs04", "bs04-compact"] {
        let desk = Desk::with_group(scheme, &["alice", "bob"]);
        let [alice, bob] =
            ["alice", "bob"].map(|name| desk.group(&format!("sign --member {name} --text hi")));
        assert_eq!(
            desk.output("group trace - --group group --issuer issuer", &bob),
            "{\"name\":\"bob\"}\n"
        );
        let records = alice + &bob;
        desk.group("revoke --issuer issuer --name bob --out list1");
        desk.group("revoke --issuer issuer --name alice --out list2");
        assert_eq!(
            desk.outcomes("--key group --revocation-list list1", &records),
            ["valid", "revoked"]
        );
        assert_eq!(desk.outcomes("--key group --revocation-list list2", &records), ["revoked"; 2]);
        desk.group("export --issuer issuer --revocation-list --out again");
        assert_eq!(desk.bytes("again"), desk.bytes("list2"));
    }
}

#[test]
fn double_signers_are_found_among_valid_records_alone() {
    for scheme in ["ecdaa", "ecdaa-bn-p256", "canard-1024"] {
        let desk = Desk::with_group(scheme, &["alice", "bob"]);
        desk.group("precompute --member bob --tokens tokens --count 1 --partial");
        desk.group("precompute --member bob --tokens tokens --count 1 --base poll");
        desk.group("precompute --member bob --tokens tokens --count 1 --base other");
        let alice = desk.group("sign --member alice --base poll --text hi");
        let sign = "sign --member bob --base poll --text hi --tokens tokens";
        let from_full = desk.group(sign);
        assert_eq!(desk.facts("tokens"), json!({"kind": "token store", "full": 1, "partial": 1}));
        let from_partial = desk.group(sign);
        desk.group_refuses(sign, "no token left");
        let elsewhere = desk.group("sign --member alice --base other --text hi");
        let forged = alice.replace(r#""6869""#, r#""6868""#);
        let records = [forged, alice.clone(), from_full.clone(), elsewhere, from_partial].concat();

        let link = "group --allow-weak link --group group --base poll --json";
        let linked = desk.run(link, &records);
        let reports = json_lines(&linked.out);
        let column = |name: &str| json!(Vec::from_iter(reports.iter().map(|report| &report[name])));
        assert_eq!(
            column("reason"),
            json!(["bad-signature", null, null, "context-mismatch", null])
        );
        assert_eq!(column("repeats"), json!([null, null, null, null, {"line": 3}]));
        assert_eq!(linked.status, 1);

        let pair = alice + &from_full;
        assert_eq!(desk.run(link, &pair).status, 0);
        let listed = "--key group --base poll --revocation-list list";
        desk.write("record", from_full);
        desk.group("revoke-pseudonym record --group group --base poll --revocation-list list");
        assert_eq!(desk.outcomes(listed, &pair), ["valid", "revoked"]);
        desk.refuses(
            "verify --allow-weak --key group --revocation-list list",
            &pair,
            "pinned base",
        );
        desk.group("revoke-key alice --group group --revocation-list list");
        assert_eq!(desk.outcomes(&format!("{listed} --method each"), &pair), ["revoked"; 2]);
    }
}

#[test]
fn linking_spans_batches_and_reads_a_list_once() {
    let desk = Desk::with_group("ecdaa", &["alice", "bob", "eve"]);
    let abuse = desk.group("sign --member eve --text spam");
    desk.output("group revoke-signature - --group group --issuer issuer --out list", &abuse);
    let [first, other, again] = [("alice", 1), ("bob", 2), ("alice", 3)].map(|(name, nonce)| {
        let demands = format!("--base poll --nonce {nonce} --signature-list list");
        desk.group(&format!("sign --member {name} --text yes {demands}"))
    });
    desk.write("votes", [first, "{}\n".repeat(2500), other.clone(), again, other].concat());

    let link = "group link votes --group group --base poll --signature-list - --json";
    let reports = json_lines(&desk.run(link, desk.bytes("list")).out);
    let valid = reports.iter().filter(|report| report["verdict"] == "valid");
    let repeats: Vec<_> =
        valid.map(|report| [&report["line"], &report["repeats"]["line"]]).collect();
    assert_eq!(json!(repeats), json!([[1, null], [2502, null], [2503, 1], [2504, 2502]]));
}

#[test]
fn ecdaa_has_nonces_signature_lists_and_updates() {
    let desk = Desk::with_group("ecdaa", &["alice", "bob"]);
    let abuse = desk.group("sign --member bob --text spam --base forum --nonce 17");
    assert_eq!(desk.outcomes("--key group --nonce 17 --context base=forum", &abuse), ["valid"]);
    assert_eq!(desk.outcomes("--key group --nonce 18", &abuse), ["context-mismatch"]);
    desk.output("group revoke-signature - --group group --issuer issuer --out list", &abuse);
    desk.group("export --issuer issuer --signature-list --out again");
    assert_eq!(desk.bytes("again"), desk.bytes("list"));
    assert_eq!(desk.facts("list --group group")["entries"], 1);

    desk.group("precompute --member bob --tokens tokens --count 1");
    desk.group_refuses("sign --member bob --text hi --signature-list list --tokens tokens", "list");
    assert_eq!(desk.facts("tokens")["full"], 1);
    let records = desk.group("sign --member alice --text hi --signature-list list") + &abuse;
    assert_eq!(
        desk.outcomes("--key group --signature-list list", &records),
        ["valid", "signature-encoding"]
    );
    revocation_by_update(&desk);
}
