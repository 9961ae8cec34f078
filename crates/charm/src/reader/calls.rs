//! The file's own functions. A call is inlined, unless it returns in a loop or a branch.

use std::collections::HashMap;

use python_ast::{Expr, ExprCall, Parameters, StmtFunctionDef};
use sigsieve_sdl::{Diagnostic, Result, Span};

use super::statements::Flow;
use super::value::{Body, Function, Shape, Value};
use super::variables::{Frame, Scope};
use super::{Reader, not_understood, refuse};
use crate::program::{self, Op, Stage, Statement, Term};
use crate::quoting::plain;
use crate::syntax::{self, Effects, span};

pub(super) type Keywords<'a> = Vec<(&'a str, Value<'a>)>;

impl<'a> Reader<'a, '_> {
    pub(super) fn function(
        &mut self,
        name: &'a str,
        parameters: Option<&'a Parameters>,
        body: Body<'a>,
        span: Span,
    ) -> Result<Function<'a>> {
        let mut defaults = HashMap::new();
        for parameter in parameters.into_iter().flat_map(Parameters::iter_non_variadic_params) {
            if let Some(default) = parameter.default() {
                let default = self.evaluate_or_defer(default)?;
                defaults.insert(parameter.name().as_str(), self.stable(default, None));
            }
        }
        let Frame { scope, class, .. } = *self.frame();
        Ok(Function { name, parameters, defaults, body, scope, class, is_static: false, span })
    }

    pub(super) fn define(
        &mut self,
        definition: &'a StmtFunctionDef,
        class: Option<usize>,
    ) -> Result<Value<'a>> {
        let (name, body) = (&definition.name, Body::Statements(&definition.body));
        let is_static = match &definition.decorator_list[..] {
            [] if !definition.is_async => false,
            [only]
                if matches!(
                    self.evaluate_or_defer(&only.expression)?,
                    Value::Library("staticmethod")
                ) =>
            {
                true
            }
            _ => {
                return Ok(Value::unusable(
                    span(name),
                    "a decorator or `async` changes what this does",
                ));
            }
        };
        let function = self.function(name, Some(&definition.parameters), body, span(name))?;
        Ok(Value::Function(Function { is_static, class, ..function }.into(), None))
    }

    pub(super) fn call_expression(&mut self, call: &'a ExprCall) -> Result<Value<'a>> {
        let (callee, place) = (self.evaluate(&call.func)?, span(call));
        let keywords = call.arguments.keywords.iter();
        if let Value::Library("print") | Value::Method(_, "debug") = callee {
            let arguments =
                call.arguments.args.iter().chain(keywords.map(|keyword| &keyword.value));
            for inner in arguments.flat_map(syntax::calls_within) {
                self.evaluate(inner).map(|value| self.stable(value, None))?;
            }
            return Ok(Value::Nothing);
        }
        let is_own = matches!(callee, Value::Function(..) | Value::Class(_));
        let argument = match callee {
            Value::Foreign(_) => Self::evaluate_or_defer,
            _ if is_own => Self::evaluate,
            _ => Self::evaluate_at_once,
        };
        let arguments = self.spread(&call.arguments.args, argument)?;
        let keyword = |keyword: &'a python_ast::Keyword| match &keyword.arg {
            Some(name) => Ok((name.as_str(), argument(self, &keyword.value)?)),
            None => not_understood(span(keyword), "`**`"),
        };
        let keywords = keywords.map(keyword).collect::<Result<_>>()?;
        if let (Value::Method(list, "append"), Expr::Attribute(method), [member]) =
            (&callee, &*call.func, &arguments[..])
        {
            return self
                .append((**list).clone(), member.clone(), &method.value, place)
                .map(|()| Value::Nothing);
        }
        self.call_with(callee, arguments, keywords, place)
    }

    /// A built-in function uses up a generator, which is then as good as a list.
    fn evaluate_at_once(&mut self, argument: &'a Expr) -> Result<Value<'a>> {
        let Expr::Generator(generator) = argument else { return self.evaluate(argument) };
        self.deeper(span(argument), |reader| {
            reader.comprehension(None, &generator.elt, &generator.generators, span(argument))
        })
    }

    pub(super) fn call(
        &mut self,
        callee: Value<'a>,
        arguments: Vec<Value<'a>>,
        span: Span,
    ) -> Result<Value<'a>> {
        self.call_with(callee, arguments, Vec::new(), span)
    }

    pub(super) fn call_with(
        &mut self,
        callee: Value<'a>,
        mut arguments: Vec<Value<'a>>,
        keywords: Keywords<'a>,
        span: Span,
    ) -> Result<Value<'a>> {
        self.deeper(span, |reader| match callee {
            Value::Function(function, object) => {
                arguments.splice(..0, object.map(Value::Object));
                let variables = reader.match_arguments(&function, arguments, keywords, span)?;
                reader.inline(&function, variables, span)
            }
            Value::Class(class) => reader.instantiate(class, arguments, keywords, span),
            Value::Library(name) => reader.library(name, arguments, keywords, span),
            Value::Method(receiver, name) => {
                reader.method(*receiver, name, arguments, keywords, span)
            }
            Value::Foreign(name) => reader.foreign(
                &name,
                arguments.iter().chain(keywords.iter().map(|keyword| &keyword.1)),
                span,
            ),
            other => refuse(span, format!("this calls {}", other.describe())),
        })
    }

    fn match_arguments(
        &mut self,
        function: &Function<'a>,
        arguments: Vec<Value<'a>>,
        keywords: Keywords<'a>,
        span: Span,
    ) -> Result<HashMap<&'a str, Value<'a>>> {
        let mismatch = || {
            let message = format!("these are not the arguments of `{}`", plain(function.name));
            Err(Diagnostic::error(span, message).label(function.span, "defined here"))
        };
        let (mut variables, mut arguments) = (HashMap::new(), arguments.into_iter());
        let Some(parameters) = function.parameters else {
            return if arguments.len() + keywords.len() == 0 { Ok(variables) } else { mismatch() };
        };
        let name = |parameter: &'a python_ast::ParameterWithDefault| parameter.name().as_str();
        let positional = parameters.posonlyargs.iter().chain(&parameters.args).map(name);
        let given: Vec<_> = positional.zip(arguments.by_ref()).chain(keywords).collect();
        self.budget.spend(given.len() * parameters.len() / 16 + parameters.len(), span)?;
        for (parameter, value) in given {
            let is_known =
                parameters.iter_non_variadic_params().any(|known| name(known) == parameter);
            if variables.insert(parameter, self.stable(value, Some(parameter))).is_some()
                || !is_known
            {
                return mismatch();
            }
        }
        for parameter in parameters.iter_non_variadic_params().map(name) {
            match variables.get(parameter).or(function.defaults.get(parameter)) {
                Some(value) => variables.insert(parameter, value.clone()),
                None => return mismatch(),
            };
        }
        match &parameters.vararg {
            Some(rest) => {
                _ = variables
                    .insert(&rest.name, self.sequence(Shape::Tuple, arguments.collect(), span)?)
            }
            None if arguments.len() > 0 => return mismatch(),
            None => {}
        }
        Ok(variables)
    }

    fn inline(
        &mut self,
        function: &Function<'a>,
        variables: HashMap<&'a str, Value<'a>>,
        span: Span,
    ) -> Result<Value<'a>> {
        let (block, start) = (self.blocks.len() - 1, self.blocks[self.blocks.len() - 1].len());
        let (result, returned_early) = self.run(function, variables, false)?;
        let Some(has_value) = returned_early else {
            return result.ok_or_else(|| Diagnostic::error(span, "this call always raises"));
        };
        let body = self.blocks[block].split_off(start);
        let inputs = self.program.inputs_of(&body);
        let arguments: Vec<_> = inputs.iter().map(|&input| Term::read(input, span)).collect();
        let (name, stage) = (plain(function.name), self.stage);
        self.program.helpers.push(program::Function {
            name,
            stage,
            inputs,
            body,
            span: function.span,
        });
        let call = Op::Call(self.program.helpers.len() - 1).of(arguments, span);
        let result = Value::Term(Term::read(self.bind(call, None), span));
        Ok(if has_value { result } else { Value::Nothing })
    }

    /// Follows a body. Gives what it returns outside all regions, and the frame's `returned_early`.
    pub(super) fn run(
        &mut self,
        function: &Function<'a>,
        mut variables: HashMap<&'a str, Value<'a>>,
        is_stage: bool,
    ) -> Result<(Option<Value<'a>>, Option<bool>)> {
        let effects = match function.body {
            Body::Statements(body) => Effects::of(body),
            Body::Lambda(body) => Effects::of_expression(body),
        };
        self.budget.spend(effects.nodes / 4, function.span)?;
        if effects.yields
            || function.parameters.is_some_and(|parameters| parameters.kwarg.is_some())
        {
            return not_understood(function.span, "a function with `yield` or `**`");
        }
        let first = function
            .parameters
            .and_then(|parameters| variables.get(parameters.iter().next()?.name().as_str()));
        let object = if let Some(&Value::Object(object)) = first { Some(object) } else { None };
        let unset = Value::unusable(function.span, "this function has not set it yet");
        effects
            .assigned
            .difference(&effects.globals)
            .for_each(|name| _ = variables.entry(name).or_insert(unset.clone()));

        self.followed.insert(function.name);
        let defaults = function
            .defaults
            .keys()
            .copied()
            .filter(|name| is_stage && self.is_switch(&variables[name]))
            .collect();
        let scope =
            Scope { variables, globals: effects.globals, parent: Some(function.scope), defaults };
        self.within(
            scope,
            Frame { class: function.class, object, is_stage, ..Frame::default() },
            |reader| {
                let flow = match function.body {
                    Body::Statements(body) => reader.statements(body)?,
                    Body::Lambda(body) => Flow::Return(reader.evaluate(body)?),
                };
                let flow = if let Flow::Next = flow {
                    reader.leave(Value::Nothing, function.span)?
                } else {
                    flow
                };
                Ok((
                    if let Flow::Return(result) = flow { Some(result) } else { None },
                    reader.frame().returned_early,
                ))
            },
        )
    }

    /// `return`.
    pub(super) fn leave(&mut self, result: Value<'a>, span: Span) -> Result<Flow<'a>> {
        let Frame { is_stage, region, returned_early, .. } = *self.frame();
        let (is_early, has_value) = (region != self.region, !matches!(result, Value::Nothing));
        let statement = match result {
            Value::Nothing if is_stage && self.stage == Stage::Verify => {
                Statement::Output(Op::Truth(false).of([], span))
            }
            _ if is_stage && self.stage == Stage::Verify => {
                Statement::Output(self.term(result, span)?)
            }
            _ if !is_early && returned_early.is_none() => return Ok(Flow::Return(result)),
            Value::Nothing | Value::Term(Term { op: Op::Truth(false), .. }) if is_stage => {
                Statement::Refuse(format!("{} gives up", self.stage.name()), span)
            }
            _ if is_stage => return not_understood(span, "a result within a loop or a branch"),
            _ if returned_early.is_some_and(|had_value| had_value != has_value) => {
                return Err(Diagnostic::error(
                    span,
                    "this function returns a value on some paths, and None on others",
                )
                .help("end each path with a value, such as `return False`"));
            }
            _ => {
                self.frame_mut().returned_early = Some(has_value);
                Statement::Output(if has_value {
                    self.term(result, span)?
                } else {
                    Op::Truth(true).of([], span)
                })
            }
        };
        self.emit(statement);
        Ok(Flow::Exit)
    }
}
