//! Symmetric schemes placed in G1 and G2, and asymmetric ones swapped for short signatures.

use std::collections::HashMap;

use sigsieve_sdl::Type::{G1, G2};
use sigsieve_sdl::{
    Compiled, Description, Diagnostic, Minimize, Place, Severity, Sharing, Source, Type, Unrolled,
    Value, catalogue, check_certificate,
};

use crate::toy::{Atom, Toy, Val, logarithm, number, text};
use crate::{built_in, goal, read};

/// The variables that a scheme's setup, key generation and signing leave.
struct Signed<'a> {
    scheme: &'a Description,
    values: HashMap<String, Val>,
}

impl<'a> Signed<'a> {
    fn new(scheme: &'a Description) -> Self {
        let (mut values, mut domain) =
            (HashMap::from(["M", "ID"].map(|name| (name.into(), text(name)))), Toy::default());
        for function in ["setup", "keygen", "sign"].into_iter().filter(|name| scheme.has(name)) {
            let finished = scheme.run(function, None, &mut domain, |name| values[name].clone());
            let finished = finished.unwrap_or_else(|stop| panic!("{stop:?}"));
            values.extend(finished.variables.into_iter().map(|(name, value)| (name.into(), value)));
        }
        Self { scheme, values }
    }

    fn passes(&self, function: &str) -> bool {
        let argument = |name: &str| self.values[name].clone();
        let finished = self.scheme.run(function, None, &mut Toy::default(), argument);
        matches!(finished.unwrap_or_else(|stop| panic!("{stop:?}")).output, Value::Bool(true))
    }

    fn with_wrong(mut self, name: &str, indices: &[u32]) -> Self {
        let value = self.values.get_mut(name).expect(name).place(indices);
        *value = match *value {
            Value::Atom(Atom::Number(ty, _)) => number(ty, logarithm(value) + 1),
            _ => text("another"),
        };
        self
    }
}

fn placed(text: &str, short_signatures: bool) -> Description {
    read(text).placed(short_signatures).unwrap_or_else(|error| panic!("{error}"))
}

fn refusal(text: &str) -> Diagnostic {
    read(text).placed(false).expect_err("there is no placement")
}

fn note(scheme: &Description) -> &str {
    let note = scheme.remarks.last().expect("a note");
    assert_eq!(note.severity(), Severity::Note);
    note.message()
}

/// The pairings of a batch of 100, whose certificate must stand on the placed text alone.
fn pairings(scheme: &Description) -> u64 {
    let compiled = Compiled::new(vec![scheme.clone()], goal(Minimize::Pairings, 100))
        .unwrap_or_else(|error| panic!("{error}\n{}", scheme.source.text));
    check_certificate(&compiled.certificate).unwrap();
    let warning = compiled.remarks.iter().find(|remark| remark.severity() == Severity::Warning);
    assert_eq!(warning.map(Diagnostic::message), None, "{}", scheme.source.text);
    compiled.batch.at(100).pairings
}

fn assert_signs(scheme: &Description) {
    let signed = Signed::new(scheme);
    for check in ["setupcheck", "keycheck", "verify"].into_iter().filter(|name| scheme.has(name)) {
        assert!(signed.passes(check), "{check} of\n{}", scheme.source.text);
    }
    assert!(!signed.with_wrong("M", &[]).passes("verify"));
}

fn groups<const N: usize>(scheme: &Description, names: [&str; N]) -> [Type; N] {
    names.map(|name| scheme.type_of(name).expect(name))
}

const BLS: &str = "name := bls
    setting := symmetric
    types
      M := Str
      pk := G1  # a comment about G1
    end
    constant := g; public := pk; signature := sig; message := M
    func setup
      g := random(G1)
      output := g
    end
    func keygen
      input := g
      x := random(ZR); pk := g^x
      output := list{pk, x}
    end
    func sign
      input := list{x, M}
      sig := H(M, G1)^x
      output := sig
    end
    func verify
      input := list{g, pk, M, sig}
      output := e(sig, g) == e(H(M, G1), pk)
    end";

const BONEH_BOYEN: &str = "setting := symmetric
    types
      M := Str
    end
    constant := g; public := X; signature := sig; message := M
    func setup
      g := random(G1)
      output := g
    end
    func keygen
      input := g
      x := random(ZR); X := g^x
      output := list{X, x}
    end
    func sign
      input := list{g, x, M}
      sig := g^(1 / (x + H(M, ZR)))
      output := sig
    end
    func verify
      input := list{g, X, M, sig}
      output := e(sig, X * g^H(M, ZR)) == e(g, g)
    end
    verify := {e(sig, X * g^H(M, ZR)) == e(g, g)}";

const CL: &str = "setting := symmetric
    types
      M := Str
      sig := list{G1}
    end
    constant := g; public := pk; signature := sig; message := M
    BEGIN :: count
      public_count := one
    END :: count
    func setup
      g := random(G1)
      output := g
    end
    func keygen
      input := g
      x := random(ZR); y := random(ZR); X := g^x; Y := g^y
      pk := list{X, Y}; sk := list{x, y}
      output := list{pk, sk}
    end
    func sign
      input := list{sk, M}
      sk := expand{x, y}
      a := random(G1); b := a^y; c := a^(x + H(M, ZR) * x * y)
      sig := list{a, b, c}
      output := sig
    end
    func verify
      input := list{g, pk, M, sig}
      pk := expand{y, x}
      sig := expand{s1, s2, s3}
      output := e(s1, x) == e(g, s2) and e(y, s1 * s2^H(M, ZR)) == e(g, s3)
    end";

const WATERS: &str = "setting := symmetric; l := 4
    types
      M := Str
      u := list{G1, l}
    end
    constant := list{g, h, v, u}; public := A; signature := list{S1, S2}; message := M
    func setup
      g := random(G1); h := random(G1); v := random(G1)
      loop
      for{i := 0, l}
        u#i := random(G1)
      end
      output := list{g, h, v, u}
    end
    func keygen
      input := list{g, h}
      alpha := random(ZR); A := g^alpha; K := h^alpha
      output := list{A, K}
    end
    func sign
      input := list{g, v, u, K, M}
      m := stringToInt(M, l, 32); r := random(ZR)
      F := v
      loop
      for{i := 0, l}
        F := F * u#i ^ m#i
      end
      S1 := K * F^r; S2 := g^r
      output := list{S1, S2}
    end
    func verify
      input := list{g, h, v, u, A, M, S1, S2}
      m := stringToInt(M, l, 32)
      F := v * (prod{i := 0, l} on u_i ^ m_i)
      output := e(S1, g) == e(S2, F) * e(A, h)
    end";

const CHA_CHEON: &str = "setting := symmetric
    types
      M := Str; ID := Str; U := G
    end
    constant := list{g, P}; context := ID; signature := list{U, V}; message := M
    func setup
      g := random(G); alpha := random(ZR); P := g^alpha
      output := list{g, P, alpha}
    end
    func keygen
      input := list{alpha, ID}
      D := H(ID, G)^alpha
      output := D
    end
    func challenge
      input := list{text, commitment}
      output := H(concat{text, commitment}, ZR)
    end
    func sign
      input := list{D, ID, M}
      k := random(ZR); U := H(ID, G)^k; V := D^(k + challenge(M, U))
      output := list{U, V}
    end
    func verify
      input := list{g, P, ID, M, U, V}
      output := e(g, V) == e(P, U * H(ID, G)^challenge(M, U))
    end";

/// Boneh-Boyen with its generator in the key's tuple.
fn packed_boneh_boyen() -> String {
    BONEH_BOYEN
        .replace("constant := g; public := X", "public := pk")
        .replace("output := list{X, x}", "pk := list{g, X}; output := list{pk, x}")
        .replace("input := list{g, X, M, sig}", "input := list{pk, M, sig}; pk := expand{g, X}")
}

#[test]
fn an_asymmetric_file_is_left_alone() {
    let scheme = read(built_in("cl04"));
    let placed = scheme.clone().placed(false).unwrap();
    assert_eq!((placed.source, placed.remarks), (scheme.source, scheme.remarks));
}

#[test]
fn consistent_labels_stay_without_a_note() {
    let text = BLS.replace("H(M, G1)", "H(M, G2)");
    let scheme = placed(&text, false);
    assert_eq!(*scheme.source.text, read(&text).source.text.replace("symmetric", "asymmetric"));
    assert!(scheme.remarks.is_empty());
    assert_eq!(groups(&placed(&text, true), ["sig", "pk"]), [G1, G2]);
}

#[test]
fn bls_changes_only_the_names_of_groups() {
    let scheme = placed(BLS, false);
    let expected = (read(BLS).source.text.replace("symmetric", "asymmetric"))
        .replace("pk := G1", "pk := G2")
        .replace("random(G1)", "random(G2)");
    assert_eq!(*scheme.source.text, expected);
    assert_eq!(
        note(&scheme),
        "the symmetric scheme is placed in G1 and G2; moved to G2: `g`, `pk`; this changes the key format and the hardness assumption"
    );
    assert_eq!((&*scheme.name, pairings(&scheme)), ("bls", 101));
    assert_signs(&scheme);
}

#[test]
fn boneh_boyen_publishes_only_its_generator_twice() {
    let scheme = placed(BONEH_BOYEN, false);
    assert_eq!(groups(&scheme, ["sig", "X", "g", "g_G2"]), [G1, G2, G1, G2]);
    assert!(note(&scheme).contains("one logarithm: `g` in G1 with `g_G2` in G2; the published"));
    assert!(!scheme.has("keycheck"));
    assert_eq!(pairings(&scheme), 100);
    assert_signs(&scheme);
    assert!(!Signed::new(&scheme).with_wrong("g_G2", &[]).passes("setupcheck"));
}

#[test]
fn no_line_moves_when_elements_get_copies() {
    let (before, after) = (read(WATERS).source.text, placed(WATERS, true).source.text);
    let blocks = |text: &str| {
        let lines = text.lines().take(before.lines().count());
        Vec::from_iter(lines.map(|line| line.contains("::").then(|| line.to_owned())))
    };
    assert_eq!(blocks(&before), blocks(&after));
}

#[test]
fn the_standard_generator_needs_no_copy() {
    let text = "setting := symmetric; public := X; signature := s
        verify := e(s, X * generator(G1)^H(M, ZR)) == e(generator(G1), generator(G1))";
    let scheme = placed(text, false);
    assert_eq!(groups(&scheme, ["s", "X"]), [G1, G2]);
    assert!(!scheme.has("keycheck") && !scheme.has("setupcheck"));
    assert_eq!(pairings(&scheme), 100);
}

#[test]
fn a_tuple_holds_both_copies_of_a_member() {
    let unpacked = packed_boneh_boyen();
    let indexed = unpacked.replace("pk := expand{g, X}", "g := pk#0; X := pk#1");
    let indexed = indexed.rsplit_once('\n').unwrap().0;
    for text in [&*unpacked, indexed] {
        let scheme = placed(text, false);
        assert_eq!(pairings(&scheme), 200);
        assert_signs(&scheme);
        assert!(!Signed::new(&scheme).with_wrong("pk", &[1]).passes("keycheck"));
    }
}

#[test]
fn a_check_of_the_file_keeps_its_own_conditions() {
    let own = "\nfunc keycheck\ninput := list{X, Y}\noutput := X == Y\nend";
    let text = (BONEH_BOYEN.to_owned() + own)
        .replace("constant := g; public := X", "public := list{g, X, Y}")
        .replace("X := g^x", "X := g^x; Y := X");
    let scheme = placed(&text, false);
    assert_eq!(pairings(&scheme), 200);
    assert_signs(&scheme);
    for name in ["g", "g_G2", "Y"] {
        assert!(!Signed::new(&scheme).with_wrong(name, &[]).passes("keycheck"), "{name}");
    }
}

#[test]
fn cl_follows_tuples_by_position_and_variables_by_function() {
    let scheme = placed(CL, false);
    assert_eq!(groups(&scheme, ["sig", "g", "X", "Y"]), [G1, G2, G2, G2]);
    assert_eq!(pairings(&scheme), 3);
    assert_signs(&scheme);
}

#[test]
fn waters_needs_no_copies_unless_its_signature_is_to_be_short() {
    let scheme = placed(WATERS, false);
    assert_eq!(groups(&scheme, ["S1", "S2", "u"]), [G1, G2, G1]);
    assert!(!scheme.has("setupcheck") && !scheme.has("keycheck"));
    assert_signs(&scheme);

    let short = placed(&WATERS.replace("v := random(G1)", "v := g^random(ZR)"), true);
    assert_eq!(groups(&short, ["S1", "S2", "u", "u_G2"]), [G1, G1, G1, G2]);
    assert!(pairings(&short) < 10);
    assert_signs(&short);
    for (name, indices) in [("u", &[0][..]), ("u_G2", &[3]), ("v_G2", &[]), ("g", &[])] {
        assert!(!Signed::new(&short).with_wrong(name, indices).passes("setupcheck"), "{name}");
    }
}

#[test]
fn cha_cheon_may_call_its_group_g() {
    let scheme = placed(CHA_CHEON, false);
    assert_eq!(groups(&scheme, ["U", "V", "g", "P"]), [G1, G1, G2, G2]);
    assert_eq!(pairings(&scheme), 2);
    assert_signs(&scheme);
}

#[test]
fn what_signer_and_verifier_both_hash_is_in_one_group() {
    let text = BONEH_BOYEN
        .rsplit_once('\n')
        .unwrap()
        .0
        .replace("(x + H(M, ZR))", "(x + H(concat{M, g^x}, ZR))")
        .replace("g^H(M, ZR)", "g^H(concat{M, X}, ZR)");
    assert_signs(&placed(&text, false));
}

#[test]
fn a_file_of_equations_keeps_its_inclusive_ranges() {
    let text = "setting := symmetric; n := 3
        constant := g; public := X; signature := s; message := M
        precompute
          W := X * (g^H(M, ZR))
        end
        verify := {prod{j := 1, n} on e(s_j, W)} == e(g, g)";
    let scheme = placed(text, false);
    assert_eq!(groups(&scheme, ["s", "X", "g", "g_G2"]), [G1, G2, G1, G2]);
    assert!(scheme.has("setupcheck"));
    assert_eq!(pairings(&scheme), 100);
    let unrolled = Unrolled::verifiers(&[&scheme], None, Sharing::Declared).unwrap();
    assert_eq!(unrolled.inputs.iter().filter(|input| &*input.name.variable == "s").count(), 3);
}

#[test]
fn a_ring_checks_the_copies_of_one_key_at_a_time() {
    let text = "setting := symmetric; l := 3; about := 'in G1'; public := A; signature := s
        BEGIN :: count
          l := len(keys); public_count := l
        END :: count
        latex
          A := \\alpha
        end
        func verify
          input := list{A, s}
          output := e(s, A#0) == prod{i := 0, l} on e(A#i, A#i)
        end";
    let scheme = placed(text, false);
    assert_eq!((&scheme.size, &scheme.settings.about), (&read(text).size, &Some("in G1".into())));
    assert!(scheme.source.text.contains("A := \\alpha"));
    assert_eq!(pairings(&scheme), 1);
    let check = Unrolled::default().key_check(&scheme).unwrap();
    let inputs = check.inputs.iter().map(|input| (input.name.to_string(), input.place));
    assert_eq!(Vec::from_iter(inputs), [("A".into(), Place::Key), ("A_G2".into(), Place::Key)]);
}

#[test]
fn an_accumulator_is_computed_in_both_groups() {
    let sum = "F := g\nloop\nfor{i := 0, 3}\nF := F * g^H(concat{F, i}, ZR)\nend\nX := F^x";
    let text = "setting := symmetric; constant := g; public := list{X, Z}; signature := s
        func setup\ng := random(G1)\nend
        func keygen\ninput := g; x := random(ZR)\nSUM\nZ := e(X, X)\nend
        func sign\ninput := list{X, M}; s := X^H(M, ZR)\nend
        func verify\ninput := list{X, Z, M, s}; output := e(s, X) == Z^H(M, ZR)\nend";
    let scheme = placed(&text.replace("SUM", sum), false);
    assert_signs(&scheme);
    assert!(!Signed::new(&scheme).with_wrong("X", &[]).passes("keycheck"));
}

#[test]
fn a_hash_cannot_be_in_both_groups() {
    let error = refusal(
        "setting := symmetric; public := X; signature := s
        h := H(M, G1)
        verify := e(h, h * X) == e(s, X)",
    );
    assert_eq!(
        (error.message(), error.line()),
        ("the output of this hash is needed in both G1 and G2, and cannot be duplicated", Some(2))
    );
    assert!(error.to_string().contains("this pairing needs its operands in opposite groups"));
}

#[test]
fn an_odd_cycle_in_a_signature_shows_its_pairings() {
    let error = refusal(
        "setting := symmetric; public := Z
        signature := list{a, b, c}
        verify1 := e(a, b) == Z
        verify2 := e(b, c) == Z
        verify3 := e(c, a) == Z",
    );
    assert!(error.message().starts_with("an element of this signature is needed in both"));
    assert_eq!(error.line(), Some(2));
    assert_eq!(error.to_string().matches("this pairing").count(), 3);
}

#[test]
fn two_hashes_never_become_one() {
    let text = "setting := symmetric; constant := g; signature := s
        verify := e(s, g) == e(H(M, G1) / H(M, G2), g)";
    assert!(refusal(text).to_string().contains("only its group tells this hash from another"));
}

#[test]
fn copies_that_nothing_would_check_are_refused() {
    let no_role = refusal("setting := symmetric; signature := s\nverify := e(s, g) == e(g, g)");
    assert!(no_role.message().starts_with("this input, which is no part of a key,"));
    let no_length = refusal(
        "setting := symmetric; constant := u; signature := s\nverify := e(s, u#0) == e(u#1, u#2)",
    );
    assert!(no_length.message().ends_with("checking its copies needs its length"));
}

#[test]
fn a_draw_inside_a_product_is_not_made_twice() {
    let text = BONEH_BOYEN.replace("g := random(G1)", "g := prod{i := 0, 2} on random(G1)");
    assert_eq!(refusal(&text).line(), Some(7));
}

#[test]
fn the_swap_shortens_a_signature_once() {
    let text = CL
        .replace("symmetric", "asymmetric")
        .replace("list{G1}", "list{G2}")
        .replace("a := random(G1)", "a := random(G2)");
    let scheme = placed(&text, true);
    assert_eq!(groups(&scheme, ["sig", "g", "X"]), [G1, G2, G2]);
    assert!(note(&scheme).contains("144 bytes shorter"), "{}", note(&scheme));
    assert_eq!(pairings(&scheme), 3);
    assert_signs(&scheme);

    let again = scheme.clone().placed(true).unwrap();
    assert_eq!(again.source, scheme.source);
    assert!(note(&again).contains("already as short"));
}

#[test]
fn the_swap_leaves_the_parts_that_are_short() {
    let text = "types\ns := G1; t := G2; g := G2; h := G1; X := G2; Y := G1\nend
        constant := list{g, h}; public := list{X, Y}; signature := list{s, t}
        verify := e(s, g) == e(H(M, G1, 'a'), X) and e(t, h) == e(H(M, G2, 'b'), Y)";
    assert_eq!(groups(&placed(text, true), ["s", "t", "X", "Y"]), [G1, G1, G2, G2]);
}

#[test]
fn the_swap_undoes_the_mirror_image_of_the_catalogue() {
    for (name, text) in catalogue::FILES {
        let mirror = text.replace("G1", "\0").replace("G2", "G1").replace('\0', "G2");
        let swapped = Description::read(Source::new(name, &mirror)).unwrap().placed(true).unwrap();
        let original = read(text);
        let length = |scheme| {
            let unrolled = Unrolled::verifiers(&[scheme], None, Sharing::Declared);
            let inputs = unrolled.unwrap().inputs.into_iter();
            inputs.filter(|input| input.place == Place::Signature && input.ty == G2).count()
        };
        assert!(length(&swapped) <= length(&original), "{name}");
        Unrolled::default().key_check(&swapped).unwrap();
        assert!(swapped.remarks.iter().all(|remark| remark.severity() == Severity::Note), "{name}");
    }
}

#[test]
fn long_chains_and_cyclic_shapes_end() {
    let chain: String = (0..20_000).map(|at| format!("v{} := v{at} * g\n", at + 1)).collect();
    let verifier = |body: &str| {
        format!(
            "setting := symmetric; constant := g; signature := s
            func verify\ninput := list{{g, s}}\n{body}\nend"
        )
    };
    let long = verifier(&format!("v0 := g^2\n{chain}output := e(s, v20000) == e(g, g)"));
    assert!(placed(&long, false).has("setupcheck"));

    let cyclic = verifier("g := g#0; t := list{t, g}\noutput := e(s, g) == e(g, g)");
    assert!(refusal(&cyclic).message().contains("needs its length"));
}
