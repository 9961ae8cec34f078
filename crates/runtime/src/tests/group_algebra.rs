//! The pitfalls of the group signatures of Boneh, Boyen and Shacham and of Boneh and Shacham, as far as
//! they are algebra that SDL can say.

use super::*;

const GROUP: &str =
    "gamma := random(ZR); w := g2^gamma; x := random(ZR); A := g1^(1 / (gamma + x))";

/// A Boneh-Shacham signature's first part, and the revocation test of its signer.
const SIGNED: &str = "
    u := H('one', G1); v := H('two', G1); U := H('one', G2); a := random(ZR)
    T1 := u^a; T1t := U^a; T2 := A * v^a
    is_revoked := e(T2 / A, U) == e(v, T1t)";

fn facts(lines: &str, names: &[&str]) -> Vec<bool> {
    let variables = compute(&Secrets::default(), &format!("{GROUP}\n{SIGNED}\n{lines}"));
    names.iter().map(|name| variables.holds(name)).collect()
}

#[test]
fn a_bbs_revocation_entry_is_a_member_key_of_the_old_group_alone() {
    let lines = "
        G := g2^(1 / (gamma + x)); next := G^gamma
        fits_old := e(A, w * g2^x) == e(g1, g2); fits_new := e(A, next * G^x) == e(A, G)";
    assert_eq!(facts(lines, &["fits_old", "fits_new"]), [true, false]);
}

#[test]
fn the_two_arguments_of_the_bbs_commitment_would_show_the_member() {
    let lines = "
        h := random(G1); b := random(ZR); ra := random(ZR); rb := random(ZR); c := random(ZR)
        T3 := A * h^(a + b); argument := h^(-ra - rb); sa := ra + c * a; sb := rb + c * b
        shows := T3 / (h^(sa + sb) * argument) ^ (1 / c) == A";
    assert_eq!(facts(lines, &["shows"]), [true]);
}

#[test]
fn only_the_second_half_of_r3_stops_a_revoked_member_and_only_if_x_is_not_zero() {
    let lines = "
        other := U^random(ZR); escapes := e(T2 / A, U) != e(v, other)
        rx := random(ZR); rd := random(ZR); c := random(ZR)
        first_half := T1^(rx + c * x) * u^(-rd - c * x * a) == T1^rx * u^-rd
        second_half := other^(rx + c * x) * U^(-rd - c * x * a) == other^rx * U^-rd
        x := 0; with_zero := other^(rx + c * x) * U^(-rd - c * x * a) == other^rx * U^-rd";
    assert_eq!(
        facts(lines, &["is_revoked", "escapes", "first_half", "second_half", "with_zero"]),
        [true, true, true, false, true]
    );
}

#[test]
fn a_repeated_base_or_one_of_known_logarithm_links_signatures() {
    let lines = "
        tau := e(T2, U) / e(v, T1t); b := random(ZR); repeated := e(A * v^b, U) / e(v, U^b) == tau
        V := H('fresh', G2); fresh := e(A * v^b, V) / e(v, V^b) == tau
        k := H('public', ZR); K := g2^k; known := (e(A * v^b, K) / e(v, K^b)) ^ (1 / k) == e(A, g2)";
    assert_eq!(facts(lines, &["repeated", "fresh", "known"]), [true, false, true]);
}

#[test]
fn a_product_over_the_tokens_does_not_show_that_one_matches() {
    let lines =
        "B := g1^(1 / (gamma + random(ZR))); shows := e(T2 / A, U) * e(T2 / B, U) == e(v, T1t)^2";
    assert_eq!(facts(lines, &["is_revoked", "shows"]), [true, false]);
}

#[test]
fn the_original_revocation_test_misses_the_true_signer() {
    assert_eq!(
        facts("original := e(T2 / A, U) == e(T1, H('two', G2))", &["is_revoked", "original"]),
        [true, false]
    );
}
