//! Secret keys, setups and signers' states, through the program.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::Value;

use crate::files;
use crate::program::{self, Ran, assert_discreet};
use crate::targets::seed;

/// Each file, and the command that makes it.
const MADE: [(&str, &str); 11] = [
    ("bls", "keygen --scheme bls-g1-pop"),
    ("ecdsa", "keygen --scheme ecdsa-p256-sha256"),
    ("cl04", "keygen --scheme cl04"),
    ("chp", "keygen --scheme chp"),
    ("hw09", "keygen --scheme hw09"),
    ("own", "keygen --scheme @own.sdl"),
    ("hess.setup", "setup --scheme hess"),
    ("hw09.setup", "setup --scheme hw09"),
    ("hess", "keygen --scheme hess --setup @hess.setup --context identity=ann"),
    ("chp.state", ""),
    ("hw09.state", ""),
];

static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    files::fixture("keys", |folder| {
        fs::write(folder.join("own.sdl"), files::of_repository("examples/boneh-boyen.sdl"))
            .unwrap();
        for (name, command) in MADE.iter().filter(|(_, command)| !command.is_empty()) {
            program::output(folder, &format!("{command} --out @{name}"));
        }
    })
});

fn honest(name: &str) -> Vec<u8> {
    fs::read(FOLDER.join(name)).unwrap()
}

/// The input names a file, and replaces either all of it or the bytes of its `secret`.
pub fn check(input: &[u8]) {
    let [file, is_secret, bytes @ ..] = input else { return };
    let name = MADE[usize::from(*file) % MADE.len()].0;
    let mut contents = bytes.to_vec();
    if is_secret % 2 == 1 {
        let mut fields: Value = serde_json::from_slice(&honest(name)).unwrap();
        fields["secret"] = const_hex::encode(bytes).into();
        contents = fields.to_string().into();
    }
    let (scheme, kind) = name.split_once('.').unwrap_or((name, "key"));
    let folder = files::scratch(&[(name, &contents)]);
    let folder = folder.path();
    for beside in [scheme, &format!("{scheme}.state")].into_iter().filter(|&beside| beside != name)
    {
        fs::copy(FOLDER.join(beside), folder.join(beside)).ok();
    }
    if kind == "setup" {
        fs::remove_file(folder.join(scheme)).unwrap();
        fs::remove_file(folder.join(format!("{scheme}.state"))).ok();
        let identity = if scheme == "hess" { "--context identity=ann" } else { "" };
        if run(
            folder,
            &format!("keygen --scheme {scheme} --setup @{name} {identity} --out @{scheme}"),
        )
        .status
            != 0
        {
            return;
        }
    }
    check_signing(folder, scheme, kind == "state");
}

fn run(folder: &Path, command: &str) -> Ran {
    let ran = program::run(folder, command);
    assert_discreet(&ran.err);
    ran
}

/// What a key signs is valid, and it uses no period or counter twice.
fn check_signing(folder: &Path, key: &str, has_state: bool) {
    let period = if key == "chp" { "--context period=7" } else { "" };
    let sign = || {
        Some(run(folder, &format!("sign --key @{key} --text hello {period}")))
            .filter(|ran| ran.status == 0)
    };
    let Some(first) = sign() else { return };
    let record: Value = first.out.parse().unwrap();
    // A key with a description of its own verifies before it prints.
    if record["scheme"].is_string() {
        fs::write(folder.join("record"), &first.out).unwrap();
        program::output(folder, "verify @record --allow-weak --threads 1");
    }
    if let Some(second) = has_state.then(sign).flatten() {
        // A signature of `hw09` ends with its counter.
        let counter = |line: &str| {
            let record: Value = line.parse().unwrap();
            let signature = const_hex::decode(record["signature"].as_str().unwrap()).unwrap();
            u64::from_be_bytes(*signature.last_chunk().unwrap())
        };
        assert!(
            key == "hw09" && counter(&first.out) < counter(&second.out),
            "{first:?} {second:?}"
        );
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for ((name, _), file) in MADE.into_iter().zip(0..) {
        let fields: Value = serde_json::from_slice(&honest(name)).unwrap();
        seeds.push(seed(&[file, 0], honest(name)));
        seeds.extend(
            fields["secret"].as_str().map(|hex| seed(&[file, 1], const_hex::decode(hex).unwrap())),
        );
    }
    seeds
}
