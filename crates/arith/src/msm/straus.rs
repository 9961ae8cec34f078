//! Straus's method, for many short sums at once.
//!
//! Each point gets a table of its first multiples. Each digit of its multiplier puts a table entry
//! in the bin of that sum and window, and Horner's rule runs over each sum's bins.

use super::Term;
use super::bins::{self, Placement};
use super::multiplier::digit_count;
use crate::{Group, Limbs, Threads};

const WIDTH: usize = 4;

/// The length of a table for multipliers of so many bits: the greatest digit, as a power of two.
fn multiples(bits: usize) -> usize {
    if bits <= 1 { 1 } else { 1 << (WIDTH - 1) }
}

/// The time of one sum in nanoseconds.
pub(super) fn cost<G: Group>(count: usize, bits: usize) -> f64 {
    let (costs, windows) = (G::costs(), digit_count(bits, WIDTH));
    let paired = count.saturating_sub(1) * windows + count * (multiples(bits) - 1);
    paired as f64 * costs.paired_add
        + (windows - 1) as f64 * (costs.add + WIDTH as f64 * costs.double)
}

pub(super) fn sums<G: Group>(lists: &[&[Term<'_, G, impl Limbs>]]) -> Vec<G::Sum> {
    let terms = || lists.iter().copied().flatten();
    let bits = terms().map(|(_, multiplier)| multiplier.bits()).max().unwrap_or(0);
    let (count, windows) = (terms().count(), digit_count(bits, WIDTH));
    let table = table::<G>(terms().map(|(point, _)| **point).collect(), multiples(bits));

    let mut placements = Vec::with_capacity(count * windows);
    let owners = lists.iter().enumerate().flat_map(|(sum, list)| list.iter().map(move |_| sum));
    for (index, (sum, (_, multiplier))) in owners.zip(terms()).enumerate() {
        placements.extend((0..windows).filter_map(|window| {
            let digit = multiplier.digit(window, WIDTH);
            let point = &table[(digit.unsigned_abs() as usize).checked_sub(1)? * count + index];
            Some(Placement { bin: (sum * windows + window) as u32, point, negative: digit < 0 })
        }));
    }
    let by_window = bins::sums::<G>(lists.len() * windows, &placements, &Threads::default());
    G::horner(&by_window.chunks(windows).collect::<Vec<_>>(), WIDTH)
}

/// Extends `n` points `Pᵢ` to a table with `m·Pᵢ` at `(m - 1)·n + i`, doubling its length each round.
fn table<G: Group>(mut table: Vec<G::Point>, multiples: usize) -> Vec<G::Point> {
    let count = table.len();
    table.reserve(count * (multiples - 1));
    while table.len() < count * multiples {
        let filled = table.len();
        table.extend_from_within(..);
        let plus_greatest = |entry: usize| [entry as u32, (filled - count + entry % count) as u32];
        G::add_pairs(&mut table, &(filled..2 * filled).map(plus_greatest).collect::<Vec<_>>());
    }
    table
}
