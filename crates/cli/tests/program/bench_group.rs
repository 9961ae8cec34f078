//! `sigsieve bench group`. Nothing here depends on how long anything takes.

use std::fs;

use serde_json::{Value, json};

use crate::{Desk, json_lines};

fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

#[test]
fn json_has_a_time_from_each_run_for_what_a_scheme_can_do() {
    let arguments = "bench group --scheme ecdaa,bs04 --runs 2 --batch 3 --revoked 2 --json";
    let report = json_lines(&Desk::new().output(arguments, "")).remove(0);
    let schemes = &report["schemes"];
    assert_eq!(each(schemes, "scheme"), json!(["bs04", "ecdaa"]));
    assert_eq!(each(schemes, "signature_bytes"), json!([928, 336]));

    let runs = |operation: &str| {
        [0, 1].map(|at| schemes[at]["microseconds"][operation].as_array().unwrap().len())
    };
    assert_eq!(["sign", "verify", "batch"].map(runs), [[2, 2]; 3]);
    assert_eq!(["sign_partial", "sign_full", "pairing"].map(runs), [[0, 2]; 3]);
    assert_eq!(runs("java_sign"), [0, 0]);
    for role in ["signer_kib", "verifier_kib"] {
        assert_eq!(schemes[1][role].is_u64(), cfg!(target_os = "linux"), "{role}");
    }

    assert_eq!(each(&schemes[0]["lists"], "kind"), json!(["token"]));
    assert_eq!(each(&schemes[1]["lists"], "kind"), json!(["key", "pseudonym", "signature"]));
    assert_eq!(each(&schemes[1]["lists"][2]["microseconds"], "entries"), json!([0, 2]));

    // A batch of three says nothing about the bar for 200.
    let bars = &report["bars"];
    assert_eq!(each(bars, "ratio"), json!(["sign / pairing", "full token / plain sign"]));
    assert_eq!(bars[0]["met"], bars[0]["measured"].as_f64().unwrap() < 2.0);
}

#[test]
fn tables_and_chart_show_the_chosen_schemes() {
    let desk = Desk::new();
    let tables = desk.output("bench group --quick --scheme bbs04,ecdaa --batch 2 --revoked 1", "");
    for row in ["| bbs04 | 912 |", "| ecdaa | signature | 1 |", "| bbs04 | full token / plain"] {
        assert!(tables.contains(row), "{row}: {tables}");
    }
    let chart = fs::read_to_string(desk.path("group.svg")).unwrap();
    assert!(chart.contains(">bbs04<") && chart.contains(">ecdaa: keys<"), "{chart}");
    assert!(!chart.contains("NaN") && !chart.contains("canard"), "{chart}");
}

#[test]
fn mistakes_are_refused_before_anything_is_measured() {
    let desk = Desk::new();
    for (options, cause) in [
        ("--scheme bls", "no group signature scheme"),
        ("--runs 0", "--runs"),
        ("--out missing/group.svg", "cannot write"),
        ("--quick --java ModPow.java", "needs the scheme canard-2048"),
        ("--java ModPow.java", "cannot read ModPow.java"),
    ] {
        let message = desk.refuses(&format!("bench group {options}"), "", cause);
        assert!(!message.contains("measuring"), "{message}");
    }
}

#[test]
fn a_charts_file_is_tried_first_and_not_left_empty() {
    let desk = Desk::new();
    desk.refuses("bench schemes --scheme cl04 --out missing/schemes.svg", "", "cannot write");
    // BLS is not written in SDL, which is found out only when its turn comes.
    assert_eq!(desk.run("bench schemes --scheme bls-g1-basic", "").status, 2);
    assert!(!desk.path("schemes.svg").exists());
}
