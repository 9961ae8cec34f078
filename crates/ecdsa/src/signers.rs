//! The distinct keys of a batch, each validated once.

use std::hash::{BuildHasher, Hash, Hasher, RandomState};

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use sigsieve_arith::Threads;
use sigsieve_arith::dsa::DsaCurve;

use crate::rules::Validated;
use crate::{Curve, key};

/// Records that one thread looks through. Few keys then leave little to merge.
const RECORDS_AT_ONCE: usize = 4096;
const KEYS_AT_ONCE: usize = 256;

/// The key of the record with this number.
type Encoding<'a> = &'a (dyn Fn(usize) -> &'a [u8] + Sync);

pub(crate) struct Signers<C: DsaCurve> {
    keys: Vec<Validated<C>>,
    /// For each record, the place of its key.
    places: Vec<u32>,
}

impl<C: DsaCurve> Signers<C> {
    pub(crate) fn new(
        curve: Curve,
        count: usize,
        encoding: Encoding<'_>,
        threads: &Threads,
    ) -> Self {
        let (distinct, places) = distinct(count, encoding, threads);
        let keys =
            threads.map_chunks(&distinct, KEYS_AT_ONCE, |keys| key::decode::<C>(curve, keys));
        Self { keys, places }
    }

    pub(crate) fn key_of(&self, record: usize) -> &Validated<C> {
        &self.keys[self.places[record] as usize]
    }

    /// All records, with those of one key next to each other.
    pub(crate) fn order(&self) -> Vec<u32> {
        let mut next = vec![0; self.keys.len() + 1];
        self.places.iter().for_each(|&place| next[place as usize + 1] += 1);
        (1..next.len()).for_each(|key| next[key] += next[key - 1]);
        let mut order = vec![0; self.places.len()];
        for (record, &place) in self.places.iter().enumerate() {
            order[next[place as usize]] = record as u32;
            next[place as usize] += 1;
        }
        order
    }
}

/// An encoding with its secret hash, so that the one thread that merges need not compute that.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Hashed<'a>(u64, &'a [u8]);

impl Hash for Hashed<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0);
    }
}

/// The distinct encodings, and the place of each encoding among them.
fn distinct<'a>(
    count: usize,
    encoding: Encoding<'a>,
    threads: &Threads,
) -> (Vec<&'a [u8]>, Vec<u32>) {
    let secret = RandomState::new();
    let with_room = |room| IndexSet::with_capacity_and_hasher(room, FixedState::default());
    let starts: Vec<_> = (0..count).step_by(RECORDS_AT_ONCE).collect();
    let parts = threads.map(&starts, |&start| {
        let encodings: Vec<_> = (start..count.min(start + RECORDS_AT_ONCE)).map(encoding).collect();
        let (mut seen, mut places) = (with_room(0), Vec::with_capacity(encodings.len()));
        // A run of one key, the commonest case, needs no hashing.
        for run in encodings.chunk_by(|a, b| a == b) {
            let place = seen.insert_full(Hashed(secret.hash_one(run[0]), run[0])).0;
            places.resize(places.len() + run.len(), place as u32);
        }
        (seen, places)
    });
    let mut all = with_room(parts.iter().map(|(seen, _)| seen.len()).sum());
    let mut places = Vec::with_capacity(count);
    for (seen, within) in parts {
        let merged: Vec<_> = seen.into_iter().map(|key| all.insert_full(key).0 as u32).collect();
        places.extend(within.iter().map(|&place| merged[place as usize]));
    }
    (all.into_iter().map(|key| key.1).collect(), places)
}
