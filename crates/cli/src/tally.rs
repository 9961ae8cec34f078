//! Counting verdicts.

use sigsieve::Verdict;

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) valid: u64,
    pub(crate) invalid: u64,
    pub(crate) malformed: u64,
}

impl Tally {
    pub(crate) fn add(&mut self, verdict: &Verdict) {
        match verdict {
            Verdict::Valid => self.valid += 1,
            Verdict::Invalid(_) => self.invalid += 1,
            _ => self.malformed += 1,
        }
    }

    pub(crate) fn join(&mut self, other: &Self) {
        self.valid += other.valid;
        self.invalid += other.invalid;
        self.malformed += other.malformed;
    }

    pub(crate) fn total(&self) -> u64 {
        self.valid + self.invalid + self.malformed
    }

    pub(crate) fn summary(&self) -> String {
        let Self { valid, invalid, malformed } = self;
        let records = if self.total() == 1 { "record" } else { "records" };
        format!(
            "{} {records}: {valid} valid, {invalid} invalid, {malformed} malformed",
            self.total()
        )
    }
}
