//! The registry of schemes.

use std::fmt;
use std::str::FromStr;

use sigsieve_bls::Suite;
use sigsieve_engine::quote;

use crate::{Error, ErrorKind};

/// A signature scheme. Wherever one is asked for, its name will do.
///
/// ```
/// use sigsieve::Scheme;
///
/// let scheme: Scheme = "bls-g1-basic".parse()?;
/// assert!(Scheme::all().any(|other| other == scheme));
/// assert_eq!(scheme.dst().unwrap(), "BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_");
/// println!("{}: {}", scheme.name(), scheme.description());
/// # Ok::<(), sigsieve::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scheme(pub(crate) Suite);

impl Scheme {
    /// Every registered scheme.
    pub fn all() -> impl Iterator<Item = Self> {
        Suite::ALL.into_iter().map(Self)
    }

    /// The name that records and the command line use.
    pub fn name(&self) -> &str {
        self.0.name
    }

    /// One line for people.
    pub fn description(&self) -> String {
        self.0.description()
    }

    /// The standard domain separation tag, if the scheme uses one.
    pub fn dst(&self) -> Option<String> {
        Some(self.0.tag())
    }

    pub(crate) fn lacks_possession(&self) -> Error {
        Error::new(ErrorKind::Setting, format!("{self} has no proofs of possession"))
    }
}

/// RFC 9380 forbids an empty tag.
pub(crate) fn check_dst(dst: Vec<u8>) -> Result<Vec<u8>, Error> {
    let empty = || Error::new(ErrorKind::Setting, "the domain separation tag is empty");
    Some(dst).filter(|dst| !dst.is_empty()).ok_or_else(empty)
}

impl FromStr for Scheme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::all().find(|scheme| scheme.name() == name).ok_or_else(|| {
            let known = Suite::ALL.map(|suite| suite.name).join(", ");
            Error::new(
                ErrorKind::UnknownScheme,
                format!("unknown scheme {}; the schemes are {known}", quote(name)),
            )
        })
    }
}

impl AsRef<str> for Scheme {
    fn as_ref(&self) -> &str {
        self.name()
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
