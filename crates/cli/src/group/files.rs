//! Reading and writing a group's keys, messages and lists.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sigsieve::Encoding;
use sigsieve::group::{Error, GroupKey, MemberKey, RevocationList, SecretBytes, Weak};
use sigsieve::unstable::{NewFile, Readers};

use crate::escape::Plain;
use crate::input::{is_standard_input, read_whole};
use crate::{Console, key_file};

/// An update of `ecdaa` for three million members.
const LONGEST_FILE: usize = 256 << 20;
/// Enough for any key, if its file does not say how long it is.
const LEAST_ROOM: usize = 1 << 16;

/// The contents, in a buffer that does not have to move and so leaves no copy.
pub(crate) fn read(path: &Path) -> Result<SecretBytes> {
    let room = fs::metadata(path).map_or(0, |file| file.len() as usize);
    let mut contents = Vec::with_capacity(room.clamp(LEAST_ROOM, LONGEST_FILE) + 64);
    let outcome = read_whole(path, LONGEST_FILE, &mut contents);
    let contents = SecretBytes::from(contents);
    outcome.map(|()| contents).with_context(|| format!("cannot read {}", path.display()))
}

pub(super) fn load<T>(path: &Path, decode: impl FnOnce(&[u8]) -> Result<T, Error>) -> Result<T> {
    decode(&read(path)?).with_context(|| format!("cannot use {}", path.display()))
}

pub(super) fn group(argument: &Path, encoding: Encoding, weak: Weak) -> Result<GroupKey> {
    let bytes = key_file::read_public(argument, "--group", encoding)?;
    GroupKey::from_bytes(&bytes, weak).context("cannot use --group")
}

pub(super) fn member(path: &Path, weak: Weak) -> Result<MemberKey> {
    load(path, |bytes| MemberKey::from_bytes(bytes, weak))
}

/// The place of a new file.
pub(super) struct Destination<'a>(&'a Path);

impl<'a> Destination<'a> {
    /// Fails before any work is done or any state changed, if the file could not be written.
    pub(super) fn new(path: &'a Path) -> Result<Self> {
        ensure!(!is_standard_input(path), "keys and messages of groups go to files, not to -");
        Ok(NewFile::check(path).map(|()| Self(path))?)
    }

    pub(super) fn write(
        self,
        what: &str,
        contents: &[u8],
        readers: Readers,
        console: &mut Console<'_>,
    ) -> Result<()> {
        NewFile::create(self.0, contents, readers)?;
        announce(what, self.0, console);
        Ok(())
    }
}

pub(super) fn announce(what: &str, path: &Path, console: &mut Console<'_>) {
    writeln!(console.err, "wrote the {what} to {}", Plain(&path.to_string_lossy())).ok();
}

/// Adds to a verifier's list, or starts one. A second command waits, so no entry is lost.
pub(super) fn extend_list(
    path: &Path,
    group: &GroupKey,
    add: impl Fn(&mut RevocationList) -> Result<(), Error>,
    console: &mut Console<'_>,
) -> Result<()> {
    ensure!(!is_standard_input(path), "a revocation list goes to a file, not to -");
    let length = loop {
        let attempt = try_extending(path, group, &add);
        if let Some(length) =
            attempt.with_context(|| format!("cannot add to {}", path.display()))?
        {
            break length;
        }
    };
    let entries = if length == 1 { "entry" } else { "entries" };
    announce(&format!("revocation list, with {length} {entries},"), path, console);
    Ok(())
}

/// The list's new length, or nothing if another command has put a file there meanwhile.
fn try_extending(
    path: &Path,
    group: &GroupKey,
    add: &impl Fn(&mut RevocationList) -> Result<(), Error>,
) -> Result<Option<usize>> {
    let draft = |mut list: RevocationList, path: &Path| {
        add(&mut list)?;
        anyhow::Ok((NewFile::beside(path, Readers::Anyone)?.with(&list.to_bytes())?, list.len()))
    };
    if path.symlink_metadata().is_err() {
        let (file, length) = draft(RevocationList::new(group), path)?;
        return match file.publish() {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(None),
            published => Ok(published.map(|()| Some(length))?),
        };
    }
    let path = fs::canonicalize(path)?;
    ensure!(path.is_file(), "it is not a regular file");
    let locked = same_file::Handle::from_file(File::open(&path)?)?;
    locked.as_file().lock()?;
    if locked != same_file::Handle::from_path(&path)? {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    locked.as_file().take(LONGEST_FILE as u64).read_to_end(&mut bytes)?;
    let (file, length) = draft(RevocationList::from_bytes(&bytes, group)?, &path)?;
    file.with_permissions_of(locked.as_file())?.replace()?;
    Ok(Some(length))
}
