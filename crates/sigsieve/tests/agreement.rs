//! Batch verdicts equal the plain ones, detail for detail, and both are the expected ones.

mod forge;

use forge::{Case, Forge, HOSTILE_KINDS};
use num_bigint::BigUint;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use sigsieve::{Builder, Method, Reason, Record, SecretKey, Verdict, Verifier};

const SCHEMES: [&str; 6] =
    ["bls-g1-basic", "bls-g1-aug", "bls-g1-pop", "bls-g2-basic", "bls-g2-aug", "bls-g2-pop"];
const MANY: u64 = 1 << 40;

fn builder() -> Builder {
    Verifier::builder().keys_proven(true)
}

fn verdicts(verifier: &Verifier, cases: &[Case]) -> Vec<Verdict> {
    let verdicts = verifier.verify(cases.iter().map(|(record, _)| record));
    assert_eq!(verdicts.len(), cases.len());
    for (verdict, (record, reason)) in verdicts.iter().zip(cases) {
        assert_eq!(
            (verdict.reason(), verdict.is_valid()),
            (*reason, reason.is_none()),
            "{record:02x?}"
        );
        assert_eq!(verdict.name() == "invalid", *reason == Some(Reason::BadSignature));
    }
    verdicts
}

/// Checks a new verifier, and `veteran` with whatever cache and history it has.
fn check(cases: &[Case], veteran: &Verifier) {
    let plain = verdicts(&builder().method(Method::Each).build().unwrap(), cases);
    assert_eq!(verdicts(&builder().threads(1).build().unwrap(), cases), plain);
    assert_eq!(verdicts(veteran, cases), plain);
}

#[test]
fn every_hostile_kind_fails_by_itself_and_record_by_record() {
    let veteran = builder().threads(3).build().unwrap();
    for (seed, scheme) in (0..).zip(SCHEMES) {
        let mut forge = Forge::new(seed, scheme, 3, 3);
        for kind in 0..HOSTILE_KINDS {
            let cases = forge.hostile(kind);
            check(&cases, &veteran);
            cases.iter().for_each(|(record, reason)| {
                assert_eq!(veteran.verify_one(record).reason(), *reason)
            });
        }
    }
}

#[test]
fn mixed_batches() {
    let veteran = builder().threads(2).build().unwrap();
    for seed in 0..24 {
        let [signers, messages] = [[1, MANY], [MANY, 3], [MANY, MANY], [4, 5]][seed as usize % 4];
        let mut forge = Forge::new(100 + seed, SCHEMES[0], signers, messages);
        let schemes: Vec<_> =
            SCHEMES.sample(&mut forge.rng, [1, 2, 6][seed as usize % 3]).collect();
        let hostility = *[0.0, 0.02, 0.1, 0.5].choose(&mut forge.rng).unwrap();
        let mut cases: Vec<Case> = Vec::new();
        while cases.len() < [2, 9, 40, 130, 300][seed as usize % 5] {
            forge.scheme = schemes.choose(&mut forge.rng).unwrap();
            if forge.rng.random_bool(hostility) {
                let kind = forge.rng.random_range(0..HOSTILE_KINDS);
                cases.extend(forge.hostile(kind));
            } else if !cases.is_empty() && forge.rng.random_bool(0.1) {
                cases.push(cases.choose(&mut forge.rng).unwrap().clone());
            } else {
                cases.push(forge.valid());
            }
        }
        cases.shuffle(&mut forge.rng);
        check(&cases, &veteran);
    }
}

#[test]
fn all_bad_batches_and_good_ones_after_them() {
    let veteran = builder().threads(1).build().unwrap();
    for (seed, (scheme, signers, messages)) in
        (200..).zip([(0, 1, MANY), (5, MANY, 2), (3, MANY, MANY)])
    {
        let mut forge = Forge::new(seed, SCHEMES[scheme], signers, messages);
        // First errors that all cancel in pairs, then every kind.
        for kinds in [1..3, 0..HOSTILE_KINDS] {
            check(
                &kinds.cycle().take(44).flat_map(|kind| forge.hostile(kind)).collect::<Vec<_>>(),
                &veteran,
            );
        }
        check(&(0..60).map(|_| forge.valid()).collect::<Vec<_>>(), &veteran);
    }
}

/// Batches this long test membership on buckets, where a wrong test would miss a small-order part
/// in some runs only. So each kind is hidden among the same good records many times.
#[test]
fn a_few_hostile_records_are_found_among_many() {
    for (seed, (scheme, signers, messages)) in
        (300..).zip([(0, 1, MANY), (2, MANY, 2), (3, 1, MANY), (5, MANY, 2)])
    {
        let mut forge = Forge::new(seed, SCHEMES[scheme], signers, messages);
        let good: Vec<_> = (0..1200).map(|_| forge.plain()).collect();
        for kind in [1, 2, 5, 5, 5, 6, 6, 6, 7, 8, 8, 9, 9, 11] {
            let mut cases = [good.clone(), forge.hostile(kind)].concat();
            cases.shuffle(&mut forge.rng);
            verdicts(&builder().threads(1 + kind % 2).build().unwrap(), &cases);
        }
    }
}

#[test]
fn splitting_a_batch_for_memory_or_for_threads_changes_nothing() {
    let mut forge = Forge::new(400, SCHEMES[0], 2, MANY);
    let mut cases: Vec<_> = (0..100).map(|_| forge.plain()).collect();
    cases = cases
        .into_iter()
        .cycle()
        .take(17_000)
        .chain((0..HOSTILE_KINDS).flat_map(|kind| forge.hostile(kind)))
        .collect();
    cases.shuffle(&mut forge.rng);
    verdicts(&builder().threads(2).memory(40 << 20).build().unwrap(), &cases);
    verdicts(&builder().threads(2).build().unwrap(), &cases);
}

#[test]
fn a_point_has_no_encoding_but_its_two() {
    let p = b"1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab";
    let (p, veteran) = (BigUint::parse_bytes(p, 16).unwrap(), builder().build().unwrap());
    for scheme in [SCHEMES[0], SCHEMES[3]] {
        let secret = SecretKey::derive(scheme, &[1; 32]).unwrap();
        let short = secret.sign(b"m");
        let with_flipped = |flags: u8| [&[short[0] ^ flags], &short[1..]].concat();
        let with_greater_y = |more: BigUint| {
            let mut long = forge::points::uncompressed(&short);
            let y = BigUint::from_bytes_be(&long.split_off(long.len() - 48)) + more;
            let y = y.to_bytes_be();
            [long, vec![0; 48 - y.len()], y].concat()
        };
        let cases = [
            (with_flipped(0), None),
            (with_flipped(0x40), Some(Reason::SignatureEncoding)),
            (with_flipped(0x80), Some(Reason::SignatureEncoding)),
            (with_greater_y(0u8.into()), None),
            (with_greater_y(1u8.into()), Some(Reason::SignatureNotOnCurve)),
            (with_greater_y(p.clone()), Some(Reason::SignatureEncoding)),
        ];
        let record = |bytes| Record::new(secret.public_key(), "m", bytes).with_scheme(scheme);
        check(&cases.map(|(signature, reason)| (record(signature), reason)), &veteran);
    }
}
