//! Deciding jobs with no randomness: compute each `u₁·G + u₂·Q`, and look at its `x`.
//!
//! Bad jobs take no longer than good ones, unless they are crafted to make vector kernels decline.

use sigsieve_arith::Threads;
use sigsieve_arith::cpu::prefetch;
use sigsieve_arith::dsa::{DsaCurve, Sums, Table, multiply_each};
use sigsieve_arith::msm::runs;

use crate::job::Job;
use crate::tables::Planned;

/// Jobs that advance in lock step when their keys have no tables.
const LANES: usize = 1024;
/// The jobs of one task when they have.
const TABLED_AT_ONCE: usize = 512;

/// Jobs of one key, and its table.
pub(crate) type Tabled<'a, C> = (&'a [&'a Job<'a, C>], Planned<C>);

/// Whether each job holds, signer after signer. A table is used while it is fresh in the cache.
pub(crate) fn with_tables<C: DsaCurve>(
    signers: &[Tabled<'_, C>],
    generator: &Table<C>,
    threads: &Threads,
) -> Vec<bool> {
    let counts = signers.iter().map(|(jobs, _)| jobs.len());
    // Each piece pays for its own inversions, so only a short batch has them shortened for the threads.
    let piece = counts.clone().sum::<usize>().div_ceil(threads.count()).clamp(1, TABLED_AT_ONCE);
    let tasks = runs(counts, TABLED_AT_ONCE);
    let results = threads.map(&tasks, |task| {
        let signers = &signers[task.clone()];
        let tables: Vec<_> =
            signers.iter().map(|(jobs, table)| table.fetch(jobs[0].key, threads)).collect();
        let decide = |pairs: &[(&Job<'_, C>, &Table<C>)]| {
            finish(pairs.iter().copied(), generator, |sums, job, table| {
                sums.add_multiple(table, job.u2)
            })
        };
        if let ([(jobs, _)], [table]) = (signers, &tables[..]) {
            // A signer with many jobs is a task by itself, whose list is made a piece at a time.
            return in_pieces(jobs, piece, threads, |jobs| {
                decide(&jobs.iter().map(|&job| (job, &**table)).collect::<Vec<_>>())
            });
        }
        let pairs = signers.iter().zip(&tables);
        let pairs: Vec<_> = pairs
            .flat_map(|((jobs, _), table)| jobs.iter().map(move |&job| (job, &**table)))
            .collect();
        in_pieces(&pairs, piece, threads, decide)
    });
    results.concat()
}

fn in_pieces<T: Sync>(
    items: &[T],
    length: usize,
    threads: &Threads,
    decide: impl Fn(&[T]) -> Vec<bool> + Sync,
) -> Vec<bool> {
    threads.map(&items.chunks(length).collect::<Vec<_>>(), |piece| decide(piece)).concat()
}

/// Whether each job holds.
pub(crate) fn without_tables<C: DsaCurve>(
    jobs: &[&Job<'_, C>],
    generator: &Table<C>,
    threads: &Threads,
) -> Vec<bool> {
    // Equal shares, so that the last is not too short for lock step and no thread waits for it.
    let shares = jobs.len().div_ceil(LANES).next_multiple_of(threads.count());
    threads.map_chunks(jobs, jobs.len().div_ceil(shares.max(1)).max(1), |jobs| {
        let (keys, scalars): (Vec<_>, Vec<_>) = jobs.iter().map(|job| (*job.key, job.u2)).unzip();
        let products = multiply_each::<C>(&keys, &scalars);
        finish(jobs.iter().copied().zip(&products), generator, |sums, _, product| {
            sums.add(product, false)
        })
    })
}

/// Adds `u₁·G` to what `add_of_key` contributes to each job, and compares.
fn finish<'a, C: DsaCurve, T>(
    jobs: impl Iterator<Item = (&'a Job<'a, C>, T)> + Clone,
    generator: &'a Table<C>,
    add_of_key: impl Fn(&mut Sums<'a, C>, &Job<'a, C>, T),
) -> Vec<bool> {
    // Jobs lie in the order of the input, so those of one signer are scattered.
    jobs.clone().for_each(|(job, _)| prefetch(job));
    // Keys seldom have many more windows than the generator.
    let terms = jobs.size_hint().0.min(TABLED_AT_ONCE) * 3 * generator.windows().count();
    let (mut sums, mut points) = (Sums::with_capacity(terms), Vec::new());
    for (job, of_key) in jobs.clone() {
        if sums.is_full() {
            points.extend(sums.take());
        }
        sums.add_multiple(generator, job.u1);
        add_of_key(&mut sums, job, of_key);
        sums.close();
    }
    points.extend(sums.take());
    jobs.zip(&points).map(|((job, _), point)| job.matches(point)).collect()
}
