//! Reading and changing tuples, lists and dictionaries.

use python_ast::{Expr, ExprSlice};
use sigsieve_sdl::{Diagnostic, Result, Span};

use super::linking::Use;
use super::value::{Container, Contents, Key, Shape, Value};
use super::{Reader, not_understood, refuse};
use crate::linear::Linear;
use crate::program::Stage;
use crate::quoting::plain;

impl<'a> Reader<'a, '_> {
    pub(super) fn container(&mut self, shape: Shape, contents: Contents<'a>) -> Value<'a> {
        let region = (shape != Shape::Tuple).then_some(self.region);
        self.containers.push(Container { shape, contents, region, changes: 0 });
        Value::Container(self.containers.len() - 1)
    }

    /// One that stands for a part of another, and so cannot be changed.
    pub(super) fn view(&mut self, shape: Shape, contents: Contents<'a>) -> Value<'a> {
        self.containers.push(Container { shape, contents, region: None, changes: 0 });
        Value::Container(self.containers.len() - 1)
    }

    pub(super) fn sequence(
        &mut self,
        shape: Shape,
        members: Vec<Value<'a>>,
        span: Span,
    ) -> Result<Value<'a>> {
        self.budget.spend(members.len(), span)?;
        let members = (0..)
            .map(Key::Number)
            .zip(members)
            .map(|(key, member)| (key, self.stable(member, None)));
        let members = members.collect();
        Ok(self.container(shape, Contents::Known(members)))
    }

    pub(super) fn member(
        &mut self,
        container: Value<'a>,
        key: Value<'a>,
        span: Span,
    ) -> Result<Value<'a>> {
        let key = self.resolved(key);
        let container =
            match self.linked(container, key.as_key().map_or(Use::Indexed, Use::Key), span)? {
                Value::Input(input, indices) => {
                    return self.member_of_input(input, indices, key, span);
                }
                Value::Container(container) => container,
                other => {
                    return refuse(span, format!("this takes a member of {}", other.describe()));
                }
            };
        let Container { shape, contents, .. } = &self.containers[container];
        let Contents::Known(members) = contents else {
            let index = self.integer(key, span)?;
            return self.element(container, index, span);
        };
        let known = key.as_key().or_else(|| self.value_of(key.as_number()?).map(Key::Number));
        let found = match known {
            Some(Key::Number(index @ ..0)) if *shape != Shape::Dictionary => {
                members.get(&Key::Number(index + members.len() as i128))
            }
            Some(key) => members.get(&key),
            None => {
                let index = self.integer(key, span)?;
                // The members may differ in type, so it is better to unroll a loop that can be.
                let can_unroll = |(counter, start, end): &(_, Linear, Linear)| {
                    index.factors.contains_key(counter) && self.can_unroll(start, end)
                };
                if self.loops.iter().any(can_unroll) {
                    return refuse(span, "this index must be known");
                }
                let copy = self.copy_as_vector(container, span)?;
                return self.element(copy, index, span);
            }
        };
        let found = found.cloned().ok_or_else(|| {
            Diagnostic::error(span, "there is no such member")
                .help("if a parameter was taken for the wrong key, --role says what it is")
        })?;
        if container >= self.first_container {
            return Ok(found);
        }
        self.settled(found, &key.as_key().map_or_else(String::new, |key| key.wish("member ")), span)
    }

    pub(super) fn slice(
        &mut self,
        container: Value<'a>,
        slice: &'a ExprSlice,
        span: Span,
    ) -> Result<Value<'a>> {
        let shape = match self.linked(container.clone(), Use::Indexed, span)? {
            Value::Container(container) => self.containers[container].shape,
            _ => Shape::List,
        };
        if slice.step.is_some() || shape == Shape::Dictionary {
            return not_understood(span, "this slice");
        }
        let members = self.all_members(container, span)?;
        let length = members.len() as i128;
        let mut bound = |bound: &'a Option<Box<Expr>>, usual: i128| {
            let Some(bound) = bound else { return Ok(usual as usize) };
            let bound = self.evaluate(bound).and_then(|bound| self.count(bound, span))?;
            self.fixed(&bound, span).map(|bound| {
                if bound < 0 { bound + length } else { bound }.clamp(0, length) as usize
            })
        };
        let (start, end) = (bound(&slice.lower, 0)?, bound(&slice.upper, length)?);
        self.sequence(shape, members[start..end.max(start)].to_vec(), span)
    }

    /// Whether this function made a container, and this region may change it.
    pub(super) fn is_own(&self, container: usize) -> bool {
        container >= self.frame().first_container
            && self.containers[container].region == Some(self.region)
    }

    fn changeable(&self, container: Value<'a>, span: Span) -> Result<usize> {
        if let Value::Container(place) = container {
            let Container { contents, region, .. } = &self.containers[place];
            // `keygen` runs for each key, so a list that it adds to has members that are not seen here.
            let is_once = self.stage < Stage::Keygen || place >= self.first_container;
            let is_state = matches!(contents, Contents::Known(_))
                && *region == Some(0)
                && is_once
                && self.may_change_state();
            if is_state || self.is_own(place) {
                return Ok(place);
            }
        }
        Err(Diagnostic::error(span, "this change cannot be followed").help(
            "a function can change the lists and dictionaries that it made; \
             in a loop or a branch, those with integer keys that it names",
        ))
    }

    pub(super) fn set_member(
        &mut self,
        container: Value<'a>,
        key: Value<'a>,
        value: Value<'a>,
        path: &Expr,
        span: Span,
    ) -> Result<()> {
        let place = self.changeable(container, span)?;
        if let (Contents::Known(members), Some(key)) =
            (&self.containers[place].contents, key.as_key())
        {
            if self.containers[place].shape == Shape::List && !members.contains_key(&key) {
                return refuse(span, "this index is outside the list");
            }
            return self.set_known(place, key, value, path);
        }
        let index = self.integer(key, span)?;
        if !self.is_own(place) {
            return refuse(span, "this index must be known");
        }
        self.make_vector(place, &wish(path), span)?;
        self.set_element(place, Some(index), value, span)
    }

    pub(super) fn append(
        &mut self,
        list: Value<'a>,
        value: Value<'a>,
        path: &Expr,
        span: Span,
    ) -> Result<()> {
        let place = self.changeable(list, span)?;
        match &self.containers[place] {
            Container { shape: Shape::Dictionary, .. } => {
                refuse(span, "a dictionary has no `append`")
            }
            Container { contents: Contents::Known(members), .. } => {
                self.set_known(place, Key::Number(members.len() as i128), value, path)
            }
            _ => self.set_element(place, None, value, span),
        }
    }

    fn set_known(
        &mut self,
        container: usize,
        key: Key,
        value: Value<'a>,
        path: &Expr,
    ) -> Result<()> {
        let value = self.stable(value, Some(&key.wish(&wish(path))));
        if let Container { contents: Contents::Known(members), changes, .. } =
            &mut self.containers[container]
        {
            members.insert(key, value);
            *changes += 1;
        }
        Ok(())
    }
}

/// The name that a container has where it is changed.
pub(super) fn wish(path: &Expr) -> String {
    plain(match path {
        Expr::Name(name) => &name.id,
        Expr::Attribute(attribute) => &attribute.attr,
        Expr::Subscript(member) => {
            member.slice.as_string_literal_expr().map_or("row", |key| key.value.to_str())
        }
        _ => "row",
    })
}
