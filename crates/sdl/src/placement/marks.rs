//! The places in a text that depend on the group of a value.

use std::cmp::Reverse;

use super::shapes::Node;
use crate::{Span, Type};

#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) span: Span,
    pub(super) site: Site,
    pub(super) node: Node,
}

/// What stands at a mark.
#[derive(Clone, Copy)]
pub(super) enum Site {
    /// With its target and value. It is written twice if they have two copies.
    Assignment { parts: [Span; 2] },
    /// A parameter, argument, output or member of a tuple. Its second copy follows it.
    Listed { tuple: Option<Node> },
    /// An exponent or a test that both copies share.
    Common { is_random: bool, is_in_fold: bool },
    /// `random(G1)`.
    Draw { is_in_fold: bool },
    /// A variable, whose copy in the group of `user` is meant.
    Name { user: Node },
    /// A literal index, which the copies of earlier members shift.
    Position { tuple: Node, position: usize, user: Node },
    /// The name of a source group.
    Label(Type),
}

/// In the order of the text, each before those within it. Equations share text with the functions
/// that are made of them, so some marks come twice.
pub(super) fn sorted(marks: &[Mark]) -> Vec<Mark> {
    let key = |mark: &Mark| {
        let rank = match mark.site {
            Site::Assignment { .. } => 0,
            Site::Listed { .. } => 1,
            Site::Common { .. } => 2,
            Site::Draw { .. } => 3,
            Site::Name { .. } | Site::Position { .. } | Site::Label(_) => 4,
        };
        (mark.span.start, Reverse(mark.span.end), rank)
    };
    let mut marks = marks.to_vec();
    marks.sort_by_key(key);
    marks.dedup_by_key(|mark| key(mark));
    marks
}
