//! The parts of a chart.

use std::fmt::Display;

use crate::escape::Plain;

/// A colour and its dashes. Lines are told apart by both, for print and for all eyes.
pub(super) const STROKES: [(&str, &str); 3] =
    [("#0072b2", "none"), ("#d55e00", "8 4"), ("#009e73", "2 3")];

/// XML has no way to write most control characters.
fn escaped(content: impl Display) -> String {
    let plain = Plain(&content.to_string()).to_string();
    plain.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// A whole file, with its title at the top.
pub(super) fn document(width: f64, height: f64, title: &str, parts: &[String]) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">
<title>{}</title><rect width="{width}" height="{height}" fill="white"/>
{}
{}
</svg>
"#,
        escaped(title),
        text(width / 2.0, 22.0, "middle", title),
        parts.join("\n")
    )
}

pub(super) fn placed(x: f64, y: f64, parts: &[String]) -> String {
    format!("<g transform=\"translate({x:.1} {y:.1})\">\n{}\n</g>", parts.join("\n"))
}

pub(super) fn text(x: f64, y: f64, anchor: &str, content: impl Display) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#, escaped(content))
}

pub(super) fn heading(x: f64, y: f64, content: &str) -> String {
    format!(r#"<g font-weight="bold">{}</g>"#, text(x, y, "middle", content))
}

/// A piece of one of the [`STROKES`], and what it stands for.
pub(super) fn legend_entry(x: f64, y: f64, series: usize, name: &str) -> String {
    line([(x, y), (x + 30.0, y)], &stroke(series)) + &text(x + 38.0, y + 4.0, "start", name)
}

pub(super) fn line(points: impl IntoIterator<Item = (f64, f64)>, attributes: &str) -> String {
    let points: Vec<_> = points.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    format!(r#"<polyline points="{}" {attributes}/>"#, points.join(" "))
}

pub(super) fn stroke(series: usize) -> String {
    let (colour, dashes) = STROKES[series];
    format!(r#"fill="none" stroke="{colour}" stroke-width="2.5" stroke-dasharray="{dashes}""#)
}

/// 1, 2, 5, 10, 20 and so on, within a range.
pub(super) fn round_numbers(least: f64, most: f64) -> impl Iterator<Item = f64> {
    let all = (0..8).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
    all.filter(move |number| (least..=most).contains(number))
}
