//! The bilinear normal form: each equation as `∏ e(a, b)^c · ∏ T^k = 1`.
//!
//! No `a`, `b` or `T` is a product or a power, so every pairing that the source hides inside another
//! is in view. That does the work of splitting pairings and of moving exponents out of them.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::Exponent;
use crate::limits::TERMS;
use crate::{Circuit, Condition, Diagnostic, Id, Op, Result, Span, Type};

/// What is raised to a power in an equation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Base {
    /// The pairing of an element of G1 with one of G2.
    Pair([Id; 2]),
    /// An element of GT.
    Target(Id),
}

impl Base {
    pub(crate) fn node(self, circuit: &mut Circuit) -> Id {
        match self {
            Self::Pair(sides) => circuit.add(Op::Pair, Type::Gt, &sides),
            Self::Target(id) => id,
        }
    }

    /// Whether it differs from one signature to the next.
    pub fn varies(self, circuit: &Circuit) -> bool {
        match self {
            Self::Pair(sides) => sides.iter().any(|&side| circuit.facts(side).varies),
            Self::Target(id) => circuit.facts(id).varies,
        }
    }
}

/// A factor of an equation. No equation has one base twice.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term {
    /// The number of its equation.
    pub equation: usize,
    /// What is raised.
    pub base: Base,
    /// To what, before any weight. It is zero where the equation is not required.
    pub exponent: Exponent,
}

type Powers = Vec<(Id, Exponent)>;

struct Expander<'a> {
    circuit: &'a mut Circuit,
    /// Whether values that may be kept with a key are pairings like any other.
    opens_cached: bool,
    known: HashMap<Id, Rc<Powers>>,
    work: usize,
}

/// The terms of all equations, in order.
pub(crate) fn expand(
    circuit: &mut Circuit,
    equations: &[Condition],
    opens_cached: bool,
) -> Result<Vec<Term>> {
    let (mut expander, mut terms) =
        (Expander { circuit, opens_cached, known: HashMap::default(), work: 0 }, Vec::new());
    for (equation, condition) in equations.iter().enumerate() {
        for (base, exponents) in expander.equation(condition)? {
            terms.extend(Exponent::sum(exponents, expander.circuit).map(|exponent| Term {
                equation,
                base,
                exponent,
            }));
        }
    }
    Ok(terms)
}

impl Expander<'_> {
    fn charge(&mut self, terms: usize) -> Result<()> {
        self.work = self.work.saturating_add(terms);
        if self.work > TERMS { Err(Diagnostic::too_many_terms(Span::default())) } else { Ok(()) }
    }

    fn equation(
        &mut self,
        Condition { when, holds }: &Condition,
    ) -> Result<IndexMap<Base, Vec<Exponent>>> {
        let mut guard = Exponent::default();
        for &condition in when {
            guard = guard.times(&self.indicator(condition), self.circuit);
        }
        let mut sides = [0, 1].map(|side| self.circuit[*holds].operands[side]);
        // Two points are equal exactly if their pairings with a generator are.
        if let Some(other) = self.circuit[sides[0]].ty.partner() {
            let generator = self.circuit.add(Op::Generator, other, &[]);
            let pair =
                |point| if other == Type::G2 { [point, generator] } else { [generator, point] };
            sides = sides.map(|point| Base::Pair(pair(point)).node(self.circuit));
        }
        let mut bases: IndexMap<_, Vec<_>> = IndexMap::new();
        for (id, exponent) in
            self.powers([(sides[0], guard.clone()), (sides[1], guard.negated())])?
        {
            if self.circuit[id].op != Op::Pair {
                bases.entry(Base::Target(id)).or_default().push(exponent);
                continue;
            }
            let [left, right] = [0, 1].map(|side| self.circuit[id].operands[side]);
            let (left, right) = (self.argument(left)?, self.argument(right)?);
            self.charge(left.len().saturating_mul(right.len()))?;
            for (a, of_a) in left.iter() {
                let outer = exponent.times(of_a, self.circuit);
                for (b, of_b) in right.iter() {
                    bases
                        .entry(Base::Pair([*a, *b]))
                        .or_default()
                        .push(outer.times(of_b, self.circuit));
                }
            }
        }
        Ok(bases)
    }

    fn indicator(&mut self, condition: Id) -> Exponent {
        Exponent::single(self.circuit.add(Op::Indicator, Type::Zr, &[condition]))
    }

    fn argument(&mut self, id: Id) -> Result<Rc<Powers>> {
        if !self.known.contains_key(&id) {
            let powers = self.powers([(id, Exponent::default())])?;
            self.known.insert(id, Rc::new(powers));
        }
        Ok(self.known[&id].clone())
    }

    /// A product as powers of what is no product. Exponents are passed from each node to its
    /// operands, last node first, so a node that is used many times is opened once.
    fn powers(&mut self, roots: impl IntoIterator<Item = (Id, Exponent)>) -> Result<Powers> {
        let (mut open, mut powers) = (BTreeMap::<Id, Vec<Exponent>>::new(), Vec::new());
        roots.into_iter().for_each(|(id, exponent)| open.entry(id).or_default().push(exponent));
        while let Some((id, exponents)) = open.pop_last() {
            let Some(exponent) = Exponent::sum(exponents, self.circuit) else { continue };
            match self.parts(id) {
                None => powers.push((id, exponent)),
                Some(parts) => {
                    self.charge(parts.len())?;
                    for (part, own) in parts {
                        open.entry(part).or_default().push(exponent.times(&own, self.circuit));
                    }
                }
            }
        }
        powers.reverse();
        Ok(powers)
    }

    fn parts(&mut self, id: Id) -> Option<Powers> {
        let (node, one) = (self.circuit[id].clone(), Exponent::default);
        // A choice between a signature's own points costs nothing, and is best left as one point.
        let is_shared = |&id: &Id| !self.circuit.facts(id).varies;
        Some(match (&node.op, &node.operands[..]) {
            (Op::Identity | Op::Multiply, factors) => {
                factors.iter().map(|&factor| (factor, one())).collect()
            }
            (Op::Cached, &[value]) if self.opens_cached => vec![(value, one())],
            (Op::Invert, &[value]) => vec![(value, one().negated())],
            (Op::Power, &[base, exponent]) => Exponent::of(self.circuit, exponent)
                .map(|exponent| (base, exponent))
                .into_iter()
                .collect(),
            (Op::Select, &[holds, then, otherwise])
                if node.ty == Type::Gt || [then, otherwise].iter().all(is_shared) =>
            {
                let fails = self.circuit.not(holds);
                vec![(then, self.indicator(holds)), (otherwise, self.indicator(fails))]
            }
            _ => return None,
        })
    }
}
