//! The rules of records.

use sigsieve_arith::Threads;
use sigsieve_engine::{Engine, Pins, Record, Texts, Values};

use super::*;
use crate::records::{Lists, RecordVerifier, check_context};

fn record(member: &MemberKey, context: &Context) -> Record {
    Record::new(member.group().as_bytes(), MESSAGE, member.sign(MESSAGE, context).unwrap())
}

fn texts(name: &str, text: &str) -> Texts {
    Texts::from([(name.into(), Values::One(text.into()))])
}

/// Checks the reasons, alone and in batches, with a cold and a warm cache.
fn expect(verifier: &RecordVerifier, cases: &[(Suite, Record, Option<Reason>)]) {
    let engine = Engine::new(Threads::new(2.try_into().unwrap()).unwrap());
    let records: Vec<_> = cases.iter().map(|(scheme, record, _)| (*scheme, record)).collect();
    let [cold, warm, alone] = [false, false, true].map(|alone| {
        let outcomes = verifier.verify(&records, &engine, alone, true).into_iter();
        Vec::from_iter(outcomes.map(|outcome| outcome.map(|kept| kept.unwrap().findings.tag)))
    });
    assert!(cold == alone && warm == alone);
    for (index, (outcome, (.., reason))) in alone.into_iter().zip(cases).enumerate() {
        let verdict = outcome.err().unwrap_or(Verdict::Valid);
        assert_eq!(verdict.reason(), *reason, "record {index}: {verdict}");
    }
}

#[test]
fn records_of_all_schemes_mix() {
    let mut cases = Vec::new();
    for suite in QUICK {
        let good = record(&World::new(suite).join("alice"), &Context::new());
        let other = if suite == Suite::Bbs04 { Suite::Bbs04Compact } else { Suite::Bbs04 };
        let in_poll = if suite.has(Feature::Link) {
            Reason::SignatureEncoding
        } else {
            Reason::ContextMismatch
        };
        cases.extend([
            (suite.scheme(), good.clone().with_message("another"), Some(Reason::BadSignature)),
            (suite.scheme(), good.clone().with_context("base", "poll"), Some(in_poll)),
            (other, good.clone(), Some(Reason::KeyEncoding)),
            (suite.scheme(), good, None),
        ]);
    }
    expect(&RecordVerifier::new(Pins::default(), &Lists::default(), Weak::Allow).unwrap(), &cases);
}

#[test]
fn malformed_records_say_why() {
    let good = record(&World::new(Suite::Ecdaa).join("alice"), &poll().with_nonce("n"));
    let good = good.with_context("base", "poll").with_context("nonce", "n");
    let (key, weak) = (good.keys().next().unwrap().to_vec(), World::new(Suite::Canard1024));
    let cases = [
        (good.clone(), None),
        (good.clone().with_context("nonce", "m"), Some(Reason::BadSignature)),
        (good.clone().with_context_list("base", ["poll"]), Some(Reason::ContextEncoding)),
        (good.clone().with_keys([key.clone()]), Some(Reason::ConflictingFields)),
        (good.clone().with_key(&key[1..]), Some(Reason::KeyEncoding)),
        (
            good.clone().with_key(resealed(&key, |body| *body.last_mut().unwrap() ^= 1)),
            Some(Reason::KeyCheck),
        ),
        (good.clone().with_key(weak.group().as_bytes()), Some(Reason::WeakScheme)),
        (Record::from_signature(good.signature()).with_key(key), Some(Reason::MissingField)),
        (
            Record::from_signature(good.signature()).with_message(MESSAGE),
            Some(Reason::MissingField),
        ),
    ];
    let verifier = RecordVerifier::new(Pins::default(), &Lists::default(), Weak::Refuse).unwrap();
    expect(&verifier, &cases.map(|(record, reason)| (Suite::Ecdaa, record, reason)));
}

#[test]
fn a_record_gets_past_no_pin_and_no_list() {
    let mut world = World::new(Suite::Ecdaa);
    let [alice, bob, carol] = ["alice", "bob", "carol"].map(|name| world.join(name));
    let mut list = RevocationList::new(world.group());
    list.add_pseudonym(&signed(&bob, &poll())).unwrap();
    let signatures = world.issuer.revoke_signature(None, &signed(&carol, &poll())).unwrap();
    let lists =
        Lists { revoked: Some(list.to_bytes()), signatures: Some(signatures.as_bytes().into()) };
    let (context, key) =
        (poll().with_signature_list(signatures), Some(world.group().as_bytes().into()));

    let pins = Pins { key, context: texts("base", "poll") };
    for lacking in
        [Pins { key: None, ..pins.clone() }, Pins { context: Texts::new(), ..pins.clone() }]
    {
        assert_eq!(
            kind(RecordVerifier::new(lacking, &lists, Weak::Refuse)),
            Some(ErrorKind::Unsupported)
        );
    }
    let verifier = RecordVerifier::new(pins, &lists, Weak::Refuse).unwrap();
    assert!(
        verifier.check_pinned_key(Suite::Ecdaa).is_ok()
            && verifier.check_pinned_key(Suite::Bbs04).is_err()
    );
    let elsewhere = record(&bob, &context.clone().with_base("other"));
    let cases = [
        (record(&alice, &context), None),
        (
            Record::from_signature(alice.sign(MESSAGE, &context).unwrap()).with_message(MESSAGE),
            None,
        ),
        (record(&bob, &context), Some(Reason::Revoked)),
        (elsewhere.clone(), Some(Reason::BadSignature)),
        (elsewhere.with_context("base", "other"), Some(Reason::ContextMismatch)),
        (record(&carol, &poll()), Some(Reason::SignatureEncoding)),
        (record(&World::fresh(Suite::Ecdaa).join("eve"), &poll()), Some(Reason::KeyMismatch)),
    ];
    expect(&verifier, &cases.map(|(record, reason)| (Suite::Ecdaa, record, reason)));

    assert_eq!(check_context(Suite::Canard, &texts("base", "poll")), Ok(()));
    for (scheme, name, text) in
        [(Suite::Bbs04, "base", "poll"), (Suite::Canard, "nonce", "n"), (Suite::Ecdaa, "base", "")]
    {
        assert!(check_context(scheme, &texts(name, text)).is_err());
    }
}
