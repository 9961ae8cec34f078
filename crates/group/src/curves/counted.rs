//! What the schemes pair on in tests. Were it a second pairing beside the plain one, the engine
//! would be compiled twice for each curve.

use std::cell::Cell;
use std::marker::PhantomData;

use sigsieve_arith::{Pair, Pairing, PairingCosts, Partner};

use super::{Bilinear, Known, Point1, Point2, Target};

thread_local! {
    /// Pairs in Miller loops, and final exponentiations.
    pub(crate) static SPENT: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

fn spend(pairs: usize, exponentiations: usize) {
    SPENT.set((SPENT.get().0 + pairs, SPENT.get().1 + exponentiations));
}

/// The pairing `E`, with its uses counted.
pub(crate) struct Counted<E>(PhantomData<E>);

impl<E: Bilinear> Pairing for Counted<E> {
    type G1 = E::G1;
    type G2 = E::G2;
    type Gt = E::Gt;
    type Scalar = E::Exponent;
    type Lines = E::Lines;
    type Miller = E::Miller;

    fn costs() -> PairingCosts {
        E::costs()
    }

    fn lines(point: &Point2<E>) -> E::Lines {
        E::lines(point)
    }

    fn miller_loops(products: &[Vec<Pair<'_, Self>>]) -> Vec<E::Miller> {
        spend(products.iter().map(Vec::len).sum(), 0);
        let products = products.iter().map(|pairs| {
            let pairs = pairs.iter().map(|(point, partner)| match *partner {
                Partner::Point(partner) => (*point, Partner::Point(partner)),
                Partner::Lines(lines) => (*point, Partner::Lines(lines)),
            });
            pairs.collect()
        });
        E::miller_loops(&products.collect::<Vec<_>>())
    }

    fn finish(values: &[E::Miller]) -> Vec<Target<E>> {
        spend(0, values.len());
        E::finish(values)
    }
}

impl<E: Bilinear> Bilinear for Counted<E> {
    type Exponent = E::Exponent;

    fn product_vartime(pairs: &[(Point1<E>, Point2<E>, &E::Lines)]) -> Target<E> {
        spend(pairs.len(), 1);
        E::product_vartime(pairs)
    }

    fn decode_many<'a>(encodings: &[&'a [u8]]) -> Known<'a, E::G1> {
        E::decode_many(encodings)
    }
}
