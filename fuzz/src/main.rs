//! All fuzz targets in one program, since each link is slow. `.ci/fuzz` builds and runs it.
//!
//! `FUZZ_TARGET` names the target, and `FUZZ_FOLDER` is kept from run to run. The target's seeds are
//! written to `corpus/NAME` there before libFuzzer reads them.

#![no_main]

mod curves;
mod envelope;
mod files;
mod mutator;
mod peers;
mod program;
mod reading;
mod targets;

use std::sync::LazyLock;
use std::{env, fs};

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use sha2::{Digest, Sha256};

use mutator::Mutator;
use targets::Target;

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").expect("FUZZ_TARGET names a target");
    targets::ALL.iter().find(|target| target.name == name).expect("a target of that name")
});

static MUTATOR: LazyLock<Option<Mutator>> = LazyLock::new(|| TARGET.manual.map(Mutator::new));

fn write_seeds() {
    let corpus = files::kept("corpus").join(TARGET.name);
    fs::create_dir_all(&corpus).unwrap();
    for seed in (TARGET.seeds)() {
        fs::write(corpus.join(const_hex::encode(&Sha256::digest(&seed)[..20])), seed).unwrap();
    }
}

fuzz_target!(init: write_seeds(), |input: &[u8]| {
    if let [settings, rest @ ..] = input {
        (TARGET.check)(*settings, rest);
    }
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, room: usize, seed: u32| {
    let mutator = MUTATOR.as_ref().filter(|_| size > 1 && !seed.is_multiple_of(3));
    match mutator.map(|mutator| mutator.mutate(&buffer[1..size], seed)) {
        Some(text) if text.len() < room => {
            buffer[1..=text.len()].copy_from_slice(&text);
            1 + text.len()
        }
        _ => fuzzer_mutate(buffer, size, room),
    }
});
