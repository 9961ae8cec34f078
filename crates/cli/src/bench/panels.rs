//! The schemes' chart, as SVG: a panel for each, with both scales logarithmic.

use super::schemes::Curve;
use super::svg::{STROKES, line, round_numbers, stroke, text};

const COLUMNS: usize = 4;
const WIDTH: f64 = 250.0;
const HEIGHT: f64 = 190.0;
const HEADING: f64 = 60.0;
/// The plot within a panel.
const LEFT: f64 = 58.0;
const RIGHT: f64 = 235.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = 160.0;

fn panel(curve: &Curve) -> String {
    let times = || curve.batched.iter().map(|&(_, time)| time).chain([curve.each]);
    let (least, most) =
        (times().fold(f64::INFINITY, f64::min) / 1.5, times().fold(1.0, f64::max) * 1.5);
    let largest = curve.batched.iter().map(|&(size, _)| f64::from(size)).fold(2.0, f64::max);
    let x = |size: f64| LEFT + (RIGHT - LEFT) * size.ln() / largest.ln();
    let y = |time: f64| BOTTOM - (BOTTOM - TOP) * (time / least).ln() / (most / least).ln();

    let mut parts = vec![format!(
        r#"<g font-weight="bold">{}</g>"#,
        text((LEFT + RIGHT) / 2.0, 16.0, "middle", &curve.name)
    )];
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
        &stroke(STROKES[0]),
    ));
    parts.push(line([(LEFT, y(curve.each)), (RIGHT, y(curve.each))], &stroke(STROKES[1])));
    parts.join("\n")
}

pub(super) fn draw(curves: &[Curve]) -> String {
    let (width, height) =
        (WIDTH * COLUMNS as f64, HEADING + HEIGHT * curves.len().div_ceil(COLUMNS) as f64);
    let title = "Microseconds for each signature, by batch size, on one thread";
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">"#
        ),
        format!(r#"<title>{title}</title><rect width="{width}" height="{height}" fill="white"/>"#),
        text(width / 2.0, 22.0, "middle", title),
    ];
    for ((name, style), left) in ["in a batch", "one by one"]
        .into_iter()
        .zip(STROKES)
        .zip([width / 2.0 - 130.0, width / 2.0 + 20.0])
    {
        parts.extend([
            line([(left, 42.0), (left + 30.0, 42.0)], &stroke(style)),
            text(left + 38.0, 46.0, "start", name),
        ]);
    }
    for (place, curve) in curves.iter().enumerate() {
        let (left, top) =
            (WIDTH * (place % COLUMNS) as f64, HEADING + HEIGHT * (place / COLUMNS) as f64);
        parts.push(format!("<g transform=\"translate({left} {top})\">\n{}\n</g>", panel(curve)));
    }
    parts.join("\n") + "\n</svg>\n"
}
