//! Straight-line computations, in which equal operations on equal operands are one node.

use std::fmt;
use std::ops::Index;
use std::sync::Arc;

use indexmap::IndexSet;
use smallvec::SmallVec;

use crate::{Indices, Op, Type};

/// A node of a [`Circuit`]. Its operands have smaller ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub(crate) u32);

impl Id {
    /// Its place among the nodes.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An operation with its operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// What it does.
    pub op: Op,
    /// The type of its result.
    pub ty: Type,
    /// What it does that to.
    pub operands: SmallVec<[Id; 2]>,
}

/// A variable, or an element of one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name {
    /// As the file writes it.
    pub variable: Arc<str>,
    /// None for a variable that is no list.
    pub indices: Indices,
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.variable)?;
        self.indices.iter().try_for_each(|index| write!(formatter, "#{index}"))
    }
}

/// What follows for a node from those that it depends on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Facts {
    /// Whether it differs from one signature of a batch to the next.
    pub varies: bool,
    /// Whether it depends on any input, or on chance.
    pub has_input: bool,
    /// Whether it depends on a weight.
    pub(crate) is_weighted: bool,
    /// Whether it depends on a pairing.
    pub(crate) has_pairing: bool,
    /// Whether it is a condition that computes group elements in order to compare them.
    pub(crate) has_equation: bool,
    /// A bound on the bits of a number's magnitude, or on the parts of a `Str`.
    pub size: u32,
}

/// The bits of an `Int` in a record, and of a `ZR` of which nothing is known.
const INPUT_BITS: u32 = 64;
pub(crate) const SCALAR_BITS: u32 = 255;
/// The bits of a weight.
pub const WEIGHT_BITS: u32 = 128;

/// The nodes, in an order in which they can be computed.
#[derive(Clone, Debug, Default)]
pub struct Circuit {
    nodes: IndexSet<Node, foldhash::fast::RandomState>,
    facts: Vec<Facts>,
}

impl Index<Id> for Circuit {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.index()]
    }
}

impl Circuit {
    /// All nodes, in order.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id> + ExactSizeIterator + use<> {
        (0..self.nodes.len() as u32).map(Id)
    }

    /// What is known of a node.
    pub fn facts(&self, id: Id) -> Facts {
        self.facts[id.index()]
    }

    /// The roots and all that they depend on, in order.
    pub fn reachable(&self, roots: impl IntoIterator<Item = Id>) -> Vec<Id> {
        self.reachable_through(roots, |_| true)
    }

    /// The same, without looking inside the nodes that are not `open`.
    pub(crate) fn reachable_through(
        &self,
        roots: impl IntoIterator<Item = Id>,
        open: impl Fn(Id) -> bool,
    ) -> Vec<Id> {
        let mut is_reached = vec![false; self.nodes.len()];
        roots.into_iter().for_each(|root| is_reached[root.index()] = true);
        for id in self.ids().rev() {
            if is_reached[id.index()] && open(id) {
                self[id].operands.iter().for_each(|operand| is_reached[operand.index()] = true);
            }
        }
        self.ids().filter(|id| is_reached[id.index()]).collect()
    }

    /// The value of an `Int` constant, or of a `ZR` that was made of one.
    pub fn integer(&self, id: Id) -> Option<i128> {
        match self[id].op {
            Op::Int(value) => Some(value),
            Op::Scalar => self.integer(self[id].operands[0]),
            _ => None,
        }
    }

    /// A condition without its negation, and whether it had none.
    pub fn literal(&self, id: Id) -> (Id, bool) {
        if self[id].op == Op::Not { (self[id].operands[0], false) } else { (id, true) }
    }

    pub(crate) fn input(&mut self, number: u32, ty: Type, varies: bool) -> Id {
        let id = self.insert(Op::Input(number), ty, &[]);
        self.facts[id.index()].varies = varies;
        id
    }

    pub(crate) fn scalar(&mut self, value: i128) -> Id {
        let integer = self.insert(Op::Int(value), Type::Int, &[]);
        self.insert(Op::Scalar, Type::Zr, &[integer])
    }

    pub(crate) fn not(&mut self, condition: Id) -> Id {
        self.add(Op::Not, Type::Bool, &[condition])
    }

    /// The node of an operation, or a simpler one of the same value.
    pub(crate) fn add(&mut self, op: Op, ty: Type, operands: &[Id]) -> Id {
        match (&op, operands) {
            (Op::Not, &[only]) if matches!(self[only].op, Op::Bool(_)) => {
                self.insert(Op::Bool(self[only].op == Op::Bool(false)), ty, &[])
            }
            (Op::Not | Op::Negate, &[only]) if self[only].op == op => self[only].operands[0],
            (Op::Add | Op::Multiply | Op::All, &[only]) => only,
            (Op::Multiply, _) if ty.is_group() => {
                let factors: SmallVec<[_; 4]> =
                    operands.iter().copied().filter(|&id| self[id].op != Op::Identity).collect();
                match factors[..] {
                    [] => self.insert(Op::Identity, ty, &[]),
                    [only] => only,
                    _ => self.insert(op, ty, &factors),
                }
            }
            (Op::Power, &[base, exponent]) if self.integer(exponent) == Some(1) => base,
            (Op::Equal, &[left, right])
                if self.integer(left).and(self.integer(right)).is_some() =>
            {
                self.insert(Op::Bool(self.integer(left) == self.integer(right)), ty, &[])
            }
            (Op::Select, &[_, then, otherwise]) if then == otherwise => then,
            (Op::Select, &[holds, then, otherwise]) if ty == Type::Bool => {
                self.select_condition(holds, [then, otherwise])
            }
            (Op::Select, &[holds, then, otherwise]) if ty.is_group() => {
                let fails = self.not(holds);
                (self
                    .factor_if(holds, then, otherwise)
                    .or_else(|| self.factor_if(fails, otherwise, then)))
                .unwrap_or_else(|| self.insert(op, ty, operands))
            }
            _ => self.insert(op, ty, operands),
        }
    }

    /// With a constant branch, a choice between conditions is an `and` or an `or`.
    fn select_condition(&mut self, holds: Id, [then, otherwise]: [Id; 2]) -> Id {
        let (guard, open, constant) = match (&self[then].op, &self[otherwise].op) {
            (&Op::Bool(truth), Op::Bool(_)) => return if truth { holds } else { self.not(holds) },
            (_, &Op::Bool(truth)) => (holds, then, truth),
            (&Op::Bool(truth), _) => (self.not(holds), otherwise, truth),
            _ => return self.insert(Op::Select, Type::Bool, &[holds, then, otherwise]),
        };
        let open = if constant { self.not(open) } else { open };
        let both = self.insert(Op::All, Type::Bool, &[guard, open]);
        if constant { self.not(both) } else { both }
    }

    /// Where a branch multiplies `start` by `u`, the choice is `start · u^[holds]`.
    fn factor_if(&mut self, holds: Id, product: Id, start: Id) -> Option<Id> {
        let Node { op, ty, mut operands } = self[product].clone();
        match operands.iter().position(|&factor| factor == start) {
            Some(place) if op == Op::Multiply => drop(operands.remove(place)),
            _ if self[start].op == Op::Identity => operands = [product][..].into(),
            _ => return None,
        }
        let (factor, indicator) =
            (self.add(Op::Multiply, ty, &operands), self.insert(Op::Indicator, Type::Zr, &[holds]));
        let power = self.insert(Op::Power, ty, &[factor, indicator]);
        Some(self.add(Op::Multiply, ty, &[start, power]))
    }

    fn insert(&mut self, op: Op, ty: Type, operands: &[Id]) -> Id {
        let (index, is_new) = self.nodes.insert_full(Node { op, ty, operands: operands.into() });
        if is_new {
            self.facts.push(self.facts_of(&self.nodes[index]));
        }
        Id(index as u32)
    }

    fn facts_of(&self, Node { op, ty, operands }: &Node) -> Facts {
        let any =
            |fact: fn(Facts) -> bool| operands.iter().any(|&operand| fact(self.facts(operand)));
        let sizes = || operands.iter().map(|&operand| self.facts(operand).size);
        let is_drawn = matches!(op, Op::Random(_) | Op::Weight(_));
        let is_computed = |&id: &Id| {
            self[id].ty.is_group()
                && matches!(self[id].op, Op::Multiply | Op::Power | Op::Pair | Op::Invert)
        };
        let size = match (op, ty) {
            (Op::Int(value), _) => (value.unsigned_abs() << 1).max(1).ilog2(),
            (Op::Input(_), Type::Int) => INPUT_BITS,
            (Op::Weight(_), _) => WEIGHT_BITS,
            (Op::Bit(_) | Op::Indicator, _) => 1,
            (Op::CeilLog(_), _) => 8,
            (Op::Chunk { width, .. }, _) => (*width).into(),
            (Op::Add, _) => sizes().max().unwrap_or(0) + operands.len().next_power_of_two().ilog2(),
            (Op::Multiply | Op::Concat | Op::Join, _) => {
                sizes().fold(0, u32::saturating_add).max(1)
            }
            (Op::Scalar | Op::Negate | Op::Quotient | Op::Select, _) => sizes().max().unwrap_or(0),
            (_, Type::Zr) => SCALAR_BITS,
            _ => 1,
        };
        Facts {
            varies: *op != Op::Over && (is_drawn || any(|facts| facts.varies)),
            has_input: is_drawn || matches!(op, Op::Input(_)) || any(|facts| facts.has_input),
            is_weighted: matches!(op, Op::Weight(_)) || any(|facts| facts.is_weighted),
            has_pairing: *op == Op::Pair || any(|facts| facts.has_pairing),
            has_equation: *ty == Type::Bool
                && (any(|facts| facts.has_equation || facts.has_pairing)
                    || *op == Op::Equal && operands.iter().any(is_computed)),
            size: match ty {
                Type::Int | Type::Str => size,
                Type::Zr => size.min(SCALAR_BITS),
                _ => 1,
            },
        }
    }
}
