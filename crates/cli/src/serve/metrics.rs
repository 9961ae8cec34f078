//! Counters, in the text format of Prometheus.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::http::StatusCode;

use super::Service;
use super::upload::BYTES_IN_FLIGHT;
use crate::tally::Tally;

const BOUNDS: [f64; 9] = [0.001, 0.005, 0.025, 0.05, 0.1, 0.25, 1.0, 10.0, f64::INFINITY];

#[derive(Default)]
pub(super) struct Metrics(Mutex<Counts>);

#[derive(Default)]
struct Counts {
    records: Tally,
    requests: BTreeMap<u16, u64>,
    /// The requests that took at most each of the bounds, and their seconds in all.
    within: [u64; BOUNDS.len()],
    seconds: f64,
}

impl Metrics {
    fn lock(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn count_records(&self, tally: &Tally) {
        self.lock().records.join(tally);
    }

    pub(super) fn count_request(&self, status: StatusCode, time: Duration) {
        let (counts, seconds) = (&mut *self.lock(), time.as_secs_f64());
        *counts.requests.entry(status.as_u16()).or_default() += 1;
        counts
            .within
            .iter_mut()
            .zip(BOUNDS)
            .for_each(|(count, bound)| *count += u64::from(seconds <= bound));
        counts.seconds += seconds;
    }

    pub(super) fn render(&self, service: &Service) -> String {
        let Counts { records, requests, within, seconds } = &*self.lock();
        let verdicts = [
            ("valid", records.valid),
            ("invalid", records.invalid),
            ("malformed", records.malformed),
        ];
        let buckets = within.iter().zip(BOUNDS).map(|(count, bound)| {
            format!("_bucket{{le=\"{}\"}} {count}", bound.to_string().replace("inf", "+Inf"))
        });
        let totals = [format!("_sum {seconds}"), format!("_count {}", within[BOUNDS.len() - 1])];
        let gauge = |value: usize| [format!(" {value}")];
        [
            family(
                "records_total",
                "counter",
                "Records answered.",
                verdicts.map(|(name, count)| format!("{{verdict=\"{name}\"}} {count}")),
            ),
            family(
                "requests_total",
                "counter",
                "Requests to verify.",
                requests.iter().map(|(status, count)| format!("{{status=\"{status}\"}} {count}")),
            ),
            family(
                "request_duration_seconds",
                "histogram",
                "From a request's headers to the start of its answer.",
                buckets.chain(totals),
            ),
            family(
                "queue_records",
                "gauge",
                "Places in the queue that requests hold.",
                gauge(service.queue as usize - service.records.available_permits()),
            ),
            family(
                "in_flight_bytes",
                "gauge",
                "Bytes of requests in memory.",
                gauge(BYTES_IN_FLIGHT - service.bytes.available_permits()),
            ),
        ]
        .concat()
    }
}

/// Each sample is what follows the name on its line.
fn family(name: &str, kind: &str, help: &str, samples: impl IntoIterator<Item = String>) -> String {
    let lines: String =
        samples.into_iter().map(|sample| format!("sigsieve_{name}{sample}\n")).collect();
    format!("# HELP sigsieve_{name} {help}\n# TYPE sigsieve_{name} {kind}\n{lines}")
}
