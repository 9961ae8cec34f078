//! Exchanges G1 and G2 in those parts of an asymmetric scheme where that shortens the signature.
//!
//! A part is closed under products, comparisons and pairings, and a pairing takes its operands in
//! either order, so the exchange changes no equation.

use std::collections::HashSet;

use super::edits::Edits;
use super::graph::Graph;
use super::marks::Site;
use super::note;
use super::parity::Parity;
use super::shapes::Node;
use crate::{Diagnostic, Place, Result, Sharing, Span, Type, Unrolled};

/// The bytes by which an element of G2 is longer than one of G1.
const SAVING: i64 = 96 - 48;

/// The changes, unless the signature is as short as it can be, and the note.
pub(super) fn shorten(graph: &Graph) -> Result<(Option<Edits>, Diagnostic)> {
    let (scheme, flow) = (graph.scheme, &graph.flow);
    let mut parts = parts(graph);
    let mut part = |node| parts.root(graph.shapes.core(node));
    let mut savings = vec![0; graph.shapes.len()];
    // Only unrolling tells how many elements a signature has.
    for input in Unrolled::verifiers(&[scheme], None, Sharing::Declared)?.inputs {
        if let (Place::Signature, Type::G1 | Type::G2) = (input.place, input.ty)
            && let Some(node) = node_of(graph, &input.name.variable)
        {
            savings[part(node)] += if input.ty == Type::G2 { SAVING } else { -SAVING };
        }
    }
    let saving: i64 = savings.iter().filter(|&&saving| saving > 0).sum();
    if saving == 0 {
        let message = "the signature is already as short as swapping G1 and G2 can make it";
        return Ok((None, Diagnostic::note(Span::default(), message)));
    }

    let mut swapped = |node, ty: Type| ty.partner().filter(|_| savings[part(node)] > 0);
    let labels = flow.marks.iter().filter_map(|mark| match mark.site {
        Site::Label(ty) => Some((mark.span, mark.node, Some(ty))),
        _ => None,
    });
    let declared = flow
        .declarations
        .iter()
        .map(|(line, node)| (line.word.span, *node, line.word.as_word().and_then(Type::named)));
    let mut edits = Edits::default();
    for (span, node, ty) in labels.chain(declared) {
        if let Some(group) = ty.and_then(|ty| swapped(node, ty)) {
            edits.replace(span, group.name());
        }
    }
    let moves = note::moves(graph, |node, ty| swapped(node, ty?));
    Ok((Some(edits), note::swapped(moves, saving)))
}

/// Only the sets count here. A function that serves both groups joins them, and both are swapped.
fn parts(graph: &Graph) -> Parity {
    let mut parts = graph.families();
    let generators = Vec::from_iter(graph.flow.generators.values().copied());
    let pairs = graph.opposites.iter().map(|(pair, _)| &pair[..]).chain(generators.windows(2));
    pairs.for_each(|pair| _ = parts.relate(pair[0], pair[1], false));
    // With no function to show what a signature is made of, it may be any element of its equation.
    if !graph.scheme.has("sign") && !graph.scheme.has("prove") {
        for [target, operand] in
            graph.flow.targets.iter().map(|pair| pair.map(|node| graph.shapes.core(node)))
        {
            parts.relate(target, operand, false);
        }
    }
    // One declaration gives the group of all these members.
    let mut seen = HashSet::new();
    for (_, node) in &graph.flow.declarations {
        let core = graph.shapes.core(*node);
        if seen.insert(core) {
            for &member in graph.shapes.members(core).values() {
                parts.relate(core, graph.shapes.core(member), false);
            }
        }
    }
    parts
}

/// An input's node. A member of a tuple has its name from some function, or is `tuple.position`.
fn node_of(graph: &Graph, name: &str) -> Option<Node> {
    let mut path = name.split('.');
    let (variable, flow) = (path.next()?, &graph.flow);
    let local = |function| flow.variables.get(&(function, variable));
    let node = local("verify").or(flow.globals.get(variable)).or(local("sign")).or(local("prove"));
    path.try_fold(*node?, |node, position| {
        Some(*graph.shapes.members(node).get(&position.parse().ok()?).unwrap_or(&node))
    })
}
