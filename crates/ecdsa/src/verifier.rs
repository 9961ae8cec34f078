//! From records to verdicts.

use std::ops::Range;

use sigsieve_arith::Threads;
use sigsieve_arith::dsa::DsaCurve;
use sigsieve_engine::{Parts, Record, Searcher, Verdict, bad_signature, fresh_weights};

use crate::auto::{Auto, Weights, complete};
use crate::hash::digests_in_lanes;
use crate::job::Job;
use crate::prepared::Prepared;
use crate::rules::{Rules, own_key};
use crate::signers::Signers;
use crate::tables::Tables;
use crate::{Algorithm, Curve, Hash, Settings, key};

/// How records are verified. The verdicts are the same for all.
#[derive(Clone, Copy, Debug)]
pub enum Method {
    /// The fastest way.
    Auto,
    /// The standard's steps, one record at a time.
    Each,
    /// One of the paper's algorithms, with random multipliers.
    Paper(Algorithm),
}

/// Verifies on every curve, and keeps tables from batch to batch.
pub struct Verifier {
    settings: Settings,
    method: Method,
    pub(crate) auto: Auto,
}

impl Verifier {
    /// The tables that it keeps take at most `table_bytes`.
    pub fn new(settings: Settings, method: Method, table_bytes: usize, threads: Threads) -> Self {
        let auto =
            Auto { tables: Tables::new(table_bytes), searcher: Searcher::default(), threads };
        Self { settings, method, auto }
    }

    /// Says what is wrong with the pinned key, if there is one and it is no key of `curve`.
    pub fn check_pinned_key(&self, curve: Curve) -> Result<(), Verdict> {
        with_curve!(curve, C => Rules::<C>::new(curve, &self.settings).check_pinned_key())
    }

    /// Frees the tables.
    pub fn forget(&self) {
        self.auto.tables.forget();
    }

    /// The verdicts of records of one curve, each with its hash.
    pub fn verify(&self, curve: Curve, records: &[(Hash, &Record)]) -> Vec<Verdict> {
        if records.is_empty() {
            return Vec::new();
        }
        with_curve!(curve, C => {
            let rules = Rules::<C>::new(curve, &self.settings);
            match self.method {
                Method::Each => self.auto.threads.map(records, |&(hash, record)| alone(&rules, hash, record)),
                _ => self.in_batch(&rules, records, &fresh_weights),
            }
        })
    }

    pub(crate) fn in_batch<C: DsaCurve>(
        &self,
        rules: &Rules<'_, C>,
        records: &[(Hash, &Record)],
        weights: Weights<'_, C>,
    ) -> Vec<Verdict> {
        let threads = &self.auto.threads;
        let encoding = |index: usize| own_key(Parts::of(records[index].1));
        let signers = Signers::<C>::new(rules.curve, records.len(), &encoding, threads);
        let statements = |part: Range<usize>| {
            let (signers, digests) = (&signers, digests_in_lanes(&records[part.clone()]));
            part.zip(digests).map(move |(index, digest)| {
                let (hash, record) = records[index];
                rules.statement(hash, Parts::of(record), signers.key_of(index), digest.as_ref())
            })
        };
        let (mut owners, prepared) =
            threads.join(|| signers.order(), || Prepared::new(records.len(), statements, threads));
        let mut jobs = Vec::with_capacity(owners.len());
        owners.retain(|&owner| prepared.job_of(owner as usize).map(|job| jobs.push(job)).is_some());
        let decided = owners.into_iter().zip(self.decide(&jobs, weights));
        prepared.verdicts(decided.filter_map(|(owner, holds)| holds.then_some(owner as usize)))
    }

    fn decide<C: DsaCurve>(&self, jobs: &[&Job<'_, C>], weights: Weights<'_, C>) -> Vec<bool> {
        let Method::Paper(algorithm) = self.method else {
            return self.auto.decide(jobs, Some(weights));
        };
        let cleared = algorithm.clear(jobs, weights, &self.auto.threads);
        let known = cleared.into_iter().map(|is_cleared| is_cleared.then_some(true)).collect();
        complete(jobs, known, &|open| self.auto.decide(open, None))
    }
}

/// The plain definition. It uses no table and no hint.
pub(crate) fn alone<C: DsaCurve>(rules: &Rules<'_, C>, hash: Hash, record: &Record) -> Verdict {
    let record = Parts::of(record);
    let key = key::decode::<C>(rules.curve, &[own_key(record)])[0];
    match rules.statement(hash, record, &key, None) {
        Ok(statement) if statement.holds() => Verdict::Valid,
        Ok(_) => bad_signature(),
        Err(verdict) => verdict,
    }
}
