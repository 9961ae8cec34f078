//! An estimate of the bad rate that follows it both ways.

use std::collections::VecDeque;

/// The bad claims that the estimate rests on. Counting those, not all claims, lets a few dozen
/// forgeries outweigh any length of good history.
const REMEMBERED: usize = 24;

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    seen: u64,
    /// The values of `seen` just after the latest bad claims, and at the start of their window.
    bad: VecDeque<u64>,
    window_start: u64,
    is_deaf: bool,
}

impl History {
    /// A long good run, which nothing ends.
    pub(crate) fn deaf() -> Self {
        Self { seen: u32::MAX.into(), is_deaf: true, ..Self::default() }
    }

    pub(crate) fn record(&mut self, is_bad: bool) {
        self.seen += 1;
        if is_bad && !self.is_deaf {
            self.bad.push_back(self.seen);
            if self.bad.len() > REMEMBERED {
                self.window_start = self.bad.pop_front().unwrap_or_default();
            }
        }
    }

    /// How many good claims have come since the last bad one.
    pub(crate) fn good_run(&self) -> u64 {
        self.seen - self.bad.back().copied().unwrap_or(0)
    }

    /// The share of bad claims to expect.
    pub(crate) fn bad_rate(&self) -> f64 {
        let in_window = self.bad.len() as f64 / (self.seen - self.window_start + 1) as f64;
        // A run three times as long as the rate explains is taken as a sign that it has fallen.
        in_window.min(3.0 / self.good_run() as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_rises_and_falls_quickly() {
        let mut history = History::default();
        (0..1_000_000).for_each(|_| history.record(false));
        assert_eq!(history.bad_rate(), 0.0);
        (0..30).for_each(|_| history.record(true));
        assert!(history.bad_rate() > 0.9);
        (0..3000).for_each(|claim| history.record(claim % 100 == 99));
        assert!((0.009..0.011).contains(&history.bad_rate()));
        (0..10_000).for_each(|_| history.record(false));
        assert!(history.bad_rate() < 0.001);
    }
}
