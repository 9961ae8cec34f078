//! Charm's schemes, from their Python to verdicts.

use std::fs;
use std::path::{Path, PathBuf};

use sigsieve::unstable::Sampler;
use sigsieve::{Charm, Draft, Record, Scheme, Signer, Verdict, Verifier};

use crate::{Desk, json_lines};

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../charm/tests/fixtures")
}

fn desk_with(name: &str) -> Desk {
    let desk = Desk::new();
    desk.write(name, fs::read(fixtures().join(name)).unwrap());
    desk
}

/// The verdicts of a batch, which are those of its records alone.
fn verdicts(scheme: &Scheme, records: &[Record]) -> Vec<Verdict> {
    let verifier = Verifier::new(scheme).unwrap();
    let verdicts = verifier.verify(records);
    for (record, verdict) in records.iter().zip(&verdicts) {
        assert_eq!(verifier.verify_one(record).name(), verdict.name());
    }
    verdicts
}

/// A record with another signature, and all else the same.
fn resigned(record: &Record, signature: Vec<u8>) -> Record {
    let mut changed =
        Record::new(record.keys().next().unwrap(), record.messages().next().unwrap(), signature);
    if record.keys().len() > 1 {
        changed = changed.with_keys(record.keys());
    }
    record.context().fold(changed, |changed, (name, texts)| match texts[..] {
        [text] => changed.with_context(name, text),
        _ => changed.with_context_list(name, texts),
    })
}

#[test]
fn every_fixture_signs_and_rejects_what_is_tampered_with() {
    let paths: Vec<_> =
        fs::read_dir(fixtures()).unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(paths.len(), 13);
    for path in paths {
        let scheme = Scheme::open(&path).unwrap();
        let sampler = Sampler::new(&scheme, 1, 1).unwrap();
        let [first, second] =
            [0, 1].map(|index| sampler.record(index, &[index as u8], false).unwrap());
        let (own, other) = (first.signature(), second.signature());
        let mut records = vec![resigned(&first, own.into()), second.clone()];
        records.push(first.clone().with_message(second.messages().next().unwrap()));
        records.push(sampler.record(2, b"spoiled", true).unwrap());
        // Elements end at multiples of 8 bytes, so each in turn is the first of the other signature.
        let spliced = (0..own.len()).step_by(8).map(|end| [&own[..end], &other[end..]].concat());
        records.extend(spliced.filter(|bytes| bytes != own).map(|bytes| resigned(&first, bytes)));

        let names: Vec<_> = verdicts(&scheme, &records).iter().map(Verdict::name).collect();
        assert_eq!(names[..5], ["valid", "valid", "invalid", "invalid", "invalid"], "{path:?}");
        assert!(!names[5..].contains(&"valid"), "{path:?}");
    }
}

#[test]
fn a_check_beside_the_equation_is_kept() {
    let python = fs::read_to_string(fixtures().join("inverse.py")).unwrap();
    let guarded = python.replace("m = self", "assert message != 'no'\n        m = self");
    let [lax, strict] = [python, guarded]
        .map(|text| Charm::source("a.py", &text).import().unwrap().scheme().unwrap());
    let signer = Signer::generate(&lax).unwrap();
    let records = ["yes", "no"].map(|text| signer.sign(&Draft::new(text)).unwrap());
    assert_eq!(
        Vec::from_iter(verdicts(&strict, &records).iter().map(Verdict::is_valid)),
        [true, false]
    );
}

#[test]
fn each_way_to_encode_a_message_binds_it() {
    let python = fs::read_to_string(fixtures().join("inverse.py")).unwrap();
    for input in [
        "','.join(['tag', str(document)]).encode()",
        "'{}/{}'.format(7, document)",
        "'%d/%s' % (7, document)",
        "{'point': group.serialize(group.hash(document, G1))}",
    ] {
        let python = python.replace("objectToBytes(document, group)", input);
        let scheme = Charm::source("a.py", &python).import().unwrap().scheme().unwrap();
        let record = Signer::generate(&scheme).unwrap().sign(&Draft::new("a")).unwrap();
        let verdicts = verdicts(&scheme, &[record.clone(), record.with_message("a\0b")]);
        assert!(verdicts[0].is_valid() && !verdicts[1].is_valid(), "{input}");
    }
}

/// Each body is a verifier of the integers `a` and `b`, beside the same in Rust.
#[test]
fn control_flow_accepts_what_python_accepts() {
    type Accepts = fn(u64, u64) -> bool;
    let cases: [(&str, Accepts); 22] = [
        (
            "return prod(map(lambda x: x + 1, (a, 2))) == dotprod2([1], lambda i, v: v[i], [0, b])",
            |a, b| (a + 1) * 3 == b,
        ),
        ("return tuple(list({'x': a, 'y': b}.values())) == (7 // 3, (1 << 2) % 3)", |a, b| {
            (a, b) == (2, 1)
        }),
        ("return group.ismember(P ** a) and a == b", |a, b| a == b),
        ("return ceil(log(a, 2)) == b", |a, b| a == b + 1),
        ("if a == 1: return False\nif b == 1: return True\nreturn a == b", |a, b| {
            a != 1 && (b == 1 || a == b)
        }),
        ("if a == b: return True", |a, b| a == b),
        ("if a == 0: return\nreturn b != 0", |a, b| a != 0 && b != 0),
        ("assert a < b, 'order'\nreturn True", |a, b| a < b),
        ("if a > b: raise ValueError\nreturn not a == 2", |a, b| a <= b && a != 2),
        ("self.demand(a, b)\nreturn b < 3", |a, b| a != b && b < 3),
        ("print(self.demand(a, b))\nreturn b < 3", |a, b| a != b && b < 3),
        ("return a == 0 or self.differ(a, b)", |a, b| a == 0 || a != b),
        ("ok = a == 1\nok = b == 1\nreturn ok", |_, b| b == 1),
        ("ok = True\nfor i in range(3):\n  if a == i: ok = b == i\nreturn ok", |a, b| {
            a == 3 || a == b
        }),
        ("for i in range(3):\n  if a == i: return b != i\nreturn False", |a, b| a < 3 && a != b),
        ("for i in range(3):\n  if a == i: continue\n  assert b != i\nreturn True", |a, b| {
            b == 3 || a == b
        }),
        ("late = lambda: a\nif b == 1: a = a + 1\nreturn late() == 2", |a, b| {
            a + u64::from(b == 1) == 2
        }),
        ("v = [0]\nw = v\nw[0] = a\nreturn v[0] < b <= 2", |a, b| a < b && b <= 2),
        ("return all(x != 1 for x in (a, b)) and any([a == 0, b in (2, 3)])", |a, b| {
            a != 1 && b != 1 && (a == 0 || b > 1)
        }),
        ("unused = 1 / group.init(ZR, a)\nreturn b == 0", |a, b| a != 0 && b == 0),
        ("return a == 0 or b / group.init(ZR, a) == 1", |a, b| a == 0 || a == b),
        (
            "left = pair(P ** a, Q)\nif b == 0 and left == pair(P, Q): pass\nelif b == 1 and left == pair(P, Q ** 2): pass\nelse: return False\nreturn True",
            |a, b| b < 2 && a == b + 1,
        ),
    ];
    let inputs: Vec<_> = (0..16).map(|number| [number / 4, number % 4]).collect();
    let record = |input: &[u64; 2]| Record::from_signature(input.map(u64::to_be_bytes).concat());
    let records: Vec<_> = inputs.iter().map(record).collect();
    for (body, accepts) in cases {
        let python = format!(
            "from charm.toolbox.pairinggroup import *
from math import ceil, log, prod
from charm.toolbox.iterate import dotprod2
group = PairingGroup('BN254')
P, Q = group.hash('p', G1), group.hash('q', G2)
class Flow:
    def demand(self, a, b):
        assert a != b
    def differ(self, a, b):
        if a == b:
            raise ValueError
        return True
    def verify(self, sig):
        a, b = sig
        assert a < 4 and b < 4
        {}",
            body.replace('\n', "\n        ")
        );
        let scheme =
            Charm::source("flow.py", &python).import().and_then(|imported| imported.scheme());
        let verdicts = verdicts(&scheme.unwrap_or_else(|error| panic!("{error}")), &records);
        for (&[a, b], verdict) in inputs.iter().zip(verdicts) {
            assert_eq!(verdict.is_valid(), accepts(a, b), "a = {a}, b = {b}:\n{body}");
        }
    }
}

#[test]
fn a_list_of_messages_has_its_length() {
    let scheme = Scheme::open(fixtures().join("many_messages.py")).unwrap();
    let record = Signer::generate(&scheme).unwrap().sign(&Draft::new("one")).unwrap();
    let lists = [&["one"][..], &["one", "two"], &[]];
    let records = lists.map(|list| record.clone().with_messages(list.iter().copied()));
    let names: Vec<_> = verdicts(&scheme, &records).iter().map(Verdict::name).collect();
    assert_eq!(names, ["valid", "malformed", "malformed"]);
}

#[test]
fn compile_prints_what_it_inferred_and_writes_sdl_that_verifies() {
    let desk = desk_with("period.py");
    let ran = desk.run("compile period.py --signers many --role period=constant --json", "");
    assert_eq!(json_lines(&ran.out)[0]["pairings"]["batch"], 3, "{ran:?}");
    assert!(ran.err.contains("M['period']") && ran.err.contains("wrote period-imported.sdl"));

    desk.output("keygen --scheme period-imported.sdl --out key", "");
    let record = desk.output("sign --key key --text hi --context period=7", "");
    for scheme in ["period.py", "period-imported.sdl"] {
        let status = |record: &str| desk.run(&format!("verify --scheme {scheme}"), record).status;
        assert_eq!([status(&record), status(&record.replace(r#""7""#, r#""8""#))], [0, 1]);
    }
    let printed = desk.output("compile period.py --out -", "");
    assert!(printed.contains("BEGIN :: func:verify") && !printed.contains("batchverify"));
}

#[test]
fn wrong_overrides_and_files_are_refused() {
    let desk = desk_with("inverse.py");
    desk.refuses("compile inverse.py --role sig=king", "", "is none of constant, public");
    desk.refuses("compile inverse.py --type sig=G3", "", "is none of G1, G2");
    desk.refuses("compile inverse.py --size n=many", "", "a size is a whole number");
    desk.refuses("compile cl04 --class X", "", "are for one FILE.py");
    desk.refuses("compile absent.py", "", "cannot read absent.py");
    desk.write("bytes.py", b"x = 1\n\xff\xfd\x1b[2J = 2\n");
    assert!(!desk.refuses("compile bytes.py", "", "bytes.py:2").contains('\x1b'));
    desk.write("run.py", "open('ran', 'w')\n");
    desk.refuses("compile run.py", "", "run.py:1");
    assert!(!desk.path("ran").exists() && !desk.path("run-imported.sdl").exists());
}
