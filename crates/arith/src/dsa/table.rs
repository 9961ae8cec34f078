//! Multiplying a point that recurs, with additions alone.
//!
//! A scalar is cut into windows with signed digits, and the table has every multiple that a digit
//! can ask for. A product is then the sum of one entry for each window.

use super::{DsaCurve, lanes};
use crate::cpu::prefetch;
use crate::msm::slab_sums;
use crate::prime::Kernel;
use crate::{Group, Numbered, PrimeField, Threads};

/// Past this, the misses in the cache cost more than the additions saved.
const WIDEST: usize = 14;
/// Entries that are computed together: enough to spread the inversions, and few enough for a cache.
const ENTRIES_AT_ONCE: usize = 4096;
/// The terms of sums that are added as a tree, as many as fit in the cache.
const SLAB_BYTES: usize = 192 << 10;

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
        // An entry takes an addition, of which vectors speed up a part, and fresh memory.
        let entry = 0.6 + 0.8 / C::lane_gain();
        (entry * self.entries() as f64 + 12.0 * self.narrow as f64) * costs.paired_add
            + C::Scalar::BITS as f64 * costs.double
    }

    /// The time of one multiplication in nanoseconds.
    pub fn use_cost<C: DsaCurve>(self) -> f64 {
        self.count as f64 * C::costs().paired_add / C::lane_gain()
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
    /// Runs of windows of one width, with that. Each window has 1 to `2^(width - 1)` times its unit.
    blocks: Vec<(usize, Vec<C::Point>)>,
}

impl<C: DsaCurve> Table<C> {
    /// The table of a member other than the identity.
    pub fn new(point: &C::Point, windows: Windows, threads: &Threads) -> Self {
        assert!(!point.is_identity());
        let mut units = vec![C::lift(point)];
        for window in 1..windows.count {
            let doublings = 0..windows.width(window - 1);
            units.push(doublings.fold(units[window - 1], |unit, _| C::double(&unit)));
        }
        let units = C::normalize(&units);
        let (wide, narrow) = units.split_at(windows.wide_count);
        let mut blocks = Vec::new();
        for (width, units) in [(windows.narrow + 1, wide), (windows.narrow, narrow)] {
            let at_once = (ENTRIES_AT_ONCE >> (width - 1)).max(1);
            blocks.extend(units.chunks(at_once).map(|units| (width, units)));
        }
        let fill = |&(width, units): &(usize, _)| (width, multiples::<C>(units, 1 << (width - 1)));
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
fn multiples<C: Group>(units: &[C::Point], length: usize) -> Vec<C::Point> {
    let mut entries = Vec::with_capacity(units.len() * length);
    units.iter().for_each(|&unit| entries.resize(entries.len() + length, unit));
    let (mut known, mut pairs) = (1, Vec::new());
    while known < length {
        for start in (0..entries.len()).step_by(length) {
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
pub struct Sums<'a, C: DsaCurve> {
    terms: Vec<(&'a C::Point, bool)>,
    bounds: Vec<usize>,
    kernel: Option<Box<dyn Kernel<C::Base>>>,
}

impl<'a, C: DsaCurve> Sums<'a, C> {
    /// With room for so many terms, as far as they are taken at once.
    pub fn with_capacity(terms: usize) -> Self {
        let kernel = C::kernel();
        let most =
            if kernel.is_some() { usize::MAX } else { 2 * SLAB_BYTES / size_of::<C::Point>() };
        Self { terms: Vec::with_capacity(terms.min(most)), bounds: vec![0], kernel }
    }

    /// Adds a point to the current sum, or subtracts it.
    pub fn add(&mut self, point: &'a C::Point, negative: bool) {
        if !point.is_identity() {
            self.terms.push((point, negative));
        }
    }

    /// Adds `k` times the table's point to the current sum.
    pub fn add_multiple(&mut self, table: &'a Table<C>, k: C::Scalar) {
        let (mut digits, first) = (k.multiplier().digits(), self.terms.len());
        for (width, entries) in &table.blocks {
            for row in entries.chunks(1 << (width - 1)) {
                let (magnitude, is_negative) = digits.take(*width);
                // Zero has no entry. No other is the identity: the order is a prime above every digit.
                if let Some(entry) = row.get(magnitude.wrapping_sub(1)) {
                    self.terms.push((entry, is_negative));
                }
            }
        }
        if self.kernel.is_none() {
            self.terms[first..].iter().for_each(|(entry, _)| prefetch(*entry));
        }
    }

    /// Ends the current sum.
    pub fn close(&mut self) {
        self.bounds.push(self.terms.len());
    }

    /// Whether more terms would no longer fit in the processor's cache.
    pub fn is_full(&self) -> bool {
        if self.kernel.is_some() {
            self.bounds.len() > lanes::AT_ONCE
        } else {
            self.terms.len() * size_of::<C::Point>() >= SLAB_BYTES
        }
    }

    /// The values of the closed sums. It starts afresh.
    pub fn take(&mut self) -> Vec<C::Point> {
        let sums = self
            .kernel
            .as_deref()
            .and_then(|kernel| lanes::sums(kernel, &self.terms, &self.bounds))
            .unwrap_or_else(|| slab_sums::<C>(&self.terms, &self.bounds));
        self.terms.clear();
        self.bounds.truncate(1);
        sums
    }
}
