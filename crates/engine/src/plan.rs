//! Which pairings a batch shares, and the order in which its claims are searched.
//!
//! Each term `e(P, Q)` is an edge between `P` and `Q`. The terms given to one vertex make a *star*,
//! which by bilinearity is one pairing of its centre with a weighted sum of its leaves.

use std::ops::Range;

use sigsieve_arith::{Group, Hashable, Pairing};

use crate::claims::{Claims, Element, Equations, Term};
use crate::cover;
use crate::weights::{Dice, WEIGHT_BITS};

/// The group of a star's leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leaves {
    InG1,
    InG2,
}

pub(crate) struct Star {
    pub(crate) centre: Element,
    pub(crate) leaves: Leaves,
    pub(crate) has_hashed_leaves: bool,
    pub(crate) distinct_leaves: usize,
    /// Its edges in [`Plan::edges`].
    pub(crate) edges: Range<usize>,
}

impl Star {
    /// Whether so many of its edges share a leaf that their multipliers are best added first.
    pub(crate) fn has_repeated_leaves(&self) -> bool {
        8 * self.distinct_leaves < 7 * self.edges.len()
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Edge {
    /// The place of its claim in [`Plan::order`].
    pub(crate) position: u32,
    pub(crate) term: u32,
}

/// The edges of one star that belong to a range of positions.
#[derive(Clone)]
pub(crate) struct Piece {
    pub(crate) star: usize,
    pub(crate) edges: Range<usize>,
}

pub(crate) struct Plan {
    /// The claims, with those of each large star next to each other.
    pub(crate) order: Vec<u32>,
    pub(crate) stars: Vec<Star>,
    /// By star, then position, then term.
    pub(crate) edges: Vec<Edge>,
    star_of_term: Vec<u32>,
}

impl Leaves {
    /// A term's leaf and centre.
    pub(crate) fn split<E: Pairing>(self, Term(p, q, _): &Term<E>) -> (Element, Element) {
        match self {
            Self::InG1 => (p.0, q.0),
            Self::InG2 => (q.0, p.0),
        }
    }
}

impl Plan {
    /// Plans for the claims `live`, ignoring the others.
    pub(crate) fn new<E: Pairing>(claims: &Claims<E>, live: Vec<u32>, dice: &impl Dice) -> Self {
        let equations = &claims.equations;
        let terms = || live.iter().flat_map(|&claim| equations.terms_of(claim));
        let first_of_g2 = claims.g1.len() as u32;
        let ends = |term: usize| {
            let Term(p, q, _) = &equations.terms[term].0;
            [claims.g1.number(p.0), first_of_g2 + claims.g2.number(q.0)]
        };
        let graph: Vec<_> = terms().map(ends).collect();
        let edge_costs = [leaf_cost::<E::G2>(), leaf_cost::<E::G1>()];
        let sides = cover::assign(centre_costs(claims, terms(), &graph), &graph, edge_costs);

        let mut stars: Vec<Star> = Vec::new();
        let mut star_of_vertex = vec![None; claims.g1.len() + claims.g2.len()];
        let mut star_of_term = vec![u32::MAX; equations.terms.len()];
        for ((term, ends), side) in terms().zip(graph).zip(sides) {
            let leaves = [Leaves::InG2, Leaves::InG1][usize::from(side)];
            let (leaf, centre) = leaves.split(&equations.terms[term].0);
            let index =
                *star_of_vertex[ends[usize::from(side)] as usize].get_or_insert_with(|| {
                    stars.push(Star {
                        centre,
                        leaves,
                        has_hashed_leaves: false,
                        distinct_leaves: 1,
                        edges: 0..0,
                    });
                    stars.len() as u32 - 1
                });
            star_of_term[term] = index;
            let star = &mut stars[index as usize];
            star.edges.end += 1;
            star.has_hashed_leaves |= matches!(leaf, Element::Hashed(_));
        }
        let mut plan = Self { order: live, stars, edges: Vec::new(), star_of_term };
        plan.sort_claims(equations, dice);
        plan.lay_out_edges(equations);
        plan.count_leaves(claims.g1.len() + claims.g2.len(), ends);
        plan
    }

    /// `ends` gives the two vertices of a term.
    fn count_leaves(&mut self, vertices: usize, ends: impl Fn(usize) -> [u32; 2]) {
        let mut last_star = vec![u32::MAX; vertices];
        for (star, index) in self.stars.iter_mut().zip(0..).filter(|(star, _)| star.edges.len() > 1)
        {
            let leaf =
                |edge: &Edge| ends(edge.term as usize)[usize::from(star.leaves == Leaves::InG2)];
            let is_new =
                |&leaf: &u32| std::mem::replace(&mut last_star[leaf as usize], index) != index;
            star.distinct_leaves =
                self.edges[star.edges.clone()].iter().map(leaf).filter(is_new).count();
        }
    }

    /// Orders the claims by their two largest shared stars, so that a range meets few stars, and at
    /// random within those, so that its bad rate is that of the rest whoever chose the input.
    fn sort_claims<E: Pairing>(&mut self, equations: &Equations<E>, dice: &impl Dice) {
        let key = |(&claim, shuffle): (&u32, u32)| {
            let ranks = self.star_of_term[equations.terms_of(claim)]
                .iter()
                .map(|&star| (self.stars[star as usize].edges.len(), star + 1))
                .filter(|&(degree, _)| degree > 1);
            let largest = ranks.clone().max().unwrap_or_default();
            let next = ranks.filter(|&rank| rank < largest).max().unwrap_or_default();
            [largest.1, next.1, shuffle, claim]
                .into_iter()
                .fold(0, |key, part| key << 32 | u128::from(part))
        };
        let mut keys: Vec<_> =
            self.order.iter().zip(dice.shuffle_keys(self.order.len())).map(key).collect();
        keys.sort_unstable();
        self.order = keys.into_iter().map(|key| key as u32).collect();
    }

    fn lay_out_edges<E: Pairing>(&mut self, equations: &Equations<E>) {
        let mut total = 0;
        for star in &mut self.stars {
            let degree = star.edges.len();
            star.edges = total..total;
            total += degree;
        }
        self.edges = vec![Edge::default(); total];
        for (position, &claim) in self.order.iter().enumerate() {
            for term in equations.terms_of(claim) {
                let edges = &mut self.stars[self.star_of_term[term] as usize].edges;
                self.edges[edges.end] = Edge { position: position as u32, term: term as u32 };
                edges.end += 1;
            }
        }
    }

    /// The positions from a star's first edge to its last.
    pub(crate) fn span(&self, star: &Star) -> Range<usize> {
        let edges = &self.edges[star.edges.clone()];
        edges[0].position as usize..edges[edges.len() - 1].position as usize + 1
    }

    /// All terms of the claims at `positions`, each in exactly one piece.
    pub(crate) fn pieces<E: Pairing>(
        &self,
        equations: &Equations<E>,
        positions: &Range<usize>,
    ) -> Vec<Piece> {
        let mut stars: Vec<_> = if positions.len() == self.order.len() {
            (0..self.stars.len() as u32).collect()
        } else {
            let terms =
                self.order[positions.clone()].iter().flat_map(|&claim| equations.terms_of(claim));
            terms.map(|term| self.star_of_term[term]).collect()
        };
        stars.sort_unstable();
        stars.dedup();
        let piece = |star: u32| {
            let all = self.stars[star as usize].edges.clone();
            let edges = &self.edges[all.clone()];
            let first_from =
                |at| all.start + edges.partition_point(|edge| (edge.position as usize) < at);
            Piece {
                star: star as usize,
                edges: first_from(positions.start)..first_from(positions.end),
            }
        };
        stars.into_iter().map(piece).collect()
    }
}

/// What one more leaf adds to a short weighted sum in `G`.
fn leaf_cost<G: Hashable>() -> u64 {
    (WEIGHT_BITS as f64 / 5.0 * G::costs().paired_add) as u64
}

/// The time of a star at each vertex, apart from its leaves: a pair in the Miller loop, the
/// doublings of its sum, and the end of a hash for a hashed centre and for hashed leaves.
fn centre_costs<E: Pairing>(
    claims: &Claims<E>,
    terms: impl Iterator<Item = usize>,
    graph: &[[u32; 2]],
) -> Vec<u64> {
    let pairing = E::costs();
    let doublings =
        [E::G2::costs(), E::G1::costs()].map(|leaves| WEIGHT_BITS as f64 * leaves.double);
    let mut costs = vec![(pairing.pair + doublings[0]) as u64; claims.g1.len()];
    costs.resize(claims.g1.len() + claims.g2.len(), (pairing.pair + doublings[1]) as u64);
    for &fixed in claims.lines.keys() {
        costs[claims.g1.len() + claims.g2.number(fixed) as usize] =
            (pairing.prepared_pair + doublings[1]) as u64;
    }
    let finishing = [E::G1::from_cover_cost() as u64, E::G2::from_cover_cost() as u64];
    let mut charged = vec![[false; 2]; costs.len()];
    for (term, ends) in terms.zip(graph) {
        let Term(p, q, _) = &claims.equations.terms[term].0;
        for (group, element) in [p.0, q.0].into_iter().enumerate() {
            for vertex in ends.map(|vertex| vertex as usize) {
                if matches!(element, Element::Hashed(_))
                    && !std::mem::replace(&mut charged[vertex][group], true)
                {
                    costs[vertex] += finishing[group];
                }
            }
        }
    }
    costs
}
