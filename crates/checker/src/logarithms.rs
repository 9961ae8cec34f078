//! Compares products by their logarithms.
//!
//! Write each group element as its logarithm to a generator. A product is then a sum, a power or a
//! pairing a product, and whatever else is computed, a hash say, is an unknown. So every node is a
//! polynomial modulo the order `q` of the groups. Two are compared at one random point, which tells
//! different ones apart except with probability `degree / q` (Schwartz and Zippel).
//!
//! A node of the whole batch must be `A + Σ f(z)` with one `f` for all signatures `z`. If it equals
//! `Σ g(z)` for one signature and for two, then `f = g` and `A = 0`, so it does for any number.

use std::cell::RefCell;

use num_bigint::BigUint;

use crate::{Flaw, Literal, Node, ensure, is_group};

const ORDER: &[u8] = b"73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001";
/// A scalar of the statement with a higher degree is taken as an unknown, which proves more.
const DEGREE_OF_UNKNOWN: u128 = 1 << 48;
/// With at most 2²⁶ comparisons, this keeps the chance of an error below 2⁻¹²⁸.
const HIGHEST_DEGREE: u128 = 1 << 96;
const MOST_NODES: usize = 1 << 25;

/// For the first signature and the second; or, of the batch, for the first alone and for both.
pub(crate) type Pair = [BigUint; 2];

struct Value {
    logarithms: Pair,
    varies: bool,
    is_of_batch: bool,
    degree: u128,
}

pub(crate) struct Logarithms<'a> {
    order: BigUint,
    nodes: Vec<&'a Node>,
    values: Vec<Value>,
    /// Drawn from the system many at a time, since each call is slow.
    unused_draws: RefCell<Vec<[u8; 48]>>,
}

impl<'a> Logarithms<'a> {
    pub(crate) fn of(statement: &'a [Node], others: &'a [Node]) -> Result<Self, Flaw> {
        let order = BigUint::parse_bytes(ORDER, 16).expect("it is hex");
        let mut this =
            Self { order, nodes: Vec::new(), values: Vec::new(), unused_draws: RefCell::default() };
        ensure(statement.len() + others.len() <= MOST_NODES, || "there are too many nodes".into())?;
        for (place, node) in statement.iter().chain(others).enumerate() {
            let is_typed =
                node.of.iter().all(|&operand| operand < place) && this.is_well_typed(node);
            let is_misplaced = if place < statement.len() {
                matches!(&*node.op, "weight" | "over")
            } else {
                node.op == "input"
            };
            ensure(is_typed && !is_misplaced, || {
                format!("node {place} is out of place, or has operands of the wrong types")
            })?;
            let value = this.evaluate(node, place < statement.len());
            this.values.push(value.ok_or_else(|| {
                format!("node {place} is no sum over the batch of a polynomial of low degree")
            })?);
            this.nodes.push(node);
        }
        Ok(this)
    }

    fn is_well_typed(&self, node: &Node) -> bool {
        let types: Vec<_> = node.of.iter().map(|&operand| &*self.nodes[operand].r#type).collect();
        let own = &*node.r#type;
        match (&*node.op, &types[..]) {
            ("input" | "random", types) => types.is_empty(),
            ("weight", types) => types.is_empty() && own == "ZR",
            ("generator", types) => types.is_empty() && matches!(own, "G1" | "G2"),
            ("identity", types) => types.is_empty() && is_group(node),
            ("scalar", types) => types == ["Int"] && own == "ZR",
            ("indicator", types) => types == ["Bool"] && own == "ZR",
            ("not", types) => types == ["Bool"] && own == "Bool",
            ("all", types) => own == "Bool" && types.iter().all(|&ty| ty == own),
            ("equal", types) => matches!(types, [left, right] if left == right) && own == "Bool",
            ("select", types) => types == ["Bool", own, own],
            ("pair", types) => types == ["G1", "G2"] && own == "GT",
            ("power", types) if is_group(node) => types == [own, "ZR"],
            ("negate" | "invert" | "cached", types) => types == [own],
            ("over", types) => types == [own] && (own == "ZR" || is_group(node)),
            ("add" | "multiply", types) => types.iter().all(|&ty| ty == own),
            _ => true,
        }
    }

    fn evaluate(&self, node: &Node, is_of_statement: bool) -> Option<Value> {
        let operands: Vec<_> = node.of.iter().map(|&operand| &self.values[operand]).collect();
        let varies = operands.iter().any(|operand| operand.varies);
        let of_batch = operands.iter().filter(|operand| operand.is_of_batch).count();
        let degrees = || operands.iter().map(|operand| operand.degree);
        let (highest, total) =
            (degrees().max().unwrap_or(0), degrees().fold(0, u128::saturating_add));
        let lanes = |each: &dyn Fn(Vec<&BigUint>) -> BigUint| {
            [0, 1].map(|lane| {
                each(operands.iter().map(|operand| &operand.logarithms[lane]).collect())
                    % &self.order
            })
        };
        let constant = |value: BigUint| [value.clone(), value];
        let unknown = || {
            let varies = varies
                || matches!(&*node.op, "weight" | "random")
                || node.op == "input" && !node.shared;
            let logarithms =
                if varies { [self.random(), self.random()] } else { constant(self.random()) };
            (of_batch == 0).then_some(Value { logarithms, varies, is_of_batch: false, degree: 1 })
        };
        let (is_scalar, is_group) = (node.r#type == "ZR", is_group(node));
        let (logarithms, degree) = match &*node.op {
            "identity" => (self.zero(), 0),
            "generator" => (constant(1u8.into()), 0),
            "scalar" if self.nodes[node.of[0]].op == "int" => {
                let integer: i128 = self.nodes[node.of[0]].value.as_ref()?.parse().ok()?;
                let magnitude = BigUint::from(integer.unsigned_abs());
                (constant(if integer < 0 { &self.order - magnitude } else { magnitude }), 0)
            }
            "cached" | "indicator" => (lanes(&|of| of[0].clone()), highest),
            "not" => (lanes(&|of| &self.order + 1u8 - of[0]), highest),
            "negate" if is_scalar => (lanes(&|of| &self.order - of[0]), highest),
            "invert" if is_group => (lanes(&|of| &self.order - of[0]), highest),
            "add" if is_scalar => (lanes(&|of| of.into_iter().sum()), highest),
            "multiply" if is_group => (lanes(&|of| of.into_iter().sum()), highest),
            "multiply" | "power" | "pair"
                if of_batch <= 1 && (is_group || is_scalar && node.op == "multiply") =>
            {
                (
                    lanes(&|of| {
                        of.into_iter()
                            .fold(1u8.into(), |product, factor| product * factor % &self.order)
                    }),
                    total,
                )
            }
            "select" if of_batch == 0 && (is_scalar || is_group) => (
                lanes(&|of| of[0] * of[1] + (&self.order + 1u8 - of[0]) * of[2]),
                highest.saturating_add(1),
            ),
            "over" if of_batch == 0 => {
                return Some(Value {
                    logarithms: self.over_batch(&operands[0].logarithms),
                    varies: false,
                    is_of_batch: true,
                    degree: highest,
                });
            }
            _ => return unknown(),
        };
        if is_of_statement && is_scalar && degree > DEGREE_OF_UNKNOWN {
            return unknown();
        }
        (degree <= HIGHEST_DEGREE && (of_batch == 0 || !varies)).then_some(Value {
            logarithms,
            varies,
            is_of_batch: of_batch > 0,
            degree,
        })
    }

    fn random(&self) -> BigUint {
        let mut draws = self.unused_draws.borrow_mut();
        if draws.is_empty() {
            draws.resize(256, [0; 48]);
            getrandom::fill(draws.as_flattened_mut())
                .expect("the system's random source has failed");
        }
        BigUint::from_bytes_le(&draws.pop().expect("it was just filled")) % &self.order
    }

    fn over_batch(&self, [first, second]: &Pair) -> Pair {
        [first.clone(), (first + second) % &self.order]
    }

    pub(crate) fn zero(&self) -> Pair {
        [BigUint::ZERO; 2]
    }

    pub(crate) fn node(&self, place: usize) -> Result<&Node, Flaw> {
        self.nodes.get(place).copied().ok_or_else(|| format!("there is no node {place}"))
    }

    /// `left / right` where the guards hold, and otherwise 1. A condition's value is 1 or 0.
    pub(crate) fn quotient(&self, left: usize, right: usize, guards: &[Literal]) -> Pair {
        [0, 1].map(|lane| {
            let of = |place: usize| &self.values[place].logarithms[lane];
            let guard = |&(place, value): &Literal| {
                if value { of(place).clone() } else { &self.order + 1u8 - of(place) }
            };
            guards
                .iter()
                .map(guard)
                .fold((of(left) + &self.order - of(right)) % &self.order, |product, guard| {
                    product * guard % &self.order
                })
        })
    }

    pub(crate) fn add_weighted(&self, sum: &Pair, quotient: &Pair, weight: usize) -> Pair {
        [0, 1].map(|lane| {
            (&sum[lane] + &quotient[lane] * &self.values[weight].logarithms[lane]) % &self.order
        })
    }

    /// Whether a node is this element of GT, for each signature.
    pub(crate) fn is_product(&self, place: usize, expected: &Pair) -> Result<bool, Flaw> {
        Ok(self.node(place)?.r#type == "GT"
            && !self.values[place].is_of_batch
            && self.values[place].logarithms == *expected)
    }

    /// Whether a node is the product of this element of GT over all signatures.
    pub(crate) fn is_product_over_batch(
        &self,
        place: usize,
        expected: &Pair,
    ) -> Result<bool, Flaw> {
        Ok(self.node(place)?.r#type == "GT"
            && !self.values[place].varies
            && self.values[place].logarithms == self.over_batch(expected))
    }
}
