//! Tables 5, 6, 9 and 10: how many times faster a batch is than its signatures one by one.

use sigsieve_ecdsa::Algorithm;

use super::batch::Test;
use super::family::{Family, PLOTTED};
use super::layout::{self, Both, cells};
use super::published;
use super::timings::{Signers, Timings};
use crate::report::{Axis, Cell, Exhibit, Table};

/// With the word in the published series, and words for people.
const SIGNERS: [(Signers, &str, &str); 2] =
    [(Signers::Same, "same", "one signer"), (Signers::Different, "different", "t signers")];

fn axis() -> Axis {
    Axis::Linear("times as fast as one by one".into())
}

fn twice(names: &[impl AsRef<str>]) -> Vec<String> {
    names.iter().flat_map(|name| [name.as_ref(); 2].map(String::from)).collect()
}

/// The greatest speed-up of an algorithm that needs no extra bit, and where it is, in words.
fn record(
    family: &Family,
    curves: &[Timings],
    speedup: &dyn Fn(&Timings, Algorithm, &str, usize) -> Option<f64>,
) -> String {
    let mut best = (0.0, String::new());
    for timings in curves {
        for &t in &timings.sizes {
            for (algorithm, name) in family.algorithms(t) {
                let value = speedup(timings, algorithm, name, t).unwrap_or(0.0);
                if algorithm != Algorithm::NPrime && value > best.0 {
                    best = (value, format!("{value:.2} ({name} on {} at t = {t})", timings.curve));
                }
            }
        }
    }
    best.1
}

/// What the paper's table would be with sigsieve's multipliers and checks.
fn repaired(family: &Family, curves: &[Timings]) -> Table {
    let (mut headings, mut columns) = (Vec::new(), Vec::new());
    for (signers, _, who) in SIGNERS {
        for (algorithm, name) in family.algorithms(2) {
            headings.push(format!("{name}, {who}"));
            columns.push((Test::Repaired(algorithm), signers));
        }
    }
    let caption = "Speed-up with multipliers, as sigsieve runs the algorithms. They have 128 + t \
        bits, or 128 for N′, and every r is tested for belonging to a point of the subgroup.";
    layout::table(caption.into(), headings, curves, &|timings, t| {
        let speedups = columns.iter().map(|&(test, signers)| timings.speedup(test, signers, t));
        speedups.map(Cell::ours).collect()
    })
}

pub(super) fn all(family: &Family, curves: &[Timings]) -> Exhibit {
    let (algorithms, names): (Vec<_>, Vec<_>) = family.algorithms(2).into_iter().unzip();
    let (number, plotted) = (family.tables.speedups, &curves[PLOTTED]);
    let (mut plots, mut tables, mut differences) = (Vec::new(), Vec::new(), Vec::new());
    for (signers, word, who) in SIGNERS {
        let both = |timings: &Timings, algorithm, name: &str, t| -> Both {
            let paper = published::at(number, timings.curve, &format!("{name} {word}"), t);
            [paper, timings.speedup(Test::Unrandomised(algorithm), signers, t)]
        };
        let at =
            |timings: &Timings, place: usize, t| both(timings, algorithms[place], names[place], t);

        let title = format!("{}, {who}, no multipliers", plotted.curve);
        plots.push(layout::plot(title, axis(), &plotted.sizes, &names, &|place, t| {
            at(plotted, place, t)
        }));
        let caption = format!("Speed-up without multipliers, for {who}.");
        let headings = [vec!["ideal".into()], twice(&names)].concat();
        tables.push(layout::table(caption, headings, curves, &|timings, t| {
            let products = if signers == Signers::Same { 2 } else { t + 1 };
            let mut row = vec![Cell::from(format!("{:.2}", (2 * t) as f64 / products as f64))];
            row.extend((0..names.len()).flat_map(|place| cells(at(timings, place, t))));
            row
        }));

        let [in_paper, here] = [0, 1].map(|side| {
            record(family, curves, &|timings, algorithm, name, t| {
                both(timings, algorithm, name, t)[side]
            })
        });
        let safely = record(family, curves, &|timings, algorithm, _, t| {
            timings.speedup(Test::Repaired(algorithm), signers, t)
        });
        differences.push(format!(
            "For {who} and without the extra bit of N′, the best of these sizes is {in_paper} in \
             the paper, and {here} here. With sigsieve's multipliers it is {safely}."
        ));
    }
    tables.push(repaired(family, curves));
    differences.push(format!(
        "The paper's entries agree to 1.5% with 2t·M / (k·M + overhead), for M from Table {}, the \
         overhead from Table {}, and k = 2 or t + 1. So the gaps follow from those in the \
         overheads. Ours are timed whole, and can pass the ideal 2t / k by noise, or because the \
         multiplications of one batch share their inversions.",
        family.tables.operations, family.tables.overheads
    ));
    differences.push(
        "Without multipliers all of these algorithms accept forgeries, as the last exhibit shows. \
         Only the last table is of verifiers that can be used."
            .into(),
    );
    Exhibit {
        label: format!("Table {number}"),
        title: format!("Speed-up of each algorithm, on {}", family.name),
        method: "The baseline is the paper's: two scalar multiplications for each signature, with \
            no tables. Batch and baseline use the same routine for those, and both start from u \
            and v, after hashing. Each figure is the median of the rounds' own ratios."
            .into(),
        plots,
        tables,
        differences,
    }
}

/// The series of one curve in Table 6 or 10: each heading, the paper's name for it, and our test.
fn lengths(family: &Family, curve: &str) -> Vec<(String, String, Test)> {
    let mut series = vec![("none".into(), "none".into(), Test::Unrandomised(Algorithm::S2Prime))];
    for bits in published::multiplier_bits(family.tables.randomised, curve) {
        series.push((format!("{bits} bits"), bits.to_string(), Test::Randomised(bits)));
    }
    series
}

pub(super) fn randomised(family: &Family, curves: &[Timings]) -> Exhibit {
    let number = family.tables.randomised;
    let (mut plots, mut tables) = (Vec::new(), Vec::new());
    for (index, timings) in curves.iter().enumerate() {
        let (curve, series) = (timings.curve, lengths(family, timings.curve));
        let names: Vec<_> = series.iter().map(|(heading, ..)| heading).collect();
        let both = |place: usize, t| -> Both {
            let (_, name, test) = &series[place];
            [published::at(number, curve, name, t), timings.speedup(*test, Signers::Same, t)]
        };
        let caption = format!("Speed-up of S2′ on {curve}, by the length of the multipliers.");
        tables.push(layout::table(
            caption,
            twice(&names),
            std::slice::from_ref(timings),
            &|_, t| (0..names.len()).flat_map(|place| cells(both(place, t))).collect(),
        ));
        // The largest curve has two lengths to compare.
        if index == PLOTTED || index == curves.len() - 1 {
            plots.push(layout::plot(curve.into(), axis(), &timings.sizes, &names, &both));
        }
    }

    let (curve, earlier) = (curves[PLOTTED].curve, family.tables.speedups);
    let [there, here] = [(earlier, "S2′ same"), (number, "none")]
        .map(|(table, name)| published::at(table, curve, name, 7).expect("both are published"));
    Exhibit {
        label: format!("Table {number}"),
        title: format!("What multipliers cost S2′, on {}", family.name),
        method: format!(
            "One signer, against the baseline of Table {earlier}. Each x(R) is replaced by x(ξ·R) \
             for a random ξ of the paper's length, without finding any y."
        ),
        plots,
        tables,
        differences: vec![
            format!(
                "A multiplier costs each signature a short scalar multiplication, so a batch no \
                 longer tends to a fixed cost for one signer. {}",
                family.multiples
            ),
            format!(
                "The paper's column without multipliers is not that of its Table {earlier}, and it \
                 gives no reason: on {curve} at t = 7 it has {here:.2} here and {there:.2} there. \
                 Ours is one measurement, shown in both."
            ),
            format!(
                "Multipliers of l bits do not give the paper's bound of 2^−l, because a forger has \
                 2^t choices of signs after they are drawn. sigsieve's have 128 + t bits, and \
                 their figures are with Table {earlier}."
            ),
        ],
    }
}
