//! Authorities and trusted parameters.

use std::fmt;
use std::path::Path;

use sigsieve_runtime as runtime;

use super::Sdl;
use super::key_file::{SETUP, damaged};
use crate::signing::wiping_stack;
use crate::{AsScheme, Error, Scheme, Signer};

/// What many keys have in common: an authority of an identity-based scheme, or trusted parameters.
///
/// It keeps only what making keys needs. The other secrets of `func:setup` are wiped, and never stored.
///
/// ```
/// use sigsieve::{Draft, Setup, Signer, Verifier};
///
/// let authority = Setup::generate("cha-cheon")?;
/// let ann = Signer::builder("cha-cheon").setup(&authority).context("identity", "ann").generate()?;
/// let record = ann.sign(&Draft::new("hello"))?;
///
/// let verifier = Verifier::builder().key(authority.parameters()).context("identity", "ann").build()?;
/// assert!(verifier.verify_one(&record).is_valid());
/// # Ok::<(), sigsieve::Error>(())
/// ```
pub struct Setup {
    pub(super) scheme: Sdl,
    pub(super) inner: runtime::Setup,
    pub(super) parameters: Vec<u8>,
}

impl Setup {
    /// Runs the scheme's `func:setup`.
    ///
    /// # Errors
    ///
    /// If the scheme has none, or it needs [further inputs](crate::KeyBuilder::generate_setup).
    pub fn generate(scheme: impl AsScheme) -> Result<Self, Error> {
        Signer::builder(scheme).generate_setup()
    }

    /// Its scheme.
    pub fn scheme(&self) -> Scheme {
        self.scheme.to_scheme()
    }

    /// The public parameters. Every key under this setup starts with them, and in an identity-based
    /// scheme they are the whole key.
    pub fn parameters(&self) -> &[u8] {
        &self.parameters
    }

    /// Whether it holds a master secret. If not, its file can be handed out.
    pub fn holds_secret(&self) -> bool {
        self.inner.holds_secret()
    }

    /// Writes a new file that only its owner can read.
    ///
    /// # Errors
    ///
    /// If the file exists or cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        wiping_stack(|| {
            let secret = self.inner.secrets.to_bytes();
            SETUP.write(path.as_ref(), &self.scheme(), Some(&self.parameters), &secret)
        })
    }

    /// Reads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is no setup.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let (scheme, public, secrets) = wiping_stack(|| SETUP.read(path)?.in_sdl(path))?;
        let inner = runtime::Setup { program: scheme.program().clone(), secrets };
        if inner.parameters().ok().as_ref() != Some(&public) {
            return Err(damaged(path));
        }
        Ok(Self { scheme, inner, parameters: public })
    }
}

impl fmt::Debug for Setup {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Setup").field("scheme", &self.scheme).finish_non_exhaustive()
    }
}
