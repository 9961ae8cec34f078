//! Two threads against one.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};
use std::{hint, thread};

use anyhow::Result;

use crate::Options;
use crate::data::{Data, Sample};
use crate::jobs::Job;
use crate::table::{self, median};
use crate::tables::{standard_sample, start_by_workload};

/// Cores of one die pass a cache line in less time than this, and those of two dies in more.
const NEAR: Duration = Duration::from_nanos(120);
const PASSES: u32 = 4000;
/// Bounds the probe where its two threads have to share a core.
const PROBE_TIME: Duration = Duration::from_millis(20);

/// Throughputs beside one thread's.
struct Gains {
    threads: f64,
    /// They share nothing, so they show the most that this machine allows.
    processes: f64,
    /// Whether the cores were near each other before the two threads ran, and after.
    were_near: [Option<bool>; 2],
}

type Pick = fn(&Gains) -> Option<f64>;

const ROWS: [(&str, Pick); 4] = [
    ("two threads", |run| Some(run.threads)),
    ("on near cores", |run| (run.were_near == [Some(true); 2]).then_some(run.threads)),
    ("on far cores", |run| (run.were_near == [Some(false); 2]).then_some(run.threads)),
    ("two processes", |run| Some(run.processes)),
];

pub(crate) fn threads(options: &Options, data: &Data) -> Result<()> {
    start_by_workload("Throughput beside one thread's, by the clock, and runs", "run", options);
    let mut rows = ROWS.map(|(name, _)| vec![name.to_owned()]);
    for workload in options.workloads() {
        let sample = standard_sample(workload, options, data)?;
        let copy = data.start_of(&sample, sample.count)?;
        let runs = |kernels| (0..options.runs).map(|_| measure(kernels, &sample, &copy)).collect();
        let gains: Vec<Vec<_>> =
            options.kernels.iter().map(String::as_str).map(runs).collect::<Result<_>>()?;
        for (row, (_, pick)) in rows.iter_mut().zip(ROWS) {
            let cells = gains.iter().map(|runs| cell(runs.iter().filter_map(pick).collect()));
            row.push(cells.collect::<Vec<_>>().join(" / "));
        }
    }
    rows.iter().for_each(|row| table::row(row));
    Ok(())
}

fn cell(gains: Vec<f64>) -> String {
    match gains.len() {
        0 => "no run".into(),
        runs => format!("{:.2} ({runs})", median(gains)),
    }
}

fn measure(kernels: &str, sample: &Sample, copy: &Sample) -> Result<Gains> {
    let time =
        |threads, sample| Job::auto(kernels, threads).run(sample).map(|usage| usage.wall_seconds);
    let (one, before, two, after) = (time(1, sample)?, are_near(), time(2, sample)?, are_near());
    let (first, second) = thread::scope(|scope| {
        let other = scope.spawn(|| time(1, copy));
        (time(1, sample), other.join().expect("the job does not panic"))
    });
    Ok(Gains {
        threads: one / two,
        processes: one / first? + one / second?,
        were_near: [before, after],
    })
}

/// Passes a counter back and forth between two threads. A host moves virtual cores from die to die
/// at will. With more than two cores to choose from, the job may run on others than this does.
/// Nothing if the two did not get a core each.
fn are_near() -> Option<bool> {
    let (counter, started) = (AtomicU32::new(0), Instant::now());
    let play = |first: u32| {
        let mut times = Vec::with_capacity(PASSES as usize / 2);
        for turn in (first..PASSES).step_by(2) {
            while counter.load(Ordering::Relaxed) != turn {
                if started.elapsed() > PROBE_TIME {
                    return times;
                }
                hint::spin_loop();
            }
            counter.store(turn + 1, Ordering::Relaxed);
            times.push(Instant::now());
        }
        times
    };
    let times = thread::scope(|scope| {
        scope.spawn(|| play(1));
        play(0)
    });
    let round_trips = times.windows(2).map(|pair| (pair[1] - pair[0]).as_secs_f64());
    (times.len() == PASSES as usize / 2).then(|| median(round_trips) < 2.0 * NEAR.as_secs_f64())
}
