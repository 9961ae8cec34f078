//! The `sigsieve` program as a function. Its command line is the stable interface; this is not.

mod aggregate;
pub mod bench;
mod bls_aggregate;
mod charm;
mod check_proof;
mod compile;
mod completions;
mod escape;
mod group;
mod input;
mod key_file;
mod keygen;
#[cfg(unix)]
mod live;
mod man;
mod options;
mod policy;
mod reading;
mod record_line;
mod report_line;
mod sample;
mod schemes;
mod serve;
mod setup;
mod sign;
mod split;
mod tally;
mod trim;
mod units;
mod verify;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

// Python's keys and aggregates are the program's.
pub use bls_aggregate::join_records;
pub use key_file::read_secret;
// The benchmarks read a job's peak as the program reads its size.
pub use trim::process_bytes;

/// With the system's allocator, page faults and frees take a fifth of the fastest workloads' time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Where the program writes.
pub struct Console<'a> {
    /// Results.
    pub out: &'a mut dyn Write,
    /// Summaries and errors.
    pub err: &'a mut dyn Write,
    /// Whether standard error is a terminal, on which progress may be drawn.
    pub interactive: bool,
}

/// How a command ended, if it could do its job.
#[derive(Clone, Copy)]
enum Status {
    Success = 0,
    NotAllValid = 1,
}

const COULD_NOT_DO_THE_JOB: u8 = 2;

/// Says which signatures are valid, with the answers of one-by-one verification, many times faster.
#[derive(Parser)]
#[command(name = "sigsieve", version)]
#[command(
    after_help = "Try: sigsieve sample --workload bls-g2-committees --count 1000 --bad 0.01 | sigsieve verify"
)]
struct Program {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Verify records, and print those that are not valid
    Verify(verify::Arguments),
    /// Verify records over HTTP, in batches that all clients share
    Serve(serve::Arguments),
    /// Print made-up records to verify
    Sample(sample::Arguments),
    /// Run a scheme's setup, write it to a file, and print its public parameters
    Setup(setup::Arguments),
    /// Write a new secret key to a file, and print its public key
    Keygen(keygen::Arguments),
    /// Sign a message, and print the record
    Sign(sign::Arguments),
    /// Join valid records into one record with one signature
    Aggregate(aggregate::Arguments),
    /// Group signatures: set up, join, sign, link, open and revoke
    Group(group::Arguments),
    /// Derive a batch verifier and its proof from a scheme's equations
    Compile(compile::Arguments),
    /// Check a certificate that `compile` wrote
    CheckProof(check_proof::Arguments),
    /// List the schemes
    Schemes(schemes::Arguments),
    /// Run an experiment on this machine
    #[command(subcommand)]
    Bench(bench::Experiment),
    /// Print a script that completes these commands in a shell
    Completions(completions::Arguments),
    /// Print the manual page, for `man -l -`
    Man,
}

/// Runs the program on its arguments, its own name first, and returns the exit status.
pub fn run(arguments: impl IntoIterator<Item: Into<OsString> + Clone>, console: Console<'_>) -> u8 {
    let Console { out, err, interactive } = console;
    let mut out = BufWriter::with_capacity(1 << 16, Output(out));
    let result = match Program::try_parse_from(arguments) {
        Ok(program) => program.command.run(&mut Console { out: &mut out, err, interactive }),
        Err(usage) if usage.use_stderr() => {
            // The message may repeat an argument, and a shell makes arguments of file names.
            escape::write_lines(&usage.render().to_string(), err);
            return COULD_NOT_DO_THE_JOB;
        }
        Err(help) => write!(out, "{}", help.render()).map(|()| Status::Success).map_err(Into::into),
    };
    let flushed = out.flush();
    match result.and_then(|status| Ok(flushed.map(|()| status)?)) {
        Ok(status) => status as u8,
        Err(error) => {
            report(&error, err);
            COULD_NOT_DO_THE_JOB
        }
    }
}

fn report(error: &anyhow::Error, err: &mut dyn Write) {
    // A reader that has gone away, such as `head`, wants no message.
    if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) {
        return;
    }
    if error.downcast_ref().map(sigsieve::Error::kind) == Some(sigsieve::ErrorKind::Description) {
        escape::write_lines(&error.to_string(), err);
    } else {
        writeln!(err, "sigsieve: {}", escape::Plain(&format!("{error:#}"))).ok();
    }
}

impl Command {
    fn run(self, console: &mut Console<'_>) -> Result<Status> {
        match self {
            Self::Verify(arguments) => return arguments.run(console),
            Self::Aggregate(arguments) => return arguments.run(console),
            Self::Group(arguments) => return arguments.run(console),
            Self::CheckProof(arguments) => return arguments.run(console),
            Self::Compile(arguments) => arguments.run(console)?,
            Self::Setup(arguments) => arguments.run(console)?,
            Self::Serve(arguments) => arguments.run(console.err)?,
            Self::Bench(experiment) => experiment.run(console)?,
            Self::Sample(arguments) => arguments.run(console)?,
            Self::Keygen(arguments) => arguments.run(console)?,
            Self::Sign(arguments) => arguments.run(console.out)?,
            Self::Schemes(arguments) => arguments.run(console.out)?,
            Self::Completions(arguments) => arguments.run(Program::command(), console.out)?,
            Self::Man => man::write(Program::command(), console.out)?,
        }
        Ok(Status::Success)
    }
}

/// Standard output, whose errors say so.
struct Output<'a>(&'a mut dyn Write);

fn output_error(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write the output: {error}"))
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(output_error)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(output_error)
    }
}
