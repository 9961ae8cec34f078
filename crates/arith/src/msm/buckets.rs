//! Pippenger's bucket method, for long sums.
//!
//! Write each multiplier as `k = Σⱼ dⱼ·2^(cj)` with signed digits. Bucket `(j, m)` is the sum of
//! `±P` over the points whose digit `dⱼ` is `±m`. Then `Σ k·P = Σⱼ 2^(cj) Σₘ m·bucket(j, m)`.
//! Filling costs one addition a point and window; the total costs two a bucket.

use super::Term;
use super::bins::{self, Placement, runs};
use super::multiplier::digit_count;
use crate::{Group, Limbs, Threads};

/// The widest window. Wider ones never won on sums that fit in the default memory.
const MAX_WIDTH: usize = 15;

/// Short sums fill several windows together, so that their additions share inversions.
const PLACEMENTS_AT_ONCE: usize = 8192;

/// How multipliers are cut into digits.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The greatest length of a multiplier.
    pub bits: usize,
    /// The bits of one window, from 1 to 15.
    pub width: usize,
}

impl Layout {
    /// Every layout for multipliers of this length.
    pub fn all(bits: usize) -> impl Iterator<Item = Self> {
        (1..=MAX_WIDTH).map(move |width| Self { bits, width })
    }

    fn windows(self) -> usize {
        digit_count(self.bits, self.width)
    }

    fn per_window(self) -> usize {
        1 << (self.width - 1)
    }

    /// How many buckets can be in use. The top window may be narrower than the others.
    pub fn buckets(self) -> usize {
        let full = self.windows() - 1;
        full * self.per_window() + (1 << (self.bits - full * self.width))
    }

    /// The time of [`Buckets::fill`] in nanoseconds.
    pub fn fill_cost<G: Group>(self, count: usize) -> f64 {
        // The first point in a bucket needs no addition.
        let additions = count - count.min(self.per_window()) / 2;
        (self.windows() * additions) as f64 * G::costs().paired_add
    }

    /// The time of [`Buckets::total`] in nanoseconds.
    pub fn total_cost<G: Group>(self) -> f64 {
        let costs = G::costs();
        2.0 * self.buckets() as f64 * costs.paired_add
            + self.bits as f64 * (costs.double + costs.add)
    }
}

/// The filled buckets of one sum.
pub struct Buckets<G: Group> {
    layout: Layout,
    /// Bucket `(j, m)` is at `j * per_window + m - 1`.
    sums: Vec<G::Point>,
}

impl<G: Group> Buckets<G> {
    /// Puts every point, by itself, in the buckets that the digits of its multiplier name.
    pub fn fill(terms: &[Term<'_, G, impl Limbs>], layout: Layout, threads: &Threads) -> Self {
        assert!(terms.iter().all(|(_, multiplier)| multiplier.bits() <= layout.bits));
        let per_window = layout.per_window();
        let rounds = runs((0..layout.windows()).map(|_| terms.len()), PLACEMENTS_AT_ONCE);
        let sums = threads.map(&rounds, |windows| {
            let mut placements = Vec::with_capacity(terms.len() * windows.len());
            for (point, multiplier) in terms {
                for window in windows.clone() {
                    let digit = multiplier.digit(window, layout.width);
                    if let Some(place) = (digit.unsigned_abs() as usize).checked_sub(1) {
                        let bin = (window - windows.start) * per_window + place;
                        placements.push(Placement {
                            bin: bin as u32,
                            point: *point,
                            negative: digit < 0,
                        });
                    }
                }
            }
            bins::sums::<G>(windows.len() * per_window, &placements, threads)
        });
        Self { layout, sums: sums.concat() }
    }

    /// The sums in the buckets, but for those that are the identity.
    pub fn occupied(&self) -> impl Iterator<Item = &G::Point> {
        self.sums.iter().filter(|&sum| *sum != G::IDENTITY)
    }

    /// The multi-scalar sum.
    ///
    /// Bit by bit from the top, the buckets whose number `m` has that bit are summed for Horner's
    /// rule, and then added to the buckets without it. All of that can share inversions.
    pub fn total(self, threads: &Threads) -> G::Sum {
        let Layout { width, .. } = self.layout;
        let per_window = self.layout.per_window();
        let windows: Vec<_> = self.sums.chunks(per_window).collect();
        let at_once = (PLACEMENTS_AT_ONCE / per_window).max(1);
        let by_bit = threads.map_chunks(&windows, at_once, |windows| {
            let mut work = windows.concat();
            let starts = || (0..windows.len()).map(|window| window * per_window);
            for bit in (0..width - 1).rev() {
                let with_bit = |start: usize| (1..1 << bit).map(move |m| (start + m - 1) as u32);
                let pairs: Vec<_> =
                    starts().flat_map(with_bit).map(|low| [low, low + (1 << bit)]).collect();
                G::add_pairs(&mut work, &pairs);
            }
            // What now stands at numbers 2^b to 2^(b+1) - 1 has the weight 2^b.
            let place = |(index, point): (usize, _)| {
                let bit = (index % per_window + 1).ilog2() as usize;
                Placement { bin: (index / per_window * width + bit) as u32, point, negative: false }
            };
            let placements: Vec<_> = work.iter().enumerate().map(place).collect();
            bins::sums::<G>(windows.len() * width, &placements, threads)
        });
        G::horner(&[&by_bit], 1)[0]
    }
}
