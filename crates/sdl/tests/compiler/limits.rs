//! Descriptions that are too large, too deep or endless.

use sigsieve_sdl::emit;
use sigsieve_sdl::limits::{NESTING, SOURCE_BYTES};

use crate::{compile, error_of, longhand, verifier};

const ACCEPT: &str = "output := e(S, X) == e(T, X)";
const DEPTH: &str = "limit of 256 levels";
const TERMS: &str = "limit of 1,000,000 terms";

#[track_caller]
fn assert_past(limit: &str, text: &str) {
    let error = error_of(text);
    assert!(error.message().contains(limit), "{}", error.message());
}

fn repeated(start: &str, rounds: usize, body: &str) -> String {
    verifier(&format!("{start}\nloop\nfor{{i := 0, {rounds}}}\n{body}\nend\n{ACCEPT}"))
}

/// Functions `f0` to `f{count}`, each of which but the last has `body` with `NEXT` for the next.
fn calls(count: usize, body: &str) -> String {
    let function = |at: usize| {
        let body =
            if at == count { "y".into() } else { body.replace("NEXT", &format!("f{}", at + 1)) };
        format!("\nfunc f{at}\ninput := y\noutput := {body}\nend")
    };
    verifier("output := S == T ^ f0(x)") + &(0..=count).map(function).collect::<String>()
}

#[test]
fn a_mebibyte_is_the_most() {
    let text = longhand(&verifier(ACCEPT));
    let padded = |bytes: usize| format!("{text}{}\n", "#".repeat(bytes - text.len() - 1));
    assert_eq!(compile(&padded(SOURCE_BYTES)).certificate.equations.len(), 1);
    assert_past("limit of 1 MiB", &padded(SOURCE_BYTES + 1));
}

#[test]
fn nesting_ends_exactly_at_its_limit() {
    let shapes: [fn(usize) -> String; 6] = [
        |depth| format!("y := {}x{}", "(".repeat(depth), ")".repeat(depth)),
        |depth| format!("y := {}x{}", "(1 + x * ".repeat(depth), ")".repeat(depth)),
        |depth| format!("y := {}x{}", "H(".repeat(depth), ", ZR)".repeat(depth)),
        |depth| format!("y := {}x", "x ^ ".repeat(depth)),
        |depth| format!("y := {}x", "-".repeat(depth)),
        |depth| {
            format!(
                "y := x\n{}y := y * x{}",
                "loop\nfor{i := 0, 1}\n".repeat(depth),
                "\nend".repeat(depth)
            )
        },
    ];
    for shape in shapes {
        let nested = |depth| verifier(&format!("{}\noutput := S == T^y", shape(depth)));
        let compiled = compile(&nested(NESTING));
        assert!(emit::sdl(&compiled).is_ok() && emit::markdown(&compiled).contains("Step 1"));
        assert_past(DEPTH, &nested(NESTING + 1));
        assert_past(DEPTH, &nested(20_000));
    }
}

#[test]
fn lists_indices_and_calls_have_a_depth_too() {
    assert_past(DEPTH, &repeated("v := x", NESTING + 1, "v := list{v}"));
    assert_past(DEPTH, &verifier(&format!("y := S{}", "#0".repeat(NESTING + 1))));
    assert_past(DEPTH, &calls(NESTING + 1, "NEXT(y)"));
}

#[test]
fn long_and_nested_loops() {
    assert_past(TERMS, &repeated("", 1_000_001, "x := x * x"));
    assert_past(TERMS, &repeated("", 1001, "loop\nfor{j := 0, 1000}\nx := x * x\nend"));
    assert_past(TERMS, &verifier("output := S == prod{i := 0, 2^100} on T"));
    // This bound is known only once the function runs.
    assert_past(TERMS, &verifier("k := 2^40\noutput := S == prod{i := 0, k} on T"));
}

#[test]
fn a_pairing_of_two_long_products() {
    let long = |name| format!("prod{{i := 0, 1001}} on {name}#i");
    assert_past(TERMS, &verifier(&format!("output := e({}, {}) == 1", long("S"), long("X"))));
}

#[test]
fn doubling() {
    assert_past(TERMS, &repeated("v := x", 64, "v := list{v, v}"));
    assert_past("limit of 131072 terms", &repeated("", 64, "M := strconcat{M, M}"));
    assert_past("limit of 131072 terms", &repeated("", 64, "M := concat{M, M}"));
    assert_past("limit of 126 bits", &repeated("k := 2", 64, "k := k * k"));
    assert_past("limit of 126 bits", &repeated("", 64, "n := n + n"));
    assert_past(TERMS, &calls(64, "NEXT(y) * NEXT(y + 1)"));
}

#[test]
fn a_loop_needs_a_bound_that_is_known() {
    assert_past("known when compiling", &verifier("output := S == prod{i := 0, n} on T"));
    assert_past("known when compiling", &verifier("loop\nfor{i := n, 3}\nNOP\nend"));
    assert_past("no unbounded loops", &verifier("while {n > 0}"));
}

#[test]
fn recursion() {
    assert_past("`f0` is recursion", &calls(1, "f0(y)"));
    assert_past("`f0` is recursion", &calls(3, "NEXT(y)").replace("f3(y)", "f0(y)"));
    assert_past("`verify` is recursion", &verifier("output := verify(S, T, X, x, n, M)"));
}
