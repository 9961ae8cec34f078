//! Whole batches: their outcomes, and the work that they take.

use std::num::NonZeroUsize;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use sigsieve_arith::Threads;

use super::toy::{Cyclic, H, Residue, Value, WORK, Written, outcome, signed, to_claims};
use super::{SeededDice, rng};
use crate::membership::{Sieve, shared_layout};
use crate::{Engine, Exponent, Outcome};

/// A prime large enough that no test errs by chance.
const R: u64 = (1 << 56) - 5;

/// Checks every outcome, and returns the pairs and the tests that this thread computed.
fn check(engine: &Engine, written: &[Vec<Written<R>>], seed: u64) -> (usize, usize) {
    WORK.set((0, 0));
    let outcomes = engine.decide_with(to_claims(written), &SeededDice::new(seed));
    let expected: Vec<_> = written.iter().map(|claim| outcome(claim)).collect();
    assert_eq!(outcomes, expected, "seed {seed}");
    WORK.get()
}

fn fresh() -> Engine {
    Engine::new(Threads::default())
}

/// Any equation over `pool` values, made to hold by a last term or factor.
fn random_equation(rng: &mut ChaCha8Rng, pool: u64, outsiders: f64) -> Written<R> {
    let value = |rng: &mut ChaCha8Rng| match (rng.random_range(0..3), rng.random_range(0..pool)) {
        (0, value) => Value::Trusted(value),
        (1, value) => Value::Hashed(value * 0x9e37_79b9),
        (_, value) => Value::Unchecked(
            value,
            if rng.random_bool(outsiders) { rng.random_range(1..H) } else { 0 },
        ),
    };
    let exponent = |rng: &mut ChaCha8Rng| {
        let any = Exponent::Of(Residue(rng.random_range(0..R)));
        *[Exponent::One, Exponent::MinusOne, any, Exponent::Of(Residue(0))].choose(rng).unwrap()
    };
    let mut equation = Written::default();
    for _ in 0..rng.random_range(0..4) {
        equation.terms.push((value(rng), value(rng), exponent(rng)));
    }
    for _ in 0..rng.random_range(0..3) {
        let base = 2 * rng.random_range(0..pool) + u64::from(rng.random_bool(outsiders));
        equation.factors.push((base, exponent(rng)));
    }
    let error = equation.error().0;
    match rng.random_range(0..3) {
        0 => equation.factors.push((2 * error, Exponent::MinusOne)),
        1 => {
            equation.terms.push((Value::Unchecked(error, 0), Value::Trusted(1), Exponent::MinusOne))
        }
        _ => {
            equation.terms.push((Value::Trusted(1), Value::Unchecked(error, 0), Exponent::MinusOne))
        }
    }
    equation
}

#[test]
fn random_claims_get_the_outcomes_of_the_definition() {
    let engines = [fresh(), Engine::new(Threads::new(NonZeroUsize::new(3).unwrap()).unwrap())];
    let mut seen = Vec::new();
    for seed in 0..240 {
        let mut rng = rng(seed);
        let count = *[0, 1, 2, 3, 17, 64, 300, 1500].choose(&mut rng).unwrap();
        let pool = *[2, 10, 1 << 20].choose(&mut rng).unwrap();
        let bad = *[0.0, 0.0, 0.002, 0.05, 0.3, 1.0].choose(&mut rng).unwrap();
        let outsiders = *[0.0, 0.0, 0.002, 0.2].choose(&mut rng).unwrap();
        let mut claim = |_| {
            let count = *[1, 1, 2, 3].choose(&mut rng).unwrap();
            let mut claim: Vec<_> =
                (0..count).map(|_| random_equation(&mut rng, pool, outsiders)).collect();
            if rng.random_bool(bad) {
                // Errors of 1 and -1 cancel, within a claim and across claims, unless weights differ.
                for (equation, sign) in claim.iter_mut().zip([Exponent::One, Exponent::MinusOne]) {
                    equation.factors.push((if rng.random() { 2 } else { 2 * R - 2 }, sign));
                }
            }
            claim
        };
        let written: Vec<_> = (0..count).map(&mut claim).collect();
        seen.extend(written.iter().map(|claim| outcome(claim)));
        check(&engines[seed as usize % 2], &written, seed);
    }
    for kind in [Outcome::Holds, Outcome::Fails, Outcome::NotInSubgroup] {
        assert!(seen.iter().filter(|&&outcome| outcome == kind).count() > 1000);
    }
}

/// `count` signatures over so many keys and messages, of which `is_bad` picks the wrong ones.
fn signatures(
    count: u64,
    keys: u64,
    messages: u64,
    mut is_bad: impl FnMut(u64) -> bool,
) -> Vec<Vec<Written<R>>> {
    let claim = |at| {
        vec![signed(1000 + at % keys, 0x9e37_79b9 * (1 + at % messages), is_bad(at).into(), 0)]
    };
    (0..count).map(claim).collect()
}

#[test]
fn the_planner_finds_shared_keys_shared_messages_and_mixtures() {
    let warm = fresh();
    check(&warm, &signatures(100, 1, 100, |_| false), 0);
    let work = |written: &[_]| check(&warm, written, 1);
    assert_eq!(work(&signatures(1000, 1, 1000, |_| false)), (2, 1));
    assert_eq!(work(&signatures(1000, 1000, 8, |_| false)), (9, 1));
    assert_eq!(work(&signatures(1000, 1000, 1000, |_| false)), (1001, 1));
    let by_message = (0..500).map(|at| vec![signed(5000 + at, 1 + at % 3, 0, 0)]);
    assert_eq!(work(&[signatures(500, 2, 500, |_| false), by_message.collect()].concat()), (6, 1));
}

#[test]
fn a_lone_bad_claim_does_not_repeat_the_miller_loops_of_the_others() {
    for seed in 0..10 {
        let (pairs, tests) = check(&fresh(), &signatures(4096, 4096, 4096, |at| at == 77), seed);
        assert!(pairs < 4096 + 100 && tests < 50, "{pairs} pairs, {tests} tests");
    }
}

#[test]
fn groups_shrink_as_the_bad_rate_rises_and_grow_back() {
    let (engine, mut rng) = (fresh(), rng(2));
    for (rate, most_tests) in
        [(0.0, 1), (0.01, 400), (0.15, 2200), (1.0, 4020), (0.0, 100), (0.0, 8)]
    {
        let written = signatures(4000, 1, 4000, |_| rng.random_bool(rate));
        let (_, tests) = check(&engine, &written, 3);
        assert!(tests <= most_tests, "{tests} tests at rate {rate}");
    }
    // The probe spares an all-bad batch of distinct claims its combined test.
    let (pairs, _) = check(&fresh(), &signatures(2000, 2000, 2000, |_| true), 4);
    assert!(pairs < 2 * 2000 + 150, "{pairs} pairs");
}

#[test]
fn cofactor_parts_that_cancel_are_found_on_shared_buckets() {
    assert!(shared_layout::<Cyclic<H, R>>(2000, 2000).is_some());
    for seed in 0..40 {
        let mut written = signatures(2000, 1, 2000, |_| false);
        written[5] = vec![signed(1000, 11, 0, H / 3)];
        if seed % 2 == 0 {
            written[9] = vec![signed(1000, 12, 0, H - H / 3)];
        }
        check(&fresh(), &written, seed);
    }
}

#[test]
fn leaves_without_a_weight_of_their_own_are_not_tested_on_shared_buckets() {
    let outsider = |torsion, exponent| (Value::Unchecked(0, torsion), Value::Trusted(1), exponent);
    let same_weight = vec![outsider(15, Exponent::One), outsider(30, Exponent::One)];
    let no_weight = vec![outsider(15, Exponent::Of(Residue(0)))];
    for hidden in [same_weight, no_weight] {
        let mut written = signatures(2000, 1, 2000, |_| false);
        written[1000][0].terms.extend(hidden);
        assert_eq!(outcome(&written[1000]), Outcome::NotInSubgroup);
        check(&fresh(), &written, 5);
    }
}

fn sifting_is_exact<const COFACTOR: u64>() {
    let mut rng = rng(6);
    let pools = [Threads::default(), Threads::new(3.try_into().unwrap()).unwrap()];
    let few = [(0, 0..0), (5, 0..2), (400, 0..1)];
    let many = [0..0, 0..1, 0..2, 8999..9000, 0..2000, 6500..8800, 0..9000];
    for (count, outsiders) in few.into_iter().chain(many.map(|outsiders| (9000, outsiders))) {
        let mut points: Vec<_> = (0..count).map(|_| COFACTOR * rng.random_range(0..R)).collect();
        for point in &mut points[outsiders.clone()] {
            *point = (*point + R * if COFACTOR == 2 { 1 } else { COFACTOR / 3 }) % (COFACTOR * R);
        }
        for threads in &pools {
            let sieve = Sieve { threads, dice: &SeededDice::new(7) };
            let members =
                sieve.sift::<Cyclic<COFACTOR, R>>(&points.iter().collect::<Vec<_>>(), false);
            assert_eq!(members, (0..count).map(|at| !outsiders.contains(&at)).collect::<Vec<_>>());
        }
    }
}

#[test]
fn sifting_names_exactly_the_outsiders_in_groups_of_odd_and_even_order() {
    sifting_is_exact::<H>();
    sifting_is_exact::<2>();
}
