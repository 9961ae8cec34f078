//! The measurements, beside the paper's figures.

use super::curves::{Curve, Shapes};
use super::job::Job;
use crate::report::{Across, Axis, Cell, Plot, Series, Source, Table};

fn table<const N: usize>(
    caption: &str,
    headings: [&str; N],
    rows: impl Iterator<Item = [Cell; N]>,
) -> Table {
    Table {
        caption: caption.into(),
        headings: headings.map(String::from).into(),
        rows: rows.map(Vec::from).collect(),
    }
}

fn million_ticks(curve: &Curve) -> Option<f64> {
    curve.pairing.ticks().map(|ticks| ticks / 1e6)
}

pub fn plot(curves: &[Curve]) -> Plot {
    let series = |source, value: fn(&Curve) -> Option<f64>| Series {
        name: "pairing".into(),
        source,
        values: curves.iter().map(value).collect(),
    };
    Plot {
        title: "One pairing".into(),
        across: Across::Names(curves.iter().map(|curve| curve.name.into()).collect()),
        values: Axis::Linear("millions of cycles or ticks".into()),
        series: vec![
            series(Source::Paper, |curve| Some(curve.paper_pairing)),
            series(Source::Ours, million_ticks),
        ],
    }
}

pub fn times(curves: &[Curve]) -> Table {
    let row = |curve: &Curve| {
        let goal = curve.goal.zip(million_ticks(curve)).map_or(Cell::Empty, |(divisor, ticks)| {
            let most = curve.paper_pairing / divisor;
            format!("at most {most:.2}: {}", if ticks <= most { "met" } else { "missed" }).into()
        });
        [
            curve.name.into(),
            Cell::Paper(curve.paper_product),
            Cell::ours(curve.product.ticks().map(|ticks| ticks / 1e3)),
            Cell::Paper(curve.paper_pairing),
            Cell::ours(million_ticks(curve)),
            goal,
            Cell::Ours(curve.pairing.seconds() * 1e3),
        ]
    };
    table(
        "Cycles or ticks: thousands for a product, and millions for a pairing",
        ["curve", "product", "product", "pairing", "pairing", "goal", "pairing in ms"],
        curves.iter().map(row),
    )
}

pub fn kernels(curves: &[Curve]) -> Table {
    let all = curves.iter().flat_map(|curve| curve.kernels.iter().map(|twins| (curve.name, twins)));
    let rows = all.map(|(curve, twins)| {
        let (vector, portable) =
            (twins.vector.as_ref().map(Job::seconds), twins.portable.seconds());
        [
            format!("{curve}: {}", twins.name).into(),
            Cell::ours(vector.map(|seconds| seconds * 1e9)),
            Cell::Ours(portable * 1e9),
            Cell::ours(vector.map(|seconds| portable / seconds)),
        ]
    });
    table(
        "Each vector kernel and its portable twin, in nanoseconds",
        ["operation", "vector", "portable", "ratio"],
        rows,
    )
}

pub fn counts(curves: &[Curve]) -> Table {
    let rows = curves.iter().filter_map(|curve| {
        let count = curve.count.as_ref()?;
        Some([
            curve.name.into(),
            count.rounds.to_string().into(),
            Cell::Paper(count.paper_total),
            Cell::Ours(count.ours as f64),
            Cell::Paper(count.paper_each_round),
            Cell::Ours(count.ours as f64 / f64::from(count.rounds)),
        ])
    });
    table(
        "Products in F_q for a pairing",
        ["curve", "rounds", "in all", "in all", "a round", "a round"],
        rows,
    )
}

pub fn shapes(shapes: &[Shapes]) -> Table {
    let degenerate = &shapes[0];
    let rows = shapes.iter().map(|row| {
        let paper = |factor| Cell::paper(row.is_general.then_some(factor));
        [
            row.name.as_str().into(),
            Cell::Ours(row.pairing.seconds() * 1e3),
            paper(3.4),
            Cell::Ours(row.pairing.seconds() / degenerate.pairing.seconds()),
            Cell::Ours(row.products as f64),
            paper(4.0),
            Cell::Ours(row.products as f64 / degenerate.products as f64),
        ]
    });
    table(
        "A pairing on C by the shapes of its divisors, with factors over two degenerate ones",
        [
            "divisors",
            "ms",
            "factor in time",
            "factor in time",
            "products",
            "factor in products",
            "factor in products",
        ],
        rows,
    )
}
