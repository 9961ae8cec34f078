//! What `setup`, `keygen` and `sign` return. Each single value of it becomes a variable of its own.

use sigsieve_sdl::{Diagnostic, Result, Span};

use super::value::{Contents, Key, Shape, Value};
use super::vectors::Vector;
use super::{Reader, not_understood};
use crate::Role;
use crate::program::{Kind, Op, Stage, Term};
use crate::quoting::plain;

pub(super) struct Output<'a> {
    pub(super) name: String,
    pub(super) value: Value<'a>,
    pub(super) role: Role,
    pub(super) stage: Stage,
    /// Whether it is a tuple whose parts are offered too.
    pub(super) is_whole: bool,
    /// The functions that have a parameter for it.
    pub(super) taken_by: Vec<Stage>,
}

impl<'a> Reader<'a, '_> {
    /// Offers a result to later functions: whole, and if it is a tuple also in parts, by their `names`.
    pub(super) fn publish(&mut self, result: Value<'a>, names: &[&str], span: Span) -> Result<()> {
        let (stage, usual) = match self.stage {
            Stage::Setup => (self.stage, Role::Constant),
            Stage::Keygen => (self.stage, Role::Public),
            _ => (self.stage, Role::Signature),
        };
        let role_of = |name: &str, by_place: Role| match Role::by_custom(name) {
            _ if usual == Role::Signature => usual,
            Some(Role::Secret) => Role::Secret,
            Some(Role::Constant | Role::Public) => usual,
            _ => by_place,
        };
        let output = |name: &str, value, role| Output {
            name: name.into(),
            value,
            role,
            stage,
            is_whole: false,
            taken_by: Vec::new(),
        };
        let Some((Shape::Tuple, parts)) = self.known_members(&result) else {
            let name = names.first().copied().unwrap_or_default();
            let shown = if name.is_empty() { usual_name(usual) } else { name };
            let value = self.export(result, shown, shown, span)?;
            self.results.push(output(name, value, role_of(name, usual)));
            return Ok(());
        };
        let has_public = names.iter().any(|name| role_of(name, Role::Secret) == usual);
        let mut whole = Vec::new();
        for (place, part) in parts.into_values().enumerate() {
            let name = names.get(place).copied().filter(|_| names.len() > 1).unwrap_or_default();
            let role = role_of(name, if place == 0 && !has_public { usual } else { Role::Secret });
            let (part, key) = (
                if role == Role::Secret { self.first_of_many(part, span)? } else { part },
                Key::Number(place as i128),
            );
            let (wish, path) = match (name, role) {
                (_, Role::Signature) => (key.wish(usual_name(role)), key.path(usual_name(role))),
                ("", _) => (usual_name(role).into(), usual_name(role).into()),
                _ => (plain(name), plain(name)),
            };
            let value = self.export(part, &wish, &path, span)?;
            whole.push(value.clone());
            // A part of a signature is found by its name alone.
            if role != Role::Signature || !name.is_empty() {
                self.results.push(output(name, value, role));
            }
        }
        let whole = self.sequence(Shape::Tuple, whole, span)?;
        let role = if usual == Role::Signature { usual } else { Role::Secret };
        self.results.push(Output { is_whole: true, ..output("", whole, role) });
        Ok(())
    }

    /// A group's `keygen` makes the keys of all its members.
    fn first_of_many(&mut self, keys: Value<'a>, span: Span) -> Result<Value<'a>> {
        let Value::Container(container) = keys else { return Ok(keys) };
        let Contents::Vector(Vector {
            columns: Some(Value::Container(_)),
            extent: Some((first, _)),
            ..
        }) = &self.containers[container].contents
        else {
            return Ok(keys);
        };
        let first = first.clone();
        self.remark(Diagnostic::note(
            span,
            "this makes many secret keys, and the imported signer has the first",
        ));
        self.element(container, first, span)
    }

    /// A signature's sender chooses all of it. So none of it stays known, or one with another value.
    fn export(
        &mut self,
        value: Value<'a>,
        wish: &str,
        path: &str,
        span: Span,
    ) -> Result<Value<'a>> {
        let is_signature = self.stage == Stage::Sign;
        self.deeper(span, |reader| match reader.resolved(value) {
            Value::Container(container) => {
                let contents = match reader.containers[container].contents.clone() {
                    Contents::Known(members) => {
                        let member = |(key, member): (Key, _)| {
                            let member =
                                reader.export(member, &key.wish(wish), &key.path(path), span)?;
                            Ok((key, member))
                        };
                        Contents::Known(members.into_iter().map(member).collect::<Result<_>>()?)
                    }
                    Contents::Vector(vector) => {
                        Contents::Vector(reader.export_vector(vector, wish, path, span)?)
                    }
                };
                Ok(reader.view(reader.containers[container].shape, contents))
            }
            known @ (Value::Text(_)
            | Value::Input(..)
            | Value::Term(Term { op: Op::Number(_) | Op::Truth(_), .. }))
                if !is_signature =>
            {
                Ok(known)
            }
            single @ (Value::Text(_) | Value::Input(..) | Value::Term(_)) => {
                let term = reader.term(
                    single.clone(),
                    if let Value::Term(term) = &single { term.span } else { span },
                )?;
                Ok(Value::Term(reader.export_single(term, wish, path)))
            }
            Value::Nothing => Ok(Value::Nothing),
            other => not_understood(span, &format!("{} in a key or a signature", other.describe())),
        })
    }

    fn export_single(&mut self, term: Term, wish: &str, path: &str) -> Term {
        let (span, whole) = (
            term.span,
            if let Op::Read(whole, indices) = &term.op {
                indices.is_empty().then_some(*whole)
            } else {
                None
            },
        );
        let variable = match whole.map(|whole| (whole, &self.program[whole])) {
            Some((whole, own))
                if own.stage == self.stage && own.kind == Kind::Local && own.path.is_none() =>
            {
                whole
            }
            Some(_) if self.stage != Stage::Sign => return term,
            _ => self.bind(term, None),
        };
        self.program[variable].is_list = whole.is_some_and(|whole| self.program[whole].is_list);
        let own = &mut self.program[variable];
        // A place in a tuple is a worse name than the one that the function has for it.
        if own.wish.is_none() || !path.ends_with(']') || path.ends_with("']") {
            own.wish = Some(wish.into());
        }
        own.path = Some(path.into());
        Term::read(variable, span)
    }

    fn export_vector(
        &mut self,
        mut vector: Vector<'a>,
        wish: &str,
        path: &str,
        span: Span,
    ) -> Result<Vector<'a>> {
        let Some(columns) =
            vector.columns.take().filter(|_| vector.outer.is_empty() && vector.shift == 0)
        else {
            return not_understood(span, "a result with an empty list, or with a part of a ring,");
        };
        let is_single = matches!(columns, Value::Term(_));
        let columns = self.export(
            columns,
            wish,
            &if is_single { path.into() } else { plain(&format!("{path}[i]")) },
            span,
        )?;
        vector.extent =
            vector.extent.filter(|(first, end)| self.is_of_sizes(first) && self.is_of_sizes(end));
        if let (Value::Term(Term { op: Op::Read(column, _), .. }), Some((first, end))) =
            (&columns, &vector.extent)
        {
            self.program[*column].length = (first.as_constant() == Some(0)).then(|| end.clone());
        }
        Ok(Vector { columns: Some(columns), ..vector })
    }

    /// Tells where a value on `self` is.
    pub(super) fn name_attribute(&mut self, value: &Value<'a>, name: &str) {
        let single = if let Value::Term(Term { op: Op::Read(single, _), .. }) = value {
            Some(*single)
        } else {
            None
        };
        if let Some(variable) = single.or(self.whole_column(value)) {
            self.program[variable].path.get_or_insert(plain(&format!("self.{name}")));
        }
    }
}

fn usual_name(role: Role) -> &'static str {
    match role {
        Role::Constant => "mpk",
        Role::Public => "pk",
        Role::Secret => "sk",
        _ => "sig",
    }
}
