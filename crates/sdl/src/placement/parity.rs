//! A union-find that also knows whether two members of a set are in opposite groups.

use super::shapes::Node;

pub(super) struct Parity {
    /// Each node's parent, and whether it is opposite to it.
    links: Vec<(Node, bool)>,
}

impl Parity {
    pub(super) fn new(nodes: usize) -> Self {
        Self { links: (0..nodes).map(|node| (node, false)).collect() }
    }

    /// The root of a node's set, and whether the node is opposite to it.
    pub(super) fn find(&mut self, mut node: Node) -> (Node, bool) {
        let mut is_opposite = false;
        while self.links[node].0 != node {
            let (parent, first) = self.links[node];
            let (grandparent, second) = self.links[parent];
            self.links[node] = (grandparent, first != second);
            is_opposite ^= first != second;
            node = grandparent;
        }
        (node, is_opposite)
    }

    pub(super) fn root(&mut self, node: Node) -> Node {
        self.find(node).0
    }

    /// Records a relation. False if it contradicts the earlier ones, which then stand.
    pub(super) fn relate(&mut self, left: Node, right: Node, are_opposite: bool) -> bool {
        let ((left, first), (right, second)) = (self.find(left), self.find(right));
        let roots_are_opposite = first ^ second ^ are_opposite;
        if left != right {
            self.links[left.max(right)] = (left.min(right), roots_are_opposite);
        }
        left != right || !roots_are_opposite
    }
}
