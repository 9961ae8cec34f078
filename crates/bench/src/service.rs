//! The server's CPU time and latency, with many clients that each send one record at a time.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};

use crate::Options;
use crate::data::Data;
use crate::jobs::{JOB_FLAG, Job, Usage};
use crate::peer::Call;
use crate::table::{self, median};

const CLIENTS: usize = 64;

/// The milliseconds that each record took, on one connection.
fn client(address: &str, records: &[String]) -> Result<Vec<f64>> {
    let mut socket = BufReader::new(TcpStream::connect(address)?);
    socket.get_ref().set_nodelay(true)?;
    let ask = |record: &String| {
        let request = format!(
            "POST /v1/verify HTTP/1.1\r\nHost: bench\r\nContent-Length: {}\r\n\r\n{record}",
            record.len()
        );
        let (started, mut answer) = (Instant::now(), String::new());
        socket.get_mut().write_all(request.as_bytes())?;
        while !answer.ends_with("}\n") {
            ensure!(socket.read_line(&mut answer)? > 0, "the answer ended early");
        }
        ensure!(answer.contains(r#""verdict":"valid""#), "wrong: {answer}");
        Ok(started.elapsed().as_secs_f64() * 1e3)
    };
    records.iter().map(ask).collect()
}

/// The server's usage from its start to its exit, and all latencies in order.
fn run(kernels: &str, records: &[String]) -> Result<(Usage, Vec<f64>)> {
    let mut command = Command::new(env::current_exe()?);
    command.args([JOB_FLAG, "serve"]).env("SIGSIEVE_CPU", kernels).env_remove("SIGSIEVE_TOKEN");
    let mut server = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (mut log, mut line) =
        (BufReader::new(server.stderr.take().context("no log")?), String::new());
    log.read_line(&mut line)?;
    let address = line.trim().rsplit('/').next().unwrap_or_default();
    let latencies: Result<Vec<_>> = thread::scope(|scope| {
        let clients: Vec<_> = records
            .chunks(records.len().div_ceil(CLIENTS))
            .map(|own| scope.spawn(move || client(address, own)))
            .collect();
        clients.into_iter().map(|client| client.join().expect("a client does not panic")).collect()
    });
    kill_process(Pid::from_child(&server), Signal::TERM)?;
    log.read_to_end(&mut Vec::new())?;
    let (output, mut latencies) = (server.wait_with_output()?, latencies?.concat());
    latencies.sort_by(f64::total_cmp);
    Ok((serde_json::from_slice(&output.stdout)?, latencies))
}

pub(crate) fn measure(options: &Options, data: &Data) -> Result<()> {
    let sample = data.valid("bls-g1-one-signer", options.count.unwrap_or(100 * CLIENTS))?;
    let (records, peers_sample) = (
        sample.lines()?.collect::<Result<Vec<_>, _>>()?,
        data.start_of(&sample, sample.count.div_ceil(4))?,
    );
    let columns =
        ["kernels", "blst µs", "server µs", "ratio", "median ms", "90% ms", "99% ms", "99.9% ms"];
    table::start(
        &format!("CPU time a record beside blst one by one, and latency, with {CLIENTS} clients"),
        columns,
    );
    for kernels in &options.kernels {
        let measure = |_| {
            let peer = Job::Peer(Call::OneByOne).run(&peers_sample)?.cpu_seconds * 1e6
                / peers_sample.count as f64;
            let (usage, latencies) = run(kernels, &records)?;
            let server = usage.cpu_seconds * 1e6 / sample.count as f64;
            let percentiles = [0.5, 0.9, 0.99, 0.999]
                .map(|share| latencies[(latencies.len() as f64 * share) as usize]);
            Ok([&[peer, server, peer / server][..], &percentiles].concat())
        };
        let runs = (0..options.runs).map(measure).collect::<Result<Vec<_>>>()?;
        let medians = (0..columns.len() - 1)
            .map(|column| format!("{:.1}", median(runs.iter().map(|run| run[column]))));
        table::row(&[kernels.clone()].into_iter().chain(medians).collect::<Vec<_>>());
    }
    Ok(())
}
