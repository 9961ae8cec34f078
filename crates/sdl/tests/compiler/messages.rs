//! Typical mistakes, each with its line and its fix.

use crate::{error_of, verifier};

#[track_caller]
fn assert_advice(text: &str, line: usize, fix: &str) {
    let error = error_of(text);
    assert!(
        error.line() == Some(line) && error.fix().is_some_and(|own| own.contains(fix)),
        "{error}"
    );
}

#[test]
fn habits_from_other_languages() {
    for (mistake, fix) in [
        ("y = x", "`:=` assigns, and `==` compares"),
        ("y := S[0]", "element `i` of a list `v` is `v#i`"),
        ("y := S ** x", "a power is written with `^`"),
        ("y := H(\"text\", G1)", "single quotes"),
        ("y := x == 1 && n == 1", "`and` joins conditions"),
        ("y := pair(S, X)", "the pairing is `e(a, b)`"),
        ("y := S + T", "use `*` and `/`"),
        ("y := x * S", "`g^x` is a power"),
        ("y := 2x", "a product needs its `*`"),
        ("while {n > 0}", "use `for{i := start, end}`"),
    ] {
        assert_advice(&verifier(mistake), 6, fix);
    }
}

#[test]
fn misspellings() {
    assert_advice(&verifier("digest := H(M, G1)\ny := digets"), 7, "did you mean `digest`?");
    assert_advice(&verifier("y := genrator(G1)"), 6, "did you mean `generator`?");
    assert_advice("types\nS := G1\nx := Zr\nend", 3, "did you mean `ZR`?");
    assert_advice("\nBEGIN :: precomptue", 2, "did you mean `precompute`?");
    assert_advice("count\npublic_cuont := one\nend", 2, "did you mean `public_count`?");
}

#[test]
fn wrong_types_and_arguments() {
    assert_advice(&verifier("y := e(S, T)"), 6, "move one to the other group");
    assert_advice(&verifier("y := H(M)"), 6, "write H(x, ZR)");
    assert_advice(&verifier("v := list{S, T}\ny := v^x"), 7, "`v#i` is one element");
    assert_advice(&verifier("y := S#n"), 6, "use a parameter such as `l := 3`");
}

#[test]
fn broken_structure() {
    assert_advice("N := 3\nBEGIN :: types\nS := G1", 2, "add `END :: types`");
    assert_advice(&verifier("if {x == 1}"), 6, "put `BEGIN :: if`");
    assert_advice(&verifier("y := e(S, X\n)"), 6, "cannot go on in the next line");
    assert_advice(&verifier("e(S, X) == e(T, X)"), 6, "assign it with `:=`");
    assert_advice(&verifier("branch\nif {x == 1}\noutput := True\nend"), 4, "`output := False`");
    assert_advice(
        &verifier("branch\nif {x == 1}\ny := S\nend\noutput := y == T"),
        10,
        "every path",
    );
}
