//! Batches of changed and unchanged signatures: `auto` against `each`, and `each` against the peers.
//!
//! An input is a list of runs. One verifier sees all its batches, so that tables, caches and the
//! estimate of the bad rate carry over.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::LazyLock;

use num_bigint::BigUint;
use sigsieve::{Builder, Method, Record, SecretKey, Verdict, Verifier};

use super::{Choices, seed};
use crate::curves::{self, Ecdsa};
use crate::{peers, program, reading};

/// Each scheme, and about what its record costs beside one of P-256.
const SCHEMES: [(&str, usize); 16] = [
    ("ecdsa-p256-sha256", 1),
    ("ecdsa-secp256k1-sha256", 1),
    ("ecdsa-p384-sha384", 3),
    ("ecdsa-p521-sha512", 8),
    ("ecdsa-p224-sha256", 2),
    ("ecdsa-k233-sha256", 4),
    ("bls-g1-basic", 8),
    ("bls-g1-aug", 8),
    ("bls-g1-pop", 8),
    ("bls-g2-basic", 8),
    ("bls-g2-aug", 8),
    ("bls-g2-pop", 8),
    ("cl04", 32),
    ("hess", 32),
    ("bbs04", 64),
    ("ecdaa", 64),
];
const BUDGET: usize = 640;
/// The signers of a scheme, and the messages that each signs.
const POOL: usize = 64;

/// Records that differ by one step in their signer, their message or both.
struct Run {
    scheme: u8,
    count: u8,
    first: u8,
    /// The steps, the hints, and whether the batch ends here.
    shape: u8,
    /// Which records are changed, how, and with what.
    period: u8,
    change: u8,
    detail: u8,
}

fn builder() -> Builder {
    Verifier::builder().keys_proven(true).threads(1)
}

pub fn check(settings: u8, input: &[u8]) {
    use Method::*;
    let mut choices = Choices(settings);
    let memory = choices.among(&[256 << 20, 32 << 20]);
    let is_papers = choices.among(&[false, false, false, true]);
    let method =
        if is_papers { choices.among(&[N, NPrime, S1, S1Prime, S2, S2Prime]) } else { Auto };
    let verifier = builder().memory(memory).method(method).build().unwrap();

    let (mut batches, mut budget) =
        (vec![Vec::new()], if is_papers { BUDGET / 16 } else { BUDGET });
    for &[scheme, count, first, shape, period, change, detail] in input.as_chunks().0 {
        let cost = SCHEMES[usize::from(scheme) % SCHEMES.len()].1;
        let count = usize::from(count).min(budget / cost);
        budget -= count * cost;
        let run = Run { scheme, count: count as u8, first, shape, period, change, detail };
        batches.last_mut().unwrap().extend(run.records());
        if shape > 127 {
            batches.push(Vec::new());
        }
    }
    for batch in batches {
        let verdicts = verifier.verify(&batch);
        assert_eq!(verdicts.len(), batch.len());
        for (place, (record, verdict)) in batch.iter().zip(verdicts).enumerate() {
            assert_eq!(verdict, alone(record), "record {place} of {}: {record:?}", batch.len());
        }
    }
}

thread_local! {
    /// Signing and verifying alone would take most of the time, and records recur.
    static SIGNED: RefCell<HashMap<(&'static str, usize, usize), Record>> = RefCell::default();
    static SAMPLED: RefCell<HashMap<&'static str, Vec<Record>>> = RefCell::default();
    static VERDICTS: RefCell<HashMap<Vec<u8>, Verdict>> = RefCell::default();
}

/// The verdict of `each`, which the peers must share. Hints must not change it.
fn alone(record: &Record) -> Verdict {
    static EACH: LazyLock<Verifier> =
        LazyLock::new(|| builder().method(Method::Each).build().unwrap());
    let scheme = [record.scheme().unwrap().as_bytes(), record.signature()];
    let parts = scheme.into_iter().chain(record.keys()).chain(record.messages());
    let context = record.context().flat_map(|(_, values)| values).map(str::as_bytes);
    let name = parts.chain(context).collect::<Vec<_>>().join(&b"\0|\0"[..]);
    VERDICTS.with_borrow_mut(|known| {
        if known.len() > 200_000 {
            known.clear();
        }
        let verify = || {
            let verdict = EACH.verify_one(record);
            peers::assert_agree(record, &verdict);
            verdict
        };
        known.entry(name).or_insert_with(verify).clone()
    })
}

/// A valid record. Those of ECDSA have their hint.
fn signed(scheme: &'static str, signer: usize, message: usize) -> Record {
    let (signer, message) = (signer % POOL, message % POOL);
    // Schemes that `SecretKey` does not sign with take their turns in a sample.
    let Ok(key) = SecretKey::derive(scheme, &[signer as u8; 32]) else {
        let sample = || {
            reading::records_of(&program::sample(&format!(
                "--scheme {scheme} --signers 3 --count 12"
            )))
        };
        return SAMPLED.with_borrow_mut(|all| {
            all.entry(scheme).or_insert_with(sample)[(signer + 3 * message) % 12].clone()
        });
    };
    key.signed_record(&vec![7; message])
}

fn cached(scheme: &'static str, signer: usize, message: usize) -> Record {
    SIGNED.with_borrow_mut(|known| {
        let sign = || {
            let record = signed(scheme, signer, message);
            assert_eq!(alone(&record), Verdict::Valid, "{record:?}");
            record
        };
        known.entry((scheme, signer % POOL, message % POOL)).or_insert_with(sign).clone()
    })
}

/// The parts of a record that a run changes.
#[derive(Clone)]
struct Draft {
    keys: Vec<Vec<u8>>,
    messages: Vec<Vec<u8>>,
    signature: Vec<u8>,
}

impl Draft {
    fn of(record: &Record) -> Self {
        Self {
            keys: record.keys().map(Vec::from).collect(),
            messages: record.messages().map(Vec::from).collect(),
            signature: record.signature().into(),
        }
    }

    /// The record with the scheme and the context of `like`, and no hint.
    fn record(self, like: &Record) -> Record {
        let record = Record::from_signature(self.signature).with_scheme(like.scheme().unwrap());
        let record = like
            .context()
            .fold(record, |record, (name, values)| record.with_context(name, values[0]));
        match (&self.keys[..], &self.messages[..]) {
            ([key], [message]) => record.with_key(&**key).with_message(&**message),
            (_, [message]) => record.with_keys(self.keys).with_message(&**message),
            _ => record.with_keys(self.keys).with_messages(self.messages),
        }
    }
}

fn flip(bytes: &mut Vec<u8>, place: usize) {
    match bytes.len() {
        0 => bytes.push(0),
        length => bytes[place / 8 % length] ^= 0x80 >> (place % 8),
    }
}

impl Run {
    fn records(&self) -> Vec<Record> {
        let scheme = SCHEMES[usize::from(self.scheme) % SCHEMES.len()].0;
        let mut choices = Choices(self.shape);
        let (signer_step, message_step) = choices.among(&[(0, 1), (1, 0), (1, 1), (0, 0)]);
        let signers = choices.among(&[POOL, 3]);
        let hint = choices.among(&[None, Some(0), Some(0), Some(1), Some(2), Some(27)]);
        let has_point = choices.flag();
        let at = |index: usize| {
            let first = usize::from(self.first);
            cached(
                scheme,
                first % 4 + index * signer_step % signers,
                first / 64 + index * message_step,
            )
        };
        let record = |index: usize| {
            let (honest, period) = (at(index), usize::from(self.period));
            let mut draft = Draft::of(&honest);
            let is_changed = period > 0 && (index + 1).is_multiple_of(period);
            if is_changed {
                self.change(scheme, &mut draft, &Draft::of(&at(index + 1)), index / period);
            }
            let record = draft.record(&honest);
            // An offset of 27 keeps a hint right, and so does 1 on the twin with `n - s`.
            match (hint.zip(honest.recovery()), has_point) {
                (Some((offset, right)), false) => {
                    record.with_recovery(if offset == 1 { right ^ 1 } else { right + offset })
                }
                (Some((offset, right)), true) => {
                    let r = &honest.signature()[..honest.signature().len() / 2];
                    record.with_point([&[2 + ((right ^ offset) & 1)], r].concat())
                }
                (None, _) => record,
            }
        };
        (0..usize::from(self.count)).map(record).collect()
    }

    /// `turn` counts the changed records of the run.
    fn change(&self, scheme: &'static str, draft: &mut Draft, next: &Draft, turn: usize) {
        let (detail, own) = (usize::from(self.detail), usize::from(self.change / 8));
        match self.change % 8 {
            0 => flip(&mut draft.signature, 5 * detail),
            1 => flip(&mut draft.keys[0], 3 * detail),
            2 => flip(&mut draft.messages[0], detail),
            3 => draft.signature.clone_from(&next.signature),
            4 => draft.keys.clone_from(&next.keys),
            _ => match Ecdsa::named(scheme) {
                Some(curve) => change_ecdsa(curve, draft, own),
                None if scheme.starts_with("bls") => change_bls(scheme, draft, own, detail, turn),
                None => draft.signature.truncate(detail),
            },
        }
    }
}

fn change_ecdsa(curve: &Ecdsa, draft: &mut Draft, way: usize) {
    let (r, s) = draft.signature.split_at(curve.width);
    let ([r, s], n) = ([r, s].map(BigUint::from_bytes_be), curve.order());
    let raw = |r: &BigUint, s: &BigUint| [curve.scalar(r), curve.scalar(s)].concat();
    match way % 11 {
        0 => draft.signature = raw(&r, &(&n - s)),
        1 => draft.signature = curves::der(&draft.signature),
        2 => draft.signature.push(way as u8 / 11),
        3 => draft.signature = raw(&r, &BigUint::ZERO),
        4 => draft.signature = raw(&n, &s),
        5 => draft.signature = raw(&r, &(s + n)),
        6 => draft.signature = raw(&(n - r), &s),
        7 => draft.signature = raw(&s, &r),
        8 => draft.signature = raw(&r, &1_u8.into()),
        9 => draft.keys[0] = curve.spki(&draft.keys[0]),
        _ => draft.keys[0][0] ^= 1,
    }
}

fn change_bls(scheme: &'static str, draft: &mut Draft, way: usize, detail: usize, turn: usize) {
    // Added in one turn and taken away in the next, so that a sum without weights would pass.
    let shift = |point: &mut Vec<u8>, by: &[u8]| {
        let mut by = by.to_vec();
        by[0] ^= 0x20 * (turn % 2) as u8;
        *point = curves::sum(&[point, &by]).unwrap();
    };
    let is_key = detail % 2 == 1;
    let other = Draft::of(&cached(scheme, detail, 0));
    let (point, other) = match is_key {
        true => (&mut draft.keys[0], &other.keys[0]),
        false => (&mut draft.signature, &other.signature),
    };
    let small = curves::of_small_order(point.len());
    match way % 8 {
        0 => shift(point, other),
        1 => shift(point, small),
        2 => *point = small.into(),
        3 => *point = curves::identity(point.len()),
        4 => point[0] ^= 0x20,
        5 => *point = curves::uncompressed(point).unwrap(),
        way => {
            // A message is told by its length.
            let (message, has_one_message) = (draft.messages[0].len(), way == 6);
            for more in 1..=1 + detail % 3 {
                let part = Draft::of(&cached(
                    scheme,
                    detail / 4 + more,
                    if has_one_message { message } else { detail + more },
                ));
                draft.signature = curves::sum(&[&draft.signature, &part.signature]).unwrap();
                draft.keys.extend(part.keys);
                draft.messages.extend(part.messages.into_iter().filter(|_| !has_one_message));
            }
        }
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for scheme in 0..SCHEMES.len() as u8 {
        // One signer, for a table; many, for lock step or many pairings; and many with hints.
        for (shape, period) in [(0, 0), (2, 19), (2 + 8, 7)] {
            seeds.push(seed(&[0], [scheme, 100, 0, shape, period, 3, 0]));
        }
        seeds.push(seed(&[0], [scheme, 4, 0, 2, 2, 2, 0, (scheme + 5) % 16, 4, 0, 0, 0, 0, 0]));
    }
    for (scheme, way) in
        [0, 6, 11].into_iter().flat_map(|scheme| (0..11).map(move |way| (scheme, way)))
    {
        seeds.push(seed(&[0], [scheme, 6, 0, 2, 3, 8 * way + 7, 0]));
    }
    seeds.extend((0..6).map(|method| seed(&[6 + 8 * method], [0, 12, 0, 2 + 8, 11, 2, 0])));
    seeds
}
