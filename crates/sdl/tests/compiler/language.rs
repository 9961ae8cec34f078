//! SDL as AutoBatch's files have it: three dialects, and their quirks.

use sigsieve_sdl::{Compiled, Diagnostic, Place, Severity, Type, Value, emit};

use crate::toy::{Toy, logarithm, number};
use crate::{compile, error_of, read, verifier};

const EQUATION: &str = "{e(s, g) == e(h, X)}";
const TYPES: &str = "types\ns := G1; h := G1; g := G2; X := G2; M := Str\nend\n";

/// The number that a function with this body returns, where `v` is the list of 10, 20 and 30.
#[track_caller]
fn result(body: &str) -> i128 {
    let function = format!("\nfunc f\nv := list{{10, 20, 30}}\n{body}\nend");
    let scheme = read(&(verifier("output := S == T") + &function));
    match scheme.run("f", None, &mut Toy::default(), |_| Value::Nothing).unwrap().output {
        Value::Bool(truth) => truth.into(),
        other => logarithm(&other),
    }
}

#[track_caller]
fn assert_values(cases: &[(&str, i128)]) {
    for (expression, expected) in cases {
        assert_eq!(result(&format!("k := 2\noutput := {expression}")), *expected, "{expression}");
    }
}

/// A file with [`TYPES`] and these lines.
fn typed(lines: &str) -> Compiled {
    compile(&format!("{TYPES}{lines}"))
}

/// The names of the inputs, sorted, and with a `*` if the batch shares them.
fn inputs(compiled: &Compiled) -> String {
    let unrolled = &compiled.verifier.unrolled;
    let mut names = Vec::from_iter(unrolled.inputs.iter().map(|input| {
        format!(
            "{}{}",
            input.name,
            if unrolled.circuit.facts(input.node).varies { "" } else { "*" }
        )
    }));
    names.sort();
    names.join(" ")
}

fn input(compiled: &Compiled, name: &str) -> (Type, Place) {
    let mut inputs = compiled.verifier.unrolled.inputs.iter();
    inputs.find(|input| input.name.to_string() == name).map(|own| (own.ty, own.place)).expect(name)
}

#[track_caller]
fn assert_remark(compiled: &Compiled, severity: Severity, phrase: &str) {
    let is_such =
        |remark: &Diagnostic| remark.severity() == severity && remark.message().contains(phrase);
    assert!(compiled.remarks.iter().any(is_such), "{:?}", compiled.remarks);
}

#[test]
fn the_three_dialects_say_the_same() {
    let current = "types\nM := Str\nt := Int\ns := G1\ng := G2\nX := G2\nend
        func verify
          input := list{g, X, M, t, s}
          h := H(concat{M, t}, G1)
          branch
          if { e(s, g) == e(h, X) }
            output := True
          else
            output := False
          end
        end
        constant := g\npublic := X\nsignature := list{s, t}\nmessage := M
        count\npublic_count := one\nmessage_count := N\nsignature_count := N\nend";
    let late = current.replace("Str", "str").replace("Int", "int");
    let oldest = "N := 10; public := one; signature := N; message := N
        types\nM := str; t := int; s := G1; g := G2; X := G2\nend
        BEGIN :: constant\ng\nEND :: constant
        BEGIN :: public\nX\nEND :: public
        BEGIN :: signature\ns, t\nEND :: signature
        precompute\nh_z := H(M_z | t, G1)\nend
        verify := {e(s, g) == e(h, X)}";
    let [current, late, oldest] = [current, &late, oldest].map(compile);
    assert_eq!(inputs(&current), "M X* g* s t");
    assert_eq!(late.certificate.statement, current.certificate.statement);
    assert_eq!(oldest.certificate.statement, current.certificate.statement);
}

#[test]
fn a_hash_sign_is_a_comment_only_at_the_start_of_a_token() {
    assert_eq!(result("   # indented\n\noutput := v#2 # v#0  "), 30);
}

#[test]
fn signs_bind_as_in_arithmetic_with_or_without_spaces() {
    assert_values(&[("k+1*3", 5), ("7-k-1", 4), ("-k + -k", -4), ("-(k + 1)", -3), ("2^3^k", 512)]);
    assert_values(&[("12 / k * 3", 18), ("scalar(k)^-1 * 8", 4), ("{1 + k) * (2}", 6)]);
}

#[test]
fn an_index_runs_to_the_end_of_its_word() {
    assert_values(&[("v#k-1", 20), ("v#k-1?", 20), ("v#k - 1", 29), ("v#0? + v#k-2+1", 30)]);
    assert_eq!(result("w#1#0 := 5; w#0 := v\noutput := w#0#2 + w#1#0"), 35);
}

#[test]
fn an_underscore_is_an_index_only_before_a_counter() {
    assert_eq!(result("v_k := 1; v_y := 2\noutput := v_y + (sum{y := 0, 2} of v_y + v_k)"), 34);
}

#[test]
fn autobatchs_own_names_are_not_reserved() {
    let names = ["z", "y", "delta", "dotProd", "sumA", "Mlist"];
    let set: String = names.iter().map(|name| format!("{name} := 1\n")).collect();
    assert_eq!(result(&format!("{set}output := {}", names.join(" + "))), 6);
}

#[test]
fn spacing_and_the_case_of_keywords_are_free() {
    let body =
        "begin::if\nif{1 == 1 AND len (list {1, 2}) == 2}\noutput := 1\nEnd ::if\noutput := 0";
    assert_eq!(result(body), 1);
    assert_eq!(result("V := 1\noutput := V + v#0"), 11);
}

#[test]
fn nothing_at_the_end_of_a_line_is_dropped_silently() {
    assert_eq!(result("a := 1; b := 2; NOP\noutput := a + b"), 3);
    assert_remark(&typed(&format!("verify := {EQUATION}}})")), Severity::Warning, "closes nothing");
    assert_eq!(error_of(&verifier("y := x n")).message(), "expected the end of the statement here");
}

#[test]
fn comparisons_bind_tighter_than_and_and_looser_than_folds() {
    assert_values(&[("1 == 1 and k == 2", 1), ("{1 == 1} and {k < 2}", 0), ("k > 2 or k >= 2", 1)]);
    assert_values(&[("prod{j := 0, 2} on v_j * k", 800), ("sum{j := 0, k+1} of v_j == 60", 1)]);
    assert_values(&[("for{j := 1, 3} do v_j > 10", 1), ("len(list{k + 1, v#0 * 2})", 2)]);
}

#[test]
fn a_range_from_one_includes_its_end_only_in_a_file_without_functions() {
    let text = "n := 2\nverify := {e(prod{j := 1, n} on s_j, g) == 1}\n";
    assert_eq!(inputs(&typed(text)), "g s#1 s#2");
    assert_remark(&typed(text), Severity::Note, "includes its end");
    assert_eq!(inputs(&typed(&format!("{text}func sign\noutput := 1\nend"))), "g s#1");
}

#[test]
fn a_pairing_takes_either_order_and_is_asymmetric_by_default() {
    let statement = |pairing| typed(&format!("verify := {pairing} == 1")).certificate.statement;
    assert_eq!(statement("e(s, g)").nodes.last(), statement("e(g, s)").nodes.last());
    assert!(
        error_of(&format!("{TYPES}verify := e(s, h) == 1")).message().contains("both are in G1")
    );
}

#[test]
fn a_type_comes_from_the_first_function_that_has_the_name() {
    let compiled = compile(
        "types\nrow := list{G1}; table := list{row}\nend
        func verify\ninput := list{a, b, table}\noutput := a^b == table#0#1\nend
        func sign\nb := random(G2)\nend
        func keygen\nb := random(ZR); a := random(G1)\nend",
    );
    let types = ["a", "b", "table#0#1"].map(|name| input(&compiled, name).0);
    assert_eq!(types, [Type::G1, Type::Zr, Type::G1]);
}

#[test]
fn settings_that_mean_nothing_here_are_accepted() {
    let compiled = typed(&format!(
        "name := 2012-bls; secparam := 80; transform := list{{2, 3}}; requires := list{{m}}
        BEGIN :: transform\n2, S, 3\nEND :: transform
        latex\ns := \\sigma\nv#1? := $ % [\nend
        verify := {EQUATION}"
    ));
    assert_eq!((&*compiled.name(), compiled.certificate.weight_bits), ("2012-bls", 128));
    assert_remark(&compiled, Severity::Note, "not the 80 of `secparam`");
    assert!(emit::latex(&compiled).contains(r"\sigma"));
}

#[test]
fn roles_and_counts_decide_what_is_shared() {
    for (roles, expected) in [
        ("constant := g", "X g* h s"),
        ("constant := g; public := list{g, X}\ncount\npublic_count := N\nend", "X g* h s"),
        ("public := X; message := h\ncount\nmessage_count := one\nend", "X g h* s"),
        ("l := 3; public := X\ncount\npublic_count := l\nend", "X* g h s"),
        ("message := h; message := one", "X g h* s"),
        ("constant := list{X#0?, g#t-1?}", "X* g* h s"),
        ("constant := tag\nfunc setup\ntag := list{g, h}\nend", "X g* h* s"),
    ] {
        assert_eq!(inputs(&typed(&format!("{roles}\nverify := {EQUATION}"))), expected, "{roles}");
    }
}

#[test]
fn the_oldest_files_declare_and_define_outside_blocks() {
    let text = format!("s := G1; g := G2; X := G2; M := str\nh := H(M, G1)\nverify := {EQUATION}");
    assert_eq!(inputs(&compile(&text)), "M X g s");
}

#[test]
fn precompute_is_shared_only_where_its_inputs_are() {
    let pairings = |constants: &str, exponent: &str| {
        let lines = format!(
            "constant := list{{{constants}}}\nprecompute\nr := {exponent}\nh := H(concat{{M, r}}, G1)\nend
            verify := e(h, X) == 1"
        );
        typed(&lines).batch.each.pairings
    };
    assert_eq!([pairings("M", "1"), pairings("g", "1"), pairings("M", "random(ZR)")], [0, 1, 1]);
}

#[test]
fn equations_may_stand_in_loops_and_a_precheck_beside_them() {
    let compiled = typed(
        "loop\nfor{i := 0, 2}\nverify1 := {e(s#i, g) == e(h, X)}\nend
        verify2 := {for{i := 2, 5} do {e(s_i, g) == e(h, X)}}
        precompute\ncheck := {precheck(M)}\nend
        func precheck\ninput := M\noutput := M != 'no'\nend",
    );
    assert_eq!((compiled.certificate.equations.len(), compiled.certificate.checks.len()), (5, 1));
}

#[test]
fn output_returns_at_once_and_tuples_unpack_by_position() {
    let body = "loop\nfor{i := 0, 3}\nBEGIN :: forinner\nforinner{j := 0, 3}
        branch\nif {j == 5}\nNOP\nelseif {i + j == 3}\noutput := v#i + j\nend
        END :: forinner\nend\noutput := 0";
    assert_eq!(result(body), 22);
    assert_eq!(result("a := 1; b := 2; t := list{a, b}; t := expand{b, a}\noutput := a - b"), 1);
    let walk = "t := 0\nBEGIN :: forall\nforall{k := v}\nt := t + k\nEND :: forall\noutput := t";
    assert_eq!(result(walk), 60);
}

#[test]
fn an_accumulator_starts_at_zero_or_one_by_its_first_use() {
    assert_eq!(
        ["+", "*"].map(|sign| result(&format!("t := init(ZR)\nt := t {sign} 7\noutput := t"))),
        [7, 7]
    );
}

#[test]
fn built_in_functions() {
    assert_eq!(
        result("b := intToBits(6, 4)\noutput := b#0 * 1000 + b#1 * 100 + b#2 * 10 + b#3"),
        110
    );
    assert_values(&[("ceillog(2, 8)", 3), ("ceillog(2, 2^60 + 1)", 61), ("integer(7 / k)", 3)]);
    assert_values(&[("len(stringToInt('a', 5, 32))", 5), ("strconcat{'a', 'b'} == 'ab'", 1)]);
    assert_values(&[("concat{'a', 'bc'} == concat{'ab', 'c'}", 0), ("init(GT) == 1", 1)]);
    assert_values(&[("scalar(0) - 1", logarithm(&number(Type::Zr, -1)))]);
    assert_eq!(result("addToList(v, 7)\noutput := v#3"), 7);
}

#[test]
fn the_function_defines_validity_and_a_disagreement_is_reported() {
    let with =
        |equation| compile(&(verifier("output := x != 0 and e(S, X) == e(T, X)^x") + equation));
    let (fewer, other) =
        (with("\nverify := e(S, X) == e(T^x, X)"), with("\nverify := e(S, X) == e(T, X)"));
    assert_remark(&fewer, Severity::Warning, "checks more than this does");
    assert_remark(&other, Severity::Warning, "not have the same normal form");
    assert_eq!(other.certificate.statement, with("").certificate.statement);
}

#[test]
fn the_two_copies_may_differ_in_names_and_loops() {
    let function = verifier(
        "P := init(G1)\nloop\nfor{i := 0, 3}\nP := P * S#i\nend\nd := H(M, G1)\noutput := e(P, X) == e(d, X)",
    );
    let equation =
        "\nprecompute\nh := H(M, G1)\nend\nverify := e(prod{j := 0, 3} on S_j, X) == e(h, X)";
    assert_eq!(compile(&(function + equation)).remarks, []);
}

#[test]
fn use_decides_the_shape_and_the_declaration_the_group() {
    let compiled = compile(
        "types\ng := list{G2}; v := G1; w#0 := G1\nend
        func sign\ninput := list{g, v}\noutput := v * g\nend
        verify := e(v#0 * w#1, g) == 1",
    );
    assert_eq!(
        ["g", "v#0", "w#1"].map(|name| input(&compiled, name).0),
        [Type::G2, Type::G1, Type::G1]
    );
    assert_remark(&compiled, Severity::Warning, "this is in G2");
}

#[test]
fn roles_may_be_stale_or_name_what_is_derived() {
    let compiled = typed(&format!(
        "message := h; public := list{{X, gone}}; signature := h
        precompute\nh := H(M, G1)\nend\ncount\npublic_count := one\nend\nverify := {EQUATION}"
    ));
    assert_eq!((&*inputs(&compiled), input(&compiled, "M").1), ("M X* g s", Place::Message));
}

#[test]
fn a_definition_that_a_verifier_cannot_compute_is_an_input() {
    for definition in ["X := g^sk", "X := g^log(i)", "X := g^lg_i"] {
        let compiled =
            typed(&format!("public := X\nprecompute\n{definition}\nend\nverify := {EQUATION}"));
        assert_eq!(inputs(&compiled), "X g h s");
        assert_remark(&compiled, Severity::Warning, "`X` is taken as an input");
    }
}

#[test]
fn keys_and_signatures_may_hold_gt_and_int() {
    let compiled = typed(
        "Z := GT; R := GT; i := Int; public := Z; signature := list{R, i}\nverify := e(s^i, g) == Z * R",
    );
    assert_eq!(
        ["Z", "R", "i"].map(|name| input(&compiled, name)),
        [(Type::Gt, Place::Key), (Type::Gt, Place::Signature), (Type::Int, Place::Signature)]
    );
}

#[test]
fn one_file_may_hold_a_signature_of_two_schemes() {
    let compiled = typed(
        "constant := list{g, X}\nverify := {e(s#0, g) == e(h#0, X)} and {e(s#1, g) == e(h#1, X)}",
    );
    assert_eq!((compiled.certificate.equations.len(), compiled.batch.at(100).pairings), (2, 2));
}

#[test]
fn broken_files_are_rejected_at_their_line() {
    for (equation, message) in
        [("e(s^, g) == 1", "expected a value"), ("e(s[0], g) == 1", "not part of SDL")]
    {
        let error = error_of(&format!("{TYPES}verify := {equation}"));
        assert!(error.line() == Some(4) && error.message().contains(message), "{error}");
    }
}

#[test]
fn a_name_that_a_signature_has_too_does_not_move_a_member_out_of_the_key() {
    let compiled = compile(
        "public := pk; signature := sig
        func keygen\nX := random(G2); Y := random(G2); pk := list{X, Y}\nend
        func sign\ns := random(G1); Y := random(G1); sig := list{s, Y}\nend
        func verify
          input := list{pk, sig}
          pk := expand{X, Y}; sig := expand{s, t}
          output := e(s, X) == e(t, Y)
        end",
    );
    let places = ["X", "Y", "s", "t"].map(|name| input(&compiled, name).1);
    assert_eq!(places, [Place::Key, Place::Key, Place::Signature, Place::Signature]);
}
