//! Picks the pairings.
//!
//! Each term `e(a, b)` is an edge. The terms given to one vertex are one pairing if the batch shares
//! that vertex, and otherwise one for each signature. The cheapest choice is a minimum cut.

use indexmap::{IndexMap, IndexSet};
use sigsieve_engine::cover;

use super::{Base, Goal, Minimize, Pairing, Plan, Term};
use crate::circuit::SCALAR_BITS;
use crate::{Circuit, Id, Type, WEIGHT_BITS};

/// More than all edges together can cost when pairings are minimised.
const ONE_PAIRING: f64 = (1u64 << 22) as f64;
/// A cut's capacities are integers. Times are given to it in these fractions of a microsecond.
const STEPS: f64 = 64.0;

struct Prices<'a> {
    circuit: &'a Circuit,
    goal: &'a Goal,
}

impl Prices<'_> {
    fn times(&self, id: Id) -> f64 {
        if self.circuit.facts(id).varies { self.goal.batch_size as f64 } else { 1.0 }
    }

    /// A pairing around `centre`, with the doublings of its other side.
    fn vertex(&self, centre: Id) -> f64 {
        let costs = &self.goal.costs;
        let doublings = match self.circuit.facts(centre).varies {
            true => costs.of(Type::G1).power * f64::from(WEIGHT_BITS) / f64::from(SCALAR_BITS),
            false => {
                costs.of(self.circuit[centre].ty.partner().expect("a source group")).doublings()
            }
        };
        self.times(centre)
            * match self.goal.minimize {
                Minimize::Pairings => ONE_PAIRING,
                Minimize::Time => STEPS * (costs.pairing + doublings),
            }
    }

    /// What a term adds to the pairing around its side `centre`.
    fn edge(&self, term: &Term, sides: [Id; 2], centre: usize) -> f64 {
        let (leaf, centre) = (sides[1 - centre], sides[centre]);
        let (costs, bits) =
            (self.goal.costs.of(self.circuit[leaf].ty), term.exponent.bits(self.circuit));
        match self.goal.minimize {
            Minimize::Pairings => f64::from(self.circuit[leaf].ty == Type::G2),
            // The weight goes on one side of the pairing, and not on each leaf.
            Minimize::Time if self.circuit.facts(centre).varies => {
                STEPS * self.times(centre) * costs.in_short_sum(bits)
            }
            Minimize::Time => STEPS * self.times(leaf) * costs.in_long_sum(bits + WEIGHT_BITS),
        }
    }
}

pub(super) fn plan(circuit: &Circuit, terms: &[Term], goal: &Goal) -> Plan {
    let prices = Prices { circuit, goal };
    let pairs = || {
        terms.iter().filter_map(|term| {
            if let Base::Pair(sides) = term.base { Some((term, sides)) } else { None }
        })
    };
    let mut vertices = IndexSet::new();
    let varying = pairs().filter(|(term, _)| term.base.varies(circuit));
    let edges: Vec<_> = varying
        .clone()
        .map(|(_, sides)| sides.map(|side| vertices.insert_full(side).0 as u32))
        .collect();

    // An edge with both ends taken goes to the cheaper one, which is so credited with the difference.
    let mut costs: Vec<_> = vertices.iter().map(|&vertex| prices.vertex(vertex)).collect();
    for ((term, sides), ends) in varying.zip(&edges) {
        let [at_g1, at_g2] = [0, 1].map(|centre| prices.edge(term, sides, centre));
        costs[ends[usize::from(at_g2 <= at_g1)] as usize] -= (at_g1 - at_g2).abs();
    }
    let chosen = cover::assign(costs.iter().map(|&cost| cost as u64).collect(), &edges, [0, 0]);
    let mut centres: IndexSet<_> = edges
        .iter()
        .zip(chosen)
        .map(|(ends, side)| vertices[ends[usize::from(side)] as usize])
        .collect();
    centres.extend(
        vertices.iter().zip(costs).filter(|(_, cost)| *cost < 1.0).map(|(&vertex, _)| vertex),
    );

    let side_of = |term, sides: [Id; 2], centres: &IndexSet<Id>| match sides
        .map(|side| centres.contains(&side))
    {
        [true, true] => {
            Some(usize::from(prices.edge(term, sides, 1) <= prices.edge(term, sides, 0)))
        }
        taken => taken.iter().position(|&is_taken| is_taken),
    };
    // Constant pairings that meet in G2 may be cheaper as one pairing than as powers in GT.
    let mut left_over: IndexMap<Id, f64> = IndexMap::new();
    pairs()
        .filter(|&(term, sides)| side_of(term, sides, &centres).is_none())
        .for_each(|(_, sides)| *left_over.entry(sides[1]).or_default() += 1.0);
    let saving = goal.costs.of(Type::Gt).in_short_sum(SCALAR_BITS)
        - goal.costs.of(Type::G1).in_short_sum(SCALAR_BITS);
    let pays = |&(_, count): &(Id, f64)| {
        goal.minimize == Minimize::Time && count * saving > goal.costs.pairing
    };
    centres.extend(left_over.into_iter().filter(pays).map(|(centre, _)| centre));

    let (mut pairings, mut powers) = (IndexMap::<Id, Vec<Term>>::new(), Vec::new());
    for term in terms {
        let centre = if let Base::Pair(sides) = term.base {
            side_of(term, sides, &centres).map(|side| sides[side])
        } else {
            None
        };
        centre.map_or(&mut powers, |centre| pairings.entry(centre).or_default()).push(term.clone());
    }
    Plan {
        pairings: pairings.into_iter().map(|(centre, terms)| Pairing { centre, terms }).collect(),
        powers,
    }
}
