//! Claims: what a scheme leaves for the engine to decide.
//!
//! A claim is one or more equations `∏ e(P, Q)^c · ∏ T^k = 1`. Elements are stored once by value,
//! so that claims which share one are seen to, whichever scheme made them.

use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use sigsieve_arith::msm::Multiplier;
use sigsieve_arith::{Group, Hashable, Pairing, ScalarField, Subgroup};

/// Where an element is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Element {
    Point(u32),
    Hashed(u32),
}

/// An element of the group `G` within one [`Claims`].
pub struct Id<G>(pub(crate) Element, PhantomData<fn() -> G>);

impl<G> Clone for Id<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Id<G> {}

/// Distinct values, each known to be in the subgroup or not yet.
pub(crate) struct Points<P>(pub(crate) IndexMap<P, bool>);

impl<P: Eq + Hash> Points<P> {
    fn intern<G>(&mut self, point: P, is_member: bool) -> Id<G> {
        let entry = self.0.entry(point);
        let index = narrow(entry.index());
        *entry.or_default() |= is_member;
        Id(Element::Point(index), PhantomData)
    }

    pub(crate) fn get(&self, index: u32) -> &P {
        self.0.get_index(index as usize).expect("an id of these claims").0
    }

    /// Whether the element is known to be in the subgroup, as every hash is.
    pub(crate) fn is_member(&self, element: Element) -> bool {
        match element {
            Element::Point(index) => self.0[index as usize],
            Element::Hashed(_) => true,
        }
    }
}

fn narrow(index: usize) -> u32 {
    index.try_into().expect("batches are far smaller than 2^32")
}

/// The elements of one source group.
pub struct Elements<G: Hashable> {
    pub(crate) points: Points<G::Point>,
    pub(crate) seeds: IndexSet<G::Seed>,
}

impl<G: Hashable> Elements<G> {
    fn new() -> Self {
        Self { points: Points(IndexMap::new()), seeds: IndexSet::new() }
    }

    /// A point that is known to be in the subgroup.
    pub fn trusted(&mut self, point: G::Point) -> Id<G> {
        self.points.intern(point, true)
    }

    /// A point of the curve from outside. The engine tests its membership.
    pub fn unchecked(&mut self, point: G::Point) -> Id<G> {
        self.points.intern(point, false)
    }

    /// The hash of a message. The engine maps it no further than it has to.
    pub fn hashed(&mut self, seed: G::Seed) -> Id<G> {
        Id(Element::Hashed(narrow(self.seeds.insert_full(seed).0)), PhantomData)
    }

    pub(crate) fn len(&self) -> usize {
        self.points.0.len() + self.seeds.len()
    }

    /// A number below [`len`](Self::len) for each element.
    pub(crate) fn number(&self, element: Element) -> u32 {
        match element {
            Element::Point(index) => index,
            Element::Hashed(index) => narrow(self.points.0.len()) + index,
        }
    }
}

/// The elements of the target group.
pub struct Targets<G: Subgroup>(pub(crate) Points<G::Point>);

impl<G: Subgroup> Targets<G> {
    /// A value that is known to be in the subgroup.
    pub fn trusted(&mut self, value: G::Point) -> Id<G> {
        self.0.intern(value, true)
    }

    /// A value from outside. The engine tests its membership.
    pub fn unchecked(&mut self, value: G::Point) -> Id<G> {
        self.0.intern(value, false)
    }
}

/// The power to which a term is raised.
#[derive(Clone, Copy, Debug)]
pub enum Exponent<S> {
    /// 1.
    One,
    /// -1.
    MinusOne,
    /// Any other.
    Of(S),
}

impl<S: ScalarField> Exponent<S> {
    /// `weight` times this exponent. For ±1 that is the integer `±weight` itself, unreduced.
    pub(crate) fn times(self, weight: Multiplier) -> Multiplier {
        match self {
            Self::One => weight,
            Self::MinusOne => -weight,
            Self::Of(scalar) => (scalar * S::reduce(&weight)).multiplier(),
        }
    }
}

/// `e(P, Q)^c`.
pub struct Term<E: Pairing>(pub Id<E::G1>, pub Id<E::G2>, pub Exponent<E::Scalar>);

/// `T^k`.
pub struct Factor<E: Pairing>(pub Id<E::Gt>, pub Exponent<E::Scalar>);

/// A claim's place in its [`Claims`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClaimId(pub(crate) usize);

/// Where a claim starts in each list.
#[derive(Clone, Copy, Default)]
struct Start {
    equation: u32,
    term: u32,
    factor: u32,
}

/// The equations of a batch, apart from the values of their elements.
pub(crate) struct Equations<E: Pairing> {
    /// Each with the number of its equation.
    pub(crate) terms: Vec<(Term<E>, u32)>,
    pub(crate) factors: Vec<(Factor<E>, u32)>,
    /// One for each claim, and one for the end.
    starts: Vec<Start>,
}

impl<E: Pairing> Equations<E> {
    pub(crate) fn claim_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn count(&self) -> usize {
        self.starts[self.claim_count()].equation as usize
    }

    pub(crate) fn count_in(&self, claim: u32) -> usize {
        self.span(claim, |start| start.equation).len()
    }

    pub(crate) fn terms_of(&self, claim: u32) -> Range<usize> {
        self.span(claim, |start| start.term)
    }

    pub(crate) fn factors_of(&self, claim: u32) -> &[(Factor<E>, u32)] {
        &self.factors[self.span(claim, |start| start.factor)]
    }

    fn span(&self, claim: u32, list: fn(&Start) -> u32) -> Range<usize> {
        let [start, end] = [claim, claim + 1].map(|claim| list(&self.starts[claim as usize]));
        start as usize..end as usize
    }
}

/// A batch of claims, with the elements that they use.
pub struct Claims<E: Pairing> {
    /// The elements of G1.
    pub g1: Elements<E::G1>,
    /// The elements of G2.
    pub g2: Elements<E::G2>,
    /// The elements of GT.
    pub gt: Targets<E::Gt>,
    pub(crate) equations: Equations<E>,
    pub(crate) lines: IndexMap<Element, Arc<E::Lines>>,
}

impl<E: Pairing> Default for Claims<E> {
    fn default() -> Self {
        Self {
            g1: Elements::new(),
            g2: Elements::new(),
            gt: Targets(Points(IndexMap::new())),
            equations: Equations {
                terms: Vec::new(),
                factors: Vec::new(),
                starts: vec![Start::default()],
            },
            lines: IndexMap::new(),
        }
    }
}

impl<E: Pairing> Claims<E> {
    /// A trusted G2 value with its [`Pairing::lines`], which the scheme keeps across batches.
    pub fn fixed(&mut self, point: <E::G2 as Group>::Point, lines: &Arc<E::Lines>) -> Id<E::G2> {
        let id = self.g2.trusted(point);
        self.lines.entry(id.0).or_insert_with(|| lines.clone());
        id
    }

    /// Adds the claim that, in each of the equations, the terms and factors multiply to 1.
    ///
    /// # Panics
    ///
    /// If there is no equation: such a claim would hold whatever the record.
    pub fn push<T, F>(&mut self, equations: impl IntoIterator<Item = (T, F)>) -> ClaimId
    where
        T: IntoIterator<Item = Term<E>>,
        F: IntoIterator<Item = Factor<E>>,
    {
        let all = &mut self.equations;
        let mut equation = narrow(all.count());
        for (terms, factors) in equations {
            all.terms.extend(terms.into_iter().map(|term| (term, equation)));
            all.factors.extend(factors.into_iter().map(|factor| (factor, equation)));
            equation += 1;
        }
        assert!(equation as usize > all.count(), "a claim needs an equation");
        all.starts.push(Start {
            equation,
            term: narrow(all.terms.len()),
            factor: narrow(all.factors.len()),
        });
        ClaimId(all.claim_count() - 1)
    }

    /// Whether every element of a claim is known to be in its subgroup.
    pub(crate) fn has_only_members(&self, claim: u32) -> bool {
        let mut terms = self.equations.terms[self.equations.terms_of(claim)].iter();
        let mut factors = self.equations.factors_of(claim).iter();
        terms.all(|(Term(p, q, _), _)| {
            self.g1.points.is_member(p.0) && self.g2.points.is_member(q.0)
        }) && factors.all(|(Factor(base, _), _)| self.gt.0.is_member(base.0))
    }
}
