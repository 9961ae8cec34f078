//! What Table 3 asks of each group that a pairing takes its arguments from.

use sigsieve_arith::Group;

use super::Scalar;
use crate::Flaw;

/// [`G1`](super::G1), [`T0`](super::T0) or [`En`](super::En).
pub trait Source: Group {
    /// The length of an encoding.
    const BITS: usize;

    /// A fixed element of order `n`.
    fn generator() -> Self::Point;

    /// `Σ k·P` for members `P`, with each `k` shortened by the group's endomorphism.
    fn sum(terms: &[(Self::Point, Scalar)]) -> Self::Point;

    /// A uniform member, no component of which is the identity.
    fn hash(tag: &[u8], message: &[u8]) -> Self::Point;

    /// Whether a point of the curve is a member. Exact.
    fn contains(point: Self::Point) -> bool;

    /// The one encoding of a member.
    fn compress(point: Self::Point) -> Vec<bool>;

    /// The point of the curve with this encoding. **It need not be a member.**
    fn decompress(bits: &[bool]) -> Result<Self::Point, Flaw>;

    /// The member with this encoding.
    fn decode(bits: &[bool]) -> Result<Self::Point, Flaw> {
        let point = Self::decompress(bits)?;
        Self::contains(point).then_some(point).ok_or(Flaw::NotInSubgroup)
    }

    /// A multiple of a member.
    fn times(point: Self::Point, scalar: Scalar) -> Self::Point {
        Self::sum(&[(point, scalar)])
    }
}

/// One sum in canonical form.
pub(super) fn settle<G: Group>(sum: G::Sum) -> G::Point {
    G::normalize(&[sum])[0]
}

/// The sum of a few points, with one inversion. `msm::total` takes one for each level of its tree,
/// which would show in the counts.
pub(super) fn total<G: Group>(points: &[G::Point]) -> G::Point {
    settle::<G>(points.iter().fold(G::lift(&G::IDENTITY), |sum, point| G::add_point(&sum, point)))
}
