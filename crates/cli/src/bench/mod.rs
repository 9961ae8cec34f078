//! `sigsieve bench`.

mod attack;
mod chart;
mod panels;
mod schemes;
mod svg;

use anyhow::Result;
use clap::Subcommand;

use crate::Console;

#[derive(Subcommand)]
pub(crate) enum Experiment {
    /// Ramp forgeries from 0 to 50% and back, and draw the throughput of three strategies
    Attack(attack::Arguments),
    /// Time the schemes in SDL by batch size, beside one by one, and draw that
    Schemes(schemes::Arguments),
}

impl Experiment {
    pub(crate) fn run(self, console: &mut Console<'_>) -> Result<()> {
        match self {
            Self::Attack(arguments) => arguments.run(console),
            Self::Schemes(arguments) => arguments.run(console),
        }
    }
}
