//! Group signatures as records, for the verifier of all schemes.
//!
//! A record has one `key`, the group key, and one message. Its context may hold the texts `base` and
//! `nonce`. A scheme's name covers all its parameter sets, and the key says which is meant.

use std::collections::{HashMap, VecDeque};
use std::sync::{Mutex, PoisonError};

use sigsieve_engine::{Engine, Parts, Pins, Reason, Record, Texts, Values, Verdict, quote, reject};

use crate::error::{Error, ErrorKind, ensure};
use crate::mechanism::Method;
use crate::{
    Context, Feature, GroupKey, Item, RevocationList, SignatureList, Suite, Verified, Verifier,
    Weak,
};

/// The most signatures in one batch. They take a few kilobytes each, and more would gain little.
const BATCH: usize = 2048;
/// How many keys are remembered with their tables, which take up to 1.5 MB for each.
const CACHED_KEYS: usize = 4;

const INPUTS: [(&str, Feature); 2] = [("base", Feature::Link), ("nonce", Feature::Nonce)];

/// The encoded lists of the pinned group.
#[derive(Clone, Debug, Default)]
pub struct Lists {
    /// A [`RevocationList`].
    pub revoked: Option<Vec<u8>>,
    /// A [`SignatureList`].
    pub signatures: Option<Vec<u8>>,
}

/// A valid record's signature, if that is kept, or the verdict of any other.
pub type Outcome = Result<Option<Box<Verified>>, Verdict>;

/// Verifies records of every group signature scheme.
pub struct RecordVerifier {
    weak: Weak,
    pins: Pins,
    /// The verifier of the pinned key, which alone has lists.
    pinned: Option<Result<Verifier, Verdict>>,
    signature_list: Option<SignatureList>,
    /// Verifiers of other keys, newest first.
    recent: Mutex<VecDeque<Verifier>>,
}

/// Says why a scheme cannot honour a pinned context, in words that start with its name.
pub fn check_context(scheme: Suite, pinned: &Texts) -> Result<(), String> {
    pinned.iter().try_for_each(|(name, values)| {
        let is_input =
            INPUTS.iter().any(|&(input, feature)| input == &**name && scheme.has(feature));
        match values {
            Values::One(text) if is_input && !text.is_empty() => Ok(()),
            _ if is_input => Err(format!("{scheme} needs one text, not empty, as its {name}")),
            _ => Err(format!("{scheme} has no {} in its context, and one is pinned", quote(name))),
        }
    })
}

impl RecordVerifier {
    /// Lists need the key to be pinned, and pseudonyms the base too: a signer could otherwise name
    /// an older epoch or another base.
    pub fn new(pins: Pins, lists: &Lists, weak: Weak) -> Result<Self, Error> {
        let group = pins.key.as_ref().map(|key| GroupKey::from_bytes(key, weak));
        let mut pinned = group.clone().map(|group| group.map(|group| Verifier::new(&group)));
        let mut signature_list = None;
        if lists.revoked.is_some() || lists.signatures.is_some() {
            let message = "a list of revoked signers needs a pinned group key";
            let group = group.ok_or_else(|| Error::new(ErrorKind::Unsupported, message))??;
            if let Some(bytes) = &lists.revoked {
                let list = RevocationList::from_bytes(bytes, &group)?;
                let is_effective = list.pseudonyms.is_empty() || pins.context.contains_key("base");
                ensure(
                    is_effective,
                    ErrorKind::Unsupported,
                    "a list of pseudonyms needs a pinned base",
                )?;
                pinned = Some(Ok(Verifier::new(&group).with_list(list)?));
            }
            let read = |bytes: &Vec<u8>| SignatureList::from_bytes(bytes, &group);
            signature_list = lists.signatures.as_ref().map(read).transpose()?;
        }
        let pinned = pinned.map(|verifier| verifier.map_err(Error::into_key_verdict));
        Ok(Self { weak, pins, pinned, signature_list, recent: Mutex::default() })
    }

    /// Why the pinned key, if any, is no key of this scheme.
    pub fn check_pinned_key(&self, scheme: Suite) -> Result<(), Verdict> {
        self.pinned.as_ref().map_or(Ok(()), |pinned| of_scheme(pinned, scheme).map(drop))
    }

    /// Verifies each record under its scheme: in batches, or `alone` and with no cache of keys.
    ///
    /// A valid record has its signature only if the caller `keeps` those, since they take memory.
    pub fn verify(
        &self,
        records: &[(Suite, &Record)],
        engine: &Engine,
        alone: bool,
        keeps: bool,
    ) -> Vec<Outcome> {
        let mut outcomes = vec![None; records.len()];
        let mut by_key = HashMap::<_, Vec<_>>::new();
        for (index, &(scheme, record)) in records.iter().enumerate() {
            match self.key_and_message(Parts::of(record)) {
                Ok((key, message)) => {
                    by_key.entry((scheme, key)).or_default().push((index, message, record))
                }
                Err(verdict) => outcomes[index] = Some(Err(verdict)),
            }
        }
        let method = if alone { Method::Alone } else { Method::Batch(engine) };
        let of_key = |((scheme, key), records): (_, Vec<_>)| {
            let verifier = self.verifier(key, alone);
            let verifier = of_scheme(&verifier, scheme);
            let verify = |records: &[_]| self.verify_under(&verifier, records, method, keeps);
            match alone {
                true => engine.threads().map_chunks(&records, 1, verify),
                false => records.chunks(BATCH).flat_map(verify).collect(),
            }
        };
        for (index, outcome) in engine.threads().map_owned(Vec::from_iter(by_key), of_key).concat()
        {
            outcomes[index] = Some(outcome);
        }
        outcomes.into_iter().map(|outcome| outcome.expect("one for each record")).collect()
    }

    /// The record's own key, if it has one, and its message.
    fn key_and_message<'a>(
        &self,
        record: &'a Parts,
    ) -> Result<(Option<&'a [u8]>, &'a [u8]), Verdict> {
        let (reason, detail) = match (&record.keys, &record.messages) {
            (Values::Absent, _) if self.pinned.is_none() => {
                (Reason::MissingField, "key is missing")
            }
            (Values::List(_), _) | (_, Values::List(_)) => {
                (Reason::ConflictingFields, "a group signature has one key and one message")
            }
            (_, Values::Absent) => (Reason::MissingField, "message is missing"),
            (key, Values::One(message)) => {
                return Ok((key.as_slice().first().map(Vec::as_slice), message));
            }
        };
        Err(reject(reason, detail))
    }

    fn verifier(&self, key: Option<&[u8]>, is_uncached: bool) -> Result<Verifier, Verdict> {
        let read = |key| GroupKey::from_bytes(key, self.weak).map_err(Error::into_key_verdict);
        if let Some(pinned) = &self.pinned {
            let Some(key) = key.filter(|&key| self.pins.key.as_deref() != Some(key)) else {
                return pinned.clone();
            };
            // A key of ecdaa-bn-p256 is the same with and without its proof.
            let own = read(key)?.fingerprint();
            let same = pinned.clone().ok().filter(|pinned| pinned.group().fingerprint() == own);
            return same.ok_or_else(|| reject(Reason::KeyMismatch, "key is not the pinned one"));
        }
        let key = key.expect("a key, since none is pinned");
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent().iter().find(|known| known.group().as_bytes() == key).cloned();
        if let Some(known) = known.filter(|_| !is_uncached) {
            return Ok(known);
        }
        let verifier = Verifier::new(&read(key)?);
        let mut recent = recent();
        recent.push_front(verifier.clone());
        recent.truncate(CACHED_KEYS);
        Ok(verifier)
    }

    fn context(&self, record: &Parts) -> Result<Context, Verdict> {
        let own = record.context.as_deref();
        if let Some(fault) = own.and_then(|context| context.fault.clone()) {
            return Err(fault);
        }
        let [base, nonce] = INPUTS.map(|(name, _)| {
            let (own, pinned) =
                (own.and_then(|own| own.values.get(name)), self.pins.context.get(name));
            match own.or(pinned) {
                None => Ok(None),
                Some(values) if pinned.is_some_and(|pinned| pinned != values) => Err(reject(
                    Reason::ContextMismatch,
                    format!("context.{name} is not the pinned one"),
                )),
                Some(Values::One(text)) => Ok(Some(text.clone())),
                Some(_) => {
                    Err(reject(Reason::ContextEncoding, format!("context.{name} is not one text")))
                }
            }
        });
        let mut context = base?.map_or_else(Context::new, |base| Context::new().with_base(base));
        context.signature_list.clone_from(&self.signature_list);
        Ok(context.with_nonce(nonce?.unwrap_or_default()))
    }

    /// `records` have their places and their messages.
    fn verify_under(
        &self,
        verifier: &Result<&Verifier, Verdict>,
        records: &[(usize, &[u8], &Record)],
        method: Method<'_>,
        keeps: bool,
    ) -> Vec<(usize, Outcome)> {
        let context = |(_, _, record): &(_, _, &Record)| {
            verifier.clone().and_then(|_| self.context(Parts::of(record)))
        };
        let contexts: Vec<_> = records.iter().map(context).collect();
        let items: Vec<_> = (records.iter().zip(&contexts))
            .filter_map(|((_, message, record), context)| {
                Some(Item::new(message, record.signature(), context.as_ref().ok()?))
            })
            .collect();
        let results: Vec<_> =
            verifier.iter().flat_map(|verifier| verifier.run(&items, method)).collect();
        let mut results = results.into_iter();
        let outcome = |context: &Result<_, Verdict>| {
            context.as_ref().map_err(Verdict::clone)?;
            let verified = results.next().expect("a result for each item")?;
            Ok(keeps.then(|| verified.into()))
        };
        records.iter().map(|&(index, ..)| index).zip(contexts.iter().map(outcome)).collect()
    }
}

fn of_scheme(verifier: &Result<Verifier, Verdict>, scheme: Suite) -> Result<&Verifier, Verdict> {
    let verifier = verifier.as_ref().map_err(Verdict::clone)?;
    match verifier.group().suite() {
        suite if suite.scheme() == scheme => Ok(verifier),
        suite => {
            Err(reject(Reason::KeyEncoding, format!("key is of {suite}, and not of {scheme}")))
        }
    }
}
