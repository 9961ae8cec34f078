//! The papers' experiments. Each checks every result that it times, and fails on a wrong one.

#[cfg(feature = "product")]
mod autobatch;
#[cfg(feature = "product")]
mod batching;
#[cfg(feature = "product")]
mod ecdsa;
#[cfg(feature = "product")]
mod group;
mod pairings;
#[cfg(feature = "product")]
mod short_signatures;

use std::ffi::OsString;

use anyhow::{Result, bail};

use crate::clock;
use crate::report::{Chapter, Exhibit};

/// The arguments after which the running executable takes the subcommand that measures memory in a
/// fresh process. If it has none, memory is not measured.
pub type WayToProbe<'a> = Option<&'a [OsString]>;

/// All that one paper measured.
#[derive(Clone, Copy, Debug)]
pub struct Experiment {
    /// As on the command line.
    pub name: &'static str,
    /// The paper's authors and title.
    pub paper: &'static str,
    measure: fn(Effort, WayToProbe<'_>) -> Result<Vec<Exhibit>>,
}

/// In the order of the report.
pub const ALL: &[Experiment] = &[
    #[cfg(feature = "product")]
    Experiment {
        name: "short-signatures",
        paper: "Ferrara, Green, Hohenberger and Pedersen, “Practical Short Signature Batch \
            Verification”",
        measure: |effort, _| short_signatures::run(effort),
    },
    #[cfg(feature = "product")]
    Experiment {
        name: "ecdsa",
        paper: "Karati et al., “New Algorithms for Batch Verification of Standard ECDSA Signatures”",
        measure: |effort, _| ecdsa::run(effort),
    },
    #[cfg(feature = "product")]
    Experiment {
        name: "autobatch",
        paper: "Akinyele, Green, Hohenberger and Pagano, “Machine-Generated Algorithms, Proofs and \
            Software for the Batch Verification of Digital Signature Schemes”",
        measure: |effort, _| autobatch::run(effort),
    },
    #[cfg(feature = "product")]
    Experiment {
        name: "group",
        paper: "Potzmader et al., “Group Signatures on Mobile Devices: Practical Experiences”",
        measure: group::run,
    },
    Experiment {
        name: "pairings",
        paper: "Chatterjee, Hankerson and Menezes, “On the Efficiency and Security of Pairing-Based \
            Protocols in the Type 1 and Type 4 Settings”",
        measure: |effort, _| pairings::run(effort),
    },
];

impl Experiment {
    /// Runs it. A failure is kept in the chapter, so that it costs no other its results.
    pub fn run(&self, effort: Effort, way_to_probe: WayToProbe<'_>) -> Chapter {
        let (seconds, exhibits) = clock::seconds(|| self.exhibits(effort, way_to_probe));
        let exhibits = exhibits.map_err(|error| format!("{error:#}"));
        Chapter { name: self.name, paper: self.paper, seconds, exhibits }
    }

    fn exhibits(&self, effort: Effort, way_to_probe: WayToProbe<'_>) -> Result<Vec<Exhibit>> {
        let exhibits = (self.measure)(effort, way_to_probe)?;
        for exhibit in &exhibits {
            if let Some(defect) = exhibit.defect() {
                bail!("{}: {defect}", exhibit.label);
            }
        }
        Ok(exhibits)
    }
}

/// How long an experiment may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// The least that fills every exhibit, for tests.
    Smoke,
    /// Fewer runs and sizes: about a minute.
    Quick,
    /// The paper's sizes, and enough runs for steady medians.
    Full,
}

impl Effort {
    /// The one of three values that goes with this effort.
    pub fn pick<T>(self, smoke: T, quick: T, full: T) -> T {
        match self {
            Self::Smoke => smoke,
            Self::Quick => quick,
            Self::Full => full,
        }
    }
}
