//! Keys and signatures of the schemes that are written in SDL.

use std::fmt;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use sigsieve_runtime::{self as runtime, State};

use super::key_file::{SECRET_KEY, Stored, damaged_because};
use super::state::StateFile;
use super::{Draft, KeyBuilder, Sdl, refused};
use crate::signing::wiping_stack;
use crate::{AsScheme, Error, ErrorKind, Record, Scheme};

/// Where a key's period or counter is.
enum Place {
    Memory(Mutex<State>),
    Disk(StateFile),
}

/// A secret key of a scheme that is written in SDL. It signs in constant time, is wiped on drop, and
/// is never printed.
///
/// A key of `chp` or `hw09` must never use a period or a counter twice. So a signer cannot be cloned,
/// and saving it moves its state to the disk, where it is stored under a lock before each signature
/// leaves. A process that forks must not sign on both sides with one that was never saved.
///
/// ```
/// use sigsieve::{Draft, Signer};
///
/// let folder = tempfile::tempdir()?;
/// let mut signer = Signer::generate("chp")?;
/// signer.save(folder.path().join("car.key"))?;
/// signer.sign(&Draft::new("braking").context("period", "7"))?;
///
/// let later = Signer::open(folder.path().join("car.key"))?;
/// assert!(later.sign(&Draft::new("turning").context("period", "7")).is_err());
/// assert!(later.sign(&Draft::new("turning").context("period", "8")).is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Signer {
    pub(super) scheme: Sdl,
    pub(super) inner: runtime::Signer,
    state: Place,
}

impl Signer {
    pub(super) fn new(scheme: Sdl, inner: runtime::Signer) -> Self {
        Self { scheme, state: Place::Memory(inner.first_state().into()), inner }
    }

    /// A new key from the operating system's random source.
    ///
    /// # Errors
    ///
    /// If the scheme is not written in SDL, or its keys need [more](Self::builder).
    pub fn generate(scheme: impl AsScheme) -> Result<Self, Error> {
        Self::builder(scheme).generate()
    }

    /// For a key that needs a setup or an identity.
    pub fn builder<'a>(scheme: impl AsScheme) -> KeyBuilder<'a> {
        KeyBuilder::new(scheme.as_scheme())
    }

    /// Writes a new file that only its owner can read, and any state to that name with `.state` added.
    ///
    /// # Errors
    ///
    /// If a file exists or cannot be written, or the key has a state that is stored already.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let Place::Memory(state) = &mut self.state else {
            return Err(Error::new(
                ErrorKind::Key,
                "this key is stored already, and a second copy would repeat its state",
            ));
        };
        let state = state.get_mut().unwrap_or_else(PoisonError::into_inner);
        wiping_stack(|| {
            let (public, secret) = (&self.inner.public_key, self.inner.secrets.to_bytes());
            SECRET_KEY.write(path, &self.scheme.to_scheme(), Some(public), &secret)
        })?;
        if !state.is_empty() {
            let file = StateFile::beside(path, &self.inner.public_key)
                .and_then(|file| file.create(state).map(|()| file));
            self.state = Place::Disk(file.inspect_err(|_| _ = std::fs::remove_file(path))?);
        }
        Ok(())
    }

    /// Reads what [`save`](Self::save) wrote, and checks the key.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is no such key.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::restore(path, wiping_stack(|| SECRET_KEY.read(path))?)
    }

    pub(super) fn restore(path: &Path, stored: Stored) -> Result<Self, Error> {
        let mut signer = wiping_stack(|| {
            let (scheme, public, secrets) = stored.in_sdl(path)?;
            let inner = runtime::Signer::restore(scheme.program().clone(), secrets, public);
            inner.map(|inner| Self::new(scheme, inner)).map_err(|why| damaged_because(path, why))
        })?;
        if signer.has_state() {
            signer.state = Place::Disk(StateFile::beside(path, signer.public_key())?);
        }
        Ok(signer)
    }

    /// Its scheme.
    pub fn scheme(&self) -> Scheme {
        self.scheme.to_scheme()
    }

    /// The public key, which starts with the parameters of its setup.
    pub fn public_key(&self) -> &[u8] {
        &self.inner.public_key
    }

    /// Whether it has a period or a counter.
    pub fn has_state(&self) -> bool {
        !self.inner.first_state().is_empty()
    }

    /// A whole record, which has been verified.
    ///
    /// # Errors
    ///
    /// If an input is missing or wrong, the scheme forbids the signature, or the state cannot be stored.
    pub fn sign(&self, draft: &Draft) -> Result<Record, Error> {
        let step = |state: &State| {
            wiping_stack(|| self.inner.sign(&draft.0, state)).map_err(refused(ErrorKind::Signature))
        };
        let record = match &self.state {
            Place::Disk(file) => file.advance(step)?,
            Place::Memory(_) if !self.has_state() => step(&State::new())?.0,
            Place::Memory(state) => {
                let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
                step(&state).map(|(record, next)| (record, *state = next))?.0
            }
        };
        Ok(self.scheme.label(record))
    }
}

impl fmt::Debug for Signer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Signer").field("scheme", &self.scheme).finish_non_exhaustive()
    }
}
