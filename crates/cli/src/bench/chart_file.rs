//! Where a benchmark's chart goes.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::Console;
use crate::escape::Plain;

pub(super) struct ChartFile<'a>(&'a Path);

impl<'a> ChartFile<'a> {
    /// Fails before anything is measured if the file could not be written. It changes nothing.
    pub(super) fn new(path: &'a Path) -> Result<Self> {
        let (file, is_new) = (Self(path), path.symlink_metadata().is_err());
        let opened = fs::File::options().append(true).create(true).open(path).map(drop);
        let restored = opened.and_then(|()| if is_new { fs::remove_file(path) } else { Ok(()) });
        restored.with_context(|| file.cannot_write()).map(|()| file)
    }

    pub(super) fn write(self, svg: &str, console: &mut Console<'_>) -> Result<()> {
        fs::write(self.0, svg).with_context(|| self.cannot_write())?;
        writeln!(console.err, "wrote {}", Plain(&self.0.to_string_lossy())).ok();
        Ok(())
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.0.display())
    }
}
