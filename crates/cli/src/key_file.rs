//! Files that hold a key. No error here quotes a file's contents.
//!
//! A secret key file is one line of JSON:
//! `{"format":"sigsieve-secret-key","version":1,"scheme":NAME,"secret":HEX}`. One of a scheme in SDL
//! has `public` too, and is read by the library.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use sigsieve::group::{self, Kind};
use sigsieve::unstable::{NewFile, Readers};
use sigsieve::{Encoding, Scheme, SecretKey, Signer};
use zeroize::Zeroizing;

use crate::input::read_whole;

const FORMAT: &str = "sigsieve-secret-key";
const SETUP_FORMAT: &str = "sigsieve-setup";
const VERSION: u64 = 1;
/// A compressed point of K-163.
const SHORTEST_KEY: usize = 22;
/// A key of a scheme of one's own holds its description.
const LONGEST_FILE: usize = 8 << 20;
/// How a group's keys and messages start, and how its stores do.
const GROUP_MARK: &[u8] = b"SGSV";
pub(crate) const SQLITE_MARK: &[u8] = b"SQLite format 3\0";
/// Where SQLite's header names the application.
const APPLICATION_AT: usize = 68;
/// The lengths of xaptum/ecdaa's group key, without and with its proof.
const BARE_GROUP_KEYS: [usize; 2] = [258, 354];

/// Starts a file that [`write_new`] could write.
pub(crate) fn start_new(path: &Path, readers: Readers) -> Result<NewFile> {
    ensure!(
        path.symlink_metadata().is_err(),
        "{} exists, and is never overwritten",
        path.display()
    );
    NewFile::beside(path, readers).with_context(|| format!("cannot create {}", path.display()))
}

/// Writes a new file, whole or not at all. An existing file, or link, is left alone.
pub(crate) fn write_new(path: &Path, contents: &[u8], readers: Readers) -> Result<()> {
    let written = start_new(path, readers)?.with(contents).and_then(NewFile::publish);
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a new file that only its owner can read. An existing file, or link, is left alone.
pub fn write_secret(path: &Path, key: &SecretKey) -> Result<()> {
    let start = format!(
        r#"{{"format":"{FORMAT}","version":{VERSION},"scheme":"{}","secret":""#,
        key.scheme()
    );
    let secret = Zeroizing::new(base16ct::lower::encode_string(&key.to_bytes()));
    let line = Zeroizing::new([&start, secret.as_str(), "\"}\n"].concat());
    write_new(path, line.as_bytes(), Readers::Owner)
}

/// The contents, in a buffer that never has to move and so leaves no copy.
fn read(path: &Path) -> io::Result<Zeroizing<Vec<u8>>> {
    let room = fs::metadata(path).map_or(0, |file| file.len() as usize);
    let mut contents = Zeroizing::new(Vec::with_capacity(room.clamp(1 << 17, LONGEST_FILE) + 64));
    read_whole(path, LONGEST_FILE, &mut contents).map(|()| contents)
}

fn without_mark(contents: &[u8]) -> &[u8] {
    contents.strip_prefix(b"\xef\xbb\xbf").unwrap_or(contents).trim_ascii()
}

/// Whether this is one of our secret key files, setups or stores, or a private key in PEM.
pub(crate) fn holds_secret(contents: &[u8]) -> bool {
    let text = str::from_utf8(without_mark(contents)).unwrap_or_default();
    format_of(contents).is_some_and(|format| [FORMAT, SETUP_FORMAT].contains(&format))
        || text.starts_with("-----BEGIN ") && text.contains("PRIVATE KEY-----")
        || holds_group_secret(contents)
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
        _ => {
            contents.starts_with(SQLITE_MARK)
                && contents.get(APPLICATION_AT..).is_some_and(|rest| rest.starts_with(GROUP_MARK))
        }
    }
}

fn format_of(contents: &[u8]) -> Option<&str> {
    #[derive(Deserialize)]
    struct Header<'a> {
        format: &'a str,
    }
    serde_json::from_slice(without_mark(contents)).ok().map(|header: Header<'_>| header.format)
}

/// What a secret key file holds.
pub enum Secret {
    /// A key of BLS or ECDSA.
    Standard(SecretKey),
    /// A key of a scheme in SDL.
    Sdl(Box<Signer>),
}

impl Secret {
    /// The key's scheme.
    pub fn scheme(&self) -> Scheme {
        match self {
            Self::Standard(key) => key.scheme().clone(),
            Self::Sdl(signer) => signer.scheme(),
        }
    }
}

/// Reads a secret key file of any scheme.
pub fn read_secret(path: &Path) -> Result<Secret> {
    #[derive(Deserialize)]
    struct Version {
        version: u64,
    }
    #[derive(Deserialize)]
    struct Version1<'a> {
        scheme: String,
        public: Option<serde::de::IgnoredAny>,
        secret: &'a str,
    }
    // The argument may be a secret that was taken for a file name, so it is not repeated either.
    let contents = read(path).context("cannot read the file given as --key")?;
    let name = path.display();
    ensure!(
        !holds_group_secret(&contents),
        "{name} is a secret of a group; `sigsieve group` takes those"
    );
    ensure!(
        format_of(&contents) == Some(FORMAT),
        "{name} is not a secret key file; `sigsieve keygen` makes one"
    );
    let damaged = || anyhow!("the secret key file {name} is damaged");
    let Version { version } =
        serde_json::from_slice(without_mark(&contents)).map_err(|_| damaged())?;
    ensure!(
        version == VERSION,
        "{name} has format version {version}, and this sigsieve reads version {VERSION}"
    );
    let Version1 { scheme, public, secret } =
        serde_json::from_slice(without_mark(&contents)).map_err(|_| damaged())?;
    if public.is_some() {
        return Ok(Secret::Sdl(Signer::open(path)?.into()));
    }
    let scheme: Scheme =
        scheme.parse().map_err(|_| anyhow!("{name} is a key of an unknown scheme"))?;
    let mut buffer = Zeroizing::new(vec![0; secret.len()]);
    let secret = base16ct::mixed::decode(secret, &mut buffer).map_err(|_| damaged())?;
    SecretKey::from_bytes(scheme, secret).map(Secret::Standard).with_context(damaged)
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
