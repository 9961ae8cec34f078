//! Objects, their attributes, and what they inherit.

use std::collections::HashMap;

use python_ast::ExprAttribute;
use sigsieve_sdl::{Diagnostic, Result, Span};

use super::calls::Keywords;
use super::value::{Object, Value};
use super::variables::usable;
use super::{Reader, library, not_understood, refuse};
use crate::program::Stage;
use crate::quoting::plain;
use crate::syntax::span;

impl<'a> Reader<'a, '_> {
    /// A private name belongs to the class in whose body it stands.
    pub(super) fn mangled(&self, name: &str, class: Option<usize>) -> String {
        match class.filter(|_| name.starts_with("__") && !name.ends_with("__")) {
            Some(class) => format!("_{}{name}", self.classes[class].name.trim_start_matches('_')),
            None => name.into(),
        }
    }

    /// A member of a class or of its bases, as that of `object`. A base from outside may have any.
    pub(super) fn inherited(
        &self,
        class: Option<Value<'a>>,
        name: &str,
        object: Option<usize>,
    ) -> Option<Value<'a>> {
        let mut class = class;
        while let Some(Value::Class(place)) = class {
            match self.classes[place].members.get(name) {
                Some(Value::Function(function, None)) if !function.is_static => {
                    return Some(Value::Function(function.clone(), object));
                }
                Some(member) => return Some(member.clone()),
                None => class = self.classes[place].base.clone(),
            }
        }
        let Some(Value::Foreign(base)) = class else { return None };
        Some(Value::Foreign(plain(&format!("{base}.{name}")).into()))
    }

    pub(super) fn attribute(&mut self, attribute: &'a ExprAttribute) -> Result<Value<'a>> {
        let (name, place) = (self.mangled(&attribute.attr, self.frame().class), span(attribute));
        let found = match self.evaluate(&attribute.value)? {
            Value::Object(object) => {
                let Object { class, attributes } = &self.objects[object];
                attributes
                    .get(&name)
                    .cloned()
                    .or_else(|| self.inherited(Some(Value::Class(*class)), &name, Some(object)))
            }
            class @ Value::Class(_) => self.inherited(Some(class), &name, None),
            Value::Super(class, object) => {
                let base =
                    self.classes[class].base.clone().unwrap_or(Value::Foreign("object".into()));
                self.inherited(Some(base), &name, Some(object))
            }
            Value::Foreign(module) => Some(library::imported(&module, &name)),
            Value::Method(..) => return not_understood(place, "this attribute"),
            receiver => Some(Value::Method(self.stable(receiver, None).into(), &attribute.attr)),
        };
        let missing = || {
            Diagnostic::error(place, format!("nothing that is imported sets `{}`", plain(&name)))
        };
        self.settled(usable(found.ok_or_else(missing)?, &name, place)?, &name, place)
    }

    pub(super) fn set_attribute(
        &mut self,
        attribute: &'a ExprAttribute,
        value: Value<'a>,
    ) -> Result<()> {
        let (name, place) = (self.mangled(&attribute.attr, self.frame().class), span(attribute));
        let object = match self.evaluate(&attribute.value)? {
            Value::Object(object) if !name.ends_with("__") => object,
            _ => return not_understood(place, "setting this attribute"),
        };
        self.require_state(place)?;
        let value = self.stable(value, Some(&attribute.attr));
        self.name_attribute(&value, &attribute.attr);
        self.objects[object].attributes.insert(name, value);
        Ok(())
    }

    pub(super) fn instantiate(
        &mut self,
        class: usize,
        arguments: Vec<Value<'a>>,
        keywords: Keywords<'a>,
        span: Span,
    ) -> Result<Value<'a>> {
        self.objects.push(Object { class, attributes: HashMap::new() });
        let object = self.objects.len() - 1;
        match self.inherited(Some(Value::Class(class)), "__init__", Some(object)) {
            Some(initialiser) => {
                _ = self.call_with(
                    usable(initialiser, "__init__", span)?,
                    arguments,
                    keywords,
                    span,
                )?
            }
            None if arguments.len() + keywords.len() > 0 => {
                return refuse(span, "this class takes no arguments");
            }
            None => {}
        }
        Ok(Value::Object(object))
    }

    /// A call out of the file. While a scheme is made, such as to its base class, that is passed over.
    pub(super) fn foreign<'v>(
        &mut self,
        name: &str,
        mut arguments: impl Iterator<Item = &'v Value<'a>>,
        span: Span,
    ) -> Result<Value<'a>>
    where
        'a: 'v,
    {
        let is_of_base = library::is_of_charm(name) || name.ends_with("__init__");
        let is_safe = |argument: &Value<'a>| {
            is_of_base
                || !matches!(argument, Value::Object(_) | Value::Class(_) | Value::Container(_))
        };
        if self.stage == Stage::Load && arguments.all(is_safe) {
            return Ok(Value::Foreign(plain(&format!("{name}()")).into()));
        }
        Err(Diagnostic::error(
            span,
            format!("this calls `{}`, which is not in this file", plain(name)),
        )
        .help(
            "what it checks cannot be seen, so there is nothing to batch; \
             put its code in the file, or verify these signatures singly with Charm",
        ))
    }
}
