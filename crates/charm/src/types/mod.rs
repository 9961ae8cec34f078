//! The type of each variable.
//!
//! Types flow forwards from `random`, `hash`, `init` and `pair`. Where that leaves a variable open, its
//! uses give hints, and the surest are taken first. In the end every operation is checked.

mod hints;
mod meaning;
mod rules;

use sigsieve_sdl::{Diagnostic, Result, Type};

use crate::limits::Budget;
use crate::names::Names;
use crate::program::{Function, Kind, Op, Program, Stage, Statement, Term, Var, each_statement};
use crate::quoting::unknown_name;
use crate::{Fault, Options};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Plain(Type),
    /// A `Str` that stands for other bytes in Python.
    Encoding,
}

impl Sort {
    pub(crate) fn ty(self) -> Type {
        if let Self::Plain(ty) = self { ty } else { Type::Str }
    }
}

pub(crate) struct Types {
    variables: Vec<Option<Sort>>,
    /// Those of the helpers' results.
    results: Vec<Option<Sort>>,
    /// Whether the scheme takes G1 and G2 for one group.
    pub(crate) is_symmetric: bool,
}

/// A statement, with its function's stage and, in a helper, that helper's number.
struct Line<'a> {
    statement: &'a Statement,
    stage: Stage,
    helper: Option<usize>,
}

impl Types {
    pub(crate) fn infer(
        program: &Program,
        names: &Names,
        options: &Options,
        budget: &mut Budget,
    ) -> std::result::Result<Self, Fault> {
        let is_int = |kind: &Kind| matches!(kind, Kind::Counter | Kind::Size { .. });
        let variables = program
            .variables
            .iter()
            .map(|variable| is_int(&variable.kind).then_some(Sort::Plain(Type::Int)));
        let mut types = Self {
            variables: variables.collect(),
            results: vec![None; program.helpers.len()],
            is_symmetric: false,
        };
        let of_verifier = |error| Fault { stage: Stage::Verify, error };
        let stated = stated(program, names, options).map_err(of_verifier)?;
        stated
            .iter()
            .for_each(|&(variable, ty)| types.variables[variable.0] = Some(Sort::Plain(ty)));

        let (lines, mut size) = (lines(program), 0);
        lines
            .iter()
            .filter_map(|line| line.statement.term())
            .for_each(|term| term.each(&mut |_| size += 1));
        loop {
            budget.spend(size / 4, program.verifier().span).map_err(of_verifier)?;
            if !types.flow(&lines) && !types.take_hints(&lines) {
                break;
            }
        }
        for function in &program.functions {
            types
                .require_inputs(program, names, function)
                .map_err(|error| Fault { stage: function.stage, error })?;
        }
        for line in &lines {
            types.check(line).map_err(|error| Fault { stage: line.stage, error })?;
        }
        meaning::check(&types, &lines)?;
        match stated.into_iter().find(|&(variable, ty)| types.of_variable(variable) != Some(ty)) {
            None => Ok(types),
            Some((variable, ty)) => {
                let message = format!("`{}` is computed here, and not as a {ty}", &names[variable]);
                Err(of_verifier(Diagnostic::error(program[variable].span, message)))
            }
        }
    }

    pub(crate) fn of_variable(&self, variable: Var) -> Option<Type> {
        self.variables[variable.0].map(Sort::ty)
    }

    pub(crate) fn of(&self, term: &Term) -> Option<Sort> {
        let operands: Vec<_> = term.operands.iter().map(|operand| self.of(operand)).collect();
        self.result(&term.op, &operands)
    }

    /// Where the type of what a line sets is kept.
    fn target(&mut self, line: &Line<'_>) -> Option<&mut Option<Sort>> {
        match line.statement {
            Statement::Assign(target, ..) | Statement::Append(target, _) => {
                Some(&mut self.variables[target.0])
            }
            Statement::Output(_) => line.helper.map(|helper| &mut self.results[helper]),
            _ => None,
        }
    }

    /// Widens each variable to what is assigned to it. Returns whether any changed.
    fn flow(&mut self, lines: &[Line<'_>]) -> bool {
        let mut has_changed = false;
        for line in lines {
            let value = line.statement.term().and_then(|term| self.of(term));
            if let (Some(value), Some(target)) = (value, self.target(line)) {
                let wider = target.map_or(value, |old| rules::common(old, value).unwrap_or(old));
                has_changed |= target.replace(wider) != Some(wider);
            }
        }
        has_changed
    }

    fn require_inputs(&self, program: &Program, names: &Names, function: &Function) -> Result<()> {
        let is_open = |input: &&Var| self.variables[input.0].is_none();
        function.inputs.iter().find(is_open).map_or(Ok(()), |&input| {
            let name = &names[input];
            Err(Diagnostic::error(
                program[input].span,
                format!("nothing says what type `{name}` has"),
            )
            .help(format!("state it, as in --type {name}=G1")))
        })
    }

    fn check(&mut self, line: &Line<'_>) -> Result<()> {
        let Some(term) = line.statement.term() else { return Ok(()) };
        let value = self.checked(term)?;
        let target = self.target(line).map_or(Some(Sort::Plain(Type::Bool)), |target| *target);
        let (Some(target), Some(value)) = (target, value) else { return Ok(()) };
        let members =
            if term.op == Op::List { &term.operands[..] } else { std::slice::from_ref(term) };
        if members.iter().all(|member| self.fits(member, target)) {
            return Ok(());
        }
        let (target, value) = (target.ty(), value.ty());
        Err(if target == Type::Bool {
            Diagnostic::error(
                term.span,
                format!("a condition is needed here, and this is of type {value}"),
            )
            .help("compare it with `==`")
        } else {
            Diagnostic::error(
                term.span,
                format!("this is of type {value}, and goes where a {target} is"),
            )
            .help("a variable that a loop or a branch sets has one type, and so has a list")
        })
    }
}

fn lines(program: &Program) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for (place, function) in program.all_functions().enumerate() {
        let (stage, helper) = (function.stage, (place < program.helpers.len()).then_some(place));
        each_statement(&function.body, &mut |statement| {
            lines.push(Line { statement, stage, helper })
        });
    }
    lines.sort_by_key(|line| line.stage);
    lines
}

fn stated(program: &Program, names: &Names, options: &Options) -> Result<Vec<(Var, Type)>> {
    let shared = program.shared();
    let find = |(name, &ty): (&String, &Type)| {
        let found = shared.iter().find(|&&variable| names[variable] == **name);
        found.map(|&variable| (variable, ty)).ok_or_else(|| {
            let known = shared.iter().map(|&variable| &names[variable]);
            unknown_name("--type", name, known)
        })
    };
    options.types.iter().map(find).collect()
}
