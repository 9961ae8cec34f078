//! Keys and signatures of the schemes that are written in SDL.

use std::fmt;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use sigsieve_engine::{Texts, Values};
use sigsieve_runtime::{self as runtime, Refusal, State};

use super::files::{SECRET_KEY, Stored};
use super::state::StateFile;
use super::{Draft, Sdl, Setup};
use crate::scheme::Kind;
use crate::signing::wiping_stack;
use crate::{AsScheme, Error, ErrorKind, Record, Scheme, Verifier};

/// A refusal of several lines is a fault in the description, with its place.
pub(super) fn refused(refusal: Refusal) -> Error {
    Error::new(
        if refusal.starts_with("error: ") { ErrorKind::Description } else { ErrorKind::Signature },
        refusal,
    )
}

fn of_key(refusal: Refusal) -> Error {
    if refusal.starts_with("error: ") {
        refused(refusal)
    } else {
        Error::new(ErrorKind::Key, refusal)
    }
}

pub(super) fn text(value: impl Into<String>) -> Vec<u8> {
    value.into().into()
}

/// The inputs of a new key or setup, from [`Signer::builder`]. See [`Setup`] for an example.
#[derive(Debug)]
#[must_use]
pub struct KeyBuilder<'a> {
    scheme: Result<Scheme, Error>,
    setup: Option<&'a Setup>,
    context: Texts,
}

impl<'a> KeyBuilder<'a> {
    /// Makes the key under this setup. Without one, a scheme that names no authority runs its own.
    pub fn setup(mut self, setup: &'a Setup) -> Self {
        self.setup = Some(setup);
        self
    }

    /// Gives a further input, such as the `identity`.
    pub fn context(mut self, name: &str, value: impl Into<String>) -> Self {
        self.context.insert(name.into(), Values::One(text(value)));
        self
    }

    /// Runs `func:keygen`.
    ///
    /// # Errors
    ///
    /// If the scheme is not written in SDL or has no such function, or an input is missing or wrong.
    pub fn generate(self) -> Result<Signer, Error> {
        let scheme = self.scheme?.require_sdl()?.clone();
        let setup = self.setup.map(|setup| &setup.inner);
        let inner = wiping_stack(|| {
            runtime::Signer::generate(scheme.program().clone(), setup, &self.context)
        })
        .map_err(of_key)?;
        Ok(Signer { scheme, state: Place::Memory(inner.first_state().into()), inner })
    }

    /// Runs `func:setup`.
    ///
    /// # Errors
    ///
    /// If the scheme has no such function, or an input is missing or wrong.
    pub fn generate_setup(self) -> Result<Setup, Error> {
        let scheme = self.scheme?.require_sdl()?.clone();
        let inner =
            wiping_stack(|| runtime::Setup::generate(scheme.program().clone(), &self.context))
                .map_err(of_key)?;
        Ok(Setup { scheme, parameters: inner.parameters().map_err(of_key)?, inner })
    }
}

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
    scheme: Sdl,
    inner: runtime::Signer,
    state: Place,
}

impl Signer {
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
        KeyBuilder { scheme: scheme.as_scheme(), setup: None, context: Texts::new() }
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
            SECRET_KEY.write(path, &self.scheme, &self.inner.public_key, &self.inner.secrets)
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
        let Stored { scheme, public, secrets } = wiping_stack(|| SECRET_KEY.read(path))?;
        let inner =
            wiping_stack(|| runtime::Signer::restore(scheme.program().clone(), secrets, public));
        let inner = inner.map_err(|why| of_key(format!("{} is damaged: {why}", path.display())))?;
        let state = match inner.first_state().is_empty() {
            true => Place::Memory(Mutex::default()),
            false => Place::Disk(StateFile::beside(path, &inner.public_key)?),
        };
        Ok(Self { scheme, inner, state })
    }

    /// Its scheme.
    pub fn scheme(&self) -> Scheme {
        Scheme(Kind::Sdl(self.scheme.clone()))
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
        let step =
            |state: &State| wiping_stack(|| self.inner.sign(&draft.0, state)).map_err(refused);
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

    /// The scheme of the records that [`aggregate`](Self::aggregate) takes: `bgls` for `shao`.
    ///
    /// # Errors
    ///
    /// If the scheme names one that is not in the catalogue.
    pub fn scheme_of_parts(&self) -> Result<Scheme, Error> {
        self.scheme.of_parts().map(Kind::Sdl).map(Scheme)
    }

    /// Verifies records, joins them, and seals the aggregate with this key.
    ///
    /// ```
    /// use sigsieve::{Draft, Signer, Verifier};
    ///
    /// let parts = ["one", "two"].map(|text| Signer::generate("bgls").unwrap().sign(&Draft::new(text)).unwrap());
    /// let sealed = Signer::generate("shao")?.aggregate(&parts)?;
    /// assert!(Verifier::new("shao")?.verify_one(&sealed).is_valid());
    /// # Ok::<(), sigsieve::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the scheme has no `func:aggregate`, a record is not valid, or the aggregate would not be.
    pub fn aggregate<'a>(
        &self,
        records: impl IntoIterator<Item = &'a Record>,
    ) -> Result<Record, Error> {
        aggregate(&self.scheme, &self.inner, records.into_iter().collect())
    }
}

/// Verifies records of an SDL scheme, and joins them into one.
///
/// ```
/// use sigsieve::{Draft, Signer};
///
/// let parts = ["one", "two"].map(|text| Signer::generate("bgls").unwrap().sign(&Draft::new(text)).unwrap());
/// assert_eq!(sigsieve::aggregate_records("bgls", &parts)?.signature().len(), 48);
/// # Ok::<(), sigsieve::Error>(())
/// ```
///
/// # Errors
///
/// If the scheme has no `func:aggregate` or that needs [a key](Signer::aggregate), a record is not
/// valid, or the aggregate would not be.
pub fn aggregate_records<'a>(
    scheme: impl AsScheme,
    records: impl IntoIterator<Item = &'a Record>,
) -> Result<Record, Error> {
    let scheme = scheme.as_scheme()?.require_sdl()?.clone();
    let description = &scheme.program().description;
    if description
        .parameters_of("aggregate")
        .any(|name| description.assigns("keygen", name) && !scheme.program().is_in_key(name))
    {
        return Err(Error::new(
            ErrorKind::Key,
            format!("an aggregate of {} is made with an aggregator's key (--key)", scheme.name()),
        ));
    }
    aggregate(
        &scheme,
        &runtime::Signer::keyless(scheme.program().clone()),
        records.into_iter().collect(),
    )
}

fn aggregate(
    scheme: &Sdl,
    signer: &runtime::Signer,
    records: Vec<&Record>,
) -> Result<Record, Error> {
    let (program, of_parts) = (scheme.program(), scheme.of_parts()?);
    if !program.description.has("aggregate") {
        let hint = if program.has_aggregates() {
            " but those that each signer adds to (sign --onto)"
        } else {
            ""
        };
        return Err(Error::new(
            ErrorKind::Setting,
            format!("{} has no aggregates{hint}", scheme.name()),
        ));
    }
    let verdicts = Verifier::builder()
        .scheme(Scheme(Kind::Sdl(of_parts.clone())))
        .threads(1)
        .build()?
        .verify(records.iter().copied());
    if let Some((index, verdict)) =
        verdicts.iter().enumerate().find(|(_, verdict)| !verdict.is_valid())
    {
        return Err(Error::new(
            ErrorKind::Signature,
            format!("the record at index {index} is {verdict}"),
        ));
    }
    Ok(scheme
        .label(wiping_stack(|| signer.aggregate(of_parts.program(), &records)).map_err(refused)?))
}

impl fmt::Debug for Signer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Signer").field("scheme", &self.scheme).finish_non_exhaustive()
    }
}
