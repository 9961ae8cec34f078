//! Making the allocator give freed memory back when the process nears its limit.
//!
//! mimalloc keeps freed pages for a second or more, which can double what the process holds.
//! Giving each back at once would take half as much time again.

use std::ffi::c_long;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};
use std::{fs, thread};

use mimalloc::sys::mi_option_arena_purge_min_size;

const INTERVAL: Duration = Duration::from_millis(10);
/// A trimming may have come just before a large free, or found the allocator busy.
const RETRY: Duration = Duration::from_millis(100);
/// The allocator's unit. By default it gives back only whole huge pages, of which few are free.
const LEAST_KIB: c_long = 64;

#[derive(Clone)]
pub(crate) struct Trimmer {
    limit: usize,
    /// The least size since the last trimming. A table of keys may hold it above the limit for good.
    floor: usize,
    trimmed_at: Instant,
}

/// Keeps a trimmer's thread running until it is dropped.
pub(crate) struct Watch {
    _running: Sender<()>,
}

impl Trimmer {
    pub(crate) fn new(limit: usize) -> Self {
        Self { limit, floor: 0, trimmed_at: Instant::now() }
    }

    /// Does nothing where the system does not tell a process's size.
    pub(crate) fn trim_if_due(&mut self) {
        let Some(bytes) = resident_bytes() else { return };
        // A huge page counts in full from its first byte on.
        #[cfg(target_os = "linux")]
        if bytes > self.limit / 2 {
            rustix::thread::disable_transparent_huge_pages(true).ok();
        }
        if self.is_due(bytes, self.trimmed_at.elapsed()) {
            mimalloc::option_set(mi_option_arena_purge_min_size, LEAST_KIB);
            mimalloc::collect(true);
            (self.floor, self.trimmed_at) = (resident_bytes().unwrap_or(0), Instant::now());
        }
    }

    /// Trims from a thread of its own, if one can be started and has a size to look at.
    pub(crate) fn watch(mut self) -> Option<Watch> {
        resident_bytes()?;
        let (running, stopped) = channel();
        let watch = move || {
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                self.trim_if_due();
            }
        };
        thread::Builder::new().name("sigsieve-trim".into()).spawn(watch).ok()?;
        Some(Watch { _running: running })
    }

    fn is_due(&mut self, bytes: usize, waited: Duration) -> bool {
        self.floor = self.floor.min(bytes);
        bytes > self.limit / 3 * 2 && (bytes - self.floor > self.limit / 16 || waited >= RETRY)
    }
}

fn resident_bytes() -> Option<usize> {
    process_bytes("VmRSS:")
}

/// The size after this label in the process's status, where Linux tells it.
pub fn process_bytes(label: &str) -> Option<usize> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix(label))?;
    Some(kib.split_whitespace().next()?.parse::<usize>().ok()? << 10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_is_due_near_the_limit_and_again_after_growth_or_a_while() {
        let mut trimmer = Trimmer::new(240);
        assert_eq!([160, 161].map(|bytes| trimmer.is_due(bytes, RETRY)), [false, true]);
        trimmer.floor = 1000;
        assert!(trimmer.is_due(1000, RETRY));
        let sizes = [1000, 1015, 1016, 50, 161];
        let due = sizes.map(|bytes| trimmer.is_due(bytes, INTERVAL));
        assert_eq!(due, [false, false, true, false, true]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_size_of_the_process_is_read_in_bytes() {
        let held = std::hint::black_box(vec![1_u8; 40 << 20]);
        assert!((held.len()..100 * held.len()).contains(&resident_bytes().unwrap()));
    }
}
