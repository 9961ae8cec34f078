//! What a placement has to respect: the values that go together, and those that exist only once.

use std::collections::{HashMap, HashSet};

use super::flow::Flow;
use super::parity::Parity;
use super::shapes::{Node, Shapes};
use crate::description::Role;
use crate::syntax::File;
use crate::{Description, Span, Type};

/// Why a value cannot have a copy in each group.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason {
    Hash,
    Signature,
    NoKey,
    Result,
    Unpacked,
    Appended,
    HashedTuple,
}

#[derive(Clone, Copy)]
pub(super) struct Pin {
    pub(super) reason: Reason,
    pub(super) span: Span,
}

/// The nodes in its own fields are cores. Those in `flow` need not be.
pub(super) struct Graph<'a> {
    pub(super) scheme: &'a Description,
    pub(super) flow: Flow<'a>,
    pub(super) shapes: Shapes,
    /// For each value, its factors and bases, and what it is a factor or base of.
    pub(super) sources: Vec<Vec<Node>>,
    pub(super) users: Vec<Vec<Node>>,
    /// The operands of pairings, and hashes that only their groups keep apart.
    pub(super) opposites: Vec<([Node; 2], Span)>,
    /// Hashed values that may be equal, and then need equal bytes.
    pub(super) alike: Vec<[Node; 2]>,
    pub(super) labels: Vec<(Node, Type)>,
    /// Whether a value is in G1 or G2.
    pub(super) is_element: Vec<bool>,
    /// Why a value, or one that it is made of, exists only once.
    pub(super) pins: Vec<Option<Pin>>,
    pub(super) signature: Vec<Node>,
    /// About how many elements a value stands for.
    pub(super) counts: Vec<i64>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(scheme: &'a Description, file: &'a File) -> Self {
        let (flow, shapes) = Flow::of(scheme, file);
        let core = |node| shapes.core(node);
        let nodes = shapes.len();
        let (mut sources, mut users) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
        for (user, source) in flow.sources.iter().map(|&(user, source)| (core(user), core(source)))
        {
            if user != source && !shapes.is_tuple(user) && !shapes.is_tuple(source) {
                sources[user].push(source);
                users[source].push(user);
            }
        }
        let namesakes = flow.hashes.iter().filter_map(|((tag, ty), &(hash, span))| {
            let (other, _) =
                flow.hashes.get(&(tag.clone(), Type::G2)).filter(|_| *ty == Type::G1)?;
            Some(([hash, *other], span))
        });
        let opposites = namesakes.chain(flow.pairings.iter().copied());
        let mut graph = Self {
            scheme,
            sources,
            users,
            opposites: opposites.map(|(pair, span)| (pair.map(core), span)).collect(),
            alike: Vec::new(),
            labels: flow.labels.iter().map(|&(node, ty)| (core(node), ty)).collect(),
            is_element: Vec::new(),
            pins: vec![None; nodes],
            signature: Vec::new(),
            counts: vec![1; nodes],
            flow,
            shapes,
        };
        let mut families = graph.families();
        graph.find_elements(&mut families);
        graph.count_elements();
        graph.pin_origins();
        graph.tie_encodings(&mut families);
        graph.spread_pins();
        graph
    }

    /// The sets of values that are multiplied, compared or derived from each other.
    pub(super) fn families(&self) -> Parity {
        let mut families = Parity::new(self.shapes.len());
        for (user, sources) in self.sources.iter().enumerate() {
            sources.iter().for_each(|&source| _ = families.relate(user, source, false));
        }
        families
    }

    fn find_elements(&mut self, families: &mut Parity) {
        let declared = self.flow.declarations.iter().map(|(line, node)| (*node, line.group));
        let (tuples, singles): (Vec<_>, Vec<_>) =
            declared.partition(|&(node, _)| self.shapes.is_tuple(node));
        self.labels.extend(singles.into_iter().map(|(node, ty)| (self.shapes.core(node), ty)));
        let known = self.labels.iter().map(|&(node, _)| node);
        let known = known.chain(self.opposites.iter().flat_map(|&(pair, _)| pair));
        let roots: HashSet<_> = known.map(|node| families.root(node)).collect();
        self.is_element = (0..self.shapes.len())
            .map(|node| roots.contains(&families.root(node)) && !self.shapes.is_tuple(node))
            .collect();
        // A tuple that is declared as a list of a group may have scalars too.
        let mut seen = HashSet::new();
        for (tuple, ty) in tuples {
            let leaves = self.shapes.leaves(tuple, &mut seen).into_iter();
            self.labels.extend(leaves.filter(|&leaf| self.is_element[leaf]).map(|leaf| (leaf, ty)));
        }
    }

    fn count_elements(&mut self) {
        for (name, &node) in &self.flow.globals {
            let lengths = self.scheme.declared.get(*name).map_or(&[][..], |line| &line.lengths);
            let stated = lengths.iter().filter_map(|length| self.scheme.constant(length, None));
            let least = if self.shapes.depth(node) > 0 { 2 } else { 1 };
            let count = stated.fold(1, i128::saturating_mul).clamp(least, i32::MAX.into());
            let known = &mut self.counts[self.shapes.core(node)];
            *known = (count as i64).max(*known);
        }
    }

    fn pin(&mut self, node: Node, reason: Reason, span: Span) {
        self.pins[self.shapes.core(node)].get_or_insert(Pin { reason, span });
    }

    /// The single values that have one of these roles, each with the place that says so.
    fn with_role(&self, roles: &[Role]) -> Vec<(Node, Span)> {
        let (mut seen, mut found) = (HashSet::new(), Vec::new());
        for (_, word) in self.scheme.roles.iter().filter(|(role, _)| roles.contains(role)) {
            if let Some(&node) = self.flow.globals.get(&*word.text) {
                let leaves = self.shapes.leaves(node, &mut seen);
                found.extend(leaves.into_iter().map(|leaf| (leaf, word.span)));
            }
        }
        found
    }

    fn pin_origins(&mut self) {
        for (hash, span) in Vec::from_iter(self.flow.hashes.values().copied()) {
            self.pin(hash, Reason::Hash, span);
        }
        for (leaf, span) in self.with_role(&[Role::Signature]) {
            self.pin(leaf, Reason::Signature, span);
            self.signature.push(leaf);
        }
        for (leaf, span) in self.with_role(&[Role::Message, Role::Context]) {
            self.pin(leaf, Reason::NoKey, span);
        }
        // Only a key's copies are ever checked, so an input that may be no part of one has none.
        let keys = self.with_role(&[Role::Constant, Role::Public]);
        let mut seen: HashSet<_> = keys.into_iter().map(|(leaf, _)| leaf).collect();
        for (function, word) in self.flow.inputs.clone() {
            let makes = |function| self.scheme.assigns(function, &word.text);
            if !matches!(function, "verify" | "wellformed") || makes("setup") || makes("keygen") {
                continue;
            }
            let is_signed = makes("sign");
            for leaf in self.shapes.leaves(self.flow.globals[&*word.text], &mut seen) {
                self.signature.extend((is_signed && self.pins[leaf].is_none()).then_some(leaf));
                self.pin(
                    leaf,
                    if is_signed { Reason::Signature } else { Reason::NoKey },
                    word.span,
                );
            }
        }
        self.signature.retain(|&leaf| self.is_element[leaf]);
        for (node, Pin { reason, span }) in std::mem::take(&mut self.flow.pins) {
            self.pin(node, reason, span);
        }
    }

    /// The signer may hash `g^k` where the verifier hashes `g^s * X^c`. So all that is hashed of
    /// one family is in one group, apart from the signature's elements, which both sides have.
    fn tie_encodings(&mut self, families: &mut Parity) {
        if let [first, second] = Vec::from_iter(self.flow.generators.values().copied())[..] {
            families.relate(first, second, false);
        }
        let spans: HashMap<_, _> = self.flow.encoded.iter().copied().collect();
        let mut encoded: Vec<_> = self.flow.encoded.iter().map(|&(user, _)| user).collect();
        let mut seen = HashSet::new();
        for (user, source) in std::mem::take(&mut self.flow.sources) {
            if let Some(&span) = spans.get(&user).filter(|_| self.shapes.is_tuple(source)) {
                for leaf in self.shapes.leaves(source, &mut seen) {
                    self.pin(leaf, Reason::HashedTuple, span);
                    encoded.push(leaf);
                }
            }
        }
        let signature: HashSet<_> = self.signature.iter().collect();
        let mut first = vec![None; self.shapes.len()];
        for node in encoded.into_iter().filter(|&node| self.is_element[node]) {
            let is_sent = signature.contains(&node)
                || matches!(&self.sources[node][..], [source] if signature.contains(source));
            if !is_sent {
                self.alike.push([*first[families.root(node)].get_or_insert(node), node]);
            }
        }
    }

    fn spread_pins(&mut self) {
        let mut pending: Vec<_> =
            (0..self.pins.len()).filter(|&node| self.pins[node].is_some()).collect();
        while let Some(node) = pending.pop() {
            for &user in &self.users[node] {
                if self.pins[user].is_none() {
                    self.pins[user] = self.pins[node];
                    pending.push(user);
                }
            }
        }
    }
}
