//! The fastest way for each job: its key's table, one weighted sum with its hint, or lock step.

use sigsieve_arith::Threads;
use sigsieve_arith::dsa::{DsaCurve, Windows, multiply_cost};
use sigsieve_engine::Searcher;

use crate::job::Job;
use crate::tables::{Demand, Tables};
use crate::{exact, hinted};

/// Draws so many weights, with so many bits beyond 128.
pub(crate) type Weights<'a, C> =
    &'a (dyn Fn(usize, usize) -> Vec<<C as sigsieve_arith::dsa::Radix>::Scalar> + Sync);

/// What a verifier carries from batch to batch. It affects time alone.
pub(crate) struct Auto {
    pub(crate) tables: Tables,
    pub(crate) searcher: Searcher,
    pub(crate) threads: Threads,
}

impl Auto {
    /// Whether each job holds. Jobs of one key should be neighbours. Without weights, hints are
    /// ignored and the answer is exact.
    pub(crate) fn decide<C: DsaCurve>(
        &self,
        jobs: &[&Job<'_, C>],
        weights: Option<Weights<'_, C>>,
    ) -> Vec<bool> {
        if jobs.is_empty() {
            return Vec::new();
        }
        // A hint stands in for both multiplications, and a key's table for one.
        let of_generator = Windows::all::<C>().last().map_or(0.0, Windows::use_cost::<C>);
        let plain = multiply_cost::<C>(jobs.len());
        let threads = &self.threads;
        let (with_hint, signers): (Vec<_>, Vec<_>) = threads.join(
            || jobs.iter().copied().filter(|job| job.hint.is_some()).collect(),
            || Job::by_signer(jobs).collect(),
        );
        let hints = weights
            .filter(|_| C::COFACTOR == 1 && !with_hint.is_empty())
            .map(|weights| (weights, hinted::cost(&with_hint) - of_generator))
            .filter(|&(_, cost)| cost < plain);
        let hint_cost =
            |job: &Job<'_, C>| hints.filter(|_| job.hint.is_some()).map(|(_, cost)| cost);

        let demand = |signer: &[&Job<'_, C>]| {
            let costs = signer.iter().map(|job| hint_cost(job).unwrap_or(plain));
            (signer.len(), hints.map_or(plain, |_| costs.sum::<f64>() / signer.len() as f64))
        };
        let demands = signers.iter().map(|signer| {
            let (count, otherwise) = demand(signer);
            Demand { point: signer[0].key, count, otherwise }
        });
        let plans = self.tables.plan::<C>(&demands.collect::<Vec<_>>(), threads);

        let (mut tabled, mut by_hint, mut bare) = (Vec::new(), Vec::new(), Vec::new());
        let mut routes = Vec::with_capacity(jobs.len());
        for (signer, plan) in signers.into_iter().zip(plans) {
            if let Some(table) = plan {
                tabled.push((signer, table));
                routes.resize(routes.len() + signer.len(), Route::Table);
                continue;
            }
            for &job in signer {
                let is_hinted = hint_cost(job).is_some();
                if is_hinted { &mut by_hint } else { &mut bare }.push(job);
                routes.push(if is_hinted { Route::Hint } else { Route::LockStep });
            }
        }

        let generator = self.tables.generator::<C>(jobs.len() - by_hint.len(), threads);
        let exactly = |jobs: &[&Job<'_, C>]| self.decide(jobs, None);
        let results = [
            exact::with_tables(&tabled, &generator, threads),
            hints.map_or_else(Vec::new, |(weights, _)| {
                let draw = |count| {
                    threads.map_chunks(&vec![(); count], hinted::TERMS_AT_ONCE, |part| {
                        weights(part.len(), 0)
                    })
                };
                hinted::decide(&by_hint, draw, &exactly, &self.searcher, threads)
            }),
            exact::without_tables(&bare, &generator, threads),
        ];
        let mut results = results.map(Vec::into_iter);
        routes
            .into_iter()
            .map(|route| results[route as usize].next().expect("a result for each job"))
            .collect()
    }
}

#[derive(Clone, Copy)]
enum Route {
    Table,
    Hint,
    LockStep,
}

/// Has the jobs that are still open decided by `exactly`.
pub(crate) fn complete<C: DsaCurve>(
    jobs: &[&Job<'_, C>],
    known: Vec<Option<bool>>,
    exactly: &dyn Fn(&[&Job<'_, C>]) -> Vec<bool>,
) -> Vec<bool> {
    assert_eq!(known.len(), jobs.len());
    let open = jobs.iter().zip(&known).filter(|(_, known)| known.is_none());
    let mut decided = exactly(&open.map(|(&job, _)| job).collect::<Vec<_>>()).into_iter();
    known
        .into_iter()
        .map(|known| known.or_else(|| decided.next()).expect("a result for each job"))
        .collect()
}
