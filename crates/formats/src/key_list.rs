//! Files of public keys. No error here quotes a key, which may be a secret that was given by mistake.

use std::io::{self, Read};
use std::sync::Arc;

use sigsieve_engine::Verdict;

use crate::names::{Field, normalise};
use crate::table::{SEPARATORS, Splitter, has_encoded_bytes};
use crate::unpack::{Layer, without_mark};
use crate::value::Value;
use crate::{Encoding, Format, Next, Options, Source, json};

const LONGEST_FILE: u64 = 1 << 30;
/// What the name of a key may be called, the likeliest first.
const NAMES: [&str; 3] = ["key_id", "id", "name"];

/// A key, and its name if it has one.
pub type NamedKey = (Option<String>, Vec<u8>);

/// Reads JSON, a table with or without a header, or a run of PEM blocks.
pub fn read_keys(input: impl Read, encoding: Encoding) -> io::Result<Vec<NamedKey>> {
    let mut text = read_whole(input)?;
    for layer in Layer::ALL {
        if let Some(remove) = layer.remover(&text) {
            text = read_whole(remove(Box::new(&text[..])))?;
        }
    }
    let text = without_mark(&text);
    let mut keys = Vec::new();
    match text.trim_ascii_start() {
        [b'{' | b'[', ..] => from_json(text, encoding, &mut keys)?,
        pem if pem.starts_with(b"-----BEGIN ") => {
            let blocks = String::from_utf8_lossy(pem);
            keys.extend(
                blocks
                    .split("-----BEGIN ")
                    .skip(1)
                    .map(|block| (None, format!("-----BEGIN {block}").into())),
            );
        }
        _ => from_table(text, encoding, &mut keys)?,
    }
    Ok(keys)
}

fn read_whole(input: impl Read) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    if input.take(LONGEST_FILE + 1).read_to_end(&mut text)? as u64 > LONGEST_FILE {
        return Err(io::Error::other("it is longer than 1 GiB"));
    }
    Ok(text)
}

fn at_line(line: u64) -> impl Fn(Verdict) -> io::Error {
    move |verdict| {
        io::Error::new(
            io::ErrorKind::InvalidData,
            format!("line {line}: {}", verdict.detail().unwrap_or_default()),
        )
    }
}

fn named(name: Option<Value<'_>>, key: Value<'_>, encoding: Encoding) -> Result<NamedKey, Verdict> {
    let name = name
        .filter(|name| !name.is_empty())
        .map(|name| name.word_or_number("the name"))
        .transpose()?;
    Ok((name.map(String::from), key.key(encoding)?))
}

/// Each value is a key, an object with a key and a name, or an object from names to keys.
fn from_json(text: &[u8], encoding: Encoding, keys: &mut Vec<NamedKey>) -> io::Result<()> {
    let options = Arc::new(Options { format: Some(Format::Json), ..Options::default() });
    let (mut source, mut buffer) = (Source::new(text, options.clone()), Vec::new());
    while let Next::Record { line, text } = source.read(&mut buffer, usize::MAX)? {
        let value = &buffer[text.unwrap_or_default()];
        if let Some(string) = json::checked(value).filter(|value| value.starts_with('"')) {
            keys.push(named(None, Value::Json(string), encoding).map_err(at_line(line))?);
        } else {
            let members = json::members(value).map_err(at_line(line))?;
            let find = |wanted: &&str| members.iter().find(|(name, _)| name == wanted);
            let name = NAMES.iter().find_map(find).map(|&(_, value)| Value::Json(value));
            let mut own =
                members.iter().filter(|(name, _)| options.field_of(name) == Some(Field::Key));
            match (own.next(), own.next()) {
                (Some(&(_, key)), None) => {
                    keys.push(named(name, Value::Json(key), encoding).map_err(at_line(line))?)
                }
                _ => {
                    for (name, key) in &members {
                        keys.push((
                            Some(name.to_string()),
                            Value::Json(key).key(encoding).map_err(at_line(line))?,
                        ));
                    }
                }
            }
        }
        buffer.clear();
    }
    Ok(())
}

/// Without a header, a row is a key, or a name and a key.
fn from_table(text: &[u8], encoding: Encoding, keys: &mut Vec<NamedKey>) -> io::Result<()> {
    let is_comment = |line: &[u8]| line.trim_ascii_start().starts_with(b"#");
    let lines = || {
        text.split(|byte| b"\r\n".contains(byte))
            .map(<[u8]>::trim_ascii)
            .filter(|line| !line.is_empty() && !is_comment(line))
    };
    let is_key = |heading: &[u8]| {
        Options::default().field_under(&String::from_utf8_lossy(heading)) == Some(Field::Key)
    };
    // A header comes before every key, and what is above it is a title.
    let header = lines()
        .take_while(|line| !has_encoded_bytes(line))
        .find(|line| line.split(|byte| SEPARATORS.contains(byte)).any(is_key));
    let first = header.or(lines().next());
    let separator =
        SEPARATORS.into_iter().find(|separator| first.is_some_and(|line| line.contains(separator)));
    let separator = separator.unwrap_or(if header.is_some() { b',' } else { b' ' });
    let (mut source, mut buffer) = (Source::of_rows(text, separator), Vec::new());
    let (mut splitter, mut columns) = (Splitter::new(separator), None);
    while let Next::Record { line, text } = source.read(&mut buffer, usize::MAX)? {
        let row = &buffer[text.unwrap_or_default()];
        let mut cells = splitter.split(row.trim_ascii_end());
        cells.retain(|cell| separator != b' ' || !cell.is_empty());
        let headings = || cells.iter().map(|cell| normalise(&String::from_utf8_lossy(cell)));
        let is_skipped = is_comment(row) || cells.iter().all(|cell| cell.trim_ascii().is_empty());
        if header.is_some() && columns.is_none() {
            let name =
                NAMES.iter().find_map(|name| headings().position(|heading| heading == *name));
            columns = cells.iter().position(|cell| is_key(cell)).map(|key| (name, key));
        } else if !is_skipped {
            let (name, key) =
                columns.unwrap_or(((cells.len() > 1).then_some(0), usize::from(cells.len() > 1)));
            let cell = |column: usize| Value::Cell(cells.get(column).copied().unwrap_or_default());
            keys.push(named(name.map(cell), cell(key), encoding).map_err(at_line(line))?);
        }
        buffer.clear();
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_gives_the_same_keys() {
        let read = |text: &str| {
            read_keys(text.as_bytes(), Encoding::Hex).map_err(|error| error.to_string())
        };
        for text in [
            r#"{"ann": "0x01", "7": "02"}"#,
            "{\"key_id\":\"ann\",\"key\":\"01\"}\n{\"id\":7,\"pubkey\":\"02\",\"note\":[]}",
            "[\n{\"name\":\"ann\",\"public_key\":\"01\"},\n{\"7\":\"02\"}]",
            "\u{feff}Note;Public Key; Key ID\r\nx;01;ann\r\n;;\r\n;\"02\";7\r\n",
            "ann,01\n7, 02",
            "sep=;\nSigners, in May\n\nname;key\nann;01\n7;02",
            "# signers\n  # 03\nann  01\n\n7 02\n",
        ] {
            assert_eq!(
                read(text),
                Ok(vec![(Some("ann".into()), vec![1]), (Some("7".into()), vec![2])]),
                "{text}"
            );
        }
        for text in ["01\n02\n", "pubkey\n01\n02", r#"["01","02"]"#] {
            assert_eq!(read(text), Ok(vec![(None, vec![1]), (None, vec![2])]), "{text}");
        }
        assert_eq!(read("-----BEGIN A\n-----BEGIN B").unwrap()[1].1, b"-----BEGIN B");
        assert!(read("ann,01\nbo,0z").unwrap_err().starts_with("line 2: key is not hex"));
    }
}
