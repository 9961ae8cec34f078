//! The attack's chart, as SVG: throughput on a logarithmic scale, over the share of forgeries.

use sigsieve::Scheme;

use super::{STRATEGIES, Step};
use crate::bench::svg::{document, legend_entry, line, round_numbers, stroke, text};

const LEFT: f64 = 80.0;
const RIGHT: f64 = 680.0;
const TOP: f64 = 70.0;
const BOTTOM: f64 = 370.0;

pub(super) fn draw(scheme: &Scheme, seconds: &[Step]) -> String {
    let all = || seconds.iter().flat_map(|second| second.throughputs);
    let (least, most) =
        (all().fold(f64::INFINITY, f64::min).max(1.0) / 1.5, all().fold(1.0, f64::max) * 1.5);
    let x = |second: usize| LEFT + (RIGHT - LEFT) * second as f64 / (seconds.len() - 1) as f64;
    let height = |share: f64| BOTTOM - (BOTTOM - TOP) * share;
    let y = |throughput: f64| height((throughput.max(least) / least).ln() / (most / least).ln());

    let title = format!("Throughput under attack: {scheme}, one signer, one thread");
    let forged =
        seconds.iter().enumerate().map(|(index, second)| (x(index), height(second.forged)));
    let mut parts = vec![
        text(380.0, 408.0, "middle", "seconds"),
        format!(
            r#"<g transform="rotate(-90)">{}{}</g>"#,
            text(-220.0, 20.0, "middle", "records a second"),
            text(-220.0, 742.0, "middle", "share forged (grey)")
        ),
        line(
            [(LEFT, BOTTOM)].into_iter().chain(forged).chain([(RIGHT, BOTTOM)]),
            r##"fill="#e8e8e8""##,
        ),
    ];
    for tick in round_numbers(least, most) {
        parts.extend([
            line([(LEFT, y(tick)), (RIGHT, y(tick))], r##"stroke="#ccc""##),
            text(LEFT - 8.0, y(tick) + 4.0, "end", tick),
        ]);
    }
    parts.extend([0, 25, 50].map(|percent| {
        text(RIGHT + 8.0, height(f64::from(percent) / 100.0) + 4.0, "start", format!("{percent}%"))
    }));
    parts.extend(
        (0..seconds.len())
            .step_by(seconds.len().div_ceil(10))
            .map(|second| text(x(second), BOTTOM + 18.0, "middle", second)),
    );
    for (index, name) in STRATEGIES.into_iter().enumerate() {
        let throughputs = seconds.iter().map(|second| y(second.throughputs[index]));
        parts.push(line((0..).map(x).zip(throughputs), &stroke(index)));
        parts.push(legend_entry(160.0 + 160.0 * index as f64, 46.0, index, name));
    }
    document(760.0, 420.0, &title, &parts)
}
