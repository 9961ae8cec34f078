//! The types of names, from declarations and from what is assigned to them.
//!
//! This gives the verifier's inputs their types, and finds faults in the functions that only run
//! when someone signs. The verifier itself is checked exactly, as it is unrolled.

use std::collections::{HashMap, HashSet};

use super::Description;
use crate::syntax::{Expr, Fold, Function, Kind, Statement, each_statement};
use crate::{Diagnostic, Span, Type};

/// Where a name's type is looked for after the `types` block.
const ORDER: [&str; 5] = ["setup", "keygen", "sign", "prove", "verify"];
/// Types flow from one function to the next, in whichever order the file has them.
const PASSES: usize = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Typing {
    /// By function, and then by variable. A function's result is its variable `output`.
    locals: HashMap<String, HashMap<String, Type>>,
    assigned: HashMap<String, HashSet<String>>,
    /// The names in the output of `func:sign`.
    signed: HashSet<String>,
    /// The names and types of the members of each tuple that some function packs.
    tuples: HashMap<String, Vec<(String, Option<Type>)>>,
}

struct Pass<'a> {
    description: &'a Description,
    typing: &'a mut Typing,
    locals: HashMap<String, Type>,
    faults: Vec<Diagnostic>,
}

impl Typing {
    pub(super) fn infer(description: &Description) -> (Self, Vec<Diagnostic>) {
        let (mut typing, mut faults) = (Self::default(), Vec::new());

        for pass in 1..=PASSES {
            for function in description.own_functions() {
                let found = Pass {
                    description,
                    typing: &mut typing,
                    locals: HashMap::new(),
                    faults: Vec::new(),
                }
                .run(function);
                if pass == PASSES && function.name.text != "verify" && !description.is_symmetric {
                    faults.extend(found);
                }
            }
        }
        (typing, faults)
    }

    /// The type of a name in the file's one namespace.
    pub(crate) fn global(&self, description: &Description, name: &str) -> Option<Type> {
        let declared = description.declared.get(name).and_then(|declared| declared.ty);
        declared.or_else(|| ORDER.iter().find_map(|function| self.local(function, name)))
    }

    pub(crate) fn local(&self, function: &str, name: &str) -> Option<Type> {
        self.locals.get(function)?.get(name).copied()
    }

    pub(crate) fn members(&self, tuple: &str) -> Option<&[(String, Option<Type>)]> {
        self.tuples.get(tuple).map(Vec::as_slice)
    }

    /// The type of the member of `tuple` that is unpacked as `name`.
    pub(crate) fn member(
        &self,
        description: &Description,
        tuple: &str,
        position: usize,
        name: &str,
    ) -> Option<Type> {
        let declared = |name| description.declared.get(name)?.ty;
        let packed = || self.members(tuple)?.get(position)?.1;
        declared(name)
            .or_else(packed)
            .or_else(|| self.global(description, name))
            .or_else(|| declared(tuple))
    }

    /// Whether signing makes a variable and gives it out, by itself or in a tuple.
    pub(crate) fn is_signed(&self, name: &str) -> bool {
        let has_it = |tuple: &String| {
            self.members(tuple).is_some_and(|members| members.iter().any(|member| member.0 == name))
        };
        (self.assigns("sign", name) || self.assigns("prove", name))
            && (self.signed.contains(name) || self.signed.iter().any(has_it))
    }

    /// Whether a variable is made with a key, and signing leaves it alone.
    pub(crate) fn is_made_with_key(&self, name: &str) -> bool {
        (self.assigns("setup", name) || self.assigns("keygen", name)) && !self.is_signed(name)
    }

    pub(super) fn assigns(&self, function: &str, name: &str) -> bool {
        self.assigned.get(function).is_some_and(|names| names.contains(name))
    }
}

impl Pass<'_> {
    fn run(mut self, function: &Function) -> Vec<Diagnostic> {
        let mut assigned = HashSet::new();
        each_statement(&function.body, &mut |statement| match statement {
            Statement::Assign(target, value) => {
                let (name, _) = target.as_name().expect("a target is a name");
                if let Some(members) =
                    value.arguments_of("list").filter(|_| target.as_word().is_some())
                {
                    let members = members.iter().map(|member| {
                        (member.as_name().map_or("", |name| name.0).into(), self.of(member))
                    });
                    let members = members.collect();
                    self.typing.tuples.insert(name.into(), members);
                }
                let ty = self.of(value);
                self.set(name, ty);
                assigned.insert(name.to_owned());
            }
            Statement::Expand(tuple, names) => {
                let tuple = tuple.as_name().map_or("", |name| name.0);
                for (position, name) in names.iter().enumerate() {
                    self.set(
                        &name.text,
                        self.typing.member(self.description, tuple, position, &name.text),
                    );
                }
            }
            Statement::Output(value) => {
                let ty = self.of(value);
                self.set("output", ty);
                let names = value
                    .members()
                    .iter()
                    .filter_map(|member| Some(member.as_name()?.0.to_owned()));
                self.typing
                    .signed
                    .extend(names.filter(|_| matches!(&*function.name.text, "sign" | "prove")));
            }
            Statement::For(range, _) => self.set(&range.variable, Some(Type::Int)),
            Statement::ForAll(variable, list, _) => {
                let ty = self.of(list);
                self.set(variable, ty);
            }
            Statement::If(value, ..) | Statement::Effect(value) => drop(self.of(value)),
        });
        self.typing.locals.insert(function.name.text.clone(), self.locals);
        self.typing.assigned.insert(function.name.text.clone(), assigned);
        self.faults
    }

    fn set(&mut self, name: &str, ty: Option<Type>) {
        self.locals.extend(ty.map(|ty| (name.to_owned(), ty)));
    }

    fn fault(&mut self, span: Span, message: String) {
        let warning = Diagnostic::warning(span, message);
        self.faults.push(warning.help("unless the verifier runs this, only signing is at stake"));
    }

    /// The one type of operands that must agree. An `Int` goes with any.
    fn common<'e>(&mut self, operands: impl IntoIterator<Item = &'e Expr>) -> Option<Type> {
        let mut common = None;
        for operand in operands {
            match (common, self.of(operand)) {
                (None | Some(Type::Int), Some(ty)) => common = Some(ty),
                (Some(common), Some(ty)) if ty != common && ty != Type::Int => self.fault(
                    operand.span,
                    format!("this is in {ty}, and what comes before it is in {common}"),
                ),
                _ => {}
            }
        }
        common
    }

    fn of(&mut self, expression: &Expr) -> Option<Type> {
        match &expression.kind {
            Kind::Integer(_) => Some(Type::Int),
            Kind::Text(_) => Some(Type::Str),
            Kind::Name(name, _) if matches!(&**name, "True" | "False") => Some(Type::Bool),
            Kind::Name(name, _) => (self.locals.get(name).copied())
                .or_else(|| self.description.parameters.contains_key(name).then_some(Type::Int))
                .or_else(|| self.typing.global(self.description, name)),
            Kind::Negate(operand) => self.of(operand),
            Kind::Sum(links) | Kind::Product(links) => {
                let divides =
                    matches!(expression.kind, Kind::Product(_)) && links.iter().any(|link| link.0);
                self.common(expression.children())
                    .map(|ty| if ty == Type::Int && divides { Type::Zr } else { ty })
            }
            Kind::Power(pair) => {
                if let Some(ty) = self.of(&pair[1]).filter(|ty| !ty.is_number()) {
                    self.fault(
                        pair[1].span,
                        format!("an exponent is a number, and this is in {ty}"),
                    );
                }
                self.of(&pair[0])
            }
            Kind::Compare(_, pair) => self.common(&**pair).map(|_| Type::Bool),
            Kind::And(operands) | Kind::Or(operands) => {
                operands.iter().for_each(|operand| _ = self.of(operand));
                Some(Type::Bool)
            }
            Kind::Fold(fold, range, body) => {
                self.set(&range.variable, Some(Type::Int));
                self.of(body).map(|ty| if *fold == Fold::All { Type::Bool } else { ty })
            }
            Kind::Call(name, arguments) => self.call(name, arguments, expression.span),
        }
    }

    fn call(&mut self, name: &str, arguments: &[Expr], span: Span) -> Option<Type> {
        let types: Vec<_> = arguments.iter().map(|argument| self.of(argument)).collect();
        let named = |at: usize| Type::named(arguments.get(at)?.as_word()?);
        match (name, &types[..]) {
            _ if self.description.has(name) => self.typing.local(name, "output"),
            ("e", [Some(left), Some(right)]) if left.partner() != Some(*right) => {
                self.fault(
                    span,
                    format!("a pairing takes G1 and G2, and this has {left} and {right}"),
                );
                Some(Type::Gt)
            }
            ("e" | "cached", _) => Some(Type::Gt),
            ("H", _) => named(1),
            ("random" | "init" | "generator", _) => named(0),
            ("stringToInt" | "SmallExp" | "scalar", _) => Some(Type::Zr),
            ("intToBits" | "ceillog" | "len" | "integer", _) => Some(Type::Int),
            ("concat" | "strconcat", _) => Some(Type::Str),
            ("ismember" | "distinct", _) => Some(Type::Bool),
            ("ifsame", [.., last]) => *last,
            ("list", [first, rest @ ..]) if rest.iter().all(|ty| ty == first) => *first,
            _ => None,
        }
    }
}
