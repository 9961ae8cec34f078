//! The schemes that are written in SDL: those of the catalogue, and users' own.

mod charm;
mod compiled;
mod compiler;
mod costs;
mod draft;
mod files;
mod joiner;
mod key_builder;
mod key_file;
mod proof;
mod report;
mod sampler;
mod setup;
mod signer;
mod source_code;
mod state;
mod verifiers;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use charm::{Charm, Imported};
pub use compiled::Compiled;
pub use compiler::{Compiler, Minimize};
pub use costs::Costs;
pub use draft::{Draft, onto_verified};
pub use files::read_wiped;
pub use joiner::{Joiner, aggregate_records};
pub use key_builder::KeyBuilder;
pub use key_file::{LONGEST_KEY_FILE, Secret, is_key_or_setup};
pub use proof::check_proof;
pub use sampler::Sampler;
pub use setup::Setup;
pub use signer::Signer;
use sigsieve_engine::Texts;
use sigsieve_runtime::{Program, Refusal, check_context_names};
use sigsieve_sdl::catalogue::{self, FILES};
use sigsieve_sdl::{Description, Diagnostic, Source};
pub use source_code::{Language, SourceCode};
pub(crate) use verifiers::Verifiers;

use crate::scheme::Kind;
use crate::{Error, ErrorKind, Record, Scheme};

#[derive(Clone)]
pub(crate) enum Sdl {
    /// By its place in [`FILES`]. It is compiled when it is first used.
    Catalogue(usize),
    Own(Arc<Program>),
}

impl Sdl {
    pub(crate) fn catalogue() -> impl Iterator<Item = Self> {
        (0..FILES.len()).map(Self::Catalogue)
    }

    fn program(&self) -> &Arc<Program> {
        static COMPILED: [OnceLock<Arc<Program>>; FILES.len()] =
            [const { OnceLock::new() }; FILES.len()];
        match self {
            Self::Own(program) => program,
            Self::Catalogue(place) => COMPILED[*place].get_or_init(|| {
                Program::new(catalogue::description(*place))
                    .expect("the tests run every file")
                    .into()
            }),
        }
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Catalogue(place) => FILES[*place].0,
            Self::Own(program) => program.name(),
        }
    }

    fn to_scheme(&self) -> Scheme {
        Scheme(Kind::Sdl(self.clone()))
    }

    fn text(&self) -> &str {
        match self {
            Self::Catalogue(place) => FILES[*place].1,
            Self::Own(program) => &program.description.source.text,
        }
    }

    pub(crate) fn about(&self) -> String {
        let about = match self {
            Self::Catalogue(place) => catalogue::description(*place).settings.about,
            Self::Own(program) => program.description.settings.about.clone(),
        };
        about.unwrap_or_else(|| "a scheme in SDL".into())
    }

    pub(crate) fn check_context(&self, pinned: &Texts) -> Result<(), String> {
        // Without a pinned scheme this is asked of the whole catalogue, which need not all compile.
        if let Self::Catalogue(place) = *self {
            check_context_names(self.name(), catalogue::context(place).as_slice(), pinned)?;
        }
        self.program().check_context(pinned)
    }

    pub(crate) fn has_keys(&self) -> bool {
        matches!(self, Self::Catalogue(_)) || self.program().key_bytes > 0
    }

    pub(crate) fn footprint(&self, record: &Record) -> usize {
        self.program().footprint(record)
    }

    /// The scheme whose signatures this one's aggregates are made of.
    fn of_parts(&self) -> Result<Self, Error> {
        let Some(name) = &self.program().description.settings.aggregates else {
            return Ok(self.clone());
        };
        let unknown = || {
            Error::new(
                ErrorKind::UnknownScheme,
                format!("{} aggregates a scheme that is not in the catalogue", self.name()),
            )
        };
        Self::catalogue().find(|scheme| scheme.name() == name).ok_or_else(unknown)
    }

    /// A record names a scheme of the catalogue. One's own has no name that others would know.
    fn label(&self, record: Record) -> Record {
        if matches!(self, Self::Catalogue(_)) { record.with_scheme(self.name()) } else { record }
    }
}

impl PartialEq for Sdl {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.text(), other.text()) || self.text() == other.text()
    }
}

impl Eq for Sdl {}

impl Hash for Sdl {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Debug for Sdl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().fmt(formatter)
    }
}

fn faulty(diagnostic: Diagnostic) -> Error {
    Error::new(ErrorKind::Description, diagnostic.to_string())
}

/// `kind` is that of any refusal but a fault in the description.
fn refused(kind: ErrorKind) -> impl Fn(Refusal) -> Error {
    move |refusal| match refusal {
        Refusal::Declined(why) => Error::new(kind, why),
        Refusal::Fault(fault) => faulty(fault),
    }
}

impl Scheme {
    /// A scheme of one's own, from its SDL. It can stand wherever a registered scheme can, and records
    /// are of it if a verifier [pins](crate::Builder::scheme) it.
    ///
    /// ```
    /// use sigsieve::{Draft, Scheme, Signer, Verifier};
    ///
    /// let scheme = Scheme::from_sdl("
    ///     public := pk; message := M; signature := S
    ///     BEGIN :: func:keygen
    ///       x := random(ZR); pk := generator(G2)^x
    ///     END :: func:keygen
    ///     BEGIN :: func:sign
    ///       input := list{x, M}; S := H(M, G1)^x
    ///     END :: func:sign
    ///     verify := e(S, generator(G2)) == e(H(M, G1), pk)
    /// ")?;
    /// let record = Signer::generate(&scheme)?.sign(&Draft::new("hello"))?;
    /// let verdicts = Verifier::new(&scheme)?.verify(&[record.clone(), record.with_message("bye")]);
    /// assert!(verdicts[0].is_valid() && !verdicts[1].is_valid());
    /// # Ok::<(), sigsieve::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the description has a fault. The error quotes the place.
    pub fn from_sdl(text: &str) -> Result<Self, Error> {
        Self::from_source(Source::new("SDL", text))
    }

    /// The same, from a file. One whose name ends in `.py` is [imported](Charm).
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or the description has a fault.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_source(charm::description(path.as_ref())?)
    }

    fn from_source(source: Source) -> Result<Self, Error> {
        let program = Description::read(source)
            .and_then(|description| description.placed(false))
            .and_then(Program::new);
        Ok(Self(Kind::Sdl(Sdl::Own(program.map_err(faulty)?.into()))))
    }

    /// Its SDL, if it is written in that.
    ///
    /// ```
    /// assert!("cl04".parse::<sigsieve::Scheme>()?.sdl().unwrap().contains("func:verify"));
    /// # Ok::<(), sigsieve::Error>(())
    /// ```
    pub fn sdl(&self) -> Option<&str> {
        self.as_sdl().map(Sdl::text)
    }

    /// What the author of one's own scheme should know, such as that its elements were placed in G1
    /// and G2. Each remark has several lines.
    pub fn remarks(&self) -> Vec<String> {
        let Some(Sdl::Own(program)) = self.as_sdl() else { return Vec::new() };
        program.remarks().iter().map(Diagnostic::to_string).collect()
    }

    fn require_sdl(&self) -> Result<&Sdl, Error> {
        self.as_sdl()
            .ok_or_else(|| Error::new(ErrorKind::Setting, format!("{self} is not written in SDL")))
    }
}
