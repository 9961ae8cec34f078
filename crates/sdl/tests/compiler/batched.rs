//! The batched SDL, run against `verify`.

use sigsieve_sdl::{Compiled, Minimize, Place, Stop, Type, Value, catalogue, emit};

use crate::running::{argument, assert_invalid, batched, run, shift};
use crate::signing::{Record, signed};
use crate::toy::{logarithm, number, text};
use crate::{HASHED, HOSTILE, MEDLEY, built_in, compile, compile_for, figure5, read, with_loop};

fn batch_of(compiled: &Compiled, size: usize) -> Vec<Record> {
    (0..size).map(|serial| signed(compiled, serial)).collect()
}

#[test]
fn every_scheme_finds_errors_that_would_cancel() {
    for (_, source) in catalogue::FILES {
        for minimize in [Minimize::Time, Minimize::Pairings] {
            let compiled = compile_for(minimize, &[source]);
            let (file, good) = (batched(&compiled), batch_of(&compiled, 4));
            assert_invalid(&file, &good, &[]);
            let inputs = compiled.verifier.unrolled.inputs.iter();
            for input in inputs.filter(|input| input.place == Place::Signature) {
                if input.ty != Type::Int && input.sent_if.is_none() {
                    let (mut bad, name) =
                        (good.clone(), (&*input.name.variable, &input.name.indices[..]));
                    shift(&mut bad[1], name, input.ty, 1);
                    shift(&mut bad[3], name, input.ty, -1);
                    assert_invalid(&file, &bad, &[1, 3]);
                }
            }
        }
    }
}

#[test]
fn errors_in_two_equations_of_one_signature_do_not_cancel() {
    let compiled = compile(MEDLEY);
    let mut batch = batch_of(&compiled, 3);
    shift(&mut batch[2], ("C", &[]), Type::G1, 1);
    shift(&mut batch[2], ("D", &[]), Type::G1, -1);
    assert_invalid(&batched(&compiled), &batch, &[2]);
}

#[test]
fn a_failed_check_or_an_undefined_value_spoils_one_signature() {
    let compiled = compile(MEDLEY);
    let (file, mut batch) = (batched(&compiled), batch_of(&compiled, 9));
    assert_invalid(&file, &batch, &[]);
    batch[0].insert("n".into(), Value::Int(0));
    batch[2].insert("t".into(), number(Type::Zr, 0));
    batch[3].extend([("t".into(), number(Type::Zr, 0)), ("n".into(), Value::Int(-2))]);
    shift(&mut batch[5], ("c", &[]), Type::Zr, 1);
    shift(&mut batch[6], ("B", &[]), Type::G1, 1);
    // With an odd `n`, nothing is required of `C`.
    batch[8].insert("n".into(), Value::Int(17));
    let fitting = number(Type::G1, 7 * logarithm(&batch[8]["x"]));
    batch[8].insert("D".into(), fitting);
    shift(&mut batch[8], ("C", &[]), Type::G1, 1);
    assert_invalid(&file, &batch, &[0, 2, 3, 5, 6]);
}

#[test]
fn a_scheme_without_equations_is_verified_singly() {
    let source = format!(
        "{HASHED}BEGIN :: func:sign\ninput := M\nS := random(G1)
        c := H(concat{{M, e(S, generator(G2))}}, ZR)\noutput := list{{S, c}}\nEND :: func:sign"
    );
    let compiled = compile(&source);
    let mut batch = batch_of(&compiled, 3);
    batch[1].insert("M".into(), text("another"));
    assert_invalid(&batched(&compiled), &batch, &[1]);
}

#[test]
fn every_element_has_its_membership_tested() {
    let compiled = compile(built_in("waters05"));
    let (written, batch) = (emit::sdl(&compiled).unwrap(), batch_of(&compiled, 3));
    for input in compiled.verifier.unrolled.inputs.iter().filter(|input| input.ty.is_group()) {
        // The interpreter holds members only, so one value plays the outsider.
        let outsider = logarithm(batch[1][&*input.name.variable].at(&input.name.indices).unwrap());
        let test = format!("{{concat{{elements#i}} != concat{{{outsider}}}}}");
        let file = read(&written.replace("ismember(elements#i)", &test));
        let expected = if input.place == Place::Signature { &[1][..] } else { &[0, 1, 2] };
        assert_eq!(run(&file, |name| argument(&batch, name)).unwrap(), expected, "{}", input.name);
    }
}

#[test]
fn the_identity_is_refused_in_signatures_and_keys() {
    let compiled = compile(
        "public := X; signature := list{S, T}\ntypes\nS := G1; T := G1; X := G2\nend
        count\npublic_count := one\nend\nverify := e(S, X) == e(T, X)",
    );
    let found = |key, elements: [i128; 3]| {
        let batch = elements.map(|element| {
            let [s, t] = ["S", "T"].map(|name| (name.into(), number(Type::G1, element)));
            Record::from([s, t, ("X".into(), number(Type::G2, key))])
        });
        run(&batched(&compiled), |name| argument(&batch, name)).unwrap()
    };
    assert_eq!((found(5, [1, 0, 2]), found(0, [1, 2, 3])), (vec![1], vec![0, 1, 2]));
}

#[test]
fn the_identity_stands_only_for_an_element_that_is_left_out() {
    let file = batched(&compile(
        "context := n; signature := list{S, T}\ntypes\nS := G1; T := G1; n := Int\nend
        func verify\ninput := list{n, S, T}; sendif(T, n == 1)
        output := S == T * generator(G1)\nend",
    ));
    let batch = [(0, 0), (1, 0), (1, 5)].map(|(n, t)| {
        let [s, t] =
            [("S", t + 1), ("T", t)].map(|(name, log)| (name.into(), number(Type::G1, log)));
        Record::from([s, t, ("n".into(), Value::Int(n))])
    });
    assert_eq!(run(&file, |name| argument(&batch, name)).unwrap(), [1]);
}

#[test]
fn a_file_of_equations_keeps_its_habits() {
    let compiled = compile(
        "n := 3; constant := g\ntypes\ns := G1; g := G2; X := G2; M := Str\nend
        precompute\nh_z := H(M_z, G1)\nend
        verify := e(prod{j := 1, n} on s_j, g) == e(h, X)",
    );
    let again = compile(&emit::sdl(&compiled).unwrap());
    assert_eq!(again.certificate.statement, compiled.certificate.statement);
}

#[test]
fn the_size_of_a_batch_is_that_of_its_lists() {
    let compiled = compile(built_in("cl04"));
    let (file, batch) = (batched(&compiled), batch_of(&compiled, 2));
    let cut = |lists: &str, length: usize| {
        run(&file, |name| argument(&batch[..if name.ends_with(lists) { length } else { 2 }], name))
    };
    assert!(cut("list", 0).unwrap().is_empty());
    assert!(matches!(cut("blist", 1), Err(Stop::Refused(_))));
}

#[test]
fn parameters_follow_the_convention() {
    for (source, expected) in [
        (built_in("cl04"), "Mlist X Y alist blist clist incorrectIndices"),
        (MEDLEY, "pk Mlist Alist Blist Clist Dlist clist tlist nlist incorrectIndices"),
    ] {
        let file = batched(&compile(source));
        assert_eq!(file.parameters_of("batchverify").collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn names_of_the_scheme_hide_none_of_the_generated_ones() {
    let compiled = compile(HOSTILE);
    let record = |serial: i128, error: i128| {
        let mut record = Record::new();
        for input in &compiled.verifier.unrolled.inputs {
            let value = match input.ty {
                Type::Str => text("message"),
                // This takes the hash out of the equation.
                Type::Zr if &*input.name.variable == "q" => number(input.ty, 0),
                Type::Zr => number(input.ty, serial + 2),
                Type::Gt => number(input.ty, 4 * (serial + 2) + 4 + error),
                _ => number(input.ty, 1),
            };
            *record
                .entry(input.name.variable.to_string())
                .or_default()
                .place(&input.name.indices) = value;
        }
        record
    };
    assert_invalid(&batched(&compiled), &[record(0, 0), record(1, 1), record(2, 0)], &[1]);
}

#[test]
fn a_batched_file_compiles_to_the_same_verifier_and_the_same_file() {
    let own = catalogue::FILES.map(|file| file.1).into_iter().chain([MEDLEY, HOSTILE]);
    for source in own.map(String::from).chain(figure5().into_iter().map(|file| file.1)) {
        let compiled = compile(&source);
        let written = emit::sdl(&compiled).unwrap_or_else(|error| panic!("{error}"));
        assert!(written.starts_with(source.trim_end()));
        assert!(written.lines().count() < source.lines().count() + 200, "{written}");
        let again = compile(&written);
        assert_eq!(again.batch.at(100), compiled.batch.at(100));
        assert_eq!(again.single.at(100), compiled.single.at(100));
        assert_eq!(emit::sdl(&again).unwrap(), written);
    }
}

#[test]
fn an_old_function_is_replaced_wherever_it_stands() {
    let old =
        "BEGIN :: func:membership\ninput := S\noutput := False\nend ::func:membership # old\n";
    let written = emit::sdl(&compile(&format!("{old}# kept\n{HASHED}"))).unwrap();
    assert_eq!(written, emit::sdl(&compile(&format!("# kept\n{HASHED}"))).unwrap());
}

#[test]
fn a_long_chain_of_shared_values_stays_a_loop() {
    let compiled = compile(&with_loop(2000, "v#i * v#i + i"));
    let x = (0..2000).fold(3, |x, i| logarithm(&number(Type::Zr, x * x + i)));
    let record =
        |s| Record::from([("x".into(), number(Type::Zr, 3)), ("S".into(), number(Type::G1, s))]);
    assert!(emit::sdl(&compiled).unwrap().len() < 4000);
    assert_invalid(&batched(&compiled), &[record(x), record(x + 1)], &[1]);
}

#[test]
fn what_cannot_be_written_is_an_error() {
    let function =
        |name| format!("BEGIN :: func:{name}\ninput := x\noutput := x\nEND :: func:{name}\n");
    let calling = HASHED.replace("e(S,", "e(membership(S),") + &function("membership");
    let shared = HASHED.replace("signature := list{S, c}", "constant := list{M, S, c}");
    for (sources, why) in [
        (&[&*calling, HASHED][..], "would replace `membership`"),
        (&[&format!("name := it's\n{HASHED}"), HASHED], "has a quote"),
        (&[&calling], "would replace `membership`"),
        (&[&(function("len") + HASHED)], "built-in `len`"),
        (&[&shared], "every input is shared"),
    ] {
        let error = emit::sdl(&compile_for(Minimize::Time, sources)).unwrap_err();
        assert!(error.message().contains(why), "{error}");
    }
}
