//! The suites as schemes of the engine.

use std::sync::Arc;

use sigsieve_arith::Threads;
use sigsieve_arith::bls12_381::{Bls12381, Codec, G1, G2, Tag};
use sigsieve_engine::{
    ClaimId, Claims, KeyCache, Outcome, PairingScheme, Parts, Record, Verdict, bad_signature,
};

use crate::points::{Flaw, validate};
use crate::rules::Rules;
use crate::variant::{Key, SignaturesInG1, SignaturesInG2, Variant};
use crate::{Defence, SignatureGroup, Suite};

/// Room for compressed keys of either group, and uncompressed ones of G1. Others are not cached.
type Keys<V> = KeyCache<Key<V>, { G2::COMPRESSED_BYTES }>;

/// What the user chooses, for every suite alike.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// A domain separation tag in place of the standard one.
    pub tag: Option<Vec<u8>>,
    /// The only key that counts.
    pub key: Option<Vec<u8>>,
    /// Whether the user vouches that every key has a checked proof of possession.
    pub keys_proven: bool,
    /// Whether records hold proofs of possession in place of signatures.
    pub possession: bool,
}

/// Makes verifiers that share their caches of validated keys.
pub struct Family {
    settings: Settings,
    g1_keys: Arc<Keys<SignaturesInG2>>,
    g2_keys: Arc<Keys<SignaturesInG1>>,
}

impl Family {
    /// Each of the two groups' caches takes at most about `cache_bytes`.
    pub fn new(settings: Settings, cache_bytes: usize) -> Self {
        Self {
            settings,
            g1_keys: Arc::new(KeyCache::new(cache_bytes)),
            g2_keys: Arc::new(KeyCache::new(cache_bytes)),
        }
    }

    /// The verifier of one suite, unless proofs of possession are asked for and it has none.
    pub fn verifier(&self, suite: Suite) -> Option<Box<dyn PairingScheme<Bls12381>>> {
        let standard = if self.settings.possession { suite.possession_tag()? } else { suite.tag() };
        let tag = self.settings.tag.clone().unwrap_or(standard.into_bytes());
        Some(match suite.group {
            SignatureGroup::G1 => {
                Box::new(self.of_variant::<SignaturesInG1>(suite, tag, &self.g2_keys))
            }
            SignatureGroup::G2 => {
                Box::new(self.of_variant::<SignaturesInG2>(suite, tag, &self.g1_keys))
            }
        })
    }

    /// The verifier of `bls-g1-basic` under the standard tag of `bls-g2-basic`, as drand once signed.
    pub fn verifier_with_g2_tag(&self) -> Box<dyn PairingScheme<Bls12381>> {
        let basic = |group| {
            let is_wanted = |suite: &Suite| suite.group == group && suite.defence == Defence::Basic;
            Suite::ALL.into_iter().find(is_wanted).expect("each group has one")
        };
        let tag = basic(SignatureGroup::G2).tag().into_bytes();
        Box::new(self.of_variant::<SignaturesInG1>(basic(SignatureGroup::G1), tag, &self.g2_keys))
    }

    /// Says what is wrong with the pinned key, if there is one and it is no key of `suite`.
    pub fn check_pinned_key(&self, suite: Suite) -> Result<(), Verdict> {
        fn check<V: Variant>(key: &[u8]) -> Result<(), Verdict> {
            validate::<V::Keys>(key).map(drop).map_err(|flaw| flaw.of_key::<V::Keys>("key", key))
        }
        self.settings.key.as_deref().map_or(
            Ok(()),
            match suite.group {
                SignatureGroup::G1 => check::<SignaturesInG1>,
                SignatureGroup::G2 => check::<SignaturesInG2>,
            },
        )
    }

    fn of_variant<V: Variant>(
        &self,
        suite: Suite,
        tag: Vec<u8>,
        keys: &Arc<Keys<V>>,
    ) -> Verifier<V> {
        let Settings { ref key, keys_proven, possession, .. } = self.settings;
        let pinned = key.as_deref().map(validate::<V::Keys>);
        let rules = Rules { defence: suite.defence, pinned, keys_proven, possession };
        Verifier { rules, prepared_tag: Tag::new(&tag), tag, keys: keys.clone() }
    }
}

/// The compressed form of a key of `suite`. It is not validated.
pub fn compressed_key(suite: Suite, key: &[u8]) -> Option<Vec<u8>> {
    fn compress<G: Codec>(key: &[u8]) -> Option<Vec<u8>> {
        if key.len() == G::COMPRESSED_BYTES {
            return Some(key.into());
        }
        G::decode_all(&[key])[0].as_ref().ok().map(G::compress)
    }
    match suite.group {
        SignatureGroup::G1 => compress::<G2>(key),
        SignatureGroup::G2 => compress::<G1>(key),
    }
}

pub(crate) struct Verifier<V: Variant> {
    pub(crate) rules: Rules<V>,
    pub(crate) tag: Vec<u8>,
    pub(crate) prepared_tag: Tag,
    pub(crate) keys: Arc<Keys<V>>,
}

impl<V: Variant> PairingScheme<Bls12381> for Verifier<V> {
    fn claims(
        &self,
        records: &[&Record],
        claims: &mut Claims<Bls12381>,
        threads: &Threads,
    ) -> Vec<Result<ClaimId, Verdict>> {
        self.make_claims(records, claims, threads)
    }

    fn verdict(&self, record: &Record, outcome: Outcome) -> Verdict {
        match outcome {
            Outcome::Holds => Verdict::Valid,
            Outcome::Fails => bad_signature(),
            // Keys were validated before the claim was made.
            Outcome::NotInSubgroup => {
                Flaw::NotInSubgroup.of_signature::<V::Signatures>(record.signature())
            }
        }
    }

    fn verify_alone(&self, record: &Record) -> Verdict {
        self.check_alone(Parts::of(record)).err().unwrap_or(Verdict::Valid)
    }
}
