//! A shortcut for the usual line: a flat object of whole numbers and of strings with no escapes.
//!
//! With no backslash in the line, a string ends at the next quote. Anything else, right or wrong,
//! is left to the full parser, so this never decides that a line is malformed.

use crate::json::Members;

const MOST_MEMBERS: usize = 32;

/// What the full parser would give, or `None`.
pub(crate) fn members(line: &str) -> Option<Members<'_>> {
    // With no early exit, this loop runs on vectors.
    if line.bytes().fold(false, |found, byte| found | (byte < b' ') | (byte == b'\\')) {
        return None;
    }
    let (mut members, mut rest) = (Members::new(), after(line, b'{')?);
    while members.len() < MOST_MEMBERS {
        let (name, after_name) = string(rest)?;
        let start = after(after_name, b':')?;
        let (value, after_value) = string(start).or_else(|| whole_number(start))?;
        members.push((name[1..name.len() - 1].into(), value));
        match after(after_value, b',') {
            Some(next) => rest = next,
            None => return after(after_value, b'}')?.is_empty().then_some(members),
        }
    }
    None
}

/// What follows `mark` and the spaces around it.
fn after(text: &str, mark: u8) -> Option<&str> {
    Some(text.trim_ascii_start().strip_prefix(char::from(mark))?.trim_ascii_start())
}

/// The string at the start, with its quotes, and the rest.
fn string(text: &str) -> Option<(&str, &str)> {
    Some(text.split_at(memchr::memchr(b'"', text.strip_prefix('"')?.as_bytes())? + 2))
}

fn whole_number(text: &str) -> Option<(&str, &str)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    (digits == 1 || digits > 1 && !text.starts_with('0')).then(|| text.split_at(digits))
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::json::parsed_members;

    #[test]
    fn the_shortcut_agrees_with_the_parser_or_declines() {
        let good =
            ["{", "\"a\"", ":", "\"é,}\"", ",", "\"\"", ":", "10", ",", "\"a\"", ":", "0", "}"];
        let strangers = [
            "", " ", "\t", "\x0c", "\x7f", "\"", "\\", "\\\"", "0", "-", ".5", "e1", "null", "[",
            "\u{a0}",
        ];
        let (mut rng, mut taken) = (rand_chacha::ChaCha8Rng::seed_from_u64(0), 0);
        for _ in 0..100_000 {
            let mut tokens = good.to_vec();
            for _ in 0..rng.random_range(0..4) {
                let place = rng.random_range(0..=tokens.len());
                let end = tokens.len().min(place + rng.random_range(0..3));
                let pool = if rng.random() { &good[..] } else { &strangers[..] };
                tokens.splice(place..end, [*pool.choose(&mut rng).unwrap()]);
            }
            let line = tokens.concat();
            if let Some(members) = members(&line) {
                assert_eq!(Ok(members), parsed_members(&line), "{line}");
                taken += usize::from(tokens != good);
            }
        }
        assert!(taken > 1000, "{taken}");
    }
}
