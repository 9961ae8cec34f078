//! Says why a scheme has no placement: an odd cycle of values that exist only once.

use std::collections::VecDeque;

use super::graph::{Graph, Pin, Reason};
use super::shapes::Node;
use crate::{Diagnostic, Span};

/// More pairings than this would hide the point.
const PAIRINGS_SHOWN: usize = 8;

/// Two values in one group, or in opposite ones.
pub(super) struct Tie {
    pub(super) ends: [Node; 2],
    pub(super) opposed_at: Option<Span>,
}

/// The error for the tie `last`, which contradicts the `earlier` ones.
pub(super) fn explain(graph: &Graph, earlier: &[Tie], last: &Tie) -> Diagnostic {
    let mut cycle = path(graph.shapes.len(), earlier, last.ends);
    cycle.insert(0, last);
    let pins = cycle.iter().flat_map(|tie| tie.ends).filter_map(|node| graph.pins[node]);
    let Pin { reason, span } = pins
        .min_by_key(|pin| pin.reason as u8)
        .unwrap_or(Pin { reason: Reason::Result, span: last.opposed_at.unwrap_or_default() });
    let (what, help) = wording(reason);
    let error = Diagnostic::error(
        span,
        format!("{what} is needed in both G1 and G2, and cannot be duplicated"),
    );
    let places = cycle.iter().filter_map(|tie| tie.opposed_at).take(PAIRINGS_SHOWN);
    places.fold(error.help(help), |error, place| {
        let is_hash = graph.flow.hashes.values().any(|&(_, span)| span == place);
        let text = match is_hash {
            true => "only its group tells this hash from another with the same tag",
            false => "this pairing needs its operands in opposite groups",
        };
        error.label(place, text)
    })
}

fn wording(reason: Reason) -> (&'static str, &'static str) {
    match reason {
        Reason::Hash => (
            "the output of this hash",
            "nobody knows its logarithm; hashes with one tag are one function, so give independent ones their own tags, as in H(x, G1, 'TAG')",
        ),
        Reason::Signature => (
            "an element of this signature",
            "send it in both groups under two names, and add an equation that ties them, as in `e(s, generator(G2)) == e(generator(G1), t)`",
        ),
        Reason::NoKey => (
            "this input, which is no part of a key,",
            "if a setup or a key holds it, list it under `constant` or `public` alone",
        ),
        Reason::Result => (
            "the result of this function",
            "write the function's body in place of the call, or use a second function for the other group",
        ),
        Reason::Unpacked => ("a member of this list", "read the members by index, as in `v#i`"),
        Reason::Appended => ("a member of this list", "set the members by index, as in `v#i := x`"),
        Reason::HashedTuple => {
            ("a member of this hashed tuple", "hash the members by name, as in `concat{a, b}`")
        }
    }
}

/// The fewest ties that lead from one value to another.
fn path(nodes: usize, ties: &[Tie], [start, goal]: [Node; 2]) -> Vec<&Tie> {
    let mut neighbours = vec![Vec::new(); nodes];
    for tie @ &Tie { ends: [left, right], .. } in ties {
        neighbours[left].push((right, tie));
        neighbours[right].push((left, tie));
    }
    let (mut reached_by, mut queue) = (vec![None; nodes], VecDeque::from([start]));
    while let Some(node) = queue.pop_front() {
        for &(next, tie) in &neighbours[node] {
            if next != start && reached_by[next].is_none() {
                reached_by[next] = Some((node, tie));
                queue.push_back(next);
            }
        }
    }
    let steps = std::iter::successors(reached_by[goal], |&(node, _)| reached_by[node]);
    steps.map(|(_, tie)| tie).collect()
}
