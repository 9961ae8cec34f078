//! The comparison's chart, as SVG: a row of marks for each scheme, and a panel for each list.

use super::results::{ListCost, ListTimes, Measured, Samples};
use crate::bench::svg::{STROKES, document, heading, line, placed, round_numbers, stroke, text};

const WIDTH: f64 = 1000.0;
/// Room for the names of the schemes.
const NAMES: f64 = 115.0;
const ROW: f64 = 20.0;
const LIST_COLUMNS: usize = 4;
const LIST_HEIGHT: f64 = 170.0;
const GRID: &str = r##"stroke="#ddd""##;
/// A circle, a square and a triangle, so that colour is not all that tells series apart.
const SHAPES: [&str; 3] =
    ["m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0", "m-4-4h8v8h-8z", "m0-5l5 9h-10z"];

type Series = (&'static str, fn(&Measured) -> Option<f64>);
type Panel = (&'static str, &'static [Series]);

const TIMES: &[Panel] = &[
    (
        "Signing, ms",
        &[
            ("plain", |one| milliseconds(&one.microseconds.sign)),
            ("partial token", |one| milliseconds(&one.microseconds.sign_partial)),
            ("full token", |one| milliseconds(&one.microseconds.sign_full)),
        ],
    ),
    (
        "Verifying, ms for each signature",
        &[
            ("one by one", |one| milliseconds(&one.microseconds.verify)),
            ("in a batch", |one| milliseconds(&one.microseconds.batch)),
        ],
    ),
];

const OTHER_COSTS: &[Panel] = &[
    (
        "Setup and join, ms",
        &[
            ("setup", |one| milliseconds(&one.microseconds.setup)),
            ("join", |one| milliseconds(&one.microseconds.join)),
        ],
    ),
    ("Size, bytes", &[("signature", |one| Some(one.signature_bytes as f64))]),
    (
        "Memory, KiB",
        &[
            ("signer", |one| one.signer_kib.map(|size| size as f64)),
            ("batch verifier", |one| one.verifier_kib.map(|size| size as f64)),
        ],
    ),
];

fn milliseconds(samples: &Samples) -> Option<f64> {
    samples.median().map(|time| time / 1e3)
}

fn mark(series: usize, x: f64, y: f64) -> String {
    let (shape, (colour, _)) = (SHAPES[series], STROKES[series]);
    format!(r#"<path d="M{x:.1} {y:.1}{shape}" fill="{colour}" fill-opacity="0.85"/>"#)
}

fn legend(middle: f64, y: f64, names: &[&str]) -> String {
    let step = 110.0;
    let left = middle - step * names.len() as f64 / 2.0 + 20.0;
    let entry = |(series, name)| {
        let x = left + step * series as f64;
        mark(series, x, y - 4.0) + &text(x + 10.0, y, "start", name)
    };
    names.iter().enumerate().map(entry).collect()
}

/// A logarithmic scale, with a row for each scheme.
fn comparison(schemes: &[Measured], (title, series): Panel, width: f64) -> Vec<String> {
    let points: Vec<_> = (series.iter().enumerate())
        .flat_map(|(index, (_, value))| {
            let rows = schemes.iter().enumerate();
            rows.filter_map(move |(row, one)| Some((index, row, value(one)?.log10())))
        })
        .filter(|(.., logarithm)| logarithm.is_finite())
        .collect();
    let logarithms = || points.iter().map(|&(.., logarithm)| logarithm);
    let least = logarithms().reduce(f64::min).unwrap_or(0.0).floor();
    let most = logarithms().fold(least + 1.0, f64::max).ceil();
    let x = |logarithm: f64| 15.0 + (width - 45.0) * (logarithm - least) / (most - least);
    let y = |row: usize| 50.0 + ROW * row as f64;

    let (middle, bottom) = (x((least + most) / 2.0), y(schemes.len()));
    let names: Vec<_> = series.iter().map(|&(name, _)| name).collect();
    let mut parts = vec![heading(middle, 10.0, title), legend(middle, 30.0, &names)];
    for power in least as i32..=most as i32 {
        let at = x(power.into());
        let label = match 10f64.powi(power.abs()) {
            size if power < 0 => (1.0 / size).to_string(),
            size if power >= 3 => format!("{}k", size / 1e3),
            size => size.to_string(),
        };
        parts.push(line([(at, 40.0), (at, bottom - 10.0)], GRID));
        parts.push(text(at, bottom + 5.0, "middle", label));
    }
    parts.extend((0..schemes.len()).map(|row| line([(x(least), y(row)), (x(most), y(row))], GRID)));
    parts.extend(points.iter().map(|&(series, row, value)| mark(series, x(value), y(row))));
    parts
}

fn comparisons(schemes: &[Measured], panels: &[Panel]) -> Vec<String> {
    let width = (WIDTH - NAMES) / panels.len() as f64;
    let names = (schemes.iter().enumerate())
        .map(|(row, one)| text(NAMES, 54.0 + ROW * row as f64, "end", one.scheme));
    let panels = panels.iter().enumerate().map(|(place, &panel)| {
        placed(NAMES + width * place as f64, 0.0, &comparison(schemes, panel, width))
    });
    names.chain(panels).collect()
}

/// Both scales are linear, so that a cost for each entry is a slope.
fn growth(scheme: &str, list: &ListCost) -> Vec<String> {
    let curve = |samples: fn(&ListTimes) -> &Samples| -> Vec<_> {
        let point = |times: &ListTimes| Some((times.entries as f64, milliseconds(samples(times))?));
        list.microseconds.iter().filter_map(point).collect()
    };
    let curves = [curve(|at| &at.verify), curve(|at| &at.batch), curve(|at| &at.sign)];
    let (longest, slowest) = (curves.iter().flatten())
        .fold((1.0, 1.0), |(x, y): (f64, f64), point| (x.max(point.0), y.max(point.1)));
    let top = round_numbers(slowest, f64::INFINITY).next().unwrap_or(slowest);
    let x = |entries: f64| 50.0 + 175.0 * entries / longest;
    let y = |time: f64| 135.0 - 110.0 * time / top;

    let mut parts = vec![heading(x(longest / 2.0), 12.0, &format!("{scheme}: {}s", list.kind))];
    for tick in [0.0, top / 2.0, top] {
        parts.push(line([(x(0.0), y(tick)), (x(longest), y(tick))], GRID));
        parts.push(text(x(0.0) - 9.0, y(tick) + 4.0, "end", tick));
    }
    parts.extend(curves[0].iter().map(|&(entries, _)| text(x(entries), 152.0, "middle", entries)));
    for (series, curve) in curves.iter().enumerate().filter(|(_, curve)| !curve.is_empty()) {
        let points = || curve.iter().map(|&(entries, time)| (x(entries), y(time)));
        parts.push(line(points(), &stroke(series)));
        parts.extend(points().map(|(x, y)| mark(series, x, y)));
    }
    parts
}

pub(super) fn draw(schemes: &[Measured]) -> String {
    let title = "Group signatures on one thread, on logarithmic scales";
    let (mut parts, mut height) = (Vec::new(), 45.0);
    for panels in [TIMES, OTHER_COSTS] {
        parts.push(placed(0.0, height, &comparisons(schemes, panels)));
        height += 80.0 + ROW * schemes.len() as f64;
    }
    let lists: Vec<_> = (schemes.iter())
        .flat_map(|one| one.lists.iter().map(|list| growth(one.scheme, list)))
        .collect();
    if !lists.is_empty() {
        let caption = "Milliseconds for each signature, by the entries in a revocation list";
        parts.push(text(WIDTH / 2.0, height + 10.0, "middle", caption));
        parts.push(legend(WIDTH / 2.0, height + 30.0, &["one by one", "in a batch", "signing"]));
        height += 45.0;
    }
    for row in lists.chunks(LIST_COLUMNS) {
        let left = |place: usize| WIDTH * place as f64 / LIST_COLUMNS as f64;
        parts.extend(row.iter().enumerate().map(|(place, one)| placed(left(place), height, one)));
        height += LIST_HEIGHT;
    }
    document(WIDTH, height, title, &parts)
}
