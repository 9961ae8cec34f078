//! Blocks, branches and loops, where a condition may not be known.

use std::sync::Arc;

use super::{COPIES_IN_TERM, Domain, Machine, Run, Val, Value, Variables, fault};
use crate::limits::{NESTING, TERMS};
use crate::syntax::{Expr, Function, Range, Statement, Word};
use crate::{Diagnostic, Op, Span};

/// Under which condition a statement returns, and with what.
struct Exit<A> {
    when: Value<A>,
    /// None if it never returns, or only by stopping the whole run.
    output: Option<Value<A>>,
}

impl<A> Exit<A> {
    const NEVER: Self = Self { when: Value::Bool(false), output: None };

    fn is(&self, certainty: bool) -> bool {
        matches!(self.when, Value::Bool(truth) if truth == certainty)
    }
}

impl<'a, D: Domain> Machine<'a, '_, D> {
    pub(super) fn enter(&mut self, function: &'a Function, arguments: Vec<Val<D>>) -> Run<Val<D>> {
        self.variables =
            function.parameters.iter().map(|word| &*word.text).zip(arguments).collect();
        match self.block(&function.body, function.name.span)? {
            Exit { when: Value::Bool(_), output } => Ok(output.unwrap_or_default()),
            _ => Err(Diagnostic::error(
                function.name.span,
                "for some inputs this function ends without an output",
            )
            .help("end it with a line such as `output := False`")
            .into()),
        }
    }

    fn block(&mut self, block: &'a [Statement], span: Span) -> Run<Exit<D::Atom>> {
        self.deeper(span, |machine| machine.sequence(block, span, Self::statement))
    }

    /// Runs the steps in turn. The first that returns gives the output.
    fn sequence<T>(
        &mut self,
        steps: impl IntoIterator<Item = T>,
        span: Span,
        mut run: impl FnMut(&mut Self, T) -> Run<Exit<D::Atom>>,
    ) -> Run<Exit<D::Atom>> {
        let (outer, mut exits) = (self.path.clone(), Vec::new());
        for step in steps {
            let exit = run(self, step)?;
            let is_last = exit.is(true);
            // Once the verifier has rejected a record, it does not matter what else refuses it.
            let is_rejection = exit
                .output
                .as_ref()
                .is_none_or(|output| self.calls == 0 && matches!(output, Value::Bool(false)));
            if !exit.is(false) && !is_last && !is_rejection {
                let goes_on = self.not(&exit.when, span)?;
                self.path = self.all(&[self.path.clone(), goes_on], span)?;
            }
            exits.extend((!exit.is(false)).then_some(exit));
            if is_last {
                break;
            }
        }
        self.path = outer;
        let Some(mut last) = exits.pop() else { return Ok(Exit::NEVER) };
        if !exits.is_empty() {
            let whens: Vec<_> = exits.iter().chain([&last]).map(|exit| exit.when.clone()).collect();
            last.when = self.any(&whens, span)?;
        }
        for exit in exits.into_iter().rev() {
            last.output = self.merge_outputs(&exit.when, exit.output, last.output, span)?;
        }
        Ok(last)
    }

    fn statement(&mut self, statement: &'a Statement) -> Run<Exit<D::Atom>> {
        match statement {
            Statement::Assign(target, value) => self.assign(target, value)?,
            Statement::Expand(tuple, names) => self.expand(tuple, names)?,
            Statement::Output(value) => {
                return Ok(Exit { when: Value::Bool(true), output: Some(self.evaluate(value)?) });
            }
            Statement::Effect(call) if matches!(call.kind, crate::syntax::Kind::Call(..)) => {
                self.evaluate(call)?;
                if call.arguments_of("error").is_some() {
                    return Ok(Exit { when: Value::Bool(true), output: None });
                }
            }
            Statement::Effect(value) => {
                let error = Diagnostic::error(value.span, "this line has no effect");
                return Err(error.help("assign it with `:=`, or test it in an `if` block").into());
            }
            Statement::If(condition, then, otherwise) => {
                return self.branch(condition, [then, otherwise]);
            }
            Statement::For(range, body) => {
                let rounds = self.range(range)?.map(Value::Int);
                return self.repeat(&range.variable, rounds, body, range.end.span);
            }
            Statement::ForAll(variable, list, body) => {
                let members = self.list(list)?;
                return self.repeat(variable, members.iter().cloned(), body, list.span);
            }
        }
        Ok(Exit::NEVER)
    }

    fn assign(&mut self, target: &'a Expr, value: &'a Expr) -> Run<()> {
        let (name, indices) = target.as_name().expect("a target is a name");
        let (value, indices) = (self.evaluate(value)?, self.indices(indices)?);
        self.domain.name(&value, name, &indices);
        self.store(name, &indices, value, target.span)
    }

    pub(super) fn store(
        &mut self,
        name: &'a str,
        indices: &[u32],
        value: Val<D>,
        span: Span,
    ) -> Run<()> {
        // A list that is shared is copied, and one that is too short is lengthened.
        let (mut copies, mut old) = (0, self.variables.get(name));
        for &index in indices {
            let members = match old {
                Some(Value::List(members)) => Some(members),
                None | Some(Value::Nothing) => None,
                Some(Value::Unsettled) => {
                    let error = Diagnostic::error(
                        span,
                        format!("the length of `{name}` depends on a record's values here"),
                    );
                    return Err(error
                        .help("set all its elements before the branch that changes some")
                        .into());
                }
                Some(_) => {
                    return fault(
                        span,
                        format!(
                            "`{name}` is an input or a single value, and has no element to set"
                        ),
                    );
                }
            };
            let kept = members
                .filter(|members| Arc::strong_count(members) == 1)
                .map_or(0, |members| members.len());
            copies += members.map_or(0, |members| members.len()).max(index as usize + 1) - kept;
            old = members.and_then(|members| members.get(index as usize));
        }
        self.charge(copies, span)?;
        if !indices.is_empty() {
            self.check_nesting(&value, indices.len(), span)?;
        }
        *self.variables.entry(name).or_default().place(indices) = value;
        Ok(())
    }

    pub(super) fn check_nesting(&mut self, value: &Val<D>, depth: usize, span: Span) -> Run<()> {
        match value {
            _ if self.domain.is_unlimited() => Ok(()),
            _ if depth > NESTING => Err(Diagnostic::too_deep(span).into()),
            Value::List(members) => {
                self.charge(members.len(), span)?;
                members.iter().try_for_each(|member| self.check_nesting(member, depth + 1, span))
            }
            _ => Ok(()),
        }
    }

    fn expand(&mut self, tuple: &'a Expr, names: &'a [Word]) -> Run<()> {
        let value = self.evaluate(tuple)?;
        self.charge(names.len() * COPIES_IN_TERM, tuple.span)?;
        for (name, index) in names.iter().zip(0..) {
            let member = self.member(value.clone(), index, Some(&name.text), tuple.span)?;
            self.variables.insert(&name.text, member);
        }
        Ok(())
    }

    pub(super) fn list(&mut self, list: &'a Expr) -> Run<Arc<Vec<Val<D>>>> {
        match self.evaluate(list)? {
            Value::List(members) => Ok(members),
            _ => Err(Diagnostic::error(list.span, "a list of known length is needed here")
                .help("declare an input's length in `types`, as in `v := list{G1, l}`")
                .into()),
        }
    }

    pub(super) fn range(&mut self, range: &'a Range) -> Run<std::ops::Range<i128>> {
        let bounds =
            self.known(&range.start, "a loop's start")?..self.known(&range.end, "a loop's end")?;
        if bounds.end - bounds.start > TERMS as i128 {
            return Err(Diagnostic::too_many_terms(range.end.span).into());
        }
        Ok(bounds)
    }

    fn repeat(
        &mut self,
        variable: &'a str,
        rounds: impl Iterator<Item = Val<D>>,
        body: &'a [Statement],
        span: Span,
    ) -> Run<Exit<D::Atom>> {
        self.with_loop_variable(variable, |machine| {
            machine.sequence(rounds, span, |machine, value| {
                machine.variables.insert(variable, value);
                machine.block(body, span)
            })
        })
    }

    /// A loop's variable hides another of its name only while the loop runs.
    pub(super) fn with_loop_variable<T>(
        &mut self,
        variable: &'a str,
        run: impl FnOnce(&mut Self) -> Run<T>,
    ) -> Run<T> {
        let hidden = self.variables.remove(variable);
        let result = run(self);
        self.variables.remove(variable);
        self.variables.extend(hidden.map(|value| (variable, value)));
        result
    }

    fn branch(&mut self, condition: &'a Expr, blocks: [&'a [Statement]; 2]) -> Run<Exit<D::Atom>> {
        match self.condition(condition)? {
            Value::Bool(truth) => self.block(blocks[usize::from(!truth)], condition.span),
            unknown => self.both_ways(unknown, blocks, condition.span),
        }
    }

    #[inline(never)]
    fn both_ways(
        &mut self,
        holds: Val<D>,
        blocks: [&'a [Statement]; 2],
        span: Span,
    ) -> Run<Exit<D::Atom>> {
        self.charge(4 * self.variables.len(), span)?;
        let (outer, before, fails) =
            (self.path.clone(), self.variables.clone(), self.not(&holds, span)?);
        self.path = self.all(&[outer.clone(), holds.clone()], span)?;
        let then = self.block(blocks[0], span)?;
        let after_then = std::mem::replace(&mut self.variables, before);
        self.path = self.all(&[outer.clone(), fails], span)?;
        let otherwise = self.block(blocks[1], span)?;
        self.path = outer;

        if otherwise.is(true) {
            self.variables = after_then;
        } else if !then.is(true) {
            self.merge_variables(&holds, after_then, span)?;
        }
        let output = self.merge_outputs(&holds, then.output, otherwise.output, span)?;
        Ok(Exit { when: self.merge(&holds, then.when, otherwise.when, span)?, output })
    }

    fn merge_outputs(
        &mut self,
        holds: &Val<D>,
        then: Option<Val<D>>,
        otherwise: Option<Val<D>>,
        span: Span,
    ) -> Run<Option<Val<D>>> {
        match (then, otherwise) {
            (Some(then), Some(otherwise)) => self.merge(holds, then, otherwise, span).map(Some),
            (then, otherwise) => Ok(then.or(otherwise)),
        }
    }

    /// In the order of their names, so that a file always gives the same circuit.
    fn merge_variables(
        &mut self,
        holds: &Val<D>,
        mut then: Variables<'a, D::Atom>,
        span: Span,
    ) -> Run<()> {
        let mut otherwise: Vec<_> = self.variables.drain().collect();
        otherwise.sort_unstable_by_key(|(name, _)| *name);
        for (name, otherwise) in otherwise {
            let merged =
                self.merge(holds, then.remove(name).unwrap_or_default(), otherwise, span)?;
            self.variables.insert(name, merged);
        }
        self.variables.extend(then.into_keys().map(|name| (name, Value::Unsettled)));
        Ok(())
    }

    /// The value that is `then` if a condition `holds`. It is unsettled unless both are alike.
    fn merge(
        &mut self,
        holds: &Val<D>,
        then: Val<D>,
        otherwise: Val<D>,
        span: Span,
    ) -> Run<Val<D>> {
        match (&then, &otherwise) {
            (Value::Int(left), Value::Int(right)) if left == right => Ok(then),
            (Value::Bool(left), Value::Bool(right)) if left == right => Ok(then),
            (Value::Pending(left), Value::Pending(right)) if left == right => Ok(then),
            (Value::Atom(left), Value::Atom(right)) if self.domain.is_identical(left, right) => {
                Ok(then)
            }
            (Value::List(left), Value::List(right)) if Arc::ptr_eq(left, right) => Ok(then),
            (Value::List(left), Value::List(right)) if left.len() == right.len() => {
                self.charge(left.len(), span)?;
                let pairs = left.iter().cloned().zip(right.iter().cloned());
                self.deeper(span, |machine| {
                    pairs.map(|(left, right)| machine.merge(holds, left, right, span)).collect()
                })
            }
            (Value::Nothing, Value::Nothing) => Ok(then),
            (Value::List(_) | Value::Nothing | Value::Unsettled, _)
            | (_, Value::List(_) | Value::Nothing | Value::Unsettled) => Ok(Value::Unsettled),
            _ => {
                let hint = self.type_of(&then).or(self.type_of(&otherwise));
                let ((then, ty), (otherwise, other)) =
                    (self.single(then, hint, span)?, self.single(otherwise, hint, span)?);
                if ty != other {
                    return Ok(Value::Unsettled);
                }
                self.apply(Op::Select, ty, &[holds.clone(), then, otherwise], span)
            }
        }
    }
}
