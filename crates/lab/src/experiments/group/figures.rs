//! Figures 1 to 4. They are bar charts, so the paper's numbers here are only those of its text.

use sigsieve_cli::bench::group::Measured;

use crate::report::{Across, Axis, Cell, Exhibit, Plot, Series, Source, Table};

/// A heading, and what stands under it for a suite.
pub(super) type Column = (&'static str, fn(&Measured) -> Option<f64>);

const SIGN: Column = ("sign", |suite| Some(suite.microseconds.sign.median()? / 1e3));
const PARTIAL: Column =
    ("after a partial token", |suite| Some(suite.microseconds.sign_partial.median()? / 1e3));
const FULL: Column =
    ("after a full token", |suite| Some(suite.microseconds.sign_full.median()? / 1e3));
const VERIFY: Column = ("verify", |suite| Some(suite.microseconds.verify.median()? / 1e3));
const BATCH: Column = ("in a batch", |suite| Some(suite.microseconds.batch.median()? / 1e3));

pub(super) fn table(caption: &str, suites: &[Measured], columns: &[Column]) -> Table {
    let row = |suite: &Measured| {
        let values = columns.iter().map(|(_, value)| Cell::ours(value(suite)));
        [suite.scheme.into()].into_iter().chain(values).collect()
    };
    let headings = ["scheme"].into_iter().chain(columns.iter().map(|&(heading, _)| heading));
    Table {
        caption: caption.into(),
        headings: headings.map(String::from).collect(),
        rows: suites.iter().map(row).collect(),
    }
}

fn bars(title: &str, scale: fn(String) -> Axis, suites: &[Measured], columns: &[Column]) -> Plot {
    let series = |&(name, value): &Column| Series {
        name: name.into(),
        source: Source::Ours,
        values: suites.iter().map(value).collect(),
    };
    Plot {
        title: title.into(),
        across: Across::Names(suites.iter().map(|suite| suite.scheme.into()).collect()),
        values: scale("ms for one signature".into()),
        series: columns.iter().map(series).collect(),
    }
}

/// The times that the paper's text states, each with ours.
fn stated(rows: &[(&str, f64, Option<f64>)]) -> Table {
    let row = |&(what, paper, ours): &(&str, f64, Option<f64>)| {
        vec![what.into(), Cell::Paper(paper), Cell::ours(ours)]
    };
    Table {
        caption: "What the paper's text states, in milliseconds.".into(),
        headings: ["time", "ms", "ms"].map(String::from).into(),
        rows: rows.iter().map(row).collect(),
    }
}

/// The values of these columns, least first, each with the name of its suite.
fn ascending(suites: &[Measured], columns: &[Column]) -> Vec<(f64, &'static str)> {
    let mut values = Vec::new();
    for (_, value) in columns {
        values.extend(suites.iter().filter_map(|suite| Some((value(suite)?, suite.scheme))));
    }
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    values
}

/// The greatest value of these columns, after so many others.
fn longest(suites: &[Measured], columns: &[Column], after: usize) -> Option<f64> {
    ascending(suites, columns).into_iter().nth_back(after).map(|(time, _)| time)
}

/// The names of the suites, fastest first.
fn ranking(suites: &[Measured], column: Column) -> String {
    Vec::from_iter(ascending(suites, &[column]).into_iter().map(|(_, name)| name)).join(", ")
}

pub(super) fn notebook(suites: &[Measured], runs: usize) -> Exhibit {
    let columns = [SIGN, VERIFY];
    let pairing = suites.iter().find_map(|suite| suite.microseconds.pairing.median());
    let pairing = pairing.map(|microseconds| microseconds / 1e3);
    let mut differences = vec![
        format!(
            "On the paper's notebook ECC-DAA is the fastest scheme at both. Here the order from \
             the fastest is {} for signing, and {} for verifying. Ours is native code with tables \
             for the RSA groups' fixed bases, and it signs in constant time. The paper's is Java, \
             on BigInteger or a class of its own.",
            ranking(suites, SIGN),
            ranking(suites, VERIFY)
        ),
        "The paper's ECC-DAA is on a BN curve of 254 bits. Ours is on the TPM's BN curve of 256 \
         bits (ecdaa-bn-p256) and on BLS12-381 (ecdaa), whose pairing is the one timed. The RSA \
         schemes have the paper's parameters, with the bits of the modulus in their names. Only \
         ecdaa is fit for use: the others need --allow-weak."
            .into(),
    ];
    if suites.len() < super::SUITES.len() {
        differences.push(
            "The 2048-bit sets are left to a full run, because their safe primes can take minutes \
             to find. The paper's bounds here and with Figure 3 include them."
                .into(),
        );
    }
    Exhibit {
        label: "Figure 1".into(),
        title: "Signing and verifying".into(),
        method: format!(
            "The paper has means of 100 operations in Java 7, on a Core i7-2620M at 2.7 GHz. Its \
             four figures are pictures, of which we quote only what its text says. Ours are \
             medians on one thread (runs: {runs}), with a new message of 100 bytes for each \
             signature of a run. Every signature is verified. Neither side has revocation."
        ),
        plots: vec![bars("On this machine", Axis::Linear, suites, &columns)],
        tables: vec![
            table("Milliseconds for one signature.", suites, &columns),
            stated(&[
                ("no operation takes longer", 335.0, longest(suites, &columns, 0)),
                ("one pairing; the paper's in Java", 7.0, pairing),
                ("one pairing; the paper's in the C that it was ported from", 0.5, pairing),
            ]),
        ],
        differences,
    }
}

pub(super) fn signing(suites: &[Measured]) -> Exhibit {
    let bytes: Column = ("signature, bytes", |suite| Some(suite.signature_bytes as f64));
    Exhibit {
        label: "Figure 2".into(),
        title: "Signing without precomputation".into(),
        method: "The paper ran three Android phones at 1.2 to 1.4 GHz, and its text gives none of \
            these times. No phone is measured here: ours are the signing times of Figure 1."
            .into(),
        plots: vec![bars("On this machine", Axis::Linear, suites, &[SIGN])],
        tables: vec![table("Milliseconds for a signature, and its size.", suites, &[SIGN, bytes])],
        differences: vec![
            "On the phones, the two schemes with elliptic curves lose much of their lead over that \
             of Canard et al. The paper traces this to Android's garbage collector: each field \
             operation on BigInteger makes a new object, while a modular power makes few. Our \
             field elements have a fixed size and there is no collector, so neither that effect \
             nor the paper's pair of bars for two kinds of integer has a counterpart."
                .into(),
        ],
    }
}

pub(super) fn precomputation(suites: &[Measured]) -> Exhibit {
    let (columns, online) = ([SIGN, PARTIAL, FULL], [PARTIAL, FULL]);
    Exhibit {
        label: "Figure 3".into(),
        title: "Signing with precomputation".into(),
        method: "The time that is left once a token has been made. A partial token is made before \
            the linking base is known, and a full one after. The scheme of Isshiki et al. has no \
            base, and so one kind. The paper's times are on phones, and ours on this machine."
            .into(),
        plots: vec![bars("On this machine", Axis::Logarithmic, suites, &columns)],
        tables: vec![
            table("Milliseconds for one signature.", suites, &columns),
            stated(&[
                ("the longest with a token", 330.0, longest(suites, &online, 0)),
                ("the second longest", 56.0, longest(suites, &online, 1)),
            ]),
        ],
        differences: vec![
            "After a partial token, the paper's ECC-DAA has three point multiplications left. Ours \
             has two and the hash to the curve, because one of the three does not involve the base."
                .into(),
            "The paper makes full tokens under a constant base, to switch linking off. That does \
             the opposite: all of a member's signatures then carry one pseudonym. Our timed tokens \
             are for a base that the verifier has named ahead, and a signature that must not link \
             takes a new random base for each token."
                .into(),
        ],
    }
}

pub(super) fn verification(suites: &[Measured]) -> Exhibit {
    let size: Column = ("batch size", |suite| Some(suite.batch_size as f64));
    let gain: Column =
        ("times as fast", |suite| suite.microseconds.verify.over(&suite.microseconds.batch));
    Exhibit {
        label: "Figure 4".into(),
        title: "Verifying".into(),
        method: "The paper's figure is of phones, and its text gives no times. Ours are those of \
            Figure 1 on this machine, beside the time for each signature of a batch."
            .into(),
        plots: vec![bars("On this machine", Axis::Linear, suites, &[VERIFY, BATCH])],
        tables: vec![table(
            "Milliseconds for one signature.",
            suites,
            &[VERIFY, BATCH, size, gain],
        )],
        differences: vec![
            format!(
                "On the phones the notebook's order is nearly reversed, and the scheme of Canard \
                 et al. is the fastest, partly through the garbage collector again. Here the order \
                 from the fastest is {}.",
                ranking(suites, VERIFY)
            ),
            "The paper has no batches. One of ECC-DAA shares three pairings among all its \
             signatures. The RSA schemes must recompute each signature's commitments to hash \
             them, so they have no combined test."
                .into(),
        ],
    }
}
