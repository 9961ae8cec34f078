//! Keys and signatures of every family of schemes, and files of public keys.
//!
//! An input replaces one field of a valid record, or a window of a long one.

use std::sync::LazyLock;

use serde_json::json;
use sigsieve::{Encoding, Method, Record, Scheme, Verdict, Verifier};
use sigsieve_formats::read_keys;

use super::seed;
use crate::curves::{self, Ecdsa};
use crate::program::{self, assert_brief, assert_discreet};
use crate::{envelope, files, peers, reading};

const WINDOW: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Key,
    Signature,
    Message,
    Context,
    Point,
    KeyList,
    KeyFile,
}

const PARTS: [Part; 7] = {
    use Part::*;
    [Key, Signature, Message, Context, Point, KeyList, KeyFile]
};

/// A line for each scheme, but with one hash for each curve.
static LINES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let is_taken = |name: &&str| match name.rsplit_once('-') {
        Some(("ecdsa-p384" | "ecdsa-p521", _)) => Ecdsa::named(name).is_some(),
        _ => !name.starts_with("ecdsa-") || name.ends_with("-sha256"),
    };
    let schemes: Vec<_> = Scheme::all().collect();
    let names = schemes.iter().map(Scheme::name).filter(is_taken);
    names.map(|name| program::sample(&format!("--scheme {name} --count 1"))).collect()
});
static SAMPLES: LazyLock<Vec<Record>> = LazyLock::new(|| reading::records_of(&LINES.concat()));
static VERIFIERS: LazyLock<[Verifier; 2]> = LazyLock::new(|| {
    let builder = Verifier::builder().allow_weak(true).threads(1).memory(64 << 20);
    [Method::Auto, Method::Each].map(|method| builder.clone().method(method).build().unwrap())
});

pub fn check(settings: u8, input: &[u8]) {
    let [sample, window, bytes @ ..] = input else { return };
    let (place, part) =
        (usize::from(*sample) % SAMPLES.len(), PARTS[usize::from(settings) % PARTS.len()]);
    let (honest, record) = (&SAMPLES[place], SAMPLES[place].clone());
    let patched = |field: &[u8]| {
        let mut windows: Vec<_> = field.chunks(WINDOW).collect();
        let chosen = usize::from(*window) % windows.len();
        windows[chosen] = bytes;
        envelope::resealed(&windows.concat())
    };
    let with_first = |list: Vec<&[u8]>| -> Vec<Vec<u8>> {
        [patched(list[0])].into_iter().chain(list[1..].iter().map(|&rest| rest.into())).collect()
    };
    let (keys, messages): (Vec<_>, Vec<_>) = (honest.keys().collect(), honest.messages().collect());
    let record = match part {
        Part::Key if keys.len() == 1 => record.with_key(patched(keys[0])),
        Part::Key => record.with_keys(with_first(keys)),
        Part::Message if messages.len() == 1 => record.with_message(patched(messages[0])),
        Part::Message => record.with_messages(with_first(messages)),
        Part::Signature => {
            let mut line: serde_json::Value = LINES[place].parse().unwrap();
            line["signature"] = const_hex::encode(patched(honest.signature())).into();
            reading::records_of(&line.to_string()).remove(0)
        }
        Part::Context => with_context(record, &String::from_utf8_lossy(bytes)),
        Part::Point => record.with_point(bytes),
        Part::KeyList => {
            return check_list(bytes, [Encoding::Hex, Encoding::Base64][usize::from(window % 2)]);
        }
        Part::KeyFile => return check_file(bytes, place),
    };
    check_record(&record, honest, part);
}

/// The text is a name and its values, a line each.
fn with_context(record: Record, text: &str) -> Record {
    match text.split('\n').collect::<Vec<_>>()[..] {
        [name, value] => record.with_context(name, value),
        [name, ref values @ ..] => record.with_context_list(name, values.iter().copied()),
        [] => record,
    }
}

fn check_record(record: &Record, honest: &Record, part: Part) {
    let [auto, each] = VERIFIERS.each_ref().map(|verifier| verifier.verify_one(record));
    assert_eq!(auto, each, "{record:?}");
    peers::assert_agree(record, &each);
    each.detail().into_iter().for_each(assert_brief);

    let scheme = honest.scheme().unwrap();
    let has_spellings = scheme.starts_with("ecdsa-") || scheme.starts_with("bls-");
    match part {
        _ if record == honest => assert_eq!(each, Verdict::Valid),
        Part::Point => assert_eq!(each, Verdict::Valid, "a hint changes a verdict"),
        Part::Key | Part::Signature if has_spellings => {}
        // Not every scheme reads a context, and a number has several spellings.
        Part::Context => {}
        _ => assert!(!each.is_valid(), "a changed record is valid: {record:?}"),
    }
}

fn check_list(file: &[u8], encoding: Encoding) {
    let read = |file: &[u8]| read_keys(file, encoding).map_err(|error| error.to_string());
    let result = read(file);
    if let Some(file) = reading::plain(file) {
        assert_eq!(result, read(&reading::gzip(file)));
    }
    match result {
        Ok(keys) => {
            let entries =
                keys.iter().map(|(name, key)| json!({"id": name, "key": encoding.encode(key)}));
            assert_eq!(read(json!(entries.collect::<Vec<_>>()).to_string().as_bytes()), Ok(keys));
        }
        Err(message) => {
            assert_brief(&message);
            assert_discreet(&message);
        }
    }
}

/// A file pins the record's key only if it holds that key's first coordinate.
fn check_file(file: &[u8], place: usize) {
    let (file, record) = (envelope::resealed(file), &SAMPLES[place]);
    let folder = files::scratch(&[("key", &file), ("record", LINES[place].as_bytes())]);
    let command = format!(
        "verify @record --key @key --scheme {} --allow-weak --threads 1",
        record.scheme().unwrap()
    );
    let ran = program::run(folder.path(), &command);
    assert_discreet(&ran.err);
    let (part, text) = (&record.keys().next().unwrap()[1..20], String::from_utf8_lossy(&file));
    let holds_it = file.windows(part.len()).any(|window| window == part)
        || text.to_lowercase().contains(&const_hex::encode(part))
        || text.contains("-----BEGIN ");
    assert!(ran.status != 0 || holds_it, "{ran:?}");
}

fn pem(der: &[u8]) -> String {
    format!(
        "-----BEGIN PUBLIC KEY-----\n{}\n-----END PUBLIC KEY-----\n",
        Encoding::Base64.encode(der)
    )
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (record, place) in SAMPLES.iter().zip(0..) {
        let mut add = |part: Part, field: &[u8]| {
            let windows = field.chunks(WINDOW).zip(0..);
            let ends = windows.filter(|&(window, at)| at == 0 || window.len() < WINDOW);
            seeds.extend(ends.map(|(window, at)| seed(&[part as u8, place, at], window)));
        };
        let (scheme, key, signature) =
            (record.scheme().unwrap(), record.keys().next().unwrap(), record.signature());
        add(Part::Key, key);
        add(Part::Signature, signature);
        for (name, values) in record.context() {
            add(Part::Context, format!("{name}\n{}", values.join("\n")).as_bytes());
        }
        if let Some(curve) = Ecdsa::named(scheme) {
            for form in [curve.spki(key), pem(&curve.spki(key)).into()] {
                add(Part::Key, &form);
                add(Part::KeyFile, &form);
            }
        }
        if scheme.starts_with("ecdsa-") {
            add(Part::Signature, &curves::der(signature));
            add(Part::Point, &[&[2], &signature[..signature.len() / 2]].concat());
            if key[0] == 4 {
                add(Part::Key, &key[1..]);
                add(Part::Key, &[&[2], &key[1..=key.len() / 2]].concat());
            }
        } else if scheme.starts_with("bls-") {
            add(Part::Key, &curves::uncompressed(key).unwrap());
            add(Part::Signature, &curves::uncompressed(signature).unwrap());
            add(Part::KeyFile, const_hex::encode(key).as_bytes());
        } else if key.len() < WINDOW {
            add(Part::Message, record.messages().next().unwrap());
            add(Part::KeyFile, key);
        }
    }
    let lists = [
        r#"{"ann": "0x01", "bo": "02"}"#,
        "{\"key_id\":\"ann\",\"key\":\"01\"}\n[{\"id\":7,\"pubkey\":\"02\"},\"03\"]",
        "Signers\r\nNote;Public Key;Name\r\nx;\"01\";ann\r\n",
        "# signers\nann  01\n\n02\n",
        &pem(b"key").repeat(2),
    ];
    seeds.extend(lists.map(|list| seed(&[Part::KeyList as u8, 0, 0], list)));
    seeds
}
