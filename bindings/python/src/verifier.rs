//! A verifier's settings, and its three kinds of input.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyMapping};
use sigsieve::unstable::options;
use sigsieve::{Builder, Encoding, KeyTable, Method, Reader, SignatureFormat};

use crate::arguments::{self, Input, choice};
use crate::arrow::{self, VerdictTable};
use crate::batch::Batch;
use crate::dicts::DictReader;
use crate::error::{OrRaise, error};
use crate::fork::ProcessBound;
use crate::{scheme, verdict};

#[pyclass(module = "sigsieve._native", frozen)]
pub(crate) struct Verifier {
    builder: Builder,
    pub(crate) reader: Reader,
    /// Locked only under the GIL, and so never during a `fork`.
    built: Mutex<ProcessBound<Arc<sigsieve::Verifier>>>,
}

impl Verifier {
    /// A forked child builds its own.
    pub(crate) fn in_this_process(&self, _: Python<'_>) -> PyResult<Arc<sigsieve::Verifier>> {
        let mut built = self.built.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(verifier) = built.get() {
            return Ok(verifier.clone());
        }
        let verifier = Arc::new(self.builder.clone().build().or_raise()?);
        *built = ProcessBound::new(verifier.clone());
        Ok(verifier)
    }
}

#[pymethods]
impl Verifier {
    /// `settings` has the arguments of the package's `Verifier`.
    #[new]
    fn new(settings: Bound<'_, PyDict>) -> PyResult<Self> {
        let (py, settings) = (settings.py(), Settings(settings));
        let encoding = arguments::encoding(&settings.required::<String>("encoding")?)?;
        let mut reader = Reader::new().encoding(encoding);
        for (field, name) in settings.required::<Vec<(String, String)>>("columns")? {
            let mapped = reader.column(&field, &name);
            reader = mapped.map_err(|cause| error(format!("columns[{field:?}]: {cause}")))?;
        }
        let builder = settings.pins(settings.rules()?, encoding)?;
        let built = py.detach(|| builder.clone().build()).or_raise()?;
        Ok(Self { builder, reader, built: Mutex::new(ProcessBound::new(built.into())) })
    }

    fn verify<'py>(&self, records: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        let (py, mut records) = (records.py(), records.try_iter()?.fuse());
        let (mut reader, verdicts) = (DictReader::new(&self.reader), PyList::empty(py));
        loop {
            let mut batch = Batch::new(&self.in_this_process(py)?);
            while !batch.is_full()
                && let Some(record) = records.next()
            {
                batch.push(reader.read(&record?)?);
            }
            if batch.is_empty() {
                return Ok(verdicts);
            }
            for one in batch.verify(py)? {
                verdicts.append(verdict::to_python(py, &one)?)?;
            }
        }
    }

    fn verify_arrow(&self, table: &Bound<'_, PyAny>) -> PyResult<VerdictTable> {
        arrow::verify(&self.in_this_process(table.py())?, options(&self.reader), table)
    }

    /// The field that each column of a table gives.
    fn fields_under(&self, headings: Vec<String>) -> PyResult<Vec<Option<&'static str>>> {
        let slots = options(&self.reader).slots_under(&headings).map_err(arrow::unusable)?;
        Ok(slots.into_iter().map(|slot| slot.map(|slot| slot.name())).collect())
    }
}

struct Settings<'py>(Bound<'py, PyDict>);

impl<'py> Settings<'py> {
    fn required<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<T> {
        self.0.as_any().get_item(name)?.extract::<T>().map_err(|cause| {
            PyTypeError::new_err(format!("{name}: {}", cause.into().value(self.0.py())))
        })
    }

    fn object(&self, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.required(name)
    }

    fn rules(&self) -> PyResult<Builder> {
        let methods = [("auto", Method::Auto), ("each", Method::Each)];
        let mut builder = sigsieve::Verifier::builder()
            .keys_proven(self.required("keys_proven")?)
            .possession(self.required("possession")?)
            .allow_weak(self.required("allow_weak")?)
            .prehashed(self.required("prehashed")?)
            .low_s(self.required("low_s")?)
            .method(choice("method", &self.required::<String>("method")?, &methods)?);
        if let Some(dst) = self.object("dst")? {
            builder = builder.dst(arguments::tag(&dst)?);
        }
        if let Some(word) = self.required::<Option<String>>("signature_format")? {
            let formats = [("raw", SignatureFormat::Raw), ("der", SignatureFormat::Der)];
            builder = builder.signature_format(choice("signature_format", &word, &formats)?);
        }
        let positive = |name| match self.required::<Option<isize>>(name)? {
            Some(..=0) => Err(error(format!("{name} must be positive"))),
            number => Ok(number.map(isize::unsigned_abs)),
        };
        builder = positive("threads")?.into_iter().fold(builder, Builder::threads);
        Ok(positive("memory")?.into_iter().fold(builder, Builder::memory))
    }

    fn pins(&self, mut builder: Builder, encoding: Encoding) -> PyResult<Builder> {
        if let Some(scheme) = self.object("scheme")? {
            builder = builder.scheme(scheme::resolve(&scheme)?);
        }
        if let Some(key) = self.object("key")? {
            builder = builder.key(arguments::public_key(&key, encoding)?);
        }
        if let Some(keys) = self.object("keys")? {
            builder = builder.keys(key_table(&keys, encoding)?);
        }
        let list = |name| self.object(name)?.map(|list| arguments::bytes(name, &list)).transpose();
        builder = list("revoked")?.into_iter().fold(builder, Builder::revocation_list);
        builder = list("signature_list")?.into_iter().fold(builder, Builder::signature_list);
        let context = self.required::<Option<Bound<'py, PyMapping>>>("context")?;
        let pin = |builder: Builder, (name, input): (String, _)| match input {
            Input::One(value) => builder.context(&name, value),
            Input::List(values) => builder.context_list(&name, values),
        };
        Ok(arguments::context(context.as_ref())?.into_iter().fold(builder, pin))
    }
}

/// From the contents of a file, or from pairs of a name and a key.
fn key_table(keys: &Bound<'_, PyAny>, encoding: Encoding) -> PyResult<KeyTable> {
    if let Ok(contents) = keys.extract::<&[u8]>() {
        let table = KeyTable::read(contents, encoding);
        return table.map_err(|cause| error(format!("cannot read the file of keys: {cause}")));
    }
    let mut table = KeyTable::new();
    for (name, key) in keys.extract::<Vec<(Option<String>, Bound<'_, PyAny>)>>()? {
        table.insert(name.as_deref(), arguments::public_key(&key, encoding)?).or_raise()?;
    }
    Ok(table)
}
