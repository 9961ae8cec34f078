//! One function's variables and statements.

use std::collections::BTreeSet;

use sigsieve_sdl::limits::with_stack;

use super::Module;
use super::expressions::Precedence::Any;
use super::expressions::is_copy;
use super::literals::plain;
use super::wrap::{self, INDENT, WIDTH};
use crate::Language::{self, Cpp, Python, Rust};
use crate::declare::read_in;
use crate::tree::{Expr, Function, Kind, Statement, Ty, each_expression, each_statement};

/// What is done with a variable.
#[derive(Clone, Default)]
pub(super) struct Use {
    is_read: bool,
    /// Whether it changes after its declaration.
    pub(super) is_changed: bool,
    /// How many indices its changes have at most.
    pub(super) depth: usize,
    /// Whether it only stands for a value that the caller holds.
    pub(super) is_reference: bool,
}

pub(super) struct Body<'a> {
    pub(super) module: &'a Module<'a>,
    pub(super) language: Language,
    pub(super) function: &'a Function,
    pub(super) names: Vec<String>,
    pub(super) uses: Vec<Use>,
    /// The variables that the present statement gives away for good.
    pub(super) moved: BTreeSet<usize>,
    /// In C++, the parameters that get the members of the output, if it is not returned.
    pub(super) outputs: Vec<(String, Ty)>,
    text: String,
}

fn uses(function: &Function) -> Vec<Use> {
    let mut uses = vec![Use::default(); function.variables.len()];
    read_in(&function.body).into_iter().for_each(|variable| uses[variable].is_read = true);
    each_statement(&function.body, &mut |statement| {
        let (variable, depth) = match statement {
            Statement::Assign { variable, indices, declares: false, .. } => {
                (*variable, indices.len())
            }
            Statement::Append(variable, _) => (*variable, 1),
            _ => return,
        };
        (uses[variable].is_changed, uses[variable].depth) = (true, depth.max(uses[variable].depth));
    });
    let can_refer = |uses: &[Use], variable: usize| {
        !uses[variable].is_changed && !is_copy(&function.variables[variable].ty)
    };
    (0..function.parameters)
        .for_each(|parameter| uses[parameter].is_reference = can_refer(&uses, parameter));
    each_statement(&function.body, &mut |statement| {
        if let Statement::Assign {
            variable,
            value: value @ Expr { kind: Kind::Field(..) | Kind::Member(..), .. },
            ..
        } = statement
        {
            uses[*variable].is_reference = can_refer(&uses, *variable)
                && value.root().is_some_and(|root| uses[root].is_reference);
        }
    });
    uses
}

pub(super) fn unused_mark(is_read: bool) -> &'static str {
    if is_read { "" } else { "[[maybe_unused]] " }
}

impl<'a> Body<'a> {
    pub(super) fn new(module: &'a Module<'a>, language: Language, function: &'a Function) -> Self {
        let (uses, mut taken) = (uses(function), module.taken.clone());
        each_expression(&function.body, &mut |expression| {
            if let Kind::Parameter(name) = &expression.kind {
                taken.reserve(&module.parameters[name].0);
            }
        });
        let name = |(number, variable): (usize, &crate::tree::Variable)| {
            let keeps_name = uses[number].is_read
                || language == Cpp
                || language == Python && number < function.parameters;
            format!("{}{}", if keeps_name { "" } else { "_" }, taken.fresh(&variable.name))
        };
        let names: Vec<_> = function.variables.iter().enumerate().map(name).collect();
        let mut outputs = Vec::new();
        if language == Cpp && is_void(function) {
            let types = if let Ty::Tuple(members) = &function.output {
                members
            } else {
                std::slice::from_ref(&function.output)
            };
            let last =
                function.body.last().into_iter().flat_map(Statement::expressions).flat_map(members);
            let mut wanted = last.map(|member| member.root().map_or("result", |root| &names[root]));
            outputs.extend(types.iter().map(|ty| {
                (taken.fresh(&format!("{}_out", wanted.next().unwrap_or("result"))), ty.clone())
            }));
        }
        Self {
            module,
            language,
            function,
            names,
            uses,
            moved: BTreeSet::new(),
            outputs,
            text: String::new(),
        }
    }

    /// The variable of each parameter.
    pub(super) fn parameters(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.function.parameters).chain(self.function.size_parameter)
    }

    pub(super) fn unused_mark(&self, variable: usize) -> &'static str {
        unused_mark(self.uses[variable].is_read)
    }

    /// The statements, indented once.
    pub(super) fn finish(mut self) -> String {
        for parameter in 0..self.function.parameters {
            let (name, ty, Use { is_changed, depth, .. }) = (
                self.names[parameter].clone(),
                &self.function.variables[parameter].ty,
                self.uses[parameter].clone(),
            );
            match self.language {
                Rust if is_changed => {
                    let given = self.owned(&Expr::new(ty.clone(), Kind::Variable(parameter)));
                    self.line(1, &format!("let mut {name} = "), &given, ";")
                }
                Python if depth > 0 => {
                    self.line(1, &format!("{name} = "), &format!("Vector({name})"), "")
                }
                _ => {}
            }
        }
        self.block(&self.function.body, 1);
        self.text
    }

    fn line(&mut self, depth: usize, before: &str, value: &str, after: &str) {
        let whole = format!("{before}{value}{after}");
        match self.language {
            Python
                if depth * INDENT.len() + whole.len() > WIDTH && wrap::has_bare_operator(value) =>
            {
                wrap::bracketed(&format!("{before}({value}){after}"), depth, &mut self.text)
            }
            Python => wrap::bracketed(&whole, depth, &mut self.text),
            _ if wrap::has_bare_operator(value) => wrap::anywhere(&whole, depth, 1, &mut self.text),
            _ => wrap::bracketed(&whole, depth, &mut self.text),
        }
    }

    fn simple(&mut self, depth: usize, before: &str, value: &str) {
        self.line(depth, before, value, self.language.choose([";", "", ";"]));
    }

    fn block(&mut self, block: &[Statement], depth: usize) {
        let start = self.text.len();
        for (place, statement) in block.iter().enumerate() {
            with_stack(|| self.statement(statement, depth, depth == 1 && place + 1 == block.len()));
        }
        if self.language == Python && self.text.len() == start {
            self.simple(depth, "pass", "");
        }
    }

    fn close(&mut self, depth: usize) {
        if self.language != Python {
            self.line(depth, "}", "", "");
        }
    }

    fn statement(&mut self, statement: &Statement, depth: usize, is_last: bool) {
        let language = self.language;
        match statement {
            Statement::Assign { variable, indices, value, declares } => {
                self.assign(*variable, indices, value, *declares, depth)
            }
            Statement::Append(list, value) => {
                let (method, value) =
                    (language.choose(["push", "append", "append"]), self.stored(*list, 1, value));
                self.simple(depth, "", &format!("{}.{method}({value})", self.names[*list]));
            }
            Statement::Return(value) => self.leave(value, depth, is_last),
            Statement::Refuse(why) => {
                let refusal = format!("Refusal(\"{}\")", plain(why));
                match language {
                    Rust if is_last => self.line(depth, "", &format!("Err({refusal})"), ""),
                    Rust => self.simple(depth, "return ", &format!("Err({refusal})")),
                    _ => self.simple(depth, language.choose(["", "raise ", "throw "]), &refusal),
                }
            }
            Statement::Require(condition, why) => {
                let call = format!("require({}, \"{}\")", self.operand(condition, Any), plain(why));
                self.simple(depth, "", &(call + language.choose(["?", "", ""])));
            }
            Statement::Effect(value) => {
                let text = self.operand(value, Any);
                match language {
                    _ if value.ty == Ty::NOTHING => self.simple(depth, "", &text),
                    Cpp => self.simple(depth, "", &format!("static_cast<void>({text})")),
                    _ => self.simple(depth, "_ = ", &text),
                }
            }
            Statement::If(..) => self.branch(statement, depth),
            Statement::For(range, body) => {
                let counter = &self.names[range.counter];
                let mark = unused_mark(read_in(body).contains(&range.counter));
                let before = if language == Cpp {
                    format!("for ({mark}Int {counter} : ")
                } else {
                    format!("for {counter} in ")
                };
                self.line(depth, &before, &self.range(range), language.choose([" {", ":", ") {"]));
                self.block(body, depth + 1);
                self.close(depth);
            }
        }
    }

    fn branch(&mut self, mut statement: &Statement, depth: usize) {
        let mut before = self.language.choose(["if ", "if ", "if ("]);
        while let Statement::If(condition, then, otherwise) = statement {
            self.line(
                depth,
                before,
                &self.operand(condition, Any),
                self.language.choose([" {", ":", ") {"]),
            );
            self.block(then, depth + 1);
            match &otherwise[..] {
                [] => break,
                [next @ Statement::If(..)] => {
                    (statement, before) =
                        (next, self.language.choose(["} else if ", "elif ", "} else if ("]))
                }
                _ => {
                    self.line(
                        depth,
                        self.language.choose(["} else {", "else:", "} else {"]),
                        "",
                        "",
                    );
                    self.block(otherwise, depth + 1);
                    break;
                }
            }
        }
        self.close(depth);
    }

    /// A value for a variable, so deep within it. In Python, a list that will change is a copy.
    fn stored(&self, variable: usize, depth: usize, value: &Expr) -> String {
        let will_change = self.uses[variable].depth > depth && !matches!(value.kind, Kind::Default);
        if self.language == Python && will_change {
            format!("Vector({})", self.operand(value, Any))
        } else {
            self.owned(value)
        }
    }

    fn assign(
        &mut self,
        variable: usize,
        indices: &[Expr],
        value: &Expr,
        declares: bool,
        depth: usize,
    ) {
        let (language, mut target) = (self.language, self.names[variable].clone());
        for (place, index) in indices.iter().enumerate() {
            let (index, is_row) =
                (self.operand(index, Any), language == Python && place + 1 < indices.len());
            target += &if is_row { format!(".row({index})") } else { format!("[{index}]") };
        }
        let (Use { is_changed, is_reference, .. }, ty) =
            (self.uses[variable].clone(), &self.function.variables[variable].ty);
        let (is_default, mut text) =
            (matches!(value.kind, Kind::Default), self.stored(variable, indices.len(), value));
        let before = match (language, ty) {
            _ if !declares => target,
            (Rust, _) if is_reference => {
                text = format!("&{}", self.operand(value, Any));
                format!("let {target}")
            }
            (Rust, _) => {
                let is_typed = *ty == Ty::INT
                    || matches!(ty, Ty::List(_) | Ty::Tuple(_))
                        && matches!(value.kind, Kind::Default | Kind::Compound(_));
                let ty = if is_typed { format!(": {}", language.ty(ty)) } else { String::new() };
                format!("let {}{target}{ty}", if is_changed { "mut " } else { "" })
            }
            (Python, Ty::List(member)) if is_default => {
                format!("{target}: Vector[{}]", language.ty(member))
            }
            (Python, _) => target,
            (Cpp, Ty::List(_)) if is_default => {
                return self.simple(depth, &format!("{} {target}", language.ty(ty)), "");
            }
            (Cpp, _) => {
                let (constant, reference) =
                    (if is_changed { "" } else { "const " }, if is_reference { "&" } else { "" });
                format!(
                    "{}{constant}{}{reference} {target}",
                    self.unused_mark(variable),
                    language.ty(ty)
                )
            }
        };
        self.simple(depth, &(before + " = "), &text);
    }

    fn leave(&mut self, value: &Expr, depth: usize, is_last: bool) {
        let mut roots = Vec::new();
        value.walk(&mut |part| roots.extend(part.root()));
        let is_given_away = |&variable: &usize| {
            roots.iter().filter(|&&root| root == variable).count() == 1
                && !self.uses[variable].is_reference
        };
        let whole =
            members(value).into_iter().filter(|member| matches!(member.kind, Kind::Variable(_)));
        self.moved = whole.filter_map(Expr::root).filter(is_given_away).collect();
        let text = self.owned(value);
        self.moved.clear();
        let (is_nothing, can_fail) = (value.ty == Ty::NOTHING, self.function.can_fail);
        match self.language {
            _ if is_nothing
                && is_last
                && matches!(value.kind, Kind::Default)
                && !(self.language == Rust && can_fail)
                && (self.language != Cpp || self.function.is_exported) => {}
            Rust => {
                let text = if can_fail { format!("Ok({text})") } else { text };
                if is_last {
                    self.line(depth, "", &text, "")
                } else {
                    self.simple(depth, "return ", &text)
                }
            }
            Cpp if is_void(self.function) => {
                let names: Vec<_> = self.outputs.iter().map(|output| &*output.0).collect();
                let target = if matches!(value.ty, Ty::Tuple(_)) {
                    format!("std::tie({})", names.join(", "))
                } else {
                    names.concat()
                };
                self.simple(depth, "", &format!("{target} = {text}"));
                if !is_last {
                    self.simple(depth, "return", "");
                }
            }
            _ => self.simple(depth, "return ", &text),
        }
    }
}

/// In C++, whether a function's output goes to parameters.
pub(super) fn is_void(function: &Function) -> bool {
    function.is_exported && function.purpose.is_none() && function.output != Ty::BOOL
}

/// Those of a tuple or a structure, or else the value itself.
fn members(value: &Expr) -> Vec<&Expr> {
    if let Kind::Compound(members) = &value.kind { members.iter().collect() } else { vec![value] }
}
