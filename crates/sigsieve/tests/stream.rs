//! The stream, with real threads. When its batches close is tested beside its queue.
#![cfg(feature = "threads")]

use std::pin::pin;
use std::task::{Context, Waker};
use std::thread;
use std::time::Duration;

use sigsieve::{KeyTable, Record, SecretKey, Stream, Verifier};

const FOREVER: Duration = Duration::from_secs(3600);

fn verifier() -> Verifier {
    Verifier::builder().threads(1).build().unwrap()
}

fn good(scheme: &str) -> Record {
    SecretKey::derive(scheme, &[1; 32]).unwrap().signed_record(b"m")
}

#[test]
fn every_submitter_gets_its_own_verdicts_through_a_short_queue() {
    let stream = Stream::builder(verifier()).capacity(5).start().unwrap();
    let goods = ["ecdsa-p256-sha256", "bls-g1-basic"].map(good);
    thread::scope(|scope| {
        for submitter in 0..8 {
            let (stream, good) = (&stream, &goods[submitter % 2]);
            scope.spawn(move || {
                let is_good = |index: usize| !(index * submitter).is_multiple_of(3);
                let submit = |index: usize| {
                    let record =
                        if is_good(index) { good.clone() } else { good.clone().with_message("x") };
                    match submitter / 2 {
                        0 => stream.submit_urgent(record),
                        1 => pollster::block_on(stream.submit_async(record)),
                        _ => stream.submit(record),
                    }
                };
                let tickets: Vec<_> = (0..60).map(submit).collect();
                assert!(stream.queued() <= 10);
                for (index, ticket) in tickets.into_iter().enumerate() {
                    let verdict =
                        if index % 2 == 0 { ticket.wait() } else { pollster::block_on(ticket) };
                    assert_eq!(verdict.is_valid(), is_good(index));
                }
            });
        }
    });
}

#[test]
fn urgent_records_pass_a_waiting_batch_and_dropping_the_stream_answers_it() {
    let stream = Stream::builder(verifier()).patient(true).max_wait(FOREVER).start().unwrap();
    let (record, context) = (good("ecdsa-p256-sha256"), &mut Context::from_waker(Waker::noop()));
    let mut waiting = stream.submit(record.clone());
    drop(stream.submit(record.clone()));
    assert!(stream.submit_urgent(record).wait().is_valid());
    assert!(pin!(&mut waiting).poll(context).is_pending() && stream.queued() == 2);
    drop(stream);
    assert!(waiting.wait().is_valid());
}

#[test]
fn a_full_queue_gives_the_record_back() {
    let builder = Verifier::builder().threads(1).memory(32 << 20).build().unwrap();
    let stream = Stream::builder(builder).patient(true).max_wait(FOREVER).start().unwrap();
    // One of these fills the memory of the queue.
    let large = good("ecdsa-p256-sha256").with_message(vec![0; 4 << 20]);
    let first = stream.try_submit(large.clone()).unwrap();
    assert_eq!(stream.try_submit(large.clone()).unwrap_err().into_record(), large);
    assert!(
        pin!(stream.submit_async(large)).poll(&mut Context::from_waker(Waker::noop())).is_pending()
    );
    drop(stream);
    assert_eq!(first.wait().name(), "invalid");
}

#[test]
fn names_of_keys_are_looked_up() {
    let (record, mut keys) = (good("bls-g2-pop"), KeyTable::new());
    keys.insert(Some("ann"), record.keys().next().unwrap()).unwrap();
    assert!(keys.insert(Some("ann"), [1]).is_err());
    let stream = Stream::new(Verifier::builder().keys(keys).build().unwrap()).unwrap();
    let names =
        ["ann", "bo"].map(|name| stream.submit(record.clone().with_key_id(name)).wait().name());
    assert_eq!(names, ["valid", "malformed"]);
}
