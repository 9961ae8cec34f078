//! Tells the author what a placement changed.

use indexmap::IndexSet;

use super::colouring::Side;
use super::graph::Graph;
use super::marks::Site;
use super::names::Names;
use super::shapes::Node;
use crate::{Diagnostic, Span, Type};

const CONSEQUENCE: &str = "this changes the key format and the hardness assumption";

fn quoted(names: impl IntoIterator<Item: std::fmt::Display>) -> String {
    Vec::from_iter(names.into_iter().map(|name| format!("`{name}`"))).join(", ")
}

/// A clause for each group that values move to. `group` gives the new one from the old.
pub(super) fn moves(
    graph: &Graph,
    mut group: impl FnMut(Node, Option<Type>) -> Option<Type>,
) -> Vec<String> {
    let (scheme, flow) = (graph.scheme, &graph.flow);
    let variables = flow.variables.iter().map(|(&(function, name), &node)| {
        (name, node, scheme.typing.local(function, name).or_else(|| scheme.type_of(name)))
    });
    let hashes = flow.hashes.iter().map(|(&(_, ty), &(node, span))| {
        (&scheme.source.text[span.start..span.end], node, Some(ty))
    });
    let mut moved = [(Type::G1, IndexSet::new()), (Type::G2, IndexSet::new())];
    for (name, node, old) in variables.chain(hashes) {
        if name != "output"
            && !graph.shapes.is_tuple(node)
            && let Some(new) = group(node, old).filter(|&new| Some(new) != old)
        {
            moved[usize::from(new == Type::G2)].1.insert(name);
        }
    }
    let moved = moved.into_iter().filter(|(_, names)| !names.is_empty());
    moved.map(|(group, names)| format!("moved to {group}: {}", quoted(names))).collect()
}

pub(super) fn swapped(moves: Vec<String>, saving: i64) -> Diagnostic {
    let moves = moves.join("; ");
    let message = format!(
        "the groups are swapped, which makes a signature {saving} bytes shorter; {moves}; {CONSEQUENCE}"
    );
    Diagnostic::note(Span::default(), message)
}

/// `checks` are the functions that compare the copies.
pub(super) fn placed(graph: &Graph, sides: &[Side], names: &Names, checks: &[&str]) -> Diagnostic {
    let mut clauses = vec!["the symmetric scheme is placed in G1 and G2".into()];
    clauses.extend(moves(graph, |node, _| match sides[node] {
        Side::One(group) => Some(group),
        _ => None,
    }));
    let copied = graph.flow.variables.iter().filter(|(_, node)| sides[**node] == Side::Both);
    let copied: IndexSet<_> =
        copied.map(|(&(_, name), _)| name).filter(|&name| name != "output").collect();
    if !copied.is_empty() {
        let pairs =
            copied.iter().map(|name| format!("`{name}` in G1 with `{}` in G2", names.twin(name)));
        let verb = if checks.is_empty() { "computed" } else { "published or computed" };
        clauses.push(format!(
            "{verb} twice, with one logarithm: {}",
            Vec::from_iter(pairs).join(", ")
        ));
    }
    if !checks.is_empty() {
        let functions = quoted(checks.iter().map(|name| format!("func:{name}")));
        clauses.push(format!("the published copies must pass {functions}"));
    }
    clauses.push(CONSEQUENCE.into());
    let note = Diagnostic::note(Span::default(), clauses.join("; "));
    let mut draws = graph.flow.marks.iter().filter(|mark| matches!(mark.site, Site::Draw { .. }));
    if draws.any(|mark| sides[mark.node] == Side::Both) {
        note.help("a random element with two copies is drawn as a power of the generators, so whoever draws it learns its logarithm, and must forget it")
    } else {
        note
    }
}
