//! From a record's inputs to its claim.

use sigsieve_arith::bls12_381::{Bls12381, G1, G2, Scalar, Seed};
use sigsieve_arith::{Hashable, ScalarField, Threads, msm};
use sigsieve_engine::{ClaimId, Claims, Elements, Exponent, Factor, Id, Term};

use crate::element::{Source, Value, data, scalar, target};
use crate::inputs::Inputs;
use crate::tape::{self, Power, Side, Slot, Stage};

/// A member of a source group, or the message that hashes to one.
enum Argument {
    Point(Value),
    Hashed(Seed),
}

/// Equations that are ready for the engine, none of them empty.
pub(crate) struct Claim(Vec<Equation>);

struct Equation {
    terms: Vec<(Argument, Argument, Exponent<Scalar>)>,
    factors: Vec<(Value, Exponent<Scalar>)>,
}

struct Results<'a> {
    inputs: &'a Inputs,
    stages: [&'a [Value]; 4],
    one: Scalar,
}

impl Results<'_> {
    fn get(&self, slot: Slot) -> &Value {
        self.inputs.shape.tape.get(slot, &self.stages, self.inputs)
    }

    fn holds(&self, slot: Slot) -> bool {
        matches!(self.get(slot), Value::Bool(true))
    }

    /// None for zero.
    fn scalar(&self, Power { factors, is_negative }: &Power) -> Option<Scalar> {
        let product = factors
            .iter()
            .map(|&factor| scalar(self.get(factor)))
            .reduce(|product, factor| product * factor);
        let product = product.unwrap_or(self.one);
        (product != Scalar::default()).then(|| if *is_negative { -product } else { product })
    }

    fn exponent(&self, power: &Power) -> Option<Exponent<Scalar>> {
        Some(match self.scalar(power)? {
            scalar if scalar == self.one => Exponent::One,
            scalar if scalar == -self.one => Exponent::MinusOne,
            scalar => Exponent::Of(scalar),
        })
    }

    fn argument<G: Source>(&self, side: &Side) -> Argument {
        match side {
            Side::Point(slot) => Argument::Point(self.get(*slot).clone()),
            Side::Hashed(tag, slot) => {
                Argument::Hashed(tag.seed::<G>(&[], &data(self.get(*slot)).bytes()))
            }
            Side::Sum(terms) => {
                let term = |(slot, power): &(Slot, Power)| {
                    Some((G::point(self.get(*slot)), self.scalar(power)?.multiplier()))
                };
                let terms: Vec<_> = terms.iter().filter_map(term).collect();
                Argument::Point(
                    G::wrap(G::normalize(&msm::sums::<G>(&[&terms], &Threads::default()))[0])
                        .public(),
                )
            }
        }
    }

    fn equation(&self, equation: &tape::Equation) -> Option<Equation> {
        let term = |([p, q], power): &([Side; 2], Power)| {
            self.exponent(power)
                .map(|exponent| (self.argument::<G1>(p), self.argument::<G2>(q), exponent))
        };
        let factor = |(slot, power): &(Slot, Power)| {
            // Any pairings that wait in it are computed here, on many threads.
            self.exponent(power)
                .map(|exponent| (self.get(*slot).clone(), exponent))
                .inspect(|(base, _)| _ = target(base).value())
        };
        let (terms, factors): (Vec<_>, Vec<_>) = (
            equation.terms.iter().filter_map(term).collect(),
            equation.factors.iter().filter_map(factor).collect(),
        );
        (!terms.is_empty() || !factors.is_empty()).then_some(Equation { terms, factors })
    }
}

impl Claim {
    /// None if a check fails.
    pub(crate) fn of(inputs: &Inputs) -> Option<Self> {
        let tape = &inputs.shape.tape;
        let mut results = Results {
            inputs,
            stages: [&inputs.of_keys, &inputs.of_presence, &[], &[]],
            one: 1.into(),
        };
        let of_checks = tape.run(Stage::Checks, &results.stages, inputs);
        results.stages[2] = &of_checks;
        if tape.checks.iter().any(|(guards, check)| {
            guards.iter().all(|&guard| results.holds(guard)) && !results.holds(*check)
        }) {
            return None;
        }
        let of_equations = tape.run(Stage::Equations, &results.stages, inputs);
        results.stages[3] = &of_equations;
        Some(Self(
            tape.equations.iter().filter_map(|equation| results.equation(equation)).collect(),
        ))
    }

    /// None if no equation is left, so that the record is valid. Every element is a member: it was
    /// tested when it was decoded, or computed from those that were.
    pub(crate) fn push(self, claims: &mut Claims<Bls12381>) -> Option<ClaimId> {
        fn intern<G: Source + Hashable<Seed = Seed>>(
            elements: &mut Elements<G>,
            argument: Argument,
        ) -> Id<G> {
            match argument {
                Argument::Point(value) => elements.trusted(*G::point(&value)),
                Argument::Hashed(seed) => elements.hashed(seed),
            }
        }
        let equation = |Equation { terms, factors }| {
            let terms = terms.into_iter().map(|(p, q, exponent)| {
                Term(intern(&mut claims.g1, p), intern(&mut claims.g2, q), exponent)
            });
            let factors = factors.into_iter().map(|(base, exponent)| {
                Factor(claims.gt.trusted(*target(&base).value()), exponent)
            });
            (terms.collect::<Vec<_>>(), factors.collect::<Vec<_>>())
        };
        let equations: Vec<_> = self.0.into_iter().map(equation).collect();
        (!equations.is_empty()).then(|| claims.push(equations))
    }
}
