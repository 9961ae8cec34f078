//! The `sigsieve` program.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use sigsieve_cli::Console;

fn main() -> ExitCode {
    let interactive = io::stderr().is_terminal();
    let console = Console { out: &mut io::stdout().lock(), err: &mut io::stderr(), interactive };
    ExitCode::from(sigsieve_cli::run(std::env::args_os(), console))
}
