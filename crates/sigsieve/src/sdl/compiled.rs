//! A batch verifier: its figures, and the forms in which it can be written.

use std::fmt;

use sigsieve_sdl::{self as sdl, Diagnostic, emit};

use super::{faulty, report};
use crate::Error;

/// A batch verifier whose proof has been checked. It prints as a report for people.
#[derive(Clone)]
pub struct Compiled(pub(super) sdl::Compiled);

impl Compiled {
    /// The schemes' names, joined by `+`. It is ASCII without spaces, and need not be a safe file name.
    pub fn name(&self) -> String {
        self.0.name()
    }

    /// The size that it was optimised for.
    pub fn batch_size(&self) -> u32 {
        self.0.goal.batch_size
    }

    /// The Miller loops of one signature of each scheme, as its file verifies it. Pairings of
    /// constants are kept, and not counted.
    pub fn single_pairings(&self) -> u64 {
        self.0.single.at(1).pairings
    }

    /// Those of a whole batch.
    pub fn batch_pairings(&self) -> u64 {
        self.0.batch.at(self.batch_size()).pairings
    }

    /// The least size at which a batch is estimated to be quicker than one by one, if there is any.
    pub fn crossover(&self) -> Option<u64> {
        self.0.crossover()
    }

    /// The estimated microseconds for one signature alone.
    pub fn single_microseconds(&self) -> f64 {
        self.0.single.time(1, &self.0.goal.costs)
    }

    /// The estimated microseconds for a whole batch of `size`.
    pub fn batch_microseconds(&self, size: u32) -> f64 {
        self.0.batch.time(size, &self.0.goal.costs)
    }

    /// Warnings and notes for the author, each of several lines.
    pub fn remarks(&self) -> Vec<String> {
        self.0.remarks.iter().map(Diagnostic::to_string).collect()
    }

    /// The report as one JSON object.
    pub fn to_json(&self) -> String {
        report::json(&self.0).to_string()
    }

    /// The SDL with the functions `membership`, `dividenconquer` and `batchverify` added.
    ///
    /// # Errors
    ///
    /// If the verifier has something that cannot be written in that form.
    pub fn sdl(&self) -> Result<String, Error> {
        emit::sdl(&self.0).map_err(faulty)
    }

    /// The proof, as a LaTeX document.
    pub fn latex(&self) -> String {
        emit::latex(&self.0)
    }

    /// The proof, in Markdown with TeX for its formulas.
    pub fn markdown(&self) -> String {
        emit::markdown(&self.0)
    }

    /// The proof as JSON, for [`check_proof`](crate::check_proof).
    pub fn certificate(&self) -> String {
        serde_json::to_string(&self.0.certificate).expect("a certificate is JSON") + "\n"
    }
}

impl fmt::Display for Compiled {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        report::write(&self.0, formatter)
    }
}

impl fmt::Debug for Compiled {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Compiled").field("name", &self.name()).finish_non_exhaustive()
    }
}
