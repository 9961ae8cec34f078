//! Globals and attributes. The verifier may use one only if the file settles its value.

use std::collections::HashSet;
use std::rc::Rc;

use python_ast::{Stmt, StmtFunctionDef};
use sigsieve_sdl::{Diagnostic, Result, Span};

use super::Reader;
use super::inputs::Form;
use super::value::{Contents, Shape, Value};
use super::variables::MODULE;
use crate::Role;
use crate::program::{Op, Stage, Term};
use crate::quoting::plain;
use crate::syntax::{Effects, span};

impl<'a> Reader<'a, '_> {
    /// Whether what outlives this call may change here: in a setup or a key, and whatever the inputs are.
    pub(super) fn may_change_state(&self) -> bool {
        self.stage < Stage::Sign
            && self.region == 0
            && self.frames.iter().all(|frame| frame.returned_early.is_none())
    }

    pub(super) fn require_state(&self, span: Span) -> Result<()> {
        if self.may_change_state() {
            return Ok(());
        }
        Err(Diagnostic::error(span, "this changes a global or an attribute").help(
            "only `__init__`, `setup` and `keygen` can, outside their loops and branches; \
             a verdict depends on its record alone",
        ))
    }

    /// `True`, `False`, `None` and an empty list are there for a caller to change.
    pub(super) fn is_switch(&self, value: &Value<'a>) -> bool {
        match value {
            Value::Nothing | Value::Term(Term { op: Op::Truth(_), .. }) => true,
            &Value::Container(place) => {
                matches!(&self.containers[place].contents, Contents::Known(members) if members.is_empty())
            }
            _ => false,
        }
    }

    /// Tells of a parameter that is left at its default. A switch is refused where it matters.
    pub(super) fn take_default(&mut self, name: &str, default: &Value<'a>, span: Span) {
        if let Value::Text(text) = default {
            self.default_texts.push((plain(name), text.clone()));
        }
        if !self.is_switch(default) {
            self.remark(Diagnostic::note(
                span,
                format!("`{}` is taken to have its default", plain(name)),
            ));
        }
    }

    /// A default such as `mode='lax'` is a switch if the verifier compares it with another text.
    pub(super) fn check_is_no_mode(&self, text: &Rc<str>, span: Span) -> Result<()> {
        let mode = self.default_texts.iter().find(|(_, default)| Rc::ptr_eq(default, text));
        match mode {
            Some((name, _)) if self.is_deciding() => Err(switch(name, span)),
            _ => Ok(()),
        }
    }

    fn is_deciding(&self) -> bool {
        self.stage == Stage::Verify && !self.guards_printing
    }

    /// A default, or what an earlier stage has left, as the verifier reads it.
    pub(super) fn settled(&self, value: Value<'a>, name: &str, span: Span) -> Result<Value<'a>> {
        if self.is_deciding() && self.is_switch(&value) {
            return Err(switch(name, span));
        }
        Ok(value)
    }

    /// A method such as `revoke` is not followed, and a caller may have run it before `verify`.
    pub(super) fn lose_what_others_set(&mut self, module: &'a [Stmt]) -> Result<()> {
        let why = "this can change it, and no function that is imported calls this";
        for (function, class) in self.definitions(module) {
            if !self.followed.contains(function.name.as_str()) {
                self.lose_what_is_set(function, class, why)?;
            }
        }
        Ok(())
    }

    /// A function that is left out may have called any other, and filled any list that is kept.
    pub(super) fn lose_state(&mut self, module: &'a [Stmt], left_out: Span) -> Result<()> {
        let why = "this sets it, and a function that makes keys or signs is left out";
        for (function, class) in self.definitions(module) {
            self.lose_what_is_set(function, class, why)?;
        }
        let lost = Value::unusable(left_out, "this is left out, and may change it");
        self.lose(&lost, |reader, _, _, value| reader.is_mutable(value));
        Ok(())
    }

    /// The functions of the module, and the methods of the objects that there are.
    fn definitions(&self, module: &'a [Stmt]) -> Vec<(&'a StmtFunctionDef, Option<usize>)> {
        let base = |&class: &usize| match self.classes[class].base {
            Some(Value::Class(base)) => Some(base),
            _ => None,
        };
        let classes: indexmap::IndexSet<_> =
            self.objects.iter().map(|object| object.class).collect();
        let classes: indexmap::IndexSet<_> = classes
            .into_iter()
            .flat_map(|class| std::iter::successors(Some(class), base))
            .collect();
        let bodies = classes.into_iter().map(|class| (self.classes[class].body, Some(class)));
        let functions = bodies.chain([(module, None)]).flat_map(|(body, class)| {
            body.iter()
                .filter_map(Stmt::as_function_def_stmt)
                .map(move |function| (function, class))
        });
        functions
            .filter(|(function, _)| !matches!(function.name.as_str(), "__init__" | "main"))
            .collect()
    }

    fn lose_what_is_set(
        &mut self,
        function: &'a StmtFunctionDef,
        class: Option<usize>,
        why: &str,
    ) -> Result<()> {
        let (effects, place) = (Effects::of(&function.body), span(&function.name));
        self.budget.spend(effects.nodes / 4, place)?;
        let own = |names: &indexmap::IndexSet<&str>| -> HashSet<_> {
            names.iter().filter(|_| class.is_some()).map(|name| self.mangled(name, class)).collect()
        };
        let (set, touched) = (own(&effects.attributes), own(&effects.touched));
        let lost = Value::unusable(place, why);
        let visited = self.lose(&lost, |reader, is_global, name, value| {
            let (is_set, is_touched) = match is_global {
                true => (
                    effects.globals.contains(name) && effects.assigned.contains(name),
                    effects.touched.contains(name),
                ),
                false => (set.contains(name), touched.contains(name)),
            };
            // A switch is refused where it matters, and any group is this one.
            let is_exempt = reader.is_switch(value) || matches!(value, Value::Group);
            !is_exempt && (is_set || is_touched && reader.is_mutable(value))
        });
        for &name in effects.globals.intersection(&effects.assigned) {
            self.scopes[MODULE].variables.entry(name).or_insert_with(|| lost.clone());
        }
        self.budget.spend(visited / 16, place)
    }

    fn is_mutable(&self, value: &Value<'a>) -> bool {
        matches!(value, &Value::Container(place) if self.containers[place].shape != Shape::Tuple)
    }

    /// Replaces some globals and attributes, and tells how many there are. `is_lost` gets whether one
    /// is a global, its name and its value.
    fn lose(
        &mut self,
        lost: &Value<'a>,
        is_lost: impl Fn(&Self, bool, &str, &Value<'a>) -> bool,
    ) -> usize {
        let mut globals = std::mem::take(&mut self.scopes[MODULE].variables);
        let (mut objects, mut classes) =
            (std::mem::take(&mut self.objects), std::mem::take(&mut self.classes));
        let attributes = objects.iter_mut().flat_map(|object| &mut object.attributes);
        let attributes = attributes.chain(classes.iter_mut().flat_map(|class| &mut class.members));
        let all = attributes
            .map(|(name, value)| (false, name.as_str(), value))
            .chain(globals.iter_mut().map(|(&name, value)| (true, name, value)));
        let mut visited = 0;
        for (is_global, name, value) in all {
            visited += 1;
            if is_lost(self, is_global, name, value) {
                *value = lost.clone();
            }
        }
        (self.scopes[MODULE].variables, self.objects, self.classes) = (globals, objects, classes);
        visited
    }

    /// An input that the verifier can reach through a key or through the object is a part of the key.
    pub(super) fn claim_inputs_of_keys(&mut self) {
        let keys = self.results.iter().filter(|output| {
            output.role != Role::Signature && output.taken_by.contains(&Stage::Verify)
        });
        let attributes = self.objects.iter().flat_map(|object| object.attributes.values());
        let kept = keys
            .map(|output| &output.value)
            .chain(attributes)
            .chain(self.scopes[MODULE].variables.values());
        let (mut waiting, mut seen): (Vec<_>, _) = (kept.cloned().collect(), HashSet::new());
        while let Some(value) = waiting.pop() {
            let variable = match self.resolved(value) {
                Value::Container(place) if seen.insert(place) => {
                    match &self.containers[place].contents {
                        Contents::Known(members) => waiting.extend(members.values().cloned()),
                        Contents::Vector(vector) => waiting.extend(vector.columns.clone()),
                    }
                    continue;
                }
                Value::Input(input, indices) => match &self.inputs[input].form {
                    &Form::Single(variable) => variable,
                    &Form::List { member, .. } => {
                        waiting.push(Value::Input(member, indices));
                        continue;
                    }
                    Form::Record(fields) => {
                        waiting
                            .extend(fields.values().map(|&field| Value::Input(field, Vec::new())));
                        continue;
                    }
                    _ => continue,
                },
                Value::Term(Term { op: Op::Read(variable, _), .. }) => variable,
                _ => continue,
            };
            self.program.of_keys.insert(variable);
        }
    }
}

pub(super) fn switch(name: &str, span: Span) -> Diagnostic {
    let message =
        format!("`{}` is a switch, which a caller may set to check more or less", plain(name));
    Diagnostic::error(span, message).help(
        "in a verifier, a switch can guard `print` and nothing else; write it for one setting",
    )
}
