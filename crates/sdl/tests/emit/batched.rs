//! The batched SDL, run against `verify`.

use sigsieve_sdl::{Compiled, Description, Minimize, Place, Stop, Type, Value, catalogue, emit};

use crate::signing::{Record, signed};
use crate::toy::{Toy, Val, logarithm, number, text};
use crate::{HASHED, HOSTILE, MEDLEY, built_in, compile, compile_for, figure5, read, with_loop};

fn batched(compiled: &Compiled) -> Description {
    read(&emit::sdl(compiled).unwrap_or_else(|error| panic!("{error}")))
}

fn argument(batch: &[Record], name: &str) -> Val {
    match name.strip_suffix("list") {
        _ if name == "incorrectIndices" => Value::from_iter([]),
        Some(name) => batch.iter().map(|record| record[name].clone()).collect(),
        None => batch[0][name].clone(),
    }
}

fn run(file: &Description, argument: impl FnMut(&str) -> Val) -> Result<Vec<usize>, Stop> {
    match file.run("batchverify", None, &mut Toy::default(), argument)?.output {
        Value::List(indices) => Ok(indices.iter().map(|index| logarithm(index) as usize).collect()),
        other => panic!("{other:?} is no list"),
    }
}

fn is_valid(file: &Description, record: &Record) -> bool {
    let argument = |name: &str| match name {
        "sig" => ["A", "B", "C", "D", "c", "t", "n"]
            .map(|name| record[name].clone())
            .into_iter()
            .collect(),
        _ => record[name].clone(),
    };
    ["wellformed", "verify"].into_iter().filter(|function| file.has(function)).all(|function| {
        match file.run(function, None, &mut Toy::default(), argument) {
            Ok(finished) => matches!(finished.output, Value::Bool(true)),
            Err(Stop::Refused(_)) => false,
            Err(Stop::Fault(fault)) => panic!("{fault}"),
        }
    })
}

/// Both `verify` and `batchverify` must find these.
#[track_caller]
fn assert_invalid(file: &Description, batch: &[Record], expected: &[usize]) {
    let singly: Vec<_> = (0..batch.len()).filter(|&at| !is_valid(file, &batch[at])).collect();
    assert_eq!(singly, expected, "verify of {}", file.name);
    let found = run(file, |name| argument(batch, name)).unwrap();
    assert_eq!(found, expected, "batchverify of {}", file.name);
}

fn batch_of(compiled: &Compiled, size: usize) -> Vec<Record> {
    (0..size).map(|serial| signed(compiled, serial)).collect()
}

fn shift(record: &mut Record, (variable, indices): (&str, &[u32]), ty: Type, by: i128) {
    let value = record.get_mut(variable).unwrap().place(indices);
    *value = number(ty, logarithm(value) + by);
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
    let record = |serial: i128| {
        let mut record = Record::new();
        for input in &compiled.verifier.unrolled.inputs {
            let value = match input.ty {
                Type::Str => text("message"),
                Type::Zr => number(input.ty, serial + 2),
                // Both sides are then 1 exactly if `E` is.
                Type::G2 => number(input.ty, 0),
                _ => number(input.ty, serial),
            };
            *record
                .entry(input.name.variable.to_string())
                .or_default()
                .place(&input.name.indices) = value;
        }
        record
    };
    assert_invalid(&batched(&compiled), &[record(0), record(1), record(0)], &[1]);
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
        (&[built_in("cha-cheon"), built_in("hess")][..], "several"),
        (&[&calling], "would replace `membership`"),
        (&[&(function("len") + HASHED)], "built-in `len`"),
        (&[&shared], "every input is shared"),
    ] {
        let error = emit::sdl(&compile_for(Minimize::Time, sources)).unwrap_err();
        assert!(error.message().contains(why), "{error}");
    }
}
