//! Table 3, and the two claims of section 3: the fast hash, and the flaw in Boneh-Shacham.

mod counts;
mod hashes;
mod revocation;
mod table;

use anyhow::Result;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::experiments::Effort;
use crate::report::Exhibit;

const TAG: &[u8] = b"sigsieve-lab/table-3";

/// Measures them.
pub fn run(effort: Effort) -> Result<Vec<Exhibit>> {
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    Ok(vec![table::run(effort, rng)?, hashes::run(effort, rng)?, revocation::run(effort, rng)?])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Cell;

    #[test]
    fn the_exhibits_are_filled() {
        let exhibits = run(Effort::Smoke).unwrap();
        let [bits, costs] = &exhibits[0].tables[..] else { panic!("two tables") };
        assert_eq!(bits.rows.len() + costs.rows.len(), 20);
        // Lengths, additions and doublings do not depend on the sample, and match the paper.
        for row in bits.rows.iter().chain(&costs.rows[4..8]) {
            for pair in row[1..5].chunks(2) {
                assert!(matches!(pair, [Cell::Paper(paper), Cell::Ours(ours)] if paper == ours));
            }
        }
        // The bar, in multiplications.
        assert!(matches!(exhibits[1].tables[0].rows[1][4], Cell::Ours(ratio) if ratio >= 20.0));
    }
}
