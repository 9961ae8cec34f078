//! What stands for the group signature schemes without the feature `group`: there are none.

use sigsieve_engine::{Engine, Pins, Texts};

use crate::{Error, Record, Verdict};

pub(crate) type GroupSettings = ();

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum GroupScheme {}

impl GroupScheme {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        std::iter::empty()
    }

    pub(crate) fn name(self) -> &'static str {
        match self {}
    }

    pub(crate) fn description(self) -> &'static str {
        match self {}
    }

    pub(crate) fn is_weak(self) -> bool {
        match self {}
    }

    pub(crate) fn sample_member(self, _: u64) -> SampleMember {
        match self {}
    }

    pub(crate) fn check_context(self, _: &Texts) -> Result<(), String> {
        match self {}
    }
}

pub(crate) struct SampleMember(GroupScheme);

impl SampleMember {
    pub(crate) fn group_key(&self) -> &[u8] {
        match self.0 {}
    }

    pub(crate) fn sign(&self, _: &[u8]) -> Vec<u8> {
        match self.0 {}
    }
}

pub(crate) struct Groups;

impl Groups {
    pub(crate) fn new(_: Pins, _: &GroupSettings, _: bool) -> Result<Self, Error> {
        Ok(Self)
    }

    pub(crate) fn check_pinned_key(&self, scheme: GroupScheme) -> Result<(), Verdict> {
        match scheme {}
    }

    pub(crate) fn verify(
        &self,
        records: &[(GroupScheme, &Record)],
        _: &Engine,
        _: bool,
    ) -> Vec<Verdict> {
        records.iter().map(|&(scheme, _)| match scheme {}).collect()
    }
}
