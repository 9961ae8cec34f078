//! The residue of a range of claims: the product of their equations, each raised to its weight.
//!
//! Weights stay the same throughout a search, so partial results can be used again:
//!
//! - the weighted sum of a whole star, also to get a large part of it by subtracting the rest;
//! - the Miller product of the stars that lie within one block of positions;
//! - finished hashes, and the lines of G2 values with many edges.

use std::collections::HashMap;
use std::ops::Range;

use indexmap::IndexMap;
use sigsieve_arith::msm::{self, runs};
use sigsieve_arith::{Group, Pair, Pairing, Partner, Threads};

use crate::claims::{Claims, Element, Factor, Term};
use crate::plan::{Leaves, Piece, Plan};
use crate::prices;
use crate::search::{Price, Tests};
use crate::side::Side;
use crate::weighted::{Mode, Weighted, merge};

/// The positions of a block. So many pairs share a Miller loop's squarings nearly as well as all.
pub(crate) const BLOCK: usize = 16;
/// Lines take 20 KB, which a star of this many edges is worth.
pub(crate) const EDGES_FOR_LINES: usize = 64;
/// The pairs of one thread's task.
const PAIRS_IN_TASK: usize = 128;
/// The pairs whose sums are in memory at once.
const PAIRS_IN_ROUND: usize = 4096;

type Target<E> = <<E as Pairing>::Gt as Group>::Point;
type StarSums<G> = HashMap<usize, <G as Group>::Point>;

pub(crate) struct Residues<'a, E: Pairing> {
    claims: &'a Claims<E>,
    batch: Weighted<'a, E>,
    threads: &'a Threads,
    g1: Side<'a, E::G1>,
    g2: Side<'a, E::G2>,
    lines: HashMap<usize, E::Lines>,
    /// For each star, the block that holds all its edges, if that block keeps a product.
    homes: Vec<Option<u32>>,
    block_products: HashMap<usize, E::Miller>,
}

impl<'a, E: Pairing> Residues<'a, E> {
    /// Every element of the plan's claims must be a member.
    pub(crate) fn new(
        claims: &'a Claims<E>,
        batch: Weighted<'a, E>,
        star_sums: (StarSums<E::G1>, StarSums<E::G2>),
        threads: &'a Threads,
    ) -> Self {
        let plan = batch.plan;
        let terms = || {
            plan.order
                .iter()
                .flat_map(|&claim| &claims.equations.terms[claims.equations.terms_of(claim)])
        };
        let g1 = Side::new(&claims.g1, terms().map(|(Term(p, ..), _)| p.0), star_sums.0, threads);
        let g2 = Side::new(&claims.g2, terms().map(|(Term(_, q, _), _)| q.0), star_sums.1, threads);
        let (lines, block_products) = (HashMap::new(), HashMap::new());
        Self { claims, batch, threads, g1, g2, lines, homes: homes(plan), block_products }
    }

    fn evaluate(&mut self, ranges: &[Range<usize>], mode: Mode) -> Vec<Target<E>> {
        // The products to compute: one for each range, then one for each block not yet known.
        let mut products = Vec::with_capacity(ranges.len());
        let mut new_blocks: IndexMap<usize, Vec<Piece>> = IndexMap::new();
        let blocks_within = |range: &Range<usize>| range.start.div_ceil(BLOCK)..range.end / BLOCK;
        for range in ranges {
            let mut own = Vec::new();
            for piece in self.batch.plan.pieces(self.batch.equations, range) {
                match self.homes[piece.star].map(|block| block as usize) {
                    Some(block) if blocks_within(range).contains(&block) => {
                        if !self.block_products.contains_key(&block) {
                            new_blocks.entry(block).or_default().push(piece);
                        }
                    }
                    _ => own.push(piece),
                }
            }
            products.push(own);
        }
        let (blocks, pieces): (Vec<_>, Vec<_>) = new_blocks.into_iter().unzip();
        products.extend(pieces);

        let mut values = self.miller_products(&products, mode);
        self.block_products.extend(blocks.into_iter().zip(values.split_off(ranges.len())));
        for (value, range) in values.iter_mut().zip(ranges) {
            let kept = blocks_within(range).filter_map(|block| self.block_products.get(&block));
            *value = kept.fold(*value, |product, block| product * *block);
        }
        let pairings = self.threads.map_chunks(&values, 16, E::finish);
        if self.batch.equations.factors.is_empty() {
            pairings
        } else {
            self.with_factors(&pairings, ranges, mode)
        }
    }

    fn miller_products(&mut self, products: &[Vec<Piece>], mode: Mode) -> Vec<E::Miller> {
        let share = products.iter().map(Vec::len).sum::<usize>().div_ceil(self.threads.count());
        let task_size = share.clamp(1, PAIRS_IN_TASK);
        let mut parts: Vec<(usize, &[Piece])> = Vec::new();
        for (owner, pieces) in products.iter().enumerate() {
            parts.extend(pieces.is_empty().then_some((owner, &pieces[..])));
            parts.extend(pieces.chunks(task_size).map(|part| (owner, part)));
        }
        let mut values: Vec<E::Miller> = Vec::with_capacity(products.len());
        for round in runs(parts.iter().map(|(_, part)| part.len()), PAIRS_IN_ROUND) {
            let (owners, parts): (Vec<_>, Vec<_>) = parts[round].iter().copied().unzip();
            for (owner, value) in owners.into_iter().zip(self.miller_round(&parts, task_size, mode))
            {
                match values.get_mut(owner) {
                    Some(product) => *product = *product * value,
                    None => values.push(value),
                }
            }
        }
        values
    }

    fn miller_round(&mut self, parts: &[&[Piece]], task_size: usize, mode: Mode) -> Vec<E::Miller> {
        if self.batch.plan.order.len() == 1 {
            // One claim gets one test, and may be an aggregate too large to keep anything of.
            self.g1.forget();
            self.g2.forget();
        }
        let stars = &self.batch.plan.stars;
        let pieces: Vec<_> = parts.iter().copied().flatten().collect();
        let centres = |leaves| {
            let stars = pieces.iter().map(|piece| &stars[piece.star]);
            stars.filter(move |star| star.leaves == leaves).map(|star| star.centre)
        };
        let (in_g1, in_g2) = self.threads.join(
            || {
                self.g1.finish_hashes(centres(Leaves::InG2));
                self.batch.fold(&mut self.g1, Leaves::InG1, &pieces, mode)
            },
            || {
                self.g2.finish_hashes(centres(Leaves::InG1));
                self.batch.fold(&mut self.g2, Leaves::InG2, &pieces, mode)
            },
        );
        for (index, star) in pieces.iter().map(|piece| (piece.star, &stars[piece.star])) {
            if star.leaves == Leaves::InG1 && star.edges.len() >= EDGES_FOR_LINES {
                self.lines.entry(index).or_insert_with(|| E::lines(self.g2.point(star.centre)));
            }
        }

        let (mut in_g1, mut in_g2) = (in_g1.iter(), in_g2.iter());
        let mut pair = |piece: &Piece| -> Pair<'_, E> {
            let centre = stars[piece.star].centre;
            if stars[piece.star].leaves == Leaves::InG2 {
                return (
                    self.g1.point(centre),
                    Partner::Point(in_g2.next().expect("a sum a piece")),
                );
            }
            let lines = self
                .claims
                .lines
                .get(&centre)
                .map(|lines| &**lines)
                .or(self.lines.get(&piece.star));
            let partner = lines.map_or(Partner::Point(self.g2.point(centre)), Partner::Lines);
            (in_g1.next().expect("a sum a piece"), partner)
        };
        let pairs: Vec<Vec<_>> =
            parts.iter().map(|part| part.iter().map(&mut pair).collect()).collect();
        let tasks = runs(pairs.iter().map(Vec::len), task_size);
        self.threads.map(&tasks, |task| E::miller_loops(&pairs[task.clone()])).concat()
    }

    /// Multiplies each range's pairings by its GT factors, with one power for each distinct base.
    fn with_factors(
        &self,
        pairings: &[Target<E>],
        ranges: &[Range<usize>],
        mode: Mode,
    ) -> Vec<Target<E>> {
        let powers = |range: &Range<usize>| -> Vec<_> {
            let factors = range.clone().flat_map(|position| {
                let factors = self.batch.equations.factors_of(self.batch.plan.order[position]);
                factors.iter().map(move |(Factor(base, exponent), equation)| {
                    (base.0, exponent.times(self.batch.weight(mode, position, *equation)))
                })
            });
            let power = |(Element::Point(index) | Element::Hashed(index), exponent)| {
                (self.claims.gt.0.get(index), exponent)
            };
            merge::<E::Scalar>(factors).into_iter().map(power).collect()
        };
        let powers: Vec<_> = ranges.iter().map(powers).collect();
        let products =
            msm::sums::<E::Gt>(&powers.iter().map(Vec::as_slice).collect::<Vec<_>>(), self.threads);
        let joined = products
            .iter()
            .zip(pairings)
            .map(|(factors, pairings)| E::Gt::add_point(factors, pairings));
        E::Gt::normalize(&joined.collect::<Vec<_>>())
    }
}

/// The block of each star that lies in one, where there are enough of those to share a loop.
fn homes(plan: &Plan) -> Vec<Option<u32>> {
    let block = |span: Range<usize>| {
        (span.start / BLOCK == (span.end - 1) / BLOCK).then_some(span.start / BLOCK)
    };
    let blocks = || plan.stars.iter().map(|star| block(plan.span(star)));
    let mut residents = vec![0; plan.order.len().div_ceil(BLOCK)];
    blocks().flatten().for_each(|block| residents[block] += 1);
    let is_crowded = |&block: &usize| residents[block] >= BLOCK / 2;
    blocks().map(|block| block.filter(is_crowded).map(|block| block as u32)).collect()
}

impl<E: Pairing> Tests for Residues<'_, E> {
    type Residue = Target<E>;

    fn len(&self) -> usize {
        self.batch.plan.order.len()
    }

    fn residues(&mut self, ranges: &[Range<usize>]) -> Vec<Target<E>> {
        self.evaluate(ranges, Mode::Weighted)
    }

    fn hold_alone(&mut self, positions: &[usize]) -> Vec<bool> {
        let ranges: Vec<_> = positions.iter().map(|&position| position..position + 1).collect();
        self.evaluate(&ranges, Mode::Alone).iter().map(Self::is_neutral).collect()
    }

    fn is_neutral(residue: &Target<E>) -> bool {
        *residue == E::Gt::IDENTITY
    }

    fn quotient(whole: &Target<E>, part: &Target<E>) -> Target<E> {
        E::Gt::normalize(&[E::Gt::add_point(&E::Gt::lift(whole), &E::Gt::negate(part))])[0]
    }

    fn price(&self, size: usize) -> Price {
        prices::in_groups::<E>(self.batch.plan, &self.homes, size)
    }

    fn price_alone(&self) -> f64 {
        prices::alone::<E>(self.batch.plan)
    }
}
