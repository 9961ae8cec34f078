//! Verification of the pairing schemes, alone or in a batch.
//!
//! A signature has a proof of knowledge, whose hash has to be checked for each, and pairing
//! equations over a few fixed points of G2. A batch hands those equations to the engine, which gives
//! each its own weight and spends one pairing on each fixed point. It also decodes many points and
//! computes the proofs' commitments together, and hashes each base once. The rules and their order
//! are one code for both.

use std::collections::HashMap;
use std::sync::Arc;

use sigsieve_arith::{Group, Pairing};
use sigsieve_engine::{Claims, Engine, Exponent, Factor, Outcome, Term};

use crate::context::Base;
use crate::curves::{Bilinear, Point1, Point2, PrimeGroup, Scalar, Sum, Target, sums_vartime};
use crate::error::{Error, Result};
use crate::mechanism::{Case, Findings, Method};

/// Signatures whose points share their subgroup test, which costs each less the more they are.
const CASES_AT_ONCE: usize = 2048;

/// The sums that recompute the commitments of a proof: those in G1, and those in G2.
pub(crate) type Sums<E> = (Vec<Sum<<E as Pairing>::G1>>, Vec<Sum<<E as Pairing>::G2>>);

/// The values of those sums.
pub(crate) type Commitments<'a, E> = (&'a [Point1<E>], &'a [Point2<E>]);

/// What a batch works out for many signatures together. Whatever it lacks is computed as for one.
#[derive(Default)]
pub(crate) struct Shared<'a, P> {
    /// Valid points of G1, by their encodings.
    pub(crate) known: HashMap<&'a [u8], P>,
    /// The hashes of the verifier's bases, by their names.
    pub(crate) bases: HashMap<&'a [u8], P>,
}

/// `e(P, Q)^c`, where `Q` is given by its index among the [`Partners`].
pub(crate) type Power<E> = (Point1<E>, usize, Exponent<<E as Bilinear>::Exponent>);

/// That a product of pairings has a value, or else is 1. All elements are members of their groups.
pub(crate) struct Equation<E: Bilinear>(pub(crate) Vec<Power<E>>, pub(crate) Option<Target<E>>);

/// The points of G2 in a group key, with the lines of their Miller loops.
pub(crate) struct Partners<E: Bilinear>(Vec<(Point2<E>, Arc<E::Lines>)>);

impl<E: Bilinear> Partners<E> {
    pub(crate) fn new(points: &[Point2<E>]) -> Self {
        Self(points.iter().map(|point| (*point, Arc::new(E::lines(point)))).collect())
    }

    pub(crate) fn point(&self, index: usize) -> Point2<E> {
        self.0[index].0
    }

    /// The product, with one pairing for each partner that occurs.
    pub(crate) fn evaluate_vartime(&self, powers: &[Power<E>]) -> Target<E> {
        let pair = |index: usize| {
            let (mut total, mut scaled) = (E::G1::IDENTITY, Vec::new());
            for &(point, _, exponent) in powers.iter().filter(|power| power.1 == index) {
                match exponent {
                    Exponent::One => total = E::G1::plus_vartime(total, point),
                    Exponent::MinusOne => total = E::G1::plus_vartime(total, E::G1::negate(&point)),
                    Exponent::Of(scalar) => scaled.push((point, scalar)),
                }
            }
            let total = E::G1::plus_vartime(total, E::G1::sum_vartime(&scaled));
            (total != E::G1::IDENTITY).then_some((total, self.point(index), &*self.0[index].1))
        };
        E::product_vartime(&(0..self.0.len()).filter_map(pair).collect::<Vec<_>>())
    }

    pub(crate) fn all_hold_vartime(&self, equations: &[Equation<E>]) -> bool {
        equations.iter().all(|Equation(powers, value)| {
            self.evaluate_vartime(powers) == value.unwrap_or(E::Gt::IDENTITY)
        })
    }

    fn claim(&self, equations: &[Equation<E>], claims: &mut Claims<E>) {
        let mut made = Vec::with_capacity(equations.len());
        for Equation(powers, value) in equations {
            let term = |&(point, index, exponent): &Power<E>| {
                let (partner, lines) = &self.0[index];
                Term(claims.g1.trusted(point), claims.fixed(*partner, lines), exponent)
            };
            let terms: Vec<_> = powers.iter().map(term).collect();
            made.push((
                terms,
                value.map(|value| Factor(claims.gt.trusted(value), Exponent::MinusOne)),
            ));
        }
        claims.push(made);
    }
}

/// The stages of a pairing scheme's verification, in order.
pub(crate) trait Stages<E: Bilinear>: Sync {
    /// A signature whose fields are all valid.
    type Signature: Send + Sync;
    /// An entry of the verifier's list.
    type Revoked: Sync;

    fn partners(&self) -> &Partners<E>;

    /// Where a well-formed signature has its points of G1. It affects only the time.
    fn point_offsets(&self) -> Vec<usize>;

    /// The hash of a base, if the scheme has one.
    fn base_point(&self, _base: &Base) -> Option<Point1<E>> {
        None
    }

    fn read_revoked(&self, entry: &[u8]) -> Result<Self::Revoked>;

    /// Reads a signature, and gives the sums that recompute the commitments of its proof.
    fn read(
        &self,
        case: &Case<'_>,
        shared: &Shared<'_, Point1<E>>,
    ) -> Result<(Self::Signature, Sums<E>)>;

    /// Checks the proof, and gives the equations that remain.
    fn check_proof(
        &self,
        case: &Case<'_>,
        signature: &Self::Signature,
        commitments: Commitments<'_, E>,
    ) -> Result<Vec<Equation<E>>>;

    /// What a correct signature shows, unless its author is revoked.
    fn conclude(&self, signature: &Self::Signature, revoked: &[Self::Revoked]) -> Result<Findings>;
}

pub(crate) fn verify<E: Bilinear, S: Stages<E>>(
    scheme: &S,
    cases: &[Case<'_>],
    revoked: &[&[u8]],
    method: Method<'_>,
) -> Result<Vec<Result<Findings>>> {
    let revoked: Vec<_> =
        revoked.iter().map(|entry| scheme.read_revoked(entry)).collect::<Result<_>>()?;
    let alone = |case| {
        let (signature, (in_g1, in_g2)) = scheme.read(case, &Shared::default())?;
        let in_g1: Vec<_> = in_g1.iter().map(|sum| E::G1::sum_vartime(sum)).collect();
        let in_g2: Vec<_> = in_g2.iter().map(|sum| E::G2::sum_vartime(sum)).collect();
        if !scheme.partners().all_hold_vartime(&scheme.check_proof(
            case,
            &signature,
            (&in_g1, &in_g2),
        )?) {
            return Err(Error::bad_signature());
        }
        scheme.conclude(&signature, &revoked)
    };
    Ok(match method {
        Method::Alone => cases.iter().map(alone).collect(),
        Method::Batch(engine) => {
            let threads = engine.threads();
            let proven =
                threads.map_chunks(cases, CASES_AT_ONCE, |chunk| check_proofs(scheme, chunk));
            threads.map_owned(decide(scheme.partners(), proven, engine), |signature| {
                scheme.conclude(&signature?, &revoked)
            })
        }
    })
}

type Proven<E, T> = Result<(T, Vec<Equation<E>>)>;

fn share<'a, E: Bilinear>(scheme: &impl Stages<E>, cases: &'a [Case<'_>]) -> Shared<'a, Point1<E>> {
    let (offsets, mut bases) = (scheme.point_offsets(), HashMap::new());
    let mut encodings = Vec::with_capacity(cases.len() * offsets.len());
    for case in cases {
        let point = |&offset: &usize| case.signature.get(offset..offset + E::G1::POINT_BYTES);
        encodings.extend(offsets.iter().filter_map(point));
        if let Some(name) = case.base.name().filter(|name| !bases.contains_key(name)) {
            bases.extend(scheme.base_point(&case.base).map(|point| (name, point)));
        }
    }
    Shared { known: E::decode_many(&encodings), bases }
}

fn check_proofs<E: Bilinear, S: Stages<E>>(
    scheme: &S,
    cases: &[Case<'_>],
) -> Vec<Proven<E, S::Signature>> {
    let shared = share(scheme, cases);
    let read: Vec<_> = cases.iter().map(|case| scheme.read(case, &shared)).collect();
    let (mut in_g1, mut in_g2) = (Vec::new(), Vec::new());
    for (_, sums) in read.iter().flatten() {
        in_g1.extend(&sums.0);
        in_g2.extend(&sums.1);
    }
    let (in_g1, in_g2) = (sums_vartime::<E::G1>(&in_g1), sums_vartime::<E::G2>(&in_g2));
    let mut rest: Commitments<'_, E> = (&in_g1, &in_g2);
    let check = |(case, read): (_, Result<(_, Sums<E>)>)| {
        let (signature, sums) = read?;
        let (in_g1, in_g2) = (rest.0.split_at(sums.0.len()), rest.1.split_at(sums.1.len()));
        rest = (in_g1.1, in_g2.1);
        let equations = scheme.check_proof(case, &signature, (in_g1.0, in_g2.0))?;
        Ok((signature, equations))
    };
    cases.iter().zip(read).map(check).collect()
}

/// Keeps the signatures whose equations hold.
fn decide<E: Bilinear, T>(
    partners: &Partners<E>,
    proven: Vec<Proven<E, T>>,
    engine: &Engine,
) -> Vec<Result<T>> {
    let mut claims = Claims::default();
    for (_, equations) in proven.iter().flatten().filter(|(_, equations)| !equations.is_empty()) {
        partners.claim(equations, &mut claims);
    }
    let mut outcomes = engine.decide(claims).into_iter();
    let settle = |proven: Proven<E, T>| {
        let (signature, equations) = proven?;
        let holds = equations.is_empty() || outcomes.next() == Some(Outcome::Holds);
        if holds { Ok(signature) } else { Err(Error::bad_signature()) }
    };
    proven.into_iter().map(settle).collect()
}

/// Refuses a signature whose challenge does not recompute.
pub(crate) fn expect_challenge<F: Scalar>(recomputed: F, claimed: F) -> Result<()> {
    if recomputed == claimed { Ok(()) } else { Err(Error::bad_signature()) }
}
