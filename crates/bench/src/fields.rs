//! Our fields beside RustCrypto's, on independent operations as lock step has them.

use std::hint::black_box;
use std::time::Instant;

use p256::elliptic_curve::Field as _;
use p256::elliptic_curve::hazmat::FieldArithmetic;
use sigsieve_arith::Field;
use sigsieve_arith::dsa::DsaCurve;
use sigsieve_arith::dsa::curves::{P256, P384, Secp256k1};

use crate::table::{self, median};

const VALUES: usize = 256;

fn nanoseconds<T: Copy>(values: &mut [T], operation: impl Fn(T) -> T) -> f64 {
    let started = Instant::now();
    black_box(&mut *values).iter_mut().for_each(|value| *value = operation(*value));
    started.elapsed().as_secs_f64() * 1e9 / values.len() as f64
}

fn row<C: DsaCurve, R: FieldArithmetic>(name: &str) {
    let (our_factor, their_factor) = (C::GENERATOR.x(), R::FieldElement::from(7).invert().unwrap());
    let (our_factor, their_factor) = black_box((our_factor, their_factor));
    let mut ours: Vec<_> = std::iter::successors(Some(our_factor), |&last| Some(last * our_factor))
        .take(VALUES)
        .collect();
    let mut theirs: Vec<_> =
        std::iter::successors(Some(their_factor), |&last| Some(last * their_factor))
            .take(VALUES)
            .collect();
    let run = |_| {
        [
            nanoseconds(&mut ours, |value| value * our_factor),
            nanoseconds(&mut theirs, |value| value * their_factor),
            nanoseconds(&mut ours, Field::invert),
            nanoseconds(&mut theirs, |value| value.invert().unwrap()),
        ]
    };
    let runs: Vec<_> = (0..201).map(run).collect();
    let medians = (0..4).map(|column| format!("{:.0}", median(runs.iter().map(|run| run[column]))));
    table::row(&[name.into()].into_iter().chain(medians).collect::<Vec<_>>());
}

pub(crate) fn compare() {
    let columns = ["field", "our product", "RustCrypto's", "our inverse", "RustCrypto's"];
    table::start("Nanoseconds an operation; RustCrypto's take constant time", columns);
    row::<P256, p256::NistP256>("P-256");
    row::<Secp256k1, k256::Secp256k1>("secp256k1");
    row::<P384, p384::NistP384>("P-384");
}
