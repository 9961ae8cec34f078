//! Weights applied to a plan: what each leaf is multiplied by, and the sums of stars.

use indexmap::IndexMap;
use sigsieve_arith::msm::Multiplier;
use sigsieve_arith::{Hashable, Pairing, ScalarField};

use crate::claims::{Element, Equations, Term};
use crate::plan::{Leaves, Piece, Plan, Star};
use crate::side::{Request, Side};

/// A batch whose plan and weights are fixed.
pub(crate) struct Weighted<'a, E: Pairing> {
    pub(crate) equations: &'a Equations<E>,
    pub(crate) plan: &'a Plan,
    /// One for each equation.
    pub(crate) weights: &'a [Multiplier],
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Weighted,
    /// Each range is one claim. If that has one equation, it needs no weight.
    Alone,
}

impl<E: Pairing> Weighted<'_, E> {
    /// A star's terms, each with the number of its equation.
    pub(crate) fn terms(&self, star: &Star) -> impl Iterator<Item = &(Term<E>, u32)> {
        self.plan.edges[star.edges.clone()]
            .iter()
            .map(|edge| &self.equations.terms[edge.term as usize])
    }

    pub(crate) fn weight(&self, mode: Mode, position: usize, equation: u32) -> Multiplier {
        if mode == Mode::Alone && self.equations.count_in(self.plan.order[position]) == 1 {
            return Multiplier::ONE;
        }
        self.weights[equation as usize]
    }

    fn leaf(&self, mode: Mode, leaves: Leaves, edge: usize) -> (Element, Multiplier) {
        let edge = self.plan.edges[edge];
        let (term, equation) = &self.equations.terms[edge.term as usize];
        (leaves.split(term).0, term.2.times(self.weight(mode, edge.position as usize, *equation)))
    }

    /// The weighted sums of the leaves of those pieces whose leaves are in `side`'s group.
    pub(crate) fn fold<G: Hashable>(
        &self,
        side: &mut Side<'_, G>,
        leaves: Leaves,
        pieces: &[&Piece],
        mode: Mode,
    ) -> Vec<G::Point> {
        let pieces = || pieces.iter().filter(|piece| self.plan.stars[piece.star].leaves == leaves);
        let all_edges = |piece: &Piece| self.plan.stars[piece.star].edges.clone();
        let request = |&piece: &&Piece| {
            let all = all_edges(piece);
            let is_most = mode == Mode::Weighted && 2 * piece.edges.len() > all.len();
            let (start, added, removed) = match side.star_sums.get(&piece.star).filter(|_| is_most)
            {
                Some(whole) => {
                    (*whole, 0..0, (all.start..piece.edges.start).chain(piece.edges.end..all.end))
                }
                None => (G::IDENTITY, piece.edges.clone(), (0..0).chain(0..0)),
            };
            let leaf = move |edge| self.leaf(mode, leaves, edge);
            let removed = removed.map(leaf).map(|(element, multiplier)| (element, -multiplier));
            let mut terms = added.map(leaf).chain(removed);
            let merged = match self.plan.stars[piece.star].has_repeated_leaves() {
                true => merge::<E::Scalar>(&mut terms),
                false => Vec::new(),
            };
            Request { start, terms: terms.chain(merged) }
        };
        let sums = side.sums(pieces().map(request));
        if mode == Mode::Weighted {
            let whole = pieces().zip(&sums).filter(|(piece, _)| piece.edges == all_edges(piece));
            side.star_sums.extend(whole.map(|(piece, sum)| (piece.star, *sum)));
        }
        sums
    }
}

/// One term for each distinct leaf or base. Those are members, and a sum of hashes is mapped into
/// the subgroup before it is used, so multipliers can be added modulo the order.
pub(crate) fn merge<S: ScalarField>(
    terms: impl Iterator<Item = (Element, Multiplier)>,
) -> Vec<(Element, Multiplier)> {
    let mut sums: IndexMap<Element, S> = IndexMap::new();
    for (leaf, multiplier) in terms {
        let more = S::reduce(&multiplier);
        sums.entry(leaf).and_modify(|sum| *sum = *sum + more).or_insert(more);
    }
    sums.into_iter().map(|(leaf, sum)| (leaf, sum.multiplier())).collect()
}
