//! The lines of the module itself: imports, constants, functions and classes.

use std::collections::HashMap;

use python_ast::{Expr, Stmt, StmtClassDef, StmtImportFrom};
use sigsieve_sdl::{Diagnostic, Result, Span};

use super::value::{Class, Value};
use super::variables::MODULE;
use super::{Reader, library, not_understood};
use crate::limits::{self, NESTING};
use crate::program::Stage;
use crate::quoting::{plain, unknown_name};
use crate::syntax::{self, span};

/// With one of these, a method's name says nothing of what a call of it does.
const HOOKS: [&str; 5] =
    ["__getattr__", "__getattribute__", "__setattr__", "__new__", "__init_subclass__"];

impl<'a> Reader<'a, '_> {
    pub(super) fn load(&mut self, module: &'a [Stmt]) -> Result<()> {
        self.locals().insert("__name__", Value::Text("scheme".into()));
        for statement in module {
            self.budget.spend(1, span(statement))?;
            match statement {
                Stmt::Import(import) => {
                    for alias in &import.names {
                        let first = alias.name.split('.').next().unwrap_or_default();
                        let (name, module) = alias
                            .asname
                            .as_ref()
                            .map_or((first, first), |name| (name, &alias.name));
                        self.locals().insert(name, Value::Foreign(module.into()));
                    }
                }
                Stmt::ImportFrom(import) => self.import_from(import)?,
                Stmt::ClassDef(class) => {
                    let value = self.class(class)?;
                    self.locals().insert(&class.name, value);
                }
                Stmt::Assign(assignment) => {
                    let value = self.evaluate_or_defer(&assignment.value)?;
                    assignment
                        .targets
                        .iter()
                        .try_for_each(|target| self.assign(target, value.clone()))?;
                }
                _ => drop(self.statement(statement)?),
            }
        }
        Ok(())
    }

    /// A constant that is not understood, such as a float, is an error only where it is used.
    pub(super) fn evaluate_or_defer(&mut self, expression: &'a Expr) -> Result<Value<'a>> {
        let is_harmless = self.stage == Stage::Load && syntax::calls_within(expression).is_empty();
        match self.evaluate(expression) {
            Err(why) if is_harmless && !self.budget.is_spent() => Ok(Value::Unusable(why.into())),
            value => value,
        }
    }

    fn import_from(&mut self, import: &'a StmtImportFrom) -> Result<()> {
        let module = import
            .module
            .as_ref()
            .filter(|_| import.level == 0)
            .map_or(".", |module| module.as_str());
        for alias in &import.names {
            if alias.name.as_str() != "*" {
                self.locals().insert(
                    alias.asname.as_ref().unwrap_or(&alias.name),
                    library::imported(module, &alias.name),
                );
                continue;
            }
            let hides = |name: &&str| library::member(module, name).is_some();
            self.budget.spend(self.scopes[MODULE].variables.len(), span(import))?;
            if !library::is_known_module(module) {
                return not_understood(
                    span(import),
                    "importing all of an unknown module, which could replace any name,",
                );
            }
            self.locals().retain(|name, _| !hides(name));
            self.starred.retain(|known| *known != module);
            self.starred.insert(0, module);
            self.starred.truncate(NESTING);
        }
        Ok(())
    }

    fn class(&mut self, definition: &'a StmtClassDef) -> Result<Value<'a>> {
        let place = span(&definition.name);
        let base = match (definition.bases(), definition.keywords(), &definition.decorator_list[..])
        {
            ([], [], []) => None,
            ([base], [], []) => Some(self.evaluate_or_defer(base)?),
            _ => {
                return Ok(Value::unusable(
                    place,
                    "this class has several bases, a metaclass or a decorator",
                ));
            }
        };
        if let Some(unusable @ Value::Unusable(_)) = base {
            return Ok(unusable);
        }
        let class = self.classes.len();
        if class == NESTING {
            return Err(limits::too_deep(place).help("a file has at most that many classes"));
        }
        self.classes.push(Class {
            name: &definition.name,
            base,
            body: &definition.body,
            members: HashMap::new(),
            span: place,
        });
        for statement in &definition.body {
            let (name, member) = match statement {
                Stmt::Pass(_) => continue,
                Stmt::Expr(text) if text.value.is_string_literal_expr() => continue,
                Stmt::FunctionDef(method) => {
                    (method.name.as_str(), self.define(method, Some(class))?)
                }
                Stmt::Assign(constant) => match &constant.targets[..] {
                    [Expr::Name(name)] => {
                        (name.id.as_str(), self.class_constant(class, &constant.value)?)
                    }
                    _ => return not_understood(span(statement), "this line of a class"),
                },
                _ => return not_understood(span(statement), "this line of a class"),
            };
            if HOOKS.contains(&name) {
                return not_understood(place, &format!("a class with `{name}`"));
            }
            if matches!(member, Value::Function(..)) {
                super::variables::check_name(name, span(statement))?;
            }
            let name = self.mangled(name, Some(class));
            self.classes[class].members.insert(name, member);
        }
        Ok(Value::Class(class))
    }

    fn class_constant(&mut self, class: usize, value: &'a Expr) -> Result<Value<'a>> {
        let is_member = |name: &&str| self.classes[class].members.contains_key(*name);
        if syntax::Effects::of_expression(value).read.iter().any(is_member) {
            return Ok(Value::unusable(span(value), "this uses another member of its class"));
        }
        self.evaluate_or_defer(value).map(|value| self.stable(value, None))
    }

    /// The class that is asked for, or the only one with a `verify`.
    pub(super) fn scheme_class(&mut self) -> Result<usize> {
        let mut candidates = Vec::new();
        for (&name, value) in &self.scopes[MODULE].variables {
            let is_wanted = self.options.class.as_ref().is_none_or(|wanted| wanted == name);
            match (value, self.inherited(Some(value.clone()), "verify", None)) {
                (&Value::Class(class), Some(Value::Function(..) | Value::Unusable(_))) => {
                    candidates.push((class, name, is_wanted))
                }
                (Value::Unusable(why), _)
                    if is_wanted && why.message().starts_with("this class") =>
                {
                    return Err((**why)
                        .clone()
                        .help("if the scheme is another class, choose that with --class"));
                }
                _ => {}
            }
        }
        candidates.sort_unstable();
        let names = candidates.iter().map(|candidate| candidate.1);
        let mut wanted =
            candidates.iter().filter(|candidate| candidate.2).map(|candidate| candidate.0);
        match (wanted.next(), wanted.next_back(), &self.options.class) {
            (Some(class), other, _) if other.is_none_or(|other| other == class) => Ok(class),
            (None, _, Some(name)) => Err(unknown_name("--class", name, names)),
            (None, ..) => Err(Diagnostic::error(
                Span::default(),
                "no class of this file has a method `verify`",
            )),
            (Some(class), ..) => {
                let names: Vec<_> = names.take(20).map(plain).collect();
                Err(Diagnostic::error(
                    self.classes[class].span,
                    format!("several classes have a `verify`: {}", names.join(", ")),
                )
                .help("choose one with --class"))
            }
        }
    }
}
