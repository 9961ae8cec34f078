//! From records to verdicts.

use sigsieve_arith::Threads;
use sigsieve_arith::dsa::DsaCurve;
use sigsieve_engine::{Parts, Record, Searcher, Verdict, bad_signature, fresh_weights};

use crate::auto::{Auto, Weights, complete};
use crate::job::{Job, Statement};
use crate::rules::{Rules, own_key};
use crate::signers::Signers;
use crate::tables::Tables;
use crate::{Algorithm, Curve, Hash, Settings, key};

/// Records whose `s` are inverted together.
const RECORDS_AT_ONCE: usize = 512;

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
        let encodings: Vec<_> =
            records.iter().map(|(_, record)| own_key(Parts::of(record))).collect();
        let signers = Signers::<C>::new(rules.curve, &encodings, threads);
        let starts: Vec<_> = (0..records.len()).step_by(RECORDS_AT_ONCE).collect();
        let prepared = threads.map(&starts, |&start| {
            let chunk = records.iter().enumerate().skip(start).take(RECORDS_AT_ONCE);
            let statement = |(index, &(hash, record))| {
                rules.statement(hash, Parts::of(record), signers.key_of(index))
            };
            Statement::jobs(chunk.map(statement).collect())
        });

        let mut verdicts = vec![bad_signature(); records.len()];
        let (mut jobs, mut owners) =
            (Vec::with_capacity(records.len()), Vec::with_capacity(records.len()));
        for index in signers.order().into_iter().map(|index| index as usize) {
            match &prepared[index / RECORDS_AT_ONCE][index % RECORDS_AT_ONCE] {
                Ok(job) => {
                    jobs.push(job);
                    owners.push(index);
                }
                Err(verdict) => verdicts[index].clone_from(verdict),
            }
        }
        for (index, _) in
            owners.into_iter().zip(self.decide(&jobs, weights)).filter(|&(_, holds)| holds)
        {
            verdicts[index] = Verdict::Valid;
        }
        verdicts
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
    match rules.statement(hash, record, &key) {
        Ok(statement) if statement.holds() => Verdict::Valid,
        Ok(_) => bad_signature(),
        Err(verdict) => verdict,
    }
}
