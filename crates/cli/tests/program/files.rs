//! Input as users have it, and output as they want it.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use serde_json::{Value, json};
use sigsieve::{Encoding, SecretKey};

use crate::{Desk, json_lines};

const TEXTS: [&str; 6] =
    ["plain", " spaces around ", "a,b;c\t\"d\"|", "two\r\nlines é 计算", "", " "];
const FLAGS: &str = "verify --json --scheme ecdsa-p256-sha256";

/// Id, key, text and signature. The last is invalid, and the first has its key in PEM.
fn rows() -> Vec<[String; 4]> {
    let secret = SecretKey::derive("ecdsa-p256-sha256", &[1; 32]).unwrap();
    let key = Encoding::Hex.encode(secret.public_key());
    let der = Encoding::Hex
        .decode(&format!("3059301306072a8648ce3d020106082a8648ce3d030107034200{key}"))
        .unwrap();
    let pem = format!(
        "-----BEGIN PUBLIC KEY-----\n{}\n-----END PUBLIC KEY-----\n",
        Encoding::Base64.encode(&der)
    );
    let row = |(index, (text, signed)): (usize, (&str, &str))| {
        let key = if index == 0 { &pem } else { &key };
        [
            format!("r{index}"),
            key.clone(),
            text.into(),
            Encoding::Hex.encode(&secret.sign(signed.as_bytes())),
        ]
    };
    TEXTS.into_iter().zip(TEXTS).chain([("trimmed ", "trimmed")]).enumerate().map(row).collect()
}

fn table(header: [&str; 4], separator: &str, ending: &str) -> String {
    let cell = |text: &String| match text.contains(['"', '\r', '\n']) || text.contains(separator) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.clone(),
    };
    let lines = rows().into_iter().map(|row| row.each_ref().map(cell).join(separator) + ending);
    header.join(separator) + ending + &lines.collect::<String>()
}

fn objects() -> Vec<Value> {
    rows().iter().map(|[id, key, text, signature]| json!({"id": id, "pubkey": key, "text": text, "sig": signature})).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    flate2::read::GzEncoder::new(bytes, Default::default()).read_to_end(&mut packed).unwrap();
    packed
}

fn verdicts(out: &str) -> Vec<String> {
    json_lines(out)
        .iter()
        .map(|report| format!("{} {}", report["id"], report["verdict"]).replace('"', ""))
        .collect()
}

fn expected() -> Vec<String> {
    (0..7)
        .map(|index| format!("r{index} {}", if index < 6 { "valid" } else { "invalid" }))
        .collect()
}

/// Each with the way in which it is saved.
fn every_form() -> Vec<String> {
    let (plain, joined) = (["id", "key", "text", "signature"], |write: fn(&Value) -> String| {
        objects().iter().map(write).collect::<String>()
    });
    vec![
        joined(|object| format!("{object}\r\n")),
        joined(|object| format!("{object:#}\n")),
        json!(objects()).to_string(),
        format!("{:#}\n", json!(objects())),
        table(plain, ",", "\n"),
        table(plain, "|", "\r"),
        table(["\"id\n\"", "\"Public\r\nKey\"", "text", "sig"], ",", "\r\n"),
        table([" ID", "Public Key ", "TEXT", "\"Sig\""], "\t", "\r\n").trim_end().into(),
        format!(
            "sep=;\r\nSignatures of May;;;\r\n;;;\r\n\r\n{};;;\r\n\r\n",
            table(plain, ";", ";\r\n")
        ),
    ]
}

#[test]
fn every_way_of_saving_gives_the_same_verdicts() {
    let desk = Desk::new();
    for text in every_form() {
        let marked = format!("\u{feff}{text}");
        let (first, second) = text.as_bytes().split_at(100);
        let wide =
            |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<_>>();
        let utf16 = wide(u16::to_le_bytes);
        for bytes in [
            text.clone().into(),
            marked.clone().into(),
            wide(u16::to_be_bytes),
            gzip(&utf16),
            utf16,
            [gzip(first), gzip(second)].concat(),
        ] {
            let ran = desk.run(FLAGS, bytes);
            assert_eq!((ran.status, verdicts(&ran.out)), (1, expected()), "{text}: {ran:?}");
        }
    }
}

#[test]
fn what_is_ambiguous_or_damaged_is_named_with_its_flag() {
    let desk = Desk::new();
    let other = table(["id", "signer", "body", "proof"], ",", "\n");
    desk.refuses(FLAGS, &other, "--column signature=NAME");
    let mapped = format!("{FLAGS} --column key=Signer --column text=body --column signature=proof");
    assert_eq!(verdicts(&desk.run(&mapped, &other).out), expected());
    desk.refuses(&mapped, other.replace("body", "content"), "no column \"body\"");
    desk.refuses(&format!("{FLAGS} --column colour=red"), "", "the fields are");

    let doubled = table(["key", "pubkey", "text", "sig"], ",", "\n");
    desk.refuses(FLAGS, &doubled, "--column key=NAME");
    assert_eq!(
        desk.run(&format!("{FLAGS} --column key=pubkey"), doubled).out.matches("\"valid\"").count(),
        6
    );
    desk.refuses(FLAGS, "key,sig,x;text;sig\n", "--separator");

    let [_, key, text, signature] = &rows()[1];
    let damaged = [
        format!("id,key,text,sig\na,{key},{text},{signature},extra\nb,{key},").as_bytes(),
        b"\xe9",
        format!(",{signature}\nc,{key}\nd,{key},{text},{signature}").as_bytes(),
    ]
    .concat();
    let reports = json_lines(&desk.run(FLAGS, damaged).out);
    for (report, cause) in
        reports.iter().zip(["stray separator", "text is not UTF-8", "signature is missing"])
    {
        assert!(report["detail"].as_str().unwrap().contains(cause), "{report}");
    }
    assert_eq!(reports[3], json!({"line": 5, "id": "d", "verdict": "valid"}));
}

#[test]
fn no_row_vanishes_and_no_text_is_repaired() {
    let desk = Desk::new();
    let [_, key, _, signature] = &rows()[0];
    let (key, header) = (key.replace('\n', " "), "text,key,sig,note");
    let row = |text: &str, note: &str| format!("{text},{key},{signature},{note}\n");
    desk.refuses(
        FLAGS,
        format!("{}{header}\n{}", row("forged", ""), row("plain", "")),
        "line 1 looks like a record",
    );
    for (rows, verdict) in [
        (row("plain", "\"two\nlines, \"\"quoted\"\"\""), "valid"),
        (row("\"pl\"ain", ""), "malformed"),
        (row("\u{feff}plain", ""), "invalid"),
        (row("plain", "\"oops") + &row("forged", "5\" disk"), "malformed"),
        (row("plain", "\"oops") + &row("forged", "5\""), "malformed"),
    ] {
        let reports = json_lines(&desk.run(FLAGS, format!("{header}\n{rows}")).out);
        assert!(reports.len() == 1 && reports[0]["verdict"] == verdict, "{rows}: {reports:?}");
    }
    let array = json!([null, objects()[0], objects()[1]]).to_string();
    assert_eq!(verdicts(&desk.run(FLAGS, array).out), ["null malformed", "r0 valid", "r1 valid"]);
}

#[test]
fn no_truncation_passes_for_a_whole_file() {
    let desk = Desk::new();
    let records = desk.output("sample --workload p256-one-signer --count 400", "");
    let array = format!("[{}]", records.trim_end().replace('\n', ",\n"));
    for (whole, cause) in
        [(gzip(records.as_bytes()), "gzip stream is truncated"), (array.into_bytes(), "truncated")]
    {
        for cut in [whole.len() / 2, whole.len() - 1] {
            let ran = desk.run("verify --json", &whole[..cut]);
            let count =
                json_lines(&ran.out).iter().filter(|report| report["verdict"] == "valid").count();
            assert!(
                ran.status == 2
                    && ran.err.contains(cause)
                    && count > 100
                    && count == ran.out.lines().count(),
                "{}",
                ran.err
            );
        }
    }
    assert_eq!(desk.run("verify", &records[..records.len() - 9]).status, 1);
}

#[test]
fn records_are_split_unchanged_into_files_that_read_the_same() {
    let desk = Desk::new();
    for text in every_form() {
        desk.run(&format!("{FLAGS} --valid-to good --rejected-to bad"), &text);
        let again = |name| verdicts(&desk.run(&format!("{FLAGS} {name}"), "").out);
        assert_eq!((&again("good")[..], &again("bad")[..]), expected().split_at(6), "{text}");
    }
    let [lines, _, _, _, rows, ..] = &every_form()[..] else { unreachable!() };
    for (text, header) in [(lines, ""), (rows, "id,key,text,signature\n")] {
        desk.run(&format!("{FLAGS} --valid-to good --rejected-to bad"), text);
        let [good, bad] = ["good", "bad"].map(|name| fs::read_to_string(desk.path(name)).unwrap());
        assert_eq!(good + bad.strip_prefix(header).unwrap(), *text);
    }

    desk.write("input", rows);
    desk.refuses("verify input --valid-to ./input", "", "is being read");
    desk.refuses("verify --rejected-to stdin", rows, "is being read");
    desk.refuses("verify input --valid-to new --rejected-to ./new", "", "the same file");
    assert_eq!(fs::read_to_string(desk.path("input")).unwrap(), *rows);
    assert!(desk.run("verify input - --valid-to good", lines).err.contains("differ in format"));
    if cfg!(target_os = "linux") {
        let full = desk.run(&format!("{FLAGS} input --valid-to /dev/full"), "");
        assert!(full.status == 2 && full.err.contains("cannot write /dev/full"));
    }
}

#[test]
fn csv_output_has_no_formulas() {
    let ids =
        [json!("=1+1"), json!(" @a"), json!("\t+1"), json!("a;-1,\"b\""), json!(-7), json!("a-b")];
    let input: String = ids.iter().map(|id| format!("{}\n", json!({"id": id}))).collect();
    let out = Desk::new().run("verify --csv", input).out;
    let cells = ["'=1+1", "' @a", "\\u0009+1", "\"a;'-1,\"\"b\"\"\"", "'-7", "a-b"];
    let rows = cells.iter().zip(1..).map(|(cell, line)| {
        format!("{line},{cell},malformed,missing-field,signature is missing\n")
    });
    assert_eq!(out, "line,id,verdict,reason,detail\n".to_owned() + &rows.collect::<String>());
}

#[test]
fn only_the_keys_of_the_table_count() {
    let desk = Desk::new();
    let [ann, bo, cy] = [1, 2, 3].map(|seed| SecretKey::derive("bls-g2-pop", &[seed; 32]).unwrap());
    let hex = |bytes: &[u8]| Encoding::Hex.encode(bytes);
    let [_, pem, text, signature] = &rows()[0];
    desk.write(
        "keys",
        json!({"ann": hex(ann.public_key()), "7": hex(bo.public_key()), "pem": pem}).to_string(),
    );
    let bls = |mut fields: Value, signers: &[&SecretKey]| {
        let joint =
            sigsieve::aggregate("bls-g2-pop", signers.iter().map(|signer| signer.sign(b"m")))
                .unwrap();
        (fields["scheme"], fields["text"], fields["signature"]) =
            (json!("bls-g2-pop"), json!("m"), json!(hex(&joint)));
        fields
    };
    let ecdsa = |field: &str, key: &str| json!({"scheme": "ecdsa-p256-sha256", field: key, "text": text, "signature": signature});
    let stranger = SecretKey::derive("ecdsa-p256-sha256", &[2; 32]).unwrap();
    let cases = [
        (bls(json!({"key_id": "ann"}), &[&ann]), None),
        (bls(json!({"key_id": 7}), &[&bo]), None),
        (bls(json!({"key_id": "ann"}), &[&bo]), Some("bad-signature")),
        (bls(json!({"key_id": "cy"}), &[&cy]), Some("unknown-key")),
        (bls(json!({"key": hex(cy.public_key())}), &[&cy]), Some("unknown-key")),
        (bls(json!({"keys": [hex(ann.public_key()), hex(bo.public_key())]}), &[&ann, &bo]), None),
        (
            bls(json!({"keys": [hex(ann.public_key()), hex(cy.public_key())]}), &[&ann, &cy]),
            Some("unknown-key"),
        ),
        (bls(json!({}), &[&ann]), Some("missing-field")),
        (ecdsa("key_id", "pem"), None),
        (ecdsa("key", &rows()[1][1]), None),
        (ecdsa("key", &hex(stranger.public_key())), Some("unknown-key")),
    ];
    let input: String = cases.iter().map(|(record, _)| format!("{record}\n")).collect();
    let reports = json_lines(&desk.run("verify --json --keys keys", &input).out);
    assert_eq!(
        reports.iter().map(|report| report["reason"].as_str()).collect::<Vec<_>>(),
        cases.map(|case| case.1)
    );
    assert!(desk.run("verify", &input).out.starts_with("line 1: malformed (unknown-key)"));
    desk.write("twice", "ann,01\nann,02");
    desk.refuses("verify --keys twice", &input, "two keys are named \"ann\"");
}

#[test]
fn explanations_name_the_mix_up_and_change_no_verdict() {
    let desk = Desk::new();
    let hex = |bytes: &[u8]| Encoding::Hex.encode(bytes);
    let record = |signing: &str, signed: &[u8], claimed: &str, field: &str, value: &str| {
        let secret = SecretKey::derive(signing, &[1; 32]).unwrap();
        json!({"scheme": claimed, "key": hex(secret.public_key()), field: value, "signature": hex(&secret.sign(signed))})
    };
    let (p256, of_nothing) =
        ("ecdsa-p256-sha256", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
    let mut numbered = (0..=255).map(|byte| record(p256, &[byte], p256, "message", &hex(&[byte])));
    let high = numbered
        .find(|record| record["signature"].as_str().unwrap().as_bytes()[64] > b'8')
        .unwrap();
    let cases = [
        (record("bls-g2-pop", b"m", "bls-g2-basic", "text", "m"), "as bls-g2-pop"),
        (record("ecdsa-p256-sha512", b"m", p256, "text", "m"), "as ecdsa-p256-sha512"),
        (
            record("bls-g1-aug", &[0xca, 0xfe], "bls-g1-aug", "text", "0xcafe"),
            "with the text decoded as hex",
        ),
        (record(p256, b"cafe", p256, "message", "cafe"), "with the hex digits as text:"),
        (record(p256, b"", p256, "message", of_nothing), "with the message given as digest"),
        (high, "without --low-s"),
        (record(p256, b"m", p256, "text", ""), ""),
    ];
    let input: String = cases.iter().map(|(record, _)| format!("{record}\n")).collect();
    let mut explained = json_lines(&desk.run("verify --json --low-s --explain", &input).out);
    for (report, (record, change)) in explained.iter().zip(&cases) {
        let changes = report["explanation"]["would_verify"].as_array().unwrap();
        assert!(
            changes.len() == usize::from(!change.is_empty())
                && changes.iter().all(|one| one.as_str().unwrap().starts_with(change)),
            "{report}"
        );
        assert_eq!(report["explanation"]["key"], record["key"]);
    }
    assert_eq!(explained[0]["explanation"]["tag"], "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_NUL_");
    assert_eq!(explained[6]["explanation"]["digest"], of_nothing);
    explained
        .iter_mut()
        .for_each(|report| drop(report.as_object_mut().unwrap().remove("explanation")));
    assert_eq!(explained, json_lines(&desk.run("verify --json --low-s", &input).out));
    assert!(
        desk.run("verify --explain", &input).out.contains("\n    it would verify as bls-g2-pop\n")
    );
}

/// Each answer is awaited before the next record is sent, so one that waited for more would never come.
#[test]
#[cfg(unix)]
fn a_slow_feed_is_answered_record_by_record() {
    let desk = Desk::new();
    let [_, key, _, signature] = &rows()[4];
    let object = json!({"key": key, "text": "", "signature": signature});
    for (start, record) in [
        ("", format!("{object}\n")),
        ("[", format!("{object:#},")),
        ("key,text,sig\r\n", format!("{key},,{signature}\r\n")),
    ] {
        let mut command = desk.command(&format!("{FLAGS} - --max-wait 5ms"), "");
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (mut feed, mut answers) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        // Half of the next record is always there already.
        let (head, tail) = record.split_at(40);
        write!(feed, "{start}{head}").unwrap();
        for _ in 0..3 {
            write!(feed, "{tail}{head}").unwrap();
            assert!(answers.next().unwrap().unwrap().contains("\"valid\""));
        }
        drop(feed);
        assert_ne!(child.wait().unwrap().code(), Some(0));
    }
}

#[test]
fn the_attack_is_drawn() {
    let desk = Desk::new();
    desk.refuses("bench attack --out absent/attack.svg", "", "cannot write");
    let table = desk.output("bench attack --seconds 4", "");
    let shares: Vec<_> =
        table.lines().filter_map(|row| row.split(" | ").nth(1)?.strip_suffix('%')).collect();
    assert_eq!(shares, ["0", "25", "50", "0"]);
    let chart = fs::read_to_string(desk.path("attack.svg")).unwrap();
    assert!(
        chart.starts_with("<svg")
            && !chart.contains("NaN")
            && chart.matches("stroke-dasharray").count() == 6
    );
}
