//! The group signature schemes in the registry and in the verifier.

use std::sync::mpsc::Sender;

use sigsieve_engine::{Engine, Pins, Texts};
use sigsieve_group::records::{self, Lists, RecordVerifier};
pub(crate) use sigsieve_group::sample::SampleMember;
use sigsieve_group::{Suite, Verified, Weak};

use crate::{Builder, Error, ErrorKind, Record, Verdict, group};

/// A scheme with all its parameter sets, by its default one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GroupScheme(Suite);

impl GroupScheme {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Suite::all().filter(|&suite| suite == suite.scheme()).map(Self)
    }

    pub(crate) fn name(self) -> &'static str {
        self.0.name()
    }

    pub(crate) fn description(self) -> &'static str {
        self.0.description()
    }

    pub(crate) fn is_weak(self) -> bool {
        self.0.is_weak()
    }

    pub(crate) fn sample_member(self, seed: u64) -> SampleMember {
        SampleMember::new(self.0, seed)
    }

    pub(crate) fn check_context(self, pinned: &Texts) -> Result<(), String> {
        records::check_context(self.0, pinned)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct GroupSettings {
    lists: Lists,
    listener: Option<Sender<(Vec<u8>, Verified)>>,
}

pub(crate) struct Groups {
    verifier: RecordVerifier,
    listener: Option<Sender<(Vec<u8>, Verified)>>,
}

impl Groups {
    pub(crate) fn new(
        pins: Pins,
        settings: &GroupSettings,
        allow_weak: bool,
    ) -> Result<Self, Error> {
        let weak = if allow_weak { Weak::Allow } else { Weak::Refuse };
        let verifier = RecordVerifier::new(pins, &settings.lists, weak).map_err(|error| {
            let hint = if error.kind() == group::ErrorKind::Weak { " (--allow-weak)" } else { "" };
            Error::new(ErrorKind::Setting, format!("{error}{hint}"))
        })?;
        Ok(Self { verifier, listener: settings.listener.clone() })
    }

    pub(crate) fn check_pinned_key(&self, scheme: GroupScheme) -> Result<(), Verdict> {
        self.verifier.check_pinned_key(scheme.0)
    }

    pub(crate) fn verify(
        &self,
        records: &[(GroupScheme, &Record)],
        engine: &Engine,
        alone: bool,
    ) -> Vec<Verdict> {
        let records: Vec<_> = records.iter().map(|&(scheme, record)| (scheme.0, record)).collect();
        let outcomes = self.verifier.verify(&records, engine, alone, self.listener.is_some());
        let verdict = |(outcome, (_, record)): (records::Outcome, (_, &Record))| match outcome {
            Ok(kept) => {
                if let Some((listener, verified)) = self.listener.as_ref().zip(kept) {
                    listener.send((record.signature().into(), *verified)).ok();
                }
                Verdict::Valid
            }
            Err(verdict) => verdict,
        };
        outcomes.into_iter().zip(records).map(verdict).collect()
    }
}

impl Builder {
    /// The bytes of a [`RevocationList`](crate::group::RevocationList). Its signers are `invalid`,
    /// with the reason `revoked`. The group key must be pinned, and for pseudonyms the base too.
    pub fn revocation_list(mut self, list: impl Into<Vec<u8>>) -> Self {
        self.group.lists.revoked = Some(list.into());
        self
    }

    /// The bytes of the [`SignatureList`](crate::group::SignatureList) that signers were given. The
    /// group key must be pinned.
    pub fn signature_list(mut self, list: impl Into<Vec<u8>>) -> Self {
        self.group.lists.signatures = Some(list.into());
        self
    }
}

/// Sends the bytes of each valid group signature with what it shows, in order and before its verdict
/// is given.
pub fn send_verified(mut builder: Builder, listener: Sender<(Vec<u8>, Verified)>) -> Builder {
    builder.group.listener = Some(listener);
    builder
}
