//! Aggregates of the schemes that are written in SDL.

use sigsieve_runtime as runtime;

use super::{Sdl, refused};
use crate::signing::wiping_stack;
use crate::{AsScheme, Error, ErrorKind, Record, Scheme, Signer, Verifier};

impl Signer {
    /// The scheme of the records that [`aggregate`](Self::aggregate) takes: `bgls` for `shao`.
    ///
    /// # Errors
    ///
    /// If the scheme names one that is not in the catalogue.
    pub fn scheme_of_parts(&self) -> Result<Scheme, Error> {
        Ok(self.scheme.of_parts()?.to_scheme())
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
        Joiner::sealing(self)?.join(&Vec::from_iter(records))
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
    Joiner::keyless(&scheme.as_scheme()?)?.join(&Vec::from_iter(records))
}

/// A scheme that has `func:aggregate`, with the aggregator's key if that needs one.
#[derive(Debug)]
pub struct Joiner<'a> {
    scheme: Sdl,
    of_parts: Sdl,
    key: Option<&'a Signer>,
}

impl<'a> Joiner<'a> {
    /// As [`aggregate_records`] joins.
    pub fn keyless(scheme: &Scheme) -> Result<Self, Error> {
        let scheme = scheme.require_sdl()?;
        let program = scheme.program();
        let is_secret =
            |name| program.description.assigns("keygen", name) && !program.is_in_key(name);
        if program.description.parameters_of("aggregate").any(is_secret) {
            let name = scheme.name();
            let message =
                format!("an aggregate of {name} is made with an aggregator's key (--key)");
            return Err(Error::new(ErrorKind::Key, message));
        }
        Self::new(scheme, None)
    }

    /// As [`Signer::aggregate`] joins.
    pub fn sealing(key: &'a Signer) -> Result<Self, Error> {
        Self::new(&key.scheme, Some(key))
    }

    fn new(scheme: &Sdl, key: Option<&'a Signer>) -> Result<Self, Error> {
        let program = scheme.program();
        if !program.description.has("aggregate") {
            let hint = match program.has_aggregates() {
                true => " but those that each signer adds to (sign --onto)",
                false => "",
            };
            let message = format!("{} has no aggregates{hint}", scheme.name());
            return Err(Error::new(ErrorKind::Setting, message));
        }
        Ok(Self { scheme: scheme.clone(), of_parts: scheme.of_parts()?, key })
    }

    /// The scheme of the records that it takes.
    pub fn scheme_of_parts(&self) -> Scheme {
        self.of_parts.to_scheme()
    }

    /// One bad signature would spoil the aggregate, and could no longer be found.
    fn join(&self, records: &[&Record]) -> Result<Record, Error> {
        let verifier = Verifier::builder().scheme(self.scheme_of_parts()).threads(1).build()?;
        let verdicts = verifier.verify(records.iter().copied());
        if let Some(index) = verdicts.iter().position(|verdict| !verdict.is_valid()) {
            let message = format!("the record at index {index} is {}", verdicts[index]);
            return Err(Error::new(ErrorKind::Signature, message));
        }
        self.join_verified(records)
    }

    /// Joins records that the caller has found valid in [their scheme](Self::scheme_of_parts). The
    /// aggregate is still verified.
    pub fn join_verified(&self, records: &[&Record]) -> Result<Record, Error> {
        let signer = match self.key {
            Some(key) => &key.inner,
            None => &runtime::Signer::keyless(self.scheme.program().clone()),
        };
        let joined = wiping_stack(|| signer.aggregate(self.of_parts.program(), records));
        Ok(self.scheme.label(joined.map_err(refused(ErrorKind::Signature))?))
    }
}
