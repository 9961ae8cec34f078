//! `compile` and `check-proof`.

use std::fs;

use serde_json::{Value, json};

use crate::{Desk, json_lines};

pub(crate) const EXAMPLE: &str = include_str!("../../../../examples/boneh-boyen.sdl");

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("bb.sdl", EXAMPLE);
    desk
}

fn report(desk: &Desk, arguments: &str) -> Value {
    json_lines(&desk.output(&format!("compile --json {arguments}"), "")).remove(0)
}

#[test]
fn the_report_counts_pairings_at_the_size_asked_for() {
    let desk = desk();
    let usual = report(&desk, "bb.sdl");
    assert_eq!(
        (&usual["batch_size"], &usual["pairings"]),
        (&json!(200), &json!({"single": 1, "batch": 3}))
    );
    assert!((2..10).contains(&usual["crossover"].as_u64().unwrap()), "{usual}");
    assert_eq!(report(&desk, "bb.sdl --batch-size 2 --minimize pairings")["pairings"]["batch"], 2);
    assert_eq!(
        report(&desk, "cha-cheon hess --minimize pairings")["pairings"],
        json!({"single": 4, "batch": 2})
    );
    assert!(desk.output("compile bb.sdl", "").contains("The proof has"));
}

#[test]
fn a_table_of_costs_can_be_measured_kept_and_changed() {
    let desk = desk();
    desk.output("compile bb.sdl --measure --emit costs", "");
    let mut costs: Value =
        serde_json::from_slice(&fs::read(desk.path("costs.json")).unwrap()).unwrap();
    assert!(costs["g1"]["power"].as_f64().unwrap() > 0.0);
    costs["pairing"] = json!(0);
    costs["g2"]["power"] = json!(0);
    costs["g1"]["term"] = json!(1000);
    desk.write("costs.json", costs.to_string());
    assert_eq!(report(&desk, "bb.sdl --costs costs.json")["pairings"]["batch"], 201);
    costs["pairing"] = json!(-1);
    desk.write("costs.json", costs.to_string());
    desk.refuses("compile bb.sdl --costs costs.json", "", "negative");
}

#[test]
fn each_kind_is_written_and_the_batched_sdl_is_the_same_scheme() {
    let desk = desk();
    desk.output("compile bb.sdl --emit sdl,latex,markdown,certificate --out new/folder", "");
    for (name, start) in
        [(".tex", "\\documentclass"), (".md", "# "), (".certificate.json", "{\"format\"")]
    {
        assert!(
            fs::read_to_string(desk.path(&format!("new/folder/boneh-boyen{name}")))
                .unwrap()
                .contains(start),
            "{name}"
        );
    }
    let records = desk.output("sample --scheme bb.sdl --count 3", "");
    desk.output("verify --scheme new/folder/boneh-boyen-batch.sdl", records);
    desk.output("check-proof", desk.output("compile bb.sdl --emit certificate --out -", ""));
}

#[test]
fn autobatchs_command_line_works() {
    let desk = desk();
    desk.output("compile --sdl bb.sdl --outfile out.sdl --path dir/ --proof -v -t -l relic -d -b times -s bfs -c --query --print", "");
    assert!(fs::read_to_string(desk.path("out.sdl")).unwrap().contains("func:batchverify"));
    assert!(
        desk.path("dir/verification_genBONEH-BOYEN.tex").is_file() && desk.path("times").is_file()
    );
    let curves = ["indiv", "batch"]
        .map(|kind| fs::read_to_string(desk.path(&format!("dir/bb_{kind}.dat"))).unwrap());
    let last = curves.map(|curve| {
        curve.lines().last().unwrap().strip_prefix("200 ").unwrap().parse::<f64>().unwrap()
    });
    assert!(last[0] > 2.0 * last[1], "{last:?}");
    desk.refuses("compile -f bb.sdl -o ./bb.sdl", "", "is an input");
    assert_eq!(fs::read_to_string(desk.path("bb.sdl")).unwrap(), EXAMPLE);
}

#[test]
fn a_name_cannot_lead_out_of_the_folder() {
    let desk = desk();
    desk.write("bb.sdl", EXAMPLE.replace("name := boneh-boyen", "name := ../$x"));
    desk.output("compile bb.sdl --emit markdown --out dir", "");
    assert!(desk.path("dir/____x.md").is_file());
}

#[test]
fn a_wrong_certificate_fails_and_another_file_is_an_error() {
    let desk = desk();
    let certificate: Value =
        serde_json::from_str(&desk.output("compile cl04 --emit certificate --out -", "")).unwrap();
    desk.output("check-proof --scheme cl04", certificate.to_string());
    let mut shared_weight = certificate.clone();
    shared_weight["equations"][1]["weight"] = certificate["equations"][0]["weight"].clone();
    let mut other_source = certificate.clone();
    other_source["sources"][0] = EXAMPLE.into();
    for (arguments, wrong, cause) in [
        ("check-proof", &shared_weight, "no weight of its own"),
        ("check-proof", &other_source, "something else"),
        ("check-proof --scheme bb.sdl", &certificate, "other SDL"),
    ] {
        let ran = desk.run(arguments, wrong.to_string());
        assert!(ran.status == 1 && ran.out.is_empty() && ran.err.contains(cause), "{ran:?}");
    }
    desk.refuses("check-proof bb.sdl", "", "no certificate");
}

#[test]
fn an_error_quotes_its_place_and_nothing_that_a_terminal_would_act_on() {
    let desk = desk();
    desk.write("bb.sdl", EXAMPLE.replace("== e(g1, g2)", "== e(g1, g1) # \x1b[2J\u{202e}"));
    for command in ["compile bb.sdl", "verify --scheme bb.sdl", "keygen --scheme bb.sdl --out key"]
    {
        let message = desk.refuses(command, "", "both are in G1");
        assert!(
            message.contains("bb.sdl:36:")
                && message.contains("^^")
                && !message.contains(['\x1b', '\u{202e}']),
            "{message}"
        );
    }
    desk.refuses("compile absent.sdl", "", "cannot read absent.sdl");
    desk.output("keygen --scheme cl04 --out key", "");
    desk.refuses("compile key", "", "holds a secret");
}

#[test]
fn a_description_reads_the_same_however_it_was_saved() {
    let desk = desk();
    let expected = report(&desk, "bb.sdl");
    let windows = format!("\u{feff}{}", EXAMPLE.replace('\n', " \r\n").replace("  ", "\t"));
    let latin = [b"# caf\xe9\n", EXAMPLE.as_bytes()].concat();
    for bytes in [
        windows.clone().into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        EXAMPLE.replace('\n', "\r").into(),
        latin,
    ] {
        desk.write("bb.sdl", bytes);
        assert_eq!(report(&desk, "bb.sdl"), expected);
    }
}
