//! Writes the checks that the two copies of a published element have one logarithm.
//!
//! Without them a key could hold unrelated copies, and the verifier would test less than the
//! symmetric one. They follow the inputs and not the graph, where one node can be several values.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::colouring::Side;
use super::edits::Edits;
use super::graph::Graph;
use super::names::Names;
use super::shapes::Node;
use crate::description::Role;
use crate::syntax::Word;
use crate::{Diagnostic, Result, Span, limits};

struct Checks<'a, 'n> {
    graph: &'a Graph<'a>,
    sides: &'a [Side],
    names: &'a mut Names<'n>,
    /// The tuples that have a copy somewhere within.
    holders: HashSet<Node>,
    /// What a tuple's members are called where it is first unpacked.
    member_names: HashMap<Node, &'a [Word]>,
    /// The variables of the present check, which unpacking must not overwrite.
    variables: HashSet<String>,
    /// Whether the verifier has a list of all keys' elements, where the check has one key's.
    is_of_each_key: bool,
    lines: String,
}

/// Returns the functions that it wrote or extended.
pub(super) fn write(
    graph: &Graph,
    sides: &[Side],
    names: &mut Names,
    edits: &mut Edits,
) -> Result<Vec<&'static str>> {
    let unpackings = graph.flow.unpackings.iter().rev();
    let mut checks = Checks {
        graph,
        sides,
        names,
        holders: holders(graph, sides),
        member_names: unpackings
            .map(|&(.., tuple, words)| (graph.shapes.core(tuple), words))
            .collect(),
        variables: HashSet::new(),
        is_of_each_key: false,
        lines: String::new(),
    };
    let roles: HashSet<_> =
        graph.scheme.roles.iter().map(|(role, word)| (*role, &*word.text)).collect();
    let (mut constants, mut keys, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for &(function, word) in &graph.flow.inputs {
        let has = |role| roles.contains(&(role, &*word.text));
        let is_published = has(Role::Constant)
            || has(Role::Public)
            || matches!(function, "verify" | "wellformed" | "keycheck" | "setupcheck");
        let node = graph.flow.globals[&*word.text];
        if is_published && checks.has_copy(node) && seen.insert(&word.text) {
            if has(Role::Constant) { &mut constants } else { &mut keys }.push((word, node));
        }
    }
    let mut written = Vec::new();
    for (function, inputs) in [("setupcheck", constants), ("keycheck", keys)] {
        if !inputs.is_empty() {
            checks.function(function, &inputs, edits)?;
            written.push(function);
        }
    }
    Ok(written)
}

fn holders(graph: &Graph, sides: &[Side]) -> HashSet<Node> {
    let shapes = &graph.shapes;
    let mut containers = vec![Vec::new(); shapes.len()];
    for tuple in (0..shapes.len()).filter(|&node| shapes.core(node) == node) {
        shapes
            .members(tuple)
            .values()
            .for_each(|&member| containers[shapes.core(member)].push(tuple));
    }
    let mut pending: Vec<_> = (0..shapes.len()).filter(|&node| sides[node] == Side::Both).collect();
    let mut holders = HashSet::new();
    while let Some(node) = pending.pop() {
        pending.extend(containers[node].iter().filter(|&&tuple| holders.insert(tuple)));
    }
    holders
}

impl Checks<'_, '_> {
    fn has_copy(&self, node: Node) -> bool {
        self.sides[node] == Side::Both || self.holders.contains(&self.graph.shapes.core(node))
    }

    fn with_twin(&self, name: &str, node: Node) -> String {
        match self.sides[node] {
            Side::Both => format!("{name}, {}", self.names.twin(name)),
            _ => name.into(),
        }
    }

    fn function(&mut self, name: &str, inputs: &[(&Word, Node)], edits: &mut Edits) -> Result<()> {
        let scheme = self.graph.scheme;
        let own: IndexSet<_> = scheme.parameters_of(name).collect();
        let new = inputs.iter().filter(|(word, _)| !own.contains(&*word.text));
        let new: Vec<_> = new.map(|(word, node)| self.with_twin(&word.text, *node)).collect();
        let variables = own.iter().copied().chain(inputs.iter().map(|(word, _)| &*word.text));
        self.variables = variables.map(String::from).collect();
        self.is_of_each_key = name == "keycheck" && scheme.lists_keys();
        for &(word, node) in inputs {
            self.value(&word.text, node, word.span, 0)?;
        }
        let (lines, new) = (std::mem::take(&mut self.lines), new.join(", "));
        let Some(function) = scheme.functions.get(name) else {
            edits.appendix += &format!(
                "\n# Whether each element of G1 has the logarithm of its copy in G2.\n\
                 BEGIN :: func:{name}\n  input := list{{{new}}}\n{lines}  output := True\nEND :: func:{name}\n"
            );
            return Ok(());
        };
        // A line `input` counts wherever it stands, and only the first one does.
        let mut start = String::from("\n");
        match function.parameters.last() {
            Some(_) if new.is_empty() => {}
            Some(last) => edits.insert(last.span.end, format!(", {new}")),
            None => start += &format!("  input := list{{{new}}}\n"),
        }
        edits.insert(function.name.span.end, start + lines.trim_end());
        Ok(())
    }

    /// Checks all copies within a variable, which is part of the input at `span`.
    fn value(&mut self, name: &str, node: Node, span: Span, nesting: usize) -> Result<()> {
        if nesting == limits::NESTING || self.lines.len() > limits::SOURCE_BYTES {
            let message = "the checks of this input's copies go past the limits of a description";
            return Err(
                Diagnostic::error(span, message).help("publish its members under their own names")
            );
        }
        if self.sides[node] == Side::Both {
            return self.element(name, node, span);
        }
        let shapes = &self.graph.shapes;
        let last = shapes.members(node).iter().rfind(|(_, member)| self.has_copy(**member));
        let Some((&last, _)) =
            last.filter(|(at, _)| shapes.depth(node) == 0 && **at <= limits::NESTING)
        else {
            let message = format!(
                "`{name}` holds elements that are needed in both groups, and their copies cannot be checked there"
            );
            return Err(
                Diagnostic::error(span, message).help("publish its members under their own names")
            );
        };
        let (mut listed, mut copied) = (Vec::new(), Vec::new());
        for position in 0..=last {
            let member_name = self.member_name(name, node, position);
            let member = shapes.members(node).get(&position).copied();
            listed.push(
                member.map_or(member_name.clone(), |member| self.with_twin(&member_name, member)),
            );
            copied.extend(
                member.filter(|&member| self.has_copy(member)).map(|member| (member_name, member)),
            );
        }
        self.lines += &format!("  {name} := expand{{{}}}\n", listed.join(", "));
        copied.iter().try_for_each(|(name, member)| self.value(name, *member, span, nesting + 1))
    }

    fn member_name(&mut self, tuple_name: &str, tuple: Node, position: usize) -> String {
        let unpacked = self.member_names.get(&self.graph.shapes.core(tuple));
        let unpacked = unpacked.and_then(|words| words.get(position)).map(|word| &word.text);
        let packed = || Some(&self.graph.scheme.typing.members(tuple_name)?.get(position)?.0);
        match unpacked.or_else(packed) {
            Some(name) if !name.is_empty() && self.variables.insert(name.clone()) => name.clone(),
            _ => self.names.fresh("member"),
        }
    }

    fn element(&mut self, name: &str, node: Node, span: Span) -> Result<()> {
        let scheme = self.graph.scheme;
        let declared = scheme.declared.get(name);
        let levels = declared.map_or(0, |line| line.lengths.len());
        if self.graph.shapes.depth(node) > levels + usize::from(self.is_of_each_key) {
            let message = format!(
                "`{name}` is needed in both groups, and checking its copies needs its length"
            );
            return Err(Diagnostic::error(span, message)
                .label(declared.map_or_else(Span::default, |line| line.span), "declared here")
                .help(format!(
                    "declare it in the `types` block, as in `{name} := list{{G1, l}}`"
                )));
        }
        let (mut loops, mut indices) = (String::new(), String::new());
        for _ in 0..levels {
            let index = self.names.fresh("i");
            loops += &format!("for{{{index} := 0, len({name}{indices})}} do ");
            indices += &format!("#{index}");
        }
        let twin = self.names.twin(name);
        let holds = format!(
            "{loops}e({name}{indices}, generator(G2)) == e(generator(G1), {twin}{indices})"
        );
        self.lines += &format!(
            "  BEGIN :: if\n  if {{{{{holds}}} == False}}\n    output := False\n  END :: if\n"
        );
        Ok(())
    }
}
