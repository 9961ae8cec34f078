//! The registry of schemes.

use std::fmt;
use std::str::FromStr;

use sigsieve_bls as bls;
use sigsieve_ecdsa as ecdsa;
use sigsieve_engine::quote;

use crate::group_records::GroupScheme;
use crate::sdl::Sdl;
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
pub struct Scheme(pub(crate) Kind);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Bls(bls::Suite),
    Ecdsa(ecdsa::Suite),
    Group(GroupScheme),
    Sdl(Sdl),
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::Scheme {}
    impl Sealed for str {}
    impl Sealed for String {}
    impl<T: Sealed + ?Sized> Sealed for &T {}
}

/// A [`Scheme`], or the name of a registered one. No other crate can implement it.
pub trait AsScheme: sealed::Sealed {
    /// The scheme.
    ///
    /// # Errors
    ///
    /// If no scheme has that name.
    fn as_scheme(&self) -> Result<Scheme, Error>;
}

impl AsScheme for Scheme {
    fn as_scheme(&self) -> Result<Scheme, Error> {
        Ok(self.clone())
    }
}

impl AsScheme for str {
    fn as_scheme(&self) -> Result<Scheme, Error> {
        self.parse()
    }
}

impl AsScheme for String {
    fn as_scheme(&self) -> Result<Scheme, Error> {
        self.parse()
    }
}

impl<T: AsScheme + ?Sized> AsScheme for &T {
    fn as_scheme(&self) -> Result<Scheme, Error> {
        (**self).as_scheme()
    }
}

impl Scheme {
    /// Every registered scheme, the [weak](Self::is_weak) ones included.
    pub fn all() -> impl Iterator<Item = Self> {
        bls::Suite::ALL
            .into_iter()
            .map(Kind::Bls)
            .chain(ecdsa::Suite::all().map(Kind::Ecdsa))
            .chain(GroupScheme::all().map(Kind::Group))
            .chain(Sdl::catalogue().map(Kind::Sdl))
            .map(Self)
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        let of_bls = || bls::Suite::ALL.into_iter().find(|suite| suite.name == name).map(Kind::Bls);
        let of_sdl = || Sdl::catalogue().find(|scheme| scheme.name() == name).map(Kind::Sdl);
        let of_group = || GroupScheme::all().find(|scheme| scheme.name() == name).map(Kind::Group);
        ecdsa::Suite::named(name)
            .map(Kind::Ecdsa)
            .or_else(of_bls)
            .or_else(of_group)
            .or_else(of_sdl)
            .map(Self)
    }

    /// The name that records and the command line use.
    pub fn name(&self) -> &str {
        match self.0 {
            Kind::Bls(suite) => suite.name,
            Kind::Ecdsa(suite) => suite.name(),
            Kind::Group(scheme) => scheme.name(),
            Kind::Sdl(ref scheme) => scheme.name(),
        }
    }

    /// One line for people.
    pub fn description(&self) -> String {
        match self.0 {
            Kind::Bls(suite) => suite.description(),
            Kind::Ecdsa(suite) => suite.description(),
            Kind::Group(scheme) => scheme.description().into(),
            Kind::Sdl(ref scheme) => scheme.about(),
        }
    }

    /// The standard domain separation tag, if the scheme uses one.
    pub fn dst(&self) -> Option<String> {
        self.bls().map(|suite| suite.tag())
    }

    /// Whether it has less than 112 bits of strength, and so needs
    /// [`allow_weak`](crate::Builder::allow_weak).
    pub fn is_weak(&self) -> bool {
        matches!(self.0, Kind::Ecdsa(suite) if suite.is_weak())
            || matches!(self.0, Kind::Group(scheme) if scheme.is_weak())
    }

    pub(crate) fn bls(&self) -> Option<bls::Suite> {
        if let Kind::Bls(suite) = self.0 { Some(suite) } else { None }
    }

    pub(crate) fn as_sdl(&self) -> Option<&Sdl> {
        if let Kind::Sdl(scheme) = &self.0 { Some(scheme) } else { None }
    }

    pub(crate) fn compressed_key(&self, key: &[u8]) -> Option<Vec<u8>> {
        match self.0 {
            Kind::Bls(suite) => bls::compressed_key(suite, key),
            Kind::Ecdsa(suite) => ecdsa::compressed_key(suite.curve, key),
            // A key has one form.
            Kind::Group(_) | Kind::Sdl(_) => None,
        }
    }

    pub(crate) fn weakness(&self) -> String {
        format!("{self} has less than 112 bits of strength (--allow-weak)")
    }

    pub(crate) fn lacks_dst(&self) -> Error {
        Error::new(ErrorKind::Setting, format!("{self} has no domain separation tag"))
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
        Self::named(name).ok_or_else(|| {
            let others = Self::all().filter(|scheme| !matches!(scheme.0, Kind::Ecdsa(_)));
            let known = others.map(|scheme| scheme.to_string()).collect::<Vec<_>>().join(", ");
            let pattern = ecdsa::Suite::name_pattern();
            Error::new(
                ErrorKind::UnknownScheme,
                format!("unknown scheme {}; the schemes are {known} and {pattern}", quote(name)),
            )
        })
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
