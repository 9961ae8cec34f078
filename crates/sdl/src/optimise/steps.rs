//! The way from the equations to the batch equation, one technique at a time.
//!
//! Each step is the whole left side of an equation `... = 1`, as a node. The proofs print these
//! nodes, the checker compares them, and the last is built from the plan that runs.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::{Base, Exponent, Pairing, Plan, Term};
use crate::{Circuit, Id, Op, Type};

/// The techniques of Akinyele, Green, Hohenberger and Pagano, "Machine-Generated Algorithms, Proofs
/// and Software for the Batch Verification of Digital Signature Schemes", with their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    /// 0: a signature's equations become one, each under its own weight.
    Consolidate,
    /// 1: so do those of all signatures.
    Combine,
    /// 2: an exponent goes into a pairing.
    ExponentIn,
    /// 3: a product over the batch goes into a pairing.
    ProductIn,
    /// 4: the same, for each generator of a Waters hash.
    WatersHash,
    /// 5: a product over the batch is taken of each factor.
    Distribute,
    /// 6: pairings with a common element become one.
    Merge,
    /// 7: exponents come out of a pairing, and those of a constant are summed.
    ExponentOut,
    /// 8: a pairing of constants is computed once.
    Cache,
    /// 9: a pairing of a product is split.
    Split,
}

impl Technique {
    /// Its title in that paper.
    pub fn title(self) -> &'static str {
        match self {
            Self::Consolidate => "consolidate the verification equations",
            Self::Combine => "combine the equations of all signatures",
            Self::ExponentIn => "move exponents into the pairings",
            Self::ProductIn => "move products into the pairings",
            Self::WatersHash => "optimise the Waters hash",
            Self::Distribute => "distribute the product",
            Self::Merge => "combine pairings with a common element",
            Self::ExponentOut => "move exponents out of the pairings",
            Self::Cache => "precompute constant pairings",
            Self::Split => "split pairings",
        }
    }
}

/// One rewriting of the whole.
#[derive(Clone, Debug)]
pub struct Step {
    /// What it uses.
    pub techniques: Vec<Technique>,
    /// What must be 1 after it. It is of one signature in the first step, and of the batch later.
    pub product: Id,
}

/// How far a factor of the batch equation has come.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Distributed,
    Summed,
    ExponentIn,
    ProductIn,
}

fn product(circuit: &mut Circuit, ty: Type, factors: &[Id]) -> Id {
    circuit.add(Op::Multiply, ty, factors)
}

fn over(circuit: &mut Circuit, id: Id) -> Id {
    circuit.add(Op::Over, circuit[id].ty, &[id])
}

pub(crate) fn weight(circuit: &mut Circuit, equation: usize) -> Id {
    circuit.add(Op::Weight(equation as u32), Type::Zr, &[])
}

/// The left side of each equation.
pub(super) fn equations(circuit: &mut Circuit, terms: &[Term], count: usize) -> Vec<Id> {
    let mut factors = vec![Vec::new(); count];
    for term in terms {
        let base = term.base.node(circuit);
        factors[term.equation].push(term.exponent.raise(base, circuit));
    }
    factors.iter().map(|factors| product(circuit, Type::Gt, factors)).collect()
}

fn consolidated(circuit: &mut Circuit, equations: &[Id]) -> Id {
    let weighted = |(equation, &left): (usize, &Id)| {
        Exponent::single(weight(circuit, equation)).raise(left, circuit)
    };
    let factors: Vec<_> = equations.iter().enumerate().map(weighted).collect();
    product(circuit, Type::Gt, &factors)
}

/// Each distinct base with its whole exponent for one signature, weights included.
fn weighted(circuit: &mut Circuit, terms: &[Term]) -> Vec<(Base, Id)> {
    let mut exponents: IndexMap<Base, Vec<Id>> = IndexMap::new();
    for term in terms {
        let mut exponent = term.exponent.clone();
        exponent.factors.push(weight(circuit, term.equation));
        exponents.entry(term.base).or_default().push(exponent.node(circuit));
    }
    exponents
        .into_iter()
        .map(|(base, parts)| (base, circuit.add(Op::Add, Type::Zr, &parts)))
        .collect()
}

fn raised(circuit: &mut Circuit, base: Id, exponent: Id) -> Id {
    circuit.add(Op::Power, circuit[base].ty, &[base, exponent])
}

/// `∏ base^exponent` over the batch, which for a constant base is one power.
fn gathered(circuit: &mut Circuit, base: Id, exponent: Id) -> Id {
    if circuit.facts(base).varies {
        let power = raised(circuit, base, exponent);
        return over(circuit, power);
    }
    let sum = over(circuit, exponent);
    raised(circuit, base, sum)
}

fn paired(circuit: &mut Circuit, one: Id, other: Id) -> Id {
    Base::Pair(if circuit[one].ty == Type::G1 { [one, other] } else { [other, one] }).node(circuit)
}

/// One base of the batch equation. It has a `centre` if it goes into a pairing.
fn factor(
    circuit: &mut Circuit,
    (base, exponent): (Base, Id),
    centre: Option<Id>,
    stage: Stage,
) -> Id {
    let power = match (base, centre) {
        (Base::Pair([a, b]), Some(centre)) if stage >= Stage::ExponentIn => {
            let is_shared = !circuit.facts(centre).varies;
            let (leaf, other) = if is_shared && centre == a { (b, a) } else { (a, b) };
            if is_shared && stage == Stage::ProductIn {
                let leaves = gathered(circuit, leaf, exponent);
                return paired(circuit, leaves, other);
            }
            let leaf = raised(circuit, leaf, exponent);
            paired(circuit, leaf, other)
        }
        (_, None) if stage >= Stage::Summed => {
            let base = base.node(circuit);
            return gathered(circuit, base, exponent);
        }
        _ => {
            let base = base.node(circuit);
            raised(circuit, base, exponent)
        }
    };
    over(circuit, power)
}

impl Pairing {
    /// The element that a term pairs with the centre.
    pub fn leaf(&self, base: Base) -> Id {
        let Base::Pair([a, b]) = base else { unreachable!("a pairing has pairs") };
        if a == self.centre { b } else { a }
    }

    fn node(&self, circuit: &mut Circuit) -> Id {
        let ty = circuit[self.centre].ty.partner().expect("a source group");
        let equation = self.terms[0].equation;
        if circuit.facts(self.centre).varies
            && self.terms.iter().all(|term| term.equation == equation)
        {
            // The weight, and whatever all exponents share, is one power in G1.
            let mut outer =
                Exponent::common(self.terms.iter().map(|term| &term.exponent), |_| true);
            let leaves: Vec<_> = self
                .terms
                .iter()
                .map(|term| term.exponent.without(&outer).raise(self.leaf(term.base), circuit))
                .collect();
            let leaves = product(circuit, ty, &leaves);
            let [a, b] = if ty == Type::G1 { [leaves, self.centre] } else { [self.centre, leaves] };
            outer.factors.push(weight(circuit, equation));
            let pairing = Base::Pair([outer.raise(a, circuit), b]).node(circuit);
            return over(circuit, pairing);
        }
        let is_shared = !circuit.facts(self.centre).varies;
        let (mut own, mut constant) = (Vec::new(), Vec::new());
        for (base, exponent) in weighted(circuit, &self.terms) {
            match self.leaf(base) {
                leaf if is_shared && !circuit.facts(leaf).varies => {
                    constant.push(gathered(circuit, leaf, exponent))
                }
                leaf => own.push(raised(circuit, leaf, exponent)),
            }
        }
        let mut leaves = product(circuit, ty, &own);
        if is_shared && !own.is_empty() {
            leaves = over(circuit, leaves);
        }
        constant.insert(0, leaves);
        let leaves = product(circuit, ty, &constant);
        let pairing = paired(circuit, leaves, self.centre);
        if is_shared { pairing } else { over(circuit, pairing) }
    }

    /// Whether its centre is one of a list of constants that a hash's chunks or bits pick from.
    fn is_of_waters_hash(&self, circuit: &Circuit) -> bool {
        let is_digit = |&id: &Id| {
            let id = if circuit[id].op == Op::Scalar { circuit[id].operands[0] } else { id };
            matches!(circuit[id].op, Op::Chunk { .. } | Op::Bit(_))
        };
        !circuit.facts(self.centre).varies
            && self.terms.iter().any(|term| term.exponent.factors.iter().any(is_digit))
    }
}

impl Plan {
    /// The left side of the batch equation.
    pub(super) fn node(&self, circuit: &mut Circuit) -> Id {
        let mut factors: Vec<_> =
            self.pairings.iter().map(|pairing| pairing.node(circuit)).collect();
        for power in weighted(circuit, &self.powers) {
            factors.push(factor(circuit, power, None, Stage::Summed));
        }
        product(circuit, Type::Gt, &factors)
    }
}

/// `normal` has the left sides of the equations, and `merged` their terms as `plan` has them.
pub(super) fn derive(
    circuit: &mut Circuit,
    normal: &[Id],
    merged: &[Term],
    plan: &Plan,
) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    let mut push = |techniques: &[Technique], product| {
        if steps.last().is_none_or(|last| last.product != product) {
            steps.push(Step { techniques: techniques.into(), product });
        }
    };
    let one = consolidated(circuit, normal);
    push(&[Technique::Consolidate], one);
    push(&[Technique::Combine], over(circuit, one));
    let shorter = equations(circuit, merged, normal.len());
    let shorter = consolidated(circuit, &shorter);
    push(&[Technique::Merge], over(circuit, shorter));

    let centres: HashMap<_, _> = plan
        .pairings
        .iter()
        .flat_map(|pairing| pairing.terms.iter().map(|term| (term.base, pairing.centre)))
        .collect();
    let caches = plan.powers.iter().any(|term| matches!(term.base, Base::Pair(_)));
    let has_waters_hash = plan.pairings.iter().any(|pairing| pairing.is_of_waters_hash(circuit));
    let powers = weighted(circuit, merged);
    for (stage, techniques) in [
        (Stage::Distributed, &[Technique::Distribute][..]),
        (Stage::Summed, &[Technique::ExponentOut, Technique::Cache][..1 + usize::from(caches)]),
        (Stage::ExponentIn, &[Technique::ExponentIn]),
        (
            Stage::ProductIn,
            &[Technique::ProductIn, Technique::WatersHash][..1 + usize::from(has_waters_hash)],
        ),
    ] {
        let factors: Vec<_> = powers
            .iter()
            .map(|&power| factor(circuit, power, centres.get(&power.0).copied(), stage))
            .collect();
        push(techniques, product(circuit, Type::Gt, &factors));
    }
    let product = plan.node(circuit);
    match steps.last_mut() {
        Some(last) if sorted_factors(circuit, last.product) == sorted_factors(circuit, product) => {
            last.product = product
        }
        _ => steps.push(Step { techniques: vec![Technique::Merge], product }),
    }
    steps
}

fn sorted_factors(circuit: &Circuit, product: Id) -> Vec<Id> {
    let node = &circuit[product];
    let mut factors = if node.op == Op::Multiply { node.operands.to_vec() } else { vec![product] };
    factors.sort_unstable();
    factors
}
