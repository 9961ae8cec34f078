//! The schemes' chart, as SVG: a panel for each, with both scales logarithmic.

use super::Curve;
use crate::bench::svg::{
    document, heading, legend_entry, line, placed, round_numbers, stroke, text,
};

const COLUMNS: usize = 4;
const WIDTH: f64 = 250.0;
const HEIGHT: f64 = 190.0;
const HEADING: f64 = 60.0;
/// The plot within a panel.
const LEFT: f64 = 58.0;
const RIGHT: f64 = 235.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = 160.0;

fn panel(curve: &Curve) -> Vec<String> {
    let times = || curve.batched.iter().map(|&(_, time)| time).chain([curve.each]);
    let (least, most) =
        (times().fold(f64::INFINITY, f64::min) / 1.5, times().fold(1.0, f64::max) * 1.5);
    let largest = curve.batched.iter().map(|&(size, _)| f64::from(size)).fold(2.0, f64::max);
    let x = |size: f64| LEFT + (RIGHT - LEFT) * size.ln() / largest.ln();
    let y = |time: f64| BOTTOM - (BOTTOM - TOP) * (time / least).ln() / (most / least).ln();

    let mut parts = vec![heading((LEFT + RIGHT) / 2.0, 16.0, &curve.name)];
    for tick in round_numbers(least, most) {
        parts.extend([
            line([(LEFT, y(tick)), (RIGHT, y(tick))], r##"stroke="#ccc""##),
            text(LEFT - 6.0, y(tick) + 4.0, "end", tick),
        ]);
    }
    for tick in round_numbers(1.0, largest).step_by(3) {
        parts.extend([
            line([(x(tick), TOP), (x(tick), BOTTOM)], r##"stroke="#ccc""##),
            text(x(tick), BOTTOM + 15.0, "middle", tick),
        ]);
    }
    parts.push(line(
        curve.batched.iter().map(|&(size, time)| (x(size.into()), y(time))),
        &stroke(0),
    ));
    parts.push(line([(LEFT, y(curve.each)), (RIGHT, y(curve.each))], &stroke(1)));
    parts
}

pub(super) fn draw(curves: &[Curve]) -> String {
    let (width, height) =
        (WIDTH * COLUMNS as f64, HEADING + HEIGHT * curves.len().div_ceil(COLUMNS) as f64);
    let title = "Microseconds for each signature, by batch size, on one thread";
    let mut parts = vec![
        legend_entry(width / 2.0 - 130.0, 42.0, 0, "in a batch"),
        legend_entry(width / 2.0 + 20.0, 42.0, 1, "one by one"),
    ];
    for (place, curve) in curves.iter().enumerate() {
        let (left, top) =
            (WIDTH * (place % COLUMNS) as f64, HEADING + HEIGHT * (place / COLUMNS) as f64);
        parts.push(placed(left, top, &panel(curve)));
    }
    document(width, height, title, &parts)
}
