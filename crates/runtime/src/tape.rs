//! The compiled verifier as instructions, in stages: what depends on nothing is computed once, what
//! depends on the keys once for each set of them in a batch, and the rest for each record.

use std::collections::HashMap;
use std::sync::OnceLock;

use indexmap::IndexMap;
use sigsieve_arith::bls12_381::Tag;
use sigsieve_sdl::{Base, Circuit, Exponent, Id, Op, Term, Type, Verifier, apply};
use smallvec::SmallVec;

use crate::arithmetic::Elements;
use crate::element::Value;
use crate::inputs::Inputs;
use crate::shape::Holder;

/// With exponents up to this long, a signature's own pairing has its other side summed before the
/// weight comes in. The engine would multiply each of them by the weight.
const SHORT_BITS: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Constant,
    Keys,
    /// What says which elements a signature holds.
    Presence,
    Checks,
    Equations,
}

const STAGES: usize = Stage::Equations as usize + 1;

/// The result of an instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot(Stage, u32);

enum Instruction {
    Load(Holder),
    Apply(Op, Type, SmallVec<[Slot; 2]>),
}

/// Plus or minus a product of scalars.
pub(crate) struct Power {
    pub(crate) factors: SmallVec<[Slot; 2]>,
    pub(crate) is_negative: bool,
}

/// An argument of a pairing.
pub(crate) enum Side {
    Point(Slot),
    /// The hash of this, which the engine maps no further than it has to.
    Hashed(Tag, Slot),
    Sum(Vec<(Slot, Power)>),
}

#[derive(Default)]
pub(crate) struct Equation {
    pub(crate) terms: Vec<([Side; 2], Power)>,
    pub(crate) factors: Vec<(Slot, Power)>,
}

pub(crate) struct Tape {
    stages: [Vec<Instruction>; STAGES],
    constants: OnceLock<Vec<Value>>,
    /// Each check's guards, and its condition.
    pub(crate) checks: Vec<(Vec<Slot>, Slot)>,
    pub(crate) equations: Vec<Equation>,
}

struct Writer<'a> {
    circuit: &'a Circuit,
    holders: &'a HashMap<Id, Holder>,
    stages: [Vec<Instruction>; STAGES],
    slots: Vec<Option<Slot>>,
    /// The stage of what depends on the record and is first needed now.
    stage: Stage,
}

impl Writer<'_> {
    fn push(&mut self, stage: Stage, instruction: Instruction) -> Slot {
        self.stages[stage as usize].push(instruction);
        Slot(stage, self.stages[stage as usize].len() as u32 - 1)
    }

    /// Writes the instructions that a node still needs.
    fn slot(&mut self, root: Id) -> Slot {
        let mut open = vec![root];
        while let Some(&id) = open.last() {
            let (node, before) = (&self.circuit[id], open.len());
            open.extend(
                node.operands.iter().filter(|operand| self.slots[operand.index()].is_none()),
            );
            if open.len() == before && open.pop().is_some() && self.slots[id.index()].is_none() {
                let instruction = match node.op {
                    Op::Input(_) => Instruction::Load(self.holders[&id]),
                    _ => Instruction::Apply(
                        node.op.clone(),
                        node.ty,
                        node.operands
                            .iter()
                            .filter_map(|operand| self.slots[operand.index()])
                            .collect(),
                    ),
                };
                let facts = self.circuit.facts(id);
                let stage = if facts.varies {
                    self.stage
                } else if facts.has_input {
                    Stage::Keys
                } else {
                    Stage::Constant
                };
                self.slots[id.index()] = Some(self.push(stage, instruction));
            }
        }
        self.slots[root.index()].expect("it was written")
    }

    fn power(&mut self, exponent: &Exponent) -> Power {
        Power {
            factors: exponent.factors.iter().map(|&factor| self.slot(factor)).collect(),
            is_negative: exponent.is_negative,
        }
    }

    fn side(&mut self, id: Id) -> Side {
        match &self.circuit[id].op {
            Op::Hash(tag) if self.circuit.facts(id).varies && self.slots[id.index()].is_none() => {
                Side::Hashed(Tag::new(tag.as_bytes()), self.slot(self.circuit[id].operands[0]))
            }
            _ => Side::Point(self.slot(id)),
        }
    }

    fn term(&mut self, Term { equation, base, exponent }: &Term, equations: &mut [Equation]) {
        let (power, equation) = (self.power(exponent), &mut equations[*equation]);
        match *base {
            Base::Target(id) => equation.factors.push((self.slot(id), power)),
            Base::Pair(sides) if sides.iter().all(|&side| !self.circuit.facts(side).has_input) => {
                let pairing = Instruction::Apply(
                    Op::Pair,
                    Type::Gt,
                    sides.map(|side| self.slot(side)).into(),
                );
                equation.factors.push((self.push(Stage::Constant, pairing), power));
            }
            Base::Pair(sides) => equation.terms.push((sides.map(|side| self.side(side)), power)),
        }
    }
}

impl Tape {
    /// Also returns the slots of the conditions `sent_if`.
    pub(crate) fn new(
        verifier: &Verifier,
        holders: &HashMap<Id, Holder>,
        sent_if: &[Option<Id>],
    ) -> (Self, Vec<Option<Slot>>) {
        let (circuit, plan) = (&verifier.unrolled.circuit, &verifier.derivation.plan);
        let mut writer = Writer {
            circuit,
            holders,
            stages: Default::default(),
            slots: vec![None; circuit.ids().len()],
            stage: Stage::Presence,
        };
        let sent_if = sent_if
            .iter()
            .map(|condition| condition.map(|condition| writer.slot(condition)))
            .collect();

        writer.stage = Stage::Checks;
        let checks = verifier.conditions.checks.iter();
        let checks = checks
            .map(|check| {
                (
                    check.when.iter().map(|&guard| writer.slot(guard)).collect(),
                    writer.slot(check.holds),
                )
            })
            .collect();

        writer.stage = Stage::Equations;
        let mut equations: Vec<_> =
            verifier.conditions.equations.iter().map(|_| Equation::default()).collect();
        for pairing in &plan.pairings {
            let mut by_equation: IndexMap<_, Vec<_>> = IndexMap::new();
            pairing
                .terms
                .iter()
                .for_each(|term| by_equation.entry(term.equation).or_default().push(term));
            for (equation, terms) in by_equation {
                let are_short = terms.iter().all(|term| term.exponent.bits(circuit) <= SHORT_BITS);
                if !circuit.facts(pairing.centre).varies || terms.len() == 1 || !are_short {
                    terms.into_iter().for_each(|term| writer.term(term, &mut equations));
                    continue;
                }
                let sum = terms
                    .iter()
                    .map(|term| {
                        (writer.slot(pairing.leaf(term.base)), writer.power(&term.exponent))
                    })
                    .collect();
                let mut sides = [writer.side(pairing.centre), Side::Sum(sum)];
                sides.rotate_left(usize::from(circuit[pairing.centre].ty == Type::G2));
                equations[equation].terms.push((sides, writer.power(&Exponent::default())));
            }
        }
        plan.powers.iter().for_each(|term| writer.term(term, &mut equations));
        (Self { stages: writer.stages, constants: OnceLock::new(), checks, equations }, sent_if)
    }

    pub(crate) fn len(&self) -> usize {
        self.stages.iter().map(Vec::len).sum()
    }

    /// The elements that are computed before the checks, and stay with a record until its claim is made.
    pub(crate) fn kept_elements(&self) -> usize {
        let kept = self.stages[Stage::Keys as usize..=Stage::Presence as usize].iter().flatten();
        kept.filter(
            |instruction| matches!(instruction, Instruction::Apply(_, ty, _) if *ty >= Type::Str),
        )
        .count()
    }

    pub(crate) fn terms(&self) -> usize {
        self.equations.iter().map(|equation| equation.terms.len() + equation.factors.len()).sum()
    }

    /// The results of a stage, given those of all before it but the constants.
    pub(crate) fn run(&self, stage: Stage, earlier: &[&[Value]], inputs: &Inputs) -> Vec<Value> {
        let mut results = Vec::with_capacity(self.stages[stage as usize].len());
        let mut operands: Vec<Value> = Vec::new();
        for instruction in &self.stages[stage as usize] {
            let result = match instruction {
                Instruction::Load(holder) => inputs.get(*holder).clone(),
                Instruction::Apply(op, ty, slots) => {
                    operands.clear();
                    operands.extend(
                        slots
                            .iter()
                            .map(|&slot| {
                                if slot.0 == stage {
                                    &results[slot.1 as usize]
                                } else {
                                    self.get(slot, earlier, inputs)
                                }
                            })
                            .cloned(),
                    );
                    // Integers were bounded when compiling, and nothing here is secret.
                    apply(&mut Elements::Public, op, *ty, &operands)
                        .expect("only the system's random source can fail")
                }
            };
            results.push(result);
        }
        results
    }

    /// A result, among those of the stages from [`Stage::Keys`] on.
    pub(crate) fn get<'a>(
        &'a self,
        Slot(stage, place): Slot,
        results: &[&'a [Value]],
        inputs: &Inputs,
    ) -> &'a Value {
        match stage {
            Stage::Constant => {
                &self.constants.get_or_init(|| self.run(stage, &[], inputs))[place as usize]
            }
            _ => &results[stage as usize - 1][place as usize],
        }
    }
}
