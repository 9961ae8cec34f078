//! Table 2.

mod curves;
mod job;
mod tables;

use anyhow::{Context, Result};

use crate::experiments::Effort;
use crate::report::Exhibit;

/// Measures them.
pub fn run(effort: Effort) -> Result<Vec<Exhibit>> {
    let (mut curves, mut shapes) = (curves::curves(), curves::shapes());
    let turns = effort.pick(1, 101, 501);
    for _ in 0..turns {
        for curve in &mut curves {
            let kernels = (curve.kernels.iter_mut())
                .flat_map(|twins| twins.vector.iter_mut().chain([&mut twins.portable]));
            for job in kernels.chain([&mut curve.product, &mut curve.pairing]) {
                job.sample().context(curve.name)?;
            }
        }
        for row in &mut shapes {
            row.pairing.sample().with_context(|| row.name.clone())?;
        }
    }
    Ok(vec![Exhibit {
        label: "Table 2".into(),
        title: "A field product and a pairing on each curve".into(),
        method: format!(
            "The paper counts cycles on a 2.4 GHz Core 2. We count ticks of the time-stamp counter, \
             which only x86-64 has, on one thread. All operations take turns, and each figure is \
             the median of {turns}. A field operation is timed in a chain where each waits for the \
             last, and is checked against a second computation. A pairing includes its final \
             power, and is checked by bilinearity. The row of the genus-2 curve C is for two \
             degenerate divisors."
        ),
        plots: vec![tables::plot(&curves)],
        tables: vec![
            tables::times(&curves),
            tables::kernels(&curves),
            tables::counts(&curves),
            tables::shapes(&shapes),
        ],
        differences: DIFFERENCES.map(String::from).into(),
    }])
}

const DIFFERENCES: [&str; 6] = [
    "A tick is not a cycle. The counter runs at a fixed rate, while the core may run faster or \
     slower, or be shared. The goals are ours, and are set for a release build with vector kernels.",
    "The Core 2 has no carry-less multiplication, so the paper multiplies in characteristic 2 from \
     tables. Our vector kernels use that instruction, with Karatsuba's method. Nothing like it \
     exists for characteristic 3, where we too use tables, in registers twice as wide as the \
     paper's. So the order of the curves need not be the paper's.",
    "The portable twins are plain Rust, which the compiler may vectorise by itself. A sum on E2 is \
     so short that the call and the copies can outweigh the wider registers.",
    "The paper's BN figures are from earlier work, for the R-ate pairing in MIRACL on a processor \
     without mulx and adx. Ours are for the optimal ate pairing, whose loop has the same length.",
    "The paper's estimates of products cover the loop alone, and our counts the whole pairing but \
     for the inside of its one inversion in F_q. On E2 its total is for 14 products a round, before \
     the unrolling that gives 12.5. On C our round takes 64, since it multiplies by each of its two \
     sparse functions in 30.",
    "The paper did not time general divisors. It quotes a factor of 3.4, which Barreto, Galbraith, \
     Ó hÉigeartaigh and Scott measured over F_2^103, and a factor of 4 in products, for the explicit \
     formulas of Lee and Lee. We pair point by point, and the points share the squarings and the \
     final power. Conjugate points lie over F_q², and their functions multiply to a dense one, which \
     takes more products.",
];

#[cfg(test)]
mod tests {
    use super::job::Job;
    use super::*;
    use crate::report::Cell;

    #[test]
    fn smoke_run_fills_every_table() {
        let exhibit = run(Effort::Smoke).unwrap().remove(0);
        let lengths: Vec<_> = exhibit.tables.iter().map(|table| table.rows.len()).collect();
        assert_eq!(lengths, [4, 10, 3, 6]);
        for table in &exhibit.tables {
            for cell in table.rows.iter().flatten() {
                assert!(!matches!(cell, Cell::Ours(value) if !value.is_normal()), "{table:?}");
            }
        }
        for row in &exhibit.tables[2].rows {
            let [.., Cell::Paper(paper), Cell::Ours(ours)] = row[..] else { panic!("{row:?}") };
            assert!((0.9..1.1).contains(&(ours / paper)), "{row:?}");
        }
    }

    #[test]
    fn wrong_results_are_errors() {
        assert!(Job::chain(0, |value| value + 1, &|value| value + 1).sample().is_ok());
        assert!(Job::chain(0, |value| value + 1, &|value| value + 2).sample().is_err());
    }
}
