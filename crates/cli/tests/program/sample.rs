//! `sample` and `schemes`.

use std::collections::HashSet;

use crate::{Desk, json_lines};

fn distinct(text: &str, field: &str) -> usize {
    json_lines(text).iter().map(|record| record[field].to_string()).collect::<HashSet<_>>().len()
}

/// Checks that exactly the records whose ids say so are invalid, and returns how many.
fn invalid_ones(desk: &Desk, records: &str, options: &str) -> usize {
    let reports = json_lines(&desk.run(&format!("verify --json{options}"), records).out);
    assert_eq!(reports.len(), records.lines().count());
    for report in &reports {
        let is_bad = report["id"].as_str().unwrap().starts_with("bad-");
        assert_eq!(report["verdict"], if is_bad { "invalid" } else { "valid" });
    }
    reports.iter().filter(|report| report["verdict"] == "invalid").count()
}

#[test]
fn workloads_have_their_shapes_and_exactly_the_bad_share() {
    let desk = Desk::new();
    for (workload, keys, messages) in [
        ("g1-one-signer", 1, 200),
        ("g2-one-signer", 1, 200),
        ("g2-committees", 200, 64),
        ("g2-distinct", 200, 200),
    ] {
        let records =
            desk.output(&format!("sample --workload bls-{workload} --count 200 --bad 0.05"), "");
        assert_eq!(
            [distinct(&records, "key"), distinct(&records, "message"), distinct(&records, "id")],
            [keys, messages, 200]
        );
        assert_eq!(json_lines(&records)[0]["message"].as_str().unwrap().len(), 200);
        assert_eq!(invalid_ones(&desk, &records, ""), 10);
    }
}

#[test]
fn every_standard_scheme_can_be_sampled_and_verified() {
    let desk = Desk::new();
    let (listed, for_people) =
        (json_lines(&desk.output("schemes --json", "")), desk.output("schemes", ""));
    assert_eq!((listed.len(), for_people.lines().count()), (85, 85));
    // The catalogue, which comes last, has its own tests.
    for name in listed[..72].iter().map(|scheme| scheme["name"].as_str().unwrap()) {
        let records = desk.output(
            &format!("sample --scheme {name} --signers 3 --count 8 --bad 0.25 --encoding base64"),
            "",
        );
        assert_eq!(
            (
                distinct(&records, "key"),
                invalid_ones(&desk, &records, " --encoding base64 --allow-weak")
            ),
            (3, 2)
        );
    }
}

#[test]
fn the_seed_decides_the_records() {
    let desk = Desk::new();
    let with_seed = |seed| {
        desk.output(&format!("sample --scheme bls-g1-pop --count 5 --bad 1 --seed {seed}"), "")
    };
    assert_eq!(with_seed(1), with_seed(1));
    assert_ne!(with_seed(1), with_seed(2));
    assert_eq!(invalid_ones(&desk, &with_seed(1), ""), 5);
}

#[test]
fn bad_arguments_are_named() {
    let desk = Desk::new();
    desk.refuses("sample --count 1", "", "--workload");
    desk.refuses("sample --workload rsa --count 1", "", "bls-g2-committees");
    desk.refuses("sample --scheme bls-g1-pop --count 1 --bad 1.5", "", "from 0 to 1");
    desk.refuses("sample --scheme bls-g1-pop --count 1 --bad NaN", "", "from 0 to 1");
    desk.refuses("sample --scheme bls-g1-pop --count 1 --signers 0", "", "--signers");
}
