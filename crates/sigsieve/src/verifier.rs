//! From records to verdicts.

use std::hash::{DefaultHasher, Hasher};
use std::{fmt, vec};

use sigsieve_arith::bls12_381::Bls12381;
use sigsieve_arith::msm::runs;
use sigsieve_engine::limits::{LIST_ENTRIES, RECORD_BYTES};
use sigsieve_engine::{Engine, PairingScheme, Parts, quote, reject};

use crate::memory::{Budget, footprint};
use crate::{Builder, Error, Method, Reason, Record, Scheme, Verdict};

/// In shorter shards, the sums lose more than the threads gain.
const SHORTEST_SHARD: usize = 8192;

/// Says which records are valid.
///
/// Keep one and reuse it: it remembers the keys that it has validated and how many records have
/// lately been bad, both of which save time and change no verdict. Threads can share it.
///
/// ```
/// use sigsieve::{Record, SecretKey, Verifier};
///
/// // With no scheme pinned, each record names its own.
/// let verifier = Verifier::builder().build()?;
/// let records = ["bls-g1-aug", "bls-g2-pop"].map(|scheme| {
///     let secret = SecretKey::generate(scheme).unwrap();
///     Record::new(secret.public_key(), "hello", secret.sign(b"hello")).with_scheme(scheme)
/// });
/// assert!(verifier.verify(&records).iter().all(|verdict| verdict.is_valid()));
/// assert!(verifier.verify_one(&records[0]).is_valid());
/// # Ok::<(), sigsieve::Error>(())
/// ```
pub struct Verifier {
    pub(crate) schemes: Vec<(Scheme, Box<dyn PairingScheme<Bls12381>>)>,
    /// Whether the one scheme also stands for records that name none.
    pub(crate) is_pinned: bool,
    pub(crate) method: Method,
    pub(crate) budget: Budget,
    pub(crate) engine: Engine,
}

impl Verifier {
    /// A verifier of one scheme, with the default settings.
    ///
    /// # Errors
    ///
    /// If the scheme is unknown, or its threads cannot be started.
    pub fn new(scheme: impl AsRef<str>) -> Result<Self, Error> {
        Self::builder().scheme(scheme).build()
    }

    /// Settings to change: the scheme, a pinned key, threads, memory and more.
    pub fn builder() -> Builder {
        Builder::new()
    }

    /// One verdict for each record, in order. The more records at once, the less each costs.
    ///
    /// # Panics
    ///
    /// Only if the operating system's random source fails. No record can cause a panic.
    #[must_use]
    pub fn verify<'a>(&self, records: impl IntoIterator<Item = &'a Record>) -> Vec<Verdict> {
        let records: Vec<_> = records.into_iter().collect();
        let batches = runs(records.iter().map(|record| footprint(record)), self.budget.batch);
        batches.into_iter().flat_map(|batch| self.verify_batch(&records[batch])).collect()
    }

    /// The verdict of one record, by the verifier's method and with its cache.
    pub fn verify_one(&self, record: &Record) -> Verdict {
        self.verify_batch(&[record]).remove(0)
    }

    /// Planning and bookkeeping take one thread, so a long batch is cut into shards that do theirs
    /// side by side. Within each, idle threads still share the arithmetic.
    pub(crate) fn verify_batch(&self, records: &[&Record]) -> Vec<Verdict> {
        let threads = self.engine.threads();
        let shard_count = (records.len() / SHORTEST_SHARD).clamp(1, threads.count());
        threads.enter(|| {
            let route =
                |record: &&Record| Ok((shard_of(record, shard_count), self.scheme_of(record)?));
            let routes = threads
                .map_chunks(records, SHORTEST_SHARD, |chunk| chunk.iter().map(route).collect());
            let mut shards = vec![vec![Vec::new(); self.schemes.len()]; shard_count];
            for (route, &record) in routes.iter().zip(records) {
                if let Ok((shard, scheme)) = *route {
                    shards[shard][scheme].push(record);
                }
            }
            let mut verdicts = threads.map(&shards, |by_scheme| self.verify_shard(by_scheme));
            let next = |route: Result<(usize, usize), _>| match route {
                Ok((shard, scheme)) => {
                    verdicts[shard][scheme].next().expect("a verdict for each record")
                }
                Err(verdict) => verdict,
            };
            routes.into_iter().map(next).collect()
        })
    }

    fn verify_shard(&self, by_scheme: &[Vec<&Record>]) -> Vec<vec::IntoIter<Verdict>> {
        let schemes = self.schemes.iter().map(|(_, scheme)| &**scheme);
        let batch: Vec<_> = schemes.zip(by_scheme.iter().map(Vec::as_slice)).collect();
        let verdicts = match self.method {
            Method::Auto => self.engine.verify(&batch),
            Method::Each => batch
                .iter()
                .map(|(scheme, records)| {
                    self.engine.threads().map(records, |record| scheme.verify_alone(record))
                })
                .collect(),
        };
        verdicts.into_iter().map(Vec::into_iter).collect()
    }

    /// The index of the record's scheme, if the record is within the limits.
    fn scheme_of(&self, record: &Record) -> Result<usize, Verdict> {
        if Parts::of(record).bytes() > RECORD_BYTES {
            return Err(too_large());
        }
        for (field, length) in
            [("keys", record.keys().len()), ("messages", record.messages().len())]
        {
            if length > LIST_ENTRIES {
                return Err(reject(
                    Reason::TooLarge,
                    format!("{field} has more than {LIST_ENTRIES} entries"),
                ));
            }
        }
        let Some(name) = record.scheme() else {
            let missing =
                || reject(Reason::MissingField, "scheme is missing, and none is pinned (--scheme)");
            return self.is_pinned.then_some(0).ok_or_else(missing);
        };
        self.schemes.iter().position(|(scheme, _)| scheme.name() == name).ok_or_else(|| {
            match Scheme::all().find(|scheme| scheme.name() == name) {
                None => reject(Reason::UnknownScheme, format!("scheme {} is unknown", quote(name))),
                Some(_) if self.is_pinned => reject(
                    Reason::SchemeMismatch,
                    format!("scheme is {name}, not {}", self.schemes[0].0),
                ),
                Some(other) => {
                    reject(Reason::SchemeMismatch, format!("scheme {}", other.lacks_possession()))
                }
            }
        })
    }
}

/// Records of one message go to one shard, where they share its hash and its pairing.
fn shard_of(record: &Record, shard_count: usize) -> usize {
    if shard_count == 1 {
        return 0;
    }
    let mut hasher = DefaultHasher::new();
    hasher.write(record.messages().next().unwrap_or(record.signature()));
    hasher.finish() as usize % shard_count
}

pub(crate) fn too_large() -> Verdict {
    reject(Reason::TooLarge, format!("the record is larger than {} MiB", RECORD_BYTES >> 20))
}

impl fmt::Debug for Verifier {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Verifier")
            .field(
                "schemes",
                &self.schemes.iter().map(|(scheme, _)| scheme.name()).collect::<Vec<_>>(),
            )
            .field("method", &self.method)
            .field("threads", &self.engine.threads().count())
            .finish_non_exhaustive()
    }
}
