//! `verify`: its output, its exit status, and input that is not what it should be.

use std::fs::{self, File};
use std::io::{self, Write};
use std::process::Stdio;

use serde_json::json;

use crate::{Desk, Ran, json_lines};

/// A valid, an invalid and two malformed records, with a blank line among them.
fn four_records(desk: &Desk) -> String {
    let [good, bad] = ["0", "1"]
        .map(|bad| desk.output(&format!("sample --scheme bls-g2-pop --count 1 --bad {bad}"), ""));
    format!("{good}\n{bad}{{\"id\":7,\"key\":\"zz\"}}\r\nnonsense")
}

#[test]
fn people_get_the_records_that_are_not_valid_and_a_summary() {
    let desk = Desk::new();
    let ran = desk.run("verify -", four_records(&desk));
    let expected = [
        r#"line 3, id "bad-1": invalid (bad-signature): signature does not match the key and message"#,
        "line 4, id 7: malformed (text-encoding): key is not hex: character 1 is no hex digit",
        "line 5: malformed (syntax): the record is not a JSON object, nor a row below a header that names a signature column",
    ];
    assert_eq!((ran.status, ran.out.lines().collect::<Vec<_>>()), (1, expected.into()));
    assert!(
        ran.err.starts_with("4 records: 1 valid, 1 invalid, 2 malformed (")
            && ran.err.lines().count() == 1
    );
}

#[test]
fn programs_get_every_record_in_order() {
    let desk = Desk::new();
    let ran = desk.run("verify --json", four_records(&desk));
    let expected = [
        r#"{"line":1,"id":"ok-1","verdict":"valid"}"#,
        r#"{"line":3,"id":"bad-1","verdict":"invalid","reason":"bad-signature","detail":"signature does not match the key and message"}"#,
    ];
    assert_eq!(ran.out.lines().take(2).collect::<Vec<_>>(), expected);
    let reports = json_lines(&ran.out);
    assert!(reports.len() == 4 && reports[2]["id"] == 7 && reports[3].get("id").is_none());

    desk.write("one", four_records(&desk));
    let several = json_lines(&desk.run("verify --json one -", four_records(&desk)).out);
    let places: Vec<_> =
        several.iter().map(|report| json!([report["file"], report["line"]])).collect();
    assert_eq!(places[3..5], [json!(["one", 5]), json!(["standard input", 1])]);
}

#[test]
fn method_threads_memory_and_kernels_change_no_byte_of_the_output() {
    let desk = Desk::new();
    let sample = |workload| {
        desk.output(&format!("sample --workload bls-{workload} --count 150 --bad 0.04"), "")
    };
    let input = ["g1-one-signer", "g2-committees", "g2-distinct"].map(sample).concat()
        + &four_records(&desk);
    let expected = desk.run("verify --json --method each", &input).out;
    assert_eq!(expected.lines().count(), 454);
    for (kernels, options) in
        [("", "--threads 1"), ("avx2", "--threads 3"), ("portable", "--memory 40M")]
    {
        let ran = Ran::of(
            desk.command(&format!("verify --json {options}"), &input).env("SIGSIEVE_CPU", kernels),
        );
        assert_eq!(ran.out, expected, "{kernels} {options}");
    }
    let misspelt = Ran::of(desk.command("verify", &input).env("SIGSIEVE_CPU", "portabel"));
    assert!(misspelt.err.contains(r#"SIGSIEVE_CPU is "portabel", and must be one of portable"#));
}

#[test]
fn jobs_that_cannot_be_done_exit_with_2() {
    let desk = Desk::new();
    desk.write("good", desk.output("sample --scheme bls-g1-basic --count 2", ""));
    desk.write("empty", "");
    assert_eq!(desk.output("verify good empty", ""), "");
    desk.refuses("verify", "", "no records in standard input");
    desk.refuses("verify --json - empty", "\u{feff}\n \r\n", "no records");
    desk.refuses("verify good absent", "", "cannot read absent");
    desk.refuses("verify .", "", "directory");
    desk.refuses("verify good --scheme rsa", "", "the schemes are");
    desk.refuses("verify good --threads 0", "", "--threads");
    desk.refuses("verify good --memory 1M", "", "at least 32 MiB");
    desk.refuses("verify good --key absent", "", "--key");
    desk.refuses("verify good --seed 1", "", "--seed");

    // Linux opens this file, and then fails to read it.
    if cfg!(target_os = "linux") {
        let ran = desk.run("verify --json good /proc/self/mem good", "");
        assert!(ran.status == 2 && ran.out.lines().count() == 2 && ran.err.contains("cannot read"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_exits_with_2() {
    let desk = Desk::new();
    let records = desk.output("sample --scheme bls-g1-basic --count 2", "");
    for arguments in ["verify --json", "sample --scheme bls-g1-basic --count 2", "schemes"] {
        let full =
            Ran::of(desk.command(arguments, &records).stdout(File::create("/dev/full").unwrap()));
        assert!(full.status == 2 && full.err.contains("cannot write the output"), "{full:?}");
        // Another test's child may hold the reading end for a moment, between its fork and its exec.
        let (_, mut pipe) = io::pipe().unwrap();
        while pipe.write(b" ").is_ok() {}
        let closed = Ran::of(desk.command(arguments, &records).stdout(pipe));
        assert_eq!((closed.status, &*closed.err), (2, ""));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn one_thread_spawns_none_and_memory_limits_the_others() {
    let desk = Desk::new();
    let records = desk.output("sample --scheme bls-g1-basic --count 50 --bad 0.1", "").repeat(300);
    // Workers come with the calling thread and the one that trims the allocator.
    for (threads, expected) in [(1, 1), (3, 5), (64, 5)] {
        let mut command = desk.command(&format!("verify --memory 60M --threads {threads}"), "");
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        // This is more than a batch and a pipe hold, so the program has verified some when it returns.
        child.stdin.as_mut().unwrap().write_all(records.as_bytes()).unwrap();
        assert_eq!(fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count(), expected);
        assert_eq!(child.wait().unwrap().code(), Some(1));
    }
}

#[test]
fn control_characters_never_reach_the_terminal_raw() {
    let (desk, text) = (Desk::new(), "a\x1b[2J\r\n\x07\x7f\u{9b}\u{202e}\"é");
    let lines = [json!({"id": text}), json!({"scheme": text, "signature": ""})]
        .map(|line| line.to_string() + "\n")
        .concat();
    let input = format!("{lines}{{{0}:1,{0}:2}}\n\x1b[2J", json!(text));
    let file = if cfg!(unix) { "\x1b[2J" } else { "file" };
    desk.write(file, &input);
    for arguments in [
        "verify",
        "verify --json",
        "aggregate",
        "verify absent\x1b",
        "verify --scheme \x1b[2J",
        "verify --x\r\u{9b}\u{202e}",
    ] {
        let Ran { out, err, .. } = desk.run(&format!("{arguments} {file} -"), &input);
        let printed = out + &err;
        assert!(
            !printed.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'),
            "{printed:?}"
        );
    }
    assert_eq!(json_lines(&desk.run("verify --json", &input).out)[0]["id"], text);
    assert_eq!(desk.run("verify", &input).out.lines().count(), 4);
}

#[test]
fn oversize_and_binary_lines_fail_alone() {
    let desk = Desk::new();
    let good = desk.output("sample --scheme bls-g1-basic --count 1", "");
    let input = format!("{good}{{\"text\":\"{}\"}}\n{good}", "x".repeat(32 << 20));
    let after_binary = desk.run("verify", [b"\xff\xfe\0\n", good.as_bytes()].concat());
    assert!(after_binary.out.contains("UTF-16") && after_binary.err.contains("1 valid"));
    let reports = json_lines(&desk.run("verify --json", input).out);
    let seen: Vec<_> = reports
        .iter()
        .map(|report| json!([report["line"], report["verdict"], report["reason"]]))
        .collect();
    assert_eq!(
        seen,
        [
            json!([1, "valid", null]),
            json!([2, "malformed", "too-large"]),
            json!([3, "valid", null])
        ]
    );
}

#[test]
fn the_example_file_is_valid() {
    let example =
        fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/signatures.jsonl")).unwrap();
    let ran = Desk::new().run("verify", example);
    assert!(ran.status == 0 && ran.err.starts_with("8 records: 8 valid"), "{ran:?}");
}
