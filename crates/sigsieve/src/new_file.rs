//! Files that appear whole or not at all. Not a stable interface.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, ErrorKind};

/// Who may read a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readers {
    /// Its owner alone.
    Owner,
    /// Whoever the umask allows.
    Anyone,
}

/// A file under a temporary name, beside the place that it is meant for.
#[derive(Debug)]
pub struct NewFile {
    draft: NamedTempFile,
    destination: PathBuf,
}

impl NewFile {
    /// Starts an empty file. It is removed again unless it is published.
    pub fn beside(destination: &Path, readers: Readers) -> io::Result<Self> {
        let destination = std::path::absolute(destination)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(match readers {
            Readers::Owner => 0o600,
            Readers::Anyone => 0o666,
        }));
        #[cfg(not(unix))]
        let _ = readers;
        let draft = builder.prefix(".sigsieve-").tempfile_in(folder(&destination))?;
        Ok(Self { draft, destination })
    }

    /// Writes a whole file. An existing file, or link, is left alone.
    pub fn create(destination: &Path, contents: &[u8], readers: Readers) -> Result<(), Error> {
        let written = Self::at_free(destination, readers)?.with(contents).and_then(Self::publish);
        written.map_err(|error| failure("write", destination, error))
    }

    /// Fails if [`create`](Self::create) could not start, and leaves nothing behind.
    pub fn check(destination: &Path) -> Result<(), Error> {
        Self::at_free(destination, Readers::Owner).map(drop)
    }

    fn at_free(destination: &Path, readers: Readers) -> Result<Self, Error> {
        if destination.symlink_metadata().is_ok() {
            let message = format!("{} exists, and is never overwritten", destination.display());
            return Err(Error::new(ErrorKind::File, message));
        }
        Self::beside(destination, readers).map_err(|error| failure("create", destination, error))
    }

    #[cfg(feature = "group-store")]
    pub(crate) fn draft_path(&self) -> &Path {
        self.draft.path()
    }

    /// Takes the permissions of a file that it will replace.
    pub fn with_permissions_of(self, old: &File) -> io::Result<Self> {
        self.draft.as_file().set_permissions(old.metadata()?.permissions()).map(|()| self)
    }

    /// Appends.
    pub fn with(mut self, contents: &[u8]) -> io::Result<Self> {
        self.draft.write_all(contents).map(|()| self)
    }

    /// Gives it its name, durably. If that is taken, even by a link, the error is `AlreadyExists`.
    pub fn publish(self) -> io::Result<()> {
        self.draft.as_file().sync_all()?;
        self.draft.persist_noclobber(&self.destination)?;
        // A folder that may only be written to cannot be opened.
        open_folder(&self.destination).ok().flatten().map_or(Ok(()), |folder| folder.sync_all())
    }

    /// The same, in place of any file of that name. If a crash could bring that one back, this fails.
    pub fn replace(self) -> io::Result<()> {
        let folder = open_folder(&self.destination)?;
        self.draft.as_file().sync_all()?;
        self.draft.persist(&self.destination)?;
        folder.map_or(Ok(()), |folder| folder.sync_all())
    }
}

pub(crate) fn failure(action: &str, path: &Path, error: io::Error) -> Error {
    Error::new(ErrorKind::File, format!("cannot {action} {}: {error}", path.display()))
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// A new name is durable only once its folder is synced. Other systems cannot open a folder.
fn open_folder(path: &Path) -> io::Result<Option<File>> {
    cfg!(unix).then(|| File::open(folder(path))).transpose()
}
