//! Typed functions, in which every conversion and every way to fail is explicit.

use std::fmt;

use sigsieve_sdl::Type;
pub(crate) use sigsieve_sdl::syntax::{Comparison, Fold};

/// Each generated structure, with what it is.
pub(crate) const STRUCTURES: [(&str, &str); 4] = [
    ("Key", "The elements of a public key."),
    ("Inputs", "All that the verifier reads of one record."),
    ("Shared", "What the signatures of one batch have in common."),
    ("Terms", "One signature's share of each product and sum over the batch."),
];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Ty {
    /// That of `None`, and of the members of a list that has none yet.
    #[default]
    Unknown,
    One(Type),
    List(Box<Ty>),
    Tuple(Vec<Ty>),
    /// A generated structure, or a type of the support code.
    Named(&'static str),
}

impl Ty {
    pub(crate) const BOOL: Self = Self::One(Type::Bool);
    pub(crate) const INT: Self = Self::One(Type::Int);
    pub(crate) const STR: Self = Self::One(Type::Str);
    pub(crate) const ZR: Self = Self::One(Type::Zr);
    pub(crate) const NOTHING: Self = Self::Tuple(Vec::new());

    /// Within so many lists.
    pub(crate) fn nested(self, depth: usize) -> Self {
        (0..depth).fold(self, |ty, _| Self::List(Box::new(ty)))
    }

    pub(crate) fn is_group(&self) -> bool {
        matches!(self, Self::One(ty) if ty.is_group())
    }

    pub(crate) fn has_elements(&self) -> bool {
        match self {
            Self::List(member) => member.has_elements(),
            Self::Tuple(members) => members.iter().any(Self::has_elements),
            _ => self.is_group(),
        }
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Self::One(ty) if ty.is_number())
    }

    pub(crate) fn size(&self) -> usize {
        match self {
            Self::List(member) => 1 + member.size(),
            Self::Tuple(members) => 1 + members.iter().map(Self::size).sum::<usize>(),
            _ => 1,
        }
    }

    /// The least type that holds the values of both. An `Int` can be a `ZR`, and 1 an identity.
    pub(crate) fn join(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            _ if self == other => Some(self.clone()),
            (Self::Unknown, ty) | (ty, Self::Unknown) => Some(ty.clone()),
            (&Self::INT, ty) | (ty, &Self::INT) if ty.is_number() || ty.is_group() => {
                Some(ty.clone())
            }
            (Self::List(left), Self::List(right)) => Some(left.join(right)?.nested(1)),
            (Self::Tuple(left), Self::Tuple(right)) if left.len() == right.len() => left
                .iter()
                .zip(right)
                .map(|(left, right)| left.join(right))
                .collect::<Option<_>>()
                .map(Self::Tuple),
            _ => None,
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => formatter.write_str("None"),
            Self::One(ty) => ty.fmt(formatter),
            Self::List(member) => write!(formatter, "list{{{member}}}"),
            Self::Tuple(members) => write!(formatter, "tuple of {}", members.len()),
            Self::Named(name) => formatter.write_str(name),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Compare(Comparison),
    Plus,
    Minus,
    Times,
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Callee {
    /// The unit's function with this number.
    Own { number: usize, can_fail: bool },
    /// A function of the support code.
    Support(&'static str),
    /// One that can refuse.
    Checked(&'static str),
    /// One that takes any number of values and lists, for their bytes.
    Parts(&'static str),
    /// A function of the result's type.
    Associated(&'static str),
    /// The first argument to the power of the second.
    Power { is_public: bool },
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) ty: Ty,
    pub(crate) kind: Kind,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Bool(bool),
    Int(i128),
    Text(String),
    /// Zero, the identity, or nothing but those.
    Default,
    /// The identity, where the file has the number 1.
    One,
    Variable(usize),
    /// One of the scheme's, such as `l`.
    Parameter(String),
    /// Of a structure, by its place there.
    Field(Box<Expr>, usize),
    /// Of a tuple.
    Member(Box<Expr>, usize),
    Index(Box<[Expr; 2]>),
    /// A list, a tuple or a structure, as its type says.
    Compound(Vec<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    /// From the left, with operators of one precedence. `And` and `Or` may skip operands.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Fold(Fold, Box<Range>, Box<Expr>),
    Call(Callee, Vec<Expr>),
}

#[derive(Clone, Debug)]
pub(crate) struct Range {
    pub(crate) counter: usize,
    pub(crate) start: Expr,
    pub(crate) end: Expr,
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    /// Lists are made or lengthened on the way to the element.
    Assign {
        variable: usize,
        indices: Vec<Expr>,
        value: Expr,
        declares: bool,
    },
    Append(usize, Expr),
    Return(Expr),
    Refuse(String),
    /// Refuses unless the condition holds.
    Require(Expr, String),
    Effect(Expr),
    If(Expr, Vec<Statement>, Vec<Statement>),
    For(Range, Vec<Statement>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Local,
    /// Within so many loops whose counters have the same name.
    Counter(usize),
    /// The length of the record's ring or aggregate.
    Size,
}

/// A name of SDL that has two types is two of these.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) ty: Ty,
    pub(crate) role: Role,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    pub(crate) name: String,
    /// Ours, for a function that the file has not.
    pub(crate) purpose: Option<&'static str>,
    /// The lines that the file has above it.
    pub(crate) comment: Vec<String>,
    pub(crate) is_exported: bool,
    /// The first so many variables.
    pub(crate) parameters: usize,
    pub(crate) variables: Vec<Variable>,
    /// The variable of a further parameter, if callers must pass the size.
    pub(crate) size_parameter: Option<usize>,
    pub(crate) body: Vec<Statement>,
    pub(crate) output: Ty,
    pub(crate) can_fail: bool,
    /// Whether it holds an `Int` in a variable that later has another type.
    pub(crate) widens: bool,
    /// Whether it does something with a `ZR` that would come out otherwise for an `Int`.
    pub(crate) tells_scalars_from_integers: bool,
}

impl Function {
    /// Whether any expression in it passes the test.
    pub(crate) fn has(&self, test: impl Fn(&Expr) -> bool) -> bool {
        let mut has = false;
        each_expression(&self.body, &mut |expression| has |= test(expression));
        has
    }
}

impl Expr {
    pub(crate) fn new(ty: Ty, kind: Kind) -> Self {
        Self { ty, kind }
    }

    pub(crate) fn integer(value: i128) -> Self {
        Self::new(Ty::INT, Kind::Int(value))
    }

    pub(crate) fn call(ty: Ty, callee: Callee, arguments: impl Into<Vec<Self>>) -> Self {
        Self::new(ty, Kind::Call(callee, arguments.into()))
    }

    pub(crate) fn children(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Field(inner, _)
            | Kind::Member(inner, _)
            | Kind::Not(inner)
            | Kind::Negate(inner) => vec![inner],
            Kind::Index(pair) => pair.iter().collect(),
            Kind::Compound(list) | Kind::Call(_, list) => list.iter().collect(),
            Kind::Chain(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|link| &link.1)).collect()
            }
            Kind::Fold(_, range, body) => vec![&range.start, &range.end, body],
            _ => Vec::new(),
        }
    }

    /// Visits this, and all within it.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        let mut open = vec![self];
        while let Some(expression) = open.pop() {
            visit(expression);
            open.extend(expression.children().into_iter().rev());
        }
    }

    pub(crate) fn can_fail(&self) -> bool {
        let mut can_fail = false;
        self.walk(&mut |part| {
            can_fail |= matches!(
                part.kind,
                Kind::Call(Callee::Checked(_) | Callee::Own { can_fail: true, .. }, _)
            )
        });
        can_fail
    }

    pub(crate) fn reads(&self, variable: usize) -> bool {
        let mut reads = false;
        self.walk(&mut |part| reads |= part.root() == Some(variable));
        reads
    }

    /// The variable that this is, or is a part of.
    pub(crate) fn root(&self) -> Option<usize> {
        match &self.kind {
            Kind::Variable(number) => Some(*number),
            Kind::Field(whole, _) | Kind::Member(whole, _) => whole.root(),
            Kind::Index(pair) => pair[0].root(),
            _ => None,
        }
    }
}

impl Statement {
    /// Its own expressions, without those of its blocks.
    pub(crate) fn expressions(&self) -> Vec<&Expr> {
        match self {
            Self::Assign { indices, value, .. } => indices.iter().chain([value]).collect(),
            Self::Append(_, value)
            | Self::Return(value)
            | Self::Require(value, _)
            | Self::Effect(value)
            | Self::If(value, ..) => vec![value],
            Self::For(range, _) => vec![&range.start, &range.end],
            Self::Refuse(_) => Vec::new(),
        }
    }

    /// The variable that it changes.
    pub(crate) fn target(&self) -> Option<usize> {
        match self {
            Self::Assign { variable, .. } | Self::Append(variable, _) => Some(*variable),
            _ => None,
        }
    }
}

/// Visits the statements of a block and of all within it, in order.
pub(crate) fn each_statement<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    let mut open: Vec<_> = block.iter().rev().collect();
    while let Some(statement) = open.pop() {
        visit(statement);
        match statement {
            Statement::If(_, then, otherwise) => open.extend(then.iter().chain(otherwise).rev()),
            Statement::For(_, body) => open.extend(body.iter().rev()),
            _ => {}
        }
    }
}

pub(crate) fn each_expression<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Expr)) {
    each_statement(block, &mut |statement| {
        statement.expressions().into_iter().for_each(|expression| expression.walk(visit))
    });
}

/// Whether no run gets past the end of the block.
pub(crate) fn always_leaves(block: &[Statement]) -> bool {
    match block.last() {
        Some(Statement::Return(_) | Statement::Refuse(_)) => true,
        Some(Statement::If(_, then, otherwise)) => always_leaves(then) && always_leaves(otherwise),
        _ => false,
    }
}
