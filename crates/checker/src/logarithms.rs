//! Compares products by their logarithms.
//!
//! Write each group element as its logarithm to a generator. A product is then a sum, a power or a
//! pairing a product, and whatever else is computed, a hash say, is an unknown. So every node is a
//! polynomial modulo the order `q` of the groups. Two are compared at one random point, which tells
//! different ones apart except with probability `degree / q` (Schwartz and Zippel).
//!
//! A node of the whole batch must be `A + Σ f(z)` with one `f` for all signatures `z`. If it equals
//! `Σ g(z)` for one signature and for two, then `f = g` and `A = 0`, so it does for any number.

use crypto_bigint::modular::ConstMontyForm;
use crypto_bigint::{U256, const_monty_params};

use crate::{Flaw, Literal, Node, ensure, is_group};

const_monty_params!(
    Order,
    U256,
    "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001"
);

type Number = ConstMontyForm<Order, { U256::LIMBS }>;

/// A scalar of the statement with a higher degree is taken as an unknown, which proves more.
const DEGREE_OF_UNKNOWN: u128 = 1 << 48;
/// With at most 2²⁶ comparisons, this keeps the chance of an error below 2⁻¹²⁸.
const HIGHEST_DEGREE: u128 = 1 << 96;
const MOST_NODES: usize = 1 << 25;

/// For the first signature and the second; or, of the batch, for the first alone and for both.
pub(crate) type Pair = [Number; 2];

pub(crate) const IDENTITY: Pair = [Number::ZERO; 2];

struct Value {
    logarithms: Pair,
    varies: bool,
    is_of_batch: bool,
    degree: u128,
}

pub(crate) struct Logarithms<'a> {
    nodes: Vec<&'a Node>,
    values: Vec<Value>,
}

/// Random numbers from the system, drawn many at a time since each call is slow.
#[derive(Default)]
struct Dice(Vec<[u8; 32]>);

impl Dice {
    /// No number has a greater chance than 3 in 2²⁵⁶.
    fn roll(&mut self) -> Number {
        if self.0.is_empty() {
            self.0.resize(256, [0; 32]);
            getrandom::fill(self.0.as_flattened_mut())
                .expect("the system's random source has failed");
        }
        Number::new(&U256::from_be_slice(&self.0.pop().expect("it was just filled")))
    }
}

fn over_batch([first, second]: Pair) -> Pair {
    [first, first + second]
}

impl<'a> Logarithms<'a> {
    pub(crate) fn of(statement: &'a [Node], others: &'a [Node]) -> Result<Self, Flaw> {
        let count = statement.len() + others.len();
        ensure(count <= MOST_NODES, || "there are too many nodes".into())?;
        let (mut this, mut dice) = (
            Self { nodes: Vec::with_capacity(count), values: Vec::with_capacity(count) },
            Dice::default(),
        );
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
            let value = this.evaluate(node, place < statement.len(), &mut dice);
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

    fn evaluate(&self, node: &Node, is_of_statement: bool, dice: &mut Dice) -> Option<Value> {
        let operands = || node.of.iter().map(|&operand| &self.values[operand]);
        let varies = operands().any(|operand| operand.varies);
        let of_batch = operands().filter(|operand| operand.is_of_batch).count();
        let degrees = || operands().map(|operand| operand.degree);
        let (highest, total) =
            (degrees().max().unwrap_or(0), degrees().fold(0, u128::saturating_add));
        let of = |operand: usize| self.values[node.of[operand]].logarithms;
        let all = |lane: usize| operands().map(move |operand| operand.logarithms[lane]);
        let sum = || [0, 1].map(|lane| all(lane).fold(Number::ZERO, |sum, term| sum + term));
        let mut unknown = || {
            let varies = varies
                || matches!(&*node.op, "weight" | "random")
                || node.op == "input" && !node.shared;
            let logarithms = if varies { [dice.roll(), dice.roll()] } else { [dice.roll(); 2] };
            (of_batch == 0).then_some(Value { logarithms, varies, is_of_batch: false, degree: 1 })
        };
        let (is_scalar, is_group) = (node.r#type == "ZR", is_group(node));
        let (logarithms, degree) = match &*node.op {
            "identity" => (IDENTITY, 0),
            "generator" => ([Number::ONE; 2], 0),
            "scalar" if self.nodes[node.of[0]].op == "int" => {
                let integer: i128 = self.nodes[node.of[0]].value.as_ref()?.parse().ok()?;
                let magnitude = Number::new(&U256::from_u128(integer.unsigned_abs()));
                ([if integer < 0 { -magnitude } else { magnitude }; 2], 0)
            }
            "cached" | "indicator" => (of(0), highest),
            "not" => (of(0).map(|truth| Number::ONE - truth), highest),
            "negate" if is_scalar => (of(0).map(|scalar| -scalar), highest),
            "invert" if is_group => (of(0).map(|logarithm| -logarithm), highest),
            "add" if is_scalar => (sum(), highest),
            "multiply" if is_group => (sum(), highest),
            "multiply" | "power" | "pair"
                if of_batch <= 1 && (is_group || is_scalar && node.op == "multiply") =>
            {
                (
                    [0, 1].map(|lane| {
                        all(lane).reduce(|product, factor| product * factor).unwrap_or(Number::ONE)
                    }),
                    total,
                )
            }
            "select" if of_batch == 0 && (is_scalar || is_group) => (
                [0, 1].map(|lane| of(0)[lane] * (of(1)[lane] - of(2)[lane]) + of(2)[lane]),
                highest.saturating_add(1),
            ),
            "over" if of_batch == 0 => {
                return Some(Value {
                    logarithms: over_batch(of(0)),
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

    pub(crate) fn node(&self, place: usize) -> Result<&Node, Flaw> {
        self.nodes.get(place).copied().ok_or_else(|| format!("there is no node {place}"))
    }

    /// `left / right` where the guards hold, and otherwise 1. A condition's value is 1 or 0.
    pub(crate) fn quotient(&self, left: usize, right: usize, guards: &[Literal]) -> Pair {
        [0, 1].map(|lane| {
            let of = |place: usize| self.values[place].logarithms[lane];
            let guard =
                |&(place, value): &Literal| if value { of(place) } else { Number::ONE - of(place) };
            guards.iter().map(guard).fold(of(left) - of(right), |product, guard| product * guard)
        })
    }

    pub(crate) fn add_weighted(&self, sum: &Pair, quotient: &Pair, weight: usize) -> Pair {
        [0, 1].map(|lane| sum[lane] + quotient[lane] * self.values[weight].logarithms[lane])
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
            && self.values[place].logarithms == over_batch(*expected))
    }
}
