//! Section 3.5. Memory is measured in a fresh process, which is this executable started again.

use sigsieve_cli::bench::group::Measured;

use super::figures::{Column, table};
use crate::report::{Cell, Exhibit};

/// The heap in which the paper's schemes ran on a Galaxy S3.
const PAPER_MEGABYTES: f64 = 1.0;

pub(super) fn exhibit(suites: &[Measured]) -> Exhibit {
    let columns: [Column; 3] = [
        ("one signature, KiB", |suite| Some(suite.signer_kib? as f64)),
        ("one batch, KiB", |suite| Some(suite.verifier_kib? as f64)),
        ("batch size", |suite| Some(suite.batch_size as f64)),
    ];
    let mut table = table("Memory to sign, and to verify.", suites, &columns);
    table.headings.insert(1, "enough on a phone, MB".into());
    table.rows.iter_mut().for_each(|row| row.insert(1, Cell::Paper(PAPER_MEGABYTES)));

    let mut differences = vec![
        "The paper has only bounds, for all schemes together, since a collected heap hides what \
         is in use. Ours is a count for each scheme. It includes any tables that a key builds for \
         its fixed bases, which trade memory for time, and leaves out the program's code. The \
         paper verifies no batches."
            .into(),
    ];
    if suites.iter().any(|suite| suite.signer_kib.is_none()) {
        differences.push(
            "Memory was not measured in this run. That takes Linux and the sigsieve-lab program."
                .into(),
        );
    }
    Exhibit {
        label: "Section 3.5".into(),
        title: "Memory".into(),
        method:
            "The paper's schemes ran in the one megabyte of heap that a phone had free, and in \
            under 5.5 on the notebook. Ours is the heap and stack that a fresh process gains, in \
            Linux's count of pages, from reading a key to finishing one signature or one batch."
                .into(),
        plots: Vec::new(),
        tables: vec![table],
        differences,
    }
}
