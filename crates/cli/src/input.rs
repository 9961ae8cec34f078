//! The files that a command reads.

use std::fs::{self, File};
use std::io::{self, Read};
#[cfg(unix)]
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use sigsieve::{ReadError, Reader, Reports, Verifier};

/// Files of records, where `-` or no file at all is standard input.
pub(crate) struct Inputs {
    paths: Vec<PathBuf>,
    names: Vec<String>,
    /// Their length in all, if every one is a regular file.
    pub(crate) length: Option<u64>,
}

impl Inputs {
    /// Fails at once on a file that is not there, and not after the files before it.
    pub(crate) fn new(mut paths: Vec<PathBuf>) -> Result<Self> {
        if paths.is_empty() {
            paths.push("-".into());
        }
        let names: Vec<_> = paths.iter().map(|path| name(path)).collect();
        let mut length = Some(0);
        for (path, name) in paths.iter().zip(&names) {
            let metadata = (!is_standard_input(path)).then(|| fs::metadata(path)).transpose();
            let metadata = metadata.with_context(|| format!("cannot read {name}"))?;
            if metadata.as_ref().is_some_and(fs::Metadata::is_dir) {
                bail!("cannot read {name}: it is a directory");
            }
            length = length
                .zip(metadata.filter(fs::Metadata::is_file))
                .map(|(sum, file)| sum + file.len());
        }
        Ok(Self { paths, names, length })
    }

    /// With `max_wait`, a record from a pipe waits no longer than that for its batch to close.
    pub(crate) fn verify<'a>(
        &'a self,
        verifier: &'a Verifier,
        reader: &Reader,
        max_wait: Option<Duration>,
    ) -> Reports<'a> {
        // One at a time, so that there may be more files than descriptors.
        let open = move |path: &PathBuf| match max_wait {
            #[cfg(unix)]
            Some(max_wait) => {
                let file = if is_standard_input(path) {
                    io::stdin().as_fd().try_clone_to_owned().map(File::from)
                } else {
                    File::open(path)
                };
                file.and_then(|file| crate::live::with_deadline(file, max_wait))
            }
            _ => open(path),
        };
        let readers = self
            .paths
            .iter()
            .map(move |path| open(path).unwrap_or_else(|error| Box::new(Unopened(error))));
        verifier.verify_inputs(readers, reader)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(PathBuf::as_path)
    }

    pub(crate) fn name(&self, input: usize) -> &str {
        &self.names[input]
    }

    /// An input's name, if there are several to tell apart.
    pub(crate) fn label(&self, input: usize) -> Option<&str> {
        (self.names.len() > 1).then(|| self.names[input].as_str())
    }

    pub(crate) fn unreadable(&self, error: &ReadError) -> anyhow::Error {
        anyhow!("cannot read {}: {error}", self.names[error.input()])
    }

    pub(crate) fn no_records(&self) -> anyhow::Error {
        anyhow!("no records in {}", if let [name] = &self.names[..] { name } else { "any input" })
    }
}

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn name(path: &Path) -> String {
    if is_standard_input(path) { "standard input".into() } else { path.display().to_string() }
}

pub(crate) fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if is_standard_input(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

struct Unopened(io::Error);

impl Read for Unopened {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::new(self.0.kind(), self.0.to_string()))
    }
}

/// Appends a whole file of at most `limit` bytes to `buffer`.
pub(crate) fn read_whole(path: &Path, limit: usize, buffer: &mut Vec<u8>) -> io::Result<()> {
    if open(path)?.take(limit as u64 + 1).read_to_end(buffer)? > limit {
        return Err(io::Error::other(format!("it is longer than {limit} bytes")));
    }
    Ok(())
}

/// The text of a small file in UTF-8, or in UTF-16 with its mark.
pub(crate) fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
