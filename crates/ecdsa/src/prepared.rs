//! The jobs of a batch, and the verdicts of the records that have none.

use std::ops::Range;

use sigsieve_arith::Threads;
use sigsieve_arith::dsa::DsaCurve;
use sigsieve_engine::{Verdict, bad_signature};

use crate::job::{Job, Statement};

/// Records whose `s` are inverted together.
const RECORDS_AT_ONCE: usize = 512;

/// Rejections are kept apart, so that the one thread that lists the jobs need not read them.
struct Part<'a, C: DsaCurve> {
    jobs: Vec<Job<'a, C>>,
    /// With the number of each record, ascending.
    rejected: Vec<(usize, Verdict)>,
}

pub(crate) struct Prepared<'a, C: DsaCurve> {
    parts: Vec<Part<'a, C>>,
    count: usize,
}

impl<'a, C: DsaCurve> Prepared<'a, C> {
    /// `state` gives the statement or the verdict of each record in a range.
    pub(crate) fn new<I: Iterator<Item = Result<Statement<'a, C>, Verdict>>>(
        count: usize,
        state: impl Fn(Range<usize>) -> I + Sync,
        threads: &Threads,
    ) -> Self {
        let starts: Vec<_> = (0..count).step_by(RECORDS_AT_ONCE).collect();
        let parts = threads.map(&starts, |&start| {
            let records = start..count.min(start + RECORDS_AT_ONCE);
            let (mut statements, mut rejected) = (Vec::with_capacity(records.len()), Vec::new());
            for (record, statement) in records.clone().zip(state(records)) {
                match statement {
                    Ok(statement) => statements.push(statement),
                    Err(verdict) => rejected.push((record, verdict)),
                }
            }
            Part { jobs: Statement::jobs(&statements), rejected }
        });
        Self { parts, count }
    }

    pub(crate) fn job_of(&self, record: usize) -> Option<&Job<'a, C>> {
        let Part { jobs, rejected } = &self.parts[record / RECORDS_AT_ONCE];
        let rejected_before = rejected.binary_search_by_key(&record, |entry| entry.0).err()?;
        Some(&jobs[record % RECORDS_AT_ONCE - rejected_before])
    }

    /// The verdict of each record, given those whose jobs hold.
    pub(crate) fn verdicts(self, valid: impl Iterator<Item = usize>) -> Vec<Verdict> {
        let mut is_valid = vec![false; self.count];
        valid.for_each(|record| is_valid[record] = true);
        let verdict = |is_valid| if is_valid { Verdict::Valid } else { bad_signature() };
        let mut verdicts: Vec<_> = is_valid.into_iter().map(verdict).collect();
        for (record, verdict) in self.parts.into_iter().flat_map(|part| part.rejected) {
            verdicts[record] = verdict;
        }
        verdicts
    }
}
