//! Sizes and times on the command line.

use std::time::Duration;

/// Reads a size such as `512M` or `2GiB`. A bare number is in MiB, unless that would make it a
/// million of them: then it can only mean bytes.
pub(crate) fn parse_size(text: &str) -> Result<usize, String> {
    let (number, unit) =
        text.split_at(text.find(|digit: char| !digit.is_ascii_digit()).unwrap_or(text.len()));
    let shift = match unit.trim().to_ascii_lowercase().as_str() {
        "b" => Some(0),
        "" if number.len() > 6 => Some(0),
        "k" | "kb" | "kib" => Some(10),
        "" | "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        _ => None,
    };
    let bytes = shift.and_then(|shift| number.parse::<usize>().ok()?.checked_mul(1 << shift));
    bytes.ok_or_else(|| "expected a whole number with a unit, such as 512M or 2G".into())
}

/// Reads a time such as `50ms` or `2s`. A bare number is in milliseconds.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    let (number, seconds) = match text.strip_suffix("ms") {
        Some(number) => (number, 1e-3),
        None => text.strip_suffix('s').map_or((text, 1e-3), |number| (number, 1.0)),
    };
    let time = number
        .trim()
        .parse()
        .ok()
        .and_then(|number: f64| Duration::try_from_secs_f64(number * seconds).ok());
    time.filter(|time| time.as_secs() <= 86_400)
        .ok_or_else(|| "expected a time of up to a day, such as 50ms or 2s".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times() {
        for text in ["500", "500ms", "0.5s", "500 ms"] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(500)), "{text}");
        }
        assert!(
            ["", "s", "-1", "nan", "1e30s", "5m"].iter().all(|text| parse_duration(text).is_err())
        );
    }

    #[test]
    fn sizes() {
        for text in ["1024", "1024M", "1 GiB", "1g", "1048576kB", "1073741824B", "1073741824"] {
            assert_eq!(parse_size(text), Ok(1 << 30), "{text}");
        }
        for text in ["", "M", "-1", "1.5G", "1T", "99999999999999999G"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
