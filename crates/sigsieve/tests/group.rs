//! Group signatures among the records of other schemes.

use sigsieve::group::{Context, IssuerKey, MemberKey, MemoryRegister, OpenerKey, Suite, Weak};
use sigsieve::unstable::SampleKey;
use sigsieve::{ErrorKind, KeyTable, Method, Reason, Record, SecretKey, Verifier};
use sigsieve_vectors::{Vectors, bytes, items};

fn member(suite: Suite) -> MemberKey {
    let opener = OpenerKey::generate(suite, Weak::Allow).ok().map(|opener| opener.public_key());
    let issuer = IssuerKey::generate(suite, opener.as_deref(), Weak::Allow).unwrap();
    issuer.enrol_locally("alice", &mut MemoryRegister::default()).unwrap()
}

fn record(member: &MemberKey, context: &Context) -> Record {
    let (group, signature) = (member.group(), member.sign(b"hello", context).unwrap());
    Record::new(group.as_bytes(), "hello", signature).with_scheme(group.suite().scheme().name())
}

#[test]
fn all_schemes_share_a_batch_and_weak_ones_must_be_allowed() {
    let (mut records, mut are_weak) = (Vec::new(), Vec::new());
    let bls = SecretKey::generate("bls-g1-basic").unwrap().signed_record(b"hello");
    for name in ["bbs04", "bs04-compact", "ecdaa", "ecdaa-bn-p256", "canard-1024", "isshiki-1024"] {
        let suite: Suite = name.parse().unwrap();
        let good = record(&member(suite), &Context::new());
        records.extend([good.clone().with_message("goodbye"), good, bls.clone()]);
        are_weak.push(suite.is_weak());
    }
    for (method, allow_weak) in [(Method::Auto, true), (Method::Each, true), (Method::Auto, false)]
    {
        let verifier = Verifier::builder().method(method).allow_weak(allow_weak).build().unwrap();
        let reasons: Vec<_> =
            verifier.verify(&records).iter().map(|verdict| verdict.reason()).collect();
        for (reasons, &is_weak) in reasons.chunks(3).zip(&are_weak) {
            match is_weak && !allow_weak {
                true => {
                    assert_eq!(reasons, [Some(Reason::WeakScheme), Some(Reason::WeakScheme), None])
                }
                false => assert_eq!(reasons, [Some(Reason::BadSignature), None, None]),
            }
        }
    }
}

#[test]
fn a_sample_leaves_real_signing_random() {
    let (alice, scheme) = (member(Suite::Ecdaa), "ecdaa".parse().unwrap());
    let sign_both = || {
        let sample = SampleKey::new(&scheme, 7, 0).signed_record(b"hello", false);
        (sample, record(&alice, &Context::new()))
    };
    let (first, second) = (sign_both(), sign_both());
    assert_eq!(first.0, second.0);
    assert_ne!(first.1, second.1);
}

#[test]
fn pins_and_tables_of_keys_hold_for_groups() {
    let [alice, eve, other] = [Suite::Ecdaa, Suite::Ecdaa, Suite::Bbs04].map(member);
    let (poll, mut table) = (Context::new().with_base("poll"), KeyTable::new());
    table.insert(Some("voters"), alice.group().as_bytes()).unwrap();
    let named = Record::from_signature(alice.sign(b"hello", &poll).unwrap()).with_message("hello");
    let records = [
        named.with_scheme("ecdaa").with_key_id("voters"),
        record(&eve, &poll),
        record(&other, &Context::new()),
    ];
    let verifier = Verifier::builder().keys(table).context("base", "poll").build().unwrap();
    let reasons: Vec<_> =
        verifier.verify(&records).iter().map(|verdict| verdict.reason()).collect();
    assert_eq!(reasons, [None, Some(Reason::UnknownKey), Some(Reason::ContextMismatch)]);

    let pinned = Verifier::builder().key(alice.group().as_bytes());
    let verdict = pinned.clone().build().unwrap().verify_one(&records[1]);
    assert_eq!(verdict.reason(), Some(Reason::KeyMismatch));
    let error = pinned.clone().scheme("bbs04").build().unwrap_err();
    assert_eq!(error.to_string(), "the pinned key is of ecdaa, and not of bbs04");
    assert_eq!(pinned.revocation_list([0; 9]).build().unwrap_err().kind(), ErrorKind::Setting);
    assert_eq!(SecretKey::generate("ecdaa").unwrap_err().kind(), ErrorKind::Setting);
}

#[test]
fn records_of_xaptum_ecdaa_get_its_verdicts() {
    let Some(vectors) = Vectors::find() else { return };
    let vectors = vectors.json("ecdaa/bn-p256.json");
    let builder = Verifier::builder().scheme("ecdaa-bn-p256").allow_weak(true);
    let verifier = builder.key(bytes(&vectors["issuer_public_key"])).build().unwrap();
    let (mut records, mut expected) = (Vec::new(), Vec::new());
    for case in items(&vectors["signatures"]) {
        let record = Record::new(
            bytes(&vectors["group_key"]),
            bytes(&case["message"]),
            bytes(&case["signature"]),
        );
        records.push(
            case["base"].as_str().map_or(record.clone(), |base| record.with_context("base", base)),
        );
        expected.push(case["valid"] == true);
    }
    assert_eq!(records.len(), 24);
    assert_eq!(
        verifier.verify(&records).iter().map(|verdict| verdict.is_valid()).collect::<Vec<_>>(),
        expected
    );
}
