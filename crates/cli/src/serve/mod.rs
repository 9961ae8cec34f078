//! `sigsieve serve`.

mod connections;
mod metrics;
mod refusal;
mod routes;
mod upload;
mod verdicts;

use std::env;
use std::io::Write;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use sha2::{Digest, Sha256};
use sigsieve::{Reader, Stream};
use tokio::sync::Semaphore;

use crate::input::read_whole;
use crate::policy::Policy;
use crate::reading::Reading;
use crate::units::parse_duration;

const TOKEN_VARIABLE: &str = "SIGSIEVE_TOKEN";
const LONGEST_TOKEN: usize = 4096;

#[derive(Args)]
#[command(
    after_help = "To listen beyond loopback, give a bearer token in --token-file or in SIGSIEVE_TOKEN."
)]
pub(crate) struct Arguments {
    /// The address and port; port 0 takes any that is free
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8420")]
    listen: String,

    /// A file with the bearer token that clients must send
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,

    /// How many records may be waiting; a request that finds no room gets 429
    #[arg(long, value_name = "N", default_value = "65536", value_parser = clap::value_parser!(u32).range(1..=1 << 24))]
    queue: u32,

    /// How long a batch stays open, and how long it should take
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "50ms")]
    max_wait: Duration,

    /// How long a client has to send its headers, to send its body, and to take more of the answer
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "30s")]
    timeout: Duration,

    #[command(flatten)]
    policy: Policy,

    #[command(flatten)]
    reading: Reading,
}

/// What all requests share.
struct Service {
    stream: Stream,
    reader: Reader,
    /// Comparing hashes takes a time that says nothing of the token.
    token_hash: Option<[u8; 32]>,
    timeout: Duration,
    /// A permit for each byte of a body that may be in memory.
    bytes: Arc<Semaphore>,
    /// A permit for each record that may be parsed and waiting, of which there are `queue`.
    records: Semaphore,
    queue: u32,
    metrics: metrics::Metrics,
}

impl Arguments {
    pub(crate) fn run(self, log: &mut dyn Write) -> Result<()> {
        let (address, token_hash) = (self.address()?, self.token_hash()?);
        ensure!(
            address.ip().to_canonical().is_loopback() || token_hash.is_some(),
            "listening beyond loopback needs a bearer token: give --token-file, or set {TOKEN_VARIABLE}"
        );
        let verifier = self.policy.verifier(self.reading.encoding(), log)?;
        let _watch = self.policy.trimmer().watch();
        let service = Service {
            stream: Stream::builder(verifier)
                .capacity(self.queue as usize)
                .max_wait(self.max_wait)
                .start()?,
            reader: self.reading.reader()?,
            token_hash,
            timeout: self.timeout,
            bytes: Arc::new(Semaphore::new(upload::BYTES_IN_FLIGHT)),
            records: Semaphore::new(self.queue as usize),
            queue: self.queue,
            metrics: metrics::Metrics::default(),
        };
        // This thread only moves bytes. Each accepted request is parsed on a thread of its own.
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_all().max_blocking_threads(connections::MOST).build()?;
        runtime.block_on(connections::serve(
            address,
            routes::router(Arc::new(service)),
            self.timeout,
            log,
        ))
    }

    /// A bare port, or one after a colon, is on loopback.
    fn address(&self) -> Result<SocketAddr> {
        let usage = "--listen takes an address and a port, such as 127.0.0.1:8420";
        ensure!(self.listen.parse::<IpAddr>().is_err(), usage);
        if let Ok(port) = self.listen.strip_prefix(':').unwrap_or(&self.listen).parse() {
            return Ok(SocketAddr::new([127, 0, 0, 1].into(), port));
        }
        let first = self.listen.to_socket_addrs().ok().and_then(|mut addresses| addresses.next());
        first.context(usage)
    }

    fn token_hash(&self) -> Result<Option<[u8; 32]>> {
        let mut token = Vec::new();
        match (&self.token_file, env::var_os(TOKEN_VARIABLE)) {
            // The argument may be the token itself, given by mistake, so it is not repeated.
            (Some(path), _) => read_whole(path, LONGEST_TOKEN, &mut token)
                .context("cannot read the file given as --token-file")?,
            (None, Some(value)) => token = value.into_encoded_bytes(),
            (None, None) => return Ok(None),
        }
        let token = token.trim_ascii();
        ensure!(
            !token.is_empty() && token.iter().all(u8::is_ascii_graphic),
            "the token must be one word of printable ASCII"
        );
        Ok(Some(Sha256::digest(token).into()))
    }
}
