//! Gives each element of a symmetric scheme one group, or both where one will not do.
//!
//! The fewest copies are an odd cycle transversal, which is NP-hard, so the choice is greedy. It
//! finds a placement whenever the graph has one, and one without copies whenever there is such.

use std::collections::{BinaryHeap, HashMap};

use super::conflict::{Tie, explain};
use super::graph::Graph;
use super::parity::Parity;
use super::shapes::Node;
use crate::{Result, Type};

/// Where a value is placed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    /// It is no element of a source group.
    Neither,
    One(Type),
    Both,
}

/// By node.
pub(super) type Sides = Vec<Side>;

/// The file's own groups, if they make an asymmetric scheme.
pub(super) fn as_labelled(graph: &Graph) -> Option<Sides> {
    let mut parity = graph.families();
    let mut is_consistent = graph.opposites.iter().all(|&([a, b], _)| parity.relate(a, b, true));
    let mut root_is_in_g2 = HashMap::new();
    for &(node, ty) in &graph.labels {
        let (root, is_opposite) = parity.find(node);
        let wanted = is_opposite != (ty == Type::G2);
        is_consistent &= *root_is_in_g2.entry(root).or_insert(wanted) == wanted;
    }
    is_consistent.then(|| orient(graph, parity, &vec![false; graph.shapes.len()], &root_is_in_g2))
}

/// With `short_signatures`, keys get copies so that more of the signature can be in G1.
pub(super) fn afresh(graph: &Graph, short_signatures: bool) -> Result<Sides> {
    let nodes = graph.shapes.len();
    let pinned = (0..nodes).filter(|&node| graph.pins[node].is_some());
    let derived = pinned.flat_map(|node| graph.users[node].iter().map(move |&user| [node, user]));
    let ties: Vec<_> = (derived.chain(graph.alike.iter().copied()))
        .map(|ends| Tie { ends, opposed_at: None })
        .chain(graph.opposites.iter().map(|&(ends, span)| Tie { ends, opposed_at: Some(span) }))
        .collect();
    let mut parity = Parity::new(nodes);
    for (at, tie) in ties.iter().enumerate() {
        if !parity.relate(tie.ends[0], tie.ends[1], tie.opposed_at.is_some()) {
            return Err(explain(graph, &ties[..at], tie));
        }
    }
    if short_signatures {
        graph.signature.iter().for_each(|&node| _ = parity.relate(graph.signature[0], node, false));
    }

    // Everyone has both standard generators.
    let mut is_copied = vec![false; nodes];
    graph.flow.generators.values().for_each(|&generator| is_copied[generator] = true);
    for node in users_first(graph) {
        if is_copied[node] || join_users(graph, &mut parity, node) {
            continue;
        }
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut is_copied[node], true) {
                pending.extend(&graph.sources[node]);
            }
        }
    }
    Ok(orient(graph, parity, &is_copied, &HashMap::new()))
}

/// Puts a value in one group with all its users, if that contradicts nothing.
fn join_users(graph: &Graph, parity: &mut Parity, node: Node) -> bool {
    let mut seen = HashMap::new();
    let agree = graph.users[node].iter().chain([&node]).all(|&user| {
        let (root, is_opposite) = parity.find(user);
        *seen.entry(root).or_insert(is_opposite) == is_opposite
    });
    agree && graph.users[node].iter().all(|&user| parity.relate(node, user, false))
}

/// The elements, each after its users as far as loops allow. Among those that are ready the longest
/// list is first, since an early value is the least likely to need a copy.
fn users_first(graph: &Graph) -> Vec<Node> {
    let mut waiting: Vec<_> = graph.users.iter().map(Vec::len).collect();
    let mut elements = (0..waiting.len()).filter(|&node| graph.is_element[node]);
    // The operands of pairings and the like constrain nothing, so they go before any choice.
    let entry = |node: Node| (graph.users[node].is_empty(), graph.counts[node], node);
    let mut ready: BinaryHeap<_> =
        elements.clone().filter(|&node| waiting[node] == 0).map(entry).collect();
    let (mut order, mut is_done) = (Vec::new(), vec![false; waiting.len()]);
    while let Some(node) = ready.pop().map(|(.., node)| node).or_else(|| elements.next()) {
        if std::mem::replace(&mut is_done[node], true) {
            continue;
        }
        order.push(node);
        for &source in &graph.sources[node] {
            waiting[source] -= 1;
            ready.extend((waiting[source] == 0).then(|| entry(source)));
        }
    }
    order
}

/// Turns each component that is not `fixed` so that G1 has the most of the signature, then of the
/// hashes, and so that the most labels stay.
fn orient(
    graph: &Graph,
    mut parity: Parity,
    is_copied: &[bool],
    fixed: &HashMap<Node, bool>,
) -> Sides {
    let signature = graph.signature.iter().map(|&node| (0, node, graph.counts[node]));
    let hashes = graph.flow.hashes.values().map(|&(node, _)| (1, node, 1));
    let labels =
        graph.labels.iter().map(|&(node, ty)| (2, node, if ty == Type::G1 { 1 } else { -1 }));
    let mut votes_for_g1 = vec![[0; 3]; is_copied.len()];
    for (rank, node, weight) in signature.chain(hashes).chain(labels) {
        let (root, is_opposite) = parity.find(node);
        if !is_copied[node] {
            votes_for_g1[root][rank] += if is_opposite { -weight } else { weight };
        }
    }
    let side = |node| {
        let core = graph.shapes.core(node);
        let (root, is_opposite) = parity.find(core);
        let root_is_in_g2 = fixed.get(&root).copied().unwrap_or(votes_for_g1[root] < [0; 3]);
        match (graph.is_element[core], is_copied[core]) {
            (false, _) => Side::Neither,
            (true, true) => Side::Both,
            _ => Side::One(if root_is_in_g2 == is_opposite { Type::G1 } else { Type::G2 }),
        }
    };
    (0..is_copied.len()).map(side).collect()
}
