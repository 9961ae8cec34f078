//! Formulas as SDL.

use std::rc::Rc;

use super::names::Names;
use crate::emit::formula::{Digits, Formula, Head, Index, Scope};
use crate::emit::outline::Outline;
use crate::emit::variables::{Origin, Variables};
use crate::{Description, Op, Type, WEIGHT_BITS};

/// Lines of SDL, without their ends.
pub(super) type Lines = Vec<String>;

pub(super) fn indented(lines: Lines) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("  {line}"))
}

pub(super) fn branch(condition: &str, then: Lines, otherwise: Lines) -> Lines {
    let mut lines = vec!["BEGIN :: if".into(), format!("if {{{condition}}}")];
    lines.extend(indented(then));
    lines.extend((!otherwise.is_empty()).then(|| "else".into()));
    lines.extend(indented(otherwise).chain(["END :: if".into()]));
    lines
}

/// `range` is as in `i := 0, n`.
pub(super) fn repeat(range: &str, body: Lines) -> Lines {
    let head = ["BEGIN :: for".into(), format!("for{{{range}}}")];
    head.into_iter().chain(indented(body)).chain(["END :: for".into()]).collect()
}

pub(super) struct Coder<'a> {
    variables: &'a Variables,
    /// By the variable's number.
    pub(super) locals: Vec<String>,
    /// The counter of the signatures.
    pub(super) signature: String,
    /// Whether a cache is that of one signature, and so lacks that index.
    pub(super) is_of_one_signature: bool,
    /// What it runs over in a product over the batch.
    pub(super) range: String,
    /// The tag that is left out where a hash has it.
    default_tag: String,
    names: Names,
    counters: Vec<String>,
    scope: Scope,
}

impl<'a> Coder<'a> {
    /// A product over the batch goes from `start` to `end`.
    pub(super) fn new(
        scheme: &Description,
        variables: &'a Variables,
        locals: Vec<String>,
        mut names: Names,
        [start, end]: [&str; 2],
    ) -> Self {
        let signature = names.counter("z");
        Self {
            variables,
            locals,
            range: format!("{signature} := {start}, {end}"),
            signature,
            is_of_one_signature: false,
            default_tag: scheme.default_tag(),
            names,
            counters: Vec::new(),
            scope: Scope::default(),
        }
    }

    /// Draws a signature's weights, and computes the values that are its own.
    pub(super) fn of_signature(&mut self, outline: &Outline<'_>) -> Lines {
        let weights = outline.roller.in_order(outline.weights.clone());
        let draws = self.statements(&weights, &|coder, weight| {
            vec![format!("{} := SmallExp({WEIGHT_BITS})", coder.expression(weight))]
        });
        [draws, self.statements(&outline.definitions(true), &Self::definition)].concat()
    }

    /// The `statement` of each item, within the loops that there are.
    pub(super) fn statements(
        &mut self,
        items: &[Rc<Formula>],
        statement: &impl Fn(&mut Self, &Formula) -> Lines,
    ) -> Lines {
        let of_item = |item: &Rc<Formula>| match item.head {
            Head::Loop { count, .. } => {
                let range = self.enter(item, count);
                let body = self.statements(&item.parts, statement);
                self.scope.leave();
                repeat(&range, body)
            }
            _ => statement(self, item),
        };
        items.iter().flat_map(of_item).collect()
    }

    /// Where SDL's operation would stop the whole run, the value is 0, and a check fails.
    pub(super) fn definition(&mut self, definition: &Formula) -> Lines {
        let (target, value) = (self.expression(&definition.parts[0]), &definition.parts[1]);
        let assign = |value: &str| vec![format!("{target} := {value}")];
        let parts = &value.parts;
        let (is_undefined, zero) = match (&value.head, value.ty) {
            (Head::Op(Op::Select), _) => {
                let [holds, then, otherwise] = [0, 1, 2].map(|at| self.expression(&parts[at]));
                return branch(&holds, assign(&then), assign(&otherwise));
            }
            (Head::Op(Op::Indicator), _) => {
                return branch(
                    &self.expression(&parts[0]),
                    assign("scalar(1)"),
                    assign("scalar(0)"),
                );
            }
            (Head::Op(Op::CeilLog(_)), _) => (format!("{} == 0", self.operand(&parts[0])), "0"),
            (Head::Op(Op::Quotient), _) => (format!("{} == 0", self.operand(&parts[1])), "0"),
            (Head::Op(Op::Invert), Type::Zr) => {
                (format!("{} == 0", self.operand(&parts[0])), "scalar(0)")
            }
            (Head::Op(Op::Power), Type::Zr) if parts[1].ty == Type::Int => {
                let [base, exponent] = [0, 1].map(|at| self.operand(&parts[at]));
                (format!("{base} == 0 and {exponent} < 0"), "scalar(0)")
            }
            _ => return assign(&self.expression(value)),
        };
        branch(&is_undefined, assign(zero), assign(&self.expression(value)))
    }

    fn enter(&mut self, repeated: &Formula, count: usize) -> String {
        let (depth, first) = self.scope.enter(repeated);
        if depth == self.counters.len() {
            self.counters.push(self.names.counter(["i", "j", "k"][depth % 3]));
        }
        format!("{} := {first}, {}", self.counters[depth], first + count as i128)
    }

    fn index(&self, index: &Index) -> String {
        self.scope.sum(index, |times, depth, sign| {
            vec![&*self.counters[depth]; times as usize].join(&sign.to_string())
        })
    }

    /// In brackets, unless it needs none anywhere.
    pub(super) fn operand(&mut self, formula: &Formula) -> String {
        let text = self.expression(formula);
        match &formula.head {
            Head::Integer if text.contains(['+', '-']) => format!("({text})"),
            Head::Op(Op::Equal | Op::Less | Op::Not | Op::All) | Head::Require => {
                format!("{{{text}}}")
            }
            Head::Op(Op::Add | Op::Negate | Op::Multiply | Op::Invert | Op::Power | Op::Over) => {
                format!("({text})")
            }
            _ => text,
        }
    }

    fn factor(&mut self, formula: &Formula) -> String {
        if formula.is(&Op::Power) { self.expression(formula) } else { self.operand(formula) }
    }

    fn infix(&mut self, sign: &str, parts: &[Rc<Formula>]) -> String {
        parts.iter().map(|part| self.operand(part)).collect::<Vec<_>>().join(sign)
    }

    pub(super) fn arguments(&mut self, parts: &[Rc<Formula>]) -> String {
        parts.iter().map(|part| self.expression(part)).collect::<Vec<_>>().join(", ")
    }

    fn tag(&self, hash: &Formula) -> String {
        match &hash.head {
            Head::Op(Op::Hash(tag)) if **tag != self.default_tag => format!(", '{tag}'"),
            _ => String::new(),
        }
    }

    pub(super) fn expression(&mut self, formula: &Formula) -> String {
        let parts = &formula.parts[..];
        match formula.head {
            Head::Op(ref op) => self.operation(op, formula),
            Head::Integer => self.index(&formula.indices[0]),
            Head::Variable(number) => {
                let is_cache = matches!(self.variables.get(number).origin, Origin::Cache { .. });
                let indices = self.variables.shown(number, &formula.indices).iter();
                let words = [self.locals[number].clone()].into_iter();
                let words = words
                    .chain((is_cache && !self.is_of_one_signature).then(|| self.signature.clone()));
                words.chain(indices.map(|index| self.index(index))).collect::<Vec<_>>().join("#")
            }
            Head::Digits(Digits::Chunks { count, width }) => {
                let (text, tag) = (self.arguments(&parts[0].parts), self.tag(&parts[0]));
                format!("stringToInt({text}, {count}, {width}{tag})")
            }
            Head::Digits(Digits::Bits { count }) => {
                format!("intToBits({}, {count})", self.arguments(parts))
            }
            Head::Require if parts.len() == 1 => self.expression(&parts[0]),
            Head::Require => {
                let guards = self.infix(" and ", &parts[1..]);
                format!("{{{guards}}} == False or {}", self.operand(&parts[0]))
            }
            Head::Loop { .. } | Head::Define => unreachable!("these are no expressions"),
        }
    }

    fn operation(&mut self, op: &Op, formula: &Formula) -> String {
        let (ty, parts) = (formula.ty, &formula.parts[..]);
        match op {
            Op::Bool(truth) => if *truth { "True" } else { "False" }.into(),
            Op::Text(text) => format!("'{text}'"),
            Op::Random(_) => format!("random({ty})"),
            Op::Generator => format!("generator({ty})"),
            Op::Identity => format!("init({ty})"),
            Op::Scalar => format!("scalar({})", self.arguments(parts)),
            Op::Cached => format!("cached({})", self.arguments(parts)),
            Op::Pair => format!("e({})", self.arguments(parts)),
            Op::Hash(_) => format!("H({}, {ty}{})", self.arguments(parts), self.tag(formula)),
            Op::Concat => format!("concat{{{}}}", self.arguments(parts)),
            Op::Join => format!("strconcat{{{}}}", self.arguments(parts)),
            Op::Distinct => format!("distinct({})", self.arguments(parts)),
            Op::IfSame => format!("ifsame({})", self.arguments(parts)),
            Op::CeilLog(base) => format!("ceillog({base}, {})", self.arguments(parts)),
            Op::Quotient => format!("integer({})", self.infix(" / ", parts)),
            Op::Add | Op::Multiply | Op::All => self.chain(op, parts),
            Op::Negate => format!("-{}", self.operand(&parts[0])),
            Op::Invert => format!("{} ^ -1", self.operand(&parts[0])),
            Op::Power => self.infix(" ^ ", parts),
            Op::Equal => self.infix(" == ", parts),
            Op::Less => self.infix(" < ", parts),
            Op::Not => match parts[0].head {
                Head::Op(Op::Equal) => self.infix(" != ", &parts[0].parts),
                Head::Op(Op::Less) => self.infix(" >= ", &parts[0].parts),
                _ => format!("{} == False", self.operand(&parts[0])),
            },
            Op::Over => {
                let op = if ty.is_group() { Op::Multiply } else { Op::Add };
                let each = self.expression(&parts[0]);
                fold(&op, &self.range, &each)
            }
            Op::Input(_)
            | Op::Weight(_)
            | Op::Int(_)
            | Op::Chunk { .. }
            | Op::Bit(_)
            | Op::Select
            | Op::Indicator => {
                unreachable!("an outline has variables and integers for these")
            }
        }
    }

    /// A sum, a product or a conjunction.
    fn chain(&mut self, op: &Op, parts: &[Rc<Formula>]) -> String {
        let link = |part: &Rc<Formula>| match part.head {
            Head::Loop { count, .. } => {
                let range = self.enter(part, count);
                let body = self.chain(op, &part.parts);
                self.scope.leave();
                let text = fold(op, &range, &body);
                if parts.len() == 1 { text } else { format!("({text})") }
            }
            _ => self.factor(part),
        };
        let sign = match op {
            Op::Add => " + ",
            Op::Multiply => " * ",
            _ => " and ",
        };
        parts.iter().map(link).collect::<Vec<_>>().join(sign)
    }
}

fn fold(op: &Op, range: &str, body: &str) -> String {
    match op {
        Op::Add => format!("sum{{{range}}} of {body}"),
        Op::Multiply => format!("prod{{{range}}} on {body}"),
        _ => format!("for{{{range}}} do {{{body}}}"),
    }
}
