//! The parts of a chart.

use std::fmt::Display;

/// A colour and its dashes. Lines are told apart by both, for print and for all eyes.
pub(super) const STROKES: [(&str, &str); 3] =
    [("#0072b2", "none"), ("#d55e00", "8 4"), ("#009e73", "2 3")];

pub(super) fn text(x: f64, y: f64, anchor: &str, content: impl Display) -> String {
    let content =
        content.to_string().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{content}</text>"#)
}

pub(super) fn line(points: impl IntoIterator<Item = (f64, f64)>, attributes: &str) -> String {
    let points: Vec<_> = points.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    format!(r#"<polyline points="{}" {attributes}/>"#, points.join(" "))
}

pub(super) fn stroke((colour, dashes): (&str, &str)) -> String {
    format!(r#"fill="none" stroke="{colour}" stroke-width="2.5" stroke-dasharray="{dashes}""#)
}

/// 1, 2, 5, 10, 20 and so on, within a range.
pub(super) fn round_numbers(least: f64, most: f64) -> impl Iterator<Item = f64> {
    let all = (0..8).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
    all.filter(move |number| (least..=most).contains(number))
}
