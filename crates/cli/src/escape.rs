//! Users' text on its way out, so that it stays text on any terminal.

use std::fmt::{self, Display, Formatter, Write};

/// Characters that a terminal acts on, or that reorder or break the line around them.
fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn write_escaped(formatter: &mut Formatter<'_>, text: &str, also: &[char]) -> fmt::Result {
    let mut written = 0;
    for (at, character) in text
        .char_indices()
        .filter(|(_, character)| is_active(*character) || also.contains(character))
    {
        formatter.write_str(&text[written..at])?;
        if is_active(character) {
            write!(formatter, "\\u{:04x}", u32::from(character))?;
        } else {
            write!(formatter, "\\{character}")?;
        }
        written = at + character.len_utf8();
    }
    formatter.write_str(&text[written..])
}

/// Text with its active characters spelled out.
pub(crate) struct Plain<'a>(pub(crate) &'a str);

impl Display for Plain<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        write_escaped(formatter, self.0, &[])
    }
}

/// Writes a message of several lines to standard error, where a failure has nowhere to be told.
pub(crate) fn write_lines(text: &str, err: &mut dyn std::io::Write) {
    text.split_terminator('\n').try_for_each(|line| writeln!(err, "{}", Plain(line))).ok();
}

/// A JSON string. Unlike the usual writers, it also escapes DEL, C1 controls and direction marks.
pub(crate) struct Quoted<'a>(pub(crate) &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        formatter.write_char('"')?;
        write_escaped(formatter, self.0, &['"', '\\'])?;
        formatter.write_char('"')
    }
}

/// A cell of CSV that no spreadsheet takes for a formula.
///
/// An apostrophe goes before a sign that would start one. That is also done after a semicolon,
/// where spreadsheets of many countries start a new cell whatever the quotes say.
pub(crate) struct Cell<'a>(pub(crate) &'a str);

impl Display for Cell<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let defused = |part: &str| {
            let start = part.trim_start_matches(|character: char| {
                character.is_whitespace() || character == '"'
            });
            let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
            format!("{}{part}", if is_formula { "'" } else { "" })
        };
        let text = Plain(self.0).to_string().split(';').map(defused).collect::<Vec<_>>().join(";");
        if text.contains([',', ';', '"']) {
            write!(formatter, "\"{}\"", text.replace('"', "\"\""))
        } else {
            formatter.write_str(&text)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_survives_as_json_and_no_active_one_is_left() {
        let text: String = (char::MIN..=char::MAX).collect();
        let quoted = Quoted(&text).to_string();
        assert_eq!(serde_json::from_str::<String>(&quoted).unwrap(), text);
        assert!(!quoted.contains(is_active) && !Plain(&text).to_string().contains(is_active));
        assert_eq!(Plain("é\x1b[2J\u{9b}\u{202e}\"").to_string(), r#"é\u001b[2J\u009b\u202e""#);
    }
}
