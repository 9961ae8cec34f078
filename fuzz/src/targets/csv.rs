//! Tables: any bytes as one, and any cells in one that is written properly.

use serde_json::Value;
use sigsieve::{Format, Id, Reader, Report};

use super::records::SHORT;
use super::{Choices, seed};
use crate::reading::{self, Outcome, UNINTERESTED, original};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

pub fn check(settings: u8, input: &[u8]) {
    let mut choices = Choices(settings);
    let (is_cells, separator) = (choices.flag(), choices.among(&SEPARATORS));
    if is_cells {
        let ending = choices.among(&["\n", "\r\n", "\r"]);
        return check_cells(&String::from_utf8_lossy(input), separator, ending, choices.flag());
    }
    let mut reader = Reader::new();
    if choices.flag() {
        reader = reader.separator(separator).unwrap();
    }
    if choices.flag() {
        reader = reader.column("text", "Signed body").unwrap();
    }
    let is_table = choices.flag();
    if is_table {
        reader = reader.format(Format::Csv);
    }
    let outcome = reading::read_in_two_ways(&UNINTERESTED, &reader, input);
    if let Some(text) = reading::plain(input).filter(|_| is_table) {
        assert_in_order(text, &outcome);
        reading::assert_written_back(&reader, &outcome);
    }
}

/// Rows are parts of the input, one after another.
fn assert_in_order(mut text: &[u8], outcome: &Outcome) {
    for row in outcome.reports.iter().map(original).filter(|row| !row.is_empty()) {
        let start =
            text.windows(row.len()).position(|part| part == row).expect("a row of the input");
        text = &text[start + row.len()..];
    }
}

fn quoted(cell: &str, separator: char, always: bool) -> String {
    match always || cell.contains([separator, '"', '\r', '\n']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.into(),
    }
}

/// Each `~` ends a cell. Every row comes back, on its line, with its text unchanged.
fn check_cells(cells: &str, separator: char, ending: &str, always_quote: bool) {
    let cells: Vec<_> = cells.split('~').collect();
    let mut table = ["text", "id", "sig"].join(&separator.to_string()) + ending;
    let mut expected = Vec::new();
    for (number, &[text, id]) in cells.as_chunks().0.iter().enumerate() {
        let line = 1 + table.matches(&ending[ending.len() - 1..]).count() as u64;
        let row =
            [text, id, &format!("{number:08x}")].map(|cell| quoted(cell, separator, always_quote));
        table += &(row.join(&separator.to_string()) + ending);
        expected.push((line, text, id));
    }
    let outcome = reading::read_in_two_ways(&UNINTERESTED, &Reader::new(), table.as_bytes());
    assert_eq!((outcome.reports.len(), &outcome.error), (expected.len(), &None), "{table:?}");
    for (report, (line, text, id)) in outcome.reports.iter().zip(expected) {
        assert_eq!(report.line(), line, "{table:?}");
        // A longer id can pass the limit, or look like rows that a stray quote has swallowed.
        if id.len() < 56 {
            let id = (!id.trim_ascii().is_empty()).then(|| Id::Text(id.into()));
            assert_eq!((message(report), report.id()), (Some(text.as_bytes()), id.as_ref()));
        }
    }
}

fn message(report: &Report) -> Option<&[u8]> {
    report.record()?.messages().next()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for line in SHORT.lines() {
        let Ok(Value::Object(record)) = line.parse() else { panic!("{line}") };
        for (separator, settings) in SEPARATORS.into_iter().zip([0, 2 + 32, 4 + 8 + 32, 6]) {
            let cell = |value: &Value| value.as_str().map_or(value.to_string(), String::from);
            let header: Vec<_> = record.keys().cloned().collect();
            let row: Vec<_> =
                record.values().map(|value| quoted(&cell(value), separator, false)).collect();
            let [header, row] = [header, row].map(|cells| cells.join(&separator.to_string()));
            seeds.push(seed(&[settings], format!("{header}\n{row}\r\n\n{row}")));
        }
    }
    let long = "0123456789abcdef".repeat(4);
    let export = format!(
        "\u{feff}Export\r\n\r\n\"Public\nKey\";Signed body;Sig;Note\r\n01;\"a\r\n\"\"\";{long};x\r\n;;;\r\n"
    );
    seeds.extend([16, 16 + 32].map(|settings| seed(&[settings], &export)));
    seeds.extend((1..48).step_by(6).map(|settings| seed(&[settings], "a, \"b\"~1~ \r\n~é~~;")));
    seeds
}
