//! Verifying text of any length, batch by batch.

use std::collections::VecDeque;
use std::io::Read;
use std::time::{Duration, Instant};
use std::vec;

use sigsieve_arith::Threads;
use sigsieve_formats::presets::{Links, Preset};

use super::entries::{Entries, Group, Halt};
use crate::{ReadError, Reader, Report, Verdict, Verifier};

/// The records that a thread parses at once.
const CHUNK_RECORDS: usize = 256;
/// The groups whose records one thread lists.
const GROUPS_AT_ONCE: usize = 32;
/// The first batch of a paced run.
const FIRST_PACED_BATCH: usize = 2048;

impl Verifier {
    /// Verifies each input in turn, within the verifier's memory.
    ///
    /// Every record gets one report, in order. If an input cannot be read, the reports so far come
    /// first, then the error, and then nothing more.
    ///
    /// A batch is verified when it is full or the inputs end. To have the records so far answered
    /// sooner, an input can fail once with [`WouldBlock`](std::io::ErrorKind::WouldBlock). It is read
    /// again when they have been, and should then block.
    ///
    /// ```
    /// use sigsieve::{Encoding, Id, Reader, SecretKey, Verifier};
    ///
    /// let secret = SecretKey::generate("bls-g1-basic")?;
    /// let signature = Encoding::Hex.encode(&secret.sign(b"hi"));
    /// let text = format!("{{\"id\":\"a\",\"text\":\"hi\",\"signature\":\"{signature}\"}}\n\nnonsense\n");
    ///
    /// let verifier = Verifier::builder().scheme("bls-g1-basic").key(secret.public_key()).build()?;
    /// let reports = verifier.verify_inputs([text.as_bytes()], &Reader::new()).collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(reports[0].id(), Some(&Id::Text("a".into())));
    /// assert!(reports[0].verdict().is_valid());
    /// assert_eq!((reports[1].line(), reports[1].verdict().name()), (3, "malformed"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn verify_inputs<'a>(
        &'a self,
        inputs: impl IntoIterator<Item: Read + 'a, IntoIter: 'a>,
        reader: &Reader,
    ) -> Reports<'a> {
        let entries = Entries::new(inputs.into_iter(), reader, &self.router, CHUNK_RECORDS);
        Reports::new(self, entries, self.engine.threads().clone())
    }
}

#[cfg(feature = "threads")]
impl crate::Stream {
    /// As [`Verifier::verify_inputs`], but the records share their batches with all others of this
    /// stream. They are read on the calling thread, and submitted about `window` at a time.
    ///
    /// ```
    /// let stream = sigsieve::Stream::new(sigsieve::Verifier::builder().build()?)?;
    /// assert_eq!(stream.verify_inputs([&b"[{},{}]"[..]], &sigsieve::Reader::new(), 64).count(), 2);
    /// # Ok::<(), sigsieve::Error>(())
    /// ```
    pub fn verify_inputs<'a>(
        &'a self,
        inputs: impl IntoIterator<Item: Read + 'a, IntoIter: 'a>,
        reader: &Reader,
        window: usize,
    ) -> Reports<'a> {
        let (verifier, window) = (self.verifier(), window.max(1));
        let entries =
            Entries::new(inputs.into_iter(), reader, &verifier.router, window.min(CHUNK_RECORDS));
        Reports {
            stream: Some(self),
            longest_batch: window,
            ..Reports::new(verifier, entries, Threads::default())
        }
    }
}

/// The reports of [`Verifier::verify_inputs`].
#[must_use = "nothing is verified until the reports are read"]
pub struct Reports<'a> {
    verifier: &'a Verifier,
    #[cfg(feature = "threads")]
    stream: Option<&'a crate::Stream>,
    threads: Threads,
    pace: Option<Duration>,
    longest_batch: usize,
    entries: Entries<'a>,
    links: Links,
    parsed: VecDeque<Group>,
    verified: VecDeque<Verified>,
    /// The rest of the group that is being handed out.
    current: vec::IntoIter<Report>,
    /// The reports in those two.
    ready: usize,
}

/// Reports, and the verdicts that the records among them have yet to be given.
struct Verified(Vec<Report>, Vec<Verdict>);

impl Verified {
    fn settle(&mut self) {
        let with_records = self.0.iter_mut().filter(|report| report.record().is_some());
        with_records.zip(self.1.drain(..)).for_each(|(report, verdict)| report.settle(verdict));
    }

    fn into_reports(mut self) -> Vec<Report> {
        self.settle();
        self.0
    }
}

impl<'a> Reports<'a> {
    fn new(verifier: &'a Verifier, entries: Entries<'a>, threads: Threads) -> Self {
        Self {
            verifier,
            #[cfg(feature = "threads")]
            stream: None,
            threads,
            pace: None,
            longest_batch: usize::MAX,
            entries,
            links: Links::default(),
            parsed: VecDeque::new(),
            verified: VecDeque::new(),
            current: Vec::new().into_iter(),
            ready: 0,
        }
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
    /// let reports = verifier.verify_inputs([&b"{}\n{}\n"[..]], &sigsieve::Reader::new());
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
            Some(Ok(self.threads.map_owned(runs.collect(), |run| digest(&run.into_reports()))))
        })
    }

    /// Reads until the parsed groups fill a batch, or no more can be had for now.
    fn fill_batch(&mut self) {
        let (longest, room) = (self.longest_batch, self.verifier.budget.batch);
        let (mut reports, mut bytes) = (0, 0);
        let mut has_room_after = |group: &Group| {
            (reports, bytes) = (reports + group.reports.len(), bytes + group.footprint);
            reports < longest && bytes <= room
        };
        if !self.parsed.iter().all(&mut has_room_after) {
            return;
        }
        loop {
            self.entries.parse_while(&self.threads, |groups| {
                let has_room = groups.iter().all(&mut has_room_after);
                self.parsed.extend(groups);
                has_room
            });
            match self.entries.halt {
                _ if !self.parsed.is_empty() => return,
                Some(Halt::Pause) => self.entries.halt = None,
                // It waits until no batch is in memory, and needs that of the tables too.
                Some(Halt::LongRecord) => {
                    if !self.is_shared() {
                        self.verifier.ecdsa.forget();
                    }
                    self.entries.admit_long_record();
                }
                Some(Halt::End) | None => return,
            }
        }
    }

    /// How many of the parsed groups fit in a batch, and their reports.
    fn fitting(&self) -> (usize, usize) {
        let (mut groups, mut reports, mut bytes) = (0, 0, 0);
        for group in &self.parsed {
            bytes += group.footprint;
            let more = reports + group.reports.len();
            if groups > 0 && (more > self.longest_batch || bytes > self.verifier.budget.batch) {
                break;
            }
            (groups, reports) = (groups + 1, more);
        }
        (groups, reports)
    }

    /// Whether other readers share the verifier, and would miss its tables.
    fn is_shared(&self) -> bool {
        #[cfg(feature = "threads")]
        return self.stream.is_some();
        #[cfg(not(feature = "threads"))]
        false
    }

    /// The verdicts of the records in the first so many groups.
    fn verdicts(&mut self, groups: usize) -> Vec<Verdict> {
        #[cfg(feature = "threads")]
        if let Some(stream) = self.stream {
            let slots = self
                .parsed
                .range_mut(..groups)
                .flat_map(|group| &mut group.reports)
                .map(|report| &mut report.record);
            let tickets: Vec<_> =
                slots.filter_map(|slot| Some((stream.submit(slot.take()?), slot))).collect();
            let wait = |(ticket, slot): (crate::Ticket, &mut Option<_>)| {
                let (record, verdict) = ticket.wait_with_record();
                *slot = Some(record);
                verdict
            };
            return tickets.into_iter().map(wait).collect();
        }
        let groups: Vec<_> = self.parsed.range(..groups).collect();
        let records = self.threads.map_chunks(&groups, GROUPS_AT_ONCE, |groups| {
            groups.iter().flat_map(|group| &group.reports).filter_map(Report::record).collect()
        });
        self.verifier.verify_resolving(&records)
    }

    /// Whether there was one.
    fn verify_next_batch(&mut self) -> bool {
        self.fill_batch();
        let (groups, reports) = self.fitting();
        let started = Instant::now();
        let mut verdicts = self.verdicts(groups).into_iter();
        let verified =
            |group: Group| Verified(group.reports, verdicts.by_ref().take(group.records).collect());
        self.verified.extend(self.parsed.drain(..groups).map(verified));
        if let Some(Preset::Drand(_)) = self.entries.reader.options.preset {
            for group in &mut self.verified {
                group.settle();
                group.0.iter_mut().for_each(|report| report.check_links(&mut self.links));
            }
        }
        self.ready = reports;
        if let Some(pace) = self.pace {
            let fitting = reports as f64 * pace.div_duration_f64(started.elapsed());
            self.longest_batch = (fitting as usize).max(FIRST_PACED_BATCH / 8);
        }
        reports > 0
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
