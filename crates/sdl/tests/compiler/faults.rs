//! The ways in which AutoBatch's batch verifiers differ from the verifiers that they come from.

use std::collections::HashSet;

use sigsieve_sdl::{Compiled, Minimize, Op, Severity, Type, Value, check_certificate};

use crate::running::{argument, assert_invalid, batched, run};
use crate::signing::Record;
use crate::toy::number;
use crate::{HASHED, compile, compile_for};

const HEAD: &str = "constant := list{p, q, W}; signature := list{a, b, c, d, Y, m}
    types
      a := G1; b := G1; c := G1; d := G1; p := G1; q := G2; W := G2; Y := G2; m := ZR
    end\n";

/// Its certificate has so many equations, each with a weight of its own, and so many checks.
#[track_caller]
fn certified(body: &str, equations: usize, checks: usize) -> Compiled {
    let compiled = compile_for(Minimize::Pairings, &[&format!("{HEAD}{body}")]);
    let certificate = &compiled.certificate;
    check_certificate(certificate).unwrap();
    let weights: HashSet<_> = certificate.equations.iter().map(|own| own.weight).collect();
    assert_eq!(
        (certificate.equations.len(), weights.len(), certificate.checks.len()),
        (equations, equations, checks)
    );
    compiled
}

/// Each row has the logarithms of `names` in one signature. Those of p, q and W are 6, 1 and 2.
#[track_caller]
fn assert_finds<const N: usize>(
    compiled: &Compiled,
    names: [&str; N],
    rows: &[[i128; N]],
    invalid: &[usize],
) {
    let value = |(name, log): (&str, i128)| {
        (name.into(), number(compiled.schemes[0].type_of(name).unwrap(), log))
    };
    let record = |&row: &[i128; N]| {
        names.into_iter().zip(row).chain([("p", 6), ("q", 1), ("W", 2)]).map(value).collect()
    };
    assert_invalid(&batched(compiled), &Vec::from_iter(rows.iter().map(record)), invalid);
}

#[test]
fn each_equation_has_its_own_weight() {
    let [a, b, c] = ["a", "b", "c"].map(|name| format!("{{e({name}, q) == e(p, W)}}"));
    let numbered = certified(&format!("verify1 := {a}\nverify2 := {b}"), 2, 0);
    assert_finds(&numbered, ["a", "b"], &[[12, 12], [13, 11]], &[1]);
    let joined = certified(&format!("verify := {a} and {b} and {c}"), 3, 0);
    let rows = [[12, 12, 12], [13, 11, 12], [13, 12, 11], [12, 13, 11]];
    assert_finds(&joined, ["a", "b", "c"], &rows, &[1, 2, 3]);
}

#[test]
fn every_numbered_equation_is_kept_beside_the_plain_one() {
    let lines = [("1", "a"), ("2", "b"), ("3", "c"), ("", "d")]
        .map(|(number, name)| format!("verify{number} := e({name}, q) == e(p, q)\n"));
    let rows = [[6, 6, 6, 6], [7, 6, 6, 6], [6, 7, 6, 6], [6, 6, 7, 6], [6, 6, 6, 7]];
    assert_finds(&certified(&lines.concat(), 4, 0), ["a", "b", "c", "d"], &rows, &[1, 2, 3, 4]);
}

#[test]
fn a_check_that_only_the_function_has_is_kept() {
    let body = "func verify
          input := list{a, m, p, q}
          branch
          if {m != 0 and m != 1}
            output := False
          end
          output := e(a, q) == e(p, q)^m
        end
        verify := e(a, q) == e(p, q)^m";
    assert_finds(&certified(body, 1, 1), ["a", "m"], &[[6, 1], [12, 2]], &[1]);
}

#[test]
fn an_equality_in_g1_is_an_equation_of_its_own() {
    let compiled = certified("verify := a == p^m and e(b, q) == e(p, q)", 2, 0);
    let rows = [[12, 6, 2], [13, 6, 2], [13, 5, 2], [13, 7, 2]];
    assert_finds(&compiled, ["a", "b", "m"], &rows, &[1, 2, 3]);
}

#[test]
fn pairings_whose_arguments_both_vary_stay_apart() {
    let compiled = certified("verify := e(a, Y) == e(p, q)", 1, 0);
    assert_eq!(compiled.batch.each.pairings, 1);
    assert_finds(&compiled, ["a", "Y"], &[[2, 3], [3, 2], [6, 1]], &[]);
    // The pairing of the two products is that of two valid signatures.
    assert_finds(&compiled, ["a", "Y"], &[[1, 2], [3, 1]], &[0, 1]);
}

#[test]
fn the_exponent_of_one_factor_stays_with_it() {
    let compiled = certified("verify := e(a, W * q^m) == e(p, q)", 1, 0);
    assert_eq!(compiled.batch.at(100).pairings, 2);
    // The last would fit `e(a^m, W * q)`.
    assert_finds(&compiled, ["a", "m"], &[[1, 4], [2, 1], [1, 2]], &[2]);
}

#[test]
fn the_last_element_of_a_vector_has_its_membership_tested() {
    let compiled = certified("l := 2\nverify := e(prod{i := 0, l + 1} on a_i, q) == e(p, q)", 1, 0);
    let certificate = &compiled.certificate;
    let members = certificate.members.iter().map(|&at| &certificate.statement.nodes[at].value);
    assert_eq!(Vec::from_iter(members.flatten()), ["a#0", "a#1", "a#2", "q", "p"]);

    // Both fit the equation, and only `membership` refuses the identity.
    let batch = [[1, 2, 3], [3, 3, 0]].map(|logs| {
        let a = Value::from_iter(logs.map(|log| number(Type::G1, log)));
        let [p, q] = [number(Type::G1, 6), number(Type::G2, 1)];
        Record::from([("a".into(), a), ("p".into(), p), ("q".into(), q)])
    });
    assert_eq!(run(&batched(&compiled), |name| argument(&batch, name)).unwrap(), [1]);
}

#[test]
fn a_pairing_that_feeds_a_hash_is_reported_and_stays_a_check() {
    let Compiled { remarks, certificate, verifier, batch, .. } = compile(HASHED);
    let [remark] = &remarks[..] else { panic!("{remarks:?}") };
    assert_eq!((remark.severity(), remark.line()), (Severity::Warning, Some(8)));
    assert!(remark.fix().unwrap().contains("send the commitment with the response"));
    assert_eq!((certificate.equations.len(), certificate.checks.len()), (0, 1));
    assert_eq!(verifier.unrolled.circuit[verifier.conditions.checks[0].holds].op, Op::Equal);
    assert_eq!(batch.each.pairings, 1);
}
