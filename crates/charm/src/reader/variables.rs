//! Python's variables: where a name is looked for, and what assigning to it does.

use std::collections::HashMap;

use indexmap::IndexSet;
use sigsieve_sdl::{Diagnostic, Result, Span};

use super::value::Value;
use super::{Reader, library, refuse};
use crate::program::{Kind, Op, Stage, Statement, Term, Var};
use crate::quoting::plain;

pub(super) const MODULE: usize = 0;

#[derive(Default)]
pub(super) struct Scope<'a> {
    pub(super) variables: HashMap<&'a str, Value<'a>>,
    pub(super) globals: IndexSet<&'a str>,
    pub(super) parent: Option<usize>,
    /// The parameters of a stage that have their defaults.
    pub(super) defaults: Vec<&'a str>,
}

/// What SDL holds of a variable that a region sets.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Vacant,
    Held(Var),
    /// Nothing, so the variable is lost when a region starts or ends.
    Passing,
}

/// A call, or a comprehension.
#[derive(Default)]
pub(super) struct Frame<'a> {
    pub(super) scope: usize,
    pub(super) slots: HashMap<&'a str, Slot>,
    /// The state of the reader when it began.
    pub(super) region: usize,
    pub(super) block: usize,
    pub(super) first_container: usize,
    pub(super) is_in_loop: bool,
    pub(super) class: Option<usize>,
    pub(super) object: Option<usize>,
    /// Whether it is that of `setup`, `keygen`, `sign` or `verify` itself.
    pub(super) is_stage: bool,
    /// If it has returned within a region, whether that was with a value.
    pub(super) returned_early: Option<bool>,
}

impl<'a> Reader<'a, '_> {
    pub(super) fn frame(&self) -> &Frame<'a> {
        self.frames.last().expect("the module has a frame")
    }

    pub(super) fn frame_mut(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("the module has a frame")
    }

    pub(super) fn locals(&mut self) -> &mut HashMap<&'a str, Value<'a>> {
        let scope = self.frame().scope;
        &mut self.scopes[scope].variables
    }

    /// Runs `work` in a new frame, of which `frame` gives the class, the object and the kind.
    pub(super) fn within<T>(
        &mut self,
        scope: Scope<'a>,
        frame: Frame<'a>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.scopes.push(scope);
        self.frames.push(Frame {
            scope: self.scopes.len() - 1,
            region: self.region,
            block: self.blocks.len() - 1,
            first_container: self.containers.len(),
            is_in_loop: !self.loops.is_empty(),
            ..frame
        });
        let result = work(self);
        self.frames.pop();
        result
    }

    pub(super) fn lookup(&mut self, name: &str, span: Span) -> Result<Value<'a>> {
        let mut place = Some(self.frame().scope);
        while let Some(scope) = place.map(|place| &self.scopes[place]) {
            if let Some(value) = scope.variables.get(name) {
                let value = usable(value.clone(), name, span)?;
                let is_state = place < Some(self.first_scope) || scope.defaults.contains(&name);
                return if is_state { self.settled(value, name, span) } else { Ok(value) };
            }
            place = if scope.globals.contains(name) { Some(MODULE) } else { scope.parent };
        }
        let imported = self.starred.iter().find_map(|module| library::member(module, name));
        match imported.or_else(|| library::member("builtins", name)) {
            Some(value) => Ok(value),
            None if self.stage == Stage::Load
                && !self.starred.is_empty()
                && !library::is_reflective(name) =>
            {
                Ok(Value::Foreign(name.into()))
            }
            None => refuse(
                span,
                format!("`{}` is not defined in this file, nor known to the import", plain(name)),
            ),
        }
    }

    pub(super) fn set_variable(
        &mut self,
        name: &'a str,
        value: Value<'a>,
        span: Span,
    ) -> Result<()> {
        if matches!(value, Value::Function(..) | Value::Class(_)) {
            check_name(name, span)?;
        }
        let scope = self.frame().scope;
        if scope == MODULE || self.scopes[scope].globals.contains(name) {
            self.require_state(span)?;
            let value = self.stable(value, Some(name));
            self.scopes[MODULE].variables.insert(name, value);
            return Ok(());
        }
        let slot = match self.frame().slots.get(name) {
            Some(&Slot::Held(slot)) => Some(slot),
            Some(Slot::Vacant) if matches!(value, Value::Term(_) | Value::Text(_)) => {
                Some(self.open_slot(name, span))
            }
            Some(_) => self.frame_mut().slots.insert(name, Slot::Passing).and(None),
            None => None,
        };
        let value = match slot {
            None => self.stable(value, Some(name)),
            Some(slot) => {
                let is_known = matches!(value, Value::Text(_)) || value.as_number().is_some();
                let term = self.term(value.clone(), span)?;
                self.emit(Statement::Assign(slot, Vec::new(), term));
                if is_known { value } else { Value::Term(Term::read(slot, span)) }
            }
        };
        self.locals().insert(name, value);
        Ok(())
    }

    pub(super) fn open_slot(&mut self, name: &'a str, span: Span) -> Var {
        let slot = self.variable(Kind::Local, Some(name), span);
        self.changing.insert(slot);
        self.frame_mut().slots.insert(name, Slot::Held(slot));
        // Each call starts without it, and calls in a loop share the variables of SDL.
        if let &Frame { is_in_loop: true, block, .. } = self.frame() {
            self.blocks[block].push(Statement::Assign(slot, Vec::new(), Op::Nothing.of([], span)));
        }
        slot
    }
}

pub(super) fn usable<'a>(value: Value<'a>, name: &str, span: Span) -> Result<Value<'a>> {
    match value {
        Value::Unusable(why) => Err(Diagnostic::error(
            span,
            format!("the value of `{}` is not known here", plain(name)),
        )
        .label(why.span(), why.message())),
        value => Ok(value),
    }
}

/// The arguments of `print` are not followed into functions of these names.
pub(super) fn check_name(function: &str, span: Span) -> Result<()> {
    if crate::syntax::FORMATTING.contains(&function) {
        return super::not_understood(
            span,
            &format!("a function of the file that is named `{function}`"),
        );
    }
    Ok(())
}
