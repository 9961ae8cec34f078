//! Verifying, with verdicts that can be linked, opened and listed.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::thread;

use pyo3::prelude::*;
use pyo3::types::PyMapping;
use sigsieve::group::{self as library, Context, Item};
use sigsieve::unstable::reject;
use sigsieve::{Reader, Reason, Record, Verdict};

use super::keys::GroupKey;
use super::member::{Demands, MemberKey};
use super::{Data, lock};
use crate::batch::Entry;
use crate::dicts::DictReader;
use crate::error::{OrRaise, error, wrong_type};
use crate::verdict;
use crate::waiting::interruptibly;

const RECORDS_AT_ONCE: usize = 4096;

/// What a `GroupVerdict` holds if it is valid.
#[pyclass(module = "sigsieve._native", frozen)]
struct Verified(library::Verified);

#[pymethods]
impl Verified {
    fn pseudonym(&self) -> PyResult<Vec<u8>> {
        Ok(self.0.pseudonym().or_raise()?.as_bytes().into())
    }

    fn judge(&self, evidence: Data) -> PyResult<Vec<u8>> {
        Ok(self.0.judge(&evidence.0).or_raise()?.as_bytes().into())
    }
}

/// An argument that is a valid `GroupVerdict`.
pub(super) struct Valid(pub(super) library::Verified);

impl FromPyObject<'_, '_> for Valid {
    type Error = PyErr;

    fn extract(verdict: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let Some(require_valid) = verdict.getattr_opt("_require_valid")? else {
            return Err(wrong_type("this must be a verdict of a group's Verifier", &verdict));
        };
        Ok(Self(require_valid.call0()?.cast::<Verified>()?.get().0.clone()))
    }
}

/// Verifies the signatures of one group in one epoch, under the verifier's own demands.
///
/// It reads only the message and the signature of a record. Later changes to `revoked` count.
#[pyclass(module = "sigsieve.group", frozen)]
pub(crate) struct Verifier {
    group: library::GroupKey,
    context: Context,
    revoked: Option<Py<RevocationList>>,
    threads: NonZeroUsize,
}

#[pymethods]
impl Verifier {
    #[new]
    #[pyo3(signature = (group, /, *, base=None, signature_list=None, revoked=None, threads=None))]
    fn new(
        py: Python<'_>,
        group: &GroupKey,
        base: Option<&str>,
        signature_list: Option<Data>,
        revoked: Option<Py<RevocationList>>,
        threads: Option<isize>,
    ) -> PyResult<Self> {
        let threads = match threads {
            None => thread::available_parallelism().ok(),
            Some(count) => usize::try_from(count).ok().and_then(NonZeroUsize::new),
        };
        let verifier = Self {
            context: Demands { base, nonce: None, signature_list }.context(&group.0)?,
            group: group.0.clone(),
            revoked,
            threads: threads.ok_or_else(|| error("threads must be positive"))?,
        };
        verifier.current(py, 1).map(|_| verifier)
    }

    /// One verdict for each dict, in order.
    #[pyo3(signature = (records, /, *, nonce=None))]
    fn verify<'py>(
        &self,
        records: &Bound<'py, PyAny>,
        nonce: Option<&str>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if records.cast::<PyMapping>().is_ok() {
            return Err(wrong_type("records must be an iterable of dicts", records));
        }
        let (py, mut records, rules) = (records.py(), records.try_iter()?.fuse(), Reader::new());
        let context = nonce.into_iter().fold(self.context.clone(), Context::with_nonce);
        context.check(&self.group).or_raise()?;
        let (module, mut reader) = (py.import("sigsieve._verdicts")?, DictReader::new(&rules));
        let (class, mut verdicts) = (module.getattr("GroupVerdict")?, Vec::new());
        loop {
            let batch = records.by_ref().take(RECORDS_AT_ONCE);
            let batch = batch.map(|record| Ok(reader.read(&record?)?.and_then(with_one_message)));
            let batch = batch.collect::<PyResult<Vec<_>>>()?;
            if batch.is_empty() {
                return module.call_method1("Verdicts", (verdicts,));
            }
            let (verifier, context) = (self.current(py, batch.len())?, context.clone());
            for result in interruptibly(py, move || verify(&verifier, batch, &context))? {
                let (verdict, verified) = match result {
                    Ok(verified) => (Verdict::Valid, Some(Verified(verified))),
                    Err(verdict) => (verdict, None),
                };
                let (name, reason, detail) = verdict::fields(&verdict);
                verdicts.push(class.call1((name, reason, detail, verified))?);
            }
        }
    }
}

impl Verifier {
    /// The key keeps the tables. Threads last for one batch, so a `fork` leaves none behind.
    fn current(&self, py: Python<'_>, records: usize) -> PyResult<library::Verifier> {
        let threads =
            NonZeroUsize::new(records).map_or(self.threads, |most| most.min(self.threads));
        let build = || {
            let verifier = library::Verifier::new(&self.group).with_threads(threads)?;
            let mut lists = self.revoked.iter().map(|revoked| lock(&revoked.get().list).clone());
            lists.try_fold(verifier, library::Verifier::with_list)
        };
        py.detach(build).or_raise()
    }
}

fn with_one_message(record: Record) -> Entry {
    let count = record.messages().len();
    match count {
        1 => Ok(record),
        0 => Err(reject(Reason::MissingField, "message is missing")),
        _ => Err(reject(Reason::ConflictingFields, "a group signature has one message")),
    }
}

fn verify(
    verifier: &library::Verifier,
    batch: Vec<Entry>,
    context: &Context,
) -> Vec<Result<library::Verified, Verdict>> {
    let items = batch.iter().flatten().flat_map(|record| {
        record.messages().map(|message| Item::new(message, record.signature(), context))
    });
    let mut results = verifier.verify_batch(&items.collect::<Vec<_>>()).into_iter();
    let result = |entry: Entry| entry.and_then(|_| results.next().expect("a result for each item"));
    batch.into_iter().map(result).collect()
}

/// A verifier's list of leaked keys, revocation tokens and pseudonyms. It holds in every epoch.
#[pyclass(module = "sigsieve.group", frozen)]
pub(crate) struct RevocationList {
    pub(super) list: Mutex<library::RevocationList>,
}

#[pymethods]
impl RevocationList {
    #[new]
    #[pyo3(signature = (group, /))]
    fn new(group: &GroupKey) -> Self {
        Self { list: library::RevocationList::new(&group.0).into() }
    }

    #[staticmethod]
    #[pyo3(signature = (data, group, /))]
    fn from_bytes(data: Data, group: &GroupKey) -> PyResult<Self> {
        Ok(Self { list: library::RevocationList::from_bytes(&data.0, &group.0).or_raise()?.into() })
    }

    fn __bytes__(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| lock(&self.list).to_bytes())
    }

    fn __len__(&self, py: Python<'_>) -> usize {
        py.detach(|| lock(&self.list).len())
    }

    /// Refuses a leaked key under every base. `group` is the verifier's own key of its epoch.
    fn add_key(&self, py: Python<'_>, group: &GroupKey, leaked: &MemberKey) -> PyResult<()> {
        py.detach(|| lock(&self.list).add_key(&group.0, &leaked.0)).or_raise()
    }

    /// Refuses the author of a valid signature under that signature's base.
    fn add_pseudonym(&self, py: Python<'_>, verdict: Valid) -> PyResult<()> {
        py.detach(|| lock(&self.list).add_pseudonym(&verdict.0)).or_raise()
    }
}
