//! What each setting of a verifier accepts and refuses, by either method.

use sigsieve::Reason::{self, *};
use sigsieve::{Builder, ErrorKind, Method, Record, SecretKey, Verifier};

fn secret(scheme: &str, number: u8) -> SecretKey {
    SecretKey::derive(scheme, &[number; 32]).unwrap()
}

fn signed(secret: &SecretKey) -> Record {
    Record::new(secret.public_key(), "m", secret.sign(b"m")).with_scheme(secret.scheme().name())
}

#[track_caller]
fn expect<const N: usize>(builder: Builder, cases: [(Record, Option<Reason>); N]) {
    for method in [Method::Auto, Method::Each] {
        let verdicts = builder
            .clone()
            .method(method)
            .build()
            .unwrap()
            .verify(cases.iter().map(|case| &case.0));
        let reasons: Vec<_> = verdicts.iter().map(|verdict| verdict.reason()).collect();
        assert_eq!(reasons, cases.each_ref().map(|case| case.1), "{method:?}");
    }
}

#[test]
fn a_pinned_scheme_stands_in_for_none_and_refuses_others() {
    let (pop, basic) = (secret("bls-g2-pop", 1), secret("bls-g2-basic", 1));
    let nameless = Record::new(pop.public_key(), "m", pop.sign(b"m"));
    let unknown = (signed(&pop).with_scheme("../bls-g2-pop"), Some(UnknownScheme));
    expect(
        Verifier::builder().scheme("bls-g2-pop"),
        [
            (signed(&pop), None),
            (nameless.clone(), None),
            (signed(&basic), Some(SchemeMismatch)),
            unknown.clone(),
        ],
    );
    let renamed = (signed(&basic).with_scheme("bls-g2-pop"), Some(BadSignature));
    expect(
        Verifier::builder(),
        [(signed(&basic), None), (nameless, Some(MissingField)), unknown, renamed],
    );
}

#[test]
fn a_pinned_key_stands_in_for_none_and_refuses_others_in_any_field() {
    let (ours, other) = (secret("bls-g2-aug", 1), secret("bls-g2-aug", 2));
    let keyless = |secret: &SecretKey| {
        Record::from_signature(secret.sign(b"m"))
            .with_message("m")
            .with_scheme(secret.scheme().name())
    };
    let joint = sigsieve::aggregate("bls-g2-aug", [ours.sign(b"m"), other.sign(b"m")]).unwrap();
    let both = Record::new([], "m", joint)
        .with_keys([ours.public_key(), other.public_key()])
        .with_scheme("bls-g2-aug");
    let long_form = blst::min_pk::PublicKey::uncompress(ours.public_key()).unwrap().serialize();
    for pinned in [ours.public_key(), &long_form] {
        expect(
            Verifier::builder().key(pinned),
            [
                (signed(&ours), None),
                (signed(&ours).with_key(long_form), None),
                (keyless(&ours), None),
                (keyless(&other), Some(BadSignature)),
                (signed(&other), Some(KeyMismatch)),
                (both.clone(), Some(KeyMismatch)),
                (signed(&secret("bls-g1-aug", 1)), Some(KeyMismatch)),
                (keyless(&secret("bls-g1-aug", 1)), Some(KeyMismatch)),
            ],
        );
    }
    let silent = Record::from_signature(ours.sign(b""))
        .with_key(ours.public_key())
        .with_scheme("bls-g2-aug");
    expect(
        Verifier::builder(),
        [(both, None), (keyless(&ours), Some(MissingField)), (silent, Some(MissingField))],
    );
}

/// The attacker publishes `own - victim` as a key, and alone signs for both.
#[test]
fn a_rogue_key_passes_only_if_the_user_vouches_for_it() {
    for (scheme, refusal) in [
        ("bls-g2-basic", RepeatedMessage),
        ("bls-g2-aug", BadSignature),
        ("bls-g2-pop", KeysNotProven),
    ] {
        let (attacker, victim) = (secret(scheme, 1), secret(scheme, 2));
        let mut opposite = victim.public_key().to_vec();
        opposite[0] ^= 0x20;
        // Keys of this scheme are points of the group of the other variant's signatures.
        let rogue =
            sigsieve::aggregate("bls-g1-basic", [attacker.public_key(), &opposite]).unwrap();
        let once = signed(&attacker).with_keys([victim.public_key(), &rogue]);
        let twice = once.clone().with_messages(["m", "m"]);
        expect(
            Verifier::builder(),
            [(once.clone(), Some(refusal)), (twice.clone(), Some(refusal))],
        );
        let vouched = Some(refusal).filter(|&refusal| refusal != KeysNotProven);
        expect(Verifier::builder().keys_proven(true), [(once, vouched), (twice, vouched)]);
    }
}

#[test]
fn proofs_of_possession_and_signatures_never_pass_for_each_other() {
    for scheme in ["bls-g1-pop", "bls-g2-pop"] {
        let (key, other) = (secret(scheme, 1), secret(scheme, 2));
        let claim = |signature| {
            Record::from_signature(signature).with_key(key.public_key()).with_scheme(scheme)
        };
        let proof = claim(key.prove_possession().unwrap());
        expect(
            Verifier::builder().possession(true),
            [
                (proof.clone(), None),
                (claim(other.prove_possession().unwrap()), Some(BadSignature)),
                (claim(key.sign(key.public_key())), Some(BadSignature)),
                (proof.clone().with_message("unsigned"), Some(ConflictingFields)),
                (proof.clone().with_keys([key.public_key()]), Some(ConflictingFields)),
                (signed(&secret("bls-g1-basic", 1)), Some(SchemeMismatch)),
            ],
        );
        expect(
            Verifier::builder(),
            [
                (proof.clone(), Some(MissingField)),
                (proof.with_message(key.public_key()), Some(BadSignature)),
            ],
        );
    }
}

#[test]
fn a_tag_replaces_the_standard_one() {
    let tagged = secret("bls-g1-basic", 1).with_dst("OTHER").unwrap();
    let records = [signed(&tagged), signed(&secret("bls-g1-basic", 1))];
    expect(
        Verifier::builder().dst("OTHER"),
        [(records[0].clone(), None), (records[1].clone(), Some(BadSignature))],
    );
}

#[test]
fn records_past_the_limits_fail_alone() {
    let good = signed(&secret("bls-g1-aug", 1));
    let endless = good.clone().with_keys(vec![""; 4097]).with_message(vec![0; 1 << 20]);
    expect(Verifier::builder(), [(endless, Some(TooLarge))]);
    let (long, wide) =
        (good.clone().with_message(vec![0; 32 << 20]), good.clone().with_keys(vec![""; 131_073]));
    expect(Verifier::builder(), [(long, Some(TooLarge)), (good, None), (wide, Some(TooLarge))]);
}

#[test]
fn bad_settings_are_errors() {
    let g2_key = secret("bls-g1-pop", 1).public_key().to_vec();
    for (builder, kind) in [
        (Verifier::builder().scheme("bls"), ErrorKind::UnknownScheme),
        (Verifier::builder().key([1; 48]), ErrorKind::Key),
        (Verifier::builder().key(g2_key).scheme("bls-g2-pop"), ErrorKind::Key),
        (Verifier::builder().dst(""), ErrorKind::Setting),
        (Verifier::builder().memory(1 << 20), ErrorKind::Setting),
        (Verifier::builder().threads(usize::MAX), ErrorKind::Setting),
        (Verifier::builder().scheme("bls-g2-aug").possession(true), ErrorKind::Setting),
    ] {
        assert_eq!(builder.build().unwrap_err().kind(), kind);
    }
}

#[test]
fn secrets_are_checked_and_never_shown() {
    let order =
        const_hex::decode("73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001")
            .unwrap();
    for bytes in [&[0; 32][..], &order, &[1; 31], &[1; 33]] {
        assert_eq!(SecretKey::from_bytes("bls-g2-pop", bytes).unwrap_err().kind(), ErrorKind::Key);
    }
    let key = SecretKey::from_bytes("bls-g2-pop", &[&order[..31], &[0]].concat()).unwrap();
    assert_eq!(
        format!("{key:?} {:?}", key.to_bytes()),
        r#"SecretKey { scheme: "bls-g2-pop", .. } SecretBytes(32 bytes)"#
    );
    assert_ne!(
        SecretKey::generate("bls-g2-pop").unwrap().public_key(),
        SecretKey::generate("bls-g2-pop").unwrap().public_key()
    );
}

#[test]
fn a_verifier_can_be_shared_by_threads() {
    let verifier = Verifier::builder().threads(2).build().unwrap();
    std::thread::scope(|scope| {
        for number in 0..4 {
            let verifier = &verifier;
            scope.spawn(move || {
                let good = signed(&secret("bls-g2-pop", number % 2));
                let records: Vec<_> =
                    (0..40)
                        .map(|at| {
                            if at == number { good.clone().with_message("x") } else { good.clone() }
                        })
                        .collect();
                assert!(
                    verifier
                        .verify(&records)
                        .iter()
                        .zip(0..)
                        .all(|(verdict, at)| verdict.is_valid() == (at != number))
                );
            });
        }
    });
}
