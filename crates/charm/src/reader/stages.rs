//! Makes the scheme's object, and follows its methods in the order in which they run.

use std::collections::HashMap;
use std::rc::Rc;

use python_ast::Stmt;
use sigsieve_sdl::{Diagnostic, Result, Span};

use super::inputs::{Form, Input};
use super::value::{Body, Function, Value};
use super::variables::usable;
use super::{Reader, not_understood, refuse};
use crate::Role;
use crate::program::{self, Kind, Op, Stage};
use crate::quoting::{plain, unknown_name};
use crate::syntax;

type Method<'a> = Rc<Function<'a>>;

impl<'a> Reader<'a, '_> {
    pub(super) fn scheme(&mut self, module: &'a [Stmt]) -> Result<()> {
        self.load(module)?;
        let class = self.scheme_class()?;
        let object = self.make(class)?;
        self.program.class = self.classes[class].name.into();
        self.check_constants()?;
        self.changing.clear();

        let stages = self.stages(object)?;
        self.program.can_sign = stages.iter().all(|(stage, _)| !self.lessons.is_left_out(*stage));
        for (stage, method) in stages {
            self.stage = stage;
            if stage == Stage::Verify {
                self.lose_what_others_set(module)?;
            }
            if self.lessons.is_left_out(stage) {
                self.lose_state(
                    module,
                    if let Value::Function(function, _) = &method {
                        function.span
                    } else {
                        Span::default()
                    },
                )?;
            } else {
                self.follow(&Self::method_of(method, stage, self.classes[class].span)?, object)?;
            }
        }
        self.finish()
    }

    /// Every function repeats what the module and the constructor compute, so that must not vary.
    fn check_constants(&self) -> Result<()> {
        let mut varying = None;
        program::each_statement(&self.blocks[0], &mut |statement| {
            let mut note = |term: &program::Term| {
                varying =
                    varying.or(matches!(term.op, Op::Random(_) | Op::Call(_)).then_some(term.span))
            };
            statement.term().into_iter().for_each(|term| term.each(&mut note));
        });
        varying.map_or(Ok(()), |span| {
            Err(Diagnostic::error(
                span,
                "this may differ from one object of the scheme to the next",
            )
            .help("compute it in `setup` or `keygen`"))
        })
    }

    /// The constructor's first parameter is the group, unless its name says that another is.
    fn make(&mut self, class: usize) -> Result<usize> {
        let (span, mut keywords) = (self.classes[class].span, Vec::new());
        if let Some(Value::Function(initialiser, _)) =
            self.inherited(Some(Value::Class(class)), "__init__", None)
        {
            let names: Vec<_> = initialiser
                .parameters
                .iter()
                .flat_map(|all| all.iter_non_variadic_params())
                .skip(1)
                .map(|parameter| parameter.name().as_str())
                .collect();
            let group =
                names.iter().position(|name| name.to_lowercase().contains("group")).unwrap_or(0);
            for (place, name) in names.into_iter().enumerate() {
                match initialiser.defaults.get(name) {
                    _ if place == group => keywords.push((name, Value::Group)),
                    Some(default) if default.as_number().is_none() => {
                        self.take_default(name, default, initialiser.span)
                    }
                    None if !self.options.sizes.contains_key(name) => {
                        keywords.push((name, Value::Foreign(plain(name).into())))
                    }
                    default => keywords
                        .push((name, self.size_with_default(name, default, initialiser.span)?)),
                }
            }
        }
        self.instantiate(class, Vec::new(), keywords, span)?;
        Ok(self.objects.iter().rposition(|object| object.class == class).expect("it was just made"))
    }

    fn size_with_default(
        &mut self,
        name: &str,
        default: Option<&Value<'a>>,
        span: Span,
    ) -> Result<Value<'a>> {
        let usual = default.and_then(|default| default.as_number()?.as_constant()).unwrap_or(0);
        if usual < 1 && !self.options.sizes.contains_key(name) {
            let default = Value::number(usual, span);
            self.take_default(name, &default, span);
            return Ok(default);
        }
        Ok(Value::number(self.size(name, usual, false, span)?, span))
    }

    /// The methods that the class has. A `setup` with no `keygen` after it makes the key.
    fn stages(&self, object: usize) -> Result<Vec<(Stage, Value<'a>)>> {
        let super::value::Object { class, attributes } = &self.objects[object];
        let find = |name: &str| {
            let method = attributes
                .get(name)
                .cloned()
                .or_else(|| self.inherited(Some(Value::Class(*class)), name, Some(object)));
            method.filter(|method| !matches!(method, Value::Foreign(_)))
        };
        let (setup, keygen) = match (find("setup"), find("keygen").or_else(|| find("extract"))) {
            (setup, None) => (None, setup),
            both => both,
        };
        let Some(verify) = find("verify") else {
            return refuse(self.classes[*class].span, "its `verify` is not in this file");
        };
        let stages = [
            (Stage::Setup, setup),
            (Stage::Keygen, keygen),
            (Stage::Sign, find("sign").or_else(|| find("prove"))),
            (Stage::Verify, Some(verify)),
        ];
        Ok(stages.into_iter().filter_map(|(stage, method)| Some((stage, method?))).collect())
    }

    fn method_of(
        method: Value<'a>,
        stage: Stage,
        span: Span,
    ) -> Result<(Method<'a>, Option<usize>)> {
        match usable(method, stage.name(), span)? {
            Value::Function(function, object) => Ok((function, object)),
            _ => refuse(span, format!("its `{}` is no method", stage.name())),
        }
    }

    fn follow(
        &mut self,
        (function, bound): &(Method<'a>, Option<usize>),
        object: usize,
    ) -> Result<()> {
        let (mut variables, stage) = (HashMap::new(), self.stage);
        (self.first_container, self.first_scope) = (self.containers.len(), self.scopes.len());
        let mut parameters =
            function.parameters.iter().flat_map(|all| all.iter()).map(|parameter| parameter.name());
        if let Some(object) = bound {
            variables.extend(parameters.next().map(|name| (name.as_str(), Value::Object(*object))));
        }
        for name in parameters {
            variables.insert(
                name.as_str(),
                self.parameter(name, function.defaults.get(name.as_str()), syntax::span(name))?,
            );
        }
        let (mut body, ()) = self.apart(|reader| {
            let (result, _) = reader.run(function, variables, true)?;
            reader.changing.clear();
            let names = if let Body::Statements(body) = function.body {
                syntax::result_names(body)
            } else {
                Vec::new()
            };
            match result {
                Some(result) => reader.publish(result, &names, function.span),
                None if stage == Stage::Verify => Ok(()),
                None => refuse(function.span, "this never returns"),
            }
        })?;
        if ["setup", "keygen", "extract", "sign", "prove", "verify"]
            .iter()
            .any(|&name| stage.is_producer() && self.objects[object].attributes.contains_key(name))
        {
            return not_understood(function.span, "a method that is replaced on the object");
        }
        self.containers
            .iter_mut()
            .filter(|container| matches!(container.contents, super::value::Contents::Vector(_)))
            .for_each(|container| container.region = None);
        body.splice(..0, self.blocks[0].iter().cloned());
        self.program.functions.push(program::Function {
            name: function.name.into(),
            stage,
            inputs: Vec::new(),
            body,
            span: function.span,
        });
        Ok(())
    }

    fn parameter(
        &mut self,
        name: &str,
        default: Option<&Value<'a>>,
        span: Span,
    ) -> Result<Value<'a>> {
        let role = self.options.roles.get(name).copied().or(Role::by_custom(name));
        // `keygen(m)` takes a number of messages, and no message.
        let role = role.filter(|&role| self.stage >= Stage::Sign || role != Role::Message);
        self.program.parameters.insert(name.into());
        match default {
            Some(default) if self.stage < Stage::Sign && default.as_number().is_some() => {
                return self.size_with_default(name, Some(default), span);
            }
            Some(default) if role.is_none() && !self.options.sizes.contains_key(name) => {
                self.take_default(name, default, span);
                return Ok(default.clone());
            }
            _ => {}
        }
        let (name, path, stage) = (name.into(), plain(name), self.stage);
        let input = self.add_input(Input {
            form: Form::Unlinked,
            path,
            name,
            role,
            stage,
            list: None,
            span,
        });
        self.parameters.push(input);
        Ok(Value::Input(input, Vec::new()))
    }

    fn finish(&mut self) -> Result<()> {
        self.state_lengths();
        self.close_ring()?;
        self.claim_inputs_of_keys();
        for place in 0..self.program.functions.len() {
            let program::Function { body, stage, .. } = &self.program.functions[place];
            let inputs = self.program.inputs_of(body);
            // An input is trusted to come from a record, so nothing may become one by mistake.
            let is_lost = |input: &&program::Var| {
                !matches!(self.program[**input].kind, Kind::Given { .. })
                    && self.program[**input].stage >= *stage
            };
            if let Some(&lost) = inputs.iter().find(is_lost) {
                self.stage = *stage;
                return not_understood(
                    self.program[lost].span,
                    "a use of this outside the function that computes it",
                );
            }
            self.program.functions[place].inputs = inputs;
        }
        let sizes = self.program.sizes().filter_map(|(size, _)| {
            self.program[size].path.as_deref().or(self.program[size].wish.as_deref())
        });
        let sizes: Vec<_> = sizes.collect();
        match self.options.sizes.keys().find(|name| !sizes.contains(&name.as_str())) {
            Some(name) => Err(unknown_name("--size", name, sizes.into_iter())),
            None => Ok(()),
        }
    }
}
