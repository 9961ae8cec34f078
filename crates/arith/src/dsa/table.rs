//! Multiplying a point that recurs, with additions alone.
//!
//! A scalar is cut into windows with signed digits, and the table has every multiple that a digit
//! can ask for. A product is then the sum of one entry for each window.

use std::ops::Range;

use super::DsaCurve;
use crate::cpu::prefetch;
use crate::msm::{runs, slab_sums};
use crate::{Group, Numbered, PrimeField, Threads};

/// Past this, the misses in the cache cost more than the additions saved.
const WIDEST: usize = 14;
/// Entries that are computed together: enough to spread the inversions, and few enough for a cache.
const ENTRIES_AT_ONCE: usize = 4096;
/// What fits in the cache: the terms of sums that are added as a tree, or the sums in vector lanes.
const SLAB_BYTES: usize = 192 << 10;
const LANES: usize = 512;

/// A cut of scalars into windows whose widths differ by at most one, the wider ones first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Windows {
    count: usize,
    narrow: usize,
    wide_count: usize,
}

impl Windows {
    /// Every useful cut for this curve, from the smallest table to the largest.
    pub fn all<C: DsaCurve>() -> impl Iterator<Item = Self> {
        // Magnitudes are below `n / 2`, so this is the one bit more that signed digits need.
        let bits = C::Scalar::BITS;
        let counts = bits.div_ceil(WIDEST)..=bits.div_ceil(3);
        counts.rev().map(move |count| Self {
            count,
            narrow: bits / count,
            wide_count: bits % count,
        })
    }

    /// The additions of one multiplication.
    pub fn count(self) -> usize {
        self.count
    }

    /// The memory of a table.
    pub fn bytes<C: DsaCurve>(self) -> usize {
        self.entries() * size_of::<C::Point>()
    }

    /// The time of [`Table::new`] in nanoseconds.
    pub fn build_cost<C: DsaCurve>(self) -> f64 {
        let costs = C::costs();
        // An entry takes an addition, and fresh memory.
        (1.4 * self.entries() as f64 + 12.0 * self.narrow as f64) * costs.paired_add
            + C::Scalar::BITS as f64 * costs.double
    }

    /// The time of one multiplication in nanoseconds.
    pub fn use_cost<C: DsaCurve>(self) -> f64 {
        self.count as f64 * C::costs().paired_add
    }

    fn entries(self) -> usize {
        (self.count + self.wide_count) << (self.narrow - 1)
    }

    #[inline]
    fn width(self, window: usize) -> usize {
        self.narrow + usize::from(window < self.wide_count)
    }
}

/// Multiples of one point.
pub struct Table<C: Group> {
    windows: Windows,
    /// Runs of windows. Each window has 1 to `2^(width - 1)` times its unit.
    blocks: Vec<(Range<usize>, Vec<C::Point>)>,
}

impl<C: DsaCurve> Table<C> {
    /// The table of a member.
    pub fn new(point: &C::Point, windows: Windows, threads: &Threads) -> Self {
        let mut units = vec![C::lift(point)];
        for window in 1..windows.count {
            let doublings = 0..windows.width(window - 1);
            units.push(doublings.fold(units[window - 1], |unit, _| C::double(&unit)));
        }
        let units = C::normalize(&units);
        let length = |window| 1 << (windows.width(window) - 1);
        let blocks = runs((0..windows.count).map(length), ENTRIES_AT_ONCE);
        let fill = |block: &Range<usize>| {
            (
                block.clone(),
                multiples::<C>(block.clone().map(|window| (units[window], length(window)))),
            )
        };
        Self { windows, blocks: threads.map(&blocks, fill) }
    }

    /// The point itself.
    pub fn point(&self) -> &C::Point {
        &self.blocks[0].1[0]
    }

    /// How it cuts scalars.
    pub fn windows(&self) -> Windows {
        self.windows
    }
}

/// The first so many multiples of each unit, a power of two, doubling what is known each round.
fn multiples<C: Group>(units: impl Iterator<Item = (C::Point, usize)> + Clone) -> Vec<C::Point> {
    let mut entries = Vec::with_capacity(units.clone().map(|(_, length)| length).sum());
    let mut rows = Vec::new();
    for (unit, length) in units {
        rows.push((entries.len(), length));
        entries.resize(entries.len() + length, unit);
    }
    let (mut known, mut pairs) = (1, Vec::new());
    while rows.iter().any(|&(_, length)| length > known) {
        for &(start, _) in rows.iter().filter(|&&(_, length)| length > known) {
            let end = start + known;
            entries.copy_within(start..end, end);
            pairs.extend((end..end + known).map(|entry| [entry as u32, end as u32 - 1]));
        }
        pairs.chunks(ENTRIES_AT_ONCE / 4).for_each(|pairs| C::add_pairs(&mut entries, pairs));
        pairs.clear();
        known *= 2;
    }
    entries
}

/// Many sums of points and of multiples from tables. All their additions run in lock step.
pub struct Sums<'a, C: Group> {
    terms: Vec<(&'a C::Point, bool)>,
    bounds: Vec<usize>,
}

impl<C: Group> Default for Sums<'_, C> {
    fn default() -> Self {
        Self { terms: Vec::new(), bounds: vec![0] }
    }
}

impl<'a, C: DsaCurve> Sums<'a, C> {
    /// Adds a point to the current sum, or subtracts it.
    pub fn add(&mut self, point: &'a C::Point, negative: bool) {
        if !point.is_identity() {
            self.terms.push((point, negative));
        }
    }

    /// Adds `k` times the table's point to the current sum.
    pub fn add_multiple(&mut self, table: &'a Table<C>, k: C::Scalar) {
        let (k, mut offset, has_lanes) = (k.multiplier(), 0, C::has_lanes());
        for (block, entries) in &table.blocks {
            let mut start = 0;
            for width in block.clone().map(|window| table.windows.width(window)) {
                let digit = k.digit_at(offset, width);
                if digit != 0 {
                    let entry = &entries[start + digit.unsigned_abs() as usize - 1];
                    if !has_lanes {
                        prefetch(entry);
                    }
                    // The order is prime, and above every digit.
                    self.terms.push((entry, digit < 0));
                }
                (offset, start) = (offset + width, start + (1 << (width - 1)));
            }
        }
    }

    /// Ends the current sum.
    pub fn close(&mut self) {
        self.bounds.push(self.terms.len());
    }

    /// Whether more terms would no longer fit in the processor's cache.
    pub fn is_full(&self) -> bool {
        if C::has_lanes() {
            self.bounds.len() > LANES
        } else {
            self.terms.len() * size_of::<C::Point>() >= SLAB_BYTES
        }
    }

    /// The values of the closed sums. It starts afresh.
    pub fn take(&mut self) -> Vec<C::Point> {
        let sums = C::sums_in_lanes(&self.terms, &self.bounds)
            .unwrap_or_else(|| slab_sums::<C>(&self.terms, &self.bounds));
        self.terms.clear();
        self.bounds.truncate(1);
        sums
    }
}
