//! Tables and plots that set the paper's number beside ours, for each batch size.

use super::timings::Timings;
use crate::report::{Across, Axis, Cell, Plot, Series, Source, Table};

/// The paper's value and ours.
pub(super) type Both = [Option<f64>; 2];

pub(super) fn cells([paper, ours]: Both) -> [Cell; 2] {
    [Cell::paper(paper), Cell::ours(ours)]
}

/// A row for each curve and size.
pub(super) fn table(
    caption: String,
    headings: Vec<String>,
    curves: &[Timings],
    cells: &dyn Fn(&Timings, usize) -> Vec<Cell>,
) -> Table {
    let mut rows = Vec::new();
    for timings in curves {
        for &t in &timings.sizes {
            let name = Cell::from(format!("{}, t = {t}", timings.curve));
            rows.push([vec![name], cells(timings, t)].concat());
        }
    }
    Table { caption, headings: [vec!["batch".into()], headings].concat(), rows }
}

/// Two lines for each name. `both` takes the place of the name, and the size.
pub(super) fn plot(
    title: String,
    values: Axis,
    sizes: &[usize],
    names: &[impl AsRef<str>],
    both: &dyn Fn(usize, usize) -> Both,
) -> Plot {
    let mut series = Vec::new();
    for (place, name) in names.iter().enumerate() {
        for (side, source) in [Source::Paper, Source::Ours].into_iter().enumerate() {
            let values: Vec<_> = sizes.iter().map(|&t| both(place, t)[side]).collect();
            if values.iter().any(Option::is_some) {
                series.push(Series { name: name.as_ref().into(), source, values });
            }
        }
    }
    let sizes = sizes.iter().map(|&t| t as f64).collect();
    let across = Across::Numbers(Axis::Linear("signatures in a batch, t".into()), sizes);
    Plot { title, across, values, series }
}
