//! Follows a scheme's functions on symbols, and writes down what they compute.
//!
//! A Python value is either known here (a dictionary, a function, a text) or a [`Term`], which SDL
//! will compute. Three rules keep the two in step:
//!
//! - A term that is kept anywhere is [stable](Reader::stable): it reads nothing that will change.
//! - A loop or a branch that SDL decides is a *region*, which is followed once. A variable that it
//!   sets is a variable of SDL from then on, and a list that it changes is a list of SDL.
//! - A region changes nothing else, and a function changes no list of SDL that its caller has.

mod attributes;
mod calls;
mod comparisons;
mod containers;
mod expressions;
mod folds;
mod inputs;
mod integers;
mod lessons;
mod library;
mod linking;
mod loops;
mod module;
mod operators;
mod regions;
mod results;
mod rings;
mod stages;
mod state;
mod statements;
mod texts;
mod toolbox;
mod value;
mod variables;
mod vectors;
mod walks;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub(crate) use lessons::Lessons;
use python_ast::Stmt;
use sigsieve_sdl::{Diagnostic, Result, Span};
use value::{Class, Container, Object, Value};
use variables::{Frame, Scope};

use crate::limits::{self, Budget, NESTING};
use crate::linear::Linear;
use crate::program::{Block, Kind, Op, Program, Stage, Statement, Term, Uses, Var, Variable};
use crate::quoting::plain;
use crate::{Fault, Options};

struct Reader<'a, 'r> {
    options: &'r Options,
    lessons: &'r mut Lessons,
    budget: &'r mut Budget,
    program: Program,
    stage: Stage,
    depth: usize,

    // Values refer to these by their places, so no value is deep and none is in a cycle.
    scopes: Vec<Scope<'a>>,
    containers: Vec<Container<'a>>,
    classes: Vec<Class<'a>>,
    objects: Vec<Object<'a>>,
    inputs: Vec<inputs::Input<'a>>,

    frames: Vec<Frame<'a>>,
    /// The blocks that are being written, the innermost last.
    blocks: Vec<Block>,
    /// The number of the innermost region, which is 0 outside all, and how many there have been.
    region: usize,
    regions: usize,
    /// The counters of the loops that are open, each with its start and its end.
    loops: Vec<(Var, Linear, Linear)>,
    /// The variables that a later statement may set again.
    changing: HashSet<Var>,
    /// What indices and bounds are computed from.
    indexes: Uses,
    /// The first of each that this stage made.
    first_container: usize,
    first_scope: usize,
    /// The parameters that are left at a default that is a text.
    default_texts: Vec<(String, Rc<str>)>,
    /// The names of the functions that have been followed.
    followed: HashSet<&'a str>,
    /// Whether this is the test of an `if` that only prints.
    guards_printing: bool,

    /// The modules that are imported with `*`.
    starred: Vec<&'a str>,
    /// The inputs that are parameters of stages.
    parameters: Vec<usize>,
    results: Vec<results::Output<'a>>,
    /// The parameters that no result stands for. One name is one input in all functions.
    given: HashMap<String, usize>,
    ring_of_keys: Option<rings::Keys<'a>>,
    /// The input that is one.
    ring_of_identities: Option<usize>,
}

pub(crate) fn read(
    module: &[Stmt],
    options: &Options,
    lessons: &mut Lessons,
    budget: &mut Budget,
) -> std::result::Result<Program, Fault> {
    lessons.is_fresh = false;
    let mut reader = Reader {
        options,
        lessons,
        budget,
        program: Program::default(),
        stage: Stage::Load,
        depth: 0,
        scopes: vec![Scope::default()],
        containers: Vec::new(),
        classes: Vec::new(),
        objects: Vec::new(),
        inputs: Vec::new(),
        frames: vec![Frame::default()],
        blocks: vec![Block::new()],
        region: 0,
        regions: 0,
        loops: Vec::new(),
        changing: HashSet::new(),
        indexes: Uses::default(),
        first_container: 0,
        first_scope: 0,
        default_texts: Vec::new(),
        followed: HashSet::new(),
        guards_printing: false,
        starred: Vec::new(),
        parameters: Vec::new(),
        results: Vec::new(),
        ring_of_identities: None,
        given: HashMap::new(),
        ring_of_keys: None,
    };
    match reader.scheme(module) {
        Ok(()) => Ok(reader.program),
        Err(error) => Err(Fault { stage: reader.stage, error }),
    }
}

fn refuse<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(span, message))
}

fn not_understood<T>(span: Span, what: &str) -> Result<T> {
    Err(Diagnostic::error(span, format!("{what} is not understood")).help(
        "the import guesses at nothing that could be a check; docs/charm.md lists what it reads",
    ))
}

impl<'a> Reader<'a, '_> {
    fn deeper<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.budget.spend(1, span)?;
        if self.depth == NESTING {
            self.budget.exhaust();
            return Err(limits::too_deep(span)
                .help("calls count as levels, so there is no unbounded recursion"));
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn emit(&mut self, statement: Statement) {
        self.blocks.last_mut().expect("a block is open").push(statement);
    }

    /// What `work` writes, and its result.
    fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Block, T)> {
        self.blocks.push(Block::new());
        let result = work(self);
        let block = self.blocks.pop().expect("it was just opened");
        Ok((block, result?))
    }

    fn variable(&mut self, kind: Kind, wish: Option<&str>, span: Span) -> Var {
        let (stage, wish) = (self.stage, wish.map(plain));
        self.program.variables.push(Variable {
            kind,
            stage,
            wish,
            path: None,
            is_list: false,
            length: None,
            span,
        });
        Var(self.program.variables.len() - 1)
    }

    /// A new variable with this value.
    fn bind(&mut self, value: Term, wish: Option<&str>) -> Var {
        let variable = self.variable(Kind::Local, wish, value.span);
        self.emit(Statement::Assign(variable, Vec::new(), value));
        variable
    }

    /// A term that can be used later, or twice. A variable that has no name yet takes `wish`.
    fn stable_term(&mut self, term: Term, wish: Option<&str>) -> Term {
        match term.op {
            Op::Number(_) | Op::Truth(_) | Op::Text(_) => term,
            Op::Read(variable, _) if !self.changing.contains(&variable) => {
                self.name(variable, wish);
                term
            }
            _ => {
                let span = term.span;
                Term::read(self.bind(term, wish), span)
            }
        }
    }

    fn stable(&mut self, value: Value<'a>, wish: Option<&str>) -> Value<'a> {
        match value {
            Value::Term(term) => Value::Term(self.stable_term(term, wish)),
            known => {
                if let Some(column) = self.whole_column(&known) {
                    self.name(column, wish);
                }
                known
            }
        }
    }

    fn name(&mut self, variable: Var, wish: Option<&str>) {
        let own = &mut self.program[variable].wish;
        *own = own.take().or(wish.map(plain));
    }

    /// A value that is one element, number, text or condition.
    fn term(&mut self, value: Value<'a>, span: Span) -> Result<Term> {
        match self.linked(value, linking::Use::Single, span)? {
            Value::Term(term) if term.operands.is_empty() => Ok(Term { span, ..term }),
            Value::Term(term) => Ok(term),
            Value::Text(text) => self.text_term(&text, span),
            Value::Input(input, indices) => self.single_input(input, indices, span),
            other => refuse(
                span,
                format!("a single value is needed here, and this is {}", other.describe()),
            ),
        }
    }

    fn remark(&mut self, remark: Diagnostic) {
        let remarks = &mut self.program.remarks;
        if remarks.len() < 20 && !remarks.contains(&remark) {
            remarks.push(remark);
        }
    }
}
