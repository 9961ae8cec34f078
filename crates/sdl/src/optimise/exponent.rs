//! Exponents as signed products, so that common factors can be seen and moved.

use smallvec::SmallVec;

use crate::circuit::SCALAR_BITS;
use crate::{Circuit, Id, Op, Type};

/// A longer product is folded into fewer nodes.
const MOST_FACTORS: usize = 8;

/// Plus or minus a product of nodes of type `ZR`. The default is 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Exponent {
    /// In the order of their ids.
    pub factors: SmallVec<[Id; 4]>,
    /// The sign.
    pub is_negative: bool,
}

impl Exponent {
    /// The value of a node, or none if that is the constant zero.
    pub(crate) fn of(circuit: &Circuit, scalar: Id) -> Option<Self> {
        // Only the top is taken apart, which bounds the work whatever the node.
        let (mut exponent, mut open, mut opened) = (Self::default(), vec![scalar], 0);
        while let Some(id) = open.pop() {
            let node = &circuit[id];
            opened += node.operands.len();
            match (&node.op, circuit.integer(id)) {
                (_, Some(0)) => return None,
                (_, Some(unit @ (1 | -1))) => exponent.is_negative ^= unit < 0,
                (Op::Negate | Op::Multiply, _) if opened <= MOST_FACTORS => {
                    exponent.is_negative ^= node.op == Op::Negate;
                    open.extend(&node.operands);
                }
                _ => exponent.factors.push(id),
            }
        }
        exponent.factors.sort_unstable();
        Some(exponent)
    }

    pub(crate) fn single(factor: Id) -> Self {
        Self { factors: [factor][..].into(), is_negative: false }
    }

    pub(crate) fn negated(mut self) -> Self {
        self.is_negative = !self.is_negative;
        self
    }

    pub(crate) fn times(&self, other: &Self, circuit: &mut Circuit) -> Self {
        let mut factors: SmallVec<_> = self.factors.iter().chain(&other.factors).copied().collect();
        factors.sort_unstable();
        if factors.len() > MOST_FACTORS {
            let (varying, shared): (Vec<_>, Vec<_>) =
                factors.into_iter().partition(|&id| circuit.facts(id).varies);
            let parts = [varying, shared].into_iter().filter(|part| !part.is_empty());
            factors = parts.map(|part| circuit.add(Op::Multiply, Type::Zr, &part)).collect();
            factors.sort_unstable();
        }
        Self { factors, is_negative: self.is_negative != other.is_negative }
    }

    /// The sum, or none if the terms cancel.
    pub(crate) fn sum(mut terms: Vec<Self>, circuit: &mut Circuit) -> Option<Self> {
        terms.sort_unstable();
        let mut kept: Vec<Self> = Vec::new();
        for term in terms {
            if kept
                .pop_if(|last| last.factors == term.factors && last.is_negative != term.is_negative)
                .is_none()
            {
                kept.push(term);
            }
        }
        if kept.len() <= 1 {
            return kept.pop();
        }
        let nodes: Vec<_> = kept.iter().map(|term| term.node(circuit)).collect();
        Some(Self::single(circuit.add(Op::Add, Type::Zr, &nodes)))
    }

    /// The factors that all have and that are `wanted`, with the sign of the first.
    pub(crate) fn common<'a>(
        all: impl IntoIterator<Item = &'a Self>,
        wanted: impl Fn(Id) -> bool,
    ) -> Self {
        let mut all = all.into_iter();
        let mut common = all.next().cloned().unwrap_or_default();
        common.factors.retain(|factor| wanted(*factor));
        for other in all {
            let missing = common.without(other);
            common.factors = common.without(&missing).factors;
        }
        common
    }

    /// The quotient, if this has all factors of `part`.
    pub(crate) fn without(&self, part: &Self) -> Self {
        let mut factors = self.factors.clone();
        for factor in &part.factors {
            if let Some(place) = factors.iter().position(|own| own == factor) {
                factors.remove(place);
            }
        }
        Self { factors, is_negative: self.is_negative != part.is_negative }
    }

    /// A bound on the bits of its magnitude. That of ±1 is 0.
    pub fn bits(&self, circuit: &Circuit) -> u32 {
        self.factors.iter().map(|&factor| circuit.facts(factor).size).sum::<u32>().min(SCALAR_BITS)
    }

    pub(crate) fn node(&self, circuit: &mut Circuit) -> Id {
        if self.factors.is_empty() {
            return circuit.scalar(if self.is_negative { -1 } else { 1 });
        }
        let product = circuit.add(Op::Multiply, Type::Zr, &self.factors);
        if self.is_negative { circuit.add(Op::Negate, Type::Zr, &[product]) } else { product }
    }

    /// The node of `base` to this power.
    pub(crate) fn raise(&self, base: Id, circuit: &mut Circuit) -> Id {
        let ty = circuit[base].ty;
        if self.factors.is_empty() && self.is_negative {
            return circuit.add(Op::Invert, ty, &[base]);
        }
        let exponent = self.node(circuit);
        circuit.add(Op::Power, ty, &[base, exponent])
    }
}
