//! The threads that a computation may use.

use std::collections::VecDeque;
use std::io;
use std::num::NonZeroUsize;
#[cfg(feature = "threads")]
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError};

#[cfg(feature = "threads")]
use rayon::prelude::*;

/// The calling thread alone (the default), or a private pool. Rayon's global pool is never used.
#[derive(Clone, Debug, Default)]
pub struct Threads {
    #[cfg(feature = "threads")]
    pool: Option<Arc<rayon::ThreadPool>>,
}

impl Threads {
    /// Starts `count` workers, or none if `count` is one or the `threads` feature is off.
    pub fn new(count: NonZeroUsize) -> io::Result<Self> {
        if count.get() > 1 {
            #[cfg(feature = "threads")]
            return rayon::ThreadPoolBuilder::new()
                .num_threads(count.get())
                .thread_name(|index| format!("sigsieve-{index}"))
                .build()
                .map(|pool| Self { pool: Some(Arc::new(pool)) })
                .map_err(io::Error::other);
        }
        Ok(Self::default())
    }

    /// How many threads compute.
    pub fn count(&self) -> usize {
        #[cfg(feature = "threads")]
        if let Some(pool) = &self.pool {
            return pool.current_num_threads();
        }
        1
    }

    /// Runs `work` on a worker, so that the maps inside it do not each have to wake the pool.
    pub fn enter<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        let task = Once::new(work);
        self.for_each(1, &|_| task.run());
        task.result()
    }

    /// Runs both, side by side if a worker is free.
    pub fn join<A: Send, B: Send>(
        &self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        let (first, second) = (Once::new(first), Once::new(second));
        self.for_each(2, &|index| if index == 0 { first.run() } else { second.run() });
        (first.result(), second.result())
    }

    /// Runs `drive` on the calling thread, with a queue whose items the workers put through `work`.
    pub fn queue<T: Send, R: Send>(
        &self,
        work: impl Fn(T) -> R + Sync,
        drive: impl FnOnce(Queue<'_, T, R>),
    ) {
        // A result is only refused when the queue has been dropped.
        let run = &|item, result: SyncSender<R>| drop(result.send(work(item)));
        // Waiting for a result runs no jobs, so a worker of any pool could hold up what it waits for.
        #[cfg(feature = "threads")]
        if let Some(pool) = self.pool.as_ref().filter(|_| rayon::current_thread_index().is_none()) {
            return pool.in_place_scope(|scope| {
                let start = |item, result| scope.spawn(move |_| run(item, result));
                drive(Queue { start: &start, results: VecDeque::new() });
            });
        }
        drive(Queue { start: run, results: VecDeque::new() });
    }

    /// Maps in order. Each item is a task of its own, so it should take microseconds or more.
    pub fn map<'a, T: Sync, R: Send>(
        &self,
        items: &'a [T],
        work: impl Fn(&'a T) -> R + Sync,
    ) -> Vec<R> {
        let work: &(dyn Fn(&'a T) -> R + Sync) = &work;
        if self.count() == 1 || items.len() <= 1 {
            return items.iter().map(work).collect();
        }
        let results: Vec<_> = items.iter().map(|_| Mutex::new(None)).collect();
        self.for_each(items.len(), &|index| put(&results[index], work(&items[index])));
        results.iter().map(take).collect()
    }

    /// As [`map`](Self::map), and each item is dropped by the thread that used it.
    pub fn map_owned<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        let slots: Vec<_> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
        self.map(&slots, |slot| work(take(slot)))
    }

    /// All parallel work goes through here untyped, so that rayon is compiled once and not for
    /// every closure on every curve.
    fn for_each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        #[cfg(feature = "threads")]
        if let Some(pool) = &self.pool {
            return pool.install(|| (0..count).into_par_iter().with_max_len(1).for_each(work));
        }
        (0..count).for_each(work);
    }

    /// Maps chunks of at most `longest` items and joins the results in order.
    pub fn map_chunks<'a, T: Sync, R: Send>(
        &self,
        items: &'a [T],
        longest: usize,
        work: impl Fn(&'a [T]) -> Vec<R> + Sync,
    ) -> Vec<R> {
        let length = items.len().div_ceil(self.count()).clamp(1, longest);
        if items.len() <= length {
            return if items.is_empty() { Vec::new() } else { work(items) };
        }
        let chunks: Vec<&[T]> = items.chunks(length).collect();
        let mut results = Vec::new();
        // Rounds keep the results that exist twice, in their chunk and joined, few.
        for round in chunks.chunks(64 * self.count()) {
            let parts = self.map(round, |chunk| work(chunk));
            if results.is_empty() {
                results.reserve(chunks.len() * parts[0].len());
            }
            parts.into_iter().for_each(|part| results.extend(part));
        }
        results
    }
}

/// Work whose results come back in the order of its items. See [`Threads::queue`].
pub struct Queue<'a, T, R> {
    start: &'a dyn Fn(T, SyncSender<R>),
    results: VecDeque<Receiver<R>>,
}

impl<T, R> Queue<'_, T, R> {
    /// Starts the work on an item. Without workers, it is done at once.
    pub fn push(&mut self, item: T) {
        let (sender, receiver) = sync_channel(1);
        (self.start)(item, sender);
        self.results.push_back(receiver);
    }

    /// Waits for the results of the older half of the items. There are none only if no item is left.
    pub fn pop_half(&mut self) -> Vec<R> {
        let half = self.results.drain(..self.results.len().div_ceil(2));
        // Each waking takes a core from a worker. When the newest is done, so are most others.
        let mut results: Vec<_> =
            half.rev().map(|result| result.recv().expect("the work does not panic")).collect();
        results.reverse();
        results
    }
}

/// A closure that is run once through a shared reference, and then its result.
struct Once<F, R>(Mutex<Option<F>>, Mutex<Option<R>>);

impl<F: FnOnce() -> R, R> Once<F, R> {
    fn new(work: F) -> Self {
        Self(Mutex::new(Some(work)), Mutex::new(None))
    }

    fn run(&self) {
        put(&self.1, take(&self.0)());
    }

    fn result(self) -> R {
        take(&self.1)
    }
}

fn put<R>(slot: &Mutex<Option<R>>, result: R) {
    *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
}

fn take<R>(slot: &Mutex<Option<R>>) -> R {
    slot.lock()
        .unwrap_or_else(PoisonError::into_inner)
        .take()
        .expect("a slot is filled, then emptied once")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_thread_computes_on_the_caller() {
        let threads = Threads::new(NonZeroUsize::MIN).unwrap();
        let seen = threads.enter(|| threads.map(&[(); 100], |()| std::thread::current().id()));
        assert_eq!(seen, [std::thread::current().id(); 100]);
    }

    #[test]
    fn a_queue_keeps_its_order_even_when_every_worker_drives_one() {
        for count in [1, 2, 5] {
            let threads = Threads::new(NonZeroUsize::new(count).unwrap()).unwrap();
            let doubled = || {
                let mut results = Vec::new();
                threads.queue(
                    |item: usize| 2 * item,
                    |mut queue| {
                        for item in 0..300 {
                            queue.push(item);
                            if item % 7 == 0 {
                                results.extend(queue.pop_half());
                            }
                        }
                        results.extend((0..10).flat_map(|_| queue.pop_half()));
                    },
                );
                results
            };
            let expected: Vec<_> = (0..600).step_by(2).collect();
            assert_eq!(doubled(), expected);
            assert_eq!(threads.map(&[(); 20], |()| doubled()), vec![expected; 20]);
        }
    }

    #[cfg(feature = "threads")]
    #[test]
    fn a_worker_of_another_pool_does_not_wait_for_a_queue() {
        let [ours, other] =
            [2; 2].map(|count| Threads::new(NonZeroUsize::new(count).unwrap()).unwrap());
        other.enter(|| {
            ours.queue(
                |()| std::thread::current().id(),
                |mut queue| {
                    queue.push(());
                    assert_eq!(queue.pop_half(), [std::thread::current().id()]);
                },
            );
        });
    }

    #[test]
    fn chunks_come_back_in_order() {
        for count in [1, 2, 5] {
            let threads = Threads::new(NonZeroUsize::new(count).unwrap()).unwrap();
            for length in [0, 1, 2, 7, 5000] {
                let items: Vec<usize> = (0..length).collect();
                assert_eq!(threads.map_chunks(&items, 3, <[usize]>::to_vec), items);
            }
        }
    }
}
