//! The meaning of SDL on real elements.

use sigsieve_arith::bls12_381::{Codec, G1, Reference, Scalar, Tag};

use super::*;
use crate::element::data;

fn holds(condition: &str) -> bool {
    compute(&Secrets::default(), &format!("it := {condition}")).holds("it")
}

#[test]
fn arithmetic_on_numbers() {
    for condition in [
        "2^10 - 4 * 6 == 1000 and -2^2 == 4 and 2^3^2 == 512 and integer(-7 / 2) == -3",
        "1 / 3 * 3 == 1 and scalar(3)^-2 * 9 == 1 and scalar(2)^scalar(10) == 1024 and scalar(0)^0 == 1",
        "scalar(-1) > scalar(2^100) and -1 < 0 and 'a' < 'ab' and 'b' > 'ab' and 3 <= 3 and 3 >= 3",
        "ceillog(2, 1) == 0 and ceillog(2, 2^64) == 64 and ceillog(2, 2^64 + 1) == 65 and ceillog(10, 1001) == 4",
        "ceillog(2, scalar(1)) == 0 and ceillog(2, scalar(2^64)) == 64 and ceillog(2, scalar(2^64 + 1)) == 65",
        "ceillog(10, scalar(1000)) == 3 and ceillog(2, scalar(-1)) == 255",
        "concat{intToBits(6, 4)} == concat{0, 1, 1, 0}",
        "concat{'a', 'bc'} != concat{'ab', 'c'} and strconcat{'a', 'bc'} == 'abc'",
        "distinct('a', 'b', 1) and distinct(1, 'b', scalar(1)) == False",
        "ifsame(g1, g1, g2, g2^2) == g2 and ifsame(scalar(1), 2, e(g1, g2), e(g1^3, g2)) == e(g2, g1)^3",
    ] {
        assert!(holds(condition), "{condition}");
    }
}

#[test]
fn hashes_are_those_of_rfc_9380_under_their_tags() {
    let lines = "point := H('abc', G1, 'TAG'); number := H('abc', ZR, 'TAG'); chunks := stringToInt('abc', 3, 12, 'TAG'); plain := H('abc', G1)";
    let (variables, digest) =
        (compute(&Secrets::default(), lines), Tag::new(b"TAG").digest(b"abc"));
    let bytes =
        |name: &str, indices: &[u32]| data(variables.0[name].at(indices).unwrap()).bytes().to_vec();
    assert_eq!(bytes("point", &[]), G1::compress(&G1::reference_hash(b"TAG", &[], b"abc")));
    assert_eq!(
        bytes("plain", &[]),
        G1::compress(&G1::reference_hash(b"SIGSIEVE-V1-SDL-scheme", &[], b"abc"))
    );
    assert_eq!(bytes("number", &[]), Scalar::from_wide(&digest).to_bytes());
    assert_eq!(bytes("chunks", &[1])[30..], [digest[1] & 15, digest[2]]);
}

#[test]
fn secrets_take_the_constant_time_path_to_the_same_values() {
    let lines = "
        k := random(ZR); T := random(GT); P := random(G1)
        output := e(P, generator(G2)^k) * T^k == (e(generator(G2), P) * T) ^ k and (P^k)^(1 / k) == P";
    let run = |lines: &str| {
        let text = format!("BEGIN :: func:verify\n{lines}\nEND :: func:verify");
        let description = Description::read(Source::new("lines", &text)).unwrap();
        description
            .run("verify", None, &mut Elements::Secret, |_| Value::Nothing)
            .map(|finished| finished.output)
            .map_err(|stop| format!("{stop:?}"))
    };
    assert!(matches!(run(lines), Ok(Value::Bool(true))));
    assert!(
        matches!(run("output := H(random(G1)^2, ZR) + 1"), Ok(Value::Atom(element)) if element.is_secret)
    );
    for leak in ["output := intToBits(random(ZR), 8)", "output := random(ZR) < 5"] {
        assert!(run(leak).is_err_and(|why| why.contains("constant time")));
    }
}

const BONEH_BOYEN: &str = "
    setting := symmetric; constant := g; public := X; message := M; signature := S
    BEGIN :: func:setup
      g := random(G1)
    END :: func:setup
    BEGIN :: func:keygen
      input := g; x := random(ZR); X := g^x
    END :: func:keygen
    BEGIN :: func:sign
      input := list{g, x, M}; output := g ^ (1 / (x + H(M, ZR)))
    END :: func:sign
    BEGIN :: types
      S := G1
    END :: types
    verify := e(S, X * g^H(M, ZR)) == e(g, g)";

#[test]
fn a_symmetric_scheme_runs_once_it_is_placed() {
    let kit = Kit::new(&BONEH_BOYEN.replace("output := g", "S := g"), 2);
    assert_eq!(kit.program.key_bytes, 48 + 96 + 96);
    assert_eq!(kit.reason(kit.record(2).with_message("another")), INVALID);
    let mismatched = [&G1::compress(&G1::GENERATOR)[..], &kit.signer(0).public_key[48..]].concat();
    assert_eq!(kit.reason(kit.record(0).with_key(mismatched)), Some(Reason::KeyCheck));
}

/// A scheme whose signature is a point `S`, a scalar `r` and a number `n`, with these lines as its verifier.
fn with_verifier(lines: &str) -> Kit {
    let text = format!(
        "public := pk; message := M; signature := list{{S, r, n}}
        BEGIN :: func:keygen
          x := random(ZR); pk := generator(G2)^x
        END :: func:keygen
        BEGIN :: func:sign
          input := list{{x, M}}; S := H(M, G1)^x; r := scalar(7); n := 3
        END :: func:sign
        BEGIN :: func:verify
          input := list{{pk, M, S, r, n}}; g2 := generator(G2); h := H(M, G1); used := r * n
          {lines}
        END :: func:verify"
    );
    Kit::new(&text, 2)
}

#[test]
fn a_division_by_zero_rejects_a_record_only_where_it_is_reached() {
    let kit = with_verifier(
        "BEGIN :: if\nif {n == 3}\nk := 1 / r\nelse\nk := scalar(1)\nEND :: if\noutput := e(S, g2)^k == e(h, pk)^k",
    );
    let with = |lines| kit.reason(kit.changed(&kit.record(0), lines));
    assert_eq!(
        [with("r := scalar(0)"), with("r := scalar(0); S := g1"), with("r := scalar(0); n := 4")],
        [INVALID, INVALID, None]
    );
}

#[test]
fn conditions_that_cannot_be_batched_are_still_checked() {
    for (lines, still_valid, invalid) in [
        (
            "output := e(S, g2) == e(h, pk) and n < 10 and r != 8",
            "n := 9",
            ["n := 10", "r := scalar(8)"],
        ),
        (
            "output := H(e(S, g2), ZR) == H(e(h, pk), ZR) and n != 4",
            "r := r + 1",
            ["n := 4", "S := g1"],
        ),
        (
            "output := e(S, g2) == e(h, pk) or e(S^r, g2) == e(h, pk)",
            "S := S ^ (1 / r)",
            ["S := S^2", "S := S^r"],
        ),
        (
            "output := e(S, g2) == e(h, pk) and e(S^r, g2) != e(h^n, pk)",
            "n := 8",
            ["n := 7", "S := g1"],
        ),
        (
            "t := random(ZR); output := e(S^t, g2) == e(h, pk^t) and h^r == h^(n + 4)",
            "n := 4; r := scalar(8)",
            ["n := 4", "S := g1"],
        ),
    ] {
        let kit = with_verifier(lines);
        let records =
            [still_valid, invalid[0], invalid[1]].map(|change| kit.changed(&kit.record(0), change));
        assert_eq!(kit.reasons(&records), [None, INVALID, INVALID], "{lines}");
    }
}

#[test]
fn tuples_typed_messages_and_unnamed_outputs_work_as_in_older_files() {
    let text = "
        name := old; constant := g; public := pk; signature := sig; message := m
        BEGIN :: types
          m := ZR; sig := G1
        END :: types
        BEGIN :: func:keygen
          g := random(G2); x := random(ZR); y := random(ZR); X := g^x; Y := g^y; spare := g^2
          pk := list{spare, X, Y}; sk := list{x, y}
        END :: func:keygen
        BEGIN :: func:sign
          input := list{sk, m}; sk := expand{first, second}
          output := generator(G1) ^ (1 / (first + m * second))
        END :: func:sign
        BEGIN :: func:verify
          input := list{pk, g, m, sig, unused}; pk := expand{ignored, U, V}; copy := list{unused, ignored}
          output := e(sig, U * V^m) == e(generator(G1), g)
        END :: func:verify";
    let kit = Kit::new(text, 2);
    assert_eq!(kit.program.key_bytes, 3 * 96);
    let with = |message: &[u8]| kit.reason(kit.record(0).with_message(message));
    assert_eq!(
        [with(&[1; 32]), with(&[0xff; 32]), with(b"text")],
        [INVALID, Some(Reason::MessageEncoding), Some(Reason::MessageEncoding)]
    );
}

#[test]
fn a_file_may_have_rows_that_it_never_declares_and_its_own_concat() {
    let text = edited(
        "cl04",
        &[
            ("M := Str", "M := Str; alist := list{alink}"),
            ("a != 1 and", "concat(list{'a', 'b'}) == 'ab' and concat{'a', 'b'} != 'ab' and"),
        ],
    );
    let own = "BEGIN :: func:concat\ninput := texts; output := strconcat{init(str), texts}\nEND :: func:concat";
    let kit = Kit::new(&(text + own), 1);
    assert_eq!(kit.reason(kit.record(0).with_message("another")), INVALID);
}
