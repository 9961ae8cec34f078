//! The two ways to place keys and signatures, so that the rest is written once.

use std::sync::{Arc, LazyLock};

use sigsieve_arith::bls12_381::{Bls12381, Codec, G1, G2, Reference, Seed};
use sigsieve_arith::{Group, Hashable, Pairing};
use sigsieve_engine::{Claims, Elements, Exponent, Id, Term};

pub(crate) type Key<V> = <<V as Variant>::Keys as Group>::Point;
pub(crate) type Signature<V> = <<V as Variant>::Signatures as Group>::Point;
type Power = Exponent<<Bls12381 as Pairing>::Scalar>;
type Pair = (<G1 as Group>::Point, <G2 as Group>::Point);

pub(crate) trait Variant: 'static {
    type Signatures: Reference + Hashable<Seed = Seed>;
    type Keys: Reference + Hashable;

    fn signatures(claims: &mut Claims<Bls12381>) -> &mut Elements<Self::Signatures>;
    fn keys(claims: &mut Claims<Bls12381>) -> &mut Elements<Self::Keys>;
    /// The generator of the keys' group.
    fn generator(claims: &mut Claims<Bls12381>) -> Id<Self::Keys>;
    fn term(signature: Id<Self::Signatures>, key: Id<Self::Keys>, power: Power) -> Term<Bls12381>;
    fn pair(signature: Signature<Self>, key: Key<Self>) -> Pair;
}

pub(crate) enum SignaturesInG1 {}

impl Variant for SignaturesInG1 {
    type Signatures = G1;
    type Keys = G2;

    fn signatures(claims: &mut Claims<Bls12381>) -> &mut Elements<G1> {
        &mut claims.g1
    }

    fn keys(claims: &mut Claims<Bls12381>) -> &mut Elements<G2> {
        &mut claims.g2
    }

    fn generator(claims: &mut Claims<Bls12381>) -> Id<G2> {
        static LINES: LazyLock<Arc<<Bls12381 as Pairing>::Lines>> =
            LazyLock::new(|| Arc::new(Bls12381::lines(&G2::GENERATOR)));
        claims.fixed(G2::GENERATOR, &LINES)
    }

    fn term(signature: Id<G1>, key: Id<G2>, power: Power) -> Term<Bls12381> {
        Term(signature, key, power)
    }

    fn pair(signature: Signature<Self>, key: Key<Self>) -> Pair {
        (signature, key)
    }
}

pub(crate) enum SignaturesInG2 {}

impl Variant for SignaturesInG2 {
    type Signatures = G2;
    type Keys = G1;

    fn signatures(claims: &mut Claims<Bls12381>) -> &mut Elements<G2> {
        &mut claims.g2
    }

    fn keys(claims: &mut Claims<Bls12381>) -> &mut Elements<G1> {
        &mut claims.g1
    }

    fn generator(claims: &mut Claims<Bls12381>) -> Id<G1> {
        claims.g1.trusted(G1::GENERATOR)
    }

    fn term(signature: Id<G2>, key: Id<G1>, power: Power) -> Term<Bls12381> {
        Term(key, signature, power)
    }

    fn pair(signature: Signature<Self>, key: Key<Self>) -> Pair {
        (key, signature)
    }
}
