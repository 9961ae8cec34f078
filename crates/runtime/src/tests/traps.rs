//! Descriptions that could be read so that a forgery passes, or so that the two methods differ.

use super::*;

const EQUATION: &str = "e(S, generator(G2)) == e(H(M, G1), pk)";

/// BLS's keys and signing, with a line more in each, and then `rest`.
fn scheme(in_keygen: &str, in_sign: &str, rest: &str) -> String {
    format!(
        "public := pk
        BEGIN :: func:keygen
          x := random(ZR); pk := generator(G2)^x; {in_keygen}
        END :: func:keygen
        BEGIN :: func:sign
          input := list{{x, M, c}}; S := H(M, G1)^x; {in_sign}
        END :: func:sign
        {rest}"
    )
    .replace("EQ", EQUATION)
    .replace("M, c}", if in_sign.contains("c +") { "M, c}" } else { "M}" })
}

fn verifier(lines: &str) -> String {
    format!(
        "signature := S\nBEGIN :: func:verify\ninput := list{{pk, M, S}}\n{lines}\nEND :: func:verify"
    )
}

#[track_caller]
fn refusal(rest: &str) -> String {
    let compiled =
        Description::read(Source::new("test", &scheme("", "", rest))).and_then(Program::new);
    compiled.err().expect("it must not compile").message().into()
}

#[track_caller]
fn rejects_another_message(kit: &Kit) {
    assert_eq!(kit.reason(kit.record(2).with_message("another")), INVALID);
}

#[test]
fn a_list_whose_length_depends_on_a_branch_is_not_taken_for_a_new_one() {
    for start in ["", "ok#0 := True", "ok := list{list{True}}"] {
        let lines = format!(
            "{start}\nBEGIN :: if\nif {{M != 'ping'}}\nok#1 := EQ\nEND :: if\nok#0 := S != 1\noutput := for{{i := 0, len(ok)}} do ok#i"
        );
        assert!(refusal(&verifier(&lines)).contains("depends on a record's values"), "{start}");
    }
}

#[test]
fn what_signing_only_uses_stays_in_the_key() {
    let equation = "verify := e(S, g) == e(H(M, G1), pk)";
    for (in_sign, roles) in [
        ("g := generator(G2); output := S", "signature := S"),
        ("g := generator(G2); output := S", ""),
        ("sig := list{S, g}", "signature := sig"),
    ] {
        let program =
            program(&scheme("g := generator(G2)", in_sign, &format!("{roles}\n{equation}")));
        assert_eq!((program.key_bytes, program.usual.signature.len()), (192, 1), "{in_sign}");
    }
    let shifted = "signature := S; message := m\nm := H(M, ZR) + d\nverify := e(S, generator(G2)^m) == e(H(M, G1), pk)";
    let program = program(&scheme("d := random(ZR)", "", shifted));
    assert_eq!((program.key_bytes, program.context_names().count()), (96 + 32, 0));
}

#[test]
fn text_that_is_listed_with_the_key_is_refused_or_warned_of() {
    let rest = "public := domain; signature := S\nverify := e(S, generator(G2)) == e(H(concat{domain, M}, G1), pk)";
    let made = Description::read(Source::new("test", &scheme("domain := 'bank'", "", rest)))
        .and_then(Program::new);
    assert!(made.err().unwrap().message().contains("a key cannot hold"));
    let remarks =
        |more| program(&scheme("", "", &format!("{rest}\ndomain := Str\n{more}"))).remarks().len();
    assert_eq!([remarks(""), remarks("context := domain")], [1, 0]);
}

#[test]
fn no_condition_outside_a_function_is_dropped_or_moved() {
    for name in ["verify_2", "check2", "Verify", "second"] {
        assert!(
            refusal(&format!("signature := S\nverify := S != 1\n{name} := EQ"))
                .contains("nothing tests it"),
            "{name}"
        );
    }
    for lines in [
        "verify := S != 1\nBEGIN :: if\nif {{EQ} == False}\nerror('no')\nEND :: if",
        "BEGIN :: precompute\nBEGIN :: if\nif {{EQ} == False}\noutput := False\nEND :: if\nEND :: precompute\nverify := S != 1",
        "ok := EQ; verify1 := ok; ok := S != 1; verify2 := ok",
        "verify := ok\nok := EQ",
        "verify := S != 1\nverify#1 := EQ",
        &format!(
            "BEGIN :: precompute\ncheck := {{EQ}}\nEND :: precompute\n{}",
            verifier("output := S != 1")
        ),
    ] {
        rejects_another_message(&Kit::new(&scheme("", "", &format!("signature := S\n{lines}")), 1));
    }
}

#[test]
fn a_counter_that_would_not_be_stored_does_not_sign() {
    let program = program(&scheme("c := scalar(0)", "c := c + 1", &verifier("output := EQ")));
    let signer = Signer::generate(program, None, &Default::default()).unwrap();
    assert!(
        signer
            .sign(&draft("hi"), &signer.first_state())
            .is_err_and(|why| why.sentence().contains("only an Int is stored"))
    );
}

#[test]
fn what_was_unrolled_within_the_limit_is_interpreted_whole() {
    let rest = "signature := S
        BEGIN :: func:verify
          input := list{pk, M, S}
          BEGIN :: for
          for{i := 0, 40}
            copy#i := list{S}
          END :: for
          output := e(S#999999, generator(G2)) == e(H(M, G1), pk)
        END :: func:verify";
    rejects_another_message(&Kit::new(&scheme("", "", rest).replace("S := H", "S#999999 := H"), 1));
}

#[test]
fn a_short_record_cannot_ask_for_much_memory() {
    let doubling = "s := M\nBEGIN :: for\nfor{i := 0, 14}\ns := concat{s, s}\nEND :: for\noutput := EQ and s != M";
    let kit = Kit::new(&scheme("", "", &verifier(doubling)), 1);
    assert_eq!(kit.reason(kit.record(0).with_message([0; 4096])), Some(Reason::TooLarge));
    assert!(refusal(&verifier(&doubling.replace("14", "17"))).contains("limit"));

    let lossw =
        Verifier::new(program(&edited("lossw", &[])), Arc::default(), KeyCache::new(0).into());
    let with_keys = |count| {
        lossw.verify_alone(
            &Record::from_signature([0])
                .with_keys(vec![[0]; count])
                .with_messages(vec![[0]; count]),
        )
    };
    assert_eq!(
        [with_keys(40).reason(), with_keys(300).reason()],
        [Some(Reason::KeyEncoding), Some(Reason::TooLarge)]
    );
}
