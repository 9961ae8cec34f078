//! What comes from outside, and no function of the file makes. Its use decides its form.

use indexmap::IndexMap;
use python_ast::Expr;
use sigsieve_sdl::{Diagnostic, Result, Span};

use super::value::{Key, Value};
use super::{Reader, refuse};
use crate::Role;
use crate::limits::{self, NESTING};
use crate::linear::Linear;
use crate::program::{Kind, Op, Stage, Term, Var};
use crate::quoting::plain;

/// For a size that neither the file nor the user gives: of a setup or a key, and of a list.
const USUAL_SIZE: i128 = 8;
pub(super) const USUAL_LENGTH: i128 = 3;

#[derive(Clone)]
pub(super) enum Form<'a> {
    /// A parameter that may yet turn out to be the result of an earlier function.
    Unlinked,
    Open,
    Is(Value<'a>),
    Single(Var),
    Record(IndexMap<Key, usize>),
    /// With its first key, and its length once that is asked for.
    List {
        member: usize,
        first: i128,
        length: Option<Linear>,
    },
}

#[derive(Clone)]
pub(super) struct Input<'a> {
    pub(super) form: Form<'a>,
    pub(super) name: String,
    pub(super) path: String,
    pub(super) role: Option<Role>,
    pub(super) stage: Stage,
    /// The outermost list that it is in.
    pub(super) list: Option<usize>,
    pub(super) span: Span,
}

impl<'a> Reader<'a, '_> {
    pub(super) fn add_input(&mut self, input: Input<'a>) -> usize {
        self.inputs.push(input);
        self.inputs.len() - 1
    }

    fn part_of(&mut self, whole: usize, name: String, path: String, span: Span) -> usize {
        let Input { role, stage, list, .. } = self.inputs[whole];
        self.add_input(Input { form: Form::Open, name, path, role, stage, list, span })
    }

    fn conflict<T>(&self, input: usize, span: Span) -> Result<T> {
        let Input { path, span: first, .. } = &self.inputs[input];
        Err(Diagnostic::error(
            span,
            format!("`{path}` has another form here than where it was used before"),
        )
        .label(*first, "it comes from here"))
    }

    pub(super) fn single_input(
        &mut self,
        input: usize,
        indices: Vec<Linear>,
        span: Span,
    ) -> Result<Term> {
        if let Input { form: Form::Open, name, path, role, stage, .. } = &self.inputs[input] {
            let (path, stage) = (Some(path.clone()), *stage);
            let single = self.variable(Kind::Given { role: *role }, Some(&name.clone()), span);
            let variable = &mut self.program[single];
            (variable.path, variable.stage, variable.is_list) = (path, stage, !indices.is_empty());
            self.inputs[input].form = Form::Single(single);
        }
        match self.inputs[input].form {
            Form::Single(variable) => Ok(Op::Read(variable, indices).of([], span)),
            _ => self.conflict(input, span),
        }
    }

    /// Makes a size of an input that has had no other use. One that a signer or its message sets is none.
    pub(super) fn as_size(&mut self, value: Value<'a>) -> Result<Value<'a>> {
        let Value::Input(input, _) = value else { return Ok(value) };
        let Input {
            form: Form::Open,
            list: None,
            role: None | Some(Role::Constant | Role::Public),
            ref name,
            span,
            ..
        } = self.inputs[input]
        else {
            return Ok(value);
        };
        let size = Value::number(self.size(&name.clone(), USUAL_SIZE, false, span)?, span);
        self.inputs[input].form = Form::Is(size.clone());
        Ok(size)
    }

    pub(super) fn may_be_single(&self, value: &Value<'a>) -> bool {
        match value {
            Value::Input(input, _) => {
                matches!(self.inputs[*input].form, Form::Open | Form::Single(_))
            }
            _ => matches!(value, Value::Term(_) | Value::Text(_)),
        }
    }

    pub(super) fn is_list_input(&self, input: usize) -> bool {
        matches!(self.inputs[input].form, Form::List { .. })
    }

    /// A text has a length too, and a test of that would be lost on a list of a fixed size.
    pub(super) fn require_list(&self, input: usize, span: Span) -> Result<()> {
        let Input { form: Form::List { member, .. }, name, path, .. } = &self.inputs[input] else {
            return Ok(());
        };
        if !matches!(self.inputs[*member].form, Form::Open)
            || self.options.sizes.contains_key(name)
            || self.ring_of_identities == Some(input)
        {
            return Ok(());
        }
        Err(Diagnostic::error(span, format!("nothing says whether `{path}` is a text or a list"))
.help(format!("the length of a text is not understood; for a list, state it, as in --size {name}=3")))
    }

    /// Takes an input as a list, and gives its member and its first key.
    fn list_input(&mut self, input: usize, first: i128, span: Span) -> Result<(usize, i128)> {
        let Input { form, name, path, .. } = &self.inputs[input];
        match form {
            Form::List { member, first, .. } => return Ok((*member, *first)),
            Form::Record(fields) if fields.keys().all(|key| matches!(key, Key::Number(_))) => {
                self.lessons.take_as_list(path)
            }
            Form::Open => {
                let member = self.part_of(input, name.clone(), plain(&format!("{path}[i]")), span);
                self.inputs[member].list.get_or_insert(input);
                self.inputs[input].form = Form::List { member, first, length: None };
                return Ok((member, first));
            }
            _ => {}
        }
        self.conflict(input, span)
    }

    pub(super) fn member_of_input(
        &mut self,
        input: usize,
        mut indices: Vec<Linear>,
        key: Value<'a>,
        span: Span,
    ) -> Result<Value<'a>> {
        let is_list = self.is_list_input(input) || self.lessons.is_list(&self.inputs[input].path);
        match key.as_key() {
            Some(key @ Key::Text(_)) => return self.field(input, indices, key, None, span),
            Some(key @ Key::Number(0..)) if !is_list => {
                return self.field(input, indices, key, None, span);
            }
            _ if indices.len() == NESTING => return Err(limits::too_deep(span)),
            _ => {}
        }
        let ((member, first), mut index) =
            (self.list_input(input, 0, span)?, self.integer(key, span)?);
        if first == 0 && index.as_constant().is_some_and(|index| index < 0) {
            index = index.plus(&self.extent_of_input(input, 0, span)?.1);
        }
        indices.push(self.subscript(index.shifted(-first), span));
        Ok(Value::Input(member, indices))
    }

    fn field(
        &mut self,
        input: usize,
        indices: Vec<Linear>,
        key: Key,
        name: Option<&str>,
        span: Span,
    ) -> Result<Value<'a>> {
        let Input { form, name: whole, path, .. } = &self.inputs[input];
        let field = match form {
            Form::Record(fields) if fields.contains_key(&key) => fields[&key],
            Form::Record(_) | Form::Open => {
                let name = name.map_or_else(|| key.wish(whole), plain);
                let field = self.part_of(input, name, key.path(path), span);
                match &mut self.inputs[input].form {
                    Form::Record(fields) => _ = fields.insert(key, field),
                    open => *open = Form::Record([(key, field)].into()),
                }
                field
            }
            _ => return self.conflict(input, span),
        };
        Ok(self.resolved(Value::Input(field, indices)))
    }

    pub(super) fn unpack_input(
        &mut self,
        input: usize,
        indices: &[Linear],
        targets: &[Expr],
        span: Span,
    ) -> Result<Vec<Value<'a>>> {
        if self.is_list_input(input) || self.lessons.is_list(&self.inputs[input].path) {
            return self.all_members(Value::Input(input, indices.to_vec()), span);
        }
        let field = |(place, target): (i128, &Expr)| {
            self.field(
                input,
                indices.to_vec(),
                Key::Number(place),
                target.as_name_expr().map(|name| &*name.id),
                span,
            )
        };
        (0..).zip(targets).map(field).collect()
    }

    /// The keys of a list, which start at 0, or of a dictionary, which are taken to start at 1.
    pub(super) fn extent_of_input(
        &mut self,
        input: usize,
        first: i128,
        span: Span,
    ) -> Result<(Linear, Linear)> {
        let (member, own) = self.list_input(input, first, span)?;
        if own != first {
            return refuse(span, "this input is used both as a list and as a dictionary");
        }
        let length = match &self.inputs[input].form {
            Form::List { length: Some(length), .. } => length.clone(),
            _ => self.length_of_input(input, span)?.into(),
        };
        if first == 1 {
            self.note_numbering(span);
        }
        self.inputs[input].form = Form::List { member, first, length: Some(length.clone()) };
        Ok((first.into(), length.shifted(first)))
    }

    /// A list has a size of its own if that is stated, and otherwise the scheme's only one.
    fn length_of_input(&mut self, input: usize, span: Span) -> Result<Var> {
        if self.is_ring_of_identities(input) {
            return self.ring_size(&self.inputs[input].name.clone(), Some(input), span);
        }
        let name = self.inputs[input].name.clone();
        self.budget.spend(self.program.variables.len() / 16, span)?;
        let sizes: Vec<_> = self.program.sizes().collect();
        match sizes[..] {
            [(only, _)] if !self.options.sizes.contains_key(&name) => Ok(only),
            _ => self.length_size(&name, false, span),
        }
    }

    /// Gives the variables of lists the lengths that were asked for.
    pub(super) fn state_lengths(&mut self) {
        for input in &self.inputs {
            if let (&Form::Single(variable), Some(list)) = (&input.form, input.list)
                && let Form::List { length, .. } = &self.inputs[list].form
            {
                self.program[variable].length = length.clone();
            }
        }
    }
}
