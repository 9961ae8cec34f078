//! The threads that a computation may use.

use std::io;
use std::num::NonZeroUsize;
#[cfg(feature = "threads")]
use std::sync::Arc;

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
        #[cfg(feature = "threads")]
        if let Some(pool) = &self.pool {
            return pool.install(work);
        }
        work()
    }

    /// Runs both, side by side if a worker is free.
    pub fn join<A: Send, B: Send>(
        &self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        #[cfg(feature = "threads")]
        if let Some(pool) = &self.pool {
            return pool.join(first, second);
        }
        (first(), second())
    }

    /// Runs `background` on the workers while the calling thread runs `here`.
    pub fn beside<R: Send>(&self, background: impl FnOnce() -> R + Send, here: impl FnOnce()) -> R {
        #[cfg(feature = "threads")]
        if let Some(pool) = &self.pool {
            let mut result = None;
            pool.in_place_scope(|scope| {
                scope.spawn(|_| result = Some(background()));
                here();
            });
            return result.expect("a scope waits for its tasks");
        }
        here();
        background()
    }

    /// Maps in order. Each item is a task of its own, so it should take microseconds or more.
    pub fn map<'a, T: Sync, R: Send>(
        &self,
        items: &'a [T],
        work: impl Fn(&'a T) -> R + Sync,
    ) -> Vec<R> {
        #[cfg(feature = "threads")]
        if let Some(pool) = self.pool.as_ref().filter(|_| items.len() > 1) {
            return pool.install(|| items.par_iter().with_max_len(1).map(&work).collect());
        }
        items.iter().map(work).collect()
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
        let mut results = Vec::with_capacity(items.len());
        // Rounds keep the results that exist twice, in their chunk and joined, few.
        for round in chunks.chunks(64 * self.count()) {
            self.map(round, |chunk| work(chunk)).into_iter().for_each(|part| results.extend(part));
        }
        results
    }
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
