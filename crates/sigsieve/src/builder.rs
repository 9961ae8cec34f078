//! Settings for a verifier.

use std::num::NonZeroUsize;
use std::thread;

use sigsieve_arith::Threads;
use sigsieve_bls::{Family, Settings};
use sigsieve_engine::Engine;

use crate::memory::{Budget, DEFAULT_BYTES, LEAST_BYTES};
use crate::scheme::check_dst;
use crate::{Error, ErrorKind, Scheme, Verifier};

/// More than any machine has cores, and few enough to start.
const MOST_THREADS: usize = 1024;

/// How records are verified. The verdicts are the same for all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The fastest way for the records at hand.
    #[default]
    Auto,
    /// The scheme's plain definition, one record at a time, with no cache and no randomness.
    Each,
}

/// The settings of a [`Verifier`], from [`Verifier::builder`].
///
/// ```
/// use sigsieve::{Record, SecretKey, Verifier};
///
/// let beacon = SecretKey::generate("bls-g1-basic")?.with_dst("MY-APP-V1")?;
/// let verifier = Verifier::builder()
///     .scheme("bls-g1-basic")
///     .key(beacon.public_key())
///     .dst("MY-APP-V1")
///     .threads(1)
///     .memory(64 << 20)
///     .build()?;
///
/// let record = Record::from_signature(beacon.sign(b"round 7")).with_message("round 7");
/// assert!(verifier.verify_one(&record).is_valid());
/// # Ok::<(), sigsieve::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder {
    scheme: Option<String>,
    bls: Settings,
    method: Method,
    threads: usize,
    memory: usize,
}

impl Builder {
    pub(crate) fn new() -> Self {
        Self {
            scheme: None,
            bls: Settings::default(),
            method: Method::Auto,
            threads: 0,
            memory: DEFAULT_BYTES,
        }
    }

    /// Pins the scheme. Records may then leave it out, and one that names another is malformed.
    pub fn scheme(mut self, name: impl AsRef<str>) -> Self {
        self.scheme = Some(name.as_ref().into());
        self
    }

    /// Pins the public key. Records may then leave it out, and one that holds another is malformed.
    ///
    /// Without this, valid means only that the record's own key signed it.
    pub fn key(mut self, key: impl Into<Vec<u8>>) -> Self {
        self.bls.key = Some(key.into());
        self
    }

    /// Hashes BLS messages under this domain separation tag in place of the scheme's own.
    ///
    /// Pin the [`scheme`](Self::scheme) too. Only their tags keep schemes apart, so under one tag a
    /// signature of an `aug` scheme also passes as a `basic` one on the key followed by the message.
    pub fn dst(mut self, dst: impl Into<Vec<u8>>) -> Self {
        self.bls.tag = Some(dst.into());
        self
    }

    /// Vouches that every key has a proof of possession that was checked.
    ///
    /// The `pop` schemes need that for keys that share a message: without such proofs, anyone can
    /// forge those aggregates.
    pub fn keys_proven(mut self, proven: bool) -> Self {
        self.bls.keys_proven = proven;
        self
    }

    /// Verifies proofs of possession in place of signatures: each record has a key, its proof as
    /// the signature, and no message. See [`SecretKey::prove_possession`](crate::SecretKey::prove_possession).
    pub fn possession(mut self, possession: bool) -> Self {
        self.bls.possession = possession;
        self
    }

    /// Chooses the method.
    pub fn method(mut self, method: Method) -> Self {
        self.method = method;
        self
    }

    /// Computes on this many threads. 1 uses the calling thread and spawns none. 0, the default,
    /// uses one for each core. There is at most one for each 6 MiB of [`memory`](Self::memory).
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = count;
        self
    }

    /// Keeps caches and batches within this many bytes: 256 MiB by default, and at least 32 MiB.
    ///
    /// Calls that run at the same time each have a batch. A record is never split, so the largest
    /// that the limits allow need the default.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.memory = bytes;
        self
    }

    /// Checks the settings and starts the threads.
    ///
    /// # Errors
    ///
    /// If the scheme is unknown, the pinned key is no valid key of it, a setting is out of range,
    /// or the threads cannot be started.
    pub fn build(mut self) -> Result<Verifier, Error> {
        let pinned: Option<Scheme> = self.scheme.as_deref().map(str::parse).transpose()?;
        self.bls.tag = self.bls.tag.map(check_dst).transpose()?;
        if self.memory < LEAST_BYTES {
            return Err(Error::new(
                ErrorKind::Setting,
                format!("memory must be at least {} MiB", LEAST_BYTES >> 20),
            ));
        }
        if self.threads > MOST_THREADS {
            return Err(Error::new(
                ErrorKind::Setting,
                format!("threads must be at most {MOST_THREADS}"),
            ));
        }
        let count =
            NonZeroUsize::new(self.threads).or_else(|| thread::available_parallelism().ok());
        let budget = Budget::new(self.memory, count.map_or(1, NonZeroUsize::get));
        let family = Family::new(self.bls, budget.cache);
        let wanted: Vec<_> =
            pinned.clone().map_or_else(|| Scheme::all().collect(), |scheme| vec![scheme]);
        check_pinned_key(&family, &wanted)?;
        let schemes: Vec<_> = wanted
            .iter()
            .filter_map(|scheme| Some((scheme.clone(), family.verifier(scheme.0)?)))
            .collect();
        if schemes.is_empty() {
            return Err(wanted[0].lacks_possession());
        }

        let threads = Threads::new(budget.threads).map_err(|error| {
            Error::new(ErrorKind::System, format!("cannot start threads: {error}"))
        })?;
        Ok(Verifier {
            schemes,
            is_pinned: pinned.is_some(),
            method: self.method,
            budget,
            engine: Engine::new(threads),
        })
    }
}

/// A key that no scheme accepts would make every record malformed, so it is an error at once.
fn check_pinned_key(family: &Family, schemes: &[Scheme]) -> Result<(), Error> {
    let problems = schemes.iter().map(|scheme| family.check_pinned_key(scheme.0).err());
    let message = match problems.collect::<Option<Vec<_>>>().as_deref() {
        None => return Ok(()),
        Some([verdict]) => format!("the pinned {}", verdict.detail().unwrap_or_default()),
        Some(_) => "the pinned key is no valid public key of any scheme".into(),
    };
    Err(Error::new(ErrorKind::Key, message))
}
