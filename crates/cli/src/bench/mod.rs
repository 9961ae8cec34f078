//! `sigsieve bench`.

mod attack;
mod chart;

use anyhow::Result;
use clap::Subcommand;

use crate::Console;

#[derive(Subcommand)]
pub(crate) enum Experiment {
    /// Ramp forgeries from 0 to 50% and back, and draw the throughput of three strategies
    Attack(attack::Arguments),
}

impl Experiment {
    pub(crate) fn run(self, console: &mut Console<'_>) -> Result<()> {
        match self {
            Self::Attack(arguments) => arguments.run(console),
        }
    }
}
