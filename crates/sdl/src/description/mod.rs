//! What a file says of its scheme: parameters, types, roles, counts and functions.

mod bounds;
mod equation;
mod mathematics;
mod statements;
mod typing;

use std::collections::HashMap;

use indexmap::IndexMap;
pub(crate) use typing::Typing;

use crate::syntax::{self, Expr, Function, Kind, Statement, Word, each_statement};
use crate::{Diagnostic, Result, Source, Span, Type, limits};

/// The functions that a batched file adds. They are never trusted, and compiled afresh.
pub(crate) const GENERATED: [&str; 3] = ["membership", "dividenconquer", "batchverify"];

/// Why an input is there. Of several roles, the first counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Role {
    Constant,
    Public,
    Signature,
    Message,
    /// It says only where a record holds the input, and so goes with the others.
    Context,
}

impl Role {
    pub(crate) const WORDS: [(Self, &'static str); 5] = [
        (Self::Constant, "constant"),
        (Self::Signature, "signature"),
        (Self::Public, "public"),
        (Self::Message, "message"),
        (Self::Context, "context"),
    ];
}

/// A line of the `types` block.
#[derive(Clone, Debug)]
pub(crate) struct Declared {
    pub(crate) ty: Option<Type>,
    pub(crate) is_list: bool,
    /// The length of the list, of its members and so on, for as long as they are stated.
    pub(crate) lengths: Vec<Expr>,
    pub(crate) span: Span,
}

/// A parameter that each record sets, by the length of one of its lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Size {
    /// Such as `l`.
    pub parameter: String,
    /// `keys`, or an input that is a list of `Str`.
    pub list: String,
}

/// What a file says of its scheme apart from the algebra.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// One line for people.
    pub about: Option<String>,
    /// If keys need a setup that was run apart, its name. Schemes that give one name share it.
    pub authority: Option<String>,
    /// The scheme whose signatures `func:aggregate` joins, if that is another.
    pub aggregates: Option<String>,
}

/// A scheme as its file describes it.
#[derive(Clone, Debug)]
pub struct Description {
    /// The text that this was read from.
    pub source: Source,
    /// The scheme's name. It has no control characters.
    pub name: String,
    /// The integers that are known when compiling.
    pub parameters: IndexMap<String, i128>,
    /// The one of them that a record may set.
    pub size: Option<Size>,
    /// The rest.
    pub settings: Settings,
    /// Warnings and notes.
    pub remarks: Vec<Diagnostic>,
    pub(crate) is_symmetric: bool,
    pub(crate) declared: IndexMap<String, Declared>,
    pub(crate) roles: Vec<(Role, Word)>,
    /// The roles whose count is not `N`.
    pub(crate) shared_roles: Vec<Role>,
    pub(crate) functions: IndexMap<String, Function>,
    /// The equations as a function, if there is a `func:verify` as well.
    pub(crate) hint: Option<Function>,
    /// The names that stand for a value which `precompute` derives, each with what it uses.
    pub(crate) derived: HashMap<String, Vec<String>>,
    pub(crate) latex: IndexMap<String, String>,
    pub(crate) typing: Typing,
}

impl Description {
    /// Parses a file, and checks what can be checked without unrolling it.
    pub fn read(source: Source) -> Result<Self> {
        let mut description =
            Self::read_text(source.clone()).map_err(|error| error.within(&source))?;
        description.remarks =
            description.remarks.into_iter().map(|remark| remark.within(&source)).collect();
        Ok(description)
    }

    fn read_text(source: Source) -> Result<Self> {
        if source.text.len() > limits::SOURCE_BYTES {
            return Err(Diagnostic::error(
                Span::default(),
                "the description is past the limit of 1 MiB",
            ));
        }
        let mut remarks = source.remarks().to_vec();
        let mut file = syntax::parse(&source.text, &mut remarks)?;
        file.name_the_one_group();
        let mut description = Self {
            source,
            name: name(file.name.take())?,
            parameters: IndexMap::new(),
            size: None,
            settings: Settings::default(),
            remarks,
            is_symmetric: false,
            declared: IndexMap::new(),
            roles: Vec::new(),
            shared_roles: vec![Role::Constant],
            functions: IndexMap::new(),
            hint: None,
            derived: HashMap::new(),
            latex: file.latex.drain(..).map(|(key, tex)| (key.text, tex)).collect(),
            typing: Typing::default(),
        };
        for mut function in file.functions.drain(..) {
            resolve_accumulators(&mut function.body);
            let Word { text, span } = function.name.clone();
            if let Some(first) = description.functions.insert(text, function) {
                let error = Diagnostic::error(span, "this function is defined twice");
                return Err(error.label(first.name.span, "first here"));
            }
        }
        let mut rest = description.take_settings(file.top)?;
        file.types.iter().try_for_each(|statement| description.declare(statement))?;
        file.count.iter().try_for_each(|statement| description.count(statement))?;
        rest.splice(..0, file.precompute);
        equation::add_verifier(&mut description, rest)?;
        bounds::check(&description)?;
        let (typing, faults) = Typing::infer(&description);
        description.typing = typing;
        description.remarks.extend(faults);
        Ok(description)
    }

    /// The scheme's own functions, in the order of the file.
    pub fn own_functions(&self) -> impl Iterator<Item = &Function> {
        self.functions.values().filter(|function| !GENERATED.contains(&&*function.name.text))
    }

    /// Whether the file has this function.
    pub fn has(&self, function: &str) -> bool {
        self.functions.contains_key(function)
    }

    /// The names of a function's parameters. One that is not there has none.
    pub fn parameters_of(&self, function: &str) -> impl Iterator<Item = &str> {
        self.functions
            .get(function)
            .into_iter()
            .flat_map(|function| &function.parameters)
            .map(|word| &*word.text)
    }

    /// Whether a function gives this variable a value.
    pub fn assigns(&self, function: &str, variable: &str) -> bool {
        self.typing.assigns(function, variable)
    }

    /// The type of a variable, or of its elements if it is a list.
    pub fn type_of(&self, variable: &str) -> Option<Type> {
        self.typing.global(self, variable)
    }

    /// Whether a record has a list of keys, whose length is the [`size`](Self::size).
    pub fn lists_keys(&self) -> bool {
        self.size.as_ref().is_some_and(|size| size.list == "keys")
    }

    /// The tag of a hash that states none. It may have a quote, which no text of SDL can.
    pub fn default_tag(&self) -> String {
        format!("SIGSIEVE-V1-SDL-{}", self.name)
    }

    /// Whether a variable is declared as a list whose length is the [`size`](Self::size).
    pub fn is_sized(&self, variable: &str) -> bool {
        let length =
            self.declared.get(variable).and_then(|declared| declared.lengths.first()?.as_word());
        self.size
            .as_ref()
            .is_some_and(|size| size.list == variable || length == Some(&size.parameter))
    }

    /// Whether a role says that a variable belongs to the key, and none that it is in the context.
    pub fn is_listed_with_key(&self, variable: &str) -> bool {
        let roles =
            || self.roles.iter().filter(|(_, word)| word.text == variable).map(|(role, _)| *role);
        roles().any(|role| role <= Role::Public) && roles().all(|role| role != Role::Context)
    }

    /// Whether a variable is declared as a list.
    pub fn is_declared_list(&self, variable: &str) -> bool {
        self.declared.get(variable).is_some_and(|declared| declared.is_list)
    }

    /// How many lengths a variable is declared with: its own, that of its members, and so on.
    pub fn stated_lengths(&self, variable: &str) -> usize {
        let declared = self.declared.get(variable).map_or(0, |declared| declared.lengths.len());
        declared.max(self.is_sized(variable).into())
    }

    /// The value of an expression that has only numbers and parameters.
    pub(crate) fn constant(&self, expression: &Expr, size: Option<i128>) -> Option<i128> {
        let value = |operand| self.constant(operand, size);
        match &expression.kind {
            Kind::Integer(value) => Some(*value),
            Kind::Name(..) => self.parameter(expression.as_word()?, size),
            Kind::Negate(operand) => value(operand)?.checked_neg(),
            Kind::Sum(links) => links.iter().try_fold(0i128, |sum, (is_subtracted, operand)| {
                if *is_subtracted {
                    sum.checked_sub(value(operand)?)
                } else {
                    sum.checked_add(value(operand)?)
                }
            }),
            Kind::Product(links) => links.iter().try_fold(1i128, |product, (divides, operand)| {
                Some(product.saturating_mul(value(operand).filter(|_| !divides)?))
            }),
            Kind::Power(pair) => {
                Some(value(&pair[0])?.saturating_pow(value(&pair[1])?.try_into().ok()?))
            }
            _ => None,
        }
    }

    /// A parameter's value, where `size` stands for the one that records set.
    pub(crate) fn parameter(&self, name: &str, size: Option<i128>) -> Option<i128> {
        let is_size = self.size.as_ref().is_some_and(|size| size.parameter == name);
        size.filter(|_| is_size).or_else(|| self.parameters.get(name).copied())
    }
}

fn name(word: Option<Word>) -> Result<String> {
    let Some(Word { text, span }) = word else { return Ok("scheme".into()) };
    if text.is_empty() || text.len() > 100 || !text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(Diagnostic::error(span, "a name has 1 to 100 ASCII characters, and no spaces"));
    }
    Ok(text)
}

/// `init(ZR)` starts both sums and products. It is 1 if the next assignment to its variable is a
/// product, and otherwise 0.
fn resolve_accumulators(body: &mut [Statement]) {
    let is_start = |value: &Expr| {
        value
            .arguments_of("init")
            .is_some_and(|ty| ty.first().and_then(Expr::as_word) == Some("ZR"))
    };
    let (mut open, mut of_products) = (HashMap::new(), std::collections::HashSet::new());
    each_statement(body, &mut |statement| {
        let Statement::Assign(Expr { kind: Kind::Name(name, _), .. }, value) = statement else {
            return;
        };
        if is_start(value) {
            open.insert(name.clone(), value.span.start);
        } else if let (Some(start), Kind::Product(_)) = (open.remove(name), &value.kind) {
            of_products.insert(start);
        }
    });
    syntax::each_expression_mut(body, &mut |value| {
        if is_start(value) && of_products.contains(&value.span.start) {
            *value = Expr::call(
                "scalar",
                vec![Expr { kind: Kind::Integer(1), span: value.span }],
                value.span,
            );
        }
    });
}
