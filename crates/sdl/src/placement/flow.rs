//! One walk over all functions, which records what each value is made of and where the text
//! depends on its group.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::declarations::Declaration;
use super::graph::{Pin, Reason};
use super::marks::{Mark, Site};
use super::shapes::{Node, Shapes, Unifier};
use crate::description::Role;
use crate::syntax::{
    Expr, File, Fold, Function, Kind, Statement, Word, each_expression, each_statement,
};
use crate::{Description, Span, Type};

/// The functions that get their inputs by name, even if the file calls them too.
const CONVENTIONAL: [&str; 10] = [
    "setup",
    "keygen",
    "sign",
    "prove",
    "aggregate",
    "verify",
    "wellformed",
    "setupcheck",
    "keycheck",
    "secretcheck",
];
/// Those whose variables become the inputs of others.
const MAKERS: [&str; 5] = ["setup", "keygen", "sign", "prove", "aggregate"];

/// What the walk finds.
#[derive(Default)]
pub(super) struct Flow<'a> {
    /// The names that mean one value in all functions.
    pub(super) globals: IndexMap<&'a str, Node>,
    /// By function and name. A function's result is its variable `output`.
    pub(super) variables: IndexMap<(&'a str, &'a str), Node>,
    /// The parameters of the functions that get them by name.
    pub(super) inputs: Vec<(&'a str, &'a Word)>,
    /// A value, and a factor or base of it.
    pub(super) sources: Vec<(Node, Node)>,
    pub(super) pairings: Vec<([Node; 2], Span)>,
    /// The value of GT that a pairing goes into, and one of its operands.
    pub(super) targets: Vec<[Node; 2]>,
    /// Calls with one tag and one group are one function, and have one node.
    pub(super) hashes: IndexMap<(String, Type), (Node, Span)>,
    pub(super) generators: IndexMap<Type, Node>,
    /// The values whose bytes are used.
    pub(super) encoded: Vec<(Node, Span)>,
    pub(super) pins: Vec<(Node, Pin)>,
    pub(super) labels: Vec<(Node, Type)>,
    /// Each `expand`, the verifier's first, with its function.
    pub(super) unpackings: Vec<(&'a str, &'a Expr, Node, &'a [Word])>,
    pub(super) declarations: Vec<(Declaration<'a>, Node)>,
    pub(super) marks: Vec<Mark>,
}

struct Walk<'a> {
    scheme: &'a Description,
    flow: Flow<'a>,
    unifier: Unifier,
    with_role: HashSet<&'a str>,
    input_names: HashSet<&'a str>,
    entries: HashSet<&'a str>,
    function: &'a str,
    /// The present function's variables that a product or a power is assigned to.
    computed: HashSet<&'a str>,
    folds: usize,
    /// How many calls have been met, and how many of them may draw a random value.
    calls: usize,
    draws: usize,
}

impl<'a> Flow<'a> {
    pub(super) fn of(scheme: &'a Description, file: &'a File) -> (Self, Shapes) {
        let mut functions: Vec<_> = scheme.own_functions().chain(&scheme.hint).collect();
        functions.sort_by_key(|function| function.name.text != "verify");
        let mut walk = Walk::new(scheme, &functions);
        let written: HashSet<_> = file.functions.iter().map(|own| own.name.span.start).collect();
        for function in &functions {
            walk.parameters(function, written.contains(&function.name.span.start));
        }
        functions.into_iter().for_each(|function| walk.function(function));
        walk.link_signature();
        walk.declare(file);
        (walk.flow, walk.unifier.finish())
    }
}

fn source_group(word: &Expr) -> Option<Type> {
    word.as_word().and_then(Type::named).filter(|ty| ty.partner().is_some())
}

impl<'a> Walk<'a> {
    fn new(scheme: &'a Description, functions: &[&'a Function]) -> Self {
        let mut entries: HashSet<_> = functions.iter().map(|own| &*own.name.text).collect();
        for function in functions {
            each_expression(&function.body, &mut |expression| match &expression.kind {
                Kind::Call(name, _) if !CONVENTIONAL.contains(&&**name) => {
                    entries.remove(&**name);
                }
                _ => {}
            });
        }
        let mut flow = Flow::default();
        for Function { name, parameters, .. } in functions {
            let inputs = parameters.iter().filter(|_| entries.contains(&*name.text));
            flow.inputs.extend(inputs.map(|word| (&*name.text, word)));
        }
        Self {
            scheme,
            with_role: scheme.roles.iter().map(|(_, word)| &*word.text).collect(),
            input_names: flow.inputs.iter().map(|(_, word)| &*word.text).collect(),
            flow,
            unifier: Unifier::default(),
            entries,
            function: "",
            computed: HashSet::new(),
            folds: 0,
            calls: 0,
            draws: 0,
        }
    }

    fn global(&mut self, name: &'a str) -> Node {
        *self.flow.globals.entry(name).or_insert_with(|| self.unifier.fresh())
    }

    fn local(&mut self, function: &'a str, name: &'a str) -> Node {
        *self.flow.variables.entry((function, name)).or_insert_with(|| self.unifier.fresh())
    }

    fn variable(&mut self, name: &'a str) -> Node {
        let node = self.local(self.function, name);
        if self.with_role.contains(name) && self.entries.contains(self.function)
            || self.input_names.contains(name) && MAKERS.contains(&self.function)
        {
            self.share(name, node);
        }
        node
    }

    fn share(&mut self, name: &'a str, node: Node) {
        let global = self.global(name);
        self.unifier.unify(global, node);
    }

    fn mark(&mut self, span: Span, site: Site, node: Node) {
        self.flow.marks.push(Mark { span, site, node });
    }

    /// Marks a name in an `input` or an `expand`.
    fn mark_listed(&mut self, word: &Word, node: Node, tuple: Option<Node>) {
        self.mark(word.span, Site::Listed { tuple }, node);
        self.mark(word.span, Site::Name { user: node }, node);
    }

    /// A function that was made of equations is not written, and has no line `input`.
    fn parameters(&mut self, function: &'a Function, is_written: bool) {
        for word in &function.parameters {
            let node = self.local(&function.name.text, &word.text);
            if self.entries.contains(&*function.name.text) {
                self.share(&word.text, node);
            }
            if is_written {
                self.mark_listed(word, node, None);
            }
        }
    }

    fn function(&mut self, function: &'a Function) {
        self.function = &function.name.text;
        let mut computed = HashSet::new();
        each_statement(&function.body, &mut |statement| {
            if let Statement::Assign(target, value) = statement
                && matches!(value.kind, Kind::Product(_) | Kind::Power(_))
                && let Some((name, _)) = target.as_name()
            {
                computed.insert(name);
            }
        });
        self.computed = computed;
        each_statement(&function.body, &mut |statement| self.statement(statement));
    }

    /// A signature that `sign` returns without naming it.
    fn link_signature(&mut self) {
        let mut words = self.scheme.roles.iter().filter(|(role, _)| *role == Role::Signature);
        if let (Some((_, word)), None) = (words.next(), words.next())
            && !self.flow.variables.contains_key(&("sign", &*word.text))
            && let Some(&output) = self.flow.variables.get(&("sign", "output"))
        {
            self.share(&word.text, output);
        }
    }

    /// A declaration of what is no input goes with the first variable of its name.
    fn declare(&mut self, file: &'a File) {
        let first: HashMap<_, _> =
            self.flow.variables.iter().rev().map(|(&(_, name), &node)| (name, node)).collect();
        let mut nodes = HashMap::new();
        for declaration in Declaration::all(self.scheme, file) {
            let name = declaration.name;
            let known = self.flow.globals.get(name).or(first.get(name)).copied();
            let node = *nodes.entry(name).or_insert(known.unwrap_or_else(|| self.unifier.fresh()));
            let has_length = !self.scheme.declared[name].lengths.is_empty();
            if has_length || self.unifier.is_indexed(node) {
                self.unifier.every(node);
            }
            if let Some(&row) = declaration.word.as_word().and_then(|row| nodes.get(row)) {
                let member = if declaration.is_list { self.unifier.every(node) } else { node };
                self.unifier.unify(member, row);
            }
            self.flow.declarations.push((declaration, node));
        }
    }

    fn statement(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Assign(target, value) => {
                let node = self.place(target, None, false);
                let parts = [target.span, value.span];
                self.mark(target.span.to(value.span), Site::Assignment { parts }, node);
                // The start of an accumulator is a factor of it, and may be in both groups alone.
                if target.as_name().is_some_and(|(name, _)| self.computed.contains(name)) {
                    self.feed(value, node);
                } else {
                    let value = self.value(value);
                    self.unifier.unify(node, value);
                }
            }
            Statement::Expand(packed, names) => {
                let tuple = self.value(packed);
                self.flow.pins.push((tuple, Pin { reason: Reason::Unpacked, span: packed.span }));
                self.flow.unpackings.push((self.function, packed, tuple, names));
                for (position, word) in names.iter().enumerate() {
                    let member = self.unifier.member(tuple, position, true);
                    let variable = self.variable(&word.text);
                    self.unifier.unify(member, variable);
                    if self.scheme.declared.contains_key(&word.text) {
                        self.share(&word.text, member);
                    }
                    self.mark_listed(word, member, Some(tuple));
                }
            }
            Statement::Output(value) => {
                let output = self.local(self.function, "output");
                self.listed(value, output, None);
            }
            Statement::ForAll(variable, list, _) => {
                let (members, variable) = (self.value(list), self.variable(variable));
                let every = self.unifier.every(members);
                self.unifier.unify(every, variable);
                self.flow.pins.push((every, Pin { reason: Reason::Unpacked, span: list.span }));
            }
            _ => statement.parts().0.into_iter().for_each(|part| _ = self.value(part)),
        }
    }

    /// An expression among others between commas, which is the value `slot`.
    fn listed(&mut self, expression: &'a Expr, slot: Node, tuple: Option<Node>) {
        let value = self.value(expression);
        self.unifier.unify(slot, value);
        self.mark(expression.span, Site::Listed { tuple }, slot);
    }

    /// A variable or its member. The copy that is meant is that of `user`, or else its own.
    fn place(&mut self, expression: &'a Expr, user: Option<Node>, is_read: bool) -> Node {
        let Some((name, indices)) = expression.as_name() else { return self.unifier.fresh() };
        if matches!(name, "True" | "False" | "None") {
            return self.unifier.fresh();
        }
        let mut node = self.variable(name);
        for index in indices {
            node = match index.kind {
                Kind::Integer(position) if is_read => {
                    let position = usize::try_from(position).unwrap_or(usize::MAX);
                    let member = self.unifier.member(node, position, false);
                    let site =
                        Site::Position { tuple: node, position, user: user.unwrap_or(member) };
                    self.mark(index.span, site, member);
                    member
                }
                _ => self.unifier.every(node),
            };
        }
        let (start, variable) = (expression.span.start, self.variable(name));
        let site = Site::Name { user: user.unwrap_or(node) };
        self.mark(Span { start, end: start + name.len() }, site, variable);
        node
    }

    fn value(&mut self, expression: &'a Expr) -> Node {
        match &expression.kind {
            Kind::Name(..) => self.place(expression, None, true),
            Kind::Call(name, arguments) if self.scheme.has(name) => {
                (self.calls, self.draws) = (self.calls + 1, self.draws + 1);
                let scheme = self.scheme;
                for (argument, parameter) in arguments.iter().zip(scheme.parameters_of(name)) {
                    let parameter = self.local(name, parameter);
                    self.listed(argument, parameter, None);
                }
                let output = self.local(name, "output");
                self.flow
                    .pins
                    .push((output, Pin { reason: Reason::Result, span: expression.span }));
                output
            }
            Kind::Call(name, members) if name == "list" => {
                let tuple = self.unifier.fresh();
                for (position, member) in members.iter().enumerate() {
                    let slot = self.unifier.member(tuple, position, true);
                    self.listed(member, slot, Some(tuple));
                }
                tuple
            }
            _ => self.user_of([expression]),
        }
    }

    /// A new value that is in one group with all of `parts`.
    fn user_of(&mut self, parts: impl IntoIterator<Item = &'a Expr>) -> Node {
        let user = self.unifier.fresh();
        parts.into_iter().for_each(|part| self.feed(part, user));
        user
    }

    /// An expression that is needed in the group of `user`, or in both.
    fn feed(&mut self, expression: &'a Expr, user: Node) {
        match &expression.kind {
            Kind::Name(..) => {
                let source = self.place(expression, Some(user), true);
                self.flow.sources.push((user, source));
            }
            Kind::Call(name, _) if name == "list" || self.scheme.has(name) => {
                let source = self.value(expression);
                self.flow.sources.push((user, source));
            }
            Kind::Call(name, arguments) => self.built_in(name, arguments, expression.span, user),
            Kind::Product(links) => links.iter().for_each(|(_, factor)| self.feed(factor, user)),
            Kind::Power(pair) => {
                self.feed(&pair[0], user);
                let (calls, draws) = (self.calls, self.draws);
                self.value(&pair[1]);
                if self.calls > calls {
                    self.mark_common(&pair[1], draws, user);
                }
            }
            Kind::Fold(fold, range, body) => {
                self.value(&range.start);
                self.value(&range.end);
                self.folds += 1;
                let user = if *fold == Fold::Product { user } else { self.unifier.fresh() };
                self.feed(body, user);
                self.folds -= 1;
            }
            Kind::Compare(_, pair) => _ = self.user_of(&**pair),
            _ => expression.children().into_iter().for_each(|child| _ = self.value(child)),
        }
    }

    /// Marks what both copies of `user` must have one value of. `draws` is the count before it.
    fn mark_common(&mut self, expression: &Expr, draws: usize, user: Node) {
        let site = Site::Common { is_random: self.draws > draws, is_in_fold: self.folds > 0 };
        self.mark(expression.span, site, user);
    }

    #[inline(never)]
    fn built_in(&mut self, name: &str, arguments: &'a [Expr], span: Span, user: Node) {
        self.calls += 1;
        self.draws += usize::from(matches!(name, "random" | "SmallExp"));
        match (name, arguments) {
            ("e", [left, right]) => {
                let operands = [self.user_of([left]), self.user_of([right])];
                self.flow.pairings.push((operands, span));
                self.flow.targets.push([user, operands[0]]);
            }
            ("H", [input, group, tag @ ..]) => {
                self.encode(input);
                self.hash(group, tag.first(), span, user);
            }
            ("random" | "init" | "generator", [group]) => {
                let Some(ty) = source_group(group) else { return };
                self.label(group, ty, user);
                if name == "random" {
                    self.mark(span, Site::Draw { is_in_fold: self.folds > 0 }, user);
                } else if name == "generator" {
                    let generator = self.flow.generators.entry(ty).or_insert(self.unifier.fresh());
                    self.flow.sources.push((user, *generator));
                }
            }
            ("concat" | "strconcat" | "distinct" | "stringToInt", parts) => {
                parts.iter().for_each(|part| self.encode(part))
            }
            ("ifsame", [left, right, then, otherwise]) => {
                let compared = self.unifier.fresh();
                for operand in [left, right] {
                    let draws = self.draws;
                    self.feed(operand, compared);
                    self.mark_common(operand, draws, user);
                }
                self.feed(then, user);
                self.feed(otherwise, user);
            }
            ("addToList", [list, member]) => {
                let (list, member) = (self.value(list), self.value(member));
                let every = self.unifier.every(list);
                self.unifier.unify(every, member);
                self.flow.pins.push((every, Pin { reason: Reason::Appended, span }));
            }
            ("len", [list]) => {
                let list = self.value(list);
                self.unifier.every(list);
            }
            _ => arguments.iter().for_each(|argument| _ = self.value(argument)),
        }
    }

    fn label(&mut self, word: &Expr, ty: Type, node: Node) {
        self.flow.labels.push((node, ty));
        self.mark(word.span, Site::Label(ty), node);
    }

    fn hash(&mut self, group: &Expr, tag: Option<&Expr>, span: Span, user: Node) {
        let Some(ty) = source_group(group) else { return };
        let tag = match tag {
            Some(Expr { kind: Kind::Text(tag), .. }) => tag.clone(),
            _ => self.scheme.default_tag(),
        };
        let (hash, _) = *self.flow.hashes.entry((tag, ty)).or_insert((self.unifier.fresh(), span));
        self.label(group, ty, hash);
        self.flow.sources.push((user, hash));
    }

    fn encode(&mut self, expression: &'a Expr) {
        match expression.arguments_of("list") {
            Some(members) => members.iter().for_each(|member| self.encode(member)),
            None => {
                let user = self.user_of([expression]);
                self.flow.encoded.push((user, expression.span));
            }
        }
    }
}
