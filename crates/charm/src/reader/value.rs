//! What a Python expression can come to.

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;
use python_ast::{Expr, Parameters, Stmt};
use sigsieve_sdl::{Diagnostic, Span, Type};

use super::vectors::Vector;
use super::walks::Walk;
use crate::linear::Linear;
use crate::program::{Op, Term};
use crate::quoting::plain;

#[derive(Clone)]
pub(super) enum Value<'a> {
    Nothing,
    Text(Rc<str>),
    Term(Term),
    Container(usize),
    /// A parameter of a stage or a part of one, at these indices of the lists that it is in.
    Input(usize, Vec<Linear>),
    Walk(Rc<Walk<'a>>),
    /// With the object that it is a method of.
    Function(Rc<Function<'a>>, Option<usize>),
    Class(usize),
    Object(usize),
    /// `super()` in a method of this class, for this object.
    Super(usize, usize),
    /// A method of a value that is no object of the file.
    Method(Box<Self>, &'a str),
    Group,
    Type(Type),
    /// A function of Python or Charm whose meaning is known here.
    Library(&'static str),
    /// Any other module or member of one, by its full name.
    Foreign(Rc<str>),
    /// Charm's `Waters`, with the number of chunks and their width.
    Chunker(Linear, Linear),
    /// Floats, which are understood only when they are rounded.
    Ratio(i128, i128),
    Logarithm(Term, i128),
    /// A variable that may not be read, and why.
    Unusable(Rc<Diagnostic>),
}

impl Value<'_> {
    pub(super) fn number(number: impl Into<Linear>, span: Span) -> Self {
        Self::Term(Op::Number(number.into()).of([], span))
    }

    pub(super) fn truth(truth: bool, span: Span) -> Self {
        Self::Term(Op::Truth(truth).of([], span))
    }

    pub(super) fn unusable(span: Span, why: &str) -> Self {
        Self::Unusable(Diagnostic::error(span, why).into())
    }

    pub(super) fn as_number(&self) -> Option<&Linear> {
        if let Self::Term(Term { op: Op::Number(number), .. }) = self { Some(number) } else { None }
    }

    pub(super) fn as_key(&self) -> Option<Key> {
        match self {
            Self::Text(text) => Some(Key::Text(text.clone())),
            _ => self.as_number()?.as_constant().map(Key::Number),
        }
    }

    pub(super) fn describe(&self) -> &'static str {
        match self {
            Self::Nothing => "None",
            Self::Text(_) => "a text",
            Self::Term(_) => "a single value",
            Self::Container(_) | Self::Walk(_) => "a list, a tuple or a dictionary",
            Self::Input(..) => "an input",
            Self::Function(..) | Self::Method(..) | Self::Library(_) => "a function",
            Self::Class(_) | Self::Type(_) => "a type",
            Self::Object(_) | Self::Super(..) | Self::Group | Self::Chunker(..) => "an object",
            Self::Ratio(..) | Self::Logarithm(..) => "a float",
            Self::Foreign(_) | Self::Unusable(_) => "from outside the file",
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Number(i128),
    Text(Rc<str>),
}

impl Key {
    pub(super) fn value<'a>(&self, span: Span) -> Value<'a> {
        match self {
            Self::Number(number) => Value::number(*number, span),
            Self::Text(text) => Value::Text(text.clone()),
        }
    }

    /// The name for the member of `parent` under this key.
    pub(super) fn wish(&self, parent: &str) -> String {
        match self {
            Self::Number(number) => plain(&format!("{parent}{number}")),
            Self::Text(text) => plain(text),
        }
    }

    pub(super) fn path(&self, parent: &str) -> String {
        plain(&match self {
            Self::Number(number) => format!("{parent}[{number}]"),
            Self::Text(_) => format!("{parent}['{}']", self.wish("")),
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Tuple,
    List,
    Dictionary,
}

pub(super) type Members<'a> = IndexMap<Key, Value<'a>>;

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "a box would get in the way of patterns")]
pub(super) enum Contents<'a> {
    Known(Members<'a>),
    Vector(Vector<'a>),
}

pub(super) struct Container<'a> {
    pub(super) shape: Shape,
    pub(super) contents: Contents<'a>,
    /// The one region that may change it, if any may.
    pub(super) region: Option<usize>,
    /// How often it has been changed in a way that a walk over it would not see.
    pub(super) changes: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Body<'a> {
    Statements(&'a [Stmt]),
    Lambda(&'a Expr),
}

pub(super) struct Function<'a> {
    pub(super) name: &'a str,
    pub(super) parameters: Option<&'a Parameters>,
    pub(super) defaults: HashMap<&'a str, Value<'a>>,
    pub(super) body: Body<'a>,
    /// Where it was defined.
    pub(super) scope: usize,
    pub(super) class: Option<usize>,
    pub(super) is_static: bool,
    pub(super) span: Span,
}

pub(super) struct Class<'a> {
    pub(super) name: &'a str,
    pub(super) base: Option<Value<'a>>,
    pub(super) body: &'a [Stmt],
    pub(super) members: HashMap<String, Value<'a>>,
    pub(super) span: Span,
}

pub(super) struct Object<'a> {
    pub(super) class: usize,
    pub(super) attributes: HashMap<String, Value<'a>>,
}
