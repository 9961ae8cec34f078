//! Figures 1 to 4, the memory and the code sizes of Potzmader et al., "Group Signatures on Mobile
//! Devices: Practical Experiences". Times and memory are those of `sigsieve bench group`.

mod code_size;
mod figures;
mod memory;

use anyhow::{Context, Result};
use sigsieve::group::Suite;
use sigsieve_cli::bench::group::{Settings, measure};

use crate::experiments::{Effort, WayToProbe};
use crate::report::Exhibit;

/// The paper's five sets, and ECC-DAA on a curve that is still strong.
const SUITES: [Suite; 6] = [
    Suite::Canard1024,
    Suite::Canard2048,
    Suite::EcdaaBnP256,
    Suite::Ecdaa,
    Suite::Isshiki1024,
    Suite::Isshiki2048,
];

/// The search for their safe primes can take minutes.
const SLOW: [Suite; 2] = [Suite::Canard2048, Suite::Isshiki2048];

/// Measures them.
pub fn run(effort: Effort, way_to_probe: WayToProbe<'_>) -> Result<Vec<Exhibit>> {
    let (runs, batch) = effort.pick((1, 2), (9, 50), (25, 200));
    // The paper measures without revocation.
    let settings = Settings { runs, batch, revoked: 0 };
    let mut suites = Vec::new();
    for suite in SUITES.into_iter().filter(|suite| effort == Effort::Full || !SLOW.contains(suite))
    {
        suites.push(measure(suite, settings, way_to_probe).context(suite)?);
    }
    Ok(vec![
        figures::notebook(&suites, runs),
        figures::signing(&suites),
        figures::precomputation(&suites),
        figures::verification(&suites),
        memory::exhibit(&suites),
        code_size::exhibit()?,
    ])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Cell;

    #[test]
    fn every_figure_has_times_for_each_scheme() {
        let exhibits = run(Effort::Smoke, None).unwrap();
        let labels: Vec<_> = exhibits.iter().map(|exhibit| &exhibit.label).collect();
        let expected = ["Figure 1", "Figure 2", "Figure 3", "Figure 4", "Section 3.5", "Table 4"];
        assert_eq!(labels, expected);
        for figure in &exhibits[..4] {
            let rows = &figure.tables[0].rows;
            assert_eq!(rows.len(), SUITES.len() - SLOW.len());
            assert!(rows.iter().all(|row| matches!(row[1], Cell::Ours(time) if time > 0.0)));
        }
        // Isshiki's scheme has no linking base, and so no partial token.
        let is_empty = |row: &Vec<Cell>| row[2] == Cell::Empty;
        let rows = &exhibits[2].tables[0].rows;
        assert_eq!(rows.iter().map(is_empty).collect::<Vec<_>>(), [false, false, false, true]);
    }
}
