//! Formulas as mathematics.

use std::rc::Rc;

use super::document::{Math, width};
use super::notation::Notation;
use crate::emit::formula::{Digits, Formula, Head, Index, Scope};
use crate::emit::variables::Variables;
use crate::{Op, Type};

/// No line can end within a superscript, so a wider exponent is set on the line.
const WIDEST_EXPONENT: usize = 56;

/// How tightly something binds, the loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Choice,
    Conjunction,
    Relation,
    Sum,
    Product,
    /// A product sign with its one factor.
    Iterated,
    Power,
    Atom,
}

/// Mathematics with what its surroundings need to know.
struct Set {
    math: Math,
    binding: Binding,
    /// The size of the brackets that go around it, as a place in [`SIZES`].
    height: usize,
}

const SIZES: [[&str; 2]; 4] =
    [["", ""], [r"\bigl", r"\bigr"], [r"\Bigl", r"\Bigr"], [r"\biggl", r"\biggr"]];
/// The height of a product sign with its limits.
const TALL: usize = 2;

impl Set {
    fn atom(tex: impl Into<String>) -> Self {
        Self { math: Math::from(tex), binding: Binding::Atom, height: 0 }
    }

    fn after(self, tex: impl Into<String>) -> Self {
        Self { math: Math::from(tex).then(self.math), ..self }
    }

    fn before(self, tex: impl Into<String>) -> Self {
        Self { math: self.math.tex(tex), ..self }
    }

    fn binding(self, binding: Binding) -> Self {
        Self { binding, ..self }
    }

    /// A line ends after a comma, and before any other sign.
    fn join(self, sign: &str, other: Self) -> Self {
        let math = if sign.starts_with(',') {
            self.math.tex(sign).may_break()
        } else {
            self.math.may_break().tex(sign)
        };
        Self { math: math.then(other.math), height: self.height.max(other.height), ..self }
    }
}

fn joined(sets: Vec<Set>, sign: &str, binding: Binding) -> Set {
    let binding = if let [only] = &sets[..] { only.binding } else { binding };
    let all = sets.into_iter().reduce(|all, next| all.join(sign, next));
    all.unwrap_or_else(|| Set::atom("")).binding(binding)
}

fn is_numeral(tex: &str) -> bool {
    tex.starts_with(|first: char| first.is_ascii_digit())
}

pub(super) struct Typesetter<'a> {
    notation: &'a Notation,
    variables: &'a Variables,
    scope: Scope,
    is_in_script: bool,
}

impl<'a> Typesetter<'a> {
    pub(super) fn new(notation: &'a Notation, variables: &'a Variables) -> Self {
        Self { notation, variables, scope: Scope::default(), is_in_script: false }
    }

    pub(super) fn formula(&mut self, formula: &Formula) -> Math {
        self.set(formula).math
    }

    /// Values between commas.
    pub(super) fn sequence(&mut self, items: &[Rc<Formula>]) -> Math {
        self.list(items).math
    }

    /// A row for each item. One within loops says what their counters run over.
    pub(super) fn rows(&mut self, items: &[Rc<Formula>]) -> Vec<Math> {
        let mut rows = Vec::new();
        items.iter().for_each(|item| self.add_rows(item, &[], &mut rows));
        rows
    }

    fn add_rows(&mut self, item: &Formula, ranges: &[String], rows: &mut Vec<Math>) {
        if let Head::Loop { count, .. } = item.head {
            let (counter, first, last) = self.enter(item, count);
            let ranges = [ranges, &[format!("{counter} = {first}, \\ldots, {last}")]].concat();
            item.parts.iter().for_each(|part| self.add_rows(part, &ranges, rows));
            return self.scope.leave();
        }
        let mut row = self.formula(item);
        for (at, range) in ranges.iter().enumerate() {
            let word = if at == 0 { r"\qquad \text{for }" } else { r"\text{ and }" };
            row = row.may_break().tex(word).tex(range);
        }
        rows.push(row);
    }

    fn enter(&mut self, repeated: &Formula, count: usize) -> (String, i128, i128) {
        let (depth, first) = self.scope.enter(repeated);
        (self.notation.counter(depth), first, first + count as i128 - 1)
    }

    fn index(&self, index: &Index) -> String {
        self.scope.sum(index, |times, depth, _| match times {
            1 => self.notation.counter(depth),
            _ => format!("{times}{}", self.notation.counter(depth)),
        })
    }

    fn variable(&self, number: usize, indices: &[Index]) -> String {
        let signature =
            self.variables.get(number).varies.then_some(&self.notation.letters.signature);
        let indices = self.variables.shown(number, indices).iter().map(|index| self.index(index));
        self.notation.symbols[number].with(indices.chain(signature.cloned()))
    }

    fn between(&self, [open, close]: [&str; 2], inner: Set) -> Set {
        let size = if self.is_in_script { 0 } else { inner.height.min(SIZES.len() - 1) };
        let [left, right] = SIZES[size];
        // The limits of a product sign stick out, and would touch a bracket.
        let gap = if size >= TALL && inner.math.starts_with(|tex| tex.starts_with(r"\prod")) {
            r"\,"
        } else {
            ""
        };
        let math = Math::from(format!("{left}{open}{gap}")).then(inner.math.nested());
        Set { math: math.tex(format!("{right}{close}")), binding: Binding::Atom, height: size + 1 }
    }

    fn at_least(&self, binding: Binding, set: Set) -> Set {
        if set.binding < binding { self.between(["(", ")"], set) } else { set }
    }

    fn operand(&mut self, formula: &Formula, binding: Binding) -> Set {
        let set = self.set(formula);
        self.at_least(binding, set)
    }

    fn call(&mut self, function: &str, arguments: &[Rc<Formula>]) -> Set {
        let arguments = self.list(arguments);
        self.between(["(", ")"], arguments).after(function)
    }

    fn list(&mut self, items: &[Rc<Formula>]) -> Set {
        let member = |item: &Rc<Formula>| match item.head {
            Head::Loop { count, .. } => {
                let (counter, first, last) = self.enter(item, count);
                let members = self.list(&item.parts);
                self.scope.leave();
                self.between(["(", ")"], members)
                    .before(format!("_{{{counter}={first}}}^{{{last}}}"))
            }
            _ => self.operand(item, Binding::Conjunction),
        };
        joined(items.iter().map(member).collect(), ", ", Binding::Choice)
    }

    fn set(&mut self, formula: &Formula) -> Set {
        let (parts, indices) = (&formula.parts[..], &formula.indices[..]);
        match &formula.head {
            Head::Op(op) => self.operation(op, formula.ty, parts),
            Head::Variable(number) => {
                let (symbol, tex) =
                    (&self.notation.symbols[*number], self.variable(*number, indices));
                let is_raised = symbol.above.is_some() || symbol.primes > 0;
                Set::atom(tex).binding(if is_raised { Binding::Power } else { Binding::Atom })
            }
            Head::Integer => {
                let tex = self.index(&indices[0]);
                let is_simple = indices[0].steps.is_empty() && !tex.starts_with('-');
                let is_simple = is_simple || width(&tex) == 1;
                Set::atom(tex).binding(if is_simple { Binding::Atom } else { Binding::Sum })
            }
            Head::Digits(Digits::Chunks { width, .. }) => {
                self.call(&format!("\\operatorname{{chunks}}_{{{width}}}"), parts)
            }
            Head::Digits(Digits::Bits { .. }) => self.call(r"\operatorname{bits}", parts),
            Head::Loop { .. } => unreachable!("the list that holds a loop sets it"),
            Head::Define => self.definition(&parts[0], &parts[1]),
            Head::Require => {
                let mut row = self.set(&parts[0]);
                if parts.len() > 1 {
                    row = row
                        .join(r"\quad \text{if }", self.chain(&Op::All, Type::Bool, &parts[1..]));
                }
                match indices {
                    [number] => row.after(format!("({})\\qquad ", self.index(number))),
                    _ => row,
                }
            }
        }
    }

    fn definition(&mut self, target: &Formula, value: &Formula) -> Set {
        let left = match (&target.head, &value.head) {
            (_, Head::Op(Op::Random(_))) => {
                let set = self.notation.set(value.ty);
                return self.set(target).before(format!(" \\leftarrow {set}"));
            }
            (
                &Head::Variable(list),
                &Head::Digits(Digits::Chunks { count, .. } | Digits::Bits { count }),
            ) => {
                let [first, last] = [0, count - 1].map(|place| {
                    self.variable(
                        list,
                        &[&target.indices[..], &[Index::fixed(place.into())]].concat(),
                    )
                });
                Set::atom(if count == 1 { first } else { format!("({first}, \\ldots, {last})") })
            }
            _ => self.set(target),
        };
        let right = self.set(value);
        Set { math: left.math.tex(" = ").then(right.math), ..right }
    }

    fn relation(&mut self, sign: &str, sides: &[Rc<Formula>]) -> Set {
        let sides = sides.iter().map(|side| self.operand(side, Binding::Sum)).collect();
        joined(sides, sign, Binding::Relation)
    }

    fn operation(&mut self, op: &Op, ty: Type, parts: &[Rc<Formula>]) -> Set {
        let letters = &self.notation.letters;
        match op {
            Op::Bool(truth) => Set::atom(format!("\\mathrm{{{truth}}}")),
            Op::Text(text) => Set::atom(self.notation.text(text)),
            Op::Generator => Set::atom(format!("{}_{}", letters.generator, &ty.name()[1..])),
            Op::Identity => Set::atom("1"),
            Op::Scalar | Op::Cached => self.set(&parts[0]),
            Op::Add | Op::Multiply | Op::All => self.chain(op, ty, parts),
            Op::Negate => {
                self.operand(&parts[0], Binding::Product).after("-").binding(Binding::Sum)
            }
            Op::Invert => self.power(&parts[0], &Formula::leaf(Head::Integer, Type::Int, [-1])),
            Op::Power => self.power(&parts[0], &parts[1]),
            Op::Pair => self.call(&letters.pairing, parts),
            Op::Hash(tag) => {
                let is_tuple = parts[0].is(&Op::Concat) && parts[0].size > 2;
                self.call(
                    &self.notation.hash(tag, ty),
                    if is_tuple { &parts[0].parts } else { parts },
                )
            }
            Op::Concat => {
                let members = self.list(parts);
                self.between([r"\langle ", r"\rangle "], members)
            }
            Op::Join => self.call(r"\operatorname{join}", parts),
            Op::Distinct => self.call(r"\operatorname{distinct}", parts),
            Op::Quotient => self.call(r"\operatorname{div}", parts),
            Op::CeilLog(base) => {
                let number = self.operand(&parts[0], Binding::Power);
                self.between([r"\lceil ", r"\rceil "], number.after(format!("\\log_{{{base}}} ")))
            }
            Op::Equal => self.relation(" = ", parts),
            Op::Less => self.relation(" < ", parts),
            Op::Not => match parts[0].head {
                Head::Op(Op::Equal) => self.relation(r" \neq ", &parts[0].parts),
                Head::Op(Op::Less) => self.relation(r" \geq ", &parts[0].parts),
                _ => self.operand(&parts[0], Binding::Atom).after(r"\neg ").binding(Binding::Power),
            },
            Op::Select => {
                let holds = self.operand(&parts[0], Binding::Conjunction);
                self.choice(holds, &parts[1..])
            }
            Op::IfSame => {
                let holds = self.relation(" = ", &parts[..2]);
                self.choice(holds, &parts[2..])
            }
            Op::Indicator => {
                let holds = self.set(&parts[0]);
                self.between(["[", "]"], holds)
            }
            Op::Over => self.over_batch(&parts[0]),
            Op::Input(_)
            | Op::Random(_)
            | Op::Weight(_)
            | Op::Int(_)
            | Op::Chunk { .. }
            | Op::Bit(_) => {
                unreachable!("an outline has variables and integers for these")
            }
        }
    }

    fn choice(&mut self, holds: Set, branches: &[Rc<Formula>]) -> Set {
        let [then, otherwise] = [0, 1].map(|at| self.operand(&branches[at], Binding::Sum));
        then.join(r"\text{ if }", holds).join(r",\text{ else }", otherwise).binding(Binding::Choice)
    }

    fn power(&mut self, base: &Formula, exponent: &Formula) -> Set {
        let base = self.operand(base, Binding::Atom);
        let outer = std::mem::replace(&mut self.is_in_script, true);
        let exponent = self.set(exponent);
        self.is_in_script = outer;
        let tex = exponent.math.unbroken();
        if width(&tex) > WIDEST_EXPONENT {
            return self
                .between(["(", ")"], base.join(", ", exponent))
                .after(r"\operatorname{pow}");
        }
        base.before(format!("^{{{tex}}}")).binding(Binding::Power)
    }

    fn over_batch(&mut self, each: &Formula) -> Set {
        if each.is(&Op::Negate) {
            return self.over_batch(&each.parts[0]).after("-");
        }
        let (letters, body) = (&self.notation.letters, self.set(each));
        let op = if each.ty.is_group() { Op::Multiply } else { Op::Add };
        self.iterated(
            &op,
            &format!("_{{{}=1}}^{{{}}}", letters.signature, letters.batch_size),
            body,
        )
    }

    fn iterated(&self, op: &Op, limits: &str, body: Set) -> Set {
        let (sign, least, binding) = match op {
            Op::Add => (r"\sum", Binding::Product, Binding::Sum),
            Op::Multiply => (r"\prod", Binding::Iterated, Binding::Iterated),
            _ => (r"\bigwedge", Binding::Iterated, Binding::Iterated),
        };
        let body = self.at_least(least, body);
        let gap = if body
            .math
            .starts_with(|tex| SIZES[1..].iter().any(|size| tex.starts_with(size[0])))
        {
            r"\,"
        } else {
            " "
        };
        let body = body.after(format!("{sign}{limits}{gap}"));
        Set { binding, height: body.height.max(TALL), ..body }
    }

    /// A sum, a product or a conjunction.
    fn chain(&mut self, op: &Op, ty: Type, parts: &[Rc<Formula>]) -> Set {
        let (binding, neutral) = match op {
            Op::Add => (Binding::Sum, "0"),
            Op::Multiply => (Binding::Product, "1"),
            _ => (Binding::Conjunction, r"\mathrm{true}"),
        };
        let mut all: Option<Set> = None;
        for part in parts {
            let mut set = match part.head {
                Head::Loop { count, .. } => {
                    let (counter, first, last) = self.enter(part, count);
                    let body = self.chain(op, ty, &part.parts);
                    self.scope.leave();
                    self.iterated(op, &format!("_{{{counter}={first}}}^{{{last}}}"), body)
                }
                _ => self.set(part),
            };
            if parts.len() > 1 {
                set = self.at_least(binding, set);
            }
            let sign = match op {
                Op::Add if set.math.starts_with(|tex| tex.starts_with('-')) => " ",
                Op::Add => " + ",
                Op::All => r" \land ",
                _ if ty.is_group() || set.math.starts_with(is_numeral) => r" \cdot ",
                _ => r"\,",
            };
            all = Some(match all {
                Some(all) => all.join(sign, set).binding(binding),
                None => set,
            });
        }
        all.unwrap_or_else(|| Set::atom(neutral))
    }
}
