//! Bilinear pairings, split into the stages that a batch verifier pays for separately.

use std::hash::Hash;
use std::ops::{Add, Mul, Neg};

use crate::msm::Multiplier;
use crate::{Group, Subgroup};

/// A group whose hash is a map into a cover, followed by a homomorphism into the subgroup.
///
/// Weighted sums of hashes can so be taken on the cover, with one homomorphism for the whole sum.
pub trait Hashable: Subgroup {
    /// What is kept of a message. Equal seeds have equal hashes.
    type Seed: Eq + Hash + Send + Sync;
    /// The group where hashing can pause.
    type Cover: Group;

    /// What one element of [`from_cover`](Self::from_cover) costs, in nanoseconds.
    fn from_cover_cost() -> f64;
    /// The first part of each hash.
    fn to_cover(seeds: &[&Self::Seed]) -> Vec<<Self::Cover as Group>::Point>;
    /// The homomorphism that finishes each hash.
    fn from_cover(points: &[<Self::Cover as Group>::Point]) -> Vec<Self::Sum>;
}

/// Integers modulo the order of the pairing's groups.
pub trait ScalarField:
    Copy + Send + Sync + Add<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    /// The residue of an integer.
    fn reduce(integer: &Multiplier) -> Self;
    /// An integer with this residue.
    fn multiplier(self) -> Multiplier;
}

/// Rough times in nanoseconds.
#[derive(Clone, Copy, Debug)]
pub struct PairingCosts {
    /// One more pair in a shared Miller loop.
    pub pair: f64,
    /// The same, when the lines of its G2 value are at hand.
    pub prepared_pair: f64,
    /// What a test costs whatever its pairs: the loop's squarings and the final exponentiation.
    pub test: f64,
}

/// The G2 side of a pair.
pub enum Partner<'a, E: Pairing> {
    /// A member of G2.
    Point(&'a <E::G2 as Group>::Point),
    /// The result of [`Pairing::lines`].
    Lines(&'a E::Lines),
}

/// The two arguments of a pairing. Both must be members; either may be the identity.
pub type Pair<'a, E> = (&'a <<E as Pairing>::G1 as Group>::Point, Partner<'a, E>);

/// A non-degenerate bilinear map from G1 and G2 to GT, three groups of one prime order.
pub trait Pairing: Sized + 'static {
    /// The first source group.
    type G1: Hashable;
    /// The second source group.
    type G2: Hashable;
    /// The target group, written additively like the others.
    type Gt: Subgroup;
    /// Exponents.
    type Scalar: ScalarField;
    /// The part of a Miller loop that depends on the G2 value alone.
    type Lines: Send + Sync;
    /// A product of pairings before the final exponentiation.
    type Miller: Copy + Send + Sync + Mul<Output = Self::Miller>;

    /// What the stages cost on this processor.
    fn costs() -> PairingCosts;
    /// Prepares a member of G2 that will be paired often.
    fn lines(point: &<Self::G2 as Group>::Point) -> Self::Lines;
    /// For each list, the product of its pairs' Miller loops.
    fn miller_loops(products: &[Vec<Pair<'_, Self>>]) -> Vec<Self::Miller>;
    /// The final exponentiation of each value.
    fn finish(values: &[Self::Miller]) -> Vec<<Self::Gt as Group>::Point>;
}
