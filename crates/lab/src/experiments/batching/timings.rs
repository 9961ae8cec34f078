//! Times by batch size, as a table and as plots.

use sigsieve_cli::bench::schemes::Plan;

use crate::report::{Across, Axis, Cell, Plot, Series, Source, Table};

/// The series of every plot of times.
pub const ONE_BY_ONE: &str = "one by one";
/// The other one.
pub const IN_A_BATCH: &str = "in a batch";
/// Their unit.
pub const MILLISECONDS: &str = "ms for each signature";

/// Milliseconds for each signature of one scheme.
pub struct Timings {
    /// The scheme, as the paper calls it.
    pub name: &'static str,
    /// One by one.
    pub each: f64,
    /// By batch size.
    pub batched: Vec<(u32, f64)>,
}

/// The lines of our measurements, and of the paper's where it has numbers.
pub struct Panel<'a> {
    /// This run's.
    pub ours: &'a Timings,
    /// It need not have all sizes.
    pub paper: Option<Timings>,
}

impl Timings {
    /// The time in a batch of this size, if there is one.
    pub fn at(&self, size: u32) -> Option<f64> {
        self.batched.iter().find(|&&(known, _)| known == size).map(|&(_, time)| time)
    }

    fn sizes(&self) -> impl Iterator<Item = u32> {
        self.batched.iter().map(|&(size, _)| size)
    }
}

impl Panel<'_> {
    fn sides(&self) -> impl Iterator<Item = (Source, &Timings)> {
        self.paper.iter().map(|paper| (Source::Paper, paper)).chain([(Source::Ours, self.ours)])
    }

    /// Time by batch size.
    pub fn plot(&self) -> Plot {
        let lines = |(source, timings): (Source, &Timings)| {
            let each = self.ours.sizes().map(|_| Some(timings.each)).collect();
            let batched = self.ours.sizes().map(|size| timings.at(size)).collect();
            [
                Series { name: IN_A_BATCH.into(), source, values: batched },
                Series { name: ONE_BY_ONE.into(), source, values: each },
            ]
        };
        let has_points = |series: &Series| series.values.iter().any(Option::is_some);
        Plot {
            title: self.ours.name.into(),
            across: Across::Numbers(
                Axis::Logarithmic("signatures in a batch".into()),
                self.ours.sizes().map(f64::from).collect(),
            ),
            values: Axis::Logarithmic(MILLISECONDS.into()),
            series: self.sides().flat_map(lines).filter(has_points).collect(),
        }
    }
}

/// A column for each side of each panel, and a row for each size.
pub fn table(caption: &str, panels: &[Panel<'_>]) -> Table {
    let columns: Vec<_> = panels.iter().flat_map(Panel::sides).collect();
    let row = |name: String, time: &dyn Fn(&Timings) -> Option<f64>| {
        let cell = |&(source, timings): &(Source, &Timings)| match source {
            Source::Paper => Cell::paper(time(timings)),
            Source::Ours => Cell::ours(time(timings)),
        };
        [name.into()].into_iter().chain(columns.iter().map(cell)).collect()
    };
    let mut rows = vec![row(ONE_BY_ONE.into(), &|timings| Some(timings.each))];
    rows.extend(panels[0].ours.sizes().map(|size| row(size.to_string(), &|one| one.at(size))));
    let names = columns.iter().map(|(_, timings)| timings.name);
    let headings = ["batch"].into_iter().chain(names).map(String::from).collect();
    Table { caption: caption.into(), headings, rows }
}

/// How our side of such times is measured.
pub fn method(plan: &Plan) -> String {
    format!(
        "Ours is on BLS12-381, on one thread, with messages of 100 bytes and weights of 128 bits: the \
         median of {} interleaved runs, from encoded signatures to checked verdicts. One by one is \
         the plain verification on blst's operations, over {} signatures. The verifiers have seen \
         and checked the keys before, but plain BLS checks its key each time.",
        plan.runs, plan.alone
    )
}
