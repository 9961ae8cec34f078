//! Which values are one and the same, and which are lists or tuples of others, by unification.

use std::collections::{BTreeMap, HashSet};

use crate::limits::NESTING;

/// A variable, a member of a list or tuple, or the value of an expression.
pub(super) type Node = usize;

#[derive(Default)]
struct Shape {
    /// By position, for as long as they can be told apart.
    members: BTreeMap<usize, Node>,
    /// What stands for all members once they cannot.
    every: Option<Node>,
    is_packed: bool,
    is_indexed: bool,
}

#[derive(Default)]
pub(super) struct Unifier {
    parents: Vec<Node>,
    shapes: Vec<Shape>,
}

impl Unifier {
    pub(super) fn fresh(&mut self) -> Node {
        self.parents.push(self.shapes.len());
        self.shapes.push(Shape::default());
        self.shapes.len() - 1
    }

    fn root(&mut self, mut node: Node) -> Node {
        while self.parents[node] != node {
            self.parents[node] = self.parents[self.parents[node]];
            node = self.parents[node];
        }
        node
    }

    fn shape(&mut self, node: Node) -> &mut Shape {
        let root = self.root(node);
        &mut self.shapes[root]
    }

    pub(super) fn is_indexed(&mut self, node: Node) -> bool {
        self.shape(node).is_indexed
    }

    /// A member that is packed or unpacked, or else read by a literal index.
    pub(super) fn member(&mut self, tuple: Node, position: usize, is_packed: bool) -> Node {
        let fresh = self.fresh();
        let shape = self.shape(tuple);
        shape.is_packed |= is_packed;
        shape.is_indexed |= !is_packed;
        shape.every.unwrap_or_else(|| *shape.members.entry(position).or_insert(fresh))
    }

    /// Any member of a list. If it was a tuple, its members become one.
    pub(super) fn every(&mut self, list: Node) -> Node {
        let (uniform, every) = (self.fresh(), self.fresh());
        self.shapes[uniform].every = Some(every);
        self.unify(list, uniform);
        every
    }

    pub(super) fn unify(&mut self, left: Node, right: Node) {
        let mut pending = vec![(left, right)];
        while let Some((left, right)) = pending.pop() {
            let (mut kept, mut merged) = (self.root(left), self.root(right));
            if kept == merged {
                continue;
            }
            if self.shapes[kept].members.len() < self.shapes[merged].members.len() {
                (kept, merged) = (merged, kept);
            }
            self.parents[merged] = kept;
            let merged = std::mem::take(&mut self.shapes[merged]);
            let kept = &mut self.shapes[kept];
            kept.is_packed |= merged.is_packed;
            kept.is_indexed |= merged.is_indexed;
            for (position, member) in merged.members {
                pending.push((*kept.members.entry(position).or_insert(member), member));
            }
            pending.extend(kept.every.zip(merged.every));
            kept.every = kept.every.or(merged.every);
            if let Some(every) = kept.every {
                let members = std::mem::take(&mut kept.members);
                pending.extend(members.into_values().map(|member| (every, member)));
            }
        }
    }

    pub(super) fn finish(mut self) -> Shapes {
        // What is indexed but never packed is a list, and has one type.
        for node in 0..self.parents.len() {
            let shape = self.shape(node);
            if !shape.is_packed && !shape.members.is_empty() {
                self.every(node);
            }
        }
        let mut cores = vec![None; self.parents.len()];
        for start in 0..cores.len() {
            let (mut node, mut lists) = (start, Vec::new());
            let (core, mut depth) = loop {
                node = self.root(node);
                match (cores[node], self.shapes[node].every) {
                    (Some(known), _) => break known,
                    (None, None) => break (node, 0),
                    (None, Some(every)) => {
                        // Only a list that is its own member meets this entry again.
                        cores[node] = Some((node, NESTING));
                        lists.push(std::mem::replace(&mut node, every));
                    }
                }
            };
            cores[node] = Some((core, depth));
            for list in lists.into_iter().rev() {
                depth += 1;
                cores[list] = Some((core, depth));
            }
            cores[start] = cores[self.root(start)];
        }
        Shapes {
            cores: cores.into_iter().flatten().collect(),
            members: self.shapes.into_iter().map(|shape| shape.members).collect(),
        }
    }
}

/// The outcome. A list is in the group of its members, so its *core* stands for it: the single
/// value or the tuple that is left when all levels of lists are taken off.
pub(super) struct Shapes {
    cores: Vec<(Node, usize)>,
    members: Vec<BTreeMap<usize, Node>>,
}

impl Shapes {
    pub(super) fn len(&self) -> usize {
        self.cores.len()
    }

    pub(super) fn core(&self, node: Node) -> Node {
        self.cores[node].0
    }

    /// The levels of lists around the core.
    pub(super) fn depth(&self, node: Node) -> usize {
        self.cores[node].1
    }

    /// Those of the core, by position.
    pub(super) fn members(&self, node: Node) -> &BTreeMap<usize, Node> {
        &self.members[self.core(node)]
    }

    /// Whether the core is one.
    pub(super) fn is_tuple(&self, node: Node) -> bool {
        !self.members(node).is_empty()
    }

    /// The single values within a value, without what has been `seen`.
    pub(super) fn leaves(&self, node: Node, seen: &mut HashSet<Node>) -> Vec<Node> {
        let (mut pending, mut leaves) = (vec![node], Vec::new());
        while let Some(node) = pending.pop() {
            if seen.insert(self.core(node)) {
                pending.extend(self.members(node).values());
                leaves.extend((!self.is_tuple(node)).then(|| self.core(node)));
            }
        }
        leaves
    }
}
