//! The keys that flags name. No error here quotes a file's contents.

use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sigsieve::Encoding;
use sigsieve::group::{self, Kind};
use sigsieve::unstable::{LONGEST_KEY_FILE, Secret, is_key_or_setup, read_wiped};
use zeroize::Zeroizing;

use crate::input;

/// A compressed point of K-163.
const SHORTEST_KEY: usize = 22;
/// How a group's keys and messages start, and how its stores do.
const GROUP_MARK: &[u8] = b"SGSV";
pub(crate) const SQLITE_MARK: &[u8] = b"SQLite format 3\0";
/// Where SQLite's header names the application.
const APPLICATION_AT: usize = 68;
/// The lengths of xaptum/ecdaa's group key, without and with its proof.
const BARE_GROUP_KEYS: [usize; 2] = [258, 354];

fn read(path: &Path) -> io::Result<Zeroizing<Vec<u8>>> {
    read_wiped(input::open(path)?, LONGEST_KEY_FILE)
}

fn without_mark(contents: &[u8]) -> &[u8] {
    contents.strip_prefix(b"\xef\xbb\xbf").unwrap_or(contents).trim_ascii()
}

/// Whether this is one of our secret key files, setups or stores, or a private key in PEM.
pub(crate) fn holds_secret(contents: &[u8]) -> bool {
    let text = str::from_utf8(without_mark(contents)).unwrap_or_default();
    // PEM may have a description before it.
    let starts_private_key =
        |line: &str| line.starts_with("-----BEGIN ") && line.contains("PRIVATE KEY-----");
    is_key_or_setup(text) || text.lines().any(starts_private_key) || holds_group_secret(contents)
}

/// It goes by the header alone, since a damaged key is still a secret.
fn holds_group_secret(contents: &[u8]) -> bool {
    use Kind::*;
    let public = [
        GroupKey,
        OpenerPublicKey,
        Invitation,
        Request,
        Challenge,
        Answer,
        RevocationList,
        SignatureList,
        Update,
        Evidence,
    ];
    match contents.strip_prefix(GROUP_MARK) {
        Some([1, kind, ..]) => public.iter().all(|&public| public as u8 != *kind),
        // Its kinds are unknown here.
        Some([2..b' ', ..]) => true,
        _ => {
            contents.starts_with(SQLITE_MARK)
                && contents.get(APPLICATION_AT..).is_some_and(|rest| rest.starts_with(GROUP_MARK))
        }
    }
}

/// Reads a secret key file of any scheme.
pub fn read_secret(path: &Path) -> Result<Secret> {
    // The argument may be a secret that was taken for a file name, so it is not repeated either.
    let contents = read(path).context("cannot read the file given as --key")?;
    ensure!(
        !holds_group_secret(&contents),
        "{} is a secret of a group; `sigsieve group` takes those",
        path.display()
    );
    Ok(Secret::from_file(path, &contents)?)
}

/// A public key, given as itself or as a file that holds it: encoded, as PEM, or in a file as DER
/// or as a group key.
pub(crate) fn read_public(argument: &Path, flag: &str, encoding: Encoding) -> Result<Vec<u8>> {
    let decode = |text: &str| {
        // PEM may have a description before it.
        let pem = text.find("-----BEGIN ").map(|start| text[start..].into());
        pem.or_else(|| encoding.decode(text))
    };
    // What reads as a key is one, so that a file of that name cannot stand in for it.
    if let Some(key) = argument.to_str().and_then(decode).filter(|key| key.len() >= SHORTEST_KEY) {
        return Ok(key);
    }
    let contents = read(argument).with_context(|| {
        format!("{flag} is no key in this encoding (--encoding), nor a readable file")
    })?;
    let name = argument.display();
    ensure!(!holds_secret(&contents), "{name} holds a secret key; {flag} takes the public key");
    if contents.starts_with(GROUP_MARK) && !contents.is_ascii() {
        let (kind, _) = group::inspect(&contents).with_context(|| format!("cannot use {name}"))?;
        ensure!(kind == Kind::GroupKey, "expected the group key, but {name} is the {kind}");
        return Ok(contents.to_vec());
    }
    if contents.starts_with(&[0x04]) && BARE_GROUP_KEYS.contains(&contents.len()) {
        return Ok(contents.to_vec());
    }
    let key = str::from_utf8(without_mark(&contents)).ok().and_then(decode);
    // DER, as `openssl` writes it, starts with a sequence, and its object identifiers are not text.
    let der =
        || (contents.starts_with(&[0x30]) && contents.contains(&0x06)).then(|| contents.to_vec());
    key.or_else(der).with_context(|| {
        format!("{name} does not hold one public key in this encoding (--encoding)")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_file_of_a_later_version_counts_as_a_secret() {
        let file = |version| [GROUP_MARK, &[version, Kind::GroupKey as u8, 1]].concat();
        assert!(!holds_secret(&file(1)) && holds_secret(&file(2)));
    }
}
