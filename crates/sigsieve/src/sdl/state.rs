//! The period or counter of a stored key. It is on the disk before a signature leaves.
//!
//! It has a file of its own beside the key, and a key without that file refuses to sign. So a key
//! that is copied alone, or restored alone from a backup, cannot use a value twice.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sigsieve_arith::bls12_381::Tag;
use sigsieve_runtime::State;

use super::read_wiped;
use crate::new_file::{NewFile, Readers, failure};
use crate::{Error, ErrorKind};

const FORMAT: &str = "sigsieve-signer-state";
const VERSION: u64 = 1;
const LONGEST_FILE: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Contents {
    format: String,
    version: u64,
    /// A digest of the public key.
    key: String,
    /// In decimal, since not every reader of JSON keeps 64 bits.
    state: BTreeMap<String, String>,
}

pub(super) struct StateFile {
    /// With its links resolved, so that all ways to one key find one state.
    key: PathBuf,
    digest: String,
}

impl StateFile {
    pub(super) fn beside(key: &Path, public_key: &[u8]) -> Result<Self, Error> {
        let digest = base16ct::lower::encode_string(
            &Tag::new(b"SIGSIEVE-V1-STATE").digest(public_key)[..32],
        );
        Ok(Self {
            key: fs::canonicalize(key).map_err(|error| failure("find", key, error))?,
            digest,
        })
    }

    fn path(&self) -> PathBuf {
        let mut name = self.key.clone().into_os_string();
        name.push(".state");
        name.into()
    }

    fn text(&self, state: &State) -> String {
        let state = state.iter().map(|(name, value)| (name.clone(), value.to_string())).collect();
        let contents =
            Contents { format: FORMAT.into(), version: VERSION, key: self.digest.clone(), state };
        serde_json::to_string(&contents).expect("strings are JSON") + "\n"
    }

    pub(super) fn create(&self, state: &State) -> Result<(), Error> {
        NewFile::create(&self.path(), self.text(state).as_bytes(), Readers::Owner)
    }

    /// Gives `step` the state under a lock, and returns its result once the next state is stored.
    pub(super) fn advance<T>(
        &self,
        step: impl FnOnce(&State) -> Result<(T, State), Error>,
    ) -> Result<T, Error> {
        // The state's file is replaced, and the key's never is.
        let lock = File::open(&self.key).and_then(|file| file.lock().map(|()| file));
        let _lock = lock.map_err(|error| failure("lock", &self.key, error))?;
        let (result, next) = step(&self.read()?)?;

        NewFile::beside(&self.path(), Readers::Owner)
            .and_then(|file| file.with(self.text(&next).as_bytes())?.replace())
            .map_err(|error| failure("write", &self.path(), error))?;
        Ok(result)
    }

    fn read(&self) -> Result<State, Error> {
        let path = self.path();
        let error = |what: String| {
            Error::new(
                ErrorKind::Key,
                format!(
                    "{} {what}, so the key cannot know what it has signed, and will not sign",
                    path.display()
                ),
            )
        };
        let bytes = File::open(&path)
            .and_then(|file| read_wiped(file, LONGEST_FILE))
            .map_err(|cause| error(format!("cannot be read ({cause})")))?;
        let contents = serde_json::from_slice::<Contents>(&bytes)
            .ok()
            .filter(|contents| contents.format == FORMAT);
        match contents.ok_or_else(|| error("is damaged".into()))? {
            Contents { version, .. } if version != VERSION => {
                Err(error(format!("has the unknown format version {version}")))
            }
            Contents { key, .. } if key != self.digest => {
                Err(error("belongs to another key".into()))
            }
            Contents { state, .. } => {
                let number = |text: String| {
                    text.parse::<i128>().ok().filter(|value| {
                        value.unsigned_abs() >> sigsieve_sdl::limits::INTEGER_BITS == 0
                    })
                };
                state
                    .into_iter()
                    .map(|(name, text)| Some((name, number(text)?)))
                    .collect::<Option<_>>()
                    .ok_or_else(|| error("is damaged".into()))
            }
        }
    }
}
