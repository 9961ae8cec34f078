//! The batched SDL of several schemes.

use sigsieve_sdl::{Compiled, Minimize, Type, catalogue, emit};

use crate::running::{argument, assert_invalid, batched, run, shift};
use crate::signing::{Record, signed};
use crate::toy::text;
use crate::{HASHED, HOSTILE, MEDLEY, built_in, compile, compile_for, figure5};

/// Signatures that were made under each scheme's own file, by their names in the joined one.
fn items(parts: &[(&str, &str)], size: usize) -> Vec<Record> {
    let parts: Vec<_> = parts.iter().map(|&(prefix, text)| (prefix, compile(text))).collect();
    let item = |serial| {
        let mut item = Record::new();
        for (number, (prefix, compiled)) in parts.iter().enumerate() {
            for (name, value) in signed(compiled, serial + 10 * number) {
                item.insert(format!("{prefix}_{name}"), value.clone());
                let is_input = (compiled.verifier.unrolled.inputs.iter())
                    .any(|input| *input.name.variable == name);
                item.extend(is_input.then_some((name, value)));
            }
        }
        item
    };
    (0..size).map(item).collect()
}

#[test]
fn names_that_clash_get_a_prefix_and_constants_are_shared() {
    let file = batched(&compile_for(Minimize::Time, &[built_in("cha-cheon"), built_in("hess")]));
    assert_eq!(
        file.parameters_of("verify").collect::<Vec<_>>().join(" "),
        "Ppub chacheon_identity chacheon_M U chacheon_V hess_identity hess_M R hess_V"
    );
    let mut batch = items(&[("chacheon", built_in("cha-cheon")), ("hess", built_in("hess"))], 4);
    assert_invalid(&file, &batch, &[]);
    // Both are paired with the generator, so under one weight these would cancel.
    shift(&mut batch[1], ("chacheon_V", &[]), Type::G1, 1);
    shift(&mut batch[1], ("hess_V", &[]), Type::G1, -1);
    batch[3].insert("hess_M".into(), text("another"));
    assert_invalid(&file, &batch, &[1, 3]);
}

#[test]
fn rings_tuples_default_tags_and_optional_elements_keep_their_meaning() {
    let vrf = built_in("hw-vrf").replace("l := 256", "l := 8");
    let parts = [
        ("medley", MEDLEY),
        ("hwvrf", &vrf),
        ("boyen", built_in("boyen")),
        ("cyh", built_in("cyh")),
    ];
    let file = batched(&compile_for(Minimize::Time, &parts.map(|part| part.1)));
    assert!(file.source.text.contains("H(medley_M, G1, 'SIGSIEVE-V1-SDL-medley')"));
    let mut batch = items(&parts, 5);
    for (item, (prefix, _)) in batch[1..].iter_mut().zip(parts) {
        item.insert(format!("{prefix}_M"), text("another"));
    }
    assert_eq!(run(&file, |name| argument(&batch, name)).unwrap(), [1, 2, 3, 4]);
}

#[test]
fn a_verifier_that_accepts_early_does_not_skip_the_next() {
    let early = built_in("cl04").replace(
        "output := a != 1 and e(a, Y) == e(b, g2) and e(a * b^m, X) == e(c, g2)",
        "branch\nif {e(a, Y) == e(b, g2) and e(a * b^m, X) == e(c, g2)}\noutput := True\nend\noutput := False",
    );
    let parts = [("cl04", &*early), ("hess", built_in("hess"))];
    let mut batch = items(&parts, 3);
    shift(&mut batch[0], ("b", &[]), Type::G1, 1);
    shift(&mut batch[2], ("V", &[]), Type::G1, 1);
    let file = batched(&compile_for(Minimize::Time, &parts.map(|part| part.1)));
    assert_invalid(&file, &batch, &[0, 2]);
}

#[test]
fn a_joined_file_compiles_to_the_same_counts_and_the_same_file() {
    let short = |text: &str| text.replace(":= 256", ":= 4");
    let mut texts: Vec<_> = catalogue::FILES.map(|file| short(file.1)).into();
    texts.extend([MEDLEY, HASHED, HASHED, HOSTILE].map(String::from));
    texts.extend(figure5().into_iter().map(|file| file.1));
    let counts = |compiled: &Compiled| {
        let inputs = compiled.verifier.unrolled.inputs.len();
        (compiled.batch.at(100).pairings, compiled.single.at(100).pairings, inputs)
    };
    for pair in texts.windows(2) {
        let compiled = compile_for(Minimize::Time, &[&pair[0], &pair[1]]);
        let written = emit::sdl(&compiled).unwrap_or_else(|error| panic!("{error}"));
        let again = compile(&written);
        assert_eq!(counts(&again), counts(&compiled), "{written}");
        assert_eq!(emit::sdl(&again).unwrap(), written);
    }
}

#[test]
fn a_constant_cannot_have_two_lengths() {
    let fewer = built_in("waters05").replace("z := 8", "z := 4");
    let error =
        emit::sdl(&compile_for(Minimize::Time, &[&fewer, built_in("waters05")])).unwrap_err();
    assert!(error.fix().unwrap().contains("the same length"), "{error}");
}
