//! Valid signatures in the toy groups, made by each scheme's own functions.

use std::collections::HashMap;

use sigsieve_sdl::{Compiled, Description, Place, Type, Value};

use crate::toy::{Toy, Val, logarithm, number, text};
use crate::{built_in, read};

/// Every variable that the setup, a key and a signature have left behind.
pub type Record = HashMap<String, Val>;

/// The parts of a key, in the schemes whose signatures have several keys.
const KEY_PARTS: [&str; 10] = ["pk", "A", "B", "C", "At", "Bt", "Ct", "Z", "u", "ut"];
const SIGNERS: usize = 3;

fn call(
    scheme: &Description,
    function: &str,
    size: Option<usize>,
    seed: usize,
    record: &mut Record,
) {
    if scheme.has(function) {
        let mut toy = Toy { draws: (seed as u64) << 32 };
        let finished = scheme.run(function, size, &mut toy, |name| record[name].clone()).unwrap();
        record.extend(finished.variables.into_iter().map(|(name, value)| (name.into(), value)));
    }
}

fn texts(what: &str, serial: usize, count: usize) -> Val {
    (0..count).map(|place| text(&format!("{what} {serial} {place}"))).collect()
}

/// The signature with this serial number. It shares with the others what the scheme says.
pub fn signed(compiled: &Compiled, serial: usize) -> Record {
    let (scheme, unrolled) = (&compiled.schemes[0], &compiled.verifier.unrolled);
    let mut record = Record::from([
        ("M".into(), text(&format!("message {serial}"))),
        ("identity".into(), text(&format!("member {serial} 1"))),
        ("ring".into(), texts("member", serial, SIGNERS)),
        ("period".into(), Value::Int(7)),
    ]);
    call(scheme, "setup", None, 1, &mut record);
    if scheme.lists_keys() {
        return signed_by_many(scheme, serial, record);
    }
    let has_one_key = (unrolled.inputs.iter())
        .any(|input| input.place == Place::Key && !unrolled.circuit.facts(input.node).varies);
    call(scheme, "keygen", None, if has_one_key { 2 } else { 100 + serial }, &mut record);
    call(scheme, "sign", None, 200 + serial, &mut record);
    for input in unrolled.inputs.iter().filter(|input| input.sent_if.is_some()) {
        let element = record.get_mut(&*input.name.variable).unwrap().place(&input.name.indices);
        if let Value::Nothing = element {
            *element = number(input.ty, 0);
        }
    }
    record
}

fn signed_by_many(scheme: &Description, serial: usize, mut record: Record) -> Record {
    let key = |seed| {
        let mut key = Record::new();
        call(scheme, "keygen", None, seed, &mut key);
        key
    };
    let mut keys: Vec<_> = (10..10 + SIGNERS).map(key).collect();
    keys.sort_by_key(|key| key.get("A").map(logarithm));
    let hand_over = |record: &mut Record, own: &Record, keys: &[Record]| {
        record.extend(own.clone());
        for part in KEY_PARTS.into_iter().filter(|&part| own.contains_key(part)) {
            record.insert(part.into(), keys.iter().map(|key| key[part].clone()).collect());
        }
    };
    if !scheme.is_sized("M") {
        hand_over(&mut record, &keys[serial % SIGNERS], &keys);
        call(scheme, "sign", None, 200 + serial, &mut record);
        return record;
    }
    let signing = scheme.settings.aggregates.as_ref().map(|name| read(built_in(name)));
    record.extend(["S", "S1", "S2"].map(|name| (name.into(), number(Type::G1, 0))));
    for count in 1..=SIGNERS {
        hand_over(&mut record, &keys[count - 1], &keys[..count]);
        record.insert("M".into(), texts("message", serial, count));
        // An aggregator's secret is `y`, and that of a signer whom it joins is `x`.
        record.extend(signing.as_ref().map(|_| ("x".into(), record["y"].clone())));
        call(signing.as_ref().unwrap_or(scheme), "sign", Some(count), 200 + serial, &mut record);
    }
    if signing.is_some() {
        let parts = Value::from_iter([Value::from_iter([record["S"].clone()])]);
        record.insert("parts".into(), parts);
        call(scheme, "aggregate", None, 0, &mut record);
    }
    record
}
