//! Merges elements that always occur together.
//!
//! If `a` and `b` have the same partners in the same equations, with exponents `s·cᵢ` and `t·cᵢ`,
//! then `a^s · b^t` can stand for both, with the exponents `cᵢ`. No vertex cover can find that.

use indexmap::IndexMap;

use super::{Base, Exponent, Term};
use crate::{Circuit, Id, Op};

/// Which elements may be merged.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Merging {
    /// Constants stay constants, so no pairing is lost to the batch.
    Alike,
    /// Any, which is best when hardly anything is shared.
    Any,
}

/// An element's terms without it: each with its equation, its partner and its exponent.
type Row = Vec<(usize, Option<Id>, Exponent)>;

pub(super) fn merge(circuit: &mut Circuit, terms: Vec<Term>, merging: Merging) -> Vec<Term> {
    [Some(1), Some(0), None]
        .into_iter()
        .fold(terms, |terms, side| merge_side(circuit, terms, side, merging))
}

/// `side` is that of a pairing, or none for the elements of GT.
fn merge_side(
    circuit: &mut Circuit,
    mut terms: Vec<Term>,
    side: Option<usize>,
    merging: Merging,
) -> Vec<Term> {
    let split = |term: &Term| match (term.base, side) {
        (Base::Pair(sides), Some(side)) => Some((sides[side], Some(sides[1 - side]))),
        (Base::Target(id), None) => Some((id, None)),
        _ => None,
    };
    let mut rows: IndexMap<Id, Row> = IndexMap::new();
    for term in &terms {
        if let Some((element, partner)) = split(term) {
            rows.entry(element).or_default().push((term.equation, partner, term.exponent.clone()));
        }
    }
    let mut classes: IndexMap<(bool, Row), Vec<(Id, Exponent)>> = IndexMap::new();
    for (element, mut row) in rows {
        let varies = |id| circuit.facts(id).varies;
        let is_constant = merging == Merging::Alike && !varies(element);
        // What is paired with constants alone joins their sums, where merging saves nothing.
        if is_constant
            || row.iter().any(|(_, partner, _)| {
                partner.is_some_and(|partner| merging == Merging::Any || varies(partner))
            })
        {
            row.sort_unstable();
            let scale = Exponent::common(row.iter().map(|entry| &entry.2), |factor| {
                !is_constant || !varies(factor)
            });
            row.iter_mut().for_each(|entry| entry.2 = entry.2.without(&scale));
            classes.entry((is_constant, row)).or_default().push((element, scale));
        }
    }

    // The first of each class gives way to the merged element, and the others go.
    let mut changes: IndexMap<Id, Option<(Id, Exponent)>> = IndexMap::new();
    for class in classes.into_values().filter(|class| class.len() > 1) {
        let sign = Exponent { is_negative: class[0].1.is_negative, ..Exponent::default() };
        let factors: Vec<_> = class
            .iter()
            .map(|(element, scale)| scale.without(&sign).raise(*element, circuit))
            .collect();
        let merged = circuit.add(Op::Multiply, circuit[factors[0]].ty, &factors);
        changes.extend(class.iter().map(|(element, _)| (*element, None)));
        changes.insert(class[0].0, Some((merged, class[0].1.without(&sign))));
    }
    terms.retain_mut(|term| {
        let Some(change) = split(term).and_then(|(element, _)| changes.get(&element)) else {
            return true;
        };
        let Some((merged, scale)) = change else { return false };
        term.exponent = term.exponent.without(scale);
        match &mut term.base {
            Base::Pair(sides) => sides[side.expect("a pairing has sides")] = *merged,
            Base::Target(id) => *id = *merged,
        }
        true
    });
    terms
}
