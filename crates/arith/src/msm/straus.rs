//! Straus's method, for many short sums at once.
//!
//! Each point gets a table of odd multiples. Each digit of its multiplier's non-adjacent form puts
//! a table entry in the bin of that sum and bit, and Horner's rule runs over each sum's bins.

use super::Term;
use super::bins::{Bins, Signed};
use crate::{Group, Threads};

fn width(bits: usize) -> usize {
    if bits <= 16 { 2 } else { 5 }
}

/// The time of one sum in nanoseconds.
pub(super) fn cost<G: Group>(count: usize, bits: usize) -> f64 {
    let (costs, width) = (G::costs(), width(bits));
    let digits = count * bits / (width + 1);
    let in_horner = digits.min(bits);
    let paired = digits - in_horner + count * (1 << (width - 2));
    paired as f64 * costs.paired_add + in_horner as f64 * costs.add + bits as f64 * costs.double
}

pub(super) fn sums<G: Group>(lists: &[&[Term<'_, G>]]) -> Vec<G::Sum> {
    let terms = || lists.iter().copied().flatten();
    let bits = terms().map(|(_, multiplier)| multiplier.bits()).max().unwrap_or(0);
    let width = width(bits);
    let count = terms().count();
    let table = odd_multiples::<G>(terms().map(|(point, _)| **point).collect(), width);

    let mut placements = Vec::with_capacity(count * (bits / width + 1));
    let owners = lists.iter().enumerate().flat_map(|(sum, list)| list.iter().map(move |_| sum));
    for (index, (sum, (_, multiplier))) in owners.zip(terms()).enumerate() {
        placements.extend(multiplier.odd_digits(width).map(|(position, digit)| {
            let entry = digit.unsigned_abs() as usize / 2 * count + index;
            ((sum * (bits + 1) + position) as u32, Signed::new(entry, digit < 0))
        }));
    }
    let bins = Bins::sort(lists.len() * (bits + 1), &placements);
    let by_bit = bins.sums::<G>(|entry| &table[entry], &Threads::default());
    by_bit.chunks(bits + 1).map(super::horner::<G>).collect()
}

/// Extends `n` points `Pᵢ` to a table with `(2j + 1)·Pᵢ` at `j·n + i`.
fn odd_multiples<G: Group>(mut table: Vec<G::Point>, width: usize) -> Vec<G::Point> {
    let count = table.len();
    let size = count << (width - 2);
    if size == count {
        return table;
    }
    // The steps 2P, 4P, … live behind the table. Each step doubles the table's length.
    table.resize(size, G::IDENTITY);
    table.extend_from_within(..count);
    let mut filled = count;
    while filled < size {
        let steps: Vec<_> = (size..size + count).map(|step| [step as u32; 2]).collect();
        G::add_pairs(&mut table, &steps);
        table.copy_within(..filled, filled);
        let advance = |entry: usize| [entry as u32, (size + entry % count) as u32];
        G::add_pairs(&mut table, &(filled..2 * filled).map(advance).collect::<Vec<_>>());
        filled *= 2;
    }
    table
}
