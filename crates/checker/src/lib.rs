//! Checks that a batch verifier decides what its statement says. It shares no code with the compiler.
//!
//! 1. The checks and equations together are equivalent to the statement.
//! 2. Every group element of the input has its membership tested, and each equation has a weight of
//!    its own with at least 128 bits.
//! 3. Every step is the product of the equations' quotients, each raised to its weight.
//!
//! The batch equation then always holds for valid signatures. If some signature fails an equation,
//! that quotient generates GT, whose order is prime, so at most one value of its weight makes the
//! product 1.

mod format;
mod logarithms;

use std::collections::{HashMap, HashSet};

pub use format::{Certificate, Clause, Equation, FORMAT, Literal, Node, Statement, Step, VERSION};
use logarithms::Logarithms;

/// Cutting a statement into more parts than this is refused.
const MOST_PARTS: usize = 4_000_000;

/// What is wrong with a certificate.
pub type Flaw = String;

fn ensure(holds: bool, flaw: impl FnOnce() -> Flaw) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(flaw()) }
}

fn is_group(node: &Node) -> bool {
    matches!(&*node.r#type, "G1" | "G2" | "GT")
}

/// A wrong certificate passes with probability below 2⁻¹²⁸.
pub fn check(certificate: &Certificate) -> Result<(), Flaw> {
    let Certificate { statement, equations, steps, .. } = certificate;
    ensure(certificate.format == FORMAT && certificate.version == VERSION, || {
        format!("it is not of version {VERSION} of this format")
    })?;
    let logarithms = Logarithms::of(&statement.nodes, &certificate.nodes)?;
    check_conditions(certificate)?;

    let members: HashSet<_> = certificate.members.iter().collect();
    for (place, node) in
        statement.nodes.iter().enumerate().filter(|(_, node)| node.op == "input" && is_group(node))
    {
        ensure(members.contains(&place), || {
            format!("the membership of input {place}, an element of {}, is not tested", node.r#type)
        })?;
    }
    ensure((128..=254).contains(&certificate.weight_bits), || {
        "weights must have 128 to 254 bits".into()
    })?;

    let (mut weights, mut weighted) = (HashSet::new(), logarithms::IDENTITY);
    for (equation, number) in equations.iter().zip(1..) {
        let (place, is_positive) = equation.clause.holds;
        let node = &statement.nodes[place];
        let is_equality =
            is_positive && node.op == "equal" && is_group(&statement.nodes[node.of[0]]);
        ensure(is_equality, || format!("equation {number} is no equality in a group"))?;
        let is_own =
            logarithms.node(equation.weight)?.op == "weight" && weights.insert(equation.weight);
        ensure(is_own, || format!("equation {number} has no weight of its own"))?;
        let quotient = logarithms.quotient(node.of[0], node.of[1], &equation.clause.when);
        ensure(logarithms.is_product(equation.normal, &quotient)?, || {
            format!("the normal form of equation {number} is wrong")
        })?;
        weighted = logarithms.add_weighted(&weighted, &quotient, equation.weight);
    }
    for (step, number) in steps.iter().zip(1..) {
        let is_of_one = number < steps.len() && logarithms.is_product(step.product, &weighted)?;
        ensure(is_of_one || logarithms.is_product_over_batch(step.product, &weighted)?, || {
            format!("step {number} does not follow")
        })?;
    }
    ensure(equations.is_empty() || !steps.is_empty(), || "there is no batch equation".into())
}

/// Cuts the statement by equivalences until each part is a check or an equation, and each of those
/// is a part.
fn check_conditions(certificate: &Certificate) -> Result<(), Flaw> {
    let Statement { nodes, accepts } = &certificate.statement;
    let literal = |(mut place, mut value): Literal| {
        while nodes[place].op == "not" {
            (place, value) = (nodes[place].of[0], !value);
        }
        (place, value)
    };
    let clause = |guards: &[Literal], more: &[Literal], holds| {
        let mut when: Vec<_> = guards.iter().chain(more).copied().collect();
        when.sort_unstable();
        when.dedup();
        Clause { when, holds }
    };
    let is_condition =
        |&accept: &usize| nodes.get(accept).is_some_and(|node| node.r#type == "Bool");
    ensure(!accepts.is_empty() && accepts.iter().all(is_condition), || {
        "the statement is no condition".into()
    })?;
    let listed = certificate
        .checks
        .iter()
        .chain(certificate.equations.iter().map(|equation| &equation.clause));
    let listed: HashSet<_> = listed.map(|listed| clause(&listed.when, &[], listed.holds)).collect();
    let cases: HashMap<_, _> = certificate.cases.iter().copied().collect();

    let (mut seen, mut work) = (HashSet::new(), 0);
    let mut open: Vec<_> =
        accepts.iter().map(|&accept| clause(&[], &[], literal((accept, true)))).collect();
    while let Some(part) = open.pop() {
        if !seen.insert(part.clone()) || listed.contains(&part) {
            continue;
        }
        let Clause { when, holds: (place, value) } = part;
        work += (1 + when.len()) * nodes[place].of.len();
        ensure(work <= MOST_PARTS, || "the statement is cut into too many parts".into())?;
        match (&*nodes[place].op, &nodes[place].of[..], cases.get(&place)) {
            ("all", parts, _) if value => {
                open.extend(parts.iter().map(|&part| clause(&when, &[], literal((part, true)))))
            }
            ("all", parts, Some(&kept)) if kept < parts.len() => {
                let mut others: Vec<_> = parts.iter().map(|&part| literal((part, true))).collect();
                let (kept, value) = others.remove(kept);
                open.push(clause(&when, &others, (kept, !value)));
            }
            ("select", &[choice, then, otherwise], _) => {
                let branch = |(taken, part)| {
                    clause(&when, &[literal((choice, taken))], literal((part, value)))
                };
                open.extend([(true, then), (false, otherwise)].map(branch));
            }
            _ => return Err(format!("the condition at node {place} is dropped")),
        }
    }
    ensure(listed.is_subset(&seen), || {
        "a condition is tested that the statement does not have".into()
    })
}
