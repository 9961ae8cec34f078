//! Writes a derivation as data, for a checker that shares no code with the optimiser.

use sigsieve_checker::{Certificate, Clause, Equation, FORMAT, Node, Statement, Step, VERSION};

use crate::optimise::weight;
use crate::{Circuit, Condition, Conditions, Derivation, Id, Op, Unrolled, WEIGHT_BITS};

fn describe(op: &Op, unrolled: &Unrolled) -> (&'static str, Option<String>) {
    let name = match op {
        Op::Input(number) => {
            return ("input", Some(unrolled.inputs[*number as usize].name.to_string()));
        }
        Op::Bool(truth) => return ("bool", Some(truth.to_string())),
        Op::Int(value) => return ("int", Some(value.to_string())),
        Op::Text(text) => return ("text", Some(text.to_string())),
        Op::Hash(tag) => return ("hash", Some(tag.to_string())),
        Op::Chunk { index, width } => return ("chunk", Some(format!("{index} of {width} bits"))),
        Op::Bit(bit) => return ("bit", Some(bit.to_string())),
        Op::CeilLog(base) => return ("ceillog", Some(base.to_string())),
        Op::Random(_) => "random",
        Op::Weight(_) => "weight",
        Op::Generator => "generator",
        Op::Identity => "identity",
        Op::Scalar => "scalar",
        Op::Add => "add",
        Op::Negate => "negate",
        Op::Multiply => "multiply",
        Op::Invert => "invert",
        Op::Power => "power",
        Op::Pair => "pair",
        Op::Concat => "concat",
        Op::Join => "join",
        Op::Quotient => "quotient",
        Op::Equal => "equal",
        Op::Less => "less",
        Op::Distinct => "distinct",
        Op::Not => "not",
        Op::All => "all",
        Op::Select => "select",
        Op::IfSame => "ifsame",
        Op::Indicator => "indicator",
        Op::Cached => "cached",
        Op::Over => "over",
    };
    (name, None)
}

/// Numbers the nodes that are written, in the order in which they are.
struct Numbering {
    numbers: Vec<Option<usize>>,
    count: usize,
}

impl Numbering {
    fn of(&self, id: Id) -> usize {
        self.numbers[id.index()].expect("the node is written")
    }

    /// The nodes that these need, and that are not yet written.
    fn write(&mut self, unrolled: &Unrolled, roots: impl IntoIterator<Item = Id>) -> Vec<Node> {
        let (circuit, mut nodes) = (&unrolled.circuit, Vec::new());
        self.numbers.resize(circuit.ids().len(), None);
        for id in circuit.reachable(roots) {
            if self.numbers[id.index()].is_none() {
                let (node, (op, value)) = (&circuit[id], describe(&circuit[id].op, unrolled));
                let shared = matches!(node.op, Op::Input(_)) && !circuit.facts(id).varies;
                let of = node.operands.iter().map(|&operand| self.of(operand)).collect();
                nodes.push(Node {
                    op: op.into(),
                    r#type: node.ty.name().into(),
                    of,
                    value,
                    shared,
                });
                self.numbers[id.index()] = Some(self.count);
                self.count += 1;
            }
        }
        nodes
    }

    fn clause(&self, circuit: &Circuit, Condition { when, holds }: &Condition) -> Clause {
        let literal = |&id: &Id| (self.of(circuit.literal(id).0), circuit.literal(id).1);
        Clause { when: when.iter().map(literal).collect(), holds: literal(holds) }
    }
}

fn numbered_statement(unrolled: &Unrolled) -> (Statement, Numbering) {
    let mut numbering = Numbering { numbers: Vec::new(), count: 0 };
    let nodes = numbering.write(unrolled, unrolled.accepts.iter().copied());
    let accepts = unrolled.accepts.iter().map(|&accept| numbering.of(accept)).collect();
    (Statement { nodes, accepts }, numbering)
}

/// What the verifiers accept. It follows from their sources alone.
pub(crate) fn statement(unrolled: &Unrolled) -> Statement {
    numbered_statement(unrolled).0
}

pub(crate) fn write(
    unrolled: &mut Unrolled,
    conditions: &Conditions,
    derivation: &Derivation,
) -> Certificate {
    let weights: Vec<_> = (0..conditions.equations.len())
        .map(|equation| weight(&mut unrolled.circuit, equation))
        .collect();
    let (statement, mut numbering) = numbered_statement(unrolled);
    let products = derivation.steps.iter().map(|step| step.product);
    let nodes = numbering
        .write(unrolled, weights.iter().chain(&derivation.normal).copied().chain(products));

    let circuit = &unrolled.circuit;
    let members = unrolled.inputs.iter().filter(|input| input.ty.is_group());
    let equation = |((condition, &weight), &normal)| Equation {
        clause: numbering.clause(circuit, condition),
        weight: numbering.of(weight),
        normal: numbering.of(normal),
    };
    let step = |step: &crate::Step| Step {
        techniques: step.techniques.iter().map(|&technique| technique as u8).collect(),
        product: numbering.of(step.product),
    };
    Certificate {
        format: FORMAT.into(),
        version: VERSION,
        sources: Vec::new(),
        statement,
        members: members.filter_map(|input| numbering.numbers[input.node.index()]).collect(),
        cases: conditions.cases.iter().map(|(&id, &kept)| (numbering.of(id), kept)).collect(),
        checks: conditions.checks.iter().map(|check| numbering.clause(circuit, check)).collect(),
        weight_bits: WEIGHT_BITS,
        nodes,
        equations: conditions
            .equations
            .iter()
            .zip(&weights)
            .zip(&derivation.normal)
            .map(equation)
            .collect(),
        steps: derivation.steps.iter().map(step).collect(),
    }
}
