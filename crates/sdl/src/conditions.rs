//! Cuts what a verifier accepts into equations, which can be batched, and checks, which cannot.
//!
//! Every cut is an equivalence, so nothing is dropped:
//!
//! - `a and b` holds if both do;
//! - `a or b` holds if `b` does when `a` fails;
//! - a choice holds if each branch does when it is taken.

use std::collections::{BTreeMap, HashSet};

use crate::{Circuit, Id, Op};

/// Past this many guards, a condition stays whole. Their number could otherwise grow without bound.
const MOST_GUARDS: usize = 16;
/// Past this many parts, the rest stay whole too.
const MOST_PARTS: usize = crate::limits::TERMS;

/// What must hold of a signature.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    /// It is required only if all of these hold. None of them has a pairing.
    pub when: Vec<Id>,
    /// For an equation, this is an [`Op::Equal`] in a group.
    pub holds: Id,
}

/// Conditions that all hold exactly if the verifier accepts.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    /// Those that are tested for each signature.
    pub checks: Vec<Condition>,
    /// Those that each get a weight, in the order of [`Op::Weight`].
    pub equations: Vec<Condition>,
    /// For each `or` that was cut, which operand is required when the others fail.
    pub(crate) cases: BTreeMap<Id, usize>,
}

impl Conditions {
    pub(crate) fn of(circuit: &mut Circuit, accepts: &[Id]) -> Self {
        let (mut conditions, mut seen) = (Self::default(), HashSet::new());
        let mut open: Vec<_> =
            accepts.iter().rev().map(|&holds| Condition { when: Vec::new(), holds }).collect();
        while let Some(mut condition) = open.pop() {
            condition.when.sort_unstable();
            condition.when.dedup();
            if !seen.insert(condition.clone()) {
                continue;
            }
            let may_cut =
                condition.when.len() < MOST_GUARDS && seen.len() + open.len() < MOST_PARTS;
            let (node, facts) = (&circuit[condition.holds], circuit.facts(condition.holds));
            if node.op == Op::Equal && facts.has_equation && circuit[node.operands[0]].ty.is_group()
            {
                conditions.equations.push(condition);
            } else if let Some(parts) =
                may_cut.then(|| conditions.cut(circuit, &condition)).flatten()
            {
                open.extend(parts.into_iter().rev());
            } else {
                conditions.checks.push(condition);
            }
        }
        conditions
    }

    fn cut(
        &mut self,
        circuit: &mut Circuit,
        Condition { when, holds }: &Condition,
    ) -> Option<Vec<Condition>> {
        let (id, is_positive) = circuit.literal(*holds);
        let node = circuit[id].clone();
        let is_dear: Vec<_> =
            node.operands.iter().map(|&operand| circuit.facts(operand).has_equation).collect();
        let guarded = |guards: &[Id], holds| Condition { when: [when, guards].concat(), holds };
        match (&node.op, &is_dear[..]) {
            (Op::All, _) if is_positive => {
                Some(node.operands.iter().map(|&part| guarded(&[], part)).collect())
            }
            (Op::All, _) if is_dear.iter().filter(|&&is_dear| is_dear).count() == 1 => {
                let (kept, mut guards) =
                    (is_dear.iter().position(|&is_dear| is_dear)?, node.operands);
                self.cases.insert(id, kept);
                let holds = circuit.not(guards.remove(kept));
                Some(vec![guarded(&guards, holds)])
            }
            (Op::Select, [false, true, _] | [false, _, true]) => {
                let mut signed = |part| if is_positive { part } else { circuit.not(part) };
                let (choice, then, otherwise) =
                    (node.operands[0], signed(node.operands[1]), signed(node.operands[2]));
                Some(vec![guarded(&[choice], then), guarded(&[circuit.not(choice)], otherwise)])
            }
            _ => None,
        }
    }
}
