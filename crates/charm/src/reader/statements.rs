//! The statements of a function.

use python_ast::{ElifElseClause, Expr, Stmt, StmtAssign, StmtAugAssign};
use sigsieve_sdl::{Diagnostic, Result, Span};

use super::linking::Use;
use super::value::Value;
use super::variables::Slot;
use super::{Reader, not_understood, refuse};
use crate::program::{Op, Stage, Statement, Term};
use crate::quoting::plain;
use crate::syntax::{self, Effects, span};

/// How a statement ends.
pub(super) enum Flow<'a> {
    Next,
    /// It returns outside all regions of its function.
    Return(Value<'a>),
    /// It has written statements that always leave the function.
    Exit,
}

/// What follows the test of an `if` when that fails.
#[derive(Clone, Copy)]
enum Otherwise<'a> {
    Clauses(&'a [ElifElseClause]),
    /// The rest of a loop's body, after `if ...: continue`.
    Rest(&'a [Stmt]),
}

impl<'a> Reader<'a, '_> {
    pub(super) fn statements(&mut self, block: &'a [Stmt]) -> Result<Flow<'a>> {
        for statement in block {
            let flow = self.deeper(span(statement), |reader| reader.statement(statement))?;
            if !matches!(flow, Flow::Next) {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    /// A loop's body, where `if ...: continue` makes the rest its `else`.
    pub(super) fn round(&mut self, body: &'a [Stmt]) -> Result<Flow<'a>> {
        let skips = |(place, statement): (usize, &'a Stmt)| {
            let branch =
                statement.as_if_stmt().filter(|branch| branch.elif_else_clauses.is_empty())?;
            let [then @ .., Stmt::Continue(_)] = &branch.body[..] else { return None };
            Some((place, &*branch.test, then))
        };
        let Some((place, test, then)) = body.iter().enumerate().find_map(skips) else {
            return self.statements(body);
        };
        match self.statements(&body[..place])? {
            Flow::Next => self.branch(test, then, Otherwise::Rest(&body[place + 1..])),
            left => Ok(left),
        }
    }

    pub(super) fn statement(&mut self, statement: &'a Stmt) -> Result<Flow<'a>> {
        let place = span(statement);
        match statement {
            Stmt::Pass(_) | Stmt::Global(_) => {}
            Stmt::Expr(text) if text.value.is_string_literal_expr() => {}
            Stmt::Expr(effect) => {
                let value = self.evaluate(&effect.value)?;
                self.stable(value, None);
            }
            Stmt::Assign(assignment) => self.assignment(assignment)?,
            Stmt::AnnAssign(assignment) => {
                if let Some(value) = &assignment.value {
                    let value = self.evaluate(value)?;
                    self.assign(&assignment.target, value)?;
                }
            }
            Stmt::AugAssign(assignment) => self.update(assignment)?,
            Stmt::FunctionDef(definition) => {
                let function = self.define(definition, self.frame().class)?;
                self.set_variable(&definition.name, function, place)?;
            }
            Stmt::Return(result) => {
                let value =
                    result.value.as_deref().map(|value| self.evaluate(value)).transpose()?;
                return self.leave(value.unwrap_or(Value::Nothing), place);
            }
            Stmt::Raise(raise) => {
                let argument = raise
                    .exc
                    .as_deref()
                    .and_then(|error| error.as_call_expr()?.arguments.args.first());
                self.emit(refusal(argument, "an exception is raised", place));
                return Ok(Flow::Exit);
            }
            Stmt::Assert(assertion) => {
                let holds = self.condition(&assertion.test)?;
                self.require(holds, refusal(assertion.msg.as_deref(), "an assertion fails", place));
            }
            Stmt::If(branch) => {
                return self.branch(
                    &branch.test,
                    &branch.body,
                    Otherwise::Clauses(&branch.elif_else_clauses),
                );
            }
            Stmt::For(repeated) if repeated.orelse.is_empty() && !repeated.is_async => {
                return self.for_loop(repeated);
            }
            Stmt::For(_) => return not_understood(place, "a loop with `else` or `async`"),
            Stmt::While(repeated) => {
                return Err(Diagnostic::error(
                    span(&*repeated.test),
                    "a `while` loop has no bound",
                )
                .help("write it as `for i in range(n)`"));
            }
            Stmt::Continue(_) => {
                return not_understood(
                    place,
                    "a `continue` that does not end a plain `if` of the loop's body",
                );
            }
            Stmt::Break(_) => return not_understood(place, "`break`"),
            _ => return not_understood(Span { end: place.start + 1, ..place }, kind_of(statement)),
        }
        Ok(Flow::Next)
    }

    pub(super) fn require(&mut self, holds: Term, refusal: Statement) {
        match holds.op {
            Op::Truth(true) => {}
            Op::Truth(false) => self.emit(refusal),
            _ => self.emit(Statement::If(holds.negated(), vec![refusal], Vec::new())),
        }
    }

    fn branch(
        &mut self,
        test: &'a Expr,
        then: &'a [Stmt],
        otherwise: Otherwise<'a>,
    ) -> Result<Flow<'a>> {
        let is_quiet_else =
            |clause: &ElifElseClause| clause.test.is_none() && syntax::only_prints(&clause.body);
        let only_prints = syntax::only_prints(then)
            && syntax::calls_within(test).is_empty()
            && matches!(otherwise, Otherwise::Clauses(clauses) if clauses.iter().all(is_quiet_else));
        self.guards_printing = only_prints;
        let (condition, place) = (self.condition(test), span(test));
        self.guards_printing = false;
        let condition = condition?;
        if !only_prints {
            self.check_is_no_switch(test, &condition)?;
        }
        let other_way = |reader: &mut Self| {
            reader.deeper(place, |reader| match otherwise {
                Otherwise::Rest(rest) => reader.round(rest),
                Otherwise::Clauses([]) => Ok(Flow::Next),
                Otherwise::Clauses([ElifElseClause { test: None, body, .. }, ..]) => {
                    reader.statements(body)
                }
                Otherwise::Clauses([ElifElseClause { test: Some(test), body, .. }, rest @ ..]) => {
                    reader.branch(test, body, Otherwise::Clauses(rest))
                }
            })
        };
        match condition.op {
            Op::Truth(true) => return self.statements(then),
            Op::Truth(false) => return other_way(self),
            _ => {}
        }
        let effects = match otherwise {
            Otherwise::Rest(rest) => Effects::of(then.iter().chain(rest)),
            Otherwise::Clauses(clauses) => {
                Effects::of(then.iter().chain(clauses.iter().flat_map(|clause| &clause.body)))
            }
        };
        let ((then, first), (otherwise, second)) =
            self.region(&effects, None, place, |reader| {
                let then = reader.apart(|reader| reader.statements(then))?;
                reader.forget(&effects, place);
                Ok((then, reader.apart(other_way)?))
            })?;
        self.emit(Statement::If(condition, then, otherwise));
        Ok(if matches!((first, second), (Flow::Exit, Flow::Exit)) {
            Flow::Exit
        } else {
            Flow::Next
        })
    }

    /// A number can be a switch too, if it is a test by itself.
    fn check_is_no_switch(&self, test: &Expr, condition: &Term) -> Result<()> {
        let name = match test {
            Expr::UnaryOp(negation) => {
                return self.check_is_no_switch(&negation.operand, condition);
            }
            Expr::Name(name)
                if !self.scopes[self.frame().scope].variables.contains_key(&*name.id) =>
            {
                name.id.as_str()
            }
            Expr::Attribute(attribute) => attribute.attr.as_str(),
            _ => return Ok(()),
        };
        if self.stage == Stage::Verify && matches!(condition.op, Op::Truth(_)) {
            return Err(super::state::switch(name, span(test)));
        }
        Ok(())
    }

    fn assignment(&mut self, StmtAssign { targets, value, .. }: &'a StmtAssign) -> Result<()> {
        // `a, b = x, y` needs no tuple unless one side has a name of the other.
        if let ([target @ Expr::Tuple(names)], Expr::Tuple(values)) = (&targets[..], &**value)
            && names.elts.len() == values.elts.len()
            && names.elts.iter().all(Expr::is_name_expr)
            && values.elts.iter().all(|value| value.is_subscript_expr() || value.is_name_expr())
            && Effects::of_expression(target)
                .assigned
                .is_disjoint(&Effects::of_expression(value).read)
            && syntax::calls_within(value).is_empty()
        {
            return names.elts.iter().zip(&values.elts).try_for_each(|(name, value)| {
                self.evaluate(value).and_then(|value| self.assign(name, value))
            });
        }
        let mut value = self.evaluate(value)?;
        if targets.len() > 1 {
            value = self.stable(value, None);
        }
        targets.iter().try_for_each(|target| self.assign(target, value.clone()))
    }

    fn update(&mut self, StmtAugAssign { target, op, value, .. }: &'a StmtAugAssign) -> Result<()> {
        // Python evaluates the target once, and this does it twice.
        if !syntax::calls_within(target).is_empty() {
            return not_understood(span(&**target), "a call within the target of an update");
        }
        let (old, operand) = (self.evaluate(target)?, self.evaluate(value)?);
        if matches!(old, Value::Container(_)) {
            return not_understood(span(&**target), "an update of a whole list");
        }
        let places = [span(&**target), span(&**value)];
        let new = self.binary(*op, [old, operand], places)?;
        self.assign(target, new)
    }

    pub(super) fn assign(&mut self, target: &'a Expr, value: Value<'a>) -> Result<()> {
        let place = span(target);
        let targets = match target {
            Expr::Name(name) => return self.set_variable(&name.id, value, place),
            Expr::Attribute(attribute) => return self.set_attribute(attribute, value),
            Expr::Subscript(member) => {
                let (container, key) =
                    (self.evaluate(&member.value)?, self.evaluate(&member.slice)?);
                return self.set_member(container, key, value, &member.value, place);
            }
            Expr::Tuple(tuple) => &tuple.elts,
            Expr::List(list) => &list.elts,
            _ => return not_understood(place, "this target"),
        };
        let members = match self.linked(value, Use::Unpacked(targets.len()), place)? {
            Value::Input(input, indices) => self.unpack_input(input, &indices, targets, place)?,
            value => self.all_members(value, place)?,
        };
        if members.len() != targets.len() {
            return refuse(
                place,
                format!("{} names unpack {} values", targets.len(), members.len()),
            );
        }
        targets.iter().zip(members).try_for_each(|(target, member)| {
            self.deeper(place, |reader| reader.assign(target, member))
        })
    }

    /// The variables of a loop are not copied to SDL, unless it holds them already.
    pub(super) fn assign_round(&mut self, target: &'a Expr, value: Value<'a>) -> Result<()> {
        for name in Effects::of_expression(target).assigned {
            if let Some(slot @ Slot::Vacant) = self.frame_mut().slots.get_mut(name) {
                *slot = Slot::Passing;
            }
        }
        self.assign(target, value)
    }
}

fn refusal(message: Option<&Expr>, usual: &str, span: Span) -> Statement {
    let text =
        message.and_then(Expr::as_string_literal_expr).map_or(usual, |text| text.value.to_str());
    Statement::Refuse(plain(text), span)
}

fn kind_of(statement: &Stmt) -> &'static str {
    match statement {
        Stmt::Try(_) => "`try`",
        Stmt::With(_) => "`with`",
        Stmt::Match(_) => "`match`",
        Stmt::Delete(_) => "`del`",
        Stmt::Nonlocal(_) => "`nonlocal`",
        Stmt::Import(_) | Stmt::ImportFrom(_) => "an import within a function or a branch",
        Stmt::ClassDef(_) => "a class within a function or a branch",
        _ => "this kind of statement",
    }
}
