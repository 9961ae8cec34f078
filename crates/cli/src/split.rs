//! Writing the valid and the other records to files of their own.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use sigsieve::{Original, RecordWriter};

use crate::input::is_standard_input;

type Part = (PathBuf, RecordWriter<BufWriter<File>>);

pub(crate) struct Split {
    /// For the rejected records, and for the valid ones.
    parts: [Option<Part>; 2],
    /// Rejected records that were too long to keep.
    left_out: u64,
}

/// A regular file, to compare with others. Opening a pipe just to look at it could block.
fn handle(path: &Path) -> Option<Handle> {
    if is_standard_input(path) {
        return Handle::stdin().ok();
    }
    fs::metadata(path).ok().filter(fs::Metadata::is_file).and_then(|_| Handle::from_path(path).ok())
}

fn cannot_write(path: &Path) -> impl FnOnce() -> String {
    move || format!("cannot write {}", path.display())
}

impl Split {
    /// Replaces existing files, but never one that is being read.
    pub(crate) fn create<'a>(
        valid: Option<&Path>,
        rejected: Option<&Path>,
        read: impl Iterator<Item = &'a Path>,
    ) -> Result<Self> {
        let outputs = [rejected, valid];
        ensure!(
            !outputs.into_iter().flatten().any(is_standard_input),
            "--valid-to and --rejected-to take files, not -"
        );
        let existing: Vec<_> = outputs.into_iter().flatten().filter_map(handle).collect();
        for path in read.filter(|_| !existing.is_empty()) {
            let is_output = handle(path).is_some_and(|input| existing.contains(&input));
            ensure!(!is_output, "{} is being read, so it cannot be written too", path.display());
        }
        let create = |path: Option<&Path>| -> Result<Option<Part>> {
            let (Some(path), [first, second]) = (path, outputs.map(|path| path.and_then(handle)))
            else {
                return Ok(None);
            };
            ensure!(
                first.is_none() || first != second,
                "--valid-to and --rejected-to name the same file"
            );
            let file = File::create(path).with_context(cannot_write(path))?;
            Ok(Some((path.into(), RecordWriter::new(BufWriter::new(file)))))
        };
        Ok(Self { parts: [create(rejected)?, create(valid)?], left_out: 0 })
    }

    pub(crate) fn write(&mut self, record: Option<&Original>, is_valid: bool) -> Result<()> {
        for (part, takes_valid) in self.parts.iter_mut().zip([false, true]) {
            let Some((path, writer)) = part else { continue };
            match record {
                Some(record) if takes_valid == is_valid => {
                    writer.write(record).with_context(cannot_write(path))?
                }
                // A file that gets no record still gets its header.
                Some(record) => writer.start(record).with_context(cannot_write(path))?,
                None => self.left_out += u64::from(!takes_valid),
            }
        }
        Ok(())
    }

    pub(crate) fn flush(&mut self) -> Result<()> {
        self.parts
            .iter_mut()
            .flatten()
            .try_for_each(|(path, writer)| writer.flush().with_context(cannot_write(path)))
    }

    pub(crate) fn finish(self, warnings: &mut dyn Write) -> Result<()> {
        if self.left_out > 0 {
            writeln!(
                warnings,
                "sigsieve: warning: --rejected-to lacks the {} records that were too large to keep",
                self.left_out
            )
            .ok();
        }
        self.parts
            .into_iter()
            .flatten()
            .try_for_each(|(path, writer)| writer.finish().with_context(cannot_write(&path)))
    }
}
