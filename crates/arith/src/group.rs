//! Commutative groups, written additively.

use std::fmt::Debug;
use std::hash::Hash;

use crate::Limbs;
use crate::msm::Multiplier;

/// Rough times in nanoseconds. They steer choices between equivalent methods, never results.
#[derive(Clone, Copy, Debug)]
pub struct GroupCosts {
    /// One addition within [`Group::add_pairs`].
    pub paired_add: f64,
    /// [`Group::add`].
    pub add: f64,
    /// [`Group::double`].
    pub double: f64,
}

/// A commutative group with a canonical form for storage and a cheaper one for running sums.
///
/// Every operation is complete: it is right for the identity and for equal or opposite operands.
pub trait Group: Sized + 'static {
    /// An element in canonical form.
    type Point: Copy + Eq + Hash + Debug + Send + Sync;
    /// An element in any form.
    type Sum: Copy + Send + Sync;

    /// The neutral element.
    const IDENTITY: Self::Point;

    /// What the operations cost on this processor.
    fn costs() -> GroupCosts;
    /// `-point`.
    fn negate(point: &Self::Point) -> Self::Point;
    /// The same element as a sum.
    fn lift(point: &Self::Point) -> Self::Sum;
    /// The same elements in canonical form.
    fn normalize(sums: &[Self::Sum]) -> Vec<Self::Point>;
    /// `2 * sum`.
    fn double(sum: &Self::Sum) -> Self::Sum;
    /// `left + right`.
    fn add(left: &Self::Sum, right: &Self::Sum) -> Self::Sum;
    /// `sum + point`.
    fn add_point(sum: &Self::Sum, point: &Self::Point) -> Self::Sum;

    /// `points[a] += points[b]` for each `[a, b]`. No `a` may occur in any other pair.
    fn add_pairs(points: &mut [Self::Point], pairs: &[[u32; 2]]) {
        let at = |index: u32| &points[index as usize];
        let add = |&[a, b]: &[u32; 2]| Self::add_point(&Self::lift(at(a)), at(b));
        let sums: Vec<_> = pairs.iter().map(add).collect();
        for (&[a, _], point) in pairs.iter().zip(Self::normalize(&sums)) {
            points[a as usize] = point;
        }
    }

    /// `Σ 2^(width·i)·list[i]` for each list. All have one length.
    fn horner(lists: &[&[Self::Point]], width: usize) -> Vec<Self::Sum> {
        lists.iter().map(|list| plain_horner::<Self>(list, width)).collect()
    }

    /// `multiplier * sum` by doubling and adding: the plain twin of all in [`msm`](crate::msm).
    fn multiply(sum: &Self::Sum, multiplier: &Multiplier<impl Limbs>) -> Self::Sum {
        let mut result = Self::lift(&Self::IDENTITY);
        for bit in (0..multiplier.bits()).rev() {
            result = Self::double(&result);
            if multiplier.window(bit, 1) == 1 {
                result = Self::add(&result, sum);
            }
        }
        if multiplier.is_negative() {
            result = Self::lift(&Self::negate(&Self::normalize(&[result])[0]));
        }
        result
    }
}

pub(crate) fn plain_horner<G: Group>(list: &[G::Point], width: usize) -> G::Sum {
    let mut points = list.iter().rev().skip_while(|&point| *point == G::IDENTITY);
    let mut sum = G::lift(points.next().unwrap_or(&G::IDENTITY));
    for point in points {
        (0..width).for_each(|_| sum = G::double(&sum));
        sum = G::add_point(&sum, point);
    }
    sum
}

/// A group with a distinguished subgroup of prime order, to which outside elements must belong.
pub trait Subgroup: Group {
    /// Whether the whole group has no element of order two. Batched membership tests need that.
    const ODD_ORDER: bool;

    /// What one element of [`contains_each`](Self::contains_each) costs, in nanoseconds.
    fn membership_cost() -> f64;

    /// Whether `point` is in the subgroup. Exact.
    fn contains(point: &Self::Point) -> bool;

    /// [`contains`](Self::contains) on every point.
    fn contains_each(points: &[Self::Point]) -> Vec<bool> {
        points.iter().map(Self::contains).collect()
    }
}
