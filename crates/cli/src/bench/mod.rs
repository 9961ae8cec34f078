//! `sigsieve bench`.

pub mod attack;
mod chart_file;
pub mod group;
pub mod schemes;
mod svg;
mod timing;

use anyhow::Result;
use clap::Subcommand;

use crate::Console;

#[derive(Subcommand)]
pub(crate) enum Experiment {
    /// Ramp forgeries from 0 to 50% and back, and draw the throughput of three strategies
    Attack(attack::Arguments),
    /// Time the schemes in SDL by batch size, beside one by one, and draw that
    Schemes(schemes::Arguments),
    /// Compare the group signature schemes by time, size and memory, and draw that
    Group(group::Arguments),
    /// The process in which `group` measures memory
    #[command(name = group::PROBE, hide = true)]
    GroupMemory(group::Probe),
}

impl Experiment {
    pub(crate) fn run(self, console: &mut Console<'_>) -> Result<()> {
        match self {
            Self::Attack(arguments) => arguments.run(console),
            Self::Schemes(arguments) => arguments.run(console),
            Self::Group(arguments) => arguments.run(console),
            Self::GroupMemory(probe) => probe.run(console.out),
        }
    }
}
