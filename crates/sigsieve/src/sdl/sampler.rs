//! Made-up records of the schemes that are written in SDL.

use super::{Sdl, refused};
use crate::{Error, ErrorKind, Record, Scheme};

/// Made-up records for the program's `sample` command. Not a stable interface.
pub struct Sampler(Sdl, sigsieve_runtime::Sampler);

impl Sampler {
    /// The same numbers give the same records.
    pub fn new(scheme: &Scheme, seed: u64, signers: u64) -> Result<Self, Error> {
        let scheme = scheme.require_sdl()?;
        let of_parts = Some(scheme.of_parts()?)
            .filter(|parts| parts != scheme)
            .map(|parts| parts.program().clone());
        let sampler =
            sigsieve_runtime::Sampler::new(scheme.program().clone(), of_parts, seed, signers);
        Ok(Self(scheme.clone(), sampler.map_err(refused(ErrorKind::Signature))?))
    }

    /// A bad record is well formed.
    pub fn record(&self, index: u64, message: &[u8], is_bad: bool) -> Result<Record, Error> {
        Ok(self
            .0
            .label(self.1.record(index, message, is_bad).map_err(refused(ErrorKind::Signature))?))
    }
}
