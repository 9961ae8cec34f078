//! Verifying text of any length, batch by batch.

use std::collections::VecDeque;
use std::io::Read;
use std::time::{Duration, Instant};
use std::vec;

use crate::entries::{Entries, Group};
use crate::{Encoding, ReadError, Report, Verdict, Verifier};

/// The first batch of a paced run.
const FIRST_PACED_BATCH: usize = 2048;

impl Verifier {
    /// Verifies JSON Lines from each input in turn, within the verifier's memory.
    ///
    /// Every line that is not blank gets one report, in order. If an input cannot be read, the
    /// reports so far come first, then the error, and then nothing more.
    ///
    /// ```
    /// use sigsieve::{Encoding, Id, SecretKey, Verifier};
    ///
    /// let secret = SecretKey::generate("bls-g1-basic")?;
    /// let signature = Encoding::Hex.encode(&secret.sign(b"hi"));
    /// let text = format!("{{\"id\":\"a\",\"text\":\"hi\",\"signature\":\"{signature}\"}}\n\nnonsense\n");
    ///
    /// let verifier = Verifier::builder().scheme("bls-g1-basic").key(secret.public_key()).build()?;
    /// let reports = verifier.verify_json_lines([text.as_bytes()]).collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(reports[0].id(), Some(&Id::Text("a".into())));
    /// assert!(reports[0].verdict().is_valid());
    /// assert_eq!((reports[1].line(), reports[1].verdict().name()), (3, "malformed"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn verify_json_lines<'a>(
        &'a self,
        inputs: impl IntoIterator<Item: Read + 'a, IntoIter: 'a>,
    ) -> Reports<'a> {
        Reports {
            verifier: self,
            encoding: Encoding::default(),
            pace: None,
            longest_batch: usize::MAX,
            entries: Entries::new(inputs.into_iter()),
            parsed: VecDeque::new(),
            verified: VecDeque::new(),
            current: Vec::new().into_iter(),
            ready: 0,
        }
    }
}

/// The reports of [`Verifier::verify_json_lines`].
#[must_use = "nothing is verified until the reports are read"]
pub struct Reports<'a> {
    verifier: &'a Verifier,
    encoding: Encoding,
    pace: Option<Duration>,
    longest_batch: usize,
    entries: Entries<'a>,
    parsed: VecDeque<Group>,
    verified: VecDeque<Verified>,
    /// The rest of the group that is being handed out.
    current: vec::IntoIter<Report>,
    /// The reports in those two.
    ready: usize,
}

/// Reports, and the verdicts of the records among them.
struct Verified(Vec<Report>, Vec<Verdict>);

impl Verified {
    fn into_reports(self) -> Vec<Report> {
        let Self(mut reports, verdicts) = self;
        let with_records = reports.iter_mut().filter(|report| report.record().is_some());
        with_records.zip(verdicts).for_each(|(report, verdict)| report.verdict = verdict);
        reports
    }
}

impl Reports<'_> {
    /// Reads bytes in this encoding. The default is hex.
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// Sizes batches to take about this long, so that reports come steadily, at some cost in speed.
    /// By default batches are as large as the memory allows.
    pub fn pace(self, batch_time: Duration) -> Self {
        Self { pace: Some(batch_time), longest_batch: FIRST_PACED_BATCH, ..self }
    }

    /// Calls `digest` on runs of neighbouring reports, on the verifier's threads, and yields the
    /// results of each batch in order. When records take microseconds, formatting and freeing their
    /// reports on one thread would hold the others up.
    ///
    /// ```
    /// let verifier = sigsieve::Verifier::new("ecdsa-p256-sha256")?;
    /// let reports = verifier.verify_json_lines([&b"{}\n{}\n"[..]]);
    /// let mut rejected = 0;
    /// for batch in reports.map_runs(|run| run.iter().filter(|one| !one.verdict().is_valid()).count()) {
    ///     rejected += batch?.iter().sum::<usize>();
    /// }
    /// assert_eq!(rejected, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn map_runs<T: Send>(
        mut self,
        digest: impl Fn(&[Report]) -> T + Sync,
    ) -> impl Iterator<Item = Result<Vec<T>, ReadError>> {
        std::iter::from_fn(move || {
            if self.ready == 0 && !self.verify_next_batch() {
                return self.entries.error.take().map(Err);
            }
            let begun =
                Some(self.current.by_ref().collect::<Vec<_>>()).filter(|rest| !rest.is_empty());
            let runs = begun
                .map(|rest| Verified(rest, Vec::new()))
                .into_iter()
                .chain(self.verified.drain(..));
            self.ready = 0;
            Some(Ok(self
                .verifier
                .engine
                .threads()
                .map_owned(runs.collect(), |run| digest(&run.into_reports()))))
        })
    }

    /// Reads until the next group would not fit, and returns how many do, and their lines.
    fn fill_batch(&mut self) -> (usize, usize) {
        let (mut groups, mut lines, mut bytes) = (0, 0, 0);
        while lines < self.longest_batch {
            if groups == self.parsed.len() {
                let threads = self.verifier.engine.threads();
                self.parsed.extend(self.entries.next_chunk(self.encoding, threads));
                // A long line waits until no batch is in memory, and needs that of the tables too.
                if self.parsed.is_empty() && self.entries.is_at_long_line() {
                    self.verifier.ecdsa.forget();
                    self.entries.read_long_line();
                    continue;
                }
            }
            let Some(group) = self.parsed.get(groups) else { break };
            bytes += group.footprint;
            if groups > 0 && bytes > self.verifier.budget.batch {
                break;
            }
            (groups, lines) = (groups + 1, lines + group.reports.len());
        }
        (groups, lines)
    }

    /// Whether there was one.
    fn verify_next_batch(&mut self) -> bool {
        let (groups, lines) = self.fill_batch();
        let started = Instant::now();
        let mut records = Vec::with_capacity(lines);
        for group in self.parsed.range(..groups) {
            records.extend(group.reports.iter().filter_map(Report::record));
        }
        let mut verdicts = self.verifier.verify_batch(&records).into_iter();
        let verified =
            |group: Group| Verified(group.reports, verdicts.by_ref().take(group.records).collect());
        self.verified.extend(self.parsed.drain(..groups).map(verified));
        self.ready = lines;
        if let Some(pace) = self.pace {
            let fitting = lines as f64 * pace.div_duration_f64(started.elapsed());
            self.longest_batch = (fitting as usize).max(FIRST_PACED_BATCH / 8);
        }
        lines > 0
    }
}

impl Iterator for Reports<'_> {
    type Item = Result<Report, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready == 0 && !self.verify_next_batch() {
            return self.entries.error.take().map(Err);
        }
        if self.current.len() == 0 {
            self.current = self.verified.pop_front()?.into_reports().into_iter();
        }
        self.ready -= 1;
        self.current.next().map(Ok)
    }

    /// The lower bound is the number of reports that can be had without waiting.
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ready, None)
    }
}
