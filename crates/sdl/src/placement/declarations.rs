//! The types and roles of a placed scheme.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::colouring::Side;
use super::edits::Edits;
use super::graph::Graph;
use super::names::Names;
use super::shapes::Node;
use crate::description::Role;
use crate::syntax::{Expr, File, Statement};
use crate::{Description, Span, Type};

/// A line that gives a name a source group.
pub(super) struct Declaration<'a> {
    pub(super) name: &'a str,
    pub(super) group: Type,
    /// The group, or the declared name that stands for it.
    pub(super) word: &'a Expr,
    pub(super) is_list: bool,
    value: Span,
}

impl<'a> Declaration<'a> {
    pub(super) fn all(scheme: &Description, file: &'a File) -> Vec<Self> {
        let lines = file.top.iter().map(|line| (line, false));
        let lines = lines.chain(file.types.iter().map(|line| (line, true)));
        let declaration = |(line, is_in_types): (&'a Statement, bool)| {
            let Statement::Assign(target, value) = line else { return None };
            let (name, word) = (target.as_name()?.0, value.members().first()?);
            let first = scheme.declared.get(name)?;
            let own = Type::named(word.as_word()?);
            let is_type = own.map_or(is_in_types, |ty| ty.partner().is_some());
            let group = first.ty.filter(|ty| is_type && ty.partner().is_some())?;
            let is_list = value.arguments_of("list").is_some();
            Some(Self { name, group, word, is_list, value: value.span })
        };
        lines.filter_map(declaration).collect()
    }

    pub(super) fn names_its_group(&self) -> bool {
        self.word.as_word().and_then(Type::named).is_some()
    }

    /// The type, with another word in the place of the group.
    fn with(&self, word: &str, text: &str) -> String {
        let (outer, inner) = (self.value, self.word.span);
        [&text[outer.start..inner.start], word, &text[inner.end..outer.end]].concat()
    }
}

/// Changes the declared groups, and declares the copies and the inputs that had no type.
pub(super) fn declare(graph: &Graph, sides: &[Side], names: &Names, edits: &mut Edits) {
    let (scheme, mut added) = (graph.scheme, IndexMap::new());
    let mut of_tuples = HashMap::new();
    for (line, node) in &graph.flow.declarations {
        let side = match graph.shapes.is_tuple(*node) {
            true => *of_tuples.entry(graph.shapes.core(*node)).or_insert_with(|| {
                let members = graph.shapes.members(*node).values().map(|&member| sides[member]);
                let elements = members.filter(|&side| side != Side::Neither);
                elements.reduce(|a, b| if a == b { a } else { Side::Both }).unwrap_or(Side::Neither)
            }),
            false => sides[*node],
        };
        match side {
            // The members of a tuple have their own types.
            Side::Both if graph.shapes.is_tuple(*node) => edits.replace(line.value, "list"),
            Side::Both if line.names_its_group() => {
                edits.replace(line.word.span, "G1");
                added.entry(names.twin(line.name)).or_insert(line.with("G2", &scheme.source.text));
            }
            Side::Both => {
                let ty = line.with(&names.twin(&line.word.to_string()), &scheme.source.text);
                added.entry(names.twin(line.name)).or_insert(ty);
            }
            _ if !line.names_its_group() => {}
            Side::One(group) => edits.replace(line.word.span, group.name()),
            Side::Neither => edits.replace(line.word.span, line.group.name()),
        }
    }

    for (name, node) in untyped_inputs(graph) {
        let mut add = |name, group: Type| _ = added.entry(name).or_insert(group.name().into());
        match sides[node] {
            Side::One(group) => add(name.into(), group),
            Side::Both => {
                add(name.into(), Type::G1);
                add(names.twin(name), Type::G2);
            }
            Side::Neither => {}
        }
    }
    if !added.is_empty() {
        let lines: String = added.iter().map(|(name, ty)| format!("  {name} := {ty}\n")).collect();
        edits.appendix += &format!("BEGIN :: types\n{lines}END :: types\n");
    }
}

/// Those without a declaration that no assignment gives a type either.
fn untyped_inputs<'a>(graph: &Graph<'a>) -> Vec<(&'a str, Node)> {
    let (scheme, flow) = (graph.scheme, &graph.flow);
    let inputs = flow.inputs.iter().map(|(_, word)| (&*word.text, flow.globals[&*word.text]));
    let mut found: Vec<_> = inputs.filter(|(name, _)| scheme.type_of(name).is_none()).collect();
    for &(function, tuple, _, words) in &flow.unpackings {
        let packed = tuple.as_name().and_then(|(name, _)| scheme.typing.members(name));
        for (position, word) in words.iter().enumerate() {
            let is_typed = packed.and_then(|members| members.get(position)?.1).is_some();
            if function == "verify" && !is_typed {
                found.push((&word.text, flow.variables[&(function, &*word.text)]));
            }
        }
    }
    found.retain(|(name, _)| !scheme.declared.contains_key(*name));
    found
}

/// Gives each copy the roles of its original.
pub(super) fn list_copies(graph: &Graph, sides: &[Side], names: &Names, edits: &mut Edits) {
    for (role, keyword) in Role::WORDS {
        let mut seen = HashSet::new();
        let is_copied = |name: &&str| {
            graph.flow.globals.get(name).is_some_and(|&node| sides[node] == Side::Both)
        };
        let listed = graph.scheme.roles.iter().filter(|(own, _)| *own == role);
        let copied = listed.map(|(_, word)| &*word.text).filter(is_copied);
        let twins: Vec<_> =
            copied.filter(|name| seen.insert(*name)).map(|name| names.twin(name)).collect();
        if !twins.is_empty() {
            edits.appendix += &format!("{keyword} := list{{{}}}\n", twins.join(", "));
        }
    }
}
