//! What the two papers on batches of pairing-based signatures have in common.

pub(super) mod counts;
pub(super) mod timings;
pub(super) mod workload;

use anyhow::{Context, Result, ensure};
use sigsieve::Scheme;

/// BLS as both papers have it, with the signature in the smaller group.
pub(super) const BLS: &str = "bls-g1-basic";

/// A description that the compiler's tests hold to the counts of AutoBatch's Figure 5.
macro_rules! figure5 {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../sdl/tests/figure5/", $name, ".sdl"))
    };
}
pub(super) use figure5;

/// The SDL of a scheme of the catalogue.
pub(super) fn catalogue(name: &str) -> Result<String> {
    Ok(name.parse::<Scheme>()?.sdl().with_context(|| format!("{name} has no SDL"))?.into())
}

/// A description in which a parameter has another value.
pub(super) fn with_parameter(sdl: &str, name: &str, value: &str) -> Result<String> {
    let start = format!("{name} := ");
    let mut lines: Vec<_> = sdl.lines().map(String::from).collect();
    let line = lines.iter_mut().find(|line| line.trim_start().starts_with(&start));
    let line = line.with_context(|| format!("the description has no parameter {name}"))?;
    ensure!(!line.contains(';'), "the parameter {name} shares its line");
    *line = start + value;
    Ok(lines.join("\n"))
}

#[cfg(test)]
pub(super) mod tests {
    use crate::report::{Cell, Exhibit, Source};

    use super::with_parameter;

    /// Each has a number of the paper and one of ours.
    pub(in crate::experiments) fn assert_filled(exhibits: &[Exhibit], labels: &[&str]) {
        assert_eq!(exhibits.iter().map(|exhibit| &exhibit.label).collect::<Vec<_>>(), labels);
        for Exhibit { label, plots, tables, differences, .. } in exhibits {
            let cells = || tables.iter().flat_map(|table| table.rows.iter().flatten());
            let is_sane = |value: f64| value.is_finite() && value >= 0.0;
            assert!(cells().any(|cell| matches!(cell, Cell::Paper(_))), "{label}");
            assert!(cells().any(|cell| matches!(cell, Cell::Ours(_))), "{label}");
            assert!(!cells().any(|cell| matches!(cell, Cell::Ours(v) if !is_sane(*v))), "{label}");
            assert!(!differences.is_empty(), "{label}");
            for plot in plots {
                let ours = plot.series.iter().filter(|series| series.source == Source::Ours);
                let values: Vec<_> = ours.flat_map(|series| &series.values).collect();
                assert!(!values.is_empty(), "{label}");
                assert!(values.iter().all(|value| value.is_some_and(is_sane)), "{label}");
            }
        }
    }

    #[test]
    fn only_the_first_definition_of_a_parameter_changes() {
        let changed = with_parameter("ll := 1\nl := 3\n  l := len(ring)", "l", "20");
        assert_eq!(changed.unwrap(), "ll := 1\nl := 20\n  l := len(ring)");
        assert!(with_parameter("k := 3", "l", "20").is_err());
        assert!(with_parameter("l := 3; k := 2", "l", "20").is_err());
    }
}
