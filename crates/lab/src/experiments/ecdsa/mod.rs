//! Tables 3 to 10 of Karati, Das, Roychowdhury, Bellur, Bhattacharya and Iyer, "New Algorithms for
//! Batch Verification of Standard ECDSA Signatures", with its section 5.3 and a forgery.
//!
//! The algorithms are sigsieve's own. Only here do they run without their random multipliers.

mod batch;
mod costs;
mod domain;
mod family;
mod forgery;
mod layout;
mod published;
mod reconstruction;
mod speedups;
mod timings;

use anyhow::Result;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use self::family::FAMILIES;
use crate::experiments::Effort;
use crate::report::Exhibit;

/// Measures them.
pub fn run(effort: Effort) -> Result<Vec<Exhibit>> {
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let mut exhibits = Vec::new();
    for family in &FAMILIES {
        let curves = timings::measure(family, effort, rng)?;
        let tables = [costs::operations, costs::overheads, speedups::all, speedups::randomised];
        exhibits.extend(tables.map(|table| table(family, &curves)));
    }
    exhibits.extend([reconstruction::run(effort, rng)?, forgery::run(effort, rng)?]);
    Ok(exhibits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Cell;

    #[test]
    fn every_published_number_has_one_of_ours_beside_it() {
        let exhibits = run(Effort::Smoke).unwrap();
        let labels: Vec<_> = exhibits.iter().map(|exhibit| exhibit.label.clone()).collect();
        assert_eq!(labels[..8], [3, 4, 5, 6, 7, 8, 9, 10].map(|table| format!("Table {table}")));
        assert_eq!(labels[8..], ["Section 5.3", "Section 9"]);
        for table in exhibits.iter().flat_map(|exhibit| &exhibit.tables) {
            assert!(!table.rows.is_empty(), "{}", table.caption);
            for row in &table.rows {
                assert!(row.iter().any(|cell| matches!(cell, Cell::Ours(_))), "{row:?}");
                for pair in row.windows(2).filter(|pair| matches!(pair[0], Cell::Paper(_))) {
                    assert!(matches!(pair[1], Cell::Ours(value) if value > 0.0), "{row:?}");
                }
            }
        }
    }
}
