//! Secret keys.

use std::path::PathBuf;

use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyMapping};
use sigsieve::unstable::Secret;
use sigsieve::{Draft, Encoding, KeyBuilder, Reader, Record, Signer};

use super::{Setup, key_builder};
use crate::arguments::{self, Input};
use crate::dicts::{DictReader, to_dict};
use crate::error::{OrRaise, error};
use crate::fork::ProcessBound;
use crate::scheme::{self, Scheme};

/// A secret key of any scheme. It signs in constant time, is wiped when it is dropped, and is never
/// printed or pickled.
#[pyclass(module = "sigsieve")]
pub(crate) struct SecretKey {
    secret: Secret,
    /// While a period or a counter is in memory alone, the one process that may advance it.
    unsaved_state: Option<ProcessBound<()>>,
}

impl SecretKey {
    fn new(secret: Secret, allow_weak: bool) -> PyResult<Self> {
        let scheme = secret.scheme();
        if scheme.is_weak() && !allow_weak {
            return Err(error(format!("{scheme} has less than 112 bits of strength (allow_weak)")));
        }
        Ok(Self { secret, unsaved_state: None })
    }

    fn standard(&self, what: &str) -> PyResult<&sigsieve::SecretKey> {
        match &self.secret {
            Secret::Standard(key) => Ok(key),
            Secret::Sdl(signer) => Err(error(format!("{} has no {what}", signer.scheme()))),
        }
    }

    /// The key of a scheme in SDL.
    pub(super) fn signer(&self) -> PyResult<Option<&Signer>> {
        if self.unsaved_state.as_ref().is_some_and(|state| state.get().is_none()) {
            return Err(PyRuntimeError::new_err(
                "this key has a period or a counter that its parent process would repeat; save it before the fork",
            ));
        }
        Ok(if let Secret::Sdl(signer) = &self.secret { Some(signer) } else { None })
    }
}

#[pymethods]
impl SecretKey {
    /// A new key from the operating system's random source.
    #[staticmethod]
    #[pyo3(signature = (scheme, *, setup=None, context=None, allow_weak=false))]
    fn generate(
        scheme: &Bound<'_, PyAny>,
        setup: Option<&Bound<'_, Setup>>,
        context: Option<&Bound<'_, PyMapping>>,
        allow_weak: bool,
    ) -> PyResult<Self> {
        let (py, scheme) = (scheme.py(), scheme::resolve(scheme)?);
        if scheme.sdl().is_none() {
            if setup.is_some() || context.is_some() {
                return Err(error(format!("{scheme} has no setup and no context")));
            }
            let key = py.detach(|| sigsieve::SecretKey::generate(scheme)).or_raise()?;
            return Self::new(Secret::Standard(key), allow_weak);
        }
        let setup = setup.map(|setup| &setup.get().0);
        let builder = setup.into_iter().fold(key_builder(&scheme, context)?, KeyBuilder::setup);
        let signer = py.detach(|| builder.generate()).or_raise()?;
        let unsaved_state = signer.has_state().then(|| ProcessBound::new(()));
        Ok(Self { secret: Secret::Sdl(signer.into()), unsaved_state })
    }

    /// The key of BLS or ECDSA that at least 32 secret bytes determine.
    #[staticmethod]
    #[pyo3(signature = (scheme, material, *, allow_weak=false))]
    fn derive(scheme: &Bound<'_, PyAny>, material: &[u8], allow_weak: bool) -> PyResult<Self> {
        let key = sigsieve::SecretKey::derive(standard_scheme(scheme)?, material);
        Self::new(Secret::Standard(key.or_raise()?), allow_weak)
    }

    /// Reads what `to_bytes` wrote.
    #[staticmethod]
    #[pyo3(signature = (scheme, secret, *, allow_weak=false))]
    fn from_bytes(scheme: &Bound<'_, PyAny>, secret: &[u8], allow_weak: bool) -> PyResult<Self> {
        let key = sigsieve::SecretKey::from_bytes(standard_scheme(scheme)?, secret);
        Self::new(Secret::Standard(key.or_raise()?), allow_weak)
    }

    /// The secret of BLS or ECDSA, as a big-endian integer. Python cannot wipe this copy.
    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &self.standard("keys as bytes; save one to a file")?.to_bytes()))
    }

    /// Reads what `save` or `sigsieve keygen` wrote.
    #[staticmethod]
    #[pyo3(signature = (path, *, allow_weak=false))]
    fn open(py: Python<'_>, path: PathBuf, allow_weak: bool) -> PyResult<Self> {
        Self::new(py.detach(|| sigsieve_cli::read_secret(&path)).or_raise()?, allow_weak)
    }

    /// Writes a new file that only its owner can read. A period or a counter moves to a second file,
    /// with `.state` added to the name.
    fn save(&mut self, path: PathBuf) -> PyResult<()> {
        self.signer()?;
        self.secret.save(&path).or_raise()?;
        self.unsaved_state = None;
        Ok(())
    }

    /// Its scheme.
    #[getter]
    fn scheme(&self) -> Scheme {
        Scheme(self.secret.scheme())
    }

    /// The public key.
    #[getter]
    fn public_key(&self) -> &[u8] {
        self.secret.public_key()
    }

    /// Signs `message`, and returns the whole record.
    ///
    /// `dst` is for BLS. The others are for schemes in SDL: further inputs, the other keys of a ring,
    /// and the record of an aggregate to add to.
    #[pyo3(signature = (message, *, dst=None, context=None, ring=None, onto=None))]
    fn sign<'py>(
        &self,
        message: &Bound<'py, PyAny>,
        dst: Option<&Bound<'py, PyAny>>,
        context: Option<&Bound<'py, PyMapping>>,
        ring: Option<Vec<Bound<'py, PyAny>>>,
        onto: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (py, message) = (message.py(), arguments::bytes("a message", message)?);
        let record = match self.signer()? {
            Some(signer) if dst.is_none() => {
                let draft = draft(message, context, &ring.unwrap_or_default(), onto)?;
                py.detach(|| signer.sign(&draft)).or_raise()?
            }
            None if context.is_some() || ring.is_some() || onto.is_some() => {
                let scheme = self.secret.scheme();
                return Err(error(format!("{scheme} takes none of context, ring and onto")));
            }
            _ => under_tag(py, self.standard("dst")?, dst, |key| Ok(key.signed_record(&message)))?,
        };
        to_dict(py, &record)
    }

    /// A record that proves possession of this key, for a verifier with `possession=True`.
    #[pyo3(signature = (*, dst=None))]
    fn prove_possession<'py>(
        &self,
        py: Python<'py>,
        dst: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let key = self.standard("proofs of possession")?;
        let proof =
            under_tag(py, key, dst, |key| key.prove_possession().map(Record::from_signature))?;
        to_dict(py, &proof.with_scheme(key.scheme().name()).with_key(key.public_key()))
    }

    fn __repr__(&self) -> String {
        format!("<sigsieve.SecretKey of {}>", self.secret.scheme())
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(PyTypeError::new_err("a secret key is never pickled or copied; save it to a file"))
    }
}

fn standard_scheme(scheme: &Bound<'_, PyAny>) -> PyResult<sigsieve::Scheme> {
    let scheme = scheme::resolve(scheme)?;
    match scheme.sdl() {
        Some(_) => Err(error(format!("a key of {scheme} can only be generated or opened"))),
        None => Ok(scheme),
    }
}

fn under_tag(
    py: Python<'_>,
    key: &sigsieve::SecretKey,
    dst: Option<&Bound<'_, PyAny>>,
    sign: impl FnOnce(&sigsieve::SecretKey) -> Result<Record, sigsieve::Error> + Send,
) -> PyResult<Record> {
    let dst = dst.map(arguments::tag).transpose()?;
    let signed = py.detach(|| match dst {
        Some(dst) => {
            sign(&sigsieve::SecretKey::from_bytes(key.scheme(), &key.to_bytes())?.with_dst(dst)?)
        }
        None => sign(key),
    });
    signed.or_raise()
}

fn draft(
    message: Vec<u8>,
    context: Option<&Bound<'_, PyMapping>>,
    ring: &[Bound<'_, PyAny>],
    onto: Option<&Bound<'_, PyAny>>,
) -> PyResult<Draft> {
    let ring = ring.iter().map(|key| arguments::public_key(key, Encoding::Hex));
    let mut draft = Draft::new(message).ring(ring.collect::<PyResult<Vec<_>>>()?);
    for (name, input) in arguments::context(context)? {
        draft = match input {
            Input::One(value) => draft.context(&name, value),
            Input::List(values) => draft.context_list(&name, values),
        };
    }
    let Some(onto) = onto else { return Ok(draft) };
    match DictReader::new(&Reader::new()).read(onto)? {
        Ok(aggregate) => Ok(draft.onto(&aggregate)),
        Err(verdict) => Err(error(format!("the aggregate so far is {verdict}"))),
    }
}
