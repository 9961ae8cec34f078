//! Finding the claims that fail, with few tests.
//!
//! A range whose residue is neutral is cleared. One whose residue is not is cut up: the residues of
//! all its parts but the last are computed, and the last is their quotient, for free. A single
//! claim whose residue is not neutral fails for certain.
//!
//! Ranges are cut into the groups that are cheapest at the current bad rate, down to single claims,
//! and groups into halves. The leftmost ranges go first, so that what they show about the rate
//! decides how the others are cut. Many small ranges go together, to fill threads and vector lanes.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::history::History;

/// The most claims for each thread that are cut up by one estimate of the rate.
const WAVE: usize = 1024;
/// A batch with no good history gets a probe of up to this many claims before it is staked whole.
const PROBE: usize = 64;

/// The time of testing all claims in groups of some size, for each claim.
#[derive(Clone, Copy)]
pub struct Price {
    /// When nothing has been tested yet.
    pub first: f64,
    /// When a larger range has been tested already, and has left partial results.
    pub again: f64,
}

/// Claims at positions `0..len`, whose residues multiply.
#[expect(clippy::len_without_is_empty, reason = "the search alone calls it")]
pub trait Tests {
    /// What the weighted equations of a range leave over, in a group of prime order.
    type Residue: Clone;

    /// How many claims there are.
    fn len(&self) -> usize;
    /// The residue of each range. They do not overlap.
    fn residues(&mut self, ranges: &[Range<usize>]) -> Vec<Self::Residue>;
    /// Whether each claim holds. This is cheaper than its residue.
    fn hold_alone(&mut self, positions: &[usize]) -> Vec<bool>;
    /// Whether nothing is left over.
    fn is_neutral(residue: &Self::Residue) -> bool;
    /// The residue of the rest of a range.
    fn quotient(whole: &Self::Residue, part: &Self::Residue) -> Self::Residue;
    /// For a `size` that is a power of two.
    fn price(&self, size: usize) -> Price;
    /// The time of one claim in [`hold_alone`](Self::hold_alone).
    fn price_alone(&self) -> f64;
}

/// Searches batch after batch. It remembers only the bad rate, which affects time alone.
#[derive(Debug, Default)]
pub struct Searcher {
    history: Mutex<History>,
    is_rigid: bool,
}

impl Searcher {
    /// One that always tests the whole batch and then halves, to show what adapting gains.
    pub fn rigid() -> Self {
        Self { is_rigid: true, ..Self::default() }
    }

    /// Whether each claim fails.
    pub fn failures(&self, tests: &mut impl Tests, threads: usize) -> Vec<bool> {
        if self.is_rigid {
            return search(tests, &mut History::deaf(), threads);
        }
        let shared = || self.history.lock().unwrap_or_else(PoisonError::into_inner);
        let mut history = shared().clone();
        let fails = search(tests, &mut history, threads);
        *shared() = history;
        fails
    }
}

/// Claims not yet decided.
struct Open<R> {
    range: Range<usize>,
    /// If known, it is not neutral.
    residue: Option<R>,
}

/// What a wave does with an open range: the tests of its front, after which the rest stays open.
struct Cut<R> {
    open: Open<R>,
    groups: Vec<Range<usize>>,
    alone: Range<usize>,
}

/// Whether each claim fails.
pub(crate) fn search<T: Tests>(tests: &mut T, history: &mut History, threads: usize) -> Vec<bool> {
    // Every claim fails until a test clears it.
    let mut fails = vec![true; tests.len()];
    let mut sizer = Sizer::default();
    let probe = probe_length(tests, history);
    // A stack, with the leftmost range on top.
    let mut stack: Vec<_> = [probe..tests.len(), 0..probe]
        .into_iter()
        .filter(|range| !range.is_empty())
        .map(|range| Open { range, residue: None })
        .collect();
    let mut settled = 0;
    while !stack.is_empty() {
        let size = sizer.cheapest(tests, history.bad_rate());
        // Waves grow with the evidence that this batch has given.
        let mut room = (settled / 2).clamp(8 * threads, WAVE * threads);
        let mut cuts = Vec::new();
        while let Some(open) =
            stack.pop_if(|open| room > 0 && (settled > 0 || probe == 0 || open.range.start < probe))
        {
            let cut = Cut::new(open, size, room);
            room = room.saturating_sub(cut.open.range.len());
            cuts.push(cut);
        }
        stack.extend(run_wave(tests, cuts, &mut fails).into_iter().rev());

        // In order, or the estimate would hear of good claims sooner than of bad ones.
        let first_open = stack.last().map_or(fails.len(), |open| open.range.start);
        fails[settled..first_open].iter().for_each(|&is_bad| history.record(is_bad));
        settled = first_open;
    }
    fails
}

/// A test of everything is wasted if much is bad. Where that would cost more than a tenth of
/// checking each claim alone, and nothing speaks for the batch, a sample goes first.
fn probe_length(tests: &impl Tests, history: &History) -> usize {
    let length = tests.len();
    let is_risky = length >= PROBE / 2
        && history.good_run() < PROBE as u64
        && tests.price(length.next_power_of_two()).first > tests.price_alone() / 10.0;
    if is_risky { PROBE.min(1 << (length / 8).ilog2()) } else { 0 }
}

impl<R> Cut<R> {
    /// Cuts into groups of `size`, as many as fit in `room`, but at least one.
    fn new(open: Open<R>, size: usize, room: usize) -> Self {
        let Range { start, end } = open.range;
        let (mut groups, mut alone) = (Vec::new(), start..start);
        let has_failed = open.residue.is_some();
        if has_failed && end - start <= size.max(2) {
            // A round middle keeps the halves aligned with the blocks that keep partial products.
            let grain = 1 << ((end - start) / 4).max(1).ilog2();
            groups.push(start..(start.midpoint(end) + grain / 2) / grain * grain);
        } else if size == 1 || end - start == 1 {
            alone.end = end.min(start + room);
        } else {
            let mut next = start;
            while next < end.min(start + room) {
                let group_end = if end - next <= size { end } else { (next / size + 1) * size };
                if !(has_failed && group_end == end) {
                    groups.push(next..group_end);
                }
                next = group_end;
            }
        }
        Self { open, groups, alone }
    }
}

/// Runs the tests of all cuts, and returns what stays open, in order.
fn run_wave<T: Tests>(
    tests: &mut T,
    cuts: Vec<Cut<T::Residue>>,
    fails: &mut [bool],
) -> Vec<Open<T::Residue>> {
    let singles: Vec<_> = cuts.iter().flat_map(|cut| cut.alone.clone()).collect();
    if !singles.is_empty() {
        let holds = tests.hold_alone(&singles);
        assert_eq!(holds.len(), singles.len());
        singles.iter().zip(holds).for_each(|(&position, holds)| fails[position] = !holds);
    }
    let groups: Vec<_> = cuts.iter().flat_map(|cut| cut.groups.iter().cloned()).collect();
    let mut residues =
        if groups.is_empty() { Vec::new() } else { tests.residues(&groups) }.into_iter();

    let mut still_open = Vec::new();
    let mut settle = |range: Range<usize>, residue: Option<T::Residue>| match &residue {
        _ if range.is_empty() => {}
        Some(residue) if T::is_neutral(residue) => fails[range].fill(false),
        Some(_) if range.len() == 1 => {}
        _ => still_open.push(Open { range, residue }),
    };
    for Cut { open, groups, alone } in cuts {
        // A claim tested alone has no residue to divide out.
        let mut rest = open.residue.filter(|_| alone.is_empty());
        let mut next = alone.end;
        for group in groups {
            let residue = residues.next().expect("a residue for each group");
            rest = rest.map(|whole| T::quotient(&whole, &residue));
            next = group.end;
            settle(group, Some(residue));
        }
        settle(next..open.range.end, rest);
    }
    still_open
}

/// Chooses the size of groups.
#[derive(Default)]
struct Sizer {
    /// The price of each size `2^i`, and of claims alone. Not computed while nothing is bad.
    prices: Option<(Vec<Price>, f64)>,
}

impl Sizer {
    /// The power of two with the least expected time; 1 stands for testing each claim alone.
    ///
    /// A group of `n` fails with probability `1 - (1 - rate)^n`, and then half of it is tested again.
    fn cheapest(&mut self, tests: &impl Tests, rate: f64) -> usize {
        let whole = tests.len().next_power_of_two();
        if rate == 0.0 || whole == 1 {
            return whole;
        }
        let (prices, alone) = self.prices.get_or_insert_with(|| {
            (
                (0..=whole.ilog2()).map(|power| tests.price(1 << power)).collect(),
                tests.price_alone(),
            )
        });
        let (mut best, mut searching) = ((*alone, 1), 0.0);
        for (pair, size) in prices.windows(2).zip((1..).map(|power| 1usize << power)) {
            searching +=
                (1.0 - (1.0 - rate).powf(size.min(tests.len()) as f64)) * pair[0].again / 2.0;
            if pair[1].first + searching < best.0 {
                best = (pair[1].first + searching, size);
            }
        }
        best.1
    }
}
