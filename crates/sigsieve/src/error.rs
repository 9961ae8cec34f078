//! Errors of set-up and signing. What is wrong with a record is a verdict, not an error.

/// Why a verifier, a key or an aggregate could not be made. It never shows a secret.
///
/// ```
/// use sigsieve::{ErrorKind, Verifier};
///
/// let error = Verifier::new("rsa").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::UnknownScheme);
/// assert!(error.to_string().contains("bls-g2-pop"));
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No scheme has that name.
    UnknownScheme,
    /// A setting is out of range, or the scheme cannot do what was asked.
    Setting,
    /// A public key, a secret key or key material is unusable.
    Key,
    /// A signature or an aggregate cannot be made.
    Signature,
    /// The operating system gave no threads or no randomness.
    System,
    /// A scheme's SDL has a fault. The message has several lines, and quotes the place.
    Description,
    /// A certificate does not prove what it says.
    Proof,
    /// A file cannot be read or written, or is of another kind.
    File,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}
