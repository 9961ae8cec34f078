//! The syntax tree. One grammar takes all three dialects of SDL.
#![expect(missing_docs, reason = "the parts have the names of the grammar")]

mod expression;
mod lexer;
mod lines;
mod one_group;
mod print;

pub(crate) use lines::parse;

use crate::Span;

/// A word and where it stands.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub span: Span,
}

/// Chains of one precedence are lists, so that only brackets make a tree deep.
#[derive(Clone, Debug)]
pub enum Kind {
    Integer(i128),
    Text(String),
    /// A variable with its indices, if any.
    Name(String, Vec<Expr>),
    Negate(Box<Expr>),
    /// Each operand with whether it is subtracted.
    Sum(Vec<(bool, Expr)>),
    /// Each operand with whether it divides.
    Product(Vec<(bool, Expr)>),
    Power(Box<[Expr; 2]>),
    Compare(Comparison, Box<[Expr; 2]>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// Built-in or not, with round brackets or braces.
    Call(String, Vec<Expr>),
    Fold(Fold, Box<Range>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub(crate) const SYMBOLS: [(Self, &'static str); 6] = [
        (Self::Equal, "=="),
        (Self::Unequal, "!="),
        (Self::Less, "<"),
        (Self::AtMost, "<="),
        (Self::Greater, ">"),
        (Self::AtLeast, ">="),
    ];

    pub fn symbol(self) -> &'static str {
        Self::SYMBOLS[self as usize].1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Product,
    Sum,
    All,
}

impl Fold {
    /// The words before and after the range.
    pub(crate) const WORDS: [(Self, &'static str, &'static str); 3] =
        [(Self::Product, "prod", "on"), (Self::Sum, "sum", "of"), (Self::All, "for", "do")];
}

/// From `start` up to but not including `end`.
#[derive(Clone, Debug)]
pub struct Range {
    pub variable: String,
    pub start: Expr,
    pub end: Expr,
}

#[derive(Clone, Debug)]
pub enum Statement {
    /// The target is a [`Kind::Name`].
    Assign(Expr, Expr),
    /// A tuple, and the names that its members get.
    Expand(Expr, Vec<Word>),
    Output(Expr),
    /// A call whose result is not used.
    Effect(Expr),
    /// An `elseif` is an `If` alone in the second block.
    If(Expr, Vec<Statement>, Vec<Statement>),
    For(Range, Vec<Statement>),
    ForAll(String, Expr, Vec<Statement>),
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Word,
    pub parameters: Vec<Word>,
    pub body: Vec<Statement>,
}

/// A file's blocks, before any meaning is given to their statements.
#[derive(Debug, Default)]
pub(crate) struct File {
    pub(crate) name: Option<Word>,
    /// The statements outside all blocks. A role's block appears as an assignment to that role.
    pub(crate) top: Vec<Statement>,
    pub(crate) types: Vec<Statement>,
    pub(crate) count: Vec<Statement>,
    pub(crate) precompute: Vec<Statement>,
    pub(crate) latex: Vec<(Word, String)>,
    pub(crate) functions: Vec<Function>,
}

impl Expr {
    pub fn name(name: &str, span: Span) -> Self {
        Self { kind: Kind::Name(name.into(), Vec::new()), span }
    }

    pub fn call(name: &str, arguments: Vec<Self>, span: Span) -> Self {
        Self { kind: Kind::Call(name.into(), arguments), span }
    }

    /// The name, if this is one without indices.
    pub fn as_word(&self) -> Option<&str> {
        self.as_name().filter(|(_, indices)| indices.is_empty()).map(|(name, _)| name)
    }

    pub fn as_name(&self) -> Option<(&str, &[Self])> {
        if let Kind::Name(name, indices) = &self.kind { Some((name, indices)) } else { None }
    }

    /// The arguments, if this is a call of `function`.
    pub(crate) fn arguments_of(&self, function: &str) -> Option<&[Self]> {
        match &self.kind {
            Kind::Call(name, arguments) if name == function => Some(arguments),
            _ => None,
        }
    }

    /// The members of a `list{...}`, or else this alone.
    pub fn members(&self) -> &[Self] {
        self.arguments_of("list").unwrap_or(std::slice::from_ref(self))
    }
}

impl Statement {
    /// Gives out `False` unless the condition holds. `span` is the place of that output.
    pub fn reject_unless(condition: Expr, span: Span) -> Self {
        let (no, place) = (Expr::name("False", span), condition.span);
        let fails = Kind::Compare(Comparison::Equal, Box::new([condition, no.clone()]));
        Self::If(Expr { kind: fails, span: place }, vec![Self::Output(no)], Vec::new())
    }
}

/// Defines the walks of the tree twice, for shared and for exclusive access.
macro_rules! walks {
    ($children:ident, $walk:ident, $parts:ident, $each:ident, $iter:ident, [$($life:lifetime)?], $($mut:tt)?) => {
        impl Expr {
            pub(crate) fn $children(&$($mut)? self) -> Vec<&$($mut)? Self> {
                match &$($mut)? self.kind {
                    Kind::Integer(_) | Kind::Text(_) => Vec::new(),
                    Kind::Negate(operand) => vec![operand],
                    Kind::Name(_, list) | Kind::And(list) | Kind::Or(list) | Kind::Call(_, list) => {
                        list.$iter().collect()
                    }
                    Kind::Sum(chain) | Kind::Product(chain) => chain.$iter().map(|(_, link)| link).collect(),
                    Kind::Power(pair) | Kind::Compare(_, pair) => pair.$iter().collect(),
                    Kind::Fold(_, range, body) => vec![&$($mut)? range.start, &$($mut)? range.end, body],
                }
            }

            /// Visits what is inside this, and then this.
            pub(crate) fn $walk(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Self)) {
                self.$children().into_iter().for_each(|child| child.$walk(visit));
                visit(self);
            }
        }

        impl Statement {
            /// Its own expressions, a target first, and its blocks.
            pub(crate) fn $parts(&$($mut)? self) -> (Vec<&$($mut)? Expr>, Vec<&$($mut)? Vec<Self>>) {
                match self {
                    Self::Assign(target, value) => (vec![target, value], Vec::new()),
                    Self::Expand(value, _) | Self::Output(value) | Self::Effect(value) => {
                        (vec![value], Vec::new())
                    }
                    Self::If(condition, then, otherwise) => (vec![condition], vec![then, otherwise]),
                    Self::For(Range { start, end, .. }, body) => (vec![start, end], vec![body]),
                    Self::ForAll(_, list, body) => (vec![list], vec![body]),
                }
            }
        }

        /// Visits every statement in the order of the text.
        pub fn $each<$($life)?>(block: &$($life)? $($mut)? [Statement], visit: &mut impl FnMut(&$($life)? $($mut)? Statement)) {
            for statement in block {
                visit(statement);
                statement.$parts().1.into_iter().for_each(|block| $each(block, visit));
            }
        }
    };
}

walks!(children, walk, parts, each_statement, iter, ['a],);
walks!(children_mut, walk_mut, parts_mut, each_statement_mut, iter_mut, [], mut);

/// Visits every expression, inner ones first.
pub fn each_expression(block: &[Statement], visit: &mut impl FnMut(&Expr)) {
    each_statement(block, &mut |statement| {
        statement.parts().0.into_iter().for_each(|e| e.walk(visit))
    });
}

/// Visits every expression, inner ones first, to change it.
pub fn each_expression_mut(block: &mut [Statement], visit: &mut impl FnMut(&mut Expr)) {
    each_statement_mut(block, &mut |statement| {
        statement.parts_mut().0.into_iter().for_each(|expression| expression.walk_mut(visit))
    });
}
