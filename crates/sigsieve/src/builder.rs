//! Settings for a verifier.

use std::num::NonZeroUsize;
use std::thread;

use sigsieve_arith::Threads;
use sigsieve_bls::Family;
use sigsieve_ecdsa as ecdsa;
use sigsieve_engine::{Engine, Pins, Searcher, Texts};

use crate::group_records::{GroupSettings, Groups};
use crate::key_table::KnownKeys;
use crate::memory::{Budget, DEFAULT_BYTES, LEAST_BYTES};
use crate::routing::Router;
use crate::scheme::{Kind, check_dst};
use crate::{
    AsScheme, Error, ErrorKind, KeyTable, Method, Scheme, SignatureFormat, Verifier, pinned_key,
    sdl,
};

/// More than any machine has cores, and few enough to start.
const MOST_THREADS: usize = 1024;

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
    scheme: Option<Result<Scheme, Error>>,
    context: Texts,
    bls: sigsieve_bls::Settings,
    ecdsa: ecdsa::Settings,
    pub(crate) group: GroupSettings,
    allow_weak: bool,
    keys: Option<KeyTable>,
    pub(crate) always_batch: bool,
    method: Method,
    threads: usize,
    memory: usize,
}

impl Builder {
    pub(crate) fn new() -> Self {
        Self {
            scheme: None,
            context: Texts::new(),
            bls: Default::default(),
            ecdsa: Default::default(),
            group: Default::default(),
            allow_weak: false,
            keys: None,
            always_batch: false,
            method: Method::Auto,
            threads: 0,
            memory: DEFAULT_BYTES,
        }
    }

    /// Pins the scheme. Records may then leave it out, and one that names another is malformed.
    pub fn scheme(mut self, scheme: impl AsScheme) -> Self {
        self.scheme = Some(scheme.as_scheme());
        self
    }

    /// Pins the public key. Records may then leave it out, and one that holds another is malformed.
    ///
    /// Without this, valid means only that the record's own key signed it.
    pub fn key(mut self, key: impl Into<Vec<u8>>) -> Self {
        self.bls.key = Some(key.into());
        self.ecdsa.key.clone_from(&self.bls.key);
        self
    }

    /// Pins a set of public keys. Records may then [name](crate::Record::with_key_id) one, and a
    /// record that holds any other is malformed. The table's memory is not counted.
    pub fn keys(mut self, keys: KeyTable) -> Self {
        self.keys = Some(keys);
        self
    }

    /// Pins a value of the context, such as an identity or a period. Records may then leave it out.
    /// One that has another, or whose scheme has no such input, is malformed.
    pub fn context(mut self, name: &str, value: impl Into<String>) -> Self {
        self.context.insert(name.into(), crate::context::one(value));
        self
    }

    /// The same for a list, such as a ring of identities. Its order counts.
    pub fn context_list(mut self, name: &str, list: impl IntoIterator<Item: Into<String>>) -> Self {
        self.context.insert(name.into(), crate::context::list(list));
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

    /// Allows the schemes with less than 112 bits of strength: those on P-192 or K-163, or with SHA-1,
    /// and the weak parameter sets of group signatures.
    pub fn allow_weak(mut self, allow: bool) -> Self {
        self.allow_weak = allow;
        self
    }

    /// Allows ECDSA records with a [digest](crate::Record::with_digest) in place of the message.
    ///
    /// Anyone can forge a signature for a digest of their own choosing. Use this only for digests
    /// that you computed yourself.
    ///
    /// ```
    /// use sigsieve::{Record, SecretKey, Verifier};
    ///
    /// let secret = SecretKey::generate("ecdsa-p256-sha256")?;
    /// let of_nothing = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
    /// let digest = sigsieve::Encoding::Hex.decode(of_nothing).unwrap();
    /// let record = secret.signed_record(b"").with_digest(digest);
    /// assert!(Verifier::builder().prehashed(true).build()?.verify_one(&record).is_valid());
    /// assert!(!Verifier::builder().build()?.verify_one(&record).is_valid());
    /// # Ok::<(), sigsieve::Error>(())
    /// ```
    pub fn prehashed(mut self, prehashed: bool) -> Self {
        self.ecdsa.prehashed = prehashed;
        self
    }

    /// Refuses ECDSA signatures whose `s` is above half the group order, as Bitcoin and Ethereum do.
    /// The standard allows them, and anyone can make one from a signature with a low `s`.
    pub fn low_s(mut self, low_s: bool) -> Self {
        self.ecdsa.low_s = low_s;
        self
    }

    /// Allows one form of ECDSA signature alone. Without this, the length and a strict parse decide.
    pub fn signature_format(mut self, format: SignatureFormat) -> Self {
        self.ecdsa.format = Some(format);
        self
    }

    /// Chooses the method.
    pub fn method(mut self, method: Method) -> Self {
        self.method = method;
        self
    }

    /// Computes on this many threads. 1 uses the calling thread and spawns none. 0, the default,
    /// uses one for each core. There is at most one for each 20 MiB of [`memory`](Self::memory).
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
    /// If the scheme is unknown or weak, the pinned key is no valid key of it, a setting is out of
    /// range or does not fit the scheme, `SIGSIEVE_CPU` names no [`kernels`](crate::kernels), or the
    /// threads cannot be started.
    pub fn build(mut self) -> Result<Verifier, Error> {
        sigsieve_arith::cpu::check_setting()
            .map_err(|fault| Error::new(ErrorKind::Setting, fault))?;
        let router = self.router()?;
        let budget = self.budget()?;
        self.bls.tag = self.bls.tag.map(check_dst).transpose()?;
        let threads = Threads::new(budget.threads).map_err(|error| {
            Error::new(ErrorKind::System, format!("cannot start threads: {error}"))
        })?;
        self.bls.keys_proven |= router.keys.is_some();
        let family = Family::new(self.bls.clone(), budget.cache);
        let ecdsa = ecdsa::Verifier::new(
            self.ecdsa,
            self.method.for_ecdsa(),
            budget.tables,
            threads.clone(),
        );
        let written_in_sdl =
            router.schemes().filter_map(|scheme| scheme.as_sdl().cloned()).collect();
        let pins = Pins { key: self.bls.key.clone(), context: self.context };
        let groups = Groups::new(pins.clone(), &self.group, self.allow_weak)?;
        let sdl = sdl::Verifiers::new(written_in_sdl, pins, budget.cache);
        if let Some(key) = &self.bls.key {
            pinned_key::check(&router, |scheme| match scheme.0 {
                Kind::Bls(suite) => family.check_pinned_key(suite).err(),
                Kind::Ecdsa(suite) => ecdsa.check_pinned_key(suite.curve).err(),
                Kind::Group(scheme) => groups.check_pinned_key(scheme).err(),
                Kind::Sdl(ref scheme) => {
                    sdl.check_key(sdl.schemes.iter().position(|known| known == scheme)?, key).err()
                }
            })?;
        }
        let bls = router.schemes().filter_map(|scheme| scheme.bls());
        let (suites, mut bls): (_, Vec<_>) =
            bls.filter_map(|suite| Some((suite, family.verifier(suite)?))).unzip();
        bls.push(family.verifier_with_g2_tag());
        let searcher = if self.always_batch { Searcher::rigid() } else { Searcher::default() };
        let engine = Engine::with_searcher(threads, searcher);
        Ok(Verifier {
            router,
            suites,
            bls,
            ecdsa,
            groups,
            sdl,
            method: self.method,
            budget,
            engine,
            bls_settings: self.bls,
        })
    }

    /// Takes the scheme and the table of keys, and checks that the other settings fit them.
    fn router(&mut self) -> Result<Router, Error> {
        let router = Router {
            pinned: self.scheme.take().transpose()?,
            allow_weak: self.allow_weak,
            possession: self.bls.possession,
            keys: self.keys.take().map(KnownKeys::new),
            context: self.context.clone(),
        };
        if let Some(scheme) = &router.pinned {
            router.admit(scheme).map_err(|(_, why)| unusable(why))?;
            if router.keys.is_some() && scheme.as_sdl().is_some_and(|scheme| !scheme.has_keys()) {
                return Err(unusable(format!("{scheme} has no keys to pin")));
            }
            if self.bls.tag.is_some() && scheme.dst().is_none() {
                return Err(scheme.lacks_dst());
            }
        }
        if router.schemes().next().is_none() {
            return Err(unusable(
                "no scheme has the pinned context; --scheme shows why one has not",
            ));
        }
        Ok(router)
    }

    fn budget(&self) -> Result<Budget, Error> {
        if self.memory < LEAST_BYTES {
            return Err(unusable(format!("memory must be at least {} MiB", LEAST_BYTES >> 20)));
        }
        if self.threads > MOST_THREADS {
            return Err(unusable(format!("threads must be at most {MOST_THREADS}")));
        }
        let count =
            NonZeroUsize::new(self.threads).or_else(|| thread::available_parallelism().ok());
        Ok(Budget::new(self.memory, count.map_or(1, NonZeroUsize::get)))
    }
}

fn unusable(why: impl Into<String>) -> Error {
    Error::new(ErrorKind::Setting, why)
}
