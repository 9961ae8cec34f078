//! Runs the batched SDL in the toy groups.

use sigsieve_sdl::{Compiled, Description, Stop, Type, Value, emit};

use crate::read;
use crate::signing::Record;
use crate::toy::{Toy, Val, logarithm, number};

pub fn batched(compiled: &Compiled) -> Description {
    read(&emit::sdl(compiled).unwrap_or_else(|error| panic!("{error}")))
}

pub fn argument(batch: &[Record], name: &str) -> Val {
    match name.strip_suffix("list") {
        _ if name == "incorrectIndices" => Value::from_iter([]),
        Some(name) => batch.iter().map(|record| record[name].clone()).collect(),
        None => batch[0][name].clone(),
    }
}

pub fn run(file: &Description, argument: impl FnMut(&str) -> Val) -> Result<Vec<usize>, Stop> {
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
pub fn assert_invalid(file: &Description, batch: &[Record], expected: &[usize]) {
    let singly: Vec<_> = (0..batch.len()).filter(|&at| !is_valid(file, &batch[at])).collect();
    assert_eq!(singly, expected, "verify of {}", file.name);
    let found = run(file, |name| argument(batch, name)).unwrap();
    assert_eq!(found, expected, "batchverify of {}", file.name);
}

pub fn shift(record: &mut Record, (variable, indices): (&str, &[u32]), ty: Type, by: i128) {
    let value = record.get_mut(variable).unwrap().place(indices);
    *value = number(ty, logarithm(value) + by);
}
