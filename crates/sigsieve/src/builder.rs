//! Settings for a verifier.

use std::num::NonZeroUsize;
use std::thread;

use sigsieve_arith::Threads;
use sigsieve_bls::Family;
use sigsieve_ecdsa::{self as ecdsa, Algorithm};
use sigsieve_engine::{Engine, Pins, Searcher, Texts, Values};

use crate::group_records::{GroupSettings, Groups};
use crate::key_table::KnownKeys;
use crate::memory::{Budget, DEFAULT_BYTES, LEAST_BYTES};
use crate::routing::Router;
use crate::scheme::{Kind, check_dst};
use crate::{
    AsScheme, Error, ErrorKind, KeyTable, Reason, Scheme, SignatureFormat, Verdict, Verifier, sdl,
};

/// More than any machine has cores, and few enough to start.
const MOST_THREADS: usize = 1024;

/// How records are verified. The verdicts are the same for all.
///
/// Those after `Each` are the ECDSA algorithms of Karati and others, "New Algorithms for Batch
/// Verification of Standard ECDSA Signatures", randomised and repaired. They are for comparison:
/// `Auto` is faster. Records of other schemes are verified as by `Auto`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The fastest way for the records at hand.
    #[default]
    Auto,
    /// The scheme's plain definition, one record at a time, with no weights. It has no cache either, but
    /// for the keys of the schemes in SDL.
    Each,
    /// Square roots, and every choice of signs.
    N,
    /// Square roots, with the signs from the records' hints.
    NPrime,
    /// Symbolic addition and linearisation.
    S1,
    /// The same on two half sums.
    S1Prime,
    /// Symbolic addition and elimination.
    S2,
    /// The same on two half sums.
    S2Prime,
}

impl Method {
    fn for_ecdsa(self) -> ecdsa::Method {
        ecdsa::Method::Paper(match self {
            Self::Auto => return ecdsa::Method::Auto,
            Self::Each => return ecdsa::Method::Each,
            Self::N => Algorithm::N,
            Self::NPrime => Algorithm::NPrime,
            Self::S1 => Algorithm::S1,
            Self::S1Prime => Algorithm::S1Prime,
            Self::S2 => Algorithm::S2,
            Self::S2Prime => Algorithm::S2Prime,
        })
    }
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
    scheme: Option<Result<Scheme, Error>>,
    context: Texts,
    bls: sigsieve_bls::Settings,
    ecdsa: ecdsa::Settings,
    pub(crate) group: GroupSettings,
    allow_weak: bool,
    keys: Option<KeyTable>,
    always_batch: bool,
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
        self.context.insert(name.into(), Values::One(value.into().into()));
        self
    }

    /// The same for a list, such as a ring of identities. Its order counts.
    pub fn context_list(mut self, name: &str, list: impl IntoIterator<Item: Into<String>>) -> Self {
        self.context.insert(
            name.into(),
            Values::List(list.into_iter().map(|text| text.into().into()).collect()),
        );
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

    /// Never adapts the search for bad BLS records to their rate, for `sigsieve bench attack` to
    /// compare with. Not a stable interface.
    #[doc(hidden)]
    pub fn always_batch(mut self) -> Self {
        self.always_batch = true;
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
    /// If the scheme is unknown or weak, the pinned key is no valid key of it, a setting is out of
    /// range or does not fit the scheme, or the threads cannot be started.
    pub fn build(mut self) -> Result<Verifier, Error> {
        let pinned = self.scheme.transpose()?;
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
        let router = Router {
            pinned,
            allow_weak: self.allow_weak,
            possession: self.bls.possession,
            keys: self.keys.map(KnownKeys::new),
            context: self.context.clone(),
        };
        if let Some(scheme) = &router.pinned {
            router.admit(scheme).map_err(|(_, message)| Error::new(ErrorKind::Setting, message))?;
            if router.keys.is_some() && scheme.as_sdl().is_some_and(|scheme| !scheme.has_keys()) {
                return Err(Error::new(ErrorKind::Setting, format!("{scheme} has no keys to pin")));
            }
            if self.bls.tag.is_some() && scheme.dst().is_none() {
                return Err(scheme.lacks_dst());
            }
        }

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
        if router.schemes().next().is_none() {
            return Err(Error::new(
                ErrorKind::Setting,
                "no scheme has the pinned context; --scheme shows why one has not",
            ));
        }
        let written_in_sdl =
            router.schemes().filter_map(|scheme| scheme.as_sdl().cloned()).collect();
        let pins = Pins { key: self.bls.key.clone(), context: self.context };
        let groups = Groups::new(pins.clone(), &self.group, self.allow_weak)?;
        let sdl = sdl::Verifiers::new(written_in_sdl, pins, budget.cache);
        if let Some(key) = &self.bls.key {
            check_pinned_key(key, &router, &family, &ecdsa, &groups, &sdl)?;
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
}

/// A key that no scheme accepts would make every record malformed, so it is an error at once.
fn check_pinned_key(
    key: &[u8],
    router: &Router,
    bls: &Family,
    ecdsa: &ecdsa::Verifier,
    groups: &Groups,
    sdl: &sdl::Verifiers,
) -> Result<(), Error> {
    let problem = |scheme: &Scheme| match scheme.0 {
        Kind::Bls(suite) => bls.check_pinned_key(suite).err(),
        Kind::Ecdsa(suite) => ecdsa.check_pinned_key(suite.curve).err(),
        Kind::Group(scheme) => groups.check_pinned_key(scheme).err(),
        Kind::Sdl(ref scheme) => {
            sdl.check_key(sdl.schemes.iter().position(|known| known == scheme)?, key).err()
        }
    };
    let Some(mut problems) =
        router.schemes().map(|scheme| problem(&scheme)).collect::<Option<Vec<_>>>()
    else {
        return Ok(());
    };
    let weak = problems.iter().find(|problem| problem.reason() == Some(Reason::WeakScheme));
    if let Some(detail) = weak.and_then(Verdict::detail) {
        return Err(Error::new(ErrorKind::Key, format!("the pinned {detail} (--allow-weak)")));
    }
    // What is wrong with a key's wrapping is the same on most schemes, which come first.
    let wrapped =
        router.schemes().filter(|scheme| matches!(scheme.0, Kind::Bls(_) | Kind::Ecdsa(_)));
    problems.truncate(wrapped.count().max(1));
    let has_one_cause = 2 * problems.iter().filter(|&other| Some(other) == problems.last()).count()
        > problems.len();
    let fitting = Scheme::all()
        .filter(|scheme| {
            router.pinned.is_none() && scheme.as_sdl().is_none() && problem(scheme).is_none()
        })
        .last();
    let message = match (problems.pop(), fitting.and_then(|scheme| router.admit(&scheme).err())) {
        (_, Some((_, why))) => format!("the pinned key fits no allowed scheme: {why}"),
        (Some(verdict), _) if has_one_cause => {
            format!("the pinned {}", verdict.detail().unwrap_or_default())
        }
        _ => "the pinned key is no valid public key of any scheme".into(),
    };
    Err(Error::new(ErrorKind::Key, message))
}
