//! Runs a description's functions.
//!
//! On real elements this is the plain definition of a scheme. On the nodes of a circuit it unrolls
//! the verifier: a branch whose condition is not known runs both ways, and the two are merged.

mod arithmetic;
mod built_in;
mod statements;
mod value;

pub(crate) use built_in::is_built_in;
use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;
pub(crate) use value::too_large;
pub use value::{Domain, Value, apply};

use crate::limits::{NESTING, TERMS, with_stack};
use crate::syntax::{Expr, Function, Kind};
use crate::{Description, Diagnostic, Op, Span, Type};

/// Copying a variable or a list's member counts as this fraction of a term.
const COPIES_IN_TERM: usize = 16;
/// A bracket can hold a sum of products, and so be two levels of the tree.
const DEEPEST: usize = 2 * NESTING + 64;

/// Why a function has no result.
#[derive(Debug)]
pub enum Stop {
    /// It called `error` with this text, or divided by zero.
    Refused(String),
    /// The description is wrong.
    Fault(Diagnostic),
}

impl From<Diagnostic> for Stop {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Fault(diagnostic)
    }
}

type Run<T> = Result<T, Stop>;
type Val<D> = Value<<D as Domain>::Atom>;

/// The indices of an element of a list, or of a list of lists.
pub type Indices = SmallVec<[u32; 2]>;

/// The variables of one call.
pub type Variables<'a, A> = HashMap<&'a str, Value<A>>;

/// What a function leaves behind.
pub struct Finished<'a, A> {
    /// Its result.
    pub output: Value<A>,
    /// Its variables as they were at the end.
    pub variables: Variables<'a, A>,
    /// The conditions, none of them known, under which it would have stopped.
    pub(crate) refusals: Vec<Value<A>>,
}

struct Machine<'a, 'd, D: Domain> {
    description: &'a Description,
    domain: &'d mut D,
    size: Option<i128>,
    variables: Variables<'a, D::Atom>,
    /// The condition under which the present statement runs.
    path: Val<D>,
    refusals: Vec<Val<D>>,
    calls: usize,
    depth: usize,
    work: usize,
}

impl Description {
    /// Runs a function, with `size` for the parameter that records set.
    ///
    /// # Panics
    ///
    /// If there is no such function.
    pub fn run<'a, D: Domain>(
        &'a self,
        function: &str,
        size: Option<usize>,
        domain: &mut D,
        argument: impl FnMut(&str) -> Value<D::Atom>,
    ) -> Result<Finished<'a, D::Atom>, Stop> {
        let arguments = self.parameters_of(function).map(argument).collect();
        self.run_function(&self.functions[function], size, domain, arguments)
    }

    pub(crate) fn run_function<'a, D: Domain>(
        &'a self,
        function: &'a Function,
        size: Option<usize>,
        domain: &mut D,
        arguments: Vec<Val<D>>,
    ) -> Run<Finished<'a, D::Atom>> {
        let mut machine = Machine {
            description: self,
            domain,
            size: size.map(|size| size as i128),
            variables: HashMap::new(),
            path: Value::Bool(true),
            refusals: Vec::new(),
            calls: 0,
            depth: 0,
            work: 0,
        };
        match machine.enter(function, arguments) {
            Ok(output) => {
                Ok(Finished { output, variables: machine.variables, refusals: machine.refusals })
            }
            Err(Stop::Fault(fault)) => Err(fault.within(&self.source).into()),
            Err(refusal) => Err(refusal),
        }
    }
}

fn fault<T>(span: Span, message: impl Into<String>) -> Run<T> {
    Err(Diagnostic::error(span, message).into())
}

fn placed<T>(span: Span, result: Result<T, String>) -> Run<T> {
    result.or_else(|message| fault(span, message))
}

impl<'a, D: Domain> Machine<'a, '_, D> {
    fn charge(&mut self, copies: usize, span: Span) -> Run<()> {
        self.work = self.work.saturating_add(copies);
        if self.work > TERMS * COPIES_IN_TERM && !self.domain.is_unlimited() {
            Err(Diagnostic::too_many_terms(span).into())
        } else {
            Ok(())
        }
    }

    fn deeper<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        self.charge(COPIES_IN_TERM / 4, span)?;
        if self.depth == DEEPEST {
            return Err(Diagnostic::too_deep(span).into());
        }
        self.depth += 1;
        let result = with_stack(|| work(self));
        self.depth -= 1;
        result
    }

    fn apply(&mut self, op: Op, ty: Type, operands: &[Val<D>], span: Span) -> Run<Val<D>> {
        self.charge(COPIES_IN_TERM + operands.len(), span)?;
        self.domain.locate(span);
        placed(span, apply(self.domain, &op, ty, operands))
    }

    fn not(&mut self, condition: &Val<D>, span: Span) -> Run<Val<D>> {
        match condition {
            Value::Bool(truth) => Ok(Value::Bool(!truth)),
            _ => self.apply(Op::Not, Type::Bool, std::slice::from_ref(condition), span),
        }
    }

    fn all(&mut self, conditions: &[Val<D>], span: Span) -> Run<Val<D>> {
        self.apply(Op::All, Type::Bool, conditions, span)
    }

    fn any(&mut self, conditions: &[Val<D>], span: Span) -> Run<Val<D>> {
        let opposites: Run<Vec<_>> =
            conditions.iter().map(|condition| self.not(condition, span)).collect();
        let none = self.all(&opposites?, span)?;
        self.not(&none, span)
    }

    /// Stops the whole run, if this place is reached and `condition` holds.
    fn refuse_if(&mut self, condition: Val<D>, why: &str, span: Span) -> Run<()> {
        match self.all(&[self.path.clone(), condition], span)? {
            Value::Bool(true) => return Err(Stop::Refused(why.into())),
            Value::Bool(false) => {}
            unknown => self.refusals.push(unknown),
        }
        Ok(())
    }

    /// The type of a single value, or of a pending one if it is known.
    fn type_of(&self, value: &Val<D>) -> Option<Type> {
        match value {
            Value::Bool(_) => Some(Type::Bool),
            Value::Int(_) => Some(Type::Int),
            Value::Atom(atom) => Some(self.domain.type_of(atom)),
            Value::Pending(input) => self.domain.type_of_input(*input),
            Value::List(_) | Value::Nothing | Value::Unsettled => None,
        }
    }

    /// A value that is no list, and its type. An input without one takes `hint`.
    fn single(&mut self, value: Val<D>, hint: Option<Type>, span: Span) -> Run<(Val<D>, Type)> {
        let value = match value {
            Value::Pending(input) => placed(span, self.domain.single(input, hint))?,
            Value::Nothing | Value::Unsettled => return fault(span, "this has no value"),
            Value::List(_) => {
                let error = Diagnostic::error(span, "this is a list, where one value is needed");
                return Err(error
                    .help("`v#i` is one element, and `t := expand{a, b}` unpacks a tuple")
                    .into());
            }
            single => single,
        };
        let ty = self.type_of(&value).expect("a single value has a type");
        Ok((value, ty))
    }

    /// The error for an operand of the wrong type, with the place where it was declared.
    fn mistyped(&self, operand: &Expr, message: String) -> Diagnostic {
        let declared = operand.as_name().and_then(|(name, _)| self.description.declared.get(name));
        Diagnostic::error(operand.span, message)
            .label(declared.map_or_else(Span::default, |line| line.span), "declared here")
    }

    /// The value of an expression that must have one of the `types`.
    fn typed(&mut self, expression: &'a Expr, types: &[Type], what: &str) -> Run<(Val<D>, Type)> {
        let value = self.evaluate(expression)?;
        let (value, ty) = self.single(value, Some(types[0]), expression.span)?;
        if !types.contains(&ty) {
            return Err(self
                .mistyped(expression, format!("{what} is needed here, and this is of type {ty}"))
                .into());
        }
        Ok((value, ty))
    }

    fn condition(&mut self, expression: &'a Expr) -> Run<Val<D>> {
        Ok(self.typed(expression, &[Type::Bool], "a condition")?.0)
    }

    /// An `Int` that does not depend on the inputs.
    fn known(&mut self, expression: &'a Expr, what: &str) -> Run<i128> {
        if let (Value::Int(value), _) = self.typed(expression, &[Type::Int, Type::Zr], "an Int")? {
            return Ok(value);
        }
        let error = Diagnostic::error(
            expression.span,
            format!("{what} must be an Int that is known when compiling"),
        );
        Err(error.help("use a parameter such as `l := 3`; with `l := len(keys)` in `count`, each record sets it").into())
    }

    fn indices(&mut self, indices: &'a [Expr]) -> Run<Indices> {
        let index = |index: &'a Expr| match self.known(index, "an index")? {
            value if (0..TERMS as i128).contains(&value) => Ok(value as u32),
            value => fault(
                index.span,
                format!("the index is {value}, outside the limit of 0 to 999,999"),
            ),
        };
        indices.iter().map(index).collect()
    }

    fn member(&mut self, list: Val<D>, index: u32, name: Option<&str>, span: Span) -> Run<Val<D>> {
        match list {
            Value::Pending(input) => placed(span, self.domain.member(input, index, name)),
            Value::List(members) => Ok(members.get(index as usize).cloned().unwrap_or_default()),
            Value::Unsettled => Ok(list),
            _ => fault(span, "this is no list, and has no members"),
        }
    }

    fn variable(&mut self, name: &str, indices: &'a [Expr], span: Span) -> Run<Val<D>> {
        let mut value = match (self.variables.get(name), name) {
            (Some(value), _) => value.clone(),
            (None, "True" | "False") => Value::Bool(name == "True"),
            (None, "None") => return Ok(Value::Nothing),
            (None, _) => {
                Value::Int(self.description.parameter(name, self.size).ok_or_else(|| {
                    let known = self
                        .variables
                        .keys()
                        .copied()
                        .chain(self.description.parameters.keys().map(|name| &**name));
                    let error = Diagnostic::error(span, format!("`{name}` is not defined here"));
                    error.suggest(
                        name,
                        known,
                        "assign to it first, or add it to the function's `input`",
                    )
                })?)
            }
        };
        let indices = self.indices(indices)?;
        for &index in &indices {
            value = self.member(value, index, None, span)?;
        }
        if let Value::Nothing | Value::Unsettled = value {
            let element: String = indices.iter().map(|index| format!("#{index}")).collect();
            let error = Diagnostic::error(span, format!("`{name}{element}` has no value here"));
            return Err(error
                .help("it must be set on every path to this line, and to one type and length")
                .into());
        }
        Ok(value)
    }

    fn evaluate(&mut self, expression: &'a Expr) -> Run<Val<D>> {
        let span = expression.span;
        self.deeper(span, |machine| match &expression.kind {
            Kind::Integer(value) => Ok(Value::Int(*value)),
            Kind::Text(text) => machine.apply(Op::Text(text.as_str().into()), Type::Str, &[], span),
            Kind::Name(name, indices) => machine.variable(name, indices, span),
            Kind::Negate(operand) => machine.negate(operand, span),
            Kind::Sum(links) => machine.chain(links, Self::sum, span),
            Kind::Product(links) => machine.chain(links, Self::product, span),
            Kind::Power(pair) => machine.power(&pair[0], &pair[1], span),
            Kind::Compare(comparison, pair) => machine.compare(*comparison, pair, span),
            Kind::And(operands) => machine.connect(operands, Self::all, span),
            Kind::Or(operands) => machine.connect(operands, Self::any, span),
            Kind::Fold(fold, range, body) => machine.fold(*fold, range, body, span),
            Kind::Call(name, arguments) => match machine.description.functions.get(name) {
                // A file may supply `concat(list)`, and still use `concat{a, b}`.
                Some(function) if name != "concat" || arguments.len() == 1 => {
                    machine.call(function, arguments, span)
                }
                _ => machine.built_in(name, arguments, span),
            },
        })
    }

    fn call(&mut self, function: &'a Function, arguments: &'a [Expr], span: Span) -> Run<Val<D>> {
        let arguments = if matches!(arguments, [none] if none.as_word() == Some("None")) {
            &[]
        } else {
            arguments
        };
        let (expected, found) = (function.parameters.len(), arguments.len());
        if expected != found {
            let error = Diagnostic::error(
                span,
                format!("`{}` takes {expected} arguments, and gets {found}", function.name),
            );
            return Err(error.label(function.name.span, "defined here").into());
        }
        let arguments =
            arguments.iter().map(|argument| self.evaluate(argument)).collect::<Run<_>>()?;
        let outer = std::mem::take(&mut self.variables);
        self.calls += 1;
        let output = self.enter(function, arguments)?;
        self.calls -= 1;
        self.variables = outer;
        Ok(output)
    }
}
