//! From equations to the cheapest batch equation.

mod cover;
mod exponent;
mod merge;
mod normal;
mod steps;

pub use exponent::Exponent;
use merge::Merging;
pub(crate) use normal::expand;
pub use normal::{Base, Term};
pub(crate) use steps::weight;
pub use steps::{Step, Technique};

use crate::{Circuit, Condition, Costs, Id, Op, Result, Tally};

/// What the batch equation should have the least of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Minimize {
    /// Time, by the table of costs.
    #[default]
    Time,
    /// Miller loops. Ties go to the fewest powers in G2.
    Pairings,
}

/// What to optimise for.
#[derive(Clone, Debug)]
pub struct Goal {
    /// The signatures of a batch.
    pub batch_size: u32,
    /// The measure.
    pub minimize: Minimize,
    /// The prices.
    pub costs: Costs,
}

/// The terms that share one argument.
#[derive(Clone, Debug)]
pub struct Pairing {
    /// That argument. If it varies, there is one such pairing for each signature.
    pub centre: Id,
    /// The terms.
    pub terms: Vec<Term>,
}

/// Every term of every equation, once.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Those that take Miller loops.
    pub pairings: Vec<Pairing>,
    /// Those that are powers in GT, of an input or of a pairing of constants.
    pub powers: Vec<Term>,
}

/// A batch equation, with the steps that lead to it.
#[derive(Clone, Debug, Default)]
pub struct Derivation {
    /// For each equation, what is 1 exactly if it holds or is not required.
    pub normal: Vec<Id>,
    /// None if there are no equations. The last is the batch equation.
    pub steps: Vec<Step>,
    /// The last step, as data.
    pub plan: Plan,
}

/// How much to do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// Compare all forms, and keep every step.
    Proof,
    /// The form for the engine, which sees at run time what is shared, and the last step alone.
    Running,
}

pub(crate) fn optimise(
    circuit: &mut Circuit,
    equations: &[Condition],
    goal: &Goal,
    purpose: Purpose,
) -> Result<Derivation> {
    if equations.is_empty() {
        return Ok(Derivation::default());
    }
    let has_cached =
        purpose == Purpose::Proof && circuit.ids().any(|id| circuit[id].op == Op::Cached);
    let mut best: Option<((u64, f64), _)> = None;
    for opens_cached in [true, false].into_iter().take(1 + usize::from(has_cached)) {
        let terms = expand(circuit, equations, opens_cached)?;
        for merging in [Merging::Alike, Merging::Any] {
            let merged = merge::merge(circuit, terms.clone(), merging);
            let plan = cover::plan(circuit, &merged, goal);
            let product = plan.node(circuit);
            let tally = Tally::of(circuit, [product], &[]);
            let pairings = if goal.minimize == Minimize::Pairings {
                tally.at(goal.batch_size).pairings
            } else {
                0
            };
            let price = (pairings, tally.time(goal.batch_size, &goal.costs));
            // Merging more can only help where a signature has a pairing of its own, or few share one.
            let is_settled = purpose == Purpose::Running
                || tally.each.pairings == 0 && tally.once.pairings <= goal.batch_size.into();
            if best.as_ref().is_none_or(|(least, _)| price < *least) {
                best = Some((price, (terms.clone(), merged, plan, product)));
            }
            if is_settled {
                break;
            }
        }
    }
    let (_, (terms, merged, plan, product)) = best.expect("one form was tried");
    let normal = steps::equations(circuit, &terms, equations.len());
    let steps = match purpose {
        Purpose::Proof => steps::derive(circuit, &normal, &merged, &plan),
        Purpose::Running => vec![Step { techniques: Vec::new(), product }],
    };
    Ok(Derivation { normal, steps, plan })
}
